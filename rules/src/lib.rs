//! Volley's rules: units, turns, packs, and one module for each rule system.
//!
//! A [`Game`] is plain data. A [`Play`] changes it, takes each die from a [`Dice`], and writes
//! what happened into a [`Report`]. Nothing here does I/O, reads a clock or makes a random number.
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

mod action;
mod dice;
mod edit;
mod effect;
mod field;
mod foresight;
mod game;
mod ids;
mod library;
mod minds;
mod names;
mod odds;
mod pack;
mod play;
mod position;
mod refusal;
mod sheet;
mod systems;
mod text;
mod thing;
mod unit;

pub use action::{Action, Aim, Arm, Heading, Strike, Usage, Verb};
pub use dice::{Dice, Role};
pub use edit::Setting;
pub use effect::Effect;
pub use game::{Game, Settings};
pub use ids::{MemberId, Timestamp, UnitId};
pub use library::{Library, Topic};
use names::clean_name;
pub use names::{Fit, Names, fold};
pub use odds::AttackOdds;
pub use pack::{Pack, PackError};
pub use play::{Change, Play, Report};
pub use position::Position;
pub use refusal::Refusal;
pub use sheet::StatValue;
pub use text::{Line, Span, Tone, Viewer, counted};
pub use unit::{Side, Unit};
