//! Houses and hotels.

use boardjudge_kernel::Observer;

use super::mortgage::check_owned;
use super::validation::check_cash;
use super::{Checked, Play};
use crate::edition::BuildWhen;
use crate::position::Bargain;
use crate::{Building, Edition, Event, Levels, Money, Player, Position, Refusal, Square, Squares};

impl Edition {
    /// How many houses or hotels the bank has.
    #[inline]
    pub fn in_bank(&self, position: &Position, building: Building) -> u32 {
        let options = self.options();
        match building {
            _ if options.unlimited_buildings => u32::MAX,
            Building::House => options.houses.saturating_sub(position.houses).into(),
            Building::Hotel => options.hotels.saturating_sub(position.hotels).into(),
        }
    }

    /// The level of a lot with a hotel: 5, but in the short game 4.
    #[inline]
    pub fn hotel_level(&self) -> u8 {
        self.options().hotel()
    }

    #[inline]
    pub(crate) fn building_cost(&self, levels: &Levels) -> Money {
        levels.weighted_sum(|lot| self.house_cost(lot))
    }

    /// What the bank would pay for all the buildings on these lots.
    pub(super) fn resale_value(&self, position: &Position, lots: Squares) -> Money {
        let discount = |won: Bargain| self.house_cost(won.lot).half() - won.price.half();
        let discounts: Money = position.bargains.on(lots).map(discount).sum();
        position.levels.on(lots).weighted_sum(|lot| self.house_cost(lot).half()) - discounts
    }

    /// The streets on which a player may build, given the cash and the buildings.
    #[inline]
    pub(crate) fn sites(&self, position: &Position, player: Player) -> Squares {
        let deeds = position.deeds(player);
        let streets = if self.options().build_without_group {
            deeds & self.streets()
        } else {
            position.complete_groups_of(player)
        };
        (streets - self.groups_of(streets & position.mortgaged))
            & self.sites_allowed_now(position, player)
    }

    #[inline]
    pub(crate) fn sites_allowed_now(&self, position: &Position, player: Player) -> Squares {
        match self.options().build_when {
            BuildWhen::OwnTurn if player != position.mover => Squares::NONE,
            BuildWhen::WhereLanded => self.group(position.square(player)),
            BuildWhen::OwnTurn | BuildWhen::AnyTime => self.streets(),
        }
    }

    /// In a shortage, the plan is checked together with what the player has asked for already.
    pub(super) fn check_build(
        &self,
        position: &Position,
        player: Player,
        plan: &Levels,
    ) -> Checked {
        let mut plan = *plan;
        if let Some(shortage) = position.shortage() {
            plan = plan.plus(&shortage.wishes.on(position.deeds(player)));
        }
        self.check_site(position, player, &plan)?;
        if let Some(square) = (plan.lots() - self.sites_allowed_now(position, player)).first() {
            if self.options().build_when == BuildWhen::OwnTurn {
                return Err(Refusal::NotOwnTurn);
            }
            return Err(Refusal::NotLandedThere { square });
        }
        check_cash(position, player, self.building_cost(&plan))?;
        let [mut houses, hotels] = self.buildings_needed(position, &plan);
        if !self.options().hotels_need_houses {
            houses = houses.saturating_sub(hotels * u32::from(self.options().houses_per_hotel));
        }
        self.check_stock(position, Building::House, houses)?;
        self.check_stock(position, Building::Hotel, hotels)
    }

    /// Whether the lots can take the plan: a whole group with no mortgage, built evenly.
    #[inline(always)]
    pub(crate) fn check_site(&self, position: &Position, player: Player, plan: &Levels) -> Checked {
        self.check_streets(position, player, plan.lots())?;
        for (lot, _) in self.each_group(plan.lots()) {
            self.check_group(position, player, lot)?;
        }
        let after = position.levels.plus(plan);
        if let Some(square) = after.above(self.hotel_level()).first() {
            let room = self.hotel_level() - position.levels.get(square);
            return Err(Refusal::LotFull { square, room });
        }
        self.check_even(position, player, plan, &after, true)
    }

    /// Breaking up a hotel takes houses from the bank. If they are not there, the owner must sell
    /// further down.
    pub(super) fn check_sale(&self, position: &Position, player: Player, plan: &Levels) -> Checked {
        self.check_streets(position, player, plan.lots())?;
        let mut after = position.levels;
        for (square, levels) in plan.iter() {
            if self.options().loose_lots {
                self.check_group(position, player, square)?;
            }
            let level = after.get(square);
            if level < levels {
                return Err(Refusal::TooFewBuildings { square, level });
            }
            after.set(square, level - levels);
        }
        self.check_even(position, player, plan, &after, false)?;
        self.check_stock(position, Building::House, self.houses_taken(position, plan))
    }

    fn check_streets(&self, position: &Position, player: Player, lots: Squares) -> Checked {
        match (lots - self.streets()).first() {
            Some(square) => Err(Refusal::NotAStreet { square }),
            None => check_owned(position, player, lots),
        }
    }

    #[inline]
    fn check_group(&self, position: &Position, player: Player, lot: Square) -> Checked {
        let group = self.group(lot);
        let deeds = position.deeds(player);
        match ((group - deeds).first(), (group & deeds & position.mortgaged).first()) {
            (Some(missing), _) if !self.options().build_without_group => {
                Err(Refusal::GroupIncomplete { missing })
            }
            (_, Some(square)) => Err(Refusal::GroupMortgaged { square }),
            _ => Ok(()),
        }
    }

