//! What one power's units can do in a movement phase.

use crate::board::ByProvince;
use crate::rules::{check, transforms};
use crate::{Location, Order, Position, Power, Province, Unit, Variant};

/// A move that a unit can make with no other power's help.
#[derive(Debug)]
pub(super) struct Step {
    pub order: Order,
    pub to: Location,
    /// The units that must convoy it.
    pub fleets: Vec<usize>,
}

/// A power's units, which are known by their index. A plan has an order for each, in that sequence.
#[derive(Debug)]
pub(super) struct Forces {
    pub power: Power,
    pub units: Vec<Unit>,
    /// By unit.
    pub steps: Vec<Vec<Step>>,
    pub transforms: Vec<Vec<Order>>,
    /// The provinces in which each unit could give support.
    pub reach: Vec<Vec<Province>>,
    pub unit_in: ByProvince<Option<usize>>,
    /// The units that could give support in each province.
    pub supporters: ByProvince<Vec<usize>>,
    /// Whether a unit of another power is in each province, or could move there.
    pub is_contested: ByProvince<bool>,
}

impl Forces {
    /// No province is contested yet.
    pub fn new(variant: &Variant, position: &Position, power: Power) -> Forces {
        let map = variant.map();
        let mut forces = Forces {
            power,
            units: position.units_of(power).collect(),
            steps: Vec::new(),
            transforms: Vec::new(),
            reach: Vec::new(),
            unit_in: ByProvince::filled(map.len(), None),
            supporters: ByProvince::filled(map.len(), Vec::new()),
            is_contested: ByProvince::filled(map.len(), false),
        };
        for (index, &unit) in forces.units.iter().enumerate() {
            forces.unit_in[unit.province()] = Some(index);
            forces.reach.push(map.provinces_in_reach(unit).to_vec());
            forces.transforms.push(transforms(variant, position, power, unit).collect());
            for &province in map.provinces_in_reach(unit) {
                forces.supporters[province].push(index);
            }
        }
        for &unit in &forces.units {
            let by_land = map.destinations(unit).iter().map(|&to| (to, Vec::new()));
            let steps = by_land.chain(forces.landings(variant, unit)).filter_map(|(to, fleets)| {
                let order = Order::Move { unit, to, via_convoy: !fleets.is_empty() };
                check(variant, position, power, order).ok().map(|_| Step { order, to, fleets })
            });
            forces.steps.push(steps.collect());
        }
        forces
    }

    pub fn hold(&self, unit: usize) -> Order {
        Order::Hold { unit: self.units[unit] }
    }

    pub fn standing_still(&self) -> Vec<Order> {
        self.units.iter().map(|&unit| Order::Hold { unit }).collect()
    }

    /// The provinces in which its units are, or to which they could move.
    pub fn range(&self) -> impl Iterator<Item = Province> {
        let destinations = self.steps.iter().flatten().map(|step| step.to.province());
        self.units.iter().map(|unit| unit.province()).chain(destinations)
    }

    /// Where the power's own fleets could carry an army that cannot walk there, each by a shortest chain.
    fn landings(&self, variant: &Variant, army: Unit) -> Vec<(Location, Vec<usize>)> {
        let map = variant.map();
        let mut landings: Vec<(Location, Vec<usize>)> = Vec::new();
        if army.is_fleet() {
            return landings;
        }
        let mut chains = vec![(army.province(), Vec::new())];
        let mut next = 0;
        while let Some((end, fleets)) = chains.get(next).cloned() {
            next += 1;
            for &onward in &map.fleet_borders().from[end] {
                let is_new_shore = map.is_shore(onward)
                    && onward != army.province()
                    && !map.reach(army, onward).any()
                    && landings.iter().all(|(to, _)| to.province() != onward)
                    && fleets.iter().all(|&fleet| self.unit_in[onward] != Some(fleet));
                if is_new_shore && !fleets.is_empty() {
                    landings.push((onward.into(), fleets.clone()));
                }
                if let Some(fleet) = self.unit_in[onward]
                    && self.units[fleet].is_fleet()
                    && map.seas().contains(onward)
                    && chains.iter().all(|&(sea, _)| sea != onward)
                {
                    chains.push((onward, [&fleets[..], &[fleet]].concat()));
                }
            }
        }
        landings
    }
}
