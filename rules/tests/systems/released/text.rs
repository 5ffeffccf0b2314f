//! Lines, names, ids and refusals.

use volley_dice::{Expr, Fair};
use volley_rules::{
    Fit, Line, MemberId, Names, Refusal, Span, Timestamp, Tone, UnitId, Viewer, counted, fold,
};

use super::words;

#[test]
fn a_line_is_built_of_spans() {
    let line = Line::new().text(1).strong('b').faint("c").code("d").good("e").bad("f");
    let line = line.span(Span::Struck("g".into())).then("h").then(String::from("i"));
    let spans = [
        Span::Plain("1".into()),
        Span::Strong("b".into()),
        Span::Faint("c".into()),
        Span::Code("d".into()),
        Span::Good("e".into()),
        Span::Bad("f".into()),
        Span::Struck("g".into()),
        Span::Plain("hi".into()),
    ];
    assert_eq!(line.show(&Viewer::Public), spans);
    assert_eq!(Line::join(["a", "b"].map(Line::from), ", "), Line::from("a, b"));
    assert_eq!(Line::from(Span::Channel("7".into())).show(&Viewer::Gm)[0].words(), None);

    let rolled = Expr::parse("1d1+41").unwrap().roll(&mut Fair::new(&[0; 32], "")).unwrap();
    assert!(words(&[Line::from(&rolled)], &Viewer::Public).contains("41"));
}

#[test]
fn a_secret_is_for_its_keeper_and_the_gms() {
    let (ann, bob) = (MemberId::new("ann"), MemberId::new(String::from("bob")));
    let line = [Line::default().secret(Some(&ann), "secret".into(), "cover".into())];
    for (viewer, shown) in [
        (Viewer::Public, "cover"),
        (Viewer::Player(bob), "cover"),
        (Viewer::Player(ann.clone()), "secret"),
        (Viewer::Gm, "secret"),
    ] {
        assert_eq!(words(&line, &viewer), shown);
        assert_eq!(viewer.shares(Some(&ann)), shown == "secret");
    }
}

#[test]
fn names_match_loosely() {
    let mut names = Names::new("unit");
    names.add(1, "Big Zoë", "#1");
    names.add(2, "Big Zed", "#2");
    assert_eq!(names.iter().next(), Some((&1, "Big Zoë", "#1")));
    assert_eq!(names.best("big zoe"), Some((Fit::Exact, vec![1])));
    assert_eq!(names.best("big"), Some((Fit::Word, vec![1, 2])));
    assert_eq!(names.best("ze"), Some((Fit::Prefix, vec![2])));
    assert!(Fit::Prefix < Fit::Word && Fit::Word < Fit::Exact);
    assert_eq!(names.pick_preferring("big", |unit| *unit == 2), Ok(2));

    let doubt = names.pick("big").unwrap_err();
    assert_eq!(doubt.candidates().map(|(typed, all)| (typed, all.len())), Some(("big", 2)));
    assert!(names.unknown("dragon").to_string().contains("dragon"));
    assert_eq!(Names::of_words("colour", ["red", "green"]).pick("gr"), Ok("green"));
    assert_eq!(fold("  Big-ZOË! "), "big zoe");
    assert_eq!([counted(1, "die"), counted("2", "die")], ["1 die", "2 dice"]);
}

#[test]
fn a_refusal_displays_no_secret() {
    let reason = Line::from("It has ").secret(None, "3".into(), "less".into());
    let refusal = Refusal::new(reason.clone()).with_example("/rest");
    assert_eq!((refusal.reason(), refusal.examples()), (&reason, &["/rest".to_owned()][..]));
    assert_eq!(refusal.to_string(), "It has less");
    assert_eq!(Refusal::from(volley_dice::Error::custom("No.")).to_string(), "No.");
}

#[test]
fn ids_and_tones_keep_their_order() {
    assert_eq!((MemberId::new("7").as_str(), &UnitId::new(3).to_string()[..]), ("7", "#3"));
    assert!(UnitId::new(2) < UnitId::new(10));
    assert_eq!(Timestamp::from_seconds(5).plus(2).seconds(), 7);
    let tones =
        [Tone::Neutral, Tone::Failure, Tone::Success, Tone::Fumble, Tone::Crit, Tone::Refusal];
    assert!(tones.is_sorted() && tones[0] == Tone::default());
}
