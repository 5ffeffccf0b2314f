//! Reading the sections of a system file into a rulebook. What their formulas mean comes later.

use super::document::Node;
use super::faults::{Fault, Faults, Fix, Stopped};
use super::reader::{MAX_ENTRIES, prose};
use crate::dice::MAX_NUMBER;
use crate::ids::Name;
use crate::language::spelt;
use crate::model::rulebook::{
    ActionRule, Amounts, ConditionRule, Hook, Hooks, Named, PoolRule, Preset, ReactionRule, Refill,
    Rulebook, Targeting,
};
use crate::model::schema::HP;
use crate::model::source::Source;
use crate::model::value;
use crate::names::{clean_name, excerpt};
use crate::text::capitalised;
use crate::{Names, Refusal};

pub(super) const CONDITIONS: &str = "conditions";

/// The sections that only the file which defines a system has.
pub(super) const SECTIONS: [&str; 7] =
    ["stats", "pools", "fields", "actions", "reactions", "steps", "on"];

const MAX_TARGETS: i64 = 100;
const MAX_AMOUNTS: usize = 60;
const DEFAULT_HEALTH: &str = "10";

pub(super) struct RulebookReader<'f> {
    pub(super) faults: &'f mut Faults,
}

/// Takes one key of a table. False if it knows no such key.
type Part<'a, T> = &'a dyn Fn(&mut T, &Node) -> Result<bool, Fault>;

