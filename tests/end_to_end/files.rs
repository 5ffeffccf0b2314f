//! `volley check`, `volley convert` and `volley verify`, on files as a GM would hand them over.

use std::fs::{self, File};

use volley_commands::{MAX_EXPORT, MAX_IMPORT};

use crate::program::{Home, run, text};

#[test]
fn check_reads_each_pack_on_top_of_the_last() {
    let home = Home::new();
    let guns = "name = 'guns'\nsystem = 'titan'\n[weapons.quake]\ntitan = 5\n";
    let foes = "name = 'foes'\nsystem = 'titan'\n[units.mauler]\nweapons = ['quake']\n";
    fs::write(home.path("guns.toml"), guns).unwrap();
    fs::write(home.path("foes.toml"), foes).unwrap();
    let both = home.run(&["check", "guns.toml", "foes.toml"]);
    assert_eq!(both.stdout, "ok: guns (titan): 1 weapon\nok: foes (titan): 1 unit\n");
    home.run(&["check", "foes.toml"]).assert_failed_with("foes.toml: line 4, units.mauler.weapons");
    home.run(&["check", "absent.toml"]).assert_failed_with("Cannot read absent.toml");
}

#[test]
fn convert_prints_a_pack_for_a_system_of_ones_own_which_check_then_passes() {
    let home = Home::new();
    fs::write(home.path("salt.toml"), "name = 'salt'\n[system]\n[stats]\nbrawn = 1\n").unwrap();
    fs::write(home.path("crew.csv"), b"Name;Brawn;Rum\nZo\xeb\x1b[2J;3;2\n").unwrap();
    let made = home.run(&["convert", "crew.csv", "--with", "salt.toml", "--system", "salt"]);
    assert!(made.stdout.contains("brawn = 3\n\"new rum\" = 2") && !made.stdout.contains('\x1b'));
    assert!(made.stderr.starts_with("crew (salt): 1 unit") && made.stderr.contains("rum"));
    fs::write(home.path("crew.toml"), &made.stdout).unwrap();
    assert!(
        home.run(&["check", "salt.toml", "crew.toml"]).stdout.ends_with("crew (salt): 1 unit\n")
    );
    home.run(&["convert", "crew.csv", "--system", "salt"]).assert_failed_with("no system “salt”");

    let answers = home.play("/pack import salt.toml\n/pack import crew.csv free");
    assert!(text(&answers[1]).contains("crew (free)"));
}

#[test]
fn verify_passes_an_export_and_catches_a_changed_die() {
    let home = Home::new();
    let answers = home.play("/roll 3d1000\n/seed reveal\n/export json");
    let name = "volley-log-1-2.json";
    assert!(text(&answers[2]).contains(name));
    assert!(home.run(&["verify", name]).stdout.starts_with("3 dice recomputed"));

    let mut log: serde_json::Value =
        serde_json::from_slice(&fs::read(home.path(name)).unwrap()).unwrap();
    let face = &mut log["entries"][0]["dice"][2]["face"];
    *face = (face.as_u64().unwrap() % 1000 + 1).into();
    fs::write(home.path(name), log.to_string()).unwrap();
    home.run(&["verify", name]).assert_failed_with("Entry #1: die 3");
}

#[test]
fn a_file_at_ten_times_its_limit_is_refused_in_little_memory() {
    let home = Home::new();
    for (command, limit, words) in
        [("check", MAX_IMPORT, "2 MiB"), ("verify", MAX_EXPORT, "48 MiB")]
    {
        File::create(home.path("huge")).unwrap().set_len(limit as u64 * 10).unwrap();
        run(home.limited("-d 200000", &[command, "huge"]), b"").assert_failed_with(words);
    }
    let line = |length: usize| format!("/roll {}1", "1+".repeat(length / 2));
    let answers = home.play([line(1_500), line(10_000), line(20_000)].join("\n"));
    assert!(answers.iter().all(|answer| answer["ok"] == false) && answers.len() == 3);
}
