//! What the bot last learnt of its own standing in each channel.
//!
//! Interactions tell it, and timers need it after a restart too, so whatever is amiss is stored.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serenity::all::{ChannelId, Permissions};
use tokio::time::timeout;
use volley_commands::{Place, Write};

use super::queues::Queues;
use super::recent::Recent;
use super::render::Look;
use super::rest::Address;
use super::{Bot, id};
use crate::store::locked;

const KEY: &str = "access";

/// A command waits no longer than this to learn whether the bot is in its thread.
const LONGEST_CHECK: Duration = Duration::from_secs(1);

/// Discord bans a bot at 1,000 refusals a minute, so members may bring about only this many.
const RISKS_IN_A_MINUTE: u32 = 300;

/// What is amiss in a channel. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Access {
    /// Whether the bot is not there at all, and only a member's own install brings its commands.
    pub is_guest: bool,
    pub hindrance: Option<Hindrance>,
    pub lacks_embeds: bool,
}

/// Why the bot cannot post in a channel of a server that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hindrance {
    View,
    Send,
    SendInThreads,
    /// It is a private thread that the bot has not joined.
    Outside,
}

/// The channels that were used lately.
#[derive(Default)]
pub struct Channels {
    known: Mutex<Recent<ChannelId, Known>>,
    /// Keeps the commands of a private thread in order while Discord is asked about it.
    checks: Queues,
    /// When the current minute began, and how many risks were taken in it.
    risks: Mutex<Option<(Instant, u32)>>,
}

#[derive(Clone, Default)]
struct Known {
    access: Access,
    /// Whether Discord has said that the bot is in this private thread.
    is_joined: bool,
    /// Where the bot is a guest, its only way in.
    latest: Option<Box<Address>>,
}

impl Access {
    /// Reads an interaction's `app_permissions`. A direct message needs no permission to send.
    pub fn of(permissions: Option<u64>, is_guest: bool, in_server: bool, in_thread: bool) -> Self {
        let lacks = |needed: Permissions| {
            permissions.is_some_and(|it| it & (needed | Permissions::ADMINISTRATOR).bits() == 0)
        };
        let sending = match in_thread {
            true => (Permissions::SEND_MESSAGES_IN_THREADS, Hindrance::SendInThreads),
            false => (Permissions::SEND_MESSAGES, Hindrance::Send),
        };
        let needs = [(Permissions::VIEW_CHANNEL, Hindrance::View), sending];
        let missing = needs.into_iter().find(|(it, _)| in_server && !is_guest && lacks(*it));
        let hindrance = missing.map(|(_, hindrance)| hindrance);
        Self { is_guest, hindrance, lacks_embeds: lacks(Permissions::EMBED_LINKS) }
    }
}

impl Hindrance {
    /// How to mend it.
    pub fn advice(self) -> &'static str {
        match self {
            Self::View => {
                "Give Volley the View Channel and Send Messages permissions in this channel's \
                 settings."
            }
            Self::Send => "Give Volley the Send Messages permission in this channel's settings.",
            Self::SendInThreads => {
                "Give Volley the Send Messages in Threads permission in the settings of this \
                 thread's channel."
            }
            Self::Outside => {
                "It has not joined this private thread: @mention Volley here to add it."
            }
        }
    }
}

impl Channels {
    /// Whether a member may have the bot make a call that Discord will probably refuse.
    pub fn may_risk_refusal(&self) -> bool {
        let mut risks = locked(&self.risks);
        risks.take_if(|(since, _)| since.elapsed() > Duration::from_secs(60));
        let (_, taken) = risks.get_or_insert_with(|| (Instant::now(), 0));
        *taken += 1;
        *taken <= RISKS_IN_A_MINUTE
    }
}

impl Bot {
    /// What is known to be amiss at `place`.
    pub(super) fn access(&self, place: &Place) -> Access {
        self.with_known(place, |known| known.access)
    }

