//! `nearest`, `weakest` and `strongest`, which become names for as long as their line is read.

use volley_rules::internal::Mark;
use volley_rules::{Aim, Game, Names, Refusal, Unit, UnitId, Viewer, fold};

use super::{Phrase, Timing};
use crate::grammar::{Words, groups};
use crate::names::{ATTACK, CHECK, LOOT, MOVE, SUPPORT, USE};
use crate::table::sight;

/// The words that may follow a mark, and leave out no one.
const ANYONE: [&str; 5] = ["enemy", "foe", "one", "target", "opponent"];

impl Phrase<'_> {
    /// Makes each mark in the line a name of the unit that it picks now, and gives where they
    /// stand. A stored line keeps those words, and picks again when it runs.
    pub(super) fn name_marks(
        &mut self,
        game: &Game,
        actor: &Unit,
        timing: Timing,
    ) -> Result<Vec<usize>, Refusal> {
        let mut places = Vec::new();
        if !may_have_marks(self.text) || [CHECK, LOOT].contains(&self.command) {
            return Ok(places);
        }
        let words = Words::new(self.text);
        let spellings = Mark::ALL.map(|it| (it.word(), it)).into_iter();
        for (word, mark) in spellings.chain([("closest", Mark::Nearest)]) {
            let Some(first) = words.iter().position(|it| it.is(word)) else { continue };
            if self.is_a_name(word, game, actor) {
                continue;
            }
            let units = match self.is_for_friend(&words, first, game, actor) {
                true => friends(game, actor, mark),
                false => game.foes(actor),
            };
            let viewer = self.knowledge.clone().unwrap_or_else(|| actor.player_view());
            let pick = |units: Vec<&Unit>| match mark.pick(actor, units, &viewer) {
                Some(unit) => Ok(unit.id()),
                None if timing == Timing::Later => Ok(actor.id()),
                None => {
                    Err(Refusal::new(format!("There is no one on the field to be the {word}.")))
                }
            };
            let noun = words.get(first + 1).filter(|it| !it.quoted).map(|it| fold(it.text));
            let phrase = noun.and_then(|noun| Some((among(&noun, &units, game, timing)?, noun)));
            if let Some((units, noun)) = phrase {
                let phrase = format!("{word} {noun}");
                self.units.push(pick(units)?, &phrase, &phrase);
            }
            self.units.push(pick(units)?, word, word);
            places.extend(words.iter().filter(|it| it.is(word)).map(|it| it.span.start));
        }
        Ok(places)
    }

    /// Makes `me` a name of the unit that acts. Without `on` before it, it may begin a weapon's.
    pub(super) fn name_oneself(&mut self, game: &Game, actor: &Unit) {
        for (index, word) in self.rest.iter().enumerate() {
            let is_aimed = || index > 0 && self.rest[index - 1].is_any(&["on", "at"]);
            let is_free = || self.units.best(word.text).is_none();
            if word.is_any(&["me", "myself", "self"])
                && (is_aimed() && is_free() || !self.is_a_name(word.text, game, actor))
            {
                self.units.push(actor.id(), word.text, word.text);
                return;
            }
        }
    }

    /// Each unit that an order could mean without naming it.
    pub(crate) fn unnamed_targets(
        line: &str,
        game: &Game,
        actor: &Unit,
        knowledge: Option<Viewer>,
    ) -> Vec<UnitId> {
        if !may_have_marks(line) {
            return vec![Self::nearest_foe(game, actor)];
        }
        let viewer = knowledge.unwrap_or_else(|| actor.player_view());
        let picks = Mark::ALL.into_iter().flat_map(|mark| {
            [game.foes(actor), friends(game, actor, mark)].map(|it| mark.pick(actor, it, &viewer))
        });
        picks.map(|unit| unit.unwrap_or(actor).id()).collect()
    }

    /// What an order with no target means. With no foe yet, the unit itself holds the place.
    pub(super) fn nearest_foe(game: &Game, actor: &Unit) -> UnitId {
        Mark::Nearest.pick(actor, game.foes(actor), &Viewer::Public).unwrap_or(actor).id()
    }

    fn is_a_name(&self, word: &str, game: &Game, actor: &Unit) -> bool {
        self.units.best(word).is_some() || game.blockable_names(actor).best(word).is_some()
    }

    /// Whether the mark at `index` is whom something helps. No one means to heal the weakest foe.
    fn is_for_friend(&self, words: &Words<'_>, index: usize, game: &Game, actor: &Unit) -> bool {
        let is_lent = index > 1
            && words[index - 1].is("on")
            && words[..index].iter().any(|word| word.is("using"));
        if is_lent || [USE, SUPPORT, MOVE].contains(&self.command) {
            return self.command != MOVE;
        }
        let mut arms = Names::new("weapon");
        let all = game.arms(actor);
        all.iter().enumerate().for_each(|(index, arm)| arms.push(index, &arm.name, &arm.id));
        // An attack's weapon may come anywhere, and any other action is named first.
        let starts = 0..if self.command == ATTACK { words.len() } else { 1 };
        let mut named = starts.filter_map(|start| {
            let (length, _) = words.longest(&arms, start, usize::MAX)?;
            arms.best(words.text_of(start..start + length))?.1.pop()
        });
        named.next().is_some_and(|arm| all[arm].aim == Aim::Friend)
    }
}

/// Each of them ends so, and few lines have any.
fn may_have_marks(text: &str) -> bool {
    text.as_bytes().windows(3).any(|it| it.eq_ignore_ascii_case(b"est"))
}

/// A unit is its own weakest friend, but not its nearest.
fn friends<'g>(game: &'g Game, actor: &Unit, mark: Mark) -> Vec<&'g Unit> {
    let side = game.arrivals().iter().filter(|it| it.side() == actor.side() && it.is_active());
    side.filter(|it| mark != Mark::Nearest || it.id() != actor.id()).collect()
}

/// Those of `units` that the `goblin` of `weakest goblin` leaves, if it is a word for units. An
/// order whose kind has all fallen goes on to the rest.
fn among<'g>(noun: &str, units: &[&'g Unit], game: &Game, timing: Timing) -> Option<Vec<&'g Unit>> {
    let is_of_kind = |unit: &&Unit| groups::is_kind(noun, groups::kind(unit));
    let those: Vec<&Unit> = units.iter().copied().filter(is_of_kind).collect();
    let have_fallen = || {
        let field = sight::units(game, &Viewer::Public);
        field.into_iter().filter(is_of_kind).any(|unit| !unit.is_active())
    };
    match those.is_empty() {
        false => Some(those),
        true if ANYONE.contains(&noun) => Some(units.to_vec()),
        true if !have_fallen() => None,
        true => Some(if timing == Timing::Later { units.to_vec() } else { those }),
    }
}
