//! Random moves, legal or not, never break what must always hold.

use volley_dice::Expr;
use volley_rules::{
    Action, Game, Heading, Library, Play, Refusal, Settings, StatValue, UnitId, Usage, Verb, Viewer,
};

use crate::{Seeded, library, systems, templates};

#[test]
fn pools_stay_in_range_and_someone_is_always_up() {
    let library = library();
    for system in systems() {
        let mut running = 0;
        for seed in 0..3 {
            let (mut game, mut dice) = (Game::default(), Seeded::new(seed));
            for step in 0..150 {
                let mut copy = game.clone();
                if random_step(&mut copy, (&library, system), step, &mut dice).is_ok() {
                    game = copy;
                }
                check(&game, &format!("{system}, seed {seed}, step {step}"));
                running += usize::from(game.is_running());
            }
        }
        assert!(running > 100, "{system} was running for only {running} steps");
    }
}

fn check(game: &Game, place: &str) {
    assert_eq!(game.up().is_empty(), !game.is_running(), "{place}");
    assert!(game.up().iter().all(|unit| unit.is_active()), "{place}");
    for unit in game.units() {
        for (stat, value) in unit.stats() {
            if let (Some(pool), StatValue::Number(max)) = (stat.strip_prefix("max_"), value) {
                assert!((0..=max).contains(&unit.number_named(pool).unwrap()), "{pool}: {place}");
            }
        }
    }
}

fn random_step(
    game: &mut Game,
    (library, system): (&Library, &str),
    step: u32,
    dice: &mut Seeded,
) -> Result<(), Refusal> {
    let everyone: Vec<UnitId> = game.unit_names(&Viewer::Gm).iter().map(|(id, ..)| *id).collect();
    let up: Vec<UnitId> = game.up().iter().map(|unit| unit.id()).collect();
    let anyone = dice.pick(&everyone).unwrap_or(UnitId::new(0));
    let actor = dice.pick(&up).unwrap_or(anyone);
    let action = random_action(game, actor, anyone, dice);
    let template = dice.pick(&templates(library, Some(system))).unwrap();
    let side = dice.pick(&["players", "enemies"]).unwrap().to_owned();
    let mut settings = vec![("side".to_owned(), side)];
    settings.extend(
        dice.pick(&[None, Some("0,0"), Some("4,3")]).flatten().map(|at| ("pos".into(), at.into())),
    );
    let (has_fight, running) = (game.has_fight(), game.is_running());
    let choice = dice.pick(&Vec::from_iter(0..20)).unwrap();

    let rules = Settings::default();
    let mut play = Play::new(game, &rules, dice);
    match choice {
        0..=3 if !has_fight => play.retry(),
        _ if !has_fight => play.start_fight(system, &[], library),
        0..=6 if !running => play.begin(),
        7..=12 if everyone.len() < 6 => {
            play.add(library.recruit(system, &template, UnitId::new(step), &settings)?)
        }
        0 => play.remove(anyone),
        1 => play.damage(anyone, &Expr::dice(4, 6), false),
        2 => play.heal(anyone, &Expr::dice(2, 6)),
        3 => play.set(anyone, &settings, library),
        4 => play.skip(),
        5..=8 => play.enemies(),
        _ => play.act(actor, &action?),
    }
}

fn random_action(
    game: &Game,
    actor: UnitId,
    other: UnitId,
    dice: &mut Seeded,
) -> Result<Action, Refusal> {
    let unit = game.unit(actor)?;
    let usable = game.usable_names(unit);
    let usages: Vec<Usage> = usable
        .iter()
        .flat_map(|(id, ..)| [None, Some(other)].map(|on| Usage::new(id, on)))
        .collect();
    let verbs = [
        Verb::Support,
        Verb::Shields,
        Verb::Done,
        Verb::Rest,
        Verb::Slots(3, other),
        Verb::Move(Heading::Toward(other, None)),
    ];
    let verbs: Vec<Verb> = verbs.into_iter().chain(dice.pick(&usages).map(Verb::Use)).collect();
    let foes = game.foes(unit);
    let attacks = foes.iter().flat_map(|foe| game.attacks(unit, foe)).map(|(_, action)| action);
    let actions: Vec<Action> = attacks.chain(dice.pick(&verbs).map(Action::new)).collect();
    let mut action = dice.pick(&actions).unwrap();
    if dice.pick(&[true, false, false]).unwrap() {
        action.using.extend(dice.pick(&usages));
    }
    Ok(action)
}
