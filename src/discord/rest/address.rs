//! The way back to an interaction.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};
use serenity::all::{ApplicationId, InteractionId};

/// How many follow-ups Discord allows where the bot is not a member.
const GUEST_FOLLOW_UPS: usize = 5;

/// What answering an interaction takes. It has no `Debug`, so that the token reaches no log.
#[derive(Clone, Serialize, Deserialize)]
pub struct Address {
    pub application: ApplicationId,
    pub interaction: InteractionId,
    pub token: String,
    /// Whether the token is the only way there, so that nothing may be done through the channel.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_guest: bool,
    /// How many have been sent. Clones share it.
    #[serde(skip)]
    follow_ups: Arc<AtomicUsize>,
}

impl Address {
    pub fn new(application: ApplicationId, interaction: InteractionId, token: String) -> Self {
        Self { application, interaction, token, is_guest: false, follow_ups: Arc::default() }
    }

    pub fn follow_ups_left(&self) -> usize {
        let allowed = if self.is_guest { GUEST_FOLLOW_UPS } else { usize::MAX };
        allowed.saturating_sub(self.follow_ups.load(Ordering::Relaxed))
    }

    pub(super) fn count_follow_up(&self) {
        self.follow_ups.fetch_add(1, Ordering::Relaxed);
    }
}
