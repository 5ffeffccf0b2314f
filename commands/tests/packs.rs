//! Homebrew: importing, errors, and files as editors and phones save them.

mod imports;

use volley_commands::{Input, MAX_FILE, Outcome};

use crate::table::{REFEREE, Server};

const PACK: &str = r#"# It's a test.
name = "forge"
system = "titan"

[weapons.quake]
name = "Quake Cannon"
about = "Zoë's own."
titan = 8
heavy = -1
skips_shields = true

[weapons.turbolaser]
like = "turbolaser"
titan = 0

[units.mauler]
like = "stompa"
hull = 33
weapons = ["quake", "gatler"]

[scenarios.pit]
units = [{ unit = "mauler", count = 2 }]
"#;

fn import(server: &mut Server, who: &str, bytes: &[u8]) -> Outcome {
    let request = server.request(who, Input::Line("/pack import".into()));
    server.run(&request.with_file("forge.toml", bytes.to_vec()))
}

fn stat(server: &mut Server, unit: usize, name: &str) -> i64 {
    server.table("gm")["units"][unit]["stats"][name].as_i64().unwrap()
}

#[test]
fn a_pack_adds_and_overrides_for_one_server_but_changes_no_unit_in_play() {
    let mut server = Server::new(1).with(&["/fight start titan", "/join as Old"]);
    assert!(import(&mut server, "ann", PACK.as_bytes()).is_refusal());
    assert!(!import(&mut server, "gm", PACK.as_bytes()).is_refusal());
    server = server.with(&["/fight start pit", "/join as New", "/set mauler 1 shields=0"]);
    server = server.with(&[
        "/attack turbolaser mauler 1 as old rolled 10",
        "/attack turbolaser mauler 1 as new rolled 10",
    ]);
    assert_eq!(stat(&mut server, 2, "hull"), 33 - 4 - 1);

    server = server.with(&["/pack remove forge", "/attack quake old as mauler 2 rolled 4"]);
    assert_eq!((stat(&mut server, 0, "shields"), stat(&mut server, 0, "hull")), (4, 9));
    assert!(server.say("/add mauler").is_refusal());

    import(&mut server, "gm", PACK.as_bytes());
    server.place = volley_commands::Place::new("elsewhere", "table");
    assert!(server.say("/add mauler").is_refusal());
}

#[test]
fn a_packs_house_rule_holds_until_the_table_sets_its_own() {
    let mut server = Server::new(1);
    import(&mut server, "gm", b"name = 'gentle'\nsystem = 'opposed'\nhouse_rules.clash = 'cancel'");
    server = server.with(&[
        "/fight start opposed",
        "/join",
        "/add ogre",
        "/initiative rolled 9 1",
        "/attack rolled 20 20",
    ]);
    assert_eq!(stat(&mut server, 1, "hp"), 30);
    server = server.with(&["/next", "/config clash=both", "/attack rolled 20 20 1"]);
    assert_eq!(stat(&mut server, 1, "hp"), 24);
}

#[test]
fn every_built_in_pack_exports_and_imports_again() {
    for name in ["titan", "opposed", "destiny", "powerquest", "drakensang"] {
        let mut server = Server::new(1);
        let file = server.say(&format!("/pack export {name}")).reply().unwrap().files()[0].clone();
        let outcome = import(&mut server, "gm", file.bytes());
        assert!(!outcome.is_refusal(), "{}", server.text(&outcome));
    }
}

