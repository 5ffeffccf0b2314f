//! A file's actions, conditions, reactions and tables, explained from the file alone.

use super::declare::{NO_ORDER, SIDES};
use super::eval::{Eval, Scope, Who};
use super::gear::DOES;
use super::program::Program;
use super::tree::{Node, Term, Whose};
use super::vocabulary::spelt;
use crate::Line;
use crate::ids::Name;
use crate::model::field::{Category, Slot};
use crate::model::rulebook::{self, ActionRule, Hook, Named, Preset, Refill, Targeting};
use crate::model::source::Source;
use crate::model::thing::Thing;
use crate::model::unit::Unit;
use crate::model::value::Value;
use crate::names::id_of;

/// One entry of a file, by its section and its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    Action(usize),
    Condition(usize),
    Reaction(usize),
    Shared(usize),
    Table(usize),
    Hook(usize),
}

impl Rule {
    /// What its section is called.
    pub(crate) fn section(self) -> &'static str {
        match self {
            Self::Action(_) => "actions",
            Self::Condition(_) => "conditions",
            Self::Reaction(_) => "reactions",
            Self::Shared(_) => "shared steps",
            Self::Table(_) => "tables",
            Self::Hook(_) => "hooks",
        }
    }
}

impl Program {
    /// Every entry that can be explained, with its name and its id.
    pub(crate) fn entries(&self) -> Vec<(Rule, Name, Name)> {
        let plain = |rule: Rule, key: &str| (rule, Name::new(key), id_of(key));
        let actions = self.actions.iter().enumerate();
        let actions = actions.map(|(at, it)| (Rule::Action(at), it.name.clone(), it.id.clone()));
        let conditions =
            self.conditions.iter().enumerate().map(|(at, it)| plain(Rule::Condition(at), &it.name));
        let reactions = self.reactions.iter().enumerate();
        let reactions =
            reactions.map(|(at, it)| (Rule::Reaction(at), it.name.clone(), it.id.clone()));
        let shared =
            self.book.shared.iter().enumerate().map(|(at, it)| plain(Rule::Shared(at), it.key()));
        let tables =
            self.book.tables.iter().enumerate().map(|(at, it)| plain(Rule::Table(at), &it.id));
        let hooks =
            self.book.hooks.iter().enumerate().map(|(at, it)| plain(Rule::Hook(at), it.0.word()));
        actions
            .chain(conditions)
            .chain(reactions)
            .chain(shared)
            .chain(tables)
            .chain(hooks)
            .collect()
    }

    /// How its fights go, in a few facts.
    pub(crate) fn outline(&self) -> Vec<Line> {
        let (book, health) = (&self.book, self.book.pools[self.health.0].key());
        let order = match spelt(&book.order.text).as_str() {
            SIDES => Line::from("the players' side, and then the enemies"),
            NO_ORDER => Line::from("none, so anyone may act at any time"),
            _ => Line::from("highest ").code(&book.order.text).plain(" first"),
        };
        let out = if book.out.is_empty() { format!("{health} = 0") } else { book.out.text.clone() };
        let options: Vec<&str> = book.options.iter().map(|option| option.text.as_str()).collect();
        let speed =
            fact("Speed", &book.speed).map(|it| it.plain(if book.in_feet { " ft" } else { " m" }));
        let lines = [
            Some(label("Order").then(order)),
            Some(label("Out when").code(out)),
            fact("Down when", &book.down),
            speed,
            (!options.is_empty()).then(|| label("Options").text(options.join(", "))),
        ];
        lines.into_iter().flatten().collect()
    }

