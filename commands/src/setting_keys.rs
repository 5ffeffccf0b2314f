//! The keys of the settings that commands themselves read or write. A system knows the rest.

pub(crate) const NAME: &str = "name";
pub(crate) const SIDE: &str = "side";
pub(crate) const OWNER: &str = "owner";
pub(crate) const HIDDEN: &str = "hidden";
pub(crate) const SHARED: &str = "shared";
pub(crate) const RESERVE: &str = "reserve";
pub(crate) const WEAPONS: &str = "weapons";
pub(crate) const ROUNDS: &str = "rounds";
pub(crate) const DAMAGE: &str = "damage";
pub(crate) const CHARGES: &str = "charges";
pub(crate) const HEALS: &str = "heals";

/// The settings that are turned on by their key alone.
pub(crate) const FLAGS: [&str; 3] = [HIDDEN, SHARED, RESERVE];
