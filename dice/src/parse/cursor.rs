//! A place in the text, which reads letters in lower case and symbols in their plain forms.

use std::borrow::Cow;

use crate::tree::Comparison;

/// What `peek` gives past the last character.
pub(super) const END: char = '\0';

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, position: 0 }
    }

    pub(super) fn text(self) -> &'a str {
        self.text
    }

    pub(super) fn position(self) -> usize {
        self.position
    }

    pub(super) fn rest(self) -> &'a str {
        self.text.get(self.position..).unwrap_or_default()
    }

    pub(super) fn before(self) -> &'a str {
        self.text.get(..self.position).unwrap_or_default()
    }

    pub(super) fn since(self, start: usize) -> &'a str {
        self.text.get(start..self.position).unwrap_or_default()
    }

    pub(super) fn is_at_end(self) -> bool {
        self.position >= self.text.len()
    }

    #[inline]
    pub(super) fn peek(self) -> char {
        match self.text.as_bytes().get(self.position) {
            None => END,
            Some(byte @ b' '..=b'~') => byte.to_ascii_lowercase().into(),
            Some(_) => self.rest().chars().next().map_or(END, plain_form),
        }
    }

    /// The place after the next character.
    #[inline]
    pub(super) fn next(self) -> Self {
        match self.text.as_bytes().get(self.position) {
            None => self,
            Some(byte) => self.forward(byte.leading_ones().max(1) as usize),
        }
    }

    pub(super) fn moved_to(self, position: usize) -> Self {
        Self { position, ..self }
    }

    pub(super) fn forward(self, bytes: usize) -> Self {
        Self { position: self.position + bytes, ..self }
    }

    #[inline]
    pub(super) fn after(mut self, skips: impl Fn(char) -> bool) -> Self {
        while !self.is_at_end() && skips(self.peek()) {
            self = self.next();
        }
        self
    }

    #[inline]
    pub(super) fn after_spaces(self) -> Self {
        match self.text.as_bytes().get(self.position) {
            None | Some(b'!'..=b'~') => self,
            Some(_) => self.after(|character| character == ' '),
        }
    }

    #[inline]
    pub(super) fn after_digits(self) -> Self {
        self.after(|character| character.is_ascii_digit())
    }

    pub(super) fn after_word(self) -> Self {
        self.after(is_word_character)
    }

    /// The letters, digits and underscores ahead.
    pub(super) fn word(self) -> &'a str {
        self.after_word().since(self.position)
    }

    /// The place after `expected`, which is in lower case, if that comes next.
    #[inline]
    pub(super) fn past(self, expected: &str) -> Option<Self> {
        expected.chars().try_fold(self, |at, wanted| (at.peek() == wanted).then(|| at.next()))
    }

    #[inline]
    pub(super) fn past_word(self, expected: &str) -> Option<Self> {
        self.past(expected).filter(|after| !is_word_character(after.peek()))
    }

    #[inline]
    pub(super) fn is_at_digit(self) -> bool {
        self.peek().is_ascii_digit()
    }

    pub(super) fn is_at_decimals(self) -> bool {
        self.peek() == '.' && self.next().is_at_digit()
    }

    /// Whether `d` and the start of a number of sides come next.
    #[inline]
    pub(super) fn is_at_die(self) -> bool {
        self.peek() == 'd' && matches!(self.next().peek(), '0'..='9' | '%' | '(' | 'f')
    }

    /// Whether dice come next, as opposed to a word or a number: `d20`, `4dF`, `3w20`, but not
    /// `dfx9y`.
    #[inline]
    pub(super) fn is_at_dice(self) -> bool {
        self.is_at_plain_dice() || self.is_at_other_dice()
    }

    /// Whether dice come next in a spelling that no title, comment or saved roll can have.
    #[inline]
    pub(super) fn is_at_plain_dice(self) -> bool {
        let die = self.after_digits();
        die.is_at_die()
            && (self.is_at_digit() || die.next().peek() != 'f' || die.past_word("df").is_some())
    }

    /// Dice as other languages write them.
    fn is_at_other_dice(self) -> bool {
        let letter = self.after_digits();
        let (count, sides) = (self.integer().map(|it| it.0), || letter.next().integer());
        match letter.peek() {
            'w' | 'к' | 'К' | 'д' | 'Д' => {
                letter.next().peek() == '%'
                    || sides().is_some_and(|(sides, _)| count.is_some() || sides > 2)
            }
            // `7k4` is "roll 7, keep 4" in some games, but no one keeps more than they roll.
            'k' => {
                (count.is_some() || self.position == 0)
                    && sides().is_some_and(|(sides, _)| {
                        matches!(sides, 4 | 6 | 8 | 10 | 12 | 20 | 100) && Some(sides) > count
                    })
            }
            'd' => letter.past_word("dfate").or(letter.past_word("dfudge")).is_some(),
            _ => false,
        }
    }

    /// The place after a chat's `<@mention>`, `<:emoji:1>` or the like.
    pub(super) fn past_tag(self) -> Option<Self> {
        let inside = self.rest().strip_prefix('<')?;
        let is_tag =
            ["@", "#", ":", "a:", "t:", "/", "http"].iter().any(|it| inside.starts_with(it));
        Some(self.forward(is_tag.then(|| inside.find('>'))?? + "<>".len()))
    }

    /// The whole number ahead, which stops growing at the largest `i64`, and the place after it.
    #[inline]
    pub(super) fn integer(self) -> Option<(i64, Self)> {
        let (mut number, mut after) = (0_i64, self);
        while let Some(digit) = after.peek().to_digit(10) {
            number = number.saturating_mul(10).saturating_add(digit.into());
            after = after.next();
        }
        (after.position > self.position).then_some((number, after))
    }

    /// The text since `start`, as it is read.
    pub(super) fn plain_since(self, start: usize) -> Cow<'a, str> {
        match self.since(start) {
            text if text.is_ascii() => text.into(),
            text => text.chars().map(plain_form).collect(),
        }
    }

    #[inline]
    pub(super) fn comparison(self) -> Option<(Comparison, Self)> {
        let after = self.next();
        Some(match (self.peek(), after.peek()) {
            ('>', '=') => (Comparison::AtLeast, after.next()),
            ('<', '=') => (Comparison::AtMost, after.next()),
            ('=', '=') => (Comparison::Equal, after.next()),
            ('!', '=') => (Comparison::Unequal, after.next()),
            ('≥', _) => (Comparison::AtLeast, after),
            ('≤', _) => (Comparison::AtMost, after),
            ('≠', _) => (Comparison::Unequal, after),
            ('>', _) => (Comparison::Greater, after),
            ('<', _) if self.past_tag().is_none() => (Comparison::Less, after),
            ('=', _) => (Comparison::Equal, after),
            _ => return None,
        })
    }
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

#[cold]
fn plain_form(character: char) -> char {
    let moved = |first: char, plain: char| {
        let moved = char::from_u32(u32::from(character) - u32::from(first) + u32::from(plain));
        moved.unwrap_or(character).to_ascii_lowercase()
    };
    match character {
        '！'..='～' => moved('！', '!'),
        '\u{660}'..='\u{669}' => moved('\u{660}', '0'),
        '\u{6F0}'..='\u{6F9}' => moved('\u{6F0}', '0'),
        '、' | '\u{60C}' => ',',
        '【' => '[',
        '】' => ']',
        '﹢' => '+',
        '∗' | '✕' => '*',
        '∕' | '⁄' => '/',
        '≧' | '⩾' => '≥',
        '≦' | '⩽' => '≤',
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{FE58}' | '\u{FE63}' => '-',
        '×' => '*',
        '÷' => '/',
        '\u{200B}' | '\u{2060}' | '\u{FEFF}' => ' ',
        END => char::REPLACEMENT_CHARACTER,
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}
