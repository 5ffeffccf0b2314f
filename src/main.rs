//! The `volley` program: reads its arguments and settings, and starts a front end.
#![allow(dead_code)]

mod config;
mod engine;
mod env_file;
mod logging;
mod packs;
mod store;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tracing::level_filters::LevelFilter;
use volley_commands::Referee;

use crate::config::Config;
use crate::engine::Engine;
use crate::store::{Store, StoreKind};

/// An error whose message is all that the user needs.
type Failure = Box<dyn Error>;

/// A Discord dice and combat bot for play-by-post games.
///
/// With no command, it runs the bot if DISCORD_TOKEN is set, and otherwise plays in the terminal.
/// Settings come from the environment, or from .env in the current folder.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the bot, and print its invite link
    Serve,
    /// Check the token, the registered commands, the intents and the data folder
    Doctor,
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    match run(Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            drop(writeln!(io::stderr(), "{failure}"));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Option<Command>) -> Result<(), Failure> {
    match command {
        None | Some(Command::Serve) => serve(configure(LevelFilter::INFO)?),
        Some(Command::Doctor) => doctor(&configure(LevelFilter::WARN)?),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "volley", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

fn configure(default_level: LevelFilter) -> Result<Config, Failure> {
    let config = Config::load()?;
    logging::start(&config, default_level);
    Ok(config)
}

fn serve(config: Config) -> Result<(), Failure> {
    config.token()?;
    with_engine(&config, StoreKind::Bot, |_engine| Err("The bot is not built yet.".into()))
}

fn doctor(_config: &Config) -> Result<(), Failure> {
    Err("The doctor is not built yet.".into())
}

/// Runs a front end on its store, and closes the store cleanly however the front end ends.
fn with_engine(
    config: &Config,
    kind: StoreKind,
    front_end: impl FnOnce(Engine) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let referee = Referee::new(&packs::built_in())?;
    let engine = Engine::start(Store::open(&kind.folder(&config.data))?, referee)?;
    let result = front_end(engine.clone());
    engine.shutdown();
    result
}
