//! Opening a command's form.

use crate::command::Command;
use crate::context::Context;
use crate::error::Result;
use crate::message::Message;
use crate::outcome::Outcome;

/// The form of a command that was given nothing, if the member may use that command.
pub(super) fn asked_for(cx: &Context<'_>, commands: &[Command]) -> Result<Option<Outcome>> {
    let request = cx.request;
    let line = super::line_of(&request.input);
    let line = line.filter(|_| request.shows_forms && request.file.is_none());
    let Some((command @ Command { form: Some(form), .. }, "")) =
        line.and_then(|line| super::find(commands, line))
    else {
        return Ok(None);
    };
    cx.permit(&command.description)?;
    let reply = Some(Message::notice("The form took too long to open. Ask for it again."));
    Ok(Some(Outcome { by_gm: cx.is_gm(), reply, form: Some(*form), ..Outcome::default() }))
}
