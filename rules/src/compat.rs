//! Released items that the design has no more use for, as thin wrappers. Nothing else uses them.
//!
//! Those that give a `&'static str` know only the built-in systems.
#![allow(deprecated)]

use std::sync::LazyLock;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::packs::settings;
use crate::refusal::Hint;
use crate::resolve::system::System;
use crate::storage::{StoredGame, StoredPack, StoredUnit};
use crate::{
    Change, Game, Library, Line, Names, Pack, Play, Refusal, Settings, Tone, Topic, Unit, UnitId,
    narrate, systems,
};

static BUILT_IN: LazyLock<Library> = LazyLock::new(Library::default);

/// The built-in system with this id, or for any other the first.
fn built_in(id: &str) -> &'static System {
    systems::built_in().iter().find(|system| system.id() == id).unwrap_or(systems::first())
}

/// What a [`Play`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[deprecated(note = "it flattens cards into lines")]
pub struct Report {
    /// What happened, in order.
    pub lines: Vec<Line>,
    /// The indices of the lines that are headings.
    pub headings: Vec<usize>,
    /// How it went.
    pub tone: Tone,
    /// The damage, healing and effects, which [`Play::reverse`] takes back.
    pub changes: Vec<Change>,
    /// The units whose turns began.
    pub came_up: Vec<UnitId>,
}

impl Play<'_> {
    /// Stops playing.
    #[deprecated(note = "it flattens cards into lines")]
    pub fn finish(self) -> Report {
        let (tone, story) = (self.story.tone(), self.story);
        let (mut lines, mut headings) = (Vec::new(), Vec::new());
        for card in story.cards.into_iter().filter(|card| card.shown != narrate::Shown::InMessage) {
            if !card.headline.is_empty() {
                headings.push(lines.len());
                lines.push(card.headline);
            }
            lines.extend(card.lines.into_iter().chain(card.small_print));
        }
        Report { lines, headings, tone, changes: story.changes, came_up: story.came_up }
    }

    /// Makes `system` the table's, between fights.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn change_system(&mut self, system: &str) -> Result<(), Refusal> {
        self.switch_system(BUILT_IN.system(system)?)
    }
}

impl Refusal {
    /// Command lines that would work.
    #[deprecated(note = "the rules give hints, and leave the spelling of commands to their caller")]
    pub fn examples(&self) -> &[String] {
        let (hints, lines) = (self.advice.hints.iter().map(released_line), &self.advice.lines);
        self.advice.examples.get_or_init(|| hints.chain(lines.iter().cloned()).collect())
    }
}

/// A hint as the first release spelt it. It is the only place where this crate spells a command.
fn released_line(hint: &Hint) -> String {
    match hint {
        Hint::StartFight => "/fight start".into(),
        Hint::StartScenario(id) => format!("/fight start {id}"),
        Hint::EndFight => "/fight end".into(),
        Hint::RetryFight => "/fight retry".into(),
        Hint::RollOrder => "/initiative".into(),
        Hint::Join => "/join".into(),
        Hint::Rest => "/rest".into(),
        Hint::Next => "/next".into(),
        Hint::Loot => "/loot".into(),
        Hint::Attack(None) => "/attack".into(),
        Hint::Attack(Some(ability)) => format!("/attack using {ability}"),
        Hint::Check(stats, number) => format!("/check {} {number}", stats.join("/")),
        Hint::MoveToOrigin => "/move 0,0".into(),
        Hint::MoveToward(unit) => format!("/move toward {unit}"),
        Hint::Heal(unit, amount) => format!("/heal {unit} {amount}"),
        Hint::Set(unit, stats) => {
            let pairs: String =
                stats.iter().map(|(key, value)| format!(" {key}={value}")).collect();
            format!("/set {unit}{pairs}")
        }
    }
}

