//! Provinces and their borders, as tables that answer each question with one look-up.

use std::{collections::HashMap, ops::Range};

use boardjudge_kernel::{Seats, text::fold};
use serde::{Deserialize, Serialize};

use super::{ByProvince, Location, Province, Spellings, Unit, UnitKind, seas::Seas};
use crate::Power;

const UNIT_LIMIT: usize = Unit::index_limit(Province::LIMIT);

/// What a province is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Terrain {
    /// For fleets only, which may convoy from here.
    Sea,
    /// For armies and fleets, and a fleet may convoy from here.
    Port,
    /// For armies and fleets.
    Coastal,
    /// For armies only.
    Inland,
}

/// What a variant says of one province.
#[derive(Clone, Debug)]
pub(crate) struct ProvinceData {
    pub code: String,
    pub old_code: Option<String>,
    pub name: String,
    /// What stands in for the name when removals are put in alphabetical order.
    pub sort_name: Option<String>,
    pub aliases: Vec<String>,
    pub terrain: Terrain,
    pub coasts: Vec<String>,
    pub centre: bool,
    pub home: Option<Power>,
    /// Who may build here although the variant's rule would not let them.
    pub builders: Seats,
    /// Where the province is drawn, and then each of its coasts.
    pub positions: Vec<(f32, f32)>,
    /// Its longitudes and latitudes.
    #[cfg(feature = "pictures")]
    pub points: Vec<(f32, f32)>,
}

impl ProvinceData {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.code, &self.name].into_iter().chain(&self.old_code).chain(&self.aliases)
    }

    pub fn admits(&self, unit: Unit) -> bool {
        let coast = unit.location().coast();
        match unit.kind() {
            UnitKind::Army => self.terrain != Terrain::Sea && coast == 0,
            UnitKind::Fleet if self.coasts.is_empty() => {
                self.terrain != Terrain::Inland && coast == 0
            }
            UnitKind::Fleet => (1..=self.coasts.len()).contains(&coast),
        }
    }

    pub fn coast(&self, id: Province, name: &str) -> Option<Location> {
        let index =
            self.coasts.iter().position(|coast| coast == name || fold(coast) == fold(name))?;
        Some(Location::new(id, index + 1))
    }
}

/// The parts of one province that a unit can step to: a bit for the whole, and one for each coast.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reach(u8);

impl Reach {
    #[inline]
    pub fn any(self) -> bool {
        self.0 != 0
    }

    #[inline]
    pub fn includes(self, location: Location) -> bool {
        u32::from(self.0) >> location.coast() & 1 != 0
    }

    /// The part of the province that is reached, if there is exactly one.
    pub fn only(self, province: Province) -> Option<Location> {
        self.0.is_power_of_two().then(|| Location::new(province, self.0.trailing_zeros() as usize))
    }
}

/// Sorted lists of the provinces that borders lead to `from` each province, and of those with a
/// border `into` it. The two differ only by one-way borders.
#[derive(Debug)]
pub(crate) struct Borders {
    pub from: ByProvince<Vec<Province>>,
    pub into: ByProvince<Vec<Province>>,
}

impl Borders {
    fn new(provinces: usize) -> Borders {
        let empty = ByProvince::filled(provinces, Vec::new());
        Borders { from: empty.clone(), into: empty }
    }

    fn add(&mut self, from: Province, to: Province) {
        for (list, province) in [(&mut self.from[from], to), (&mut self.into[to], from)] {
            if let Err(index) = list.binary_search(&province) {
                list.insert(index, province);
            }
        }
    }
}

/// Where one unit's entries are in the map's tables.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    first_step: u32,
    end_step: u32,
    /// In `targets`, which has one entry for each step and so starts where the steps do.
    end_target: u32,
}

