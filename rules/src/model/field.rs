//! The fields that a system declares for its units, things and fights.
//!
//! One declaration serves typed changes, packs, sheets and explanations.

use std::ops::Index;
use std::sync::Arc;

use super::rulebook::Refill;
use super::value::{self, Value, whole};
use crate::dice::MAX_NUMBER;
use crate::ids::Name;
use crate::names::excerpt;
use crate::position::decimal;
use crate::refusal::refuse;
use crate::text::capitalised;
use crate::{Names, Refusal};

/// A field's place in its list. Rules read by slot, and only storage and typing use names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot(pub(crate) usize);

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: Name,
    pub(crate) kind: Kind,
    pub(crate) about: Name,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Number {
        default: i64,
        min: i64,
        max: i64,
    },
    /// A number that may be absent, or `no`.
    Optional,
    /// A maximum, of which some may be lost.
    Pool {
        default: i64,
    },
    /// A number that the schema's formulas work out from others. A unit may lack it.
    Derived,
    /// A pool whose maximum is derived. Typing a maximum changes the stat `adjuster`.
    DerivedPool {
        adjuster: Slot,
    },
    Metres,
    /// One of `choices`, of which `default` is an index.
    Word {
        default: usize,
        choices: Vec<Name>,
    },
    Words(Vec<Name>),
    Flag {
        default: bool,
    },
    Dice,
    /// One number, or two parted by a slash.
    Split,
    Text,
    /// What a unit carries of one category.
    Things(Category),
    /// What a unit yields when beaten, of any category.
    Rewards,
    /// A system file's number, which its `formula` works out unless a unit has its own.
    Score {
        is_flag: bool,
        /// The least and the most that a unit's own can be.
        bounds: Option<(i64, i64)>,
        formula: Option<Name>,
    },
    /// A system file's pool. What a unit gives is its maximum, or where it has none its start.
    Gauge {
        refill: Option<Refill>,
        has_max: bool,
    },
    /// Any word, with its default.
    AnyWord(Option<Name>),
    /// Any words, with their default.
    AnyWords(Vec<Name>),
    /// Text that its system compiles.
    Formula,
    /// Paragraphs, one to a line.
    Prose,
}

/// A kind of thing that a unit can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Category {
    Weapon,
    Ability,
    Item,
    Gear,
    /// It cannot be carried, only fitted to gear.
    Rune,
    /// A reward that is only a name. Whoever takes it has a plain belonging.
    Plain,
}

impl Category {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Weapon => "weapon",
            Self::Ability => "ability",
            Self::Item => "item",
            Self::Gear => "gear",
            Self::Rune => "rune",
            Self::Plain => "belonging",
        }
    }

    /// Its section in a pack, and the stat that lists a unit's.
    pub(crate) const fn section(self) -> &'static str {
        match self {
            Self::Weapon => "weapons",
            Self::Ability => "abilities",
            Self::Item => "items",
            Self::Gear => "gear",
            Self::Rune => "runes",
            Self::Plain => "belongings",
        }
    }
}

impl Field {
    pub(crate) fn new(name: &str, kind: Kind, about: &str) -> Self {
        Self { name: Name::new(name), kind, about: Name::new(about) }
    }

    /// A number of either sign.
    pub(crate) fn number(name: &str, default: i64, about: &str) -> Self {
        Self::new(name, Kind::Number { default, min: -MAX_NUMBER, max: MAX_NUMBER }, about)
    }

    /// A number that is not negative.
    pub(crate) fn count(name: &str, default: i64, about: &str) -> Self {
        Self::new(name, Kind::Number { default, min: 0, max: MAX_NUMBER }, about)
    }

    /// A number that is 1 or more.
    pub(crate) fn positive(name: &str, default: i64, about: &str) -> Self {
        Self::new(name, Kind::Number { default, min: 1, max: MAX_NUMBER }, about)
    }

    pub(crate) fn pool(name: &str, default: i64, about: &str) -> Self {
        Self::new(name, Kind::Pool { default }, about)
    }

    pub(crate) fn flag(name: &str, about: &str) -> Self {
        Self::new(name, Kind::Flag { default: false }, about)
    }

