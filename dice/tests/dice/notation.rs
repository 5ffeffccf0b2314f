//! What each spelling means, shown by its canonical form.

use volley_dice::{Expr, Roll};

#[track_caller]
fn check(rows: &[(&str, &[&str])]) {
    for (canonical, spellings) in rows {
        for text in spellings.iter().chain([canonical]) {
            let roll = Roll::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(roll.to_string(), *canonical, "{text}");
        }
    }
}

#[test]
fn dice() {
    check(&[
        ("1d12", &["d12", "D12", " 1d12 ", "01d012", "1 d12", "(3-2)d(3*4)"]),
        ("2d100", &["2d%"]),
        ("3dF", &["3df", "3DF"]),
        ("(1d3)d(1d8 + 1)", &["(d3)d(d8+1)"]),
        ("10d1 + (2 + 1)", &["[[10d1+[[2+1]]]]"]),
        ("2d8", &["[[5/2]]d8", "(5/2)d8", "max(1,2)d8"]),
    ]);
}

#[test]
fn other_keyboards() {
    check(&[
        ("3d20", &["3w20", "3W20", "3к20", "3Д20", "3k20", "３ｄ２０", "٣d٢٠"]),
        ("1d20 + 1d6", &["W20+w6", "к20 ＋ д6", "k20+1k6"]),
        ("(2d6 + 3) * 1.5; 1d4[fire]", &["（２Ｄ６＋３）＊１．５；ｄ４［fire］"]),
        ("Bow: 1d100", &["Bow：d00", "(Bow) 1d00", "Bow: w%"]),
        ("4dF + 1", &["4dFate+1", "4dfudge + 1"]),
        ("4d6dl1 + 2", &["4d6-L+2", "4d6 - l + 2", "4d6-lowest+2"]),
        ("4d6dh2", &["4d6-H2"]),
        ("2d20kh1 + 5 dc 12", &["adv 1d20+5 dc 12", "Advantage d20+5 dc 12"]),
        ("Hide: 2d20kl1", &["Hide: dis d20"]),
        ("1d6; 1d8 + 1; 100d4", &["d6, d8+1, 100d4", "d6，d8+1 ,100d4"]),
        ("1d20 # 2w6", &["d20 2w6"]),
        ("W20: 1d20 + 1", &["W20:d20+1"]),
    ]);
}

#[test]
fn words_between_dice_are_labels() {
    check(&[
        ("1d4[dagger] + 1d6[sneak]", &["1d4 dagger + 1d6 sneak", "d4 (dagger) +d6 (sneak)"]),
        ("1d8 + 3[off-hand axe] + 2d6[fire] # hot", &["d8+3 off-hand axe + 2d6 fire # hot"]),
        ("1d8[axe] + 3[str] + 1d6[fire] + 1", &["d8 axe + 3 str + d6 fire + 1"]),
        ("2d20kh1[hit] + 1d4[bless] dc 15", &["d20 hit + d4 bless adv dc 15"]),
        ("1d20 # to hit - 2 goblins left", &["1d20 to hit - 2 goblins left"]),
        ("1d20 # one more d20", &["1d20 one more d20"]),
        ("1d20 dc 15 # then + 1d4", &["1d20 dc 15 then + 1d4"]),
    ]);
}

#[test]
fn pools_added_together_are_all_counted() {
    check(&[
        ("7d6cs>=4 + 1d6cs>=4", &["7d6 t4 + 1d6 t4", "7d6>=4 + 1d6>=4"]),
        ("1d6cs>=4 + 7d6cs>=4", &["1d6 t4 + 7d6 t4", "1d6>=4+7d6>=4"]),
        ("1d6 + 1d6 >= 4", &["1d6+1d6 t4"]),
    ]);
}

#[test]
fn keeping_and_dropping() {
    check(&[
        ("5d8kh2", &["5d8k2", "5d8 K2", "5d8 kh2"]),
        ("5d8kh1", &["5d8k", "5d8kh", "5d8 kh"]),
        ("5d8dl1", &["5d8d1", "5d8d", "5d8dl", "5d8pl1", "5d8v1", "5d8 d1"]),
        ("5d8dh2", &["5d8ph2"]),
        ("5d8kl3dl1", &["5d8 kl3 d1"]),
        ("2d20kh1 + 7", &["d20+7 adv", "d20 ADV + 7"]),
        ("1d4 + 2d20ro1kl1", &["d4+d20r dis"]),
        ("2d20kh1 - 2d20kl1", &["(d20 adv) - (d20 dis)"]),
    ]);
}

