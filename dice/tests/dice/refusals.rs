//! Each refusal points at the place, names the cause and offers what works.

use volley_dice::{Expr, Roll};

use crate::sources::{Scripted, fair};

/// Rows of the text, the part of it at fault, some of the message, and the suggestions.
#[track_caller]
fn check(rows: &[(&str, &str, &str, &[&str])]) {
    for (text, place, cause, suggestions) in rows {
        let error = Roll::parse(text).expect_err(text);
        assert_eq!(&text[error.span().unwrap()], *place, "{text}");
        assert!(error.message().contains(cause), "{text}: {error}");
        assert_eq!(error.suggestions(), *suggestions, "{text}");
    }
}

#[test]
fn something_is_missing() {
    check(&[
        ("", "", "No dice", &[]),
        ("atc", "atc", "No dice", &[]),
        ("climb up", "climb up", "No dice", &[]),
        ("3#arrows", "3#arrows", "No dice", &[]),
        ("3 arrows", "3 arrows", "No dice", &[]),
        ("climb d20", "climb ", "title", &["climb: d20"]),
        ("[[d20 hit]]", "[[", "only dice and numbers", &["d20 hit"]),
        ("3d", "d", "sides is missing", &[]),
        ("3 d 8", "d", "sides is missing", &["3d8"]),
        ("d8 −", "−", "should follow", &["d8"]),
        ("d8 - poison", "poison", "not a number", &[]),
        ("d20 + str", "str", "Type the number, or save a roll of that name", &[]),
        ("d8 3", "3", "operator", &["d8+3"]),
        ("2(d8)", "(", "operator", &["2*(d8)", "2+(d8)"]),
        ("d8 dc", "dc", "roll against", &[]),
        ("floor d8", "floor", "brackets", &[]),
    ]);
}

#[test]
fn brackets_do_not_match() {
    check(&[
        ("2*(d8+1", "(", "never closed", &["2*(d8+1)", "2*d8+1"]),
        ("{d8, d4)", "{", "never closed", &["{d8, d4}"]),
        ("d8)", ")", "closes nothing", &["d8"]),
        ("d8[acid", "[", "never closed", &["d8[acid]"]),
        ("(d8 acid)", "acid", "label", &["(d8 [acid])"]),
    ]);
}

#[test]
fn unknown_text_touches_the_dice() {
    check(&[
        ("1d1O", "O", "letter", &["1d10"]),
        ("d8dex", "dex", "not a modifier", &["d8 dex"]),
        ("d20+1adv", "adv", "not a modifier", &["d20+1 adv"]),
        ("4d8b1", "b1", "not a modifier", &[]),
        ("4d8sf<3", "sf", "not a modifier", &[]),
        ("4d8k>3", "k", "by rank", &[]),
        ("4d8mih2", "mih2", "plain number", &["4d8mi2"]),
        ("d8 + @str.mod", "@str.mod", "sheet", &[]),
        ("2d8.5", ".5", "whole number", &[]),
        ("4d8+1 k3", "k3", "right after its dice", &["4d8k3+1"]),
        ("{d8, d4}!", "!", "group", &[]),
    ]);
}

#[test]
fn there_are_two_likely_meanings() {
    check(&[
        ("3 d8", "3 d8", "several rolls", &["3x d8", "3d8"]),
        ("4d8^2", "^", "power", &["4d8kh2"]),
        ("{4d8+2}>7", "{4d8+2}>7", "each die", &["4d8>=5", "4d8 + 2 > 7"]),
        ("(2d8+d4)k2", "(2d8+d4)k2", "Braces", &["{2d8 + 1d4}k2"]),
        ("2d4r4", "r4", "every face", &["2d4r=4"]),
        ("4d8cs>6cf1", "cf1", "second count", &["4d8cs>6df1"]),
        ("d8, 4", ",", "both have dice", &[]),
        ("d8*1,5", ",", "comma", &["d8*1.5"]),
        ("7k4", "k4", "right after its dice", &[]),
        ("d8 > 2 > 1", ">", "second comparison", &[]),
        ("3d8 adv", "adv", "single d20", &["{3d8, 3d8}kh1"]),
        ("d20 adv dis", "dis", "one adv", &[]),
        ("d20 vs d20 dc 9", "dc 9", "one dc, under or vs", &[]),
        ("d20 dc d8", "d8", "plain number", &["d20 vs d8"]),
    ]);
}

