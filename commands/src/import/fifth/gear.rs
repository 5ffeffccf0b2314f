//! An action as gear: an attack, or something that calls for a save.

use volley_rules::internal::on_one_line;

use super::monster::{Damage, Feature};
use super::prose::{self, Condition, Save};
use crate::import::draft::{Entry, Value};
use crate::import::pattern::{after, group, number, pattern};

pattern!(
    ATTACK =
        r"\A(?:(melee or ranged|melee|ranged)(?: (weapon|spell))?(?: attack)?(?: roll)?[:.,]? )?",
    r"([+-] ?[0-9]+)( to hit)?"
);
pattern!(REACH = r"reach ([0-9]+)");
pattern!(RANGE = r"range ([0-9]+)(?: ?(?:ft|feet)\.?)?(?: ?/ ?([0-9]+))?");
pattern!(HIT = r"\bHit: ?");
pattern!(DICE = r"(?:[0-9]+ ?\()?[0-9]+d[0-9]");
pattern!(
    /// All that an ordinary attack has between its bonus and its damage.
    ORDINARY = r"\A(?:[ ,./0-9]|reach|range|or|ft|feet)*(?:one (?:target|creature))?[ .,]*\z"
);
pattern!(ALTERNATIVE = r"\A(?: in melee)?(?:,? or|,) ");
pattern!(PLUS_LATER = r"\A[^.]*?(, plus )");
pattern!(
    /// All that may come between an attack's damage and a save that every hit calls for.
    LEADS_TO_SAVE = r"\A[.,]? (?:and )?(?:(?:if the target is an? [^,.]*creature[^,.]*, it|the target) ",
    r"(?:must (?:make|make on|succeed on) an? |(?:is subjected to the following effect|must make the following saving throw)\. ))?\z"
);
pattern!(
    AREA = r"\b(?:each|any|all|every) [^.]{0,40}?(?:creature|humanoid|target|enem)|\b(?:cone|line|sphere|cube|radius|bolts)\b"
);
pattern!(DISTANCE = r"([0-9]+)[- ](?:foot|feet|ft)");

/// How far into an action its save may come. Any later one is about something else.
const SAVE_WITHIN: usize = 450;

/// The system takes whatever reaches further than this for a missile, unless it is told otherwise.
const USUAL_REACH: i64 = 10;

/// What the system can play of an action.
pub(super) struct Gear {
    pub(super) entry: Entry,
    /// The same weapon, where it can be thrown too.
    pub(super) thrown: Option<Entry>,
    pub(super) is_attack: bool,
    /// Whether the action's text says nothing more.
    pub(super) is_whole: bool,
}

impl Gear {
    /// Sets a field, however it is used.
    pub(super) fn set(&mut self, key: &str, value: impl Into<Value> + Copy) {
        self.thrown.iter_mut().chain([&mut self.entry]).for_each(|it| it.set(key, value));
    }
}

pub(super) fn of(feature: &Feature) -> Option<Gear> {
    let text = on_one_line(&feature.text);
    attack(feature, &text).or_else(|| save(feature, &text))
}

fn attack(feature: &Feature, text: &str) -> Option<Gear> {
    let data = &feature.data;
    let opening = ATTACK.captures(text).filter(|it| it.get(1).or(it.get(4)).is_some());
    let to_hit = match &opening {
        Some(opening) => data.to_hit.or(number(opening, 3))?,
        None => data.to_hit.filter(|_| !data.damage.is_empty())?,
    };
    let text = opening.as_ref().map_or(text, |it| after(text, it));
    let gap = HIT.find(text).map(|it| it.range());
    // Homebrew often goes straight on to the dice.
    let gap = gap.or_else(|| DICE.find(text).map(|it| it.start()..it.start()));
    let (head, hit) = gap.map_or((text, ""), |gap| (&text[..gap.start], &text[gap.end..]));
    let Blow { mut damage, at_range, rest, is_plain } = blow(hit);
    if damage.is_empty() {
        damage.extend(data.damage.iter().take(2).cloned());
    }
    // A database may list more than a hit deals, such as the damage of a disease.
    damage.iter_mut().zip(&data.damage).for_each(|(read, given)| read.clone_from(given));

    let mut entry = Entry::default();
    entry.set("does", "attack");
    entry.set("to_hit", to_hit);
    set_damage(&mut entry, &damage);
    if opening.as_ref().is_some_and(|it| group(it, 2).eq_ignore_ascii_case("spell")) {
        entry.set("magic", true);
    }
    let rest = if damage.is_empty() { &format!(". {rest}") } else { rest };
    let has_more = !rest.trim_matches([' ', '.']).is_empty();
    if has_more {
        set_rider(&mut entry, rest);
    }
    let reach = REACH.captures(head).and_then(|it| number(&it, 1));
    let range = RANGE.captures(head).and_then(|it| Some((number(&it, 1)?, number(&it, 2))));
    let shot = |mut entry: Entry, (near, far): (i64, Option<i64>)| {
        entry.set("range", far.unwrap_or(near).max(5));
        if far.unwrap_or(near) <= USUAL_REACH {
            entry.set("ranged", true);
        }
        far.into_iter().for_each(|_| entry.set("near", near));
        entry
    };
    let mut thrown = None;
    match (reach, range) {
        (None, Some(range)) => entry = shot(entry, range),
        _ => {
            let mut same = entry.clone();
            at_range.into_iter().for_each(|it| set_damage(&mut same, &[it]));
            thrown = range.map(|range| shot(same, range));
            entry.set("range", reach.unwrap_or(5).max(5));
            if reach > Some(USUAL_REACH) {
                entry.set("ranged", false);
            }
        }
    }
    let is_whole = is_plain && !has_more && opening.is_some() && ORDINARY.is_match(head);
    Some(Gear { entry, thrown, is_attack: true, is_whole })
}

