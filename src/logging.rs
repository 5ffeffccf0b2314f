//! Structured logs, on standard error.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::config::Config;

/// Starts logging at the host's level, or else at `default`.
///
/// Only Volley's own events are ever logged: serenity's hold tokens, at several levels.
pub fn start(config: &Config, default: LevelFilter) {
    let filter =
        Targets::new().with_target(env!("CARGO_CRATE_NAME"), config.log.unwrap_or(default));
    // A log that cannot be written, as on a full disk, must not become a panic.
    let layer = tracing_subscriber::fmt::layer().log_internal_errors(false);
    let layer = layer.with_writer(std::io::stderr).with_target(false);
    let layer =
        if config.log_as_json { layer.json().flatten_event(true).boxed() } else { layer.boxed() };
    tracing_subscriber::registry().with(layer).with(filter).init();

    std::panic::set_hook(Box::new(|panic| tracing::error!(panic = ?panic.to_string(), "a fault")));
    for warning in &config.warnings {
        tracing::warn!("{warning}");
    }
}
