//! Reading the text that follows a command's name.

pub(crate) mod action;
pub(crate) mod duration;
pub(crate) mod settings;
pub(crate) mod spelling;
pub(crate) mod strikes;
mod words;

pub(crate) use self::words::{Word, Words};
