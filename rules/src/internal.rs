//! What only Volley's own commands need.
//!
//! **Nothing here is a promise**, and neither is any method that is hidden from the documentation.
//! They may change or go in any release.

pub use crate::budget::Budget;
pub use crate::dice::Total;
pub use crate::ids::PartId;
pub use crate::language::Deed;
use crate::language::Program;
pub use crate::minds::marks::Mark;
pub use crate::model::action::Extras;
use crate::model::event::Reversible;
pub use crate::model::event::Verdict;
use crate::model::field::Category;
pub use crate::model::own::is_same_thing;
pub use crate::model::table::DrawTable;
use crate::model::thing::{ITEM_HEALS, ITEM_POOL};
pub use crate::narrate::{Card, Joint, MORE, Shown, Story, listed, numbered, plural, singulars};
pub use crate::packs::settings::SettingKind;
pub use crate::position::{Measure, about, at_most, length, unit_of_length};
pub use crate::reactions::{Reaction, Reactions};
pub use crate::refusal::Hint;
pub use crate::resolve::MAX_UNITS;
pub use crate::resolve::system::System;
pub use crate::simulation::{Fate, MOST_ROUNDS, Order, Orders, Results, Simulator};
pub use crate::storage::parts::{List, PartStore, Piece};
pub use crate::storage::rows::{GameRow, StoredGameRow, UnitRow};
pub use crate::storage::{StoredGame, StoredPack, StoredUnit};
pub use crate::text::on_one_line;
use crate::{Action, Change, Effect, Game, Names, Pack, Refusal, Role, Settings, Unit, UnitId};

/// The names of the settings that commands treat specially.
pub mod keys {
    pub use crate::model::effect::{BLOCKS, HEAL, LASTING, ROLLS, ROUNDS, SKIP, TEMP, TURNS};
    pub use crate::model::marks::{ALLY, AUTO, KEEP, OUT, PORTRAIT, ROUND};
    pub use crate::model::own::NEW;
    pub use crate::model::thing::{CHARGES, DAMAGE, HEALS};
    pub use crate::model::unit::{HIDDEN, NAME, OWNER, POS, RESERVE, SHARED, SIDE};

    /// The setting that lists a unit's weapons.
    pub const WEAPONS: &str = crate::model::field::Category::Weapon.section();
}

#[doc(hidden)]
impl Game {
    /// The table's rule system.
    pub fn rules(&self) -> &System {
        &self.system
    }

    /// Every unit, reserves too, in order of arrival. Unlike [`Game::units`], it costs nothing.
    pub fn arrivals(&self) -> &[Unit] {
        &self.units
    }

    /// Whether the end of a round or a turn ran out of budget. No one is up until [`Play::settle`] finishes it.
    ///
    /// [`Play::settle`]: crate::Play::settle
    pub fn is_closing_round(&self) -> bool {
        self.fight.as_ref().is_some_and(|fight| fight.closing.is_some())
    }

    /// Whether `effect`, put on `unit` now, would run out with this round and touch no turn of its.
    pub fn ends_before_turn(&self, unit: &Unit, effect: &Effect) -> bool {
        let is_late = unit.is_done() && !self.system.rules.turns_end_with_round();
        effect.rounds == Some(1) && (is_late || effect.skip && (unit.is_up() || unit.is_done()))
    }

    /// Whether [`Game::check`] would pass. It spends no time on the reason.
    pub fn allows(&self, unit: &Unit, action: &Action) -> bool {
        self.check_action(unit, action).is_ok()
    }

    /// Whether it has had neither a unit nor a fight in its system.
    pub fn is_untouched(&self) -> bool {
        self.units.is_empty()
            && self.bench.is_empty()
            && !self.has_fight()
            && self.last_fight.is_none()
    }

    /// Puts units that would stand on one spot in a rank that starts there.
    pub fn spread(&self, units: &mut [Unit]) {
        for (before, unit) in units.iter_mut().enumerate() {
            unit.position = unit.position.map(|first| self.beside(first, before));
        }
    }

