//! `stat=value`, `stat value`, `+1 stat` and `stat+=1`, and the names that come before them.

use volley_rules::internal::keys::{
    ALLY, AUTO, CHARGES, DAMAGE, HEALS, HIDDEN, KEEP, NAME, NEW, OUT, POS, RESERVE, ROUND, ROUNDS,
    SHARED, TURNS,
};
use volley_rules::internal::{System, unit_of_length};
use volley_rules::{Refusal, Setting};

use super::name::{self, Of};
use super::{Word, Words};
use crate::error::refuse;
use crate::text::excerpt;

/// The settings that are turned on by their key alone.
pub(crate) const FLAGS: [&str; 3] = [HIDDEN, SHARED, RESERVE];
/// More of those, which may also be words of a name: `Iron Keep`.
pub(crate) const MARKING_FLAGS: [&str; 3] = [ALLY, KEEP, AUTO];
/// The words that bring in a unit's name.
pub(crate) const NAMING: [&str; 3] = ["as", "named", "called"];
/// What brings in a position.
const AT: &str = "at";
/// The keys beside stats whose number may come first.
const AMOUNTS: [&str; 5] = [ROUNDS, TURNS, DAMAGE, CHARGES, HEALS];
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

    /// All that can be set on a unit of a system.
    pub(crate) fn of_unit(system: &System) -> Self {
        Self::new(system, &[ALLY])
    }

    /// How many words come before the first setting, flag or other clause. The first word
    /// always does.
    pub(crate) fn name_length(&self, words: &Words<'_>) -> usize {
        let ends = |index: &usize| {
            let word = &words[*index];
            word.is_any(&NAMING) || word.copies().is_some() || self.starts_setting(words, *index)
        };
        (1..words.len()).find(ends).unwrap_or(words.len())
    }

    /// Whether a setting or a flag begins at `index`.
    pub(crate) fn starts_setting(&self, words: &[Word<'_>], index: usize) -> bool {
        let Some(word) = words.get(index).filter(|word| !word.quoted) else { return false };
        let key = word.text.trim_end_matches(':');
        match words.get(index + 1) {
            Some(next) if next.is("=") => true,
            Some(next) if next.is_any(&["+", "-"]) && is_at(words, index + 2, "=") => true,
            _ if word.is_any(&FLAGS) || self.is_value_first(words, index) => true,
            _ if self.is_forced(words, index) => true,
            _ if self.extra.contains(&ALLY) && self.is_marking(words, index) => true,
            _ if starts_place(words, index) || self.joined(word).is_some() => true,
            _ if self.is_maximum(words, index) || is_in_reserve(words, index) => true,
            // A word of a name may happen to be a stat, as in Hull Breaker.
            Some(next) if self.system.takes_number(key) => next.is_numeric(),
            Some(_) => word.is_any(self.extra) || self.system.is_setting(key),
            None => false,
        }
    }

    /// Whether a marking flag stands at `index`. In `Iron Keep` and `iron keep`, it ends a name.
    fn is_marking(&self, words: &[Word<'_>], index: usize) -> bool {
        let is_capital = |word: &Word<'_>| word.quoted || word.text.starts_with(char::is_uppercase);
        words[index].is(ALLY)
            || MARKING_FLAGS.contains(&words[index].text) && words[..index].iter().any(is_capital)
    }

    /// Whether `new gold=3` stands at `index`. In `Brand New hp=3`, it is the end of a name.
    fn is_forced(&self, words: &[Word<'_>], index: usize) -> bool {
        let is_own = |key: &Word<'_>| {
            let key = key.text.trim_end_matches(['+', '-']);
            !self.system.is_setting(key) && !self.extra.contains(&key)
        };
        is_at(words, index, NEW.trim_end())
            && words.get(index + 1).is_some_and(is_own)
            && is_at(words, index + 2, "=")
    }

    /// Whether `+1 speed` or `20 hp` stands at `index`. In `Sword +1 brawn +2` it does not, for
    /// the last number would be left over.
    fn is_value_first(&self, words: &[Word<'_>], mut index: usize) -> bool {
        while let Some([value, key]) = words.get(index..index + 2) {
            let is_key = !key.quoted
                && (self.system.takes_number(key.text)
                    || key.is_any(self.extra) && key.is_any(&AMOUNTS)
                    || self.span(key).is_some());
            if !value.is_numeric() || !is_key || is_at(words, index + 2, "=") {
                return false;
            }
            index += 2;
            if !words.get(index).is_some_and(Word::is_numeric) {
                return true;
            }
        }
        false
    }

    /// The setting of `brawn+2`, `hp20` or `20hp`.
    fn joined(&self, word: &Word<'_>) -> Option<Setting> {
        let halves = word.bonus().or_else(|| word.letters_and_digits());
        let (stat, amount) = halves.filter(|(stat, _)| self.system.takes_number(stat))?;
        Some((stat.to_owned(), amount.to_owned()))
    }

    /// Whether `max hp 30` stands at `index`. In `as Mad Max hp 30` it is the end of a name.
    fn is_maximum(&self, words: &[Word<'_>], index: usize) -> bool {
        index == 0
            && is_at(words, 0, "max")
            && words.get(1).is_some_and(|it| self.system.takes_number(it.text))
    }

    /// The key that `round` or `turn` stands for.
    fn span(&self, word: &Word<'_>) -> Option<&'static str> {
        let is_meant = |key: &&str| word.is(key.trim_end_matches('s')) && self.extra.contains(key);
        [ROUNDS, TURNS].into_iter().find(is_meant)
    }

    /// Takes one setting off the front of `words`.
    pub(crate) fn take(&self, words: &mut Words<'_>) -> Result<Setting, Refusal> {
        if self.is_value_first(words, 0) {
            let (value, key) = (words.take(1), words.take(1));
            let key = key.iter().find_map(|it| self.span(it)).unwrap_or(key.text());
            return Ok((key.to_owned(), value.text().to_owned()));
        }
        if let Some(setting) = words.first().and_then(|word| self.joined(word)) {
            words.take(1);
            return Ok(setting);
        }
        if self.is_forced(words, 0) {
            words.take(1);
            return self.take(words).map(|(key, value)| ([NEW, &key].concat(), value));
        }
        words.take(is_in_reserve(words, 0).into());
        // As in `reserve until round 3`.
        if is_at(words, 1, ROUND) && self.extra.contains(&ALLY) {
            words.eat(&["until", "till", "in"]);
        }
        let is_withdrawal = words.len() == 1 && words[0].is_any(&["fled", "surrendered"]);
        if is_withdrawal && self.system.is_mark(OUT) && !self.system.is_setting(words[0].text) {
            return Ok((OUT.to_owned(), words.take(1).text().to_owned()));
        }
        let is_place = starts_place(words, 0);
        let key = words.take(1 + usize::from(self.is_maximum(words, 0)));
        let mut name = if is_place { POS } else { key.text().trim_end_matches(':') }.to_owned();
        if is_at(words, 1, "=") && words[0].is_any(&["+", "-"]) {
            name += words.take(1).text();
        }
        let assigned = words.eat(&["="]);
        if !assigned && words.get(1).is_some_and(Word::is_numeric) {
            words.eat(&["to"]);
        }
        let answered = words.first().is_some_and(|word| word.is_any(&ANSWERS));
        let is_flag = |word: &Word<'_>| {
            word.is_any(&FLAGS) || word.is_any(&MARKING_FLAGS) && self.system.is_mark(word.text)
        };
        if !assigned && !answered && key.iter().any(is_flag) {
            return Ok((name, "yes".to_owned()));
        }
        let swallows_key = words.get(1).is_some_and(|word| word.is("="));
        if words.is_empty() || swallows_key {
            let known = assigned || key.iter().any(|word| word.is_any(self.extra));
            // As in `leather armour +1 speed`.
            let may_be_gear = self.extra.contains(&CHARGES) && !assigned;
            return Err(
                match known || self.system.is_setting(&name) || self.system.is_mark(&name) {
                    true if may_be_gear => Refusal::new(format!(
                        "{} has no number of its own. If a stat is part of the gear's name, put the \
                     name in quotes.",
                        excerpt(&name)
                    )),
                    true => Refusal::new(format!("{0} needs a value, as in {0}=…", excerpt(&name))),
                    false => self.unknown(&name),
                },
            );
        }
        let value = words.take(self.value_length(words, self.system.lists_things(&name)));
        let items: Vec<&str> = value.iter().map(|word| word.text).collect();
        let text = if name.eq_ignore_ascii_case(NAME) {
            name::free(&value, Of::Unit)?.to_owned()
        } else if value.iter().any(|word| word.quoted) {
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
            // As in `stunned for 2 rounds`.
            let is_idle = words[0].is("for") && self.is_value_first(&words, 1);
            if !(words.eat(&[",", "and", "with"]) || is_idle && words.eat(&["for"])) {
                settings.push(self.take(&mut words)?);
            }
        }
        refuse_repeats(&settings)?;
        Ok(settings)
    }

    fn unknown(&self, name: &str) -> Refusal {
        let mut names = self.system.setting_names();
        self.extra.iter().for_each(|key| names.add((*key).to_owned(), key, key));
        names.unknown(name)
    }

    /// A value is a number with what is joined to it, or words up to the next setting.
    /// A list of things is words, though it start with a count.
    fn value_length(&self, words: &Words<'_>, is_list: bool) -> usize {
        let numeric = !is_list && words.first().is_some_and(Word::is_numeric);
        let is_operator = |word: &Word<'_>| word.is_any(&["+", "-", "*", "/"]);
        let mut length = 1;
        while let Some(word) = words.get(length) {
            let (last, next) = (&words[length - 1], words.get(length + 1));
            let continues = match word.is(",") {
                true if numeric => {
                    next.is_some_and(Word::is_numeric) && !self.is_value_first(words, length + 1)
                }
                true => next.is_some() && !self.starts_setting(words, length + 1),
                false if last.is(",") || is_operator(last) || is_operator(word) => true,
                false if numeric => {
                    word.is_any(&UNITS)
                        || unit_of_length(word.text).is_some()
                        || word.is_numeric()
                            && word.text.ends_with(char::is_alphabetic)
                            && word.copies().is_none()
                }
                false => {
                    !(self.starts_setting(words, length)
                        || MARKING_FLAGS.contains(&word.text) && self.extra.contains(&ALLY)
                        || word.is_any(&NAMING)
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

/// Refuses a key with two values, of which one would go unread.
pub(crate) fn refuse_repeats(settings: &[Setting]) -> Result<(), Refusal> {
    for (index, (key, value)) in settings.iter().enumerate() {
        let stat = |key: &str| key.trim_end_matches(['+', '-']).len();
        let is_rival = |(other, its): &&Setting| {
            other[..stat(other)].eq_ignore_ascii_case(&key[..stat(key)])
                && (other, its) != (key, value)
        };
        if let Some((_, earlier)) = settings[..index].iter().find(is_rival) {
            let [key, earlier, value] = [&key[..stat(key)], earlier, value].map(excerpt);
            refuse!("{key} is given twice, as “{earlier}” and “{value}”. Give it once.");
        }
    }
    Ok(())
}

fn is_at(words: &[Word<'_>], index: usize, keyword: &str) -> bool {
    words.get(index).is_some_and(|word| word.is(keyword))
}

fn is_in_reserve(words: &[Word<'_>], index: usize) -> bool {
    is_at(words, index, "in") && is_at(words, index + 1, RESERVE)
}

/// Whether `at 3,4` stands at `index`. With no comma, `AT 12` is more likely a stat.
pub(crate) fn starts_place(words: &[Word<'_>], index: usize) -> bool {
    let is_number = |index: usize| words.get(index).is_some_and(Word::is_numeric);
    let has_unit = words.get(index + 2).is_some_and(|word| unit_of_length(word.text).is_some());
    let comma = index + 2 + usize::from(has_unit);
    is_at(words, index, AT)
        && is_number(index + 1)
        && is_at(words, comma, ",")
        && is_number(comma + 1)
}

/// Words that may follow a number as part of its value.
const UNITS: [&str; 19] = [
    "m", "s", "h", "d", "w", "sec", "seconds", "min", "mins", "minute", "minutes", "hr", "hrs",
    "hour", "hours", "day", "days", "week", "weeks",
];
