//! A [`Variant`] as the kernel's [`Rules`].

use std::convert::Infallible;

use boardjudge_kernel::{Accepted, EventLog, Observer, Rng, Rules, Seats, Turn, Verdicts};

use crate::report::show_events;
use crate::rules::{self, Buffers, EventSink};
use crate::{
    Event, Order, OrderGenerator, Orders, Phase, PhaseKind, Position, Power, Refusal, Variant,
};

impl Rules for Variant {
    type State = Position;
    type Phase = Phase;
    type Order = Order;
    type Refusal = Refusal;
    type Chance = Infallible;
    type Event = Event;
    type Buffers = Box<Buffers>;
    type OrderGenerator = OrderGenerator;
    type WakeConditions = ();

    const HAS_ROLES: bool = true;
    const HAS_TALK: bool = true;

    fn seats(&self) -> Seats {
        self.players()
    }

    fn start(&self) -> Position {
        self.start().clone()
    }

    fn buffers(&self) -> Box<Buffers> {
        Box::new(Buffers::new(self.map()))
    }

    fn phase(&self, position: &Position) -> Phase {
        position.phase()
    }

    #[inline]
    fn turn(&self, position: &Position) -> Turn {
        if !position.winners().is_empty() {
            Turn::Over { winners: position.winners() }
        } else if position.is_idle() {
            Turn::Idle
        } else {
            Turn::Seats(position.powers_to_order())
        }
    }

    /// The rulebook allows no diplomacy before retreats and adjustments.
    fn is_talk_phase(&self, position: &Position) -> bool {
        position.phase().kind() == PhaseKind::Movement
    }

    fn begin(&self, buffers: &mut Box<Buffers>) {
        buffers.clear();
    }

    fn validate(
        &self,
        position: &Position,
        power: Power,
        orders: &[Order],
        buffers: &mut Box<Buffers>,
        verdicts: &mut Verdicts<Self>,
    ) {
        rules::validate(self, position, power, orders, buffers, verdicts);
    }

    fn default_orders(&self, position: &Position, power: Power) -> Vec<Order> {
        rules::default_orders(self, position, power)
    }

    fn advance(
        &self,
        position: &mut Position,
        orders: Accepted<'_, Order>,
        buffers: &mut Box<Buffers>,
        observer: &mut impl Observer<Self>,
    ) {
        rules::advance(self, position, &orders, buffers, &mut EventSink::new(observer));
    }

    fn apply_chance(
        &self,
        _: &mut Position,
        chance: &Infallible,
        _: &mut impl Observer<Self>,
    ) -> Result<(), Refusal> {
        match *chance {}
    }

    fn score(&self, position: &Position, power: Power) -> f64 {
        position.centre_count(power) as f64
    }

    /// In some variants a power begins with no centre. It lives by its units until the winter.
    fn survives(&self, position: &Position, power: Power) -> bool {
        let has_unit =
            || position.units_of(power).chain(position.dislodged_of(power)).next().is_some();
        position.centres_of(power).next().is_some()
            || match position.phase().kind() {
                PhaseKind::Movement | PhaseKind::Retreat => has_unit(),
                PhaseKind::Adjustment => {
                    self.surplus(position, power) + position.units_of(power).count() as isize > 0
                }
            }
    }

    /// A year is complete once its centres are counted.
    fn completed(&self, position: &Position) -> u32 {
        self.calendar().last_winter(position.phase())
    }

    fn order_generator(&self) -> OrderGenerator {
        OrderGenerator::new(self)
    }

    fn list_orders(
        &self,
        position: &Position,
        power: Power,
        generator: &mut OrderGenerator,
    ) -> Vec<Order> {
        let legal = generator.of(position);
        let mut orders = Vec::new();
        for &province in legal.provinces(power) {
            legal.list_into(province, &mut orders);
        }
        // Each build site offers the same waiver.
        orders.sort_unstable();
        orders.dedup();
        orders
    }

    fn sample_orders(
        &self,
        position: &Position,
        powers: Seats,
        generator: &mut OrderGenerator,
        rng: &mut Rng,
        orders: &mut Orders,
    ) {
        generator.sample(position, powers, rng, orders);
    }

    fn sample_chance(&self, _: &Position, _: &mut Rng) -> Option<Self::Chance> {
        None
    }

    #[inline]
    fn has_fog(&self) -> bool {
        self.has_fog()
    }

    fn state_seen_by(&self, position: &Position, powers: Seats) -> Position {
        self.seen_by(position, powers)
    }

    fn state_to_play_on(&self, seen: &Position) -> Position {
        self.position_to_play_on(seen)
    }

    fn show_events(
        &self,
        events: &EventLog<Self>,
        before_and_after: [&Position; 2],
        powers: Seats,
        observer: &mut impl Observer<Self>,
    ) {
        show_events(self, events, before_and_after, powers, observer);
    }

    fn order_shown_by(&self, event: &Event) -> Option<(Power, Order)> {
        let Event::Judged { power, order, by_default: false, .. } = *event else { return None };
        Some((power, order))
    }
}
