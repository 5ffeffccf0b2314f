//! The fights that are measured.

use std::fs;
use std::path::PathBuf;

use volley_rules::{Game, Library, Pack, Play, Settings, UnitId};

use crate::hard_wired::SplitMix;

/// A template, and its settings.
type Troop<'a> = (&'a str, &'a str);

const HERO: &str = "side=players";

/// The built-in packs, and the duel as a system file.
pub fn library() -> Library {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../data")).unwrap();
    let mut paths: Vec<PathBuf> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "toml"));
    paths.sort();
    let texts = paths.iter().map(|path| fs::read_to_string(path).unwrap());
    texts.chain([include_str!("duel.toml").into()]).fold(Library::default(), |library, text| {
        let pack = Pack::parse(&text, &library).unwrap();
        library.with(pack)
    })
}

/// The duel in `opposed`, the duel from its file, and four heroes against six foes in `fifth`.
pub fn headline(library: &Library) -> [(String, Game); 3] {
    let built_in =
        [("adventurer", "side=players weapons=sword"), ("adventurer", "hp=30 weapons=sword")];
    let heroes = ["fighter", "rogue", "cleric", "wizard"].map(|it| (it, HERO));
    [
        ("duel", ("opposed", None), &built_in[..]),
        ("file", ("duel", None), &[("adventurer", HERO), ("adventurer", "hp=30")]),
        ("fifth", ("fifth", Some("ogre-ford")), &heroes),
    ]
    .map(|(name, fight, troops)| (name.into(), set_up(library, fight, troops)))
}

/// Every built-in scenario, against the first three templates of its system that are no monsters.
pub fn scenarios(library: &Library) -> Vec<(String, Game)> {
    let fights = library.fights();
    let scenarios = fights.iter().filter_map(|((system, id), ..)| Some((system, id.as_deref()?)));
    scenarios
        .map(|(system, id)| {
            let templates = library.templates(Some(system.id()));
            let heroes = templates.iter().map(|((_, id), ..)| (id.as_str(), HERO));
            let heroes: Vec<Troop<'_>> =
                heroes.filter(|(id, _)| !library.is_monster(system, id)).take(3).collect();
            (format!("{}/{id}", system.id()), set_up(library, (system.id(), Some(id)), &heroes))
        })
        .collect()
}

fn set_up(
    library: &Library,
    (system, scenario): (&str, Option<&str>),
    troops: &[Troop<'_>],
) -> Game {
    let (mut game, settings, mut dice) = (Game::default(), Settings::default(), SplitMix(0));
    let (mut play, mut ids) = (Play::new(&mut game, &settings, &mut dice), (1..).map(UnitId::new));
    match scenario {
        Some(id) => play.start_scenario((system, id), &[], library, &mut || ids.next().unwrap()),
        None => play.start_fight(system, &[], library),
    }
    .unwrap();
    for ((template, settings), id) in troops.iter().zip(ids) {
        let settings = settings.split_whitespace().filter_map(|it| it.split_once('='));
        let settings: Vec<_> = settings.map(|(key, value)| (key.into(), value.into())).collect();
        play.add(library.recruit(system, template, id, &settings).unwrap()).unwrap();
    }
    game
}
