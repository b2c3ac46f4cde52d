//! The rules of play.
//!
//! A rule that only reads a position is a method of [`Edition`]. A rule that changes one is a method
//! of [`Play`], and assumes that the change is legal.

mod auction;
mod building;
mod cards;
mod debt;
mod jail;
mod mortgage;
mod opening;
mod proceeding;
mod question;
mod sharing;
mod shortage;
mod shortcut;
mod squares;
mod trade;
mod turn;
mod validation;

use boardjudge_kernel::Observer;

pub use self::question::Phase;
pub(crate) use self::shortcut::try_play;
pub(crate) use self::turn::JAILING_DOUBLE;
pub(crate) use self::validation::OFFER_WEIGHT;
use crate::edition::{FreeParking, Options};
use crate::position::Stage;
use crate::{Chance, Edition, Event, Money, Orders, Player, Position, Reason, Refusal};

/// Nothing if a step is legal, or else the rule that it breaks.
type Checked = Result<(), Refusal>;

impl Edition {
    /// The opening position.
    pub fn start(&self) -> Position {
        let left = self.options().deeds_dealt * self.players().len() as u8;
        let mut position = Position { stage: Stage::Dealing { left }, ..self.blank_position() };
        Play::new(self, &mut position, ()).proceed();
        position
    }
}

#[inline(always)]
pub(crate) fn apply_orders<O: Observer<Edition>>(
    edition: &Edition,
    position: &mut Position,
    orders: &Orders,
    observer: &mut O,
) {
    if const { O::WATCHES } {
        AnyObserver(observer).apply_orders(edition, position, orders);
    } else {
        Play::new(edition, position, ()).apply_orders(orders);
    }
}

#[inline(always)]
pub(crate) fn apply_chance<O: Observer<Edition>>(
    edition: &Edition,
    position: &mut Position,
    chance: Chance,
    observer: &mut O,
) -> Checked {
    if const { O::WATCHES } {
        AnyObserver(observer).apply_chance(edition, position, chance)
    } else {
        Play::new(edition, position, ()).apply_chance(chance)
    }
}

/// Resigning is rare, so it has no unobserved path.
pub(crate) fn resign(
    edition: &Edition,
    position: &mut Position,
    player: Player,
    observer: &mut dyn EventSink,
) {
    Play::new(edition, position, AnyObserver(observer)).resign(player);
}

/// A position that is being changed, and the observer of its events.
///
/// `O` is only ever `()`, for which no event is made, or [`AnyObserver`]. Any further type would
/// compile all the rules again.
pub(crate) struct Play<'a, O> {
    edition: &'a Edition,
    options: &'a Options,
    position: &'a mut Position,
    observer: O,
}

/// An observer whose type is erased.
struct AnyObserver<'a>(&'a mut dyn EventSink);

/// [`Observer`] as a trait object.
pub(crate) trait EventSink {
    fn emit(&mut self, position: &Position, event: Event);
}

impl<O: Observer<Edition>> EventSink for O {
    fn emit(&mut self, position: &Position, event: Event) {
        if O::WATCHES {
            self.observe(position, event);
        }
    }
}

impl Observer<Edition> for AnyObserver<'_> {
    #[inline(always)]
    fn observe(&mut self, position: &Position, event: Event) {
        self.0.emit(position, event);
    }
}

// These are not generic, so the observed rules are compiled in this crate alone.
impl AnyObserver<'_> {
    fn apply_orders(self, edition: &Edition, position: &mut Position, orders: &Orders) {
        Play::new(edition, position, self).apply_orders(orders);
    }

    fn apply_chance(self, edition: &Edition, position: &mut Position, chance: Chance) -> Checked {
        Play::new(edition, position, self).apply_chance(chance)
    }
}

impl<'a, O: Observer<Edition>> Play<'a, O> {
    #[inline]
    pub fn new(edition: &'a Edition, position: &'a mut Position, observer: O) -> Self {
        Play { edition, options: edition.options(), position, observer }
    }

    #[inline(always)]
    fn emit(&mut self, event: Event) {
        if O::WATCHES {
            self.observer.observe(self.position, event);
        }
    }

    #[inline]
    fn cash(&mut self, player: Player) -> &mut Money {
        &mut self.position.cash[player.index()]
    }

    #[inline]
    fn pay_from_bank(&mut self, player: Player, amount: Money, reason: Reason) {
        if amount != Money::ZERO {
            *self.cash(player) += amount;
            self.emit(Event::Paid { from: None, to: Some(player), amount, reason });
        }
    }

    /// A player who has the cash pays another, or with `None` the bank.
    #[inline]
    fn pay(&mut self, player: Player, to: Option<Player>, amount: Money, reason: Reason) {
        *self.cash(player) -= amount;
        match (to, reason, self.options.free_parking) {
            (Some(creditor), ..) => *self.cash(creditor) += amount,
            (None, Reason::Tax(_) | Reason::Fine | Reason::Card(_), FreeParking::Pot(_)) => {
                self.position.pot += amount;
            }
            _ => {}
        }
        self.emit(Event::Paid { from: Some(player), to, amount, reason });
    }
}
