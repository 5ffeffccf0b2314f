//! The words round a template's name: how many, what they are called, and their settings.

use volley_rules::internal::System;
use volley_rules::internal::keys::{ALLY, NAME};
use volley_rules::{Library, Setting};

use super::{own, stats, templates};
use crate::context::Context;
use crate::error::{Result, refuse};
use crate::grammar::name::{self, Of};
use crate::grammar::settings::{FLAGS, Keys, NAMING, refuse_repeats, starts_place};
use crate::grammar::{Word, Words};

pub(super) const TWO_COUNTS: &str = "Say how many copies once, such as x3.";

/// What goes with a template's name.
#[derive(Default)]
pub(super) struct Particulars {
    pub(super) settings: Vec<Setting>,
    pub(super) copies: Option<u64>,
    pub(super) name: Option<String>,
    /// Whether it was placed with `at`, which gives each copy room.
    pub(super) spreads: bool,
}

impl Particulars {
    /// Takes the first words off `3 hidden goblins`, which says the same as `goblin x3 hidden`.
    pub(super) fn read_leading(cx: &Context<'_>, library: &Library, words: &mut Words<'_>) -> Self {
        let mut read = Self::default();
        let is_flag = |word: &Word<'_>| word.is_any(&FLAGS) || word.is(ALLY);
        let starts_template = |words: &Words<'_>, start: usize| {
            let name = words.text_of(start..templates::name_length(cx, words).max(start + 1));
            templates::find(cx, library, name).is_ok()
        };
        if words.len() > 2 && words[0].is_count() && words[1].is_any(&["more", "extra"]) {
            let mut rest = words.clone();
            rest.cut(1..2);
            if starts_template(&rest, 1) {
                *words = rest;
            }
        }
        if words.len() > 1 && words[0].is("another") && starts_template(words, 1) {
            words.take(1);
        }
        if let [first, second, ..] = &words[..] {
            let is_count = || is_flag(second) || starts_template(words, 1);
            let is_plural = || {
                let name = words.text_of(1..templates::name_length(cx, words));
                let is_singular = ["us", "ss", "is"].iter().any(|ending| name.ends_with(ending));
                name.ends_with('s') && !is_singular || name.ends_with("men")
            };
            // `Two Face` is one unit, and `two wolves` are two.
            let spelt =
                first.spelt_number().filter(|count| is_count() || *count > 1 && is_plural());
            let digits = first.text.parse().ok().filter(|_| !first.quoted);
            read.copies = first.copies().or(digits).or(spelt);
            words.take(read.copies.is_some().into());
            if read.copies.is_some() && words.len() > 1 {
                words.eat(&["x", "×"]);
            }
        }
        if words.len() > 1 && is_flag(&words[0]) && starts_template(words, 1) {
            read.settings.push((words.take(1).text().to_owned(), "yes".to_owned()));
        }
        read
    }

    pub(super) fn read(cx: &Context<'_>, system: &System, mut words: Words<'_>) -> Result<Self> {
        let (keys, mut read, typed) = (Keys::of_unit(system), Self::default(), words.clone());
        while let Some(word) = words.first() {
            if let Some(count) = word.copies() {
                if read.copies.replace(count).is_some_and(|earlier| earlier != count) {
                    refuse!("{TWO_COUNTS}");
                }
                words.take(1);
            } else if let Some(length) = as_allies(&words) {
                words.take(length);
                read.settings.push((ALLY.to_owned(), "yes".to_owned()));
            } else if words.eat(&NAMING) {
                let name = name::free(&words.take(keys.name_length(&words)), Of::Unit)?;
                read.settings.push((NAME.to_owned(), name.to_owned()));
            } else if !words.eat(&[",", "and", "with"]) {
                read.spreads |= starts_place(&words, 0);
                read.settings.push(keys.take(&mut words)?);
            }
        }
        refuse_repeats(&read.settings)?;
        let name = read.settings.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(NAME));
        read.name = name.map(|(_, name)| name.clone());
        let settings = own::mark_new(cx, system, stats::with_owner(cx, read.settings)?, &typed)?;
        Ok(Self { settings, ..read })
    }

    pub(super) fn has(&self, wanted: &str) -> bool {
        self.settings.iter().any(|(key, _)| key.eq_ignore_ascii_case(wanted))
    }

    /// How many stats it gives.
    pub(super) fn stats(&self, system: &System) -> usize {
        self.settings.iter().filter(|(key, _)| system.is_stat(key)).count()
    }
}

/// How many words the `as allies` or `as an ally` at the front has. `as Ally` gives a name.
fn as_allies(words: &Words<'_>) -> Option<usize> {
    let is_said = |phrase: &&[&str]| {
        let said = words.iter().take(phrase.len()).filter(|word| !word.quoted);
        said.map(|word| word.text).eq(phrase.iter().copied())
    };
    [&["as", "allies"][..], &["as", "an", ALLY]].into_iter().find(is_said).map(<[&str]>::len)
}
