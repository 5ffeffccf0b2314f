//! Stat blocks as they are pasted from a book, a web page or Markdown, in either layout.

use volley_rules::internal::on_one_line;

use super::head;
use super::monster::{Feature, MAX_FEATURE, MAX_FEATURES, Monster, Section};
use crate::import::draft::MAX_UNITS;
use crate::import::faults::Faults;
use crate::import::pattern::{after, group, pattern, plain};
use crate::text::excerpt;

const MAX_LINES: usize = 100_000;

const SIZE: &str = "(?:tiny|small|medium|large|huge|gargantuan)";

/// The words that may be in lower case in a feature's name.
const SMALL_WORDS: [&str; 14] =
    ["a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"];

/// What starts a part of a feature, and so names none.
const PARTS: [&str; 9] = [
    "hit",
    "miss",
    "failure",
    "success",
    "trigger",
    "response",
    "failure or success",
    "first failure",
    "second failure",
];

pattern!(ARMOUR = r"(?m)^[ >*_#|•-]*(?:armou?r class|(?-i:AC))[ *_:|]*(?:[0-9]|\r?$)");
pattern!(RUN_TOGETHER = r"armou?r class [0-9]");
pattern!(HEALTH = r"\b(?:hit points|hp)[\s*_:|]*[0-9]");
pattern!(KIND = r"\A", SIZE, r"(?: or ", SIZE, r")? \w");
pattern!(
    MARKUP = r"\[([^\]]*)\]\([^)]*\)|</?[a-z][^>]*>|\A[ >#]+|[*_`]+|::|\{\{\S*|\}\}|\A\\\w+\z"
);
pattern!(
    HEADING = r"\A(traits|special traits|actions|bonus actions|reactions|legendary actions|mythic actions|",
    r"lair actions|regional effects|description):?\z"
);
pattern!(NAME = r"\A([^.:(]{1,60}?)( ?\([^)]*\))?([.:])(?: |\z)");
pattern!(ATTACK = r"\A(?:melee|ranged|[+-] ?[0-9]+ to hit)\b");

/// A line without its markup, with its number in the file.
type Line = (usize, String);

pub(in crate::import) fn has_stat_block(text: &str) -> bool {
    let text = plain(text);
    ARMOUR.is_match(&text)
        || HEALTH.is_match(&text)
            && (RUN_TOGETHER.is_match(&text) || text.lines().any(|it| KIND.is_match(&tidy(it))))
}

pub(in crate::import) fn blocks(text: &str) -> Result<Vec<Monster>, Faults> {
    if text.lines().nth(MAX_LINES).is_some() {
        return Err(Faults::one(format!("A file of stat blocks has at most {MAX_LINES} lines.")));
    }
    let text = plain(text);
    let lines = (1..).zip(text.lines().map(tidy));
    let lines: Vec<Line> = lines.filter(|(_, line)| line.contains(char::is_alphanumeric)).collect();
    let armours: Vec<usize> =
        (0..lines.len()).filter(|it| ARMOUR.is_match(&lines[*it].1)).collect();
    if armours.len() > MAX_UNITS {
        return Err(Faults::one(format!("A file has at most {MAX_UNITS} monsters.")));
    }
    // Each block's name and head, the first of which must lie after the block before.
    let mut starts: Vec<(usize, usize)> = Vec::new();
    for (index, armour) in armours.iter().enumerate() {
        let earliest = index.checked_sub(1).map_or(0, |it| armours[it] + 1);
        let is_label = |it: &usize| head::starts_with_label(&lines[*it].1);
        let head = (earliest..*armour).rev().take(3).take_while(is_label).last().unwrap_or(*armour);
        let kind = (earliest + 1..head).rev().take(2).find(|it| KIND.is_match(&lines[*it].1));
        let name = kind.unwrap_or(head).checked_sub(1).filter(|it| *it >= earliest);
        let place = format!("line {}", lines[*armour].0);
        let nameless =
            || Faults::one(format!("{place}: Put the monster's name on a line above this."));
        starts.push((name.ok_or_else(nameless)?, head));
    }
    let (mut monsters, mut faults) = (Vec::new(), Faults::default());
    let ends = starts.iter().skip(1).map(|(name, _)| *name).chain([lines.len()]);
    for (&(name, head), end) in starts.iter().zip(ends) {
        let (line, called) = &lines[name];
        let place = format!("line {line} ({})", excerpt(called));
        let about = joined(&lines[name + 1..head], " ");
        let mut monster =
            Monster { place, name: in_title_case(called), about, ..Monster::default() };
        if monsters.is_empty() && name > 0 {
            monster.facts.push(joined(&lines[..name], " "));
        }
        match read(&lines[head..end], &mut monster) {
            Ok(()) => monsters.push(monster),
            Err(cause) => faults.add(&monster.place, cause)?,
        }
    }
    if starts.is_empty() {
        return Err(Faults::one("A stat block needs a line of its own such as: Armor Class 13"));
    }
    faults.or(monsters)
}

