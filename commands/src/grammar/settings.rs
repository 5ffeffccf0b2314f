//! `stat=value` and `stat value`, and the names that come before them.

use volley_rules::internal::System;
use volley_rules::internal::keys::{HIDDEN, RESERVE, SHARED};
use volley_rules::{Refusal, Setting};

use super::{Word, Words};

use crate::text::excerpt;

/// The settings that are turned on by their key alone.
pub(crate) const FLAGS: [&str; 3] = [HIDDEN, SHARED, RESERVE];
const ANSWERS: [&str; 6] = ["yes", "no", "on", "off", "true", "false"];

/// Tells keys from other words.
pub(crate) struct Keys<'a> {
    system: System,
    extra: &'a [&'a str],
}

impl<'a> Keys<'a> {
    /// The stats of a system, and `extra` keys.
    pub(crate) fn new(system: &System, extra: &'a [&'a str]) -> Self {
        Self { system: system.clone(), extra }
    }

    /// How many words come before the first setting, flag or other clause. The first word
    /// always does.
    pub(crate) fn name_length(&self, words: &Words<'_>) -> usize {
        let ends = |index: &usize| {
            let word = &words[*index];
            word.is("as") || word.copies().is_some() || self.starts_setting(words, *index)
        };
        (1..words.len()).find(ends).unwrap_or(words.len())
    }

    /// Whether a setting or a flag begins at `index`.
    pub(crate) fn starts_setting(&self, words: &[Word<'_>], index: usize) -> bool {
        let Some(word) = words.get(index).filter(|word| !word.quoted) else { return false };
        let key = word.text.trim_end_matches(':');
        match words.get(index + 1) {
            Some(next) if next.is("=") => true,
            _ if word.is_any(&FLAGS) => true,
            // A word of a name may happen to be a stat, as in Hull Breaker.
            Some(next) if self.system.takes_number(key) => next.is_numeric(),
            Some(_) => word.is_any(self.extra) || self.system.is_setting(key),
            None => false,
        }
    }

    /// Takes one setting off the front of `words`.
    pub(crate) fn take(&self, words: &mut Words<'_>) -> Result<Setting, Refusal> {
        let key = words.take(1);
        let name = key.text().trim_end_matches(':').to_owned();
        let assigned = words.eat(&["="]);
        let answered = words.first().is_some_and(|word| word.is_any(&ANSWERS));
        if !assigned && !answered && key.iter().any(|word| word.is_any(&FLAGS)) {
            return Ok((name, "yes".to_owned()));
        }
        let swallows_key = words.get(1).is_some_and(|word| word.is("="));
        if words.is_empty() || swallows_key {
            let known = assigned || key.iter().any(|word| word.is_any(self.extra));
            return Err(match known || self.system.is_setting(&name) {
                true => Refusal::new(format!("{0} needs a value, as in {0}=…", excerpt(&name))),
                false => self.unknown(&name),
            });
        }
        let value = words.take(self.value_length(words));
        let items: Vec<&str> = value.iter().map(|word| word.text).collect();
        let text = if value.iter().any(|word| word.quoted) {
            items.join(" ")
        } else {
            value.text().to_owned()
        };
        words.eat(&[",", "and"]);
        Ok((name, text))
    }

    /// Reads nothing but settings.
    pub(crate) fn take_all(&self, mut words: Words<'_>) -> Result<Vec<Setting>, Refusal> {
        let mut settings = Vec::new();
        while !words.is_empty() {
            if !words.eat(&[",", "and", "with"]) {
                settings.push(self.take(&mut words)?);
            }
        }
        Ok(settings)
    }

    fn unknown(&self, name: &str) -> Refusal {
        let mut names = self.system.setting_names();
        self.extra.iter().for_each(|key| names.add((*key).to_owned(), key, key));
        names.unknown(name)
    }

    /// A value is a number with what is joined to it, or words up to the next setting.
    fn value_length(&self, words: &Words<'_>) -> usize {
        let numeric = words.first().is_some_and(Word::is_numeric);
        let is_operator = |word: &Word<'_>| word.is_any(&["+", "-", "*", "/"]);
        let mut length = 1;
        while let Some(word) = words.get(length) {
            let (last, next) = (&words[length - 1], words.get(length + 1));
            let continues = match word.is(",") {
                true if numeric => next.is_some_and(Word::is_numeric),
                true => next.is_some() && !self.starts_setting(words, length + 1),
                false if last.is(",") || is_operator(last) || is_operator(word) => true,
                false if numeric => {
                    word.is_any(&UNITS)
                        || word.is_numeric()
                            && word.text.ends_with(char::is_alphabetic)
                            && word.copies().is_none()
                }
                false => {
                    !(self.starts_setting(words, length)
                        || word.is("as")
                        || word.copies().is_some())
                }
            };
            if !continues {
                break;
            }
            length += 1;
        }
        length
    }
}

/// Words that may follow a number as part of its value.
const UNITS: [&str; 19] = [
    "m", "s", "h", "d", "w", "sec", "seconds", "min", "mins", "minute", "minutes", "hr", "hrs",
    "hour", "hours", "day", "days", "week", "weeks",
];
