//! Dice in prose: each `[[…]]` in a post, rolled once.

use std::sync::LazyLock;

use regex::Regex;
use volley_dice::Roll;
use volley_rules::Refusal;

use crate::command::{Answer, Done, Event};
use crate::context::Transaction;
use crate::error::{Result, refuse};
use crate::features::macros::Macros;
use crate::features::{calls, roll_text};
use crate::names::{LOG, ROLL};
use crate::reply::Reply;
use crate::{keys, stored};

const MAX_ROLLS: usize = 20;

/// Double brackets, inside which single ones may hold labels.
static INLINE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\[\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\]").ok());

pub(crate) fn roll_post(
    tx: &mut Transaction<'_>,
    id: &str,
    text: &str,
    asked: bool,
) -> Result<Done> {
    let key = keys::post(&tx.request.place, id);
    let rolled: Option<u64> = stored::read(tx.store, &key)?;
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
    let (found, macros) = (found.collect::<Vec<&str>>(), Macros::load(tx)?);
    let read = |text: &str| macros.parse_one_of(text, found.len());
    // Unasked, brackets with nothing like dice in them are only prose: [[out of character]].
    let is_dice =
        |text: &&str| asked || text.contains(|it: char| it.is_ascii_digit()) || read(text).is_ok();
    let texts: Vec<&str> = found.iter().copied().filter(is_dice).take(MAX_ROLLS + 1).collect();
    if !asked && (!tx.table.record.config.inline || rolled.is_some() || texts.is_empty()) {
        return Ok(Answer::public(Reply::default()).into());
    }
    if let Some(number) = rolled {
        let reason = format!(
            "That post was rolled as #{number}. A post is rolled once, however it is edited."
        );
        return Err(Refusal::new(reason).with_example(format!("{LOG} #{number}")).into());
    }
    match texts.len() {
        0 => refuse!("That post has no dice in double square brackets, such as [[1d20+5]]."),
        1..=MAX_ROLLS => {}
        _ => refuse!("A post can hold at most {MAX_ROLLS} rolls."),
    }
    let parse =
        |text: &&str| read(text).map_err(|error| roll_text::refusal_for(ROLL, &error, text));
    let rolls = texts.iter().map(parse).collect::<Result<Vec<Roll>, Refusal>>()?;
    let (mut totals, mut act) = (Vec::new(), None);
    tx.reply.heading(format!("{} rolls a post", tx.member()?.name));
    for roll in &rolls {
        let first = tx.dice.rolled.len();
        totals.extend(super::show(tx, roll, roll_text::ROOM / rolls.len())?);
        act = calls::count_roll(tx, roll, first, false)?.or(act);
    }
    tx.put(key, &tx.table.next_entry())?;
    Ok(Done::openly(Event::Rolled { totals, act }))
}
