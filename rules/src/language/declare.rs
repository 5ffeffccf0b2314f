//! A file's names, and the schema that they make.

use super::gear::{ADDS, COST, DOES};
use super::mistake::Mistakes;
use super::parse::{is_dice, is_name_letter};
use super::program::{Holding, Program};
use super::tree::Node;
use super::vocabulary::{
    AMOUNT, GOAL, KEYWORDS, KIND, MOD, Meaning, STAT, Sort, Vocabulary, option_slot, spelt,
};
use crate::ids::Name;
use crate::model::action::VerbKind;
use crate::model::field::{Category, Field, Fields, Kind, Slot};
use crate::model::rulebook::{Hook, Named, Preset, Rulebook};
use crate::model::schema::{Mind, NOTES, Order, Schema};
use crate::model::source::Source;
use crate::model::thing::RANGE;

pub(super) const MAX_STATS: usize = 240;
pub(super) const MAX_FIELDS: usize = 60;
const MAX_OPTIONS: usize = 30;
const MAX_ACTIONS: usize = 120;

pub(super) const SIDES: &str = "sides";
pub(super) const NO_ORDER: &str = "none";
const REACTIONS: &str = "reactions";
pub(super) const ORDER: Slot = Slot(0);

/// What every unit has, or a pack says of one.
const OF_UNITS: [&str; 9] =
    ["name", "side", "owner", "pos", "mind", "gear", REACTIONS, "like", "about"];
const OF_GEAR: [&str; 6] = [DOES, COST, ADDS, "name", "like", "about"];

/// The words that already mean something in a typed action.
const OF_ACTIONS: [&str; 3] = ["as", "done", "rolled"];

/// All of a file's names but the variables that its steps set.
pub(super) fn vocabulary(book: &Rulebook, mistakes: &mut Mistakes) -> Vocabulary {
    let mut names = Vocabulary::default();
    let variable = |slot: usize, sort: Sort| Meaning::Variable { slot, sort, is_roll: false };
    let has_hook = book.hooks.iter().any(|(hook, _)| *hook == Hook::Hurt);
    let of_hook = [("amount", AMOUNT, Sort::NUMBER), ("kind", KIND, Sort::WORD)];
    let given = [("mod", MOD), ("stat", STAT), ("goal", GOAL)].map(|it| (it.0, it.1, Sort::NUMBER));
    for (name, slot, sort) in given.into_iter().chain(of_hook.into_iter().filter(|_| has_hook)) {
        names.meanings.insert(name.into(), variable(slot, sort));
    }
    let mut declare = |section: &str, id: &Source, meaning: Meaning, taken: &[&str]| {
        let name = spelt(&id.text);
        mistakes.go_to(id.line(0), &format!("{section}.{}", id.text));
        let example = || format!("my_{name}");
        let is_taken = taken.contains(&name.as_str()) || KEYWORDS.contains(&name.as_str());
        if let Some(other) = names.meaning(&name) {
            let cause =
                format!("“{name}” is already the name of {}. Choose another.", other.noun());
            mistakes.add(cause, example());
        } else if is_taken {
            mistakes
                .add(format!("“{name}” already means something. Choose another name."), example());
        } else if !is_name(&name) {
            let cause =
                "A name starts with a letter, has only letters, digits and _, and is not dice.";
            mistakes.add(cause, "spell_dc");
        } else {
            names.meanings.insert(name, meaning);
        }
    };
    for (index, pool) in book.pools.iter().enumerate() {
        declare("pools", &pool.id, Meaning::Pool(Slot(index)), &OF_UNITS);
    }
    for (index, stat) in (book.pools.len()..).zip(&book.stats) {
        declare("stats", &stat.id, Meaning::Stat(Slot(index), sort(&stat.rule)), &OF_UNITS);
    }
    for (index, condition) in (0..).zip(&book.conditions) {
        declare("conditions", &condition.id, Meaning::Condition(index), &[]);
    }
    for (slot, option) in (0..).map(option_slot).zip(&book.options) {
        declare("system.options", option, variable(slot, Sort::NUMBER), &OF_ACTIONS);
    }
    for action in book.actions.iter().filter(|it| OF_ACTIONS.contains(&it.key())) {
        mistakes.go_to(action.id.line(0), &format!("actions.{}", action.key()));
        let cause = format!("“{}” already means something in a typed action.", action.key());
        mistakes.add(cause, format!("[actions.my-{}]", action.key()));
    }
    for field in &book.fields {
        let name = spelt(field.key());
        if OF_GEAR.contains(&name.as_str()) || !is_name(&name) {
            mistakes.go_to(field.id.line(0), &format!("fields.{}", field.key()));
            mistakes.add(format!("“{name}” cannot be the name of a field."), "damage = 0");
        }
        names.fields.push((name, sort(&field.rule)));
    }
    if names.field(RANGE).is_none() {
        names.fields.push((RANGE.into(), Sort::NUMBER));
    }
    names.tables = book.tables.iter().map(|table| spelt(&table.id)).collect();
    names.shared = book.shared.iter().map(|steps| spelt(steps.key())).collect();
    for event in book.reactions.iter().map(|reaction| spelt(&reaction.rule.when.text)) {
        names.events.extend((!names.events.contains(&event)).then_some(event));
    }
    names.variables = option_slot(book.options.len());
    check_counts(book, mistakes);
    names
}