    /// What its author said of an entry, and what it does.
    pub(crate) fn explain(&self, rule: Rule) -> (String, Vec<Line>) {
        let (book, mut lines) = (&self.book, Vec::new());
        let about = match rule {
            Rule::Action(index) => {
                let Named { about, rule, .. } = &book.actions[index];
                lines = self.action_lines(rule);
                lines.push(match &self.actions[index] {
                    code if code.is_through_gear => "It is used through gear.".into(),
                    code => Line::from("The do command takes it as ").code(&code.id).plain("."),
                });
                about
            }
            Rule::Condition(index) => {
                let Named { about, rule, .. } = &book.conditions[index];
                lines.extend(amounts("Adds", &rule.adds));
                lines.extend(rule.skip.then(|| "Its unit loses its turns.".into()));
                lines.extend(rule.hooks.iter().flat_map(|(hook, it)| steps(moment(*hook), it)));
                if self.conditions[index].is_fatal {
                    lines.push(label("A unit is out when").code(&book.out.text));
                }
                lines.extend(lines.is_empty().then(|| "It does nothing by itself.".into()));
                about
            }
            Rule::Reaction(index) => {
                let Named { about, rule, .. } = &book.reactions[index];
                lines.extend(fact("When", &rule.when));
                lines.extend(rule.everyone.then(|| "Every unit has it.".into()));
                lines.extend(amounts("Costs", &rule.cost));
                lines.push(
                    fact("Taken by itself if", &rule.auto)
                        .unwrap_or("It is taken by itself.".into()),
                );
                lines.extend(steps("Steps", &rule.steps));
                about
            }
            Rule::Shared(index) => {
                return (String::new(), steps("Steps", &book.shared[index].rule));
            }
            Rule::Hook(index) => {
                return (String::new(), steps(moment(book.hooks[index].0), &book.hooks[index].1));
            }
            Rule::Table(index) => {
                for entry in &book.tables[index].entries {
                    let line = Line::new().strong(entry.band).plain(" ").text(&entry.say.text);
                    lines.push(line.plain(" ").code(entry.steps.text.replace('\n', "; ")));
                }
                return (String::new(), lines);
            }
        };
        (about.clone(), lines)
    }

    /// How a stat or a pool is declared.
    pub(crate) fn explain_stat(&self, Slot(index): Slot) -> Vec<Line> {
        let Some(pool) = self.book.pools.get(index) else {
            let default =
                match self.book.stats.get(index - self.book.pools.len()).map(|it| &it.rule) {
                    Some(Preset::Formula(source) | Preset::Within(source, ..)) => {
                        source.text.clone()
                    }
                    Some(Preset::Word(word)) => word.to_string(),
                    Some(Preset::List(words)) if !words.is_empty() => words.join(", "),
                    _ => return Vec::new(),
                };
            return vec![label("Unless a unit has its own").code(default)];
        };
        let refill = pool.rule.refill.map(|refill| match refill {
            Refill::Turn => "as its unit's turn starts",
            Refill::Round => "as a round ends",
            Refill::Fight => "as a fight ends",
            Refill::Rest => "with a rest",
        });
        let start = pool.rule.start.map(|start| label("Starts at").text(start));
        [fact("Maximum", &pool.rule.max), start, refill.map(|it| label("Refills").plain(it))]
            .into_iter()
            .flatten()
            .collect()
    }

    /// For a sheet: each piece of a unit's gear with what its fields come to, and then its actions.
    pub(super) fn describe_deeds(&self, unit: &Unit) -> Vec<(Name, Vec<String>)> {
        let mut deeds: Vec<(Name, Vec<String>)> = Vec::new();
        for thing in unit.sheet.things(Category::Gear) {
            let fact =
                |(slot, written): (Slot, &Value)| self.describe_field(unit, thing, slot, written);
            if deeds.iter().all(|(name, _)| *name != thing.name) {
                deeds
                    .push((thing.name.clone(), thing.props.all_given().filter_map(fact).collect()));
            }
        }
        let bare = self.means(&unit.sheet).filter(|choice| choice.gear.is_none());
        let actions: Vec<String> = bare.map(|choice| choice.id.to_string()).collect();
        deeds.extend((!actions.is_empty()).then(|| (Name::new_static("actions"), actions)));
        deeds
    }

