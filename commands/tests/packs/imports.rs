//! Spreadsheets, stat blocks and bestiaries, from the file to the fight.

use serde_json::{Value, json};
use volley_commands::{Conversion, Input, Outcome, Submission};

use crate::table::{REFEREE, Server};

const BLOCKS_2014: &str = include_str!("files/blocks-2014.txt");
const BLOCKS_2024: &str = include_str!("files/blocks-2024.txt");
const BESTIARY: &str = include_str!("files/bestiary.json");

const FOES: &str =
    "Name,HP,Str,Size,Weapons\nZoë,1200,-1,large,\"club, rock\"\nRat,2,0,tiny,knife\n";

fn convert(name: &str, bytes: &[u8], system: Option<&str>) -> Result<Conversion, String> {
    REFEREE.convert([(name, bytes)], system).remove(0).map_err(|error| error.to_string())
}

fn pack(name: &str, text: &str, system: Option<&str>) -> String {
    convert(name, text.as_bytes(), system).unwrap_or_else(|why| panic!("{text}\n{why}")).pack
}

fn import(server: &mut Server, name: &str, text: &str) -> Outcome {
    let request = server.request("gm", Input::Line("/pack import".into()));
    server.run(&request.with_file(name, text.into()))
}

/// A fight of `system` with a file imported, and what the import said.
fn fight(system: &str, name: &str, text: &str) -> (Server, String) {
    let mut server = Server::new(1).with(&[&format!("/fight start {system}")]);
    let outcome = import(&mut server, name, text);
    let said = server.text(&outcome);
    assert!(!outcome.is_refusal(), "{said}");
    (server, said)
}

