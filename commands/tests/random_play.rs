//! Seeded random play, legal and illegal, in every system.

use std::collections::BTreeMap;

use serde_json::Value;
use volley_commands::{Input, Outcome};
use volley_dice::{Fair, Source};

use crate::table::{Server, messages};

/// Each with how many fights are played in it. All but the first five are from files.
const SYSTEMS: [(&str, u64); 11] = [
    ("titan", 3),
    ("opposed", 3),
    ("destiny", 3),
    ("powerquest", 3),
    ("drakensang", 3),
    ("barrow", 2),
    ("skirmish", 1),
    ("free", 1),
    ("fifth", 1),
    ("percentile", 1),
    ("moves", 1),
];
const STEPS: usize = 120;

/// `U` stands for a unit, `T` a template, `W` a weapon or an ability, `S` a stat and `N` a number.
/// `O`, `R` and `C` stand for what autocomplete offers: an action, a reaction and a condition.
const LINES: &[&str] = &[
    "/attack U",
    "/attack U",
    "/attack W U",
    "/attack W U",
    "/attack U as U",
    "/attack W U +N done",
    "/attack Nd20 U",
    "/attack U behind",
    "/attack U using W",
    "/attack U lead rolled N N",
    "/shields",
    "/support",
    "/use W",
    "/use W U",
    "/do W U",
    "/do W U, U",
    "/do O",
    "/do O",
    "/react R",
    "/effect U C",
    "/effect U C turns=N",
    "/check S N",
    "/loot",
    "/rest",
    "/done",
    "/move N,N",
    "/move toward U",
    "/move away U N",
    "/join",
    "/join T S=N",
    "/initiative",
    "/initiative",
    "/add T",
    "/add T x2 pos=N,N",
    "/add T reserve",
    "/add T hidden side=players",
    "/remove U",
    "/set U S=N",
    "/set U max_hp=N",
    "/set U reserve=no",
    "/set U reserve=yes",
    "/set U side=players",
    "/set U side=enemies",
    "/set U initiative=N",
    "/give U W",
    "/give U W off",
    "/damage U N",
    "/damage U Nd20 direct",
    "/heal U N",
    "/effect U hex S=-N rounds=2",
    "/effect U boon S=+N",
    "/effect U fire damage=1dN rounds=N",
    "/effect U hex off",
    "/effect U web skip turns=N",
    "/effect all players daze skip 1 turn",
    "/effect everyone frozen skip rounds=N",
    "/effect U stunned rounds=2",
    "/effect U rot damage=1dN max_hp=-2 turns=2",
    "/effect U mend heal=1dN rolls=-2 lasting",
    "/effect U and U shell temp=N",
    "/effect U jam blocks=W turns=1",
    "/damage U, U 1dN blast",
    "/damage all enemies N",
    "/heal all players N",
    "/heal everyone full",
    "/set all enemies S=N",
    "/give all players W",
    "/remove U and U",
    "/enemies",
    "/next",
    "/next",
    "/fight end",
    "/fight start",
    "/fight retry",
    "/fight pause",
    "/fight resume",
    "/config turns=block",
    "/config turns=strict",
    "/config enemies=auto deadline=1h",
    "/config enemies=manual",
    "/orders attack U; done",
    "/orders default attack U",
    "/away 2h",
    "/undo",
    "/undo #N",
    "/amend attack U",
    "/set U shared=yes",
    "/vote open 1h",
    "/vote cast 1",
    "/vote close",
    "/roll Nd20",
    "/status U",
    "/recap",
    "/log U",
    "/help",
    "/set U gold+=1dN nerve=N/9",
    "/give U N gold",
    "/give U W xN",
    "/give U charm S=+N",
    "/give U club damage=1dN",
    "/take U N gold",
    "/take all players W",
    "/roll 1d20+S as U",
    "/roll 1d6+S dc N as all enemies",
    "/flee",
    "/flee U",
    "/set U out=surrendered",
    "/set U out=no",
    "/add T round=N",
    "/add T ally initiative=N",
    "/fight end victory",
    "/leave",
    "/config trust=full",
    "/clock doom N",
    "/clock doom +N",
    "/note secret U lies",
    "/note remove N",
    "/draw U | [[1dN]] ghosts",
    "/say [[S]] as U",
    "/attack U # For glory",
];

struct Dice(Fair);

impl Dice {
    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        let index = self.0.die(items.len().max(1) as u32).unwrap() - 1;
        items.get(index as usize).cloned()
    }

    fn line(&mut self, server: &mut Server) -> String {
        let units = server.table("gm")["units"].as_array().cloned().unwrap_or_default();
        let mut line = String::new();
        for letter in self.pick(LINES).unwrap().chars() {
            let stats = || units.iter().flat_map(|unit| unit["stats"].as_object().unwrap());
            let words: Vec<String> = match letter {
                'U' => units.iter().map(|unit| unit["name"].as_str().unwrap().to_owned()).collect(),
                'T' => {
                    server.complete("/add ").iter().take(9).map(|it| it.text().to_owned()).collect()
                }
                'O' | 'R' | 'C' => {
                    let (typed, offered) =
                        (line.split_once(' ').unwrap().1, server.complete(&line));
                    offered
                        .iter()
                        .filter_map(|it| Some(it.text().strip_prefix(typed)?.into()))
                        .collect()
                }
                'W' => stats()
                    .filter_map(|(_, it)| it.as_array())
                    .flatten()
                    .map(|it| it.as_str().unwrap().to_owned())
                    .collect(),
                'S' => stats().map(|(name, _)| name.clone()).collect(),
                'N' => ["0", "1", "1", "2", "2", "3", "5", "9", "20"].map(String::from).to_vec(),
                _ => vec![letter.to_string()],
            };
            line += &self.pick(&words).unwrap_or("nothing".into());
        }
        format!("{}: {line}", self.pick(&["gm", "gm", "gm", "ann", "bob"]).unwrap())
    }
}