#[test]
fn an_error_names_the_line_and_the_field_and_imports_nothing() {
    for (right, wrong, expected) in [
        (
            "titan = 8",
            "titen = 8",
            "line 8, weapons.quake.titen: There is no field “titen”. Did you mean titan?",
        ),
        (
            "titan = 8",
            "titan = \"lots\"",
            "line 8, weapons.quake.titan: titan takes a whole number",
        ),
        (
            "\"gatler\"",
            "\"gattler\"",
            "line 19, units.mauler.weapons: There is no weapon “gattler”. Did you mean gatler?",
        ),
        (
            "hull = 33",
            "hul = 33",
            "line 18, units.mauler.hul: There is no stat “hul”. Did you mean hull",
        ),
        (
            "[units.mauler]",
            "[unit.mauler]",
            "line 16, unit: There is no section “unit”. Did you mean ",
        ),
        (
            "\"titan\"",
            "\"titian\"",
            "line 3, system: There is no system “titian”. Did you mean titan?",
        ),
        ("\"gatler\"", "\"gat\"", "line 19, units.mauler.weapons: There is no weapon “gat”."),
        ("count = 2", "count = 0", "line 22, scenarios.pit.units.count: count cannot be below 1."),
        ("heavy = -1", "heavy = ", "line 9, heavy: The value is missing."),
        ("name = \"forge\"", "", "“name” is missing"),
        (
            "name = \"forge\"",
            "format = 2",
            "line 2, format: This Volley reads packs of format 1 only.",
        ),
    ] {
        let mut server = Server::new(1);
        let outcome = import(&mut server, "gm", PACK.replace(right, wrong).as_bytes());
        assert!(outcome.is_refusal() && server.store.is_empty());
        assert!(server.text(&outcome).contains(expected), "{}", server.text(&outcome));
    }
}

#[test]
fn a_file_from_windows_or_a_phone_reads_as_a_clean_one() {
    let stored = |bytes: &[u8]| {
        let mut server = Server::new(1);
        let outcome = import(&mut server, "gm", bytes);
        assert!(!outcome.is_refusal(), "{}", server.text(&outcome));
        String::from_utf8(server.store["s/server/pack/forge"].clone()).unwrap()
    };
    let utf16 = |text: String, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let mut marks = ['“', '”'].into_iter().cycle();
    let curly: String =
        PACK.chars().map(|it| if it == '"' { marks.next().unwrap() } else { it }).collect();
    for variant in [
        format!("\u{feff}{}", PACK.replace('\n', "\r\n")).into_bytes(),
        PACK.replace('\n', "\r").into_bytes(),
        utf16(format!("\u{feff}{PACK}"), u16::to_le_bytes),
        utf16(format!("\u{feff}{PACK}"), u16::to_be_bytes),
        utf16(PACK.to_owned(), u16::to_le_bytes),
        curly.into_bytes(),
        PACK.replace(" = ", "\u{a0}= ").replace("-1", "–1").into_bytes(),
        PACK.replace("true", "True")
            .replace("[weapons.q", "[Weapons.Q")
            .replace("hull", "Hull")
            .replace("\"titan\"", "\"Titan\"")
            .into_bytes(),
    ] {
        assert_eq!(stored(&variant), stored(PACK.as_bytes()));
    }
}

#[test]
fn a_pack_typed_without_toml_s_punctuation_reads_as_a_clean_one() {
    let stored = |text: &str| {
        let mut server = Server::new(1);
        let outcome = import(&mut server, "gm", text.as_bytes());
        assert!(!outcome.is_refusal(), "{text}\n{}", server.text(&outcome));
        // A list is kept as it was typed.
        String::from_utf8_lossy(&server.store["s/server/pack/forge"]).replace(", ", ",")
    };
    let list = "[\"quake\", \"gatler\"]";
    for loose in [
        PACK.replace('"', ""),
        PACK.replace(" = ", ": "),
        PACK.replace('"', "").replace(" = ", ":").replace("\n\n", " # note\n// note\n"),
        PACK.replace("true", "yes").replace("33", "33,").replace("titan = 8", "titan == 8;"),
        PACK.replace("[weapons.quake]", "[ weapons quake ]").replace("skips_s", "skips s"),
        PACK.replace(list, "quake, gatler"),
        PACK.replace(list, "\"quake\", \"gatler\""),
        PACK.replace(list, "[\n  quake # new\n  gatler\n]"),
        format!("```toml\n{PACK}```"),
    ] {
        assert!(stored(&loose) == stored(PACK), "{loose}");
    }
}

const FAULTY: &str = r#"name = faulty
system = opposed
My weapons

