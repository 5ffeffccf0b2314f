//! Rolls in words: the dice, what was added, the goal and the verdict.

use super::secrets::Voice;
use crate::dice::Faces;
use crate::ids::Name;
use crate::model::event::Unused;
use crate::model::number::{Number, Term};
use crate::model::roll::{Goal, Natural, Outcome, Roll, RollDice, Score, SkillCheck, Throw, Title};
use crate::text::capitalised;
use crate::{Line, Span, UnitId, counted};

/// The most dice of one roll whose faces are shown.
const MOST_FACES: usize = 60;

impl Voice<'_> {
    pub(super) fn roll(&self, roll: &Roll) -> Line {
        let mut line = self.title(&roll.title, Some(roll.by), roll.at);
        line = match &roll.dice {
            RollDice::One { sides: 20, face, natural } => line.then(marked(*face, *natural)),
            RollDice::One { sides, face, natural } => {
                line.text(format_args!("d{sides} ")).then(marked(*face, *natural))
            }
            RollDice::Many(throw) if throw.is_unshown() => {
                line.then(self.number(throw.total, |total| Line::new().strong(total)))
            }
            RollDice::Many(throw) => line.then(self.dice(throw)),
        };
        if let Some(added) = &roll.added {
            line = line.then(self.terms(added)).then(self.total(roll.total()));
        }
        if let Some(term) = roll.to_hit.as_ref().filter(|term| term.amount.value != 0) {
            let sources = roll.total().sources.and(term.amount.sources);
            line = line.then(self.hide(sources, Line::from(",").then(self.term(term))));
        }
        if let Some(goal) = &roll.goal {
            line = line.then(self.goal(" vs ", goal));
        }
        match (&roll.result, &roll.dice, &roll.goal) {
            (Some(outcome), ..) => line.text(" · ").then(self.outcome(outcome)),
            // A title alone would say nothing.
            (None, RollDice::Many(throw), None) if matches!(roll.title, Title::Step(_)) => {
                self.hide(throw.total.sources, line)
            }
            _ => line,
        }
    }

    /// The skill, if there is one, and then each die against its stat.
    pub(super) fn check(&self, check: &SkillCheck) -> Vec<Line> {
        let SkillCheck { skill, dice, points, overshoot } = check;
        let each = dice.iter().map(|(face, Term { name, amount })| {
            let line = Line::from(format!("[{face}] vs {name} {}", amount.value));
            match i64::from(*face) - amount.value {
                over @ 1.. => line.text(format_args!(", {over} over")),
                _ => line,
            }
        });
        let (left, skilled) = (*points - *overshoot, points.value);
        let paid = (skilled > 0).then(|| match left.value {
            0.. => format!("{} of {skilled} skill left", left.value).into(),
            _ => format!("{} is more than skill {skilled}", overshoot.value).into(),
        });
        let sources =
            dice.iter().fold(left.sources, |all, (_, limit)| all.and(limit.amount.sources));
        let faces = || Line::join(dice.iter().map(|(face, _)| marked(*face, None)), " ");
        let working = self.hide_or(sources, Line::join(each.chain(paid), " · "), faces);
        let verdict = working.text(" · ").then(self.outcome(&Outcome::success(left.value >= 0)));
        let skill =
            skill.iter().map(|skill| self.hide(skill.total().sources, self.goal("Skill ", skill)));
        skill.chain([verdict]).collect()
    }

    pub(super) fn unused(
        &self,
        title: &Title,
        at: Option<UnitId>,
        face: u32,
        why: &Unused,
    ) -> Line {
        let line = self.title(title, None, at).then(marked(face, None));
        match why {
            Unused::Discarded(why) => line.text(" discarded: ").then(self.reason(
                why,
                "It cannot be used.",
                &mut Vec::new(),
            )),
            Unused::Wasted(target) => {
                let out = self.unit(*target).map_or("out", |unit| &unit.schema().out);
                line.text(format_args!(" wasted: {} is already {out}", self.name(*target)))
            }
        }
    }

    /// A score in the order, after `separator`.
    pub(super) fn score(&self, score: &Score, separator: &str) -> Line {
        match (score.face, score.terms.as_slice()) {
            (Some(face), []) => Line::from(separator).then(marked(face, None)),
            (None, [only]) => {
                self.number(only.amount, |value| format!("{separator}{} {value}", only.name).into())
            }
            (face, terms) => {
                let line =
                    Line::from(separator).then(face.map(|it| marked(it, None)).unwrap_or_default());
                line.then(self.terms(terms)).then(self.total(score.total()))
            }
        }
    }

    /// ` = 19`.
    pub(super) fn total(&self, total: Number) -> Line {
        self.number(total, |total| Line::from(" = ").strong(total))
    }

    /// Some dice, and the abilities that changed them.
    pub(super) fn dice(&self, throw: &Throw) -> Line {
        let list = |faces: &mut dyn Iterator<Item = u32>| {
            faces.map(|face| face.to_string()).collect::<Vec<String>>().join(", ")
        };
        let faces = match &throw.faces {
            Faces::Unshown => Line::new(),
            Faces::NoneLeft => "no dice".into(),
            Faces::Rolled(rolled) if rolled.dice_count() > MOST_FACES => {
                format!("{} [{} dice] = {}", rolled.expr(), rolled.dice_count(), rolled.total())
                    .into()
            }
            Faces::TooMany(_) => "too many dice, which count as 0".into(),
            Faces::Rolled(rolled) => Line::from(&**rolled),
            Faces::Each { sides, faces } => {
                format!("{}d{sides} [{}]", faces.len(), list(&mut faces.iter().copied())).into()
            }
            Faces::Fixed { count, face } => {
                format!("[{}]", list(&mut (0..*count).map(|_| *face))).into()
            }
            Faces::Written(line) => line.clone(),
        };
        self.hide(throw.total.sources, faces.then(credits(&throw.credits)))
    }

    /// A roll's title, with a space after it.
    fn title(&self, title: &Title, by: Option<UnitId>, at: Option<UnitId>) -> Line {
        let line = match title {
            Title::None => return Line::new(),
            Title::Roller => Line::new().strong(by.map_or("", |by| self.name(by))),
            Title::Thing(name) => Line::new().strong(name),
            Title::Id(id) => Span::Strong(capitalised(id)).into(),
            Title::Step(step) => Line::from(*step),
        };
        match at {
            Some(target) => line.text(format_args!(" at {} ", self.name(target))),
            None => line.text(" "),
        }
    }

    /// A goal after `lead`. Those who may know its base but not all of its terms see what they may.
    fn goal(&self, lead: &str, goal: &Goal) -> Line {
        let (base, total) = (goal.base.value, goal.total());
        let name =
            || Line::from(lead).text(goal.name.map(|it| [it, " "].concat()).unwrap_or_default());
        let known_part = || {
            let line = name().text(base).then(self.terms(&goal.terms)).text(" ±?");
            self.hide(goal.base.sources, line)
        };
        let line = name();
        let line = match (&goal.stat, self.terms(&goal.terms)) {
            (Some(stat), terms) => {
                line.text(format_args!("{} ({stat} {base}", total.value)).then(terms).text(")")
            }
            (None, terms) if terms.is_empty() => line.text(base),
            (None, terms) => line.text(base).then(terms).text(format_args!(" = {}", total.value)),
        };
        self.hide_or(total.sources, line, known_part)
    }

    fn outcome(&self, outcome: &Outcome) -> Line {
        let word = outcome.word.to_string();
        let line = Line::from(if outcome.is_good { Span::Good(word) } else { Span::Bad(word) });
        if outcome.degrees == 0 {
            return line;
        }
        let line = line.text(format_args!(", {} of success", counted(outcome.degrees, "degree")));
        match outcome.to_degrees.as_ref().filter(|term| term.amount.value != 0) {
            Some(Term { name, amount }) => {
                line.then(self.number(*amount, |amount| format!(" ({amount:+} {name})").into()))
            }
            None => line,
        }
    }
}

/// The names of some abilities, in brackets after a space.
pub(super) fn credits(abilities: &[Name]) -> Line {
    if abilities.is_empty() { Line::new() } else { format!(" ({})", abilities.join(", ")).into() }
}

fn marked(face: u32, natural: Option<Natural>) -> Line {
    match natural {
        Some(Natural::Crit) => Span::Good(format!("[{face}] crit")).into(),
        Some(Natural::Fumble) => Span::Bad(format!("[{face}] fumble")).into(),
        None => format!("[{face}]").into(),
    }
}
