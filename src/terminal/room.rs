//! The channel or thread that the terminal's lines are said in.

use volley_commands::Place;

/// The one server that all the terminal's channels are in.
const SERVER: &str = "terminal";
const FIRST_CHANNEL: &str = "table";

/// Where the next line is said.
#[derive(Clone)]
pub struct Room {
    name: String,
    /// The channel that it is a thread of.
    parent: Option<String>,
}

impl Default for Room {
    fn default() -> Self {
        Self { name: FIRST_CHANNEL.into(), parent: None }
    }
}

impl Room {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn place(&self) -> Place {
        self.parent.iter().fold(Place::new(SERVER, &self.name), Place::in_parent)
    }

    /// Goes to a channel, or to a thread of the current channel or of the current thread's.
    pub fn enter(&mut self, name: &str, is_thread: bool) {
        let parent = self.parent.take().unwrap_or_else(|| self.name.clone());
        self.parent = (is_thread && parent != name).then_some(parent);
        name.clone_into(&mut self.name);
    }
}
