//! The rules of play.

mod adjustment;
mod centres;
mod movement;
mod retreat;
mod validation;

use boardjudge_kernel::Observer;

pub(crate) use adjustment::{build_sites, check_site};
pub(crate) use centres::take_stock;
pub use movement::{Resolver, TraceKind, TraceStep};
pub(crate) use validation::{Board, check, check_unrestricted, validate};

use crate::board::Marks;
use crate::{Event, Map, Order, PhaseKind, Position, Power, Variant};

/// The working memory of a [`Judge`](crate::Judge).
#[derive(Debug)]
pub struct Buffers {
    marks: Marks,
    battle: movement::Battle,
    disorder: adjustment::Disorder,
}

impl Buffers {
    pub(crate) fn new(map: &Map) -> Buffers {
        Buffers {
            marks: Marks::new(),
            battle: movement::Battle::new(map),
            disorder: adjustment::Disorder::new(map),
        }
    }

    /// Forgets the orders of the previous phase.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.battle.clear();
    }
}

pub(crate) fn default_orders(variant: &Variant, position: &Position, power: Power) -> Vec<Order> {
    match position.phase().kind() {
        PhaseKind::Movement => position.units_of(power).map(|unit| Order::Hold { unit }).collect(),
        PhaseKind::Retreat => {
            let own = position.dislodged().filter(|&(owner, _)| owner == power);
            own.map(|(_, unit)| Order::Disband { unit }).collect()
        }
        PhaseKind::Adjustment => {
            let mut disorder = adjustment::Disorder::new(variant.map());
            let removals = disorder.removals(variant, position, power, &[]);
            let builds = adjustment::default_builds(variant, position, power, &[])
                .map(|unit| Order::Build { unit });
            removals
                .iter()
                .map(|removal| Order::Disband { unit: removal.unit })
                .chain(builds)
                .collect()
        }
    }
}

pub(crate) fn advance(
    variant: &Variant,
    position: &mut Position,
    orders: &crate::Orders,
    buffers: &mut Buffers,
    witness: &mut Witness,
) {
    match position.phase().kind() {
        PhaseKind::Movement => {
            movement::judge(variant, position, orders, &mut buffers.battle, witness)
        }
        PhaseKind::Retreat => retreat::judge(position, orders, witness),
        PhaseKind::Adjustment => {
            adjustment::judge(variant, position, orders, &mut buffers.disorder, witness)
        }
    }
    position.phase = variant.phase_after(position.phase);
    match position.phase.kind() {
        // The movement has noted who must retreat, and no centre has changed hands.
        PhaseKind::Retreat => {}
        PhaseKind::Movement => position.to_order = centres::powers_with_units(variant, position),
        PhaseKind::Adjustment => {
            centres::capture(variant.map(), position, witness);
            take_stock(variant, position);
        }
    }
}

/// The observer, if it watches. Erasing its type lets the rules be compiled once, in this crate,
/// where they inline into each other; a phase asks a handful of times whether there is one.
pub(crate) struct Witness<'a>(Option<&'a mut dyn Watch>);

trait Watch {
    fn see(&mut self, position: &Position, event: Event);
}

impl<O: Observer<Variant>> Watch for O {
    fn see(&mut self, position: &Position, event: Event) {
        self.observe(position, event);
    }
}

impl<'a> Witness<'a> {
    pub fn new<O: Observer<Variant>>(observer: &'a mut O) -> Self {
        Witness(O::WATCHES.then_some(observer))
    }

    fn is_watching(&self) -> bool {
        self.0.is_some()
    }

    /// Works out the event only if somebody is watching.
    #[inline]
    fn see(&mut self, position: &Position, event: impl FnOnce() -> Event) {
        if let Some(observer) = &mut self.0 {
            observer.see(position, event());
        }
    }
}