/// The provinces of a variant and the borders between them.
///
/// ```
/// use boardjudge_diplomacy::Variant;
///
/// let variant = Variant::classical();
/// let map = variant.map();
/// let [paris, spain] = ["Paris", "spa"].map(|name| map.province(name).unwrap());
///
/// assert_eq!(map.neighbours(paris).len(), 4);
/// let coasts: Vec<_> = map.coasts(spain).map(|coast| map.location_code(coast)).collect();
/// assert_eq!(coasts, ["SPA/NC", "SPA/SC"]);
/// assert_eq!(map.home(paris), variant.power("France"));
/// assert_eq!(map.distance(paris, spain), Some(2));
/// ```
#[derive(Debug)]
pub struct Map {
    /// The seas and then the ports come first, so that a set of them is a short bit mask.
    provinces: ByProvince<ProvinceData>,
    /// The index of the province for each folded name.
    by_name: HashMap<String, usize>,
    /// `SPA` and `SPA/NC`, and every unit that can exist, such as `F SPA/NC`.
    locations: Spellings<Location>,
    units: Spellings<Unit>,
    centres: Vec<Province>,
    centre_flags: Vec<bool>,
    neighbours: Borders,
    /// The borders that a fleet can cross, along which convoys run.
    fleet_borders: Borders,
    /// By [`Unit::index`]. A unit that cannot exist has the empty row.
    rows: Vec<Row>,
    steps: Vec<Location>,
    /// The provinces of each unit's steps, without the repeats that two coasts make.
    targets: Vec<Province>,
    /// A row for each unit, with an entry for each province. The first is empty.
    reach: Vec<Reach>,
    /// Where each unit's row of `reach` starts. Its size fits any map, which spares a bounds check.
    reach_starts: Box<[u32; UNIT_LIMIT]>,
    seas: Seas,
}

impl Map {
    /// A map on which each unit can make the steps that are listed for it.
    pub(crate) fn new(
        provinces: ByProvince<ProvinceData>,
        mut steps: Vec<(Unit, Location)>,
    ) -> Map {
        steps.sort_unstable();
        steps.dedup();
        let count = provinces.len();
        let mut neighbours = Borders::new(count);
        let mut fleet_borders = Borders::new(count);
        for &(unit, to) in &steps {
            neighbours.add(unit.province(), to.province());
            if unit.is_fleet() {
                fleet_borders.add(unit.province(), to.province());
            }
        }
        let mut map = Map {
            by_name: HashMap::new(),
            locations: Spellings::new(),
            units: Spellings::new(),
            centres: Vec::new(),
            centre_flags: Vec::new(),
            seas: Seas::new(&provinces, &fleet_borders),
            provinces,
            neighbours,
            fleet_borders,
            rows: vec![Row::default(); Unit::index_limit(count)],
            steps: Vec::with_capacity(steps.len()),
            targets: Vec::with_capacity(steps.len()),
            reach: vec![Reach::default(); count],
            reach_starts: Box::new([0; UNIT_LIMIT]),
        };
        for steps in steps.chunk_by(|a, b| a.0 == b.0) {
            map.add_steps(steps[0].0, steps);
        }
        for province in map.provinces() {
            map.add_names(province);
            map.centre_flags.push(map.is_centre(province));
            if map.is_centre(province) {
                map.centres.push(province);
            }
        }
        map
    }

    fn add_steps(&mut self, unit: Unit, steps: &[(Unit, Location)]) {
        let first_step = self.steps.len() as u32;
        let reach_start = self.reach.len();
        self.reach_starts[unit.index()] = reach_start as u32;
        self.reach.resize(reach_start + self.len(), Reach::default());
        for &(_, to) in steps {
            self.steps.push(to);
            let reach = &mut self.reach[reach_start + to.province().index()];
            if !reach.any() {
                self.targets.push(to.province());
            }
            reach.0 |= 1 << to.coast();
        }
        let end_step = self.steps.len() as u32;
        self.rows[unit.index()] =
            Row { first_step, end_step, end_target: self.targets.len() as u32 };
        self.targets.resize(self.steps.len(), unit.province());
    }

