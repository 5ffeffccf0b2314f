//! A unit's action, with its clauses in any order.

use std::ops::Range;

use volley_rules::{
    Action, Aim, Fit, Game, Heading, Names, Refusal, Strike, Unit, UnitId, Usage, Verb, Viewer,
};

use super::Words;
use super::strikes::{self, Piece, Vocabulary};
use crate::refuse;

/// The commands that are a unit's actions.
pub(crate) const VERBS: [&str; 9] =
    ["attack", "shields", "support", "use", "check", "loot", "rest", "move", "done"];
pub(crate) const KEYWORDS: [&str; 5] = ["as", "using", "behind", "lead", "done"];
const MAX_MODIFIER: i64 = 1_000_000;

/// An action's words, with its clauses taken out.
#[derive(Clone)]
pub(crate) struct Phrase<'a> {
    verb: &'a str,
    text: &'a str,
    /// What is left: weapons, targets and the like.
    pub(crate) rest: Words<'a>,
    using: Vec<Words<'a>>,
    /// The unit named with `as`.
    pub(crate) actor: Option<UnitId>,
    clauses: Action,
    /// Each unit that was named, with where.
    pins: Vec<(Range<usize>, UnitId)>,
}

/// An action, ready to be taken.
pub(crate) struct Parsed {
    pub(crate) action: Action,
    /// The line, with an id in place of each unit's name, so that it keeps its meaning.
    pub(crate) pinned: String,
}

impl<'a> Phrase<'a> {
    /// Splits a stored line, which starts with its verb.
    pub(crate) fn of_line(line: &'a str, game: &Game, viewer: &Viewer) -> Result<Self, Refusal> {
        let line = line.trim().trim_start_matches('/');
        let (word, text) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match VERBS.iter().find(|verb| verb.eq_ignore_ascii_case(word)) {
            Some(verb) => Self::new(verb, text, game, viewer),
            None => Err(Names::of_words("unit action", VERBS).unknown(word)),
        }
    }

    pub(crate) fn new(
        verb: &'a str,
        text: &'a str,
        game: &Game,
        viewer: &Viewer,
    ) -> Result<Self, Refusal> {
        let (units, clauses) = (game.unit_names(viewer), Action::new(Verb::Done));
        let (rest, using, pins) = (Words::new(text), Vec::new(), Vec::new());
        let mut phrase = Self { verb, text, rest, using, actor: None, clauses, pins };
        let mut index = 0;
        while let Some(word) = phrase.rest.get(index).cloned() {
            // A unit's whole name may hold a keyword.
            if let Some((length @ 2.., Fit::Exact)) = phrase.rest.longest(&units, index, usize::MAX)
            {
                index += length;
                continue;
            }
            if word.is("as") {
                phrase.take_actor(index, &units)?;
            } else if word.is("using") {
                let later = (index + 1..phrase.rest.len()).find(|later| phrase.ends_using(*later));
                let mut clause = phrase.rest.cut(index..later.unwrap_or(usize::MAX));
                clause.take(1);
                phrase.using.push(clause);
            } else if word.is("rolled") {
                refuse!("“rolled” comes last on the line, followed by the faces of the dice.");
            } else if !phrase.take_simple_clause(index)? {
                index += 1;
            }
        }
        Ok(phrase)
    }

    /// The line as it was typed.
    pub(crate) fn line(&self) -> String {
        format!("{} {}", self.verb, self.text).trim().to_owned()
    }

    /// Resolves the names, for `actor`. With `later`, a target need not exist yet.
    pub(crate) fn resolve(
        mut self,
        game: &Game,
        actor: &Unit,
        viewer: &Viewer,
        later: bool,
    ) -> Result<Parsed, Refusal> {
        let scope = Scope { game, actor, units: game.unit_names(viewer), later };
        for clause in std::mem::take(&mut self.using) {
            self.read_using(clause, &scope)?;
        }
        let verb = match self.verb {
            "attack" => self.attack(&scope)?,
            "use" => self.usage(&scope)?,
            "check" => self.check()?,
            "loot" => self.loot(&scope)?,
            "move" => Verb::Move(self.heading(&scope)?),
            "shields" => Verb::Shields,
            "support" => Verb::Support,
            "rest" => Verb::Rest,
            _ => Verb::Done,
        };
        self.rest.finish()?;
        self.pins.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        let mut text = self.text.to_owned();
        for (span, unit) in &self.pins {
            text.replace_range(span.clone(), &unit.to_string());
        }
        let mut action = self.clauses;
        action.verb = verb;
        Ok(Parsed { action, pinned: format!("{} {text}", self.verb).trim().to_owned() })
    }

