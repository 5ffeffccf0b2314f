//! The weapons and targets of an attack, told apart by their names.

use std::ops::Range;

use volley_rules::{Fit, Names, Refusal};

use super::Words;

/// The most words for an attack's weapons and targets. Each is looked up among all their names.
const MAX_WORDS: usize = 100;

/// The most doubtful names after which an attack is read on. Each is a search through all names.
const MAX_DOUBTS: usize = 3;

/// One part of an attack, whose target is a `T`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece<T> {
    Arm(String),
    /// With where its name stands in the line.
    Target(T, Range<usize>),
    /// `2d20`.
    Slots(usize),
    Comma,
}

/// The words that an attack can be made of.
pub(crate) struct Vocabulary<'a, T> {
    pub(crate) arms: &'a Names<String>,
    pub(crate) targets: &'a Names<T>,
    /// Whether a target is one that would be attacked, which settles a doubt.
    pub(crate) likely: &'a dyn Fn(&T) -> bool,
}

/// The pieces that were understood, and the first refusal if any were not.
pub(crate) struct Reading<T> {
    pub(crate) pieces: Vec<Piece<T>>,
    /// How many of the names were typed in full.
    pub(crate) exact: usize,
    pub(crate) fault: Option<Refusal>,
}

impl<T: Clone + PartialEq> Vocabulary<'_, T> {
    pub(crate) fn read(&self, mut words: Words<'_>) -> Reading<T> {
        let mut reading = Reading { pieces: Vec::new(), exact: 0, fault: None };
        if words.len() > MAX_WORDS {
            let reason =
                format!("An attack names its weapons and targets in {MAX_WORDS} words at most.");
            return Reading { fault: Some(Refusal::new(reason)), ..reading };
        }
        let mut doubts: usize = 0;
        while let Some(first) = words.first().cloned().filter(|_| doubts < MAX_DOUBTS) {
            let arm = words.longest(self.arms, 0, words.len());
            let target = words.longest(self.targets, 0, words.len());
            let is_whole =
                |found: Option<(usize, Fit)>| found.is_some_and(|(_, fit)| fit == Fit::Exact);
            if !is_whole(arm) && !is_whole(target) {
                // A lone `a` may be the start of a name.
                let is_idle_article = first.is_article() && words.len() > 1;
                let keyword =
                    slots(first.text).map(Piece::Slots).or(first.is(",").then_some(Piece::Comma));
                if keyword.is_some() || first.is_filler() || is_idle_article {
                    reading.pieces.extend(keyword);
                    words.take(1);
                    continue;
                }
            }
            let typed = words.take(match arm.max(target) {
                Some((length, _)) => length,
                None if reading.fault.is_some() => 1,
                None => words.slip_length(self.targets, words.len()),
            });
            reading.exact += usize::from(is_whole(arm.max(target)));
            let armed = reading.pieces.iter().any(|piece| matches!(piece, Piece::Arm(_)));
            let as_arm = || self.arms.pick(typed.text()).map(Piece::Arm);
            let as_target = || {
                let target = self.targets.pick_preferring(typed.text(), self.likely)?;
                Ok(Piece::Target(target, typed.span()))
            };
            let piece = match arm.cmp(&target) {
                std::cmp::Ordering::Greater => as_arm(),
                std::cmp::Ordering::Less => as_target(),
                // A unit may be named as a weapon is. The weapon comes first.
                std::cmp::Ordering::Equal if is_whole(arm) && (armed || words.is_empty()) => {
                    as_target()
                }
                std::cmp::Ordering::Equal if is_whole(arm) => as_arm(),
                // Only the first refusal is shown, and each costs a search for near names.
                std::cmp::Ordering::Equal if arm.is_none() && reading.fault.is_some() => continue,
                std::cmp::Ordering::Equal => self.either(typed.text(), typed.span()),
            };
            match piece {
                Ok(piece) => reading.pieces.push(piece),
                Err(refusal) => {
                    reading.fault.get_or_insert(refusal);
                    doubts += 1;
                }
            }
        }
        reading
    }

    /// Reads words that fit weapons and targets equally well, or not at all.
    fn either(&self, typed: &str, span: Range<usize>) -> Result<Piece<T>, Refusal> {
        let is_likely = |piece: &Piece<T>| match piece {
            Piece::Target(target, _) => (self.likely)(target),
            _ => true,
        };
        let arms = self.arms.clone().filter_map(|arm| Some(Piece::Arm(arm)));
        let targets = self.targets.clone().filter_map(|it| Some(Piece::Target(it, span.clone())));
        let names = arms.and(targets, "weapon or target");
        names.pick_preferring(typed, is_likely).map_err(|doubt| match doubt.candidates() {
            // What is listed to choose from has no friends in it.
            Some((_, [])) => names.filter_map(|it| is_likely(&it).then_some(it)).unknown(typed),
            _ => doubt,
        })
    }
}

/// Each weapon with its target. Either may have been left out.
pub(crate) fn pair<T: Clone>(pieces: &[Piece<T>]) -> Vec<(Option<String>, Option<T>)> {
    let targets_lead = pieces.iter().find_map(|piece| match piece {
        Piece::Arm(_) => Some(false),
        Piece::Target(..) => Some(true),
        _ => None,
    });
    let mut pairs: Vec<(Option<String>, Option<T>)> = Vec::new();
    let mut last: Option<T> = None;
    for (index, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Arm(arm) if targets_lead == Some(true) => {
                pairs.push((Some(arm.clone()), last.clone()))
            }
            Piece::Arm(arm) => pairs.push((Some(arm.clone()), None)),
            Piece::Target(target, _) => {
                last = Some(target.clone());
                let mut waiting = pairs.iter_mut().filter(|(_, aimed)| aimed.is_none()).peekable();
                let next = pieces[index + 1..].iter().find(|piece| !matches!(piece, Piece::Comma));
                let arms_follow = targets_lead == Some(true) && matches!(next, Some(Piece::Arm(_)));
                if waiting.peek().is_some() {
                    waiting.for_each(|(_, aimed)| aimed.clone_from(&last));
                } else if !arms_follow {
                    pairs.push((None, last.clone()));
                }
            }
            Piece::Slots(_) | Piece::Comma => {}
        }
    }
    // Weapons after the last target are for it too.
    pairs
        .iter_mut()
        .filter(|(_, aimed)| aimed.is_none())
        .for_each(|(_, aimed)| aimed.clone_from(&last));
    if pairs.is_empty() {
        pairs.push((None, None));
    }
    pairs
}

fn slots(word: &str) -> Option<usize> {
    match word.to_ascii_lowercase().strip_suffix("d20")? {
        "" => Some(1),
        count => count.bytes().all(|it| it.is_ascii_digit()).then(|| count.parse().ok())?,
    }
}
