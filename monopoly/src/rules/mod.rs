//! The rules of play: [`Edition`] as a game of the kernel.
//!
//! What only looks at a position is a method of [`Edition`]. What changes one is a method of
//! [`Play`], and takes for granted that it is legal.

mod auction;
mod building;
mod cards;
mod debt;
mod jail;
mod mortgage;
mod question;
mod shortage;
mod squares;
mod trade;
mod turn;
mod validation;

use boardjudge_kernel::{Accepted, Observer, Rules, Seats, Turn, Verdicts};

pub use self::question::Phase;
use crate::edition::{FreeParking, Options};
use crate::position::Stage;
use crate::{Chance, Edition, Event, Money, Order, Player, Position, Reason, Refusal};

/// The working memory of a [`Judge`](crate::Judge): a position on which to try a submission's deals.
#[derive(Debug)]
pub struct Buffers(Position);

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
    fn volunteers(&self, position: &Position) -> Seats {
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

impl Edition {
    /// The opening position.
    pub fn start(&self) -> Position {
        let left = self.options().deeds_dealt * self.players().len() as u8;
        let mut position = Position { stage: Stage::Dealing { left }, ..self.blank() };
        Play::new(self, &mut position, &mut ()).proceed();
        position
    }
}

/// A position that is being changed, and whoever watches.
pub(crate) struct Play<'a, O> {
    edition: &'a Edition,
    options: &'a Options,
    position: &'a mut Position,
    observer: &'a mut O,
}

impl<'a, O: Observer<Edition>> Play<'a, O> {
    #[inline]
    pub fn new(edition: &'a Edition, position: &'a mut Position, observer: &'a mut O) -> Self {
        Play { edition, options: edition.options(), position, observer }
    }

    #[inline(always)]
    fn tell(&mut self, event: Event) {
        if O::WATCHES {
            self.observer.observe(self.position, event);
        }
    }

    #[inline]
    fn cash(&mut self, player: Player) -> &mut Money {
        &mut self.position.cash[player.index()]
    }

    /// The bank pays a player.
    #[inline]
    fn grant(&mut self, player: Player, amount: Money, reason: Reason) {
        if amount != Money::ZERO {
            *self.cash(player) += amount;
            self.tell(Event::Paid { from: None, to: Some(player), amount, reason });
        }
    }

    /// A player who has the cash pays another, or the bank.
    #[inline]
    fn pay(&mut self, player: Player, to: Option<Player>, amount: Money, reason: Reason) {
        *self.cash(player) -= amount;
        match (to, reason, self.options.free_parking) {
            (Some(creditor), ..) => *self.cash(creditor) += amount,
            (None, Reason::Tax(_) | Reason::Fine | Reason::Card(_), FreeParking::Pot(_)) => {
                self.position.pot += amount
            }
            _ => {}
        }
        self.tell(Event::Paid { from: Some(player), to, amount, reason });
    }
}
