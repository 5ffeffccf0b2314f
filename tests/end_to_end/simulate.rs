//! `volley simulate`.

use crate::program::{Ended, Home, run};

const FIGHT: &str = "/fight start opposed\n/join as Wren\n/add goblin x2\n";

fn simulate(home: &Home, script: &str, flags: &[&str]) -> Ended {
    run(home.command(&[&["simulate", "-"], flags].concat()), script.as_bytes())
}

#[test]
fn a_seed_gives_one_answer_and_nothing_is_stored() {
    let home = Home::new();
    let [first, again, other] = ["1", "1", "2"].map(|seed| {
        simulate(&home, FIGHT, &["--fights", "100", "--seed", seed, "--json"]).answers().remove(0)
    });
    assert_eq!(first["simulation"]["fights"], 100);
    assert_eq!(first, again);
    assert_ne!(first["simulation"], other["simulation"]);
    assert!(!home.path("data").exists());
}

#[test]
fn a_last_line_says_what_to_try() {
    let script = format!("{FIGHT}/simulate 5000 add ogre");
    let ended = simulate(&Home::new(), &script, &["--fights", "20"]);
    assert!(ended.stdout.contains("Ogre falls") && ended.stdout.contains("20 fights"), "{ended:?}");
}

#[test]
fn a_refused_line_is_named_by_its_number() {
    let script = format!("{FIGHT}/add gobiln\n");
    simulate(&Home::new(), &script, &[]).assert_failed_with("-:4:");
    simulate(&Home::new(), "", &[]).assert_failed_with("no fight");
}

#[test]
fn a_script_imports_a_spreadsheet_for_the_system_that_it_names() {
    let home = Home::new();
    std::fs::write(home.path("foes.csv"), "name,hp\nWight,7\n").unwrap();
    let import = format!("/pack import {} opposed", home.path("foes.csv").display());
    let ended = simulate(&home, &format!("{import}\n{FIGHT}/add wight\n"), &["--fights", "5"]);
    assert!(ended.stdout.contains("Wight falls"), "{ended:?}");
}
