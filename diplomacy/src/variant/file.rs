//! The shape of a variant file, as `docs/variants.md` describes it, and how one extends another.
//! Names are borrowed from the text, so that a fault in one can be traced to its line.

use std::collections::HashSet;

use boardjudge_kernel::text::fold;
use boardjudge_kernel::variant::{Format, Sources, Text};
use boardjudge_kernel::{Entries, Notation, Seat};
use serde::Deserialize;

use super::entries::{
    NamedCondition, OwnershipEntry, RestrictionEntry, SiteEntry, StrengthEntry, SupplyEntry,
    UnitNames, Ways,
};
use super::load::listed;
use super::names::Years;
use super::sight::Sight;
use super::{Variant, changes, reshape};
use crate::phase::Calendar;
use crate::rulebook::Settings;
use crate::text::without_coast;
use crate::{Province, Season, Terrain};

pub(super) struct Diplomacy;

impl Format for Diplomacy {
    type File<'a> = VariantFile<'a>;

    const GAME: &'static str = <Variant as Notation>::GAME;
    const VERSION: u32 = 1;

    fn header<'f>(file: &'f VariantFile<'_>) -> (u32, Option<&'f str>) {
        (file.format, file.extends.as_deref())
    }

    fn built_in(name: &str) -> Option<&'static str> {
        super::built_in::text(name)
    }

    fn is_reserved(name: &str) -> bool {
        super::built_in::is_reserved_stem(name)
    }
}

/// A variant's own file, merged with all those that it extends.
pub(super) fn merged<'a>(sources: &'a Sources) -> Option<VariantFile<'a>> {
    let mut merged: Option<VariantFile> = None;
    for file in sources.files::<Diplomacy>() {
        let mut file = file?;
        file.check_size(sources)?;
        if let Some(base) = merged {
            file = file.over(base, sources);
            file.check_size(sources)?;
        }
        merged = Some(file);
    }
    merged
}

type Names<'a> = Vec<Text<'a>>;
pub(super) type BorderTable<'a> = Entries<Names<'a>, Text<'a>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct VariantFile<'a> {
    pub format: u32,
    pub name: Text<'a>,
    #[serde(default)]
    pub aliases: Names<'a>,
    pub designer: Option<Text<'a>>,
    pub adapter: Option<Text<'a>>,
    pub description: Option<Text<'a>>,
    pub special_rules: Option<Names<'a>>,
    pub extends: Option<Text<'a>>,
    pub map: Option<Text<'a>>,
    pub first_phase: Option<Text<'a>>,
    pub calendar: Option<Calendar>,
    pub victory: Option<Ways<'a>>,
    pub build_sites: Option<BuildSites>,
    pub opening_builds: Option<bool>,
    pub rulebook: Option<Text<'a>>,
    #[serde(default)]
    pub rules: Settings,
    #[serde(default)]
    pub remove: Removals<'a>,
    #[serde(default)]
    pub powers: Vec<PowerEntry<'a>>,
    #[serde(default)]
    pub provinces: Vec<ProvinceEntry<'a>>,
    #[serde(default)]
    pub borders: Borders<'a>,
    #[serde(default)]
    pub one_way: Borders<'a>,
    #[serde(default)]
    pub restrictions: Vec<RestrictionEntry<'a>>,
    pub transform: Option<NamedCondition<'a>>,
    pub sight: Option<Sight>,
    #[serde(default)]
    pub sites: Vec<SiteEntry<'a>>,
    #[serde(default)]
    pub supply: Vec<SupplyEntry<'a>>,
    #[serde(default)]
    pub ownership: Vec<OwnershipEntry<'a>>,
    pub homes_fixed_after: Option<Text<'a>>,
    #[serde(default)]
    pub strength: Vec<StrengthEntry<'a>>,
    pub season_names: Option<Entries<Text<'a>, Season>>,
    pub unit_names: Option<UnitNames<'a>>,
    pub years: Option<Years>,
}

