//! Simulated chances against exact ones, which are worked out here from the games' rules alone.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::Value;
use volley_commands::{Crew, Input, Outcome, Request};

use crate::table::Server;

const FIGHTS: u32 = 3_000;

/// The health of the hero and of the foe, and whether the hero is poisoned.
type State = (i64, i64, bool);
/// Equally likely results of a step of a round.
type Step<'a> = &'a dyn Fn(State) -> Vec<(State, f64)>;

/// The hero's chance and the mean rounds, where each round is these steps in turn.
fn exact(start: State, steps: &[Step<'_>]) -> (f64, f64) {
    let (mut open, mut wins, mut rounds) = (BTreeMap::from([(start, 1.0)]), 0.0, 0.0);
    for _ in 0..100 {
        rounds += open.values().sum::<f64>();
        for step in steps {
            for (state, chance) in std::mem::take(&mut open) {
                for (next @ (hero, foe, _), share) in step(state) {
                    match (hero > 0, foe > 0) {
                        (true, true) => *open.entry(next).or_default() += chance * share,
                        (true, false) => wins += chance * share,
                        (false, _) => {}
                    }
                }
            }
        }
    }
    (wins, rounds)
}

/// Each result of some dice with its chance.
fn dice<const N: usize>(sides: [i64; N], result: impl Fn([i64; N]) -> State) -> Vec<(State, f64)> {
    let (all, mut chances) = (sides.iter().product::<i64>(), BTreeMap::new());
    for mut code in 0..all {
        let faces = sides.map(|sides| {
            let face = code % sides + 1;
            code /= sides;
            face
        });
        *chances.entry(result(faces)).or_default() += 1.0 / all as f64;
    }
    chances.into_iter().collect()
}

fn figures(outcome: &Outcome) -> Value {
    serde_json::to_value(outcome.simulation().expect("it simulated")).unwrap()
}

#[track_caller]
fn assert_agrees(lines: &[&str], exact: (f64, f64)) {
    assert_agrees_at(Server::new(1).with(lines), exact);
}

#[track_caller]
fn assert_agrees_at(mut server: Server, (chance, rounds): (f64, f64)) {
    assert!((0.1..0.9).contains(&chance), "a duel won {chance} of the time tests little");
    let found = figures(&server.say(&format!("/simulate {FIGHTS}")));
    assert_eq!((&found["fights"], &found["draws"]), (&FIGHTS.into(), &0.into()));
    let (wins, mean) = (found["wins"].as_f64().unwrap(), found["mean_rounds"].as_f64().unwrap());
    let error = (chance * (1.0 - chance) / f64::from(FIGHTS)).sqrt();
    assert!((wins / f64::from(FIGHTS) - chance).abs() < 4.0 * error, "{found} against {chance}");
    assert!((mean / rounds - 1.0).abs() < 0.04, "{found} against {rounds} rounds");
}

#[test]
fn an_opposed_duel() {
    let multipliers = |attack: i64, parry: i64, lead: i64| match (attack, parry) {
        (20, 1) => (4, 0),
        (20, 20) | (1, 1) => (2, 1),
        (1, 20) => (0, 2),
        (20, _) | (_, 1) => (2, 0),
        (1, _) | (_, 20) => (0, 1),
        _ => (i64::from(attack + lead > parry), 0),
    };
    let hero = |(hero, foe, _): State| {
        dice([20, 20, 4], |[attack, parry, damage]| {
            let (dealt, taken) = multipliers(attack, parry, 3);
            (hero - taken * (damage + 2), foe - dealt * (damage + 2), false)
        })
    };
    let foe = |(hero, foe, _): State| {
        dice([20, 20, 4], |[attack, parry, damage]| {
            let (dealt, taken) = multipliers(attack, parry, -1);
            (hero - dealt * (damage + 1), foe - taken * (damage + 1), false)
        })
    };
    let (first, second) =
        (exact((6, 9, false), &[&hero, &foe]), exact((6, 9, false), &[&foe, &hero]));
    let lines = ["/fight start opposed", "/join hp=6 weapons=knife", "/add goblin hp=9 size=large"];
    assert_agrees(&lines, (first.0.midpoint(second.0), first.1.midpoint(second.1)));
}

#[test]
fn a_destinyquest_duel_with_venom() {
    let contest = |(hero, foe, poisoned): State| {
        dice([6; 5], |[a, b, c, d, damage]| match (a + b + 1).cmp(&(c + d)) {
            std::cmp::Ordering::Greater => (hero, foe - damage - 1, poisoned),
            std::cmp::Ordering::Less => (hero - (damage - 2).max(0), foe, poisoned || damage > 2),
            std::cmp::Ordering::Equal => (hero, foe, poisoned),
        })
    };
    let venom =
        |(hero, foe, poisoned): State| vec![((hero - 2 * i64::from(poisoned), foe, poisoned), 1.0)];
    let lines = ["/fight start destiny", "/join health=8 speed=1 brawn=1 armour=2", "/add serpent"];
    assert_agrees(&lines, exact((8, 12, false), &[&contest, &venom]));
}

#[test]
fn a_powerquest_duel() {
    let hero = |(hero, foe, _): State| {
        dice([100, 6, 6], |[hit, a, b]| {
            (hero, foe - i64::from(hit <= 50) * (a + b - 3).max(0), false)
        })
    };
    let foe = |(hero, foe, _): State| {
        dice([100, 6], |[hit, damage]| (hero - i64::from(hit <= 70) * damage, foe, false))
    };
    let lines = [
        "/fight start powerquest",
        "/join chp=10 hit=60 dodge=0 armour=0 spd=1 weapons=mace",
        "/add Thug chp=8 hit=70 dodge=10 armour=2 naf=1 spd=5 weapons=dagger",
    ];
    assert_agrees(&lines, exact((10, 8, false), &[&foe, &hero]));
}

#[test]
fn a_titan_duel() {
    let damage = |face: i64, dc: i64| if face + 6 >= dc { 1 + (face + 6 - dc) / 2 } else { 0 };
    let hero = |(hero, foe, _): State| dice([20], |[face]| (hero, foe - damage(face, 14), false));
    let foe = |(hero, foe, _): State| dice([20], |[face]| (hero - damage(face, 12), foe, false));
    let lines = [
        "/fight start titan",
        "/join hull=10 shields=0 dc=12 weapons=turbolaser",
        "/add stompa hull=7 shields=2 dc=14 weapons=turbolaser",
    ];
    assert_agrees(&lines, exact((10, 9, false), &[&hero, &foe]));
}

#[test]
fn a_drakensang_duel() {
    let damage = |[attack, parry, die]: [i64; 3], at: i64, pa: i64, armour: i64| match attack <= at
        && parry > pa
    {
        true => ((die + 2) * if attack == 1 { 2 } else { 1 } - armour).max(0),
        false => 0,
    };
    let hero = |(hero, foe, _): State| {
        dice([20, 20, 6], |faces| (hero, foe - damage(faces, 13, 5, 2), false))
    };
    let foe = |(hero, foe, _): State| {
        dice([20, 20, 6], |faces| (hero - damage(faces, 11, 9, 0), foe, false))
    };
    let lines = [
        "/fight start drakensang",
        "/add Knight ally vitality 10 at 13 pa 9 damage=1d6+2 initiative=9",
        "/add Boar vitality 9 at 11 pa 5 armour 2 damage=1d6+2 initiative=1",
    ];
    assert_agrees(&lines, exact((10, 9, false), &[&hero, &foe]));
}

#[test]
fn a_fifth_edition_duel_with_a_poisoning_bite() {
    // A d20 against the least that hits, and two d4s, of which the second counts only in a crit.
    let damage = |[attack, die, crit]: [i64; 3], needs: i64, bonus: i64| match attack {
        20 => die + crit + bonus,
        _ if attack >= needs => die + bonus,
        _ => 0,
    };
    let hero = |(hero, foe, poisoned): State| {
        dice([20, 20, 4, 4], |[attack, other, die, crit]| {
            let attack = if poisoned { attack.min(other) } else { attack };
            (hero, foe - damage([attack, die, crit], 9, 3), poisoned)
        })
    };
    let foe = |(hero, foe, poisoned): State| {
        dice([20, 4, 4], |faces| match damage(faces, 11, 1) {
            0 => (hero, foe, poisoned),
            dealt => (hero - dealt, foe, true),
        })
    };
    let lines = [
        "/fight start fifth",
        "/add Guard ally hp=9 ac=15 str=3 gear=club initiative=9",
        "/add Viper hp=12 ac=14 initiative=1",
        "/give Viper fangs to_hit=4 damage=1d4+1 inflicts=poisoned lasts=100",
    ];
    assert_agrees(&lines, exact((9, 12, false), &[&hero, &foe]));
}

#[test]
fn a_duel_from_an_imported_file_with_a_reaction_and_a_hook() {
    const FILE: &str = r#"
        name = "brawl"
        system = { order = "sides" }
        pools = { hp = 8, guard = { max = 1, refill = "round" } }
        stats = { skill = 0 }
        actions.punch = { target = "foe", steps = """
        roll blow = 1d6 + skill
        offer them punched
        if blow >= 4: hurt them blow - 2; give them winded""" }
        reactions.duck = { when = "punched", cost = { guard = 1 }, steps = "let blow -= 1" }
        conditions.winded = { round_end = "if skill: hurt me 1" }
        units = { boxer = { skill = 1, hp = 9 }, lout = { reactions = ["duck"] } }
    "#;
    let hero = |(hero, foe, winded): State| {
        dice([6], |[blow]| (hero, foe - if blow >= 4 { blow - 2 } else { 0 }, winded))
    };
    let foe = |(hero, foe, winded): State| {
        dice(
            [6],
            |[blow]| if blow >= 4 { (hero - blow + 2, foe, true) } else { (hero, foe, winded) },
        )
    };
    let wheeze = |(hero, foe, winded): State| vec![((hero - i64::from(winded), foe, winded), 1.0)];
    let mut server = Server::new(1);
    let imported = server.attach("gm", "brawl.toml", FILE.into());
    assert!(!imported.is_refusal(), "{}", server.text(&imported));
    let server = server.with(&["/fight start brawl", "/join boxer", "/add lout hp=5"]);
    assert_agrees_at(server, exact((9, 5, false), &[&hero, &foe, &wheeze]));
}

/// Some threads, whose time is up once they have asked so often.
#[derive(Debug)]
struct Threads(usize, AtomicU64);

impl Crew for Threads {
    fn share(&self, work: &(dyn Fn() + Sync)) {
        std::thread::scope(|scope| (0..self.0).for_each(|_| drop(scope.spawn(work))));
    }

    fn time_spent(&self) -> f64 {
        let left =
            self.1.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |it| it.checked_sub(1));
        f64::from(u8::from(left.is_err()))
    }
}

