//! An interaction, as the line, button or post that it stands for.

use serde_json::Value;
use serenity::all::{
    Attachment, CommandData, CommandDataOptionValue, CommandInteraction, ComponentInteraction,
    ResolvedTarget,
};
use volley_commands::Input;

use super::author::Author;
use crate::discord::id;
use crate::discord::rest::Address;

/// What a member asked for.
pub struct Invocation {
    pub address: Address,
    pub author: Author,
    pub input: Input,
    pub file: Option<Attachment>,
}

impl From<CommandInteraction> for Invocation {
    fn from(it: CommandInteraction) -> Self {
        let author = Author::new(&it.user, it.guild_id, it.channel_id)
            .with_details(it.member.as_deref(), it.channel.as_ref());
        let input = match it.data.target() {
            Some(ResolvedTarget::Message(post)) => {
                Input::Post { id: post.id.to_string(), text: post.content.clone(), asked: true }
            }
            _ => Input::Line(line(&it.data)),
        };
        let address =
            Address { application: it.application_id, interaction: it.id, token: it.token };
        Self { address, author, input, file: it.data.resolved.attachments.into_values().next() }
    }
}

impl From<ComponentInteraction> for Invocation {
    fn from(it: ComponentInteraction) -> Self {
        let author = Author::new(&it.user, it.guild_id, it.channel_id)
            .with_details(it.member.as_ref(), it.channel.as_ref());
        let address =
            Address { application: it.application_id, interaction: it.id, token: it.token };
        Self { address, author, input: Input::Button(it.data.custom_id), file: None }
    }
}

/// Where to answer an interaction that serenity could not read.
pub fn address_of_unreadable(interaction: &Value) -> Option<Address> {
    Some(Address {
        application: id(interaction["application_id"].as_str()?)?,
        interaction: id(interaction["id"].as_str()?)?,
        token: interaction["token"].as_str()?.to_owned(),
    })
}

/// The command as it would be typed. Text that is being completed keeps the space before it.
fn line(data: &CommandData) -> String {
    let mut words = vec![data.name.as_str()];
    let mut options: Vec<_> = data.options.iter().rev().collect();
    while let Some(option) = options.pop() {
        match &option.value {
            CommandDataOptionValue::SubCommand(inner) => {
                words.push(&option.name);
                options.extend(inner.iter().rev());
            }
            CommandDataOptionValue::String(text)
            | CommandDataOptionValue::Autocomplete { value: text, .. } => words.push(text),
            _ => {}
        }
    }
    format!("/{}", words.join(" "))
}
