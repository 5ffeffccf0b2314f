//! Twin tables differ only in their secrets, and roll the same dice. A player must get the same
//! from both, but for what "Secrets" in `docs/tables.md` lets players see.

mod pair;
mod systems;

use serde_json::Value;
use volley_dice::{Fair, Source};

use self::pair::{Leaks, Pair, Step, points};
use self::systems::{
    BARROW, DESTINY, DRAKENSANG, FIFTH, OPPOSED, PERCENTILE, POWERQUEST, System, TITAN,
};

const SYSTEMS: [&System; 6] = [&TITAN, &OPPOSED, &DESTINY, &POWERQUEST, &DRAKENSANG, &BARROW];

/// Enough for each probe to be tried.
const STEPS: usize = 90;

/// Lines for random play in every system.
const PLAY: &[&str] = &[
    "ann: /attack foe",
    "ann: /attack grunt",
    "ann: /done",
    "bob: /attack foe",
    "bob: /done",
    "/attack ada as foe",
    "/attack ally as foe",
    "/attack ally as grunt",
    "/enemies",
    "/enemies",
    "/next",
    "/next",
    "wait",
    "/move 0.5,0.5 as foe",
    "/damage foe 1d6+3",
    "/damage ally 2 direct",
    "/heal foe 2",
    "/set foe hp={500|800}",
    "/set ally max_hp={610|920}",
    "/effect foe cursed rounds={50|70} damage={1d4|2}",
    "/effect ally blessed max_hp={+3|+8}",
    "/effect foe cursed off",
    "/effect foe rot turns={50|70} damage={1|2} heal={2|1}",
    "/effect foe and ally shaken rolls=-1 temp={5000|7000} lasting",
    "/effect ally, foe, #5 aid max_hp={+3|+4} turns={60|80}",
    "/effect all enemies held skip 1 turn",
    "/damage grunt, foe, ally, #5 1d4 blast",
    "/damage all enemies 1",
    "/heal everyone 2",
    "/set foe and ally max_hp={905|915}",
    "/damage #5 {1|999} direct",
    "/heal #5 {1|2}",
    "/effect #5 {slow|quick}",
    "/roll secret {1d20|3d6 ambush}",
    "bob: /roll secret {2d8|1d100}",
    "bob: /orders if round > {70|90}: attack {foe|grunt}",
    "ann: /roll 1d20",
    "ann: /orders attack foe",
    "/undo",
    "/amend attack foe",
    "/config enemies=auto deadline=1h",
    "/config enemies=manual turns=block",
    "/status",
    "/status foe",
    "/log 3",
    "/recap",
    "/initiative",
    "/odds attack ada as foe",
    "/set foe and ally bounty+={1d4|9} {temper=sly|temper=grim}",
    "/give #5 {3|4} gold",
    "/give foe {2|1d6} gold",
    "/take foe {1|2} gold",
    "ann: /give ally 1 gold",
    "/roll 1d6+gold as foe",
    "/roll 1d6+gold dc 900 as ada, foe",
    "/say I have [[gold]] coins as foe",
    "/note secret {Spies|Wolves} are near",
    "/clock {doom|dusk} {3/4|1/8} secret",
    "/draw secret {north|west} | south",
    "/set #5 round={900|800}",
    "/config trust=full",
    "ann: /damage all enemies 1",
];

/// What outsiders try, parted by `;`. `#5` is the reserve.
const PROBES: &str = "status; status foe; status ally; status #5; status zyx; status zyw; status ; \
    log 3; log foe; log ally; log #5; log #12; log @bob; log @gm; log zy; recap; waiting; help; \
    luck; luck @bob; luck @gm; odds attack foe; odds attack ada as foe; odds attack #5; \
    odds attack foe as ally; attack; attack ; attack z; attack #5; attack foe; attack foe using ; \
    attack knife foe; attack ada as foe; attack foe as ally; attack grunt as #5; use ; use potion ; \
    use potion #5; use potion as ally; move toward foe; move toward #5; move away ; shields; done; \
    check speed 9 as foe; loot; loot ; rest; join ; join as Zyx; orders; orders as ally; \
    orders if foe hp > 600: done; orders if #5 hp > 1: done; orders attack z; vote cast ; \
    macro list; roll feint; roll ; roll reveal #12; sheet list; sheet save foe; sheet save ; \
    rules foe; rules zyx; rules ; config; initiative; set foe ; give ally ; effect foe ; undo; \
    note; clock; clock doom; clock ; status cast; status kit; join zyx; give foe 1 gold; take foe ; \
    roll 1d6+gold as foe; roll 1d6+bounty; roll 1d6+bounty as #5; set ada bounti=1; flee #5; \
    say Who is there as zyx; damage #5 1; heal foe full";

fn probes() -> Vec<String> {
    PROBES.split("; ").map(|line| format!("/{line}")).collect()
}

/// Compares all that tells of the past or shows the whole table.
fn review(pair: &Pair, leaks: &mut Leaks) {
    let lines = ["log 50", "recap", "luck", "status", "export md", "export bbcode", "export json"];
    for line in lines {
        pair.probe(&format!("ann: /{line}"), leaks);
    }
}

