//! Checking and carrying out one player's orders in one pass, for playouts that nobody watches.

use super::Play;
use crate::edition::Auctions;
use crate::order::Deal;
use crate::{Edition, Order, Player, Position, Question};

/// Plays the orders of a player who is asked, or who may deal between throws. Returns false, with the
/// position as it was, if one of them is illegal or the question is one that several players answer.
///
/// Each deal is made once, in place. Only if a later order might yet be refused is the position
/// first copied to `backup`.
#[inline(never)]
pub(crate) fn try_play(
    edition: &Edition,
    position: &mut Position,
    player: Player,
    orders: &[Order],
    backup: &mut Position,
) -> bool {
    let question = edition.question(position);
    let orders = match (question, orders) {
        (Question::SealedBids(_) | Question::Shortage | Question::Window(_), _) => return false,
        (Question::Bid(_), _) if edition.options().auctions == Auctions::FreeForAll => {
            return false;
        }
        (_, [.., Order::Offer(_), _]) => return false,
        // A closing wait is always legal, and does nothing to the position.
        (Question::Throw, [deals @ .., last, Order::Wait(_)]) if last.is_deal() => {
            &orders[..=deals.len()]
        }
        _ => orders,
    };
    let mut play = Play::new(edition, position, ());
    let is_legal = match orders {
        [] | [Order::Pass] => {
            play.answer(&question, &edition.default_order(play.position, &question));
            true
        }
        [order] => play.try_order(&question, player, order),
        _ => play.try_sequence(&question, player, orders, backup),
    };
    if is_legal {
        play.proceed_after_orders();
    }
    is_legal
}

impl Play<'_, ()> {
    #[inline(always)]
    fn try_order(&mut self, question: &Question, player: Player, order: &Order) -> bool {
        if let Some(deal) = order.as_deal() {
            return self.try_deal(question, player, deal);
        }
        let is_legal = self.edition.check_answer(self.position, question, player, order).is_ok();
        if is_legal {
            self.answer(question, order);
        }
        is_legal
    }

    #[inline(never)]
    fn try_deal(&mut self, question: &Question, player: Player, deal: Deal) -> bool {
        let is_legal = self.edition.check_deal(self.position, question, player, deal).is_ok();
        if is_legal {
            self.deal(question, player, deal);
        }
        is_legal
    }

    #[inline(never)]
    fn try_sequence(
        &mut self,
        question: &Question,
        player: Player,
        orders: &[Order],
        backup: &mut Position,
    ) -> bool {
        let Some((last, deals)) = orders.split_last() else { return false };
        backup.clone_from(self.position);
        let mut try_early = |order: &Order| match order.as_deal() {
            // Nothing may follow an answer or an offer.
            None | Some(Deal::Offer(_)) => false,
            Some(deal) => self.try_deal(question, player, deal),
        };
        // A deal that brings on a shortage changes which answers are legal.
        let is_legal = deals.iter().all(&mut try_early)
            && self.position.shortage().is_none()
            && self.try_order(question, player, last);
        if !is_legal {
            self.position.clone_from(backup);
        }
        is_legal
    }
}
