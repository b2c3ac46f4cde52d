//! Trades between players.

use boardjudge_kernel::Observer;

use super::Play;
use super::validation::afford;
use crate::position::{Pending, Proposal};
use crate::{Bundle, Debt, Edition, Event, Money, Offer, Player, Position, Refusal, Squares};

impl Edition {
    /// Gives deeds a new owner. `None` is the bank.
    #[inline]
    pub(crate) fn convey(
        &self,
        position: &mut Position,
        deeds: Squares,
        from: Option<Player>,
        to: Option<Player>,
    ) {
        if let Some(from) = from {
            position.deeds[from.index()] -= deeds;
            position.whole -= self.groups_of(deeds);
        }
        if let Some(to) = to {
            position.deeds[to.index()] |= deeds;
            let colours = self.each_group(deeds & self.streets()).map(|(_, group)| group);
            position.whole |=
                colours.filter(|&group| position.deeds(to).is_superset(group)).collect::<Squares>();
        }
    }

    /// What the receiver of these properties pays the bank at once. Within a window, that is paid
    /// only once.
    #[inline]
    pub(crate) fn transfer_interest(&self, position: &Position, deeds: Squares) -> Money {
        let paid = if self.options().windows { position.interest_paid } else { Squares::NONE };
        self.interest((deeds & position.mortgaged) - paid)
    }

    pub(super) fn check_offer(
        &self,
        position: &Position,
        player: Player,
        offer: &Offer,
        debt: Option<&Debt>,
    ) -> Result<(), Refusal> {
        self.check_exchange(position, player, offer)?;
        if !self.may_deal(position, offer.to) {
            return Err(Refusal::DealInJail { player: offer.to });
        }
        let Some(debt) = debt else { return Ok(()) };
        let pledge =
            |bundle: &Bundle| bundle.cash + self.mortgage_value(bundle.deeds - position.mortgaged);
        let could_raise = self.could_raise(position, player) + pledge(&offer.take)
            - pledge(&offer.give)
            - self.transfer_interest(position, offer.take.deeds);
        if could_raise >= debt.amount {
            Ok(())
        } else {
            Err(Refusal::DebtStillUnpaid { owes: debt.amount, could_raise })
        }
    }

    /// Whether each side has what it would give, and could then pay the interest on what it gets.
    pub(crate) fn check_exchange(
        &self,
        position: &Position,
        player: Player,
        offer: &Offer,
    ) -> Result<(), Refusal> {
        if !position.others(player).contains(offer.to) {
            return Err(Refusal::NoPartner);
        }
        let sides = [(player, &offer.give, &offer.take), (offer.to, &offer.take, &offer.give)];
        for (player, gives, _) in sides {
            self.check_bare(position, player, gives.deeds)?;
            if gives.cards.iter().any(|card| !position.jail_cards(player).contains(card)) {
                return Err(Refusal::CardNotHeld { player });
            }
            afford(position, player, gives.cash)?;
        }
        sides.into_iter().try_for_each(|(player, gives, gets)| {
            afford(
                position,
                player,
                gives.cash + self.transfer_interest(position, gets.deeds) - gets.cash,
            )
        })
    }
}

impl<O: Observer<Edition>> Play<'_, O> {
    pub(super) fn propose(&mut self, player: Player, offer: &Offer) {
        self.position.pending = Some(Pending::Offer(Proposal::new(player, *offer)));
        self.tell(Event::Offered { player, offer: *offer });
    }

    pub(super) fn drop_offer(&mut self) {
        if let Some((player, offer)) = self.position.offer() {
            self.position.pending = None;
            self.tell(Event::Rejected { player, offer });
        }
    }

    pub(super) fn trade(&mut self, player: Player, offer: Offer) {
        let interest = [offer.take.deeds, offer.give.deeds]
            .map(|deeds| self.edition.transfer_interest(self.position, deeds));
        self.position.pending = None;
        self.hand_over(player, offer.to, &offer.give);
        self.hand_over(offer.to, player, &offer.take);
        *self.cash(player) -= interest[0];
        *self.cash(offer.to) -= interest[1];
        self.tell(Event::Traded { player, offer, interest });
    }

    /// Mortgages stay. The receiver owes their interest, and may then lift them at once for no more.
    pub(super) fn hand_over(&mut self, from: Player, to: Player, bundle: &Bundle) {
        let position = &mut *self.position;
        position.cash[from.index()] -= bundle.cash;
        position.cash[to.index()] += bundle.cash;
        self.edition.convey(position, bundle.deeds, Some(from), Some(to));
        position.interest_paid |= bundle.deeds & position.mortgaged;
        for card in bundle.cards.iter() {
            position.jail_cards[from.index()].remove(card);
            position.jail_cards[to.index()].insert(card);
        }
    }
}
