//! The shape of a variant file, as `docs/variants.md` describes it. Names are borrowed from the
//! text, so that a fault in one can be traced to its line.

use serde::Deserialize;

use crate::formats::Text;
use crate::{Entries, Terrain};

/// The format that this release writes and reads.
pub(super) const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct VariantFile<'a> {
    pub format: u32,
    pub name: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    pub designer: Option<String>,
    pub extends: Option<Text<'a>>,
    pub first_phase: Option<Text<'a>>,
    pub victory: Option<Victory>,
    pub build_sites: Option<BuildSites>,
    pub powers: Option<Vec<PowerEntry<'a>>>,
    pub provinces: Option<Vec<ProvinceEntry<'a>>>,
    pub borders: Option<Borders<'a>>,
}

impl<'a> VariantFile<'a> {
    /// Takes from `base` each part of the game that this file leaves out.
    pub fn inherit(self, base: VariantFile<'a>) -> VariantFile<'a> {
        VariantFile {
            extends: base.extends,
            first_phase: self.first_phase.or(base.first_phase),
            victory: self.victory.or(base.victory),
            build_sites: self.build_sites.or(base.build_sites),
            powers: self.powers.or(base.powers),
            provinces: self.provinces.or(base.provinces),
            borders: self.borders.or(base.borders),
            ..self
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct PowerEntry<'a> {
    pub name: Text<'a>,
    pub adjective: Option<Text<'a>>,
    #[serde(default)]
    pub aliases: Vec<Text<'a>>,
    pub homes: Vec<Text<'a>>,
    pub units: Vec<Text<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct ProvinceEntry<'a> {
    pub code: Text<'a>,
    pub name: Text<'a>,
    pub terrain: Terrain,
    #[serde(default)]
    pub centre: bool,
    #[serde(default)]
    pub coasts: Vec<Text<'a>>,
    pub old_code: Option<Text<'a>>,
    #[serde(default)]
    pub aliases: Vec<Text<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct Borders<'a> {
    pub army: Entries<Vec<Text<'a>>, Text<'a>>,
    pub fleet: Entries<Vec<Text<'a>>, Text<'a>>,
    pub both: Entries<Vec<Text<'a>>, Text<'a>>,
}

/// Where a power may build, given that it owns the centre and finds it vacant.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(crate) enum BuildSites {
    #[default]
    OwnHome,
    AnyHome,
    AnyOwned,
}

/// What a sole leader needs to win.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Victory {
    pub centres: u16,
    pub shrinking_lead: Option<ShrinkingLead>,
}

/// A lead over the runner-up that also wins: `lead` in `in_year`, and one less each year after.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ShrinkingLead {
    pub lead: u16,
    pub in_year: u32,
}
