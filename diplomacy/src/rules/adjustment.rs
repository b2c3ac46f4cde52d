//! The adjustment phase: builds, removals and civil disorder.

use std::cmp::Reverse;

use super::Witness;
use super::validation::own;
use crate::board::Flood;
use crate::rulebook::{RemovalBase, RemovalTies};
use crate::variant::BuildSites;
use crate::{
    Event, Map, Order, Orders, Outcome, Position, Power, Province, Refusal, Terrain, Unit,
    UnitKind, Variant,
};

pub(super) fn check(
    variant: &Variant,
    position: &Position,
    power: Power,
    order: Order,
) -> Result<Order, Refusal> {
    let surplus = position.surplus(power);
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
        _ => Err(Refusal::WrongPhase),
    }
}

/// The unit that would be built.
fn check_build(
    variant: &Variant,
    position: &Position,
    power: Power,
    unit: Unit,
) -> Result<Unit, Refusal> {
    let (map, province) = (variant.map(), unit.province());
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

pub(crate) fn check_site(
    variant: &Variant,
    position: &Position,
    power: Power,
    province: Province,
) -> Result<(), Refusal> {
    let map = variant.map();
    let is_site = match variant.build_sites() {
        BuildSites::OwnHome => map.home(province) == Some(power),
        BuildSites::AnyHome => map.home(province).is_some(),
        BuildSites::AnyOwned => map.is_centre(province),
    };
    if !is_site && !map.data(province).builders.contains(power) {
        Err(Refusal::NotABuildSite)
    } else if position.owner(province) != Some(power) {
        Err(Refusal::CentreNotOwned)
    } else if position.is_occupied(province) {
        Err(Refusal::Occupied)
    } else {
        Ok(())
    }
}

/// Where a power could build, if it had a build.
pub(crate) fn build_sites(
    variant: &Variant,
    position: &Position,
    power: Power,
) -> impl Iterator<Item = Province> {
    let is_allowed = move |centre| {
        variant
            .map()
            .possible_units(centre)
            .any(|unit| variant.allows(position, power, Order::Build { unit }))
    };
    position.centres_of(power).filter(move |&centre| {
        check_site(variant, position, power, centre).is_ok()
            && (!variant.has_restrictions() || is_allowed(centre))
    })
}

/// The armies that are built without an order: a rebuilding neutral's in every winter, and in the
/// opening winter of some variants everybody's.
pub(super) fn default_builds(
    variant: &Variant,
    position: &Position,
    power: Power,
    given: &[Order],
) -> impl Iterator<Item = Unit> {
    let is_opening = variant.opening_builds() && position.phase() == variant.start().phase();
    let rebuilds = variant.rebuilders().contains(power);
    let due = match (rebuilds, is_opening) {
        (true, _) => usize::MAX,
        (false, true) => {
            usize::try_from(position.surplus(power)).unwrap_or(0).saturating_sub(given.len())
        }
        (false, false) => 0,
    };
    let is_free = move |&centre: &Province| {
        let is_ordered =
            given.iter().any(|order| order.unit().is_some_and(|unit| unit.province() == centre));
        let is_site = rebuilds || check_site(variant, position, power, centre).is_ok();
        is_site && !is_ordered && !position.is_occupied(centre)
    };
    let armies = (due > 0)
        .then(|| position.centres_of(power))
        .into_iter()
        .flatten()
        .filter(is_free)
        .map(|centre| Unit::new(UnitKind::Army, centre));
    armies
        .filter(move |&unit| {
            variant.map().admits(unit) && variant.allows(position, power, Order::Build { unit })
        })
        .take(due)
}

pub(super) fn judge(
    variant: &Variant,
    position: &mut Position,
    orders: &Orders,
    disorder: &mut Disorder,
    witness: &mut Witness,
) {
    disorder.removed.clear();
    disorder.built.clear();
    for power in (position.to_order | variant.rebuilders()).iter() {
        let given = orders.of(power);
        for &order in given {
            let outcome = match order {
                Order::Build { .. } => Outcome::Built,
                Order::Waive => Outcome::Waived,
                _ => Outcome::Disbanded,
            };
            witness.see(position, || Event::Judged { power, order, by_default: false, outcome });
        }
        for unit in default_builds(variant, position, power, given) {
            witness.see(position, || Event::Judged {
                power,
                order: Order::Build { unit },
                by_default: true,
                outcome: Outcome::Built,
            });
            disorder.built.push((power, unit));
        }
        // A power that builds owes no removal, and counting again would cost more than the phase.
        if given.iter().any(|order| !matches!(order, Order::Disband { .. })) {
            continue;
        }
        for &Removal { unit, distance } in disorder.removals(variant, position, power, given) {
            let (order, outcome) = (Order::Disband { unit }, Outcome::Removed { distance });
            witness.see(position, || Event::Judged { power, order, by_default: true, outcome });
        }
        disorder.removed.extend(disorder.ranking.iter().map(|removal| removal.unit));
    }

    for (power, &order) in orders.iter() {
        match order {
            Order::Build { unit } => position.place(power, unit),
            Order::Disband { unit } => position.lift(unit.province()),
            _ => {}
        }
    }
    disorder.built.iter().for_each(|&(power, unit)| position.place(power, unit));
    disorder.removed.iter().for_each(|unit| position.lift(unit.province()));
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Removal {
    pub unit: Unit,
    distance: Option<u16>,
}

/// What happens without orders, and the memory that it takes.
#[derive(Debug)]
pub(super) struct Disorder {
    flood: Flood,
    ranking: Vec<Removal>,
    removed: Vec<Unit>,
    built: Vec<(Power, Unit)>,
}

impl Disorder {
    pub fn new(map: &Map) -> Disorder {
        Disorder {
            flood: Flood::new(map),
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
        let owed =
            usize::try_from(-position.surplus(power)).unwrap_or(0).saturating_sub(given.len());
        if owed == 0 || !variant.players().contains(power) {
            return &self.ranking;
        }

        let (map, rulebook) = (variant.map(), variant.rulebook());
        let bases = map.centres().iter().copied().filter(|&centre| match rulebook.removal_base {
            RemovalBase::OwnedCentres => position.owner(centre) == Some(power),
            RemovalBase::HomeCentres => map.home(centre) == Some(power),
        });
        self.flood.towards(map, bases.clone());
        let kept =
            position.units_of(power).filter(|&unit| !given.contains(&Order::Disband { unit }));
        self.ranking.extend(
            kept.map(|unit| Removal { unit, distance: self.flood.distance(unit.province()) }),
        );
        for fleet in self
            .ranking
            .iter_mut()
            .filter(|removal| rulebook.removal_fleets_sail && removal.unit.is_fleet())
        {
            fleet.distance = self.flood.moves_needed(map, fleet.unit, |province| {
                bases.clone().any(|base| base == province)
            });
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
                RemovalTies::Name => &data.name,
                RemovalTies::Code => &data.code,
                RemovalTies::OldCode => data.old_code.as_ref().unwrap_or(&data.code),
            };
            word.chars().flat_map(char::to_lowercase)
        };
        self.ranking.sort_unstable_by(|a, b| {
            rank(a).cmp(&rank(b)).then_with(|| letters(a).cmp(letters(b)))
        });
        self.ranking.truncate(owed);
        &self.ranking
    }
}
