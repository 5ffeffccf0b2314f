//! Words in a system file's action that name nothing, but can only mean one thing.

use volley_rules::internal::{Deed, numbered};
use volley_rules::{Fit, Game, Unit, UnitId, fold};

use super::Phrase;
use super::deeds::Reading;
use crate::grammar::groups;
use crate::names::CHECK;

/// The fewest letters of the `sword` that stands for a longsword.
const SHORTEST_ENDING: usize = 3;

const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

impl Phrase<'_> {
    /// Takes the next word off, if it can be read so.
    pub(super) fn guess(
        &mut self,
        game: &Game,
        actor: &Unit,
        deeds: &[Deed],
        reading: &mut Reading,
    ) -> bool {
        if let Some(unit) = self.take_ordinal() {
            reading.targets.push(unit);
            return true;
        }
        let (word, chosen) = (fold(self.rest[0].text), reading.deed.map(|index| &deeds[index]));
        let only = |test: &dyn Fn(&Deed) -> bool| {
            let mut fitting = (0..deeds.len()).filter(|index| test(&deeds[*index]));
            fitting.next().filter(|_| fitting.next().is_none())
        };
        let ends_name =
            |it: &Deed| word.len() >= SHORTEST_ENDING && fold(&it.name).ends_with(&word);
        // As in `wisdom save` and `wisdom saving throw`.
        let is_verb =
            |it: &Deed| word == it.id || word == format!("{}ing", it.id.trim_end_matches('e'));
        // As in `potion of healing`.
        let is_said_again =
            |it: &Deed| word == "of" || fold(&it.name).split(' ').any(|it| it == word);
        let is_idle = |it: &Deed| it.takes_stat && ["throw", "roll", "test"].contains(&&*word);
        let kind = |foe: &&Unit| groups::is_kind(&word, groups::kind(foe));
        let foes: Vec<UnitId> = game.foes(actor).into_iter().filter(kind).map(Unit::id).collect();
        match chosen {
            Some(_) if self.command == CHECK && only(&is_verb).is_some() => {
                reading.deed = only(&is_verb)
            }
            Some(deed) if is_said_again(deed) || is_idle(deed) => {}
            // As in `fireball on the goblins`.
            Some(deed) if deed.is_for_foes && deed.targets > 1 && !foes.is_empty() => {
                reading.targets.extend(foes);
            }
            None if only(&ends_name).is_some() => reading.deed = only(&ends_name),
            _ => return false,
        }
        self.rest.take(1);
        true
    }

    /// Takes off `second goblin`, if there is a Goblin 2.
    fn take_ordinal(&mut self) -> Option<UnitId> {
        let (number, _) = (1..).zip(ORDINALS).find(|(_, word)| self.rest[0].is(word))?;
        let unit = self.units.pick(&format!("{} {number}", self.rest.get(1)?.text)).ok()?;
        self.named.push((self.rest.take(2).span(), unit));
        Some(unit)
    }

    /// Makes the lone number of `/attack 2` the foe that has it, where a target must be named.
    pub(super) fn aim_by_number(&self, game: &Game, actor: &Unit, reading: &mut Reading) {
        let is_alone = reading.deed.is_none() && reading.targets.is_empty();
        let Some(goal) = reading.extras.goal.filter(|_| is_alone && !game.rules().is_freeform())
        else {
            return;
        };
        let foes = game.foes(actor);
        let has_it = |foe: &&&Unit| numbered(foe.name()).is_some_and(|it| i64::from(it.1) == goal);
        if let ([foe], 2..) = (&foes.iter().filter(has_it).collect::<Vec<_>>()[..], foes.len()) {
            (reading.targets, reading.extras.goal) = (vec![foe.id()], None);
        }
    }

    /// Whether the first word is a reaction's whole name, and begins none of `deeds`.
    pub(super) fn names_reaction(&self, game: &Game, actor: &Unit, deeds: &[Deed]) -> bool {
        let first = fold(self.rest.text_of(0..1));
        self.command != CHECK
            && game.reaction_names(actor).best(&first).is_some_and(|(fit, _)| fit == Fit::Exact)
            && deeds.iter().all(|deed| !fold(&deed.name).contains(&first))
    }
}
