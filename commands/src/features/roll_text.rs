//! How a roll reads: its result, with every die that fits, or what is wrong with it.

use volley_dice::{Report, Row};
use volley_dice::{Rolled, Verdict, Winner};
use volley_rules::{Line, Refusal, Span, Tone, Viewer, counted};

use crate::names::CommandName;
use crate::text::{excerpt, plain, shortened};

/// The characters that a result may take. Markup adds to them, and a message holds 4,096.
pub(crate) const ROOM: usize = 2_400;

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

/// A dice error as a refusal that points at the place. `command` is the line that a
/// suggestion would end.
pub(crate) fn refusal(error: &volley_dice::Error, text: &str, command: Option<&str>) -> Refusal {
    const NEAR: usize = 20;
    let mut reason = Line::from(error.message());
    let parts = error
        .span()
        .and_then(|at| Some((text.get(..at.start)?, text.get(at.clone())?, text.get(at.end..)?)));
    if let Some((before, at, after)) = parts {
        let before: String =
            before.chars().skip(before.chars().count().saturating_sub(NEAR)).collect();
        let (at, after) = (shortened(at, NEAR), shortened(after, NEAR));
        reason = reason.text(" Here: ").code(format!("{before}▸{at}{after}"));
    }
    let examples = command.into_iter().flat_map(|command| {
        error.suggestions().iter().map(move |suggestion| format!("{command} {suggestion}"))
    });
    examples.fold(Refusal::new(reason), Refusal::with_example)
}

fn by_rows(report: &Report, with_dice: bool) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for rows in report.rows().chunk_by(|left, right| left.part() == right.part()) {
        let labels = rows.iter().take(1).flat_map(|row| [row.title(), row.comment()]).flatten();
        let labels: Vec<String> = labels.map(|label| shortened(label, 300)).collect();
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
    let working =
        if with_dice { Line::from(rolled) } else { excerpt(&rolled.expr().to_string()).into() };
    let marks =
        [(rolled.crit(), Span::Good("crit".into())), (rolled.fumble(), Span::Bad("fumble".into()))];
    let marks = marks.into_iter().filter(|(marked, _)| *marked);
    marks.fold(working.text(" = ").strong(rolled.total()), |line, (_, mark)| {
        line.text(" · ").span(mark)
    })
}

pub(crate) fn tone(row: &Row) -> Tone {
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

/// A dice error as a refusal whose suggestions are lines for `command`.
pub(crate) fn refusal_for(command: CommandName, error: &volley_dice::Error, text: &str) -> Refusal {
    refusal(error, text, Some(&command.to_string()))
}
