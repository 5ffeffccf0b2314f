//! Tests of the public API. Most are rows of data, fed through one `check` in each module.

#![allow(clippy::expect_used, clippy::unwrap_used)]

mod costs;
mod fair;
mod lines;
mod macros;
mod mangled;
mod manual;
mod notation;
mod odds;
mod properties;
mod refusals;
mod released;
mod rolling;
mod sources;
