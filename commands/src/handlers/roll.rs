//! `/roll`: rolling dice, in public or in secret, and showing every die that fits.

use volley_dice::{Report, Roll, Rolled, Row, Verdict, Winner};
use volley_rules::{Line, Refusal, Span, Tone, Viewer, counted};

use super::macros::Macros;
use crate::catalogue::first_word;
use crate::refuse;
use crate::run::Context;
use crate::run::draft::{Scope, plain};
use crate::slow::calls;
use crate::table::log::{self, Kind};

/// The characters that a result may take. Markup adds to them, and a message holds 4,096.
pub(crate) const ROOM: usize = 2_400;

pub(crate) fn roll(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let (word, rest) = first_word(text);
    if let (true, Some(number)) = (word.eq_ignore_ascii_case("reveal"), log::number(rest)) {
        return reveal(cx, number);
    }
    // A slip here could not be taken back, so the word counts at the end of the line too.
    let hushed = match text.rsplit_once(char::is_whitespace) {
        _ if word.eq_ignore_ascii_case("secret") => Some(rest),
        Some((dice, last))
            if last.eq_ignore_ascii_case("secret") && Macros::load(cx)?.is_bare(dice) =>
        {
            Some(dice)
        }
        _ => None,
    };
    let (secret, text) = (hushed.is_some(), hushed.unwrap_or(text));
    let command = if secret { "roll secret" } else { "roll" };
    let roll =
        Macros::load(cx)?.parse(text).map_err(|error| refusal(&error, text, Some(command)))?;
    let member = cx.member()?;
    cx.dice.in_secret = secret;
    cx.notes.kind = if secret { Kind::SecretRoll } else { Kind::Roll };
    cx.draft.heading(format!("{} rolls{}", member.name, if secret { " in secret" } else { "" }));
    let (entered, first) = (cx.dice.has_entered(), cx.dice.rolled.len());
    show(cx, &roll, ROOM)?;
    if !secret {
        return calls::answer(cx, &roll, first, entered);
    }
    cx.confide();
    let number = cx.table.next_entry();
    let line = format!("roll reveal #{number}");
    cx.notes.private_buttons.extend(Scope::Always.button("Reveal", &line, &line));
    if !cx.is_gm() {
        let notice =
            Line::new().strong(&member.name).text(" rolled in secret. A GM can read it with ");
        cx.draft.say(notice.code(format!("/log #{number}")).text("."));
    }
    Ok(())
}

/// Rolls, and adds the result to the reply in at most about `room` characters.
pub(crate) fn show(cx: &mut Context<'_>, roll: &Roll, room: usize) -> Result<(), Refusal> {
    let report = roll.roll(&mut cx.dice)?;
    cx.notes.totals.get_or_insert_default().extend(report.totals());
    cx.draft.extend(lines(&report, room));
    if roll.is_doubtful() && room >= ROOM {
        cx.draft.say(Line::new().faint(format!("Read as: {}", roll.reading())));
    }
    cx.draft.tone = report.rows().iter().map(tone).fold(cx.draft.tone, Tone::max);
    Ok(())
}

/// A report in full where it fits, and otherwise with less detail, but always with its totals.
pub(crate) fn lines(report: &Report, room: usize) -> Vec<Line> {
    let size = |line: &Line| {
        let spans = line.show(&Viewer::Public);
        plain(&spans).chars().count() + 4 * spans.len()
    };
    let fits = |lines: &Vec<Line>| lines.iter().map(size).sum::<usize>() <= room;
    let mut attempts = [true, false].into_iter().map(|dice| by_rows(report, dice));
    attempts.find(fits).unwrap_or_else(|| {
        let totals: Vec<String> = report.totals().iter().map(i64::to_string).collect();
        vec![
            Line::from("Totals: ").text(totals.join(", ")),
            Line::new().faint("Too many dice to show."),
        ]
    })
}