/// Declares an entry with a key. Any other field that it leaves out is inherited from the entry with
/// the same key in the extended file.
macro_rules! entry {
    ($entry:ident by $key:ident { $($field:ident: $type:ty,)* }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
        pub(super) struct $entry<'a> {
            pub $key: Text<'a>,
            $(pub $field: Option<$type>,)*
        }

        impl<'a> $entry<'a> {
            /// Changes the entries of `base` that have the same key, and adds the others.
            fn merge(mut base: Vec<Self>, changes: Vec<Self>) -> Vec<Self> {
                let mut unchanged: Vec<_> = base.iter().map(|old| Some(fold(&old.$key))).collect();
                for change in changes {
                    // A second change of one entry is appended, and later reported as a duplicate.
                    let key = Some(fold(&change.$key));
                    match unchanged.iter().position(|old| *old == key) {
                        Some(index) => {
                            let old = &mut base[index];
                            $(old.$field = change.$field.or(old.$field.take());)*
                            old.$key = change.$key;
                            unchanged[index] = None;
                        }
                        None => base.push(change),
                    }
                }
                base
            }
        }
    };
}

entry!(PowerEntry by name {
    adjective: Text<'a>,
    tag: Text<'a>,
    aliases: Names<'a>,
    colour: Text<'a>,
    homes: Names<'a>,
    owns: Names<'a>,
    units: Names<'a>,
    also_builds_in: Names<'a>,
    territory: Names<'a>,
    default_builds: Names<'a>,
    removals_from: Names<'a>,
    orders: Names<'a>,
    neutral: bool,
    rebuilds: bool,
});

entry!(ProvinceEntry by code {
    name: Text<'a>,
    terrain: Terrain,
    centre: bool,
    coasts: Names<'a>,
    old_code: Text<'a>,
    sort_name: Text<'a>,
    aliases: Names<'a>,
    at: (f32, f32),
    coasts_at: Vec<(f32, f32)>,
});

impl<'a> PowerEntry<'a> {
    pub fn names(&self) -> impl Iterator<Item = &Text<'a>> {
        [&self.name].into_iter().chain(&self.adjective).chain(listed(&self.aliases))
    }

    /// Its lists of provinces and of units.
    fn lists_of_places(&mut self) -> [&mut Option<Names<'a>>; 7] {
        [
            &mut self.homes,
            &mut self.owns,
            &mut self.units,
            &mut self.also_builds_in,
            &mut self.territory,
            &mut self.default_builds,
            &mut self.removals_from,
        ]
    }
}

impl<'a> ProvinceEntry<'a> {
    /// Its code, and then its other names.
    pub fn names(&self) -> impl Iterator<Item = &Text<'a>> {
        [&self.code]
            .into_iter()
            .chain(&self.name)
            .chain(&self.old_code)
            .chain(listed(&self.aliases))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct Borders<'a> {
    pub army: BorderTable<'a>,
    pub fleet: BorderTable<'a>,
    pub both: BorderTable<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct Removals<'a> {
    pub powers: Names<'a>,
    pub provinces: Names<'a>,
    pub borders: BorderTable<'a>,
}

/// Where a power may build, given that it owns the centre and finds it vacant.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(crate) enum BuildSites {
    #[default]
    OwnHome,
    AnyHome,
    AnyOwned,
}

