//! A variant's own words for seasons, years and units. They change nothing in the rules.

use serde::Deserialize;

use super::Variant;
use crate::Season;

#[derive(Debug, Default)]
#[expect(dead_code, reason = "nothing shows them yet")]
pub(crate) struct Names {
    /// An empty name shows no season.
    pub seasons: Vec<(Season, String)>,
    pub years: Option<Years>,
    pub army: Option<String>,
    pub fleet: Option<String>,
}

/// How years are shown.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "nothing shows them yet")]
pub(crate) struct Years {
    /// What is shown for the year of the first phase, by default that year itself.
    pub first: Option<u32>,
    #[serde(default)]
    pub count_down: bool,
    /// What follows the number, such as `BC`.
    pub era: Option<String>,
}

impl Variant {
    #[expect(dead_code, reason = "nothing shows them yet")]
    pub(crate) fn names(&self) -> &Names {
        &self.data.names
    }
}
