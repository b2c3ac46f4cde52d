//! How the greedy player builds, and lifts its mortgages.

use super::appraiser::Appraiser;
use crate::{Building, Levels, Money, Order, Square, Squares};

/// Rents climb most steeply up to this many houses.
const TARGET_HOUSES: u8 = 3;
/// How much cash beyond its reserve a player keeps when it lifts a spare deed's mortgage, in salaries.
const CASH_AFTER_LIFTING: f32 = 1.0;

/// How many houses a player saves up for. Building one at a time would gain little.
const HOUSES_AT_A_TIME: u32 = 2;

/// What comes after the orders that a player has just given.
pub(super) enum Next {
    /// It is to be asked again at once.
    AskAgain,
    /// Its next step needs this much cash.
    Save(Money),
    /// It has nothing to spend on.
    Done,
}

impl Appraiser<'_> {
    /// Whether the player has begun to build, and has a whole group that is short of three houses.
    #[inline]
    pub fn is_building(self) -> bool {
        let levels = self.position.levels();
        let groups = self.position.complete_groups_of(self.player);
        let unfinished = groups - levels.above(TARGET_HOUSES.min(self.edition.hotel_level()) - 1);
        levels.lots().intersects(groups)
            && !unfinished.is_empty()
            && self.edition.in_bank(self.position, Building::House) > 0
    }

    /// Lifts and builds on whole groups, mortgaging spare deeds to reach three houses.
    #[inline]
    pub fn develop(self, reserve: impl FnOnce() -> Money, mut submit: impl FnMut(Order)) -> Next {
        let Appraiser { edition, position, player } = self;
        let groups = position.complete_groups_of(player);
        let allowed = groups & edition.sites_allowed_now(position, player);
        let Some(site) = self.best_site(allowed) else {
            // If `build_when` bars a group for now, the player asks to be woken before each throw:
            // nothing else would tell it that it may build there.
            return if allowed == groups { Next::Done } else { Next::Save(Money::ZERO) };
        };
        let (lot, level) = site;
        let reserve = reserve();
        let mortgaged = edition.group(lot) & position.mortgaged;
        let house = edition.house_cost(lot);
        let price =
            if mortgaged.is_empty() { house } else { edition.lifting_cost(position, mortgaged) };
        let mut cash = self.cash();
        let spare = if level < TARGET_HOUSES { self.spare_deeds() } else { Squares::NONE };
        let goal = price + house * (u32::from(TARGET_HOUSES.saturating_sub(level)) * 2);
        let (to_mortgage, raised) = self.mortgages_for(spare, reserve + goal - cash);
        cash += raised;
        if cash < reserve + price {
            return Next::Save(reserve + price + house * (HOUSES_AT_A_TIME - 1) - raised);
        }
        if !to_mortgage.is_empty() {
            submit(Order::Mortgage(to_mortgage));
        }
        if !mortgaged.is_empty() {
            submit(Order::Lift(mortgaged));
            return Next::AskAgain;
        }
        if let Some(plan) = self.build_on(site, cash - reserve) {
            submit(Order::Build(plan));
        }
        Next::Save(reserve + house * HOUSES_AT_A_TIME)
    }

    /// Lifts the mortgages of spare deeds, as far as the player can well afford. Railroads and
    /// utilities go first, since they earn most.
    #[inline]
    pub fn lift_spare_deeds(self, mut submit: impl FnMut(Order)) -> Next {
        let Appraiser { edition, position, .. } = self;
        let mut mortgaged = self.deeds() & position.mortgaged;
        if mortgaged.is_empty() {
            return Next::Done;
        }
        let kept = self.reserve() + Money::rounded_down(CASH_AFTER_LIFTING * self.salary());
        let mut cash = self.cash();
        let mut lifted = Squares::NONE;
        let mut next = Next::Done;
        while let Some(square) = mortgaged.prefer(mortgaged - edition.streets()).last() {
            let cost = edition.lifting_cost(position, square.into());
            if cash < kept + cost {
                next = Next::Save(kept + cost);
                break;
            }
            cash -= cost;
            mortgaged -= square;
            lifted |= square;
        }
        if !lifted.is_empty() {
            submit(Order::Lift(lifted));
        }
        next
    }

    /// The lot to build on next, with its level: up to three houses before any more, in a group
    /// that is begun before one that is not, and then in the most profitable.
    #[inline(always)]
    fn best_site(self, own_groups: Squares) -> Option<(Square, u8)> {
        let Appraiser { edition, position, .. } = self;
        if own_groups.is_empty() {
            return None;
        }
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
        let mut sites = in_stock(needs_house, Building::House);
        sites = sites.prefer(sites - levels.above(TARGET_HOUSES - 1));
        if sites.is_empty() {
            sites = in_stock(needs_hotel - edition.groups_of(needs_house), Building::Hotel);
        }
        let mut group = edition.group(sites.first()?);
        if !group.is_superset(sites) {
            let sites = sites.prefer(edition.groups_of(levels.lots() & own_groups));
            group = edition.incomes().best_colours(sites).next()?;
        }
        levels.lowest(group).last().map(|lot| (lot, levels.get(lot)))
    }

    /// As much on one lot's group as a budget buys, up to the next of three houses, four, and hotels.
    #[inline(always)]
    fn build_on(self, (lot, level): (Square, u8), budget: Money) -> Option<Levels> {
        let Appraiser { edition, position, .. } = self;
        let hotel = edition.hotel_level();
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
            if left == 0 {
                break;
            }
        }
        (plan != Levels::NONE).then_some(plan)
    }

    /// What to ask for when buildings are running short.
    #[inline(never)]
    pub fn shortage_order(self) -> Order {
        let Appraiser { edition, position, player } = self;
        let site = self.best_site(edition.sites(position, player) & position.complete_groups);
        site.and_then(|site| self.build_on(site, self.cash() - self.debt() - self.reserve()))
            .map_or(Order::Pass, Order::Build)
    }
}
