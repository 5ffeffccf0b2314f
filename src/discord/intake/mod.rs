//! Sorts the gateway's events: drops repeats and floods, and starts a task for each of the rest.

mod age;
mod author;
mod interactions;
mod invocation;
mod posts;
mod rate_limit;
mod responder;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use serenity::all::InteractionId;

use self::age::{Ages, Life};
use self::invocation::{Incomplete, Invocation};
use self::posts::{Parents, Post};
use self::rate_limit::RateLimit;
use super::Bot;
use super::events::{Event, Interaction};
use super::recent::Recent;
use crate::store::locked;

const UNREADABLE: &str = "Volley could not read what Discord sent, so nothing happened. \
                          If it keeps happening, whoever runs Volley should upgrade it.";

/// Takes events in their order of arrival, which is then the order in which they run.
///
/// The engine knows the events that changed something, across restarts. The repeat of a read or a
/// refusal, which could come out differently, is caught here.
pub struct Intake {
    bot: Arc<Bot>,
    sees_posts: bool,
    rate_limit: RateLimit,
    ages: Ages,
    seen_interactions: Recent<InteractionId, ()>,
    /// Hashes of a post's id and text: Discord also reports a pin or a link's preview as an edit.
    seen_posts: Recent<u64, ()>,
    hasher: RandomState,
    parents: Parents,
}

impl Intake {
    pub(super) fn new(bot: Arc<Bot>, sees_posts: bool) -> Self {
        Self {
            bot,
            sees_posts,
            rate_limit: RateLimit::default(),
            ages: Ages::default(),
            seen_interactions: Recent::default(),
            seen_posts: Recent::default(),
            hasher: RandomState::new(),
            parents: Parents::default(),
        }
    }

    /// Takes one event, without waiting for anything.
    pub fn take(&mut self, event: Event) {
        match event {
            Event::Interaction { interaction, is_replayed } => {
                self.take_interaction(*interaction, is_replayed);
            }
            Event::Post(post) => self.take_post(Post::new(post)),
            Event::Unreadable(address)
                if self.seen_interactions.insert(address.interaction, ()) =>
            {
                tokio::spawn(interactions::refuse(Arc::clone(&self.bot), address, UNREADABLE));
            }
            _ => {}
        }
    }

    fn take_interaction(&mut self, interaction: Interaction, is_replayed: bool) {
        let (id, is_typing) = (interaction.id, interaction.kind == Interaction::AUTOCOMPLETE);
        if !self.seen_interactions.insert(id, ()) {
            return;
        }
        let bot = Arc::clone(&self.bot);
        let life = self.ages.judge(id, is_replayed, SystemTime::now(), bot.rest.clock_lead());
        let invocation = match (&life, Invocation::try_from(interaction)) {
            (Life::Dead, _) => return age::log_dead(id),
            (_, Ok(invocation)) => invocation,
            (_, Err(Incomplete { address, field })) => {
                let event = "INTERACTION_CREATE";
                tracing::warn!(event, field, "Discord sent an event that cannot be read");
                if !is_typing {
                    tokio::spawn(interactions::refuse(bot, address, UNREADABLE));
                }
                return;
            }
        };
        if is_typing {
            tokio::spawn(interactions::complete(bot, invocation, self.sees_posts));
            return;
        }
        if self.sees_posts {
            locked(&self.parents).insert(invocation.author.channel, invocation.author.parent);
        }
        match self.rate_limit.admit(invocation.author.user, Instant::now()) {
            Ok(permit) => {
                tokio::spawn(interactions::run(bot, invocation, life, self.sees_posts, permit))
            }
            Err(excess) => tokio::spawn(interactions::refuse(bot, invocation.address, excess)),
        };
    }

    fn take_post(&mut self, post: Option<Post>) {
        if let Some(post) = post.filter(|_| self.sees_posts)
            && self.seen_posts.insert(self.hasher.hash_one((post.id, &post.text)), ())
            && let Ok(permit) = self.rate_limit.admit(post.author.user, Instant::now())
        {
            tokio::spawn(posts::roll(
                Arc::clone(&self.bot),
                Arc::clone(&self.parents),
                post,
                permit,
            ));
        }
    }
}
