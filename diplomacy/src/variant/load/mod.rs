//! Checking a variant file, and building its tables. A fault is noted and passed over, so that one
//! reading finds them all.
//!
//! Every text that will be shown goes through [`printable`], so no output has to sanitise it.

mod board;
mod tags;

use std::sync::{Arc, OnceLock};
use std::{collections::HashMap, io};

use boardjudge_kernel::text::{fold, nearest, printable};
use boardjudge_kernel::variant::{SIZE_LIMIT, Sources, Text};
use boardjudge_kernel::{Seats, sort};

use super::condition::Restriction;
use super::file::{Diplomacy, PowerEntry, RestrictionEntry, VariantFile, merged};
use super::{Data, PowerData, Resolver, Variant, VariantError, lint};
use crate::board::{ProvinceData, Spellings};
use crate::phase::Calendar;
use crate::{Map, Phase, Position, PositionBuilder, Power, Rulebook, SetupError, Terrain};

impl Variant {
    /// The most bytes that a variant file may have.
    pub const SIZE_LIMIT: usize = SIZE_LIMIT;

    /// Loads the text of a variant file that extends no other, or a built-in one. The error lists
    /// every fault, with its line and column.
    pub fn from_ron(text: &str) -> Result<Variant, VariantError> {
        Variant::from_ron_with(text, |_| Err(io::Error::other("no other file is at hand")))
    }

    /// Loads the text of a variant file. `read` gives the text of each file that is extended and is
    /// not built in.
    pub fn from_ron_with(
        text: &str,
        read: impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Variant, VariantError> {
        load(&Sources::gather::<Diplomacy>(text, read)?, false)
    }

    /// Like [`from_ron_with`](Variant::from_ron_with), but also refuses likely mistakes that would
    /// not stop a game: a centre that no unit can reach, a victory that nobody can achieve, or a
    /// control character in a name.
    pub fn check_ron(
        text: &str,
        read: impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Variant, VariantError> {
        load(&Sources::gather::<Diplomacy>(text, read)?, true)
    }
}

pub(super) fn load(sources: &Sources, with_lints: bool) -> Result<Variant, VariantError> {
    let loader = Loader { sources, provinces: Vec::new(), by_name: HashMap::new() };
    if let Some(mut file) = merged(sources)
        && let Some(variant) = loader.variant(&mut file)
    {
        if with_lints {
            lint::check_playability(&variant, &file, sources);
            lint::check_control_characters(&file, sources);
        }
        if sources.is_faultless() {
            return Ok(variant);
        }
    }
    Err(sources.take_error())
}

pub(super) fn listed<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

fn printable_list(names: &[Text]) -> Vec<String> {
    names.iter().map(|name| printable(name)).collect()
}

struct Loader<'a> {
    sources: &'a Sources<'a>,
    provinces: Vec<ProvinceData>,
    /// The index of the province for each folded name.
    by_name: HashMap<String, usize>,
}

impl Loader<'_> {
    fn variant(mut self, file: &mut VariantFile) -> Option<Variant> {
        let sources = self.sources;
        if file.provinces.is_empty() || file.powers.is_empty() {
            let help = "list some, or name a variant that it `extends`";
            sources.fault(&file.name, "needs both `provinces` and `powers`", help);
            return None;
        }
        // Seas get the lowest ids, then ports, then all the land.
        sort::sort_by_key(&mut file.provinces, |entry| {
            entry.terrain.unwrap_or(Terrain::Coastal).min(Terrain::Coastal)
        });
        for entry in &file.provinces {
            self.add_province(entry);
        }
        let powers = self.powers(&file.powers);
        let mut steps = self.steps(&file.borders, None);
        steps.sort_unstable();
        steps.append(&mut self.steps(&file.one_way, Some(&steps)));
        let restrictions =
            file.restrictions.iter().filter_map(|entry| self.restriction(entry, &powers)).collect();

        let first_phase = self.first_phase(file);
        if file.victory.is_none() {
            let help = "add one, such as `victory: (centres: 18)`";
            sources.fault(&file.name, "has no `victory`", help);
        }
        let calendar = self.calendar(file, first_phase)?;
        let mut rulebook = Rulebook::default();
        if let Some(name) = &file.rulebook {
            match name.parse() {
                Ok(named) => rulebook = named,
                Err(error) => sources.fault_at(name, error.to_string(), "name one of those"),
            }
        }
        // A game file holds its variant, and so must not be able to name any other file.
        if let Some(name) = &file.map
            && (name.contains(['/', '\\', ':']) || !name.to_lowercase().ends_with(".svg"))
        {
            sources.fault(name, "is no map's name", "name an .svg file in this one's folder");
        }

        let mut power_codes = Spellings::new();
        let mut players = Seats::NONE;
        let mut rebuilders = Seats::NONE;
        for (index, entry) in file.powers.iter().enumerate() {
            power_codes.insert(&powers[index].name.to_uppercase(), Power::new(index));
            if entry.neutral != Some(true) {
                players.insert(Power::new(index));
            } else if entry.rebuilds == Some(true) {
                rebuilders.insert(Power::new(index));
            }
        }
        let map = Map::new(self.provinces.into_iter().collect(), steps);
        let start = Arc::new(Position::empty(&map, first_phase?));
        let data = Arc::new(Data {
            name: printable(&file.name),
            aliases: printable_list(&file.aliases),
            texts: sources.texts(),
            designer: file.designer.as_deref().map(printable),
            map_file: file.map.as_ref().map(Text::to_string),
            map,
            power_codes,
            powers,
            players,
            rebuilders,
            calendar,
            build_sites: file.build_sites.unwrap_or_default(),
            opening_builds: file.opening_builds.unwrap_or(false),
            victory: file.victory?,
            settings: file.rules,
            restrictions,
            vocabulary: OnceLock::new(),
            candidates: OnceLock::new(),
        });
        let mut variant = Variant { data, start, rulebook, resolver: Resolver::default() };
        variant.start = Arc::new(starting_position(&variant, file, sources)?);
        Some(variant.with_rulebook(rulebook))
    }

