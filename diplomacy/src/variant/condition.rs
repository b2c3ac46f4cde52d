//! A variant's restrictions: the orders that it forbids, and the moves that need another order.

use serde::Deserialize;

use super::Variant;
use crate::{Map, Order, Phase, PhaseKind, Position, Power, Province, Season, Terrain, UnitKind};

/// The kinds of order that a condition can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum OrderKind {
    Hold,
    Move,
    Support,
    Convoy,
    Retreat,
    Build,
}

impl OrderKind {
    fn of(order: Order) -> Option<OrderKind> {
        Some(match order {
            Order::Hold { .. } => OrderKind::Hold,
            Order::Move { .. } => OrderKind::Move,
            Order::SupportHold { .. } | Order::SupportMove { .. } => OrderKind::Support,
            Order::Convoy { .. } => OrderKind::Convoy,
            Order::Retreat { .. } => OrderKind::Retreat,
            Order::Build { .. } => OrderKind::Build,
            Order::Disband { .. } | Order::Waive => return None,
        })
    }
}

/// Something that is true or false of one order in one position. `P` and `W` are how provinces
/// and powers are written: names in a file, and ids once it is checked.
#[derive(Clone, Debug, Deserialize)]
pub(super) enum Condition<P = Province, W = Power> {
    Order(OrderKind),
    ByConvoy,
    /// The unit moves, retreats or supports over this border, either way.
    Crossing(P, P),
    In(P),
    Into(P),
    InTerrain(Terrain),
    IntoTerrain(Terrain),
    Unit(UnitKindName),
    Power(W),
    FromYear(u32),
    UntilYear(u32),
    Season(Season),
    Phase(PhaseKind),
    /// The ordering power owns this centre.
    Owns(P),
    /// The ordering power has a unit in this province.
    Holds(P),
    /// Anybody has a unit of this kind in this province.
    Present(UnitKindName, P),
    All(Vec<Condition<P, W>>),
    Any(Vec<Condition<P, W>>),
    Not(Box<Condition<P, W>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(super) enum UnitKindName {
    Army,
    Fleet,
}

impl UnitKindName {
    fn is(self, kind: UnitKind) -> bool {
        (self == UnitKindName::Fleet) == (kind == UnitKind::Fleet)
    }
}

impl<P, W> Condition<P, W> {
    /// The same condition by ids. Every name is looked up, so that each unknown one is reported.
    pub fn resolve(
        &self,
        province: &impl Fn(&P) -> Option<Province>,
        power: &impl Fn(&W) -> Option<Power>,
    ) -> Option<Condition> {
        use Condition as C;
        let all = |parts: &[Self]| {
            let resolved: Vec<_> =
                parts.iter().filter_map(|part| part.resolve(province, power)).collect();
            (resolved.len() == parts.len()).then_some(resolved)
        };
        Some(match self {
            C::Order(kind) => C::Order(*kind),
            C::ByConvoy => C::ByConvoy,
            C::Crossing(a, b) => province(a).zip(province(b)).map(|(a, b)| C::Crossing(a, b))?,
            C::In(place) => C::In(province(place)?),
            C::Into(place) => C::Into(province(place)?),
            C::InTerrain(terrain) => C::InTerrain(*terrain),
            C::IntoTerrain(terrain) => C::IntoTerrain(*terrain),
            C::Unit(kind) => C::Unit(*kind),
            C::Power(name) => C::Power(power(name)?),
            C::FromYear(year) => C::FromYear(*year),
            C::UntilYear(year) => C::UntilYear(*year),
            C::Season(season) => C::Season(*season),
            C::Phase(kind) => C::Phase(*kind),
            C::Owns(place) => C::Owns(province(place)?),
            C::Holds(place) => C::Holds(province(place)?),
            C::Present(kind, place) => C::Present(*kind, province(place)?),
            C::All(parts) => C::All(all(parts)?),
            C::Any(parts) => C::Any(all(parts)?),
            C::Not(part) => C::Not(Box::new(part.resolve(province, power)?)),
        })
    }
}

/// An order, and everything else that a condition can ask about.
struct OrderContext<'a> {
    map: &'a Map,
    position: &'a Position,
    phase: Phase,
    power: Power,
    order: Order,
}

impl OrderContext<'_> {
    fn meets(&self, condition: &Condition) -> bool {
        let Some(unit) = self.order.unit() else { return false };
        let here = unit.province();
        let position = self.position;
        let (there, is_by_convoy) = match self.order {
            Order::Move { to, via_convoy, .. } => (Some(to.province()), via_convoy),
            Order::Retreat { to, .. } | Order::SupportMove { to, .. } => {
                (Some(to.province()), false)
            }
            Order::SupportHold { supported, .. } => (Some(supported.province()), false),
            Order::Convoy { to, .. } => (Some(to), true),
            Order::Hold { .. } | Order::Disband { .. } | Order::Build { .. } | Order::Waive => {
                (None, false)
            }
        };
        match *condition {
            Condition::Order(kind) => OrderKind::of(self.order) == Some(kind),
            Condition::ByConvoy => is_by_convoy,
            Condition::Crossing(a, b) => {
                !is_by_convoy && [(a, Some(b)), (b, Some(a))].contains(&(here, there))
            }
            Condition::In(province) => here == province,
            Condition::Into(province) => there == Some(province),
            Condition::InTerrain(terrain) => self.map.terrain(here) == terrain,
            Condition::IntoTerrain(terrain) => {
                there.is_some_and(|there| self.map.terrain(there) == terrain)
            }
            Condition::Unit(kind) => kind.is(unit.kind()),
            Condition::Power(power) => self.power == power,
            Condition::FromYear(year) => self.phase.year() >= year,
            Condition::UntilYear(year) => self.phase.year() <= year,
            Condition::Season(season) => self.phase.season() == season,
            Condition::Phase(kind) => self.phase.kind() == kind,
            Condition::Owns(centre) => position.owner(centre) == Some(self.power),
            Condition::Holds(province) => position.occupier(province) == Some(self.power),
            Condition::Present(kind, province) => {
                position.occupant(province).is_some_and(|(_, unit)| kind.is(unit.kind()))
            }
            Condition::All(ref parts) => parts.iter().all(|part| self.meets(part)),
            Condition::Any(ref parts) => parts.iter().any(|part| self.meets(part)),
            Condition::Not(ref part) => !self.meets(part),
        }
    }
}

