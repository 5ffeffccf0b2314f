//! Each type's traits and each function's type, as rustdoc listed them. Compiling is the test.
//!
//! A function that takes or gives an `impl Trait` has no type to write, so it is only called.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use volley_dice::{Distribution, Expr, Rolled};
use volley_rules::{
    Action, Aim, Arm, AttackOdds, Change, Dice, Effect, Fit, Game, Heading, Library, Line,
    MemberId, Names, Pack, PackError, Play, Position, Refusal, Report, Role, Setting, Settings,
    Side, Span, StatValue, Strike, Timestamp, Tone, Topic, Unit, UnitId, Usage, Verb, Viewer, fold,
};

trait Plain: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Plain for T {}

trait Shared: Debug + Send + Sync + Unpin + 'static {}
impl<T: Debug + Send + Sync + Unpin + 'static> Shared for T {}

macro_rules! implements {
    ($($type:ty: [$($bounds:tt)+],)+) => {
        $(const _: fn() = {
            fn check<T: $($bounds)+>() {}
            check::<$type>
        };)+
    };
}

macro_rules! signatures {
    ($($function:path: $type:ty,)+) => {
        $(const _: $type = $function;)+
    };
}

implements! {
    Action: [Plain + Clone + DeserializeOwned + PartialEq + Serialize],
    Aim: [Plain + Copy + Eq],
    Arm: [Plain + Clone + PartialEq],
    AttackOdds: [Plain + Clone + Default],
    Change: [Plain + Clone + DeserializeOwned + PartialEq + Serialize],
    Effect: [Plain + Clone + Default + PartialEq + Serialize],
    Fit: [Plain + Ord + Copy],
    Game: [Shared + Clone + Default + PartialEq + Serialize],
    Heading: [Plain + DeserializeOwned + PartialEq + Serialize + Copy],
    Library: [Shared + Clone + Default],
    Line: [Plain + Clone + Default + DeserializeOwned + for<'a> From<&'a Rolled> + for<'a> From<&'a str>],
    Line: [From<Span> + From<String> + Serialize + Eq],
    MemberId: [Plain + Clone + DeserializeOwned + Hash + Ord + Serialize],
    Names<u8>: [Plain + Clone],
    Pack: [Shared + Clone + Default + PartialEq + Serialize],
    PackError: [Plain + Clone + std::error::Error + Eq],
    Play<'static>: [Unpin],
    Position: [Plain + DeserializeOwned + Display + FromStr<Err = Refusal>],
    Position: [PartialEq + Serialize + Copy],
    Refusal: [Plain + Clone + std::error::Error + From<volley_dice::Error> + Eq],
    Report: [Plain + Clone + Default],
    Role: [Plain + Copy + Eq],
    Settings: [Plain + Clone + Default + PartialEq + Serialize],
    Side: [Plain + Default + DeserializeOwned + Ord + Serialize + Copy],
    Span: [Plain + Clone + DeserializeOwned + Serialize + Eq],
    StatValue: [Plain + Clone + PartialEq + Serialize],
    Strike: [Plain + Clone + DeserializeOwned + PartialEq + Serialize],
    Timestamp: [Plain + DeserializeOwned + Hash + Ord + Serialize + Copy],
    Tone: [Plain + Default + DeserializeOwned + Ord + Serialize + Copy],
    Topic: [Shared + Clone + PartialEq],
    Unit: [Shared + Clone + DeserializeOwned + PartialEq + Serialize],
    UnitId: [Plain + DeserializeOwned + Display + Hash + Ord + Serialize + Copy],
    Usage: [Plain + Clone + DeserializeOwned + PartialEq + Serialize],
    Verb: [Plain + Clone + DeserializeOwned + PartialEq + Serialize],
    Viewer: [Plain + Clone + Eq],
}

