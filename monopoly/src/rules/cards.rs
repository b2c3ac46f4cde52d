//! Drawing cards and obeying them.

use boardjudge_kernel::Observer;

use super::Play;
use crate::board::Players;
use crate::edition::Effect;
use crate::position::Stage;
use crate::{Arrest, Card, Deck, Edition, Event, JailCard, Money, Reason, Refusal};

/// Cards can lead to cards. In a deck where they always do, a throw must still end.
const MOST_DRAWS: u8 = 16;

impl<O: Observer<Edition>> Play<'_, O> {
    #[inline]
    pub(super) fn call_for_card(&mut self, deck: Deck) {
        if self.position.go.draws < MOST_DRAWS && !self.position.piles.candidates(deck).is_empty() {
            self.position.stage = Stage::Draw(deck);
        } else {
            self.tell(Event::NoCard { player: self.position.mover, deck });
        }
    }

    pub(super) fn draw(&mut self, card: Card) -> Result<(), Refusal> {
        if !self.position.piles.draw(card) {
            return Err(Refusal::CardNotNext);
        }
        self.position.go.draws = self.position.go.draws.saturating_add(1);
        self.position.stage = Stage::Landed;
        self.tell(Event::Drew { player: self.position.mover, card });
        self.obey(card);
        Ok(())
    }

    fn obey(&mut self, card: Card) {
        let (player, here, reason) =
            (self.position.mover, self.position.here(), Reason::Card(card));
        match self.edition.effect(card) {
            Effect::Advance(to) => {
                self.advance_to(to);
                return self.land(None);
            }
            Effect::Nearest { group, times } => {
                self.advance_to(group.next_after(here).unwrap_or(here));
                return self.land(Some(times));
            }
            // Moving backward pays no salary.
            Effect::BackTo(to) => {
                self.place(to);
                return self.land(None);
            }
            Effect::Back(steps) => {
                self.place(
                    self.edition.ahead(here, self.edition.squares().len() - usize::from(steps)),
                );
                return self.land(None);
            }
            Effect::Collect(sum) => self.grant(player, sum, reason),
            Effect::Pay(sum) => self.charge(player, None, sum, reason),
            Effect::CollectFromEach(_) | Effect::PayEach(_) => {
                self.go_round(card, self.position.playing.without(player))
            }
            Effect::Repairs { house, hotel } => {
                let standing = self.position.levels.on(self.position.deeds(player));
                let cost = |(_, level): (_, u8)| {
                    if level == self.options.hotel() { hotel } else { house * level.into() }
                };
                self.charge(player, None, standing.iter().map(cost).sum::<Money>(), reason);
            }
            Effect::PayOrDraw(..) => self.position.stage = Stage::PayOrDraw(card),
            Effect::GetOutOfJail(kept) => self.keep(card, kept),
            Effect::GoToJail => self.go_to_jail(Arrest::Card),
        }
        self.finish_working_out();
    }

    fn keep(&mut self, card: Card, kept: JailCard) {
        // A scripted deck may list the card twice. The second takes it from whoever holds it.
        match self.position.holder(kept) {
            Some(holder) => self.position.jail_cards[holder.index()].remove(kept),
            None => self.position.piles.keep_last(card.deck()),
        }
        self.position.jail_cards[self.position.mover.index()].insert(kept);
    }

    /// Settles with the next of the players who are `left`, in seat order.
    pub(super) fn go_round(&mut self, card: Card, left: Players) {
        let drawer = self.position.mover;
        let left = Players::of(left.seats() & self.position.others(drawer));
        let Some(other) = left.after(drawer) else { return self.position.stage = Stage::Landed };
        self.position.stage = Stage::Round { card, left: left.without(other) };
        match self.edition.effect(card) {
            Effect::PayEach(sum) => self.charge(drawer, Some(other), sum, Reason::Card(card)),
            Effect::CollectFromEach(sum) => {
                self.charge(other, Some(drawer), sum, Reason::Card(card))
            }
            _ => {}
        }
    }

    pub(super) fn pay_or_draw(&mut self, card: Card, draws: bool) {
        self.position.stage = Stage::Landed;
        match self.edition.effect(card) {
            Effect::PayOrDraw(_, deck) if draws => self.call_for_card(deck),
            Effect::PayOrDraw(sum, _) => {
                self.charge(self.position.mover, None, sum, Reason::Card(card))
            }
            _ => {}
        }
        self.finish_working_out();
    }
}
