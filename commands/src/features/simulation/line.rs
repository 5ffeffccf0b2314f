//! What follows `/simulate`: how many fights, the changes to try, and what to balance.

use volley_rules::{Line, Refusal};

use super::wording;
use crate::error::refuse;
use crate::features::orders;
use crate::names::{CommandName, ORDERS, SIMULATE};
use crate::text::{excerpt, first_word, grouped};

pub(super) const BALANCE: &str = "balance";

const USUAL_FIGHTS: u64 = 10_000;
const MOST_FIGHTS: u64 = 100_000_000;
const MOST_CHANGES: usize = 10;
const USUAL_CHANCE: f64 = 0.75;

pub(super) struct Plan {
    pub(super) fights: u64,
    /// As they were said, without any slash.
    pub(super) changes: Vec<String>,
    /// What the table would say of them, once they have been made to the copy.
    pub(super) effects: Vec<Line>,
    pub(super) balance: Option<Goal>,
}

/// `balance goblin 75%`.
pub(super) struct Goal {
    /// As it would follow `/add`.
    pub(super) template: String,
    pub(super) chance: f64,
}

impl Plan {
    pub(super) fn read(text: &str) -> Result<Self, Refusal> {
        let (mut fights, mut changes, mut balance) = (None, Vec::<String>::new(), None);
        for mut part in parts(text) {
            if part.starts_with(|letter: char| letter.is_ascii_digit() || letter == '-')
                && !wording::counts_units(part)
            {
                let (number, rest) = first_word(part);
                if fights.replace(count(number)?).is_some() {
                    refuse!("Say how many fights once.");
                }
                let (unit, after) = first_word(rest);
                part =
                    if ["fights", "times"].contains(&&*unit.to_lowercase()) { after } else { rest };
            }
            let typed = part.trim_start_matches('/');
            let part = wording::without_lead(typed);
            let (word, rest) = first_word(part);
            match changes.last_mut() {
                Some(orders) if continues_orders(orders, typed) => {
                    *orders = format!("{orders}; {typed}")
                }
                _ if part.is_empty() => {}
                _ if word.eq_ignore_ascii_case(BALANCE) => {
                    if balance.replace(Goal::read(rest)?).is_some() {
                        refuse!("Balance one template at a time.");
                    }
                }
                _ => changes.push(part.to_owned()),
            }
        }
        if changes.len() > MOST_CHANGES {
            refuse!("A simulation tries at most {MOST_CHANGES} lines at once.");
        }
        Ok(Self { fights: fights.unwrap_or(USUAL_FIGHTS), changes, effects: Vec::new(), balance })
    }

    /// The command with `mended` in the place of one change, unless it has a goal to spell too.
    pub(super) fn spelt_with(&self, index: usize, mended: &str) -> Option<String> {
        let mut changes = self.changes.clone();
        mended.clone_into(changes.get_mut(index)?);
        let count = (self.fights != USUAL_FIGHTS).then(|| format!("{} ", self.fights));
        self.balance
            .is_none()
            .then(|| SIMULATE.with(count.unwrap_or_default() + &changes.join("; ")))
    }
}

impl Goal {
    fn read(text: &str) -> Result<Self, Refusal> {
        let usage = || {
            Refusal::new(format!(
                "“{BALANCE}” takes a template and the players' chance, such as: {BALANCE} goblin 75%"
            ))
        };
        let split = text.trim_end_matches(['%', ' ']).rsplit_once(' ');
        let (template, percent) = match split.map(|(it, last)| (it, last.parse::<f64>())) {
            Some((template, Ok(percent))) => (template, percent),
            _ if text.is_empty() || text.contains('%') => return Err(usage()),
            _ => (text, USUAL_CHANCE * 100.0),
        };
        if !(0.0..=100.0).contains(&percent) {
            refuse!("A chance is from 0% to 100%.");
        }
        if percent > 0.0 && percent < 1.0 && !text.ends_with('%') {
            refuse!("Give the chance as a percentage, such as 75%.");
        }
        let template = [" to", " for", " at"]
            .iter()
            .find_map(|it| template.strip_suffix(it))
            .unwrap_or(template);
        Ok(Self { template: template.trim().to_owned(), chance: percent / 100.0 })
    }
}

/// The text, parted at each `;` and line break that is not in quotes.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let is_break = move |letter: char| {
        is_quoted ^= matches!(letter, '"' | '“' | '”');
        letter == '\n' || letter == ';' && !is_quoted
    };
    text.split(is_break).flat_map(wording::clauses).map(str::trim)
}

/// Orders have semicolons of their own, so the actions that follow them are theirs.
fn continues_orders(earlier: &str, part: &str) -> bool {
    orders::starts(part) && matches!(CommandName::split(earlier), Some((ORDERS, _)))
}

/// `500`, `10,000` or `10k`.
fn count(word: &str) -> Result<u64, Refusal> {
    let digits = word.replace([',', '_'], "");
    let (digits, times) = digits.strip_suffix(['k', 'K']).map_or((&*digits, 1), |it| (it, 1_000));
    match digits.parse::<u64>().ok().and_then(|count| count.checked_mul(times)) {
        Some(count @ 1..=MOST_FIGHTS) => Ok(count),
        _ => {
            refuse!("Simulate from 1 to {} fights, not “{}”.", grouped(MOST_FIGHTS), excerpt(word))
        }
    }
}
