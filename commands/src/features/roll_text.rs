//! How a roll reads: its result, with every die that fits, or what is wrong with it.

use volley_dice::{Report, Roll, Row};
use volley_dice::{Rolled, Verdict, Winner};
use volley_rules::{Line, Refusal, Span, Tone, Viewer, counted};

use crate::names::CommandName;
use crate::text::{excerpt, plain, shortened};

/// The characters that a result may take. Markup adds to them, and a message holds 4,096.
pub(crate) const ROOM: usize = 2_400;

/// A report in full where it fits, and otherwise with less detail, but always with its totals.
pub(crate) fn lines(report: &Report, room: usize) -> Vec<Line> {
    within(report, room, true)
}

/// The same, without its titles and comments.
pub(crate) fn results(report: &Report, room: usize) -> Vec<Line> {
    within(report, room, false)
}

/// The title and the comment of a row.
pub(crate) fn labels(row: &Row) -> Option<Line> {
    let labels = [row.title(), row.comment()].into_iter().flatten();
    let labels: Vec<String> = labels.map(|label| shortened(label, 300)).collect();
    (!labels.is_empty()).then(|| Line::new().strong(labels.join(" · ")))
}

fn within(report: &Report, room: usize, with_labels: bool) -> Vec<Line> {
    let size = |line: &Line| {
        let spans = line.show(&Viewer::Public);
        plain(&spans).chars().count() + 4 * spans.len()
    };
    let fits = |lines: &Vec<Line>| lines.iter().map(size).sum::<usize>() <= room;
    let mut attempts = [true, false].into_iter().map(|dice| by_rows(report, dice, with_labels));
    attempts.find(fits).unwrap_or_else(|| {
        let totals: Vec<String> = report.totals().iter().map(i64::to_string).collect();
        let note = with_labels.then(|| Line::new().faint("Too many dice to show."));
        let lead = if with_labels { "Totals: " } else { "" };
        [Line::from(lead).text(totals.join(", "))].into_iter().chain(note).collect()
    })
}

/// How a spelling with two likely meanings was read, and how to write the other.
pub(crate) fn note(roll: &Roll) -> Option<Line> {
    let note = roll.note()?;
    let line = Line::new().faint(format!("Read as: {}", note.words()));
    Some(match note.spelling() {
        Some(spelling) => line.text(" ").code(spelling),
        None => line,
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

fn by_rows(report: &Report, with_dice: bool, with_labels: bool) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for rows in report.rows().chunk_by(|left, right| left.part() == right.part()) {
        lines.extend(rows.first().filter(|_| with_labels).and_then(labels));
        rows.iter().for_each(|row| lines.extend(row_lines(row, with_dice)));
        let tests: Vec<bool> = rows.iter().filter_map(success).collect();
        if tests.len() > 1 {
            lines.push(
                format!("{} of {} succeed", tests.iter().filter(|it| **it).count(), tests.len())
                    .into(),
            );
        }
    }
    if !with_dice && with_labels {
        lines.push(Line::new().faint("Too many dice to show."));
    }
    lines
}

/// Whether it passed, if it was rolled against a number or is a test.
pub(crate) fn success(row: &Row) -> Option<bool> {
    match row.verdict() {
        Verdict::Dc { success, .. } | Verdict::Under { success, .. } => Some(*success),
        Verdict::None => row.rolled().holds(),
        _ => None,
    }
}

fn judged(line: Line, success: bool, degrees: u64) -> Line {
    match (success, degrees) {
        (false, _) => line.text(" · ").bad("failure"),
        (true, 0) => line.text(" · ").good("success"),
        (true, _) => {
            judged(line, true, 0).text(format!(", {} of success", counted(degrees, "degree")))
        }
    }
}

fn row_lines(row: &Row, with_dice: bool) -> Vec<Line> {
    let first = total(row.rolled(), with_dice);
    match row.verdict() {
        Verdict::Dc { dc, success, degrees, .. } => {
            vec![judged(first.text(format!(" vs DC {dc}")), *success, *degrees)]
        }
        // A natural 20 is no crit where low is good.
        Verdict::Under { target, success, degrees, .. } => {
            let line = unmarked(row.rolled(), with_dice).text(format!(" vs {target} or less"));
            vec![judged(line, *success, *degrees)]
        }
        Verdict::Opposed { opponent, winner, margin, .. } => {
            let verdict = match winner {
                Winner::First => Line::new().good("The first wins").text(format!(" by {margin}")),
                Winner::Second => Line::new().bad("The second wins").text(format!(" by {margin}")),
                _ => Line::new().strong("A tie"),
            };
            vec![first, Line::from("vs ").then(total(opponent, with_dice)), verdict]
        }
        _ => match success(row) {
            Some(success) => vec![judged(first, success, 0)],
            None => vec![first],
        },
    }
}

fn unmarked(rolled: &Rolled, with_dice: bool) -> Line {
    let working =
        if with_dice { Line::from(rolled) } else { excerpt(&rolled.expr().to_string()).into() };
    working.text(" = ").strong(rolled.total())
}

fn total(rolled: &Rolled, with_dice: bool) -> Line {
    let marks =
        [(rolled.crit(), Span::Good("crit".into())), (rolled.fumble(), Span::Bad("fumble".into()))];
    let marks = marks.into_iter().filter(|(marked, _)| *marked);
    marks.fold(unmarked(rolled, with_dice), |line, (_, mark)| line.text(" · ").span(mark))
}

pub(crate) fn tone(row: &Row) -> Tone {
    let has_marks = !matches!(row.verdict(), Verdict::Under { .. });
    match (row.verdict(), success(row)) {
        _ if has_marks && row.rolled().crit() => Tone::Crit,
        _ if has_marks && row.rolled().fumble() => Tone::Fumble,
        (_, Some(true)) | (Verdict::Opposed { winner: Winner::First, .. }, _) => Tone::Success,
        (_, Some(false)) | (Verdict::Opposed { winner: Winner::Second, .. }, _) => Tone::Failure,
        _ => Tone::Neutral,
    }
}

/// A dice error as a refusal whose suggestions are lines for `command`.
pub(crate) fn refusal_for(command: CommandName, error: &volley_dice::Error, text: &str) -> Refusal {
    refusal(error, text, Some(&command.to_string()))
}
