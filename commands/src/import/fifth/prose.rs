//! The set phrases in which stat blocks give damage, saves and conditions.

use regex::Captures;

use super::defences::{CONDITIONS, TYPES};
use super::monster::Damage;
use crate::import::pattern::{after, group, number, pattern};

const ABILITY: &str =
    "(strength|dexterity|constitution|intelligence|wisdom|charisma|str|dex|con|int|wis|cha)";
const AMOUNT: &str = r"[0-9]+d[0-9]+(?: ?[+-] ?[0-9]+)?";

/// How long a condition lasts that is given no end, in turns. The fight ends first.
const UNENDING: i64 = 600;

pattern!(
    /// An amount, and then a type of the game's, one of a table's own, or none.
    DAMAGE = r"\A(?:[0-9]+ ?\( ?(",
    AMOUNT,
    r") ?\)|\(?(",
    AMOUNT,
    r"|[0-9]+)\)?)(?: (?:magical )?(",
    TYPES,
    r")(?: damage)?| ([a-z]{3,20}) damage| damage|\.?\z)"
);
pattern!(PLUS = r"\A,? (?:plus|and|\+) ");
pattern!(CONDITIONAL = r"\A (?:if|when|while|unless|against|at the|to (?:each|any|a)) ");
pattern!(
    SAVE = r"DC ([0-9]+) ",
    ABILITY,
    r" sav(?:ing throw|e)|",
    ABILITY,
    r" saving throw: DC ([0-9]+)"
);
pattern!(
    /// What leads from a save to the damage of failing it.
    TAKES = r"\A(?: against [^,.]*)?(?:,? taking|,? or take|",
    r"\. On a (?:failure|failed save), (?:a|the|it)(?: \w+)? takes|\. (?:A|The) \w+ takes) |",
    r"\A[^:]*?Failure: "
);
pattern!(
    BECOMES = r"\A(?: against [^,.]*)?,? or (?:be|become|fall)(?: knocked| magically)? (",
    CONDITIONS,
    r")\b|",
    r"\A[^:]*?Failure: The target has the (",
    CONDITIONS,
    r") condition"
);
pattern!(
    /// A condition that goes with damage.
    AND_IS = r"\A(?: on a failed save)?(?:,? and|\.)? (?:if the target is an? [^,.]*, )?(?:the target |the creature |it )?",
    r"(?:(?:is|be|become) (?:also )?(?:knocked )?|has the )(", CONDITIONS, r")\b(?: condition)?"
);
pattern!(
    LASTS = r"\A[^.]{0,40}?(?:for ([0-9]+) (round|minute|hour)|(until the (?:start|end) of [^.]*?next turn))"
);
pattern!(HALF = r"half as much|half (?:of )?(?:the )?(?:\w+ )?damage|success: half");
pattern!(REPEATS = r"repeats? the sav(?:e|ing throw) at the end of each of its turns");

pub(super) struct Save {
    pub(super) ability: String,
    pub(super) dc: i64,
    pub(super) damage: Vec<Damage>,
    pub(super) is_halved: bool,
    pub(super) condition: Option<Condition>,
}

pub(super) struct Condition {
    pub(super) name: String,
    pub(super) turns: i64,
    /// Whether the save is made again as each turn ends.
    pub(super) save_ends: bool,
}

/// The damage that `text` starts with, and the rest.
pub(super) fn damage(text: &str) -> Option<(Damage, &str)> {
    let found = DAMAGE.captures(text)?;
    let amount = found.get(1).or(found.get(2))?.as_str();
    Some((
        Damage::new(amount, &[group(&found, 3), group(&found, 4)].concat())?,
        after(text, &found),
    ))
}

/// A second type of damage that `text` starts with, unless that depends on something.
pub(super) fn more_damage(text: &str) -> Option<(Damage, &str)> {
    damage(after(text, &PLUS.captures(text)?)).filter(|(_, rest)| !CONDITIONAL.is_match(rest))
}

/// The condition that `text` starts by giving, and the rest.
pub(super) fn condition(text: &str) -> Option<(Condition, &str)> {
    AND_IS.captures(text).map(|found| lasting(text, &found))
}

/// The first save in `text`, if failing it does anything that the system can play, and the text
/// before it.
pub(super) fn save(text: &str) -> Option<(Save, &str)> {
    let found = SAVE.captures(text)?;
    let (before, tail) = (&text[..found.get(0)?.start()], after(text, &found));
    let ability = found.get(2).or(found.get(3))?.as_str().to_lowercase().chars().take(3).collect();
    let dc = number(&found, 1).or(number(&found, 4))?;
    let mut save = Save { ability, dc, damage: Vec::new(), is_halved: false, condition: None };
    if let Some((first, mut rest)) = TAKES.captures(tail).and_then(|it| damage(after(tail, &it))) {
        save.damage.push(first);
        if let Some((second, later)) = more_damage(rest) {
            save.damage.push(second);
            rest = later;
        }
        save.is_halved = HALF.is_match(rest);
        save.condition = condition(rest).map(|(condition, _)| condition);
    } else {
        save.condition = Some(lasting(tail, &BECOMES.captures(tail)?).0);
    }
    Some((save, before))
}

fn lasting<'t>(text: &'t str, found: &Captures<'_>) -> (Condition, &'t str) {
    let name = [group(found, 1), group(found, 2)].concat().to_lowercase();
    let rest = after(text, found);
    let turns = LASTS.captures(rest).map_or(UNENDING, |span| {
        let count = number(&span, 1).unwrap_or(1);
        match group(&span, 2).to_lowercase().as_str() {
            "hour" => UNENDING,
            "minute" => count.saturating_mul(10).min(UNENDING),
            _ => count.min(UNENDING),
        }
    });
    (Condition { name, turns, save_ends: REPEATS.is_match(rest) }, rest)
}