#[test]
fn no_offer_has_another_meaning() {
    for text in [
        "2d6&3",
        "2d6)3",
        "2d6²",
        "d6+√4",
        "2d20l",
        "d6o",
        "d6+2)*3",
        "2d6[fire + 3",
        "+5 to hit d20",
        "3d8 adv dc 12",
        "2d6+d4+1 k1",
        "4d6kj",
    ] {
        assert_eq!(Roll::parse(text).expect_err(text).suggestions(), [""; 0], "{text}");
    }
}

#[test]
fn a_number_has_commas() {
    check(&[
        ("1,000d6", ",", "without commas", &["1000d6"]),
        ("d1,000,000+2", ",", "without commas", &["d1000000+2"]),
        ("2,000d6", ",", "without commas", &[]),
    ]);
}

#[test]
fn it_cannot_be_rolled() {
    check(&[
        ("2d0", "0", "at least 1 side", &[]),
        ("2d-8", "-8", "negative", &[]),
        ("d(d4-1)", "(d4-1)", "at least 1 side", &[]),
        ("(d4-3)d8", "(d4-3)", "negative", &[]),
        ("d8/0", "0", "zero", &[]),
        ("d8 % dF", "dF", "zero", &[]),
        ("1/(d4!-999)", "(d4!-999)", "zero", &[]),
        ("d4!>0", "!>0", "never ends", &[]),
        ("d(d4)!", "!", "never ends", &[]),
        ("d2rr1rr2", "rr2", "never ends", &[]),
        ("d8mi5ma4", "ma4", "above the maximum", &[]),
        ("0x d8", "0", "at least once", &[]),
    ]);
}

#[test]
fn each_limit_is_reached_but_not_passed() {
    let nested = |levels: usize| format!("{}d8{}", "(".repeat(levels), ")".repeat(levels));
    let long = |characters: usize| format!("d8 {}", "é".repeat(characters - 3));
    let rows: [(&str, &str, &str); 9] = [
        ("1000d8", "1001d8", "1,000 dice"),
        ("500d8+500d4", "500d8+501d4", "1,000 dice"),
        ("(d900)d8", "(d1001)d8", "1,000 dice"),
        ("d1000000", "d1000001", "1,000,000 sides"),
        ("100x d8", "101x d8", "100 times"),
        ("10x 1000d8", "10x 1000d8; d8", "10,000 dice"),
        (&nested(32), &nested(33), "32 levels"),
        (&long(1000), &long(1001), "1,000 characters"),
        ("9223372036854775799+d8", "9223372036854775800+d8", "too large"),
    ];
    for (allowed, refused, cause) in rows {
        Roll::parse(allowed).unwrap().roll(&mut fair()).unwrap();
        assert!(Roll::parse(refused).unwrap_err().message().contains(cause), "{refused}");
    }
}

#[test]
fn explosions_and_rerolls_count_toward_the_limit() {
    for text in ["d2!", "d2rr2"] {
        let error = Expr::parse(text).unwrap().roll(&mut Scripted([2; 10_001].iter())).unwrap_err();
        assert!(error.message().contains("10,000 dice"), "{text}");
    }
}

#[test]
fn dice_built_in_code_meet_the_same_limits() {
    for expr in [Expr::dice(1, 0), Expr::dice(u32::MAX, 6), Expr::dice(1, u32::MAX)] {
        assert!(expr.roll(&mut fair()).is_err() && expr.odds().is_err(), "{expr}");
    }
}

#[test]
fn a_source_cannot_give_a_face_that_the_die_lacks() {
    for (text, face) in [("d8", 9), ("d8", 0), ("dF", 4)] {
        let error = Expr::parse(text).unwrap().roll(&mut Scripted([face].iter())).unwrap_err();
        assert!(error.message().contains("cannot show"), "{text}");
    }
}
