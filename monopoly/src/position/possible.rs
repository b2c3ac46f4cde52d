//! What must hold of a position before the rules are let loose on it.

use boardjudge_kernel::Seats;

use super::setup::{SetupError, require};
use super::{Lot, Position, Stage};
use crate::edition::{Auctions, Effect};
use crate::{
    Building, Edition, JailCards, Levels, Money, Offer, Player, Reason, Square, SquareKind,
};

/// Far more than any game lasts, and far from overflowing.
const MOST_TURNS: u32 = 1 << 30;

impl Edition {
    /// `offer` is the pending offer as it was written.
    pub(super) fn check_possible(
        &self,
        position: &Position,
        offer: Option<(Player, Offer)>,
    ) -> Result<(), SetupError> {
        let is_over = position.winners().is_some();
        require(
            position.turn <= MOST_TURNS,
            format_args!("no game lasts {} turns", position.turn),
        )?;
        require(!position.playing().is_empty(), format_args!("nobody is left in the game"))?;
        for player in (self.players() - position.playing()).iter().filter(|_| !is_over) {
            let has_nothing = position.cash(player) == Money::ZERO
                && position.deeds(player).is_empty()
                && position.jail_cards(player) == JailCards::NONE;
            require(
                has_nothing,
                format_args!("{} is bankrupt, and so has nothing", self.player_name(player)),
            )?;
        }
        let may_be_out = matches!(position.stage, Stage::Finish | Stage::Over { .. });
        require(
            may_be_out || position.playing.contains(position.mover),
            format_args!("the mover is bankrupt"),
        )?;
        self.check_buildings(position)?;
        require(
            position.mortgaged.is_superset(position.interest_paid),
            format_args!("`interest_paid` names a property that is not mortgaged"),
        )?;
        require(
            self.suits_stage(position),
            format_args!("`stage` does not suit the mover, its square or `dice`"),
        )?;
        self.check_interruptions(position, offer)
    }

    fn check_buildings(&self, position: &Position) -> Result<(), SetupError> {
        let options = self.options();
        if !options.unlimited_buildings {
            require(
                position.houses <= options.houses,
                format_args!(
                    "{} houses stand, and there are only {}",
                    position.houses, options.houses
                ),
            )?;
            require(
                position.hotels <= options.hotels,
                format_args!(
                    "{} hotels stand, and there are only {}",
                    position.hotels, options.hotels
                ),
            )?;
        }
        for (lot, level) in position.levels.iter() {
            let (name, group) = (self.square_name(lot), self.group(lot));
            require(
                !position.mortgaged.contains(lot),
                format_args!("{name} has buildings and a mortgage"),
            )?;
            if options.build_without_group {
                continue;
            }
            let is_clear =
                position.deeds.iter().any(|deeds| (*deeds - position.mortgaged).is_superset(group));
            require(
                options.loose_lots || is_clear,
                format_args!("{name} has buildings, but its group is split or mortgaged"),
            )?;
            let is_even = group.iter().all(|other| position.levels.get(other) + 1 >= level);
            require(
                !options.even_building || options.loose_lots || is_even,
                format_args!("{name} is built unevenly"),
            )?;
        }
        Ok(())
    }

