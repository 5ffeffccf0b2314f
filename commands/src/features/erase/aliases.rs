//! Telling a name that means only its member from one that the game or the table uses too.

use std::cell::OnceCell;
use std::collections::HashSet;

use volley_rules::Viewer;

use crate::context::Context;
use crate::error::Result;
use crate::table::traces::{Alias, Traces, has_phrase};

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
    /// Adds those of the member's `names` that are new to `traces`, as what they are at this table.
    pub(super) fn add_aliases(
        &self,
        cx: &Context<'_>,
        traces: &mut Traces,
        names: &[String],
    ) -> Result<()> {
        let mut names = names.to_vec();
        names.retain(|name| traces.aliases.iter().all(|alias| alias.name != *name));
        if names.is_empty() {
            return Ok(());
        }
        let member = &traces.member;
        let profiles = cx.profiles()?;
        let people = profiles.iter().filter(|it| it.id != *member).map(|it| it.name.as_str());
        // If a unit in reserve counted, what became of a name would give that unit away.
        let units = cx
            .game()
            .with_bench()
            .filter(|unit| unit.is_seen_by(&Viewer::Public) && !traces.units.contains(&unit.id()));
        let others: Vec<&str> = people.chain(units.map(|unit| unit.name())).collect();
        let alias = |name: &String| Alias {
            name: name.clone(),
            is_distinctive: self.lacks(cx, name) && !others.iter().any(|it| has_phrase(it, name)),
        };
        traces.aliases.extend(names.iter().map(alias));
        Ok(())
    }

    /// Whether `name` has a word that is none of the game's, and is not dice.
    fn lacks(&self, cx: &Context<'_>, name: &str) -> bool {
        let known = self.0.get_or_init(|| {
            let packs = cx.packs.sources.iter().map(|source| source.text.as_str());
            let commands = cx.descriptions.iter().flat_map(|it| [it.name.as_str(), it.summary]);
            packs.chain(commands).chain([IN_RESULTS]).flat_map(words).collect()
        });
        // `Mage42` is no word of the game although `mage` is, but `4d6kh3` is dice.
        let is_new = |word: &str| {
            let shortest = if word.contains(char::is_numeric) { 3 } else { 2 };
            word.split(char::is_numeric).any(|letters| letters.len() >= shortest)
                && !known.contains(word)
        };
        words(name).any(|word| is_new(&word)) && !has_phrase(name, ROLLED)
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase)
}
