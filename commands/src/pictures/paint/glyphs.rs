//! The pixels of letters, each traced once and then remembered.

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use lru::LruCache;
use tiny_skia::PathBuilder;
use ttf_parser::GlyphId;

use super::DENSITY;
use super::canvas::Brush;
use super::stamp::Stamp;
use crate::pictures::geometry::{Point, Rect, at};
use crate::pictures::text::Font;

/// How far below the middle of a line its baseline is, as a share of the font's size.
const BASELINE: f32 = 0.35;
/// The places within a pixel at which a glyph can start. Fewer would space letters unevenly.
const PHASES: i32 = 4;
/// A glyph takes about half a kilobyte, and the largest 3 KB.
const MAX_REMEMBERED: NonZeroUsize = NonZeroUsize::new(2_048).unwrap();

/// A glyph with no outline, such as a space, has no stamp.
type Remembered = LruCache<Key, Option<Arc<Stamp>>>;

/// All that a glyph's pixels depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    font: (u32, bool),
    glyph: GlyphId,
    phase: i32,
}

/// Paints a line of text that fills `area`.
pub(super) fn write(brush: &mut Brush, text: &str, area: Rect, font: Font) {
    let baseline = ((area.centre().y + BASELINE * font.size) * DENSITY).round() as i32;
    let mut left = area.left;
    for (glyph, width) in text.chars().filter_map(|character| font.glyph(character)) {
        let start = (left * DENSITY * PHASES as f32).round() as i32;
        if let Some(stamp) = stamp(font, glyph, start.rem_euclid(PHASES)) {
            let column = start.div_euclid(PHASES);
            stamp.patches().for_each(|patch| brush.paint(patch.shifted(column, baseline)));
        }
        left += width;
    }
}

fn remembered() -> MutexGuard<'static, Remembered> {
    static GLYPHS: LazyLock<Mutex<Remembered>> =
        LazyLock::new(|| Mutex::new(LruCache::new(MAX_REMEMBERED)));
    GLYPHS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stamp(font: Font, glyph: GlyphId, phase: i32) -> Option<Arc<Stamp>> {
    let key = Key { font: font.key(), glyph, phase };
    if let Some(known) = remembered().get(&key) {
        return known.clone();
    }
    // No lock is held while tracing, so that one picture never waits for another.
    let stamp = trace(font, glyph, phase).map(Arc::new);
    remembered().put(key, stamp.clone());
    stamp
}

/// The glyph with its baseline at the top of row 0, starting within column 0.
fn trace(font: Font, glyph: GlyphId, phase: i32) -> Option<Stamp> {
    let (face, scale) = font.face()?;
    let origin = at(phase as f32 / PHASES as f32, 0.0);
    let mut pen = Pen { path: PathBuilder::new(), origin, scale: scale * DENSITY };
    face.outline_glyph(glyph, &mut pen)?;
    let path = pen.path.finish()?;
    let bounds = path.bounds().round_out()?;
    Stamp::new(path, bounds)
}

/// Copies glyphs, whose y runs up, to a path whose y runs down.
struct Pen {
    path: PathBuilder,
    origin: Point,
    scale: f32,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> Point {
        self.origin.shifted(x * self.scale, -y * self.scale)
    }
}

impl ttf_parser::OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let end = self.place(x, y);
        self.path.move_to(end.x, end.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let end = self.place(x, y);
        self.path.line_to(end.x, end.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (control, end) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(control.x, control.y, end.x, end.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, end) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, end.x, end.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
