//! What the forecast knows of each centre. Nothing here names a province or a power, so it is the
//! same on every map.

use super::routes::{Route, routes};
use crate::board::ByProvince;
use crate::variant::check_usual_site;
use crate::{Map, PhaseKind, Position, Power, Province, Unit, Variant};

/// The most powers that are given a chance of owning one centre.
pub const CONTENDERS: usize = 3;
/// How many numbers describe one power's claim to one centre.
pub const INPUTS: usize = 2 * PRESENCE + 16;

/// A power's presence at a centre is this many counts of its units. The first four are by
/// [`Route::band`].
const PRESENCE: usize = 8;
/// The units next to it that have no other enemy within their reach.
const UNDISTRACTED: usize = 4;
/// The units that could get there in two moves, through a vacant province.
const CLEAR_WAY: usize = 5;
/// The fleets that could land an army there at once.
const LANDING: usize = 6;
/// The sum of [`Route::attention`].
const ATTENTION: usize = 7;

type Presence = [f32; PRESENCE];

/// The powers that have the best claims to one centre.
#[derive(Clone, Debug)]
pub struct Contest {
    powers: [Power; CONTENDERS],
    inputs: [[f32; INPUTS]; CONTENDERS],
    len: usize,
}

impl Contest {
    /// The contenders.
    pub fn powers(&self) -> &[Power] {
        &self.powers[..self.len]
    }

    /// The network's inputs for each of them.
    pub fn inputs(&self) -> &[[f32; INPUTS]] {
        &self.inputs[..self.len]
    }
}

/// A power as a whole.
#[derive(Clone, Copy, Debug, Default)]
struct Size {
    units: f32,
    centres: f32,
    build_sites: f32,
    largest_rival: f32,
}

/// Works out the contests of a position.
#[derive(Clone, Debug)]
pub struct Features {
    variant: Variant,
    /// By [`Unit::index`], made when first needed.
    routes: Vec<Option<Box<[Route]>>>,
    /// Each centre's index among the map's centres.
    centre_index: ByProvince<Option<u16>>,
    /// By centre and then by power.
    presence: Vec<Presence>,
    /// By centre and then by power: how near it is to the power's first centres, from 0 to 1.
    nearness_to_home: Vec<f32>,
    sizes: Vec<Size>,
    /// By centre: the last unit that was found to have a clear way there.
    counted_for: Vec<Option<Unit>>,
}

impl Features {
    /// For the positions of this variant.
    pub fn new(variant: &Variant) -> Features {
        let map = variant.map();
        let powers = variant.powers().len();
        let mut centre_index = ByProvince::filled(map.len(), None);
        let mut nearness_to_home = vec![0.0; map.centres().len() * powers];
        for (index, &centre) in map.centres().iter().enumerate() {
            centre_index[centre] = Some(index as u16);
        }
        for power in variant.players().iter() {
            let distances = map.distances(variant.start().centres_of(power));
            for (index, centre) in map.centres().iter().enumerate() {
                nearness_to_home[index * powers + power.index()] =
                    distances[centre.index()].map_or(0.0, |moves| 2.0 / (2.0 + moves as f32));
            }
        }
        Features {
            variant: variant.clone(),
            routes: vec![None; Unit::index_limit(map.len())],
            centre_index,
            presence: vec![[0.0; PRESENCE]; nearness_to_home.len()],
            nearness_to_home,
            sizes: vec![Size::default(); powers],
            counted_for: vec![None; map.centres().len()],
        }
    }

    pub(super) fn variant(&self) -> &Variant {
        &self.variant
    }

    /// Calls `visit` with each centre and the contest for it.
    pub fn visit(&mut self, position: &Position, mut visit: impl FnMut(Province, &Contest)) {
        self.count_units(position);
        self.measure_powers(position);
        let variant = &self.variant;
        let map = variant.map();
        let after_retreats = variant.phase_after(variant.phase_after(position.phase()));
        let is_last_season = after_retreats.kind() == PhaseKind::Adjustment;

        let powers = self.sizes.len();
        let mut contest = Contest {
            powers: [Power::new(0); CONTENDERS],
            inputs: [[0.0; INPUTS]; CONTENDERS],
            len: 0,
        };
        for (index, &centre) in map.centres().iter().enumerate() {
            let presence = &self.presence[index * powers..][..powers];
            let owner = position.owner(centre).filter(|&it| variant.players().contains(it));
            let occupier = position.occupier(centre);
            let everybody = choose_contenders(presence, owner, &mut contest);
            let contenders = &contest.powers[..contest.len];
            let force =
                |power: Power| presence[power.index()][0] + f32::from(occupier == Some(power));

            for (&power, inputs) in contenders.iter().zip(&mut contest.inputs) {
                let own = &presence[power.index()];
                let size = &self.sizes[power.index()];
                let rivals = contenders.iter().filter(|&&rival| rival != power);
                let strongest_rival = rivals.fold(0.0, |most, &rival| larger(most, force(rival)));
                for count in 0..PRESENCE {
                    inputs[count] = levelled(own[count]);
                    inputs[PRESENCE + count] = levelled(everybody[count] - own[count]);
                }
                inputs[2 * PRESENCE..].copy_from_slice(&[
                    1.0,
                    f32::from(owner == Some(power)),
                    f32::from(owner.is_some_and(|owner| owner != power)),
                    f32::from(occupier == Some(power)),
                    f32::from(occupier.is_some_and(|occupier| occupier != power)),
                    f32::from(is_last_season),
                    f32::from(variant.home(position, centre) == Some(power)),
                    f32::from(force(power) > strongest_rival),
                    f32::from(force(power) < strongest_rival),
                    levelled(strongest_rival),
                    levelled(map.neighbours(centre).len() as f32) - 1.0,
                    self.nearness_to_home[index * powers + power.index()],
                    levelled(size.units / 2.0) - 1.0,
                    4.0 * size.units / (size.units + size.largest_rival + 1.0) - 2.0,
                    levelled(larger(size.centres - size.units, 0.0)),
                    levelled(size.build_sites.min(4.0)) - 1.0,
                ]);
            }
            visit(centre, &contest);
        }
    }