    /// A field with the unit's own numbers put in: `damage 1d8+4`, or for one that is true its name.
    fn describe_field(
        &self,
        unit: &Unit,
        thing: &Thing,
        Slot(index): Slot,
        written: &Value,
    ) -> Option<String> {
        let (name, gear) = (thing.props.name(Slot(index)).replace('_', " "), self.gear(thing));
        let known = |node: &Node| {
            let mut eval = Eval::new(self, None, unit.round.number);
            let value = eval.value(node, &Scope::alone(Who::unit(unit), gear));
            let is_known = !eval.has_met_dice && !node.any(depends_on_action);
            (is_known && value.as_word().is_none()).then(|| value.floor())
        };
        let folded = |terms: &[Term]| {
            let (mut text, mut sum) = (String::new(), 0_i64);
            for Term { is_taken_off, label, node } in terms {
                match (known(node), is_taken_off) {
                    (Some(number), true) => sum = sum.saturating_sub(number),
                    (Some(number), false) => sum = sum.saturating_add(number),
                    (None, _) if label.is_empty() || !matches!(node, Node::Dice(_)) => return None,
                    (None, _) => text.extend([if *is_taken_off { "-" } else { "+" }, label]),
                }
            }
            text.extend((sum != 0).then(|| format!("{sum:+}")));
            Some(text.trim_start_matches('+').to_owned())
        };
        let is_flag = self.book.fields.get(index).is_some_and(|field| field.rule.is_flag());
        let node = self.fields.get(index).and_then(|_| self.field(gear, index).formula());
        let shown = match (node, node.and_then(known)) {
            _ if name == DOES => return None,
            (_, Some(number)) if is_flag => return (number != 0).then_some(name),
            (_, Some(number)) => Some(number.to_string()),
            (Some(sum @ Node::Sum(terms)), _) if !sum.has_fractions() => folded(terms),
            _ => None,
        };
        let shown = shown.unwrap_or_else(|| written.to_string().replace(" = ", " "));
        Some(format!("{name}\u{a0}{shown}"))
    }

    fn action_lines(&self, rule: &ActionRule) -> Vec<Line> {
        let target = rule.target.map(|target| {
            let (one, many) = match target {
                Targeting::Foe => ("a foe", "foes"),
                Targeting::Ally => ("oneself or an ally", "allies, oneself among them"),
                Targeting::Any => ("any unit", "units"),
                Targeting::Optional => ("any unit, or none", "units, or none"),
            };
            let words = if rule.targets > 1 {
                format!("up to {} {many}", rule.targets)
            } else {
                one.to_owned()
            };
            label("Target").text(words)
        });
        let ending = match rule.ends_turn.text.to_lowercase().as_str() {
            _ if spelt(&self.book.order.text) == NO_ORDER => None,
            "" | "true" => Some("It ends the turn.".into()),
            "false" => Some("The turn goes on.".into()),
            _ => fact("Ends the turn if", &rule.ends_turn),
        };
        let facts = [target, amounts("Costs", &rule.cost), fact("Needs", &rule.needs), ending];
        facts
            .into_iter()
            .flatten()
            .chain(steps("First", &rule.first))
            .chain(steps("Steps", &rule.steps))
            .collect()
    }

    /// What the action with this id does, for the page of some gear.
    pub(crate) fn explain_action(&self, id: &str) -> Vec<Line> {
        let index = self.actions.iter().position(|action| action.id == id_of(id));
        index.map(|index| self.action_lines(&self.book.actions[index].rule)).unwrap_or_default()
    }
}

fn depends_on_action(node: &Node) -> bool {
    matches!(
        node,
        Node::Variable(_)
            | Node::Distance
            | Node::Stat(Whose::Them, _)
            | Node::Pool(Whose::Them, _)
            | Node::Has(Whose::Them, _)
    )
}

fn moment(hook: Hook) -> &'static str {
    match hook {
        Hook::TurnStart => "As a turn starts",
        Hook::TurnEnd => "As a turn ends",
        Hook::RoundEnd => "As a round ends",
        Hook::Hurt => "When a unit is hurt",
        Hook::Rest => "After a rest",
    }
}

fn label(name: &str) -> Line {
    Line::new().strong(name).plain(": ")
}

fn fact(name: &str, formula: &Source) -> Option<Line> {
    (!formula.is_empty()).then(|| label(name).code(&formula.text))
}

fn amounts(name: &str, amounts: &rulebook::Amounts) -> Option<Line> {
    let each =
        amounts.iter().map(|(to, amount)| Line::from(format!("{} ", to.text)).code(&amount.text));
    (!amounts.is_empty()).then(|| label(name).then(Line::join(each, ", ")))
}

fn steps(name: &str, source: &Source) -> Vec<Line> {
    let lines = source.text.lines().map(str::trim).filter(|line| !line.is_empty());
    let heading = (!source.is_empty()).then(|| Line::new().strong(name));
    heading.into_iter().chain(lines.map(|line| Line::new().code(line))).collect()
}
