//! A game as the page shows it: frames of pictures and words. `app/web/types.d.ts` has the same shapes.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use boardjudge_kernel::picture::Picture;
use serde::Serialize;
use serde_json::{Value, json};

use crate::games::Hosted;

#[derive(Serialize)]
pub(crate) struct Film {
    title: String,
    game: &'static str,
    /// What the scores count.
    measure: &'static str,
    seats: Value,
    /// Diplomacy's provinces, by their codes.
    pub places: Value,
    /// Whatever frames have in common, such as the layers of their pictures, by its hash.
    pub parts: BTreeMap<String, String>,
    pub(super) frames: Vec<Frame>,
    /// The game file, from which an analysis begins.
    pub file: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Frame {
    pub name: String,
    pub step: usize,
    pub picture: Vec<String>,
    pub scores: Vec<f64>,
    pub status: String,
    pub entries: Vec<Entry>,
    /// Monopoly's players and its bank, each a part in JSON.
    pub panels: Vec<String>,
}

/// An order, or an event.
#[derive(Default, Serialize)]
pub(super) struct Entry {
    pub text: String,
    /// An order's outcome, or an event's flow.
    pub tags: Vec<String>,
    /// Whom it concerns, by their places in `seats`.
    pub seats: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
    /// The province of the ordered unit, and then of those that bore on its outcome.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<String>,
}

impl Film {
    pub(super) fn new<R: Hosted>(
        rules: &R,
        name: impl Fn(boardjudge_kernel::Seat) -> String,
    ) -> Film {
        let colours = rules.colours();
        let seat =
            |seat| json!({ "name": name(seat), "colour": colours[seat.index()].to_string() });
        Film {
            title: rules.variant_name().to_owned(),
            game: R::GAME,
            measure: R::SCORE,
            seats: rules.seats().iter().map(seat).collect(),
            places: json!({}),
            parts: BTreeMap::new(),
            frames: Vec::new(),
            file: None,
        }
    }

    /// Keeps a part once, and returns its key.
    pub(super) fn keep(&mut self, part: &str) -> String {
        let mut hasher = DefaultHasher::new();
        part.hash(&mut hasher);
        let key = format!("{:x}", hasher.finish());
        self.parts.entry(key.clone()).or_insert_with(|| part.to_owned());
        key
    }

    pub(super) fn keep_picture(&mut self, picture: &Picture) -> Vec<String> {
        picture.parts().map(|part| self.keep(&part)).collect()
    }
}

pub(super) fn scores<R: Hosted>(rules: &R, state: &R::State) -> Vec<f64> {
    rules.seats().iter().map(|seat| rules.score(state, seat)).collect()
}
