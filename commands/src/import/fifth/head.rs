//! The top of a stat block: its labelled lines and its ability scores.

use volley_rules::internal::on_one_line;

use super::monster::{ABILITIES, Monster};
use crate::import::draft::{MAX_NAME, id_of};
use crate::import::pattern::{group, number, pattern};

const ABILITY: &str =
    r"\b(s ?tr|d ?ex|c ?on|i ?nt|w ?is|c ?ha)(?:ength|terity|stitution|elligence|dom|risma)?";

pattern!(
    /// A label starts a line. A few also follow another on its line.
    LABEL = r"(?m)^(armou?r class|ac|hit points|hp|speed|initiative|saving throws|saves|skills|gear|",
    r"(?:damage |condition )?(?:resistances?|immunit(?:y|ies)|vulnerabilit(?:y|ies))|senses|languages|",
    r"challenge rating|challenge|cr|proficiency bonus|proficiency)\b:?|",
    r"\b(?-i:(Initiative|Hit Points|HP|Speed|Proficiency Bonus|PB))\b:?"
);
pattern!(NAMED = ABILITY, r"(?:\b|(?-i:[0-9]))");
pattern!(TABLE = r"\b(?:(?:ability )?(?:score )?mod\s+save|s ?tr(?:ength)?)(?:\b|[0-9])");
pattern!(NUMBER = r"[+-]? ?[0-9][0-9,]*");
pattern!(WORD = r"[a-z]{2,}");
pattern!(OF_TABLE = r"\A(?:", ABILITY, r"|tr|ex|on|nt|is|ha|mod|modifier|save|score|ability)\z");
pattern!(BRACKETED = r"\([^)]*\)");
pattern!(BONUS = r"([a-z][a-z ]*?):? ?([+-] ?[0-9]+)");

pub(super) fn starts_with_label(line: &str) -> bool {
    LABEL.captures(line).is_some_and(|it| it.get(1).is_some())
}

/// Reads all that lies between a monster's kind and its traits.
pub(super) fn read(text: &str, monster: &mut Monster) -> Result<(), &'static str> {
    let (mut ac, mut hp, mut scores) = (None, None, None);
    for (label, value) in LABEL.captures_iter(text).zip(LABEL.split(text).skip(1)) {
        let written = [group(&label, 1), group(&label, 2)].concat();
        let label = written.to_lowercase();
        // The table of abilities has no label, and so trails the line before it.
        let table = TABLE.find(value).filter(|_| scores.is_none() && !label.starts_with("sav"));
        let (value, table) = value.split_at(table.map_or(value.len(), |it| it.start()));
        let (table, strays) = table.split_at(end_of_table(table));
        scores = scores.or(Some(table).filter(|it| !it.is_empty()));
        monster.facts.extend(Some(strays.trim().to_owned()).filter(|it| !it.is_empty()));
        let value = on_one_line(value);
        let (value, first) = (value.trim_end_matches([';', ',']), numbers(&value).first().copied());
        let mut fact = |label: &str| monster.facts.push(format!("{label} {value}"));
        // Words that ran on from a line of numbers are kept, though no rule reads them.
        let has_strays = match label.as_str() {
            "initiative" | "pb" | "proficiency" | "proficiency bonus" => WORD.is_match(value),
            "saves" | "saving throws" | "skills" => WORD.is_match(&BONUS.replace_all(value, "")),
            _ => false,
        };
        has_strays.then(|| fact(&written));
        match label.as_str() {
            "ac" | "armor class" | "armour class" => {
                ac = ac.or(first);
                value.contains(' ').then(|| fact("AC"));
            }
            "hp" | "hit points" => {
                hp = hp
                    .or(first
                        .filter(|_| !value.split([' ', '(']).next().unwrap_or("").contains('d')));
                value.contains(' ').then(|| fact("HP"));
            }
            "speed" => monster.speed = value.to_owned(),
            "initiative" => monster.init = first,
            "pb" | "proficiency" | "proficiency bonus" => monster.prof = first,
            "saves" | "saving throws" | "skills" => {
                let bonuses = BONUS.captures_iter(value).filter_map(|it| {
                    let name = id_of(group(&it, 1), MAX_NAME).replace('-', "_");
                    let save = || format!("{}_save", name.chars().take(3).collect::<String>());
                    Some((if label == "skills" { name.clone() } else { save() }, number(&it, 2)?))
                });
                monster.bonuses.extend(bonuses.take(30));
            }
            _ if label.contains("resist") => monster.defences.push(("resists", value.to_owned())),
            _ if label.contains("immun") => monster.defences.push(("immune", value.to_owned())),
            _ if label.contains("vulner") => {
                monster.defences.push(("vulnerable", value.to_owned()))
            }
            // A bracket that a later label cut short is closed again.
            _ if value.matches('(').count() > value.matches(')').count() => {
                monster.facts.push(format!("{written} {value})"));
            }
            _ => fact(&written),
        }
    }
    monster.ac = ac.ok_or("Its armour class is no number. Write a line such as: Armor Class 13")?;
    monster.hp = hp.ok_or("It has no hit points. Write a line such as: Hit Points 22 (4d8 + 4)")?;
    scores.map_or(Ok(()), |table| read_abilities(table, monster))
}

/// Where the first line after the table's own starts, or else the end of `text`.
fn end_of_table(text: &str) -> usize {
    let is_in_table = |(index, line): &(usize, &str)| {
        *index == 0 || WORD.find_iter(line).all(|word| OF_TABLE.is_match(word.as_str()))
    };
    text.split_inclusive('\n').enumerate().take_while(is_in_table).map(|(_, it)| it.len()).sum()
}

fn read_abilities(table: &str, monster: &mut Monster) -> Result<(), &'static str> {
    const UNREAD: &str =
        "Its ability scores cannot be read. Write them as: STR 14 DEX 12 CON 13 INT 3 WIS 10 CHA 6";
    let table = BRACKETED.replace_all(table, " ");
    let names: Vec<regex::Match<'_>> =
        NAMED.captures_iter(&table).filter_map(|it| it.get(1)).collect();
    let ends = names.iter().skip(1).map(regex::Match::start).chain([table.len()]);
    let cells: Vec<&str> =
        names.iter().zip(ends).map(|(name, end)| &table[name.end()..end]).collect();
    // The names may be in a row above their numbers, or in two such rows.
    let mut groups: Vec<(Vec<i64>, bool)> = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        let (row, waiting) = (numbers(cell), index + 1 - groups.len());
        if !row.is_empty() && row.len().is_multiple_of(waiting) {
            let is_modifier =
                NUMBER.find(cell).is_some_and(|it| it.as_str().starts_with(['+', '-']));
            groups.extend(row.chunks(row.len() / waiting).map(|it| (it.to_vec(), is_modifier)));
        }
    }
    if groups.len() != ABILITIES.len() || names.len() != ABILITIES.len() {
        return Err(UNREAD);
    }
    for (name, (numbers, is_modifier)) in names.iter().zip(groups) {
        let name = name.as_str().replace(' ', "").to_lowercase();
        let index = ABILITIES.iter().position(|(short, _)| *short == name).ok_or(UNREAD)?;
        let score = if is_modifier { 10 + 2 * numbers[0] } else { numbers[0] };
        monster.scores[index] = Some(score);
        if let [_, modifier, save] = numbers[..]
            && save != modifier
        {
            monster.bonuses.push((format!("{name}_save"), save));
        }
    }
    Ok(())
}

fn numbers(text: &str) -> Vec<i64> {
    NUMBER.captures_iter(text).filter_map(|it| number(&it, 0)).take(20).collect()
}
