//! The language of system files.
//!
//! A [`Rulebook`](crate::model::rulebook::Rulebook) is compiled once, to a [`Program`] behind the
//! interface that every system has. Formulas become trees of slots, and steps become blocks of
//! operations. One machine runs those, for play and for exact odds alike.

mod actions;
mod advice;
mod bearings;
mod code;
mod compile;
mod declare;
mod eval;
mod explain;
mod fitness;
mod fixed;
mod flat;
mod gear;
mod limits;
mod liveness;
mod load;
mod machine;
mod mistake;
mod odds;
mod parse;
mod price;
mod program;
mod reading;
mod rolling;
mod rules;
mod run;
mod spread;
mod stats;
#[cfg(test)]
mod tests;
mod tree;
mod value;
mod vocabulary;

pub use self::actions::Deed;
pub(crate) use self::compile::compile;
pub(crate) use self::explain::Rule;
pub(crate) use self::gear::{ADDS, COST, DOES};
pub(crate) use self::mistake::{Mistake, Remedy};
pub(crate) use self::program::Program;
pub(crate) use self::vocabulary::spelt;
