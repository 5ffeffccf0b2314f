//! The list of every command. Registration, `/help`, autocomplete and the reference come from it.

use std::sync::LazyLock;

use crate::command::Command;
use crate::description::{Access, Description};
use crate::{features, run};

static COMMANDS: LazyLock<Vec<Command>> = LazyLock::new(|| {
    let mut commands = features::commands();
    commands.sort_by_key(|command| command.description.name);
    commands
});

static DESCRIPTIONS: LazyLock<Vec<Description>> =
    LazyLock::new(|| commands().iter().map(|command| command.description.clone()).collect());

/// Every command.
pub fn commands() -> &'static [Command] {
    &COMMANDS
}

pub(crate) fn descriptions() -> &'static [Description] {
    &DESCRIPTIONS
}

/// The command that `line` calls, and the text after its name.
///
/// ```
/// let (command, text) = volley_commands::find("/Fight start  titan").unwrap();
/// assert_eq!((command.name(), text), ("fight start", "titan"));
/// ```
pub fn find(line: &str) -> Option<(&'static Command, &str)> {
    run::find(commands(), line)
}

/// Every command, as Markdown tables.
pub fn reference() -> String {
    let mut text = String::new();
    for (heading, listed) in Description::by_heading(descriptions()) {
        text += &format!("\n## {heading}\n\n| Command | What it does |\n|---|---|\n");
        text.extend(listed.map(row));
    }
    text
}

fn row(command: &Description) -> String {
    let line = command.name.with(command.usage);
    let needs = if command.access == Access::Manager { "Needs Manage Server." } else { "" };
    let example = match command.example.is_empty() {
        true => String::new(),
        false => format!("Example: `{}`", command.name.with(command.example)),
    };
    let summary = format!("{}.", command.summary);
    let parts = [summary.as_str(), &command.details, needs, &example];
    let about = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<&str>>().join(" ");
    format!("| `{}` | {} |\n", line.replace('|', "\\|"), about.replace('|', "\\|"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::names::CommandName;

    #[test]
    fn each_name_is_declared_once() {
        let declared: Vec<CommandName> = descriptions().iter().map(|it| it.name).collect();
        assert_eq!(declared, CommandName::all().collect::<Vec<CommandName>>());
    }
}
