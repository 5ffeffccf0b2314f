//! The public methods that set the parser, the roller, the odds and the writer to work.
//!
//! They stand apart from their types, which those four all use.

mod expr;
mod handful;
mod roll;
mod rolled;
