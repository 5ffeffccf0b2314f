//! The embedded font, and fitting text to a width.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

/// The most characters of any one string that are looked at.
const MAX_CHARACTERS: usize = 200;
/// What is drawn for a character that the font cannot show.
const MISSING: char = '□';

static REGULAR: LazyLock<Option<Face>> =
    LazyLock::new(|| Face::parse(dejavu::sans_condensed::regular(), 0).ok());
static BOLD: LazyLock<Option<Face>> =
    LazyLock::new(|| Face::parse(dejavu::sans_condensed::bold(), 0).ok());

/// A weight and size of DejaVu Sans Condensed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Font {
    pub size: f32,
    bold: bool,
}

impl Font {
    pub const fn regular(size: f32) -> Self {
        Self { size, bold: false }
    }

    pub const fn bold(size: f32) -> Self {
        Self { size, bold: true }
    }

    /// What tells this font from every other, in a form that can be hashed.
    pub fn key(self) -> (u32, bool) {
        (self.size.to_bits(), self.bold)
    }

    /// The typeface, and the factor from its units to the canvas's.
    pub fn face(self) -> Option<(&'static Face<'static>, f32)> {
        let face = if self.bold { BOLD.as_ref() } else { REGULAR.as_ref() }?;
        Some((face, self.size / f32::from(face.units_per_em())))
    }

    /// The glyph that is drawn for `character`, and its width.
    pub fn glyph(self, character: char) -> Option<(GlyphId, f32)> {
        let (face, scale) = self.face()?;
        let glyph = self.own_glyph(character).or_else(|| face.glyph_index(MISSING))?;
        Some((glyph, f32::from(face.glyph_hor_advance(glyph)?) * scale))
    }

    /// Whether every letter of `text` can be drawn.
    pub fn can_spell(self, text: &str) -> bool {
        text.chars().all(|letter| !letter.is_alphabetic() || self.own_glyph(letter).is_some())
    }

    /// How wide `text` is on one line.
    pub fn width(self, text: &str) -> f32 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    /// `text` on one line no wider than `width`. A cut is made in the middle, because the end is
    /// often what tells two names apart.
    pub fn fit(self, text: &str, width: f32) -> String {
        let text = plain(text, MAX_CHARACTERS);
        if self.width(&text) <= width {
            return text;
        }
        let room = width - self.advance('…');
        let tail = self.take(text.chars().rev(), room * 0.35);
        let tail: String = tail.chars().rev().collect();
        let head = self.take(text.chars(), room - self.width(&tail));
        format!("{}…{}", head.trim_end(), tail.trim_start())
    }

    /// `text` on one or two lines no wider than `width`, broken between words where it can be.
    pub fn wrap(self, text: &str, width: f32) -> Vec<String> {
        let text = plain(text, MAX_CHARACTERS);
        if self.width(&text) <= width {
            return vec![text];
        }
        let most = self.take(text.chars(), width);
        let first = most.rsplit_once(' ').map_or(most.as_str(), |(words, _)| words);
        vec![first.to_owned(), self.fit(text.strip_prefix(first).unwrap_or_default(), width)]
    }

    /// Right-to-left scripts count as missing: without shaping they would be drawn backwards.
    fn own_glyph(self, character: char) -> Option<GlyphId> {
        let right_to_left = matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fefc}');
        self.face().filter(|_| !right_to_left)?.0.glyph_index(character)
    }

    fn advance(self, character: char) -> f32 {
        self.glyph(character).map_or(0.0, |(_, width)| width)
    }

    fn take(self, characters: impl Iterator<Item = char>, mut room: f32) -> String {
        let fits = |character: &char| {
            room -= self.advance(*character);
            room >= 0.0
        };
        characters.take_while(fits).collect()
    }
}

/// `text` as one line of at most `limit` characters, with no control or invisible ones.
pub(super) fn plain(text: &str, limit: usize) -> String {
    let words: Vec<String> = text
        .split_whitespace()
        .map(|word| word.chars().filter(|&character| is_visible(character)).collect())
        .filter(|word: &String| !word.is_empty())
        .collect();
    let line = words.join(" ");
    if line.chars().count() <= limit {
        return line;
    }
    line.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

fn is_visible(character: char) -> bool {
    !character.is_control()
        && !matches!(character,
            '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    const FONT: Font = Font::bold(20.0);

    #[test]
    fn european_alphabets_are_drawn_and_others_become_boxes() {
        for font in [FONT, Font::regular(20.0)] {
            assert!(font.can_spell("Zoë Łukasz Nguyễn Ἀχιλλεύς Ярослав"));
            assert!(font.glyph(MISSING).is_some());
            assert_eq!(font.glyph('龍'), font.glyph(MISSING));
            assert!(!font.can_spell("龍") && !font.can_spell("דוד"));
        }
    }

    #[test]
    fn a_cut_name_keeps_both_ends() {
        let cut = FONT.fit("Skeleton of the Drowned Legion 12", 150.0);
        assert!(cut.starts_with("Skel") && cut.contains('…') && cut.ends_with("12"), "{cut}");
        assert!(FONT.width(&cut) <= 150.0);
    }

    #[test]
    fn a_long_name_wraps_between_words() {
        assert_eq!(FONT.wrap("Brother Captain Aurelian", 190.0), ["Brother Captain", "Aurelian"]);
    }

    #[test]
    fn plain_text_has_no_control_codes() {
        assert_eq!(plain(" a\n\u{1b}b \u{202e} c\u{fe0f}", 10), "a b c");
        assert_eq!(plain("ééééé", 4), "ééé…");
    }
}