/// A fight in round 0, with a secret of every kind.
fn table(system: &System, sign: char, leaks: &mut Leaks) -> Pair {
    let ([hero, foe, other], mut pair) = (system.templates, Pair::new(sign.into()));
    let start = format!("/fight start {}", system.id);
    for line in
        ["channel inn", &start, "bob: /join as {Kit|Lou}", "bob: /sheet save", "channel table"]
    {
        pair.arrange(line);
    }
    for line in [
        &start,
        &format!("ann: /join {hero} as Ada hp=600 pos=0,0"),
        &format!("/add {foe} as Grunt hp=600 pos=1,0"),
        &format!("/add {foe} as Foe hidden hp={{600|900}} pos=0,1"),
        &format!("/add {hero} as Ally hidden side=players owner=@bob hp={{600|900}} pos=1,1"),
        &format!("/add {{{foe} as Zyx|{other} as Zyw}} reserve pos={{2,2|900,9}}"),
        &format!("/add {other} as Zyv reserve side={{players|enemies}}"),
        "{/damage zyv 999 direct|/remove zyv}",
        "/config campaign=Twins",
        "/set #5 keep",
        "/set ada gold=500",
        "/set foe and ally gold={600|700}",
        "/damage foe 50 direct",
        "/damage ally 50 direct",
        "/roll secret {1d20|2d6 ambush}",
        "bob: /macro set {feint 1d4|lunge 2d6}",
    ] {
        pair.require(line, leaks);
    }
    let opposite = if sign == '+' { "-" } else { "+" };
    for line in system.secrets.iter().filter(|line| !line.starts_with(opposite)) {
        let line = line.trim_start_matches(sign).replace('±', &sign.to_string());
        pair.require(&line.replace('∓', opposite), leaks);
    }
    pair
}

fn play_at_random(system: &System) {
    let (mut leaks, mut accepted, probes) = (Leaks::default(), 0, probes());
    assert!(probes.len() <= STEPS);
    let mut untried = system.actions.to_vec();
    for sign in ['+', '-'] {
        let mut dice = Fair::new(&[sign as u8; 32], system.id);
        let mut below = |count: usize| dice.die(count as u32).unwrap() as usize - 1;
        let mut pair = table(system, sign, &mut leaks);
        pair.require("/initiative", &mut leaks);
        let tried = try_each_action(system, &pair, &mut leaks);
        untried.retain(|line| !tried.contains(line));
        for step in 0..STEPS {
            let lines = if below(5) < 2 { system.actions } else { PLAY };
            let line = lines[below(lines.len())];
            let mut result = pair.play(line, &mut leaks);
            if result == Step::Refused && by_gm(line) != line {
                result = pair.play(&by_gm(line), &mut leaks);
            }
            accepted += usize::from(result == Step::Accepted);
            let who = if below(4) == 0 { "cat" } else { "ann" };
            pair.probe(&format!("{who}: {}", probes[step % probes.len()]), &mut leaks);
        }
        pair.probe("ann: /map", &mut leaks);
        for line in ["/damage foe 9999 direct", "/fight end", "bob: /rest", "/fight retry"] {
            pair.play(line, &mut leaks);
        }
        review(&pair, &mut leaks);
    }
    assert!(untried.is_empty(), "never played at both tables: {untried:?}");
    assert!(accepted > STEPS, "only {accepted} lines were played at both tables");
    leaks.assert_none();
}

/// Plays each of the system's own actions on a fresh turn, so that none is left to chance.
fn try_each_action(system: &System, pair: &Pair, leaks: &mut Leaks) -> Vec<&'static str> {
    let is_accepted = |line: &&str| {
        let mut pair = pair.clone();
        let step = pair.play(&by_gm(line), leaks);
        // In DestinyQuest, nothing is rolled until the round closes.
        pair.play("/next", leaks);
        pair.probe("ann: /luck", leaks);
        step == Step::Accepted
    };
    system.actions.iter().copied().filter(is_accepted).collect()
}

/// A player's line as a GM types it, who need not wait for the unit's turn.
fn by_gm(line: &str) -> String {
    match line.split_once(": /") {
        Some(("ann", line)) => format!("/{line} as ada"),
        Some(("bob", line)) => format!("/{line} as ally"),
        _ => line.into(),
    }
}

#[test]
fn titan() {
    play_at_random(&TITAN);
}

#[test]
fn opposed() {
    play_at_random(&OPPOSED);
}

#[test]
fn destiny() {
    play_at_random(&DESTINY);
}

#[test]
fn powerquest() {
    play_at_random(&POWERQUEST);
}

#[test]
fn drakensang() {
    play_at_random(&DRAKENSANG);
}

#[test]
fn a_system_file() {
    play_at_random(&BARROW);
}

#[test]
fn fifth() {
    play_at_random(&FIFTH);
}

#[test]
fn percentile() {
    play_at_random(&PERCENTILE);
}

