//! Finding the `[[…]]` of a post, and those inside them.

/// The most levels of rolls inside one another.
pub(super) const MAX_DEPTH: usize = 5;

/// The most rolls in one text, those inside others included.
pub(super) const MAX_ROLLS: usize = 20;

/// One pair of double brackets.
#[derive(Default)]
pub(super) struct Inline<'t> {
    /// What is between the brackets, as typed.
    pub(super) text: &'t str,
    pub(super) pieces: Vec<Piece<'t>>,
    /// The words of a `{label}` after it.
    pub(super) label: Option<&'t str>,
    pub(super) fault: Option<Fault>,
}

pub(super) enum Piece<'t> {
    Text(&'t str),
    Roll(Inline<'t>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    Unclosed,
    TooDeep,
}

impl<'t> Inline<'t> {
    /// Its text with a stand-in for each inner roll, to tell how it reads before any is rolled.
    pub(super) fn sketch(&self) -> String {
        self.filled(std::iter::repeat(2))
    }

    pub(super) fn inner(&self) -> impl Iterator<Item = &Self> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Roll(inner) => Some(inner),
            Piece::Text(_) => None,
        })
    }

    /// How many rolls it is, with those inside it.
    pub(super) fn count(&self) -> usize {
        1 + self.inner().map(Self::count).sum::<usize>()
    }

    /// Its text, with each roll inside it replaced by the next of `numbers`.
    pub(super) fn filled(&self, mut numbers: impl Iterator<Item = i64>) -> String {
        let piece = |piece: &Piece<'_>| match piece {
            Piece::Text(text) => (*text).to_owned(),
            Piece::Roll(_) => match numbers.next().unwrap_or_default() {
                number @ 0.. => number.to_string(),
                number => format!("({number})"),
            },
        };
        self.pieces.iter().map(piece).collect::<String>().trim().to_owned()
    }
}

/// The author's own words. Dice in a quotation were someone else's, and dice in backticks are
/// only being talked about.
pub(super) fn prose(post: &str) -> String {
    let own = post
        .lines()
        .take_while(|line| !line.starts_with(">>> "))
        .filter(|it| !it.starts_with("> "));
    let own = own.collect::<Vec<&str>>().join("\n");
    let own = own.replace(['［', '【'], "[").replace(['］', '】'], "]");
    match own.matches('`').count() % 2 {
        0 => own.split('`').step_by(2).collect(),
        _ => own,
    }
}

/// The outermost rolls of `prose`, in order.
pub(super) fn find(mut prose: &str) -> Vec<Inline<'_>> {
    let mut found = Vec::new();
    while let Some((_, inside)) = prose.split_once("[[") {
        let (inline, rest) = read(inside, 1);
        found.push(inline);
        prose = rest;
    }
    found
}

/// Reads the roll that `text` starts inside of, and gives the text after it.
pub(super) fn read(text: &str, depth: usize) -> (Inline<'_>, &str) {
    let (mut inline, mut rest) = (Inline::default(), text);
    // Brackets that are open and are not read as rolls: a label's, or those past the limit.
    let mut skipped = 0_usize;
    loop {
        let (words, from) = rest.split_at(rest.find(['[', ']']).unwrap_or(rest.len()));
        inline.pieces.push(Piece::Text(words));
        inline.text = &text[..text.len() - from.len()];
        if let Some(after) = from.strip_prefix("]]").filter(|_| skipped == 0) {
            let label = after.strip_prefix('{').and_then(|it| it.split_once('}'));
            let label = label.filter(|(label, _)| !label.contains(['\n', '[']));
            inline.label = label.map(|(label, _)| label.trim()).filter(|it| !it.is_empty());
            return (inline, label.map_or(after, |(_, after)| after));
        }
        if let Some(inside) = from.strip_prefix("[[") {
            if depth < MAX_DEPTH {
                let (inner, after) = read(inside, depth + 1);
                inline.pieces.push(Piece::Roll(inner));
                (rest, skipped) = (after, 0);
                continue;
            }
            inline.fault = Some(Fault::TooDeep);
        }
        match from.as_bytes().first() {
            Some(b'[') => skipped += 1,
            Some(_) if skipped > 0 => skipped -= 1,
            // A lone ] is taken for the end, so that the next roll is not read as part of this.
            _ => {
                inline.fault = Some(Fault::Unclosed);
                return (inline, from);
            }
        }
        inline.pieces.push(Piece::Text(&from[..1]));
        rest = &from[1..];
    }
}
