//! Totals and working, for known dice.

use volley_dice::Mark;

use crate::sources::roll;

#[track_caller]
fn check(rows: &[(&str, &[u32], i64, &str)]) {
    for (text, faces, total, working) in rows {
        let report = roll(text, faces);
        let rolled = report.rows()[0].rolled();
        assert_eq!((rolled.total(), rolled.to_string().as_str()), (*total, *working), "{text}");
    }
}

#[test]
fn every_die_is_shown() {
    check(&[
        ("4d6k3+2", &[5, 4, 3, 1], 14, "4d6kh3 [5, 4, 3, ~1~] + 2"),
        ("4d6dh1dl1", &[2, 6, 1, 4], 6, "4d6dh1dl1 [2, ~6~, ~1~, 4]"),
        ("3dF", &[1, 2, 3], 0, "3dF [-1, 0, 1]"),
        ("0d8", &[], 0, "0d8 []"),
        ("(d4)d(d8)", &[2, 3, 1, 3], 4, "(1d4 [2])d(1d8 [3]) [1, 3]"),
        ("3d8sd[acid]", &[2, 8, 5], 15, "3d8sd [8, 5, 2] [acid]"),
        ("3d8mi3ma6", &[1, 4, 8], 13, "3d8min3max6 [1→3, 4, 8→6]"),
        ("4d8t6f1", &[6, 1, 3, 8], 1, "4d8cs>=6f<=1 [6✓, 1✗, 3, 8✓]"),
    ]);
}

#[test]
fn a_pool_takes_its_dice_then_rerolls_then_explosions() {
    check(&[
        ("2d6r", &[1, 4, 1], 5, "2d6ro1 [~1~, 1, 4]"),
        ("2d6rr", &[1, 4, 1, 2], 6, "2d6rr1 [~1~, ~1~, 2, 4]"),
        ("2d6!", &[6, 3, 6, 2], 17, "2d6! [6!, 6!, 2, 3]"),
        ("2d6!r", &[6, 1, 2, 1], 9, "2d6ro1! [6!, 1, ~1~, 2]"),
        ("2d6xo", &[6, 6, 6, 1], 19, "2d6xo [6!, 6, 6!, 1]"),
        ("2d6ra", &[6, 6, 6], 18, "2d6ra [6!, 6, 6]"),
        ("d6!p", &[6, 6, 1], 11, "1d6!p [6!, 6!→5, 1→0]"),
        ("2d6!k1", &[6, 5, 2], 6, "2d6!kh1 [6!, ~2~, ~5~]"),
        ("2d6!!k1", &[6, 5, 2], 8, "2d6!!kh1 [6!+2→8, ~5~]"),
        ("2d6!!kl1s", &[6, 5, 2], 5, "2d6!!kl1sa [5, ~6!~+~2→8~]"),
    ]);
}

#[test]
fn groups_work_on_totals_or_on_dice() {
    check(&[
        ("{2d4, d8, 3}k1", &[4, 3, 6], 7, "{2d4 [4, 3], 1d8 [~6~], ~3~}kh1"),
        ("{2d4, d8}>6", &[4, 3, 6], 1, "{2d4 [4, 3]✓, 1d8 [6]}cs>6"),
        ("{2d4+d8}k2", &[4, 3, 6], 10, "{2d4 [4, ~3~] + 1d8 [6]}kh2"),
    ]);
}

#[test]
fn arithmetic_is_exact_and_rounds_down_once() {
    check(&[
        ("d4/3*3", &[1], 1, "1d4 [1] / 3 × 3"),
        ("d4/2+d4/2", &[1, 3], 2, "1d4 [1] / 2 + 1d4 [3] / 2"),
        ("d4//2+d4//2", &[1, 3], 1, "1d4 [1] // 2 + 1d4 [3] // 2"),
        ("-d4/2", &[3], -2, "-1d4 [3] / 2"),
        ("-d4%3", &[1], 2, "-1d4 [1] % 3"),
        ("0.1+0.2 = 0.3", &[], 1, "0.1 + 0.2 = 0.3"),
        ("round(2.5)+round(-2.5)", &[], 1, "round(2.5) + round(-2.5)"),
    ]);
}

#[test]
fn only_a_kept_natural_d20_is_a_crit_or_a_fumble() {
    let rows: [(&str, &[u32], (bool, bool)); 9] = [
        ("d20", &[20], (true, false)),
        ("d20+19", &[1], (false, true)),
        ("d20 adv", &[1, 20], (true, false)),
        ("d20r", &[1, 7], (false, false)),
        ("d20mi20", &[7], (false, false)),
        ("{d20, 10}k", &[1], (false, false)),
        ("d100", &[20], (false, false)),
        ("d20cs>18", &[19], (true, false)),
        ("d20cf<3", &[2], (false, true)),
    ];
    for (text, faces, expected) in rows {
        let report = roll(text, faces);
        let rolled = report.rows()[0].rolled();
        assert_eq!((rolled.crit(), rolled.fumble()), expected, "{text}");
    }
}

#[test]
fn pieces_carry_their_marks() {
    let mut marked = Vec::new();
    roll("3d20k2[*aim*]", &[20, 3, 9]).rows()[0].rolled().write(&mut |mark, text| {
        if mark != Mark::Plain {
            marked.push((mark, text.to_owned()));
        }
    });
    let expected =
        [(Mark::Crit, "20"), (Mark::Dropped, "3"), (Mark::Die, "9"), (Mark::Label, "*aim*")];
    assert_eq!(marked, expected.map(|(mark, text)| (mark, text.to_owned())));
}
