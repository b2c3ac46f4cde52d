//! How the greedy player builds, lifts and trades.

use super::appraisal::{Appraiser, money, whole};
use crate::board::MOST_PLAYERS;
use crate::edition::BuildWhen;
use crate::{Building, Bundle, Levels, Money, Offer, Order, Player, Square, Squares};

/// Rents climb most steeply up to this many houses.
const SWEET_SPOT: u8 = 3;

/// A trade that completes or nearly completes a group, before its price is set.
#[derive(Clone, Copy)]
pub(super) struct Swap {
    pub partner: Player,
    pub gives: Squares,
    pub gets: Squares,
}

/// Who had what of the colours that a player shares, when it last looked for a trade, and the cash
/// that it then lacked for one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Survey {
    shares: [Squares; MOST_PLAYERS],
    wanted: Money,
}

impl Appraiser<'_> {
    /// The next deal, if there is one, and then a wait for the cash that another would need.
    #[inline(never)]
    pub fn deal(
        self,
        player: Player,
        reserve: Money,
        survey: &mut Survey,
        mut give: impl FnMut(Order),
    ) {
        let (edition, position) = (self.edition, self.position);
        let (cash, deeds) = (position.cash(player), position.deeds(player));
        let (own_groups, shared) = (position.whole_groups(player), self.shared(player));
        let shares = position.deeds.map(|deeds| deeds & shared);
        // An offer is not made again until something has changed.
        if cash >= survey.wanted || survey.shares != shares {
            *survey = Survey { shares, wanted: Money::MAX };
            match if shared.is_empty() {
                Order::Wait(Money::MAX)
            } else {
                self.best_offer(player, shared, reserve)
            } {
                Order::Wait(cash) => survey.wanted = cash,
                offer => return give(offer),
            }
        }
        let Some(mut wanted) = self.develop(player, own_groups, reserve, &mut give) else { return };
        if let Some(square) = (deeds & position.mortgaged())
            .last()
            .filter(|_| wanted.min(survey.wanted) == Money::MAX)
        {
            wanted = edition.lifting_cost(position, square.into()) + reserve * 4;
            if cash >= wanted {
                return give(Order::Lift(square.into()));
            }
        }
        give(Order::Wait(wanted.min(survey.wanted)));
    }

    /// Lifts or builds on whole groups, mortgaging spare deeds to reach three houses. Returns the
    /// cash that the next step needs, unless the player is to be asked again at once.
    #[inline]
    pub fn develop(
        self,
        player: Player,
        own_groups: Squares,
        reserve: Money,
        mut give: impl FnMut(Order),
    ) -> Option<Money> {
        let (edition, position) = (self.edition, self.position);
        let Some((lot, level)) = self.best_site(own_groups) else { return Some(Money::MAX) };
        let (encumbered, house) =
            (edition.group(lot) & position.mortgaged(), edition.house_cost(lot));
        let price =
            if encumbered.is_empty() { house } else { edition.lifting_cost(position, encumbered) };
        let mut cash = position.cash(player);
        if cash < reserve + price {
            let spare =
                if level < SWEET_SPOT { self.spare(player, own_groups) } else { Squares::NONE };
            let credit = edition.total_price(spare).half();
            if cash + credit < reserve + price {
                return Some(reserve + price - credit);
            }
            let wanted = price + house * (u32::from(SWEET_SPOT - level) * 2);
            let pledged = self.pledge(spare, reserve + wanted - cash).unwrap_or(spare);
            cash += edition.total_price(pledged).half();
            give(Order::Mortgage(pledged));
        }
        if !encumbered.is_empty() {
            give(Order::Lift(encumbered));
            return None;
        }
        match self.build_on(player, lot, cash - reserve) {
            Some(plan) => give(Order::Build(plan)),
            None => return Some(Money::ZERO),
        }
        Some(reserve + house)
    }

    /// The lot to build on next, with its level: in a group that is begun before one that is not, and
    /// up to three houses before any more.
    #[inline]
    fn best_site(self, own_groups: Squares) -> Option<(Square, u8)> {
        let (edition, position) = (self.edition, self.position);
        let (levels, hotel) = (position.levels(), edition.hotel_level());
        let open = own_groups - levels.above(hotel - 1);
        if open.is_empty() {
            return None;
        }
        let ripe = open & levels.above(hotel - 2);
        let waiting = ripe & edition.groups_of(open - ripe);
        let in_stock = |lots, building| {
            if edition.in_bank(position, building) > 0 { lots } else { Squares::NONE }
        };
        let sites =
            in_stock(open - ripe, Building::House) | in_stock(ripe - waiting, Building::Hotel);
        let narrow =
            |lots: Squares, to: Squares| if lots.intersects(to) { lots & to } else { lots };
        let sites = narrow(sites, sites - levels.above(SWEET_SPOT - 1));
        let mut groups = edition
            .each_group(sites)
            .map(|(first, group)| (group, edition.rents(first)[3], edition.house_cost(first)));
        let first = groups.next()?;
        let rank = |&(group, rent, cost): &(Squares, Money, Money)| {
            (levels.lots().intersects(group), (rent * 4).buys(cost))
        };
        let (group, ..) = groups
            .fold(first, |best, other| if rank(&other) >= rank(&best) { other } else { best });
        levels.lowest(group).last().map(|lot| (lot, levels.get(lot)))
    }

    /// As much on one lot's group as a budget buys, up to the next of three houses, four, and hotels.
    pub fn build_on(self, player: Player, lot: Square, budget: Money) -> Option<Levels> {
        let (edition, position) = (self.edition, self.position);
        let (group, hotel, level) =
            (edition.group(lot), edition.hotel_level(), position.levels().get(lot));
        if edition.options().build_when != BuildWhen::AnyTime
            && !edition.sites(position, player).contains(lot)
        {
            return None;
        }
        let goal = (level + 1).max(SWEET_SPOT.min(hotel - 1));
        let stock = edition
            .in_bank(position, if goal == hotel { Building::Hotel } else { Building::House });
        let (mut left, mut plan) = (budget.buys(edition.house_cost(lot)).min(stock), Levels::NONE);
        for floor in level..goal {
            let mut lots = group - position.levels().above(floor);
            let mut storey = Squares::NONE;
            while let Some(next) = lots.last().filter(|_| left > 0) {
                (lots, storey, left) = (lots - next, storey | next, left - 1);
            }
            plan = plan.plus(&Levels::one(storey));
        }
        Some(plan).filter(|plan| *plan != Levels::NONE)
    }

    /// What to ask for when buildings are running short.
    pub fn claim(self, player: Player) -> Order {
        let site = self.best_site(self.edition.sites(self.position, player) & self.position.whole);
        let budget = self.position.cash(player) - self.reserve(player);
        site.and_then(|(lot, _)| self.build_on(player, lot, budget))
            .map_or(Order::Pass, Order::Build)
    }

    /// The most profitable offer that a greedy partner would take, or else a wait for the cash.
    #[inline(never)]
    fn best_offer(self, player: Player, shared: Squares, reserve: Money) -> Order {
        let (mut best, mut profit, mut wanted) = (None, 0, Money::MAX);
        self.for_each_swap(player, shared, |swap| {
            let prospects = self.prospects([player, swap.partner], swap.gives | swap.gets);
            if prospects[0] + prospects[1] <= profit + 2 {
                return;
            }
            let [mine, theirs] = self.with_equity(prospects, swap.gives, swap.gets);
            // The partner gets a third of what the two gain together.
            let price = (mine + theirs) / 3 + 1 - theirs;
            // A group is of no use without cash to build on it.
            let outlay = money(price)
                + self.edition.transfer_interest(self.position, swap.gets)
                + reserve * 2;
            if self.position.cash(player) < outlay {
                return wanted = wanted.min(outlay);
            }
            let offer = self.priced(swap, price);
            if mine + whole(offer.take.cash) > whole(offer.give.cash)
                && self.is_tradable(player, &offer)
            {
                (best, profit) = (Some(offer), mine + theirs);
            }
        });
        best.map_or(Order::Wait(wanted), Order::Offer)
    }

    fn is_tradable(self, player: Player, offer: &Offer) -> bool {
        self.position.deals[player.index()] < 100
            && self.edition.may_deal(self.position, offer.to)
            && self.edition.check_exchange(self.position, player, offer).is_ok()
    }

    /// A swap for which the partner gets `price`, or pays as much of a negative one as it has.
    pub fn priced(self, Swap { partner, gives, gets }: Swap, price: i64) -> Offer {
        let means =
            self.position.cash(partner) - self.edition.transfer_interest(self.position, gives);
        Offer::new(
            partner,
            Bundle::new(money(price), gives),
            Bundle::new(money(-price).min(means), gets),
        )
    }

    /// The colours that are sold out, and that a player shares with others.
    #[inline]
    pub fn shared(self, player: Player) -> Squares {
        let (edition, position, owned) = (self.edition, self.position, self.position.owned());
        let parts =
            edition.each_group((position.deeds(player) & edition.streets()) - position.whole);
        parts.map(|(_, group)| group).filter(|&group| owned.is_superset(group)).collect()
    }

    /// For each colour that the player shares: another's share of it, for
    /// cash, or for what that partner needs of another colour.
    #[inline]
    pub fn for_each_swap(self, player: Player, shared: Squares, mut visit: impl FnMut(Swap)) {
        let (edition, position) = (self.edition, self.position);
        let mine = position.deeds(player);
        for (_, group) in edition.each_group(shared) {
            let Some(partner) = (group - mine).last().and_then(|lot| position.owner(lot)) else {
                continue;
            };
            let theirs = position.deeds(partner);
            let gets = theirs & group;
            visit(Swap { partner, gives: Squares::NONE, gets });
            if (mine | theirs).is_superset(group) {
                let wanted = edition
                    .each_group((shared & theirs) - group)
                    .filter(|&(_, other)| (mine | theirs).is_superset(other));
                wanted.for_each(|(_, other)| visit(Swap { partner, gives: mine & other, gets }));
            }
        }
    }
}