impl RulebookReader<'_> {
    /// All but its tables, with what is sound of each entry.
    pub(super) fn read(
        &mut self,
        root: &Node,
        system: &Node,
        id: &Name,
    ) -> Result<Rulebook, Stopped> {
        let mut book = Rulebook {
            id: id.clone(),
            title: capitalised(&id.replace('-', " ")).into(),
            health: Source::new(HP, system.line()),
            order: Source::new("1d20", system.line()),
            ..Rulebook::default()
        };
        let keys = [
            "title", "health", "order", "out", "down", "speed", "distance", "options", "freeform",
            "trust", "quiet",
        ];
        self.parts(system, &mut book, &keys, &heading)?;
        book.stats = self.section(root, "stats", |reader, node| reader.preset(node, true))?;
        book.fields = self.section(root, "fields", |reader, node| reader.preset(node, false))?;
        book.pools = self.section(root, "pools", Self::pool)?;
        if book.pools.iter().all(|pool| spelt(pool.key()) != spelt(&book.health.text)) {
            let rule =
                PoolRule { max: Source::new(DEFAULT_HEALTH, system.line()), ..PoolRule::default() };
            book.pools.insert(0, Named { id: book.health.clone(), rule, ..Named::default() });
        }
        book.actions = self.section(root, "actions", Self::action)?;
        book.conditions = self.conditions(root)?;
        book.reactions = self.section(root, "reactions", Self::reaction)?;
        book.shared = self.section(root, "steps", |reader, node| {
            Ok(named(node, reader.faults.or_note(node.source())?.unwrap_or_default()))
        })?;
        if let Some(on) = self.faults.or_note(root.get("on"))?.flatten() {
            let keys = Hook::ALL.map(Hook::word);
            self.parts(on, &mut book.hooks, &keys, &|hooks, node| hook(hooks, node, &Hook::ALL))?;
        }
        Ok(book)
    }

    pub(super) fn conditions(&mut self, root: &Node) -> Result<Vec<Named<ConditionRule>>, Stopped> {
        let keys = ["adds", "skip", "turn_start", "turn_end", "round_end"];
        self.section(root, CONDITIONS, |reader, node| {
            reader.entry(node, ConditionRule::default(), &keys, &|rule, node| {
                match node.name() {
                    "adds" => rule.adds = amounts(node, "adds = { might = 1 }")?,
                    "skip" => rule.skip = flag(node)?,
                    _ => return hook(&mut rule.hooks, node, &Hook::ALL[..3]),
                }
                Ok(true)
            })
        })
    }

    fn section<T>(
        &mut self,
        root: &Node,
        name: &str,
        read: impl Fn(&mut Self, &Node) -> Result<Named<T>, Stopped>,
    ) -> Result<Vec<Named<T>>, Stopped> {
        let Some(section) = self.faults.or_note(root.get(name))?.flatten() else {
            return Ok(Vec::new());
        };
        let entries = self.faults.or_note(section.entries())?.unwrap_or_default();
        if let Some(extra) = entries.get(MAX_ENTRIES) {
            return self.faults.or_stop(Err(
                extra.error(format!("A section holds at most {MAX_ENTRIES} entries."))
            ));
        }
        let mut all = Vec::new();
        for node in entries {
            if self.faults.or_note(clean_name(node.key()).map_err(|why| node.error(why)))?.is_some()
            {
                all.push(read(self, node)?);
            }
        }
        Ok(all)
    }

    /// Reads each key of a table into `into`.
    fn parts<T>(
        &mut self,
        table: &Node,
        into: &mut T,
        keys: &[&'static str],
        part: Part<'_, T>,
    ) -> Result<(), Stopped> {
        for node in self.faults.or_note(table.entries())?.unwrap_or_default() {
            if self.faults.or_note(part(into, node))? == Some(false) {
                let (typed, names) = (node.key(), Names::of_words("setting", keys.iter().copied()));
                self.faults.add(match meant(typed).filter(|meant| keys.contains(meant)) {
                    Some(meant) => node
                        .error(format!("There is no setting “{typed}”. Did you mean {meant}?"))
                        .with(Fix::Swap { typed: typed.to_owned(), meant: meant.to_owned() }),
                    None => node.refused(names.unknown(typed)),
                })?;
            }
        }
        Ok(())
    }

    /// An entry that is a table, which may also have a `name` and an `about`.
    fn entry<T>(
        &mut self,
        node: &Node,
        rule: T,
        keys: &[&'static str],
        part: Part<'_, T>,
    ) -> Result<Named<T>, Stopped> {
        let (mut entry, keys) = (named(node, rule), [keys, &["name", "about"]].concat());
        self.parts(node, &mut entry, &keys, &|entry, node| {
            match node.name() {
                "name" => {
                    entry.name = Some(clean_name(&node.text()?).map_err(|why| node.error(why))?)
                }
                "about" => entry.about = prose(node)?,
                _ => return part(&mut entry.rule, node),
            }
            Ok(true)
        })?;
        Ok(entry)
    }

    fn preset(&mut self, node: &Node, is_stat: bool) -> Result<Named<Preset>, Stopped> {
        let zero = || Preset::Formula(Source::new("0", node.line()));
        if node.entries().is_err() {
            return Ok(named(node, self.faults.or_note(preset(node))?.unwrap_or_else(zero)));
        }
        let (keys, widest) = (["word", "value", "min", "max", "short"], (-MAX_NUMBER, MAX_NUMBER));
        let Named { id, name, about, rule, .. } =
            self.entry(node, (zero(), widest), &keys, &|(rule, (least, most)), node| {
                match node.name() {
                    "word" => {
                        let word = value::word("word", &node.text()?);
                        *rule = Preset::Word(word.map_err(|why| node.error(why))?);
                    }
                    "value" => *rule = preset(node)?,
                    "short" if is_stat => _ = word(node)?,
                    "min" => *least = number(node, -MAX_NUMBER, *most)?,
                    "max" => *most = number(node, *least, MAX_NUMBER)?,
                    _ => return Ok(false),
                }
                Ok(true)
            })?;
        let rule = match rule {
            (rule, bounds) if bounds == widest => rule,
            (Preset::Formula(source), (least, most)) if is_stat => {
                Preset::Within(source, least, most)
            }
            (rule, _) => {
                let fault = node.error("Only a stat that is a number has a min and a max.");
                self.faults
                    .add(fault.with(Fix::Example("might = { value = 2, max = 5 }".into())))?;
                rule
            }
        };
        let short = node.get("short").ok().flatten().and_then(|it| word(it).ok());
        Ok(Named { id, name, short: short.map(|it| spelt(&it.text)), about, rule })
    }

    fn pool(&mut self, node: &Node) -> Result<Named<PoolRule>, Stopped> {
        if node.entries().is_err() {
            let max = self.faults.or_note(formula(node))?.unwrap_or_default();
            return Ok(named(node, PoolRule { max, ..PoolRule::default() }));
        }
        let refills = [
            ("turn", Refill::Turn),
            ("round", Refill::Round),
            ("fight", Refill::Fight),
            ("rest", Refill::Rest),
        ];
        self.entry(node, PoolRule::default(), &["max", "start", "refill"], &|rule, node| {
            match node.name() {
                "max" => rule.max = formula(node)?,
                "start" => rule.start = Some(number(node, 0, MAX_NUMBER)?),
                "refill" => rule.refill = Some(choice(node, &refills)?),
                _ => return Ok(false),
            }
            Ok(true)
        })
    }

    fn action(&mut self, node: &Node) -> Result<Named<ActionRule>, Stopped> {
        let keys = ["target", "targets", "cost", "needs", "unless", "first", "steps", "ends_turn"];
        let kinds = [
            ("foe", Some(Targeting::Foe)),
            ("ally", Some(Targeting::Ally)),
            ("any", Some(Targeting::Any)),
            ("optional", Some(Targeting::Optional)),
            ("none", None),
        ];
        self.entry(
            node,
            ActionRule { targets: 1, ..ActionRule::default() },
            &keys,
            &|rule, node| {
                match node.name() {
                    "target" => rule.target = choice(node, &kinds)?,
                    "targets" => rule.targets = number(node, 1, MAX_TARGETS)? as usize,
                    "cost" => rule.cost = amounts(node, "cost = { mana = 1 }")?,
                    "needs" => rule.needs = formula(node)?,
                    "unless" => rule.unless = prose(node)?,
                    "first" => rule.first = node.source()?,
                    "steps" => rule.steps = node.source()?,
                    "ends_turn" => rule.ends_turn = formula(node)?,
                    _ => return Ok(false),
                }
                Ok(true)
            },
        )
    }

    fn reaction(&mut self, node: &Node) -> Result<Named<ReactionRule>, Stopped> {
        let keys = ["when", "cost", "auto", "steps", "everyone"];
        if node.entries().is_ok() {
            self.faults.or_note(node.require("when", "struck"))?;
        }
        self.entry(node, ReactionRule::default(), &keys, &|rule, node| {
            match node.name() {
                "when" => rule.when = word(node)?,
                "cost" => rule.cost = amounts(node, "cost = { mana = 1 }")?,
                "auto" => rule.auto = formula(node)?,
                "steps" => rule.steps = node.source()?,
                "everyone" => rule.everyone = flag(node)?,
                _ => return Ok(false),
            }
            Ok(true)
        })
    }
}

/// What a word that other games use is called here.
fn meant(typed: &str) -> Option<&'static str> {
    Some(match typed.to_lowercase().as_str() {
        "initiative" | "init" => "order",
        "movement" | "move" => "speed",
        "description" | "text" => "about",
        "requires" => "needs",
        "trigger" => "when",
        "day" | "daily" | "night" | "session" => "rest",
        "scene" | "encounter" | "combat" | "battle" => "fight",
        "friend" | "self" => "ally",
        _ => return None,
    })
}