    /// One of the words of `C`.
    pub(crate) fn word<C: Choice>(name: &str, default: C, about: &str) -> Self {
        let choices = C::ALL.iter().map(|choice| Name::new_static(choice.word())).collect();
        let default = C::ALL.iter().position(|choice| *choice == default).unwrap_or(0);
        Self::new(name, Kind::Word { default, choices }, about)
    }

    /// The stat that lists what a unit has of a category.
    pub(crate) fn things(category: Category, about: &str) -> Self {
        Self::new(category.section(), Kind::Things(category), about)
    }

    pub(crate) fn is_pool(&self) -> bool {
        matches!(self.kind, Kind::Pool { .. } | Kind::DerivedPool { .. } | Kind::Gauge { .. })
    }

    pub(crate) fn is_derived(&self) -> bool {
        matches!(self.kind, Kind::Derived | Kind::DerivedPool { .. })
    }

    /// Whether effects and gear can add to it.
    pub(crate) fn takes_boosts(&self) -> bool {
        self.is_pool()
            || matches!(
                self.kind,
                Kind::Number { .. } | Kind::Derived | Kind::Split | Kind::Score { .. }
            )
    }

    /// The value that it has until one is set, if any.
    pub(crate) fn default(&self) -> Option<Value> {
        match &self.kind {
            Kind::Number { default, .. } | Kind::Pool { default } => Some(Value::Number(*default)),
            Kind::Split => Some(Value::Number(0)),
            Kind::Word { default, choices } => choices.get(*default).cloned().map(Value::Text),
            Kind::Flag { default } => Some(Value::Flag(*default)),
            Kind::AnyWord(default) => default.clone().map(Value::Text),
            Kind::AnyWords(default) => Some(Value::List(default.clone())),
            _ => None,
        }
    }

    /// Reads a typed value. `None` clears the field.
    pub(crate) fn parse(&self, typed: &str) -> Result<Option<Value>, Refusal> {
        let (name, typed) = (&self.name, typed.trim());
        let is_none = ["none", "no", "off"].iter().any(|word| typed.eq_ignore_ascii_case(word));
        Ok(Some(match &self.kind {
            Kind::Optional
            | Kind::Metres
            | Kind::Dice
            | Kind::Words(_)
            | Kind::Text
            | Kind::Prose
                if is_none =>
            {
                return Ok(None);
            }
            Kind::Number { min, max, .. } => Value::Number(whole(name, typed, *min, *max)?),
            Kind::Optional => Value::Number(whole(name, typed, -MAX_NUMBER, MAX_NUMBER)?),
            Kind::Formula | Kind::Score { .. } if typed.eq_ignore_ascii_case("none") => {
                return Ok(None);
            }
            Kind::Score { bounds: Some((least, most)), .. } => {
                let about = capitalised(&self.about);
                let number = whole(name, typed, *least, *most);
                Value::Number(number.map_err(|why| Refusal::new(format!("{why} {about}.")))?)
            }
            Kind::Score { is_flag, .. } => Value::Number(match value::flag(name, typed) {
                Ok(flag) => flag.into(),
                Err(why) if *is_flag && typed.parse::<i64>().is_err() => return Err(why),
                Err(_) => whole(name, typed, -MAX_NUMBER, MAX_NUMBER)?,
            }),
            Kind::AnyWord(_) => Value::Text(value::word(name, typed)?),
            Kind::AnyWords(_) => Value::List(value::words(name, typed)?),
            Kind::Formula => Value::Text(value::long_text(name, typed, value::MAX_FORMULA)?),
            Kind::Prose => Value::Text(value::long_text(name, typed, value::MAX_PROSE)?),
            Kind::Pool { .. } | Kind::DerivedPool { .. } | Kind::Gauge { .. } => {
                Value::Number(whole(name, typed, 0, MAX_NUMBER)?)
            }
            Kind::Metres => match decimal(typed).filter(|value| *value > 0.0) {
                Some(value) => Value::Metres(value),
                None => {
                    refuse!("{name} takes metres above 0, such as 1.5, not “{}”.", excerpt(typed))
                }
            },
            Kind::Word { choices, .. } => Value::Text(self.choose(choices, typed)?),
            Kind::Words(choices) => {
                let words = typed.split([',', '/']).map(|word| self.choose(choices, word.trim()));
                Value::List(words.collect::<Result<Vec<Name>, Refusal>>()?)
            }
            Kind::Flag { .. } => Value::Flag(value::flag(name, typed)?),
            Kind::Dice => Value::Text(value::dice(name, typed)?),
            Kind::Split => {
                let part = |part: &str| whole(name, part, -MAX_NUMBER, MAX_NUMBER);
                match typed.split_once('/') {
                    Some((first, second)) => Value::Pair(part(first)?, part(second)?),
                    None => Value::Number(part(typed)?),
                }
            }
            Kind::Text => Value::Text(value::text(name, typed)?),
            Kind::Derived | Kind::Things(_) | Kind::Rewards => {
                refuse!("{name} follows from other stats: change those, or add an effect.")
            }
        }))
    }

