//! A variant's restrictions: the orders that it forbids, and the moves that need another order.

use super::Variant;
use super::condition::{Condition, Context, OrderKind};
use crate::{Order, Phase, Position, Power, Province, Unit};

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
            Some((OrderKind::Retreat | OrderKind::Build | OrderKind::Removal, _)) => {
                Some("a move can need only an order of its own phase".to_owned())
            }
            _ => self.conditions().find_map(|part| part.why_inapplicable(variant)),
        }
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        [&self.when].into_iter().chain(&self.unless)
    }

    fn names_removals(&self) -> bool {
        self.when.has_part(&|part| matches!(part, Condition::Order(OrderKind::Removal)))
    }
}

impl Variant {
    /// Whether some order that the map allows may be forbidden. In most variants none is, and hot
    /// code checks this first.
    #[inline]
    pub(crate) fn has_restrictions(&self) -> bool {
        self.data.has_restrictions
    }

    /// Whether no restriction forbids an order that is otherwise legal and in its standard form.
    #[inline]
    pub(crate) fn allows(&self, position: &Position, power: Power, order: Order) -> bool {
        !self.has_restrictions()
            || self.forbidding_rule(position, position.phase(), power, order).is_none()
    }

    /// The rule that forbids an order, if any. Holding, disbanding a dislodged unit and waiving are
    /// never forbidden, so that there is always a legal order.
    pub(crate) fn forbidding_rule(
        &self,
        position: &Position,
        phase: Phase,
        power: Power,
        order: Order,
    ) -> Option<&str> {
        let context = Context { phase, ..Context::of_power(self, position, power) };
        let site_rule = match OrderKind::of(order, phase)? {
            OrderKind::Hold => return None,
            OrderKind::Removal => return self.rule_against_removal(context, order.unit()?),
            OrderKind::Build => self.rule_of_unsuited_site(position, power, order.unit()?),
            OrderKind::Move
            | OrderKind::Support
            | OrderKind::Convoy
            | OrderKind::Transform
            | OrderKind::Retreat => None,
        };
        let mut restrictions = self.restrictions_on(context.with_order(order));
        let forbidding = restrictions.find(|restriction| restriction.needs.is_none());
        forbidding.map(|restriction| &*restriction.rule).or(site_rule)
    }

    /// Only a restriction that names removals forbids one, and only while the power has enough other
    /// units to remove.
    fn rule_against_removal(&self, context: Context, unit: Unit) -> Option<&str> {
        let rule = |unit| {
            let mut restrictions =
                self.restrictions_on(context.with_order(Order::Disband { unit }));
            let forbidding = restrictions.find(|it| it.needs.is_none() && it.names_removals());
            forbidding.map(|restriction| &*restriction.rule)
        };
        let Context { position, power, .. } = context;
        rule(unit).filter(|_| {
            let removable = position.units_of(power).filter(|&other| rule(other).is_none());
            removable.count() as isize >= -self.surplus(position, power)
        })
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
                supported.province() == unit.province() && there.province() == to.province()
            }
            Order::Convoy { from, to: there, .. } => {
                (from, there) == (unit.province(), to.province())
            }
            Order::SupportHold { .. } => false,
            Order::Hold { .. }
            | Order::Move { .. }
            | Order::Transform { .. }
            | Order::Retreat { .. }
            | Order::Disband { .. }
            | Order::Build { .. }
            | Order::Waive => true,
        };
        let is_missing = |(kind, province): (OrderKind, Province)| {
            !accepted.iter().any(|&other| {
                other.province() == Some(province)
                    && OrderKind::of(other, position.phase()) == Some(kind)
                    && permits(other)
            })
        };
        let power = position.occupier(unit.province())?;
        let context = Context::of_power(self, position, power).with_order(order);
        self.restrictions_on(context).find_map(|restriction| {
            let (kind, from) = restriction.needs.filter(|&needs| is_missing(needs))?;
            Some(Permission { rule: &restriction.rule, kind, from })
        })
    }

    fn restrictions_on<'a>(&'a self, context: Context) -> impl Iterator<Item = &'a Restriction> {
        self.data.restrictions.iter().filter(move |Restriction { when, unless, .. }| {
            context.meets(when) && !unless.as_ref().is_some_and(|unless| context.meets(unless))
        })
    }
}
