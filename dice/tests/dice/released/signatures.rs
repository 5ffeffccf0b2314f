//! Each type's traits and each function's type, as rustdoc listed them. Compiling is the test.
//!
//! A function that takes or gives an `impl Trait` has no type to write, so it is only called.

use std::fmt::{Debug, Display};
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use volley_dice::{
    Contest, Distribution, Error, Expr, Fair, Mark, Odds, Report, Roll, Rolled, Row, Source,
    Verdict, Winner, commitment,
};

trait Plain: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Plain for T {}

macro_rules! implements {
    ($($type:ty: [$($bounds:tt)+],)+) => {
        $(const _: fn() = {
            fn check<T: $($bounds)+>() {}
            check::<$type>
        };)+
    };
}

macro_rules! signatures {
    ($($function:path: $type:ty,)+) => {
        $(const _: $type = $function;)+
    };
}

implements! {
    Contest: [Plain + PartialEq + Copy],
    Distribution: [Plain + Clone + PartialEq],
    Error: [Plain + Clone + std::error::Error + Eq],
    Expr: [Plain + Clone + Display + FromStr<Err = Error> + PartialEq],
    Fair: [Plain + Clone + Source],
    Mark: [Plain + Copy + Eq],
    Odds: [Plain + Clone + PartialEq],
    Report: [Plain + Clone + PartialEq],
    Roll: [Plain + Clone + Display + FromStr<Err = Error> + PartialEq],
    Rolled: [Plain + Clone + Display + PartialEq],
    Row: [Plain + Clone + PartialEq],
    Verdict: [Plain + Clone + PartialEq],
    Winner: [Plain + Copy + Eq],
}

signatures! {
    Contest::win: fn(Contest) -> f64,
    Contest::tie: fn(Contest) -> f64,
    Contest::lose: fn(Contest) -> f64,
    Distribution::mean: fn(&Distribution) -> f64,
    Distribution::min: fn(&Distribution) -> Option<i64>,
    Distribution::max: fn(&Distribution) -> Option<i64>,
    Distribution::percentile: fn(&Distribution, f64) -> i64,
    Distribution::at_least: fn(&Distribution, i64) -> f64,
    Distribution::contest: fn(&Distribution, &Distribution) -> Contest,
    Distribution::samples: fn(&Distribution) -> Option<usize>,
    Distribution::margin: fn(&Distribution) -> Option<f64>,
    Distribution::chance_margin: fn(&Distribution) -> Option<f64>,
    Error::message: fn(&Error) -> &str,
    Error::span: fn(&Error) -> Option<Range<usize>>,
    Error::suggestions: fn(&Error) -> &[String],
    Expr::parse: fn(&str) -> Result<Expr, Error>,
    Expr::constant: fn(i64) -> Expr,
    Expr::dice: fn(u32, u32) -> Expr,
    Expr::has_dice: fn(&Expr) -> bool,
    Expr::roll: fn(&Expr, &mut dyn Source) -> Result<Rolled, Error>,
    Expr::odds: fn(&Expr) -> Result<Distribution, Error>,
    Fair::new: fn(&[u8; 32], &str) -> Fair,
    Odds::title: fn(&Odds) -> Option<&str>,
    Odds::expr: fn(&Odds) -> &Expr,
    Odds::distribution: fn(&Odds) -> &Distribution,
    Odds::dc: fn(&Odds) -> Option<i64>,
    Odds::success: fn(&Odds) -> Option<f64>,
    Odds::successes: fn(&Odds) -> Option<Vec<f64>>,
    Odds::opponent: fn(&Odds) -> Option<&Distribution>,
    Odds::contest: fn(&Odds) -> Option<Contest>,
    Report::rows: fn(&Report) -> &[Row],
    Report::totals: fn(&Report) -> Vec<i64>,
    Roll::parse: fn(&str) -> Result<Roll, Error>,
    Roll::parse_with: fn(&str, &dyn Fn(&str) -> Option<String>) -> Result<Roll, Error>,
    Roll::is_macro_name: fn(&str) -> bool,
    Roll::reading: fn(&Roll) -> String,
    Roll::is_doubtful: fn(&Roll) -> bool,
    Roll::same_dice: fn(&Roll, &Roll) -> bool,
    Roll::roll: fn(&Roll, &mut dyn Source) -> Result<Report, Error>,
    Roll::odds: fn(&Roll, &mut dyn Source) -> Result<Vec<Odds>, Error>,
    Rolled::total: fn(&Rolled) -> i64,
    Rolled::expr: fn(&Rolled) -> &Expr,
    Rolled::crit: fn(&Rolled) -> bool,
    Rolled::fumble: fn(&Rolled) -> bool,
    Rolled::write: fn(&Rolled, &mut dyn FnMut(Mark, &str)),
    Row::part: fn(&Row) -> usize,
    Row::title: fn(&Row) -> Option<&str>,
    Row::comment: fn(&Row) -> Option<&str>,
    Row::rolled: fn(&Row) -> &Rolled,
    Row::verdict: fn(&Row) -> &Verdict,
    commitment: fn(&[u8; 32]) -> String,
}
