//! What each action makes of the words that its clauses leave.

use volley_rules::internal::unit_of_length;
use volley_rules::{Aim, Fit, Game, Heading, Names, Refusal, Strike, Unit, UnitId, Usage, Verb};

use super::MAX_MODIFIER;
use super::{Phrase, Timing};
use crate::error::refuse;
use crate::grammar::attack::{self, Piece, Vocabulary};
use crate::grammar::{groups, prose};
use crate::names::{ATTACK, CHECK, DO, DONE, FLEE, LOOT, MOVE, REST, SHIELDS, SUPPORT, USE};
use crate::text::excerpt;

impl Phrase<'_> {
    pub(super) fn verb(
        &mut self,
        game: &Game,
        actor: &Unit,
        timing: Timing,
    ) -> Result<Verb, Refusal> {
        let is_deed = [ATTACK, USE, CHECK, DO].contains(&self.command);
        if let Some(deeds) = is_deed.then(|| game.deeds(actor)).flatten() {
            return self.deed(game, actor, deeds, timing);
        }
        match self.command {
            DO => refuse!(
                "{DO} is for games from a system file, and {} is none.",
                game.rules().title()
            ),
            ATTACK => self.attack(game, actor, timing),
            USE => self.usage(game, actor),
            CHECK => self.check(),
            LOOT => self.loot(game, actor),
            MOVE => self.heading(game, actor, timing).map(Verb::Move),
            SHIELDS => Ok(Verb::Shields),
            SUPPORT => Ok(Verb::Support),
            REST => Ok(Verb::Rest),
            DONE => Ok(Verb::Done),
            FLEE => Ok(Verb::Flee),
            other => refuse!("{other} is not a unit's action."),
        }
    }

    fn attack(&mut self, game: &Game, actor: &Unit, timing: Timing) -> Result<Verb, Refusal> {
        let arms = game.arms(actor);
        let mut names = Names::new("weapon");
        arms.iter().for_each(|arm| names.add(arm.id.clone(), &arm.name, &arm.id));
        // An ability that is named in full is being used, with or without the word.
        let things = game.usable_names(actor);
        for index in (0..self.rest.len()).rev() {
            let fit = |names: &Names<String>| self.rest.longest(names, index, usize::MAX);
            let rival = || fit(&names).max(self.rest.longest(&self.units, index, usize::MAX));
            if let Some(thing @ (length, Fit::Exact)) = fit(&things)
                && Some(thing) > rival()
            {
                let id = things.pick(self.rest.cut(index..index + length).text())?;
                self.clauses.using.insert(0, Usage::new(&id, None));
            }
        }
        let group = self.take_group(game, actor, &names)?;
        let foes = game.foes(actor);
        let likely = |unit: &UnitId| foes.iter().any(|foe| foe.id() == *unit);
        let vocabulary = Vocabulary { arms: &names, targets: &self.units, likely: &likely };
        let mut reading = vocabulary.read(self.rest.take(usize::MAX));
        if let Some(fault) = reading.fault {
            return Err(fault);
        }
        let mut slots: Vec<usize> = Vec::new();
        for piece in &reading.pieces {
            match piece {
                Piece::Target(unit, span) => self.named.push((span.clone(), *unit)),
                Piece::Slots(count) => slots.push(*count),
                _ => {}
            }
        }
        // A stored line keeps a group's words, and picks its units again when it runs.
        reading.pieces.extend(group.into_iter().map(|unit| Piece::Target(unit, 0..0)));
        let mut strikes: Vec<Strike> = Vec::new();
        for (id, target) in attack::pair(&reading.pieces) {
            let aim = arms
                .iter()
                .find(|arm| id.as_ref().is_none_or(|id| *id == arm.id))
                .map(|arm| arm.aim);
            let target = match (aim, target) {
                (Some(Aim::Oneself), _) if id.is_some() => actor.id(),
                (_, Some(target)) => target,
                (Some(Aim::Friend), None) => actor.id(),
                (_, None) if timing == Timing::Later => Self::nearest_foe(game, actor),
                (_, None) => self.only_foe(&foes)?,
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

    /// Takes out `all goblins`, wherever it stands, unless a weapon is named so.
    fn take_group(
        &mut self,
        game: &Game,
        actor: &Unit,
        arms: &Names<String>,
    ) -> Result<Vec<UnitId>, Refusal> {
        let leads = |index: &usize| {
            groups::is_lead(&self.rest[*index])
                && self.rest.longest(arms, *index, usize::MAX).is_none_or(|it| it.1 < Fit::Word)
        };
        let Some(index) = (0..self.rest.len()).find(leads) else { return Ok(Vec::new()) };
        let mut tail = self.rest.cut(index..usize::MAX);
        let units = match groups::starts(&tail, &self.units) {
            true => groups::targets(game, actor, &mut tail)?,
            false => Vec::new(),
        };
        self.rest.append(tail);
        Ok(units)
    }

    pub(super) fn only_foe(&self, foes: &[&Unit]) -> Result<UnitId, Refusal> {
        match foes {
            [only] => Ok(only.id()),
            [] => refuse!("There is no one to attack yet."),
            _ => {
                let names: Vec<&str> = foes.iter().take(10).map(|foe| foe.name()).collect();
                let refusal = Refusal::new(format!("Name a target: {}.", names.join(", ")));
                let line =
                    |foe: &&Unit| match (self.command, self.text.split_at(prose::start(self.text)))
                    {
                        (ATTACK, _) => {
                            format!("{ATTACK} {} {}", foe.id(), self.text).trim().to_owned()
                        }
                        (command, (words, story)) => {
                            format!("{command} {words} {} {story}", foe.id()).trim().to_owned()
                        }
                    };
                Err(foes.iter().take(10).map(line).fold(refusal, Refusal::with_example))
            }
        }
    }

    fn usage(&mut self, game: &Game, actor: &Unit) -> Result<Verb, Refusal> {
        let things = game.usable_names(actor);
        if things.iter().next().is_none() {
            refuse!("{} has no ability or item to use.", actor.name());
        }
        if self.rest.is_empty() {
            let lines = things.iter().map(|(id, ..)| format!("{USE} {id}"));
            return Err(lines.fold(choose("Name what to use", &things), Refusal::with_example));
        }
        self.rest.skip_article(&things);
        let (id, _) = self.rest.name(&things, 0)?;
        let on = (!self.rest.is_empty()).then(|| self.unit()).transpose()?;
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

    fn loot(&mut self, game: &Game, actor: &Unit) -> Result<Verb, Refusal> {
        let rewards = game.reward_names(actor);
        if rewards.iter().next().is_none() {
            // The system says why there is none.
            return Ok(Verb::Loot(self.rest.take(usize::MAX).text().to_owned(), None));
        }
        if self.rest.is_empty() {
            let lines = rewards.iter().map(|(id, ..)| format!("{LOOT} {id} as {}", actor.id()));
            return Err(
                lines.fold(choose("Name the reward to take", &rewards), Refusal::with_example)
            );
        }
        let (reward, _) = self.rest.name(&rewards, 0)?;
        let gear = game.gear_names(actor);
        let on = (!self.rest.is_empty()).then(|| self.rest.name(&gear, 0)).transpose()?;
        Ok(Verb::Loot(reward, on.map(|(id, _)| id)))
    }

    fn heading(&mut self, game: &Game, actor: &Unit, timing: Timing) -> Result<Heading, Refusal> {
        let is_named = self.rest.longest(&self.units, 0, usize::MAX).is_some();
        let is_back = !is_named && self.rest.eat(&["back"]);
        let is_closer = !is_named && !is_back && self.rest.eat(&["closer"]);
        let away = self.rest.eat(&["away"]) || is_back;
        let is_directed = self.rest.eat(&["toward", "towards", "from"]) || away || is_closer;
        self.rest.eat(&["to"]);
        // A number with its unit is a distance, though a copy may have that number.
        let measure = self.rest.windows(2).position(|pair| {
            pair[0].is_numeric() && !pair[1].quoted && unit_of_length(pair[1].text).is_some()
        });
        let is_point = self.rest.first().is_some_and(|word| word.is_numeric())
            && self.rest.len() > 1
            && self
                .rest
                .iter()
                .all(|it| it.is_numeric() || it.is(",") || unit_of_length(it.text).is_some());
        if is_point && !away {
            let mut point = String::new();
            for word in self.rest.take(usize::MAX).iter().filter(|it| !it.is(",")) {
                point.extend((word.is_numeric() && !point.is_empty()).then_some(','));
                point += word.text;
            }
            return Ok(Heading::To(game.measure().position(&point)?));
        }
        let leads = self.rest.first().is_some_and(|word| word.is_numeric());
        let measure = measure.map(|at| at..at + 2).or(leads.then_some(0..1));
        let measured = measure.map(|range| self.rest.cut(range));
        let away = away || leads && self.rest.eat(&["away"]);
        let is_aimed = self.rest.eat(&["toward", "towards", "to", "from"]);
        let is_bare = self.rest.is_empty() && (is_directed || away || is_aimed || !leads);
        let has_foe = (is_back || is_closer) && !game.foes(actor).is_empty();
        let means_nearest = is_bare && (timing == Timing::Later || has_foe);
        if !means_nearest && (self.rest.is_empty() || leads && !is_aimed) {
            refuse!("Say where to move: X,Y in metres, or toward or away from a unit.");
        }
        let unit = if means_nearest { Self::nearest_foe(game, actor) } else { self.unit()? };
        self.rest.eat(&["by"]);
        let typed = measured.unwrap_or_else(|| self.rest.take(1));
        let distance = match game.measure().length(typed.text()) {
            None if !typed.is_empty() => {
                refuse!("“{}” is not a distance, such as 5, 30 ft or 2 km.", excerpt(typed.text()))
            }
            metres => metres,
        };
        Ok(if away { Heading::Away(unit, distance) } else { Heading::Toward(unit, distance) })
    }

    fn unit(&mut self) -> Result<UnitId, Refusal> {
        self.rest.skip_article(&self.units);
        let (unit, typed) = self.rest.name(&self.units, 0)?;
        self.named.push((typed.span(), unit));
        Ok(unit)
    }
}

/// The refusal of a line that names none of `names`.
pub(super) fn choose(request: &str, names: &Names<String>) -> Refusal {
    let ids: Vec<&str> = names.iter().take(10).map(|(.., id)| id).collect();
    Refusal::new(format!("{request}: {}.", ids.join(", ")))
}