fn check_counts(book: &Rulebook, mistakes: &mut Mistakes) {
    let held = book.pools.iter().map(|it| &it.id).chain(book.stats.iter().map(|it| &it.id));
    let extras = [
        (held.clone().nth(MAX_STATS), MAX_STATS, "stats and pools"),
        (book.fields.get(MAX_FIELDS).map(|it| &it.id), MAX_FIELDS, "fields"),
        (book.options.get(MAX_OPTIONS), MAX_OPTIONS, "options"),
        (book.actions.get(MAX_ACTIONS).map(|it| &it.id), MAX_ACTIONS, "actions"),
    ];
    for (extra, most, noun) in extras {
        if let Some(extra) = extra {
            mistakes.go_to(extra.line(0), &extra.text);
            let cause = format!("A system has at most {most} {noun}. Take some out.");
            mistakes.add(cause, format!("# {}", extra.text));
        }
    }
}

fn is_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(is_name_letter) && !is_dice(name)
}

/// That of a formula is found as it is read.
fn sort(preset: &Preset) -> Sort {
    match preset {
        Preset::Formula(_) | Preset::Within(..) => Sort::UNKNOWN,
        Preset::Word(_) => Sort::WORD,
        Preset::List(_) => Sort::LIST,
    }
}

/// The slot of the stat that lists a unit's reactions, in a system that has some.
pub(super) fn reactions_stat(book: &Rulebook) -> Option<Slot> {
    (!book.reactions.is_empty()).then_some(Slot(book.pools.len() + book.stats.len() + 2))
}

/// A schema, which still lacks its formulas.
pub(super) fn schema(program: &Program) -> Schema {
    let book = &*program.book;
    let pools = book.pools.iter().map(|pool| {
        let (rule, about) = (&pool.rule, "a pool");
        described(pool, Kind::Gauge { refill: rule.refill, has_max: !rule.max.is_empty() }, about)
    });
    let stats = book.stats.iter().zip(&program.stats[book.pools.len()..]).map(|(stat, holding)| {
        let (written, bounds) = match &stat.rule {
            Preset::Formula(source) => (source.text.as_str(), None),
            Preset::Within(source, least, most) => (source.text.as_str(), Some((*least, *most))),
            _ => ("", None),
        };
        let is_flag = stat.rule.is_flag();
        let kind = match holding {
            Holding::Number(node) => Kind::Score {
                is_flag,
                bounds,
                formula: node.constant().is_none().then(|| written.into()),
            },
            other => kind(other),
        };
        described(stat, kind, "a stat")
    });
    let mut stats: Vec<Field> = pools.chain(stats).collect();
    let mind = Some(Slot(stats.len()));
    stats.extend([Mind::field(), Field::things(Category::Gear, "what it carries")]);
    if !book.reactions.is_empty() {
        let ids = program.reactions.iter().map(|reaction| reaction.id.clone()).collect();
        stats.push(Field::new(REACTIONS, Kind::Words(ids), "the reactions that it has"));
    }
    if stats.iter().all(|stat| stat.name != NOTES) {
        stats.push(Field::new(NOTES, Kind::Prose, "text for its sheet"));
    }

    let fields = book.fields.iter().zip(&program.fields);
    let mut fields: Vec<Field> =
        fields.map(|(it, rule)| described(it, kind(rule), "a field")).collect();
    let common = [
        (RANGE, "how far it reaches"),
        (DOES, "the action that it is used for"),
        (COST, "what it costs, on top of its action"),
        (ADDS, "what it adds to its holder's stats"),
    ];
    let common = common.into_iter().skip(usize::from(fields.len() == program.fields.len()));
    fields.extend(common.map(|(name, about)| Field::new(name, Kind::Formula, about)));

    let order = Field::new("order", Kind::Formula, "what each unit rolls for its place");
    Schema {
        id: book.id.clone(),
        title: book.title.clone(),
        stats: Fields::new(stats),
        formulas: None,
        health: program.health,
        mind,
        out: "out".into(),
        things: vec![(Category::Gear, Fields::new(fields))],
        options: Fields::new(book.is_freeform.then_some(order)),
        house_rules: Vec::from_iter(book.is_freeform.then_some(ORDER)),
        order: match spelt(&book.order.text).as_str() {
            SIDES => Order::Sides,
            NO_ORDER => Order::Free,
            _ => Order::Scores {
                is_rolled: book.is_freeform || program.order.has_dice(),
                rolls_off: false,
            },
        },
        verbs: vec![VerbKind::Do],
        clauses: Vec::new(),
        reach: if book.in_feet { 5.0 } else { 1.5 },
    }
}

fn kind(holding: &Holding) -> Kind {
    match holding {
        Holding::Word(Node::Word(_, word)) => Kind::AnyWord(Some(word.clone())),
        Holding::Word(_) => Kind::AnyWord(None),
        Holding::List(words) => Kind::AnyWords(words.clone()),
        _ => Kind::Formula,
    }
}

fn described<T>(entry: &Named<T>, kind: Kind, otherwise: &str) -> Field {
    let about = if entry.about.is_empty() { otherwise } else { entry.about.trim_end_matches('.') };
    Field { name: spelt(entry.key()), kind, about: Name::new(about) }
}