impl Game {
    /// An empty table of the system with this id.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn of_system(system: &str) -> Result<Self, Refusal> {
        BUILT_IN.new_game(system)
    }

    /// The name of the table's rule system.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn title(&self) -> &'static str {
        built_in(self.system.id()).title()
    }

    /// The id of the table's rule system.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn system(&self) -> &'static str {
        built_in(self.system.id()).id()
    }
}

impl Unit {
    /// The id of its rule system.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn system(&self) -> &'static str {
        built_in(&self.schema().id).id()
    }

    /// Its health in a word, which is all that players learn of a hidden unit's.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn condition(&self) -> &'static str {
        narrate::health_word(&built_in(&self.schema().id).schema, self.rough_health())
    }
}

impl Pack {
    /// The id of its rule system.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn system(&self) -> &'static str {
        built_in(self.system.id()).id()
    }
}

impl Topic {
    /// The id of its rule system.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn system(&self) -> &'static str {
        built_in(self.system.id()).id()
    }
}

impl Settings {
    /// The names of every system's house rules.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn house_rule_names() -> Vec<&'static str> {
        BUILT_IN.house_rule_names()
    }

    /// Sets a house rule of any system, and gives its value as it is shown.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn set_house_rule(&mut self, name: &str, typed: &str) -> Result<String, Refusal> {
        BUILT_IN.set_house_rule(self, name, typed)
    }

    /// The house rules of `game`'s system: each name, the value in force, and what it does.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn house_rules(&self, game: &Game) -> Vec<(&'static str, String, &'static str)> {
        let options = &built_in(game.system.id()).schema.options;
        let described = game.house_rules(self).into_iter().filter_map(|(name, value, _)| {
            let field = &options[options.slot(name)?];
            Some((field.name.as_str(), value, field.about.as_str()))
        });
        described.collect()
    }
}

impl Library {
    /// Every rule system, by id.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn system_names() -> Names<&'static str> {
        BUILT_IN.systems_by_name().filter_map(|system| Some(system.id()))
    }

    /// All that can be set on a unit of a system.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn setting_names(system: &str) -> Names<String> {
        BUILT_IN
            .system(system)
            .map_or_else(|_| settings::common_setting_names(), System::setting_names)
    }

    /// Whether `word` is the name of something that can be set on a unit of a system.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn is_setting(system: &str, word: &str) -> bool {
        settings::is_common_setting(word) || Self::is_stat(system, word)
    }

    /// Whether `word` is one of a system's own stats, as opposed to a name, a side or the like.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn is_stat(system: &str, word: &str) -> bool {
        BUILT_IN.system(system).is_ok_and(|system| system.is_stat(word))
    }

    /// Whether `word` is a stat of a system whose value is a number.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn takes_number(system: &str, word: &str) -> bool {
        BUILT_IN.system(system).is_ok_and(|system| system.takes_number(word))
    }

    /// What a fight of a system can be started with.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn option_names(system: &str) -> Vec<&'static str> {
        BUILT_IN.system(system).map(System::option_names).unwrap_or_default()
    }

    /// The templates of one system or of all: each system's id with the template's.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn template_names(&self, system: Option<&str>) -> Names<(&'static str, String)> {
        self.templates(system).filter_map(|(system, id)| Some((built_in(system.id()).id(), id)))
    }

    /// The systems and the scenarios: each system's id, with the scenario's if it is one.
    #[deprecated(note = "it knows only the built-in systems")]
    pub fn fight_names(&self) -> Names<(&'static str, Option<String>)> {
        self.fights().filter_map(|(system, id)| Some((built_in(system.id()).id(), id)))
    }
}

/// It finds only the built-in systems.
impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredGame::deserialize(deserializer)?.load(&BUILT_IN).map_err(D::Error::custom)
    }
}

/// It finds only the built-in systems.
impl<'de> Deserialize<'de> for Unit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredUnit::deserialize(deserializer)?.load(&BUILT_IN).map_err(D::Error::custom)
    }
}

/// It finds only the built-in systems.
impl<'de> Deserialize<'de> for Pack {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredPack::deserialize(deserializer)?.load(&BUILT_IN).map_err(D::Error::custom)
    }
}
