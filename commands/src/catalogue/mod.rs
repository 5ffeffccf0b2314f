//! The command table. Registration, `/help`, autocomplete and the reference all come from it.

mod for_everyone;
mod for_gms;
mod reference;

use std::sync::LazyLock;

use volley_rules::{Names, Refusal};

pub use self::reference::reference;
use crate::complete::{self, Suggest};
use crate::run::Context;

static COMMANDS: LazyLock<Vec<Command>> =
    LazyLock::new(|| for_everyone::commands().into_iter().chain(for_gms::commands()).collect());

/// One command, as it is declared.
pub struct Command {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) usage: &'static str,
    pub(crate) example: &'static str,
    pub(crate) details: &'static str,
    pub(crate) access: Access,
    pub(crate) work: Work,
    pub(crate) run: Handler,
    pub(crate) suggest: Suggest,
    option: &'static str,
    takes_file: bool,
}

/// Runs a command on the text that follows its name.
type Handler = fn(&mut Context<'_>, &str) -> Result<(), Refusal>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Everyone,
    /// A GM, or anyone at a table that has none.
    Starter,
    Gm,
    /// A member with Manage Server.
    Manager,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Work {
    Reads,
    /// It may write, and a closing `rolled` is part of its own text.
    Writes,
    /// It may write, and takes dice after `rolled`.
    Rolls,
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
        // With all that is in square brackets taken away, something is left of a required option.
        let mut depth = 0;
        let required = self.usage.chars().any(|letter| {
            depth += i32::from(letter == '[') - i32::from(letter == ']');
            depth == 0 && letter.is_alphabetic()
        });
        (!self.usage.is_empty()).then_some(TextOption {
            name: self.option,
            hint: self.usage,
            required,
        })
    }

    /// Whether it needs a file.
    pub fn takes_file(&self) -> bool {
        self.takes_file
    }

    fn new(name: &'static str, work: Work, run: Handler, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            usage: "",
            example: "",
            details: "",
            access: Access::Everyone,
            work,
            run,
            suggest: complete::nothing,
            option: "",
            takes_file: false,
        }
    }

    /// Gives it text: the option's name, what to type, and what to offer.
    fn takes(self, option: &'static str, usage: &'static str, suggest: Suggest) -> Self {
        Self { option, usage, suggest, ..self }
    }

    fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    fn details(self, details: &'static str) -> Self {
        Self { details, ..self }
    }

    fn access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    fn with_file(self) -> Self {
        Self { takes_file: true, ..self }
    }
}

impl std::fmt::Debug for Command {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "/{}", self.name)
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
    &COMMANDS
}

/// The command that `line` calls, and the text after its name.
///
/// ```
/// let (command, text) = volley_commands::find("/Fight start  titan").unwrap();
/// assert_eq!((command.name(), text), ("fight start", "titan"));
/// ```
pub fn find(line: &str) -> Option<(&'static Command, &str)> {
    let (first, rest) = first_word(line.trim().trim_start_matches('/'));
    let (second, after_second) = first_word(rest);
    commands().iter().find_map(|command| match command.name.split_once(' ') {
        None => command.name.eq_ignore_ascii_case(first).then_some((command, rest)),
        Some((group, name)) => (group.eq_ignore_ascii_case(first)
            && name.eq_ignore_ascii_case(second))
        .then_some((command, after_second)),
    })
}

/// The refusal for a line that calls no command.
pub(crate) fn unknown(line: &str) -> Refusal {
    let (first, rest) = first_word(line.trim().trim_start_matches('/'));
    let names = commands().iter().map(|command| command.name);
    let group = format!("{} ", first.to_lowercase());
    let members: Vec<&'static str> =
        names.clone().filter_map(|name| name.strip_prefix(&group)).collect();
    match (members.is_empty(), first_word(rest).0) {
        (true, _) => {
            let heads = Names::of_words("command", names.map(|name| first_word(name).0));
            heads.pick(first).map_or_else(|refusal| refusal, |_| heads.unknown(first))
        }
        (false, "") => {
            let refusal = Refusal::new(format!("/{group}needs one of: {}.", members.join(", ")));
            refusal.with_example(format!("/help {group}"))
        }
        (false, second) if second.starts_with(char::is_numeric) => {
            let refusal =
                Refusal::new(format!("/{group}needs one of these first: {}.", members.join(", ")));
            refusal.with_example(format!("/{group}{} {rest}", members.first().unwrap_or(&"")))
        }
        (false, second) => Names::of_words("subcommand", members).unknown(second),
    }
}

pub(crate) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) =
        text.trim_start().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}
