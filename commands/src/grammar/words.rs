//! A line as words, which remember where they stood.

use std::ops::Range;

use volley_rules::{Fit, Names, Refusal, fold};

use crate::text::{NUMBERS, excerpt};

/// The most words in a name.
const LONGEST_NAME: usize = 8;
const FILLERS: [&str; 4] = ["at", "on", "with", "and"];
const ARTICLES: [&str; 8] = ["the", "a", "an", "my", "our", "his", "her", "its"];

/// A word, a quoted phrase, a comma or an equals sign.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Word<'a> {
    /// Without its quotes.
    pub(crate) text: &'a str,
    /// With its quotes.
    pub(crate) span: Range<usize>,
    pub(crate) quoted: bool,
}

impl Word<'_> {
    /// Whether it is this keyword. A quoted word never is.
    pub(crate) fn is(&self, keyword: &str) -> bool {
        !self.quoted && self.text.eq_ignore_ascii_case(keyword)
    }

    pub(crate) fn is_any(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.is(keyword))
    }

    pub(crate) fn is_filler(&self) -> bool {
        self.is_any(&FILLERS)
    }

    pub(crate) fn is_article(&self) -> bool {
        self.is_any(&ARTICLES)
    }

    /// Whether it starts as a number does.
    pub(crate) fn is_numeric(&self) -> bool {
        let digits = self.text.trim_start_matches(['+', '-', '−', '–', '(', '.']);
        !self.quoted && digits.starts_with(|letter: char| letter.is_ascii_digit())
    }

    /// Whether it is a number with a sign before it.
    pub(crate) fn is_signed(&self) -> bool {
        self.is_numeric() && self.text.starts_with(['+', '-', '−', '–'])
    }

    /// The two halves of `brawn+2`.
    pub(crate) fn bonus(&self) -> Option<(&str, &str)> {
        let (stat, amount) = self.text.split_at(self.text.rfind(['+', '-'])?);
        (!self.quoted && stat.ends_with(char::is_alphabetic) && amount.parse::<i64>().is_ok())
            .then_some((stat, amount))
    }

    /// The two halves of `hp20` or `20hp`, the letters first.
    pub(crate) fn letters_and_digits(&self) -> Option<(&str, &str)> {
        let letters = self.text.trim_matches(|it: char| it.is_ascii_digit());
        let digits = self.text.strip_prefix(letters).or_else(|| self.text.strip_suffix(letters))?;
        (!self.quoted && !digits.is_empty() && !letters.is_empty()).then_some((letters, digits))
    }

    /// Whether it is one of `keywords`, or a slip for one that keeps its first letter. With
    /// another, it is most often a word of its own: `wounds` is no `rounds`.
    pub(crate) fn is_like(&self, keywords: &[&str]) -> bool {
        let folded = fold(self.text);
        let is_near = |keyword: &&str| {
            folded.get(..1) == keyword.get(..1)
                && (folded == *keyword || self.as_slip_for(&[keyword]).is_some())
        };
        !self.quoted && keywords.iter().any(is_near)
    }

    /// The refusal of a likely slip for one of `keywords`, which offers that one.
    pub(crate) fn as_slip_for(&self, keywords: &[&str]) -> Option<Refusal> {
        let mut names: Names<&str> = Names::new("keyword");
        keywords.iter().for_each(|keyword| names.add(keyword, keyword, keyword));
        self.as_slip_among(&names).filter(|_| !self.is_any(keywords))
    }

    /// The refusal of a word that is none of `names`, if it is a likely slip for one.
    pub(crate) fn as_slip_among<T: Clone + PartialEq>(&self, names: &Names<T>) -> Option<Refusal> {
        let refusal = names.unknown(self.text);
        let is_slip = refusal.candidates().is_some_and(|(_, likely)| !likely.is_empty());
        (is_slip && !self.quoted).then_some(refusal)
    }

    /// Whether it could say how many: `2`, `1d4`, `two` or `a`.
    pub(crate) fn is_count(&self) -> bool {
        self.is_numeric() || self.spelt_number().is_some()
    }

    /// The number of `a`, `one`, `two` and so on, up to ten.
    pub(crate) fn spelt_number(&self) -> Option<u64> {
        let found = (1..).zip(NUMBERS).find(|(_, word)| self.is(word));
        found.map(|(number, _)| number).or(self.is_any(&["a", "an"]).then_some(1))
    }

    /// The number of `x3`, `×3` or `3x`.
    pub(crate) fn copies(&self) -> Option<u64> {
        let times = ['x', 'X', '×'];
        let digits = self.text.strip_prefix(times).or_else(|| self.text.strip_suffix(times))?;
        let plain =
            !self.quoted && !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
        plain.then(|| digits.parse().unwrap_or(u64::MAX))
    }
}

