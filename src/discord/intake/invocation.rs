//! An interaction, as the line, button or post that it stands for.

use serenity::all::{MessageFlags, MessageId};
use volley_commands::{Input, Member, MemberId, Submission};

use super::author::Author;
use crate::discord::events::{Attachment, CommandOption, Data, Interaction};
use crate::discord::registration::COUNT_THIS_VOTE;
use crate::discord::rest::Address;

const SELECT_MENU: u64 = 3;

/// The types of option that are words of the line.
const SUBCOMMAND: u64 = 1;
const STRING: u64 = 3;

/// What a member asked for.
pub struct Invocation {
    pub address: Address,
    pub author: Author,
    pub input: Input,
    pub file: Option<Upload>,
    /// Discord answers no form with another.
    pub may_open_form: bool,
    /// The message whose button or menu was used.
    pub pressed: Option<Pressed>,
}

/// A command's file.
pub enum Upload {
    Attached(Attachment),
    /// The text of a form.
    Pasted(Vec<u8>),
}

/// A message on which something was pressed or picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pressed {
    pub message: MessageId,
    /// Whether only the member sees it.
    pub is_private: bool,
}

/// An interaction that lacks a field which its kind needs.
pub struct Incomplete {
    pub address: Address,
    pub field: &'static str,
}

impl TryFrom<Interaction> for Invocation {
    type Error = Incomplete;

    fn try_from(mut it: Interaction) -> Result<Self, Incomplete> {
        let mut address = Address::new(it.application_id, it.id, std::mem::take(&mut it.token));
        let mut pasted = None;
        let read = Author::of_interaction(&mut it).and_then(|author| match it.kind {
            Interaction::COMMAND | Interaction::AUTOCOMPLETE => Ok((author, typed(&it.data)?)),
            Interaction::COMPONENT => Ok((author, picked(&mut it.data)?)),
            Interaction::FORM => {
                let submission = submitted(&it.data)?;
                pasted = submission.file;
                Ok((author, Input::Line(submission.line)))
            }
            _ => Err("type"),
        });
        let (author, input) = match read {
            Ok(read) => read,
            Err(field) => return Err(Incomplete { address, field }),
        };
        address.is_guest = author.access.is_guest;
        let files = it.data.resolved.and_then(|resolved| resolved.attachments);
        let file = files.and_then(|files| files.into_values().next());
        let file = file.map(Upload::Attached).or(pasted.map(Upload::Pasted));
        let may_open_form = it.kind != Interaction::FORM;
        // A form that a button opened names that button's message, but spends nothing on it.
        let pressed = it.message.filter(|_| may_open_form).map(|source| Pressed {
            message: source.id,
            is_private: source.flags.unwrap_or(0) & MessageFlags::EPHEMERAL.bits() != 0,
        });
        Ok(Self { address, author, input, file, may_open_form, pressed })
    }
}

/// A menu option's value is a button's id.
fn picked(data: &mut Data) -> Result<Input, &'static str> {
    let id = match data.component_type {
        Some(SELECT_MENU) => data.values.take().into_iter().flatten().next().ok_or("data.values"),
        _ => data.custom_id.take().ok_or("data.custom_id"),
    };
    id.map(Input::Button)
}

fn submitted(data: &Data) -> Result<Submission, &'static str> {
    let rows = data.components.as_ref().ok_or("data.components")?;
    let boxes = rows.iter().flat_map(|row| row.components.iter().flatten());
    let texts = boxes.filter_map(|it| it.value.as_deref());
    data.custom_id.as_ref().and_then(|id| Submission::read(id, texts)).ok_or("data.custom_id")
}

/// The command as it would be typed. Text that is being completed keeps the space before it.
fn typed(data: &Data) -> Result<Input, &'static str> {
    if let Some(id) = &data.target_id {
        let posts = data.resolved.as_ref().and_then(|resolved| resolved.messages.as_ref());
        let post = posts.and_then(|posts| posts.get(id)).ok_or("data.resolved.messages")?;
        let text = post.content.clone().unwrap_or_default();
        if data.name.as_deref() == Some(COUNT_THIS_VOTE) {
            let user = post.author.as_ref().ok_or("data.resolved.messages.author")?;
            let name = user.global_name.as_ref().unwrap_or(&user.username);
            let author = Member::new(MemberId::new(user.id.to_string()), name, false);
            return Ok(Input::Vote { text, author });
        }
        return Ok(Input::Post { id: id.clone(), text, asked: true });
    }
    let mut line = format!("/{}", data.name.as_ref().ok_or("data.name")?);
    let mut options: Vec<&CommandOption> = data.options.iter().flatten().rev().collect();
    while let Some(option) = options.pop() {
        let word = match option.kind {
            SUBCOMMAND => &option.name,
            STRING => option.value.as_ref().ok_or("data.options.value")?,
            _ => continue,
        };
        line.extend([" ", word]);
        options.extend(option.options.iter().flatten().rev());
    }
    Ok(Input::Line(line))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_pick_is_the_press_of_its_value_on_its_message() {
        let pick = json!({
            "id": "1", "application_id": "2", "token": "t", "type": 3, "channel_id": "3",
            "user": {"id": "4"}, "message": {"id": "5", "flags": (1_u64 << 40) + 64},
            "data": {"custom_id": "menu", "component_type": 3, "values": ["1|done", "2|done"]},
        });
        let pick: Interaction = serde_json::from_value(pick).unwrap();
        let Invocation { input, pressed, .. } = pick.try_into().ok().unwrap();
        assert_eq!(input, Input::Button("1|done".into()));
        assert_eq!(pressed, Some(Pressed { message: MessageId::new(5), is_private: true }));
    }
}
