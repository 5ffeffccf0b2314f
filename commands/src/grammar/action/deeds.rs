//! An action of a system file: `GEAR-OR-ACTION [TARGET, …] [STAT] [N] [OPTION …]`, in any order.

use std::cell::LazyCell;

use volley_rules::internal::{Deed, Extras};
use volley_rules::{Fit, Game, Names, Refusal, Strike, Unit, UnitId, Verb, Viewer, fold};

use super::verbs::choose;
use super::{MAX_MODIFIER, Phrase, Timing};
use crate::error::refuse;
use crate::grammar::groups;
use crate::names::{ATTACK, CAST, CHECK, CommandName, DO, REACT, USE};
use crate::table::sight;
use crate::text::{first_word, starts_as_dice};

/// The most words of one action. Each is looked up among all its names.
const MAX_WORDS: usize = 400;

/// The most units among whose deeds a name is looked for, when no unit is known to act.
const MOST_SEARCHED: usize = 25;

/// What some words can be. Of two that fit equally well, the later is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Stat,
    Target,
    Option,
    Deed,
}

#[derive(Default)]
pub(super) struct Reading {
    pub(super) deed: Option<usize>,
    pub(super) targets: Vec<UnitId>,
    pub(super) extras: Extras,
}

/// The gear or action of a system file with whose whole name `text` starts, among those of the
/// units that `viewer` knows.
pub(crate) fn deed_named(game: &Game, viewer: &Viewer, text: &str) -> Option<Deed> {
    let typed = game.rules().is_from_file().then(|| fold(text))?;
    let known = sight::units(game, viewer).into_iter().filter(|it| it.is_known_to(viewer));
    let mut deeds = known.take(MOST_SEARCHED).filter_map(|unit| game.deeds(unit)).flatten();
    deeds.find(|deed| starts_with_deed(&typed, deed))
}

/// The command and text of a line that starts with some gear or an action, as `dodge` does, or that
/// casts one which is no attack.
pub(crate) fn split_deed<'l>(
    line: &'l str,
    game: &Game,
    viewer: &Viewer,
) -> Option<(CommandName, &'l str)> {
    let words = line.trim().trim_start_matches('/');
    let (text, is_cast) = match first_word(words) {
        (word, spell) if word.eq_ignore_ascii_case(CAST) => (spell, true),
        _ if CommandName::split_in_full(words).is_some() => return None,
        _ => (words, false),
    };
    deed_named(game, viewer, text).filter(|it| !(is_cast && it.is_for_foes)).map(|_| (DO, text))
}

/// Whether some folded words start with the whole of a deed's id or name.
fn starts_with_deed(typed: &str, deed: &Deed) -> bool {
    let follows = |name: &String| typed.strip_prefix(&fold(name));
    [&deed.id, &deed.name]
        .into_iter()
        .filter_map(follows)
        .any(|it| it.is_empty() || it.starts_with(' '))
}

