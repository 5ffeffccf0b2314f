//! The map of the field and the chart of the odds, as PNG files with alt text.
//!
//! Each picture is first laid out as a [`scene::Scene`] of plain shapes, which tests can measure,
//! and then painted. The font is embedded and the background is opaque, so a picture looks the
//! same on every host and in every Discord theme.

mod chart;
mod forecast;
mod geometry;
mod map;
mod numbers;
mod paint;
mod scene;
mod text;

pub(crate) use self::forecast::{Forecast, Prospect};
use crate::message::File;

/// The most characters that a picture's alt text holds. Discord takes 1,024.
const MAX_ALT_TEXT: usize = 1_000;

/// A finished picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Picture {
    /// The PNG file.
    pub png: Vec<u8>,
    /// What the picture shows, in at most [`MAX_ALT_TEXT`] characters.
    pub alt_text: String,
}

impl Picture {
    pub(crate) fn into_file(self, name: &str) -> File {
        File { name: name.to_owned(), bytes: self.png, alt_text: Some(self.alt_text) }
    }
}

/// What a map shows. Everything in it is drawn, so secrets must already be filtered out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Battlefield {
    /// The heading.
    pub title: String,
    /// The units, in the order in which a list should name them.
    pub markers: Vec<Marker>,
}

/// One unit on a map.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Marker {
    /// The unit's name.
    pub name: String,
    /// Whether it is on the players' side.
    pub friendly: bool,
    /// Where it stands, in metres, with y up. A unit with no position is listed under the field.
    pub position: Option<(f64, f64)>,
    /// How it is faring.
    pub health: Health,
    /// Whether it is this unit's turn.
    pub up: bool,
    /// The name and reach in metres of each weapon to draw a ring for.
    pub ranges: Vec<(String, f64)>,
}

/// What the reader may know of a unit's health.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Health {
    /// Exact figures, drawn with a bar.
    Points { left: i64, max: i64 },
    /// A word in place of a hidden unit's figures.
    Word(String),
    /// Out of the fight.
    Out,
}

/// What a chart of odds shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chart {
    /// The heading.
    pub title: String,
    /// Each result with its chance from 0 to 1, in ascending order of result.
    pub chances: Vec<(i64, f64)>,
    /// The mean result.
    pub mean: f64,
    /// The least result to highlight, and a label such as "DC 15: 55%".
    pub threshold: Option<(i64, String)>,
    /// What a result is, such as "total" or "damage".
    pub unit: String,
}

/// Draws the field. It is `None` only if the image cannot be encoded.
pub(crate) fn map(field: &Battlefield) -> Option<Picture> {
    let (scene, alt_text) = map::compose(field);
    finish(&scene, &alt_text)
}

/// Draws a bar chart. It is `None` if no result has any chance, or the image cannot be encoded.
pub(crate) fn chart(chart: &Chart) -> Option<Picture> {
    let (scene, alt_text) = chart::compose(chart)?;
    finish(&scene, &alt_text)
}

/// Draws what a simulation found. It is `None` only if the image cannot be encoded.
pub(crate) fn forecast(forecast: &Forecast) -> Option<Picture> {
    let (scene, alt_text) = forecast::compose(forecast);
    finish(&scene, &alt_text)
}

fn finish(scene: &scene::Scene, alt_text: &str) -> Option<Picture> {
    Some(Picture { png: paint::png(scene)?, alt_text: text::plain(alt_text, MAX_ALT_TEXT) })
}
