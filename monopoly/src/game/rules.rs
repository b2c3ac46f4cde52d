//! An [`Edition`] as the kernel's [`Rules`].

use boardjudge_kernel::{
    Accepted, Choices, Observer, Rng, Rules, Seats, Submissions, Turn, Verdicts,
};

use crate::position::Stage;
use crate::rules::{Buffers, Play};
use crate::{Chance, Edition, Event, Order, OrderGenerator, Phase, Player, Position, Refusal};

impl Rules for Edition {
    type State = Position;
    type Phase = Phase;
    type Order = Order;
    type Refusal = Refusal;
    type Chance = Chance;
    type Event = Event;
    type Buffers = Buffers;

    fn start(&self) -> Position {
        self.start()
    }

    fn buffers(&self) -> Buffers {
        Buffers(self.blank())
    }

    fn phase(&self, position: &Position) -> Phase {
        Phase::of(self, position)
    }

    #[inline]
    fn turn(&self, position: &Position) -> Turn {
        match position.stage {
            _ if !position.asked.seats().is_empty() => Turn::Seats(position.asked.seats()),
            Stage::Over { winners } => Turn::Over { winners: winners.seats() },
            _ => Turn::Chance,
        }
    }

    #[inline]
    fn optional_seats(&self, position: &Position) -> Seats {
        let is_between_throws =
            matches!(position.stage, Stage::Throw) && position.asked.seats().is_empty();
        if is_between_throws && !self.options().windows { position.playing() } else { Seats::NONE }
    }

    // Inlined into the loop over seats, it would load all that any question needs beforehand.
    #[inline(never)]
    fn validate(
        &self,
        position: &Position,
        player: Player,
        orders: &[Order],
        buffers: &mut Buffers,
        verdicts: &mut Verdicts<Self>,
    ) {
        self.check_all(position, player, orders, &mut buffers.0, verdicts);
    }

    fn default_orders(&self, position: &Position, player: Player) -> Vec<Order> {
        Vec::from_iter(
            self.may_order(position, player)
                .then(|| self.default_order(position, &self.question(position))),
        )
    }

    fn advance(
        &self,
        position: &mut Position,
        orders: Accepted<'_, Order>,
        _: &mut Buffers,
        observer: &mut impl Observer<Self>,
    ) {
        Play::new(self, position, observer).follow(&orders);
    }

    #[inline]
    fn apply_chance(
        &self,
        position: &mut Position,
        chance: &Chance,
        observer: &mut impl Observer<Self>,
    ) -> Result<(), Refusal> {
        Play::new(self, position, observer).chance(*chance)
    }

    fn resign(&self, position: &mut Position, player: Player, observer: &mut impl Observer<Self>) {
        Play::new(self, position, observer).resign(player);
    }
}

impl Choices for Edition {
    type OrderGenerator = OrderGenerator;

    fn order_generator(&self) -> OrderGenerator {
        OrderGenerator(Vec::new())
    }

    fn list_orders(
        &self,
        position: &Position,
        player: Player,
        _: &mut OrderGenerator,
    ) -> Vec<Order> {
        self.legal_orders(position, player)
    }

    fn sample_orders(
        &self,
        position: &Position,
        players: Seats,
        OrderGenerator(menu): &mut OrderGenerator,
        rng: &mut Rng,
        orders: &mut Submissions<Order>,
    ) {
        for player in players.iter().filter(|&player| self.may_order(position, player)) {
            orders.push(player, self.random_order(position, player, menu, rng));
        }
    }

    #[inline(always)]
    fn sample_chance(&self, position: &Position, rng: &mut Rng) -> Option<Chance> {
        match position.stage {
            _ if !position.asked.seats().is_empty() => None,
            Stage::Throw | Stage::RentThrow { .. } | Stage::Opening { .. } => {
                Some(Chance::Throw(self.random_throw(position, rng)))
            }
            _ => self.random_draw(position, rng),
        }
    }
}
