//! What can be pressed or picked under a message.

use serde::{Deserialize, Serialize};

use crate::stored::is_default;

/// A command that one press runs. All that it needs is in its id, so it outlives a restart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    pub(crate) label: String,
    pub(crate) id: String,
    pub(crate) typed: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) style: ButtonStyle,
}

/// How much a button stands out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ButtonStyle {
    /// Like any other.
    #[default]
    Ordinary,
    /// It is what its reader most likely wants.
    Primary,
    /// It heals.
    Healing,
}

impl Button {
    /// Plain text of at most 80 characters.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// What to hand back in [`Input::Button`](crate::Input::Button): at most 100 characters.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The line that does the same.
    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// How much it stands out.
    pub fn style(&self) -> ButtonStyle {
        self.style
    }

    /// Whether it still works once the turn, or the vote, has moved on.
    pub fn is_lasting(&self) -> bool {
        Self::lasts(&self.id)
    }

    /// [`Button::is_lasting`], for one of which only the id is known.
    pub fn lasts(id: &str) -> bool {
        id.starts_with('|')
    }

    pub(crate) fn styled(self, style: ButtonStyle) -> Self {
        Self { style, ..self }
    }
}

/// A list from which one choice is picked, which is as though its button were pressed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Menu {
    pub(crate) prompt: String,
    pub(crate) choices: Vec<MenuChoice>,
}

/// One row of a [`Menu`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MenuChoice {
    pub(crate) button: Button,
    pub(crate) detail: String,
    pub(crate) is_picked: bool,
}

impl Menu {
    /// What it shows while nothing is picked: plain text.
    pub fn prompt(&self) -> &str {
        &self.prompt
    }

    /// From 1 to 25, each with an id of its own.
    pub fn choices(&self) -> &[MenuChoice] {
        &self.choices
    }
}

impl MenuChoice {
    /// Its label, and what picking it runs.
    pub fn button(&self) -> &Button {
        &self.button
    }

    /// A few more words on it, which may be none.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// Whether it is the one in force.
    pub fn is_picked(&self) -> bool {
        self.is_picked
    }
}
