//! Whether a variant lies on the Earth, and where each of its provinces does.

use boardjudge_cartography::{Kind, Place, Plan, Site, known_lands, known_seas};
use boardjudge_kernel::sort::sort_by;

use crate::picture::board::borders;
use crate::{Map, Province, Terrain, UnitKind, Variant};

/// A board with no points must have this many provinces, to be taken for the Earth by their names.
const LEAST_PROVINCES: usize = 12;
/// A known place is not the one that is meant if its neighbours are so many times further from it
/// than neighbours usually are.
const FAR: f64 = 6.0;
/// A known place loses each point that is so many usual gaps further from the neighbours than its nearest point is.
const OUTLYING: f64 = 2.5;

/// Where a province's points come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Variant,
    KnownPlace,
    /// It has none.
    Neighbours,
}

#[derive(Clone)]
pub(super) struct EarthPlan {
    pub plan: Plan,
    /// By province.
    pub origins: Vec<Origin>,
    /// Whether enough provinces have points for it to be drawn.
    pub has_enough: bool,
}

impl EarthPlan {
    /// `None` if the variant is not meant to be on the Earth.
    pub fn of(variant: &Variant) -> Option<EarthPlan> {
        let map = variant.map();
        let is_meant = variant.on_earth().or(has_points(map).then_some(true));
        if is_meant == Some(false) {
            return None;
        }
        let mut points: Vec<_> = map.provinces().map(|it| places(&map.data(it).points)).collect();
        let is_given: Vec<_> = points.iter().map(|points| !points.is_empty()).collect();
        let mut impassable: Vec<_> = variant.impassable().iter().map(|area| places(area)).collect();
        if 2 * is_given.iter().filter(|&&is_given| is_given).count() < map.len() {
            impassable.extend(borrow_from_classical(map, &mut points));
        }
        if points.iter().any(Vec::is_empty) {
            look_up(map, &mut points);
        }
        let found = points.iter().filter(|points| !points.is_empty()).count();
        let is_recognised =
            map.len() >= LEAST_PROVINCES && 10 * found >= 9 * map.len() && is_flat(map);
        if is_meant.is_none() && !is_recognised {
            return None;
        }
        let origin = |index: usize| match (is_given[index], points[index].is_empty()) {
            (true, _) => Origin::Variant,
            (false, false) => Origin::KnownPlace,
            (false, true) => Origin::Neighbours,
        };
        let origins = (0..map.len()).map(origin).collect();
        let has_enough = 3 * found >= map.len();
        if has_enough {
            place_among_neighbours(map, &mut points);
        }
        let mut plan = Plan {
            sites: map.provinces().zip(points).map(|(it, points)| site(map, it, points)).collect(),
            borders: borders(map).into_iter().map(|ends| ends.map(Province::index)).collect(),
            impassable,
        };
        // With over four borders to a province, fleets leap, and no river is meant.
        if 4 * map.len() < plan.borders.len() {
            for site in &mut plan.sites {
                site.fleet_neighbours.clear();
            }
        }
        Some(EarthPlan { plan, origins, has_enough })
    }
}

pub(super) fn has_points(map: &Map) -> bool {
    map.provinces().any(|province| !map.data(province).points.is_empty())
}

/// Whether the board has few enough borders for a flat map, give or take some links.
fn is_flat(map: &Map) -> bool {
    10 * borders(map).len() <= 32 * map.len()
}

fn places(points: &[(f32, f32)]) -> Vec<Place> {
    points.iter().map(|&(east, north)| Place { east: east.into(), north: north.into() }).collect()
}

fn site(map: &Map, province: Province, points: Vec<Place>) -> Site {
    let kind = match map.terrain(province) {
        Terrain::Sea => Kind::Sea,
        Terrain::Port => Kind::Port,
        Terrain::Coastal | Terrain::Inland => Kind::Land,
    };
    let fleets = map.possible_units(province).filter(|unit| unit.kind() == UnitKind::Fleet);
    let shore = |fleet| map.destinations(fleet).iter().map(|to| to.province().index()).collect();
    Site { kind, points, fleet_neighbours: fleets.map(shore).collect() }
}

