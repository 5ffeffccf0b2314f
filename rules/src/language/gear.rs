//! Gear, compiled against the system of whoever holds it.

use std::sync::OnceLock;

use super::fixed::Fixed;
use super::mistake::Mistake;
use super::parse::{self, Findings, Setting};
use super::program::{Amounts, Holding, Program};
use super::tree::Node;
use super::vocabulary::{Meaning, Sort, Vocabulary};
use crate::model::field::{Category, Slot};
use crate::model::rulebook;
use crate::model::source::Source;
use crate::model::thing::{RANGE, Thing};
use crate::model::value::Value;
use crate::names::id_of;

/// The fields that all gear has. The last two are pairs, as in `slots = 1; ammo = 2`.
pub(crate) const DOES: &str = "does";
pub(crate) const COST: &str = "cost";
pub(crate) const ADDS: &str = "adds";

#[derive(Default)]
pub(super) struct Gear {
    pub(super) action: Option<usize>,
    /// Those that it gives.
    pub(super) fields: Vec<Option<Holding>>,
    pub(super) cost: Amounts,
    pub(super) adds: Amounts,
    pub(super) fixed: OnceLock<Fixed>,
}

impl Program {
    /// A thing as gear, which is compiled when it is first used.
    pub(super) fn gear<'a>(&self, thing: &'a Thing) -> Option<&'a Gear> {
        let compiled = || match self.compile_gear(thing) {
            (gear, findings)
                if findings.mistakes.found.is_empty() && super::limits::is_light(self, &gear) =>
            {
                gear
            }
            // It was written for another version of its system, and now does nothing.
            _ => Gear::default(),
        };
        (thing.category == Category::Gear).then(|| thing.props.compiled(compiled))?
    }

    /// What is wrong with some gear. The path of each mistake is the key at fault.
    pub(crate) fn gear_mistakes(&self, thing: &Thing) -> Vec<Mistake> {
        let (gear, mut findings) = self.compile_gear(thing);
        super::limits::check_gear(self, &gear, &findings.unrolled, &mut findings.mistakes);
        findings.mistakes.found
    }

    /// A field of some gear, or else its default.
    pub(super) fn field<'a>(&'a self, gear: Option<&'a Gear>, field: usize) -> &'a Holding {
        gear.and_then(|gear| gear.fields.get(field)?.as_ref()).unwrap_or(&self.fields[field])
    }

    /// The formula of some gear's range, if it has a limit.
    pub(super) fn range<'a>(&'a self, gear: &'a Gear) -> Option<&'a Node> {
        let field = self.vocabulary.fields.iter().rposition(|(name, _)| name == RANGE)?;
        let default = || self.fields[field].formula().filter(|it| it.constant() != Some(0));
        gear.fields.get(field)?.as_ref().map_or_else(default, Holding::formula)
    }

    fn compile_gear(&self, thing: &Thing) -> (Gear, Findings) {
        let (vocabulary, mut findings) = (&self.vocabulary, Findings::default());
        let mut gear = Gear { fields: vec![None; self.fields.len()], ..Gear::default() };
        for (Slot(index), value) in thing.props.all_given() {
            let (key, text) = (thing.props.name(Slot(index)).as_str(), value.to_string());
            findings.mistakes.go_to(0, key);
            let holding = match (self.fields.get(index), value) {
                (Some(Holding::List(_)), Value::List(words)) => Holding::List(words.clone()),
                (Some(Holding::Word(_)), _) => Holding::Word(Node::word(&text)),
                (Some(_), _) => {
                    let setting = match key {
                        RANGE => Setting::State,
                        _ if self.book.is_freeform => Setting::Typed,
                        _ => Setting::Rolled,
                    };
                    let wanted = (setting, Sort::NUMBER);
                    Holding::Number(parse::formula(&text, wanted, vocabulary, &mut findings).0)
                }
                (None, _) => {
                    match key {
                        DOES => gear.action = self.action_called(&text, &mut findings),
                        COST => gear.cost = costs(&pairs(&text), key, vocabulary, &mut findings),
                        _ => gear.adds = adds(&pairs(&text), key, vocabulary, &mut findings),
                    }
                    continue;
                }
            };
            gear.fields[index] = Some(holding);
        }
        (gear, findings)
    }

    fn action_called(&self, written: &str, findings: &mut Findings) -> Option<usize> {
        let id = id_of(written);
        let found = self.actions.iter().position(|action| action.id == id);
        if found.is_none() {
            let known = self.actions.iter().map(|action| action.id.as_str());
            findings.mistakes.unknown("action", written, known, format!("[actions.{id}]"));
        }
        found
    }
}

fn pairs(text: &str) -> rulebook::Amounts {
    let pairs = text.split(';').filter(|pair| !pair.trim().is_empty());
    let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.map(|(name, amount)| (Source::new(name.trim(), 0), Source::new(amount, 0))).collect()
}

pub(super) fn costs(
    written: &rulebook::Amounts,
    path: &str,
    vocabulary: &Vocabulary,
    findings: &mut Findings,
) -> Amounts {
    let pool = |meaning: Meaning| if let Meaning::Pool(slot) = meaning { Some(slot) } else { None };
    amounts(written, (path, "pool", Setting::Plain), pool, vocabulary, findings)
}

pub(super) fn adds(
    written: &rulebook::Amounts,
    path: &str,
    vocabulary: &Vocabulary,
    findings: &mut Findings,
) -> Amounts {
    let stat = |meaning: Meaning| match meaning {
        Meaning::Stat(slot, sort) if sort.may_be(Sort::NUMBER) => Some(slot),
        _ => None,
    };
    amounts(written, (path, "stat", Setting::RolledStat), stat, vocabulary, findings)
}

fn amounts(
    written: &rulebook::Amounts,
    (path, noun, setting): (&str, &str, Setting),
    slot_of: fn(Meaning) -> Option<Slot>,
    vocabulary: &Vocabulary,
    findings: &mut Findings,
) -> Amounts {
    let mut amounts = Amounts::new();
    for (name, amount) in written {
        findings.mistakes.go_to(name.line(0), &format!("{path}.{}", name.text));
        let (meaning, name) = (vocabulary.meaning(&name.text), &name.text);
        let example = format!("[{noun}s] {name} = 2");
        match meaning {
            Some(meaning) if slot_of(meaning).is_some() => {}
            Some(Meaning::Stat(_, sort)) if noun == "stat" => {
                findings
                    .mistakes
                    .add(format!("“{name}” is {}, so nothing adds to it.", sort.noun()), example);
            }
            Some(other) => {
                let cause = format!("“{name}” is {}, and a {noun} belongs here.", other.noun());
                findings.mistakes.add(cause, example);
            }
            None => {
                let known = vocabulary.names(|it| slot_of(it).is_some());
                findings.mistakes.unknown(noun, name, known, example);
            }
        }
        let (node, _) = parse::formula(&amount.text, (setting, Sort::NUMBER), vocabulary, findings);
        amounts.extend(meaning.and_then(slot_of).map(|slot| (slot, node)));
    }
    amounts
}
