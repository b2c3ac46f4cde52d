//! Why an order is illegal and what to write instead, in words.

use boardjudge_kernel::text::{counted, listing};
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use super::Reading;
use crate::rules::fog::as_seen;
use crate::rules::{check_unrestricted, transforms};
use crate::variant::build_sites;
use crate::{
    Location, Map, Order, PhaseKind, Position, Power, Province, Refusal, Terrain, Unit, UnitKind,
    Variant,
};

/// Suggests some orders for this phase. They are for the power's unit in `near` if it has one there,
/// and otherwise for its first.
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
    let mut samples = Vec::new();
    let mut suggest = |order| samples.push(map.write_order(order));
    let kind = position.phase().kind();
    if kind == PhaseKind::Movement
        && let Some((owner, unit)) = position.units().filter(is_own).min_by_key(is_elsewhere)
    {
        let mut moves =
            map.destinations(unit).iter().map(|&to| Order::Move { unit, to, via_convoy: false });
        if let Some(order) = moves.find(|&order| variant.allows(position, owner, order)) {
            suggest(order);
        }
        suggest(Order::Hold { unit });
    } else if kind == PhaseKind::Retreat
        && let Some((_, unit)) = position.dislodged().filter(is_own).min_by_key(is_elsewhere)
    {
        if let Some(to) = position.retreats(map, unit).next() {
            suggest(Order::Retreat { unit, to });
        }
        suggest(Order::Disband { unit });
    } else if kind == PhaseKind::Adjustment
        && let Some(power) = power
        && position.powers_to_order().contains(power)
    {
        if variant.surplus(position, power) >= 0 {
            if let Some(build) = first_build(variant, position, power) {
                suggest(build);
            }
            suggest(Order::Waive);
        } else {
            let mut removals = position.units_of(power).map(|unit| Order::Disband { unit });
            if let Some(order) = removals.find(|&order| variant.allows(position, power, order)) {
                suggest(order);
            }
        }
    } else if let Some(power) = power {
        return format!("{} has nothing to order in this phase", variant.power_name(power));
    } else {
        return "write each order under the name of its power".to_owned();
    }
    format!("write one order, such as {}", listing(samples, "or"))
}

fn first_build(variant: &Variant, position: &Position, power: Power) -> Option<Order> {
    let units =
        build_sites(variant, position, power).flat_map(|site| variant.map().possible_units(site));
    units.map(|unit| Order::Build { unit }).find(|&order| variant.allows(position, power, order))
}

/// A cause and a suggestion, or `None` if the refusal is of another kind than the method explains.
type Explanation = Option<(String, String)>;

pub(crate) struct Explainer<'a> {
    variant: &'a Variant,
    map: &'a Map,
    position: &'a Position,
    power: Option<Power>,
    refusal: Refusal,
}

impl<'a> Explainer<'a> {
    pub fn new(
        variant: &'a Variant,
        position: &'a Position,
        power: Option<Power>,
        refusal: Refusal,
    ) -> Self {
        Explainer { variant, map: variant.map(), position, power, refusal }
    }

    /// The reading of the refused order.
    pub fn reading(&self, order: Order, span: Span) -> Reading {
        let subject = order.province();
        let order = Err(self.diagnostic(order, span));
        Reading { power: self.power, order, subject, refusal: Some(self.refusal) }
    }

    pub fn diagnostic(&self, order: Order, span: Span) -> Diagnostic {
        let position = &*as_seen(self.variant, self.position, self.power);
        Explainer { position, ..*self }.diagnostic_of_seen(order, span)
    }

