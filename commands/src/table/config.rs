//! A table's settings.

use serde::{Deserialize, Serialize};
use volley_rules::{Game, Refusal, Settings, fold};

use super::{CallRule, Record, Table};
use crate::stored::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Config {
    /// A system that was chosen during a fight, for the next one.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) next_system: Option<String>,
    /// Unless it is chosen, enemies play themselves only in a fight that set itself up.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) auto_enemies: Option<bool>,
    /// In seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) deadline: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) call: CallRule,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) inline: bool,
    /// Whether cards are posted as ordinary text.
    #[serde(rename = "plain", skip_serializing_if = "is_default")]
    pub(crate) is_plain: bool,
    /// Unless it is chosen, it is as the table's system has it.
    #[serde(alias = "wary", skip_serializing_if = "is_default")]
    pub(crate) trust: Option<Trust>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) rules: Settings,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) campaign: Membership,
}

/// Whether a table is part of a campaign.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Membership {
    /// A thread then follows its channel.
    #[default]
    Unset,
    Outside,
    In(String),
}

impl Membership {
    pub(crate) fn is_called(&self, name: &str) -> bool {
        matches!(self, Self::In(own) if fold(own) == fold(name))
    }
}

/// How much the players may decide for themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", from = "StoredTrust")]
pub(crate) enum Trust {
    /// Modifiers, stats, late joins and rests are left to a GM.
    Off,
    On,
    /// They also keep their own books, and deal damage, healing and effects.
    Full,
}

/// Format 1 stored only whether trust was off.
#[derive(Deserialize)]
#[serde(untagged)]
enum StoredTrust {
    IsOff(bool),
    Word(String),
}

impl Trust {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::On => "on",
            Self::Full => "full",
        }
    }

    /// The trust of this word. Any other is read as the least.
    pub(crate) fn of_word(word: &str) -> Self {
        [Self::On, Self::Full].into_iter().find(|it| it.word() == word).unwrap_or(Self::Off)
    }
}

impl From<StoredTrust> for Trust {
    fn from(stored: StoredTrust) -> Self {
        match stored {
            StoredTrust::IsOff(true) => Self::Off,
            StoredTrust::IsOff(false) => Self::On,
            StoredTrust::Word(word) => Self::of_word(&word),
        }
    }
}

/// The last time that the `system` setting was changed.
///
/// That setting shows in the game, which undo restores. This is how undo knows to keep it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SystemChoice {
    pub(crate) system: String,
    pub(crate) entry: u64,
    /// The entry that started the next fight, whose own system the table then kept.
    pub(crate) next_fight: Option<u64>,
}

impl Trust {
    /// That of a player who tries `what` where trust is off.
    pub(crate) fn refusal(what: &str) -> Refusal {
        Refusal::new(format!("This table has trust=off, so only a GM can {what}."))
    }
}

impl Config {
    /// As it is set, or else as the game's system has it.
    pub(crate) fn trust_in(&self, game: &Game) -> Trust {
        self.trust.unwrap_or_else(|| match game.rules().default_trust() {
            Some("off") => Trust::Off,
            Some("full") => Trust::Full,
            _ => Trust::On,
        })
    }
}

impl Table {
    pub(crate) fn trust(&self) -> Trust {
        self.record.config.trust_in(&self.state.game)
    }

    /// Notes that `entry` chose the system of the next fight.
    pub(crate) fn choose_system(&mut self, system: &str, entry: u64) {
        self.record.system_choice =
            Some(SystemChoice { system: system.to_owned(), entry, next_fight: None });
        self.follow_system_choice();
    }

    /// Notes that `entry` started a fight. That uses up a choice of system that was made before it.
    pub(crate) fn note_fight_start(&mut self, entry: u64) {
        let Record { config, system_choice, .. } = &mut self.record;
        // A table that was stored with a system waiting may have no note of when that was chosen.
        if let Some(system) = config.next_system.take() {
            system_choice.get_or_insert(SystemChoice { system, entry: 0, next_fight: None });
        }
        if let Some(choice) = system_choice.as_mut().filter(|choice| choice.entry < entry) {
            choice.next_fight.get_or_insert(entry);
        }
        self.follow_system_choice();
    }

    /// Notes that the game is again as it was before `entry`, so that any fight since never
    /// started.
    pub(crate) fn note_rewind(&mut self, entry: u64) {
        if let Some(choice) = &mut self.record.system_choice {
            choice.next_fight.take_if(|started| *started >= entry);
        }
        self.follow_system_choice();
    }

    /// Has a chosen system wait for the next fight, for as long as the game is in another.
    pub(crate) fn follow_system_choice(&mut self) {
        if let Some(choice) = &self.record.system_choice {
            let waits =
                choice.next_fight.is_none() && choice.system != self.state.game.rules().id();
            self.record.config.next_system = waits.then(|| choice.system.clone());
        }
    }
}
