//! `volley play`: the game in a terminal, at a prompt or from a script.

mod completion;
mod files;
mod json;
mod line;
mod prompt;
mod render;
mod room;
mod script;
mod session;
mod simulate;

use std::io::{self, IsTerminal};
use std::path::Path;

pub use self::render::safe;
use self::session::Session;
pub use self::simulate::{Simulation, simulate};
use crate::Failure;
use crate::engine::Engine;

/// How replies are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// For people: in colour, where the output takes it.
    Text,
    /// For programs: one line of JSON for each line of input.
    Json,
}

/// Plays until the input ends. `folder` is the terminal's store, where its history is kept too.
pub fn play(engine: Engine, folder: &Path, style: Style) -> Result<(), Failure> {
    let session = Session::new(engine)?;
    let result = if style == Style::Text && io::stdin().is_terminal() {
        prompt::run(session, &folder.join("history"))
    } else {
        script::run(session, style)
    };
    match result {
        // Whatever read the output, such as `head`, has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result.map_err(|error| format!("Could not use the terminal: {error}."))?),
    }
}
