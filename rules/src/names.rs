//! Matching what people type to the names of things.

use std::cmp::Reverse;

use smallvec::{SmallVec, smallvec};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::Refusal;
use crate::ids::Name;
use crate::refusal::refuse;
use crate::text::on_one_line;

const MAX_NAME: usize = 40;
const MAX_CANDIDATES: usize = 10;

/// The most names whose likeness to an unknown word is worked out in full.
const MAX_COMPARED: usize = 200;

/// How well typed words match a name. A better fit is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Fit {
    /// Each typed word begins a word of the name.
    Prefix,
    /// Each typed word is a word of the name.
    Word,
    /// The whole name.
    Exact,
}

/// The things that some typed words might mean.
///
/// ```
/// let mut names = volley_rules::Names::new("unit");
/// names.add(1, "Zoë’s Wolf", "#1");
/// names.add(2, "Dan", "#2");
/// names.add(3, "Daniel", "#3");
/// assert_eq!(names.pick("zoe"), Ok(1));
/// assert_eq!(names.pick("DAN"), Ok(2));
/// assert!(names.pick("da").is_err());
/// ```
#[derive(Clone, Debug)]
pub struct Names<T> {
    noun: Name,
    entries: Vec<Entry<T>>,
}

#[derive(Clone, Debug)]
struct Entry<T> {
    value: T,
    label: Name,
    id: Name,
    folded_label: Name,
    /// Empty where the id folds as the label does. For an id like `#3`, any second name.
    folded_id: Name,
    /// The [`pairs`] of both.
    pairs: u128,
}

impl<T: Clone + PartialEq> Names<T> {
    /// An empty list. A refusal calls its members by `noun`.
    pub fn new(noun: &'static str) -> Self {
        Self::called(Name::new_static(noun))
    }

    pub(crate) fn called(noun: Name) -> Self {
        Self { noun, entries: Vec::new() }
    }

    /// Adds `value`, known by its `label` and by its `id`. An id such as `#3` matches only whole.
    pub fn add(&mut self, value: T, label: &str, id: &str) {
        if self.entries.iter().all(|entry| entry.value != value) {
            self.push(value, label, id);
        }
    }

    /// Adds a value that is not yet listed, without searching the list for it.
    #[doc(hidden)]
    pub fn push(&mut self, value: T, label: &str, id: &str) {
        let folded_label = Name::from(fold(label));
        let folded_id = (!id.starts_with('#') && id != label).then(|| Name::from(fold(id)));
        let folded_id = folded_id.filter(|folded| *folded != folded_label).unwrap_or_default();
        let (label, id) = (Name::new(label), Name::new(id));
        let pairs = pairs([folded_label.as_str(), folded_id.as_str()].into_iter());
        self.entries.push(Entry { value, label, id, folded_label, folded_id, pairs });
    }

