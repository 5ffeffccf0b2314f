//! The rules of a system file, as they were written. A table stores these, and not what they
//! compile to.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::is_default;
use super::props::ByName;
use super::source::Source;
use super::table::DrawTable;
use super::thing::Thing;
use crate::ids::{Name, PartId};

/// All that a file, and the packs that add to it, say of a system.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rulebook {
    pub(crate) id: Name,
    pub(crate) title: Name,
    pub(crate) health: Source,
    pub(crate) order: Source,
    /// Whether the table brings its own stats, units, order and dice.
    pub(crate) is_freeform: bool,
    pub(crate) out: Source,
    pub(crate) down: Source,
    pub(crate) speed: Source,
    pub(crate) in_feet: bool,
    pub(crate) trust: Option<Name>,
    pub(crate) options: Vec<Source>,
    /// The stats and pools that are only bookkeeping.
    pub(crate) quiet: Vec<Source>,
    pub(crate) stats: Vec<Named<Preset>>,
    pub(crate) pools: Vec<Named<PoolRule>>,
    pub(crate) fields: Vec<Named<Preset>>,
    pub(crate) actions: Vec<Named<ActionRule>>,
    pub(crate) conditions: Vec<Named<ConditionRule>>,
    pub(crate) reactions: Vec<Named<ReactionRule>>,
    pub(crate) shared: Vec<Named<Source>>,
    pub(crate) hooks: Hooks,
    pub(crate) tables: Vec<DrawTable>,
    /// The actions that some gear does.
    pub(crate) through_gear: Vec<Name>,
    pub(crate) stock: Option<Stock>,
    #[serde(skip)]
    pub(crate) stored_as: Remembered,
}

/// An entry of a section.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Named<T> {
    /// Its key, in lower case.
    pub(crate) id: Source,
    /// What it is shown as, if not its key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) name: Option<Name>,
    /// Another name by which a stat is typed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) short: Option<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) about: String,
    pub(crate) rule: T,
}

/// What a stat or a field is until a unit or some gear says otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Preset {
    Formula(Source),
    /// With the least and the most that a unit's own number can be.
    Within(Source, i64, i64),
    Word(Name),
    List(Vec<Name>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PoolRule {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) max: Source,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) start: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) refill: Option<Refill>,
}

/// When a pool goes back to its start. Each also refills at all the later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Refill {
    Turn,
    Round,
    Fight,
    Rest,
}

/// Whom an action is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Targeting {
    Foe,
    Ally,
    Any,
    /// Any unit or none, in what is no attack.
    Optional,
}

/// A formula for each of some stats or pools.
pub(crate) type Amounts = Vec<(Source, Source)>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ActionRule {
    pub(crate) target: Option<Targeting>,
    pub(crate) targets: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) cost: Amounts,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) needs: Source,
    /// What is said when that fails.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) unless: String,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) first: Source,
    pub(crate) steps: Source,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) ends_turn: Source,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ConditionRule {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) adds: Amounts,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) skip: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) hooks: Hooks,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ReactionRule {
    pub(crate) when: Source,
    pub(crate) cost: Amounts,
    pub(crate) auto: Source,
    pub(crate) steps: Source,
    pub(crate) everyone: bool,
}

pub(crate) type Hooks = Vec<(Hook, Source)>;

/// A moment at which steps run by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hook {
    TurnStart,
    TurnEnd,
    RoundEnd,
    Hurt,
    Rest,
}

impl Hook {
    /// A condition can have the first three.
    pub(crate) const ALL: [Self; 5] =
        [Self::TurnStart, Self::TurnEnd, Self::RoundEnd, Self::Hurt, Self::Rest];

    pub(crate) fn word(self) -> &'static str {
        ["turn_start", "turn_end", "round_end", "hurt", "rest"][self as usize]
    }
}

/// The file's own gear and units, so that a fight can go on with them after a new version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Stock {
    pub(crate) gear: Vec<Thing<ByName>>,
    pub(crate) units: Vec<StockUnit>,
    pub(crate) default_unit: Option<Name>,
}

/// The id of a template, its settings, and whether it is a monster.
pub(crate) type StockUnit = (Name, Vec<(String, String)>, bool);

/// The part that holds a rulebook, from when it is first stored or loaded.
#[derive(Debug, Default)]
pub(crate) struct Remembered(pub(crate) OnceLock<PartId>);

/// A copy is made in order to change it.
impl Clone for Remembered {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Remembered {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Preset {
    /// Whether it is written as `true` or `false`.
    pub(crate) fn is_flag(&self) -> bool {
        let is_answer =
            |text: &str| ["true", "false"].iter().any(|it| it.eq_ignore_ascii_case(text));
        matches!(self, Self::Formula(source) if is_answer(&source.text))
    }
}

impl<T> Named<T> {
    pub(crate) fn key(&self) -> &str {
        &self.id.text
    }
}

impl Rulebook {
    /// A system with no rules, to stand in for one whose file has gone.
    pub(crate) fn blank(id: &str) -> Self {
        let health = Named { id: Source::new(super::schema::HP, 0), ..Named::default() };
        Self { id: id.into(), title: id.into(), pools: vec![health], ..Self::default() }
    }

    /// About how many bytes it is stored in.
    pub(crate) fn size(&self) -> usize {
        fn section<T>(entries: &[Named<T>], rule: impl Fn(&T) -> usize) -> usize {
            entries.iter().map(|it| 60 + it.key().len() + it.about.len() + rule(&it.rule)).sum()
        }
        let text = |source: &Source| 12 + source.text.len() + source.text.len() / 30;
        let amounts = |it: &Amounts| it.iter().map(|(to, by)| text(to) + text(by)).sum::<usize>();
        let hooks = |it: &Hooks| it.iter().map(|(_, steps)| text(steps)).sum::<usize>();
        let preset = |preset: &Preset| match preset {
            Preset::Formula(source) | Preset::Within(source, ..) => text(source),
            Preset::Word(word) => word.len(),
            Preset::List(words) => words.iter().map(|word| 3 + word.len()).sum(),
        };
        let entries = self.tables.iter().flat_map(|table| &table.entries);
        let heading = [&self.order, &self.out, &self.down, &self.speed].into_iter();
        heading.chain(&self.options).chain(&self.quiet).map(text).sum::<usize>()
            + section(&self.stats, preset)
            + section(&self.fields, preset)
            + section(&self.pools, |pool| text(&pool.max))
            + section(&self.actions, |it| {
                amounts(&it.cost)
                    + it.unless.len()
                    + [&it.needs, &it.first, &it.steps, &it.ends_turn]
                        .map(text)
                        .iter()
                        .sum::<usize>()
            })
            + section(&self.conditions, |it| amounts(&it.adds) + hooks(&it.hooks))
            + section(&self.reactions, |it| {
                amounts(&it.cost) + text(&it.when) + text(&it.auto) + text(&it.steps)
            })
            + section(&self.shared, text)
            + hooks(&self.hooks)
            + entries.map(|entry| 12 + text(&entry.say) + text(&entry.steps)).sum::<usize>()
    }
}
