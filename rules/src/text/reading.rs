//! Reading stored lines. A derived `untagged` would copy each span, and format an error for it.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::{Part, Span};

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Key {
    Strong,
    Faint,
    Struck,
    Code,
    Good,
    Bad,
    Mention,
    Channel,
    Time,
    Keeper,
    Secret,
    Cover,
}

impl<'de> Deserialize<'de> for Part {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PartVisitor)
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Part::deserialize(deserializer)? {
            Part::Open(span) => Ok(span),
            Part::Secret { .. } => Err(de::Error::custom("a span cannot be a secret")),
        }
    }
}

struct PartVisitor;

impl<'de> Visitor<'de> for PartVisitor {
    type Value = Part;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("text, a style with its text, or a secret with its cover")
    }

    fn visit_str<E: de::Error>(self, words: &str) -> Result<Part, E> {
        Ok(Part::Open(Span::Plain(words.to_owned())))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Part, A::Error> {
        let (mut span, mut keeper, mut secret, mut cover) = (None, None, None, None);
        while let Some(key) = map.next_key()? {
            match key {
                Key::Strong => span = Some(Span::Strong(map.next_value()?)),
                Key::Faint => span = Some(Span::Faint(map.next_value()?)),
                Key::Struck => span = Some(Span::Struck(map.next_value()?)),
                Key::Code => span = Some(Span::Code(map.next_value()?)),
                Key::Good => span = Some(Span::Good(map.next_value()?)),
                Key::Bad => span = Some(Span::Bad(map.next_value()?)),
                Key::Mention => span = Some(Span::Mention(map.next_value()?)),
                Key::Channel => span = Some(Span::Channel(map.next_value()?)),
                Key::Time => span = Some(Span::Time(map.next_value()?)),
                Key::Keeper => keeper = map.next_value()?,
                Key::Secret => secret = Some(map.next_value()?),
                Key::Cover => cover = Some(map.next_value()?),
            }
        }
        match (span, secret, cover) {
            (Some(span), None, None) => Ok(Part::Open(span)),
            (None, Some(secret), Some(cover)) => Ok(Part::Secret { keeper, secret, cover }),
            _ => Err(de::Error::invalid_value(de::Unexpected::Map, &self)),
        }
    }
}