/// A rule of one variant, about the orders that meet `when` and not `unless`.
#[derive(Clone, Debug)]
pub(super) struct Restriction {
    /// The designer's words for it.
    pub rule: String,
    pub when: Condition,
    pub unless: Option<Condition>,
    /// If `None`, the orders are illegal. Otherwise they are moves that take effect only if the
    /// unit in this province gives an order of this kind.
    pub needs: Option<(OrderKind, Province)>,
}

/// An order without which a move has no effect.
pub(crate) struct Permission<'a> {
    pub rule: &'a str,
    pub kind: OrderKind,
    pub from: Province,
}

impl Restriction {
    /// Why some part of it can never apply in this variant, if that is so.
    pub fn why_inapplicable(&self, variant: &Variant) -> Option<String> {
        let map = variant.map();
        match self.needs {
            Some((OrderKind::Convoy, province)) if !map.seas().contains(province) => {
                Some(format!("no unit in {} can convoy", map.name(province)))
            }
            Some((OrderKind::Retreat | OrderKind::Build, _)) => {
                Some("a move can need only an order of its own phase".to_owned())
            }
            _ => [&self.when]
                .into_iter()
                .chain(&self.unless)
                .find_map(|part| part.why_inapplicable(variant)),
        }
    }
}

impl Condition {
    #[expect(clippy::wildcard_enum_match_arm, reason = "most conditions can apply on any map")]
    fn why_inapplicable(&self, variant: &Variant) -> Option<String> {
        let map = variant.map();
        match *self {
            Condition::Order(OrderKind::Hold) => Some("a hold is never restricted".to_owned()),
            Condition::Crossing(a, b)
                if !map.neighbours(a).contains(&b) && !map.neighbours(b).contains(&a) =>
            {
                Some(format!("{} does not border {}", map.name(a), map.name(b)))
            }
            Condition::Owns(centre) if !map.is_centre(centre) => {
                Some(format!("{} is no supply centre", map.name(centre)))
            }
            Condition::Present(kind, province)
                if !map.possible_units(province).any(|unit| kind.is(unit.kind())) =>
            {
                Some(format!("no such unit can stand in {}", map.name(province)))
            }
            Condition::Season(season) if !variant.calendar().has_season(season) => {
                Some(format!("the calendar has no {season:?}"))
            }
            Condition::All(ref parts) | Condition::Any(ref parts) => {
                parts.iter().find_map(|part| part.why_inapplicable(variant))
            }
            Condition::Not(ref part) => part.why_inapplicable(variant),
            _ => None,
        }
    }
}

