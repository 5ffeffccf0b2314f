//! A simulated fight is the fight that a table would play with the same dice.

use super::*;
use crate::{Library, Pack, Play};

fn library() -> Library {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../data")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "toml"));
    paths.sort();
    paths.iter().fold(Library::default(), |library, path| {
        let pack = Pack::parse(&std::fs::read_to_string(path).unwrap(), &library).unwrap();
        library.with(pack)
    })
}

/// A scenario, against two of its system's heroes.
fn set_up(library: &Library, system: &System, scenario: &str) -> Game {
    let (mut game, settings, mut dice) =
        (Game::default(), Settings::default(), QuickDice::new(0, 0));
    let (mut play, mut ids) = (Play::new(&mut game, &settings, &mut dice), (1..).map(UnitId::new));
    play.start_scenario((system.id(), scenario), &[], library, &mut || ids.next().unwrap())
        .unwrap();
    let templates = library.templates(Some(system.id()));
    let heroes = templates.iter().map(|(.., id)| id).filter(|id| !library.is_monster(system, id));
    for (template, id) in heroes.take(2).zip(ids) {
        let side = [("side".to_owned(), "players".to_owned())];
        play.add(library.recruit(system.id(), template, id, &side).unwrap()).unwrap();
    }
    game
}

/// The winner and the rounds of a fight that is told in full, by minds that remember nothing.
fn told(mut game: Game, dice: &mut QuickDice) -> (Option<Side>, u32) {
    let settings = Settings::default();
    let mut play = Resolver::new(&mut game, &settings, dice, Detail::Full);
    play.begin_fight().unwrap();
    while play.game.round() <= MOST_ROUNDS {
        for event in play.events.drain(..) {
            if let Event::Begins(Scene::FightEnds { winner, round }) = event {
                return (winner, round);
            }
        }
        let unit = play.game.first_up().unwrap().id;
        play.budget = Budget::unending();
        Minds::new(&mut play).play_turn(unit).unwrap();
    }
    (None, MOST_ROUNDS)
}

#[test]
fn every_scenario_takes_the_same_dice_to_the_same_end_told_or_not() {
    let (library, settings, mut scenarios) = (library(), Settings::default(), 0);
    for ((system, scenario), ..) in library.fights().iter() {
        let Some(scenario) = scenario else { continue };
        let game = set_up(&library, system, scenario);
        let mut simulator = Simulator::new(&game, &settings, &(), 0);
        for fight in 0..2 {
            let [mut dice, mut same] = [(); 2].map(|()| QuickDice::new(7, fight));
            simulator.results = Results::default();
            assert!(simulator.play_with(&mut dice, &mut |_| true).unwrap());
            let ((winner, rounds), found) = (told(game.clone(), &mut same), simulator.results());
            assert_eq!(found.wins == 1, winner == Some(Side::Players), "{scenario}");
            assert_eq!((found.rounds[rounds as usize], dice), (1, same), "{scenario}");
        }
        scenarios += 1;
    }
    assert!(scenarios >= 10);
}