    fn first_phase(&self, file: &VariantFile) -> Option<Phase> {
        let Some(name) = &file.first_phase else {
            let help = "add one, such as `first_phase: \"S1901M\"`";
            self.sources.fault(&file.name, "has no `first_phase`", help);
            return None;
        };
        let phase = name.parse().ok();
        if phase.is_none() {
            self.sources.fault(name, "is no phase", "write one such as S1901M or W1900A");
        }
        phase
    }

    fn calendar(&self, file: &VariantFile, first_phase: Option<Phase>) -> Option<Calendar> {
        let calendar = file.calendar.clone().unwrap_or_default();
        if !calendar.is_sound() {
            let what = "has a calendar in which time does not go forward";
            let help = "list some of Spring, Summer and Fall in that sequence, \
                        the last with `years_after` above 0";
            self.sources.fault(&file.name, what, help);
            return None;
        }
        if first_phase.is_some_and(|phase| !calendar.has_season(phase.season())) {
            let help = "set `first_phase` to one that it has; summer's is such as U1901M";
            self.sources.fault(&file.name, "begins in a season that its calendar lacks", help);
            return None;
        }
        Some(calendar)
    }

    fn powers(&mut self, entries: &[PowerEntry]) -> Vec<PowerData> {
        let sources = self.sources;
        let mut by_name = HashMap::new();
        let mut powers = Vec::new();
        for (index, tag) in tags::of(entries, sources).into_iter().enumerate() {
            let entry = &entries[index];
            let mut keys = Vec::new();
            for name in entry.names() {
                claim_name(sources, &mut by_name, name, index, "power");
                keys.push(fold(name));
            }
            for name in listed(&entry.homes) {
                let Some(centre) = self.centre(name) else { continue };
                if centre.home.is_some() {
                    let help = "a centre is home to one power; see `also_builds_in`";
                    sources.fault(name, "is already a home centre", help);
                }
                centre.home = Some(Power::new(index));
            }
            for name in listed(&entry.also_builds_in) {
                if let Some(centre) = self.centre(name) {
                    centre.builders.insert(Power::new(index));
                }
            }
            if entry.rebuilds == Some(true) && entry.neutral != Some(true) {
                sources.fault(&entry.name, "rebuilds, but is not neutral", "add `neutral: true`");
            }
            if let Some(colour) = &entry.colour
                && !is_colour(colour)
            {
                sources.fault(colour, "is no colour", "write one such as \"#2166AC\"");
            }
            powers.push(PowerData {
                name: printable(&entry.name),
                adjective: printable(entry.adjective.as_ref().unwrap_or(&entry.name)),
                aliases: printable_list(listed(&entry.aliases)),
                tag,
                colour: entry.colour.as_ref().map(Text::to_string),
                keys,
            });
        }
        powers
    }

