//! One step.

use super::{Assembler, MAX_LENGTH, Parser, Setting, is_dice, is_name_letter, straightened};
use crate::ids::Name;
use crate::language::code::{Assign, Gift, Op, Roll, Span};
use crate::language::mistake::Noted;
use crate::language::tree::{Node, Whose};
use crate::language::vocabulary::{KEYWORDS, Meaning, Sort, place_of, spelt};
use crate::model::event::Verdict;
use crate::names::excerpt;

const STEPS: [&str; 13] = [
    "roll", "let", "set", "hurt", "heal", "give", "clear", "result", "say", "draw", "do", "offer",
    "stop",
];

/// What people call a step before they know its name.
const OTHER_WORDS: [(&str, &str); 8] = [
    ("damage", "hurt"),
    ("deal", "hurt"),
    ("restore", "heal"),
    ("apply", "give"),
    ("inflict", "give"),
    ("remove", "clear"),
    ("print", "say"),
    ("end", "stop"),
];

const VERDICTS: [(&str, Verdict); 7] = [
    ("crit", Verdict::Crit),
    ("hit", Verdict::Hit),
    ("success", Verdict::Success),
    ("partial", Verdict::Partial),
    ("miss", Verdict::Miss),
    ("failure", Verdict::Failure),
    ("fumble", Verdict::Fumble),
];

impl Assembler<'_> {
    /// The operation of a step, unless it does nothing.
    pub(super) fn step(&mut self, step: &str) -> Result<Option<Op>, Noted> {
        let (verb, rest) = first_word(step);
        if step.chars().nth(MAX_LENGTH).is_some() {
            let cause = format!("A step has at most {MAX_LENGTH} characters. Make it two.");
            return Err(self.findings.mistakes.add(cause, "say The door opens.; say It is dark."));
        }
        match spelt(verb).as_str() {
            "say" => return Ok(Some(Op::Say(self.text(rest)))),
            "result" => {
                let (word, rest) = first_word(rest);
                let text = self.text(rest.trim_start_matches([':', ',', ' ']));
                let known = VERDICTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
                let (names, example) = (VERDICTS.map(|it| it.0), "result hit".to_owned());
                return match known {
                    Some((_, verdict)) => Ok(Some(Op::Result(*verdict, text))),
                    None => Err(self.findings.mistakes.unknown("result", word, names, example)),
                };
            }
            _ => {}
        }
        let text = straightened(step);
        let mut parser = Parser::new(&text, self.vocabulary, &mut self.findings)?;
        let op = parser.step()?;
        parser.finish()?;
        if let Some(Op::Roll(roll)) = &op {
            self.last_roll = Some(roll.variable);
        }
        Ok(op)
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(|it| !is_name_letter(it)).unwrap_or(text.len()));
    (word, rest.trim_start())
}

impl<'a> Parser<'a> {
    fn step(&mut self) -> Result<Option<Op>, Noted> {
        let (verb, vocabulary) = (self.word(), self.vocabulary);
        Ok(Some(match spelt(verb).as_str() {
            "roll" => self.assignment(true)?,
            "let" => self.assignment(false)?,
            "set" => self.set()?,
            "hurt" => {
                let (whose, amount) = (self.whose("hurt them damage")?, self.amount()?);
                let kind = match self.eat_word("as") {
                    true => self.formula(Setting::Plain, Sort::WORD)?.0,
                    false => Node::word("none"),
                };
                Op::Hurt(whose, amount, kind)
            }
            "heal" => Op::Heal(self.whose("heal them 3")?, self.amount()?),
            "give" => self.give()?,
            "clear" => Op::Clear(self.whose("clear me prone")?, self.condition()),
            "draw" => {
                let table = self.listed("table", &vocabulary.tables, "[tables] {} = [\"Rain.\"]");
                Op::Draw(table, self.eat_word("at").then(|| self.amount()).transpose()?)
            }
            "do" => Op::Do(self.listed(
                "list of shared steps",
                &vocabulary.shared,
                "[steps] {} = \"stop\"",
            )),
            "offer" => return self.offer(),
            "stop" => Op::Stop,
            "if" | "else" | "repeat" => {
                let cause = format!(
                    "“{verb}” can only begin a line, and a line has one. Start a new line, or join \
                     two tests with “and”."
                );
                return Err(self.mistake(cause, "if hits > 0 and them.prone: result crit"));
            }
            "me" | "them" if self.rest().starts_with('.') && self.rest().contains('=') => {
                return Err(
                    self.mistake("A step starts with what it does.", format!("set {}", self.text))
                );
            }
            _ if self.rest().starts_with('=') || self.rest().get(1..2) == Some("=") => {
                let is_pool = matches!(vocabulary.meaning(verb), Some(Meaning::Pool(_)));
                let example = format!("{} {}", if is_pool { "set" } else { "let" }, self.text);
                return Err(self.mistake("A step starts with what it does.", example));
            }
            _ => {
                let written = if verb.is_empty() { self.text } else { verb };
                if let Some((_, step)) = OTHER_WORDS.iter().find(|it| it.0 == spelt(verb)) {
                    let cause = format!("There is no step called “{verb}”. Did you mean “{step}”?");
                    let example = match *step {
                        "hurt" | "heal" => format!("{step} them 3"),
                        "give" | "clear" => format!("{step} them dazed"),
                        "say" => "say The door opens.".to_owned(),
                        _ => (*step).to_owned(),
                    };
                    return Err(self.mistake(cause, example));
                }
                let example = format!("say {}", excerpt(self.text));
                return Err(self.findings.mistakes.unknown("step", written, STEPS, example));
            }
        }))
    }

