//! Debts, bankruptcy and the end of the game.

use boardjudge_kernel::{Observer, Seats};

use super::Play;
use crate::board::Players;
use crate::position::{Stage, TurnDice};
use crate::{
    Bundle, Debt, Edition, Event, JailCards, Lot, Money, Order, Player, Position, Reason, Squares,
};

impl Edition {
    /// What a player is worth when a game is valued: cash, properties at their price or half of it
    /// if mortgaged, buildings at cost, and in some editions jail cards. A bankrupt is worth nothing.
    pub fn worth(&self, position: &Position, player: Player) -> Money {
        if !position.playing.contains(player) {
            return Money::ZERO;
        }
        let cards =
            self.options().jail_card_worth * position.jail_cards(player).iter().count() as u32;
        self.taxable_worth(position, player) + cards
            - self.total_price(position.deeds(player) & position.mortgaged).half()
    }

    /// Who would win if the game were valued now.
    pub(crate) fn richest(&self, position: &Position) -> Seats {
        let playing = position.playing();
        let most = playing.iter().map(|player| self.worth(position, player)).max();
        playing.iter().filter(|&player| Some(self.worth(position, player)) == most).collect()
    }

    /// The cash that a player would have after selling every building and mortgaging every property.
    pub fn could_raise(&self, position: &Position, player: Player) -> Money {
        let deeds = position.deeds(player);
        position.cash(player)
            + self.resale_value(position, deeds)
            + self.mortgage_value(deeds - position.mortgaged)
    }

    /// Whether [that cash](Self::could_raise) reaches a sum. It counts no further than it must.
    #[inline]
    pub(crate) fn can_raise(&self, position: &Position, player: Player, sum: Money) -> bool {
        let deeds = position.deeds(player);
        let mut lacking = sum - position.cash(player);
        for square in (deeds - position.mortgaged).iter() {
            lacking -= self.price(square).half();
            if lacking == Money::ZERO {
                return true;
            }
        }
        self.resale_value(position, deeds) >= lacking
    }

    /// The next deal by which [`Order::RaiseCash`] raises cash: mortgaging a deed outside a complete
    /// group, then one inside, then selling buildings. Of each, it takes the nearest to Go.
    #[inline(always)]
    pub(crate) fn next_way_to_raise_cash(
        &self,
        position: &Position,
        player: Player,
    ) -> Option<Order> {
        let deeds = position.deeds(player);
        let built = position.levels.lots() & deeds;
        let free = deeds - position.mortgaged - self.groups_of(built);
        if let Some(square) = (free - position.complete_groups).first().or(free.first()) {
            return Some(Order::Mortgage(square.into()));
        }
        let lot = built.first()?;
        Some(Order::Sell(self.smallest_sale(position, self.group(lot) & deeds)))
    }

    /// The whole of each group that has any of `lots`.
    #[inline]
    pub(crate) fn groups_of(&self, lots: Squares) -> Squares {
        self.each_group(lots).map(|(_, group)| group).collect()
    }

    /// Whether a debtor is asked: it is short of cash, and has something to sell, mortgage or trade.
    pub(super) fn must_ask_debtor(&self, position: &Position, debt: Debt) -> bool {
        let Debt { debtor, amount, .. } = debt;
        let has_assets =
            !position.deeds(debtor).is_empty() || position.jail_cards(debtor) != JailCards::NONE;
        position.cash(debtor) < amount && has_assets && !self.options().sudden_death
    }
}

