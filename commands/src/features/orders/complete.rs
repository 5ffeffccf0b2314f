//! Finishing orders, with what the unit could do on a turn of its own.

use volley_dice::Expr;
use volley_rules::{Refusal, Unit, Verb};

use super::{AUTO, CLEAR, DEFAULT, guards};
use crate::completion::{finish_from, one_of, owned};
use crate::context::{Context, Transaction};
use crate::features::actions::complete::{acting_unit, could_attack, whole_line};
use crate::grammar::action::{Phrase, Timing};
use crate::names::SHIELDS;
use crate::outcome::Completion;
use crate::text::first_word;

pub(super) fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Some(unit) = acting_unit(cx, text) else { return Vec::new() };
    let is_default = first_word(text).0.eq_ignore_ascii_case(DEFAULT) && text.contains(' ');
    let first = if is_default { DEFAULT.len() } else { 0 };
    let start = text.rfind([';', ':']).map_or(first, |mark| mark + 1);
    let actions = |text: &str| whole_line(cx, Some(unit), text, |line| could_be(cx, unit, line));
    let mut lines = finish_from(text, start, |order| {
        let mut lines = actions(order);
        let at = if is_default { 0 } else { lines.len().min(20) };
        lines.splice(at..at, one_of(order, || owned(&[AUTO])));
        if !order.is_empty() && !text[..start].ends_with(':') {
            lines.extend(guarded(cx, unit, order, actions));
        }
        if start == first {
            let keywords = if is_default { &[CLEAR][..] } else { &[DEFAULT, CLEAR] };
            let at = lines.len().min(20);
            lines.splice(at..at, one_of(order, || owned(keywords)));
        }
        lines
    });
    let last = text[start..].trim();
    if text.ends_with(' ') && could_be(cx, unit, last) {
        let text = format!("{};", text.trim_end());
        let mut next = finish_from(&text, text.len(), actions);
        next.retain(|line| !line.text[text.len()..].trim().eq_ignore_ascii_case(last));
        lines.extend(next);
    }
    lines
}

/// Orders under the guard that `typed` is, or else under one for when the unit is badly hurt.
fn guarded(
    cx: &Context<'_>,
    unit: &Unit,
    typed: &str,
    actions: impl Fn(&str) -> Vec<Completion>,
) -> Vec<Completion> {
    let (own, hurt) =
        (format!("{}:", typed.trim()), format!("if hp < {}:", (unit.health().1 / 2).max(2)));
    let is_guard = guards::read(cx.game(), &cx.viewer(), &format!("{own} done"))
        .is_ok_and(|it| it.0.is_some() && it.1 == "done");
    let guard = match is_guard {
        true => own,
        false if hurt.starts_with(&typed.to_lowercase()) => hurt,
        false => return Vec::new(),
    };
    finish_from(&guard, guard.len(), actions)
}

/// Any action is accepted as an order, even one that this system lacks. Only playable ones are offered.
fn could_be(cx: &Context<'_>, unit: &Unit, line: &str) -> bool {
    let timing = if cx.game().foes(unit).is_empty() { Timing::Now } else { Timing::Later };
    let phrase = Phrase::of_line(line, cx.game(), &cx.viewer());
    let Ok(parsed) = phrase.and_then(|it| it.resolve(cx.game(), unit, timing)) else {
        return false;
    };
    let is_legal =
        |cx: &Context<'_>| cx.game().check(unit.id(), &parsed.action, cx.settings()).is_ok();
    match parsed.action.verb {
        Verb::Attack(_) | Verb::Slots(..) => could_attack(cx, unit.id(), &parsed.action),
        // Shields or an item may be of no use now, and of use by then.
        Verb::Shields => cx.game().arms(unit).iter().any(|arm| arm.id == SHIELDS.as_str()),
        Verb::Use(_) => is_legal(cx) || hurt_and_idle(cx, unit).is_ok_and(|then| is_legal(&then)),
        Verb::Done => true,
        _ => is_legal(cx),
    }
}

/// A copy of the table in which `unit` has something to heal, and no turn to wait for.
fn hurt_and_idle<'a>(cx: &Context<'a>, unit: &Unit) -> Result<Transaction<'a>, Refusal> {
    let (mut copy, scratch) = (Transaction::rehearsal(cx), Expr::parse("1")?);
    copy.play(|play| play.end_fight().and_then(|()| play.damage(unit.id(), &scratch, true)))?;
    Ok(copy)
}
