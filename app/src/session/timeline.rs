//! A game as the viewer's page shows it: an outline of the whole, and frames that are drawn on demand.

#![expect(missing_docs, reason = "a comment here is for what a name leaves open")]

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use anyhow::Result;
use boardjudge_kernel::Seat;
use boardjudge_kernel::picture::{Draw, Picture};
use schemars::JsonSchema;
use serde::Serialize;

/// Parts of this size are worth not sending twice.
const LARGE_PART_BYTES: usize = 4 << 10;

/// How a timeline is made.
#[derive(Debug, Default)]
pub struct TimelineOptions<'a> {
    /// The SVG of a designer's map.
    pub map: Option<&'a str>,
    /// Whether the game came in a request, so that the limit on a phase's orders applies.
    pub is_posted: bool,
}

/// A game as a series of frames. There is at least one.
pub trait Timeline: Send + Sync {
    fn frame_count(&self) -> usize;

    /// How many frames are drawn at least for one request. That should take a few milliseconds.
    fn least_batch(&self) -> usize;

    /// All that the page needs of the whole game at once. It draws nothing.
    fn outline(&self) -> Outline;

    fn frame(&self, index: usize, parts: &mut Parts) -> Result<Frame>;
}

impl dyn Timeline {
    /// Those of these frames that there are. The parts whose keys the page has come without their texts.
    pub fn frames(&self, indexes: Range<usize>, page_has: &[String]) -> Result<Frames> {
        let mut parts = Parts::default();
        let mut frames = Vec::new();
        for index in indexes.start..indexes.end.min(self.frame_count()) {
            frames.push(self.frame(index, &mut parts)?);
        }
        let parts =
            parts.kept.into_iter().map(|(hash, text)| Part::new(hash, text, page_has)).collect();
        Ok(Frames { first: indexes.start, frames, parts })
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Outline {
    pub title: String,
    pub game: &'static str,
    /// What the scores count.
    pub measure: &'static str,
    pub seats: Vec<SeatLabel>,
    /// The places that can be clicked, by their codes.
    pub places: BTreeMap<String, Place>,
    /// One for each frame.
    pub headings: Vec<Heading>,
    pub log: Vec<LogLine>,
    /// Each face of the Speed Die and what it means, if the game has one.
    pub speed_die: Vec<(&'static str, &'static str)>,
    /// Whether fog of war hides all of the board.
    pub is_all_hidden: bool,
    /// Whether an analysis can begin in any of its frames.
    pub can_be_analysed: bool,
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
    /// The id of each coast's shape, by the coast's code.
    pub coasts: BTreeMap<String, String>,
    pub centre: bool,
    /// The units that could stand there.
    pub units: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Heading {
    pub name: String,
    /// The step of the game's record that the frame shows.
    pub step: usize,
    pub scores: Vec<f64>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct LogLine {
    /// The index of the frame that shows it.
    pub frame: usize,
    pub text: String,
    pub kind: String,
    /// Whom it concerns, by their places in `seats`.
    pub seats: Vec<usize>,
    /// What begins here that a reader may want to jump to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landmark: Option<&'static str>,
}

/// Some frames that follow each other.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Frames {
    /// The index of the first.
    pub first: usize,
    pub frames: Vec<Frame>,
    /// Whatever they have in common, such as the layers of their pictures, is here once.
    pub parts: Vec<Part>,
}

/// A large part has a key, by which the page can say that it has the text already.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Part {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Frame {
    /// The indexes of its parts.
    pub picture: Vec<usize>,
    pub status: String,
    /// The changes that were made to the position since the frame before.
    pub edits: Vec<String>,
    pub orders: Vec<JudgedOrder>,
    /// The indexes of parts that each hold a `Panel` in JSON.
    pub panels: Vec<usize>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct JudgedOrder {
    pub text: String,
    pub outcome: Vec<String>,
    /// Who gave it, by the place in `seats`.
    pub seat: Option<usize>,
    pub explanation: String,
    /// The place of the ordered unit, and then of those that bore on its outcome.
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

impl Outline {
    /// An outline with no heading yet, whose seats have these names.
    pub fn new<R: Draw>(rules: &R, name: impl Fn(Seat) -> String) -> Outline {
        let colours = rules.colours();
        let label = |seat| SeatLabel {
            name: name(seat),
            code: rules.seat_name(seat),
            colour: colours[seat.index()].to_string(),
        };
        Outline {
            title: rules.variant_name().to_owned(),
            game: R::GAME,
            measure: R::SCORE,
            seats: rules.seats().iter().map(label).collect(),
            places: BTreeMap::new(),
            headings: Vec::new(),
            log: Vec::new(),
            speed_die: Vec::new(),
            is_all_hidden: false,
            can_be_analysed: false,
        }
    }
}

/// Texts that frames share, each kept once.
#[derive(Debug, Default)]
pub struct Parts {
    /// Each text with its hash.
    kept: Vec<(u64, String)>,
    indexes: HashMap<u64, usize>,
    last_picture: Vec<usize>,
}

impl Parts {
    /// Keeps a text, and returns its index.
    pub fn keep(&mut self, text: &str) -> usize {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        let hash = hasher.finish();
        *self.indexes.entry(hash).or_insert_with(|| {
            self.kept.push((hash, text.to_owned()));
            self.kept.len() - 1
        })
    }

    /// Keeps a picture's parts, and returns their indexes.
    pub fn keep_picture(&mut self, picture: &Picture) -> Vec<usize> {
        let mut indexes = Vec::new();
        for (place, part) in picture.parts().enumerate() {
            // Most layers are as in the last picture, and comparing is far quicker than hashing.
            let earlier = self.last_picture.get(place).copied();
            let unchanged = earlier.filter(|&index| self.kept[index].1 == *part);
            indexes.push(unchanged.unwrap_or_else(|| self.keep(&part)));
        }
        self.last_picture.clone_from(&indexes);
        indexes
    }
}

impl Part {
    fn new(hash: u64, text: String, page_has: &[String]) -> Part {
        let key = (text.len() >= LARGE_PART_BYTES).then(|| format!("{hash:x}"));
        let is_known = key.as_ref().is_some_and(|key| page_has.contains(key));
        Part { key, text: (!is_known).then_some(text) }
    }
}
