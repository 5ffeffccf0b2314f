//! How many attacks a monster makes in a turn, and how often it may use each.

use volley_rules::fold;

use super::monster::Feature;
use crate::import::pattern::pattern;
use crate::text::NUMBERS;

/// The most attacks in a turn.
const MOST: i64 = 20;

pattern!(
    /// Where another way to make the attacks begins.
    ALTERNATIVE = r"[.;]|\bor (?:it |the \w+ )?(?:can )?makes?\b|,? or (one|two|three|four|five|six)\b"
);

pub(super) struct Multiattack {
    pub(super) attacks: i64,
    /// For each attack, the most times that it may be one of them.
    pub(super) limits: Vec<i64>,
    /// Whether those two say all that its text does.
    pub(super) is_whole: bool,
}

/// One way to make the attacks.
struct Routine {
    total: i64,
    counts: Vec<i64>,
}

/// `attacks` are the names of the monster's attacks.
pub(super) fn read(feature: &Feature, attacks: &[&str]) -> Option<Multiattack> {
    let attacks: Vec<Vec<String>> = attacks.iter().map(|name| words(bare(name))).collect();
    let given = feature.data.routines.iter().map(|steps| given(steps, &attacks));
    let mut routines: Vec<Routine> = given.filter(|it| it.total > 0).collect();
    if routines.is_empty() {
        routines = alternatives(&feature.text).filter_map(|it| written(it, &attacks)).collect();
    }
    let most = routines.iter().map(|it| it.total).max()?.min(MOST);
    let limit =
        |index: usize| routines.iter().map(|it| it.counts[index]).max().unwrap_or(0).min(most);
    let has_rider = words(&feature.text)
        .iter()
        .any(|it| ["use", "if", "only", "replace", "can"].contains(&it.as_str()));
    let is_whole = routines.len() == 1 && !has_rider;
    Some(Multiattack { attacks: most, limits: (0..attacks.len()).map(limit).collect(), is_whole })
}

/// A name without what follows it in brackets.
pub(super) fn bare(name: &str) -> &str {
    name.split(" (").next().unwrap_or(name)
}

fn alternatives(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let breaks = ALTERNATIVE.captures_iter(text).filter_map(|found| {
        let whole = found.get(0)?;
        Some((whole.start(), found.get(1).map_or(whole.end(), |number| number.start())))
    });
    breaks
        .chain([(text.len(), text.len())])
        .take(8)
        .map(move |(end, next)| &text[std::mem::replace(&mut start, next)..end])
}

fn given(steps: &[(String, i64)], attacks: &[Vec<String>]) -> Routine {
    let mut counts = vec![0; attacks.len()];
    for (name, count) in steps {
        let name = words(bare(name));
        if let Some(index) = attacks.iter().position(|attack| *attack == name) {
            counts[index] += count.clamp(&0, &MOST);
        }
    }
    Routine { total: counts.iter().sum(), counts }
}

/// Reads “three attacks: one with its bite and two with its claws”, and the like.
fn written(text: &str, attacks: &[Vec<String>]) -> Option<Routine> {
    let words = words(text);
    if words.iter().any(|word| word == "replace") {
        return None;
    }
    let count = |word: &str| match word {
        "twice" => Some(2),
        _ => (1..).zip(NUMBERS).find(|(_, it)| *it == word).map(|it| it.0).or(word.parse().ok()),
    };
    let (mut stated, mut sum, mut counts) = (None, 0, vec![0; attacks.len()]);
    for phrase in words.chunk_by(|_, next| count(next).is_none()) {
        let Some(times) = count(&phrase[0]).filter(|it| (1..=MOST).contains(it)) else { continue };
        let is_named = |index: &usize| {
            let name = &attacks[*index];
            !name.is_empty() && phrase.windows(name.len()).any(|it| it == name)
        };
        let named: Vec<usize> = (0..attacks.len()).filter(is_named).collect();
        if !named.is_empty() {
            sum += times;
            named.into_iter().for_each(|index| counts[index] += times);
        } else if phrase.iter().take(4).any(|word| word == "attack") {
            stated.get_or_insert(times);
        }
    }
    let total = stated.unwrap_or(sum);
    if sum < total {
        counts.iter_mut().filter(|count| **count == 0).for_each(|count| *count = total - sum);
    }
    (total > 0).then_some(Routine { total, counts })
}

/// Words with no plural endings, so that “claws” finds “Claw”.
fn words(text: &str) -> Vec<String> {
    let spaced = fold(&text.replace(|it: char| it.is_ascii_punctuation() && it != '\'', " "));
    spaced.split(' ').map(|word| word.strip_suffix('s').unwrap_or(word).to_owned()).collect()
}
