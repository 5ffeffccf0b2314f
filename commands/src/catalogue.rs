//! The command table.

/// One command, as it is declared for registration, `/help`, autocomplete and the manual.
#[derive(Debug)]
pub struct Command {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) usage: &'static str,
    pub(crate) read_only: bool,
}

impl Command {
    /// Its name: one word, or two for a subcommand (`fight start`).
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it does, in at most 100 characters.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// The one text option, if it takes any text. Every option has autocomplete.
    pub fn option(&self) -> Option<TextOption> {
        let required = !self.usage.starts_with('[');
        (!self.usage.is_empty()).then_some(TextOption { name: "line", hint: self.usage, required })
    }

    /// Whether it needs a file.
    pub fn takes_file(&self) -> bool {
        self.name == "pack import"
    }
}

/// The text that follows a command's name.
#[derive(Clone, Copy, Debug)]
pub struct TextOption {
    name: &'static str,
    hint: &'static str,
    required: bool,
}

impl TextOption {
    /// One lower-case word for it.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// What to type, in at most 100 characters.
    pub fn hint(self) -> &'static str {
        self.hint
    }

    /// Whether the command means nothing without it.
    pub fn is_required(self) -> bool {
        self.required
    }
}

/// Every command.
pub fn commands() -> &'static [Command] {
    &[
        Command { name: "roll", summary: "Roll dice", usage: "EXPR", read_only: false },
        Command { name: "status", summary: "Show the fight", usage: "[UNIT]", read_only: true },
        Command { name: "fight start", summary: "Start", usage: "[SYSTEM]", read_only: false },
        Command { name: "fight end", summary: "End", usage: "", read_only: false },
        Command { name: "pack import", summary: "Import a pack", usage: "", read_only: false },
    ]
}

/// The command that `line` calls, and the text after its name.
pub fn find(line: &str) -> Option<(&'static Command, &str)> {
    let line = line.trim_start_matches('/');
    commands().iter().find_map(|command| Some((command, line.strip_prefix(command.name)?.trim())))
}
