//! Every way to spell a modifier.

use super::cursor::Cursor;
use crate::tree::pool::{Condition, Selection, Style};
use crate::tree::{Comparison, End};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Modifier {
    Select(Selection),
    /// With no condition, on the top face.
    Explode(Style, Option<Condition>),
    Reroll {
        always: bool,
        faces: Condition,
    },
    /// `r2` or `ir2`: that number or less when alone, but that face in a chain.
    LooseReroll {
        always: bool,
        number: i64,
    },
    Minimum(i64),
    Maximum(i64),
    /// `t8`, or a comparison that touches a pool.
    Succeed(Condition),
    /// `cs`, which marks crits on a single d20. With no condition, the top face.
    CountSuccesses(Option<Condition>),
    /// `cf`, which marks fumbles on a single d20.
    CountFailures(Condition),
    Subtract(Condition),
    Sort(End),
}

/// A modifier as it stands in the text.
pub(super) struct Spelling<'a> {
    pub(super) modifier: Modifier,
    pub(super) argument: Argument,
    /// Whether tools disagree on what it means.
    pub(super) is_doubtful: bool,
    pub(super) after: Cursor<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Argument {
    None,
    Number(i64),
    Compared(Condition),
}

#[derive(Clone, Copy)]
enum Name {
    Keep(End),
    Drop(End),
    /// With the comparison that a plain number stands for.
    Explode(Style, Comparison),
    Reroll {
        always: bool,
        is_loose: bool,
    },
    Minimum,
    Maximum,
    Target,
    CountSuccesses,
    CountFailures,
    Subtract(Comparison),
    Sort(End),
}

const fn endless(compounds: bool, penetrates: bool) -> Style {
    Style::Endless { compounds, penetrates }
}

/// A name comes before any shorter one that it starts with.
const NAMES: [(&str, Name); 34] = [
    ("kh", Name::Keep(End::Highest)),
    ("kl", Name::Keep(End::Lowest)),
    ("k", Name::Keep(End::Highest)),
    ("dh", Name::Drop(End::Highest)),
    ("dl", Name::Drop(End::Lowest)),
    ("df", Name::Subtract(Comparison::Equal)),
    ("d", Name::Drop(End::Lowest)),
    ("ph", Name::Drop(End::Highest)),
    ("pl", Name::Drop(End::Lowest)),
    ("v", Name::Drop(End::Lowest)),
    ("!!p", Name::Explode(endless(true, true), Comparison::Equal)),
    ("!!", Name::Explode(endless(true, false), Comparison::Equal)),
    ("!p", Name::Explode(endless(false, true), Comparison::Equal)),
    ("!", Name::Explode(endless(false, false), Comparison::Equal)),
    ("xo", Name::Explode(Style::OncePerDie, Comparison::Equal)),
    ("x", Name::Explode(endless(false, false), Comparison::Equal)),
    ("e", Name::Explode(endless(false, false), Comparison::Equal)),
    ("ie", Name::Explode(endless(false, false), Comparison::AtLeast)),
    ("ra", Name::Explode(Style::OncePerPool, Comparison::Equal)),
    ("ro", Name::Reroll { always: false, is_loose: false }),
    ("rr", Name::Reroll { always: true, is_loose: false }),
    ("r", Name::Reroll { always: false, is_loose: true }),
    ("ir", Name::Reroll { always: true, is_loose: true }),
    ("min", Name::Minimum),
    ("mi", Name::Minimum),
    ("max", Name::Maximum),
    ("ma", Name::Maximum),
    ("t", Name::Target),
    ("cs", Name::CountSuccesses),
    ("cf", Name::CountFailures),
    ("f", Name::Subtract(Comparison::AtMost)),
    ("sa", Name::Sort(End::Lowest)),
    ("sd", Name::Sort(End::Highest)),
    ("s", Name::Sort(End::Lowest)),
];

