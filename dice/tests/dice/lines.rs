//! Whole lines: repeats, DCs, volleys, opposed rolls and readings.

use volley_dice::{Roll, Verdict, Winner};

use crate::sources::{fair, roll};

#[test]
fn each_roll_has_a_total() {
    let rows: [(&str, &[u32], &[i64]); 8] = [
        ("2x d8+1; d4", &[3, 5, 2], &[4, 6, 2]),
        ("3d20+1 dc 12", &[4, 11, 20], &[5, 12, 21]),
        ("2x 2d20 dc 12", &[1, 2, 3, 4], &[1, 2, 3, 4]),
        ("2d20+d4 dc 12", &[10, 1, 15, 2], &[11, 17]),
        ("2d20+1", &[4, 11], &[16]),
        ("2d20k dc 12", &[4, 11], &[11]),
        ("2d10 dc 12", &[4, 9], &[13]),
        ("2x d8 vs d4+1", &[5, 1, 2, 3], &[5, 2, 2, 4]),
    ];
    for (text, faces, totals) in rows {
        assert_eq!(roll(text, faces).totals(), totals, "{text}");
    }
}

#[test]
fn a_degree_takes_two_full_points() {
    for (face, expected) in [(11, (false, 0)), (12, (true, 0)), (13, (true, 0)), (17, (true, 2))] {
        let report = roll("d20 dc 12", &[face]);
        let Verdict::Dc { dc: 12, success, degrees, .. } = report.rows()[0].verdict() else {
            panic!()
        };
        assert_eq!((*success, *degrees), expected);
    }
}

#[test]
fn an_opposed_roll_has_a_winner_and_a_margin() {
    let rows = [([7, 2], Winner::First, 5), ([2, 3], Winner::Second, 1), ([4, 4], Winner::Tie, 0)];
    for (faces, expected_winner, expected_margin) in rows {
        let report = roll("d8 vs d8", &faces);
        let Verdict::Opposed { winner, margin, .. } = report.rows()[0].verdict() else { panic!() };
        assert_eq!((*winner, *margin), (expected_winner, expected_margin));
    }
}

#[test]
fn rows_keep_the_words_of_their_part() {
    let report = roll("Bow: 2x d8 # far off; d4", &[1, 2, 3]);
    let words: Vec<_> =
        report.rows().iter().map(|it| (it.part(), it.title(), it.comment())).collect();
    let bow = (0, Some("Bow"), Some("far off"));
    assert_eq!(words, [bow, bow, (1, None, None)]);
}

#[test]
fn doubtful_spellings_are_read_out() {
    let rows = [
        ("5d8r2", "5d8 (reroll 2 or less once)"),
        ("5d8>6", "5d8 (count the dice of 7 or more)"),
        ("5d8>20", "whether the total 5d8 is more than 20 (1 if so, else 0)"),
        ("5d8x8", "5d8 (explode on 8 again and again)"),
        ("5d8x7", "5d8 times 7"),
        ("5d8/2", "5d8 / 2, rounded down at the end"),
        ("d20cs>18", "1d20 (crit on 19 or more)"),
        ("2 5d8", "5d8, rolled 2 times"),
        ("d20 advantage", "2d20 (keep the highest 1)"),
    ];
    for (text, reading) in rows {
        let roll = Roll::parse(text).unwrap();
        assert_eq!((roll.reading().as_str(), roll.is_doubtful()), (reading, true), "{text}");
    }
    for text in ["d20+3", "4d6kh3", "d20 adv", "3d8! fire", "2x d8 # 2 arrows", "d20+1 >= 12"] {
        assert!(!Roll::parse(text).unwrap().is_doubtful(), "{text}");
    }
}

#[test]
fn words_that_changed_nothing_get_advice() {
    let rows = [
        ("4d6 drop lowest", "4d6", "4d6dl1"),
        ("2d20 keep highest", "2d20", "2d20kh1"),
        ("2d6 reroll ones", "2d6", "2d6ro1"),
        ("1d20 plus 5", "1d20", "1d20+5"),
        ("1d20 to hit +5", "1d20", "1d20+5 to hit"),
        ("1d6 fire and 2d6 cold", "1d6", "1d6[fire] + 2d6[cold]"),
        ("1d20 climb dc 15", "1d20", "1d20 dc 15"),
        ("1d20 advantage on stealth", "1d20", "1d20+5 adv"),
        ("2d6 with advantage", "2d6", "1d20+5 adv"),
    ];
    for (text, dice, advice) in rows {
        let roll = Roll::parse(text).unwrap();
        let opening = format!("{dice}, and the rest is only a comment. Its words changed nothing");
        let reading = roll.reading();
        assert!(roll.is_doubtful() && roll.same_dice(&dice.parse().unwrap()), "{text}");
        assert!(reading.starts_with(&opening) && reading.contains(advice), "{reading}");
    }
    for text in
        ["4d6 stats k3", "2d6 best 1", "2d6 damage x2", "d20 ➕ 3", "adv: d20", "d20 hit, d8"]
    {
        assert!(Roll::parse(text).unwrap().note().unwrap().spelling().is_some(), "{text}");
    }
}

