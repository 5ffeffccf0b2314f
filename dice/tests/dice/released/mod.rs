//! Every public item of release 0.1.0, used as a program built on it would. Only add to this.

#![allow(deprecated, clippy::type_complexity)]

mod signatures;

use volley_dice::{
    Distribution, Error, Expr, Fair, Mark, Roll, Source, Verdict, Winner, commitment,
};

/// A source of one's own, which gives these faces and then fails.
struct Faces(std::vec::IntoIter<u32>);

fn faces(faces: &[u32]) -> Faces {
    Faces(Vec::from(faces).into_iter())
}

impl Source for Faces {
    fn die(&mut self, _sides: u32) -> Result<u32, Error> {
        self.0.next().ok_or_else(|| Error::custom("no more"))
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn a_source_may_fail_and_may_have_its_own_fudge_dice() {
    struct Pluses;
    impl Source for Pluses {
        fn die(&mut self, _: u32) -> Result<u32, Error> {
            Ok(1)
        }
        fn fudge(&mut self) -> Result<i32, Error> {
            Ok(1)
        }
    }
    let fate = Expr::parse("4dF").unwrap();
    assert_eq!(fate.roll(&mut Pluses).unwrap().total(), 4);
    assert_eq!(faces(&[1]).fudge(), Ok(-1));

    let error = fate.roll(&mut faces(&[])).unwrap_err();
    assert_eq!((error.message(), error.span()), ("no more", None));
    assert_eq!(error.to_string(), "no more");
    assert_eq!(error, Error::custom(String::from("no more")));
}

#[test]
fn an_error_has_a_place_and_suggestions() {
    let error = Roll::parse("1d20 5").unwrap_err();
    assert!(error.span().is_some_and(|span| span.end <= 6));
    assert_eq!(error.suggestions(), ["1d20+5"]);
}

#[test]
fn fair_dice_never_change() {
    let mut fair = Fair::new(&[7; 32], "first roll");
    let mut copy = fair.clone();
    let rolled = [20, 6, 100, 1_000_000].map(|sides| fair.die(sides).unwrap());
    assert_eq!(rolled, [11, 2, 45, 718_701]);
    assert_eq!(copy.die(20), Ok(rolled[0]));
    let hash = "66687aadf862bd776c8fc18b8e9f8e20089714856ee233b3902a591d0d5f2925";
    assert_eq!(commitment(&[0; 32]), hash);
}

#[test]
fn expressions() {
    let expr: Expr = "2d20kh1 + 3".parse().unwrap();
    assert_eq!(Expr::parse(&expr.to_string()), Ok(expr.clone()));
    assert!(expr.has_dice() && !Expr::constant(4).has_dice());
    assert_eq!(Expr::dice(2, 6).roll(&mut faces(&[3, 4])).unwrap().total(), 7);

    let rolled = expr.roll(&mut faces(&[20, 1])).unwrap();
    assert_eq!((rolled.total(), rolled.expr()), (23, &expr));
    assert!(rolled.crit() && !rolled.fumble() && rolled.to_string().contains("20"));

    let mut marks = Vec::new();
    let rolled = Expr::parse("4d20kh3[fire]").unwrap().roll(&mut faces(&[20, 1, 1, 9])).unwrap();
    rolled.write(&mut |mark, _piece| marks.push(mark));
    for mark in [Mark::Plain, Mark::Die, Mark::Dropped, Mark::Crit, Mark::Fumble, Mark::Label] {
        assert!(marks.contains(&mark), "{mark:?}");
    }
}

#[test]
fn lines() {
    let roll: Roll = "Aim: 1d20+5 dc 12 # uphill".parse().unwrap();
    assert_eq!(Roll::parse(&roll.to_string()).map(|it| it.same_dice(&roll)), Ok(true));
    assert!(!roll.is_doubtful() && !roll.reading().is_empty());
    assert!(Roll::is_macro_name("sneak") && !Roll::is_macro_name("d20"));
    let saved = Roll::parse_with("sneak+1", &|name| (name == "sneak").then(|| "1d6".into()));
    assert_eq!(saved.unwrap().roll(&mut faces(&[4])).unwrap().totals(), [5]);

    let report = roll.roll(&mut faces(&[11])).unwrap();
    let row = &report.rows()[0];
    assert_eq!((row.part(), row.title(), row.comment()), (0, Some("Aim"), Some("uphill")));
    assert_eq!(row.rolled().total(), 16);
    assert!(matches!(row.verdict(), Verdict::Dc { dc: 12, success: true, degrees: 2, .. }));

    let report = Roll::parse("1d6; 1d6 vs 1d6").unwrap().roll(&mut faces(&[1, 2, 5])).unwrap();
    assert_eq!(report.rows()[0].verdict(), &Verdict::None);
    let Verdict::Opposed { opponent, winner, margin, .. } = report.rows()[1].verdict() else {
        panic!("{report:?}");
    };
    assert_eq!((opponent.total(), *margin), (5, 3_u64));
    match winner {
        Winner::Second => {}
        Winner::First | Winner::Tie => panic!("{report:?}"),
    }
}

#[test]
fn distributions() {
    let d4 = Expr::dice(1, 4).odds().unwrap();
    assert_near(d4.mean(), 2.5);
    assert_near(d4.at_least(4), 0.25);
    assert_eq!((d4.min(), d4.max(), d4.percentile(0.6)), (Some(1), Some(4), 3));
    assert_eq!((d4.samples(), d4.margin(), d4.chance_margin()), (None, None, None));

    let coin = Distribution::from_chances([(2, 5.0), (1, 5.0)]);
    assert_eq!(coin.chances().collect::<Vec<(i64, f64)>>(), [(1, 0.5), (2, 0.5)]);
    let contest = d4.contest(&coin);
    assert_near(contest.win(), 0.625);
    assert_near(contest.tie(), 0.25);
    assert_near(contest.lose(), 0.125);
}

#[test]
fn the_odds_of_a_line() {
    let odds = Roll::parse("Guns: 2d20 dc 11; 1d2 vs 1d2").unwrap().odds(&mut faces(&[])).unwrap();
    let [volley, duel] = &odds[..] else { panic!("{odds:?}") };
    assert_eq!((volley.title(), volley.dc()), (Some("Guns"), Some(11)));
    assert_eq!(volley.expr().odds().unwrap().max(), volley.distribution().max());
    assert_near(volley.success().unwrap(), 0.5);
    assert_near(volley.successes().unwrap()[2], 0.25);
    assert_near(duel.opponent().unwrap().mean(), 1.5);
    assert_near(duel.contest().unwrap().tie(), 0.5);
}
