//! Provinces and their borders, as tables that answer each question with one look-up.

use std::{collections::HashMap, ops::Range};

use boardjudge_kernel::Seats;
use serde::{Deserialize, Serialize};

use super::{ByProvince, Location, Province, Spellings, Unit, UnitKind, seas::Seas};
use crate::{Power, text::fold};

const UNIT_LIMIT: usize = Unit::index_limit(Province::LIMIT);

/// What a province is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
    pub aliases: Vec<String>,
    pub terrain: Terrain,
    pub coasts: Vec<String>,
    pub centre: bool,
    pub home: Option<Power>,
    /// Who may build here although the variant's rule would not let them.
    pub builders: Seats,
    /// Where the province is drawn, and then each of its coasts.
    pub points: Vec<(f32, f32)>,
}

impl ProvinceData {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.code, &self.name].into_iter().chain(&self.old_code).chain(&self.aliases)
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

/// Where borders lead from each province, and where those into it come from. The two differ only
/// by one-way borders.
#[derive(Debug)]
pub(crate) struct Borders {
    pub from: ByProvince<Vec<Province>>,
    pub into: ByProvince<Vec<Province>>,
}

impl Borders {
    fn new<'a>(provinces: usize, steps: impl Iterator<Item = &'a (Unit, Location)>) -> Borders {
        let [mut from, mut into] = [(); 2].map(|()| ByProvince::filled(provinces, Vec::new()));
        for (unit, to) in steps {
            from[unit.province()].push(to.province());
            into[to.province()].push(unit.province());
        }
        for list in from.iter_mut().chain(into.iter_mut()) {
            list.sort_unstable();
            list.dedup();
        }
        Borders { from, into }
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
/// assert_eq!(map.coasts(spain).map(|coast| map.location_code(coast)).collect::<Vec<_>>(), ["SPA/NC", "SPA/SC"]);
/// assert_eq!(map.home(paris), variant.power("France"));
/// assert_eq!(map.distance(paris, spain), Some(2));
/// ```
#[derive(Debug)]
pub struct Map {
    /// The seas and then the ports come first, so that a set of them is a short bit mask.
    provinces: ByProvince<ProvinceData>,
    by_name: HashMap<String, Province>,
    /// `SPA` and `SPA/NC`, and every unit that can exist, such as `F SPA/NC`.
    locations: Spellings<Location>,
    units: Spellings<Unit>,
    centres: Vec<Province>,
    centre_flags: Vec<bool>,
    neighbours: Borders,
    /// The borders that a fleet can cross, along which convoys run.
    lanes: Borders,
    /// By [`Unit::index`]. A unit that cannot exist has the empty row.
    rows: Vec<Row>,
    steps: Vec<Location>,
    /// The provinces of each unit's steps, without the repeats that two coasts make.
    targets: Vec<Province>,
    /// A row for each unit, with an entry for each province. The first is empty.
    reach: Vec<Reach>,
    /// For every unit that any map could have, which spares a bounds check.
    reach_starts: Box<[u32; UNIT_LIMIT]>,
    seas: Seas,
}

impl Map {
    /// A map on which each unit can make the steps that are listed for it.
    pub(crate) fn new(
        provinces: ByProvince<ProvinceData>,
        mut crossings: Vec<(Unit, Location)>,
    ) -> Map {
        let count = provinces.len();
        crossings.sort_unstable();
        crossings.dedup();

        let mut rows = vec![Row::default(); Unit::index_limit(count)];
        let mut steps = Vec::with_capacity(crossings.len());
        let mut targets = Vec::with_capacity(crossings.len());
        let (mut reach, mut reach_starts) =
            (vec![Reach::default(); count], Box::new([0; UNIT_LIMIT]));
        for crossings in crossings.chunk_by(|a, b| a.0 == b.0) {
            let (unit, row, first_step) = (crossings[0].0, reach.len(), steps.len());
            reach.resize(row + count, Reach::default());
            for &(_, to) in crossings {
                steps.push(to);
                let parts = &mut reach[row + to.province().index()];
                if !parts.any() {
                    targets.push(to.province());
                }
                parts.0 |= 1 << to.coast();
            }
            let [first_step, end_step, end_target] =
                [first_step, steps.len(), targets.len()].map(|at| at as u32);
            (rows[unit.index()], reach_starts[unit.index()]) =
                (Row { first_step, end_step, end_target }, row as u32);
            targets.resize(steps.len(), unit.province());
        }
        let neighbours = Borders::new(count, crossings.iter());
        let lanes = Borders::new(count, crossings.iter().filter(|(unit, _)| unit.is_fleet()));

        let by_name = provinces
            .entries()
            .flat_map(|(id, data)| data.names().map(move |name| (fold(name), id)));
        let mut map = Map {
            by_name: by_name.collect(),
            locations: Spellings::from_iter([]),
            units: Spellings::from_iter([]),
            centres: provinces
                .entries()
                .filter(|(_, data)| data.centre)
                .map(|(id, _)| id)
                .collect(),
            centre_flags: provinces.iter().map(|data| data.centre).collect(),
            seas: Seas::new(&provinces, &lanes),
            provinces,
            neighbours,
            lanes,
            rows,
            steps,
            targets,
            reach,
            reach_starts,
        };
        let units = || map.provinces().flat_map(|province| map.possible_units(province));
        let locations =
            map.provinces().flat_map(|province| map.coasts(province).chain([province.into()]));
        (map.locations, map.units) = (
            locations.map(|location| (map.location_code(location), location)).collect(),
            units().map(|unit| (map.write_unit(unit), unit)).collect(),
        );
        map
    }

    /// Every province.
    pub fn provinces(&self) -> impl ExactSizeIterator<Item = Province> + Clone + use<> {
        (0..self.provinces.len()).map(Province::new)
    }

    /// The province with this code, name or alias, whatever its case and punctuation.
    pub fn province(&self, name: &str) -> Option<Province> {
        self.by_name.get(name).or_else(|| self.by_name.get(&fold(name))).copied()
    }

    /// The province or coast that is written `SPA` or `SPA/NC`.
    #[inline]
    pub fn location(&self, name: &str) -> Option<Location> {
        self.spelt_location(name).or_else(|| self.loosely_named(name))
    }

    #[inline]
    pub(crate) fn spelt_location(&self, code: &str) -> Option<Location> {
        self.locations.get(code)
    }

    /// The unit that is written just so in standard notation, and can exist.
    #[inline]
    pub(crate) fn spelt_unit(&self, text: &str) -> Option<Unit> {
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

    /// As godip's service and maps call a place, such as `stp/nc`.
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
        self.provinces[location.province()].points.get(location.coast()).copied()
    }

    /// By province: whether it is a centre.
    pub(crate) fn centre_flags(&self) -> &[bool] {
        &self.centre_flags
    }

    pub(crate) fn approaches(&self, province: Province) -> &[Province] {
        &self.neighbours.into[province]
    }

    pub(crate) fn lanes(&self) -> &Borders {
        &self.lanes
    }

    /// Where this unit can go in one move without a convoy.
    #[inline]
    pub fn destinations(&self, unit: Unit) -> &[Location] {
        &self.steps[self.steps_of(unit)]
    }

    /// Whether such a unit can exist: no army at sea or on a named coast, no fleet inland or
    /// between coasts.
    pub fn admits(&self, unit: Unit) -> bool {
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
        self.provinces[location.province()]
            .coasts
            .get(location.coast().checked_sub(1)?)
            .map(String::as_str)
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

    /// [`reach`](Map::reach) with its tables at hand, for a loop that asks often.
    #[inline]
    pub(crate) fn reaches(&self) -> impl Fn(Unit, Province) -> Reach {
        let (starts, reach) = (&*self.reach_starts, &*self.reach);
        move |unit, to| reach[starts[unit.index() % UNIT_LIMIT] as usize + to.index()]
    }

    /// Every step that any unit can make has a number below [`Map::step_count`]. These are one
    /// unit's, in the sequence of its destinations.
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

impl ProvinceData {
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
