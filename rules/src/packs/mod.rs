//! Packs, the library that layers them, and making and changing units from what was typed.

mod allowance;
mod document;
pub(crate) mod edit;
mod effects;
mod explain;
mod faults;
mod improvised;
mod library;
mod loose;
mod loose_value;
mod marks;
mod pack;
mod reader;
mod reference;
mod rulebook;
pub(crate) mod settings;
mod system_file;
mod tables;
mod things;
mod versions;

pub use self::edit::Setting;
pub use self::explain::Topic;
pub use self::faults::PackError;
pub use self::library::Library;
pub use self::pack::Pack;
pub(crate) use self::pack::{Definition, Origin, Scenario, Template};
pub(crate) use self::things::Things;