#[test]
fn explosions() {
    check(&[
        ("3d8!", &["3d8x", "3d8e", "3d8e8", "3d8x8", "3d8 x8", "3d8ie", "3d8 ie8", "3d8!>7"]),
        ("3d8!7", &["3d8e7", "3d8x=7", "3d8!=7"]),
        ("3d8!>=7", &["3d8ie7", "3d8!>6", "3d8x>=7", "3d8 !≥7"]),
        ("3d8!1!", &["3d8e8e1"]),
        ("3d8xo", &["3d8xo8"]),
        ("3d8ra", &["3d8ra8"]),
        ("3d8!!", &["3d8 !!"]),
        ("3d8!p>=7", &["3d8!p>6"]),
        ("3d8!dl1", &["3d8!pl1", "3d8xd1"]),
        ("3d8! + 2", &["3d8x+2"]),
    ]);
}

#[test]
fn x_multiplies_unless_it_can_only_explode() {
    check(&[
        ("3d8 * 7", &["3d8x7", "3d8 x7", "3d8 x 7", "3d8×7"]),
        ("3d8 * 8", &["3d8 x 8", "3d8×8"]),
        ("3d8 * 8.5", &["3d8x8.5"]),
        ("3d8 * 1d4", &["3d8x1d4", "3d8xd4", "3d8 x (d4)"]),
        ("2 * 3d8", &["2 x 3d8"]),
        ("2 * 3", &["2x3", "2x 3"]),
    ]);
}

#[test]
fn rerolls_and_clamps() {
    check(&[
        ("2d8ro1", &["2d8r", "2d8ro", "2d8r1", "2d8r<2", "2d8 r"]),
        ("2d8ro<=3", &["2d8r3", "2d8ro<4"]),
        ("2d8ro3", &["2d8r=3"]),
        ("2d8ro2ro5", &["2d8r2r5", "2d8 r5 r2"]),
        ("2d8rr1", &["2d8rr", "2d8ir", "2d8ir1"]),
        ("2d8rr<=3", &["2d8ir3"]),
        ("2d8rr2rr3", &["2d8ir2ir3"]),
        ("2d8min3max7", &["2d8mi3ma7", "2d8 max7 min3"]),
    ]);
}

#[test]
fn modifiers_apply_in_a_fixed_order() {
    check(&[("6d8ro1!min3kh4cs>=6sd", &["6d8 sd t6 k4 mi3 e8 r1", "6d8k4mi3!r1>=6sd"])]);
}

#[test]
fn counts() {
    check(&[
        ("7d8cs>=6", &["7d8>=6", "7d8>5", "7d8t6", "7d8 t6", "7d8cs>5", "7d8>= 6"]),
        ("7d8cs=8", &["7d8=8", "7d8==8", "7d8cs8", "7d8cs"]),
        ("7d8cs>=6f<=2", &["7d8>5f<3", "7d8 f2 t6", "7d8cs>=6df<=2"]),
        ("7d8cs>=6 + 1", &["7d8>=6+1", "7d8 t6 +1"]),
        ("7d8cf<=2", &["7d8cf<3"]),
        ("3d8!!cs>=12", &["3d8!!8>=12"]),
        ("1d20t12", &["d20 t12"]),
        ("1d20cs>=12f<=1", &["d20>=12f1"]),
        ("1d20cs>=19cf<=2 + 3", &["d20cs>18cf<3+3"]),
    ]);
}

#[test]
fn tests_of_the_total() {
    check(&[
        ("7d8 >= 6", &["7d8 >=6", "(7d8)>=6", "7d8 ≥ 6"]),
        ("7d8 >= 30", &["7d8>=30"]),
        ("2d8 > 1d6", &["2d8>d6"]),
        ("1d8 >= 6", &["d8>=6"]),
        ("1d8 != 6", &["d8 ≠ 6"]),
        ("3 + 2d20kh1 >= 12", &["3+2d20kh>=12"]),
        ("1d20 + 2 >= 12", &["d20+2>=12", "d20+2 t12"]),
        ("1d20 + 1d4 >= 12", &["d20+d4 t12"]),
    ]);
}