    /// What `unit` may play once the dice are down, by id.
    pub fn reaction_names(&self, unit: &Unit) -> Names<String> {
        let mut names = Names::new("reaction");
        for (id, name) in self.system.rules.reactions(unit) {
            names.add(id.to_string(), &name, &id);
        }
        names
    }

    /// Whether a whole round is played at once, when all have declared.
    pub fn plays_whole_rounds(&self) -> bool {
        self.system.rules.turns_end_with_round()
    }

    /// Whether its system has no turn order, so that anyone may act at any time.
    pub fn has_no_turns(&self) -> bool {
        self.schema().order == crate::model::schema::Order::Free
    }

    /// What its places and distances are in.
    pub fn measure(&self) -> Measure {
        self.schema().measure()
    }

    /// What `unit` can do in a system file: with its gear, and then without. `None` in any other.
    pub fn deeds(&self, unit: &Unit) -> Option<Vec<Deed>> {
        Program::of(self.schema()).map(|program| program.deeds(unit))
    }

    /// Whether `typed` names an action that is used only through gear.
    pub fn is_gear_action(&self, typed: &str) -> bool {
        let actions = Program::of(self.schema()).map(|program| program.gear_actions());
        actions.is_some_and(|it| it.best(typed).is_some_and(|(fit, _)| fit == crate::Fit::Exact))
    }

    /// Melee reach, in metres.
    pub fn reach(&self) -> f64 {
        self.schema().reach
    }

    /// Whether the thing of `unit`'s with this id is an item that restores health.
    pub fn is_healing_item(&self, unit: &Unit, id: &str) -> bool {
        unit.sheet.thing(Category::Item, id).is_some_and(|item| {
            let pool = item.props.text(ITEM_POOL).map(|name| self.schema().stat(name));
            item.props.has(ITEM_HEALS) && pool.is_none_or(|pool| pool == Some(self.schema().health))
        })
    }

    /// Whether the thing of `unit`'s with this id is an item that could do nothing for `target`.
    pub fn is_wasted_on(&self, unit: &Unit, id: &str, target: &Unit) -> bool {
        unit.sheet.thing(Category::Item, id).is_some_and(|item| {
            let schema = self.schema();
            let pool =
                item.props.text(ITEM_POOL).map_or(Some(schema.health), |name| schema.stat(name));
            item.boosts.is_empty()
                && item.props.has(ITEM_HEALS)
                && pool.is_some_and(|pool| target.lost.get(pool) == 0)
        })
    }

    /// Its system's house rules: each name, the value in force, and what it does.
    pub fn house_rules(&self, settings: &Settings) -> Vec<(&str, String, &str)> {
        let schema = self.schema();
        let described = schema.house_rules.iter().filter_map(|rule| {
            let (field, value) = (&schema.options[*rule], settings.house_rule(self, *rule)?);
            Some((field.name.as_str(), value.to_string(), field.about.as_str()))
        });
        described.collect()
    }
}

#[doc(hidden)]
impl System {
    /// Whether a file defines it.
    pub fn is_from_file(&self) -> bool {
        self.schema.rulebook().is_some()
    }

    /// The action of its file that a weapon does, where no one has said.
    pub fn weapon_action(&self) -> Option<&str> {
        Program::of(&self.schema)?.weapon_action().map(|id| id.as_str())
    }

    /// The words that its file has, such as kinds of damage: in its rules, its gear and its units.
    pub fn known_words(&self) -> crate::Names<String> {
        let mut words = Program::of(&self.schema).map(|it| it.words()).unwrap_or_default();
        if let Some(stock) = self.schema.rulebook().and_then(|book| book.stock.as_ref()) {
            words.extend(stock.words(&self.schema));
        }
        let mut names = crate::Names::new("word");
        words.iter().for_each(|word| names.push(word.to_string(), word, word));
        names
    }

    /// Whether its file leaves the stats and the units to the table.
    pub fn is_freeform(&self) -> bool {
        self.schema.rulebook().is_some_and(|book| book.is_freeform)
    }

