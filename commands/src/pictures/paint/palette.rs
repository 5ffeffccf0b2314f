//! Chooses the 256 colours that a PNG's palette can hold.

use super::canvas::{Canvas, Rgb};
use super::stamp::runs;

/// The colours of a file, and which of them stands for each colour of a canvas.
pub(super) struct Palette {
    colours: Vec<Rgb>,
    entries: Vec<u8>,
}

impl Palette {
    /// Each entry goes to the colour that would otherwise be the most wrong over the most pixels.
    /// So flat areas keep their exact colours, and only the rarest shades of edges are rounded.
    pub fn of(canvas: &Canvas) -> Self {
        let wanted = canvas.colours();
        let mut pixels = vec![0_u64; wanted.len()];
        for alike in canvas.alike_rows() {
            for (number, length) in runs(alike.row) {
                pixels[usize::from(number)] += (length * alike.count) as u64;
            }
        }
        let mut palette = Self { colours: Vec::new(), entries: vec![0; wanted.len()] };
        let mut errors = vec![u32::MAX; wanted.len()];
        for entry in 0..=u8::MAX {
            let harms =
                errors.iter().zip(&pixels).map(|(error, pixels)| u64::from(*error) * pixels);
            let Some((1.., &chosen)) = harms.zip(wanted).max_by_key(|(harm, _)| *harm) else {
                break;
            };
            palette.colours.push(chosen);
            for ((colour, error), own) in wanted.iter().zip(&mut errors).zip(&mut palette.entries) {
                let distance = squared_distance(*colour, chosen);
                if distance < *error {
                    (*error, *own) = (distance, entry);
                }
            }
        }
        palette
    }

    pub fn colours(&self) -> &[Rgb] {
        &self.colours
    }

    /// Replaces `entries` with the entry for each pixel of a row of the canvas.
    pub fn translate(&self, row: &[u16], entries: &mut Vec<u8>) {
        entries.clear();
        for (number, length) in runs(row) {
            entries.resize(entries.len() + length, self.entries[usize::from(number)]);
        }
    }
}

fn squared_distance(first: Rgb, second: Rgb) -> u32 {
    first
        .into_iter()
        .zip(second)
        .map(|(first, second)| u32::from(first.abs_diff(second)).pow(2))
        .sum()
}