#[test]
fn a_plain_comment_gets_no_note() {
    let comments = [
        "keep watch",
        "# drop lowest",
        "at goblin 2",
        "hit; goblin 2",
        "！",
        "- <@12>",
        "-# quietly",
        "vs the ogre",
        "drop the sword",
        "Max attacks",
        "to take advantage of him",
        "sword + shield",
        "under the bridge",
        "the barrels explode",
        "<@123456789012345678>",
        "<@&12> and <#34>; <@56>",
        "<:sword:123456789012345678>",
        "<a:d20:1234>",
        ":game_die:",
        "1️⃣",
        "🎲 go",
        "**big** swing",
        "*sneaks*",
        "***2nd*** try",
        "||15 is enough||",
        "~~5~~ arrows",
        "“3 of them”",
        "see https://example.org/a-1+2",
    ];
    for comment in comments {
        for dice in ["2d6", "d20+5", "4d6kh3"] {
            let text = format!("{dice} {comment}");
            let roll = Roll::parse(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert!(roll.note().is_none() && roll.same_dice(&dice.parse().unwrap()), "{text}");
        }
    }
}

#[test]
fn secret_counts_at_either_end_of_a_title_a_label_or_a_comment() {
    let parse = |text| Roll::parse_with(text, &|name| (name == "spy").then(|| "d20 secret".into()));
    for text in [
        "secret d20",
        "Secret: d20",
        "(secret) d20",
        "Listen: secret d20",
        "d20 secret perception",
        "d20 perception, SECRET!",
        "d20 # in secret",
        "d20 (secret) perception",
        "d20 [secret] perception",
        "d20 **secret**",
        "d20 perception secret <@1>",
        "d20 secert",
        "d20 _secret_",
        "d20 ｓｅｃｒｅｔ",
        "d20 dc 12 secret",
        "d4 dagger + d6 sneak secret",
        "d6; d20 secret",
        "1 + spy # overheard",
    ] {
        assert!(parse(text).unwrap().is_secret(), "{text}");
    }
    for text in
        ["d20 keep a secret", "d20 (the secret)", "d20 find secret doors", "d20 find secrets"]
    {
        assert!(!parse(text).unwrap().is_secret(), "{text}");
    }
}

#[test]
fn rolling_under_has_degrees_and_exact_odds() {
    let rows = [
        ("d100 under 45", 45, (true, 0), 0.45),
        ("d100 under 45%", 46, (false, 0), 0.45),
        ("d% under 40+5 climb", 26, (true, 1), 0.45),
        ("d100 under 45", 25, (true, 2), 0.45),
        ("d20+1 under 12", 4, (true, 3), 0.55),
        ("d20 under 0", 1, (false, 0), 0.0),
    ];
    for (text, face, expected, chance) in rows {
        let report = roll(text, &[face]);
        let Verdict::Under { success, degrees, .. } = report.rows()[0].verdict() else { panic!() };
        assert_eq!((*success, *degrees), expected, "{text}");
        let odds = Roll::parse(text).unwrap().odds(&mut fair()).unwrap();
        assert!((odds[0].success().unwrap() - chance).abs() < 1e-12, "{text}");
    }
}

#[test]
fn a_closing_advantage_is_adv() {
    let rows = [
        ("1d20+5 advantage", "1d20+5 adv"),
        ("d20 + 5 With Advantage", "d20+5 adv"),
        ("d20 disadvantage # dark; d6", "d20 dis # dark; d6"),
        ("d20 dc 12 with disadvantage", "d20 dis dc 12"),
        ("d20 vs d20+1 advantage", "d20 vs d20+1 adv"),
        ("d20 adv advantage", "d20 adv # advantage"),
    ];
    let canonical = |text| Roll::parse(text).unwrap().to_string();
    for (text, short) in rows {
        assert_eq!(canonical(text), canonical(short), "{text}");
    }
}

#[test]
fn a_long_reading_is_cut_short() {
    let reading = Roll::parse(&"4d8r2!k3;".repeat(50)).unwrap().reading();
    assert_eq!((reading.chars().count(), reading.ends_with('…')), (300, true));
    let reading = Roll::parse(&"4d8r2 drop lowest;".repeat(50)).unwrap().reading();
    assert_eq!((reading.chars().count(), reading.ends_with("2d20kh1")), (300, true));
}

#[test]
fn same_dice_ignores_words_and_spelling() {
    let same = |a: &str, b: &str| Roll::parse(a).unwrap().same_dice(&Roll::parse(b).unwrap());
    assert!(same("d%", "Luck: 1d100[mine] please"));
    assert!(same("d20+2 adv", "(2d20k + 2)"));
    assert!(same("3d8r e8 s", "3d8!ro<2"));
    for other in ["d100+1", "2x d100", "d100 dc 5", "2d100", "d100; d100"] {
        assert!(!same("d100", other), "{other}");
    }
}