    fn choose(&self, choices: &[Name], typed: &str) -> Result<Name, Refusal> {
        let names = || Names::numbered(&self.name, choices.iter().map(Name::as_str));
        let exact = choices.iter().position(|choice| choice == typed);
        Ok(choices[exact.map_or_else(|| names().pick(typed), Ok)?].clone())
    }
}

/// A list of fields, in the order of their slots. It is cheap to clone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields(Arc<[Field]>);

impl Fields {
    pub(crate) fn new(fields: impl IntoIterator<Item = Field>) -> Self {
        Self(fields.into_iter().collect())
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (Slot, &Field)> {
        self.0.iter().enumerate().map(|(index, field)| (Slot(index), field))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|field| field.name.as_str())
    }

    /// The field with exactly this name.
    pub(crate) fn slot(&self, name: &str) -> Option<Slot> {
        // A system file keeps its own spelling of these.
        let is_respelt = || name.contains("armour") || name.contains("defence");
        let respelt =
            || is_respelt().then(|| self.0.iter().position(|it| key(&it.name) == name))?;
        self.0.iter().position(|field| field.name == name).or_else(respelt).map(Slot)
    }

    /// Whether it is that very list.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The field that `typed` names. A refusal calls it by `noun`.
    pub(crate) fn find(&self, noun: &str, typed: &str) -> Result<Slot, Refusal> {
        self.slot(&key(typed)).ok_or_else(|| Names::numbered(noun, self.names()).unknown(typed))
    }
}

impl Index<Slot> for Fields {
    type Output = Field;

    fn index(&self, slot: Slot) -> &Field {
        &self.0[slot.0]
    }
}

/// A field's name as it is declared, from the ways that people spell it.
pub(crate) fn key(typed: &str) -> String {
    let key = typed.trim().to_lowercase().replace(['-', ' '], "_");
    key.replace("armor", "armour").replace("defense", "defence")
}

/// The words that a field can hold, as a type.
pub(crate) trait Choice: Copy + PartialEq + 'static {
    const ALL: &'static [Self];

    fn word(self) -> &'static str;
}

/// Declares an enum that is a [`Choice`], with the word for each variant.
macro_rules! choices {
    ($(#[$about:meta])* $visibility:vis enum $name:ident { $($variant:ident = $word:expr),+ $(,)? }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($variant),+ }

        impl $crate::model::field::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }
    };
}
pub(crate) use choices;

/// Declares a function that gives a list of fields, and a constant for the slot of each.
///
/// A field that no rule reads by its slot is declared as `_`.
macro_rules! fields {
    (
        $(#[$about:meta])*
        $visibility:vis fn $list:ident($($argument:ident: $type:ty),*) { $($slot:tt = $field:expr;)+ }
    ) => {
        $(#[$about])*
        $visibility fn $list($($argument: $type),*) -> $crate::model::field::Fields {
            $crate::model::field::Fields::new([$($field),+])
        }

        fields!(@slots $visibility, []; $($slot)+);
    };
    (@slots $visibility:vis, [$($before:tt)*]; _ $($rest:tt)*) => {
        fields!(@slots $visibility, [$($before)* _]; $($rest)*);
    };
    (@slots $visibility:vis, [$($before:tt)*]; $slot:tt $($rest:tt)*) => {
        $visibility const $slot: $crate::model::field::Slot =
            $crate::model::field::Slot(<[&str]>::len(&[$(stringify!($before)),*]));
        fields!(@slots $visibility, [$($before)* $slot]; $($rest)*);
    };
    (@slots $visibility:vis, [$($before:tt)*];) => {};
}
pub(crate) use fields;