#[test]
fn groups() {
    check(&[
        ("{1d8, 2d4}kh1", &["(d8,2d4)k", "{d8,2d4} kh"]),
        ("{1d8, 2d4}cs>4f<=2", &["{d8,2d4}>4f2"]),
        ("{2d8 + 2d4}kh3", &["{2d8+2d4}k3"]),
        ("{2d8 + 2d4}kh3 + 1", &["{2d8+1+2d4}k3"]),
        ("{3d8!!}cs>9", &["{3d8!!}>9"]),
        ("{3d8}dl1", &["(3d8)dl1"]),
        ("1d20 + 2 > 12", &["{d20+2}>12"]),
    ]);
}

#[test]
fn arithmetic() {
    check(&[
        ("1d8 - 2", &["d8−2", "d8\u{a0}–\u{a0}2", "((d8)-(2))"]),
        ("1d8 / 2 // 3 % 4", &["d8÷2//3%4"]),
        ("-(1d8 + 1) * 0.25", &["-(d8+1)*.250"]),
        ("1d8 - (1d4 - 1)", &["d8-(d4-1)"]),
        ("1d8 + -2", &["--d8+-2"]),
        ("min(floor(1d8 / 2), abs(-3))", &["MIN(Floor (d8/2),abs(-3))"]),
    ]);
}

#[test]
fn repeats_titles_and_comments() {
    check(&[
        ("3x 2d8", &["3#2d8", "3 2d8", "3x2d8", "3 # 2d8"]),
        ("1d8; 2x 1d4", &["d8;2#d4;"]),
        ("Arrow 2: 1d8", &["Arrow 2:d8", "(Arrow 2) d8"]),
        ("2nd shot: 1d8", &["(2nd shot) d8"]),
        (
            "1d8 # it hurts",
            &["d8 it hurts", "d8, it hurts", "d8#it hurts", "d8 ! it hurts", "d8 : it hurts"],
        ),
        ("4 # 3+", &["4 ! 3+"]),
        ("1d8 # one; two", &["d8 one; two"]),
        ("1d8 # one; 1d4 # two", &["d8 one; d4 two"]),
        ("1d8kh1[a; b] + 2[c, d]", &["d8 [a; b]k + 2[c][ d ]"]),
        ("1d20 dc 12", &["d20 DC12", "d20 dc: 12", "d20 vs dc 12", "d20 dc 8+4"]),
        ("2d20kh1 dc 12", &["d20 adv dc 12", "d20 dc 12 adv"]),
        ("1d20 vs 2d20kl1 # shove", &["d20 vs. d20 dis shove"]),
    ]);
}

#[test]
fn words_that_start_like_notation_are_comments() {
    let words = [
        "dex",
        "red",
        "fire",
        "sad",
        "disguise",
        "advance",
        "keep",
        "x-ray",
        "e-mail",
        "max damage",
        "v ogre",
        "vs ogre",
        "dc check",
        "round 2",
        "3rd try",
        "(sneaking)",
        "d'oh",
        "élan",
        "🎲",
    ];
    for word in words {
        for dice in ["4d8", "4d8 + 1"] {
            let roll = Roll::parse(&format!("{dice} {word}")).unwrap();
            assert_eq!(roll.to_string(), format!("{dice} # {word}"));
        }
    }
}

#[test]
fn an_expr_is_one_number() {
    assert_eq!("2d8[fire] - 1".parse::<Expr>().unwrap().to_string(), "2d8[fire] - 1");
    assert_eq!(Expr::parse("-7"), Ok(Expr::constant(-7)));
    assert_eq!(Expr::parse("3d4"), Ok(Expr::dice(3, 4)));
    assert!(!Expr::parse("1-5").unwrap().has_dice());
    for text in ["", "2#d8", "d8; d8", "d8 dc 3", "d8 vs d8", "d8 fire", "Hit: d8", "d8 # hit"] {
        assert!(Expr::parse(text).is_err(), "{text}");
    }
}
