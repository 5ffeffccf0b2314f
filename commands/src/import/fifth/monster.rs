//! A monster as its source gives it, before any of it is automated.

/// Each ability's modifier and score, by their names in the system.
pub(in crate::import) const ABILITIES: [(&str, &str); 6] = [
    ("str", "strength"),
    ("dex", "dexterity"),
    ("con", "constitution"),
    ("int", "intelligence"),
    ("wis", "wisdom"),
    ("cha", "charisma"),
];

/// The most traits and actions of one monster.
pub(super) const MAX_FEATURES: usize = 50;

/// The most bytes of text that a trait or an action has.
pub(super) const MAX_FEATURE: usize = 6_000;

#[derive(Default)]
pub(in crate::import) struct Monster {
    /// Where it is in its file, for a fault.
    pub(super) place: String,
    pub(super) name: String,
    /// Its size, kind and alignment.
    pub(super) about: String,
    pub(super) ac: i64,
    pub(super) hp: i64,
    pub(super) speed: String,
    pub(super) init: Option<i64>,
    pub(super) prof: Option<i64>,
    pub(super) scores: [Option<i64>; 6],
    /// Its saves and skills, by their names in the system.
    pub(super) bonuses: Vec<(String, i64)>,
    /// The list that each phrase belongs in, such as `immune`.
    pub(super) defences: Vec<(&'static str, String)>,
    /// What no rule reads, such as its languages.
    pub(super) facts: Vec<String>,
    pub(super) features: Vec<Feature>,
}

/// A trait or an action.
#[derive(Default)]
pub(super) struct Feature {
    pub(super) section: Section,
    /// With any limit in brackets, as a book prints it. A paragraph between features has none.
    pub(super) name: String,
    pub(super) text: String,
    pub(super) data: Data,
}

/// What a database says beside a feature's text. It counts for more than the text does.
#[derive(Default)]
pub(super) struct Data {
    pub(super) to_hit: Option<i64>,
    pub(super) dc: Option<i64>,
    pub(super) damage: Vec<Damage>,
    /// Each way to make a multiattack: its actions, with how often each is taken.
    pub(super) routines: Vec<Vec<(String, i64)>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Section {
    #[default]
    Traits,
    Actions,
    BonusActions,
    Reactions,
    Legendary,
    Lair,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Damage {
    /// Empty if the damage is flat.
    pub(super) dice: String,
    pub(super) plus: i64,
    /// Empty if none is given.
    pub(super) kind: String,
}

impl Damage {
    /// Reads `2d6 + 3` or `1`.
    pub(super) fn new(amount: &str, kind: &str) -> Option<Self> {
        let amount = amount.replace(' ', "").to_lowercase();
        let whole = |text: &str| text.parse::<i32>().ok().map(i64::from);
        let kind = kind.to_lowercase();
        let Some((count, rest)) = amount.split_once('d') else {
            return Some(Self { dice: String::new(), plus: whole(&amount)?, kind });
        };
        let (sides, plus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
        let (count, sides) = (whole(count)?, whole(sides)?);
        let plus = if plus.is_empty() { 0 } else { whole(plus)? };
        ((1..=100).contains(&count) && (1..=1_000).contains(&sides)).then(|| Self {
            dice: format!("{count}d{sides}"),
            plus,
            kind,
        })
    }

    pub(super) fn formula(&self) -> String {
        match (self.dice.as_str(), self.plus) {
            ("", plus) => plus.to_string(),
            (dice, 0) => dice.to_owned(),
            (dice, plus) => format!("{dice}{plus:+}"),
        }
    }
}

impl Feature {
    /// As a paragraph of a sheet.
    pub(super) fn note(&self) -> String {
        let section = match self.section {
            Section::Traits | Section::Actions => "",
            Section::BonusActions => "Bonus action: ",
            Section::Reactions => "Reaction: ",
            Section::Legendary => "Legendary action: ",
            Section::Lair => "Lair: ",
        };
        match self.name.as_str() {
            "" => self.text.clone(),
            name => format!("{section}{name}. {}", self.text),
        }
    }
}
