//! When players want more buildings than the bank has.
//!
//! If a player orders buildings and the bank could not also supply all that the others can afford,
//! the order waits while those others say what they want. These requests are called wishes. If
//! there really are too few buildings, they are auctioned one at a time.

use boardjudge_kernel::{Observer, Seats};

use super::Play;
use crate::board::Players;
use crate::position::{Bargain, Pending, Shortage};
use crate::{
    Building, Edition, Event, Levels, Lot, Money, Orders, Player, Position, Question, Square,
    Squares,
};

/// The sequence of the two counts in each `[u32; 2]` of this module.
const BUILDINGS: [Building; 2] = [Building::House, Building::Hotel];

impl Edition {
    /// The most houses and hotels that a player could buy with its cash.
    #[inline(never)]
    fn most_affordable(&self, position: &Position, player: Player) -> [u32; 2] {
        let mut most = [0, 0];
        if !self.may_deal(position, player) {
            return most;
        }
        let options = self.options();
        let sites = self.sites(position, player);
        for (first, group) in self.each_group(sites) {
            let mut houses = 0;
            let mut hotels = 0;
            for lot in (group & sites).iter() {
                if let Some(room) = options.houses_per_hotel.checked_sub(position.levels.get(lot)) {
                    houses += u32::from(room);
                    hotels += 1;
                }
            }
            let affordable = position.cash(player).buys(self.house_cost(first));
            let houses_first = if options.even_building { houses } else { 0 };
            most[0] += houses.min(affordable);
            most[1] += hotels.min(affordable.saturating_sub(houses_first));
        }
        most
    }

    /// If the bank may not have enough of what a player `needs`: what is short, and who else could
    /// want it.
    #[inline(always)]
    fn rivals(
        &self,
        position: &Position,
        player: Player,
        needs: [u32; 2],
    ) -> Option<(Building, Seats)> {
        let sites = if self.options().build_without_group {
            self.streets()
        } else {
            position.complete_groups
        };
        if !self.options().shortage_auctions || position.deeds(player).is_superset(sites) {
            return None;
        }
        let could_build = |&other: &Player| {
            position.deeds(other).intersects(sites) && position.cash(other) >= self.cheapest_house()
        };
        let builders: Seats = position.others(player).iter().filter(could_build).collect();
        // A quick test first: usually, all their cash would not empty the bank.
        let cash: Money = builders.iter().map(|other| position.cash(other)).sum();
        let most = cash.buys(self.cheapest_house());
        let stock = |kind: usize| self.in_bank(position, BUILDINGS[kind]);
        if (0..2).all(|kind| needs[kind] == 0 || needs[kind].saturating_add(most) <= stock(kind)) {
            return None;
        }
        let mut demand = needs;
        let mut rivals = [Seats::NONE; 2];
        for other in builders.iter() {
            for (kind, wanted) in self.most_affordable(position, other).into_iter().enumerate() {
                if wanted > 0 && needs[kind] > 0 {
                    demand[kind] += wanted;
                    rivals[kind].insert(other);
                }
            }
        }
        match [0, 1].map(|kind| !rivals[kind].is_empty() && demand[kind] > stock(kind)) {
            [true, true] => Some((Building::House, rivals[0] | rivals[1])),
            [true, false] => Some((Building::House, rivals[0])),
            [false, true] => Some((Building::Hotel, rivals[1])),
            [false, false] => None,
        }
    }

    /// The lot on which a player's next building of this kind would go: of those that it has named
    /// and can build evenly, the farthest from Go.
    pub(crate) fn next_wish(
        &self,
        position: &Position,
        player: Player,
        building: Building,
    ) -> Option<Square> {
        let shortage = position.shortage().filter(|shortage| shortage.seller() != Some(player))?;
        let deeds = *position.deeds.get(player.index())?;
        let levels = &position.levels;
        let is_next = |&lot: &Square| {
            let is_even = !self.options().even_building
                || levels.lowest(self.group(lot) & deeds).contains(lot);
            is_even && (levels.get(lot) + 1 == self.hotel_level()) == (building == Building::Hotel)
        };
        (shortage.wishes.lots() & deeds).iter().filter(is_next).last()
    }
}