    /// Gives a unit, whose id is no name, a second name.
    pub(crate) fn also_call(&mut self, value: &T, name: &str) {
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.value == *value) {
            entry.folded_id = fold(name).into();
            entry.pairs |= pairs([entry.folded_id.as_str()].into_iter());
        }
    }

    /// Whether any of them is of several words.
    #[doc(hidden)]
    pub fn has_phrases(&self) -> bool {
        self.entries.iter().flat_map(Entry::spellings).any(|name| name.bytes().any(|it| it == b' '))
    }

    /// The best fit of `typed`, and every value that fits so well.
    pub fn best(&self, typed: &str) -> Option<(Fit, Vec<T>)> {
        let (fit, entries) = self.best_entries(typed)?;
        Some((fit, entries.into_iter().map(|entry| entry.value.clone()).collect()))
    }

    /// The best fit of each of `runs`, of which each is the one before it and some more words.
    #[doc(hidden)]
    pub fn fits_of_runs<'r>(
        &self,
        runs: impl Iterator<Item = &'r str>,
    ) -> impl Iterator<Item = Option<Fit>> {
        // A name that a run does not begin can fit a longer one only as a whole, which is cheap.
        let mut is_begun: SmallVec<[bool; 128]> = smallvec![true; self.entries.len()];
        runs.map(move |typed| {
            if is_unit_id(typed) {
                return self.entries.iter().any(|entry| entry.id == typed).then_some(Fit::Exact);
            }
            let (folded, mut best) = (fold(typed), None);
            let needed = pairs(folded.split(' '));
            for (entry, is_begun) in self.entries.iter().zip(&mut is_begun) {
                let fit_of = |name: &str| match *is_begun {
                    true => fit(&folded, name),
                    false => whole_fit(&folded, name),
                };
                let may_fit = entry.pairs & needed == needed;
                let found = entry.spellings().filter(|_| may_fit).filter_map(fit_of).max();
                *is_begun &= found.is_some() || folded.is_empty();
                best = best.max(found);
            }
            best
        })
    }

    /// The one value that `typed` means. A typo or a doubt is refused, with the candidates.
    pub fn pick(&self, typed: &str) -> Result<T, Refusal> {
        self.pick_preferring(typed, |_| true)
    }

    /// As [`Names::pick`], but where several fit equally and only one is `possible`, it is meant.
    pub fn pick_preferring(
        &self,
        typed: &str,
        possible: impl Fn(&T) -> bool,
    ) -> Result<T, Refusal> {
        let Some((_, mut entries)) = self.best_entries(typed) else {
            return Err(self.unknown(typed));
        };
        if entries.iter().any(|entry| possible(&entry.value)) {
            entries.retain(|entry| possible(&entry.value));
        }
        match entries.as_slice() {
            [only] => Ok(only.value.clone()),
            _ => {
                let reason =
                    format!("“{}” could mean {}.", excerpt(typed), listed(&entries, entries.len()));
                Err(Refusal::new(reason).with_candidates(typed, candidates(&entries)))
            }
        }
    }

    /// The refusal for words that match nothing here. Its candidates are the names of which they
    /// are a likely slip: one letter added, dropped, changed or swapped, or two in a long name.
    pub fn unknown(&self, typed: &str) -> Refusal {
        let folded = fold(&excerpt(typed));
        let missing = format!("There is no {} “{}”.", self.noun, excerpt(typed));
        let mut compared: Vec<&Entry<T>> = self.entries.iter().collect();
        if compared.len() > MAX_COMPARED {
            let typed = pairs([folded.as_str()].into_iter());
            compared.sort_by_cached_key(|entry| (entry.pairs ^ typed).count_ones());
            compared.truncate(MAX_COMPARED);
        }
        let slips: Vec<_> = compared.iter().map(|entry| entry.slip(&folded)).collect();
        let least = slips.iter().flatten().min().copied();
        let near = compared.iter().zip(slips).filter(|(_, slip)| least.is_some() && *slip == least);
        let near: Vec<&Entry<T>> = near.map(|(entry, _)| *entry).collect();
        let reason = match (near.is_empty(), compared.is_empty()) {
            (false, _) => format!("{missing} Did you mean {}?", listed(&near, near.len())),
            (true, true) => missing,
            (true, false) => {
                // Of a list that is cut short, the likest are shown.
                if compared.len() > MAX_CANDIDATES {
                    compared.sort_by_cached_key(|entry| Reverse(entry.likeness(&folded)));
                }
                format!("{missing} Choose from {}.", listed(&compared, self.entries.len()))
            }
        };
        Refusal::new(reason).with_candidates(typed, candidates(&near))
    }

    /// The id of the one of these names for the whole of which `typed` is a likely slip.
    #[doc(hidden)]
    pub fn slip_for(&self, typed: &str) -> Option<&str> {
        let folded = fold(typed);
        let size = |entry: &Entry<T>| entry.spellings().filter_map(|it| slip(&folded, it)).min();
        let sizes = self.entries.iter().filter_map(|entry| Some((size(entry)?, entry.id.as_str())));
        sizes.min_by_key(|(size, _)| *size).map(|(_, id)| id)
    }

    /// Each value, with its label and its id.
    pub fn iter(&self) -> impl Iterator<Item = (&T, &str, &str)> {
        self.entries.iter().map(|entry| (&entry.value, entry.label.as_str(), entry.id.as_str()))
    }

    /// The same names for other values, without those for which `convert` gives none.
    #[doc(hidden)]
    pub fn filter_map<U>(self, mut convert: impl FnMut(T) -> Option<U>) -> Names<U> {
        let entry = |Entry { value, label, id, folded_label, folded_id, pairs }: Entry<T>| {
            Some(Entry { value: convert(value)?, label, id, folded_label, folded_id, pairs })
        };
        Names { noun: self.noun, entries: self.entries.into_iter().filter_map(entry).collect() }
    }

    /// These names and then `more`, whose values are all different ones, called by `noun`.
    #[doc(hidden)]
    #[must_use]
    pub fn and(mut self, more: Self, noun: &'static str) -> Self {
        self.entries.extend(more.entries);
        Self { noun: Name::new_static(noun), entries: self.entries }
    }

    fn best_entries(&self, typed: &str) -> Option<(Fit, Vec<&Entry<T>>)> {
        let folded = fold(typed);
        let (mut best, mut entries) = (None, Vec::new());
        let needed = if is_unit_id(typed) { 0 } else { pairs(folded.split(' ')) };
        for entry in self.entries.iter().filter(|entry| entry.pairs & needed == needed) {
            let fit = entry.fit(typed, &folded);
            if fit > best {
                best = fit;
                entries.clear();
            }
            entries.extend((fit.is_some() && fit == best).then_some(entry));
        }
        Some((best?, entries))
    }
}