[weapons.flail
damage = lots
magic = maybe
name = "Flail

[weapon.sling]
damage = 1d4

[units.thug]
hp 12
strr = 2
size = "enormous"
weapons = [flail, sling
hp = 3
"#;

#[test]
fn all_errors_come_at_once_with_their_lines_as_they_should_be() {
    let expected = [
        (3, "Write: # My weapons"),
        (5, "Write: [weapons.flail]"),
        (6, "For example: damage = \"1d6+2\""),
        (7, "For example: magic = yes"),
        (8, "Write: name = \"Flail\""),
        (10, "Write: [weapons.sling]"),
        (14, "Write: hp = 12"),
        (15, "Write: str = 2"),
        (16, "For example: size = \"medium\""),
        (17, "Write: weapons = [\"flail\",\"sling\"]"),
    ];
    let told = REFEREE.check_packs([FAULTY.as_bytes()]).remove(0).unwrap_err().to_string();
    let mut server = Server::new(1);
    let outcome = import(&mut server, "gm", FAULTY.as_bytes());
    let shown = server.text(&outcome).replace('`', "");
    let lines: Vec<&str> = told.lines().collect();
    assert!(lines.len() == 11 && lines[10].starts_with("There are more"), "{told}");
    for ((number, fix), line) in expected.into_iter().zip(lines) {
        assert!(line.starts_with(&format!("line {number},")) && line.ends_with(fix), "{told}");
        assert!(shown.lines().any(|line| line == fix), "{fix}\n{shown}");
    }
}

#[test]
fn one_error_sets_off_no_others() {
    for (right, wrong) in [
        ("titan = 8", "titan = lots"),
        ("[weapons.quake]", "[weapon.quake]"),
        ("[units.mauler]", "units.mauler"),
        ("like = \"stompa\"", "like = stomper"),
        ("\"gatler\"]", "\"gatler\""),
        ("hull = 33", "hull = 33\nhull = 3"),
        ("[weapons.turbolaser]", "[weapons.quake]"),
    ] {
        let told = REFEREE.check_packs([PACK.replace(right, wrong).as_bytes()]).remove(0);
        let told = told.unwrap_err().to_string();
        assert_eq!(told.lines().count(), 1, "{told}");
    }
}

#[test]
fn a_pack_that_is_cut_or_has_a_sign_too_many_anywhere_is_read_or_told_its_line() {
    let pack = PACK.replace("true", "yes");
    for (at, _) in pack.char_indices() {
        let (before, after) = pack.split_at(at);
        let signs = ["\"", "'''", "[", "}", "：", "#", "\n"].map(|it| [before, it, after].concat());
        for text in signs.iter().map(String::as_str).chain([before]).filter(|it| !it.is_empty()) {
            if let Err(error) = REFEREE.check_packs([text.as_bytes()]).remove(0) {
                assert!(error.to_string().starts_with("line "), "{text}\n{error}");
            }
        }
    }
}

#[test]
fn a_file_that_cannot_be_read_is_told_why() {
    let latin: Vec<u8> = PACK.chars().map(|it| it as u8).collect();
    let huge = vec![b'#'; MAX_FILE * 10];
    let nested = format!("name = {}", "[".repeat(100_000));
    let files = [&latin[..], &huge, b"", b"PK\x03\x04", nested.as_bytes()];
    let causes = [
        "line 7: This is not UTF-8",
        "at most 2 MiB",
        "empty",
        "plain text",
        "list cannot be read",
    ];
    for (result, cause) in REFEREE.check_packs(files).into_iter().zip(causes) {
        assert!(result.as_ref().unwrap_err().to_string().contains(cause), "{result:?}");
    }
}

#[test]
fn a_server_holds_twenty_packs() {
    let mut server = Server::new(1);
    let mut numbered = |number: usize| {
        import(&mut server, "gm", format!("name = 'p{number}'\nsystem = 'titan'").as_bytes())
    };
    assert!((0..20).chain([3]).all(|number| !numbered(number).is_refusal()));
    assert!(numbered(20).is_refusal());
}
