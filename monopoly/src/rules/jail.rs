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
        (self.position.go.again, self.position.go.onward) = (false, false);
        self.position.stage = Stage::Landed;
        self.tell(Event::Jailed { player, cause });
    }

    /// After paying or using a card, the throw is an ordinary one.
    pub(super) fn answer_in_jail(&mut self, order: &Order) {
        let player = self.position.mover;
        self.position.stage = Stage::Throw;
        match *order {
            Order::Pay => {
                self.pay(player, None, self.options.fine, Reason::Fine);
                self.release(Release::Fine);
            }
            Order::UseCard(card) => {
                self.give_back(player, card);
                self.release(Release::Card(card));
            }
            _ => {}
        }
    }

    /// A double is moved, and earns no further throw. So is the last failure, once the fine is paid.
    pub(super) fn throw_in_jail(&mut self, throw: Throw) {
        let player = self.position.mover;
        self.tell(Event::Threw { player, throw, purpose: Purpose::Jail });
        self.position.stage = Stage::Move;
        if throw.is_double() {
            self.release(Release::Double);
        } else if self.position.jail[player.index()] == self.options.jail_turns {
            self.release(Release::Time);
            self.charge(player, None, self.options.fine, Reason::Fine);
        } else {
            self.position.jail[player.index()] += 1;
            self.position.stage = Stage::Landed;
            self.tell(Event::StaysInJail { player });
        }
    }

    /// A jail card goes under its own deck.
    pub(super) fn give_back(&mut self, player: Player, card: JailCard) {
        self.position.jail_cards[player.index()].remove(card);
        self.position.piles.put_under(self.edition.card_of(card));
    }

    fn release(&mut self, by: Release) {
        let player = self.position.mover;
        self.position.jail[player.index()] = 0;
        self.tell(Event::Released { player, by });
    }
}