impl Names<usize> {
    /// A list of words, each of which stands for its index.
    pub(crate) fn numbered<'a>(noun: &str, words: impl IntoIterator<Item = &'a str>) -> Self {
        let mut names = Self::called(Name::new(noun));
        words.into_iter().enumerate().for_each(|(index, word)| names.push(index, word, word));
        names
    }
}

impl Names<&'static str> {
    /// A list of plain keywords.
    pub fn of_words(noun: &'static str, words: impl IntoIterator<Item = &'static str>) -> Self {
        let mut names = Self::new(noun);
        words.into_iter().for_each(|word| names.add(word, word, word));
        names
    }
}

impl<T> Entry<T> {
    fn spellings(&self) -> impl Iterator<Item = &str> {
        let id = Some(self.folded_id.as_str()).filter(|id| !id.is_empty());
        [self.folded_label.as_str()].into_iter().chain(id)
    }

    fn fit(&self, typed: &str, folded: &str) -> Option<Fit> {
        if is_unit_id(typed) {
            return (self.id == typed).then_some(Fit::Exact);
        }
        self.spellings().filter_map(|name| fit(folded, name)).max()
    }

    /// How far `folded` is from a name or, failing that, from a word of one, if it is a likely slip.
    fn slip(&self, folded: &str) -> Option<(bool, usize)> {
        let of_name = |name: &str| {
            let stem = name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end();
            let parts = name.split(' ').chain([stem]);
            let part = || parts.filter_map(|part| slip(folded, part)).min();
            slip(folded, name).map(|size| (false, size)).or_else(|| Some((true, part()?)))
        };
        // A slip for `goblin` is no nearer to the first goblin than to the rest.
        let count = if self.id.starts_with('#') { 1 } else { 2 };
        self.spellings().take(count).filter_map(of_name).min()
    }

    /// In hundredths, where it is more than chance would give.
    fn likeness(&self, folded: &str) -> u8 {
        let like = |name: &str| (strsim::normalized_levenshtein(folded, name) * 100.0) as u8;
        self.spellings().map(like).filter(|score| *score >= 50).max().unwrap_or(0)
    }
}

/// The letters by which `typed` misses `name`, if they are few enough to be a slip. Another number
/// is another name.
fn slip(typed: &str, name: &str) -> Option<usize> {
    let length = name.chars().count();
    let most = match name.chars().filter(|it| it.is_alphabetic()).count() {
        0..=2 => return None,
        3..=7 => 1,
        _ => 2,
    };
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let may_be = typed.chars().count().abs_diff(length) <= most && digits(typed) == digits(name);
    may_be.then(|| strsim::osa_distance(typed, name)).filter(|size| *size <= most)
}

/// A name without its case, accents and punctuation, as words parted by single spaces.
pub fn fold(name: &str) -> String {
    let is_word = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_alphanumeric);
    if name.as_bytes().split(|byte| *byte == b' ').all(is_word) {
        return name.to_ascii_lowercase();
    }
    if name.is_ascii() {
        return fold_letters(name.len(), name.chars().map(|letter| letter.to_ascii_lowercase()));
    }
    let bare = name.nfkd().filter(|letter| !is_combining_mark(*letter));
    fold_letters(name.len(), bare.flat_map(char::to_lowercase))
}

fn fold_letters(length: usize, lower_case: impl Iterator<Item = char>) -> String {
    let mut folded = String::with_capacity(length);
    for letter in lower_case {
        match letter {
            '\'' | '’' | '‘' | 'ʼ' | '\u{200d}' => {}
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'þ' => folded.push_str("th"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' | 'ð' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ if is_break(letter) => {
                if !folded.is_empty() && !folded.ends_with(' ') {
                    folded.push(' ');
                }
            }
            _ => folded.push(letter),
        }
    }
    folded.truncate(folded.trim_end().len());
    folded
}

