//! Homebrew: importing, errors, and files as editors and phones save them.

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
        ("heavy = -1", "heavy = ", "line 9, heavy: This is not valid TOML"),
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
fn a_file_that_cannot_be_read_is_told_why() {
    let latin: Vec<u8> = PACK.chars().map(|it| it as u8).collect();
    let huge = vec![b'#'; MAX_FILE * 10];
    let nested = format!("name = {}", "[".repeat(100_000));
    let files = [&latin[..], &huge, b"", b"PK\x03\x04", nested.as_bytes()];
    let causes =
        ["line 7: This is not UTF-8", "at most 256 KiB", "empty", "plain text", "not valid TOML"];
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
