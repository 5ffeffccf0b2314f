//! Sorts the gateway's events: drops repeats and floods, and starts a task for each of the rest.

mod author;
mod interactions;
mod invocation;
mod posts;
mod rate_limit;
mod recent;
mod responder;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Instant;

use serenity::all::{Event, Interaction, InteractionId, UnknownEvent};

use self::invocation::{Invocation, address_of_unreadable};
use self::posts::{Parents, Post};
use self::rate_limit::RateLimit;
use self::recent::Recent;
use super::Bot;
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
            seen_interactions: Recent::default(),
            seen_posts: Recent::default(),
            hasher: RandomState::new(),
            parents: Parents::default(),
        }
    }

    /// Takes one event, without waiting for anything.
    pub fn take(&mut self, event: Event) {
        match event {
            Event::InteractionCreate(event) => self.take_interaction(event.interaction),
            Event::MessageCreate(event) => self.take_post(Post::new(event.message)),
            Event::MessageUpdate(event) => self.take_post(Post::edited(event)),
            Event::Unknown(event) if event.kind == "INTERACTION_CREATE" => {
                self.refuse_unreadable(&event)
            }
            _ => {}
        }
    }

    fn take_interaction(&mut self, interaction: Interaction) {
        if !self.seen_interactions.insert(interaction.id(), ()) {
            return;
        }
        let bot = Arc::clone(&self.bot);
        let invocation: Invocation = match interaction {
            Interaction::Command(command) => command.into(),
            Interaction::Component(button) => button.into(),
            Interaction::Autocomplete(typing) => {
                tokio::spawn(interactions::complete(bot, typing.into(), self.sees_posts));
                return;
            }
            _ => return,
        };
        if self.sees_posts {
            locked(&self.parents).insert(invocation.author.channel, invocation.author.parent);
        }
        match self.rate_limit.admit(invocation.author.user, Instant::now()) {
            Ok(permit) => tokio::spawn(interactions::run(bot, invocation, self.sees_posts, permit)),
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

    fn refuse_unreadable(&mut self, event: &UnknownEvent) {
        tracing::warn!("Discord sent an interaction that cannot be read");
        let is_autocomplete = event.value["type"] == 4;
        if let Some(address) = address_of_unreadable(&event.value).filter(|_| !is_autocomplete)
            && self.seen_interactions.insert(address.interaction, ())
        {
            tokio::spawn(interactions::refuse(Arc::clone(&self.bot), address, UNREADABLE));
        }
    }
}
