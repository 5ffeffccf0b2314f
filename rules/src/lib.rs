//! Volley's rules: units, turns, packs, and one module for each rule system.
//!
//! A [`Game`] is plain data. A [`Play`] checks an action, resolves it into typed events with
//! dice from a [`Dice`], and only then tells those. Nothing here does I/O, reads a clock or
//! makes a random number.
//!
//! ```
//! use volley_rules::{Action, Dice, Game, Library, Play, Refusal, Role, Settings, UnitId};
//!
//! struct Tens;
//! impl Dice for Tens {
//!     fn die(&mut self, _: Role, _sides: u32) -> Result<u32, Refusal> {
//!         Ok(10)
//!     }
//! }
//!
//! let library = Library::default().with_source(r#"
//!     name = "duel"
//!     system = "titan"
//!     weapons.lance = { titan = 6, range = 500 }
//!     units.knight = { class = "titan", dc = 10, hull = 9, weapons = ["lance"] }
//! "#)?;
//! let (mut game, settings, mut dice) = (Game::default(), Settings::default(), Tens);
//! let (red, blue) = (UnitId::new(1), UnitId::new(2));
//!
//! let mut play = Play::new(&mut game, &settings, &mut dice);
//! play.start_fight("titan", &[], &library)?;
//! play.add(library.recruit("titan", "knight", red, &[("side".into(), "players".into())])?)?;
//! play.add(library.recruit("titan", "knight", blue, &[])?)?;
//! play.act(red, &Action::attack(None, blue))?;
//!
//! // 16 against DC 10 is three degrees of success, so 4 damage.
//! assert_eq!(game.unit(blue)?.number_named("hull"), Some(5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budget;
mod compat;
mod dice;
mod hash;
mod ids;
#[doc(hidden)]
pub mod internal;
mod language;
mod minds;
mod model;
mod names;
mod narrate;
mod odds;
mod packs;
mod play;
mod position;
mod reactions;
mod refusal;
mod resolve;
mod simulation;
mod storage;
mod systems;
#[cfg(test)]
mod tests;
mod text;

#[allow(deprecated)]
pub use compat::Report;
pub use dice::{Dice, Role};
pub use ids::{MemberId, Timestamp, UnitId};
pub use model::action::{Action, Aim, Arm, Heading, Strike, Usage, Verb};
pub use model::effect::Effect;
pub use model::event::Change;
pub use model::unit::{Side, Unit};
pub use names::{Fit, Names, fold};
pub use narrate::StatValue;
pub use odds::AttackOdds;
pub use packs::{Library, Pack, PackError, Setting, Topic};
pub use play::Play;
pub use position::Position;
pub use refusal::Refusal;
pub use resolve::game::{Game, Settings};
pub use text::{Line, Span, Tone, Viewer, counted};
