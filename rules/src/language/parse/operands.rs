//! Numbers, words, names and calls.

use super::{Parser, Setting, Sorted, Unrolled, is_dice};
use crate::language::mistake::{Noted, Remedy, nearest};
use crate::language::tree::{Function, Node, Whose};
use crate::language::value::Val;
use crate::language::vocabulary::{KEYWORDS, Meaning, STAT, STAT_NAME, Sort, place_of, spelt};
use crate::names::excerpt;

const FUNCTIONS: [(&str, Function); 6] = [
    ("floor", Function::Floor),
    ("ceil", Function::Ceil),
    ("round", Function::Round),
    ("abs", Function::Abs),
    ("min", Function::Min),
    ("max", Function::Max),
];

const SHARES: [(&str, &str); 3] = [("half", "/ 2"), ("double", "* 2"), ("twice", "* 2")];

/// What stands in for a name that means nothing.
const UNKNOWN: Sorted = (Node::Number(Val::ZERO), Sort::UNKNOWN);

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Result<Sorted, Noted> {
        let start = self.skip_spaces();
        let (rest, word) = (self.rest(), self.next_word());
        if rest.starts_with(|it: char| it.is_ascii_digit() || it == '.') {
            return self.numeral();
        }
        if rest.starts_with(['(', '{']) || rest.starts_with("[[") {
            return self.brackets();
        }
        if self.eat("'") {
            let Some((word, _)) = self.touching().split_once('\'') else {
                return Err(self.mistake("A word has a quote at both its ends.", "'fire'"));
            };
            self.at += word.len() + 1;
            return Ok((Node::word(word.trim()), Sort::WORD));
        }
        if word.is_empty() || ["and", "or", "in", "not"].contains(&spelt(word).as_str()) {
            let cause = match (self.since(0), rest) {
                _ if rest.starts_with('!') => {
                    return Err(self.mistake("Write “not” in place of “!”.", "not them.prone"));
                }
                ("", "") => "A formula is missing.".to_owned(),
                (before, "") => {
                    format!("A number or a name is missing after “{}”.", excerpt(before))
                }
                _ => format!("A number or a name belongs where “{}” is.", excerpt(rest)),
            };
            return Err(self.mistake(cause, "might + 2"));
        }
        if is_dice(word) || self.vocabulary.meaning(word).is_none() && self.is_at_die() {
            return self.dice(Node::whole(1), Some(1));
        }
        self.word();
        if self.eat("(") {
            let call = self.call(word)?;
            return self.perhaps_count(call, start);
        }
        let named = match spelt(word).as_str() {
            "me" => self.part_of(Whose::Me)?,
            "them" => self.part_of(Whose::Them)?,
            "it" => self.field()?,
            "round" => {
                self.findings.reads_round |=
                    !matches!(self.setting, Setting::Plain | Setting::Rolled);
                (Node::Round, Sort::NUMBER)
            }
            "true" => (Node::whole(1), Sort::NUMBER),
            "false" => (Node::whole(0), Sort::NUMBER),
            // As a GM types a field's value.
            yes @ ("yes" | "no")
                if self.vocabulary.meaning(word).is_none() && self.text.trim() == word =>
            {
                (Node::whole((yes == "yes").into()), Sort::NUMBER)
            }
            _ => self.name(None, word)?,
        };
        let is_unrolled = matches!(self.setting, Setting::Plain | Setting::State);
        if is_unrolled && matches!(named.0, Node::Stat(..) | Node::Field(_)) {
            let (node, name) = (named.0.clone(), self.since(start).into());
            let (place, action) = (self.findings.mistakes.place.clone(), self.findings.action);
            self.findings.unrolled.push(Unrolled { node, name, place, action });
        }
        Ok(named)
    }

    fn numeral(&mut self) -> Result<Sorted, Noted> {
        let whole = self.digits();
        if self.is_at_die() {
            let count = self.within(whole, "dice", 1_000)?;
            return self.dice(Node::whole(count.into()), Some(count));
        }
        let decimals =
            if self.touching().starts_with('.') && self.eat(".") { self.digits() } else { "" };
        if whole.is_empty() && decimals.is_empty() {
            return Err(self.mistake("A dot stands between a unit and its stat.", "them.armour"));
        }
        let decimals = &decimals[..decimals.len().min(12)];
        let top = [whole, decimals].concat().parse().unwrap_or(i128::MAX);
        Ok((Node::Number(Val::fraction(top, 10_i128.pow(decimals.len() as u32))), Sort::NUMBER))
    }

    /// What follows `me` or `them`.
    fn part_of(&mut self, whose: Whose) -> Result<Sorted, Noted> {
        if self.eat("[") {
            return self.named(Some(whose));
        }
        if !self.eat(".") || self.next_word().is_empty() {
            let cause = "“me” and “them” need a dot, and then a stat, a pool or a condition.";
            return Err(self.mistake(cause, "them.armour"));
        }
        let word = self.word();
        self.name(Some(whose), word)
    }

    fn named(&mut self, whose: Option<Whose>) -> Result<Sorted, Noted> {
        let (word, _) = self.inner(Sort::WORD)?;
        self.close("]")?;
        Ok((Node::Named(whose, Box::new(word)), Sort::ANY))
    }

    /// What follows `it`.
    fn field(&mut self) -> Result<Sorted, Noted> {
        if self.eat("[") {
            return self.named(None);
        }
        if !self.eat(".") || self.next_word().is_empty() {
            return Err(self.mistake("“it” needs a dot, and then a field of the gear.", "it.dice"));
        }
        let (word, fields) = (self.word(), &self.vocabulary.fields);
        let Some(index) = self.vocabulary.field(word) else {
            let (known, example) =
                (fields.iter().map(|(name, _)| name.as_str()), format!("[fields] {word} = 0"));
            self.findings.mistakes.unknown("field", word, known, example);
            return Ok(UNKNOWN);
        };
        Ok((Node::Field(index), fields[index].1))
    }

    fn name(&mut self, whose: Option<Whose>, word: &str) -> Result<Sorted, Noted> {
        let has_variables =
            whose.is_none() && matches!(self.setting, Setting::Plain | Setting::Rolled);
        let is_known =
            |meaning: Meaning| has_variables || !matches!(meaning, Meaning::Variable { .. });
        let is_dotted = self.touching().starts_with('.') && self.eat(".");
        let part = if is_dotted { spelt(self.word()) } else { spelt("") };
        let unit = whose.unwrap_or(Whose::Me);
        Ok(match (self.vocabulary.meaning(word).filter(|it| is_known(*it)), part.as_str()) {
            (Some(Meaning::Stat(slot, sort)), "") => (Node::Stat(unit, slot), sort),
            (Some(Meaning::Pool(slot)), "") => (Node::Pool(unit, slot), Sort::NUMBER),
            (Some(Meaning::Pool(slot)), "max") => (Node::Maximum(unit, slot), Sort::NUMBER),
            (Some(Meaning::Condition(index)), "") => (Node::Has(unit, index), Sort::NUMBER),
            (Some(Meaning::Variable { slot, sort, .. }), "") => (Node::Variable(slot), sort),
            (Some(Meaning::Variable { slot: STAT, .. }), "name") => {
                (Node::Variable(STAT_NAME), Sort::WORD)
            }
            (Some(Meaning::Variable { slot, is_roll: true, .. }), "die") => {
                (Node::Variable(slot + 1), Sort::NUMBER)
            }
            (Some(meaning), _) => {
                let cause = format!(
                    "“{word}” is {}, which has no “.{}”. A pool has “.max”, and a roll “.die”.",
                    meaning.noun(),
                    excerpt(&part)
                );
                self.mistake(cause, "hp.max");
                UNKNOWN
            }
            (None, _) if whose == Some(Whose::Them) && spelt(word) == "distance" => {
                (Node::Distance, Sort::NUMBER)
            }
            (None, "") if self.setting == Setting::Typed && unit == Whose::Me => {
                (Node::Own(spelt(word)), Sort::NUMBER)
            }
            (None, "") if !is_dotted && self.is_misspelt(word) => UNKNOWN,
            (None, _) => {
                let (name, vocabulary) = (spelt(word), self.vocabulary);
                let is_alone = self.text.trim() == word;
                let (noun, example) = match (has_variables, self.setting) {
                    (_, Setting::Stat | Setting::Rolled) if is_alone => {
                        let key = self.findings.mistakes.place.path.rsplit('.').next();
                        ("stat", format!("{} = {{ word = \"{name}\" }}", key.unwrap_or_default()))
                    }
                    (true, _) => ("stat or variable", format!("let {name} = 1")),
                    _ => ("stat", format!("[stats] {name} = 0")),
                };
                let keywords = KEYWORDS.into_iter().filter(|it| it.len() > 3 && whose.is_none());
                let known = vocabulary.names(is_known).chain(keywords);
                self.findings.mistakes.unknown(noun, word, known, example);
                UNKNOWN
            }
        })
    }

    /// Notes an unknown name that is the start of one with a space, a sum in words, or a word
    /// without its quotes.
    fn is_misspelt(&mut self, word: &str) -> bool {
        let start = self.at - word.len();
        if self.findings.mistakes.is_full() {
            return false;
        }
        let (before, next) = (self.text[..start].trim_end().to_lowercase(), self.next_word());
        let joined = spelt(&format!("{word} {next}"));
        let is_compared = before.starts_with("if ")
            && before.ends_with('=')
            && !before.ends_with("<=")
            && !before.ends_with(">=");
        let is_word = before.ends_with(" as") || next.eq_ignore_ascii_case("in") || is_compared;
        let (cause, meant) = if !next.is_empty() && self.vocabulary.meaning(&joined).is_some() {
            self.word();
            ("In a formula, a name has _ in place of a space.".to_owned(), joined.to_string())
        } else if let Some((_, sum)) =
            SHARES.iter().find(|it| it.0 == spelt(word) && self.vocabulary.meaning(next).is_some())
        {
            self.word();
            (format!("Write “{word}” as a sum."), format!("{next} {sum}"))
        } else if is_word && nearest(word, self.vocabulary.names(|_| true)).is_none() {
            let cause =
                format!("Nothing is called “{}”. A word goes in single quotes.", excerpt(word));
            (cause, format!("'{word}'"))
        } else {
            return false;
        };
        let written = self.since(start).to_owned();
        self.findings.mistakes.push(cause, Remedy::Swap { written, meant });
        true
    }

    /// What follows a name and its opening bracket.
    fn call(&mut self, word: &str) -> Result<Sorted, Noted> {
        let name = spelt(word);
        let function = FUNCTIONS.iter().find(|(known, _)| name == *known).map(|it| it.1);
        let called = match (name.as_str(), function, place_of(word, &self.vocabulary.tables)) {
            ("if", ..) => self.choice()?,
            ("faces", ..) => self.faces()?,
            (_, Some(function), _) => {
                let mut values = vec![self.inner(Sort::NUMBER)?.0];
                while self.eat(",") {
                    values.push(self.inner(Sort::NUMBER)?.0);
                }
                if values.len() > 1 && !matches!(function, Function::Min | Function::Max) {
                    self.mistake(format!("{name} takes one value."), format!("{name}(might / 2)"));
                }
                (Node::Call(function, values.into()), Sort::NUMBER)
            }
            (.., Some(table)) => {
                (Node::Entry(table, Box::new(self.inner(Sort::NUMBER)?.0)), Sort::WORD)
            }
            _ => {
                let tables = self.vocabulary.tables.iter().map(|name| name.as_str());
                let known = FUNCTIONS.iter().map(|it| it.0).chain(["if", "faces"]).chain(tables);
                let example = format!("[tables] {name} = [\"head\", \"body\"]");
                self.findings.mistakes.unknown("table or function", word, known, example);
                while self.inner(Sort::ANY).map(|_| self.eat(","))? {}
                UNKNOWN
            }
        };
        self.close(")").map(|()| called)
    }

    fn choice(&mut self) -> Result<Sorted, Noted> {
        let (test, _) = self.inner(Sort::NUMBER)?;
        let mut side = || {
            if !self.eat(",") {
                let cause = "if takes a test and two values, parted by commas.";
                return Err(self.mistake(cause, "if(adv, 2, 0)"));
            }
            self.inner(Sort::NUMBER.or(Sort::WORD))
        };
        let ((yes, first), (no, second)) = (side()?, side()?);
        Ok((Node::If(Box::new([test, yes, no])), first.or(second)))
    }

    fn faces(&mut self) -> Result<Sorted, Noted> {
        let (word, example) = (self.word(), "faces(hits, 6)");
        let meaning = self.vocabulary.meaning(word);
        if !self.eat(",") {
            return Err(self.mistake("faces takes the name of a roll, and a face.", example));
        }
        let (face, _) = self.inner(Sort::NUMBER)?;
        let Some(Meaning::Variable { slot, is_roll: true, .. }) = meaning else {
            let rolls = || {
                self.vocabulary.names(|it| matches!(it, Meaning::Variable { is_roll: true, .. }))
            };
            let example = format!("roll {} = 3d6", nearest(word, rolls()).unwrap_or(word));
            self.findings.mistakes.unknown("roll", word, rolls(), example);
            return Ok(UNKNOWN);
        };
        self.findings.watched.push((slot + 1, face.constant()));
        Ok((Node::Faces(slot + 1, Box::new(face)), Sort::NUMBER))
    }
}