    fn take_actor(&mut self, index: usize, units: &Names<UnitId>) -> Result<(), Refusal> {
        let length =
            self.rest.longest(units, index + 1, usize::MAX).map_or(1, |(length, _)| length);
        let mut name = self.rest.cut(index..index + 1 + length);
        name.take(1);
        if name.is_empty() || self.actor.is_some() {
            refuse!("“as” comes once, followed by the unit that acts.");
        }
        let actor = units.pick(name.text())?;
        self.pins.push((name.span(), actor));
        self.actor = Some(actor);
        Ok(())
    }

    fn ends_using(&self, index: usize) -> bool {
        self.rest
            .get(index)
            .is_some_and(|word| word.is_any(&KEYWORDS) || signed(word.text).is_some())
    }

    /// Takes out a modifier, `behind`, `lead` or `done`, if one stands at `index`.
    fn take_simple_clause(&mut self, index: usize) -> Result<bool, Refusal> {
        let (word, next) = (&self.rest[index], self.rest.get(index + 1));
        // A move's numbers are coordinates, and a check's last one may be a skill below zero.
        let is_number = self.verb == "move"
            || self.verb == "check"
                && !self.rest.iter().enumerate().any(|(other, it)| {
                    other != index
                        && it.is_numeric()
                        && (other < index || signed(it.text).is_none())
                })
                && self.rest.iter().any(|it| it.text.contains('/'));
        let spaced =
            next.filter(|_| word.is_any(&["+", "-"])).map(|it| format!("{}{}", word.text, it.text));
        let modifier =
            signed(spaced.as_deref().unwrap_or(word.text)).filter(|_| !word.quoted && !is_number);
        let mut length = 1;
        if let Some(modifier) = modifier {
            self.clauses.modifier = self.clauses.modifier.saturating_add(modifier);
            if self.clauses.modifier.unsigned_abs() > MAX_MODIFIER.unsigned_abs() {
                refuse!("A modifier lies within ±{MAX_MODIFIER}.");
            }
            length += usize::from(spaced.is_some());
        } else if word.is("behind") {
            self.clauses.behind = true;
        } else if word.is("from") && next.is_some_and(|next| next.is("behind")) {
        } else if word.is("lead") {
            self.clauses.lead = true;
        } else if word.is("done") {
            self.clauses.done = true;
        } else {
            return Ok(false);
        }
        self.rest.cut(index..index + length);
        Ok(true)
    }

    /// Reads `A, B on UNIT`. Words that name no ability are handed back, as the attack's own.
    fn read_using(&mut self, mut words: Words<'a>, scope: &Scope<'_>) -> Result<(), Refusal> {
        let things = scope.game.usable_names(scope.actor);
        if words.is_empty() {
            refuse!("“using” is followed by abilities or items, parted by commas.");
        }
        while !words.is_empty() {
            if words.eat(&[",", "and", "with"]) {
                continue;
            }
            let thing = words.longest(&things, 0, usize::MAX);
            let start = usize::from(words.first().is_some_and(|word| word.is_filler()));
            let unit = words.longest(&scope.units, start, usize::MAX);
            if unit.is_some() && (start == 1 || unit > thing) && !self.clauses.using.is_empty() {
                let (unit, typed) = words.name(&scope.units, 0)?;
                let is_ally = scope.game.unit(unit)?.side() == scope.actor.side();
                match self.clauses.using.last_mut().filter(|_| is_ally) {
                    Some(usage) => {
                        *usage = Usage::new(usage.parts().0, Some(unit));
                        self.pins.push((typed.span(), unit));
                    }
                    None => self.rest.append(typed),
                }
            } else {
                self.clauses.using.push(Usage::new(&words.name(&things, 0)?.0, None));
            }
        }
        Ok(())
    }

