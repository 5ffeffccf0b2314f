//! The command table as Discord's application commands, and the links that install them.

use std::io::{self, Write};

use serenity::all::{
    ApplicationId, CommandOptionType, CommandType, CreateCommand, CreateCommandOption,
    InstallationContext, InteractionContext, Permissions,
};
use volley_commands::{Command, MAX_LINE, commands};

use super::rest::{Failure, Rest, with_retries};

/// The message command that rolls each `[[…]]` in a post.
const ROLL_THIS_POST: &str = "Roll this post";

/// The one that counts its `[X]` lines.
pub const COUNT_THIS_VOTE: &str = "Count this vote";

/// serenity has no name for this permission.
const PIN_MESSAGES: u64 = 1 << 51;

/// What a host is told whose application cannot be installed on a member's account.
pub const TURN_ON_USER_INSTALLS: &str = "To let people use Volley in any conversation, tick User \
    Install on the Installation page of the developer portal, and restart Volley.";

/// Who can install the commands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Installs {
    Servers,
    ServersAndUsers,
}

/// Registers the commands, and tells the host what came of it.
pub async fn run(rest: &Rest, application: Option<ApplicationId>) {
    let words = match register(rest, application).await {
        Ok((application, installs)) => {
            tracing::info!("registered the commands");
            let for_users = match installs {
                Installs::Servers => TURN_ON_USER_INSTALLS.to_owned(),
                Installs::ServersAndUsers => {
                    format!("To add it to your own account, open:\n{}", user_link(application))
                }
            };
            let link = invite_link(application);
            format!("Volley is running. To add it to a server, open:\n{link}\n{for_users}")
        }
        Err(failure) => {
            tracing::error!(%failure, "could not register the commands");
            "Discord did not take Volley's commands, so only those from an earlier start can be \
             used. The log has its reasons. Run `volley doctor`, and then restart."
                .to_owned()
        }
    };
    drop(writeln!(io::stdout(), "{words}"));
}

async fn register(
    rest: &Rest,
    application: Option<ApplicationId>,
) -> Result<(ApplicationId, Installs), Failure> {
    let application = match application {
        Some(application) => application,
        None => with_retries(|| rest.application()).await?.0,
    };
    let commands = declarations(Installs::ServersAndUsers);
    match with_retries(|| rest.register(application, &commands)).await {
        // Discord documents no code for user installs that are off, so any objection may be that.
        Err(failure) if failure.has_status(400) => {
            tracing::warn!(%failure, "could not register for user installs, so trying without");
            let commands = declarations(Installs::Servers);
            with_retries(|| rest.register(application, &commands)).await?;
            Ok((application, Installs::Servers))
        }
        result => result.map(|()| (application, Installs::ServersAndUsers)),
    }
}

/// Every command, as Discord's bulk registration takes them.
pub fn declarations(installs: Installs) -> Vec<CreateCommand> {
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
    let on_posts = [ROLL_THIS_POST, COUNT_THIS_VOTE];
    declared.extend(on_posts.map(|name| CreateCommand::new(name).kind(CommandType::Message)));

    let mut types = vec![InstallationContext::Guild];
    let mut contexts = vec![InteractionContext::Guild, InteractionContext::BotDm];
    if installs == Installs::ServersAndUsers {
        types.push(InstallationContext::User);
        contexts.push(InteractionContext::PrivateChannel);
    }
    let offer = |it: CreateCommand| it.integration_types(types.clone()).contexts(contexts.clone());
    declared.into_iter().map(offer).collect()
}

/// The link that adds the commands to the account of whoever opens it.
pub fn user_link(application: ApplicationId) -> String {
    format!(
        "https://discord.com/oauth2/authorize?client_id={application}\
         &integration_type=1&scope=applications.commands"
    )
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
            .required(!command.has_form() && command.option().is_none_or(|text| text.is_required()))
    });
    text.into_iter().chain(file).collect()
}
