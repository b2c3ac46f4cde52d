//! The rules of play.

mod adjustment;
mod aftermath;
pub(crate) mod fog;
mod movement;
mod retreat;
mod transform;
mod validation;

use boardjudge_kernel::Observer;

pub(crate) use movement::lanes::{LANES, LaneResolver, Lanes, WORD, WORDS};
pub(crate) use transform::transforms;
pub(crate) use validation::{Board, check, check_unrestricted, is_plainly_legal, validate};

use crate::board::ProvinceSet;
use crate::{Event, Map, Order, PhaseKind, Position, Power, Variant};

/// The working memory of a [`Judge`](crate::Judge).
#[derive(Debug)]
pub struct Buffers {
    /// The provinces for which the power being validated has given a legal order. Later, those
    /// from which a unit retreats.
    ordered: ProvinceSet,
    movement: movement::MovementOrders,
    disorder: adjustment::CivilDisorder,
    /// For trying out a count of the centres, in a variant that can be won at once.
    spare: Option<Position>,
}

impl Buffers {
    pub(crate) fn new(map: &Map) -> Buffers {
        Buffers {
            ordered: ProvinceSet::new(),
            movement: movement::MovementOrders::new(map),
            disorder: adjustment::CivilDisorder::new(map),
            spare: None,
        }
    }

    /// Forgets the orders of the previous phase.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.movement.clear();
    }
}

pub(crate) fn default_orders(variant: &Variant, position: &Position, power: Power) -> Vec<Order> {
    match position.phase().kind() {
        PhaseKind::Movement => position.units_of(power).map(|unit| Order::Hold { unit }).collect(),
        PhaseKind::Retreat => {
            position.dislodged_of(power).map(|unit| Order::Disband { unit }).collect()
        }
        PhaseKind::Adjustment => {
            let mut disorder = adjustment::CivilDisorder::new(variant.map());
            let removals = disorder.removals(variant, position, power, &[]).iter();
            let mut orders: Vec<_> =
                removals.map(|removal| Order::Disband { unit: removal.unit }).collect();
            let mut build = |unit| orders.push(Order::Build { unit });
            adjustment::default_builds(variant, position, power, &[], &mut build);
            orders
        }
    }
}

pub(crate) fn advance(
    variant: &Variant,
    position: &mut Position,
    orders: &crate::Orders,
    buffers: &mut Buffers,
    events: &mut EventSink,
) {
    match position.phase().kind() {
        PhaseKind::Movement => {
            movement::judge(variant, position, orders, &mut buffers.movement, events);
        }
        PhaseKind::Retreat => {
            retreat::judge(variant, position, orders, &mut buffers.ordered, events);
        }
        PhaseKind::Adjustment => {
            adjustment::judge(variant, position, orders, &mut buffers.disorder, events);
        }
    }
    begin_next_phase(variant, position, &mut buffers.spare, events);
}

/// Goes on from a phase whose orders have been carried out.
#[inline(always)]
fn begin_next_phase(
    variant: &Variant,
    position: &mut Position,
    spare: &mut Option<Position>,
    events: &mut EventSink,
) {
    if variant.is_checked_every_phase() {
        return aftermath::begin_next_phase(variant, position, spare, events);
    }
    position.phase = variant.phase_after(position.phase);
    match position.phase.kind() {
        // The movement has noted who must retreat, and no centre has changed hands.
        PhaseKind::Retreat => {}
        PhaseKind::Movement => {
            position.to_order = variant.powers_with_units(position);
            if variant.rulebook().last_survivor_wins && position.to_order.len() <= 1 {
                variant.update_status(position);
            }
        }
        PhaseKind::Adjustment => {
            capture_centres(variant.map(), position, events);
            variant.update_status(position);
        }
    }
}

/// Gives each occupied centre to its occupier.
fn capture_centres(map: &Map, position: &mut Position, events: &mut EventSink) {
    if events.is_observed() {
        for &centre in map.centres() {
            let from = position.owner(centre);
            if let Some(by) = position.occupier(centre)
                && from != Some(by)
            {
                position.set_owner(centre, Some(by));
                events.emit(position, || Event::Captured { centre, by, from });
            }
        }
        return;
    }
    // The same without events, in a loop that the compiler can vectorise.
    let [occupiers, _, owners] = position.planes_mut();
    for ((owner, &mut occupier), &is_centre) in
        owners.iter_mut().zip(occupiers).zip(map.centre_flags())
    {
        *owner = if is_centre & (occupier != 0) { occupier } else { *owner };
    }
}

/// The observer, or `None` if it ignores events. Its type is erased, so that the rules are compiled
/// only once, in this crate, where they can be inlined into each other.
pub(crate) struct EventSink<'a>(Option<&'a mut dyn DynObserver>);

/// The part of [`Observer`] that can be a trait object.
trait DynObserver {
    fn emit(&mut self, position: &Position, event: Event);
}

impl<O: Observer<Variant>> DynObserver for O {
    fn emit(&mut self, position: &Position, event: Event) {
        self.observe(position, event);
    }
}

impl<'a> EventSink<'a> {
    pub fn new<O: Observer<Variant>>(observer: &'a mut O) -> Self {
        EventSink(O::WATCHES.then_some(observer))
    }

    fn is_observed(&self) -> bool {
        self.0.is_some()
    }

    /// Calls `event` only if there is an observer.
    #[inline]
    fn emit(&mut self, position: &Position, event: impl FnOnce() -> Event) {
        if let Some(observer) = &mut self.0 {
            observer.emit(position, event());
        }
    }
}