impl Variant {
    /// Whether it has any restriction. Most variants have none, and hot code checks this first.
    #[inline]
    pub(crate) fn has_restrictions(&self) -> bool {
        !self.data.restrictions.is_empty()
    }

    /// Whether no restriction forbids an order that is otherwise legal and in its standard form.
    #[inline]
    pub(crate) fn allows(&self, position: &Position, power: Power, order: Order) -> bool {
        !self.has_restrictions()
            || self.forbidding_rule(position, position.phase(), power, order).is_none()
    }

    /// The rule that forbids an order, if any. Holding, disbanding and waiving are never forbidden,
    /// so that there is always a legal order.
    pub(crate) fn forbidding_rule(
        &self,
        position: &Position,
        phase: Phase,
        power: Power,
        order: Order,
    ) -> Option<&str> {
        if OrderKind::of(order)? == OrderKind::Hold {
            return None;
        }
        let context = OrderContext { map: self.map(), position, phase, power, order };
        self.restrictions_on(context)
            .find(|restriction| restriction.needs.is_none())
            .map(|restriction| &*restriction.rule)
    }

    /// The order that a move needs by some rule, if it is not among those accepted. A support or a
    /// convoy must be for this very move, but it need not succeed.
    pub(crate) fn missing_permission(
        &self,
        position: &Position,
        order: Order,
        accepted: &[Order],
    ) -> Option<Permission<'_>> {
        let Order::Move { unit, to, .. } = order else { return None };
        let permits = |other: Order| match other {
            Order::SupportMove { supported, to: there, .. } => {
                supported == unit && there.province() == to.province()
            }
            Order::Convoy { from, to: there, .. } => {
                (from, there) == (unit.province(), to.province())
            }
            Order::SupportHold { .. } => false,
            Order::Hold { .. }
            | Order::Move { .. }
            | Order::Retreat { .. }
            | Order::Disband { .. }
            | Order::Build { .. }
            | Order::Waive => true,
        };
        let is_missing = |(kind, province): (OrderKind, Province)| {
            !accepted.iter().any(|&other| {
                other.province() == Some(province)
                    && OrderKind::of(other) == Some(kind)
                    && permits(other)
            })
        };
        let power = position.occupier(unit.province())?;
        let context =
            OrderContext { map: self.map(), position, phase: position.phase(), power, order };
        self.restrictions_on(context).find_map(|restriction| {
            let (kind, from) = restriction.needs.filter(|&needs| is_missing(needs))?;
            Some(Permission { rule: &restriction.rule, kind, from })
        })
    }

    fn restrictions_on<'a>(
        &'a self,
        context: OrderContext,
    ) -> impl Iterator<Item = &'a Restriction> {
        self.data.restrictions.iter().filter(move |Restriction { when, unless, .. }| {
            context.meets(when) && !unless.as_ref().is_some_and(|unless| context.meets(unless))
        })
    }
}
