//! The shape of a variant file, as `docs/variants.md` describes it, and how one extends another.
//! Names are borrowed from the text, so that a fault in one can be traced to its line.

use std::collections::{BTreeSet, HashMap, HashSet};

use boardjudge_kernel::Seat;
use boardjudge_kernel::variant::{Format, Sources};
use serde::Deserialize;

use super::condition::{Condition, OrderKind};
use crate::formats::Text;
use crate::phase::Calendar;
use crate::rulebook::Settings;
use crate::text::{fold, without_coast};
use crate::{Entries, Province, Terrain};

pub(super) struct Diplomacy;

impl Format for Diplomacy {
    type File<'a> = VariantFile<'a>;

    const VERSION: u32 = 1;

    fn header<'f>(file: &'f VariantFile<'_>) -> (u32, Option<&'f str>) {
        (file.format, file.extends.as_deref())
    }

    fn built_in(name: &str) -> Option<&'static str> {
        super::built_in::text(name)
    }
}

/// All the files as one.
pub(super) fn merged<'a>(sources: &'a Sources) -> Option<VariantFile<'a>> {
    let unknown = |name: &Text| {
        sources.fault(
            name,
            "names a power, province or border that is not there to be removed",
            "use the code or name that the extended variant has",
        )
    };
    let within_limits = |file: VariantFile<'a>| {
        if file.is_too_large() {
            sources.fault(
                &file.name,
                "is too large",
                "a variant may have at most 1,024 provinces and coasts, and 64 powers",
            );
            return None;
        }
        Some(file)
    };
    let mut merged: Option<VariantFile> = None;
    for file in sources.files::<Diplomacy>() {
        let file = within_limits(file?)?;
        merged = Some(match merged {
            Some(base) => within_limits(file.over(base, unknown))?,
            None => file,
        });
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
    pub extends: Option<Text<'a>>,
    pub map: Option<Text<'a>>,
    pub first_phase: Option<Text<'a>>,
    pub calendar: Option<Calendar>,
    pub victory: Option<Victory>,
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
}

/// Declares an entry whose fields, but for its key, may be left to the entry that it changes.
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
                    // A second change of one entry is added instead, and so is found to be a repeat.
                    let key = Some(fold(&change.$key));
                    match unchanged.iter().position(|old| *old == key) {
                        Some(index) => {
                            let old = &mut base[index];
                            $(old.$field = change.$field.or(old.$field.take());)*
                            (old.$key, unchanged[index]) = (change.$key, None);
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
    neutral: bool,
    rebuilds: bool,
});

entry!(ProvinceEntry by code {
    name: Text<'a>,
    terrain: Terrain,
    centre: bool,
    coasts: Names<'a>,
    old_code: Text<'a>,
    aliases: Names<'a>,
    at: (f32, f32),
    coasts_at: Vec<(f32, f32)>,
});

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
    powers: Names<'a>,
    provinces: Names<'a>,
    borders: BorderTable<'a>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct RestrictionEntry<'a> {
    pub rule: Text<'a>,
    pub when: Condition<Text<'a>, Text<'a>>,
    pub unless: Option<Condition<Text<'a>, Text<'a>>>,
    pub needs: Option<(OrderKind, Text<'a>)>,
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

impl<'a> VariantFile<'a> {
    /// This file's changes made to `base`. Each removal that removes nothing goes to `unknown`.
    pub fn over(
        self,
        mut base: VariantFile<'a>,
        mut unknown: impl FnMut(&Text<'a>),
    ) -> VariantFile<'a> {
        let Removals { powers, provinces, borders } = &self.remove;
        for name in powers {
            if base.powers.extract_if(.., |power| fold(&power.name) == fold(name)).count() == 0 {
                unknown(name);
            }
        }
        let gone: HashSet<_> = provinces.iter().map(|code| code.to_uppercase()).collect();
        let is_gone = |location: &str| gone.contains(&without_coast(location).to_uppercase());
        let removed: HashSet<_> = base
            .provinces
            .extract_if(.., |entry| is_gone(&entry.code))
            .map(|entry| entry.code.to_uppercase())
            .collect();
        provinces
            .iter()
            .filter(|code| !removed.contains(&code.to_uppercase()))
            .for_each(&mut unknown);
        for power in &mut base.powers {
            for list in
                [&mut power.homes, &mut power.owns, &mut power.units, &mut power.also_builds_in]
                    .into_iter()
                    .flatten()
            {
                list.retain(|item| !is_gone(item.rsplit(' ').next().unwrap_or(item)));
            }
        }

        // A border named by its provinces goes with all its coasts.
        let pair = |a: &str, b: &str| {
            [a.to_uppercase(), b.to_uppercase()].into_iter().collect::<BTreeSet<_>>()
        };
        let named = || {
            borders
                .iter()
                .flat_map(|(one, others)| others.iter().map(move |other| (pair(one, other), other)))
        };
        let mut was_there: HashMap<_, _> = named().map(|(pair, _)| (pair, false)).collect();
        base.remove_borders(|a, b| {
            let [ones, others] = [a, b].map(|end| [end, without_coast(end)]);
            let pairs = ones.into_iter().flat_map(|a| others.map(|b| pair(a, b)));
            let times_named = pairs
                .filter(|pair| was_there.get_mut(pair).map(|seen| *seen = true).is_some())
                .count();
            times_named > 0 || is_gone(a) || is_gone(b)
        });
        named().filter(|(pair, _)| !was_there[pair]).for_each(|(_, other)| unknown(other));

        let join = |base: Borders<'a>, more: Borders<'a>| {
            let join = |base: BorderTable<'a>, more: BorderTable<'a>| {
                base.iter().chain(more.iter()).cloned().collect()
            };
            Borders {
                army: join(base.army, more.army),
                fleet: join(base.fleet, more.fleet),
                both: join(base.both, more.both),
            }
        };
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
            borders: join(base.borders, self.borders),
            one_way: join(base.one_way, self.one_way),
            restrictions: base.restrictions.into_iter().chain(self.restrictions).collect(),
            ..self
        }
    }

    fn remove_borders(&mut self, mut is_gone: impl FnMut(&str, &str) -> bool) {
        for table in [&mut self.borders, &mut self.one_way]
            .into_iter()
            .flat_map(|it| [&mut it.army, &mut it.fleet, &mut it.both])
        {
            let mut rows = table.to_vec();
            rows.iter_mut().for_each(|(from, others)| others.retain(|to| !is_gone(from, to)));
            *table = rows.into_iter().filter(|(_, others)| !others.is_empty()).collect();
        }
    }

    /// Whether it has more than the judge can take. Merging such a file could take long.
    pub fn is_too_large(&self) -> bool {
        let locations: usize =
            self.provinces.iter().map(|entry| 1 + entry.coasts.as_ref().map_or(0, Vec::len)).sum();
        locations > Province::LIMIT || self.powers.len().max(self.remove.powers.len()) > Seat::LIMIT
    }
}
