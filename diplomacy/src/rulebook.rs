//! Rulebooks: named sets of choices on the points where judges differ.

use std::{fmt, str::FromStr};

use serde::Deserialize;

use crate::text::{UnknownName, find_named};

/// Declares each option once: as a field of a rulebook, and as a setting in a variant file.
macro_rules! options {
    ($($(#[$doc:meta])* $option:ident: $choice:ty,)*) => {
        /// A set of choices on the points where rulebooks and judges differ. The rules look at the
        /// choices, never at the name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Rulebook {
            name: &'static str,
            $($(#[$doc])* pub(crate) $option: $choice,)*
        }

        /// The options that a variant sets, whichever rulebook it is played under.
        #[derive(Clone, Copy, Debug, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct Settings {
            $($option: Option<$choice>,)*
        }

        impl Settings {
            /// These settings, with those of `base` for the options that are not set.
            pub fn over(self, base: Settings) -> Settings {
                Settings { $($option: self.$option.or(base.$option),)* }
            }

            pub fn applied_to(self, rulebook: Rulebook) -> Rulebook {
                Rulebook { $($option: self.$option.unwrap_or(rulebook.$option),)* ..rulebook }
            }
        }
    };
}

// The numbers are sections of the DATC.
options! {
    /// 4.A.1: losing a fleet on any one route stops a convoy, though another route holds.
    one_broken_route_stops: bool,
    /// 4.A.2: the supports that a convoyed army never cuts. Szykman's rule settles what remains.
    uncut_supports: UncutSupports,
    /// 4.A.3: when an army that could walk goes by sea.
    by_sea: BySea,
    /// 4.A.3: when an army that was to go by sea walks after all.
    land_fallback: LandFallback,
    /// 4.A.4: a convoyed attack comes from its last fleet, not from the army's province.
    brannan: bool,
    /// 4.A.5: a unit may retreat to where a convoyed attacker came from.
    retreat_to_convoy_origin: bool,
    /// 4.A.7: a dislodged unit can still keep others out of its attacker's origin, unless the two
    /// met head to head.
    dislodged_prevents: bool,
    /// 4.B.4: a support that names a coast is good for that coast only.
    support_coast_matters: bool,
    /// 4.B.6: a coast named for an army in a support or a build is ignored, not refused.
    ignore_army_coast: bool,
    /// 4.D.8: what civil disorder measures its distances from.
    removal_base: RemovalBase,
    /// 4.D.8: a fleet's distance counts only moves that it could make.
    removal_fleets_sail: bool,
    /// Distances are measured from the centres to the unit, which matters on one-way borders.
    removal_outwards: bool,
    /// 4.D.8: at equal distances fleets go before armies.
    removal_fleets_first: bool,
    /// 4.D.8: the last tie-break.
    removal_ties: RemovalTies,
    /// 4.E.1: a convoy by a fleet that no route needs is illegal, and so is a support by a fleet
    /// that every route needs.
    strict_routes: bool,
    /// The units of a neutral power that is not rebuilt follow whatever orders they are given.
    neutrals_obey: bool,
    /// A power wins once no other player has a centre or a unit.
    last_survivor_wins: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum UncutSupports {
    Nothing,
    /// For an attack on any of its own convoying fleets.
    AgainstOwnFleets,
    /// For an attack on a fleet that all its routes need.
    AgainstNeededFleets,
    /// For anything in a sea with a convoying fleet.
    InConvoyingSeas,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum BySea {
    /// If it says "via convoy".
    Stated,
    /// Also if its own power orders a fleet to convoy it.
    Intended,
    /// Only if the unit in its destination moves the opposite way.
    Swapping,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum LandFallback {
    Never,
    /// If it says "via convoy" but no whole route is ordered.
    ViaWithoutRoute,
    /// If no whole route is ordered, whatever showed that it meant to go by sea.
    WithoutRoute,
    /// Whenever its convoy fails.
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum RemovalBase {
    OwnedCentres,
    HomeCentres,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum RemovalTies {
    Name,
    Code,
    OldCode,
}

impl Rulebook {
    /// The preferences of the Diplomacy Adjudicator Test Cases, version 3.2.
    pub const DATC: Rulebook = Rulebook {
        name: "datc",
        one_broken_route_stops: false,
        uncut_supports: UncutSupports::Nothing,
        by_sea: BySea::Intended,
        land_fallback: LandFallback::Never,
        brannan: false,
        retreat_to_convoy_origin: true,
        dislodged_prevents: true,
        support_coast_matters: true,
        ignore_army_coast: true,
        removal_base: RemovalBase::OwnedCentres,
        removal_fleets_sail: false,
        removal_outwards: false,
        removal_fleets_first: true,
        removal_ties: RemovalTies::Name,
        strict_routes: true,
        neutrals_obey: false,
        last_survivor_wins: false,
    };

    /// The rulebook of 1971, as the DATC reads it.
    pub const EDITION_1971: Rulebook = Rulebook {
        name: "1971",
        one_broken_route_stops: true,
        uncut_supports: UncutSupports::AgainstOwnFleets,
        by_sea: BySea::Swapping,
        land_fallback: LandFallback::Always,
        ..Rulebook::EDITION_2000
    };

    /// The rulebook of 1982.
    pub const EDITION_1982: Rulebook = Rulebook {
        name: "1982",
        uncut_supports: UncutSupports::InConvoyingSeas,
        ..Rulebook::EDITION_2000
    };

    /// The rulebook of 2000.
    pub const EDITION_2000: Rulebook =
        Rulebook { name: "2000", removal_base: RemovalBase::HomeCentres, ..Rulebook::EDITION_2023 };

    /// The rulebook of 2023.
    pub const EDITION_2023: Rulebook = Rulebook {
        name: "2023",
        uncut_supports: UncutSupports::AgainstNeededFleets,
        ..Rulebook::DATC
    };

    /// The Diplomacy Players Technical Guide.
    pub const DPTG: Rulebook = Rulebook {
        name: "dptg",
        by_sea: BySea::Stated,
        removal_base: RemovalBase::HomeCentres,
        removal_fleets_sail: true,
        ..Rulebook::DATC
    };

    /// The choices of godip, without its defects.
    pub const GODIP: Rulebook = Rulebook {
        name: "godip",
        land_fallback: LandFallback::ViaWithoutRoute,
        ignore_army_coast: false,
        removal_base: RemovalBase::HomeCentres,
        removal_ties: RemovalTies::OldCode,
        strict_routes: false,
        neutrals_obey: true,
        ..Rulebook::DATC
    };

    /// The choices of webDiplomacy.
    pub const WEBDIPLOMACY: Rulebook = Rulebook {
        name: "webdiplomacy",
        by_sea: BySea::Stated,
        land_fallback: LandFallback::WithoutRoute,
        support_coast_matters: false,
        removal_fleets_first: false,
        ..Rulebook::DATC
    };

    /// The choices of vDiplomacy, without its defects.
    pub const VDIPLOMACY: Rulebook = Rulebook {
        name: "vdiplomacy",
        land_fallback: LandFallback::WithoutRoute,
        support_coast_matters: false,
        removal_outwards: true,
        last_survivor_wins: true,
        ..Rulebook::DPTG
    };

    /// The choices of the Python package `diplomacy`, without its defects.
    pub const PYTHON_DIPLOMACY: Rulebook = Rulebook {
        name: "python-diplomacy",
        land_fallback: LandFallback::WithoutRoute,
        support_coast_matters: false,
        removal_base: RemovalBase::HomeCentres,
        removal_fleets_sail: true,
        removal_ties: RemovalTies::Code,
        ..Rulebook::DATC
    };

    /// Every rulebook that has a name.
    pub const ALL: &[Rulebook] = &[
        Rulebook::DATC,
        Rulebook::EDITION_1971,
        Rulebook::EDITION_1982,
        Rulebook::EDITION_2000,
        Rulebook::EDITION_2023,
        Rulebook::DPTG,
        Rulebook::GODIP,
        Rulebook::WEBDIPLOMACY,
        Rulebook::VDIPLOMACY,
        Rulebook::PYTHON_DIPLOMACY,
    ];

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

impl FromStr for Rulebook {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Rulebook, UnknownName> {
        find_named(Rulebook::ALL, "rulebook", name)
    }
}