/// Plays random fights, and hands `check` each line with the server before and after it.
fn play(mut check: impl FnMut(&str, &Server, &mut Server, &Outcome)) {
    for (system, seed) in
        SYSTEMS.iter().flat_map(|(system, fights)| (0..*fights).map(move |seed| (system, seed)))
    {
        let mut dice = Dice(Fair::new(&[seed as u8; 32], system));
        let import = format!("/pack import {system}.toml");
        let import = ["barrow", "skirmish"].contains(system).then_some(import.as_str());
        let mut server = Server::new(seed).with(import.as_slice()).with(&[
            &format!("/fight start {system}"),
            "ann: /join",
            "bob: /join",
        ]);
        for _ in 0..STEPS {
            let (line, before) = (dice.line(&mut server), server.clone());
            let recent = &before.buttons[before.buttons.len().saturating_sub(4)..];
            match dice.0.die(10).unwrap() {
                1 => drop(server.wait(3_600)),
                2 | 3 => {
                    let Some(button) = dice.pick(recent) else { continue };
                    let request = server.request("gm", Input::Button(button.id().into()));
                    let outcome = server.run(&request);
                    check(
                        &format!("{system} {seed}: {}", button.typed()),
                        &before,
                        &mut server,
                        &outcome,
                    );
                }
                _ => {
                    let outcome = server.say(&line);
                    check(&format!("{system} {seed}: {line}"), &before, &mut server, &outcome);
                }
            }
        }
    }
}

#[test]
fn no_command_breaks_the_table() {
    let mut accepted = 0;
    play(|line, before, server, outcome| {
        assert!(messages(outcome).next().is_some(), "{line} is not answered");
        if outcome.is_refusal() {
            assert!(before.store == server.store && outcome.posts().is_empty(), "{line}");
            assert!(
                !server.text(outcome).contains("could not read"),
                "{line}: {}",
                server.text(outcome)
            );
            return;
        }
        accepted += 1;
        let table = server.table("gm");
        let (units, up) = (table["units"].as_array().unwrap(), table["up"].as_array().unwrap());
        assert_eq!(table["round"] != 0, !up.is_empty(), "{line}: {table}");
        for unit in units {
            for (name, max) in unit["stats"].as_object().unwrap() {
                let Some(pool) = name.strip_prefix("max_") else { continue };
                let left = unit["stats"][pool].as_i64().unwrap();
                // A system file's pool with no maximum shows one of 0.
                let is_endless = max == 0 && !SYSTEMS[..5].iter().any(|it| table["system"] == it.0);
                assert!(
                    left >= 0 && (is_endless || left <= max.as_i64().unwrap()),
                    "{line}: {unit}"
                );
            }
        }
        let stands =
            |name: &Value| units.iter().any(|unit| unit["name"] == *name && unit["out"] == false);
        assert!(up.iter().all(stands), "{line}: {table}");
    });
    let fights: u64 = SYSTEMS.iter().map(|(_, fights)| fights).sum();
    assert!(accepted > fights as usize * STEPS / 4, "only {accepted} lines were legal");
}

#[test]
fn undo_restores_the_game_exactly() {
    let state = |store: &BTreeMap<String, Vec<u8>>| store["s/server/t/table/state"].clone();
    let mut undone = 0;
    play(|line, before, server, _| {
        let is_plain_undo =
            line.ends_with("/undo") || line.contains("/undo only") || line.contains("/undo redo");
        // A setting may change who is up, and is never undone.
        let is_setting = line.contains("/config turns");
        if state(&before.store) != state(&server.store) && !is_plain_undo && !is_setting {
            let copy = server.clone().with(&["/undo"]);
            assert_eq!(
                String::from_utf8(state(&copy.store)),
                String::from_utf8(state(&before.store)),
                "{line}"
            );
            undone += 1;
        }
    });
    assert!(undone > 300, "only {undone} changes were tried");
}

#[test]
fn a_table_loads_from_the_store_as_it_was_kept() {
    let mut steps = 0;
    play(|_, _, server, _| {
        steps += 1;
        if steps % 40 == 0 {
            server.assert_loads_cold();
        }
    });
    assert!(steps > 1_000, "only {steps} lines were played");
}

#[test]
fn an_undone_roll_is_not_rolled_again() {
    let mut server = Server::new(1).with(&["/fight start titan", "/add stompa hull=1000000000"]);
    let mut roll = || {
        server.say("/damage stompa 1d1000000 direct");
        let hull = server.table("gm")["units"][0]["stats"]["hull"].clone();
        server.say("/undo");
        hull
    };
    assert_ne!(roll(), roll());
}