    fn suits_stage(&self, position: &Position) -> bool {
        let (here, go) = (position.here(), position.go);
        let effect = |card| self.has_card(card).then(|| self.effect(card));
        let is_free = !position.is_in_jail(position.mover);
        let unowned = self.properties() - position.owned() - position.for_sale;
        let stage_suits = match position.stage {
            Stage::Dealing { .. } | Stage::Throw | Stage::Landed | Stage::Finish => true,
            Stage::Opening { leaders, waiting, .. } => {
                (leaders.seats() | waiting.seats()) - self.players() == Seats::NONE
            }
            Stage::Over { winners } => winners.seats() - position.playing() == Seats::NONE,
            Stage::Jail => !is_free,
            Stage::Move | Stage::Choose => is_free && go.throw.is_some(),
            Stage::Draw(deck) => {
                is_free
                    && self.decks().any(|known| known == deck)
                    && !position.piles.candidates(deck).is_empty()
            }
            Stage::RentThrow { .. } => self.kind(here) == SquareKind::Utility,
            Stage::Buy => {
                unowned.contains(here)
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
            && go.doubles <= 3
            && (is_free || !(go.again || go.onward))
            && (go.doubles < 3 || !(go.again || position.stage == Stage::Throw))
    }

    fn check_interruptions(
        &self,
        position: &Position,
        offer: Option<(Player, Offer)>,
    ) -> Result<(), SetupError> {
        let plays = |player| position.playing().contains(player);
        let in_bank = self.properties() - position.owned();
        let is_on_board = |square: Square| square.index() < self.squares().len();
        let impossible =
            |holds, key: &str| require(holds, format_args!("this `{key}` is impossible here"));
        let is_settled = position.auction.is_none()
            && position.pending.is_none()
            && position.window.is_none()
            && position.for_sale.is_empty();
        let is_before_play =
            matches!(position.stage, Stage::Dealing { .. } | Stage::Opening { .. });
        impossible(
            position.winners().is_none() || (is_settled && position.debt.is_none()),
            "stage",
        )?;
        impossible(!is_before_play || position.window.is_none(), "stage")?;
        impossible(in_bank.is_superset(position.for_sale), "for_sale")?;
        impossible(position.window.is_none_or(|window| plays(window.next)), "window")?;
        if let Some(debt) = position.debt {
            let has_reason = match debt.reason {
                Reason::Bid(square) => (in_bank - position.for_sale).contains(square),
                Reason::Rent(square) | Reason::Tax(square) | Reason::Deed(square) => {
                    is_on_board(square)
                }
                Reason::Card(card) => self.has_card(card),
                _ => true,
            };
            let has_creditor =
                debt.creditor.is_none_or(|creditor| plays(creditor) && creditor != debt.debtor);
            impossible(has_reason && has_creditor && plays(debt.debtor), "debt")?;
        }
        if let Some(auction) = position.auction {
            let has_lot = match auction.lot {
                Lot::Deed(square) => {
                    let is_alone = position.pending.is_none()
                        && position.window.is_none()
                        && position.debt.is_none();
                    is_alone
                        && (in_bank - position.for_sale).contains(square)
                        && self.options().auctions != Auctions::Never
                }
                Lot::Building(building) => self.suits_building_auction(position, building),
            };
            let has_bidders = auction.bidders() - position.playing() == Seats::NONE
                && auction.bidders.contains(auction.next);
            let has_leader = auction
                .leader
                .is_none_or(|leader| auction.bidders.contains(leader) && leader != auction.next);
            impossible(has_lot && has_bidders && has_leader, "auction")?;
        }
        if let Some(shortage) = position.shortage() {
            let seller = shortage.seller().filter(|&seller| plays(seller));
            let wishes =
                shortage.wishes.on(self.properties()
                    - seller.map(|seller| position.deeds(seller)).unwrap_or_default());
            let may_build = |player| {
                self.check_site(position, player, &wishes.on(position.deeds(player))).is_ok()
            };
            let are_owned =
                position.owned().is_superset(shortage.wishes.lots()) && seller == shortage.seller();
            let has_rivals =
                shortage.rivals.seats() - position.playing() - seller.into_iter().collect()
                    == Seats::NONE;
            impossible(
                are_owned && has_rivals && position.playing().iter().all(may_build),
                "shortage",
            )?;
        }
        impossible(
            offer.is_none_or(|(from, offer)| {
                plays(from) && self.check_exchange(position, from, &offer).is_ok()
            }),
            "offer",
        )
    }

    fn suits_building_auction(&self, position: &Position, building: Building) -> bool {
        let (Some(auction), Some(shortage)) = (position.auction, position.shortage()) else {
            return false;
        };
        shortage.wishes != Levels::NONE
            && shortage.rivals.seats().is_empty()
            && self.in_bank(position, building) > 0
            && auction.leader().is_none_or(|(leader, bid)| {
                leader.index() < position.cash.len() && bid <= position.cash(leader)
            })
            && auction
                .bidders()
                .iter()
                .all(|bidder| self.next_wish(position, bidder, building).is_some())
    }
}
