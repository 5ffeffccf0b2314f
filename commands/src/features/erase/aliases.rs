//! Telling a name that means only its member from one that the game or the table uses too.

use std::cell::OnceCell;
use std::collections::HashSet;

use volley_rules::{MemberId, Viewer};

use crate::context::Context;
use crate::error::Result;
use crate::table::traces::{Alias, has_phrase};

/// The word after which a line's entered dice stand, which an export is verified by.
const ROLLED: &str = "rolled";

/// Words of results that no pack need have.
const IN_RESULTS: &str = "someone hit hits miss misses crit critical fumble success failure victory \
    defeat down out round turn rolls dice total damage heals undone amends entry seed hash clock \
    vote votes wins tie secret reminder paused orders enemies players";

/// The words of the built-in packs, the commands and their results.
#[derive(Default)]
pub(super) struct Vocabulary(OnceCell<HashSet<String>>);

impl Vocabulary {
    /// What each of a member's names is at the table of `cx`.
    pub(super) fn aliases(
        &self,
        cx: &Context<'_>,
        member: &MemberId,
        names: &[String],
    ) -> Result<Vec<Alias>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let profiles = cx.profiles()?;
        let people = profiles.iter().filter(|it| it.id != *member).map(|it| it.name.as_str());
        // If a unit in reserve counted, what became of a name would give that unit away.
        let units = cx
            .game()
            .with_bench()
            .filter(|unit| unit.is_seen_by(&Viewer::Public) && unit.owner() != Some(member));
        let others: Vec<&str> = people.chain(units.map(|unit| unit.name())).collect();
        let alias = |name: &String| Alias {
            name: name.clone(),
            is_distinctive: self.lacks(cx, name) && !others.iter().any(|it| has_phrase(it, name)),
        };
        Ok(names.iter().map(alias).collect())
    }

    /// Whether `name` has a word that is none of the game's, and too long to be dice.
    fn lacks(&self, cx: &Context<'_>, name: &str) -> bool {
        let known = self.0.get_or_init(|| {
            let packs = cx.packs.sources.iter().map(|source| source.text.as_str());
            let commands = cx.descriptions.iter().flat_map(|it| [it.name.as_str(), it.summary]);
            packs.chain(commands).chain([IN_RESULTS]).flat_map(words).collect()
        });
        // `d20` has only short words, and `Mage42` is no word of the game although `mage` is.
        let is_new = |word: &str| {
            word.chars().filter(|it| it.is_alphabetic()).map(char::len_utf8).sum::<usize>() >= 3
                && !known.contains(word)
        };
        words(name).any(|word| is_new(&word)) && !has_phrase(name, ROLLED)
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase)
}
