//! A reply while it is being written, and the one place where it is filtered for its readers.

use volley_rules::{Line, MemberId, Report, Span, Tone, Viewer};

use crate::{Button, File, Message};

const MAX_BUTTONS: usize = 25;
const MAX_BUTTON_ID: usize = 100;
const MAX_LABEL: usize = 80;

#[derive(Clone, Default)]
pub(crate) struct Draft {
    /// Each line, and whether it is a heading.
    lines: Vec<(Line, bool)>,
    /// Lines for the log alone, where the channel gets a board that says the same.
    pub(crate) unposted: Vec<Line>,
    pub(crate) tone: Tone,
    pub(crate) buttons: Vec<Button>,
    pub(crate) pings: Vec<MemberId>,
    pub(crate) files: Vec<File>,
}

/// For how long a button works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Always,
    /// Until this count of the table's turns changes.
    Turn(u64),
    /// While the vote that this entry opened lasts.
    Vote(u64),
}

impl Draft {
    pub(crate) fn titled(title: impl std::fmt::Display) -> Self {
        let mut draft = Self::default();
        draft.heading(title);
        draft
    }

    /// Begins a part. The first becomes the message's title.
    pub(crate) fn heading(&mut self, words: impl std::fmt::Display) {
        self.heading_line(Line::new().strong(words));
    }

    pub(crate) fn heading_line(&mut self, line: Line) {
        self.lines.push((line, true));
    }

    pub(crate) fn say(&mut self, line: impl Into<Line>) {
        self.lines.push((line.into(), false));
    }

    pub(crate) fn extend(&mut self, lines: impl IntoIterator<Item = Line>) {
        lines.into_iter().for_each(|line| self.say(line));
    }

    /// Adds another draft's lines.
    pub(crate) fn append(&mut self, mut more: Self) {
        self.lines.append(&mut more.lines);
    }

    /// Leaves a blank line.
    pub(crate) fn gap(&mut self) {
        self.say(Line::new());
    }

    /// Puts lines straight after the title, as a paragraph of their own.
    pub(crate) fn preface(&mut self, lines: Vec<Line>) {
        let start = usize::from(self.lines.first().is_some_and(|(_, heading)| *heading));
        let gap = (!lines.is_empty()).then(Line::new);
        self.lines.splice(start..start, lines.into_iter().chain(gap).map(|line| (line, false)));
    }

    /// Adds what the rules report. The first thing that had a colour gives the message its own.
    pub(crate) fn report(&mut self, report: &mut Report) {
        let lines = std::mem::take(&mut report.lines).into_iter().enumerate();
        self.lines.extend(lines.map(|(index, line)| (line, report.headings.contains(&index))));
        if self.tone == Tone::Neutral {
            self.tone = report.tone;
        }
    }

    /// A mention that pings.
    pub(crate) fn ping(&mut self, member: &MemberId) -> Span {
        if !self.pings.contains(member) {
            self.pings.push(member.clone());
        }
        Span::Mention(member.clone())
    }

    /// Makes all that has been said so far a secret of the GMs and `keeper`.
    pub(crate) fn conceal(&mut self, keeper: Option<&MemberId>) {
        for (line, _) in &mut self.lines {
            *line = Line::new().secret(keeper, std::mem::take(line), Line::new());
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.unposted.is_empty()
    }

    /// Its lines, for the log.
    pub(crate) fn lines(&self) -> Vec<Line> {
        let lines = self.lines.iter().map(|(line, _)| line).chain(&self.unposted);
        lines.filter(|line| **line != Line::new()).cloned().collect()
    }

    /// Whether `viewer` would read anything that the public would not.
    pub(crate) fn holds_secrets_for(&self, viewer: &Viewer) -> bool {
        self.lines.iter().any(|(line, _)| line.show(viewer) != line.show(&Viewer::Public))
    }

    /// Only the title and the lines in which `viewer` reads more than the public.
    pub(crate) fn secrets_for(&self, viewer: &Viewer) -> Self {
        let differs = |line: &Line| line.show(viewer) != line.show(&Viewer::Public);
        let lines =
            self.lines.iter().enumerate().filter(|(index, (line, _))| *index == 0 || differs(line));
        Self {
            lines: lines.map(|(_, line)| line.clone()).collect(),
            tone: self.tone,
            ..Self::default()
        }
    }

    /// The message that `viewer` may read, unless that is nothing.
    pub(crate) fn message(&self, viewer: &Viewer, footer: &str) -> Option<Message> {
        let (mut title, mut lines): (Option<String>, Vec<Vec<Span>>) = (None, Vec::new());
        for (line, is_heading) in &self.lines {
            let spans = line.show(viewer);
            let after_text = lines.last().is_some_and(|last| !last.is_empty());
            if *line == Line::new() || *is_heading && !spans.is_empty() {
                lines.extend(after_text.then(Vec::new));
            }
            match spans.is_empty() {
                true => {}
                false if *is_heading && title.is_none() && lines.is_empty() => {
                    title = Some(plain(&spans))
                }
                false => lines.push(spans),
            }
        }
        lines.pop_if(|last| last.is_empty());
        let mut buttons: Vec<Button> = Vec::new();
        for button in &self.buttons {
            if buttons.len() < MAX_BUTTONS && buttons.iter().all(|other| other.id != button.id) {
                buttons.push(button.clone());
            }
        }
        (title.is_some() || !lines.is_empty()).then(|| Message {
            title: title.unwrap_or_default(),
            footer: footer.to_owned(),
            tone: self.tone,
            lines,
            buttons,
            pings: self.pings.clone(),
            board: None,
            files: self.files.clone(),
        })
    }
}

impl Scope {
    /// A button that runs `line`, unless that is too long to carry. `typed` is its spelling for people.
    pub(crate) fn button(self, label: &str, line: &str, typed: &str) -> Option<Button> {
        let line = line.trim_start_matches('/');
        let id = match self {
            Self::Always => format!("|{line}"),
            Self::Turn(turn) => format!("t{turn}|{line}"),
            Self::Vote(vote) => format!("v{vote}|{line}"),
        };
        let (label, typed) = (crate::shortened(label, MAX_LABEL), typed.trim_start_matches('/'));
        let fits = id.encode_utf16().count() <= MAX_BUTTON_ID;
        fits.then(|| Button { label, id, typed: format!("/{typed}") })
    }

    /// The scope and the line of a button's id.
    pub(crate) fn of_button(id: &str) -> Option<(Self, &str)> {
        let (scope, line) = id.split_once('|')?;
        let scope = match scope.split_at_checked(1) {
            None => Self::Always,
            Some(("t", turn)) => Self::Turn(turn.parse().ok()?),
            Some(("v", vote)) => Self::Vote(vote.parse().ok()?),
            Some(_) => return None,
        };
        Some((scope, line))
    }
}

/// The words of some spans, without their styles.
pub(crate) fn plain(spans: &[Span]) -> String {
    spans.iter().filter_map(Span::words).collect()
}
