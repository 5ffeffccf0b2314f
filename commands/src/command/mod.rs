//! How a command is declared, and what its handler hands back.

mod results;

use std::fmt;

pub(crate) use self::results::{Act, Amendment, Answer, Audience, Done, Event, Logged, Secrecy};
use crate::context::{Context, Transaction};
use crate::description::{Access, Amendable, Description};
use crate::form::Form;
use crate::names::CommandName;
use crate::outcome::Completion;

/// What parts the words of a hint from its example.
const SUCH_AS: &str = ", such as: ";

/// One command, as it is declared.
pub struct Command {
    pub(crate) description: Description,
    pub(crate) handler: Handler,
    pub(crate) complete: Complete,
    pub(crate) check: Option<Check>,
    option: &'static str,
    hint: &'static str,
    pub(crate) file: Option<Transfer>,
    pub(crate) form: Option<Form>,
}

/// Which way a command moves a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Transfer {
    Import,
    Export,
}

/// Runs a command on the text that follows its name.
#[derive(Clone, Copy)]
pub(crate) enum Handler {
    /// It has nothing to write with, so it may run beside those that do.
    Reads(Reader),
    /// A closing `rolled` is part of its own text.
    Writes(Writer),
    /// It takes dice after `rolled`.
    Rolls(Writer),
}

type Reader = fn(&Context<'_>, &str) -> Result<Answer, crate::error::Failure>;
type Writer = fn(&mut Transaction<'_>, &str) -> Result<Done, crate::error::Failure>;

/// Refuses the texts that a handler would, without doing its work.
type Check = fn(&Context<'_>, &str) -> Result<(), crate::error::Failure>;

/// Likely ways to finish the text after a command's name. Only those that prove to work are offered.
type Complete = fn(&Context<'_>, &str) -> Vec<Completion>;

impl Command {
    /// Its name: one word, or two for a subcommand (`fight start`).
    pub fn name(&self) -> &'static str {
        self.description.name.as_str()
    }

    /// What it does, in at most 100 characters.
    pub fn summary(&self) -> &'static str {
        self.description.summary
    }

    /// The one text option, if it takes any text. Every option has autocomplete.
    pub fn option(&self) -> Option<TextOption> {
        // With all that is in square brackets taken away, something is left of a required option.
        let mut depth = 0;
        let required = self.description.usage.chars().any(|letter| {
            depth += i32::from(letter == '[') - i32::from(letter == ']');
            depth == 0 && letter.is_alphabetic()
        });
        (!self.option.is_empty()).then_some(TextOption {
            name: self.option,
            hint: self.hint,
            required: required && self.form.is_none(),
        })
    }

    /// What its text is, in a few words.
    pub(crate) fn wants(&self) -> &'static str {
        self.hint.split_once(SUCH_AS).map_or(self.hint, |(words, _)| words)
    }

    /// Whether it opens a form when it is given nothing, and so needs neither text nor a file.
    pub fn has_form(&self) -> bool {
        self.form.is_some()
    }

    /// Whether it reads a file.
    pub fn takes_file(&self) -> bool {
        self.file == Some(Transfer::Import)
    }

    pub(crate) fn reads(name: CommandName, run: Reader, summary: &'static str) -> Self {
        Self::new(name, Handler::Reads(run), summary)
    }

    pub(crate) fn writes(name: CommandName, run: Writer, summary: &'static str) -> Self {
        Self::new(name, Handler::Writes(run), summary)
    }

    pub(crate) fn rolls(name: CommandName, run: Writer, summary: &'static str) -> Self {
        Self::new(name, Handler::Rolls(run), summary)
    }

    fn new(name: CommandName, handler: Handler, summary: &'static str) -> Self {
        let description = Description {
            name,
            summary,
            usage: "",
            example: "",
            details: String::new(),
            access: Access::Everyone,
            amendable: name.is_action().then_some(Amendable::Action),
        };
        Self {
            description,
            handler,
            complete: |_, _| Vec::new(),
            check: None,
            option: "",
            hint: "",
            file: None,
            form: None,
        }
    }

    /// Gives it text: the option's name, and what to type.
    pub(crate) fn takes(mut self, option: &'static str, usage: &'static str) -> Self {
        (self.option, self.description.usage) = (option, usage);
        self
    }

    pub(crate) fn completes(self, complete: Complete) -> Self {
        Self { complete, ..self }
    }

    /// For a list that may be longer than a screen. Discord needs no option for it, since buttons
    /// turn the pages.
    pub(crate) fn takes_page(self) -> Self {
        self.takes("", "[page N]")
    }

    /// For a handler that costs too much to be rehearsed for each completion.
    pub(crate) fn checked_by(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
    }

    /// Describes its text: a few words, then [`SUCH_AS`] and a text that works.
    pub(crate) fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    /// A [hint](Self::hint) whose text is also how the command is usually typed.
    pub(crate) fn example(mut self, hint: &'static str) -> Self {
        self.description.example = hint.split_once(SUCH_AS).map_or(hint, |(_, text)| text);
        self.hint(hint)
    }

    pub(crate) fn details(mut self, details: impl Into<String>) -> Self {
        self.description.details = details.into();
        self
    }

    pub(crate) fn access(mut self, access: Access) -> Self {
        self.description.access = access;
        self
    }

    pub(crate) fn amendable(mut self, amendable: Amendable) -> Self {
        self.description.amendable = Some(amendable);
        self
    }

    pub(crate) fn imports(self) -> Self {
        Self { file: Some(Transfer::Import), ..self }
    }

    /// Has it open a form when it is given nothing. What is written there comes back as its file,
    /// if [`imports`](Self::imports) came first, and otherwise as its text. Where there are no forms,
    /// its handler gets the empty text.
    pub(crate) fn form(self, title: &'static str, label: &'static str, hint: &'static str) -> Self {
        let (command, is_file) = (self.description.name, self.takes_file());
        Self { form: Some(Form { command, title, label, hint, is_file }), ..self }
    }

    pub(crate) fn exports(self) -> Self {
        Self { file: Some(Transfer::Export), ..self }
    }
}

impl fmt::Debug for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.description.name)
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

    /// What to type, in plain words and with an example, in at most 100 characters.
    pub fn hint(self) -> &'static str {
        self.hint
    }

    /// Whether the command means nothing without it.
    pub fn is_required(self) -> bool {
        self.required
    }
}