    fn attack(&mut self, scope: &Scope<'_>) -> Result<Verb, Refusal> {
        let arms = scope.game.arms(scope.actor);
        let mut names = Names::new("weapon");
        arms.iter().for_each(|arm| names.add(arm.id.clone(), &arm.name, &arm.id));
        // An ability that is named in full is being used, with or without the word.
        let things = scope.game.usable_names(scope.actor);
        for index in (0..self.rest.len()).rev() {
            let fit = |names: &Names<String>| self.rest.longest(names, index, usize::MAX);
            let rival = fit(&names).max(self.rest.longest(&scope.units, index, usize::MAX));
            if let Some((length, Fit::Exact)) = fit(&things).filter(|thing| Some(*thing) > rival) {
                let id = things.pick(self.rest.cut(index..index + length).text())?;
                self.clauses.using.insert(0, Usage::new(&id, None));
            }
        }
        let foes = scope.game.foes(scope.actor);
        let likely = |unit: &UnitId| foes.iter().any(|foe| foe.id() == *unit);
        let vocabulary = Vocabulary { arms: &names, targets: &scope.units, likely: &likely };
        let reading = vocabulary.read(self.rest.take(usize::MAX));
        if let Some(fault) = reading.fault {
            return Err(fault);
        }
        let mut slots: Vec<usize> = Vec::new();
        for piece in &reading.pieces {
            match piece {
                Piece::Target(unit, span) => self.pins.push((span.clone(), *unit)),
                Piece::Slots(count) => slots.push(*count),
                _ => {}
            }
        }
        let mut strikes: Vec<Strike> = Vec::new();
        for (id, target) in strikes::pair(&reading.pieces) {
            let aim = arms
                .iter()
                .find(|arm| id.as_ref().is_none_or(|id| *id == arm.id))
                .map(|arm| arm.aim);
            let target = match (aim, target) {
                (Some(Aim::Oneself), _) if id.is_some() => scope.actor.id(),
                (_, Some(target)) => target,
                (Some(Aim::Friend), None) => scope.actor.id(),
                (_, None) => self.only_foe(scope, &foes)?,
            };
            strikes.push(Strike::new(id.as_deref(), target));
        }
        match (slots.as_slice(), strikes.iter().map(Strike::parts).collect::<Vec<_>>().as_slice()) {
            ([], _) => Ok(Verb::Attack(strikes)),
            ([count], [(None, target)]) => Ok(Verb::Slots(*count, *target)),
            _ => refuse!(
                "A volley such as 2d20 takes one target and no weapons. Name weapons to split fire."
            ),
        }
    }

    fn only_foe(&self, scope: &Scope<'_>, foes: &[&Unit]) -> Result<UnitId, Refusal> {
        match foes {
            [only] => Ok(only.id()),
            [] if scope.later => Ok(scope.actor.id()),
            [] => refuse!("There is no one to attack yet."),
            _ => {
                let names: Vec<&str> = foes.iter().take(10).map(|foe| foe.name()).collect();
                let refusal = Refusal::new(format!("Name a target: {}.", names.join(", ")));
                let line =
                    |foe: &&Unit| format!("/attack {} {}", foe.id(), self.text).trim().to_owned();
                Err(foes.iter().take(10).map(line).fold(refusal, Refusal::with_example))
            }
        }
    }

    fn usage(&mut self, scope: &Scope<'_>) -> Result<Verb, Refusal> {
        let things = scope.game.usable_names(scope.actor);
        if things.iter().next().is_none() {
            refuse!("{} has no ability or item to use.", scope.actor.name());
        }
        if self.rest.is_empty() {
            let lines = things.iter().map(|(id, ..)| format!("/use {id}"));
            return Err(lines.fold(Refusal::new("Name what to use."), Refusal::with_example));
        }
        let (id, _) = self.rest.name(&things, 0)?;
        let on = (!self.rest.is_empty()).then(|| self.unit(scope)).transpose()?;
        Ok(Verb::Use(Usage::new(&id, on)))
    }

