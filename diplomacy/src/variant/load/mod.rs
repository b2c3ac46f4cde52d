//! Checking a variant file, and building its tables. A fault is noted and passed over, so that one
//! reading finds them all.
//!
//! Every text that is kept to be shown goes through [`printable`], so no output has to guard against it.

mod board;
mod tags;

use std::{collections::HashMap, io, sync::Arc};

use boardjudge_kernel::Seats;
use boardjudge_kernel::text::printable;
use boardjudge_kernel::variant::{SIZE_LIMIT, Sources};

use super::condition::Restriction;
use super::file::{Diplomacy, PowerEntry, RestrictionEntry, VariantFile, merged};
use super::{Data, PowerData, Variant, VariantError, controls, playability};
use crate::board::{ByProvince, ProvinceData};
use crate::formats::Text;
use crate::text::{fold, nearest};
use crate::{
    Map, Phase, Position, PositionBuilder, Power, Province, Resolver, Rulebook, SetupError, Terrain,
};

impl Variant {
    /// The most bytes that a variant file may have.
    pub const SIZE_LIMIT: usize = SIZE_LIMIT;

    /// Loads the text of a variant file that extends no other, or a built-in one.
    ///
    /// # Errors
    ///
    /// Every fault in it, with its line and column.
    pub fn from_ron(text: &str) -> Result<Variant, VariantError> {
        Variant::from_ron_with(text, |_| Err(io::Error::other("no other file is at hand")))
    }

    /// Loads the text of a variant file. `read` gives the text of each file that is extended and is
    /// not built in.
    ///
    /// # Errors
    ///
    /// Every fault in any of them.
    pub fn from_ron_with(
        text: &str,
        read: impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Variant, VariantError> {
        load(&Sources::gather::<Diplomacy>(text, read)?, false)
    }

    /// As [`from_ron_with`](Variant::from_ron_with), but also faults what can be judged and is
    /// surely not meant: a centre that no unit can reach, a victory that nobody can, or a control
    /// character in a name.
    ///
    /// # Errors
    ///
    /// Every fault of either kind.
    pub fn check_ron(
        text: &str,
        read: impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Variant, VariantError> {
        load(&Sources::gather::<Diplomacy>(text, read)?, true)
    }
}

pub(super) fn load(sources: &Sources, check_playability: bool) -> Result<Variant, VariantError> {
    let variant = merged(sources).and_then(|mut file| {
        let variant = Loader { sources, by_name: HashMap::new() }.variant(&mut file)?;
        if check_playability {
            playability::check(&variant, &file, sources);
            controls::check(&file, sources);
        }
        Some(variant)
    });
    variant.filter(|_| sources.is_faultless()).ok_or_else(|| sources.error())
}

fn listed<'a, T>(list: &'a Option<Vec<T>>) -> std::slice::Iter<'a, T> {
    list.as_deref().unwrap_or_default().iter()
}

struct Loader<'a> {
    sources: &'a Sources<'a>,
    by_name: HashMap<String, Province>,
}

