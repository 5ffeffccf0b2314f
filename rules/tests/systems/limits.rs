//! The costliest legal games and packs stay within a budget of counted steps, or are refused.

use volley_rules::internal::Budget;
use volley_rules::{
    Action, Dice, Effect, Game, Library, Names, Pack, Play, Refusal, Role, Setting, Settings, Side,
    UnitId, Verb,
};

use crate::{Seeded, library};

const HERO: UnitId = UnitId::new(1);

fn settings(typed: &str) -> Vec<Setting> {
    let pairs = typed.split_whitespace().filter_map(|pair| pair.split_once('='));
    pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// Puts the first unit first in the order, and the rest in order of arrival.
struct InOrder(u32);

impl Dice for InOrder {
    fn die(&mut self, _: Role, sides: u32) -> Result<u32, Refusal> {
        self.0 += 1;
        Ok(if self.0 == 1 { sides } else { Seeded::new(self.0).die(Role::ROLL, sides - 1)? })
    }
}

/// An opposed fight that has begun, in which the hero is up.
fn fight(hero: &str, ogres: u32, ogre: &str) -> Game {
    let (library, mut game, rules) = (library(), Game::default(), Settings::default());
    let mut dice = InOrder(0);
    let mut play = Play::new(&mut game, &rules, &mut dice);
    play.start_fight("opposed", &[], &library).unwrap();
    let hero = settings(&format!("side=players {hero}"));
    play.add(library.recruit("opposed", "adventurer", HERO, &hero).unwrap()).unwrap();
    let ogre = library.recruit("opposed", "ogre", HERO, &settings(ogre)).unwrap();
    play.add_copies((2..2 + ogres).map(|id| ogre.with_id(UnitId::new(id))).collect()).unwrap();
    play.begin().unwrap();
    game
}

/// Plays the rest of the round, a `budget` at a time, and gives how many that took.
fn finish_round(game: &mut Game, budget: Option<Budget>) -> usize {
    let (rules, mut dice, mut commands) = (Settings::default(), Seeded::new("round"), 0);
    while game.round() == 1 {
        let (is_closing, hero_is_up) = (game.is_closing_round(), game.unit(HERO).unwrap().is_up());
        let play = Play::new(game, &rules, &mut dice);
        let mut play = if let Some(budget) = budget { play.within(budget) } else { play };
        match (is_closing, hero_is_up) {
            (true, _) => play.settle().unwrap(),
            (_, true) => play.act(HERO, &Action::new(Verb::Done)).unwrap(),
            _ => play.enemies().unwrap(),
        }
        // Each command starts from what the last one stored.
        *game = serde_json::from_str(&serde_json::to_string(game).unwrap()).unwrap();
        commands += 1;
    }
    commands
}

fn afflict(game: &mut Game, name: &str, typed: &str) {
    let effect = Effect::new(game, name, &settings(typed)).unwrap();
    let units: Vec<UnitId> = game.units().iter().map(|unit| unit.id()).collect();
    let (rules, mut dice) = (Settings::default(), Seeded::new(0));
    let mut play = Play::new(game, &rules, &mut dice);
    units.into_iter().for_each(|unit| play.add_effect(unit, effect.clone()).unwrap());
}

#[test]
fn a_horde_plays_the_same_round_in_several_budgets_as_in_one() {
    let mut whole = fight("hp=100000000", 30, "weapons=none natural=900d6 attack=50");
    let mut parted = whole.clone();
    assert_eq!(finish_round(&mut whole, None), 2);
    assert!(finish_round(&mut parted, Some(Budget::default())) > 2);
    assert_eq!(parted, whole);
}

#[test]
fn effects_tick_once_each_however_often_the_round_end_is_cut_short() {
    // In the second fight everyone falls, the hero first, and the players lose only at the end.
    for (health, winner_stands) in [("hp=100000", true), ("hp=1000", false)] {
        let mut whole = fight(health, 3, &format!("{health} weapons=none str=0 natural=none"));
        afflict(&mut whole, "brief", "rounds=1 damage=500d6");
        afflict(&mut whole, "slow", "rounds=3 attack=-1");
        afflict(&mut whole, "lasting", "damage=1d4");
        let mut parted = whole.clone();
        finish_round(&mut whole, None);
        assert!(finish_round(&mut parted, Some(Budget::default().share(usize::MAX))) > 12);
        assert_eq!(parted, whole);
        assert_eq!(
            (whole.has_fight(), whole.unit(HERO).unwrap().is_active()),
            (winner_stands, winner_stands)
        );
    }
}

#[test]
fn clever_minds_with_costly_dice_choose_simply_and_still_attack() {
    let mut game = fight("hp=100000000", 20, "mind=smart natural=1000d100/10000 attack=50");
    finish_round(&mut game, Some(Budget::default()));
    let (left, max) = game.unit(HERO).unwrap().health();
    assert!(left < max && game.round() == 2);
}

#[test]
fn dice_on_a_sheet_that_explode_past_the_limit_stop_no_turn() {
    let mut game = fight("hp=1000", 1, "weapons=none str=0 natural=1000d100!>5 attack=50");
    afflict(&mut game, "doom", "damage=1000d100!>5");
    finish_round(&mut game, Some(Budget::default()));
    assert_eq!((game.round(), game.unit(HERO).unwrap().health().0), (2, 1_000));
}

#[test]
fn odds_past_the_budget_are_sampled_within_it() {
    let game = fight("natural=1000d1000", 1, "");
    let (attack, rules) = (Action::attack(Some("unarmed"), UnitId::new(2)), Settings::default());
    let odds = game.attack_odds(HERO, &attack, &rules, &mut Seeded::new(1)).unwrap();
    assert!(
        odds.samples().is_some_and(|samples| (100..4_000).contains(&samples)),
        "{:?}",
        odds.samples()
    );
}

#[test]
fn a_pack_that_would_cost_much_more_than_its_size_is_refused_by_the_limit() {
    let many =
        |count: usize, entry: &dyn Fn(usize) -> String| (0..count).map(entry).collect::<String>();
    let ids = |prefix: &str| many(40, &|n| format!("'{prefix}{n}',"));
    let long = "w".repeat(36);
    let weapons = many(40, &|n| format!("weapons.{long}{n}.damage = '1d6'\n"));
    let abilities = many(40, &|n| format!("abilities.a{n}.adds_damage = 1\n"));
    for (system, body, limit) in [
        ("opposed", format!("about = {}1{}", "{a.b=".repeat(9), "}".repeat(9)), "16 levels"),
        ("opposed", format!("units.a.hp = '{}5'", "0".repeat(2_000)), "2000 characters"),
        (
            "opposed",
            format!(
                "{weapons}units.a.weapons = [{}]\n{}",
                ids(&long),
                many(200, &|n| format!("units.b{n}.like = 'a'\n"))
            ),
            "160 KiB",
        ),
        (
            "opposed",
            many(30, &|n| format!("scenarios.s{n}.units = [{}]\n", "{unit='goblin'},".repeat(70))),
            "2000 units",
        ),
        (
            "destiny",
            format!(
                "{abilities}gear.g.abilities = [{}]\nunits.u.gear = [{}]",
                ids("a"),
                "'g',".repeat(5)
            ),
            "200 things",
        ),
    ] {
        let source = format!("name = 'x'\nsystem = '{system}'\n{body}");
        let error = Pack::parse(&source, &library()).unwrap_err().to_string();
        assert!(error.contains(limit), "{limit}: {error}");
    }
}

#[test]
fn a_stored_unit_with_too_many_things_can_still_be_changed_but_not_given_more() {
    let library = library();
    let hero = library
        .recruit("destiny", "hero", HERO, &settings("side=players abilities=haste"))
        .unwrap();
    let mut json = serde_json::to_value(&hero).unwrap();
    json["held"][0]["parts"] = vec![json["held"][0].clone(); 300].into();
    let (mut game, rules, mut dice) = (Game::default(), Settings::default(), Seeded::new(0));
    let mut play = Play::new(&mut game, &rules, &mut dice);
    play.start_fight("destiny", &[], &library).unwrap();
    play.add(serde_json::from_value(json).unwrap()).unwrap();
    play.set(HERO, &settings("speed=4"), &library).unwrap();
    let refusal = play.give(HERO, "dodge", None, &[], &library).unwrap_err();
    assert!(refusal.to_string().contains("200 things"), "{refusal}");
    assert_eq!(game.unit(HERO).unwrap().side(), Side::Players);
}

#[test]
fn a_slip_is_still_found_among_thousands_of_names() {
    let mut names = Names::new("weapon");
    (0..5_000)
        .for_each(|number| names.push(number, &format!("Blade {number}"), &format!("b{number}")));
    names.push(5_000, "Quake Cannon", "quake");
    assert_eq!(
        (names.pick("quakecannon"), names.pick("qu can"), names.pick("blade 77")),
        (Ok(5_000), Ok(5_000), Ok(77))
    );
    assert_eq!(names.unknown("quake canon").candidates().unwrap().1[0].1, "quake");
    assert!(Library::default().weapon_names("titan").pick("quake").is_err());
}