/// A run of the words of one line.
#[derive(Clone, Debug)]
pub(crate) struct Words<'a> {
    line: &'a str,
    words: Vec<Word<'a>>,
}

impl<'a> Words<'a> {
    pub(crate) fn new(line: &'a str) -> Self {
        let (mut words, mut start): (Vec<Word<'a>>, usize) = (Vec::new(), 0);
        while let Some(first) = line[start..].chars().next() {
            if first.is_whitespace() {
                start += first.len_utf8();
                continue;
            }
            // Only the first `=` parts a key from its value: dice may hold another.
            let in_value = words.last().is_some_and(|last| last.is("="));
            let ends = |letter: char| {
                letter.is_whitespace() || letter == ',' || letter == '=' && !in_value
            };
            let word = quoted(line, start).unwrap_or_else(|| {
                let length =
                    line[start..].find(ends).unwrap_or(line.len() - start).max(first.len_utf8());
                Word {
                    text: &line[start..start + length],
                    span: start..start + length,
                    quoted: false,
                }
            });
            start = word.span.end;
            words.push(word);
        }
        Self { line, words }
    }

    /// The text from the first word to the last, as typed. A lone phrase loses its quotes.
    pub(crate) fn text(&self) -> &'a str {
        self.text_of(0..self.len())
    }

