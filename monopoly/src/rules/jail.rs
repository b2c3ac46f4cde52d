//! Going to jail, and the ways out.

use boardjudge_kernel::Observer;

use super::Play;
use crate::position::Stage;
use crate::{Arrest, Edition, Event, JailCard, Order, Player, Purpose, Reason, Release, Throw};

impl<O: Observer<Edition>> Play<'_, O> {
    /// Being jailed pays no salary, and ends the turn even after a double.
    pub(super) fn go_to_jail(&mut self, cause: Arrest) {
        let player = self.position.mover;
        self.position.tokens[player.index()] = self.edition.jail();
        self.position.jail[player.index()] = 1;
        self.position.dice.again = false;
        self.position.dice.onward = false;
        self.position.stage = Stage::Landed;
        self.emit(Event::Jailed { player, cause });
    }

    /// After paying or using a card, the throw is an ordinary one.
    pub(super) fn answer_in_jail(&mut self, order: &Order) {
        let player = self.position.mover;
        self.position.stage = Stage::Throw;
        if let Order::Pay = order {
            self.pay(player, None, self.options.fine, Reason::Fine);
            self.release(Release::Fine);
        } else if let Order::UseCard(card) = *order {
            self.return_jail_card(player, card);
            self.release(Release::Card(card));
        }
    }

    /// A double frees the player, who moves by it but does not throw again. After the last failed
    /// throw, the player pays the fine and moves by that throw.
    pub(super) fn throw_in_jail(&mut self, throw: Throw) {
        let player = self.position.mover;
        self.emit(Event::Threw { player, throw, purpose: Purpose::Jail });
        self.position.stage = Stage::Move;
        if throw.is_double() {
            self.release(Release::Double);
        } else if self.position.jail[player.index()] == self.options.jail_turns {
            self.release(Release::Time);
            self.charge(player, None, self.options.fine, Reason::Fine);
        } else {
            self.position.jail[player.index()] += 1;
            self.position.stage = Stage::Landed;
            self.emit(Event::StaysInJail { player });
        }
    }

    /// A jail card goes under its own deck.
    pub(super) fn return_jail_card(&mut self, player: Player, card: JailCard) {
        self.position.jail_cards[player.index()].remove(card);
        self.position.piles.put_under(self.edition.card_of(card));
    }

    fn release(&mut self, by: Release) {
        let player = self.position.mover;
        self.position.jail[player.index()] = 0;
        self.emit(Event::Released { player, by });
    }
}