fn read(lines: &[Line], monster: &mut Monster) -> Result<(), &'static str> {
    let is_body = |(_, line): &Line| {
        let is_feature = |(name, text): (String, &str)| {
            let is_label = head::starts_with_label(line) && !line.contains(". ");
            !is_label
                && !name.contains(|it: char| it.is_ascii_digit() && !name.contains('('))
                && (text.starts_with(char::is_alphabetic) || ATTACK.is_match(text))
                && !line.starts_with("Speed")
        };
        HEADING.is_match(line) || feature(line).is_some_and(is_feature)
    };
    let (head, body) = lines.split_at(lines.iter().position(is_body).unwrap_or(lines.len()));
    let head = joined(head, "\n");
    if head.len() > MAX_FEATURE {
        return Err("It has too many lines above its traits and actions. Is a heading missing?");
    }
    head::read(&head, monster)?;

    let (mut section, mut is_open) = (Section::Traits, false);
    for (_, line) in body {
        if monster.features.len() > MAX_FEATURES {
            break;
        }
        if HEADING.is_match(line) {
            (section, is_open) = (section_of(line), false);
            continue;
        }
        let last = monster.features.last_mut().filter(|_| is_open);
        // A line that was only wrapped may look like the start of a feature.
        let is_mid_sentence = last.as_ref().is_some_and(|it| {
            let in_list = it
                .text
                .rsplit('\n')
                .next()
                .is_some_and(|line| line.contains("): ") || line.contains("/day"));
            let offers_choice = it.text.ends_with(':') && it.text.contains("one of the following");
            !it.text.ends_with(['.', ')', '!']) && !in_list && !offers_choice
        });
        let begun = feature(line).filter(|(_, text)| !is_mid_sentence || ATTACK.is_match(text));
        match (begun, last) {
            (Some((name, text)), _) => {
                monster.features.push(Feature {
                    section,
                    name,
                    text: text.into(),
                    ..Feature::default()
                });
            }
            (None, Some(last)) => carry_on(&mut last.text, line),
            (None, None) => {
                monster.features.push(Feature {
                    section,
                    text: line.clone(),
                    ..Feature::default()
                });
            }
        }
        is_open = true;
    }
    Ok(())
}

/// The name of the feature that a line starts, and the rest of the line.
fn feature(line: &str) -> Option<(String, &str)> {
    let found = NAME.captures(line)?;
    let (name, text) = (group(&found, 1), after(line, &found));
    let lower = name.to_lowercase();
    let is_titled = name.split(' ').count() <= 6
        && name.starts_with(|it: char| it.is_alphabetic() && !it.is_lowercase())
        && name
            .split(' ')
            .all(|it| !it.starts_with(char::is_lowercase) || SMALL_WORDS.contains(&it));
    let is_part = PARTS.contains(&lower.as_str())
        || ATTACK.is_match(name) && lower.contains("attack")
        || lower.ends_with("saving throw")
        || group(&found, 3) == ":"
            && (head::starts_with_label(line)
                || text.starts_with(char::is_lowercase)
                || lower.contains("will")
                || lower.contains("uses"));
    let is_name = !is_part && (is_titled || ATTACK.is_match(text) || lower == "multiattack");
    is_name.then(|| (format!("{name} {}", group(&found, 2).trim()).trim().to_owned(), text))
}

/// Adds a line to a text, and joins a word that was broken across the two.
fn carry_on(text: &mut String, line: &str) {
    let is_broken = text.strip_suffix('-').is_some_and(|it| it.ends_with(char::is_lowercase));
    match is_broken && line.starts_with(char::is_lowercase) {
        true => drop(text.pop()),
        false if text.is_empty() || text.ends_with('-') && !text.ends_with(" -") => {}
        false => text.push(if line.contains("): ") || line.contains("/day") { '\n' } else { ' ' }),
    }
    text.push_str(line);
}

fn section_of(heading: &str) -> Section {
    match heading.to_lowercase().split([' ', ':']).next() {
        Some("actions") => Section::Actions,
        Some("bonus") => Section::BonusActions,
        Some("reactions") => Section::Reactions,
        Some("legendary" | "mythic") => Section::Legendary,
        Some("lair" | "regional") => Section::Lair,
        _ => Section::Traits,
    }
}

fn tidy(line: &str) -> String {
    let line = MARKUP.replace_all(line, "$1").replace('|', " ");
    let line = line.trim().trim_start_matches(['•', '·']).trim_start_matches("- ");
    on_one_line(line)
}

fn joined(lines: &[Line], between: &str) -> String {
    lines.iter().map(|(_, line)| line.as_str()).collect::<Vec<&str>>().join(between)
}

/// Books print a name in capitals, which is not how it is spelt.
fn in_title_case(name: &str) -> String {
    if name.contains(char::is_lowercase) || name.chars().count() <= 2 {
        return name.to_owned();
    }
    let word = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().chain(letters.flat_map(char::to_lowercase)).collect::<String>()
    };
    name.split_inclusive([' ', '-']).map(word).collect()
}
