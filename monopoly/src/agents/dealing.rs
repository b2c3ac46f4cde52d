//! How the greedy player builds, lifts and trades.

use super::appraisal::{Appraiser, TARGET_HOUSES, money, whole};
use crate::board::MOST_PLAYERS;
use crate::edition::BuildWhen;
use crate::{Building, Bundle, Levels, Money, Offer, Order, Player, Square, Squares};

/// No offer is made once this much of the dealing allowance is used.
const DEALS_FOR_OFFERS: u8 = 100;

/// A trade that completes or nearly completes a group, before its price is set.
#[derive(Clone, Copy)]
pub(super) struct Swap {
    pub partner: Player,
    pub gives: Squares,
    pub gets: Squares,
}

/// What a player saw when it last looked for a trade.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TradeMemo {
    /// Each player's part of the colour groups that this one shares.
    shares: [Squares; MOST_PLAYERS],
    /// The cash with which it could make an offer.
    wanted: Money,
}

impl Appraiser<'_> {
    /// The next deal, if there is one, and then a wait for the cash that another would need.
    #[inline(never)]
    pub fn deal(
        self,
        player: Player,
        reserve: Money,
        memo: &mut TradeMemo,
        mut submit: impl FnMut(Order),
    ) {
        let Appraiser { edition, position } = self;
        let cash = position.cash(player);
        let shared = self.shared_groups(player);
        let shares = position.deeds.map(|deeds| deeds & shared);
        // An offer is not made again until something has changed.
        if cash >= memo.wanted || memo.shares != shares {
            *memo = TradeMemo { shares, wanted: Money::MAX };
            if !shared.is_empty() {
                match self.best_offer(player, shared, reserve) {
                    Ok(offer) => return submit(Order::Offer(offer)),
                    Err(wanted) => memo.wanted = wanted,
                }
            }
        }
        let Some(mut wanted) = self.develop(player, reserve, &mut submit) else { return };
        // With nothing else to save for, it lifts its other mortgages.
        if wanted.min(memo.wanted) == Money::MAX
            && let Some(square) = (position.deeds(player) & position.mortgaged).last()
        {
            wanted = edition.lifting_cost(position, square.into()) + reserve * 4;
            if cash >= wanted {
                return submit(Order::Lift(square.into()));
            }
        }
        submit(Order::Wait(wanted.min(memo.wanted)));
    }

    /// Lifts or builds on whole groups, mortgaging spare deeds to reach three houses. Returns the
    /// cash that the next step needs, unless the player is to be asked again at once.
    #[inline]
    pub fn develop(
        self,
        player: Player,
        reserve: Money,
        mut submit: impl FnMut(Order),
    ) -> Option<Money> {
        let Appraiser { edition, position } = self;
        let own_groups = position.complete_groups_of(player);
        let Some((lot, level)) = self.best_site(own_groups) else { return Some(Money::MAX) };
        let mortgaged = edition.group(lot) & position.mortgaged;
        let house = edition.house_cost(lot);
        let price =
            if mortgaged.is_empty() { house } else { edition.lifting_cost(position, mortgaged) };
        let mut cash = position.cash(player);
        if cash < reserve + price {
            let spare = if level < TARGET_HOUSES {
                self.spare_deeds(player, own_groups)
            } else {
                Squares::NONE
            };
            let credit = edition.total_price(spare).half();
            if cash + credit < reserve + price {
                return Some(reserve + price - credit);
            }
            let wanted = price + house * (u32::from(TARGET_HOUSES - level) * 2);
            let to_mortgage =
                self.mortgages_to_raise(spare, reserve + wanted - cash).unwrap_or(spare);
            cash += edition.total_price(to_mortgage).half();
            submit(Order::Mortgage(to_mortgage));
        }
        if !mortgaged.is_empty() {
            submit(Order::Lift(mortgaged));
            return None;
        }
        match self.build_on(player, lot, cash - reserve) {
            Some(plan) => submit(Order::Build(plan)),
            None => return Some(Money::ZERO),
        }
        Some(reserve + house)
    }

    /// The lot to build on next, with its level: in a group that is begun before one that is not, and
    /// up to three houses before any more.
    #[inline]
    fn best_site(self, own_groups: Squares) -> Option<(Square, u8)> {
        let Appraiser { edition, position } = self;
        let levels = position.levels();
        let hotel = edition.hotel_level();
        let open = own_groups - levels.above(hotel - 1);
        if open.is_empty() {
            return None;
        }
        let needs_hotel = open & levels.above(hotel - 2);
        let needs_house = open - needs_hotel;
        let in_stock = |lots, building| {
            if edition.in_bank(position, building) > 0 { lots } else { Squares::NONE }
        };
        let sites = in_stock(needs_house, Building::House)
            | in_stock(needs_hotel - edition.groups_of(needs_house), Building::Hotel);
        let sites = sites.prefer(sites - levels.above(TARGET_HOUSES - 1));
        let rank = |(lot, group): (Square, Squares)| {
            let rent_for_cost = (self.target_rent(lot) * 4).buys(edition.house_cost(lot));
            (levels.lots().intersects(group), rent_for_cost)
        };
        let mut groups = edition.each_group(sites);
        let mut best = groups.next()?;
        for other in groups {
            if rank(other) >= rank(best) {
                best = other;
            }
        }
        levels.lowest(best.1).last().map(|lot| (lot, levels.get(lot)))
    }

    /// As much on one lot's group as a budget buys, up to the next of three houses, four, and hotels.
    pub fn build_on(self, player: Player, lot: Square, budget: Money) -> Option<Levels> {
        let Appraiser { edition, position } = self;
        let hotel = edition.hotel_level();
        let level = position.levels.get(lot);
        if edition.options().build_when != BuildWhen::AnyTime
            && !edition.sites(position, player).contains(lot)
        {
            return None;
        }
        let goal = (level + 1).max(TARGET_HOUSES.min(hotel - 1));
        let building = if goal == hotel { Building::Hotel } else { Building::House };
        let mut left =
            budget.buys(edition.house_cost(lot)).min(edition.in_bank(position, building));
        let mut plan = Levels::NONE;
        for floor in level..goal {
            let lots = edition.group(lot) - position.levels.above(floor);
            let mut raised = Squares::NONE;
            while left > 0
                && let Some(next) = (lots - raised).last()
            {
                raised |= next;
                left -= 1;
            }
            plan = plan.plus(&Levels::one(raised));
        }
        (plan != Levels::NONE).then_some(plan)
    }

    /// What to ask for when buildings are running short.
    pub fn shortage_order(self, player: Player) -> Order {
        let site = self
            .best_site(self.edition.sites(self.position, player) & self.position.complete_groups);
        let budget = self.position.cash(player) - self.reserve(player);
        site.and_then(|(lot, _)| self.build_on(player, lot, budget))
            .map_or(Order::Pass, Order::Build)
    }

    /// The most profitable offer that a greedy partner would take. The error is the cash with which
    /// one could be made.
    #[inline(never)]
    fn best_offer(self, player: Player, shared: Squares, reserve: Money) -> Result<Offer, Money> {
        let mut best = None;
        let mut profit = 0;
        let mut wanted = Money::MAX;
        self.for_each_swap(player, shared, |swap| {
            let gains = self.group_gains([player, swap.partner], swap.gives | swap.gets);
            if gains[0] + gains[1] <= profit + 2 {
                return;
            }
            let [mine, theirs] = self.with_equity(gains, swap.gives, swap.gets);
            // The partner gets a third of what the two gain together.
            let price = (mine + theirs) / 3 + 1 - theirs;
            // A group is of no use without cash to build on it.
            let outlay = money(price)
                + self.edition.transfer_interest(self.position, swap.gets)
                + reserve * 2;
            if self.position.cash(player) < outlay {
                wanted = wanted.min(outlay);
                return;
            }
            let offer = self.offer_at(swap, price);
            if mine + whole(offer.take.cash) > whole(offer.give.cash)
                && self.is_tradable(player, &offer)
            {
                best = Some(offer);
                profit = mine + theirs;
            }
        });
        best.ok_or(wanted)
    }

    fn is_tradable(self, player: Player, offer: &Offer) -> bool {
        self.position.deals[player.index()] < DEALS_FOR_OFFERS
            && self.edition.may_deal(self.position, offer.to)
            && self.edition.check_exchange(self.position, player, offer).is_ok()
    }

    /// A swap for which the partner gets `price`, or pays as much of a negative one as it has.
    pub fn offer_at(self, Swap { partner, gives, gets }: Swap, price: i64) -> Offer {
        let means =
            self.position.cash(partner) - self.edition.transfer_interest(self.position, gives);
        let give = Bundle::new(money(price), gives);
        Offer::new(partner, give, Bundle::new(money(-price).min(means), gets))
    }

    /// The colours that are sold out, and that a player shares with others.
    #[inline]
    pub fn shared_groups(self, player: Player) -> Squares {
        let Appraiser { edition, position } = self;
        let owned = position.owned();
        let parts = edition
            .each_group((position.deeds(player) & edition.streets()) - position.complete_groups);
        parts.map(|(_, group)| group).filter(|&group| owned.is_superset(group)).collect()
    }

    /// Visits the swaps that would get the player another's part of a shared group: for cash, or for
    /// what that partner needs of another group.
    #[inline]
    pub fn for_each_swap(self, player: Player, shared: Squares, mut visit: impl FnMut(Swap)) {
        let Appraiser { edition, position } = self;
        let mine = position.deeds(player);
        for (_, group) in edition.each_group(shared) {
            let Some(partner) = (group - mine).last().and_then(|lot| position.owner(lot)) else {
                continue;
            };
            let theirs = position.deeds(partner);
            let gets = theirs & group;
            visit(Swap { partner, gives: Squares::NONE, gets });
            if (mine | theirs).is_superset(group) {
                for (_, other) in edition.each_group((shared & theirs) - group) {
                    if (mine | theirs).is_superset(other) {
                        visit(Swap { partner, gives: mine & other, gets });
                    }
                }
            }
        }
    }
}