impl<O: Observer<Edition>> Play<'_, O> {
    pub(super) fn order_buildings(&mut self, player: Player, plan: &Levels) {
        if let Some(Pending::Shortage(shortage)) = &mut self.position.pending {
            shortage.wishes = shortage.wishes.plus(plan);
            return;
        }
        let needs = self.edition.buildings_needed(self.position, plan);
        if self.declare_shortage(player, plan, needs, false) {
            return;
        }
        if O::WATCHES {
            for (lot, levels) in plan.iter() {
                self.build(player, lot, levels, self.edition.house_cost(lot) * levels.into());
            }
        } else {
            self.build_all(player, plan, needs);
        }
    }

    /// Those who buy houses go before those who would take them to break up hotels.
    pub(super) fn order_sale(&mut self, player: Player, plan: &Levels) {
        let houses = self.edition.houses_taken(self.position, plan);
        if !self.declare_shortage(player, plan, [houses, 0], true) {
            self.sell(player, plan);
        }
    }

    /// Makes a plan wait if buildings may be short. Returns whether it did.
    #[inline(always)]
    fn declare_shortage(
        &mut self,
        player: Player,
        plan: &Levels,
        needs: [u32; 2],
        sells: bool,
    ) -> bool {
        let Some((building, rivals)) = self.edition.rivals(self.position, player, needs) else {
            return false;
        };
        let shortage = Shortage { wishes: *plan, rivals: Players::of(rivals), player, sells };
        self.position.pending = Some(Pending::Shortage(shortage));
        self.emit(Event::Shortage { player, building, rivals });
        true
    }

    pub(super) fn collect_wishes(&mut self, orders: &Orders) {
        for (player, order) in orders.iter() {
            if let Some(deal) = order.as_deal() {
                self.deal(&Question::Shortage, player, deal);
            }
        }
        if let Some(Pending::Shortage(shortage)) = &mut self.position.pending {
            shortage.rivals = Players::NONE;
        }
    }

    /// Sells one building, or opens an auction for it, or else closes the shortage.
    pub(super) fn serve_wishes(&mut self, shortage: Shortage) {
        let edition = self.edition;
        let position = &*self.position;
        let sold_lots = shortage.seller().map_or(Squares::NONE, |seller| position.deeds(seller));
        let other_lots = edition.streets() - sold_lots;
        let demand = edition.buildings_needed(position, &shortage.wishes.on(other_lots));
        for (building, demand) in BUILDINGS.into_iter().zip(demand) {
            let mut claimants = Seats::NONE;
            let mut lowest_price = Money::MAX;
            for player in position.playing().iter() {
                if let Some(lot) = edition.next_wish(position, player, building) {
                    claimants.insert(player);
                    lowest_price = lowest_price.min(edition.house_cost(lot));
                }
            }
            let stock = edition.in_bank(position, building);
            if stock > 0
                && let Some(first) = claimants.first_from(position.mover)
            {
                // A sole claimant buys what is left at the printed cost.
                if demand > stock && claimants.single().is_none() {
                    self.open_auction(Lot::Building(building), lowest_price, claimants);
                } else {
                    self.grant_wish(first, building, None);
                }
                return;
            }
        }
        let sale = shortage.wishes.on(sold_lots);
        match shortage.seller() {
            Some(seller) if edition.check_sale(position, seller, &sale).is_ok() => {
                self.drop_wishes(other_lots);
                self.position.pending = None;
                self.sell(seller, &sale);
            }
            _ => self.drop_shortage(),
        }
    }

    /// Builds a player's next wish, for a winning bid or else the list price.
    pub(super) fn grant_wish(&mut self, player: Player, building: Building, bid: Option<Money>) {
        let Some(lot) = self.edition.next_wish(self.position, player, building) else { return };
        let cost = bid.unwrap_or(self.edition.house_cost(lot));
        if cost > self.position.cash(player) {
            return self.drop_wishes(self.edition.group(lot) & self.position.deeds(player));
        }
        if let Some(Pending::Shortage(Shortage { wishes, .. })) = &mut self.position.pending {
            wishes.set(lot, wishes.get(lot) - 1);
        }
        if cost < self.edition.house_cost(lot) {
            self.position.bargains.add(Bargain { lot, price: cost });
        }
        self.build(player, lot, 1, cost);
    }

    /// After an auction with no bid, drops the wishes on every group that needs this building next.
    pub(super) fn drop_wishes_for(&mut self, building: Building) {
        for player in self.position.playing().iter() {
            while let Some(lot) = self.edition.next_wish(self.position, player, building) {
                self.drop_wishes(self.edition.group(lot) & self.position.deeds(player));
            }
        }
    }

    pub(super) fn drop_shortage(&mut self) {
        if self.position.shortage().is_some() {
            self.drop_wishes(self.edition.streets());
            self.position.pending = None;
        }
    }

    fn drop_wishes(&mut self, lots: Squares) {
        let Some(Pending::Shortage(Shortage { wishes, .. })) = &mut self.position.pending else {
            return;
        };
        let dropped = wishes.lots() & lots;
        *wishes = wishes.on(wishes.lots() - dropped);
        for square in dropped.iter() {
            if let Some(player) = self.position.owner(square) {
                self.emit(Event::Lapsed { player, square });
            }
        }
    }
}
