//! Rolls in words: the dice, what was added, the goal and the verdict.

use super::secrets::Voice;
use crate::dice::Faces;
use crate::ids::Name;
use crate::model::event::Unused;
use crate::model::number::{Number, Sources, Term};
use crate::model::roll::{Goal, Natural, Outcome, Roll, RollDice, Score, SkillCheck, Throw, Title};
use crate::text::capitalised;
use crate::{Line, Span, UnitId, counted};

/// The most dice of one roll whose faces are shown.
pub(super) const MOST_FACES: usize = 60;

/// Stands in a sum for whatever a hidden number adds or takes.
pub(super) const UNKNOWN: &str = "±?";

impl Voice<'_> {
    /// What a roll came to: `Turbolaser 26 vs DC 10 · 8 degrees of success`.
    ///
    /// Those who may not know its total get its dice.
    pub(super) fn roll(&self, roll: &Roll) -> Line {
        let dice = || match &roll.dice {
            RollDice::One { face, natural, .. } => marked(*face, *natural),
            RollDice::Many(throw) => self.number(throw.total, |dice| format!("[{dice}]").into()),
        };
        let total = roll.total() + Term::sum(&roll.to_hit);
        let mut line = self.title(&roll.title, Some(roll.by), roll.at).then(match roll.added {
            Some(_) => self.hide_or(total.sources, Line::new().strong(total.value), dice),
            None => dice(),
        });
        if let Some(goal) = &roll.goal {
            let (name, total) = (goal.name.unwrap_or_default(), goal.total());
            let space = if name.is_empty() { "" } else { " " };
            let known_part = || self.goal(" vs ", goal);
            let whole = Line::new().text(format_args!(" vs {name}{space}{}", total.value));
            line = line.then(self.hide_or(total.sources, whole, known_part));
        }
        match (&roll.result, &roll.dice) {
            (Some(outcome), _) => line.plain(" · ").then(self.outcome(outcome)),
            // Where both sides roll, such a face counts for more than the totals do.
            (None, RollDice::One { face, natural: Some(_), .. }) => {
                line.then(self.hide(total.sources, format!(" (natural {face})").into()))
            }
            _ => line,
        }
    }

    /// How its total and its goal are reached. It `is_titled` where the card has other rolls.
    pub(super) fn working(&self, roll: &Roll, is_titled: bool) -> Line {
        let title = |is_titled: bool| match is_titled {
            true => Line::from(self.title_words(&roll.title, Some(roll.by))),
            false => Line::new(),
        };
        let Some(added) = &roll.added else {
            // The line has the dice already.
            return match (&roll.goal, &roll.dice) {
                (Some(goal), _) if goal.terms.is_empty() && goal.stat.is_none() => Line::new(),
                (Some(goal), _) => {
                    let is_plain =
                        goal.stat.is_none() && goal.terms.iter().all(|it| it.amount.value == 0);
                    let working = if is_plain { Line::new() } else { self.goal("", goal) };
                    self.hide(goal.total().sources, working)
                }
                (None, RollDice::Many(throw)) => {
                    self.number(throw.total, |total| title(true).text(total))
                }
                (None, RollDice::One { .. }) => Line::new(),
            };
        };
        let (dice, sources) = match &roll.dice {
            RollDice::One { sides, face, natural } => {
                let line = title(is_titled).text(format_args!("d{sides} "));
                (line.then(marked(*face, *natural)), Sources::Nobody)
            }
            RollDice::Many(throw) => (title(is_titled).then(self.dice(throw)), throw.total.sources),
        };
        let mut line = dice.then(self.terms(added.iter().chain(&roll.to_hit)));
        let whole = roll.total() + Term::sum(&roll.to_hit);
        line = line.then(self.hide_or(whole.sources, Line::new(), || format!(" {UNKNOWN}").into()));
        if matches!(roll.title, Title::Step(_)) {
            line = line.then(self.number(roll.total(), |total| format!(" = {total}").into()));
        }
        if let Some(Outcome { degrees: 1.., to_degrees: Some(Term { name, amount }), .. }) =
            &roll.result
        {
            line = line.then(self.number(*amount, |amount| match amount {
                0 => Line::new(),
                _ => format!(", {amount:+} {name} for degrees").into(),
            }));
        }
        self.hide(sources, line)
    }

    /// A check's dice, what is left of its skill, and its verdict.
    pub(super) fn check(&self, check: &SkillCheck) -> Line {
        let SkillCheck { dice, points, overshoot, .. } = check;
        let (left, skill) = (*points - *overshoot, points.value);
        let paid = self.number(left, |left| match left {
            _ if skill == 0 => Line::new(),
            0.. => format!(" · {left} of {skill} skill left").into(),
            _ => format!(" · {} is more than skill {skill}", overshoot.value).into(),
        });
        let faces = Line::join(dice.iter().map(|(face, _)| marked(*face, None)), " ");
        faces.then(paid).plain(" · ").then(self.outcome(&Outcome::success(left.value >= 0)))
    }

    /// The skill, if there is one, and then each die against its stat.
    pub(super) fn check_working(&self, check: &SkillCheck) -> impl Iterator<Item = Line> {
        let each = check.dice.iter().map(|(face, Term { name, amount })| {
            self.number(*amount, |limit| match i64::from(*face) - limit {
                over @ 1.. => format!("[{face}] vs {name} {limit}, {over} over").into(),
                _ => format!("[{face}] vs {name} {limit}").into(),
            })
        });
        let skill = check.skill.iter();
        skill.map(|skill| self.goal("Skill ", skill)).chain(each)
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
            Unused::Discarded(why) => line.plain(" discarded: ").then(self.reason(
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
        let line = Line::from(self.title_words(title, by));
        match at {
            Some(target) => line.text(format_args!("at {} ", self.name(target))),
            None => line,
        }
    }

    fn title_words(&self, title: &Title, by: Option<UnitId>) -> String {
        match title {
            Title::None => String::new(),
            Title::Roller => [by.map_or("", |by| self.name(by)), " "].concat(),
            Title::Thing(name) => [name, " "].concat(),
            Title::Id(id) => capitalised(id) + " ",
            Title::Step(step) => [step, " "].concat(),
        }
    }

    /// A goal after `lead`. Those who may know its base but not all of its terms see what they may.
    fn goal(&self, lead: &str, goal: &Goal) -> Line {
        let (base, total) = (goal.base.value, goal.total());
        let name =
            || Line::from(lead).text(goal.name.map(|it| [it, " "].concat()).unwrap_or_default());
        let known_part = || {
            let line = name().text(base).then(self.terms(&goal.terms)).plain(" ").text(UNKNOWN);
            self.hide(goal.base.sources, line)
        };
        let line = name();
        let line = match (&goal.stat, self.terms(&goal.terms)) {
            (Some(stat), terms) => {
                line.text(format_args!("{} ({stat} {base}", total.value)).then(terms).plain(")")
            }
            (None, terms) if terms.is_empty() => line.text(base),
            (None, terms) => line.text(base).then(terms).text(format_args!(" = {}", total.value)),
        };
        self.hide_or(total.sources, line, known_part)
    }

    fn outcome(&self, outcome: &Outcome) -> Line {
        match (outcome.degrees, outcome.is_good) {
            (0, true) => Line::new().good(&outcome.word),
            (0, false) => Line::new().bad(&outcome.word),
            (degrees, _) => Line::from(counted(degrees, "degree") + " of success"),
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