    fn add_names(&mut self, province: Province) {
        for name in self.provinces[province].names() {
            self.by_name.insert(fold(name), province.index());
        }
        for coast in 0..=self.coasts(province).len() {
            let location = Location::new(province, coast);
            let code = self.location_code(location);
            self.locations.insert(&code, location);
            for kind in UnitKind::BOTH {
                let unit = Unit::new(kind, location);
                if self.admits(unit) {
                    self.units.insert(&format!("{} {code}", kind.letter()), unit);
                }
            }
        }
    }

    /// Every province.
    pub fn provinces(&self) -> impl ExactSizeIterator<Item = Province> + Clone + use<> {
        (0..self.provinces.len()).map(Province::new)
    }

    /// The province with this code, name or alias, whatever its case and punctuation.
    pub fn province(&self, name: &str) -> Option<Province> {
        let index = self.by_name.get(name).or_else(|| self.by_name.get(&fold(name)))?;
        Some(Province::new(*index))
    }

    /// The province or coast that is written `SPA` or `SPA/NC`.
    #[inline]
    pub fn location(&self, name: &str) -> Option<Location> {
        self.exact_location(name).or_else(|| self.loosely_named(name))
    }

    #[inline]
    pub(crate) fn exact_location(&self, code: &str) -> Option<Location> {
        self.locations.get(code)
    }

    /// The unit with exactly this standard spelling, if it can exist.
    #[inline]
    pub(crate) fn exact_unit(&self, text: &str) -> Option<Unit> {
        self.units.get(text)
    }

    fn loosely_named(&self, name: &str) -> Option<Location> {
        match name.split_once('/') {
            None => self.province(name).map(Location::from),
            Some((province, coast)) => self.coast(self.province(province)?, coast.trim()),
        }
    }

    /// A province's code, such as `PAR`.
    pub fn code(&self, province: Province) -> &str {
        &self.provinces[province].code
    }

    /// A location's code, such as `SPA/NC`.
    pub fn location_code(&self, location: Location) -> String {
        match self.coast_name(location) {
            None => self.code(location.province()).to_owned(),
            Some(coast) => [self.code(location.province()), "/", coast].concat(),
        }
    }

    /// A province's full name, such as `Paris`.
    pub fn name(&self, province: Province) -> &str {
        &self.provinces[province].name
    }

    /// What it is made of.
    pub fn terrain(&self, province: Province) -> Terrain {
        self.provinces[province].terrain
    }

    /// A province's named coasts. Most provinces have none.
    pub fn coasts(
        &self,
        province: Province,
    ) -> impl ExactSizeIterator<Item = Location> + Clone + use<> {
        (0..self.provinces[province].coasts.len())
            .map(move |index| Location::new(province, index + 1))
    }

    /// Every province, each followed by its coasts.
    pub fn locations(&self) -> impl Iterator<Item = Location> {
        self.provinces()
            .flat_map(|province| [province.into()].into_iter().chain(self.coasts(province)))
    }

    /// The name that godip's service and maps use for a location, such as `stp/nc`.
    #[cfg(any(feature = "godip-service", feature = "pictures"))]
    pub(crate) fn godip_id(&self, location: Location) -> String {
        let data = self.data(location.province());
        let coast = self.coast_name(location).map(|coast| format!("/{coast}")).unwrap_or_default();
        (data.old_code.as_ref().unwrap_or(&data.code).clone() + &coast).to_lowercase()
    }

    /// The supply centres.
    pub fn centres(&self) -> &[Province] {
        &self.centres
    }

    /// Whether the province is a supply centre.
    pub fn is_centre(&self, province: Province) -> bool {
        self.provinces[province].centre
    }

    /// The power whose home centre this is.
    pub fn home(&self, province: Province) -> Option<Power> {
        self.provinces[province].home
    }

    /// A power's home centres.
    pub fn homes(&self, power: Power) -> impl Iterator<Item = Province> {
        self.centres.iter().copied().filter(move |&centre| self.home(centre) == Some(power))
    }

