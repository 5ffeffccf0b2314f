//! Says in words how a roll is read.

use super::{Dialect, notation};
use crate::line::{Against, Part};
use crate::misplaced::MisplacedRule;
use crate::note::OtherMeaning;
use crate::tree::pool::{Condition, Explosion, Pool, Scoring, Selection, Style};
use crate::tree::{Comparison, End, Node};
use crate::{Expr, Note};

const LONGEST_READING: usize = 300;

/// The most characters that a note spends on the reading.
const LONGEST_IN_NOTE: usize = 70;

pub(crate) fn note(
    parts: &[Part],
    misplaced: Option<MisplacedRule>,
    other: Option<&OtherMeaning>,
) -> Note {
    let mut words = parts.iter().map(dice_of).collect::<Vec<_>>().join("; then ");
    if words.chars().count() > LONGEST_IN_NOTE {
        words = words.chars().take(LONGEST_IN_NOTE - 1).chain(['…']).collect();
    }
    let (name, spelling) = match (other, misplaced) {
        (_, Some(misplaced)) => {
            words += ", and its words changed nothing";
            misplaced.example()
        }
        (Some(other), None) => (other.name, other.spelling.as_str()),
        (None, None) => return Note { words, spelling: None },
    };
    Note { words: format!("{words}. For {name}, write"), spelling: Some(spelling.to_owned()) }
}

pub(crate) fn reading(parts: &[Part], misplaced: Option<MisplacedRule>) -> String {
    let advice =
        misplaced.map(|misplaced| format!(". Its words changed nothing: {}", misplaced.advice()));
    let advice = advice.unwrap_or_default();
    let room = LONGEST_READING - advice.chars().count();
    let text = parts.iter().map(part).collect::<Vec<_>>().join("; then ");
    if text.chars().count() <= room {
        return text + &advice;
    }
    text.chars().take(room - 1).chain(['…']).chain(advice.chars()).collect()
}

pub(super) fn comparison(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Less => "is less than",
        Comparison::AtMost => "is at most",
        Comparison::Equal => "is exactly",
        Comparison::Unequal => "is not",
        Comparison::AtLeast => "is at least",
        Comparison::Greater => "is more than",
    }
}

pub(super) fn pool(pool: &Pool) -> String {
    let modifiers = pool.modifiers();
    let mut steps = Vec::new();
    if !modifiers.reroll_once.is_empty() {
        steps.push(format!("reroll {} once", any_of(&modifiers.reroll_once)));
    }
    if !modifiers.reroll_always.is_empty() {
        steps.push(format!("reroll {} until it is gone", any_of(&modifiers.reroll_always)));
    }
    steps.extend(modifiers.explosion.iter().map(|it| explosion(it, pool)));
    steps.extend(modifiers.minimum.map(|least| format!("each die at least {least}")));
    steps.extend(modifiers.maximum.map(|most| format!("each die at most {most}")));
    steps.extend(scoring(&modifiers.scoring, "dice"));
    steps.extend(modifiers.crit.iter().map(|faces| format!("crit on {}", condition(*faces))));
    steps.extend(modifiers.fumble.iter().map(|faces| format!("fumble on {}", condition(*faces))));
    steps.extend(modifiers.sort.map(|first| format!("{} first", end(first))));
    format!(" ({})", steps.join(", "))
}

pub(super) fn group(group: &Scoring, things: &str) -> String {
    match (scoring(group, things).join(", "), group.tally) {
        (steps, _) if steps.is_empty() => " (add the totals)".to_owned(),
        (steps, None) => format!(" ({steps} of the {things})"),
        (steps, Some(_)) => format!(" ({steps})"),
    }
}

fn part(part: &Part) -> String {
    let rest = if part.comment.is_some() { ", and the rest is only a comment" } else { "" };
    dice_of(part) + rest
}

fn dice_of(part: &Part) -> String {
    let mut text = match (&part.against, part.volley()) {
        (Some(Against::Dc(dc)), Some((count, single))) => {
            format!("{count} separate rolls of {}, each against DC {dc}", expr(&single))
        }
        (Some(Against::Dc(dc)), None) => format!("{} against DC {dc}", expr(&part.expr)),
        (Some(Against::Under(target)), _) => {
            format!("a total of {}, to be {target} or less", expr(&part.expr))
        }
        (Some(Against::Opponent(other)), _) => {
            format!("{} opposed by {}", expr(&part.expr), expr(other))
        }
        (None, _) if part.expr.has_dice() => expr(&part.expr),
        (None, _) => format!("{}, with no dice", expr(&part.expr)),
    };
    if part.repeats > 1 {
        text += &format!(", rolled {} times", part.repeats);
    }
    text
}

fn expr(expr: &Expr) -> String {
    let node = expr.node();
    let opening =
        if matches!(node.unlabelled(), Node::Test(..)) { "whether the total " } else { "" };
    let closing = if node.is_whole() { "" } else { ", rounded down at the end" };
    format!("{opening}{}{closing}", notation(node, Dialect::Words))
}

fn explosion(explosion: &Explosion, pool: &Pool) -> String {
    let mut faces: Vec<String> = explosion.on.iter().copied().map(condition).collect();
    if explosion.on_top_face {
        let top = pool.sides.fixed().map(|faces| faces.end().to_string());
        faces.push(top.unwrap_or_else(|| "the top face".to_owned()));
    }
    let manner = match explosion.style {
        Style::Endless { compounds: false, penetrates: false } => " again and again",
        Style::Endless { compounds: false, penetrates: true } => " with 1 off each extra die",
        Style::Endless { compounds: true, penetrates: false } => " into the same die",
        Style::Endless { compounds: true, penetrates: true } => {
            " into the same die with 1 off each extra roll"
        }
        Style::OncePerDie => " once a die",
        Style::OncePerPool => " once in all",
    };
    format!("explode on {}{manner}", faces.join(" or "))
}

fn scoring(scoring: &Scoring, things: &str) -> Vec<String> {
    let selections = scoring.selections.iter().map(|selection| match *selection {
        Selection::Keep(which, amount) => format!("keep the {} {amount}", end(which)),
        Selection::Drop(which, amount) => format!("drop the {} {amount}", end(which)),
    });
    let tally = scoring.tally.unwrap_or_default();
    let add = tally.add.map(|it| format!("count the {things} of {}", condition(it)));
    let subtract = tally.subtract.map(|it| format!("-1 for each {}", condition(it)));
    selections.chain(add).chain(subtract).collect()
}

fn any_of(conditions: &[Condition]) -> String {
    conditions.iter().copied().map(condition).collect::<Vec<_>>().join(" or ")
}

fn condition(Condition { number, comparison }: Condition) -> String {
    match comparison {
        Comparison::Less => format!("less than {number}"),
        Comparison::AtMost => format!("{number} or less"),
        Comparison::Equal => number.to_string(),
        Comparison::Unequal => format!("anything but {number}"),
        Comparison::AtLeast => format!("{number} or more"),
        Comparison::Greater => format!("more than {number}"),
    }
}

fn end(end: End) -> &'static str {
    match end {
        End::Lowest => "lowest",
        End::Highest => "highest",
    }
}
