//! Why a connection to the gateway ended, and what follows from that.

use crate::discord::Error;

/// The end of one connection, in words for the log.
#[derive(Debug, thiserror::Error)]
pub(super) enum Loss {
    #[error("could not connect: {0}")]
    Unreachable(String),
    #[error("the connection broke: {0}")]
    Broken(String),
    #[error("Discord closed the connection with code {code} {reason:?}")]
    Closed { code: u16, reason: String },
    #[error("Discord did not {0} in time")]
    Silent(&'static str),
    #[error("Discord asked the bot to reconnect")]
    Reconnect,
    #[error("Discord said that the session is invalid")]
    InvalidSession { may_resume: bool },
}

/// Why a shard does not connect again.
pub(super) enum Ending {
    /// Discord wants another number of shards.
    WrongShards,
    Fatal(Error),
}

impl Loss {
    pub fn ending(&self) -> Option<Ending> {
        let Self::Closed { code, .. } = self else { return None };
        Some(match code {
            4004 => Ending::Fatal(Error::WrongToken),
            4010 | 4011 => Ending::WrongShards,
            4012 => Ending::Fatal(Error::Outdated("gateway version")),
            4013 => Ending::Fatal(Error::Outdated("intents")),
            4014 => Ending::Fatal(Error::IntentNotAllowed),
            _ => return None,
        })
    }

    /// Whether the session cannot be resumed.
    pub fn ends_session(&self) -> bool {
        matches!(
            self,
            Self::Closed { code: 4003 | 4007 | 4009, .. }
                | Self::InvalidSession { may_resume: false }
        )
    }
}
