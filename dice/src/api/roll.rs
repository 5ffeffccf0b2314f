//! Reading, rolling, weighing and writing a whole line.

use std::fmt;
use std::str::FromStr;

use crate::format::{self, Dialect};
use crate::line::{Against, Part};
use crate::roller::Roller;
use crate::{Error, Note, Odds, Report, Roll, Row, Source, Verdict, odds, parse};

impl Roll {
    /// Reads a line that uses no saved rolls.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_with(text, &|_| None)
    }

    /// Reads a line in which a name stands for the roll that `macros` gives for it, as if that
    /// were in brackets. Names are looked up in lower case.
    ///
    /// A saved roll with a repeat, `;`, `dc` or `vs` cannot be part of arithmetic.
    pub fn parse_with(text: &str, macros: &dyn Fn(&str) -> Option<String>) -> Result<Self, Error> {
        parse::line(text, macros, 1)
    }

    /// As [`Roll::parse_with`], for one of `lines` lines that together may cost what one does.
    #[doc(hidden)]
    pub fn parse_one_of(
        text: &str,
        macros: &dyn Fn(&str) -> Option<String>,
        lines: usize,
    ) -> Result<Self, Error> {
        parse::line(text, macros, lines)
    }

    /// Whether a roll can be saved under this name: a letter, then letters, digits and `_`, that
    /// the notation does not read as something else.
    pub fn is_macro_name(name: &str) -> bool {
        parse::is_macro_name(name)
    }

    /// How the line is read, in words: at most 300 characters, and none of the user's own text.
    pub fn reading(&self) -> String {
        format::reading(&self.parts, self.misplaced)
    }

    /// Whether other tools read this spelling differently, or a comment looks meant to change the
    /// roll, so that a reply should show the [`reading`](Self::reading).
    pub fn is_doubtful(&self) -> bool {
        self.is_doubtful || self.misplaced.is_some()
    }

    /// The line that a reply should show, if it [is doubtful](Self::is_doubtful).
    pub fn note(&self) -> Option<Note> {
        self.is_doubtful().then(|| format::note(&self.parts, self.misplaced, self.other.as_ref()))
    }

    /// Whether it asks to be kept secret: `secret` opens it, or is the first or last word of a
    /// title, label or comment, its saved rolls' included. `a secret` and `the secret` do not count.
    pub fn is_secret(&self) -> bool {
        self.is_secret
    }

    /// Whether these words would make a roll [secret](Self::is_secret) as its comment.
    pub fn says_secret(words: &str) -> bool {
        parse::says_secret(words)
    }

    /// Whether both lines are the same apart from titles, labels, comments and spelling.
    pub fn same_dice(&self, other: &Roll) -> bool {
        line(&self.parts, Dialect::Bare) == line(&other.parts, Dialect::Bare)
    }

    /// Rolls it. This fails if `source` does, or if explosions and rerolls pass 10,000 dice.
    pub fn roll(&self, source: &mut dyn Source) -> Result<Report, Error> {
        let mut roller = Roller::new(source);
        let mut rows = Vec::with_capacity(self.parts.len());
        for (index, part) in self.parts.iter().enumerate() {
            let volley = part.volley();
            let (count, expr) = volley.as_ref().map_or((1, &part.expr), |(count, it)| (*count, it));
            for _ in 0..part.repeats * count {
                let rolled = roller.roll(expr)?;
                let verdict = match &part.against {
                    None => Verdict::None,
                    Some(Against::Dc(dc)) => Verdict::against(rolled.total(), *dc),
                    Some(Against::Under(target)) => {
                        let has_d20 = expr.node().sum_over_pools(|pool| pool.is_d20().into()) > 0;
                        let has_d100 = expr.node().sum_over_pools(|pool| pool.is_d100().into()) > 0;
                        Verdict::under(rolled.total(), *target, has_d20 && !has_d100)
                    }
                    Some(Against::Opponent(opponent)) => {
                        Verdict::opposed(rolled.total(), roller.roll(opponent)?)
                    }
                };
                rows.push(Row::new(index, part, rolled, verdict));
            }
        }
        Ok(Report::new(rows))
    }

    /// The odds of each `;` part: exact within the work budget, and past it sampled from `sampler`.
    pub fn odds(&self, sampler: &mut dyn Source) -> Result<Vec<Odds>, Error> {
        odds::of_line(&self.parts, sampler)
    }
}

impl FromStr for Roll {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&line(&self.parts, Dialect::Canonical))
    }
}

fn line(parts: &[Part], dialect: Dialect) -> String {
    parts.iter().map(|each| part(each, dialect)).collect::<Vec<_>>().join("; ")
}

fn part(part: &Part, dialect: Dialect) -> String {
    let has_words = dialect == Dialect::Canonical;
    let mut text = match part.title.as_deref().filter(|_| has_words) {
        Some(title) if parse::is_colon_title(title, part.expr.has_dice()) => format!("{title}: "),
        Some(title) if parse::is_bracket_title(title) => format!("({title}) "),
        _ => String::new(),
    };
    if part.repeats > 1 {
        text += &format!("{}x ", part.repeats);
    }
    text += &format::notation(part.expr.node(), dialect);
    match &part.against {
        Some(Against::Dc(dc)) => text += &format!(" dc {dc}"),
        Some(Against::Under(target)) => text += &format!(" under {target}"),
        Some(Against::Opponent(other)) => {
            text += &format!(" vs {}", format::notation(other.node(), dialect))
        }
        None => {}
    }
    if let Some(comment) = part.comment.as_deref().filter(|_| has_words) {
        text += &format!(" # {comment}");
    }
    text
}
