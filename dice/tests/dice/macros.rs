//! Saved rolls.

use volley_dice::{Error, Roll};

fn parse(text: &str) -> Result<Roll, Error> {
    Roll::parse_with(text, &|name| {
        let saved = match name {
            "stab" => "2d6+1",
            "hit" => "Sword: d20+4 # slashing",
            "both" => "hit + stab",
            "stats" => "6x 4d6k3",
            "climb" => "d20+2 dc 12",
            "turn" => "hit; stab",
            "dex" => "3",
            "w20" | "l" => "7",
            "größe" => "d4",
            "ping" => "pong+1",
            "pong" => "ping",
            "broken" => "d6+",
            _ if name.starts_with("deep") => return Some(format!("{name}_")),
            _ if name.starts_with("wide") && name.len() < 10 => {
                return Some(format!("{name}_+").repeat(9) + "1");
            }
            _ if name.starts_with("wide") => "1",
            _ => return None,
        };
        Some(saved.to_owned())
    })
}

#[test]
fn a_name_stands_for_its_roll_in_brackets() {
    let rows = [
        ("STAB+2", "2d6 + 1 + 2"),
        ("stab*2", "(2d6 + 1) * 2"),
        ("2 x stab", "2 * (2d6 + 1)"),
        ("d20-stab[sly]", "1d20 - (2d6 + 1)[sly]"),
        ("d20+dex dex save", "1d20 + 3 # dex save"),
        ("(dex)d6", "3d6"),
        ("Größe", "1d4"),
        ("w20 + 4d6-L", "7 + 4d6 - 7"),
        ("stab axe + stab", "(2d6 + 1)[axe] + (2d6 + 1)"),
        ("both", "Sword: 1d20 + 4 + (2d6 + 1) # slashing"),
        ("2x stab", "2x 2d6 + 1"),
        ("hit adv dc 15", "Sword: 2d20kh1 + 4 dc 15 # slashing"),
        ("Axe: hit # chopping", "Axe: 1d20 + 4 # chopping"),
        ("hit: d8", "hit: 1d8"),
        ("stab : from behind", "2d6 + 1 # from behind"),
        ("stab vs stab", "2d6 + 1 vs 2d6 + 1"),
    ];
    for (text, canonical) in rows {
        assert_eq!(parse(text).unwrap().to_string(), canonical, "{text}");
    }
}

#[test]
fn a_saved_line_works_alone() {
    let rows = [
        ("stats", "6x 4d6kh3"),
        ("2x stats", "12x 4d6kh3"),
        ("climb dis", "2d20kl1 + 2 dc 12"),
        ("climb with advantage", "2d20kh1 + 2 dc 12"),
        ("climb dc 20", "1d20 + 2 dc 20"),
        ("turn; d4", "Sword: 1d20 + 4 # slashing; 2d6 + 1; 1d4"),
    ];
    for (text, canonical) in rows {
        assert_eq!(parse(text).unwrap().to_string(), canonical, "{text}");
    }
}

#[test]
fn a_refusal_points_at_the_name() {
    let rows = [
        ("stats+1", "stats", "stand alone"),
        ("1+climb", "climb", "stand alone"),
        ("d4+ping", "ping", "uses itself"),
        ("d4+broken", "broken", "In the saved roll “broken”"),
        ("d4+stub", "stub", "not a number, dice or a saved roll"),
        ("stub+2", "stub", "not a number, dice or a saved roll"),
        ("deep", "deep", "8 levels"),
        ("wide", "wide", "4,000 characters"),
        ("20x stats", "20", "100 times"),
    ];
    for (text, place, cause) in rows {
        let error = parse(text).unwrap_err();
        assert_eq!(&text[error.span().unwrap()], place, "{text}");
        assert!(error.message().contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_name_cannot_be_notation() {
    for name in ["stab", "Fire_Bolt2", "dex", "dflame", "k", "w20", "größe", "maxim"] {
        assert!(Roll::is_macro_name(name), "{name}");
    }
    for name in
        ["", "2nd", "_a", "a b", "a+b", "d20", "d6x", "dF", "dfkh", "ADV", "dc12", "floor", "x"]
    {
        assert!(!Roll::is_macro_name(name), "{name}");
    }
}
