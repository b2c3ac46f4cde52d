//! What a picture of a phase is to show, from a report or from orders that are not yet judged.

use std::collections::VecDeque;

use crate::{Dislodgement, Event, Map, Order, Outcome, Position, Power, Province, Report, Tag};

pub(super) struct Scene<'a> {
    pub position: &'a Position,
    /// The next position, once the phase is judged.
    pub after: Option<&'a Position>,
    pub orders: Vec<DrawnOrder>,
    /// The units whose only orders were refused.
    pub refused: Vec<Province>,
    pub dislodged: Vec<(Province, Dislodgement)>,
    pub standoffs: Vec<Province>,
}

#[derive(Clone, Copy)]
pub(super) struct DrawnOrder {
    pub power: Power,
    pub order: Order,
    pub outcome: Option<Outcome>,
}

impl DrawnOrder {
    /// Whether a move, a retreat or a transform has been judged, and did not take effect.
    pub fn fails(self) -> bool {
        self.outcome.is_some_and(|outcome| matches!(outcome.tag(), Tag::Fails | Tag::Invalid))
    }
}

impl<'a> Scene<'a> {
    pub fn unjudged(position: &'a Position, orders: impl Iterator<Item = (Power, Order)>) -> Self {
        let orders = orders.map(|(power, order)| DrawnOrder { power, order, outcome: None });
        Scene {
            position,
            after: None,
            orders: orders.collect(),
            refused: Vec::new(),
            dislodged: Vec::new(),
            standoffs: Vec::new(),
        }
    }

    pub fn judged(report: &'a Report) -> Self {
        let mut scene = Scene::unjudged(report.before(), [].into_iter());
        scene.after = Some(report.after());
        let refused: Vec<_> = report.refused_units().collect();
        for &event in report.own_events() {
            match event {
                Event::Judged { power, order, by_default, outcome } => {
                    if by_default {
                        scene.refused.extend(order.province().filter(|at| refused.contains(at)));
                    }
                    if !(by_default && matches!(order, Order::Hold { .. })) {
                        scene.orders.push(DrawnOrder { power, order, outcome: Some(outcome) });
                    }
                }
                Event::Dislodged { unit, cause, .. } => {
                    scene.dislodged.push((unit.province(), cause));
                }
                Event::Standoff { province } => scene.standoffs.push(province),
                Event::Modified { .. }
                | Event::Captured { .. }
                | Event::Forfeited { .. }
                | Event::Traced(_) => {}
            }
        }
        scene
    }

    /// The shortest chain of fleets that were ordered to convoy a move. If the army reached the far
    /// shore, only fleets whose convoy held are used.
    pub fn convoy(&self, map: &Map, moved: DrawnOrder) -> Vec<Province> {
        let Order::Move { unit, to, via_convoy } = moved.order else { return Vec::new() };
        let start = unit.province();
        let goal = to.province();
        let (by_sea, arrives) = match moved.outcome {
            Some(Outcome::Moved { by_convoy, .. }) => (by_convoy, true),
            Some(Outcome::ConvoyBroken { .. } | Outcome::ConvoyInParadox { .. }) => (true, false),
            Some(Outcome::Bounced { .. }) => (via_convoy, true),
            _ => (via_convoy, false),
        };
        let mut unvisited = vec![false; map.len()];
        for fleet in &self.orders {
            if let Order::Convoy { unit, from, to } = fleet.order
                && by_sea
                && (from, to) == (start, goal)
                && (!arrives || fleet.outcome == Some(Outcome::Available))
            {
                unvisited[unit.province().index()] = true;
            }
        }
        let mut chains: VecDeque<Vec<Province>> = VecDeque::from([Vec::new()]);
        while let Some(chain) = chains.pop_front() {
            let at = chain.last().copied().unwrap_or(start);
            if at != start && map.neighbours(at).contains(&goal) {
                return chain;
            }
            for &next in map.neighbours(at) {
                if std::mem::take(&mut unvisited[next.index()]) {
                    chains.push_back([&chain[..], &[next]].concat());
                }
            }
        }
        Vec::new()
    }
}