fn heading(book: &mut Rulebook, node: &Node) -> Result<bool, Fault> {
    let words = || node.items().iter().map(word).collect::<Result<Vec<Source>, Fault>>();
    match node.name() {
        "title" => book.title = clean_name(&node.text()?).map_err(|why| node.error(why))?,
        "health" => book.health = word(node)?,
        "order" => book.order = formula(node)?,
        "freeform" => book.is_freeform = flag(node)?,
        "out" => book.out = formula(node)?,
        "down" => book.down = formula(node)?,
        "speed" => book.speed = formula(node)?,
        "distance" => book.in_feet = choice(node, &[("m", false), ("ft", true)])?,
        "trust" => {
            book.trust = Some(choice(node, &["off", "on", "full"].map(|it| (it, it)))?.into())
        }
        "options" => book.options = words()?,
        "quiet" => book.quiet = words()?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn named<T>(node: &Node, rule: T) -> Named<T> {
    let key = clean_name(node.key()).unwrap_or_default().to_lowercase();
    Named { id: Source::new(key, node.line()), name: None, short: None, about: String::new(), rule }
}

fn hook(hooks: &mut Hooks, node: &Node, known: &[Hook]) -> Result<bool, Fault> {
    let Some(hook) = known.iter().find(|hook| hook.word() == node.name()) else { return Ok(false) };
    hooks.push((*hook, node.source()?));
    Ok(true)
}

fn preset(node: &Node) -> Result<Preset, Fault> {
    match node.is_list() {
        true => Ok(Preset::List(
            value::words(node.key(), &node.text()?).map_err(|why| node.error(why))?,
        )),
        false => formula(node).map(Preset::Formula),
    }
}

pub(super) fn formula(node: &Node) -> Result<Source, Fault> {
    let source = node.source().ok().filter(|it| !node.is_list() && !it.is_empty());
    let example = || Fix::Example(format!("{} = \"2 + might\"", node.key()));
    let source = source.ok_or_else(|| {
        node.error("This takes a number, or a formula in quotes.").with(example())
    })?;
    let lines = source.text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let text = lines.collect::<Vec<&str>>().join(" ");
    // A TOML number may be written in other ways than a formula's.
    let number = text.parse::<f64>().ok().filter(|it| it.is_finite() && text.contains(['e', 'E']));
    Ok(Source::new(number.map_or(text, |it| it.to_string()).trim(), source.line(0)))
}

fn word(node: &Node) -> Result<Source, Fault> {
    let name = clean_name(&node.text()?).map_err(|why| node.error(why))?;
    Ok(Source::new(name.to_lowercase(), node.line()))
}

/// A table of formulas. `example` is one.
pub(super) fn amounts(node: &Node, example: &str) -> Result<Amounts, Fault> {
    let cause = "This takes names with their amounts, in curly brackets.";
    let entries =
        node.entries().map_err(|_| node.error(cause).with(Fix::Example(example.into())))?;
    if entries.len() > MAX_AMOUNTS {
        let cause = format!("This takes at most {MAX_AMOUNTS} names.");
        return Err(node.error(cause).with(Fix::Example(example.into())));
    }
    entries.iter().map(|it| Ok((Source::new(it.key().trim(), it.line()), formula(it)?))).collect()
}

fn with_example(node: &Node, why: Refusal, value: &str) -> Fault {
    node.error(why).with(Fix::Example(format!("{} = {value}", node.key())))
}

fn flag(node: &Node) -> Result<bool, Fault> {
    value::flag(node.key(), &node.text()?).map_err(|why| with_example(node, why, "true"))
}

fn number(node: &Node, least: i64, most: i64) -> Result<i64, Fault> {
    value::whole(node.key(), &node.text()?, least, most).map_err(|why| with_example(node, why, "2"))
}

fn choice<T: Copy>(node: &Node, choices: &[(&str, T)]) -> Result<T, Fault> {
    let written = node.text()?;
    let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&written));
    found.map(|(_, value)| *value).ok_or_else(|| {
        let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
        let why = format!(
            "{} is one of {}, and not “{}”.",
            node.key(),
            words.join(", "),
            excerpt(&written)
        );
        // Where none is near, it is the first.
        let distance = |word: &&&str| strsim::osa_distance(word, &excerpt(&written)).min(3);
        let meant = words.iter().find(|word| Some(**word) == meant(&written));
        let nearest = meant.or(words.iter().min_by_key(distance));
        with_example(node, Refusal::new(why), &format!("\"{}\"", nearest.unwrap_or(&"")))
    })
}
