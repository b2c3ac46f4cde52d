//! A variant: a map, its powers and its options, checked once and then shared.

mod builder;
mod built_in;
mod candidates;
mod changes;
mod condition;
mod entries;
mod file;
mod lint;
mod load;
mod modifier;
mod names;
mod reshape;
mod restriction;
mod rule_lint;
mod sight;
mod special;
mod status;
mod subset;
mod victory;
mod victory_words;
mod winter;

use std::fmt;
use std::sync::{Arc, OnceLock};

use boardjudge_kernel::{Seats, VariantError, text::fold};

pub use builder::{PositionBuilder, SetupError};
pub(crate) use candidates::CandidateTable;
pub(crate) use condition::Encounter;
use file::BuildSites;
pub(crate) use modifier::Modification;
pub(crate) use names::ERA_PAIRS;
pub use subset::PowersError;
pub(crate) use winter::{build_sites, check_site, check_usual_site};

use crate::board::Spellings;
use crate::phase::Calendar;
use crate::rulebook::Settings;
use crate::text::Vocabulary;
use crate::{Map, Phase, Position, Power, Province, Rulebook};

/// How movement phases are decided. The two always agree, and the tests compare them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resolver {
    /// Decides what it can on partial information, and never guesses. It is the fast one.
    #[default]
    Iterative,
    /// Kruijswijk's guess and check, as in chapter 5 of the DATC. It reports its reasoning in
    /// [`Event::Traced`](crate::Event::Traced).
    Reference,
}

/// A game of Diplomacy as it is to be judged: a map, powers and a start, under a [`Rulebook`].
///
/// It never changes, and clones share it. The ids and positions that it gives out belong to it, and
/// to whatever [`with_rulebook`](Variant::with_rulebook) and
/// [`with_resolver`](Variant::with_resolver) make of it.
#[derive(Clone)]
pub struct Variant {
    data: Arc<Data>,
    start: Arc<Position>,
    rulebook: Rulebook,
    resolver: Resolver,
    /// The designer's SVG, which game files keep.
    pub(crate) held_map: Option<Arc<str>>,
}

struct Data {
    name: String,
    aliases: Vec<String>,
    designer: Option<String>,
    adapter: Option<String>,
    description: Option<String>,
    map_file: Option<String>,
    #[cfg(feature = "pictures")]
    on_earth: Option<bool>,
    #[cfg(feature = "pictures")]
    impassable: Vec<Vec<(f32, f32)>>,
    /// Its file and those that it extends, for game files to keep.
    texts: Vec<String>,
    map: Map,
    powers: Vec<PowerData>,
    power_codes: Spellings<Power>,
    players: Seats,
    /// Whether some of its files' powers are left out.
    is_subset: bool,
    /// The neutral powers that get an army in each vacant centre of theirs every winter.
    rebuilders: Seats,
    calendar: Calendar,
    build_sites: BuildSites,
    opening_builds: bool,
    settings: Settings,
    restrictions: Vec<restriction::Restriction>,
    victory: victory::Victory,
    special: special::SpecialRules,
    names: names::Names,
    /// The places that the special rules add to the build sites, each once.
    further_sites: Vec<Province>,
    has_restrictions: bool,
    is_checked_every_phase: bool,
    /// Made when free text is first read.
    vocabulary: OnceLock<Vocabulary>,
    /// Made when a random order is first drawn.
    candidates: OnceLock<Option<CandidateTable>>,
}

struct PowerData {
    name: String,
    adjective: String,
    aliases: Vec<String>,
    tag: String,
    colour: Option<String>,
    /// Its names, folded.
    keys: Vec<String>,
}

impl Variant {
    /// The same variant under another rulebook. Options that the variant itself sets stay set.
    #[must_use]
    pub fn with_rulebook(self, rulebook: Rulebook) -> Variant {
        Variant { rulebook: self.data.settings.applied_to(rulebook), ..self }
    }

    /// The same variant with another resolver.
    #[must_use]
    pub fn with_resolver(self, resolver: Resolver) -> Variant {
        Variant { resolver, ..self }
    }

    /// Its name, such as `Classical`.
    pub fn name(&self) -> &str {
        &self.data.name
    }

    /// Who designed it.
    pub fn designer(&self) -> Option<&str> {
        self.data.designer.as_deref()
    }

    /// Who adapted it for the site that it comes from.
    pub fn adapter(&self) -> Option<&str> {
        self.data.adapter.as_deref()
    }

    /// What it is, in one line.
    pub fn description(&self) -> Option<&str> {
        self.data.description.as_deref()
    }

    /// Its other names.
    pub fn aliases(&self) -> &[String] {
        &self.data.aliases
    }

