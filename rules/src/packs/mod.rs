//! Packs, the library that layers them, and making and changing units from what was typed.

mod document;
pub(crate) mod edit;
mod explain;
mod library;
mod pack;
mod reader;
mod reference;
mod things;

pub use self::edit::Setting;
pub use self::explain::Topic;
pub use self::library::Library;
pub(crate) use self::pack::{Definition, Scenario, Template};
pub use self::pack::{Pack, PackError};
