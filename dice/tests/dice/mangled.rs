//! Rolls typed as people do: each is refused, means what the clean one does, or says how it was read.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use volley_dice::Roll;

const CLEAN: &[&str] = &[
    "1d20 + 5",
    "2d6+3",
    "1d8 - 1",
    "4d6kh3",
    "2d20kl1 + 4",
    "1d20 + 5 adv",
    "adv 1d20 + 2",
    "1d20 + 4 dc 15",
    "1d100 under 45",
    "1d20 + 3 vs 1d20 + 1",
    "1d20 + 2 >= 12",
    "(1d8 + 2) * 2",
    "1d4 dagger + 1d6 sneak",
    "2d8[acid] + 1d6",
    "7d6 t4 + 1d6 t4",
    "6x 4d6dl1",
    "Bow: 1d20 + 7; 1d8 + 3",
    "1d6, 1d8",
    "floor(3d6 / 2)",
    "3d6! + 2",
    "1d20 + 5 secret",
];

const WORDS: &[&str] =
    &["please", "fire", "and", "the", "then", "goblin", "k", "s", "<@123>", "**big**", "🎲", "für"];

/// The words of the notation that a slip can turn into a comment.
const KEYWORDS: [&str; 4] = ["adv", "under", "floor", "kh"];

fn full_width(character: char) -> char {
    match character {
        ' ' => '\u{3000}',
        '!'..='~' => char::from_u32(u32::from(character) + 0xFEE0).unwrap(),
        _ => character,
    }
}

fn by_phone(character: char) -> String {
    match character {
        '-' => "–".into(),
        '*' => "×".into(),
        '/' => "÷".into(),
        ' ' => "\u{a0}".into(),
        ',' | ';' | ':' => format!("{character} "),
        _ => character.to_uppercase().collect(),
    }
}

/// The text with some of its characters, chosen by the bits of `mask`, changed.
fn retyped(text: &str, mask: u32, change: impl Fn(char) -> String) -> String {
    let each = |(at, it): (usize, char)| if mask >> at & 1 == 1 { change(it) } else { it.into() };
    text.chars().enumerate().map(each).collect()
}

/// A letter of a keyword dropped, doubled or swapped with the next.
fn slipped(clean: &str, place: Index, kind: u8) -> Option<String> {
    let (start, word) = KEYWORDS.iter().find_map(|it| Some((clean.find(it)?, it)))?;
    let (mut letters, at) = (clean.as_bytes().to_vec(), start + place.index(word.len()));
    match kind {
        0 => drop(letters.remove(at)),
        1 => letters.insert(at, letters[at]),
        _ if at + 1 < start + word.len() => letters.swap(at, at + 1),
        _ => return None,
    }
    String::from_utf8(letters).ok()
}

fn check(clean: &str, typed: &str) -> Result<(), TestCaseError> {
    let meant = Roll::parse(clean)?;
    match Roll::parse(typed) {
        Ok(roll) => {
            prop_assert!(roll.same_dice(&meant) || roll.note().is_some(), "{typed}: {roll}")
        }
        Err(error) => {
            for offer in error.suggestions() {
                let offered = Roll::parse(offer)?;
                prop_assert!(
                    offered.same_dice(&meant) || offered.note().is_some(),
                    "{typed}: {offer}"
                );
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(Config {
        cases: 2_000,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn another_keyboard_changes_nothing(clean in select(CLEAN), mask: u32) {
        let meant = Roll::parse(clean)?;
        for typed in [retyped(clean, mask, |it| full_width(it).into()), retyped(clean, mask, by_phone)] {
            let roll = Roll::parse(&typed).map_err(|it| TestCaseError::fail(format!("{typed}: {it}")))?;
            prop_assert!(roll.same_dice(&meant) && roll.is_secret() == meant.is_secret(), "{typed}");
        }
    }

    #[test]
    fn an_extra_word(clean in select(CLEAN), word in select(WORDS), place: Index) {
        let mut words: Vec<&str> = clean.split(' ').collect();
        words.insert(place.index(words.len() + 1), word);
        check(clean, &words.join(" "))?;
    }

    #[test]
    fn a_stray_mark(clean in select(CLEAN), mark in select(&['.', '?', '…', '&', '\'', '_', '’'][..]), place: Index) {
        let (before, after) = clean.split_at(place.index(clean.len() + 1));
        // A mark that makes a decimal or breaks a word has made another line, not a mangled one.
        let is_in_word = before.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic);
        if !is_in_word && (mark != '.' || !after.starts_with(char::is_numeric)) {
            check(clean, &format!("{before}{mark}{after}"))?;
        }
    }

    #[test]
    fn a_slip_in_a_keyword(clean in select(CLEAN), place: Index, kind in 0..3_u8) {
        if let Some(typed) = slipped(clean, place, kind) {
            check(clean, &typed)?;
        }
    }
}
