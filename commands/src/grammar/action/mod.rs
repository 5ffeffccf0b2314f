//! A unit's action, with its clauses in any order.

mod deeds;
mod guesses;
mod marks;
mod verbs;

use std::ops::Range;

use volley_rules::{Action, Fit, Game, Names, Refusal, Unit, UnitId, Usage, Verb, Viewer};

pub(crate) use self::deeds::{deed_named, split_deed};
use super::{Words, prose, rolled};
use crate::error::refuse;
use crate::names::{CHECK, CommandName, MOVE};
use crate::text::first_word;

pub(crate) const KEYWORDS: [&str; 5] = ["as", "using", "behind", "lead", "done"];
const MAX_MODIFIER: i64 = 1_000_000;

/// An action's words, with its clauses taken out.
pub(crate) struct Phrase<'a> {
    command: CommandName,
    text: &'a str,
    /// What is left: weapons, targets and the like.
    pub(crate) rest: Words<'a>,
    using: Vec<Words<'a>>,
    /// The unit named with `as`.
    pub(crate) actor: Option<UnitId>,
    clauses: Action,
    /// The units that the reader knows of.
    units: Names<UnitId>,
    /// Each unit that was named, with where.
    named: Vec<(Range<usize>, UnitId)>,
    /// Whose knowledge `weakest` goes by, where that is not plain from the unit that acts.
    pub(crate) knowledge: Option<Viewer>,
}

/// An action, ready to be taken.
pub(crate) struct Parsed {
    pub(crate) action: Action,
    /// The line, with an id in place of each unit's name, so that it keeps its meaning.
    pub(crate) with_ids: String,
    /// The units that the line names.
    pub(crate) named: Vec<UnitId>,
}

/// When an action is to be taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timing {
    Now,
    /// By orders. Its target need not exist yet, and with none it is the nearest.
    Later,
}

impl<'a> Phrase<'a> {
    /// Splits a line that starts with its command.
    pub(crate) fn of_line(line: &'a str, game: &Game, viewer: &Viewer) -> Result<Self, Refusal> {
        match split_deed(line, game, viewer).or_else(|| CommandName::split(line)) {
            Some((command, text)) if command.is_action() => Self::new(command, text, game, viewer),
            _ => {
                let actions =
                    Names::of_words("unit action", CommandName::actions().map(CommandName::as_str));
                Err(actions.unknown(first_word(line.trim().trim_start_matches('/')).0))
            }
        }
    }

    /// Splits the text that follows an action's command.
    pub(crate) fn new(
        command: CommandName,
        text: &'a str,
        game: &Game,
        viewer: &Viewer,
    ) -> Result<Self, Refusal> {
        let (units, mut clauses) = (game.unit_names(viewer), Action::new(Verb::Done));
        let (words, story) = prose::split(text, &units);
        clauses.prose = story.map(Into::into);
        let (rest, using, named) = (Words::new(words), Vec::new(), Vec::new());
        let mut phrase = Self {
            command,
            units,
            text,
            rest,
            using,
            actor: None,
            clauses,
            named,
            knowledge: None,
        };
        let (mut index, has_phrases) = (0, phrase.units.has_phrases());
        let is_from_file = game.rules().is_from_file();
        while let Some(word) = phrase.rest.get(index).cloned() {
            // A unit's whole name may hold a keyword.
            if has_phrases
                && let Some((length @ 2.., Fit::Exact)) =
                    phrase.rest.longest(&phrase.units, index, usize::MAX)
            {
                index += length;
                continue;
            }
            if word.is("as") {
                phrase.take_actor(index)?;
            } else if is_from_file && word.is_any(&["using", "behind", "lead", "from"]) {
                // A system file may have its own use for these.
                index += 1;
            } else if word.is("using") {
                let later = (index + 1..phrase.rest.len()).find(|later| phrase.ends_using(*later));
                let mut clause = phrase.rest.cut(index..later.unwrap_or(usize::MAX));
                clause.take(1);
                phrase.using.push(clause);
            } else if word.is(rolled::KEYWORD) {
                refuse!("“rolled” comes last on the line, followed by the faces of the dice.");
            } else if !phrase.take_simple_clause(index)? {
                index += 1;
            }
        }
        Ok(phrase)
    }

    /// The line as it was typed.
    pub(crate) fn line(&self) -> String {
        format!("{} {}", self.command.as_str(), self.text).trim().to_owned()
    }

    /// Resolves the names, for `actor`.
    pub(crate) fn resolve(
        mut self,
        game: &Game,
        actor: &Unit,
        timing: Timing,
    ) -> Result<Parsed, Refusal> {
        let marks = self.name_marks(game, actor, timing)?;
        self.name_oneself(game, actor);
        for clause in std::mem::take(&mut self.using) {
            self.read_using(clause, game, actor)?;
        }
        let verb = self.verb(game, actor, timing)?;
        self.rest.finish()?;
        self.named.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        let mut text = self.text.to_owned();
        for (span, unit) in self.named.iter().filter(|(span, _)| !marks.contains(&span.start)) {
            text.replace_range(span.clone(), &unit.to_string());
        }
        let mut action = self.clauses;
        action.verb = verb;
        let with_ids = format!("{} {text}", self.command.as_str()).trim().to_owned();
        Ok(Parsed {
            action,
            with_ids,
            named: self.named.into_iter().map(|(_, unit)| unit).collect(),
        })
    }

    fn take_actor(&mut self, index: usize) -> Result<(), Refusal> {
        let length =
            self.rest.longest(&self.units, index + 1, usize::MAX).map_or(1, |(length, _)| length);
        let mut name = self.rest.cut(index..index + 1 + length);
        name.take(1);
        if name.is_empty() || self.actor.is_some() {
            refuse!("“as” comes once, followed by the unit that acts.");
        }
        let actor = self.units.pick(name.text())?;
        self.named.push((name.span(), actor));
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
        let is_number = self.command == MOVE
            || self.command == CHECK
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
    fn read_using(
        &mut self,
        mut words: Words<'a>,
        game: &Game,
        actor: &Unit,
    ) -> Result<(), Refusal> {
        let things = game.usable_names(actor);
        if words.is_empty() {
            refuse!("“using” is followed by abilities or items, parted by commas.");
        }
        while !words.is_empty() {
            if words.eat(&[",", "and", "with"]) {
                continue;
            }
            let thing = words.longest(&things, 0, usize::MAX);
            let start = usize::from(words.first().is_some_and(|word| word.is_filler()));
            let unit = words.longest(&self.units, start, usize::MAX);
            if unit.is_some() && (start == 1 || unit > thing) && !self.clauses.using.is_empty() {
                let (unit, typed) = words.name(&self.units, 0)?;
                let is_ally = game.unit(unit)?.side() == actor.side();
                match self.clauses.using.last_mut().filter(|_| is_ally) {
                    Some(usage) => {
                        *usage = Usage::new(usage.parts().0, Some(unit));
                        self.named.push((typed.span(), unit));
                    }
                    None => self.rest.append(typed),
                }
            } else {
                self.clauses.using.push(Usage::new(&words.name(&things, 0)?.0, None));
            }
        }
        Ok(())
    }
}

/// The value of `+2` or `-1`.
fn signed(word: &str) -> Option<i64> {
    let digits = word.strip_prefix(['+', '-', '−', '–'])?;
    let plain = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let size = plain.then(|| digits.parse::<i64>().unwrap_or(i64::MAX))?;
    Some(if word.starts_with('+') { size } else { -size })
}