    fn count_units(&mut self, position: &Position) {
        let Features { variant, presence, counted_for, centre_index, sizes, .. } = self;
        let map = variant.map();
        let powers = sizes.len();
        presence.fill([0.0; PRESENCE]);
        counted_for.fill(None);
        sizes.fill(Size::default());
        for (power, unit) in position.units() {
            if !variant.players().contains(power) {
                continue;
            }
            sizes[power.index()].units += 1.0;
            let at = |centre: u16| usize::from(centre) * powers + power.index();
            for route in self.routes[unit.index()].get_or_insert_with(|| routes(map, unit)) {
                let presence = &mut presence[at(route.centre)];
                presence[usize::from(route.band) % PRESENCE] += route.weight;
                presence[ATTENTION] += route.attention;
            }

            let is_enemy = |place: Province| position.occupier(place).is_some_and(|it| it != power);
            let neighbours = map.provinces_in_reach(unit);
            let enemies = neighbours.iter().filter(|&&place| is_enemy(place)).count();
            let carries_army = has_army_to_carry(map, position, power, unit);
            for &neighbour in neighbours {
                let Some(centre) = centre_index[neighbour] else { continue };
                let presence = &mut presence[at(centre)];
                presence[UNDISTRACTED] += f32::from(enemies == usize::from(is_enemy(neighbour)));
                presence[LANDING] += f32::from(carries_army);
                counted_for[usize::from(centre)] = Some(unit);
            }

            for &step in map.destinations(unit) {
                if position.is_occupied(step.province()) {
                    continue;
                }
                for &onward in map.provinces_in_reach(unit.moved_to(step)) {
                    if let Some(centre) = centre_index[onward]
                        && onward != unit.province()
                        && counted_for[usize::from(centre)].replace(unit) != Some(unit)
                    {
                        presence[at(centre)][CLEAR_WAY] += 1.0;
                    }
                }
            }
        }
    }

    fn measure_powers(&mut self, position: &Position) {
        for &centre in self.variant.map().centres() {
            if let Some(owner) = position.owner(centre) {
                let size = &mut self.sizes[owner.index()];
                size.centres += 1.0;
                size.build_sites +=
                    f32::from(check_usual_site(&self.variant, position, owner, centre).is_ok());
            }
        }
        let mut largest = 0.0;
        let mut second = 0.0;
        for size in &self.sizes {
            second = larger(second, size.units.min(largest));
            largest = larger(largest, size.units);
        }
        for size in &mut self.sizes {
            size.largest_rival = if size.units == largest { second } else { largest };
        }
    }
}

/// Enters the owner and the powers that attend to the centre most. Returns the presence of all powers.
#[inline]
fn choose_contenders(
    presence: &[Presence],
    owner: Option<Power>,
    contest: &mut Contest,
) -> Presence {
    let mut everybody = [0.0; PRESENCE];
    let mut claims = [0.0; CONTENDERS];
    for (index, counts) in presence.iter().enumerate() {
        for (total, count) in everybody.iter_mut().zip(counts) {
            *total += count;
        }
        let mut power = Power::new(index);
        let mut claim = if owner == Some(power) { f32::MAX } else { counts[ATTENTION] };
        for (rank, best) in claims.iter_mut().enumerate() {
            if claim > *best {
                std::mem::swap(&mut claim, best);
                std::mem::swap(&mut power, &mut contest.powers[rank]);
            }
        }
    }
    contest.len = claims.iter().filter(|&&claim| claim > 0.0).count();
    everybody
}

fn has_army_to_carry(map: &Map, position: &Position, power: Power, unit: Unit) -> bool {
    let is_own_army =
        |&place: &Province| position.has_army(place) && position.occupier(place) == Some(power);
    unit.is_fleet()
        && map.seas().contains(unit.province())
        && map.provinces_in_reach(unit).iter().any(is_own_army)
}

/// A count that levels off towards 3, so that crowded boards stay within what the network has seen.
#[inline]
fn levelled(count: f32) -> f32 {
    3.0 * count / (6.0 + count)
}

/// Like `f32::max`, without its care for numbers that are not numbers.
#[inline]
pub(super) fn larger(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}
