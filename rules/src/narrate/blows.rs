//! Damage and healing in words.

use super::lists::listed;
use super::rolls::{UNKNOWN, credits};
use super::secrets::Voice;
use crate::ids::Name;
use crate::model::number::{Number, Term};
use crate::model::roll::{Cause, Damage, Healing, Protection, Throw};
use crate::{Line, UnitId, counted};

const AND_THEN: &str = " · ";

impl Damage {
    /// Whether it has no working of its own, and so only ends the line of its roll.
    pub(super) fn is_bare(&self) -> bool {
        matches!(self.cause, Cause::Roll)
    }
}

impl Voice<'_> {
    /// Damage that no headline gives, with its cause.
    pub(super) fn damage(&self, damage: &Damage) -> Line {
        let (cause, separator) = self.cause(damage);
        let dealt = Line::from(AND_THEN).then(points(damage.amount, "damage"));
        let dealt = match (&damage.cause, damage.on) {
            (Cause::Abilities(_), on) => {
                dealt.plain(" to ").text(on.map_or("every foe", |on| self.name(on)))
            }
            _ => dealt,
        };
        self.sum(cause, separator, damage, dealt)
    }

    /// How the damage in a headline is reached.
    pub(super) fn damage_working(&self, damage: &Damage) -> Line {
        let (cause, separator) = match &damage.cause {
            Cause::Roll => {
                let ignored = ignored(&damage.protection, "");
                return self.hide(damage.amount.sources, ignored);
            }
            Cause::Step(_) | Cause::Abilities(_) => self.cause(damage),
            _ => (Line::new(), ""),
        };
        let dealt = match damage.protection {
            Protection::Layers(_) => format!(", leaving {}", damage.amount.value),
            _ => format!(" = {}", damage.amount.value),
        };
        self.sum(cause, separator, damage, dealt.into())
    }

    /// After `cause`: the dice, what was added and what was stopped, and then `dealt`.
    fn sum(&self, cause: Line, separator: &str, damage: &Damage, dealt: Line) -> Line {
        let Damage { force, amount, protection, .. } = damage;
        let times = match damage.times {
            (1, _) => String::new(),
            (times, None) => format!(", ×{times}"),
            (times, Some(_)) => format!(", ×{times} crit"),
        };
        let added = self.terms(&damage.added).text(times);
        let stopped = match protection {
            Protection::Less(terms) => {
                self.terms(&terms.iter().map(|it| -it.clone()).collect::<Vec<Term>>())
            }
            Protection::Layers(layers) => self.layers(layers),
            Protection::None | Protection::Ignored(..) => Line::new(),
        };
        // Terms need something to be added to.
        let has_terms = !damage.added.is_empty() || matches!(protection, Protection::Less(_));
        let dice = match damage.dice.is_unshown() {
            false => Line::from(separator).then(self.dice(&damage.dice)),
            true if has_terms || cause.is_empty() && stopped.is_empty() => {
                format!("{separator}{}", damage.dice.total.value).into()
            }
            true => Line::new(),
        };
        let line = cause.then(self.hide(damage.dice.total.sources, dice));
        let line = line.then(self.hide(force.sources, added));
        let dealt = stopped.then(dealt).then(ignored(protection, ", "));
        // Those who may know how hard the blow was, but not what was stopped, learn that it is unknown.
        let before_protection = || match protection {
            Protection::Less(_) => self.number(*force, |_| format!(" {UNKNOWN}").into()),
            _ => Line::new(),
        };
        line.then(self.hide_or(amount.sources, dealt, before_protection))
    }

    /// A GM's damage, and what the unit's layers made of it.
    pub(super) fn dealt(&self, on: UnitId, dice: &Throw, absorbed: Option<&[Term]>) -> Line {
        self.unit(on);
        let line = if dice.is_unshown() { Line::new() } else { self.dice(dice).plain(" = ") };
        let line = line.text(format_args!("{} damage", dice.total.value));
        let Some(layers) = absorbed else { return line.plain(", direct") };
        let left = dice.total - Term::sum(layers);
        let stopped = match layers {
            // The headline has said it all.
            [] if dice.is_unshown() => return Line::new(),
            [] => return line,
            [only] if only.amount.value == 0 => return line,
            [only] if only.amount.value < 0 => {
                let more = format!("{AND_THEN}the game's rules make it {}", left.value);
                return line.then(self.hide(left.sources, more.into()));
            }
            [only] => format!("{} absorbs {}", only.name, only.amount.value).into(),
            _ => self.layers(layers),
        };
        let stopped =
            Line::from(AND_THEN).then(stopped).text(format_args!(", leaving {}", left.value));
        line.then(self.hide(left.sources, stopped))
    }

    /// Healing, which `goes_on` from its cause or its roll, or else starts a line.
    pub(super) fn healing(&self, healing: &Healing, goes_on: bool) -> Line {
        self.unit(healing.on);
        let mut line = healing.cause.iter().fold(Line::new(), Line::strong);
        if let Some((throw, word)) = &healing.amount {
            line = line.then(self.amount(throw, word, if goes_on { AND_THEN } else { "" }));
        }
        line.then(self.charges(healing, AND_THEN))
    }

    /// The dice of the healing in a headline, and what is left of its item.
    pub(super) fn healing_working(&self, healing: &Healing) -> impl Iterator<Item = Line> {
        let total = |throw: &Throw| {
            let equals = if throw.is_unshown() { "heals up to" } else { " =" };
            self.number(throw.total, |total| format!("{equals} {total}").into())
        };
        let dice = healing.amount.iter().map(move |(throw, _)| self.dice(throw).then(total(throw)));
        dice.chain([self.charges(healing, "")])
    }

    fn charges(&self, healing: &Healing, separator: &str) -> Line {
        let left = |left: i64| match left {
            1.. => format!("{separator}{} left", counted(left, "charge")).into(),
            _ => format!("{separator}used up").into(),
        };
        healing.charges.map(|charges| self.number(charges, left)).unwrap_or_default()
    }

    /// How a line of damage starts, and what parts that from its dice.
    fn cause(&self, damage: &Damage) -> (Line, &'static str) {
        let victim = || damage.on.map_or("", |on| self.name(on));
        match &damage.cause {
            Cause::Roll | Cause::Named => (Line::new(), ""),
            Cause::Hit => (Line::new().good("Hit"), AND_THEN),
            Cause::Backfire => {
                (Line::new().bad(format_args!("It turns on {}", victim())), AND_THEN)
            }
            Cause::Step(step) => (Line::from(*step), " "),
            Cause::Abilities(names) => {
                (Line::join(names.iter().map(|name| Line::new().strong(name)), ", "), " ")
            }
            Cause::Effect(name) => {
                (Line::new().strong(victim()).text(format_args!(": {name}")), AND_THEN)
            }
            Cause::Passives(passives) => {
                // The auras of one name go together, whoever has them.
                let mut kinds: Vec<(&Name, Number, Vec<&str>)> = Vec::new();
                for (Term { name, amount }, from) in passives {
                    let owner = from.map(|unit| self.name(unit));
                    match kinds.iter_mut().find(|(known, ..)| *known == name) {
                        Some((_, sum, owners)) => {
                            *sum = *sum + *amount;
                            owners.extend(owner);
                        }
                        None => kinds.push((name, *amount, Vec::from_iter(owner))),
                    }
                }
                let is_alone = kinds.len() == 1;
                let each = kinds.into_iter().map(|(name, amount, owners)| {
                    let from = if owners.is_empty() { "" } else { " from " };
                    let line = Line::from(format!("{name}{from}{}", listed(owners)));
                    let part = || self.number(amount, |amount| format!(" ({amount})").into());
                    if is_alone { line } else { line.then(part()) }
                });
                (
                    Line::new().strong(victim()).plain(" suffers ").then(Line::join(each, ", ")),
                    AND_THEN,
                )
            }
        }
    }

    /// Some dice and their total, after `separator`: `2d4 [1, 3] · 4 hp`.
    pub(super) fn amount(&self, throw: &Throw, word: &str, separator: &str) -> Line {
        let dice = if throw.is_unshown() { Line::new() } else { self.dice(throw).text(AND_THEN) };
        self.hide(
            throw.total.sources,
            Line::from(separator).then(dice).then(points(throw.total, word)),
        )
    }

    fn layers(&self, layers: &[Term]) -> Line {
        let each = layers.iter().map(|it| Line::from(format!("{} {}", it.name, it.amount.value)));
        self.hide(Term::sum(layers).sources, Line::from("Absorbed: ").then(Line::join(each, ", ")))
    }
}

/// The stat that did not count, after `separator`, if there is one.
fn ignored(protection: &Protection, separator: &str) -> Line {
    match protection {
        Protection::Ignored(stat, abilities) => {
            Line::from(format!("{separator}ignoring {stat}")).then(credits(abilities))
        }
        _ => Line::new(),
    }
}

/// `5 damage`, for a caller that hides it along with the words round it.
fn points(amount: Number, word: &str) -> Line {
    Line::new().strong(format_args!("{} {word}", amount.value))
}