fn with_threads(server: &mut Server, request: &Request, threads: usize, asks: u64) -> Outcome {
    server.run(&request.clone().with_crew(Arc::new(Threads(threads, asks.into()))))
}

#[test]
fn the_answer_is_the_same_on_any_number_of_threads() {
    let lines = [
        "/fight start opposed",
        "/join",
        "ann: /join",
        "ann: /orders default attack weakest",
        "/add goblin x2 mind=omniscient",
    ];
    let mut server = Server::new(1).with(&lines);
    let request = server.request("gm", Input::Line("/simulate 70".into()));
    let [one, three] = [1, 3].map(|threads| with_threads(&mut server, &request, threads, u64::MAX));
    assert_eq!(figures(&one)["fights"], 70);
    assert_eq!((figures(&one), server.text(&one)), (figures(&three), server.text(&three)));
}

#[test]
fn when_time_runs_short_the_finished_fights_are_reported() {
    let mut server = Server::new(1).with(&["/fight start opposed", "/join", "/add ogre"]);
    let request = server.request("gm", Input::Line("/simulate 1,000,000".into()));
    let outcome = with_threads(&mut server, &request, 1, 3);
    assert!((1..5_000).contains(&figures(&outcome)["fights"].as_u64().unwrap()));
    assert!(server.text(&outcome).contains("of 1,000,000 fights"));
}

#[test]
fn time_runs_out_even_where_no_one_ever_gets_a_turn() {
    const FILE: &str = "name = 'doom'\nsystem = {}\non.turn_start = 'hurt me 99'\nunits.pawn = {}";
    let mut server = Server::new(1);
    assert!(!server.attach("gm", "doom.toml", FILE.into()).is_refusal());
    let mut server = server.with(&["/fight start doom", "/join pawn", "/add pawn"]);
    let request = server.request("gm", Input::Line("/simulate 20,000".into()));
    let outcome = with_threads(&mut server, &request, 1, 1);
    assert!(server.text(&outcome).contains("Time ran short"));
}

#[test]
fn it_stores_nothing_and_leaves_the_next_dice_as_they_were() {
    let mut server = Server::new(1).with(&["/fight start opposed", "/join", "/add ogre"]);
    let before = server.store.clone();
    for line in [
        "/simulate 20",
        "/simulate 20 add goblin x2; initiative",
        "/simulate 20 balance goblin 50%",
    ] {
        assert!(server.say(line).simulation().is_some(), "{line}");
        assert!(server.store == before, "{line}");
    }
}
