//! Monsters in the JSON of 5e-database: a list of them, or one.

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use super::monster::{ABILITIES, Damage, Data, Feature, Monster, Section};
use crate::import::draft::{MAX_NAME, MAX_UNITS, id_of};
use crate::import::faults::Faults;
use crate::import::pattern::{group, pattern, plain};
use crate::text::excerpt;

/// The most bytes of one monster. Only one at a time is held as a tree.
const MAX_MONSTER: usize = 128 << 10;

const SECTIONS: [(&str, Section); 5] = [
    ("special_abilities", Section::Traits),
    ("actions", Section::Actions),
    ("bonus_actions", Section::BonusActions),
    ("reactions", Section::Reactions),
    ("legendary_actions", Section::Legendary),
];

const DEFENCES: [(&str, &str); 4] = [
    ("damage_resistances", "resists"),
    ("damage_immunities", "immune"),
    ("condition_immunities", "immune"),
    ("damage_vulnerabilities", "vulnerable"),
];

pattern!(CHOICE = r"\A([^.]{1,40})\. (.+)");

pub(in crate::import) fn bestiary(text: &str) -> Result<Vec<Monster>, Faults> {
    let damaged = |error: serde_json::Error| {
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        Faults::one(format!("line {}: This is not sound JSON: {cause}.", error.line()))
    };
    serde_json::from_str::<IgnoredAny>(text).map_err(damaged)?;
    let (mut monsters, mut faults, mut count) = (Vec::new(), Faults::default(), 0);
    let mut rest = text.trim_start().strip_prefix('[').unwrap_or(text);
    loop {
        rest = rest.trim_start().trim_start_matches(',');
        let mut values = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        let (Some(Ok(_)), true) = (values.next(), count <= MAX_UNITS) else { break };
        let Some((written, later)) = rest.split_at_checked(values.byte_offset()) else { break };
        (rest, count) = (later, count + 1);
        let place = format!("monster {count}");
        if written.len() > MAX_MONSTER {
            faults.add(&place, format!("A monster has at most {} KiB.", MAX_MONSTER >> 10))?;
            continue;
        }
        let value: Value = serde_json::from_str(written).map_err(damaged)?;
        let place =
            value["name"].as_str().map_or(place.clone(), |it| format!("{place} ({})", excerpt(it)));
        match monster(&value) {
            Ok(monster) => monsters.push(Monster { place, ..monster }),
            Err(key) => {
                faults.add(&place, format!("It has no “{key}”, as 5e-database writes that."))?
            }
        }
    }
    faults.or(monsters)
}

/// A monster, or else the key that it needs.
fn monster(it: &Value) -> Result<Monster, &'static str> {
    let name = it["name"].as_str().ok_or("name")?.to_owned();
    let armours = items(&it["armor_class"]);
    let value = |armour: &Value| whole(&armour["value"]).or(whole(armour));
    let ac = armours.first().and_then(value).ok_or("armor_class")?;
    let subtype = it["subtype"].as_str().map(|it| format!(" ({it})")).unwrap_or_default();
    let about =
        format!("{} {}{subtype}, {}", text(&it["size"]), text(&it["type"]), text(&it["alignment"]));
    let mut monster = Monster {
        name,
        about: about.trim_matches([' ', ',']).to_owned(),
        ac,
        hp: whole(&it["hit_points"]).ok_or("hit_points")?,
        speed: pairs(&it["speed"]).replace("walk ", ""),
        prof: whole(&it["proficiency_bonus"]),
        scores: ABILITIES.map(|(_, score)| whole(&it[score])),
        ..Monster::default()
    };
    for proficiency in items(&it["proficiencies"]) {
        let name = &proficiency["proficiency"];
        let id = id_of(&text(name.get("index").unwrap_or(name)).replace(':', ""), MAX_NAME);
        let stat = id.strip_prefix("saving-throw-").map(|ability| format!("{ability}_save"));
        let stat = stat.unwrap_or_else(|| id.trim_start_matches("skill-").replace('-', "_"));
        monster.bonuses.extend(whole(&proficiency["value"]).map(|bonus| (stat, bonus)));
    }
    for (key, list) in DEFENCES {
        monster.defences.extend(items(&it[key]).iter().map(|phrase| (list, text(phrase))));
    }
    let other_armour = armours.iter().skip(1).filter_map(|armour| {
        let kind = text(&armour["type"]);
        let source = items(&armour[&kind]).first().map_or(kind, text);
        Some(format!("{} with {source}", value(armour)?))
    });
    let forms: Vec<String> = items(&it["forms"]).iter().map(text).collect();
    let facts = [
        ("AC", other_armour.collect::<Vec<String>>().join(", ")),
        ("Hit dice", text(it.get("hit_points_roll").unwrap_or(&it["hit_dice"]))),
        ("Senses", pairs(&it["senses"])),
        ("Languages", text(&it["languages"])),
        ("Challenge", text(&it["challenge_rating"])),
        ("XP", text(&it["xp"])),
        ("Other forms:", forms.join("; ")),
    ];
    let facts = facts.into_iter().filter(|(_, value)| !value.is_empty());
    monster.facts = facts.map(|(label, value)| format!("{label} {value}")).collect();
    monster.facts.extend(Some(text(&it["desc"])).filter(|it| !it.is_empty()));
    for (key, section) in SECTIONS {
        items(&it[key]).iter().for_each(|it| add_feature(it, section, &mut monster.features));
    }
    Ok(monster)
}

