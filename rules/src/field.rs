//! The fields that a system declares for its units, things and fights, and their values.
//!
//! One declaration serves `/set`, packs, `/status` and `/rules`.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use volley_dice::Expr;

use crate::names::excerpt;
use crate::position::{decimal, metres};
use crate::refusal::refuse;
use crate::thing::Category;
use crate::{Names, Refusal, Unit};

/// No number is larger, so that no sum or product of the rules can overflow.
pub(crate) const MAX_NUMBER: i64 = 1_000_000_000;
const MAX_TEXT: usize = 100;

#[derive(Debug)]
pub(crate) struct Field {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) about: &'static str,
}

#[derive(Debug)]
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
    /// A number that follows from others. A unit may lack it.
    Derived(Formula),
    /// A pool whose maximum follows from others. Typing a maximum changes the stat `adjuster`.
    DerivedPool {
        formula: Formula,
        adjuster: &'static Field,
    },
    Metres,
    Word {
        default: &'static str,
        choices: &'static [&'static str],
    },
    Words(&'static [&'static str]),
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
}

pub(crate) type Formula = fn(&Unit) -> Option<Working>;

/// A derived value, and how it was reached.
pub(crate) struct Working {
    pub(crate) value: i64,
    pub(crate) how: String,
}

impl Working {
    /// Adds a named amount, which is not shown if it is nothing.
    pub(crate) fn plus(mut self, amount: i64, name: &str) -> Self {
        if amount != 0 {
            self.value += amount;
            self.how = format!("{} {amount:+} {name}", self.how);
        }
        self
    }

    pub(crate) fn plus_stat(self, unit: &Unit, stat: &Field) -> Self {
        self.plus(unit.number(stat), stat.name)
    }
}

impl Field {
    pub(crate) const fn new(name: &'static str, kind: Kind, about: &'static str) -> Self {
        Self { name, kind, about }
    }

    /// A number of either sign.
    pub(crate) const fn number(name: &'static str, default: i64, about: &'static str) -> Self {
        Self::new(name, Kind::Number { default, min: -MAX_NUMBER, max: MAX_NUMBER }, about)
    }

    /// A number that is not negative.
    pub(crate) const fn count(name: &'static str, default: i64, about: &'static str) -> Self {
        Self::new(name, Kind::Number { default, min: 0, max: MAX_NUMBER }, about)
    }

    pub(crate) const fn flag(name: &'static str, about: &'static str) -> Self {
        Self::new(name, Kind::Flag { default: false }, about)
    }

    pub(crate) fn is_pool(&self) -> bool {
        matches!(self.kind, Kind::Pool { .. } | Kind::DerivedPool { .. })
    }

    /// Whether effects and gear can add to it.
    pub(crate) fn takes_boosts(&self) -> bool {
        self.is_pool() || matches!(self.kind, Kind::Number { .. } | Kind::Derived(_) | Kind::Split)
    }

    /// Reads a typed value. `None` clears the field.
    pub(crate) fn parse(&self, typed: &str) -> Result<Option<Value>, Refusal> {
        let (name, typed) = (self.name, typed.trim());
        let is_none = ["none", "no", "off"].iter().any(|word| typed.eq_ignore_ascii_case(word));
        Ok(Some(match &self.kind {
            Kind::Optional | Kind::Metres | Kind::Dice | Kind::Words(_) | Kind::Text if is_none => {
                return Ok(None);
            }
            Kind::Number { min, max, .. } => Value::Number(whole(name, typed, *min, *max)?),
            Kind::Optional => Value::Number(whole(name, typed, -MAX_NUMBER, MAX_NUMBER)?),
            Kind::Pool { .. } | Kind::DerivedPool { .. } => {
                Value::Number(whole(name, typed, 0, MAX_NUMBER)?)
            }
            Kind::Metres => match decimal(typed).filter(|value| *value > 0.0) {
                Some(value) => Value::Metres(value),
                None => {
                    refuse!("{name} takes metres above 0, such as 1.5, not “{}”.", excerpt(typed))
                }
            },
            Kind::Word { choices, .. } => Value::Text(self.choice(choices, typed)?),
            Kind::Words(choices) => {
                let words = typed.split([',', '/']).map(|word| self.choice(choices, word.trim()));
                Value::List(words.collect::<Result<Vec<String>, Refusal>>()?)
            }
            Kind::Flag { .. } => Value::Flag(flag(name, typed)?),
            Kind::Dice => Value::Text(dice(name, typed)?),
            Kind::Split => {
                let part = |part: &str| whole(name, part, -MAX_NUMBER, MAX_NUMBER);
                match typed.split_once('/') {
                    Some((first, second)) => Value::Pair(part(first)?, part(second)?),
                    None => Value::Number(part(typed)?),
                }
            }
            Kind::Text if typed.chars().count() > MAX_TEXT => {
                refuse!("{name} takes at most {MAX_TEXT} characters.")
            }
            Kind::Text => Value::Text(typed.to_owned()),
            Kind::Derived(_) | Kind::Things(_) | Kind::Rewards => {
                refuse!("{name} follows from other stats: change those, or add an /effect.")
            }
        }))
    }

