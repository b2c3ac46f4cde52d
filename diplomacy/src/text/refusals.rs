//! Why an order is illegal and what to write instead, in words.

use super::{counted, listing};
use crate::rules::build_sites;
use crate::{
    Location, Map, Order, PhaseKind, Position, Power, Province, Refusal, Terrain, Unit, Variant,
};

/// The cause of a refusal, and a suggestion.
pub(crate) fn explain_refusal(
    variant: &Variant,
    position: &Position,
    power: Option<Power>,
    order: Order,
    refusal: Refusal,
) -> (String, String) {
    let case = Case { variant, map: variant.map(), position, power };
    let standard = |power| crate::rules::check_unrestricted(variant, position, power, order).ok();
    if let Some(rule) = power.and_then(|power| {
        variant.forbidding_rule(position, position.phase(), power, standard(power)?)
    }) {
        return (
            format!("this variant forbids it: {}", rule.trim_end_matches('.')),
            sample_orders(variant, position, power, order.unit().map(Unit::province)),
        );
    }
    let explained = match order.unit() {
        Some(unit) => case
            .about_the_unit(unit, refusal)
            .or_else(|| case.about_the_order(unit, order, refusal)),
        None if power.is_none() => {
            Some(("nothing says whose build this is".into(), "put it under a power's name".into()))
        }
        None => None,
    };
    let explained = explained.or_else(|| case.about_the_power(order, refusal));
    explained
        .unwrap_or_else(|| (refusal.to_string(), sample_orders(variant, position, power, None)))
}

/// How orders are written in this phase, shown with one of the power's own units if it has
/// any: for choice the one `near`.
pub(super) fn sample_orders(
    variant: &Variant,
    position: &Position,
    power: Option<Power>,
    near: Option<Province>,
) -> String {
    let map = variant.map();
    let is_elsewhere = |&(_, unit): &(Power, Unit)| Some(unit.province()) != near;
    let is_own = |&(owner, _): &(Power, Unit)| {
        power.is_none_or(|power| power == owner) && variant.players().contains(owner)
    };
    let samples = match position.phase().kind() {
        PhaseKind::Movement => {
            position.units().filter(is_own).min_by_key(is_elsewhere).map(|(owner, unit)| {
                let step = map
                    .destinations(unit)
                    .iter()
                    .map(|&to| Order::Move { unit, to, via_convoy: false })
                    .find(|&order| variant.allows(position, owner, order));
                step.into_iter().chain([Order::Hold { unit }]).collect::<Vec<_>>()
            })
        }
        PhaseKind::Retreat => {
            position.dislodged().filter(is_own).min_by_key(is_elsewhere).map(|(_, unit)| {
                let retreat =
                    position.retreats(map, unit).next().map(|to| Order::Retreat { unit, to });
                retreat.into_iter().chain([Order::Disband { unit }]).collect()
            })
        }
        PhaseKind::Adjustment => {
            power.filter(|&power| position.powers_to_order().contains(power)).map(|power| {
                if position.surplus(power) < 0 {
                    return position
                        .units_of(power)
                        .take(1)
                        .map(|unit| Order::Disband { unit })
                        .collect();
                }
                let units =
                    build_sites(variant, position, power).flat_map(|site| map.possible_units(site));
                units
                    .map(|unit| Order::Build { unit })
                    .filter(|&order| variant.allows(position, power, order))
                    .take(1)
                    .chain([Order::Waive])
                    .collect()
            })
        }
    };
    match (samples, power) {
        (Some(orders), _) => {
            format!(
                "write one order, such as {}",
                listing(orders.into_iter().map(|order| map.write_order(order)), "or")
            )
        }
        (None, Some(power)) => {
            format!("{} has nothing to order in this phase", variant.power_name(power))
        }
        (None, None) => "write each order under the name of its power".to_owned(),
    }
}

type Explanation = Option<(String, String)>;

struct Case<'a> {
    variant: &'a Variant,
    map: &'a Map,
    position: &'a Position,
    power: Option<Power>,
}

