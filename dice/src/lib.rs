//! Dice notation, rolling and exact odds.
//!
//! The notation is the common part of Avrae, Roll20, Foundry and Dice Maiden. An [`Expr`] is
//! one number, such as `4d6kh3 + 2`. A [`Roll`] is a whole line, with titles, repeats, comments,
//! `dc`, `under` and `vs`. The crate makes no randomness: every die comes from a [`Source`].
//!
//! ```
//! use volley_dice::{Expr, Fair, Roll};
//!
//! let mut dice = Fair::new(&[7; 32], "first roll");
//! let stats = Roll::parse("Stats: 6x 4d6k3")?.roll(&mut dice)?;
//! assert_eq!(stats.totals().len(), 6);
//!
//! let odds = Expr::parse("1d20+5 adv")?.odds()?;
//! assert!((odds.at_least(16) - 0.75).abs() < 1e-9);
//!
//! let refusal = Roll::parse("1d20 5").unwrap_err();
//! assert_eq!(refusal.suggestions(), ["1d20+5"]);
//! # Ok::<(), volley_dice::Error>(())
//! ```
//!
//! Text becomes a tree in `parse`, the tree becomes dice in `roller`, and `format` writes both.
//! `odds` finds a tree's true range and its distribution. `api` offers all four.

mod api;
mod error;
mod expr;
mod fair;
mod format;
mod handful;
mod limits;
mod line;
mod misplaced;
mod note;
mod odds;
mod parse;
mod plain;
mod ratio;
mod report;
mod rolled;
mod roller;
mod source;
mod tree;

pub use error::Error;
pub use expr::Expr;
pub use fair::{Fair, commitment};
#[doc(hidden)]
pub use handful::{Before, Handful};
pub use line::Roll;
pub use note::Note;
pub use odds::{Contest, Distribution, Odds};
pub use report::{Report, Row, Verdict, Winner};
pub use rolled::{Mark, Rolled};
pub use source::Source;