/// The damage after “Hit:”.
struct Blow<'t> {
    damage: Vec<Damage>,
    /// In place of the first, when the weapon is thrown.
    at_range: Option<Damage>,
    rest: &'t str,
    /// Whether no other amount was passed over.
    is_plain: bool,
}

fn blow(hit: &str) -> Blow<'_> {
    let mut blow = Blow { damage: Vec::new(), at_range: None, rest: hit, is_plain: true };
    let Some((first, rest)) = prose::damage(hit) else { return blow };
    (blow.damage, blow.rest) = (vec![first], rest);
    let other = ALTERNATIVE.captures(rest).and_then(|it| prose::damage(after(rest, &it)));
    match other.map(|(other, rest)| (other, rest.strip_prefix(" at range"), rest)) {
        Some((other, Some(rest), _)) => (blow.at_range, blow.rest) = (Some(other), rest),
        Some((.., rest)) => {
            let plus = PLUS_LATER.captures(rest).and_then(|it| it.get(1)).map(|it| it.start());
            blow.rest = &rest[plus.or(rest.find('.')).unwrap_or(rest.len())..];
            blow.is_plain = false;
        }
        None => {}
    }
    if let Some((second, rest)) = prose::more_damage(blow.rest) {
        blow.damage.push(second);
        blow.rest = rest;
    }
    blow
}

/// What else a hit does: a save, or a condition with none.
fn set_rider(entry: &mut Entry, rest: &str) {
    match prose::save(rest).filter(|(_, before)| LEADS_TO_SAVE.is_match(before)) {
        Some((save, _)) => {
            if let Some(damage) = save.damage.first() {
                entry.set("save_damage", damage.formula());
                if !damage.kind.is_empty() {
                    entry.set("save_type", damage.kind.as_str());
                }
            }
            set_save(entry, save);
        }
        None => prose::condition(rest).into_iter().for_each(|(it, _)| set_condition(entry, it)),
    }
}

fn save(feature: &Feature, text: &str) -> Option<Gear> {
    let (mut save, before) = prose::save(text).filter(|(_, before)| before.len() < SAVE_WITHIN)?;
    save.dc = feature.data.dc.unwrap_or(save.dc);
    save.damage
        .iter_mut()
        .zip(&feature.data.damage)
        .for_each(|(read, given)| read.clone_from(given));
    // The later layout says whom it reaches after the save, and the earlier one before.
    let shape = text.split_once("Failure:").map_or(before, |(shape, _)| shape);
    let mut entry = Entry::default();
    entry.set("does", if AREA.is_match(shape) { "area" } else { "afflict" });
    let range = DISTANCE.captures_iter(shape).filter_map(|it| number(&it, 1)).max();
    entry.set("range", range.unwrap_or(5).max(5));
    set_damage(&mut entry, &save.damage);
    if before.contains("magic") {
        entry.set("magic", true);
    }
    set_save(&mut entry, save);
    Some(Gear { entry, thrown: None, is_attack: false, is_whole: false })
}

fn set_damage(entry: &mut Entry, damage: &[Damage]) {
    for ([amount, kind], part) in
        [["damage", "type"], ["extra", "extra_type"]].into_iter().zip(damage)
    {
        entry.set(amount, part.formula());
        if !part.kind.is_empty() {
            entry.set(kind, part.kind.as_str());
        }
    }
}

fn set_save(entry: &mut Entry, save: Save) {
    entry.set("save", save.ability);
    entry.set("dc", save.dc);
    if save.is_halved {
        entry.set("half", true);
    }
    save.condition.into_iter().for_each(|it| set_condition(entry, it));
}

fn set_condition(entry: &mut Entry, condition: Condition) {
    let is_timed = !["prone", "grappled", "petrified"].contains(&condition.name.as_str());
    entry.set("inflicts", condition.name);
    if is_timed {
        entry.set("lasts", condition.turns);
    }
    if condition.save_ends && entry.get("save").is_some() {
        entry.set("save_ends", true);
    }
}
