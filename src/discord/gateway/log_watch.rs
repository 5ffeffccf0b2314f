//! Watches serenity's log for the troubles that it reports there and to no caller.
//!
//! After close code 4003, 4010 or 4011 a shard neither ends nor reconnects, and after 4012 it
//! reconnects in vain. Nothing that is heard here is written anywhere: it may hold tokens.

use std::fmt::Debug;

use tokio::sync::mpsc::UnboundedSender;
use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::{Event, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use super::Ending;
use crate::discord::Error;

/// A subscriber for the gateway's thread, which reports each ending that it hears of.
pub(super) fn listener(report: UnboundedSender<Ending>) -> impl Subscriber + Send + Sync {
    tracing_subscriber::registry().with(Listener(report)).with(LevelFilter::WARN)
}

struct Listener(UnboundedSender<Ending>);

impl<S: Subscriber> Layer<S> for Listener {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let module = event.metadata().target();
        event.record(&mut |_: &Field, value: &dyn Debug| {
            if let Some(ending) = ending_in(module, &format!("{value:?}")) {
                drop(self.0.send(ending));
            }
        });
    }
}

/// Other modules quote events, and so whatever a user wrote.
fn ending_in(module: &str, message: &str) -> Option<Ending> {
    let says = |words| message.contains(words);
    match module.strip_prefix("serenity::gateway::")? {
        "bridge::shard_messenger" if says("failed to send") => Some(Ending::Lost),
        "bridge::shard_runner" if says("Gateway(NoAuthentication)") => Some(Ending::Lost),
        "bridge::shard_runner"
            if says("Gateway(InvalidShardData)") || says("Gateway(OverloadedShard)") =>
        {
            Some(Ending::WrongShards)
        }
        "shard" if says("] Unknown unclean close 4012") => {
            Some(Ending::Fatal(Error::Outdated("gateway version")))
        }
        _ => None,
    }
}