    fn amount(&mut self) -> Result<Node, Noted> {
        Ok(self.formula(Setting::Plain, Sort::NUMBER)?.0)
    }

    fn whose(&mut self, example: &str) -> Result<Whose, Noted> {
        match spelt(self.word()).as_str() {
            "me" => Ok(Whose::Me),
            "them" => Ok(Whose::Them),
            _ => Err(self.mistake("Say whom this is for: “me” or “them”.", example)),
        }
    }

    /// A name outside a formula, which may have hyphens.
    fn hyphenated(&mut self) -> &'a str {
        let (start, rest) = (self.skip_spaces(), self.rest());
        self.at += rest.find(|it| !is_name_letter(it) && it != '-').unwrap_or(rest.len());
        self.since(start)
    }

    /// The place of the next name in a list. `example` declares one that is put in for its `{}`.
    fn listed(&mut self, noun: &str, names: &[Name], example: &str) -> usize {
        let word = self.hyphenated();
        place_of(word, names).unwrap_or_else(|| {
            let (known, example) = (names.iter().map(Name::as_str), example.replace("{}", word));
            self.findings.mistakes.unknown(noun, word, known, example);
            usize::MAX
        })
    }

    fn condition(&mut self) -> u16 {
        let word = self.hyphenated();
        if let Some(Meaning::Condition(index)) = self.vocabulary.meaning(word) {
            return index;
        }
        let known = self.vocabulary.names(|it| matches!(it, Meaning::Condition(_)));
        self.findings.mistakes.unknown("condition", word, known, format!("[conditions.{word}]"));
        0
    }

    fn sign(&mut self, example: &str) -> Result<Assign, Noted> {
        let signs = [("+=", Assign::Plus), ("-=", Assign::Minus), ("=", Assign::To)];
        let found = signs.into_iter().find(|(sign, _)| self.eat(sign)).map(|it| it.1);
        found.ok_or_else(|| {
            self.mistake("This needs a name, an equals sign and a formula.", example)
        })
    }

    fn assignment(&mut self, is_roll: bool) -> Result<Op, Noted> {
        let word = self.word();
        let (name, meaning) = (spelt(word), self.vocabulary.meaning(word));
        let example = if is_roll { "roll damage = 1d6" } else { "let harm = hits - soak" };
        let sign = self.sign(example)?;
        let is_free = !KEYWORDS.contains(&name.as_str())
            && !is_dice(word)
            && word.starts_with(|it: char| !it.is_numeric());
        let variable = match meaning {
            Some(Meaning::Variable { slot, .. }) => Some(slot),
            Some(Meaning::Pool(_)) if !is_roll => {
                let cause = format!("“{word}” is a pool, which changes with “set”.");
                self.mistake(cause, format!("set {word} -= 1"));
                None
            }
            Some(other) => {
                let cause =
                    format!("“{word}” is {}, so a variable needs another name.", other.noun());
                self.mistake(
                    cause,
                    format!("{} my_{name} = 1", if is_roll { "roll" } else { "let" }),
                );
                None
            }
            None if is_free => Some(0),
            None => {
                self.mistake(format!("“{word}” cannot be the name of a variable."), example);
                None
            }
        };
        if is_roll && sign != Assign::To {
            self.mistake(
                "A roll takes a plain equals sign. Add it on afterwards.",
                "let damage += extra",
            );
        }
        let formula = match (is_roll, sign) {
            (true, _) => self.formula(Setting::Rolled, Sort::NUMBER),
            (_, Assign::To) => self.formula(Setting::Plain, Sort::NUMBER.or(Sort::WORD)),
            _ => self.formula(Setting::Plain, Sort::NUMBER),
        };
        // It is known from here on even if its formula is broken, or every use would be a mistake.
        let sort = match &formula {
            _ if is_roll || sign != Assign::To => Sort::NUMBER,
            Ok((_, sort)) => *sort,
            Err(Noted) => Sort::UNKNOWN,
        };
        self.findings.variables.extend(variable.map(|_| (name.clone(), sort, is_roll)));
        let formula = formula.map(|(node, _)| node).unwrap_or_else(|Noted| {
            self.at = self.text.len();
            Node::whole(0)
        });
        let variable = variable.unwrap_or(0);
        Ok(match is_roll {
            true => Op::Roll(Roll { variable, name: name.replace('_', " ").into(), formula }),
            false => Op::Let(variable, sign, formula),
        })
    }

    fn set(&mut self) -> Result<Op, Noted> {
        let is_owned = ["me", "them"].iter().any(|it| self.next_word().eq_ignore_ascii_case(it));
        let whose = if is_owned { self.whose("")? } else { Whose::Me };
        self.eat(".");
        let word = self.word();
        let sign = self.sign("set them.hp -= 1")?;
        let pool = match self.vocabulary.meaning(word) {
            Some(Meaning::Pool(pool)) => Ok(pool),
            Some(Meaning::Variable { .. }) => {
                let cause = format!("“{word}” is a variable, which changes with “let”.");
                Err(self.mistake(cause, format!("let {word} = 1")))
            }
            Some(other) => {
                let cause = format!("“{word}” is {}, and “set” changes only pools.", other.noun());
                Err(self.mistake(cause, format!("[pools] {word} = 10")))
            }
            None => {
                let known = self.vocabulary.names(|it| matches!(it, Meaning::Pool(_)));
                Err(self.findings.mistakes.unknown(
                    "pool",
                    word,
                    known,
                    format!("[pools] {word} = 10"),
                ))
            }
        };
        let amount = self.amount()?;
        Ok(Op::Set(whose, pool?, sign, amount))
    }

    fn give(&mut self) -> Result<Op, Noted> {
        let example = "give them dazed for 2 turns";
        let (whose, condition) = (self.whose(example)?, self.condition());
        let span = if self.eat_word("for") {
            let length = self.amount()?;
            match spelt(self.word()).as_str() {
                "turn" | "turns" => Span::Turns(length),
                "round" | "rounds" => Span::Rounds(length),
                _ => return Err(self.mistake("A duration ends in “turns” or “rounds”.", example)),
            }
        } else if self.eat_word("until") {
            if !(self.eat_word("my") && self.eat_word("turn")) {
                let example = "give me shielded until my turn";
                return Err(self.mistake("“until” goes on with “my turn”.", example));
            }
            Span::UntilMyTurn
        } else {
            Span::Open
        };
        let tie = self.eat_word("while").then(|| self.condition());
        Ok(Op::Give(Box::new(Gift { whose, condition, span, tie })))
    }

    /// An event to which nothing reacts is no mistake, unless it is a likely slip for one.
    fn offer(&mut self) -> Result<Option<Op>, Noted> {
        let example = "offer them struck";
        let (whose, word, events) =
            (self.whose(example)?, self.hyphenated(), &self.vocabulary.events);
        if let Some(event) = place_of(word, events) {
            return Ok(Some(Op::Offer(whose, self.vocabulary.shared.len() + event)));
        }
        if word.is_empty() {
            return Err(self.mistake("Name the event that reactions wait for.", example));
        }
        let is_near = |event: &&str| {
            strsim::osa_distance(event, &spelt(word)) <= 1 + word.len() / 6
                && !event.ends_with(char::is_numeric)
        };
        match events.iter().map(Name::as_str).find(is_near) {
            Some(near) => {
                Err(self.findings.mistakes.unknown("event", word, [near], example.into()))
            }
            None => Ok(None),
        }
    }
}
