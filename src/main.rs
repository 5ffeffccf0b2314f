//! The `volley` program: reads its arguments and settings, and starts a front end.

mod checks;
mod config;
mod discord;
mod engine;
mod env_file;
mod erase;
mod logging;
mod packs;
mod store;
mod terminal;

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tracing::level_filters::LevelFilter;
use volley_commands::Referee;

use crate::config::{Config, ConfigError};
use crate::engine::Engine;
use crate::store::{DailyBackups, Damage, Existing, Store, StoreKind};
use crate::terminal::Style;

/// Reading and writing JSON and sled's pages is mostly allocation, across threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
    /// Play in the terminal, or run the script on standard input
    Play {
        /// Answer each line with one line of JSON
        #[arg(long)]
        json: bool,
    },
    /// Set a fight up from a script, and play it many times to find the players' chance
    Simulate(terminal::Simulation),
    /// Check homebrew packs and system files, each on top of those before it
    Check {
        /// The TOML files, or any that convert takes
        #[arg(required = true)]
        packs: Vec<PathBuf>,
    },
    /// Print the pack that a spreadsheet, stat blocks or monsters in JSON come to
    Convert {
        /// CSV or TSV, or for fifth a text of stat blocks or the JSON of 5e-database
        file: PathBuf,
        /// The system of a spreadsheet, if its columns do not tell
        #[arg(long, value_name = "ID")]
        system: Option<String>,
        /// A pack or system file that it needs
        #[arg(long, value_name = "PACK")]
        with: Vec<PathBuf>,
    },
    /// Recompute the dice of a log from /export json
    Verify {
        /// The exported file
        export: PathBuf,
    },
    /// Copy the stores to one portable file, even while they are in use
    Backup {
        /// The file to write
        file: PathBuf,
        /// Copy this store alone
        #[arg(long, value_name = "STORE")]
        only: Option<StoreKind>,
        /// From a damaged store, copy all that comes before the damage
        #[arg(long)]
        salvage: bool,
    },
    /// Bring back the stores in a backup
    Restore {
        /// The backup
        file: PathBuf,
        /// Restore this store alone
        #[arg(long, value_name = "STORE")]
        only: Option<StoreKind>,
        /// Replace a store that is already there
        #[arg(long)]
        force: bool,
    },
    /// Erase a server's data or a member's, for good, while Volley is stopped
    Erase(erase::Erasure),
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
        None => serve_or_play(),
        Some(Command::Serve) => serve(configure(LevelFilter::INFO)?),
        Some(Command::Play { json }) => {
            play(&configure(LevelFilter::WARN)?, if json { Style::Json } else { Style::Text })
        }
        Some(Command::Simulate(simulation)) => terminal::simulate(simulation),
        Some(Command::Check { packs }) => checks::check(&packs),
        Some(Command::Convert { file, system, with }) => {
            checks::convert(file, system.as_deref(), with)
        }
        Some(Command::Verify { export }) => checks::verify(&export),
        Some(Command::Backup { file, only, salvage }) => {
            back_up(&file, only, if salvage { Damage::Salvage } else { Damage::Refuse })
        }
        Some(Command::Restore { file, only, force }) => {
            restore(&file, only, if force { Existing::Replace } else { Existing::Keep })
        }
        Some(Command::Erase(erasure)) => erase::erase(&configure(LevelFilter::WARN)?, erasure),
        Some(Command::Doctor) => Ok(discord::doctor(&configure(LevelFilter::WARN)?)?),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "volley", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

fn serve_or_play() -> Result<(), Failure> {
    let config = Config::load()?;
    if config.has_token() {
        logging::start(&config, LevelFilter::INFO);
        return serve(config);
    }
    logging::start(&config, LevelFilter::WARN);
    writeln!(
        io::stdout(),
        "{}\nMeanwhile, here is the same game in the terminal.\n",
        ConfigError::NoToken
    )?;
    play(&config, Style::Text)
}

fn play(config: &Config, style: Style) -> Result<(), Failure> {
    let folder = StoreKind::Terminal.folder(&config.data);
    with_engine(config, StoreKind::Terminal, |engine| {
        terminal::play(engine.clone(), &folder, style)?;
        // Unlike the bot, it may never be started again.
        Ok(engine.finish_erasures()?)
    })
}

fn back_up(file: &Path, only: Option<StoreKind>, damage: Damage) -> Result<(), Failure> {
    let data = configure(LevelFilter::WARN)?.data;
    for kind in store::back_up(&data, only, file, damage)? {
        writeln!(io::stdout(), "Saved the {kind} store to {}.", file.display())?;
    }
    Ok(())
}

fn restore(file: &Path, only: Option<StoreKind>, existing: Existing) -> Result<(), Failure> {
    let data = configure(LevelFilter::WARN)?.data;
    for (kind, replaced) in store::restore(file, only, &data, existing)? {
        writeln!(io::stdout(), "Restored the {kind} store to {}.", kind.folder(&data).display())?;
        if let Some(old) = replaced {
            writeln!(
                io::stdout(),
                "The old one is {}: delete it once all is well.",
                old.display()
            )?;
        }
    }
    Ok(())
}

fn configure(default_level: LevelFilter) -> Result<Config, Failure> {
    let config = Config::load()?;
    logging::start(&config, default_level);
    Ok(config)
}

fn serve(config: Config) -> Result<(), Failure> {
    config.token()?;
    with_engine(&config, StoreKind::Bot, |engine| Ok(discord::serve(&config, engine)?))
}

/// Runs a front end on its store, and closes the store cleanly however the front end ends.
fn with_engine(
    config: &Config,
    kind: StoreKind,
    front_end: impl FnOnce(Engine) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let referee = Referee::new(&packs::built_in())?;
    let store = Store::open(&kind.folder(&config.data))?;
    let engine = Engine::start(store, referee, config.quota_megabytes)?;
    let backups = DailyBackups::start(&config.data, kind, config.backups);
    let result = front_end(engine.clone());
    engine.shutdown();
    drop(backups);
    result
}
