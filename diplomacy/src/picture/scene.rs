//! What a picture of a phase is to show, from a report or from orders that are not yet judged.

use std::collections::{BTreeMap, VecDeque};

use crate::{Dislodgement, Event, Map, Order, Outcome, Position, Power, Province, Report};

pub(super) struct Scene<'a> {
    pub position: &'a Position,
    /// The position that it led to, once it is judged.
    pub after: Option<&'a Position>,
    pub orders: Vec<Given>,
    /// The units whose only orders were refused.
    pub refused: Vec<Province>,
    pub dislodged: Vec<(Province, Dislodgement)>,
    pub standoffs: Vec<Province>,
}

#[derive(Clone, Copy)]
pub(super) struct Given {
    pub power: Power,
    pub order: Order,
    pub outcome: Option<Outcome>,
}

impl<'a> Scene<'a> {
    pub fn unjudged(position: &'a Position, orders: impl Iterator<Item = (Power, Order)>) -> Self {
        Scene {
            position,
            after: None,
            orders: orders.map(|(power, order)| Given { power, order, outcome: None }).collect(),
            refused: Vec::new(),
            dislodged: Vec::new(),
            standoffs: Vec::new(),
        }
    }

    pub fn judged(report: &'a Report) -> Self {
        let mut scene = Scene::unjudged(report.before(), [].into_iter());
        scene.after = Some(report.after());
        let refused = Vec::from_iter(report.refused_units());
        for &event in report.own_events() {
            match event {
                Event::Judged { power, order, by_default, outcome } => {
                    let at = order.unit().map(|unit| unit.province());
                    scene.refused.extend(at.filter(|at| by_default && refused.contains(at)));
                    if !(by_default && matches!(order, Order::Hold { .. })) {
                        scene.orders.push(Given { power, order, outcome: Some(outcome) });
                    }
                }
                Event::Dislodged { unit, cause, .. } => {
                    scene.dislodged.push((unit.province(), cause))
                }
                Event::Standoff { province } => scene.standoffs.push(province),
                _ => {}
            }
        }
        scene
    }

    /// The fleets by which a move goes, or was meant to go: the fewest that are ordered to carry it,
    /// and if it arrives, of those that did.
    pub fn convoy(&self, map: &Map, moved: Given) -> Vec<Province> {
        let Order::Move { unit, to, via_convoy } = moved.order else { return Vec::new() };
        let (start, goal) = (unit.province(), to.province());
        let (by_sea, arrives) = match moved.outcome {
            Some(Outcome::Moved { by_convoy, .. }) => (by_convoy, true),
            Some(Outcome::ConvoyBroken { .. } | Outcome::ConvoyInParadox { .. }) => (true, false),
            Some(Outcome::Bounced { .. }) => (via_convoy, true),
            _ => (via_convoy, false),
        };
        let carriers = self.orders.iter().filter_map(|given| match given.order {
            Order::Convoy { unit, from, to } if by_sea && (from, to) == (start, goal) => {
                Some(unit.province())
                    .filter(|_| !arrives || given.outcome == Some(Outcome::Available))
            }
            _ => None,
        });
        let mut ways = BTreeMap::from_iter(carriers.map(|fleet| (fleet, None)));
        let mut queue = VecDeque::from([start]);
        while let Some(at) = queue.pop_front() {
            if at != start && map.neighbours(at).contains(&goal) {
                let back = |fleet: &Province| ways[fleet].filter(|&before| before != start);
                let mut route = Vec::from_iter(std::iter::successors(Some(at), back));
                route.reverse();
                return route;
            }
            for next in map.neighbours(at) {
                if let Some(way @ None) = ways.get_mut(next) {
                    *way = Some(at);
                    queue.push_back(*next);
                }
            }
        }
        Vec::new()
    }
}
