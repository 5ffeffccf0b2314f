//! How much of each pixel a path covers.

use tiny_skia::{FillRule, IntRect, Mask, Path, Transform};

/// A path as pixels, in no colour yet.
pub(super) struct Stamp {
    area: IntRect,
    mask: Mask,
}

/// A block of pixels that are covered alike. Its right and bottom edges are not part of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
    /// From 0, not at all, to 255, wholly.
    pub coverage: u8,
}

impl Stamp {
    /// The inside of `path`, as far as it is within `bounds`.
    pub fn new(path: Path, bounds: IntRect) -> Option<Self> {
        let area = path.bounds().round_out()?.intersect(&bounds)?;
        let path = path.transform(Transform::from_translate(-area.x() as f32, -area.y() as f32))?;
        let mut mask = Mask::new(area.width(), area.height())?;
        mask.fill_path(&path, FillRule::Winding, true, Transform::identity());
        Some(Self { area, mask })
    }

    /// All that is covered, row by row.
    pub fn patches(&self) -> impl Iterator<Item = Patch> {
        let rows = self.mask.data().chunks_exact(self.area.width() as usize);
        rows.zip(self.area.top()..).flat_map(|(row, top)| {
            let mut right = self.area.left();
            runs(row).filter_map(move |(coverage, length)| {
                let left = right;
                right += length as i32;
                (coverage > 0).then_some(Patch { left, top, right, bottom: top + 1, coverage })
            })
        })
    }
}

impl Patch {
    /// This patch moved right by `x` and down by `y`.
    pub fn shifted(self, x: i32, y: i32) -> Self {
        let (left, right) = (self.left.saturating_add(x), self.right.saturating_add(x));
        let (top, bottom) = (self.top.saturating_add(y), self.bottom.saturating_add(y));
        Self { left, top, right, bottom, ..self }
    }
}

/// Each value of a row, and how many times it comes in succession.
pub(super) fn runs<T: Copy + Eq>(mut row: &[T]) -> impl Iterator<Item = (T, usize)> {
    std::iter::from_fn(move || {
        let run = first_run(row)?;
        row = &row[run.1..];
        Some(run)
    })
}

/// The first value of a row, and how many times it comes in succession.
#[inline]
pub(super) fn first_run<T: Copy + Eq>(row: &[T]) -> Option<(T, usize)> {
    /// Most pixels are in long runs, and the processor compares this many at once.
    const BLOCK: usize = 16;
    let (&first, rest) = row.split_first()?;
    if rest.first() != Some(&first) {
        return Some((first, 1));
    }
    let blocks = row.as_chunks::<BLOCK>().0.iter();
    let whole = BLOCK * blocks.take_while(|block| **block == [first; BLOCK]).count();
    Some((first, whole + row[whole..].iter().take_while(|value| **value == first).count()))
}
