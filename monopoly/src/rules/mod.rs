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

use boardjudge_kernel::Observer;

pub use self::question::Phase;
use crate::edition::{FreeParking, Options};
use crate::position::Stage;
use crate::{Edition, Event, Money, Player, Position, Reason};

/// The working memory of a [`Judge`](crate::Judge): a position on which to try a submission's deals.
#[derive(Debug)]
pub struct Buffers(pub(crate) Position);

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
