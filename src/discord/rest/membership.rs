//! Asking Discord whether the bot is in a server.

use serde::de::IgnoredAny;
use serenity::all::GuildId;
use serenity::http::Route;

use super::{Failure, Rest};

/// What Discord answers for a server that the bot is not in. A proxy's own 404 lacks it.
const UNKNOWN_GUILD: u32 = 10_004;

/// A clear answer.
pub enum Membership {
    Present,
    Absent,
}

impl Rest {
    /// Whether the bot is in a server. Any answer that does not say is a failure.
    pub async fn membership(&self, guild_id: GuildId) -> Result<Membership, Failure> {
        match self.get::<IgnoredAny>(Route::Guild { guild_id }).await {
            Ok(_) => Ok(Membership::Present),
            Err(it) if it.has_status(404) && it.has_code(UNKNOWN_GUILD) => Ok(Membership::Absent),
            Err(failure) => Err(failure),
        }
    }
}
