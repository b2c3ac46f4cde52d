//! Checks that a position that was set up is one that the rules can continue.

use boardjudge_kernel::Seats;

use super::{Auction, Debt, Lot, Position, SetupError, Shortage, Stage};
use crate::edition::{Auctions, Effect};
use crate::rules::JAILING_DOUBLE;
use crate::{Edition, JailCards, Money, Offer, Player, Reason, SquareKind, Squares};

/// Far more than any game lasts, and far from overflowing.
pub(crate) const MOST_TURNS: u32 = 1 << 30;

impl Edition {
    /// `offer` is the pending offer as it was written.
    pub(super) fn check_possible(
        &self,
        position: &Position,
        offer: Option<(Player, Offer)>,
    ) -> Result<(), SetupError> {
        let is_over = position.winners().is_some();
        ensure!(position.turn <= MOST_TURNS, "no game lasts {} turns", position.turn);
        ensure!(!position.playing().is_empty(), "nobody is left in the game");
        for player in (self.players() - position.playing()).iter() {
            let has_nothing = position.cash(player) == Money::ZERO
                && position.deeds(player).is_empty()
                && position.jail_cards(player) == JailCards::NONE;
            let name = self.player_name(player);
            ensure!(is_over || has_nothing, "{name} is bankrupt, and so has nothing");
        }
        let may_be_out = matches!(position.stage, Stage::Finish | Stage::Over { .. });
        ensure!(may_be_out || position.playing.contains(position.mover), "the mover is bankrupt");
        self.check_buildings(position)?;
        let has_mortgages = position.mortgaged.is_superset(position.interest_paid);
        ensure!(has_mortgages, "`interest_paid` names a property that is not mortgaged");
        let suits_stage = self.suits_stage(position);
        ensure!(suits_stage, "`stage` does not suit the mover, its square or `dice`");
        self.check_interruptions(position, offer)
    }

    fn check_buildings(&self, position: &Position) -> Result<(), SetupError> {
        let options = self.options();
        if !options.unlimited_buildings {
            for (standing, most, what) in [
                (position.houses, options.houses, "houses"),
                (position.hotels, options.hotels, "hotels"),
            ] {
                ensure!(standing <= most, "{standing} {what} stand, and there are only {most}");
            }
        }
        for (lot, level) in position.levels.iter() {
            let name = self.square_name(lot);
            let group = self.group(lot);
            ensure!(!position.mortgaged.contains(lot), "{name} has buildings and a mortgage");
            if options.build_without_group || options.loose_lots {
                continue;
            }
            let is_clear =
                position.deeds.iter().any(|deeds| (*deeds - position.mortgaged).is_superset(group));
            ensure!(is_clear, "{name} has buildings, but its group is split or mortgaged");
            let is_even = group.iter().all(|other| position.levels.get(other) + 1 >= level);
            ensure!(is_even || !options.even_building, "{name} is built unevenly");
        }
        Ok(())
    }

    fn suits_stage(&self, position: &Position) -> bool {
        let here = position.mover_square();
        let dice = position.dice;
        let effect = |card| self.has_card(card).then(|| self.effect(card));
        let is_free = !position.is_in_jail(position.mover);

        let stage_suits = match position.stage {
            Stage::Dealing { .. } | Stage::Throw | Stage::Landed | Stage::Finish => true,
            Stage::Opening { leaders, waiting, .. } => {
                (leaders.seats() | waiting.seats()) - self.players() == Seats::NONE
            }
            Stage::Over { winners } => winners.seats() - position.playing() == Seats::NONE,
            Stage::Jail => !is_free,
            Stage::Move | Stage::Choose => is_free && dice.throw.is_some(),
            Stage::Draw(deck) => {
                is_free
                    && self.decks().any(|known| known == deck)
                    && !position.piles.candidates(deck).is_empty()
            }
            Stage::RentThrow { .. } => self.kind(here) == SquareKind::Utility,
            Stage::Buy => {
                self.unclaimed(position).contains(here)
                    && position.auction.is_none_or(|auction| auction.lot != Lot::Deed(here))
                    && position.debt.is_none_or(|debt| debt.reason != Reason::Bid(here))
            }
            Stage::Tax => matches!(self.kind(here), SquareKind::Tax { percent: Some(_), .. }),
            Stage::PayOrDraw(card) => {
                is_free && matches!(effect(card), Some(Effect::PayOrDraw(..)))
            }
            Stage::Round { card, .. } => {
                matches!(effect(card), Some(Effect::PayEach(_) | Effect::CollectFromEach(_)))
            }
        };
        stage_suits
            && dice.doubles <= JAILING_DOUBLE
            && (is_free || !(dice.again || dice.onward))
            && (dice.doubles < JAILING_DOUBLE || !(dice.again || position.stage == Stage::Throw))
    }