    fn choice(&self, choices: &'static [&'static str], typed: &str) -> Result<String, Refusal> {
        Ok(Names::of_words(self.name, choices.iter().copied()).pick(typed)?.to_owned())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Number(i64),
    Text(String),
    Flag(bool),
    Metres(f64),
    Pair(i64, i64),
    List(Vec<String>),
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(formatter, "{number}"),
            Self::Text(text) => formatter.write_str(text),
            Self::Flag(flag) => formatter.write_str(if *flag { "yes" } else { "no" }),
            Self::Metres(distance) => formatter.write_str(&metres(*distance)),
            Self::Pair(first, second) => write!(formatter, "{first}/{second}"),
            Self::List(words) => formatter.write_str(&words.join(", ")),
        }
    }
}

/// Values by field name. A field that is absent has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Props(BTreeMap<String, Value>);

impl Props {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Reads a typed value into the field.
    pub(crate) fn set(&mut self, field: &Field, typed: &str) -> Result<(), Refusal> {
        self.put(field, field.parse(typed)?);
        Ok(())
    }

    pub(crate) fn put(&mut self, field: &Field, value: Option<Value>) {
        match value {
            Some(value) => self.0.insert(field.name.to_owned(), value),
            None => self.0.remove(field.name),
        };
    }

    /// Lays `other`'s values over these.
    pub(crate) fn overlay(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }

    /// The value that was set, if any.
    pub(crate) fn given(&self, field: &Field) -> Option<&Value> {
        self.0.get(field.name)
    }

    /// The value that was set, or else the default, if the field has one.
    pub(crate) fn value(&self, field: &Field) -> Option<Value> {
        self.given(field).cloned().or_else(|| match field.kind {
            Kind::Number { default, .. } | Kind::Pool { default } => Some(Value::Number(default)),
            Kind::Split => Some(Value::Number(0)),
            Kind::Word { default, .. } => Some(Value::Text(default.to_owned())),
            Kind::Flag { default } => Some(Value::Flag(default)),
            _ => None,
        })
    }

    pub(crate) fn optional(&self, field: &Field) -> Option<i64> {
        match self.value(field)? {
            Value::Number(number) | Value::Pair(number, _) => Some(number),
            _ => None,
        }
    }

    pub(crate) fn number(&self, field: &Field) -> i64 {
        self.optional(field).unwrap_or(0)
    }

    /// Both parts of a split. A single number counts in full for each.
    pub(crate) fn split(&self, field: &Field) -> (i64, i64) {
        match self.given(field) {
            Some(Value::Pair(first, second)) => (*first, *second),
            _ => (self.number(field), self.number(field)),
        }
    }

    pub(crate) fn words(&self, field: &Field) -> &[String] {
        match self.given(field) {
            Some(Value::List(words)) => words,
            _ => &[],
        }
    }

    pub(crate) fn flag(&self, field: &Field) -> bool {
        self.value(field) == Some(Value::Flag(true))
    }

    /// A word or a text, empty where there is none.
    pub(crate) fn word(&self, field: &Field) -> &str {
        match (self.given(field), &field.kind) {
            (Some(Value::Text(text)), _) => text,
            (_, Kind::Word { default, .. }) => default,
            _ => "",
        }
    }

    pub(crate) fn metres(&self, field: &Field) -> Option<f64> {
        match self.given(field)? {
            Value::Metres(distance) => Some(*distance),
            _ => None,
        }
    }

    pub(crate) fn dice(&self, field: &Field) -> Result<Option<Expr>, Refusal> {
        match self.word(field) {
            "" => Ok(None),
            text => Ok(Some(Expr::parse(text)?)),
        }
    }
}

/// The field of `fields` that `typed` names.
pub(crate) fn find(
    noun: &'static str,
    fields: &[&'static Field],
    typed: &str,
) -> Result<&'static Field, Refusal> {
    let key = key(typed);
    let unknown = || Names::of_words(noun, fields.iter().map(|field| field.name)).unknown(typed);
    fields.iter().copied().find(|field| field.name == key).ok_or_else(unknown)
}

/// A field's name as it is declared, from the ways that people spell it.
pub(crate) fn key(typed: &str) -> String {
    let key = typed.trim().to_lowercase().replace(['-', ' '], "_");
    key.replace("armor", "armour").replace("defense", "defence")
}

/// A rolled total, kept to the size of a stat.
pub(crate) fn bounded(total: i64) -> i64 {
    total.clamp(-MAX_NUMBER, MAX_NUMBER)
}

pub(crate) fn whole(name: &str, typed: &str, min: i64, max: i64) -> Result<i64, Refusal> {
    let digits = typed.trim().replace(['−', '–'], "-");
    match digits.parse::<i128>() {
        Ok(number) if number < min.into() => refuse!("{name} cannot be below {min}."),
        Ok(number) => match i64::try_from(number) {
            Ok(number) if number <= max => Ok(number),
            _ => refuse!("{name} cannot be above {max}."),
        },
        Err(_) => refuse!("{name} takes a whole number, not “{}”.", excerpt(typed)),
    }
}

pub(crate) fn flag(name: &str, typed: &str) -> Result<bool, Refusal> {
    match typed.to_lowercase().as_str() {
        "yes" | "y" | "on" | "true" => Ok(true),
        "no" | "n" | "off" | "false" => Ok(false),
        _ => refuse!("{name} is yes or no, not “{}”.", excerpt(typed)),
    }
}

/// Checks typed dice, and gives them as they are stored.
pub(crate) fn dice(name: &str, typed: &str) -> Result<String, Refusal> {
    if typed.chars().count() > MAX_TEXT {
        refuse!("{name} takes at most {MAX_TEXT} characters.");
    }
    match Expr::parse(typed) {
        Ok(dice) => Ok(dice.to_string()),
        Err(error) => refuse!("{name} takes dice, such as 1d6+2. {}", error.message()),
    }
}