signatures! {
    Action::new: fn(Verb) -> Action,
    Action::attack: fn(Option<&str>, UnitId) -> Action,
    Action::needs_turn: fn(&Action) -> bool,
    Action::begins_fight: fn(&Action) -> bool,
    Action::targets: fn(&Action) -> Vec<UnitId>,
    AttackOdds::hit: fn(&AttackOdds) -> f64,
    AttackOdds::out: fn(&AttackOdds) -> f64,
    AttackOdds::damage: fn(&AttackOdds) -> Distribution,
    AttackOdds::samples: fn(&AttackOdds) -> Option<usize>,
    Effect::new: fn(&Game, &str, &[Setting]) -> Result<Effect, Refusal>,
    Game::check: fn(&Game, UnitId, &Action, &Settings) -> Result<(), Refusal>,
    Game::order_needs_dice: fn(&Game) -> bool,
    Game::if_begun: fn(&Game, &Settings) -> Option<Game>,
    Game::dice_for: fn(&Game, UnitId, &Action, &Settings) -> Result<Vec<(Role, u32)>, Refusal>,
    Game::of_system: fn(&str) -> Result<Game, Refusal>,
    Game::title: fn(&Game) -> &'static str,
    Game::system: fn(&Game) -> &'static str,
    Game::has_fight: fn(&Game) -> bool,
    Game::round: fn(&Game) -> u32,
    Game::is_running: fn(&Game) -> bool,
    Game::units: fn(&Game) -> Vec<&Unit>,
    Game::up: fn(&Game) -> Vec<&Unit>,
    Game::unit: fn(&Game, UnitId) -> Result<&Unit, Refusal>,
    Game::foes: for<'a> fn(&'a Game, &Unit) -> Vec<&'a Unit>,
    Game::unit_names: fn(&Game, &Viewer) -> Names<UnitId>,
    Game::arms: fn(&Game, &Unit) -> Vec<Arm>,
    Game::usable_names: fn(&Game, &Unit) -> Names<String>,
    Game::gear_names: fn(&Game, &Unit) -> Names<String>,
    Game::reward_names: fn(&Game, &Unit) -> Names<String>,
    Game::attacks: fn(&Game, &Unit, &Unit) -> Vec<(String, Action)>,
    Game::standard_attack: fn(&Game, &Unit, &Unit) -> Option<Action>,
    Game::attack_odds:
        fn(&Game, UnitId, &Action, &Settings, &mut dyn Dice) -> Result<AttackOdds, Refusal>,
    Game::require_running: fn(&Game) -> Result<(), Refusal>,
    Game::has_unit_called: fn(&Game, &str) -> bool,
    Library::topics: fn(&Library, Option<&str>) -> Names<Topic>,
    Library::explain: fn(&Library, &Topic) -> Result<(String, Vec<Line>), Refusal>,
    Library::field_reference: fn() -> String,
    Library::with: fn(Library, Pack) -> Library,
    Library::with_source: fn(Library, &str) -> Result<Library, PackError>,
    Library::system_names: fn() -> Names<&'static str>,
    Library::setting_names: fn(&str) -> Names<String>,
    Library::is_setting: fn(&str, &str) -> bool,
    Library::is_stat: fn(&str, &str) -> bool,
    Library::takes_number: fn(&str, &str) -> bool,
    Library::option_names: fn(&str) -> Vec<&'static str>,
    Library::setting_values: fn(&Library, &str, &str) -> Vec<String>,
    Library::template_names: fn(&Library, Option<&str>) -> Names<(&'static str, String)>,
    Library::fight_names: fn(&Library) -> Names<(&'static str, Option<String>)>,
    Library::weapon_names: fn(&Library, &str) -> Names<String>,
    Library::arm_names: fn(&Library, &str) -> Names<String>,
    Library::default_arms: fn(&Library, &str) -> Vec<String>,
    Library::first_attack: fn(&Library, &str) -> String,
    Library::gift_names: fn(&Library, &str) -> Names<String>,
    Library::default_template: for<'a> fn(&'a Library, &str) -> Result<&'a str, Refusal>,
    Library::recruit: fn(&Library, &str, &str, UnitId, &[Setting]) -> Result<Unit, Refusal>,
    Library::blank: fn(&Library, &str, &str, UnitId, &[Setting]) -> Result<Unit, Refusal>,
    Line::new: fn() -> Line,
    Line::span: fn(Line, Span) -> Line,
    Line::secret: fn(Line, Option<&MemberId>, Line, Line) -> Line,
    Line::show: fn(&Line, &Viewer) -> Vec<Span>,
    MemberId::as_str: fn(&MemberId) -> &str,
    Names::new: fn(&'static str) -> Names<u8>,
    Names::add: fn(&mut Names<u8>, u8, &str, &str),
    Names::best: fn(&Names<u8>, &str) -> Option<(Fit, Vec<u8>)>,
    Names::pick: fn(&Names<u8>, &str) -> Result<u8, Refusal>,
    Names::unknown: fn(&Names<u8>, &str) -> Refusal,
    Pack::parse: fn(&str, &Library) -> Result<Pack, PackError>,
    Pack::name: fn(&Pack) -> &str,
    Pack::system: fn(&Pack) -> &'static str,
    Pack::contents: fn(&Pack) -> String,
    Play::enemies: fn(&mut Play<'static>) -> Result<(), Refusal>,
    Play::act: fn(&mut Play<'static>, UnitId, &Action) -> Result<(), Refusal>,
    Play::add_effect: fn(&mut Play<'static>, UnitId, Effect) -> Result<(), Refusal>,
    Play::remove_effect: fn(&mut Play<'static>, UnitId, &str) -> Result<(), Refusal>,
    Play::start_fight: fn(&mut Play<'static>, &str, &[Setting], &Library) -> Result<(), Refusal>,
    Play::start_scenario:
        fn(&mut Play<'static>, (&str, &str), &[Setting], &Library, &mut dyn FnMut() -> UnitId)
            -> Result<(), Refusal>,
    Play::change_system: fn(&mut Play<'static>, &str) -> Result<(), Refusal>,
    Play::end_fight: fn(&mut Play<'static>) -> Result<(), Refusal>,
    Play::retry: fn(&mut Play<'static>) -> Result<(), Refusal>,
    Play::damage: fn(&mut Play<'static>, UnitId, &Expr, bool) -> Result<(), Refusal>,
    Play::heal: fn(&mut Play<'static>, UnitId, &Expr) -> Result<(), Refusal>,
    Play::reverse: fn(&mut Play<'static>, &[Change]) -> Result<(), Refusal>,
    Play::add: fn(&mut Play<'static>, Unit) -> Result<(), Refusal>,
    Play::add_copies: fn(&mut Play<'static>, Vec<Unit>) -> Result<(), Refusal>,
    Play::remove: fn(&mut Play<'static>, UnitId) -> Result<(), Refusal>,
    Play::set: fn(&mut Play<'static>, UnitId, &[Setting], &Library) -> Result<(), Refusal>,
    Play::give:
        fn(&mut Play<'static>, UnitId, &str, Option<&str>, &[Setting], &Library)
            -> Result<(), Refusal>,
    Play::take: fn(&mut Play<'static>, UnitId, &str) -> Result<(), Refusal>,
    Play::begin: fn(&mut Play<'static>) -> Result<(), Refusal>,
    Play::skip: fn(&mut Play<'static>) -> Result<(), Refusal>,
    Play::settle: fn(&mut Play<'static>) -> Result<(), Refusal>,
    Play::new: fn(&'static mut Game, &'static Settings, &'static mut dyn Dice) -> Play<'static>,
    Play::finish: fn(Play<'static>) -> Report,
    Position::coordinates: fn(Position) -> (f64, f64),
    Refusal::reason: fn(&Refusal) -> &Line,
    Refusal::examples: fn(&Refusal) -> &[String],
    Refusal::candidates: fn(&Refusal) -> Option<(&str, &[(String, String)])>,
    Role::is_secret: fn(Role) -> bool,
    Role::name: fn(Role) -> &'static str,
    Settings::block_turns: fn(&Settings) -> bool,
    Settings::set_block_turns: fn(&mut Settings, bool),
    Settings::house_rule_names: fn() -> Vec<&'static str>,
    Settings::set_house_rule: fn(&mut Settings, &str, &str) -> Result<String, Refusal>,
    Settings::house_rules: fn(&Settings, &Game) -> Vec<(&'static str, String, &'static str)>,
    Side::name: fn(Side) -> &'static str,
    Span::words: fn(&Span) -> Option<&str>,
    Strike::new: fn(Option<&str>, UnitId) -> Strike,
    Strike::parts: fn(&Strike) -> (Option<&str>, UnitId),
    Timestamp::from_seconds: fn(u64) -> Timestamp,
    Timestamp::seconds: fn(Timestamp) -> u64,
    Timestamp::plus: fn(Timestamp, u64) -> Timestamp,
    Topic::system: fn(&Topic) -> &'static str,
    Unit::belonging_names: fn(&Unit) -> Names<String>,
    Unit::is_automatic: fn(&Unit) -> bool,
    Unit::effect_names: fn(&Unit) -> Names<String>,
    Unit::travelling: fn(&Unit, UnitId, &[Setting], &Library) -> Result<Unit, Refusal>,
    Unit::differences: fn(&Unit, &Unit) -> Vec<Line>,
    Unit::stats: fn(&Unit) -> Vec<(String, StatValue)>,
    Unit::number_named: fn(&Unit, &str) -> Option<i64>,
    Unit::summary: fn(&Unit) -> Line,
    Unit::sheet: fn(&Unit) -> Vec<Line>,
    Unit::id: fn(&Unit) -> UnitId,
    Unit::name: fn(&Unit) -> &str,
    Unit::system: fn(&Unit) -> &'static str,
    Unit::template: fn(&Unit) -> &str,
    Unit::side: fn(&Unit) -> Side,
    Unit::owner: fn(&Unit) -> Option<&MemberId>,
    Unit::position: fn(&Unit) -> Option<Position>,
    Unit::is_shared: fn(&Unit) -> bool,
    Unit::is_out: fn(&Unit) -> bool,
    Unit::is_active: fn(&Unit) -> bool,
    Unit::is_up: fn(&Unit) -> bool,
    Unit::is_done: fn(&Unit) -> bool,
    Unit::is_seen_by: fn(&Unit, &Viewer) -> bool,
    Unit::is_known_to: fn(&Unit, &Viewer) -> bool,
    Unit::health: fn(&Unit) -> (i64, i64),
    Unit::condition: fn(&Unit) -> &'static str,
    UnitId::new: fn(u32) -> UnitId,
    Usage::new: fn(&str, Option<UnitId>) -> Usage,
    Usage::parts: fn(&Usage) -> (&str, Option<UnitId>),
    Viewer::shares: fn(&Viewer, Option<&MemberId>) -> bool,
    fold: fn(&str) -> String,
}
