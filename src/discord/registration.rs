//! The command table as Discord's application commands, and the invite link.

use serenity::all::{
    ApplicationId, CommandOptionType, CommandType, CreateCommand, CreateCommandOption,
    InstallationContext, InteractionContext, Permissions,
};
use volley_commands::{Command, MAX_LINE, commands};

/// The message command that rolls each `[[…]]` in a post.
const ROLL_THIS_POST: &str = "Roll this post";

/// serenity has no name for this permission.
const PIN_MESSAGES: u64 = 1 << 51;

/// Every command, as Discord's bulk registration takes them.
pub fn declarations() -> Vec<CreateCommand> {
    let mut declared = Vec::new();
    let mut families: Vec<(&str, Vec<(&str, &Command)>)> = Vec::new();
    for command in commands() {
        let Some((family, name)) = command.name().split_once(' ') else {
            let slash = CreateCommand::new(command.name()).description(command.summary());
            declared.push(slash.set_options(options(command)));
            continue;
        };
        match families.iter_mut().find(|(known, _)| *known == family) {
            Some((_, members)) => members.push((name, command)),
            None => families.push((family, vec![(name, command)])),
        }
    }
    declared.extend(families.iter().map(|(name, members)| family(name, members)));
    declared.push(CreateCommand::new(ROLL_THIS_POST).kind(CommandType::Message));

    let in_servers_and_dms = |command: CreateCommand| {
        command
            .integration_types(vec![InstallationContext::Guild])
            .contexts(vec![InteractionContext::Guild, InteractionContext::BotDm])
    };
    declared.into_iter().map(in_servers_and_dms).collect()
}

/// The link that adds the bot to a server, with only the permissions that it uses.
pub fn invite_link(application: ApplicationId) -> String {
    let named = Permissions::VIEW_CHANNEL
        | Permissions::SEND_MESSAGES
        | Permissions::SEND_MESSAGES_IN_THREADS
        | Permissions::EMBED_LINKS
        | Permissions::ATTACH_FILES
        | Permissions::READ_MESSAGE_HISTORY;
    format!(
        "https://discord.com/oauth2/authorize?client_id={application}\
         &scope=bot+applications.commands&permissions={}",
        named.bits() | PIN_MESSAGES
    )
}

/// Discord shows a family's own description nowhere but in a server's settings.
fn family(name: &str, members: &[(&str, &Command)]) -> CreateCommand {
    let subcommand = |(name, command): &(&str, &Command)| {
        CreateCommandOption::new(CommandOptionType::SubCommand, *name, command.summary())
            .set_sub_options(options(command))
    };
    CreateCommand::new(name)
        .description(format!("The {name} commands"))
        .set_options(members.iter().map(subcommand).collect())
}

fn options(command: &Command) -> Vec<CreateCommandOption> {
    let text = command.option().map(|text| {
        CreateCommandOption::new(CommandOptionType::String, text.name(), text.hint())
            .required(text.is_required())
            .set_autocomplete(true)
            .max_length(u16::try_from(MAX_LINE).unwrap_or(u16::MAX))
    });
    // A required option may not follow an optional one.
    let file = command.takes_file().then(|| {
        CreateCommandOption::new(CommandOptionType::Attachment, "file", "The file to read")
            .required(command.option().is_none_or(|text| text.is_required()))
    });
    text.into_iter().chain(file).collect()
}
