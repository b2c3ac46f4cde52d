//! An [`Edition`] as the kernel's [`Rules`].

use boardjudge_kernel::{Accepted, Observer, Rng, Rules, Seats, Submissions, Turn, Verdicts};

use super::wake::Sleepers;
use crate::position::Stage;

use crate::{Chance, Edition, Event, Order, Phase, Player, Position, Refusal, Throw, rules};

impl Rules for Edition {
    type State = Position;
    type Phase = Phase;
    type Order = Order;
    type Refusal = Refusal;
    type Chance = Chance;
    type Event = Event;
    /// A position on which to try a submission's deals, or from which to take them back.
    type Buffers = Position;
    /// The orders from which a random one is picked.
    type OrderGenerator = Vec<Order>;
    type WakeConditions = Sleepers;

    fn seats(&self) -> Seats {
        self.players()
    }

    fn start(&self) -> Position {
        self.start()
    }

    fn buffers(&self) -> Position {
        self.blank_position()
    }

    fn phase(&self, position: &Position) -> Phase {
        Phase::of(self, position)
    }

    #[inline]
    fn turn(&self, position: &Position) -> Turn {
        if !position.asked.seats().is_empty() {
            Turn::Seats(position.asked.seats())
        } else if let Some(winners) = position.winners() {
            Turn::Over { winners }
        } else {
            Turn::Chance
        }
    }

    #[inline]
    fn optional_seats(&self, position: &Position) -> Seats {
        if !position.asked.seats().is_empty() {
            self.free_bidders(position)
        } else if matches!(position.stage, Stage::Throw) && !self.options().windows {
            position.playing()
        } else {
            Seats::NONE
        }
    }

    // Inlined into the loop over seats, it would load all that any question needs beforehand.
    #[inline(never)]
    fn validate(
        &self,
        position: &Position,
        player: Player,
        orders: &[Order],
        trial: &mut Position,
        verdicts: &mut Verdicts<Self>,
    ) {
        self.check_all(position, player, orders, trial, verdicts);
    }

    fn default_orders(&self, position: &Position, player: Player) -> Vec<Order> {
        if self.may_order(position, player) {
            vec![self.default_order(position, &self.question(position))]
        } else {
            Vec::new()
        }
    }

    fn advance(
        &self,
        position: &mut Position,
        orders: Accepted<'_, Order>,
        _: &mut Position,
        observer: &mut impl Observer<Self>,
    ) {
        rules::apply_orders(self, position, &orders, observer);
    }

    #[inline(always)]
    fn try_play(
        &self,
        position: &mut Position,
        player: Player,
        orders: &[Order],
        backup: &mut Position,
    ) -> bool {
        rules::try_play(self, position, player, orders, backup)
    }

    #[inline(always)]
    fn apply_chance(
        &self,
        position: &mut Position,
        chance: &Chance,
        observer: &mut impl Observer<Self>,
    ) -> Result<(), Refusal> {
        rules::apply_chance(self, position, *chance, observer)
    }

    fn resign(&self, position: &mut Position, player: Player, observer: &mut impl Observer<Self>) {
        rules::resign(self, position, player, observer);
    }

    fn score(&self, position: &Position, player: Player) -> f64 {
        self.worth(position, player).to_f64()
    }

    #[inline]
    fn turns(&self, position: &Position) -> Option<u32> {
        Some(position.turn)
    }

    fn completed(&self, position: &Position) -> u32 {
        position.turns()
    }

    fn order_generator(&self) -> Vec<Order> {
        Vec::new()
    }

    fn list_orders(&self, position: &Position, player: Player, _: &mut Vec<Order>) -> Vec<Order> {
        self.legal_orders(position, player)
    }

    fn sample_orders(
        &self,
        position: &Position,
        players: Seats,
        generator: &mut Vec<Order>,
        rng: &mut Rng,
        orders: &mut Submissions<Order>,
    ) {
        for player in players.iter().filter(|&player| self.may_order(position, player)) {
            orders.push(player, self.random_order(position, player, generator, rng));
        }
    }

    #[inline(always)]
    fn sample_chance(&self, position: &Position, rng: &mut Rng) -> Option<Chance> {
        if !position.asked.seats().is_empty() {
            None
        } else if self.awaits_plain_throw(position) {
            Some(Chance::Throw(Throw::at_random(rng)))
        } else {
            self.random_chance(position, rng)
        }
    }
}