    /// Each lot that changes must end within one level of those that lag behind it.
    #[inline(always)]
    fn check_even(
        &self,
        position: &Position,
        player: Player,
        plan: &Levels,
        after: &Levels,
        builds: bool,
    ) -> Checked {
        if !self.options().even_building {
            return Ok(());
        }
        for (first, group) in self.each_group(plan.lots()) {
            let changed = group & plan.lots();
            let own = group & position.deeds(player);
            let ahead = if builds { after.highest(changed) } else { after.lowest(changed) };
            let behind = if builds { after.lowest(own) } else { after.highest(own) };
            if ahead.intersects(behind) {
                continue;
            }
            let square = ahead.first().unwrap_or(first);
            let other = behind.first().unwrap_or(first);
            let level = after.get(square);
            let other_level = after.get(other);
            if level.abs_diff(other_level) > 1 {
                return Err(Refusal::Uneven { square, level, other, other_level });
            }
        }
        Ok(())
    }

    #[inline]
    fn check_stock(&self, position: &Position, building: Building, needs: u32) -> Checked {
        let has = self.in_bank(position, building);
        if needs <= has { Ok(()) } else { Err(Refusal::BankShort { building, needs, has }) }
    }

    /// The houses and the hotels that go up under a plan, before any house is handed back.
    #[inline]
    pub(super) fn buildings_needed(&self, position: &Position, plan: &Levels) -> [u32; 2] {
        let with_hotel = position.levels.plus(plan).above(self.options().houses_per_hotel);
        let hotels = (with_hotel & plan.lots()).iter().count() as u32;
        [plan.weighted_sum(|_| 1) - hotels, hotels]
    }

    /// How many more houses stand after a sale than before it.
    pub(super) fn houses_taken(&self, position: &Position, sale: &Levels) -> u32 {
        let houses = |(lot, sold): (Square, u8)| {
            let level = position.levels.get(lot);
            i32::from(level.saturating_sub(sold)) - i32::from(self.houses_at(level))
        };
        sale.iter().map(houses).sum::<i32>().max(0).unsigned_abs()
    }

    /// The least that can be sold on these lots of one group, evenly and with the houses in the bank.
    pub(crate) fn smallest_sale(&self, position: &Position, lots: Squares) -> Levels {
        match position.levels.highest(lots & position.levels.lots()).first() {
            Some(lot) if position.levels.get(lot) != self.hotel_level() => Levels::one(lot),
            _ => self.extend_sale(position, lots, Levels::NONE),
        }
    }

    /// Adds one level to a sale, and then more, evenly, until the bank has the houses that would be
    /// left standing.
    pub(crate) fn extend_sale(
        &self,
        position: &Position,
        lots: Squares,
        mut sale: Levels,
    ) -> Levels {
        let mut after = position.levels;
        for (lot, levels) in sale.iter() {
            after.set(lot, after.get(lot).saturating_sub(levels));
        }
        while let Some(lot) = after.highest(lots & after.lots()).first() {
            after.set(lot, after.get(lot) - 1);
            sale.add(lot, 1);
            if self.houses_taken(position, &sale) <= self.in_bank(position, Building::House) {
                break;
            }
        }
        sale
    }

    /// A hotel sends its lot's houses back to the bank.
    #[inline]
    fn houses_at(&self, level: u8) -> u8 {
        if level == self.hotel_level() { 0 } else { level }
    }

    #[inline]
    pub(crate) fn set_level(&self, position: &mut Position, lot: Square, level: u8) {
        let old = position.levels.get(lot);
        let hotel = self.hotel_level();
        position.houses = position.houses - self.houses_at(old) + self.houses_at(level);
        position.hotels = position.hotels - u8::from(old == hotel) + u8::from(level == hotel);
        position.levels.set(lot, level);
    }
}

impl<O: Observer<Edition>> Play<'_, O> {
    #[inline]
    pub(super) fn build(&mut self, player: Player, square: Square, levels: u8, cost: Money) {
        let level = self.position.levels.get(square) + levels;
        self.edition.set_level(self.position, square, level);
        *self.cash(player) -= cost;
        self.emit(Event::Built { player, square, levels, level, cost });
    }

    /// The same as [`build`](Self::build) on each lot of a plan, but at once and with no events.
    /// `houses` and `hotels` are those that it [needs](Edition::buildings_needed).
    #[inline]
    pub(super) fn build_all(&mut self, player: Player, plan: &Levels, [houses, hotels]: [u32; 2]) {
        let returned = hotels * u32::from(self.options.houses_per_hotel);
        self.position.houses = (u32::from(self.position.houses) + houses - returned) as u8;
        self.position.hotels += hotels as u8;
        self.position.levels = self.position.levels.plus(plan);
        let cost = self.edition.building_cost(plan);
        *self.cash(player) -= cost;
    }

    /// The bank pays half of each level's printed cost, or half of the price paid if that was less.
    /// The houses of a group are all alike, so one that was bought below cost is sold first.
    pub(super) fn sell(&mut self, player: Player, plan: &Levels) {
        for (square, levels) in plan.iter() {
            let refund = if self.position.bargains.is_empty() {
                self.edition.house_cost(square).half() * levels.into()
            } else {
                self.refund_with_bargains(player, square, levels)
            };
            let level = self.position.levels.get(square) - levels;
            self.edition.set_level(self.position, square, level);
            *self.cash(player) += refund;
            self.emit(Event::Sold { player, square, levels, level, refund });
        }
    }

    /// What the bank pays for levels of a lot, whose bargains are then forgotten.
    #[cold]
    fn refund_with_bargains(&mut self, player: Player, lot: Square, levels: u8) -> Money {
        let group = self.edition.group(lot) & self.position.deeds(player);
        let mut refund = Money::ZERO;
        for _ in 0..levels {
            let bargain = self.position.bargains.take(lot, group);
            refund += bargain.map_or(self.edition.house_cost(lot), |bargain| bargain.price).half();
        }
        refund
    }
}
