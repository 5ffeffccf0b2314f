//! What each command does. Those of slow play are in `slow`.

pub(crate) mod actions;
pub(crate) mod config;
pub(crate) mod corrections;
pub(crate) mod erase;
pub(crate) mod fights;
pub(crate) mod gms;
pub(crate) mod help;
pub(crate) mod history;
pub(crate) mod luck;
pub(crate) mod macros;
pub(crate) mod odds;
pub(crate) mod packs;
pub(crate) mod posts;
pub(crate) mod roll;
pub(crate) mod setup;
pub(crate) mod sheets;
pub(crate) mod status;
pub(crate) mod units;
