//! Sources of dice for tests.

use std::collections::BTreeMap;

use volley_dice::{Error, Expr, Fair, Report, Roll, Source};

pub fn fair() -> Fair {
    Fair::new(&[42; 32], "tests")
}

/// Gives these faces in order.
pub struct Scripted<'a>(pub std::slice::Iter<'a, u32>);

impl Source for Scripted<'_> {
    fn die(&mut self, _sides: u32) -> Result<u32, Error> {
        self.0.next().copied().ok_or_else(|| Error::custom("out of dice"))
    }
}

/// Rolls a line, which must use exactly these faces.
#[track_caller]
pub fn roll(text: &str, faces: &[u32]) -> Report {
    let mut source = Scripted(faces.iter());
    let report = Roll::parse(text).unwrap().roll(&mut source).unwrap();
    assert_eq!(source.0.len(), 0, "{text} left dice over");
    report
}

/// The chance of each total, found by rolling every sequence of faces. A sequence is given up once
/// it has more than `ways` equally likely alternatives, so the chances may add up to less than 1.
pub fn enumerate(expr: &Expr, ways: u64) -> BTreeMap<i64, f64> {
    struct Odometer {
        faces_and_sides: Vec<(u32, u32)>,
        used: usize,
        ways: u64,
        most_ways: u64,
    }
    impl Source for Odometer {
        fn die(&mut self, sides: u32) -> Result<u32, Error> {
            self.ways *= u64::from(sides);
            if self.ways > self.most_ways {
                return Err(Error::custom("too unlikely"));
            }
            if self.used == self.faces_and_sides.len() {
                self.faces_and_sides.push((1, sides));
            }
            self.used += 1;
            Ok(self.faces_and_sides[self.used - 1].0)
        }
    }

    let mut source = Odometer { faces_and_sides: Vec::new(), used: 0, ways: 1, most_ways: ways };
    let mut chances = BTreeMap::new();
    loop {
        (source.used, source.ways) = (0, 1);
        match expr.roll(&mut source) {
            Ok(rolled) => *chances.entry(rolled.total()).or_default() += 1.0 / source.ways as f64,
            Err(error) => assert_eq!(error.message(), "too unlikely"),
        }
        while source.faces_and_sides.pop_if(|(face, sides)| face == sides).is_some() {}
        match source.faces_and_sides.last_mut() {
            Some((face, _)) => *face += 1,
            None => return chances,
        }
    }
}
