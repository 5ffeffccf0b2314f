//! Every public item of release 0.1.0, used as a program built on it would. Only add to this.

#![allow(deprecated, clippy::type_complexity)]

mod dice;
mod games;
mod json;
mod library;
mod signatures;
mod text;

use std::sync::LazyLock;

use volley_rules::{
    Dice, Game, Library, Line, Names, Play, Refusal, Report, Role, Setting, Settings, Span, UnitId,
    Viewer,
};

static LIBRARY: LazyLock<Library> = LazyLock::new(crate::library);

fn hero() -> UnitId {
    UnitId::new(1)
}

fn foe() -> UnitId {
    UnitId::new(2)
}

/// Dice that show these faces, and refuse to show more.
struct Faces<'a>(&'a [u32]);

impl Dice for Faces<'_> {
    fn die(&mut self, _: Role, _sides: u32) -> Result<u32, Refusal> {
        self.0.split_off_first().copied().ok_or_else(|| Refusal::new("No more dice."))
    }
}

/// Reads `hull=3 hidden=yes`.
fn settings(typed: &str) -> Vec<Setting> {
    let pairs = typed.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// Plays what must be accepted, and must take exactly these dice.
#[track_caller]
fn play(
    game: &mut Game,
    faces: &[u32],
    what: impl FnOnce(&mut Play<'_>) -> Result<(), Refusal>,
) -> Report {
    let (settings, mut dice) = (Settings::default(), Faces(faces));
    let mut play = Play::new(game, &settings, &mut dice);
    what(&mut play).unwrap();
    let report = play.finish();
    assert!(dice.0.is_empty(), "{:?} are left over", dice.0);
    report
}

/// A fight in round 0 between two templates, each followed by its settings.
fn duel(system: &str, ours: &str, theirs: &str) -> Game {
    let mut game = Game::default();
    play(&mut game, &[], |play| play.start_fight(system, &[], &LIBRARY));
    for (id, typed) in [(hero(), format!("{ours} side=players")), (foe(), format!("{theirs} "))] {
        let (template, typed) = typed.split_once(' ').unwrap();
        let unit = LIBRARY.recruit(system, template, id, &settings(typed)).unwrap();
        play(&mut game, &[], |play| play.add(unit));
    }
    game
}

fn number(game: &Game, unit: UnitId, stat: &str) -> i64 {
    game.unit(unit).unwrap().number_named(stat).unwrap()
}

fn words(lines: &[Line], viewer: &Viewer) -> String {
    let spans: Vec<Span> = lines.iter().flat_map(|line| line.show(viewer)).collect();
    spans.iter().filter_map(Span::words).collect()
}

fn values<T: Clone + PartialEq>(names: &Names<T>) -> Vec<T> {
    names.iter().map(|(value, _label, _id)| value.clone()).collect()
}