    /// The position must be the one that the power sees.
    fn diagnostic_of_seen(&self, order: Order, span: Span) -> Diagnostic {
        let Explainer { variant, position, power, refusal, .. } = *self;
        let samples = |near| sample_orders(variant, position, power, near);
        let phase = position.phase();
        let at = order.province();
        let (cause, suggestion) = if let Some(power) = power
            && let Ok(order) = check_unrestricted(variant, position, power, order)
            && let Some(rule) = variant.forbidding_rule(position, phase, power, order)
        {
            (format!("this variant forbids it: {}", rule.trim_end_matches('.')), samples(at))
        } else if let Some(found) = self.about_unit(order).or_else(|| self.about_order(order)) {
            found
        } else if refusal == Refusal::WrongPhase {
            (
                format!("that kind of order cannot be given in {}", variant.phase_name(phase)),
                samples(at),
            )
        } else {
            self.about_adjustments().unwrap_or_else(|| (self.in_general(), samples(None)))
        };
        let is_ambiguous = refusal == Refusal::CoastMissing;
        let kind = if is_ambiguous { DiagnosticKind::Ambiguous } else { DiagnosticKind::Illegal };
        Diagnostic::new(kind, span, cause, suggestion)
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "few of the refusals apply")]
    fn about_unit(&self, order: Order) -> Explanation {
        let unit = order.unit()?;
        let at = unit.province();
        let place = self.map.name_in_sentence(at);
        let name = self.map.write_unit(unit);
        let cause = match self.refusal {
            Refusal::NoUnit
                if let Some(power) = self.power
                    && self.variant.has_fog() =>
            {
                format!("{} has no unit to order in {place}", self.variant.power_name(power))
            }
            Refusal::NoUnit if self.is_retreat() => format!("no unit was dislodged from {place}"),
            Refusal::NoUnit => format!("there is no unit in {place}"),
            Refusal::ForeignUnit => {
                let (owner, unit) = self.position.unit_to_order(at)?;
                let owner = self.variant.power_name(owner);
                format!("the {} in {place} belongs to {owner}", self.variant.unit_name(unit.kind()))
            }
            Refusal::NotDislodged => format!("{name} is not dislodged"),
            Refusal::AlreadyOrdered => {
                let cause = format!("there is already an order for {place}, and the first counts");
                return Some((cause, "keep only the one that you mean".into()));
            }
            Refusal::CannotConvoy => {
                return Some((
                    format!("{name} cannot convoy"),
                    self.variant.with_unit_names("only a fleet in a sea can"),
                ));
            }
            _ => return None,
        };
        Some((cause, self.own_units()))
    }

    fn about_order(&self, order: Order) -> Explanation {
        match order {
            Order::Move { unit, to, .. } | Order::Retreat { unit, to } => self.about_move(unit, to),
            Order::SupportHold { unit, supported } => {
                self.about_support(unit, supported, supported.location())
            }
            Order::SupportMove { unit, supported, to } => self.about_support(unit, supported, to),
            Order::Convoy { unit, from, to } => self.about_convoy(unit, from, to),
            Order::Transform { unit, into } => self.about_transform(unit, into),
            Order::Build { unit } => self.about_build(unit.province()),
            Order::Waive if self.power.is_none() => {
                let cause = "nothing says whose build this is";
                Some((cause.into(), "put it under a power's name".into()))
            }
            Order::Hold { .. } | Order::Disband { .. } | Order::Waive => None,
        }
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "few of the refusals apply")]
    fn about_move(&self, unit: Unit, to: Location) -> Explanation {
        let map = self.map;
        let name = map.write_unit(unit);
        let place = map.name_in_sentence(to.province());
        let cause = match self.refusal {
            Refusal::OutOfReach if to.province() == unit.province() => {
                format!("{name} cannot move to its own province")
            }
            Refusal::OutOfReach => match (unit.is_fleet(), map.terrain(to.province())) {
                (true, Terrain::Inland) => format!("{name} cannot reach {place}, which is inland"),
                (false, Terrain::Sea) => format!("{name} cannot reach {place}, which is a sea"),
                _ => format!("{name} cannot reach {place}"),
            },
            Refusal::CoastOutOfReach => format!("{name} cannot reach {}", map.location_code(to)),
            Refusal::CoastMissing => format!("{name} can reach more than one coast of {place}"),
            Refusal::NoConvoyRoute => format!(
                "no chain of {} could carry {name} to {place}",
                self.variant.units_name(UnitKind::Fleet)
            ),
            Refusal::Occupied => format!("{name} cannot retreat to {place}, which is occupied"),
            Refusal::RetreatClosed => format!(
                "{place} is closed to {name}: its attacker came from there, or there was a standoff"
            ),
            _ => return None,
        };
        if matches!(self.refusal, Refusal::CoastOutOfReach | Refusal::CoastMissing) {
            let coasts =
                map.destinations(unit).iter().filter(|coast| coast.province() == to.province());
            let coasts = listing(map.sorted_codes(coasts.copied()), "or");
            return Some((cause, format!("write {coasts}")));
        }
        Some((cause, self.where_it_can_go(unit)))
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "few of the refusals apply")]
    fn about_support(&self, unit: Unit, supported: Unit, to: Location) -> Explanation {
        let map = self.map;
        let name = map.write_unit(unit);
        let other = map.write_unit(supported);
        let place = map.name_in_sentence(to.province());
        let code = map.code(to.province());
        Some(match self.refusal {
            Refusal::NothingToSupport => {
                let empty = map.name_in_sentence(supported.province());
                let cause = format!("there is no unit in {empty} to support");
                (cause, "name the unit by the province where it stands now".into())
            }
            Refusal::SupportsItself => {
                (format!("{name} cannot support itself"), format!("to stay, write {name} H"))
            }
            Refusal::OutOfReach => {
                let cause =
                    format!("{name} cannot support in {place}, since it could not move there");
                let reach = map.sorted_codes(map.provinces_in_reach(unit).iter().copied());
                (cause, format!("it can support in {}", listing(reach, "or")))
            }
            Refusal::SupportedMoveImpossible => {
                let cause = format!("{other} cannot move to {}", map.location_code(to));
                (cause, self.where_it_can_go(supported))
            }
            Refusal::SupporterIsNeeded => {
                let cause = format!("{other} cannot get to {place} unless {name} convoys it");
                (cause, format!("write {name} C {other} - {code}"))
            }
            Refusal::CoastOnArmy => (self.in_general(), format!("write {name} S {other} - {code}")),
            _ => return None,
        })
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "few of the refusals apply")]
    fn about_convoy(&self, unit: Unit, from: Province, to: Province) -> Explanation {
        let from = self.map.name_in_sentence(from);
        let to = self.map.name_in_sentence(to);
        let army = self.variant.unit_name(UnitKind::Army);
        let no_chain = self.variant.with_unit_names("no chain of fleets could carry an army");
        let (cause, suggestion) = match self.refusal {
            Refusal::NoArmyToConvoy => {
                (format!("there is no {army} in {from} to convoy"), "only armies are convoyed")
            }
            Refusal::NoConvoyRoute => (
                format!("{no_chain} from {from} to {to}"),
                "a convoy needs a fleet in every sea between two different coasts",
            ),
            Refusal::NeedlessConvoy => (
                format!("no route from {from} to {to} needs {}", self.map.write_unit(unit)),
                "give this fleet another order",
            ),
            _ => return None,
        };
        Some((cause, self.variant.with_unit_names(suggestion)))
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "few of the refusals apply")]
    fn about_transform(&self, named: Unit, into: Unit) -> Explanation {
        let Explainer { variant, map, position, power, .. } = *self;
        let at = named.province();
        let unit = position.occupant(at).map_or(named, |(_, unit)| unit);
        let name = map.write_unit(unit);
        let place = map.name_in_sentence(at);
        let samples = || sample_orders(variant, position, power, Some(at));
        let new_kind = variant.a_unit(into.kind());
        let cause = match self.refusal {
            Refusal::NoTransforms | Refusal::WrongPhase if !variant.has_transforms() => {
                return Some((format!("no unit can transform in {}", variant.name()), samples()));
            }
            Refusal::OutOfReach => format!("{name} can transform only where it stands"),
            Refusal::SameKind => format!("the unit in {place} is {new_kind} already"),
            Refusal::WrongTerrain if into.is_fleet() => {
                format!("{name} cannot become {new_kind} in {place}, which is inland")
            }
            Refusal::WrongTerrain => {
                format!("{name} cannot become {new_kind} in {place}, which is a sea")
            }
            Refusal::CannotTransform => {
                format!("this variant does not let {name} transform in {place} now")
            }
            Refusal::CoastMissing => format!("{new_kind} in {place} needs a coast"),
            _ => return None,
        };
        let power = power?;
        let of_unit = |unit| transforms(variant, position, power, unit);
        let own: Vec<_> = of_unit(unit).map(|order| map.write_order(order)).collect();
        if !own.is_empty() {
            return Some((cause, format!("write {}", listing(own, "or"))));
        }
        let able = position.units_of(power).filter(|&unit| of_unit(unit).next().is_some());
        let able = listing(map.sorted_units(able.collect()), "or");
        let power = variant.power_name(power);
        if able.is_empty() {
            return Some((cause, format!("{power} has no unit that can transform now")));
        }
        Some((cause, format!("{power} can transform {able}")))
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "few of the refusals apply")]
    fn about_build(&self, site: Province) -> Explanation {
        let map = self.map;
        let place = map.name_in_sentence(site);
        let power = self.variant.power_name(self.power?);
        let sites = map.sorted_codes(build_sites(self.variant, self.position, self.power?));
        let elsewhere = if sites.is_empty() {
            "it has nowhere to build".to_owned()
        } else {
            format!("it can build in {}", listing(sites, "or"))
        };
        let units = map
            .possible_units(site)
            .filter(|unit| unit.is_fleet() || self.refusal != Refusal::CoastMissing);
        let builds = units.map(|unit| map.write_order(Order::Build { unit }));
        let a_fleet = self.variant.a_unit(UnitKind::Fleet);
        let here = format!("write {}", listing(builds, "or"));
        Some(match self.refusal {
            Refusal::NotABuildSite | Refusal::CentreNotOwned
                if self.variant.meets_site(self.position, self.power?, site) =>
            {
                (
                    format!("{power} cannot build in {place}, since another power could too"),
                    elsewhere,
                )
            }
            Refusal::NotABuildSite if self.variant.rule_of_site(site).is_some() => {
                let rule = self.variant.rule_of_site(site)?;
                (
                    format!("{power} cannot build in {place}: {}", rule.trim_end_matches('.')),
                    elsewhere,
                )
            }
            Refusal::NotABuildSite => {
                (format!("{place} is no centre in which {power} can build"), elsewhere)
            }
            Refusal::CentreNotOwned => (format!("{power} does not own {place}"), elsewhere),
            Refusal::Occupied => (format!("{place} is occupied"), elsewhere),
            Refusal::FleetInland => {
                (format!("{a_fleet} cannot be built in {place}, which is inland"), here)
            }
            Refusal::CoastMissing => (format!("{a_fleet} in {place} needs a coast"), here),
            Refusal::CoastOnArmy => (self.in_general(), here),
            _ => return None,
        })
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "few of the refusals apply")]
    fn about_adjustments(&self) -> Explanation {
        let power = self.power?;
        let name = self.variant.power_name(power);
        let surplus = self.variant.surplus(self.position, power);
        let due = |noun| counted(surplus.unsigned_abs(), noun);
        let may_build = surplus > 0 && self.position.powers_to_order().contains(power);
        let cause = match self.refusal {
            Refusal::NoBuildDue if !may_build => format!("{name} has no build to make"),
            Refusal::NoBuildDue => {
                format!("{name} has only {}, taken by earlier orders", due("build"))
            }
            Refusal::NoRemovalDue if surplus >= 0 => format!("{name} has no removal to make"),
            Refusal::NoRemovalDue => {
                format!("{name} owes only {}, made by earlier orders", due("removal"))
            }
            _ => return None,
        };
        let centres = counted(self.position.centre_count(power), "centre");
        let units = counted(self.position.units_of(power).count(), "unit");
        let mut suggestion = format!("leave this order out, as it has {centres} and {units}");
        for rule in self.variant.surplus_rules(self.position, power) {
            suggestion += &format!(". {}", rule.trim_end_matches('.'));
        }
        Some((cause, suggestion))
    }

    /// The refusal, with no word of this order's units and places.
    fn in_general(&self) -> String {
        self.variant.with_unit_names(&self.refusal.to_string())
    }

    fn is_retreat(&self) -> bool {
        self.position.phase().kind() == PhaseKind::Retreat
    }

    fn own_units(&self) -> String {
        let Some(power) = self.power else {
            return "name a unit by the province where it stands".to_owned();
        };
        let name = self.variant.power_name(power);
        let units: Vec<_> = if self.is_retreat() {
            self.position.dislodged_of(power).collect()
        } else {
            self.position.units_of(power).collect()
        };
        if units.is_empty() {
            return format!("{name} has no unit to order");
        }
        format!("{name} can order {}", listing(self.map.sorted_units(units), "and"))
    }

    fn where_it_can_go(&self, unit: Unit) -> String {
        let map = self.map;
        let (verb, places) = if self.is_retreat() {
            ("retreat", map.sorted_codes(self.position.retreats(map, unit)))
        } else {
            ("move", map.sorted_codes(map.destinations(unit).iter().copied()))
        };
        if places.is_empty() {
            return "it has nowhere to go".to_owned();
        }
        format!("it can {verb} to {}", listing(places, "or"))
    }
}
