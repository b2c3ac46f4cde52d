//! Checking a variant file, and building its tables. A fault is noted and passed over, so that one
//! reading finds them all.
//!
//! Every text that will be shown goes through [`printable`], so no output has to sanitise it.

mod board;
mod orders;
mod special;
mod tags;

use std::sync::{Arc, OnceLock};
use std::{collections::HashMap, io};

use boardjudge_kernel::text::{fold, nearest, printable};
use boardjudge_kernel::variant::{SIZE_LIMIT, Sources, Text};
use boardjudge_kernel::{Seats, sort};

use self::special::RuleLoader;
use super::condition::Condition;
use super::file::{Borders, Diplomacy, PowerEntry, VariantFile, merged};
use super::names::NameFault;
use super::{Data, PowerData, Resolver, Variant, VariantError, lint, subset};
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
    /// not built in. A game file may stand for any of them, and gives the variant and map that it holds.
    pub fn from_ron_with(
        text: &str,
        read: impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Variant, VariantError> {
        load(&Sources::gather::<Diplomacy>(text, read)?, None)
    }

    /// Like [`from_ron_with`](Variant::from_ron_with), but also refuses likely mistakes that would
    /// not stop a game: a centre that no unit can reach, a victory that nobody can achieve, or a
    /// control character in a name.
    pub fn check_ron(
        text: &str,
        read: impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Variant, VariantError> {
        load(&Sources::gather::<Diplomacy>(text, read)?, Some(lint::check))
    }

    /// What [`check_ron`](Variant::check_ron) lets pass because it may be meant: a coast with no sea,
    /// a fleet border that new coasts have lost, or a victory count that several powers can reach at once.
    pub fn warnings_in_ron(
        text: &str,
        read: impl FnMut(&str) -> io::Result<String>,
    ) -> Option<VariantError> {
        let sources = Sources::gather::<Diplomacy>(text, read).ok()?;
        // The faults are `check_ron`'s to report.
        _ = load(&sources, Some(lint::check));
        sources.take_warnings()
    }
}

/// A sound file that extends no other. A program that calls only this is built without the merging
/// of files and the lints.
pub(super) fn load_alone(text: &str) -> Option<Variant> {
    let texts = [text.to_owned()];
    let sources = Sources::stored(&texts);
    let mut file = sources.files::<Diplomacy>().next()??;
    Loader::new(&sources).variant(&mut file).filter(|_| sources.is_faultless())
}

/// The variant without the powers that have these ids in the whole of it.
pub(super) fn load_without(sources: &Sources, left_out: Seats) -> Result<Variant, VariantError> {
    let variant = merged(sources).and_then(|mut file| {
        let left_out = subset::leave_out(&mut file, left_out);
        Loader { left_out, ..Loader::new(sources) }.variant(&mut file)
    });
    variant.filter(|_| sources.is_faultless()).ok_or_else(|| sources.take_error())
}

/// The lints are passed in, so that a program that never asks for them is built without them.
pub(super) fn load(
    sources: &Sources,
    lints: Option<fn(&Variant, &VariantFile, &Sources)>,
) -> Result<Variant, VariantError> {
    if let Some(mut file) = merged(sources)
        && let Some(variant) = Loader::new(sources).variant(&mut file)
    {
        if let Some(check) = lints {
            check(&variant, &file, sources);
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
    /// The folded names of the powers that take no part in the game.
    left_out: Vec<String>,
}

impl<'a> Loader<'a> {
    fn new(sources: &'a Sources<'a>) -> Self {
        Loader { sources, provinces: Vec::new(), by_name: HashMap::new(), left_out: Vec::new() }
    }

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
        self.check_geography(file);
        let powers = self.powers(&file.powers);
        let mut steps = self.steps(&file.borders, None);
        let Borders { army, fleet, both } = &file.one_way;
        if !(army.is_empty() && fleet.is_empty() && both.is_empty()) {
            sort::sort_by(&mut steps, Ord::cmp);
            steps.append(&mut self.steps(&file.one_way, Some(&steps)));
        }
        let rules = RuleLoader { loader: &self, powers: &powers };
        let restrictions: Vec<_> =
            file.restrictions.iter().filter_map(|entry| rules.restriction(entry)).collect();
        let victory = rules.victory(file);
        let mut special = rules.special_rules(file);

        let first_phase = self.first_phase(file);
        let calendar = self.calendar(file, first_phase)?;
        let names = special::names(file);
        if let Some(NameFault { key, message, help }) = names.fault(&calendar) {
            sources.fault_at(sources.find_key(key).unwrap_or(&file.name), message, help);
        }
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
        special.standing_orders = orders::standing_orders(&map, &file.powers, sources);
        special.winter.default_builds = orders::default_builds(&map, &file.powers, sources);
        let start = Arc::new(Position::empty(&map, first_phase?, false));
        let mut data = Data {
            name: printable(&file.name),
            aliases: printable_list(&file.aliases),
            texts: sources.texts(),
            designer: file.designer.as_deref().map(printable),
            adapter: file.adapter.as_deref().map(printable),
            description: file.description.as_deref().map(printable),
            map_file: file.map.as_ref().map(Text::to_string),
            #[cfg(feature = "pictures")]
            on_earth: file.on_earth,
            #[cfg(feature = "pictures")]
            impassable: file.impassable.take().unwrap_or_default(),
            map,
            power_codes,
            powers,
            players,
            is_subset: !self.left_out.is_empty(),
            rebuilders,
            calendar,
            build_sites: file.build_sites.unwrap_or_default(),
            opening_builds: file.opening_builds.unwrap_or(false),
            victory: victory?,
            settings: file.rules,
            restrictions,
            special,
            names,
            further_sites: Vec::new(),
            has_restrictions: false,
            is_checked_every_phase: false,
            vocabulary: OnceLock::new(),
            candidates: OnceLock::new(),
        };
        data.note_rules_in_use();
        let data = Arc::new(data);
        let held_map = sources.held_map(file.map.as_deref()).map(Arc::from);
        let mut variant =
            Variant { data, start, rulebook, resolver: Resolver::default(), held_map };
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
}

impl Data {
    /// Works out which rules are in use, so that the others cost nothing in play.
    fn note_rules_in_use(&mut self) {
        let asks_last_occupier = |condition: &Condition| {
            condition.has_part(&|part| matches!(part, Condition::LastOccupied(_)))
        };
        self.special.tracks_occupiers = self.conditions().into_iter().any(asks_last_occupier)
            || self.special.sight.is_some_and(|sight| sight.needs_last_occupiers());
        let winter = &self.special.winter;
        for &place in winter.sites.iter().flat_map(|site| &site.at) {
            if !self.further_sites.contains(&place) {
                self.further_sites.push(place);
            }
        }
        self.has_restrictions = !self.restrictions.is_empty() || !winter.sites.is_empty();
        self.is_checked_every_phase =
            self.special.tracks_occupiers || winter.is_special() || !self.victory.follows_centres();
    }

    fn conditions(&self) -> Vec<&Condition> {
        let winter = &self.special.winter;
        let mut all: Vec<_> = self.restrictions.iter().flat_map(|it| it.conditions()).collect();
        all.extend(self.victory.0.iter().filter_map(|way| way.when.as_ref()));
        all.extend(&self.special.transform);
        all.extend(self.special.modifiers.iter().map(|modifier| &modifier.when));
        all.extend(winter.sites.iter().map(|site| &site.when));
        all.extend(winter.supply.iter().map(|supply| &supply.when));
        all.extend(winter.ownership.iter().flat_map(|rule| [&rule.when, &rule.owner]));
        all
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
        for name in listed(&entry.territory).iter().filter(|_| variant.tracks_occupiers()) {
            if let Err(error) = start.named_influence(power, name) {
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