impl Phrase<'_> {
    /// Reads all that is left. `deeds` are all that `actor` has.
    pub(super) fn deed(
        &mut self,
        game: &Game,
        actor: &Unit,
        deeds: Vec<Deed>,
        timing: Timing,
    ) -> Result<Verb, Refusal> {
        let deeds = self.fitting(game, actor, deeds)?;
        let mut names = Names::new(if self.command == USE { "gear" } else { "gear or action" });
        deeds.iter().enumerate().for_each(|(index, deed)| names.push(index, &deed.name, &deed.id));
        let mut reading =
            Reading { deed: (self.command == CHECK).then_some(0), ..Reading::default() };
        if [DO, USE].contains(&self.command) {
            if self.rest.is_empty() {
                let ids = names.filter_map(|index| Some(deeds[index].id.clone()));
                let lines = deeds
                    .iter()
                    .take(10)
                    .map(|deed| self.command.with(format!("{} {}", deed.id, self.text).trim()));
                return Err(lines.fold(choose("Name one", &ids), Refusal::with_example));
            }
            self.rest.skip_article(&names);
            reading.deed = Some(self.rest.name(&names, 0)?.0);
        }
        self.read_parts(game, actor, (&deeds, &names), &mut reading)?;
        self.aim_by_number(game, actor, &mut reading);

        let Reading { deed: named, mut targets, extras } = reading;
        let deed = &deeds[named.unwrap_or(0)];
        if targets.is_empty() && deed.needs_target {
            targets.push(match (deed.is_for_foes, timing) {
                (false, _) => actor.id(),
                (true, Timing::Later) => Self::nearest_foe(game, actor),
                (true, Timing::Now) => self.only_foe(&game.foes(actor)).map_err(|why| {
                    let all = (deed.targets > 1).then(|| DO.with(format!("{} all foes", deed.id)));
                    let lines = all.into_iter().chain(why.example_lines().iter().cloned());
                    lines.fold(Refusal::new(why.reason().clone()), Refusal::with_example)
                })?,
            });
        }
        let action = deed.action(game, actor, &targets, extras);
        self.clauses.extras = action.extras;
        Ok(match (action.verb, named, &targets[..]) {
            (Verb::Attack(_), None, [only]) => Verb::Attack(vec![Strike::new(None, *only)]),
            (verb, ..) => verb,
        })
    }

    /// Those of a unit's deeds that this command takes. There is at least one.
    fn fitting(
        &self,
        game: &Game,
        actor: &Unit,
        mut deeds: Vec<Deed>,
    ) -> Result<Vec<Deed>, Refusal> {
        let first = if self.command == CHECK { CHECK.as_str() } else { self.rest.text_of(0..1) };
        let folded = fold(first);
        let is_named = |deed: &Deed| fold(&deed.id) == folded;
        let typed = if self.command == CHECK { folded.clone() } else { fold(self.rest.text()) };
        let other = deeds.iter().find(|it| starts_with_deed(&typed, it)).map(|it| it.name.clone());
        // After `/check`, a word such as `save` may yet name another action that takes a stat.
        let has_checks = self.command == CHECK && deeds.iter().any(is_named);
        deeds.sort_by_key(|deed| has_checks && !is_named(deed));
        deeds.retain(|deed| match self.command {
            ATTACK => deed.is_for_foes,
            USE => deed.is_gear,
            CHECK => has_checks && (is_named(deed) || deed.takes_stat),
            _ => true,
        });
        let begins_name = |deed: &Deed| fold(&deed.name).split(' ').next() == Some(&folded);
        let is_known = deeds.iter().any(|deed| is_named(deed) || begins_name(deed))
            || self.units.best(first).is_some_and(|(fit, _)| fit >= Fit::Word);
        match (other, self.command) {
            (Some(name), _) if !is_known => {
                Err(Refusal::new(format!("{name} is taken with {DO}."))
                    .with_example(DO.with(self.text)))
            }
            (None, _) if !is_known && game.is_gear_action(first) => {
                refuse!("“{first}” is done only through gear. Name the gear instead.")
            }
            (None, _) if !is_known && self.names_reaction(game, actor, &deeds) => {
                let reason = format!(
                    "“{first}” is a reaction. It is taken by itself when it helps, or with {REACT}."
                );
                Err(Refusal::new(reason).with_example(REACT.with(self.text)))
            }
            _ if !deeds.is_empty() => Ok(deeds),
            (_, ATTACK) => refuse!("{} has nothing to attack with.", actor.name()),
            (_, USE) => refuse!("{} has no gear to use.", actor.name()),
            (_, CHECK) => refuse!("{} has no checks.", game.rules().title()),
            _ => refuse!("{} has no action.", actor.name()),
        }
    }

    fn read_parts(
        &mut self,
        game: &Game,
        actor: &Unit,
        (deeds, names): (&[Deed], &Names<usize>),
        reading: &mut Reading,
    ) -> Result<(), Refusal> {
        if self.rest.len() > MAX_WORDS {
            refuse!("An action has at most {MAX_WORDS} words.");
        }
        let mut options = Names::new("option");
        game.rules().action_options().for_each(|it| options.push(it.to_owned(), it, it));
        // Most lines name none.
        let stats = LazyCell::new(|| actor.number_names());
        while let Some(word) = self.rest.first().cloned() {
            let deed = reading.deed.map(|index| &deeds[index]);
            let has_room = deed.is_none_or(|deed| reading.targets.len() < deed.targets);
            let fit = |part: Part, found: Option<(usize, Fit)>| found.map(|found| (found, part));
            let unit = fit(Part::Target, self.rest.longest(&self.units, 0, usize::MAX));
            let thing = deed.is_none().then(|| self.rest.longest(names, 0, usize::MAX)).flatten();
            let option = fit(Part::Option, self.rest.longest(&options, 0, usize::MAX));
            let mut best = fit(Part::Deed, thing).max(option).max(unit.filter(|_| has_room));
            let is_whole =
                |best: Option<((usize, Fit), Part)>| best.is_some_and(|it| it.0.1 == Fit::Exact);
            if !is_whole(best) && reading.extras.stat.is_none() && !word.is_numeric() {
                let stat = fit(Part::Stat, self.rest.longest(&stats, 0, usize::MAX));
                // Where it would change nothing, only a stat's whole name is taken for one.
                best = best
                    .max(stat.filter(|_| is_whole(stat) || deed.is_some_and(|it| it.takes_stat)));
            }
            if !is_whole(best) && self.read_other(game, actor, reading)? {
                continue;
            }
            // In `3 harm` and `+1 forward` the word says what the number is, and is not rolled.
            let before = self.text[..word.span.start].split_whitespace().next_back();
            let is_label = before.is_some_and(|it| {
                it.starts_with(['+', '-'])
                    || reading.extras.goal.is_some_and(|goal| goal.to_string() == it)
            });
            if let Some(((length, _), Part::Stat)) =
                best.filter(|_| is_label && deed.is_none_or(|it| it.is_for_foes))
            {
                self.rest.take(length);
                continue;
            }
            // An option may be short for what is typed, as `adv` is for `advantage`.
            let is_short = |it: &&str| it.len() > 2 && fold(word.text).starts_with(*it);
            let short = || game.rules().action_options().filter(is_short).max_by_key(|it| it.len());
            if let Some(option) = best.or(unit).is_none().then(short).flatten() {
                reading.extras.options.push(option.to_owned());
                self.rest.take(1);
                continue;
            }
            if best.or(unit).is_none() && self.guess(game, actor, deeds, reading) {
                continue;
            }
            // One target too many is refused by the rules, which say how many there may be.
            let Some(((length, _), part)) = best.or(unit) else {
                let typed = self.rest.take(self.rest.slip_length(&self.units, usize::MAX));
                let mut known: Names<String> = Names::new(match deed {
                    Some(deed) if deed.takes_stat && !has_room => "stat",
                    Some(_) => "target or option",
                    None => "weapon or target",
                });
                let mut add = |label: &str, id: &str| known.add(label.to_owned(), label, id);
                self.units.iter().filter(|_| has_room).for_each(|(_, label, id)| add(label, id));
                names.iter().filter(|_| deed.is_none()).for_each(|(_, label, id)| add(label, id));
                let stats = stats.iter().filter(|_| deed.is_some_and(|deed| deed.takes_stat));
                options.iter().chain(stats).for_each(|(_, label, id)| add(label, id));
                return Err(known.unknown(typed.text()));
            };
            let typed = self.rest.take(length);
            match part {
                Part::Deed => reading.deed = Some(names.pick(typed.text())?),
                Part::Option => reading.extras.options.push(options.pick(typed.text())?),
                Part::Stat => reading.extras.stat = Some(stats.pick(typed.text())?),
                Part::Target => {
                    let is_likely = |id: &UnitId| {
                        let unit = game.unit(*id).ok().filter(|it| it.is_active());
                        unit.map(|it| it.side() != actor.side())
                            == Some(deed.is_none_or(|deed| deed.is_for_foes))
                    };
                    let unit = self.units.pick_preferring(typed.text(), is_likely)?;
                    self.named.push((typed.span(), unit));
                    reading.targets.push(unit);
                }
            }
        }
        Ok(())
    }

    /// Takes off a number, a group of units or a word that only joins others, if one comes next.
    fn read_other(
        &mut self,
        game: &Game,
        actor: &Unit,
        reading: &mut Reading,
    ) -> Result<bool, Refusal> {
        let word = self.rest[0].clone();
        if word.is_filler()
            || word.is_any(&[",", "=", "the", "my", "vs", "dc", "from", "using", "against"])
        {
            self.rest.take(1);
        } else if game.rules().is_freeform() && starts_as_dice(word.text) {
            if reading.extras.dice.replace(word.text.to_owned()).is_some() {
                refuse!("An action takes one roll, written without spaces, such as 1d8+1d6.");
            }
            self.rest.take(1);
        } else if word.is_numeric() {
            // As in `at 3rd level`.
            let digits = ["st", "nd", "rd", "th"].iter().find_map(|it| word.text.strip_suffix(it));
            let goal = digits
                .unwrap_or(word.text)
                .parse::<i64>()
                .ok()
                .filter(|goal| *goal <= MAX_MODIFIER);
            if goal.is_none() || std::mem::replace(&mut reading.extras.goal, goal).is_some() {
                refuse!(
                    "An action takes one whole number, up to {MAX_MODIFIER}, and any +N or -N."
                );
            }
            self.rest.take(1);
        } else if groups::starts(&self.rest, &self.units) {
            reading.targets.extend(groups::targets(game, actor, &mut self.rest)?);
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}
