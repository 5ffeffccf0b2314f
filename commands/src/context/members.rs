//! The member behind a request, what they may do, and the other members of their table.

use volley_rules::{MemberId, Refusal, Viewer, fold};

use super::Context;
use crate::description::{Access, Description};
use crate::error::{Result, refuse};
use crate::names::{FIGHT_START, GM_CLAIM, HEAL, HELP, USE};
use crate::request::Member;
use crate::table::{Profile, Trust};
use crate::text::excerpt;
use crate::{keys, stored};

const MOST_PROFILES: usize = 500;

impl<'a> Context<'a> {
    pub(crate) fn member(&self) -> Result<&'a Member, Refusal> {
        self.request.member.as_ref().ok_or_else(|| Refusal::new("Only a person can do that."))
    }

    pub(crate) fn viewer(&self) -> Viewer {
        self.table.viewer(self.request.member.as_ref())
    }

    /// The member for whom units act: the one who asks, unless they amend another's command.
    pub(crate) fn player(&self) -> Option<&MemberId> {
        let amended = self.amending.as_ref().and_then(|amending| amending.member.as_ref());
        amended.or(self.request.member.as_ref().map(|member| &member.id))
    }

    pub(crate) fn is_gm(&self) -> bool {
        self.request.member.as_ref().is_some_and(|member| self.table.is_gm(member))
    }

    /// Whether the member may start a fight here.
    pub(crate) fn may_start(&self) -> bool {
        self.is_gm() || self.table.record.gms.is_empty()
    }

    /// Refuses a member who may not use a command.
    pub(crate) fn permit(&self, command: &Description) -> Result<(), Refusal> {
        match command.access {
            Access::Starter if self.may_start() => Ok(()),
            Access::Trusted if self.table.trust() == Trust::Full => Ok(()),
            Access::Trusted if command.name == HEAL && !self.own_units().is_empty() => self
                .require_gm(&format!(
                    "use {HEAL}. A player heals with {USE} and a potion or a spell"
                )),
            Access::Gm | Access::Starter | Access::Trusted => {
                self.require_gm(&format!("use {}", command.name))
            }
            Access::Manager if !self.member()?.manages_server => {
                refuse!("{} needs the Manage Server permission.", command.name)
            }
            Access::Everyone | Access::Partly | Access::Manager => Ok(()),
        }
    }

    /// Refuses all but a GM. `what` finishes the sentence "Only a GM can…".
    pub(crate) fn require_gm(&self, what: &str) -> Result<(), Refusal> {
        match (self.is_gm(), self.table.record.gms.is_empty()) {
            (true, _) => Ok(()),
            (false, true) => {
                let reason =
                    format!("Only a GM can {what}. Whoever starts a fight here becomes one.");
                Err(Refusal::new(reason).with_example(FIGHT_START))
            }
            (false, false) => {
                Err(Refusal::new(format!("Only a GM can {what}.")).with_example(GM_CLAIM))
            }
        }
    }

    /// Refuses a player at a table with `trust=off`.
    pub(crate) fn require_trust(&self, what: &str) -> Result<(), Refusal> {
        if self.table.trust() == Trust::Off && !self.is_gm() {
            return Err(Trust::refusal(what).with_example(HELP));
        }
        Ok(())
    }

    /// The members who have played at this table.
    pub(crate) fn profiles(&self) -> Result<Vec<Profile>> {
        Ok(stored::read_all(self.store, &keys::profiles(&self.request.place), MOST_PROFILES)?)
    }

    pub(crate) fn profile(&self, member: &MemberId) -> Result<Option<Profile>> {
        Ok(stored::read(self.store, &keys::profile(&self.request.place, member))?)
    }

    /// What a member is called, if they have played at this table.
    pub(crate) fn name_of(&self, member: &MemberId) -> Option<String> {
        match self.request.member.as_ref().filter(|own| own.id == *member) {
            Some(own) => Some(own.name.clone()),
            None => Some(self.profile(member).ok()??.name),
        }
    }

    /// The member whom `typed` mentions, or names as one who has played here.
    pub(crate) fn mentioned(&self, typed: &str) -> Result<MemberId> {
        let is_id =
            |id: &&str| (1..=20).contains(&id.len()) && id.bytes().all(|it| it.is_ascii_digit());
        let tagged = typed.strip_prefix("<@").and_then(|rest| rest.strip_suffix('>'));
        if let Some(id) = tagged.map(|id| id.trim_start_matches('!')).filter(is_id) {
            return Ok(MemberId::new(id));
        }
        if typed.eq_ignore_ascii_case("me") {
            return Ok(self.member()?.id.clone());
        }
        let name = typed.trim_start_matches('@');
        let is_name = (1..=64).contains(&name.len()) && !name.contains(char::is_whitespace);
        if self.request.mentions_by_name && typed.starts_with('@') && is_name {
            return Ok(MemberId::new(name.to_lowercase()));
        }
        let mut namesakes = self.profiles()?;
        namesakes.retain(|profile| fold(&profile.name) == fold(name));
        match namesakes.as_slice() {
            [only] => Ok(only.id.clone()),
            _ => refuse!("“{}” is not one member. Mention them, with an @.", excerpt(typed)),
        }
    }

    /// How a member is mentioned in a line.
    pub(crate) fn mention(&self, member: &MemberId) -> String {
        match self.request.mentions_by_name {
            true => format!("@{}", member.as_str()),
            false => format!("<@{}>", member.as_str()),
        }
    }
}
