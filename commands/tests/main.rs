//! Every command, played against a store in memory with the built-in packs.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod manual;
mod script;
mod table;
