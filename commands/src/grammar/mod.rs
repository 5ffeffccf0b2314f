//! Reading the text that follows a command's name. What only one feature reads is with that
//! feature.

pub(crate) mod action;
pub(crate) mod attack;
pub(crate) mod breaks;
pub(crate) mod duration;
pub(crate) mod groups;
pub(crate) mod name;
pub(crate) mod prose;
pub(crate) mod rolled;
pub(crate) mod secret;
pub(crate) mod settings;
pub(crate) mod spelling;
mod words;

pub(crate) use self::words::{Word, Words};