    fn restriction(&self, entry: &RestrictionEntry, powers: &[PowerData]) -> Option<Restriction> {
        let sources = self.sources;
        if entry.rule.trim().is_empty() {
            let help = "say it in a sentence, which players see when it refuses an order";
            sources.fault(&entry.rule, "is no rule", help);
        }
        let province = |name: &Text| {
            let location = self.location(name)?;
            if location.is_coast() {
                let what = "is a coast, and a restriction names whole provinces";
                sources.fault(name, what, "leave the coast out");
            }
            Some(location.province())
        };
        let power = |name: &Text| {
            let found = powers.iter().position(|power| power.keys.contains(&fold(name)));
            if found.is_none() {
                let mut known = powers.iter().map(|power| &*power.name);
                sources.fault(name, "is no power", suggestion(name, &mut known, "powers"));
            }
            found.map(Power::new)
        };
        let when = entry.when.resolve(&province, &power);
        let unless = entry.unless.as_ref().and_then(|unless| unless.resolve(&province, &power));
        let needs = entry.needs.as_ref().and_then(|(kind, name)| Some((*kind, province(name)?)));
        Some(Restriction { rule: printable(&entry.rule), when: when?, unless, needs })
    }
}

fn starting_position(variant: &Variant, file: &VariantFile, sources: &Sources) -> Option<Position> {
    let mut start = PositionBuilder::new(variant, variant.start.phase());
    let note = |name: &str, error: SetupError| sources.fault_at(name, error.cause, error.remedy);
    for (power, entry) in variant.powers().zip(&file.powers) {
        // A power owns its homes unless `owns` is given. Faults in the homes are noted already.
        for name in entry.owns.as_deref().unwrap_or(listed(&entry.homes)) {
            if let Err(error) = start.named_centre(power, name)
                && (entry.owns.is_some() || sources.is_faultless())
            {
                note(name, error);
            }
        }
        for name in listed(&entry.units) {
            if let Err(error) = start.named_unit(power, name) {
                note(name, error);
            }
        }
    }
    let phase_name = file.first_phase.as_ref().unwrap_or(&file.name);
    start.build().map_err(|error| note(phase_name, error)).ok()
}

/// Gives a name to the province or power with the index `owner`, unless another already has it.
fn claim_name(
    sources: &Sources,
    owners: &mut HashMap<String, usize>,
    name: &str,
    owner: usize,
    noun: &str,
) {
    let key = fold(name);
    if key.is_empty() {
        sources.fault(name, "is no name", "give it a letter or a digit");
    } else if *owners.entry(key).or_insert(owner) != owner {
        let help = "names must differ by more than case and punctuation";
        sources.fault(name, format!("is already the name of another {noun}"), help);
    }
}

fn is_colour(text: &str) -> bool {
    let is_hex = |digits: &str| digits.chars().all(|digit| digit.is_ascii_hexdigit());
    text.strip_prefix('#').is_some_and(|digits| matches!(digits.len(), 3 | 6) && is_hex(digits))
}

fn suggestion(name: &str, known: &mut dyn Iterator<Item = &str>, list: &str) -> String {
    nearest(name, known)
        .map_or(format!("add it to `{list}`"), |known| format!("did you mean {known}?"))
}
