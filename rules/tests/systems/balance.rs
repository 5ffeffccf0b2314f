//! A newcomer's first fight is neither over at once nor a slog.

use volley_rules::{Action, Game, Library, Play, Settings, UnitId, Verb};

use crate::{Seeded, library};

const FIGHTS: usize = 200;

#[test]
fn a_warhound_and_a_stompa_fight_for_two_to_four_rounds() {
    let library = library();
    let fights: Vec<(u32, bool)> =
        (0..FIGHTS).map(|seed| duel(&library, "titan", "stompa", seed)).collect();
    let typical = fights.iter().filter(|(rounds, _)| (2..=4).contains(rounds)).count();
    // More than half lie in the range, so the median does too.
    assert!(typical * 4 >= FIGHTS * 3, "{typical} of {FIGHTS} lasted two to four rounds");
}

#[test]
fn the_default_unit_usually_beats_its_first_foe() {
    let library = library();
    for (system, foe) in [
        ("titan", "stompa"),
        ("opposed", "goblin"),
        ("destiny", "serpent"),
        ("powerquest", "bandit"),
        ("drakensang", "orc"),
    ] {
        let wins = (0..40).filter(|seed| duel(&library, system, foe, *seed).1).count();
        assert!(wins > 20, "{wins} wins in 40 fights against {foe}");
    }
}

/// How many rounds the default unit's first attack takes to end a fight, and whether it wins.
fn duel(library: &Library, system: &str, foe: &str, seed: usize) -> (u32, bool) {
    let (mut game, settings, mut dice) = (Game::default(), Settings::default(), Seeded::new(seed));
    let (hero, enemy) = (UnitId::new(1), UnitId::new(2));
    let default = library.default_template(system).unwrap();
    let side = [("side".to_owned(), "players".to_owned())];
    let mut play = Play::new(&mut game, &settings, &mut dice);
    play.start_fight(system, &[], library).unwrap();
    play.add(library.recruit(system, default, hero, &side).unwrap()).unwrap();
    play.add(library.recruit(system, foe, enemy, &[]).unwrap()).unwrap();
    play.begin().unwrap();

    let mut rounds = 0;
    while game.is_running() {
        rounds = game.round();
        let unit = game.unit(hero).unwrap();
        let attack = game.attacks(unit, game.unit(enemy).unwrap()).into_iter().next();
        let mut action = attack.map_or(Action::new(Verb::Done), |(_, action)| action);
        action.done = true;
        let is_up = unit.is_up();
        let mut play = Play::new(&mut game, &settings, &mut dice);
        if is_up { play.act(hero, &action) } else { play.enemies() }.unwrap();
    }
    (rounds, game.unit(enemy).unwrap().is_out())
}
