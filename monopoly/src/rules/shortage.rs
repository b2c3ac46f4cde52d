//! When players want more buildings than the bank has.
//!
//! A player who asks for buildings that others could also afford, and that would not go round, must
//! wait while those others say what they want. What is then really short is auctioned one at a time.

use boardjudge_kernel::{Observer, Seats, Submissions};

use super::Play;
use crate::board::Players;
use crate::position::{Bargain, Pending, Shortage};
use crate::{
    Building, Edition, Event, Levels, Lot, Money, Order, Player, Position, Question, Square,
    Squares,
};

const BUILDINGS: [Building; 2] = [Building::House, Building::Hotel];

impl Edition {
    /// The most houses and hotels that a player could buy with its cash.
    fn appetite(&self, position: &Position, player: Player) -> [u32; 2] {
        let sites = if self.may_deal(position, player) {
            self.sites(position, player)
        } else {
            Squares::NONE
        };
        let mut appetite = [0, 0];
        for (first, group) in self.each_group(sites) {
            let affordable = position.cash(player).buys(self.house_cost(first));
            let rooms = (group & sites).iter().filter_map(|lot| {
                self.options().houses_per_hotel.checked_sub(position.levels.get(lot))
            });
            let [houses, hotels] =
                rooms.fold([0, 0], |[houses, hotels], room| [houses + u32::from(room), hotels + 1]);
            appetite[0] += houses.min(affordable);
            appetite[1] += hotels.min(affordable.saturating_sub(if self.options().even_building {
                houses
            } else {
                0
            }));
        }
        appetite
    }

    /// Who else could want the houses or the hotels that a player `needs`, if they would not go round.
    fn rivals(
        &self,
        position: &Position,
        player: Player,
        needs: [u32; 2],
    ) -> Option<(Building, Seats)> {
        let sites =
            if self.options().build_without_group { self.streets() } else { position.whole };
        if !self.options().shortage_auctions || position.deeds(player).is_superset(sites) {
            return None;
        }
        let could_build = |&other: &Player| {
            position.deeds(other).intersects(sites) && position.cash(other) >= self.cheapest_house()
        };
        let builders: Seats = position.others(player).iter().filter(could_build).collect();
        // Mostly, all their cash would not empty the bank.
        let most = builders
            .iter()
            .map(|other| position.cash(other))
            .sum::<Money>()
            .buys(self.cheapest_house());
        if (0..2).all(|kind| {
            needs[kind] == 0
                || needs[kind].saturating_add(most) <= self.in_bank(position, BUILDINGS[kind])
        }) {
            return None;
        }
        let (mut demand, mut rivals) = (needs, [Seats::NONE; 2]);
        for other in builders.iter() {
            for (kind, wanted) in self.appetite(position, other).into_iter().enumerate() {
                if wanted > 0 && needs[kind] > 0 {
                    demand[kind] += wanted;
                    rivals[kind].insert(other);
                }
            }
        }
        let mut short = (0..2).filter(|&kind| {
            !rivals[kind].is_empty() && demand[kind] > self.in_bank(position, BUILDINGS[kind])
        });
        let first = short.next()?;
        Some((BUILDINGS[first], short.fold(rivals[first], |all, kind| all | rivals[kind])))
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
        let (deeds, levels) = (*position.deeds.get(player.index())?, &position.levels);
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
            return shortage.wishes = shortage.wishes.plus(plan);
        }
        if !self.declare_shortage(player, plan, self.edition.needs(self.position, plan), false) {
            plan.iter().for_each(|(lot, levels)| {
                self.build(player, lot, levels, self.edition.house_cost(lot) * levels.into())
            });
        }
    }

    /// Those who buy houses go before those who would take them to break up hotels.
    pub(super) fn order_sale(&mut self, player: Player, plan: &Levels) {
        if !self.declare_shortage(
            player,
            plan,
            [self.edition.houses_taken(self.position, plan), 0],
            true,
        ) {
            self.sell(player, plan);
        }
    }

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
        self.position.pending = Some(Pending::Shortage(Shortage {
            wishes: *plan,
            rivals: Players::of(rivals),
            player,
            sells,
        }));
        self.tell(Event::Shortage { player, building, rivals });
        true
    }

    pub(super) fn hear_wishes(&mut self, orders: &Submissions<Order>) {
        for (player, order) in orders.iter().filter(|(_, order)| order.is_deal()) {
            self.deal(&Question::Shortage, player, order);
        }
        if let Some(Pending::Shortage(shortage)) = &mut self.position.pending {
            shortage.rivals = Players::NONE;
        }
    }

    /// Sells one building, or opens an auction for it, or else closes the shortage.
    pub(super) fn serve_wishes(&mut self, shortage: Shortage) {
        let (edition, position) = (self.edition, &*self.position);
        let sellers = shortage.seller().map(|seller| position.deeds(seller)).unwrap_or_default();
        let demand = edition.needs(position, &shortage.wishes.on(edition.streets() - sellers));
        for (building, demand) in BUILDINGS.into_iter().zip(demand) {
            let wishes = position.playing().iter().filter_map(|player| {
                Some((player, edition.next_wish(position, player, building)?))
            });
            let claimants: Seats = wishes.clone().map(|(player, _)| player).collect();
            let stock = edition.in_bank(position, building);
            let Some(first) = claimants.round_from(position.mover).filter(|_| stock > 0) else {
                continue;
            };
            // One player alone buys the rest at the list price.
            return match wishes.map(|(_, lot)| edition.house_cost(lot)).min() {
                Some(price) if demand > stock && claimants.single().is_none() => {
                    self.open_auction(Lot::Building(building), price, claimants)
                }
                _ => self.grant_wish(first, building, None),
            };
        }
        let sale = shortage.wishes.on(sellers);
        match shortage
            .seller()
            .filter(|&seller| edition.check_sale(position, seller, &sale).is_ok())
        {
            Some(seller) => {
                self.drop_wishes(edition.streets() - sellers);
                self.position.pending = None;
                self.sell(seller, &sale);
            }
            None => self.drop_shortage(),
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

    /// Those who would not pay the opening price want no more on the groups that they named.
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
                self.tell(Event::Lapsed { player, square });
            }
        }
    }
}