    fn check(&mut self) -> Result<Verb, Refusal> {
        let is_number = self.rest.last().is_some_and(|word| word.is_numeric());
        let number = self.rest.cut(self.rest.len() - usize::from(is_number)..usize::MAX);
        let number = match number.text().replace(['−', '–'], "-").parse::<i64>() {
            Ok(number) if number.unsigned_abs() <= MAX_MODIFIER.unsigned_abs() => Some(number),
            _ if number.is_empty() => None,
            _ => refuse!("A check takes a whole number within ±{MAX_MODIFIER}."),
        };
        let words = self.rest.take(usize::MAX);
        let words =
            words.iter().filter(|word| !word.is_filler() && !word.is_any(&[",", "vs", "dc", "="]));
        let stats = words.flat_map(|word| word.text.split('/')).filter(|stat| !stat.is_empty());
        let stats: Vec<String> = stats.map(str::to_owned).collect();
        if stats.is_empty() {
            refuse!("Name the stat to check.");
        }
        Ok(Verb::Check(stats, number))
    }

    fn loot(&mut self, scope: &Scope<'_>) -> Result<Verb, Refusal> {
        let rewards = scope.game.reward_names(scope.actor);
        if rewards.iter().next().is_none() {
            // The system says why there is none.
            return Ok(Verb::Loot(self.rest.take(usize::MAX).text().to_owned(), None));
        }
        if self.rest.is_empty() {
            let lines =
                rewards.iter().map(|(id, ..)| format!("/loot {id} as {}", scope.actor.id()));
            return Err(lines.fold(Refusal::new("Name the reward to take."), Refusal::with_example));
        }
        let (reward, _) = self.rest.name(&rewards, 0)?;
        let gear = scope.game.gear_names(scope.actor);
        let on = (!self.rest.is_empty()).then(|| self.rest.name(&gear, 0)).transpose()?;
        Ok(Verb::Loot(reward, on.map(|(id, _)| id)))
    }

    fn heading(&mut self, scope: &Scope<'_>) -> Result<Heading, Refusal> {
        let away = self.rest.eat(&["away"]);
        self.rest.eat(&["toward", "towards", "to", "from"]);
        let is_point =
            self.rest.first().is_some_and(|word| word.is_numeric()) && self.rest.len() > 1;
        if is_point && !away {
            let words = self.rest.take(usize::MAX);
            let numbers: Vec<&str> =
                words.iter().filter(|it| !it.is(",")).map(|it| it.text).collect();
            return Ok(Heading::To(numbers.join(",").parse()?));
        }
        if self.rest.is_empty() || self.rest.first().is_some_and(|word| word.is_numeric()) {
            refuse!("Say where to move: X,Y in metres, or toward or away from a unit.");
        }
        let unit = self.unit(scope)?;
        self.rest.eat(&["by"]);
        self.rest.eat_last(&["m", "metres", "meters"]);
        let typed = self.rest.take(1);
        let distance = match typed.text().trim_end_matches(['m', 'M']).parse::<f64>() {
            Ok(metres) if metres.is_finite() => Some(metres),
            _ if typed.is_empty() => None,
            _ => refuse!("“{}” is not a distance in metres.", crate::excerpt(typed.text())),
        };
        Ok(if away { Heading::Away(unit, distance) } else { Heading::Toward(unit, distance) })
    }

    fn unit(&mut self, scope: &Scope<'_>) -> Result<UnitId, Refusal> {
        let (unit, typed) = self.rest.name(&scope.units, 0)?;
        self.pins.push((typed.span(), unit));
        Ok(unit)
    }
}

/// What the names in an action are looked up in.
struct Scope<'a> {
    game: &'a Game,
    actor: &'a Unit,
    units: Names<UnitId>,
    later: bool,
}

/// The value of `+2` or `-1`.
fn signed(word: &str) -> Option<i64> {
    let digits = word.strip_prefix(['+', '-', '−', '–'])?;
    let plain = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let size = plain.then(|| digits.parse::<i64>().unwrap_or(i64::MAX))?;
    Some(if word.starts_with('+') { size } else { -size })
}

/// Whether a line starts with the name of a unit's action.
pub(crate) fn is_action(line: &str) -> bool {
    let verb = crate::catalogue::first_word(line.trim_start_matches('/')).0;
    VERBS.iter().any(|known| known.eq_ignore_ascii_case(verb))
}