    /// The name of the designer's SVG map, which is in the variant file's folder. Unlike the other
    /// names, it is returned as written, with any control characters.
    pub fn map_file(&self) -> Option<&str> {
        self.data.map_file.as_deref()
    }

    /// Whether its file says that it is drawn on the Earth, or that it is not.
    #[cfg(feature = "pictures")]
    pub(crate) fn on_earth(&self) -> Option<bool> {
        self.data.on_earth
    }

    /// The longitudes and latitudes of each area that belongs to no province.
    #[cfg(feature = "pictures")]
    pub(crate) fn impassable(&self) -> &[Vec<(f32, f32)>] {
        &self.data.impassable
    }

    /// Its map.
    #[inline]
    pub fn map(&self) -> &Map {
        &self.data.map
    }

    /// The opening position.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The rulebook that it is judged by.
    #[inline]
    pub fn rulebook(&self) -> &Rulebook {
        &self.rulebook
    }

    /// The resolver that decides its movement phases.
    #[inline]
    pub(crate) fn resolver(&self) -> Resolver {
        self.resolver
    }

    /// Every power, neutral ones included.
    pub fn powers(&self) -> impl ExactSizeIterator<Item = Power> + Clone + use<> {
        (0..self.data.powers.len()).map(Power::new)
    }

    /// The powers that give orders: all but the neutral ones.
    #[inline]
    pub fn players(&self) -> Seats {
        self.data.players
    }

    /// The phase after this one, whether or not anybody will have anything to order in it.
    #[inline]
    pub fn phase_after(&self, phase: Phase) -> Phase {
        self.data.calendar.after(phase)
    }

    /// The designer's words for each rule that the variant adds about orders.
    pub fn restrictions(&self) -> impl Iterator<Item = &str> {
        self.data.restrictions.iter().map(|restriction| &*restriction.rule)
    }

    /// The colour that the designer gave a power, such as `#2196F3`.
    pub fn power_colour(&self, power: Power) -> Option<&str> {
        self.data.powers[power.index()].colour.as_deref()
    }

    /// The power with this name, adjective or alias, whatever its case and punctuation.
    pub fn power(&self, name: &str) -> Option<Power> {
        let find = |key: &str| {
            self.data.powers.iter().position(|power| power.keys.iter().any(|known| known == key))
        };
        if let Some(power) = self.data.power_codes.get(name) {
            return Some(power);
        }
        find(name).or_else(|| find(&fold(name))).map(Power::new)
    }

    /// A power's name, such as `France`.
    pub fn power_name(&self, power: Power) -> &str {
        &self.data.powers[power.index()].name
    }

    /// A power's adjective, such as `French`.
    pub fn power_adjective(&self, power: Power) -> &str {
        &self.data.powers[power.index()].adjective
    }

    /// Up to three characters that tell a power from the others in a picture, such as `FRA`.
    pub fn power_tag(&self, power: Power) -> &str {
        &self.data.powers[power.index()].tag
    }

    /// A power's name as JSON has it, such as `FRANCE`.
    pub fn power_code(&self, power: Power) -> String {
        self.power_name(power).to_uppercase()
    }

    pub(crate) fn power_names(&self, power: Power) -> impl Iterator<Item = &String> {
        let power = &self.data.powers[power.index()];
        [&power.name, &power.adjective].into_iter().chain(&power.aliases)
    }

    /// Whether it has a rule that must be looked at after every phase: about victory, the winter or
    /// last occupiers. Most variants have none, and hot code checks this first.
    #[inline]
    pub(crate) fn is_checked_every_phase(&self) -> bool {
        self.data.is_checked_every_phase
    }

    pub(crate) fn texts(&self) -> &[String] {
        &self.data.texts
    }

    pub(crate) fn from_texts(texts: &[String]) -> Result<Variant, VariantError> {
        load::load(&boardjudge_kernel::variant::Sources::stored(texts), None)
    }

    pub(crate) fn calendar(&self) -> &Calendar {
        &self.data.calendar
    }

    pub(crate) fn rebuilders(&self) -> Seats {
        self.data.rebuilders
    }

    pub(crate) fn opening_builds(&self) -> bool {
        self.data.opening_builds
    }

    #[inline]
    pub(crate) fn candidate_table(&self) -> Option<&CandidateTable> {
        self.data.candidates.get_or_init(|| CandidateTable::new(self.map())).as_ref()
    }

    pub(crate) fn vocabulary(&self) -> &Vocabulary {
        self.data.vocabulary.get_or_init(|| Vocabulary::new(self))
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Variant")
            .field("name", &self.name())
            .field("rulebook", &self.rulebook.name())
            .field("resolver", &self.resolver)
            .finish_non_exhaustive()
    }
}