impl Case<'_> {
    fn about_the_unit(&self, unit: Unit, refusal: Refusal) -> Explanation {
        let (map, province) = (self.map, unit.province());
        let (place, name) = (map.name_in_sentence(province), map.write_unit(unit));
        Some(match refusal {
            Refusal::NoUnit if self.is_retreat() => {
                (format!("no unit was dislodged from {place}"), self.own_units())
            }
            Refusal::NoUnit => (format!("there is no unit in {place}"), self.own_units()),
            Refusal::ForeignUnit => {
                let (owner, unit) =
                    self.position.dislodged_from(province).or(self.position.occupant(province))?;
                (
                    format!(
                        "the {} in {place} belongs to {}",
                        unit.kind(),
                        self.variant.power_name(owner)
                    ),
                    self.own_units(),
                )
            }
            Refusal::NotDislodged => (format!("{name} is not dislodged"), self.own_units()),
            Refusal::AlreadyOrdered => (
                format!("there is already an order for {place}, and the first counts"),
                "keep only the one that you mean".into(),
            ),
            Refusal::CannotConvoy => {
                (format!("{name} cannot convoy"), "only a fleet in a sea can".into())
            }
            _ => return None,
        })
    }

    fn about_the_order(&self, unit: Unit, order: Order, refusal: Refusal) -> Explanation {
        match order {
            Order::Move { to, .. } | Order::Retreat { to, .. } => {
                self.about_a_step(unit, to, refusal)
            }
            Order::SupportHold { supported, .. } => {
                self.about_a_support(unit, supported, supported.location(), refusal)
            }
            Order::SupportMove { supported, to, .. } => {
                self.about_a_support(unit, supported, to, refusal)
            }
            Order::Convoy { from, to, .. } => self.about_a_convoy(unit, from, to, refusal),
            Order::Build { .. } => self.about_a_build(unit, refusal),
            _ => None,
        }
    }

    fn about_a_step(&self, unit: Unit, to: Location, refusal: Refusal) -> Explanation {
        let map = self.map;
        let (name, place) = (map.write_unit(unit), map.name_in_sentence(to.province()));
        let coasts = || {
            let coasts =
                map.destinations(unit).iter().filter(|coast| coast.province() == to.province());
            format!("write {}", listing(map.sorted_codes(coasts.copied()), "or"))
        };
        let cause = match refusal {
            Refusal::OutOfReach if to.province() == unit.province() => {
                return Some((
                    format!("{name} cannot move to its own province"),
                    self.where_it_can_go(unit),
                ));
            }
            Refusal::OutOfReach => {
                format!("{name} cannot reach {place}{}", self.terrain_note(unit, to.province()))
            }
            Refusal::CoastOutOfReach => {
                return Some((format!("{name} cannot reach {}", map.location_code(to)), coasts()));
            }
            Refusal::CoastMissing => {
                return Some((
                    format!("{name} can reach more than one coast of {place}"),
                    coasts(),
                ));
            }
            Refusal::NoConvoyRoute => format!("no chain of fleets could carry {name} to {place}"),
            Refusal::Occupied => format!("{name} cannot retreat to {place}, which is occupied"),
            Refusal::RetreatClosed => {
                format!(
                    "{place} is closed to {name}: its attacker came from there, or there was a standoff"
                )
            }
            _ => return None,
        };
        Some((cause, self.where_it_can_go(unit)))
    }

    fn about_a_support(
        &self,
        unit: Unit,
        supported: Unit,
        to: Location,
        refusal: Refusal,
    ) -> Explanation {
        let map = self.map;
        let (name, other, place) =
            (map.write_unit(unit), map.write_unit(supported), map.name_in_sentence(to.province()));
        let reach = || {
            format!(
                "it can support in {}",
                listing(map.sorted_codes(map.provinces_in_reach(unit).iter().copied()), "or")
            )
        };
        Some(match refusal {
            Refusal::NothingToSupport => {
                let cause = format!(
                    "there is no unit in {} to support",
                    map.name_in_sentence(supported.province())
                );
                (cause, "name the unit by the province where it stands now".into())
            }
            Refusal::SupportsItself => {
                (format!("{name} cannot support itself"), format!("to stay, write {name} H"))
            }
            Refusal::OutOfReach => (
                format!("{name} cannot support in {place}, since it could not move there"),
                reach(),
            ),
            Refusal::SupportedMoveImpossible => (
                format!("{other} cannot move to {}", map.location_code(to)),
                self.where_it_can_go(supported),
            ),
            Refusal::SupporterIsNeeded => (
                format!("{other} cannot get to {place} unless {name} convoys it"),
                format!("write {name} C {other} - {}", map.code(to.province())),
            ),
            Refusal::CoastOnArmy => (
                refusal.to_string(),
                format!("write {name} S {other} - {}", map.code(to.province())),
            ),
            _ => return None,
        })
    }

    fn about_a_convoy(
        &self,
        unit: Unit,
        from: Province,
        to: Province,
        refusal: Refusal,
    ) -> Explanation {
        let (name, [from, to]) = (
            self.map.write_unit(unit),
            [from, to].map(|province| self.map.name_in_sentence(province)),
        );
        Some(match refusal {
            Refusal::NoArmyToConvoy => {
                (format!("there is no army in {from} to convoy"), "only armies are convoyed".into())
            }
            Refusal::NoConvoyRoute => (
                format!("no chain of fleets could carry an army from {from} to {to}"),
                "a convoy needs a fleet in every sea between two different coasts".into(),
            ),
            Refusal::NeedlessConvoy => (
                format!("no route from {from} to {to} needs {name}"),
                "give this fleet another order".into(),
            ),
            _ => return None,
        })
    }

    fn about_a_build(&self, unit: Unit, refusal: Refusal) -> Explanation {
        let (map, site) = (self.map, unit.province());
        let (place, power) = (map.name_in_sentence(site), self.variant.power_name(self.power?));
        let builds = |fleets_only: bool| {
            let units = map.possible_units(site).filter(|unit| unit.is_fleet() || !fleets_only);
            format!(
                "write {}",
                listing(units.map(|unit| map.write_order(Order::Build { unit })), "or")
            )
        };
        let cause = match refusal {
            Refusal::NotABuildSite => format!("{place} is no centre in which {power} can build"),
            Refusal::CentreNotOwned => format!("{power} does not own {place}"),
            Refusal::Occupied => format!("{place} is occupied"),
            Refusal::FleetInland => {
                return Some((
                    format!("a fleet cannot be built in {place}, which is inland"),
                    builds(false),
                ));
            }
            Refusal::CoastMissing => {
                return Some((format!("a fleet in {place} needs a coast"), builds(true)));
            }
            Refusal::CoastOnArmy => return Some((refusal.to_string(), builds(false))),
            _ => return None,
        };
        let sites = map.sorted_codes(build_sites(self.variant, self.position, self.power?));
        let remedy = if sites.is_empty() {
            "it has nowhere to build".into()
        } else {
            format!("it can build in {}", listing(sites, "or"))
        };
        Some((cause, remedy))
    }

    fn about_the_power(&self, order: Order, refusal: Refusal) -> Explanation {
        if refusal == Refusal::WrongPhase {
            let cause = format!("that kind of order cannot be given in {}", self.position.phase());
            return Some((
                cause,
                sample_orders(
                    self.variant,
                    self.position,
                    self.power,
                    order.unit().map(Unit::province),
                ),
            ));
        }
        let power = self.power?;
        let (name, surplus) = (self.variant.power_name(power), self.position.surplus(power));
        let centres = counted(self.position.centres_of(power).count(), "centre");
        let count = format!(
            "it has {centres} and {}",
            counted(self.position.units_of(power).count(), "unit")
        );
        let cause = match refusal {
            Refusal::NoBuildDue
                if !self.position.powers_to_order().contains(power) || surplus <= 0 =>
            {
                format!("{name} has no build to make")
            }
            Refusal::NoBuildDue => format!(
                "{name} has only {}, taken by earlier orders",
                counted(surplus.unsigned_abs(), "build")
            ),
            Refusal::NoRemovalDue if surplus >= 0 => format!("{name} has no removal to make"),
            Refusal::NoRemovalDue => format!(
                "{name} owes only {}, made by earlier orders",
                counted(surplus.unsigned_abs(), "removal")
            ),
            _ => return None,
        };
        Some((cause, format!("leave this order out, as {count}")))
    }

    fn is_retreat(&self) -> bool {
        self.position.phase().kind() == PhaseKind::Retreat
    }

    fn own_units(&self) -> String {
        let Some(power) = self.power else {
            return "name a unit by the province where it stands".to_owned();
        };
        let name = self.variant.power_name(power);
        let units = match self.is_retreat() {
            true => self.variant.sorted(
                self.position
                    .dislodged()
                    .filter(|&(owner, _)| owner == power)
                    .map(|(_, unit)| unit),
            ),
            false => self.variant.sorted(self.position.units_of(power)),
        };
        match listing(units.into_iter().map(|unit| self.map.write_unit(unit)), "and") {
            units if units.is_empty() => format!("{name} has no unit to order"),
            units => format!("{name} can order {units}"),
        }
    }

    fn where_it_can_go(&self, unit: Unit) -> String {
        let map = self.map;
        let (verb, places) = match self.is_retreat() {
            true => ("retreat", map.sorted_codes(self.position.retreats(map, unit))),
            false => ("move", map.sorted_codes(map.destinations(unit).iter().copied())),
        };
        if places.is_empty() {
            "it has nowhere to go".to_owned()
        } else {
            format!("it can {verb} to {}", listing(places, "or"))
        }
    }

    fn terrain_note(&self, unit: Unit, to: Province) -> &'static str {
        match (unit.is_fleet(), self.map.terrain(to)) {
            (true, Terrain::Inland) => ", which is inland",
            (false, Terrain::Sea) => ", which is a sea",
            _ => "",
        }
    }
}
