//! Drawing cards and following their instructions.

use boardjudge_kernel::Observer;

use super::{Checked, Play};
use crate::board::Players;
use crate::edition::Effect;
use crate::position::Stage;
use crate::{Arrest, Card, Deck, Edition, Event, Exemption, JailCard, Money, Reason, Refusal};

/// The most cards drawn for one throw. A card can lead to another, so some decks would never stop.
const MOST_DRAWS: u8 = 16;

impl<O: Observer<Edition>> Play<'_, O> {
    #[inline]
    pub(super) fn await_card(&mut self, deck: Deck) {
        if self.position.dice.draws < MOST_DRAWS && !self.position.piles.candidates(deck).is_empty()
        {
            self.position.stage = Stage::Draw(deck);
        } else {
            self.emit(Event::NoCard { player: self.position.mover, deck });
        }
    }

    pub(super) fn draw(&mut self, card: Card) -> Checked {
        if !self.position.piles.draw(card) {
            return Err(Refusal::CardNotNext);
        }
        self.position.dice.draws = self.position.dice.draws.saturating_add(1);
        self.position.stage = Stage::Landed;
        self.emit(Event::Drew { player: self.position.mover, card });
        self.follow_card(card);
        Ok(())
    }

    fn follow_card(&mut self, card: Card) {
        let player = self.position.mover;
        let here = self.position.mover_square();
        let reason = Reason::Card(card);
        match self.edition.effect(card) {
            Effect::Advance(to) => {
                self.advance_to(to);
                return self.land(None);
            }
            Effect::Nearest { group, times } => {
                self.advance_to(group.next_after(here).unwrap_or(here));
                return self.land(Some(times));
            }
            Effect::Forward(steps) => return self.move_by(steps),
            // Moving backward pays no salary.
            Effect::BackTo(to) => {
                self.place(to);
                return self.land(None);
            }
            Effect::Back(steps) => {
                let steps_forward = self.edition.squares().len() - usize::from(steps);
                self.place(self.edition.ahead(here, steps_forward));
                return self.land(None);
            }
            Effect::Collect(sum) => self.pay_from_bank(player, sum, reason),
            Effect::Pay(sum) => self.charge(player, None, sum, reason),
            Effect::PayEach(sum)
                if self.options.share_estates && self.position.others(player).len() > 1 =>
            {
                self.owe_each(card, sum);
            }
            Effect::CollectFromEach(_) | Effect::PayEach(_) => {
                self.settle_with_next(card, self.position.playing.without(player));
            }
            Effect::Repairs { house, hotel } => {
                let mut cost = Money::ZERO;
                for (_, level) in self.position.levels.on(self.position.deeds(player)).iter() {
                    cost +=
                        if level == self.options.hotel() { hotel } else { house * level.into() };
                }
                if cost == Money::ZERO {
                    self.nothing_due(Exemption::NoRepairs);
                }
                self.charge(player, None, cost, reason);
            }
            Effect::PayOrDraw(..) => self.position.stage = Stage::PayOrDraw(card),
            Effect::GetOutOfJail(kept) => self.keep(card, kept),
            Effect::GoToJail => self.go_to_jail(Arrest::Card),
            // Like being jailed, it ends this turn even after a double.
            Effect::LoseTurn => {
                self.position.losing_turn = self.position.losing_turn.with(player);
                self.position.dice.again = false;
                self.position.dice.onward = false;
            }
        }
        self.open_payment_window();
    }

    fn keep(&mut self, card: Card, kept: JailCard) {
        // A scripted deck may list the card twice. The second takes it from whoever holds it.
        match self.position.holder(kept) {
            Some(holder) => self.position.jail_cards[holder.index()].remove(kept),
            None => self.position.piles.keep_last(card.deck()),
        }
        self.position.jail_cards[self.position.mover.index()].insert(kept);
    }

    /// Pays or collects from the next of the players who are `left`, in seat order.
    pub(super) fn settle_with_next(&mut self, card: Card, left: Players) {
        let drawer = self.position.mover;
        let left = Players::of(left.seats() & self.position.others(drawer));
        let Some(other) = left.after(drawer) else {
            self.position.stage = Stage::Landed;
            return;
        };
        self.position.stage = Stage::Round { card, left: left.without(other) };
        let effect = self.edition.effect(card);
        if let Effect::PayEach(sum) = effect {
            self.charge(drawer, Some(other), sum, Reason::Card(card));
        } else if let Effect::CollectFromEach(sum) = effect {
            self.charge(other, Some(drawer), sum, Reason::Card(card));
        }
    }

    pub(super) fn pay_or_draw(&mut self, card: Card, draws: bool) {
        self.position.stage = Stage::Landed;
        if let Effect::PayOrDraw(sum, deck) = self.edition.effect(card) {
            if draws {
                self.await_card(deck);
            } else {
                self.charge(self.position.mover, None, sum, Reason::Card(card));
            }
        }
        self.open_payment_window();
    }
}