impl<'a> Spelling<'a> {
    /// The modifier that starts at `cursor`, whatever it is attached to.
    pub(super) fn at(cursor: Cursor<'a>) -> Option<Self> {
        let first = u8::try_from(cursor.peek()).ok()?;
        NAMES.iter().filter(|(text, _)| text.as_bytes().first() == Some(&first)).find_map(
            |&(text, name)| {
                let after_name = cursor.past(text).filter(|after| may_end(text, *after))?;
                let (argument, after) = argument(name, after_name);
                let modifier = modifier(name, argument)?;
                let is_strict = matches!(
                    argument,
                    Argument::Compared(Condition {
                        comparison: Comparison::Less | Comparison::Greater,
                        ..
                    })
                );
                let is_doubtful = is_strict
                    || cursor.past("!=").is_some()
                    || matches!(text, "r" | "ir" | "e" | "x" | "f");
                Some(Self { modifier, argument, is_doubtful, after })
            },
        )
    }
}

impl Argument {
    pub(super) fn number(self) -> Option<i64> {
        match self {
            Self::None => None,
            Self::Number(number) | Self::Compared(Condition { number, .. }) => Some(number),
        }
    }
}

/// A comparison with a whole number, such as `>=8`, and the place after it.
pub(super) fn condition_at(cursor: Cursor) -> Option<(Condition, Cursor)> {
    let (comparison, after) = cursor.comparison().filter(|it| it.0 != Comparison::Unequal)?;
    let digits = after.after_spaces();
    let (sign, digits) = digits.past("-").map_or((1, digits), |digits| (-1, digits));
    let (number, after) = digits.integer().filter(|(_, after)| !after.is_at_decimals())?;
    Some((Condition::new(comparison, sign * number), after))
}

/// Rules out a name whose last letter belongs to the next modifier, as in `!pl1` and `sd1`, and
/// other tools' spellings that would be misread, such as `k>3` and `sf<3`.
fn may_end(name: &str, after: Cursor) -> bool {
    let next = after.peek();
    match name {
        "!p" | "!!p" => !matches!(next, 'l' | 'h'),
        "sd" => !matches!(next, 'l' | 'h' | 'f' | '0'..='9'),
        "s" => next != 'f',
        "k" | "d" => after.comparison().is_none(),
        "v" => next.is_ascii_digit(),
        _ => true,
    }
}

fn argument(name: Name, cursor: Cursor) -> (Argument, Cursor) {
    let number = cursor.integer().map(|(number, after)| (Argument::Number(number), after));
    let found = match name {
        Name::Sort(_) => None,
        Name::Keep(_) | Name::Drop(_) | Name::Minimum | Name::Maximum => number,
        _ => number
            .or_else(|| condition_at(cursor).map(|(it, after)| (Argument::Compared(it), after))),
    };
    found.unwrap_or((Argument::None, cursor))
}

fn modifier(name: Name, argument: Argument) -> Option<Modifier> {
    let condition = |comparison| match argument {
        Argument::None => None,
        Argument::Number(number) => Some(Condition::new(comparison, number)),
        Argument::Compared(condition) => Some(condition),
    };
    let face_or_one = condition(Comparison::Equal).unwrap_or(Condition::new(Comparison::Equal, 1));
    let amount = u32::try_from(argument.number().unwrap_or(1)).unwrap_or(u32::MAX);
    Some(match name {
        Name::Keep(end) => Modifier::Select(Selection::Keep(end, amount)),
        Name::Drop(end) => Modifier::Select(Selection::Drop(end, amount)),
        Name::Explode(style, comparison) => Modifier::Explode(style, condition(comparison)),
        Name::Reroll { always, is_loose } => match argument {
            Argument::Number(number) if is_loose => Modifier::LooseReroll { always, number },
            _ => Modifier::Reroll { always, faces: face_or_one },
        },
        Name::Minimum => Modifier::Minimum(argument.number()?),
        Name::Maximum => Modifier::Maximum(argument.number()?),
        Name::Target if matches!(argument, Argument::Compared(_)) => return None,
        Name::Target => Modifier::Succeed(condition(Comparison::AtLeast)?),
        Name::CountSuccesses => Modifier::CountSuccesses(condition(Comparison::Equal)),
        Name::CountFailures => Modifier::CountFailures(face_or_one),
        Name::Subtract(comparison) => Modifier::Subtract(condition(comparison)?),
        Name::Sort(first) => Modifier::Sort(first),
    })
}