/// A name as it will be shown: composed, on one line, short, and possible to type.
pub(crate) fn clean_name(typed: &str) -> Result<Name, Refusal> {
    let is_unseen = |letter: char| {
        letter.is_control() && !letter.is_whitespace()
            || matches!(letter, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let seen: String = typed.nfc().filter(|letter| !is_unseen(*letter)).collect();
    let name = on_one_line(&seen);
    if fold(&name).is_empty() {
        refuse!("A name needs a letter or a digit.");
    }
    if name.chars().count() > MAX_NAME {
        refuse!("A name has at most {MAX_NAME} characters, and “{}” has more.", excerpt(&name));
    }
    Ok(name.into())
}

/// An id as it is typed: a folded name, with hyphens for its spaces.
pub(crate) fn id_of(name: &str) -> Name {
    fold(name).replace(' ', "-").into()
}

/// Whether two names would be typed alike.
pub(crate) fn is_same(first: &str, second: &str) -> bool {
    first == second || fold(first) == fold(second)
}

/// Enough of some typed text to know it by.
pub(crate) fn excerpt(typed: &str) -> String {
    match typed.char_indices().nth(MAX_NAME) {
        Some((end, _)) => format!("{}…", &typed[..end]),
        None => typed.to_owned(),
    }
}

fn is_unit_id(typed: &str) -> bool {
    typed.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_numeric))
}

/// A bit for each letter of some words, and for each pair of neighbours.
///
/// Words can fit a name only if it has all their bits, which rules most names out at a glance.
fn pairs<'a>(words: impl Iterator<Item = &'a str>) -> u128 {
    let mut bits = 0;
    for word in words {
        let mut last: Option<u8> = None;
        for byte in word.bytes().filter(|byte| *byte != b' ') {
            bits |= 1 << (byte % 32);
            if let Some(last) = last.replace(byte) {
                bits |= 1 << (32 + (u32::from(last) * 31 + u32::from(byte)) % 96);
            }
        }
    }
    bits
}

fn is_break(letter: char) -> bool {
    letter.is_whitespace()
        || letter.is_control()
        || letter.is_ascii_punctuation()
        || matches!(letter, '\u{2010}'..='\u{201f}' | '«' | '»')
}

fn fit(typed: &str, name: &str) -> Option<Fit> {
    let whole = whole_fit(typed, name);
    if whole.is_some() || typed.is_empty() {
        return whole;
    }
    // A number is never a prefix: `boyz 1` is not Boyz 12.
    let begins = |part: &str, word: &str| {
        word.starts_with(part) && (part.len() == word.len() || !word.starts_with(char::is_numeric))
    };
    let is_prefix = in_order(typed, name, begins);
    let is_word = is_prefix && in_order(typed, name, |part, word| part == word);
    is_prefix.then_some(if is_word { Fit::Word } else { Fit::Prefix })
}

/// The fit of what is all of a name, but perhaps for its spaces.
fn whole_fit(typed: &str, name: &str) -> Option<Fit> {
    let is_letter = |byte: &u8| *byte != b' ';
    let is_whole = typed.bytes().filter(is_letter).eq(name.bytes().filter(is_letter));
    // `goblin 1 2` is not Goblin 12.
    let numbers = |text: &str| {
        text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty()).count()
    };
    (is_whole && !typed.is_empty() && numbers(typed) == numbers(name))
        .then(|| if typed == name { Fit::Exact } else { Fit::Word })
}

/// Whether each typed word matches a word of the name, after the one that the last matched.
fn in_order(typed: &str, name: &str, matches: impl Fn(&str, &str) -> bool) -> bool {
    let mut words = name.split_ascii_whitespace();
    typed.split_ascii_whitespace().all(|part| words.any(|word| matches(part, word)))
}

fn candidates<T>(entries: &[&Entry<T>]) -> Vec<(String, String)> {
    let offered = entries.iter().take(MAX_CANDIDATES);
    offered.map(|entry| (entry.label.to_string(), entry.id.to_string())).collect()
}

/// The first of `entries`, of which there are `count` in all.
fn listed<T>(entries: &[&Entry<T>], count: usize) -> String {
    // A weapon is offered by the short word that people type, and a unit by its name.
    let word = |entry: &&Entry<T>| match entry.id.starts_with('#') {
        true => entry.label.to_string(),
        false => entry.id.to_string(),
    };
    let mut words: Vec<String> = entries.iter().take(MAX_CANDIDATES).map(word).collect();
    if count > MAX_CANDIDATES {
        words.push(format!("{} more", count - MAX_CANDIDATES));
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}
