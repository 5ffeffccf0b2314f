//! All that a command works with: a copy of its table, its dice, and its reply so far.

use std::cell::OnceCell;

use volley_rules::{
    Change, Game, Library, Line, MemberId, Pack, Play, Refusal, Report, Unit, UnitId, Viewer,
};

use super::dice::TableDice;
use super::draft::{Draft, Scope};
use crate::grammar::spelling;
use crate::table::log::Kind;
use crate::table::{Profile, Table};
use crate::{Button, Member, OddsSummary, Referee, Request, View, Write, keys, refuse, stored};

const MOST_PROFILES: usize = 500;

pub(crate) struct Context<'a> {
    pub(crate) request: &'a Request,
    pub(crate) store: &'a dyn View,
    pub(crate) referee: &'a Referee,
    library: OnceCell<Library>,
    pub(crate) table: Table,
    pub(crate) dice: TableDice,
    pub(crate) draft: Draft,
    pub(crate) delivery: Delivery,
    /// Writes beside the table's own.
    pub(crate) writes: Vec<Write>,
    pub(crate) notes: Notes,
}

/// Whether a command is stored, and who gets its reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Delivery {
    /// An entry, posted to the channel.
    Posted,
    /// An entry whose line holds a secret: it is answered privately, and its public part is posted.
    Discreet,
    /// No entry. It is posted, unless the member may see more than the channel.
    Shown,
    /// No entry, and for the member alone.
    Whispered,
}

/// What a command leaves for its entry and for what follows it.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) kind: Kind,
    /// What was set up for it, which is told before its own result.
    pub(crate) preface: Vec<Line>,
    pub(crate) changes: Vec<Change>,
    /// The units whose turns have begun.
    pub(crate) came_up: Vec<UnitId>,
    /// Those of them whose orders have not been looked at.
    pub(crate) fresh: Vec<UnitId>,
    /// The unit that the member acted for, and the last one that it attacked.
    pub(crate) unit: Option<UnitId>,
    pub(crate) target: Option<UnitId>,
    /// Every unit that acted.
    pub(crate) actors: Vec<UnitId>,
    /// The member for whom an amended action is taken.
    pub(crate) on_behalf: Option<MemberId>,
    pub(crate) amends: Option<(u64, u64)>,
    pub(crate) replaces: Option<u64>,
    /// The round that the entry belongs to, where that is not the one in which it was typed.
    pub(crate) round: Option<u32>,
    /// Whether the state was put back, so that timers start again and buttons go stale.
    pub(crate) rewound: bool,
    /// Whether automatic play may have something to do.
    pub(crate) stirred: bool,
    /// Whether the member voted, which counts as having caught up.
    pub(crate) took_part: bool,
    /// Buttons for a private reply.
    pub(crate) private_buttons: Vec<Button>,
    pub(crate) totals: Option<Vec<i64>>,
    pub(crate) odds: Option<OddsSummary>,
}

impl<'a> Context<'a> {
    pub(crate) fn open(
        request: &'a Request,
        store: &'a dyn View,
        referee: &'a Referee,
    ) -> Result<Self, Refusal> {
        let table = Table::open(request, store)?;
        let cause = request.event.clone().unwrap_or_else(|| table.next_entry().to_string());
        Ok(Self {
            request,
            store,
            referee,
            library: OnceCell::new(),
            dice: TableDice::new(&table.record.seeds, cause),
            table,
            draft: Draft::default(),
            delivery: Delivery::Posted,
            writes: Vec::new(),
            notes: Notes::default(),
        })
    }

    /// Whether the command makes an entry.
    pub(crate) fn is_stored(&self) -> bool {
        matches!(self.delivery, Delivery::Posted | Delivery::Discreet)
    }

    pub(crate) fn game(&self) -> &Game {
        &self.table.state.game
    }