fn add_feature(it: &Value, section: Section, features: &mut Vec<Feature>) {
    let usage = &it["usage"];
    let limit = match (usage["type"].as_str(), whole(&usage["min_value"]), whole(&usage["times"])) {
        (Some("recharge on roll"), Some(6), _) => " (Recharge 6)".to_owned(),
        (Some("recharge on roll"), Some(least), _) => format!(" (Recharge {least}-6)"),
        (Some("per day"), _, Some(times)) => format!(" ({times}/Day)"),
        (Some("recharge after rest"), ..) => " (Recharges after a Rest)".to_owned(),
        _ => String::new(),
    };
    let (name, whole_text) = (text(&it["name"]) + &limit, text(&it["desc"]));
    let options = items(&it["options"]["from"]["options"]);
    let mut lines = whole_text.lines();
    let Some(opening) = lines.next().filter(|it| it.contains("one of the following")) else {
        return features.push(Feature { section, name, text: whole_text, data: data(it) });
    };
    // A book prints each choice as a feature of its own.
    features.push(Feature { section, name, text: opening.to_owned(), ..Feature::default() });
    for line in lines.filter(|line| !line.trim().is_empty()) {
        let choice = CHOICE.captures(line);
        let (name, rest) = choice.map_or(("", line), |it| (group(&it, 1), group(&it, 2)));
        let data = options.iter().find(|it| it["name"] == name).map(data).unwrap_or_default();
        features.push(Feature { section, name: name.to_owned(), text: rest.to_owned(), data });
    }
}

fn data(it: &Value) -> Data {
    let damage = items(&it["damage"]).iter().filter(|it| it.get("dc").is_none()).filter_map(|it| {
        let it = items(&it["from"]["options"]).first().unwrap_or(it);
        let plus = whole(&it["damage_bonus"]).unwrap_or(0);
        let damage = Damage::new(&text(&it["damage_dice"]), &text(&it["damage_type"]))?;
        let is_word = !damage.kind.is_empty() && damage.kind.chars().all(char::is_alphabetic);
        is_word.then(|| Damage { plus: damage.plus + plus, ..damage })
    });
    let steps = |list: &[Value]| -> Vec<(String, i64)> {
        list.iter()
            .filter_map(|it| Some((text(&it["action_name"]), whole(&it["count"])?)))
            .collect()
    };
    let options = items(&it["action_options"]["from"]["options"]).iter();
    let options = options.map(|option| steps(items(option.get("items").unwrap_or(option))));
    Data {
        to_hit: whole(&it["attack_bonus"]),
        dc: whole(&it["dc"]["dc_value"]),
        damage: damage.collect(),
        routines: options.chain([steps(items(&it["actions"]))]).collect(),
    }
}

/// The items of a list, or the one value that stands in its place.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

fn whole(value: &Value) -> Option<i64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (number.fract() == 0.0 && number.abs() < 1e9).then_some(number as i64)
}

/// A text, a number, or the name of what is referred to.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => plain(text.trim()),
        Value::Number(number) => number.to_string(),
        Value::Array(lines) => lines.iter().map(text).collect::<Vec<String>>().join("\n"),
        Value::Object(it) => it.get("name").or(it.get("index")).map(text).unwrap_or_default(),
        Value::Null | Value::Bool(_) => String::new(),
    }
}

/// An object such as `{"walk": "30 ft."}`, in words.
fn pairs(value: &Value) -> String {
    let Some(object) = value.as_object() else { return text(value) };
    let pairs = object.iter().filter(|(_, value)| **value != false);
    let mut pairs: Vec<String> = pairs
        .map(|(key, value)| format!("{} {}", key.replace('_', " "), text(value)).trim().to_owned())
        .collect();
    pairs.sort_by_key(|it| !it.starts_with("walk"));
    pairs.join(", ")
}