/// Gives a board that is mostly the classical one, by its codes, that one's points. Returns the areas
/// that are then impassable.
fn borrow_from_classical(map: &Map, points: &mut [Vec<Place>]) -> Vec<Vec<Place>> {
    let variant = Variant::classical();
    let classical = variant.map();
    let mut shared = Vec::new();
    let mut absent = Vec::new();
    for theirs in classical.provinces() {
        let is_sea = |map: &Map, province| map.terrain(province) == Terrain::Sea;
        let is_same = |&own: &Province| {
            map.code(own) == classical.code(theirs) && is_sea(map, own) == is_sea(classical, theirs)
        };
        let their_points = places(&classical.data(theirs).points);
        match map.provinces().find(is_same) {
            Some(own) => shared.push((own, their_points)),
            None => absent.push(their_points),
        }
    }
    if 2 * shared.len() < classical.len() || 10 * shared.len() < 9 * map.len() {
        return Vec::new();
    }
    // A new province may have the ground of those that are absent.
    let mut impassable = if shared.len() == map.len() { absent } else { Vec::new() };
    impassable.extend(variant.impassable().iter().map(|area| places(area)));
    for (own, their_points) in shared {
        if points[own.index()].is_empty() {
            points[own.index()] = their_points;
        }
    }
    impassable
}

/// Gives each province without points those of the known place of its name, if that lies near its neighbours.
fn look_up(map: &Map, points: &mut [Vec<Place>]) {
    let mut meanings = Vec::new();
    for province in map.provinces().filter(|province| points[province.index()].is_empty()) {
        let data = map.data(province);
        let known = if data.terrain == Terrain::Sea { known_seas } else { known_lands };
        let found = [&data.name].into_iter().chain(&data.aliases).flat_map(|name| known(name));
        meanings.push((province, found.collect::<Vec<_>>()));
    }
    meanings.retain(|(_, found)| !found.is_empty());
    for (province, found) in &meanings {
        points[province.index()] = found[0].clone();
    }
    // A choice among several meanings helps the neighbours' choices in the next round.
    for _ in 0..3 {
        for (province, found) in &meanings {
            let gap =
                |own: &&Vec<Place>| gap_to_neighbours(map, *province, own, points).unwrap_or(0.0);
            let nearest = found.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
            points[province.index()] = nearest.cloned().unwrap_or_default();
        }
    }
    let gap =
        |province: Province| gap_to_neighbours(map, province, &points[province.index()], points);
    let gaps: Vec<_> = map.provinces().map(gap).collect();
    let Some(usual) = median(gaps.iter().flatten().copied().collect()) else { return };
    for (province, _) in meanings {
        // Of a vast place, such as Siberia, only the part near the board is meant.
        let mut own: Vec<_> = std::mem::take(&mut points[province.index()]);
        let gap = |place: &Place| nearest_neighbour(map, province, *place, points);
        let least = own.iter().filter_map(gap).fold(f64::MAX, f64::min);
        own.retain(|place| gap(place).is_none_or(|gap| gap <= least + OUTLYING * usual));
        let is_far = gaps[province.index()].is_some_and(|gap| gap > FAR * usual);
        if !is_far || least < OUTLYING * usual {
            points[province.index()] = own;
        }
    }
}

/// The median distance from these points to those of each of the province's neighbours.
fn gap_to_neighbours(
    map: &Map,
    province: Province,
    own: &[Place],
    points: &[Vec<Place>],
) -> Option<f64> {
    let gap = |other: &Province| {
        let gaps = points[other.index()].iter().flat_map(|a| own.iter().map(|b| a.distance(*b)));
        gaps.reduce(f64::min)
    };
    median(some_neighbours(map, province).filter_map(gap).collect())
}

/// The distance from a place to the nearest point of any of the province's neighbours.
fn nearest_neighbour(
    map: &Map,
    province: Province,
    place: Place,
    points: &[Vec<Place>],
) -> Option<f64> {
    let theirs = some_neighbours(map, province).flat_map(|other| &points[other.index()]);
    theirs.map(|other| other.distance(place)).reduce(f64::min)
}

/// As many neighbours as it takes to tell where a province is.
fn some_neighbours(map: &Map, province: Province) -> impl Iterator<Item = &Province> {
    map.neighbours(province).iter().take(20)
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    sort_by(&mut values, f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied()
}

/// Puts each province that has no point in the middle of its neighbours. At least one has a point.
fn place_among_neighbours(map: &Map, points: &mut [Vec<Place>]) {
    let unplaced: Vec<_> = map.provinces().filter(|it| points[it.index()].is_empty()).collect();
    let hearts: Vec<_> = points.iter().filter_map(|points| points.first().copied()).collect();
    for province in &unplaced {
        points[province.index()].extend(Place::middle(&hearts));
    }
    for _ in 0..30 {
        for &province in &unplaced {
            let here = points[province.index()][0];
            let nearest = |other: &Province| {
                let theirs = points[other.index()].iter().copied();
                theirs.min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)))
            };
            let round: Vec<_> = some_neighbours(map, province).filter_map(nearest).collect();
            points[province.index()][0] = Place::middle(&round).unwrap_or(here);
        }
    }
}