    /// How cards can be shown at `place`, as far as is known.
    pub(super) fn look(&self, place: &Place) -> Look {
        if self.access(place).lacks_embeds { Look::Plain } else { Look::Cards }
    }

    /// The token by which a timer may still reach a place where the bot is a guest.
    pub(super) fn latest_address(&self, place: &Place) -> Option<Address> {
        self.with_known(place, |known| known.latest.as_deref().cloned())
    }

    /// Notes what an interaction tells of its channel, and returns what was known before.
    pub(super) async fn learn(
        &self,
        place: &Place,
        mut access: Access,
        is_private_thread: bool,
        address: &Address,
    ) -> Access {
        if is_private_thread && !access.is_guest && access.hindrance.is_none() {
            access.hindrance = Box::pin(self.is_outside(place)).await.then_some(Hindrance::Outside);
        }
        let latest = access.is_guest.then(|| Box::new(address.clone()));
        self.change(place, |known| (known.access, known.latest) = (access, latest))
    }

    /// Notes that a post went through, or that one was refused.
    pub(super) fn note_post(&self, place: &Place, was_taken: bool) {
        self.change(place, |known| {
            known.is_joined = was_taken;
            known.access.hindrance.take_if(|_| was_taken);
        });
    }

    /// A private thread's interactions give the bot's permissions as if it had joined.
    async fn is_outside(&self, place: &Place) -> bool {
        let mut ticket = self.channels.checks.join(place.channel());
        let check = async {
            ticket.wait().await;
            if self.with_known(place, |known| known.is_joined) {
                return Some(false);
            }
            let channel = id(place.channel()).filter(|_| self.channels.may_risk_refusal())?;
            match self.rest.channel(channel).await {
                Ok(_) => self.with_known(place, |known| known.is_joined = true),
                Err(failure) => return failure.has_status(403).then_some(true),
            }
            Some(false)
        };
        let answer = timeout(LONGEST_CHECK, check).await.ok().flatten();
        answer.unwrap_or_else(|| self.access(place).hindrance == Some(Hindrance::Outside))
    }

    /// Changes what is known, and returns the access as it was.
    fn change(&self, place: &Place, change: impl FnOnce(&mut Known)) -> Access {
        let (before, after) = self.with_known(place, |known| {
            let before = known.access;
            change(known);
            (before, known.access)
        });
        if before != after {
            let key = place.host_key(KEY);
            let write = match serde_json::to_vec(&after) {
                Ok(json) if after != Access::default() => Write::Put(key, json),
                _ => Write::Delete(key),
            };
            // If this is lost, a refused post still stops the clock.
            drop(self.engine.write(&[write]));
        }
        before
    }

    fn with_known<T>(&self, place: &Place, look: impl FnOnce(&mut Known) -> T) -> T {
        let Some(channel) = id(place.channel()) else { return look(&mut Known::default()) };
        let load = || {
            let stored = self.engine.view().get(&place.host_key(KEY)).ok().flatten();
            let access = stored.and_then(|json| serde_json::from_slice(&json).ok());
            Known { access: access.unwrap_or_default(), ..Known::default() }
        };
        look(locked(&self.channels.known).get_or_insert_with(channel, load))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_posting_takes_depends_on_the_kind_of_channel() {
        let (view, send, embed) = (1 << 10, 1 << 11, 1 << 14);
        let hindrance = |bits, server, thread| Access::of(bits, false, server, thread).hindrance;
        assert_eq!(hindrance(Some(send), true, false), Some(Hindrance::View));
        assert_eq!(hindrance(Some(view), true, false), Some(Hindrance::Send));
        assert_eq!(hindrance(Some(view | send), true, true), Some(Hindrance::SendInThreads));
        for (bits, in_server) in [(Some(embed), false), (Some(1 << 3), true), (None, true)] {
            assert_eq!(Access::of(bits, false, in_server, false), Access::default());
        }
        assert!(Access::of(Some(view | send), false, true, false).lacks_embeds);
    }
}
