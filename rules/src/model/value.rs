//! The value of a field, and reading one from what was typed.

use std::fmt;

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use volley_dice::Expr;

use crate::Refusal;
use crate::ids::Name;
use crate::names::excerpt;
use crate::position::metres;
use crate::refusal::refuse;

const MAX_TEXT: usize = 100;
const MAX_WORDS: usize = 40;
pub(crate) const MAX_FORMULA: usize = 2_000;
pub(crate) const MAX_PROSE: usize = 30_000;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Number(i64),
    Text(Name),
    Flag(bool),
    Metres(f64),
    Pair(i64, i64),
    List(Vec<Name>),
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

/// By hand, because a derived `untagged` formats an error for each variant that it tries.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a number, a text, a flag, two numbers or a list of words")
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
        i64::try_from(number).map(Value::Number).map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, distance: f64) -> Result<Value, E> {
        Ok(Value::Metres(distance))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(Name::new(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| sequence.next_element::<Value>().transpose());
        let items = items.collect::<Result<Vec<Value>, A::Error>>()?;
        if let [Value::Number(first), Value::Number(second)] = items[..] {
            return Ok(Value::Pair(first, second));
        }
        let word = |item: Value| match item {
            Value::Text(word) => Ok(word),
            _ => Err(de::Error::invalid_value(de::Unexpected::Seq, &self)),
        };
        items.into_iter().map(word).collect::<Result<Vec<Name>, A::Error>>().map(Value::List)
    }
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

pub(crate) fn text(name: &str, typed: &str) -> Result<Name, Refusal> {
    if typed.chars().count() > MAX_TEXT {
        refuse!("{name} takes at most {MAX_TEXT} characters.");
    }
    Ok(Name::new(typed))
}

/// Text of up to `most` characters, with single spaces and no empty lines.
pub(crate) fn long_text(name: &str, typed: &str, most: usize) -> Result<Name, Refusal> {
    if typed.chars().nth(most).is_some() {
        refuse!("{name} takes at most {most} characters.");
    }
    let is_break = |letter: char| letter.is_whitespace() || letter.is_control();
    let line =
        |line: &str| line.split(is_break).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ");
    Ok(typed.lines().map(line).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n").into())
}

/// A word of a system file, without any quotes round it.
pub(crate) fn word(name: &str, typed: &str) -> Result<Name, Refusal> {
    let word =
        long_text(name, &typed.trim().trim_matches(['\'', '‘', '’']).replace('\n', " "), MAX_TEXT)?;
    if word.is_empty() {
        refuse!("{name} takes a word, such as fire.");
    }
    Ok(word)
}

/// Such words, parted by commas, or `none`.
pub(crate) fn words(name: &str, typed: &str) -> Result<Vec<Name>, Refusal> {
    let listed =
        typed.split(',').filter(|it| !it.trim().is_empty() && !typed.eq_ignore_ascii_case("none"));
    if listed.clone().nth(MAX_WORDS).is_some() {
        refuse!("{name} takes at most {MAX_WORDS} words.");
    }
    listed.map(|it| word(name, it)).collect()
}

/// Checks typed dice, and gives them as they are stored.
pub(crate) fn dice(name: &str, typed: &str) -> Result<Name, Refusal> {
    match Expr::parse(&text(name, typed)?) {
        Ok(dice) => Ok(dice.to_string().into()),
        Err(error) => refuse!("{name} takes dice, such as 1d6+2. {}", error.message()),
    }
}