impl<'a> VariantFile<'a> {
    /// Applies this file's changes to `base`.
    fn over(mut self, mut base: VariantFile<'a>, sources: &Sources) -> VariantFile<'a> {
        changes::note(&self, &base, sources);
        base.apply_removals(&self.remove, sources);
        reshape::apply(&self, &mut base, sources);
        base.restrictions.append(&mut self.restrictions);
        base.sites.append(&mut self.sites);
        base.supply.append(&mut self.supply);
        base.ownership.append(&mut self.ownership);
        base.strength.append(&mut self.strength);
        VariantFile {
            map: self.map.or(base.map),
            first_phase: self.first_phase.or(base.first_phase),
            calendar: self.calendar.or(base.calendar),
            victory: self.victory.or(base.victory),
            build_sites: self.build_sites.or(base.build_sites),
            opening_builds: self.opening_builds.or(base.opening_builds),
            rulebook: self.rulebook.or(base.rulebook),
            rules: self.rules.over(base.rules),
            powers: PowerEntry::merge(base.powers, self.powers),
            provinces: ProvinceEntry::merge(base.provinces, self.provinces),
            borders: base.borders.join(self.borders),
            one_way: base.one_way.join(self.one_way),
            restrictions: base.restrictions,
            special_rules: self.special_rules.or(base.special_rules),
            transform: self.transform.or(base.transform),
            sight: self.sight.or(base.sight),
            sites: base.sites,
            supply: base.supply,
            ownership: base.ownership,
            homes_fixed_after: self.homes_fixed_after.or(base.homes_fixed_after),
            strength: base.strength,
            season_names: self.season_names.or(base.season_names),
            unit_names: self.unit_names.or(base.unit_names),
            years: self.years.or(base.years),
            ..self
        }
    }

    /// Each removal that removes nothing is a fault.
    fn apply_removals(&mut self, removals: &Removals, sources: &Sources) {
        let report_unknown = |name: &str| {
            let what = "names a power, province or border that is not there to be removed";
            sources.fault(name, what, "use the code or name that the extended variant has");
        };
        for name in &removals.powers {
            let count = self.powers.len();
            self.powers.retain(|power| fold(&power.name) != fold(name));
            if self.powers.len() == count {
                report_unknown(name);
            }
        }

        let known_codes: HashSet<_> =
            self.provinces.iter().map(|entry| entry.code.to_uppercase()).collect();
        let removed_codes: HashSet<_> =
            removals.provinces.iter().map(|code| code.to_uppercase()).collect();
        let is_removed = |place: &str| removed_codes.contains(&without_coast(place).to_uppercase());
        for code in &removals.provinces {
            if !known_codes.contains(&code.to_uppercase()) || !is_removed(code) {
                report_unknown(code);
            }
        }
        self.provinces.retain(|province| !is_removed(&province.code));
        for power in &mut self.powers {
            for list in power.lists_of_places().into_iter().flatten() {
                // A unit's place is its last word.
                list.retain(|item| !is_removed(item.rsplit(' ').next().unwrap_or(item)));
            }
        }

        let mut named_borders = HashSet::new();
        for (one, others) in removals.borders.iter() {
            for other in others {
                named_borders.insert(border_key(one, other));
            }
        }
        let mut found_borders = HashSet::new();
        let mut keep = |a: &str, b: &str| {
            let mut is_named = false;
            // A border that is named by its provinces is removed on all their coasts.
            for a in [a, without_coast(a)] {
                for b in [b, without_coast(b)] {
                    if !named_borders.is_empty() && named_borders.contains(&border_key(a, b)) {
                        found_borders.insert(border_key(a, b));
                        is_named = true;
                    }
                }
            }
            !is_named && !is_removed(a) && !is_removed(b)
        };
        self.borders.retain(&mut keep);
        self.one_way.retain(&mut keep);
        for (one, others) in removals.borders.iter() {
            for other in others {
                if !found_borders.contains(&border_key(one, other)) {
                    report_unknown(other);
                }
            }
        }
    }

    /// Refuses a file with more than the judge can take, before merging it could take long.
    fn check_size(&self, sources: &Sources) -> Option<()> {
        let locations: usize =
            self.provinces.iter().map(|entry| 1 + entry.coasts.as_ref().map_or(0, Vec::len)).sum();
        let powers = self.powers.len().max(self.remove.powers.len());
        if locations > Province::LIMIT || powers > Seat::LIMIT {
            let help = "a variant may have at most 1,024 provinces and coasts, and 64 powers";
            sources.fault(&self.name, "is too large", help);
            return None;
        }
        Some(())
    }
}

/// A key that is the same whatever the case of the two ends, and whichever comes first.
fn border_key(a: &str, b: &str) -> String {
    let a = a.to_uppercase();
    let b = b.to_uppercase();
    if a <= b { format!("{a:?} {b:?}") } else { format!("{b:?} {a:?}") }
}

impl<'a> Borders<'a> {
    fn join(self, more: Borders<'a>) -> Borders<'a> {
        let join = |base: BorderTable<'a>, more: BorderTable<'a>| {
            [&*base, &*more].concat().into_iter().collect()
        };
        Borders {
            army: join(self.army, more.army),
            fleet: join(self.fleet, more.fleet),
            both: join(self.both, more.both),
        }
    }

    fn retain(&mut self, keep: &mut dyn FnMut(&str, &str) -> bool) {
        for table in [&mut self.army, &mut self.fleet, &mut self.both] {
            let mut rows = table.to_vec();
            rows.retain_mut(|(from, others)| {
                others.retain(|to| keep(from, to));
                !others.is_empty()
            });
            *table = rows.into_iter().collect();
        }
    }
}
