//! The part of a rule system that is data.

use crate::field::{self, Field, MAX_NUMBER};
use crate::refusal::refuse;
use crate::thing::{Boosts, Category};
use crate::{Action, Refusal, Verb};

pub(crate) struct Outline {
    pub(crate) id: &'static str,
    pub(crate) title: &'static str,
    /// A unit's stats, in the order of its sheet.
    pub(crate) stats: &'static [&'static Field],
    /// The pool at whose zero a unit is out.
    pub(crate) health: &'static Field,
    /// The word for a unit that is out.
    pub(crate) out: &'static str,
    /// The categories of things that it has, each with its fields.
    pub(crate) things: &'static [(Category, &'static [&'static Field])],
    /// What `/fight start` takes.
    pub(crate) options: &'static [&'static Field],
    pub(crate) house_rules: &'static [&'static Field],
    pub(crate) order: Order,
    /// The clauses that its attacks take, besides a modifier.
    pub(crate) clauses: &'static [Clause],
    /// Melee reach, in metres.
    pub(crate) reach: f64,
}

#[derive(Clone, Copy)]
pub(crate) enum Order {
    /// The players' side as one group, then the enemies.
    Sides,
    /// One unit at a time, highest score first. Ties are rolled off, or go to the first to arrive.
    Scores { roll_off: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Clause {
    Behind,
    Lead,
    Using,
}

impl Outline {
    /// The stat that `typed` names. `hp` and `health` mean the health pool in every system.
    pub(crate) fn stat(&self, typed: &str) -> Result<&'static Field, Refusal> {
        match field::key(typed).as_str() {
            "hp" | "health" => Ok(self.health),
            _ => field::find("stat", self.stats, typed),
        }
    }

    pub(crate) fn has_stat(&self, typed: &str) -> bool {
        let key = field::key(typed);
        matches!(key.as_str(), "hp" | "health") || self.stats.iter().any(|stat| stat.name == key)
    }

    pub(crate) fn pools(&self) -> impl Iterator<Item = &'static Field> {
        self.stats.iter().copied().filter(|field| field.is_pool())
    }

    pub(crate) fn fields(&self, category: Category) -> Option<&'static [&'static Field]> {
        self.things.iter().find(|(declared, _)| *declared == category).map(|(_, fields)| *fields)
    }

    pub(crate) fn has_items(&self) -> bool {
        self.fields(Category::Item).is_some()
    }

    /// Reads a typed boost, such as `brawn` and `+2`.
    pub(crate) fn add_boost(
        &self,
        boosts: &mut Boosts,
        stat: &str,
        typed: &str,
    ) -> Result<(), Refusal> {
        let field = self.stat(field::key(stat).trim_start_matches("max_"))?;
        if !field.takes_boosts() {
            refuse!("{} is not a number, so nothing can add to it.", field.name);
        }
        let amount = field::whole(field.name, typed, -MAX_NUMBER, MAX_NUMBER)?;
        boosts.insert(field.name.to_owned(), amount);
        Ok(())
    }

    /// Refuses a clause that the system or the verb has no use for.
    pub(crate) fn check_clauses(&self, action: &Action) -> Result<(), Refusal> {
        let attacks = matches!(action.verb, Verb::Attack(_) | Verb::Slots(..));
        let supports = action.verb == Verb::Support;
        for (typed, clause, word, fits) in [
            (action.behind, Clause::Behind, "behind", attacks),
            (action.lead, Clause::Lead, "lead", attacks),
            (!action.using.is_empty(), Clause::Using, "using", attacks || supports),
        ] {
            if typed && !self.clauses.contains(&clause) {
                refuse!("“{word}” has no meaning in {}.", self.title);
            }
            if typed && !fits {
                refuse!("“{word}” goes with an attack.");
            }
        }
        if action.modifier != 0 && !attacks && !matches!(action.verb, Verb::Check(..)) {
            refuse!("A modifier applies only to an attack or a check.");
        }
        Ok(())
    }
}