    pub(crate) fn text_of(&self, range: Range<usize>) -> &'a str {
        match self.words.get(range) {
            Some([only]) => only.text,
            Some([first, .., last]) => &self.line[first.span.start..last.span.end],
            _ => "",
        }
    }

    /// Takes the first `count` words off.
    pub(crate) fn take(&mut self, count: usize) -> Self {
        self.cut(0..count)
    }

    /// Takes some words out.
    pub(crate) fn cut(&mut self, range: Range<usize>) -> Self {
        let range = range.start.min(self.len())..range.end.min(self.len());
        Self { line: self.line, words: self.words.drain(range).collect() }
    }

    /// Adds other words of the same line.
    pub(crate) fn append(&mut self, more: Self) {
        self.words.extend(more.words);
        self.words.sort_by_key(|word| word.span.start);
    }

    /// Takes the first word off if it is one of `keywords`.
    pub(crate) fn eat(&mut self, keywords: &[&str]) -> bool {
        let found = self.first().is_some_and(|word| word.is_any(keywords));
        self.take(found.into());
        found
    }

    /// Takes the last word off if it is one of `keywords`.
    pub(crate) fn eat_last(&mut self, keywords: &[&str]) -> bool {
        self.words.pop_if(|word| word.is_any(keywords)).is_some()
    }

    pub(crate) fn skip_fillers(&mut self) {
        while self.len() > 1 && (self.eat(&FILLERS) || self.eat(&[","])) {}
    }

    /// Takes off the `on the` of `on the ogre`, unless one of `names` starts so.
    pub(crate) fn skip_article<T: Clone + PartialEq>(&mut self, names: &Names<T>) {
        let at = usize::from(self.first().is_some_and(Word::is_filler));
        let starts_name =
            |at: usize| self.longest(names, at, usize::MAX).is_some_and(|(length, _)| length > 1);
        if self.len() > at + 1
            && self[at].is_article()
            && !starts_name(0)
            && !starts_name(at)
            && self.longest(names, at + 1, usize::MAX).is_some()
            && self.longest(names, at, usize::MAX).is_none_or(|(_, fit)| fit < Fit::Exact)
        {
            self.take(at + 1);
        }
    }

    /// The longest run of words from `start`, and before `end`, that fits one of `names`.
    pub(crate) fn longest<T: Clone + PartialEq>(
        &self,
        names: &Names<T>,
        start: usize,
        end: usize,
    ) -> Option<(usize, Fit)> {
        let end = end.min(self.len()).min(start + LONGEST_NAME);
        let run = self.words.get(start..end).filter(|_| names.iter().next().is_some())?;
        let fits = |(length, fit): (usize, Option<Fit>)| {
            let (words, fit) = (&run[..length], fit?);
            // Only a whole name may hold a comma or a sign, and a name ends in a word.
            let is_mark =
                |word: &Word<'_>| word.is_any(&[",", "="]) || word.text.starts_with(['+', '-']);
            let unbroken = words
                .windows(2)
                .all(|pair| self.line[pair[0].span.end..pair[1].span.start].trim().is_empty());
            let plain = !words.iter().any(|word| is_mark(word) || word.quoted && length > 1);
            let whole = fit == Fit::Exact
                && !words.first().is_some_and(is_mark)
                && !words.last().is_some_and(is_mark);
            (unbroken && (plain || whole)).then_some((length, fit))
        };
        let runs = (1..=run.len()).map(|length| self.text_of(start..start + length));
        (1..).zip(names.fits_of_runs(runs)).filter_map(fits).last()
    }

    /// Takes off the words that name one of `names`, leaving at least `spare` words after them.
    pub(crate) fn name<T: Clone + PartialEq>(
        &mut self,
        names: &Names<T>,
        spare: usize,
    ) -> Result<(T, Self), Refusal> {
        let end = self.len().saturating_sub(spare).max(1);
        if !self.longest(names, 0, end).is_some_and(|(length, fit)| length > 1 || fit == Fit::Exact)
        {
            self.skip_fillers();
        }
        let end = self.len().saturating_sub(spare).max(1);
        let found = self.longest(names, 0, end).map(|(length, _)| length);
        let typed = self.take(found.unwrap_or_else(|| self.slip_length(names, end)));
        Ok((names.pick(typed.text())?, typed))
    }

    /// How many of the first words to refuse, where they name nothing: both of `gobiln 2`.
    pub(crate) fn slip_length<T: Clone + PartialEq>(&self, names: &Names<T>, end: usize) -> usize {
        let is_slip =
            || names.unknown(self.text_of(0..2)).candidates().is_some_and(|it| !it.1.is_empty());
        1 + usize::from(
            end.min(self.len()) > 1
                && !self[1].is_any(&[",", "="])
                && self[1].text.len() + usize::from(self[1].is_numeric()) > 1
                && is_slip(),
        )
    }

    /// Where the words stand in their line.
    pub(crate) fn span(&self) -> Range<usize> {
        let start = self.first().map_or(0, |word| word.span.start);
        start..self.last().map_or(0, |word| word.span.end)
    }

    /// Refuses any words that are left.
    pub(crate) fn finish(&self) -> Result<(), Refusal> {
        match self.is_empty() {
            true => Ok(()),
            false => Err(Refusal::new(format!("“{}” has no meaning here.", excerpt(self.text())))),
        }
    }
}

impl<'a> std::ops::Deref for Words<'a> {
    type Target = [Word<'a>];

    fn deref(&self) -> &Self::Target {
        &self.words
    }
}

/// The phrase in quotes at `start`. An apostrophe inside a word closes nothing.
fn quoted(line: &str, start: usize) -> Option<Word<'_>> {
    let opening = line[start..].chars().next()?;
    let closers: &[char] = match opening {
        '"' | '“' | '”' | '„' => &['"', '”', '“'],
        '\'' | '‘' | '’' => &['\'', '’', '‘'],
        '«' => &['»'],
        _ => return None,
    };
    let inner = start + opening.len_utf8();
    line[inner..].match_indices(closers).find_map(|(offset, closer)| {
        let end = inner + offset + closer.len();
        let ends_word =
            line[end..].chars().next().is_none_or(|next| next.is_whitespace() || next == ',');
        ends_word.then(|| Word {
            text: line[inner..inner + offset].trim(),
            span: start..end,
            quoted: true,
        })
    })
}
