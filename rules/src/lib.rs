//! Units, turns, packs and rule systems.

mod ids;
mod text;

pub use ids::{MemberId, Timestamp, UnitId};
pub use text::{Line, Span, Tone, Viewer};
