//! Rulebooks: named sets of choices on the points where judges differ.

use std::{fmt, str::FromStr};

use crate::text::{excerpt, fold};

/// A set of choices on the points where rulebooks and judges differ. The rules look at the choices,
/// never at the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rulebook {
    name: &'static str,
    /// DATC 4.A.3: an army ordered to a neighbour "via convoy" walks if no whole route was ordered.
    pub(crate) land_fallback: bool,
    /// DATC 4.E.1: a convoy by a fleet that no route needs is illegal, and so is a support by a
    /// fleet that every route needs.
    pub(crate) strict_routes: bool,
    /// DATC 4.B.6: a coast named for an army in a support or a build is ignored, not refused.
    pub(crate) ignore_army_coast: bool,
    /// DATC 4.D.8: what civil disorder measures its distances from.
    pub(crate) removal_base: RemovalBase,
    /// DATC 4.D.8: the last tie-break in civil disorder.
    pub(crate) removal_ties: RemovalTies,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RemovalBase {
    OwnedCentres,
    HomeCentres,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RemovalTies {
    Name,
    OldCode,
}

impl Rulebook {
    /// The preferences of the Diplomacy Adjudicator Test Cases, version 3.2.
    pub const DATC: Rulebook = Rulebook {
        name: "datc",
        land_fallback: false,
        strict_routes: true,
        ignore_army_coast: true,
        removal_base: RemovalBase::OwnedCentres,
        removal_ties: RemovalTies::Name,
    };

    /// The choices of godip, without its defects.
    pub const GODIP: Rulebook = Rulebook {
        name: "godip",
        land_fallback: true,
        strict_routes: false,
        ignore_army_coast: false,
        removal_base: RemovalBase::HomeCentres,
        removal_ties: RemovalTies::OldCode,
    };

    /// Every rulebook that has a name.
    pub const ALL: &[Rulebook] = &[Rulebook::DATC, Rulebook::GODIP];

    /// Its name, as `--rules` takes it.
    pub fn name(&self) -> &str {
        self.name
    }
}

impl Default for Rulebook {
    fn default() -> Rulebook {
        Rulebook::DATC
    }
}

impl fmt::Display for Rulebook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A name that no rulebook has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no rulebook is called {0:?}; there are {all}", all = all_names())]
pub struct UnknownRulebook(String);

fn all_names() -> String {
    crate::text::listing(Rulebook::ALL, "and")
}

impl FromStr for Rulebook {
    type Err = UnknownRulebook;

    fn from_str(name: &str) -> Result<Rulebook, UnknownRulebook> {
        let found = Rulebook::ALL.iter().find(|rulebook| fold(rulebook.name) == fold(name));
        found.copied().ok_or_else(|| UnknownRulebook(excerpt(name)))
    }
}
