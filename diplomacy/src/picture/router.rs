//! Finding curves between provinces that keep to those provinces, and clear of units, names and each other.

use std::array;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use kurbo::{Point, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::board::Board;
use super::curve::{Curve, right_of};
use super::grid::pair;
use crate::{Location, Province};

/// The side of the squares in which curves are counted as crowding each other.
const LANE: f64 = 9.0;
/// The bends that are tried, as shares of a curve's length.
const BENDS: [f64; 8] = [0.07, -0.07, 0.15, -0.15, 0.24, -0.24, 0.34, -0.34];
/// How far to the side the start and the end of a curve may swing to get round a name, as such shares.
const SWINGS: [f64; 7] = [0.0, 0.25, -0.25, 0.5, -0.5, 0.8, -0.8];
/// What it costs for a point to lie on a name. One that lies outside its provinces costs 1.
const NAME_COST: u32 = 5;

/// The candidates for a route are numbered: the bends, then this one through the middle of the
/// border, and then each pair of swings.
const OVER_BORDER: usize = BENDS.len();
const FIRST_SWING: usize = OVER_BORDER + 1;
const CANDIDATES: usize = FIRST_SWING + SWINGS.len() * SWINGS.len();
/// More than rounding can change a cost by, when its terms are added in another order.
const ROUNDING: f64 = 1e-6;
/// How many routes [`Bounds`] keeps. Each takes half a kilobyte.
const MOST_KEPT: usize = 7000;

/// The bits of a route's ends, and its provinces.
type RouteKey = ([u64; 4], [Province; 2]);

/// For each route that has been found on one board: a lower bound on each candidate's cost, wherever
/// the units and the other curves are. A game has the same orders again and again, and with these
/// most candidates need not be drawn. They never change which one is chosen.
#[derive(Default)]
pub(super) struct Bounds(Mutex<FxHashMap<RouteKey, Box<[f64; CANDIDATES]>>>);

impl Bounds {
    fn take(&self, key: &RouteKey) -> Box<[f64; CANDIDATES]> {
        let known = self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(key);
        known.unwrap_or_else(|| Box::new([0.0; CANDIDATES]))
    }

    fn keep(&self, key: RouteKey, bounds: Box<[f64; CANDIDATES]>) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        kept.insert(key, bounds);
    }
}

/// How many curves have run through each square.
type Traffic = FxHashMap<(i32, i32), u32>;

fn square(at: &Point) -> (i32, i32) {
    ((at.x / LANE) as i32, (at.y / LANE) as i32)
}

/// Finds curves one after another, each avoiding the earlier ones.
pub(super) struct Router<'a> {
    board: &'a Board,
    bounds: &'a Bounds,
    units: Vec<Point>,
    traffic: Traffic,
}

impl<'a> Router<'a> {
    /// The `bounds` must be this board's.
    pub fn new(board: &'a Board, bounds: &'a Bounds, units: Vec<Point>) -> Router<'a> {
        let mut traffic = Traffic::default();
        // A unit's line runs through about this many squares.
        traffic.reserve(16 * units.len());
        Router { board, bounds, units, traffic }
    }

    pub fn between(&mut self, from: Location, to: Location) -> Curve {
        let end = self.board.stand(to) + self.board.shift(from.province(), to.province());
        self.route(self.board.stand(from), end, [from.province(), to.province()])
    }

    /// The best curve between two points, which stays in these provinces if it can.
    pub fn route(&mut self, from: Point, to: Point, within: [Province; 2]) -> Curve {
        let key = ([from.x, from.y, to.x, to.y].map(f64::to_bits), within);
        let mut bounds = self.bounds.take(&key);
        let route = Route::new(self, from, to, within);
        let mut best = route.best_of(0..FIRST_SWING, None, &mut bounds);
        if best
            .as_ref()
            .is_some_and(|best| best.curve.points().iter().any(|&at| route.hits_name(at)))
        {
            best = route.best_of(FIRST_SWING..CANDIDATES, best, &mut bounds);
        }
        self.bounds.keep(key, bounds);
        let curve = best.expect("every bend is a candidate").curve;
        for at in curve.points().chunk_by(|a, b| square(a) == square(b)) {
            *self.traffic.entry(square(&at[0])).or_default() += 1;
        }
        curve
    }
}

