//! Debts, bankruptcy and the end of the game.

use boardjudge_kernel::{Observer, Seats};

use super::Play;
use crate::board::Players;
use crate::position::{Go, Stage, Window};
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
        let most = position.playing().iter().map(|player| self.worth(position, player)).max();
        position
            .playing()
            .iter()
            .filter(|&player| Some(self.worth(position, player)) == most)
            .collect()
    }

    /// The cash that a player would have after selling every building and mortgaging every property.
    pub(crate) fn could_raise(&self, position: &Position, player: Player) -> Money {
        let deeds = position.deeds(player);
        position.cash(player)
            + self.resale_value(position, deeds)
            + self.mortgage_value(deeds - position.mortgaged)
    }

    /// The referee's next way to raise cash: a deed outside a whole colour group, then one inside,
    /// then buildings. Of each, it takes the nearest to Go.
    pub(crate) fn next_sacrifice(&self, position: &Position, player: Player) -> Option<Order> {
        let deeds = position.deeds(player);
        let built = position.levels.lots() & deeds;
        let bare = deeds - position.mortgaged - self.groups_of(built);
        if let Some(first) = bare.first() {
            return Some(Order::Mortgage((bare - position.whole).first().unwrap_or(first).into()));
        }
        let lot = built.first()?;
        Some(Order::Sell(self.step_down(position, self.group(lot) & deeds)))
    }

    /// The whole of each group that has any of `lots`.
    #[inline]
    pub(crate) fn groups_of(&self, lots: Squares) -> Squares {
        self.each_group(lots).map(|(_, group)| group).collect()
    }

    /// Whether a debtor is asked: it is short of cash, and has something to sell, mortgage or trade.
    pub(super) fn has_a_say(&self, position: &Position, Debt { debtor, amount, .. }: Debt) -> bool {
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
            self.owe(debtor, creditor, amount, reason);
        }
    }

    pub(super) fn owe(
        &mut self,
        debtor: Player,
        creditor: Option<Player>,
        amount: Money,
        reason: Reason,
    ) {
        let debt = Debt { debtor, creditor, amount, reason };
        self.position.debt = Some(debt);
        self.tell(Event::Owes(debt));
    }

    /// Pays a debt, or else bankrupts the debtor. A property that was bid for comes only then, so it
    /// cannot be mortgaged to pay for itself.
    pub(super) fn settle(&mut self, debt @ Debt { debtor, creditor, amount, reason }: Debt) {
        self.position.debt = None;
        match reason {
            _ if self.position.cash(debtor) < amount => self.go_bankrupt(debtor, Some(debt)),
            Reason::Bid(square) => {
                *self.cash(debtor) -= amount;
                self.edition.convey(self.position, square.into(), None, Some(debtor));
                self.tell(Event::Won { player: debtor, square, price: amount });
            }
            _ => self.pay(debtor, creditor, amount, reason),
        }
    }

    /// Mortgages and sells for a debtor who can pay.
    pub(super) fn raise_cash(&mut self, Debt { debtor, amount, .. }: Debt) {
        while self.position.cash(debtor) < amount {
            match self.edition.next_sacrifice(self.position, debtor) {
                Some(Order::Mortgage(squares)) => {
                    squares.iter().for_each(|square| self.mortgage(debtor, square))
                }
                Some(Order::Sell(plan)) => self.sell(debtor, &plan),
                _ => break,
            }
        }
    }

    /// A player who leaves settles any debt first, and is then bankrupt to the bank. Whatever was
    /// being negotiated falls through, and an auction begins again.
    pub(crate) fn resign(&mut self, player: Player) {
        let is_in = |position: &Position| {
            position.playing().contains(player) && position.winners().is_none()
        };
        if !is_in(self.position) {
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
        if is_in(self.position) {
            self.go_bankrupt(player, None);
        }
        self.proceed();
    }

    fn go_bankrupt(&mut self, player: Player, debt: Option<Debt>) {
        self.tell(Event::Bankrupt { player, debt });
        self.leave_table(player);
        let (options, out) =
            (self.options, (self.edition.players() - self.position.playing()).len());
        let is_last = self.position.playing().single().is_some()
            || (1..=out).contains(&options.bankruptcies_to_end.into());
        // The short game that ends at the second bankruptcy has the buildings handed over as they
        // stand. The one that ends at the first makes no exception to the usual rule.
        let buildings_stand = (2..=out).contains(&options.bankruptcies_to_end.into());
        if !options.sudden_death {
            match debt.and_then(|debt| debt.creditor) {
                Some(creditor) => {
                    if !buildings_stand {
                        self.sell(player, &self.position.levels.on(self.position.deeds(player)));
                    }
                    self.pass_estate(player, creditor, is_last);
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

    fn leave_table(&mut self, player: Player) {
        let position = &mut *self.position;
        position.playing = position.playing.without(player);
        position.jail[player.index()] = 0;
        let next = position.playing.after(player).unwrap_or(player);
        if let Some(Window { next: speaker, .. }) = &mut position.window
            && *speaker == player
        {
            *speaker = next;
        }
        match &mut position.stage {
            Stage::Opening { waiting, .. } => *waiting = waiting.without(player),
            Stage::Dealing { .. } => {}
            _ if position.mover == player => {
                return (position.stage, position.go) = (Stage::Finish, Go::default());
            }
            _ => {}
        }
        if position.mover == player {
            position.mover = next;
        }
    }

    /// All goes to the creditor, who pays the interest on the mortgages. One who cannot is bankrupt
    /// in turn, unless the game is over.
    fn pass_estate(&mut self, player: Player, creditor: Player, is_last: bool) {
        let deeds = self.position.deeds(player);
        self.pay(player, Some(creditor), self.position.cash(player), Reason::Estate);
        let interest = self.edition.interest(deeds & self.position.mortgaged);
        self.hand_over(
            player,
            creditor,
            &Bundle { cash: Money::ZERO, deeds, cards: self.position.jail_cards(player) },
        );
        self.tell(Event::HandedOver { player, to: Some(creditor), deeds });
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
        self.position.jail_cards(player).iter().for_each(|card| self.give_back(player, card));
        let deeds = self.position.deeds(player);
        self.edition.convey(self.position, deeds, Some(player), None);
        (deeds & self.position.levels.lots())
            .iter()
            .for_each(|lot| self.edition.set_level(self.position, lot, 0));
        self.position.bargains.trim_to(&self.position.levels);
        self.position.mortgaged -= deeds;
        self.position.interest_paid -= deeds;
        if self.options.auction_estates {
            self.position.for_sale |= deeds;
        }
        self.tell(Event::HandedOver { player, to: None, deeds });
    }

    /// The richest of those who are left wins.
    pub(super) fn end(&mut self) {
        let winners = self.edition.richest(self.position);
        let position = &mut *self.position;
        (position.auction, position.pending, position.window, position.debt) =
            (None, None, None, None);
        (position.for_sale, position.stage) =
            (Squares::NONE, Stage::Over { winners: Players::of(winners) });
        self.tell(Event::Ended { winners });
    }
}