/// A dice error as a refusal that points at the place. `command` is what a suggestion would follow.
pub(crate) fn refusal(error: &volley_dice::Error, text: &str, command: Option<&str>) -> Refusal {
    const NEAR: usize = 20;
    let mut reason = Line::from(error.message());
    let parts = error
        .span()
        .and_then(|at| Some((text.get(..at.start)?, text.get(at.clone())?, text.get(at.end..)?)));
    if let Some((before, at, after)) = parts {
        let before: String =
            before.chars().skip(before.chars().count().saturating_sub(NEAR)).collect();
        let (at, after) = (crate::shortened(at, NEAR), crate::shortened(after, NEAR));
        reason = reason.text(" Here: ").code(format!("{before}▸{at}{after}"));
    }
    let examples = command.into_iter().flat_map(|command| {
        error.suggestions().iter().map(move |suggestion| format!("/{command} {suggestion}"))
    });
    examples.fold(Refusal::new(reason), Refusal::with_example)
}

fn reveal(cx: &mut Context<'_>, number: u64) -> Result<(), Refusal> {
    let (entry, viewer) = (log::read(cx.store, &cx.request.place, number)?, cx.viewer());
    if entry.kind != Kind::SecretRoll || !viewer.shares(entry.actor.as_ref().map(|(id, _)| id)) {
        refuse!("Entry #{number} is not a secret roll that you can reveal.");
    }
    cx.draft.heading(format!("Secret roll #{number}, revealed"));
    let secret =
        entry.lines.iter().filter(|line| line.show(&Viewer::Gm) != line.show(&Viewer::Public));
    cx.draft.extend(
        secret.map(|line| line.show(&Viewer::Gm).into_iter().fold(Line::new(), Line::span)),
    );
    Ok(())
}

fn by_rows(report: &Report, with_dice: bool) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for rows in report.rows().chunk_by(|left, right| left.part() == right.part()) {
        let labels = rows.iter().take(1).flat_map(|row| [row.title(), row.comment()]).flatten();
        let labels: Vec<String> = labels.map(|label| crate::shortened(label, 300)).collect();
        lines.extend((!labels.is_empty()).then(|| Line::new().strong(labels.join(" · "))));
        rows.iter().for_each(|row| lines.extend(row_lines(row, with_dice)));
        let tests = rows.iter().filter_map(|row| match row.verdict() {
            Verdict::Dc { success, .. } => Some(*success),
            _ => None,
        });
        let tests: Vec<bool> = tests.collect();
        if tests.len() > 1 {
            lines.push(
                format!("{} of {} succeed", tests.iter().filter(|it| **it).count(), tests.len())
                    .into(),
            );
        }
    }
    if !with_dice {
        lines.push(Line::new().faint("Too many dice to show."));
    }
    lines
}

fn row_lines(row: &Row, with_dice: bool) -> Vec<Line> {
    let first = total(row.rolled(), with_dice);
    match row.verdict() {
        Verdict::Dc { dc, success: true, degrees, .. } => {
            let line = first.text(format!(" vs DC {dc} · ")).good("success");
            vec![if *degrees > 0 {
                line.text(format!(", {} of success", counted(degrees, "degree")))
            } else {
                line
            }]
        }
        Verdict::Dc { dc, .. } => vec![first.text(format!(" vs DC {dc} · ")).bad("failure")],
        Verdict::Opposed { opponent, winner, margin, .. } => {
            let verdict = match winner {
                Winner::First => Line::new().good("The first wins").text(format!(" by {margin}")),
                Winner::Second => Line::new().bad("The second wins").text(format!(" by {margin}")),
                _ => Line::new().strong("A tie"),
            };
            vec![first, Line::from("vs ").then(total(opponent, with_dice)), verdict]
        }
        _ => vec![first],
    }
}

fn total(rolled: &Rolled, with_dice: bool) -> Line {
    let working = if with_dice {
        Line::from(rolled)
    } else {
        crate::excerpt(&rolled.expr().to_string()).into()
    };
    let marks =
        [(rolled.crit(), Span::Good("crit".into())), (rolled.fumble(), Span::Bad("fumble".into()))];
    let marks = marks.into_iter().filter(|(marked, _)| *marked);
    marks.fold(working.text(" = ").strong(rolled.total()), |line, (_, mark)| {
        line.text(" · ").span(mark)
    })
}

fn tone(row: &Row) -> Tone {
    match row.verdict() {
        _ if row.rolled().crit() => Tone::Crit,
        _ if row.rolled().fumble() => Tone::Fumble,
        Verdict::Dc { success: true, .. } | Verdict::Opposed { winner: Winner::First, .. } => {
            Tone::Success
        }
        Verdict::Dc { .. } | Verdict::Opposed { winner: Winner::Second, .. } => Tone::Failure,
        _ => Tone::Neutral,
    }
}
