//! The shape of a variant file, as `docs/variants.md` describes it, and how one extends another.
//! Names are borrowed from the text, so that a fault in one can be traced to its line.

use std::collections::HashSet;
use std::mem;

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
        if let Some(base) = &mut merged {
            file.inherit_from(base, sources);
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
    pub on_earth: Option<bool>,
    pub impassable: Option<Vec<Vec<(f32, f32)>>>,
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
            fn merge(base: &mut Vec<Self>, changes: Vec<Self>) {
                let mut unchanged: Vec<_> = base.iter().map(|old| Some(fold(&old.$key))).collect();
                for mut change in changes {
                    // A second change of one entry is appended, and later reported as a duplicate.
                    let key = Some(fold(&change.$key));
                    match unchanged.iter().position(|old| *old == key) {
                        Some(index) => {
                            let old = &mut base[index];
                            $(inherit(&mut change.$field, &mut old.$field);)*
                            *old = change;
                            unchanged[index] = None;
                        }
                        None => base.push(change),
                    }
                }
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
    points: Vec<(f32, f32)>,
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
    /// Makes this file the whole variant, by applying its changes to what it takes from `base`.
    fn inherit_from(&mut self, base: &mut VariantFile<'a>, sources: &Sources) {
        changes::note(self, base, sources);
        base.keep_ground_of_removed(self);
        base.apply_removals(&self.remove, sources);
        reshape::apply(self, base, sources);
        inherit(&mut self.map, &mut base.map);
        // A file that gives points means them to be used.
        if self.provinces.iter().all(|entry| entry.points.is_none()) {
            inherit(&mut self.on_earth, &mut base.on_earth);
        }
        inherit(&mut self.impassable, &mut base.impassable);
        inherit(&mut self.first_phase, &mut base.first_phase);
        inherit(&mut self.calendar, &mut base.calendar);
        inherit(&mut self.victory, &mut base.victory);
        inherit(&mut self.build_sites, &mut base.build_sites);
        inherit(&mut self.opening_builds, &mut base.opening_builds);
        inherit(&mut self.rulebook, &mut base.rulebook);
        inherit(&mut self.special_rules, &mut base.special_rules);
        inherit(&mut self.transform, &mut base.transform);
        inherit(&mut self.sight, &mut base.sight);
        inherit(&mut self.homes_fixed_after, &mut base.homes_fixed_after);
        inherit(&mut self.season_names, &mut base.season_names);
        inherit(&mut self.unit_names, &mut base.unit_names);
        inherit(&mut self.years, &mut base.years);
        self.rules = self.rules.over(base.rules);
        prepend(&mut self.restrictions, &mut base.restrictions);
        prepend(&mut self.sites, &mut base.sites);
        prepend(&mut self.supply, &mut base.supply);
        prepend(&mut self.ownership, &mut base.ownership);
        prepend(&mut self.strength, &mut base.strength);
        PowerEntry::merge(&mut base.powers, mem::take(&mut self.powers));
        mem::swap(&mut self.powers, &mut base.powers);
        ProvinceEntry::merge(&mut base.provinces, mem::take(&mut self.provinces));
        mem::swap(&mut self.provinces, &mut base.provinces);
        self.borders.prepend(&base.borders);
        self.one_way.prepend(&base.one_way);
    }

    /// The ground of the provinces that `changes` removes becomes impassable, unless it gives ground to others.
    fn keep_ground_of_removed(&mut self, changes: &mut VariantFile) {
        if changes.provinces.iter().any(|entry| entry.terrain.is_some() || entry.points.is_some()) {
            return;
        }
        let removed: HashSet<_> =
            changes.remove.provinces.iter().map(|code| code.to_uppercase()).collect();
        for entry in
            self.provinces.iter_mut().filter(|entry| removed.contains(&entry.code.to_uppercase()))
        {
            changes
                .impassable
                .as_mut()
                .unwrap_or(self.impassable.get_or_insert_default())
                .extend(entry.points.take());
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

/// Takes the inherited value unless there is one of its own.
#[inline(never)]
fn inherit<T>(own: &mut Option<T>, inherited: &mut Option<T>) {
    if own.is_none() {
        mem::swap(own, inherited);
    }
}

/// Puts the inherited entries before a file's own.
fn prepend<T>(own: &mut Vec<T>, inherited: &mut Vec<T>) {
    inherited.append(own);
    mem::swap(own, inherited);
}

/// A key that is the same whatever the case of the two ends, and whichever comes first.
fn border_key(a: &str, b: &str) -> String {
    let a = a.to_uppercase();
    let b = b.to_uppercase();
    if a <= b { format!("{a:?} {b:?}") } else { format!("{b:?} {a:?}") }
}

impl<'a> Borders<'a> {
    fn prepend(&mut self, base: &Borders<'a>) {
        for (own, inherited) in [
            (&mut self.army, &base.army),
            (&mut self.fleet, &base.fleet),
            (&mut self.both, &base.both),
        ] {
            *own = [&**inherited, &**own].concat().into_iter().collect();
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
