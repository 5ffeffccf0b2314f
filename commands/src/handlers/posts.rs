//! Dice in prose: each `[[…]]` in a post, rolled once.

use std::sync::LazyLock;

use regex::Regex;
use volley_rules::Refusal;

use super::macros::Macros;
use super::roll;
use crate::run::{Context, Delivery};
use crate::slow::calls;
use crate::table::log::Kind;
use crate::{keys, refuse, stored};

const MAX_ROLLS: usize = 20;

/// Double brackets, inside which single ones may hold labels.
static INLINE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\[\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\]").ok());

pub(crate) fn roll(cx: &mut Context<'_>, id: &str, text: &str, asked: bool) -> Result<(), Refusal> {
    let key = keys::post(&cx.request.place, id);
    let rolled: Option<u64> = stored::read(cx.store, &key)?;
    // Dice in a quotation were someone else's, and dice in backticks are only being talked about.
    let own = text
        .lines()
        .take_while(|line| !line.starts_with(">>> "))
        .filter(|line| !line.starts_with("> "));
    let own = own.collect::<Vec<&str>>().join("\n");
    let prose: String = match own.matches('`').count() % 2 {
        0 => own.split('`').step_by(2).collect(),
        _ => own,
    };
    let found = INLINE.iter().flat_map(|pattern| pattern.captures_iter(&prose));
    let found = found.filter_map(|found| found.get(1)).map(|inner| inner.as_str().trim());
    let macros = Macros::load(cx)?;
    // Unasked, brackets with nothing like dice in them are only prose: [[out of character]].
    let is_dice = |text: &&str| {
        asked || macros.parse(text).is_ok() || text.contains(|it: char| it.is_ascii_digit())
    };
    let texts: Vec<&str> = found.filter(is_dice).take(MAX_ROLLS + 1).collect();
    if !asked && (!cx.table.record.config.inline || rolled.is_some() || texts.is_empty()) {
        cx.delivery = Delivery::Shown;
        return Ok(());
    }
    if let Some(number) = rolled {
        let reason = format!(
            "That post was rolled as #{number}. A post is rolled once, however it is edited."
        );
        return Err(Refusal::new(reason).with_example(format!("/log #{number}")));
    }
    match texts.len() {
        0 => refuse!("That post has no dice in double square brackets, such as [[1d20+5]]."),
        1..=MAX_ROLLS => {}
        _ => refuse!("A post can hold at most {MAX_ROLLS} rolls."),
    }
    let parse =
        |text: &&str| macros.parse(text).map_err(|error| roll::refusal(&error, text, Some("roll")));
    let rolls = texts.iter().map(parse).collect::<Result<Vec<_>, Refusal>>()?;
    cx.notes.kind = Kind::Roll;
    cx.draft.heading(format!("{} rolls a post", cx.member()?.name));
    for roll in &rolls {
        let first = cx.dice.rolled.len();
        roll::show(cx, roll, roll::ROOM / rolls.len())?;
        calls::answer(cx, roll, first, false)?;
    }
    cx.writes.push(stored::put(key, &cx.table.next_entry())?);
    Ok(())
}
