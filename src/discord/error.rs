//! What stops the bot, each in a sentence that says what to do.

use volley_commands::ViewError;

use super::rest::Failure;
use crate::config::ConfigError;

/// Why the bot cannot run. No message holds a token.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(
        "Discord did not accept the token: press Reset Token on the Bot page of your application \
         at https://discord.com/developers/applications, and set DISCORD_TOKEN to the new one."
    )]
    WrongToken,
    #[error("DISCORD_API_URL must be an address such as http://127.0.0.1:8080.")]
    WrongApiUrl,
    #[error(
        "Discord does not let this bot read posts: turn on Message Content Intent on the Bot page \
         of your application at https://discord.com/developers/applications, or set \
         VOLLEY_MESSAGE_CONTENT=off."
    )]
    IntentNotAllowed,
    #[error("Discord no longer accepts this release's {0}: upgrade Volley.")]
    Outdated(&'static str),
    #[error(
        "Discord turned away the number of shards that it had asked for ({0}): start Volley \
         again later."
    )]
    WrongShards(u32),
    #[error("Discord would not name its gateway: {0}. If DISCORD_API_URL is set, check it.")]
    NoGateway(Failure),
    #[error("Could not read the posts that are waiting to be sent: {0}")]
    Outbox(#[from] ViewError),
    #[error("Could not start the bot: {0}.")]
    Start(#[from] std::io::Error),
    #[error("{0} of the checks failed.")]
    Unwell(usize),
}
