//! The pixels of a picture, each of which is the number of a colour.

use std::collections::HashMap;
use std::ops::Range;

use tiny_skia::IntRect;

use super::stamp::{Patch, first_run};
use crate::pictures::scene::Colour;

/// Red, green and blue.
pub(super) type Rgb = [u8; 3];

/// A picture that is being painted.
pub(super) struct Canvas {
    bounds: IntRect,
    pixels: Vec<u16>,
    colours: Colours,
}

/// Every colour that has been mixed, numbered in order. The busiest map has a few thousand.
struct Colours {
    by_number: Vec<Rgb>,
    numbers: HashMap<Rgb, u16>,
}

/// Paints on a canvas in one colour.
pub(super) struct Brush<'a> {
    canvas: &'a mut Canvas,
    colour: Colour,
    /// For each opacity, the last colour that was painted over and what it became.
    last_mixed: [Option<(u16, u16)>; 256],
}

/// A row of pixels, and how many times it comes in succession.
pub(super) struct AlikeRows<'a> {
    pub row: &'a [u16],
    pub count: usize,
}

impl Canvas {
    /// It is `None` if it would have no pixels.
    pub fn new(width: u32, height: u32, background: Colour) -> Option<Self> {
        let bounds = IntRect::from_xywh(0, 0, width, height)?;
        let Colour([background @ .., _]) = background;
        let colours = Colours { by_number: vec![background], numbers: [(background, 0)].into() };
        Some(Self { bounds, pixels: vec![0; width as usize * height as usize], colours })
    }

    pub fn bounds(&self) -> IntRect {
        self.bounds
    }

    /// The colour that each number stands for.
    pub fn colours(&self) -> &[Rgb] {
        &self.colours.by_number
    }

    /// The pixels from the top down. Most rows of a chart repeat the one above.
    pub fn alike_rows(&self) -> impl Iterator<Item = AlikeRows<'_>> {
        let mut rows = self.pixels.chunks_exact(self.bounds.width() as usize).peekable();
        std::iter::from_fn(move || {
            let row = rows.next()?;
            let repeats = std::iter::from_fn(|| rows.next_if_eq(&row)).count();
            Some(AlikeRows { row, count: 1 + repeats })
        })
    }

    pub fn brush(&mut self, colour: Colour) -> Brush<'_> {
        Brush { canvas: self, colour, last_mixed: [None; 256] }
    }
}

impl Brush<'_> {
    /// Paints as much of a patch as is on the canvas.
    pub fn paint(&mut self, patch: Patch) {
        let Canvas { bounds, pixels, colours } = &mut *self.canvas;
        let Colour([ink @ .., own_opacity]) = self.colour;
        let opacity = mix(0, own_opacity, patch.coverage);
        let last_mixed = &mut self.last_mixed[usize::from(opacity)];
        let mut painted_over = |under: u16| match *last_mixed {
            Some((last, mixed)) if last == under => mixed,
            _ => last_mixed.insert((under, colours.mixed(under, ink, opacity))).1,
        };
        let columns = clipped(patch.left..patch.right, bounds.right());
        for row in clipped(patch.top..patch.bottom, bounds.bottom()) {
            let mut rest = &mut pixels[row * bounds.width() as usize..][columns.clone()];
            if opacity == u8::MAX {
                // What is under makes no difference.
                rest.fill(painted_over(0));
                continue;
            }
            while let Some((under, length)) = first_run(rest) {
                let run;
                (run, rest) = rest.split_at_mut(length);
                run.fill(painted_over(under));
            }
        }
    }
}

impl Colours {
    /// The number of `ink` laid over the colour `under`. If no number is left, that is `under`.
    fn mixed(&mut self, under: u16, ink: Rgb, opacity: u8) -> u16 {
        let below = self.by_number[usize::from(under)];
        let colour = [0, 1, 2].map(|channel| mix(below[channel], ink[channel], opacity));
        if let Some(&number) = self.numbers.get(&colour) {
            return number;
        }
        let Ok(number) = u16::try_from(self.by_number.len()) else { return under };
        self.by_number.push(colour);
        self.numbers.insert(colour, number);
        number
    }
}

/// The level that is `share` 255ths of the way from `from` to `to`.
fn mix(from: u8, to: u8, share: u8) -> u8 {
    let (from, to, share) = (u32::from(from), u32::from(to), u32::from(share));
    ((from * (255 - share) + to * share + 127) / 255) as u8
}

fn clipped(range: Range<i32>, limit: i32) -> Range<usize> {
    let start = range.start.clamp(0, limit);
    start as usize..range.end.clamp(start, limit) as usize
}