    fn check_interruptions(
        &self,
        position: &Position,
        offer: Option<(Player, Offer)>,
    ) -> Result<(), SetupError> {
        let Position { auction, pending, window, debt, for_sale, .. } = *position;
        let plays = |player| position.playing().contains(player);
        let is_settled = auction.is_none()
            && pending.is_none()
            && window.is_none()
            && debt.is_none()
            && for_sale.is_empty();
        let is_legal =
            |(from, offer)| plays(from) && self.check_exchange(position, from, &offer).is_ok();
        let impossible = |key| SetupError(format!("this `{key}` is impossible here"));
        let require = |holds, key| if holds { Ok(()) } else { Err(impossible(key)) };
        require(position.winners().is_none() || is_settled, "stage")?;
        require(!position.stage.is_before_play() || window.is_none(), "stage")?;
        require((self.properties() - position.owned()).is_superset(for_sale), "for_sale")?;
        require(window.is_none_or(|window| plays(window.next)), "window")?;
        require(debt.is_none_or(|debt| self.suits_debt(position, debt)), "debt")?;
        require(auction.is_none_or(|auction| self.suits_auction(position, auction)), "auction")?;
        let suits = |shortage| self.suits_shortage(position, shortage);
        require(position.shortage().is_none_or(suits), "shortage")?;
        require(offer.is_none_or(is_legal), "offer")
    }

    /// The bank's properties that are not waiting to be auctioned.
    fn unclaimed(&self, position: &Position) -> Squares {
        self.properties() - position.owned() - position.for_sale
    }

    fn suits_debt(&self, position: &Position, debt: Debt) -> bool {
        let has_reason = match debt.reason {
            Reason::Bid(square) => self.unclaimed(position).contains(square),
            Reason::Rent(square) | Reason::Tax(square) | Reason::Deed(square) => {
                square.index() < self.squares().len()
            }
            Reason::Card(card) => self.has_card(card),
            Reason::Salary | Reason::Fine | Reason::Interest | Reason::Estate | Reason::Bonus => {
                true
            }
        };
        has_reason
            && position.playing().contains(debt.debtor)
            && debt.creditor.is_none_or(|creditor| position.others(debt.debtor).contains(creditor))
    }

    fn suits_auction(&self, position: &Position, auction: Auction) -> bool {
        let Auction { bidders, leader, next, .. } = auction;
        let has_lot = match auction.lot {
            Lot::Deed(square) => {
                position.pending.is_none()
                    && position.window.is_none()
                    && position.debt.is_none()
                    && self.unclaimed(position).contains(square)
                    && self.options().auctions != Auctions::Never
            }
            Lot::Building(building) => {
                let wants = |bidder| self.next_wish(position, bidder, building).is_some();
                let can_pay =
                    |leader: Player| position.cash.get(leader.index()) >= Some(&auction.price);
                position.shortage().is_some_and(|shortage| shortage.rivals.seats().is_empty())
                    && self.in_bank(position, building) > 0
                    && leader.is_none_or(can_pay)
                    && bidders.seats().iter().all(wants)
            }
        };
        has_lot
            && bidders.seats() - position.playing() == Seats::NONE
            && bidders.contains(next)
            && leader.is_none_or(|leader| bidders.contains(leader) && leader != next)
    }

    fn suits_shortage(&self, position: &Position, shortage: &Shortage) -> bool {
        let builders = match shortage.seller() {
            Some(seller) if !position.playing().contains(seller) => return false,
            Some(seller) => position.others(seller),
            None => position.playing(),
        };
        let may_build = |player| {
            self.check_site(position, player, &shortage.wishes.on(position.deeds(player))).is_ok()
        };
        position.owned().is_superset(shortage.wishes.lots())
            && shortage.rivals.seats() - builders == Seats::NONE
            && builders.iter().all(may_build)
    }
}