    pub(crate) fn member(&self) -> Result<&'a Member, Refusal> {
        self.request.member.as_ref().ok_or_else(|| Refusal::new("Only a person can do that."))
    }

    pub(crate) fn viewer(&self) -> Viewer {
        self.table.viewer(self.request.member.as_ref())
    }

    pub(crate) fn is_gm(&self) -> bool {
        self.viewer() == Viewer::Gm
    }

    /// Refuses all but a GM. `deed` finishes the sentence "Only a GM can…".
    pub(crate) fn require_gm(&self, deed: &str) -> Result<(), Refusal> {
        match (self.is_gm(), self.table.record.gms.is_empty()) {
            (true, _) => Ok(()),
            (false, true) => {
                let reason =
                    format!("Only a GM can {deed}. Whoever starts a fight here becomes one.");
                Err(Refusal::new(reason).with_example("/fight start"))
            }
            (false, false) => {
                Err(Refusal::new(format!("Only a GM can {deed}.")).with_example("/gm claim"))
            }
        }
    }

    /// Refuses a player at a table with `trust=off`.
    pub(crate) fn require_trust(&self, deed: &str) -> Result<(), Refusal> {
        if self.table.record.config.wary && !self.is_gm() {
            let reason = format!("This table has trust=off, so only a GM can {deed}.");
            return Err(Refusal::new(reason).with_example("/help"));
        }
        Ok(())
    }

    /// The built-in packs, with the server's own on top.
    pub(crate) fn library(&self) -> Result<Library, Refusal> {
        if let Some(library) = self.library.get() {
            return Ok(library.clone());
        }
        let library = self.library_without("")?;
        Ok(self.library.get_or_init(|| library).clone())
    }

    /// The library as it would be without one of the server's packs.
    pub(crate) fn library_without(&self, left_out: &str) -> Result<Library, Refusal> {
        let mut library = self.referee.library.clone();
        for name in self.pack_names()?.iter().filter(|name| *name != left_out) {
            let pack: Option<Pack> =
                stored::read(self.store, &keys::pack(&self.request.place, name))?;
            library = pack.into_iter().fold(library, Library::with);
        }
        Ok(library)
    }

    pub(crate) fn pack_names(&self) -> Result<Vec<String>, Refusal> {
        Ok(stored::read_or_default(self.store, &keys::pack_names(&self.request.place))?)
    }

    /// Plays on the game, and adds what happened to the reply.
    pub(crate) fn play(
        &mut self,
        deed: impl FnOnce(&mut Play<'_>) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut report = self.play_quietly(deed)?;
        self.draft.report(&mut report);
        Ok(())
    }

    /// Plays on the game, and hands back what there was to say.
    pub(crate) fn play_quietly(
        &mut self,
        deed: impl FnOnce(&mut Play<'_>) -> Result<(), Refusal>,
    ) -> Result<Report, Refusal> {
        let Table { record, state, .. } = &mut self.table;
        let mut play = Play::new(&mut state.game, &record.config.rules, &mut self.dice);
        deed(&mut play)?;
        let mut report = play.finish();
        self.notes.kind = if self.notes.kind == Kind::Other { Kind::Game } else { self.notes.kind };
        self.notes.stirred = true;
        self.notes.changes.append(&mut report.changes);
        self.notes.came_up.extend(&report.came_up);
        self.notes.fresh.extend(&report.came_up);
        Ok(report)
    }

    /// The units that the member plays.
    pub(crate) fn own_units(&self) -> Vec<&Unit> {
        let caller = self.request.member.as_ref().map(|member| &member.id);
        let member = self.notes.on_behalf.as_ref().or(caller);
        let owned = |unit: &&Unit| member.is_some() && unit.owner() == member;
        self.game().units().into_iter().filter(owned).collect()
    }

    /// Notes that the line holds a secret if it names a unit in reserve, or `reveals` a hidden one's stats.
    pub(crate) fn mind_secrets_of(&mut self, unit: UnitId, reveals: bool) {
        let is_secret = |unit: &Unit| {
            !unit.is_seen_by(&Viewer::Public) || reveals && !unit.is_known_to(&Viewer::Public)
        };
        if self.game().unit(unit).is_ok_and(is_secret) {
            self.delivery = Delivery::Discreet;
        }
    }

    /// Makes what has been said so far a private matter between the member and the GMs.
    pub(crate) fn confide(&mut self) {
        self.draft.conceal(self.request.member.as_ref().map(|member| &member.id));
        self.delivery = Delivery::Discreet;
    }

    /// A button for `line`, whose units are ids, unless `viewer` knows of no such unit.
    pub(crate) fn button(
        &self,
        scope: Scope,
        label: &str,
        line: &str,
        viewer: &Viewer,
    ) -> Option<Button> {
        scope.button(label, line, &spelling::with_names(line, self.game(), viewer)?)
    }

    /// Adds a button to the reply that anyone may see.
    pub(crate) fn offer(&mut self, scope: Scope, label: &str, line: &str) {
        self.draft.buttons.extend(self.button(scope, label, line, &Viewer::Public));
    }

    pub(crate) fn this_turn(&self) -> Scope {
        Scope::Turn(self.table.record.counters.turns)
    }

    /// The members who have played at this table.
    pub(crate) fn profiles(&self) -> Result<Vec<Profile>, Refusal> {
        Ok(stored::read_all(self.store, &keys::profiles(&self.request.place), MOST_PROFILES)?)
    }

    pub(crate) fn profile(&self, member: &MemberId) -> Result<Option<Profile>, Refusal> {
        Ok(stored::read(self.store, &keys::profile(&self.request.place, member))?)
    }

    /// The member whom `typed` mentions, or names as one who has played here.
    pub(crate) fn mentioned(&self, typed: &str) -> Result<MemberId, Refusal> {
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
        namesakes.retain(|profile| volley_rules::fold(&profile.name) == volley_rules::fold(name));
        match namesakes.as_slice() {
            [only] => Ok(only.id.clone()),
            _ => refuse!("“{}” is not one member. Mention them, with an @.", crate::excerpt(typed)),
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
