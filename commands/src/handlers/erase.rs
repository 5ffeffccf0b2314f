//! Erasing a table or a server's data, after confirming.

use volley_rules::{Line, Refusal, Tone};

use crate::grammar::Words;
use crate::run::{Context, Delivery};
use crate::{Write, keys};

pub(crate) fn table(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    if !is_confirmed(cx, text, "table", "this table's units, fight, settings and log")? {
        return Ok(());
    }
    let (place, record) = (&cx.request.place, &cx.table.record);
    cx.writes.extend(record.due.map(|due| Write::Delete(keys::due(place, due))));
    cx.writes.extend(
        record.waiting.iter().map(|whom| Write::Delete(keys::waiting(place, whom.as_ref()))),
    );
    cx.writes.push(Write::Erase(keys::table(place)));
    Ok(())
}

pub(crate) fn server(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    if !is_confirmed(
        cx,
        text,
        "server",
        "every table, log, pack, sheet and saved roll of this server",
    )? {
        return Ok(());
    }
    let prefix = keys::server(&cx.request.place);
    let timers = cx.store.scan(keys::DUE, usize::MAX)?.into_iter().map(|(key, _)| key);
    cx.writes
        .extend(timers.filter(|key| keys::due_table(key).starts_with(&prefix)).map(Write::Delete));
    cx.writes.push(Write::Erase(prefix));
    Ok(())
}

/// Asks first, unless `text` is the answer.
fn is_confirmed(
    cx: &mut Context<'_>,
    text: &str,
    what: &str,
    contents: &str,
) -> Result<bool, Refusal> {
    let mut words = Words::new(text);
    let confirmed = words.eat(&["confirm"]);
    words.finish()?;
    if confirmed {
        cx.delivery = Delivery::Shown;
        cx.draft.heading("Erased");
        cx.draft.say(format!("{} has erased {contents}.", cx.member()?.name));
    } else {
        let line = format!("erase {what} confirm");
        (cx.delivery, cx.draft.tone) = (Delivery::Whispered, Tone::Refusal);
        cx.draft.heading(format!("Erase this {what}'s data?"));
        cx.draft.say(format!(
            "This erases {contents}, and cannot be undone. /export keeps a copy of a log."
        ));
        cx.draft.say(Line::from("To go on: ").code(format!("/{line}")));
        cx.offer(cx.this_turn(), "Erase for good", &line);
    }
    Ok(confirmed)
}
