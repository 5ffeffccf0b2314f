//! A copy of the journal's last commits. A command's writes are often the next thing to be read.

use super::frame::{Commit, FRAME_HEADER};

/// The size at which the copy starts afresh.
const MOST_BYTES: u64 = 256 << 10;

/// The bytes of the journal from `start` on, with zeros for the frames' headers.
#[derive(Default)]
pub(super) struct Tail {
    start: u64,
    bytes: Vec<u8>,
}

impl Tail {
    /// Adds the commit whose frame starts at `position`.
    pub fn push(&mut self, position: u64, commit: &Commit) {
        let length = self.bytes.len() as u64;
        if position != self.start + length || length + commit.size() > MOST_BYTES {
            self.start = position;
            self.bytes.clear();
        }
        if commit.size() <= MOST_BYTES {
            self.bytes.extend([0; FRAME_HEADER as usize]);
            self.bytes.extend_from_slice(commit.payload());
        }
    }

    /// The value at `position`, if it is here.
    pub fn get(&self, position: u64, length: u32) -> Option<&[u8]> {
        let offset = usize::try_from(position.checked_sub(self.start)?).ok()?;
        self.bytes.get(offset..)?.get(..length as usize)
    }
}