    /// The provinces that some unit could step to from this one.
    pub fn neighbours(&self, province: Province) -> &[Province] {
        &self.neighbours.from[province]
    }

    /// Where a province or coast is drawn, in the variant's own units with `y` downwards.
    pub fn display_position(&self, location: Location) -> Option<(f32, f32)> {
        self.provinces[location.province()].positions.get(location.coast()).copied()
    }

    /// By province: whether it is a centre.
    pub(crate) fn centre_flags(&self) -> &[bool] {
        &self.centre_flags
    }

    /// The provinces from which some unit could step into this one.
    pub(crate) fn approaches(&self, province: Province) -> &[Province] {
        &self.neighbours.into[province]
    }

    /// Whether a convoy could start or end in the province.
    pub(crate) fn is_shore(&self, province: Province) -> bool {
        matches!(self.terrain(province), Terrain::Coastal | Terrain::Port)
    }

    pub(crate) fn fleet_borders(&self) -> &Borders {
        &self.fleet_borders
    }

    /// Where this unit can go in one move without a convoy.
    #[inline]
    pub fn destinations(&self, unit: Unit) -> &[Location] {
        &self.steps[self.steps_of(unit)]
    }

    /// Whether such a unit can exist: no army at sea or on a named coast, no fleet inland or
    /// between coasts.
    pub(crate) fn admits(&self, unit: Unit) -> bool {
        self.provinces[unit.province()].admits(unit)
    }

    /// The units that could stand in a province.
    pub fn possible_units(&self, province: Province) -> impl Iterator<Item = Unit> + Clone {
        let plain = UnitKind::BOTH.map(|kind| Unit::new(kind, province));
        let on_coasts = self.coasts(province).map(|coast| Unit::new(UnitKind::Fleet, coast));
        plain.into_iter().chain(on_coasts).filter(|&unit| self.admits(unit))
    }

    pub(crate) fn len(&self) -> usize {
        self.provinces.len()
    }

    pub(crate) fn data(&self, province: Province) -> &ProvinceData {
        &self.provinces[province]
    }

    pub(crate) fn coast(&self, province: Province, name: &str) -> Option<Location> {
        self.provinces[province].coast(province, name)
    }

    pub(crate) fn coast_name(&self, location: Location) -> Option<&str> {
        let coasts = &self.provinces[location.province()].coasts;
        coasts.get(location.coast().checked_sub(1)?).map(String::as_str)
    }

    #[inline]
    pub(crate) fn reach(&self, unit: Unit, to: Province) -> Reach {
        self.reaches()(unit, to)
    }

    /// A unit's [`reach`](Map::reach), by province.
    #[inline]
    pub(crate) fn reach_from(&self, unit: Unit) -> &[Reach] {
        &self.reach[self.reach_starts[unit.index() % UNIT_LIMIT] as usize..]
    }

    /// [`reach`](Map::reach) as a closure that holds its tables, so that a loop loads them once.
    #[inline]
    pub(crate) fn reaches(&self) -> impl Fn(Unit, Province) -> Reach {
        let starts = &*self.reach_starts;
        let reach = &*self.reach;
        move |unit, to| reach[starts[unit.index() % UNIT_LIMIT] as usize + to.index()]
    }

    /// The numbers of a unit's steps, in the order of its destinations. Every step on the map has
    /// a number below [`Map::step_count`].
    #[inline]
    pub(crate) fn steps_of(&self, unit: Unit) -> Range<usize> {
        let row = self.rows[unit.index()];
        row.first_step as usize..row.end_step as usize
    }

    /// The provinces of a unit's destinations, each once.
    #[inline]
    pub(crate) fn provinces_in_reach(&self, unit: Unit) -> &[Province] {
        let row = self.rows[unit.index()];
        &self.targets[row.first_step as usize..row.end_target as usize]
    }

    pub(crate) fn step_count(&self) -> usize {
        self.steps.len()
    }

    #[inline]
    pub(crate) fn seas(&self) -> &Seas {
        &self.seas
    }
}
