//! Dice of one's own: the rules must ask them as they always did, and believe their answers.

use volley_dice::Expr;
use volley_rules::{
    Action, AttackOdds, Dice, Game, Line, Play, Refusal, Role, Settings, UnitId, Viewer,
};

use super::{Faces, LIBRARY, duel, foe, hero, number, play, settings, words};

/// Picks the face of the best grade, gives 7 for any total, and notes what it was asked.
#[derive(Default)]
struct Loaded(Vec<String>);

impl Loaded {
    fn note(&mut self, method: &str, role: Role) {
        let secret = if role.is_secret() { " secret" } else { "" };
        self.0.push(format!("{method} {}{secret}", role.name()));
    }
}

impl Dice for Loaded {
    fn die(&mut self, role: Role, sides: u32) -> Result<u32, Refusal> {
        self.note("die", role);
        Ok(sides / 2)
    }

    fn graded(&mut self, role: Role, sides: u32, of: &dyn Fn(u32) -> i64) -> Result<u32, Refusal> {
        self.note("graded", role);
        Ok((1..=sides).max_by_key(|face| of(*face)).unwrap())
    }

    fn total(&mut self, role: Role, _: &Expr) -> Result<(i64, Line), Refusal> {
        self.note("total", role);
        Ok((7, Line::from("<loaded>")))
    }
}

/// What an attack asks of loaded dice, and what a GM reads of it.
fn attack(game: &mut Game) -> (Vec<String>, String) {
    let (settings, mut dice) = (Settings::default(), Loaded::default());
    let mut play = Play::new(game, &settings, &mut dice);
    play.act(hero(), &Action::attack(None, foe())).unwrap();
    let said = words(&play.finish().lines, &Viewer::Gm);
    (dice.0, said)
}

#[test]
fn the_rules_honour_graded_and_total() {
    let mut game = duel("titan", "warhound", "stompa shields=0");
    assert_eq!(attack(&mut game).0, ["graded attack"]);
    assert_eq!(number(&game, foe(), "hull"), 14 - 9);

    let mut game = duel("powerquest", "warrior", "bandit");
    let (asked, said) = attack(&mut game);
    assert_eq!(asked, ["graded attack", "total damage"]);
    assert_eq!(number(&game, foe(), "chp"), 22 - 6);
    assert!(said.contains("<loaded>"), "{said}");

    let mut game = duel("destiny", "hero speed=1", "serpent");
    assert_eq!(attack(&mut game).0, ["total attack", "total defence", "total damage"]);
    assert_eq!(number(&game, foe(), "health"), 12 - 7);

    // The defender's best grade, for the attacker, is its natural 1.
    let mut game = duel("opposed", "adventurer hidden=yes", "ogre");
    play(&mut game, &[20, 1], |play| play.begin());
    assert_eq!(attack(&mut game).0, ["die attack", "graded defence", "total damage secret"]);
    assert_eq!(number(&game, foe(), "hp"), 30 - 18);

    let mut game = duel("drakensang", "mage", "orc");
    play(&mut game, &[6, 1], |play| play.begin());
    let check = "graded attack";
    assert_eq!(attack(&mut game).0, [check, check, check, "total damage"]);
    assert_eq!(number(&game, foe(), "vitality"), 20 - 7);
}

#[test]
fn graded_and_total_fall_back_on_die() {
    assert_eq!(Faces(&[4]).graded(Role::ROLL, 6, &|_| 0), Ok(4));
    let expr = Expr::parse("2d6+1").unwrap();
    let (total, shown) = Faces(&[4, 5]).total(Role::ROLL, &expr).unwrap();
    assert_eq!(total, 10);
    assert!(words(&[shown], &Viewer::Public).contains("4, 5"));
    assert_eq!((Role::ROLL.name(), Role::MIND.name()), ("roll", "mind"));
}

#[test]
fn a_refusal_by_the_dice_stops_the_play() {
    let (mut game, settings) = (duel("titan", "warhound", "stompa"), Settings::default());
    let refusal =
        Play::new(&mut game, &settings, &mut Faces(&[])).act(hero(), &Action::attack(None, foe()));
    assert_eq!(refusal, Err(Refusal::new("No more dice.")));
}

#[test]
fn a_mind_rolls_in_its_own_role() {
    let mut game = duel("opposed", "adventurer", "goblin");
    let ally = LIBRARY.recruit("opposed", "cragback", UnitId::new(3), &settings("side=players"));
    play(&mut game, &[], |play| play.add(ally?));
    play(&mut game, &[1, 20, 2], |play| play.begin());
    let (settings, mut dice) = (Settings::default(), Loaded::default());
    Play::new(&mut game, &settings, &mut dice).enemies().unwrap();
    assert_eq!(dice.0[0], "die mind");
}

#[test]
fn foresight_takes_no_dice() {
    let (game, settings) = (duel("titan", "warhound", "stompa hull=4"), Settings::default());
    let attack = Action::attack(Some("turbolaser"), foe());
    let odds = game.attack_odds(hero(), &attack, &settings, &mut Faces(&[])).unwrap();
    assert!((odds.hit() - 0.85).abs() < 1e-9 && (odds.out() - 0.15).abs() < 1e-9, "{odds:?}");
    assert_eq!((odds.damage().max(), odds.samples()), (Some(9), None));
    assert_eq!(AttackOdds::default().hit(), 0.0);

    assert!(!game.order_needs_dice());
    let begun = game.if_begun(&settings).unwrap();
    assert_eq!((begun.round(), begun.check(hero(), &attack, &settings)), (1, Ok(())));
    assert!(begun.check(hero(), &Action::attack(Some("inferno"), foe()), &settings).is_err());

    let mut game = duel("opposed", "adventurer", "ogre");
    assert!(game.order_needs_dice() && game.if_begun(&settings).is_none());
    play(&mut game, &[20, 1], |play| play.begin());
    let dice = game.dice_for(hero(), &Action::attack(None, foe()), &settings).unwrap();
    let dice: Vec<(&str, u32)> = dice.iter().map(|(role, sides)| (role.name(), *sides)).collect();
    assert_eq!(dice, [("attack", 20), ("defence", 20), ("damage", 8)]);
}
