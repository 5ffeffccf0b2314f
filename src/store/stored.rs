//! What the database holds under a key: the value, or for a long one its place in the journal.

/// The longest value that the database holds a copy of.
///
/// sled rewrites a page of up to sixteen values for every few changes to any of them, so copies
/// of long values cost far more disk, memory and time than the journal itself does.
const LONGEST_COPY: usize = 64;

const VALUE: u8 = 0;
const PLACE: u8 = 1;

/// A value, or the way to one. The journal only grows, so a place stays good.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Stored {
    Value(Vec<u8>),
    Place { position: u64, length: u32, checksum: u32 },
}

impl Stored {
    /// What stands for `value`, which is at `position` in the journal.
    pub fn new(value: &[u8], position: u64) -> Self {
        if value.len() <= LONGEST_COPY {
            return Self::Value(value.to_vec());
        }
        Self::Place { position, length: value.len() as u32, checksum: crc32fast::hash(value) }
    }

    pub fn encode(&self) -> Vec<u8> {
        match self {
            Self::Value(value) => [&[VALUE], value.as_slice()].concat(),
            Self::Place { position, length, checksum } => [
                &[PLACE][..],
                &position.to_le_bytes(),
                &length.to_le_bytes(),
                &checksum.to_le_bytes(),
            ]
            .concat(),
        }
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        match bytes.split_first()? {
            (&VALUE, value) => Some(Self::Value(value.to_vec())),
            (&PLACE, place) => {
                let (position, rest) = place.split_first_chunk()?;
                let (length, checksum) = rest.split_first_chunk()?;
                Some(Self::Place {
                    position: u64::from_le_bytes(*position),
                    length: u32::from_le_bytes(*length),
                    checksum: u32::from_le_bytes(checksum.try_into().ok()?),
                })
            }
            _ => None,
        }
    }

    /// The length of the value.
    pub fn length(&self) -> usize {
        match self {
            Self::Value(value) => value.len(),
            Self::Place { length, .. } => *length as usize,
        }
    }
}