    /// The `trust` that its tables have until a GM sets one, if it names any.
    pub fn default_trust(&self) -> Option<&str> {
        self.schema.rulebook()?.trust.as_deref()
    }

    /// The words that may be typed with any of its actions.
    pub fn action_options(&self) -> impl Iterator<Item = &str> {
        self.schema.rulebook().into_iter().flat_map(|book| &book.options).map(|it| it.text.as_str())
    }

    /// The names of the conditions that it defines.
    pub fn condition_names(&self) -> impl Iterator<Item = &str> {
        self.schema.rulebook().into_iter().flat_map(|book| &book.conditions).map(|it| it.key())
    }
}

#[doc(hidden)]
impl Unit {
    /// The id of its rule system.
    pub fn system_id(&self) -> &str {
        &self.schema().id
    }

    /// Whether it is up in a turn that it has lost. The fight waits so once everyone has lost a
    /// whole round.
    pub fn is_idle(&self) -> bool {
        self.is_up() && self.round.has_lost_turn && (self.skipping().is_some() || self.is_down())
    }

    /// Whether an effect stops it from playing itself.
    pub fn is_disabled(&self) -> bool {
        self.disabling().is_some()
    }

    /// `typed` as a unit's name, if it can be one.
    pub fn clean_name(typed: &str) -> Result<String, Refusal> {
        crate::names::clean_name(typed).map(String::from)
    }

    /// A copy with another id, which is cheaper than making the unit again.
    #[must_use]
    pub fn with_id(&self, id: UnitId) -> Self {
        Self { id, ..self.clone() }
    }

    /// Whether its sheet and its line in the tracker read as `other`'s do, whoever's turn it is.
    pub fn stands_as(&self, other: &Self) -> bool {
        (&self.name, self.position, self.hidden, self.reserve, &self.lost, &self.sheet)
            == (&other.name, other.position, other.hidden, other.reserve, &other.lost, &other.sheet)
            && self.marks == other.marks
    }
}

#[doc(hidden)]
impl Effect {
    /// Whether it takes any unit's turns.
    pub fn skips(&self) -> bool {
        self.skip
    }

    /// Whether only its name says that it takes turns, which stops just a unit that plays itself.
    pub fn skips_by_name(&self) -> bool {
        !self.skip && self.is_disabling()
    }
}

#[doc(hidden)]
impl Change {
    /// As few changes as reverse to the same: a pool's run of losses is one, and so are its gains.
    pub fn merged(changes: Vec<Self>) -> Vec<Self> {
        let mut merged: Vec<Self> = Vec::with_capacity(changes.len());
        for change in changes {
            if let Reversible::Pool { unit, pool, by } = &change.0
                // An effect can move a maximum, so nothing is merged across one.
                && let Some(Self(Reversible::Pool { by: earlier, .. })) =
                    merged.iter_mut().rfind(|earlier| match &earlier.0 {
                        Reversible::Pool { unit: its, pool: same, .. } => its == unit && same == pool,
                        Reversible::Effect { unit: its, .. } => its == unit,
                        Reversible::Temp { .. } => false,
                    })
                && earlier.signum() == by.signum()
            {
                *earlier = earlier.saturating_add(*by);
            } else {
                merged.push(change);
            }
        }
        merged
    }
}

#[doc(hidden)]
impl Pack {
    /// Its rule system.
    pub fn rules(&self) -> &System {
        &self.system
    }
}

#[doc(hidden)]
impl Refusal {
    /// What the rules suggest instead.
    pub fn hints(&self) -> &[Hint] {
        &self.advice.hints
    }

    /// The lines given to [`Refusal::with_example`].
    pub fn example_lines(&self) -> &[String] {
        &self.advice.lines
    }
}

#[doc(hidden)]
impl Role {
    /// The unit that rolls the die. The order's dice, an effect's and a GM's have none.
    pub fn roller(self) -> Option<UnitId> {
        self.roller
    }
}
