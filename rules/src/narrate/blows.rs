//! Damage and healing in words.

use super::rolls::credits;
use super::secrets::Voice;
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
    pub(super) fn damage(&self, damage: &Damage) -> Line {
        let Damage { force, amount, protection, .. } = damage;
        let (cause, separator) = self.cause(damage);
        let dice = match damage.dice.is_unshown() {
            true => Line::new(),
            false => Line::from(separator).then(self.dice(&damage.dice)),
        };
        let times = match damage.times {
            (1, _) => String::new(),
            (times, None) => format!(", ×{times}"),
            (times, Some(_)) => format!(", ×{times} crit"),
        };
        let line = cause.then(self.hide(damage.dice.total.sources, dice));
        let mut added = self.terms(&damage.added).text(times);
        // With no dice before it, a term would read as part of the verdict.
        if damage.dice.is_unshown() && separator == AND_THEN && !added.is_empty() {
            added = Line::from(format!("{AND_THEN}{}", damage.dice.total.value)).then(added);
        }
        let line = line.then(self.hide(force.sources, added));

        let stopped = match protection {
            Protection::Less(terms) => {
                self.terms(&terms.iter().map(|it| -it.clone()).collect::<Vec<Term>>())
            }
            Protection::Layers(layers) => self.layers(layers),
            Protection::None | Protection::Ignored(..) => Line::new(),
        };
        let is_first = line.is_empty() && stopped.is_empty() && !damage.is_bare();
        let mut dealt =
            stopped.text(if is_first { "" } else { AND_THEN }).then(points(*amount, "damage"));
        if let (Cause::Abilities(_), on) = (&damage.cause, damage.on) {
            dealt = dealt.text(" to ").text(on.map_or("every foe", |on| self.name(on)));
        }
        if let Protection::Ignored(stat, abilities) = protection {
            dealt = dealt.text(format_args!(", ignoring {stat}")).then(credits(abilities));
        }
        // Those who may not know what was stopped may still know how hard the blow was.
        let before_protection = || match protection {
            Protection::Less(_) => self.total(*force),
            _ => Line::new(),
        };
        line.then(self.hide_or(amount.sources, dealt, before_protection))
    }

    /// A GM's damage, and what the unit's layers made of it.
    pub(super) fn dealt(&self, on: UnitId, dice: &Throw, absorbed: Option<&[Term]>) -> Line {
        self.unit(on);
        let line = self.amount(dice, "damage", "");
        let Some(layers) = absorbed else { return line.text(", direct") };
        let left = dice.total - Term::sum(layers);
        let stopped = match layers {
            [] => return line,
            [only] if only.amount.value == 0 => return line,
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
        match healing.charges {
            Some(charges) => line.then(self.number(charges, |left| match left {
                1.. => format!("{AND_THEN}{} left", counted(left, "charge")).into(),
                _ => format!("{AND_THEN}used up").into(),
            })),
            None => line,
        }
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
                let each = passives.iter().map(|(Term { name, amount }, from)| {
                    let from =
                        from.map(|unit| format!(" from {}", self.name(unit))).unwrap_or_default();
                    let part = self.number(*amount, |amount| format!(" ({amount})").into());
                    Line::from(format!("{name}{from}")).then(if passives.len() > 1 {
                        part
                    } else {
                        Line::new()
                    })
                });
                (
                    Line::new().strong(victim()).text(" suffers ").then(Line::join(each, ", ")),
                    AND_THEN,
                )
            }
        }
    }

    /// Some dice and their total, after `separator`: `2d4 [1, 3] · 4 hp`.
    fn amount(&self, throw: &Throw, word: &str, separator: &str) -> Line {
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

/// `5 damage`, for a caller that hides it along with the words round it.
fn points(amount: Number, word: &str) -> Line {
    Line::new().strong(format_args!("{} {word}", amount.value))
}
