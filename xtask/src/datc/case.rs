//! The cases in `testdata/datc`, as `testdata/README.md` describes them.

use std::{collections::BTreeMap, fs::File, io::Read};

use anyhow::{Context, Result};
use boardjudge_diplomacy::{DiagnosticKind, Phase, Setup, Tag};
use flate2::read::GzDecoder;
use serde::{Deserialize, de::DeserializeOwned};

use crate::workspace::root;

pub type ByPower<T = Vec<String>> = BTreeMap<String, T>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub id: String,
    #[serde(default)]
    pub name: String,
    pub units: ByPower,
    #[serde(default)]
    pub centres: ByPower,
    pub steps: Vec<Step>,
    #[serde(default)]
    pub alternatives: Vec<Alternative>,
}

/// What the case's orders give under each of these other rulebooks.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Alternative {
    pub rulebooks: Vec<String>,
    /// Options on top of the rulebook, written as in a variant file's `rules`.
    #[serde(default)]
    pub rules: String,
    /// The expected boards. The orders are those of the case's own steps.
    pub steps: Vec<Step>,
}

/// The orders of one phase, and the board after it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub phase: Phase,
    #[serde(default)]
    pub orders: Vec<WrittenOrder>,
    pub units: ByPower,
    #[serde(default)]
    pub dislodged: ByPower<BTreeMap<String, Vec<String>>>,
    #[serde(default)]
    pub destroyed: ByPower,
    #[serde(default)]
    pub built: ByPower,
    #[serde(default)]
    pub disbanded: ByPower,
    #[serde(default)]
    pub removed: ByPower,
    pub centres: Option<ByPower>,
    pub winner: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenOrder {
    pub power: String,
    pub short: String,
    pub text: Option<String>,
    pub tags: Option<Vec<Tag>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spelling {
    pub text: String,
    pub means: Meaning,
    pub power: String,
    pub phase: Phase,
    pub units: ByPower,
    #[serde(default)]
    pub centres: ByPower,
}

#[derive(Debug, PartialEq, Deserialize)]
pub enum Meaning {
    Order(String),
    Refused(DiagnosticKind),
}

pub fn load<T: DeserializeOwned>(name: &str) -> Result<Vec<T>> {
    let read = || -> Result<_> {
        let file = File::open(root().join("testdata/datc").join(name))?;
        let reader: Box<dyn Read> =
            if name.ends_with(".gz") { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
        Ok(ron::from_str(&std::io::read_to_string(reader)?)?)
    };
    read().with_context(|| format!("testdata/datc/{name}"))
}

pub fn setup(phase: Phase, units: &ByPower, centres: &ByPower) -> Setup {
    let mut setup = Setup::default();
    setup.phase = Some(phase);
    setup.units = Some(units.clone().into_iter().collect());
    setup.centers = Some(centres.clone().into_iter().collect());
    setup
}
