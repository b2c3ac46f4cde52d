//! The rules of play: [`Variant`] as a game of the kernel.

mod adjustment;
mod centres;
mod movement;
mod retreat;
mod validation;

use std::convert::Infallible;

use boardjudge_kernel::{Accepted, Observer, Rules, Seats, Turn, Verdicts};

pub(crate) use adjustment::{build_sites, check_site};
pub(crate) use centres::take_stock;
pub use movement::{Resolver, TraceKind, TraceStep};
pub(crate) use validation::{Board, check, check_unrestricted};

use crate::board::Marks;
use crate::{Event, Order, Phase, PhaseKind, Position, Power, Refusal, Variant};

/// The working memory of a [`Judge`](crate::Judge).
#[derive(Debug)]
pub struct Buffers {
    marks: Marks,
    battle: movement::Battle,
    disorder: adjustment::Disorder,
}

impl Rules for Variant {
    type State = Position;
    type Phase = Phase;
    type Order = Order;
    type Refusal = Refusal;
    type Chance = Infallible;
    type Event = Event;
    type Buffers = Box<Buffers>;

    fn start(&self) -> Position {
        self.start().clone()
    }

    fn buffers(&self) -> Box<Buffers> {
        let map = self.map();
        Box::new(Buffers {
            marks: Marks::new(),
            battle: movement::Battle::new(map),
            disorder: adjustment::Disorder::new(map),
        })
    }

    fn phase(&self, position: &Position) -> Phase {
        position.phase()
    }

    #[inline]
    fn turn(&self, position: &Position) -> Turn {
        match position.winner() {
            Some(winner) => Turn::Over { winners: Seats::from(winner) },
            None if position.is_idle() => Turn::Idle,
            None => Turn::Seats(position.powers_to_order()),
        }
    }

    fn begin(&self, buffers: &mut Box<Buffers>) {
        buffers.battle.clear();
    }

    fn validate(
        &self,
        position: &Position,
        power: Power,
        orders: &[Order],
        buffers: &mut Box<Buffers>,
        verdicts: &mut Verdicts<Self>,
    ) {
        validation::validate(self, position, power, orders, buffers, verdicts);
    }

    fn default_orders(&self, position: &Position, power: Power) -> Vec<Order> {
        match position.phase().kind() {
            PhaseKind::Movement => {
                position.units_of(power).map(|unit| Order::Hold { unit }).collect()
            }
            PhaseKind::Retreat => {
                let own = position.dislodged().filter(|&(owner, _)| owner == power);
                own.map(|(_, unit)| Order::Disband { unit }).collect()
            }
            PhaseKind::Adjustment => {
                let mut disorder = adjustment::Disorder::new(self.map());
                let removals = disorder.removals(self, position, power, &[]);
                let builds = adjustment::default_builds(self, position, power, &[])
                    .map(|unit| Order::Build { unit });
                removals
                    .iter()
                    .map(|removal| Order::Disband { unit: removal.unit })
                    .chain(builds)
                    .collect()
            }
        }
    }

    fn advance(
        &self,
        position: &mut Position,
        orders: Accepted<'_, Order>,
        buffers: &mut Box<Buffers>,
        observer: &mut impl Observer<Self>,
    ) {
        let mut witness = Witness::new(observer);
        advance(self, position, &orders, buffers, &mut witness);
    }

    fn apply_chance(
        &self,
        _: &mut Position,
        chance: &Infallible,
        _: &mut impl Observer<Self>,
    ) -> Result<(), Refusal> {
        match *chance {}
    }
}

fn advance(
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
struct Witness<'a>(Option<&'a mut dyn Watch>);

trait Watch {
    fn see(&mut self, position: &Position, event: Event);
}

impl<O: Observer<Variant>> Watch for O {
    fn see(&mut self, position: &Position, event: Event) {
        self.observe(position, event);
    }
}

impl<'a> Witness<'a> {
    fn new<O: Observer<Variant>>(observer: &'a mut O) -> Self {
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