/// Ada and a Grunt in round 0, with a reserve at the first table and none at the second.
fn with_and_without_a_reserve(system: &System, fate: &str, leaks: &mut Leaks) -> Pair {
    let ([_, foe, other], mut pair) = (system.templates, Pair::new(1));
    for line in [
        &format!("/fight start {}", system.id),
        "ann: /join as Ada",
        &format!("/add {foe} as Grunt"),
        &format!("/add {other} as Zyx reserve"),
        &format!("{{{fate}|/remove zyx}}"),
    ] {
        pair.require(line, leaks);
    }
    pair
}

#[test]
fn a_waiting_reserve_changes_no_refusal() {
    let mut leaks = Leaks::default();
    for system in SYSTEMS {
        let mut pair = with_and_without_a_reserve(system, "/set zyx hp=1", &mut leaks);
        // It does keep the fight open, which players see.
        let mut begun = pair.clone();
        begun.require("/initiative", &mut leaks);
        assert_eq!(begun.play("/damage grunt 999 direct", &mut leaks), Step::Diverged);

        pair.require("/remove grunt", &mut leaks);
        for line in ["attack", "attack z", "odds attack", "initiative", "help", "status", "recap"] {
            pair.probe(&format!("ann: /{line}"), &mut leaks);
        }
    }
    leaks.assert_none();
}

#[test]
fn a_fallen_reserve_changes_no_victory() {
    let mut leaks = Leaks::default();
    for system in SYSTEMS {
        let mut pair = with_and_without_a_reserve(system, "/damage zyx 999 direct", &mut leaks);
        for line in ["/initiative", "/damage grunt 999 direct"] {
            pair.require(line, &mut leaks);
        }
        for line in ["loot", "loot ", "loot cindermaul", "status", "help", "log", "attack"] {
            pair.probe(&format!("ann: /{line}"), &mut leaks);
        }
        pair.require("/fight retry", &mut leaks);
    }
    leaks.assert_none();
}

#[test]
fn a_hidden_mind_shows_only_in_its_choice() {
    let mut leaks = Leaks::default();
    // A secret die for the mind shifts the secret dice that follow, so the damage here has none.
    for (system, skill, weapon) in [
        (TITAN, "dc=10", "deffkannon"),
        (OPPOSED, "attack=50", "club damage=5"),
        (DRAKENSANG, "swords=50/-50", "sword damage=5"),
    ] {
        for minds in ["feral|rational", "instinct|feral", "smart|omniscient"] {
            let ([hero, foe, _], mut compared) = (system.templates, 0);
            let mut pair = Pair::new(2);
            for line in [
                &format!("/fight start {}", system.id),
                &format!("ann: /join {hero} as Ada hp=900"),
                &format!("dan: /join {hero} as Dan hp=600"),
                &format!("/add {foe} as Foe hidden hp=900 {skill} mind={{{minds}}}"),
                "/set foe weapons=none",
                &format!("/give foe {weapon}"),
                "/initiative",
                // Ada is the closest. Dan is the biggest threat, and the soonest to fall.
                "/attack foe as dan +50",
            ] {
                pair.arrange(line);
            }
            for _ in 0..8 {
                while pair.views()[0]["up"][0] != "Foe" {
                    pair.arrange("/next");
                }
                // The same choice must lead to the same dice, and so to the same blow.
                let mut after = pair.clone();
                after.arrange("/enemies");
                let [first, second] =
                    [0, 1].map(|at| victim(&pair.views()[at], &after.views()[at]));
                if first.is_some() && first == second {
                    pair.insist("/enemies", &mut leaks);
                    after.probe("ann: /export json", &mut leaks);
                    compared += 1;
                }
                pair.arrange("/next");
            }
            assert!(compared > 0, "{} {minds}: no turn could be compared", system.id);
        }
    }
    leaks.assert_none();
}

/// The name of the players' unit that was hurt between two views, if one was.
fn victim(before: &Value, after: &Value) -> Option<Value> {
    let mut units = before["units"].as_array()?.iter().zip(after["units"].as_array()?);
    let hurt = units.find(|(was, is)| is["side"] == "players" && points(is) < points(was));
    hurt.map(|(unit, _)| unit["name"].clone())
}

#[test]
fn a_tally_does_not_say_who_voted_for_what() {
    let (mut pair, mut leaks) = (Pair::new(3), Leaks::default());
    // Between these two ballots the tallies differ, as they may.
    for line in [
        "/fight start titan",
        "ann: /join",
        "/vote open north | south",
        "bob: /vote cast {1|2}",
        "dan: /vote cast {2|1}",
    ] {
        pair.arrange(line);
    }
    for line in ["ann: /vote cast ", "ann: /log @bob", "ann: /waiting"] {
        pair.probe(line, &mut leaks);
    }
    for line in ["ann: /vote cast 1", "/vote close", "/undo 2"] {
        pair.require(line, &mut leaks);
        review(&pair, &mut leaks);
    }
    leaks.assert_none();
}