impl<O: Observer<Edition>> Play<'_, O> {
    /// Takes a payment, at once if the cash is there and no window comes first.
    #[inline]
    pub(super) fn charge(
        &mut self,
        debtor: Player,
        creditor: Option<Player>,
        amount: Money,
        reason: Reason,
    ) {
        if amount == Money::ZERO {
            return;
        }
        if self.position.cash(debtor) >= amount && !self.options.windows {
            self.pay(debtor, creditor, amount, reason);
        } else {
            self.owe(Debt { debtor, creditor, amount, reason });
        }
    }

    pub(super) fn owe(&mut self, debt: Debt) {
        self.position.debt = Some(debt);
        self.emit(Event::Owes(debt));
    }

    /// Pays a debt, or else bankrupts the debtor. A property that was bid for comes only then, so it
    /// cannot be mortgaged to pay for itself.
    pub(super) fn settle(&mut self, debt: Debt) {
        let Debt { debtor, creditor, amount, reason } = debt;
        self.position.debt = None;
        if self.position.cash(debtor) < amount {
            self.go_bankrupt(debtor, Some(debt));
        } else if let Reason::Bid(square) = reason {
            *self.cash(debtor) -= amount;
            self.edition.transfer_deeds(self.position, square.into(), None, Some(debtor));
            self.emit(Event::Won { player: debtor, square, price: amount });
        } else if let Some(sum) = self.edition.owed_to_each(debt) {
            self.pay_each(debt, sum);
        } else {
            self.pay(debtor, creditor, amount, reason);
        }
    }

    /// Mortgages and sells for a debtor who can pay.
    pub(super) fn raise_cash(&mut self, Debt { debtor, amount, .. }: Debt) {
        while self.position.cash(debtor) < amount {
            let deal = self.edition.next_way_to_raise_cash(self.position, debtor);
            if let Some(Order::Mortgage(squares)) = deal {
                self.mortgage(debtor, squares);
            } else if let Some(Order::Sell(plan)) = deal {
                self.sell(debtor, &plan);
            } else {
                break;
            }
        }
    }

    /// A player who leaves settles any debt first, and is then bankrupt to the bank. Whatever was
    /// being negotiated falls through, and an auction begins again.
    pub(super) fn resign(&mut self, player: Player) {
        let is_playing = |position: &Position| {
            position.playing().contains(player) && position.winners().is_none()
        };
        if !is_playing(self.position) {
            return;
        }
        if let Some(Lot::Deed(square)) = self.position.auction.take().map(|auction| auction.lot) {
            self.position.for_sale |= square;
        }
        self.drop_offer();
        self.drop_shortage();
        match &mut self.position.debt {
            _ if self.options.sudden_death => {}
            Some(debt) if debt.creditor == Some(player) => debt.creditor = None,
            &mut Some(debt) if debt.debtor == player => {
                if self.edition.could_raise(self.position, player) >= debt.amount {
                    self.raise_cash(debt);
                }
                self.settle(debt);
            }
            _ => {}
        }
        if is_playing(self.position) {
            self.go_bankrupt(player, None);
        }
        self.proceed();
    }

    fn go_bankrupt(&mut self, player: Player, debt: Option<Debt>) {
        self.emit(Event::Bankrupt { player, debt });
        self.remove_player(player);
        let options = self.options;
        let bankrupts = (self.edition.players() - self.position.playing()).len();
        let ends_short_game = (1..=bankrupts).contains(&options.bankruptcies_to_end.into());
        let is_last = self.position.playing().single().is_some() || ends_short_game;
        // The short game that ends at the second bankruptcy has the buildings handed over as they
        // stand. The one that ends at the first makes no exception to the usual rule.
        let buildings_stand = ends_short_game && options.bankruptcies_to_end > 1;
        if !options.sudden_death {
            match debt.and_then(|debt| debt.creditor) {
                Some(creditor) => {
                    if !buildings_stand {
                        self.sell(player, &self.position.levels.on(self.position.deeds(player)));
                    }
                    self.pass_estate(player, creditor, is_last);
                }
                None if debt.is_some_and(|debt| self.edition.is_shared(debt)) => {
                    self.share_estate(player);
                }
                None => self.surrender_estate(player),
            }
        }
        if let Some(Debt { reason: Reason::Bid(square), .. }) = debt {
            self.position.for_sale |= square;
        }
        if is_last || options.sudden_death {
            self.position.turn += 1;
            self.end();
        }
    }

    fn remove_player(&mut self, player: Player) {
        let position = &mut *self.position;
        position.playing = position.playing.without(player);
        position.jail[player.index()] = 0;
        position.losing_turn = position.losing_turn.without(player);
        let next = position.playing.after(player).unwrap_or(player);
        if let Some(window) = &mut position.window
            && window.next == player
        {
            window.next = next;
        }
        if let Stage::Opening { waiting, .. } = &mut position.stage {
            *waiting = waiting.without(player);
        }
        if position.mover == player && position.stage.is_before_play() {
            position.mover = next;
        } else if position.mover == player {
            position.stage = Stage::Finish;
            position.dice = TurnDice::default();
        }
    }

    /// All goes to the creditor, who pays the interest on the mortgages. One who cannot is bankrupt
    /// in turn, unless the game is over.
    fn pass_estate(&mut self, player: Player, creditor: Player, is_last: bool) {
        let deeds = self.position.deeds(player);
        self.pay(player, Some(creditor), self.position.cash(player), Reason::Estate);
        let interest = self.edition.interest(deeds & self.position.mortgaged);
        let cards = self.position.jail_cards(player);
        self.hand_over(player, creditor, &Bundle { cash: Money::ZERO, deeds, cards });
        self.emit(Event::HandedOver { player, to: Some(creditor), deeds });
        if !is_last {
            self.charge(creditor, None, interest, Reason::Interest);
        } else if interest != Money::ZERO {
            self.pay(creditor, None, interest.min(self.position.cash(creditor)), Reason::Interest);
        }
    }

    /// Buildings go back to stock, jail cards under their decks, and the properties are auctioned
    /// free of mortgage.
    fn surrender_estate(&mut self, player: Player) {
        self.pay(player, None, self.position.cash(player), Reason::Estate);
        for card in self.position.jail_cards(player).iter() {
            self.return_jail_card(player, card);
        }
        let deeds = self.position.deeds(player);
        self.edition.transfer_deeds(self.position, deeds, Some(player), None);
        for lot in (deeds & self.position.levels.lots()).iter() {
            self.edition.set_level(self.position, lot, 0);
        }
        self.position.bargains.trim_to(&self.position.levels);
        self.position.mortgaged -= deeds;
        self.position.interest_paid -= deeds;
        if self.options.auction_estates {
            self.position.for_sale |= deeds;
        }
        self.emit(Event::HandedOver { player, to: None, deeds });
    }

    /// The richest of those who are left wins.
    pub(super) fn end(&mut self) {
        let winners = self.edition.richest(self.position);
        self.position.auction = None;
        self.position.pending = None;
        self.position.window = None;
        self.position.debt = None;
        self.position.for_sale = Squares::NONE;
        self.position.stage = Stage::Over { winners: Players::of(winners) };
        self.emit(Event::Ended { winners });
    }
}
