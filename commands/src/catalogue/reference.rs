//! The manual's command reference.

use super::{Access, Command, commands};

/// Every command, as Markdown tables.
pub fn reference() -> String {
    let mut text = String::new();
    for (heading, for_everyone) in [("For everyone", true), ("For GMs", false)] {
        text += &format!("\n## {heading}\n\n| Command | What it does |\n|---|---|\n");
        let listed = commands().iter().filter(|it| (it.access == Access::Everyone) == for_everyone);
        text.extend(listed.map(row));
    }
    text
}

fn row(command: &Command) -> String {
    let line = format!("/{} {}", command.name, command.usage);
    let needs = if command.access == Access::Manager { "Needs Manage Server." } else { "" };
    let example = match command.example.trim_start_matches('/') == command.name {
        true => String::new(),
        false => format!("Example: `{}`", command.example),
    };
    let summary = format!("{}.", command.summary);
    let parts = [summary.as_str(), command.details, needs, &example];
    let about = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<&str>>().join(" ");
    format!("| `{}` | {} |\n", line.trim().replace('|', "\\|"), about.replace('|', "\\|"))
}