impl Loader<'_> {
    fn variant(&mut self, file: &mut VariantFile) -> Option<Variant> {
        let sources = self.sources;
        if file.provinces.is_empty() || file.powers.is_empty() {
            sources.fault(
                &file.name,
                "needs both `provinces` and `powers`",
                "list some, or name a variant that it `extends`",
            );
            return None;
        }
        file.provinces
            .sort_by_key(|entry| entry.terrain.unwrap_or(Terrain::Coastal).min(Terrain::Coastal));
        let mut provinces = file
            .provinces
            .iter()
            .enumerate()
            .map(|(index, entry)| self.province(Province::new(index), entry))
            .collect();
        let powers = self.powers(&file.powers, &mut provinces);
        let two_way = self.crossings(&file.borders, &provinces, None);
        let crossings = [
            self.crossings(&file.one_way, &provinces, Some(&two_way.iter().copied().collect())),
            two_way,
        ]
        .concat();
        let restrictions = file
            .restrictions
            .iter()
            .filter_map(|entry| self.restriction(entry, &provinces, &powers))
            .collect();

        let missing = |field: &str, example: &str| {
            sources.fault(
                &file.name,
                format!("has no `{field}`"),
                format!("add one, such as `{field}: {example}`"),
            )
        };
        let first_phase = file.first_phase.as_ref().and_then(|name| {
            name.parse()
                .map_err(|_| {
                    sources.fault(name, "is no phase", "write one such as S1901M or W1900A")
                })
                .ok()
        });
        if file.first_phase.is_none() {
            missing("first_phase", "\"S1901M\"");
        }
        if file.victory.is_none() {
            missing("victory", "(centres: 18)");
        }
        let calendar = file.calendar.take().unwrap_or_default();
        if !calendar.is_sound() {
            let help = "list some of Spring, Summer and Fall in that sequence, the last with `years_after` above 0";
            sources.fault(&file.name, "has a calendar in which time does not go forward", help);
            return None;
        }
        if first_phase.is_some_and(|phase: Phase| !calendar.has_season(phase.season())) {
            sources.fault(
                &file.name,
                "begins in a season that its calendar lacks",
                "set `first_phase` to one that it has; summer's is such as U1901M",
            );
            return None;
        }
        let rulebook = file.rulebook.as_ref().and_then(|name| {
            name.parse()
                .map_err(|error| sources.note(name, format!("{error}"), "name one of those"))
                .ok()
        });

        // A game file holds its variant, and so must not be able to name any other file.
        if let Some(name) = &file.map
            && (name.contains(['/', '\\', ':']) || !name.to_lowercase().ends_with(".svg"))
        {
            sources.fault(name, "is no map's name", "name an .svg file in this one's folder");
        }

        let seats = |wanted: fn(&PowerEntry) -> bool| -> Seats {
            file.powers
                .iter()
                .enumerate()
                .filter(|(_, entry)| wanted(entry))
                .map(|(index, _)| Power::new(index))
                .collect()
        };
        let map = Map::new(provinces, crossings);
        let start = Arc::new(Position::empty(&map, first_phase?));
        let data = Data {
            name: printable(&file.name),
            aliases: file.aliases.iter().map(|alias| printable(alias)).collect(),
            texts: sources.texts(),
            designer: file.designer.as_deref().map(printable),
            map_file: file.map.as_ref().map(Text::to_string),
            map,
            power_codes: powers
                .iter()
                .enumerate()
                .map(|(index, power)| (power.name.to_uppercase(), Power::new(index)))
                .collect(),
            powers,
            players: seats(|power| power.neutral != Some(true)),
            rebuilders: seats(|power| power.neutral == Some(true) && power.rebuilds == Some(true)),
            calendar,
            build_sites: file.build_sites.unwrap_or_default(),
            opening_builds: file.opening_builds.unwrap_or(false),
            victory: file.victory?,
            settings: file.rules,
            restrictions,
            vocabulary: Default::default(),
            lottery: Default::default(),
        };
        let variant = Variant {
            data: Arc::new(data),
            start,
            rulebook: Rulebook::default(),
            resolver: Resolver::default(),
        };
        let start = Arc::new(self.start(&variant, file)?);
        Some(Variant { start, ..variant }.with_rulebook(rulebook.unwrap_or_default()))
    }

    fn powers(
        &self,
        entries: &[PowerEntry],
        provinces: &mut ByProvince<ProvinceData>,
    ) -> Vec<PowerData> {
        let mut by_name = HashMap::new();
        let mut powers = Vec::new();
        let tags = tags::of(entries, self.sources);
        for (index, (entry, tag)) in entries.iter().zip(tags).enumerate() {
            let names =
                || [&entry.name].into_iter().chain(&entry.adjective).chain(listed(&entry.aliases));
            claim(self.sources, &mut by_name, names(), index, "power");
            for name in listed(&entry.homes) {
                if self
                    .centre(provinces, name)
                    .is_some_and(|home| provinces[home].home.replace(Power::new(index)).is_some())
                {
                    self.sources.fault(
                        name,
                        "is already a home centre",
                        "a centre is home to one power; see `also_builds_in`",
                    );
                }
            }
            for name in listed(&entry.also_builds_in) {
                if let Some(site) = self.centre(provinces, name) {
                    provinces[site].builders.insert(Power::new(index));
                }
            }
            if entry.rebuilds == Some(true) && entry.neutral != Some(true) {
                self.sources.fault(
                    &entry.name,
                    "rebuilds, but is not neutral",
                    "add `neutral: true`",
                );
            }
            if let Some(colour) = entry.colour.as_ref().filter(|colour| !is_colour(colour)) {
                self.sources.fault(colour, "is no colour", "write one such as \"#2166AC\"");
            }
            powers.push(PowerData {
                name: printable(&entry.name),
                adjective: printable(entry.adjective.as_ref().unwrap_or(&entry.name)),
                aliases: listed(&entry.aliases).map(|alias| printable(alias)).collect(),
                tag,
                colour: entry.colour.as_ref().map(Text::to_string),
                keys: names().map(|name| fold(name)).collect(),
            });
        }
        powers
    }

    fn restriction(
        &self,
        entry: &RestrictionEntry,
        provinces: &ByProvince<ProvinceData>,
        powers: &[PowerData],
    ) -> Option<Restriction> {
        let province = |name: &Text| {
            let location = self.location(provinces, name)?;
            if location.is_coast() {
                self.sources.fault(
                    name,
                    "is a coast, and a restriction names whole provinces",
                    "leave the coast out",
                );
            }
            Some(location.province())
        };
        if entry.rule.trim().is_empty() {
            self.sources.fault(
                &entry.rule,
                "is no rule",
                "say it in a sentence, which players see when it refuses an order",
            );
        }
        let power = |name: &Text| {
            let found =
                powers.iter().position(|power| power.keys.contains(&fold(name))).map(Power::new);
            let known = powers.iter().map(|power| &*power.name);
            found
                .ok_or_else(|| {
                    self.sources.fault(name, "is no power", suggestion(name, known, "powers"))
                })
                .ok()
        };
        let when = entry.when.resolve(&province, &power);
        let unless = entry.unless.as_ref().and_then(|unless| unless.resolve(&province, &power));
        let needs = entry.needs.as_ref().and_then(|(kind, name)| Some((*kind, province(name)?)));
        Some(Restriction { rule: printable(&entry.rule), when: when?, unless, needs })
    }

    fn start(&self, variant: &Variant, file: &VariantFile) -> Option<Position> {
        let mut start = PositionBuilder::new(variant, variant.start.phase());
        let note =
            |name: &str, error: SetupError| self.sources.note(name, error.cause, error.remedy);
        for (power, entry) in variant.powers().zip(&file.powers) {
            // Faults in the homes have been noted already.
            for name in listed(&entry.homes).filter(|_| entry.owns.is_none()) {
                if let Err(error) = start.named_centre(power, name)
                    && self.sources.is_faultless()
                {
                    note(name, error);
                }
            }
            for name in listed(&entry.owns) {
                if let Err(error) = start.named_centre(power, name) {
                    note(name, error);
                }
            }
            for name in listed(&entry.units) {
                if let Err(error) = start.named_unit(power, name) {
                    note(name, error);
                }
            }
        }
        start
            .build()
            .map_err(|error| note(file.first_phase.as_ref().unwrap_or(&file.name), error))
            .ok()
    }
}

/// Gives each name to `owner`, unless another has it.
fn claim<'t, T: Copy + PartialEq>(
    sources: &Sources,
    owners: &mut HashMap<String, T>,
    names: impl Iterator<Item = &'t Text<'t>>,
    owner: T,
    noun: &str,
) {
    for name in names {
        let key = fold(name);
        if key.is_empty() {
            sources.fault(name, "is no name", "give it a letter or a digit");
        } else if *owners.entry(key).or_insert(owner) != owner {
            sources.fault(
                name,
                format!("is already the name of another {noun}"),
                "names must differ by more than case and punctuation",
            );
        }
    }
}

fn is_colour(text: &str) -> bool {
    let is_hex = |digits: &str| digits.chars().all(|digit| digit.is_ascii_hexdigit());
    text.strip_prefix('#').is_some_and(|digits| matches!(digits.len(), 3 | 6) && is_hex(digits))
}

fn suggestion<'k>(name: &str, known: impl Iterator<Item = &'k str>, list: &str) -> String {
    nearest(name, known)
        .map_or(format!("add it to `{list}`"), |known| format!("did you mean {known}?"))
}