/// The search for one curve.
struct Route<'a> {
    board: &'a Board,
    traffic: &'a Traffic,
    from: Point,
    to: Point,
    within: [Province; 2],
    /// The unit vector to the right of the straight line.
    right: Vec2,
    length: f64,
    /// The length of which bends and swings are shares.
    span: f64,
    /// Only the names that overlap this count.
    reach: Rect,
    /// The units that may be in the way.
    units: Vec<Point>,
}

struct Choice {
    cost: f64,
    number: usize,
    curve: Curve,
}

impl<'a> Route<'a> {
    fn new(router: &'a Router, from: Point, to: Point, within: [Province; 2]) -> Route<'a> {
        let length = from.distance(to);
        let is_between = |unit: &Point| {
            unit.distance(from.midpoint(to)) < 0.7 * length + 20.0
                && unit.distance(from).min(unit.distance(to)) > 12.0
        };
        let span = length.clamp(90.0, 400.0);
        Route {
            board: router.board,
            traffic: &router.traffic,
            from,
            to,
            within,
            right: right_of(from, to),
            length,
            span,
            reach: Rect::from_points(from, to).inflate(0.6 * span, 0.6 * span),
            units: router.units.iter().copied().filter(is_between).take(40).collect(),
        }
    }

    /// The cheapest of some candidates and the `best` so far, or of equals the one with the lowest
    /// number. It raises the bounds of those that it draws.
    fn best_of(
        &self,
        numbers: Range<usize>,
        mut best: Option<Choice>,
        bounds: &mut [f64; CANDIDATES],
    ) -> Option<Choice> {
        // The sooner a cheap one is found, the sooner the others are given up.
        let mut order: [usize; CANDIDATES] = array::from_fn(|number| number);
        let order = &mut order[numbers];
        let likeliest =
            (0..order.len()).min_by(|&a, &b| bounds[order[a]].total_cmp(&bounds[order[b]]));
        order.swap(0, likeliest?);
        let mut map_costs = Vec::new();
        for &number in &*order {
            let limit = best.as_ref().map_or(f64::INFINITY, |best| best.cost + ROUNDING);
            if bounds[number] > limit {
                continue;
            }
            let Some((penalty, curve)) = self.candidate(number) else {
                bounds[number] = f64::INFINITY;
                continue;
            };
            bounds[number] = self.bound(penalty, &curve, limit, &mut map_costs).max(bounds[number]);
            if bounds[number] > limit {
                continue;
            }
            let mut cost = penalty;
            for (&at, map_cost) in curve.points().iter().zip(&map_costs) {
                cost += f64::from(map_cost + self.scene_cost(at));
                if cost > limit {
                    break;
                }
            }
            if best.as_ref().is_none_or(|best| (cost, number) < (best.cost, best.number)) {
                best = Some(Choice { cost, number, curve });
            }
        }
        best
    }

    /// What a candidate costs for its shape alone, and its curve. `None` if there is no border to go over.
    fn candidate(&self, number: usize) -> Option<(f64, Curve)> {
        let Route { from, to, right, length, span, .. } = *self;
        Some(match number {
            ..OVER_BORDER => {
                // A slight bend to the right is preferred, so that two which meet head on pass each other.
                let penalty = (BENDS[number] - 0.05).abs() * length * 0.3;
                let by = from.midpoint(to) + right * (BENDS[number] * span);
                (penalty, Curve::through([from, by, to]))
            }
            OVER_BORDER => {
                let by = self.board.contacts().get(&pair(self.within[0], self.within[1]))?.middle();
                let detour = from.distance(by) + by.distance(to) - length;
                (12.0 + detour * 0.2, Curve::through([from, by, to]))
            }
            FIRST_SWING.. => {
                let index = number - FIRST_SWING;
                let swings = [SWINGS[index / SWINGS.len()], SWINGS[index % SWINGS.len()]];
                let curve = Curve::swung(from, to, swings.map(|swing| right * (swing * span)));
                (4.0 + (curve.length() - length) * 0.3, curve)
            }
        })
    }

    /// A penalty with the [`map_cost`](Route::map_cost) of each point of a curve, which are put in
    /// `map_costs`. It stops adding once it is over the limit.
    fn bound(&self, penalty: f64, curve: &Curve, limit: f64, map_costs: &mut Vec<u32>) -> f64 {
        let points = curve.points();
        map_costs.resize(points.len(), 0);
        let mut bound = penalty;
        for step in 0..points.len() {
            if bound > limit {
                break;
            }
            // Names are near the units at the ends, so it goes inwards from both.
            let index = if step % 2 == 0 { step / 2 } else { points.len() - 1 - step / 2 };
            map_costs[index] = self.map_cost(points[index]);
            bound += f64::from(map_costs[index]);
        }
        bound
    }

    /// What a point costs in any picture.
    fn map_cost(&self, at: Point) -> u32 {
        let is_outside = self.board.grid().at(at).is_none_or(|here| !self.within.contains(&here));
        u32::from(is_outside) + NAME_COST * u32::from(self.hits_name(at))
    }

    /// What a point costs for the units and the curves of this picture.
    fn scene_cost(&self, at: Point) -> u32 {
        // Curves must meet near their ends, so crowding is free there.
        let is_near_end = (at - self.from).hypot2().min((at - self.to).hypot2()) <= 400.0;
        let traffic = if is_near_end { 0 } else { *self.traffic.get(&square(&at)).unwrap_or(&0) };
        let hits_unit = self.units.iter().any(|&unit| (unit - at).hypot2() < 520.0);
        12 * u32::from(hits_unit) + 3 * traffic.min(2)
    }

    fn hits_name(&self, at: Point) -> bool {
        self.board.names.at(at, [2.0, 3.0]).any(|(_, name)| name.overlaps(self.reach))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Atlas, Rng, Variant};

    /// Adds up the whole cost of every candidate.
    fn by_full_search(route: &Route) -> Curve {
        let priced = |number| {
            let (mut cost, curve) = route.candidate(number)?;
            for &at in curve.points() {
                cost += f64::from(route.map_cost(at) + route.scene_cost(at));
            }
            Some((cost, curve))
        };
        let cheapest =
            |count| (0..count).filter_map(priced).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
        let simple = cheapest(FIRST_SWING);
        if simple.points().iter().any(|&at| route.hits_name(at)) {
            cheapest(CANDIDATES)
        } else {
            simple
        }
    }

    #[test]
    fn bounds_from_earlier_pictures_never_change_a_curve() {
        let variant = Variant::classical();
        let map = variant.map();
        let board = Atlas::new(&variant).board;
        let provinces: Vec<_> = map.provinces().collect();
        let bounds = Bounds::default();
        let mut rng = Rng::seeded(1);
        for _ in 0..60 {
            let origins: Vec<_> = provinces.iter().copied().filter(|_| rng.below(2) == 0).collect();
            let units = origins.iter().map(|&origin| board.stand(origin)).collect();
            let mut router = Router::new(&board, &bounds, units);
            for origin in origins {
                let Some(&goal) = rng.pick(map.neighbours(origin).iter()) else { continue };
                let [from, to] = [origin, goal].map(|end| board.stand(end));
                let expected = by_full_search(&Route::new(&router, from, to, [origin, goal]));
                assert_eq!(router.route(from, to, [origin, goal]).points(), expected.points());
            }
        }
    }
}