/// Adds a unit, and checks those of its stats that `expected` has.
#[track_caller]
fn assert_arrives(server: &mut Server, name: &str, expected: &Value) {
    *server = server.clone().with(&[&format!("/add \"{name}\"")]);
    let table = server.table("gm");
    let unit = table["units"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    for (stat, value) in expected.as_object().unwrap() {
        assert_eq!(unit["stats"][stat], *value, "{name}.{stat}");
    }
}

/// The mean damage of an attack on a target with armour class 15.
#[track_caller]
fn assert_mean(server: &Server, attack: &str, unit: &str, expected: f64) {
    let mut server = server.clone().with(&["/add Dummy hp=999 ac=15 ally"]);
    let outcome = server.say(&format!("/odds attack {attack} dummy as \"{unit}\""));
    let mean = serde_json::to_value(outcome.odds()).unwrap()["mean"].as_f64();
    assert!(mean.is_some_and(|it| (it - expected).abs() < 1e-6), "{}", server.text(&outcome));
}

#[test]
fn a_spreadsheet_gives_the_same_pack_however_it_was_saved() {
    let plain = pack("foes.csv", FOES, Some("opposed"));
    assert!(plain.contains("[units.zoe]\nname = \"Zoë\"\nhp = 1200\nstr = -1\nsize = \"large\""));
    let tabs = FOES.replace(", ", "+").replace(',', "\t").replace('+', ", ").replace('"', "");
    let texts = [
        format!("\u{feff}{}", FOES.replace('\n', "\r\n")),
        tabs.replace('\t', ";").replace("1200", "1.200"),
        format!("```csv\n{FOES}```\n"),
        FOES.replacen('\n', "\n,points,bonus,,\n", 1),
        format!("sep=;\n{}", tabs.replace('\t', ";")),
        format!("Foes of the marsh,,,,\n,,,,\n\n{FOES},,,,\nTotal,1202,,,\n"),
        FOES.lines().map(|row| format!(",{row},,\n\n")).collect(),
        FOES.replace("Name,HP,Str", " MONSTER , Hit Points: ,Strength (bonus)")
            .replace(",\"", ", \""),
        FOES.replace("1200", "\"1,200.0\"").replace("-1", "−1").replace("large", "Large"),
        format!(
            "| {} |",
            tabs.trim()
                .replace('\t', " | ")
                .replacen('\n', " |\n|---|---|---|---|---|\n| ", 1)
                .replace("rock\n", "rock |\n| ")
        ),
    ];
    let utf16 =
        [0xfeff].into_iter().chain(tabs.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let windows = FOES.chars().map(|letter| letter as u8).collect();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, windows]) {
        for name in ["foes.csv", "foes.txt"] {
            let read = convert(name, &bytes, Some("opposed")).map(|it| it.pack);
            assert_eq!(read.as_ref(), Ok(&plain), "{}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn a_spreadsheet_is_for_the_system_named_then_the_tables_then_the_one_that_fits() {
    let system = |text: &str, named| pack("x.csv", text, named).lines().nth(1).unwrap().to_owned();
    for (text, named, expected) in [
        ("name,hp\nRat,2", Some("titan"), "titan"),
        ("name,hp,system\nRat,2,destiny", None, "destiny"),
        ("name,hp,init,luck\nRat,2,1,3", None, "free"),
        ("name,hp,ac\nRat,2,10", None, "fifth"),
        ("name,hull,shields\nRat,2,1", None, "titan"),
        ("name,hp,cool,hard\nRat,2,1,1", None, "moves"),
    ] {
        assert_eq!(system(text, named), format!("system = \"{expected}\""), "{text}");
    }
    assert!(fight("powerquest", "x.csv", "name,hp,ac\nRat,2,10").1.contains("x (powerquest)"));
    assert!(pack("titan.csv", "name,hull\nRat,2", None).starts_with("name = \"titan-units\""));
}

#[test]
fn what_a_system_lacks_is_kept_and_told() {
    let text = "name,hp,atack,gold,weapons,notes\nRat,3/5,2,7,\"knife, teeth\",Hates cats\n";
    let (mut server, said) = fight("opposed", "vermin.csv", text);
    assert!(said.contains("atack (not attack), gold") && said.contains("1 thing cannot"), "{said}");
    let blank = fight("opposed", "x.csv", "name,HP\nRat,2\nBat,n/a").1;
    assert!(blank.contains("With no HP, and so left at the default: Bat."), "{blank}");
    assert_arrives(&mut server, "Rat", &json!({"hp": 3, "max_hp": 5, "gold": 7, "atack": 2}));
    let rules = server.say("/rules rat");
    assert!(server.text(&rules).contains("weapons: teeth · Hates cats"));
}

#[test]
fn abilities_are_scores_or_modifiers_as_their_numbers_show() {
    for (cells, dex) in [("16,14", 2), ("16 (+3),8 (-1)", -1), ("+3,+2", 2), ("3,2", 2), ("8,0", 0)]
    {
        let (mut server, _) = fight("fifth", "x.csv", &format!("Name,HP,STR,DEX\nRat,5,{cells}"));
        assert_arrives(&mut server, "Rat", &json!({"dex": dex}));
    }
}

#[test]
fn a_rows_own_attack_becomes_its_weapon() {
    let text = "Name,AC,HP,Attack,To hit,Damage\nRat,12 (hide),5,Bite,+4,1d6+2 piercing\n";
    let (mut server, _) = fight("fifth", "x.csv", text);
    assert_arrives(&mut server, "Rat", &json!({"ac": 12}));
    assert_mean(&server, "bite", "Rat", 0.5 * 5.5 + 0.05 * 3.5);
    let opposed = pack("x.csv", "name,hp,weapon,damage\nRat,5,Bite,1d6+2", Some("opposed"));
    assert!(
        opposed.contains("[weapons.rat-bite]\ndamage = \"1d6+2\"\nname = \"Bite\""),
        "{opposed}"
    );
}

#[test]
fn a_casters_row_gives_its_slots_and_spells_with_its_weapon_first() {
    let text = "Name,Class,HP,Spells,Spell Slots,Weapon,Damage\n\
                Mira,Wizard,27,\"Fireball, Shield\",4/3/2,Knife,1d4\n";
    let (mut server, said) = fight("fifth", "party.csv", text);
    assert!(!said.contains("cannot"), "{said}");
    let mira = json!({"slots1": 4, "slots3": 2, "hero": 1, "gear": ["mira-knife", "fireball"]});
    assert_arrives(&mut server, "Mira", &mira);
    assert!(pack("party.csv", text, Some("fifth")).contains("reactions = [\"shield\"]"));
}

#[test]
fn attacks_may_be_written_out_in_one_cell() {
    let text = "Name,HP,AC,Attack 1,Attack 2\n\
                Rat,5,9,Bite +4 (1d6+2 piercing); Squeak,\"Hind claw: +2 to hit, d4\"\n";
    let (mut server, said) = fight("fifth", "x.csv", text);
    assert!(said.contains("2 gear") && said.contains("1 thing cannot"), "{said}");
    assert_arrives(&mut server, "Rat", &json!({"ac": 9}));
    assert_mean(&server, "bite", "Rat", 0.5 * 5.5 + 0.05 * 3.5);
    assert_mean(&server, "hind claw", "Rat", 0.4 * 2.5 + 0.05 * 2.5);
}

#[test]
fn a_stat_block_in_shorthand_is_read_and_loses_no_line() {
    let text = "Mire Dog\nAC: 13, HP: 22, Speed: 40\nStr +2, Dex +1, Con +1, Int -4, Wis +1, Cha -2\n\
                hunts in 3s\nSkills Stealth +3\nfears geese\nBite: +4 to hit, 1d8+2 piercing\n\
                Claw. Melee Attack Roll: +4, reach 5 ft. Hit: 7 (2d4+2) damage plus 1d4 bog damage.";
    let (mut server, said) = fight("fifth", "dog.txt", text);
    assert!(!said.contains("cannot"), "{said}");
    assert_arrives(&mut server, "Mire Dog", &json!({"ac": 13, "hp": 22, "cha": -2, "stealth": 3}));
    assert_mean(&server, "bite", "Mire Dog", 0.5 * 6.5 + 0.05 * 4.5);
    assert_mean(&server, "claw", "Mire Dog", 0.5 * 9.5 + 0.05 * 7.5);
    let made = pack("dog.txt", text, None);
    assert!(made.contains("hunts in 3s") && made.contains("fears geese"), "{made}");
}

#[test]
fn a_spreadsheets_faults_are_told_at_once_with_their_lines() {
    for (text, causes) in [
        (
            "name,hp,size\n\nRat,many,tiny\nBat,2,vast",
            &["line 3, hp: hp takes a whole", "line 4, size"][..],
        ),
        ("name,hp\nRat,2\nrat,3\n,4,\n", &["line 3: rat is on line 2"]),
        ("name,hp,str\n,4,1\n", &["line 2: This unit has no name"]),
        ("name,hp\nRat,2,3", &["line 2: This row has more cells"]),
        ("name,hp\nRat,1.200", &["line 2, hp: “1.200” could be 1200"]),
        ("name,hp\n\"Rat,2\nBat,3\n", &["line 2: A quote opens"]),
        ("name,hp,health\nRat,2,3", &["“hp” and “health” mean the same"]),
        ("hp,notes\n2,Hates cats", &["No column holds the units' names"]),
        ("Rat,2\nBat,3", &["No row names the columns"]),
        ("name,hp\n", &["no unit"]),
    ] {
        let error = convert("x.csv", text.as_bytes(), Some("opposed")).unwrap_err();
        assert!(causes.iter().all(|cause| error.contains(cause)), "{text}\n{error}");
    }
    let many: String = (0..3_000).map(|number| format!("Rat {number},2\n")).collect();
    let error = convert("x.csv", format!("name,hp\n{many}").as_bytes(), Some("opposed"));
    assert!(error.unwrap_err().contains("at most 2000 units"));
    let lists: String = (0..100).map(|it| format!("Rat {it},{}\n", "club/".repeat(300))).collect();
    let error = convert("x.csv", format!("name,weapons\n{lists}").as_bytes(), Some("opposed"));
    assert!(error.unwrap_err().contains("at most 25000 values"));
}

#[test]
fn stat_blocks_of_2014_are_read_from_a_book_from_markdown_and_from_a_page() {
    let (mut server, said) = fight("fifth", Submission::FILE_NAME, BLOCKS_2014);
    assert!(said.contains("bog-lurker (fifth)") && said.contains("6 things cannot"), "{said}");
    let lurker = json!({
        "hp": 68, "ac": 14, "str": 4, "dex": -1, "con_save": 5, "sleight_of_hand": 1, "attacks": 3,
        "resists": ["cold", "nonsilver"], "immune": ["poison", "poisoned", "prone"], "recharge": 5,
    });
    assert_arrives(&mut server, "Bog Lurker", &lurker);
    assert_arrives(&mut server, "Reed Stalker", &json!({"hp": 10, "ac": 13, "dex": 3}));
    assert_arrives(&mut server, "Ferry Warden", &json!({"ac": 16, "wis": 3, "slots1": 4}));
    assert_mean(&server, "bite", "Bog Lurker", 0.6 * 16.5 + 0.05 * 12.5);
    assert_mean(&server, "marsh gas", "Bog Lurker", 0.6 * 14.0 + 0.4 * 6.75);
    assert_mean(&server, "reed spear", "Reed Stalker", 0.55 * 6.5 + 0.05 * 3.5);
    assert_mean(&server, "nip", "Reed Stalker", 0.55);
    assert_mean(&server, "sacred flame", "Ferry Warden", 0.6 * 4.5);
    let sheet = server.say("/rules bog lurker");
    assert!(
        server
            .text(&sheet)
            .contains("Mud Bath. The lurker cannot be told from a mudbank while it lies")
    );
}

#[test]
fn stat_blocks_of_2024_are_read() {
    let (mut server, _) = fight("fifth", "drakes.md", BLOCKS_2024);
    let drake = json!({
        "hp": 60, "ac": 16, "init": 3, "int": -1, "dex_save": 3, "con_save": 3, "attacks": 2,
        "immune": ["fire", "poison", "frightened", "poisoned"], "recharge": 6, "legendary": 1,
    });
    assert_arrives(&mut server, "Kiln Drake", &drake);
    assert_arrives(&mut server, "Cinder Hound", &json!({"hp": 13, "wis_save": 3, "limit2": 1}));
    assert_mean(&server, "rend", "Kiln Drake", 0.55 * 11.0 + 0.05 * 8.0);
    // What depends on advantage is left to the table.
    assert_mean(&server, "ember", "Kiln Drake", 0.55 * 7.0 + 0.05 * 7.0);
    assert_mean(&server, "kiln breath", "Kiln Drake", 0.6 * 21.0 + 0.4 * 10.25);
}

#[test]
fn a_bestiary_keeps_names_and_numbers() {
    let (mut server, said) = fight("fifth", "moor.json", BESTIARY);
    assert!(said.contains("2 units") && said.contains("5 things cannot"), "{said}");
    let hag = json!({"hp": 45, "ac": 15, "wis_save": 4, "stealth": 5, "attacks": 2, "speed": 50});
    assert_arrives(&mut server, "Moor Hag, Crow Form", &hag);
    assert_arrives(&mut server, "Peat-Wisp", &json!({"hp": 1, "ac": 19}));
    assert_mean(&server, "beak", "Moor Hag, Crow Form", 0.55 * 11.0 + 0.05 * 8.0);
    assert_mean(
        &server,
        "talon",
        "Moor Hag, Crow Form",
        0.55 * (5.5 + 0.5 * 3.5 + 0.5 * 1.5) + 0.05 * 2.5,
    );
    assert_mean(&server, "frost breath", "Moor Hag, Crow Form", 0.55 * 7.0 + 0.45 * 3.25);
}

#[test]
fn what_is_converted_can_be_imported_and_exported_as_it_is() {
    for (name, text) in
        [("a.txt", BLOCKS_2014), ("b.txt", BLOCKS_2024), ("c.json", BESTIARY), ("d.csv", FOES)]
    {
        let made = pack(name, text, name.ends_with("csv").then_some("opposed"));
        assert_eq!(pack("made.toml", &made, None), made);
    }
    let (mut server, _) = fight("fifth", "moor.json", BESTIARY);
    let export = server.say("/pack export moor");
    assert_eq!(
        export.reply().unwrap().files()[0].bytes(),
        pack("moor.json", BESTIARY, None).as_bytes()
    );
}

#[test]
fn a_monster_that_cannot_be_read_is_told_why() {
    for (name, text, cause) in [
        (
            "x.txt",
            "Rat\nTiny beast\nArmor Class 10\nSpeed 20 ft.",
            "line 1 (Rat): It has no hit points",
        ),
        ("x.txt", "Armor Class 10\nHit Points 3", "line 1: Put the monster's name"),
        (
            "x.txt",
            "Rat\nAC 10\nHP 3\nSTR DEX CON INT WIS CHA\n1 2 3 4",
            "ability scores cannot be read",
        ),
        (
            "x.txt",
            "Rat\nAC 10\nHP 3\n\nRat\nAC 9\nHP 2",
            "line 5 (Rat): line 1 (Rat) has the same name",
        ),
        ("x.json", "[{\"name\": \"Rat\",\n\"hit_points\": }]", "line 2: This is not sound JSON"),
        (
            "x.json",
            r#"[{"name": "Rat", "armor_class": 9}]"#,
            "monster 1 (Rat): It has no “hit_points”",
        ),
        ("x.txt", "Rat Tiny beast Armor Class 10 Hit Points 3", "a line of its own"),
        ("x.json", "[]", "no monster"),
    ] {
        let error = convert(name, text.as_bytes(), None).unwrap_err();
        assert!(error.contains(cause), "{text}\n{error}");
    }
    assert!(
        convert("x.txt", BLOCKS_2024.as_bytes(), Some("titan")).unwrap_err().contains("for fifth")
    );
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_read_or_refused() {
    for (name, text) in [("a.txt", BLOCKS_2014), ("b.txt", BLOCKS_2024), ("d.csv", FOES)] {
        for (at, _) in text.char_indices().step_by(23) {
            if let Ok(made) = convert(name, &text.as_bytes()[..at], None) {
                assert!(
                    made.report[0].contains("unit") || made.pack == text[..at],
                    "{}",
                    made.pack
                );
            }
        }
    }
}

#[test]
fn a_large_pack_may_hold_prose_but_not_as_many_values() {
    let values = format!("name = 'x'\nsystem = 'titan'\nrules = [{}]", "0,".repeat(200_000));
    assert!(convert("x.toml", values.as_bytes(), None).unwrap_err().contains("130,000 values"));
    let prose = format!("name = 'x'\nsystem = 'titan'\n{}", "# a, b.\n".repeat(200_000));
    assert!(convert("x.toml", prose.as_bytes(), None).is_ok());
}

#[test]
fn a_bestiary_may_have_the_attacks_of_a_thousand_monsters() {
    let attack = |number: usize| {
        json!({"name": format!("Bite {number}"), "attack_bonus": 1, "damage": [{
            "damage_dice": "1d6", "damage_type": "acid",
        }]})
    };
    let monster = |number: usize| {
        let actions: Vec<Value> = (0..12).map(attack).collect();
        json!({"name": format!("Rat {number}"), "armor_class": 9, "hit_points": 2, "actions": actions})
    };
    let file = Value::from_iter((0..200).map(monster)).to_string();
    let made = convert("rats.json", file.as_bytes(), None).unwrap();
    assert_eq!(made.report[0], "rats (fifth): 2400 gear, 200 units");
}
