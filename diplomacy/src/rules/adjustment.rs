//! The adjustment phase: builds, removals and civil disorder.

use std::cmp::Reverse;

use super::EventSink;
use super::validation::own;
use crate::board::DistanceSearch;
use crate::rulebook::{RemovalBase, RemovalTies};
use crate::variant::check_site;
use crate::{
    Event, Map, Order, Orders, Outcome, Position, Power, Refusal, Terrain, Unit, UnitKind, Variant,
};

pub(super) fn check(
    variant: &Variant,
    position: &Position,
    power: Power,
    order: Order,
) -> Result<Order, Refusal> {
    let surplus = variant.surplus(position, power);
    match order {
        Order::Build { unit } if surplus > 0 => {
            Ok(Order::Build { unit: check_build(variant, position, power, unit)? })
        }
        Order::Waive if surplus > 0 && position.to_order.contains(power) => Ok(order),
        Order::Build { .. } | Order::Waive => Err(Refusal::NoBuildDue),
        Order::Disband { unit } => {
            let unit = own(power, position.occupant(unit.province()))?;
            if surplus < 0 { Ok(Order::Disband { unit }) } else { Err(Refusal::NoRemovalDue) }
        }
        Order::Hold { .. }
        | Order::Move { .. }
        | Order::SupportHold { .. }
        | Order::SupportMove { .. }
        | Order::Convoy { .. }
        | Order::Transform { .. }
        | Order::Retreat { .. } => Err(Refusal::WrongPhase),
    }
}

/// The refusal of an otherwise legal order, once the power has made all its adjustments.
pub(super) fn none_due(order: Order) -> Refusal {
    match order {
        Order::Build { .. } | Order::Waive => Refusal::NoBuildDue,
        Order::Disband { .. } => Refusal::NoRemovalDue,
        Order::Hold { .. }
        | Order::Move { .. }
        | Order::SupportHold { .. }
        | Order::SupportMove { .. }
        | Order::Convoy { .. }
        | Order::Transform { .. }
        | Order::Retreat { .. } => Refusal::WrongPhase,
    }
}

/// The unit that would be built.
fn check_build(
    variant: &Variant,
    position: &Position,
    power: Power,
    unit: Unit,
) -> Result<Unit, Refusal> {
    let map = variant.map();
    let province = unit.province();
    check_site(variant, position, power, province)?;
    match unit.kind() {
        _ if map.admits(unit) => Ok(unit),
        UnitKind::Army if map.terrain(province) == Terrain::Sea => Err(Refusal::NotABuildSite),
        UnitKind::Army if variant.rulebook().ignore_army_coast => {
            Ok(Unit::new(UnitKind::Army, province))
        }
        UnitKind::Army => Err(Refusal::CoastOnArmy),
        UnitKind::Fleet if map.terrain(province) == Terrain::Inland => Err(Refusal::FleetInland),
        UnitKind::Fleet => Err(Refusal::CoastMissing),
    }
}

/// Calls `build` for each unit that is built without an order: for a rebuilding neutral power in
/// every winter, and in some variants for every power in the opening winter.
#[inline]
pub(super) fn default_builds(
    variant: &Variant,
    position: &Position,
    power: Power,
    given: &[Order],
    build: &mut dyn FnMut(Unit),
) {
    let rebuilds = variant.rebuilders().contains(power);
    let mut due = if rebuilds {
        usize::MAX
    } else if position.phase() == variant.start().phase() {
        usize::try_from(variant.surplus(position, power)).unwrap_or(0).saturating_sub(given.len())
    } else {
        return;
    };
    if !rebuilds && given.is_empty() && variant.default_builds(power).next().is_some() {
        let is_legal =
            |&unit: &Unit| super::check(variant, position, power, Order::Build { unit }).is_ok();
        for unit in variant.default_builds(power).filter(is_legal).take(due) {
            build(unit);
        }
        return;
    }
    if !rebuilds && !variant.opening_builds() {
        return;
    }
    for centre in position.centres_of(power) {
        let unit = Unit::new(UnitKind::Army, centre);
        let is_ordered = given.iter().any(|order| order.unit().map(Unit::province) == Some(centre));
        if due > 0
            && (rebuilds || check_site(variant, position, power, centre).is_ok())
            && !is_ordered
            && !position.is_occupied(centre)
            && variant.map().admits(unit)
            && variant.allows(position, power, Order::Build { unit })
        {
            build(unit);
            due -= 1;
        }
    }
}

