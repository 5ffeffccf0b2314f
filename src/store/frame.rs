//! The journal's bytes: a version header, then one checksummed frame for each commit.
//!
//! `docs/storage.md` has the layout. Numbers are little-endian.

use std::io::{self, Read};

use volley_commands::Write;

use super::StoreError;

/// The version of the journal, of backups, and of the keys and values in them.
pub const FORMAT: u32 = 2;

/// The length of a file's header: eight bytes that name its kind, then the format.
pub(super) const FILE_HEADER: u64 = 12;

/// Starts every frame. No UTF-8 text holds these bytes, so no key or value can pose as a frame.
pub(super) const MARK: [u8; 4] = [0xFF, b'V', 0xFE, b'F'];

/// The length of a frame's header: the mark, the length, the unsynced bytes and the checksum.
pub(super) const FRAME_HEADER: u64 = 16;

/// The largest commit, which is also the most that a damaged length can make a reader allocate.
const LARGEST_COMMIT: usize = 32 << 20;

/// What a put takes, beyond its key and its value.
pub(super) const PUT_OVERHEAD: usize = 9;

const PUT: u8 = b'P';
const DELETE: u8 = b'D';
const ERASE: u8 = b'E';

/// Writes that are stored together or not at all, encoded as a frame's payload.
#[derive(Debug, Default)]
pub struct Commit(Vec<u8>);

/// One write of a [`Commit`].
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Entry<'a> {
    /// `offset` is where the value starts in its frame.
    Put {
        key: &'a str,
        value: &'a [u8],
        offset: u64,
    },
    Delete(&'a str),
    Erase(&'a str),
}

/// A frame that was read back whole.
pub(super) struct Frame {
    pub commit: Commit,
    /// How many of the bytes just before this frame were not yet synced when it was written.
    pub unsynced_before: u32,
}

impl Commit {
    /// Encodes `writes`, in order.
    pub fn new(writes: &[Write]) -> Result<Self, StoreError> {
        let room = |write: &Write| match write {
            Write::Put(key, value) => PUT_OVERHEAD + key.len() + value.len(),
            Write::Delete(key) | Write::Erase(key) => PUT_OVERHEAD + key.len(),
        };
        let mut commit = Self(Vec::with_capacity(writes.iter().map(room).sum()));
        for write in writes {
            match write {
                Write::Put(key, value) => commit.put(key, value),
                Write::Delete(key) => commit.push(DELETE, key),
                Write::Erase(prefix) => commit.push(ERASE, prefix),
            }
        }
        if commit.0.len() > LARGEST_COMMIT { Err(StoreError::TooLarge) } else { Ok(commit) }
    }

    /// The bytes that its frame takes.
    pub fn size(&self) -> u64 {
        FRAME_HEADER + self.0.len() as u64
    }

    /// Whether it erases anything at a person's request.
    pub fn erases(&self) -> bool {
        self.entries().any(|entry| matches!(entry, Entry::Erase(_)))
    }

    /// Whether any of its writes names a key that starts with `prefix`.
    pub fn touches(&self, prefix: &str) -> bool {
        self.entries().any(|entry| {
            let (Entry::Put { key, .. } | Entry::Delete(key) | Entry::Erase(key)) = entry;
            key.starts_with(prefix)
        })
    }

    pub(super) fn payload(&self) -> &[u8] {
        &self.0
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn put(&mut self, key: &str, value: &[u8]) {
        self.push(PUT, key);
        self.push_field(value);
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let mut rest = self.0.as_slice();
        std::iter::from_fn(move || self.take_entry(&mut rest))
    }

    /// Adds the commit's frame to `bytes`.
    pub(super) fn frame_into(&self, bytes: &mut Vec<u8>, unsynced_before: u32) {
        let length = self.0.len() as u32;
        bytes.extend(MARK);
        for number in [length, unsynced_before, checksum(length, unsynced_before, &self.0)] {
            bytes.extend(number.to_le_bytes());
        }
        bytes.extend_from_slice(&self.0);
    }

    fn push(&mut self, kind: u8, key: &str) {
        self.0.push(kind);
        self.push_field(key.as_bytes());
    }

    fn push_field(&mut self, field: &[u8]) {
        self.0.extend((field.len() as u32).to_le_bytes());
        self.0.extend_from_slice(field);
    }

    fn take_entry<'a>(&self, rest: &mut &'a [u8]) -> Option<Entry<'a>> {
        let kind = *rest.split_off_first()?;
        let key = str::from_utf8(take_field(rest)?).ok()?;
        match kind {
            PUT => {
                let value = take_field(rest)?;
                let offset = self.size() - (rest.len() + value.len()) as u64;
                Some(Entry::Put { key, value, offset })
            }
            DELETE => Some(Entry::Delete(key)),
            ERASE => Some(Entry::Erase(key)),
            _ => None,
        }
    }

    fn is_well_formed(&self) -> bool {
        let mut rest = self.0.as_slice();
        while !rest.is_empty() {
            if self.take_entry(&mut rest).is_none() {
                return false;
            }
        }
        true
    }
}

/// Reads the next frame. There is none at the end, or where the bytes are not a whole frame.
pub(super) fn read(source: &mut impl Read) -> io::Result<Option<Frame>> {
    let mut header = [[0; 4]; 4];
    if !fill(source, header.as_flattened_mut())? {
        return Ok(None);
    }
    let [_, length, unsynced_before, expected] = header.map(u32::from_le_bytes);
    if header[0] != MARK || length as usize > LARGEST_COMMIT {
        return Ok(None);
    }
    let mut commit = Commit(vec![0; length as usize]);
    let whole = fill(source, &mut commit.0)?
        && checksum(length, unsynced_before, &commit.0) == expected
        && commit.is_well_formed();
    Ok(whole.then_some(Frame { commit, unsynced_before }))
}

/// The header of a file of this kind.
pub(super) fn file_header(kind: [u8; 8]) -> Vec<u8> {
    [kind.as_slice(), &FORMAT.to_le_bytes()].concat()
}

/// Reads a file's header, and returns its format if it is of this kind.
pub(super) fn read_format(source: &mut impl Read, kind: [u8; 8]) -> io::Result<Option<u32>> {
    let (mut found, mut format) = ([0; 8], [0; 4]);
    let whole = fill(source, &mut found)? && fill(source, &mut format)?;
    Ok(Some(u32::from_le_bytes(format)).filter(|format| whole && found == kind && *format > 0))
}

/// Fills `buffer`, or says that the source ended first.
pub(super) fn fill(source: &mut impl Read, buffer: &mut [u8]) -> io::Result<bool> {
    match source.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
        result => result.map(|()| true),
    }
}

fn take_field<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
    rest.split_off(..length as usize)
}

fn checksum(length: u32, unsynced_before: u32, payload: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&length.to_le_bytes());
    hasher.update(&unsynced_before.to_le_bytes());
    hasher.update(payload);
    hasher.finalize()
}
