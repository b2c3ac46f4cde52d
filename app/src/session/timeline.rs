//! A game as the viewer's page shows it: frames of pictures and words.

#![expect(missing_docs, reason = "a comment here is for what a name leaves open")]

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use boardjudge_kernel::Seat;
use boardjudge_kernel::picture::{Draw, Picture};
use schemars::JsonSchema;
use serde::Serialize;

/// How a timeline is made.
#[derive(Debug, Default)]
pub struct TimelineOptions<'a> {
    /// The SVG of a designer's map.
    pub map: Option<&'a str>,
    /// The first step that gets a frame.
    pub since: usize,
    /// Whether the game came in a request, so that the limit on a phase's orders applies.
    pub is_posted: bool,
    /// Whether the page has a service, and so can begin an analysis from a copy of the game.
    pub is_served: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Timeline {
    pub title: String,
    pub game: &'static str,
    /// What the scores count.
    pub measure: &'static str,
    pub seats: Vec<SeatLabel>,
    /// The places that can be clicked, by their codes.
    pub places: BTreeMap<String, Place>,
    /// Whatever frames have in common, such as the layers of their pictures, by its hash.
    pub parts: BTreeMap<String, String>,
    pub frames: Vec<Frame>,
    /// The game file, from which an analysis begins.
    pub file: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Seat")]
pub struct SeatLabel {
    pub name: String,
    /// Its name in JSON.
    pub code: String,
    pub colour: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Place {
    pub name: String,
    /// The id of its shape in the pictures.
    pub shape: String,
    pub centre: bool,
    /// The units that could stand there.
    pub units: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Frame {
    pub name: String,
    pub step: usize,
    /// The keys of its parts.
    pub picture: Vec<String>,
    pub scores: Vec<f64>,
    pub status: String,
    pub entries: Vec<Entry>,
    /// The keys of parts that each hold a `Panel` in JSON.
    pub panels: Vec<String>,
}

/// An order, or an event.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Entry {
    pub text: String,
    /// An order's outcome, or an event's flow.
    pub tags: Vec<String>,
    /// Whom it concerns, by their places in `seats`.
    pub seats: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
    /// The place of the ordered unit, and then of those that bore on its outcome.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<String>,
}

/// What a player or the bank holds.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Panel {
    pub heading: String,
    pub summary: String,
    /// Each has a label and a text.
    pub rows: Vec<(String, String)>,
}

impl Timeline {
    /// A timeline with no frame yet, whose seats have these names.
    pub fn new<R: Draw>(rules: &R, name: impl Fn(Seat) -> String) -> Timeline {
        let colours = rules.colours();
        let label = |seat| SeatLabel {
            name: name(seat),
            code: rules.seat_name(seat),
            colour: colours[seat.index()].to_string(),
        };
        Timeline {
            title: rules.variant_name().to_owned(),
            game: R::GAME,
            measure: R::SCORE,
            seats: rules.seats().iter().map(label).collect(),
            places: BTreeMap::new(),
            parts: BTreeMap::new(),
            frames: Vec::new(),
            file: None,
        }
    }

    /// Keeps a part once, and returns its key.
    pub fn keep(&mut self, part: &str) -> String {
        let mut hasher = DefaultHasher::new();
        part.hash(&mut hasher);
        let key = format!("{:x}", hasher.finish());
        self.parts.entry(key.clone()).or_insert_with(|| part.to_owned());
        key
    }

    /// Keeps a picture's parts, and returns their keys.
    pub fn keep_picture(&mut self, picture: &Picture) -> Vec<String> {
        picture.parts().map(|part| self.keep(&part)).collect()
    }
}