pub(super) fn judge(
    variant: &Variant,
    position: &mut Position,
    orders: &Orders,
    disorder: &mut CivilDisorder,
    events: &mut EventSink,
) {
    disorder.removed.clear();
    disorder.built.clear();
    for power in (position.to_order | variant.rebuilders()).iter() {
        let given = orders.of(power);
        for &order in given {
            let outcome = match order {
                Order::Build { .. } => Outcome::Built,
                Order::Waive => Outcome::Waived,
                Order::Disband { .. } => Outcome::Disbanded,
                Order::Hold { .. }
                | Order::Move { .. }
                | Order::SupportHold { .. }
                | Order::SupportMove { .. }
                | Order::Convoy { .. }
                | Order::Transform { .. }
                | Order::Retreat { .. } => continue,
            };
            events.emit(position, || Event::Judged { power, order, by_default: false, outcome });
        }
        default_builds(variant, position, power, given, &mut |unit| {
            let order = Order::Build { unit };
            let outcome = Outcome::Built;
            events.emit(position, || Event::Judged { power, order, by_default: true, outcome });
            disorder.built.push((power, unit));
        });
        // A power that builds owes no removal, and counting its units again is slow.
        if given.iter().any(|order| !matches!(order, Order::Disband { .. })) {
            continue;
        }
        for &Removal { unit, distance } in disorder.removals(variant, position, power, given) {
            let order = Order::Disband { unit };
            let outcome = Outcome::Removed { distance };
            events.emit(position, || Event::Judged { power, order, by_default: true, outcome });
        }
        disorder.removed.extend(disorder.ranking.iter().map(|removal| removal.unit));
    }

    for (power, &order) in orders.iter() {
        match order {
            Order::Build { unit } => position.place(power, unit),
            Order::Disband { unit } => position.remove_unit(unit.province()),
            Order::Waive
            | Order::Hold { .. }
            | Order::Move { .. }
            | Order::SupportHold { .. }
            | Order::SupportMove { .. }
            | Order::Convoy { .. }
            | Order::Transform { .. }
            | Order::Retreat { .. } => {}
        }
    }
    for &(power, unit) in &disorder.built {
        position.place(power, unit);
    }
    for unit in &disorder.removed {
        position.remove_unit(unit.province());
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Removal {
    pub unit: Unit,
    distance: Option<u16>,
}

/// Buffers for the removals and builds that are made without orders.
#[derive(Debug)]
pub(super) struct CivilDisorder {
    search: DistanceSearch,
    ranking: Vec<Removal>,
    removed: Vec<Unit>,
    built: Vec<(Power, Unit)>,
}

impl CivilDisorder {
    pub fn new(map: &Map) -> CivilDisorder {
        CivilDisorder {
            search: DistanceSearch::new(map),
            ranking: Vec::with_capacity(map.len()),
            removed: Vec::with_capacity(map.len()),
            built: Vec::with_capacity(map.len()),
        }
    }

    /// The removals that a power still owes after its accepted orders: the farthest units, then
    /// fleets before armies, then by the alphabet (DATC 4.D.8).
    pub fn removals(
        &mut self,
        variant: &Variant,
        position: &Position,
        power: Power,
        given: &[Order],
    ) -> &[Removal] {
        self.ranking.clear();
        let owed = usize::try_from(-variant.surplus(position, power))
            .unwrap_or(0)
            .saturating_sub(given.len());
        if owed == 0 || !variant.players().contains(power) {
            return &self.ranking;
        }

        let map = variant.map();
        let rulebook = variant.rulebook();
        let is_from_homes = rulebook.removal_base == RemovalBase::HomeCentres;
        let stand_ins = variant.removals_from(power).filter(|_| is_from_homes);
        let has_stand_ins = stand_ins.clone().next().is_some();
        let centres = map.centres().iter().copied().filter(|&centre| match rulebook.removal_base {
            RemovalBase::OwnedCentres => position.owner(centre) == Some(power),
            RemovalBase::HomeCentres => {
                !has_stand_ins && variant.home(position, centre) == Some(power)
            }
        });
        let bases = centres.chain(stand_ins);
        if rulebook.removal_outwards {
            self.search.measure_outwards(map, bases.clone());
        } else {
            self.search.measure_from(map, bases.clone());
        }
        for unit in position.units_of(power) {
            let order = Order::Disband { unit };
            if given.contains(&order) || !variant.allows(position, power, order) {
                continue;
            }
            let distance = if !(rulebook.removal_fleets_sail && unit.is_fleet()) {
                self.search.distance(unit.province())
            } else if rulebook.removal_outwards {
                let at_bases = bases.clone().flat_map(|base| map.possible_units(base));
                self.search.moves_needed(map, at_bases.filter(|it| it.is_fleet()), |it| it == unit)
            } else {
                let is_at_base = |unit: Unit| bases.clone().any(|base| base == unit.province());
                self.search.moves_needed(map, [unit], is_at_base)
            };
            self.ranking.push(Removal { unit, distance });
        }

        let rank = |removal: &Removal| {
            (
                Reverse(removal.distance.unwrap_or(u16::MAX)),
                Reverse(rulebook.removal_fleets_first && removal.unit.is_fleet()),
            )
        };
        let letters = |removal: &Removal| {
            let data = map.data(removal.unit.province());
            let word = match rulebook.removal_ties {
                RemovalTies::Name => data.sort_name.as_ref().unwrap_or(&data.name),
                RemovalTies::Code => &data.code,
                RemovalTies::OldCode => data.old_code.as_ref().unwrap_or(&data.code),
            };
            word.chars().flat_map(char::to_lowercase)
        };
        // Only the first few matter, so each is picked from those that are left.
        for place in 0..owed.min(self.ranking.len()) {
            let first = (place..self.ranking.len()).min_by(|&a, &b| {
                let [a, b] = [&self.ranking[a], &self.ranking[b]];
                rank(a).cmp(&rank(b)).then_with(|| letters(a).cmp(letters(b)))
            });
            self.ranking.swap(place, first.unwrap_or(place));
        }
        self.ranking.truncate(owed);
        &self.ranking
    }
}
