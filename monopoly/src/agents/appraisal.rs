//! What deeds are worth to a player, by rule of thumb. Values are in whole units of money, and may
//! be negative.

use crate::edition::Options;
use crate::{Bundle, Edition, Money, Offer, Player, Position, Square, Squares};

/// Rents climb most steeply up to this many houses.
pub(super) const TARGET_HOUSES: u8 = 3;
/// How much of the partner's gain in groups counts against a trade, in tenths.
const RIVAL_WEIGHT: i64 = 6;
/// What a mortgaged deed is worth, in tenths of its price.
const MORTGAGED_WORTH: i64 = 4;

#[derive(Clone, Copy)]
pub(super) struct Appraiser<'a> {
    pub edition: &'a Edition,
    pub position: &'a Position,
}

#[inline]
pub(super) fn whole(sum: Money) -> i64 {
    sum.whole().into()
}

#[inline]
pub(super) fn money(sum: i64) -> Money {
    Money::new(sum.clamp(0, u32::MAX.into()) as u32)
}

/// How many quarters of a [group's bonus](Appraiser::group_bonus) these deeds earn.
#[inline]
fn quarters_earned(group: Squares, deeds: Squares) -> i64 {
    match (group - deeds, group & deeds) {
        (Squares::NONE, _) => 4,
        (missing, own) => i64::from(!missing.has_several() && own.has_several()),
    }
}

impl Appraiser<'_> {
    /// What holding `deeds` of a colour group is worth beyond their price: for the whole group, half
    /// its rents with three houses. Lacking one street of three or more, a quarter of that.
    #[inline]
    pub fn group_bonus(self, group: Squares, deeds: Squares) -> i64 {
        quarters_earned(group, deeds) * self.quarter_bonus(group)
    }

    #[inline]
    fn quarter_bonus(self, group: Squares) -> i64 {
        let rent = group.first().map_or(0, |lot| whole(self.target_rent(lot)));
        rent * group.iter().count() as i64 / 8
    }

    #[inline]
    pub fn target_rent(self, lot: Square) -> Money {
        self.edition.rents(lot)[usize::from(TARGET_HOUSES)]
    }

    /// How the bonuses of two players' groups change if they swap these deeds.
    #[inline]
    fn bonus_changes(self, players: [Player; 2], moved: Squares) -> [i64; 2] {
        let mut changes = [0, 0];
        for (_, group) in self.edition.each_group(moved & self.edition.streets()) {
            let change = |deeds: Squares| {
                quarters_earned(group, deeds.toggled(moved)) - quarters_earned(group, deeds)
            };
            let first = change(self.position.deeds(players[0]));
            let second = change(self.position.deeds(players[1]));
            if first != 0 || second != 0 {
                let quarter = self.quarter_bonus(group);
                changes = [changes[0] + quarter * first, changes[1] + quarter * second];
            }
        }
        changes
    }

    /// The price of these deeds, less what it would cost to lift their mortgages.
    #[inline]
    fn equity(self, deeds: Squares) -> i64 {
        let mut sum = 0;
        for square in deeds.iter() {
            let tenths =
                if self.position.mortgaged.contains(square) { MORTGAGED_WORTH } else { 10 };
            sum += whole(self.edition.price(square)) * tenths;
        }
        sum / 10
    }

    /// What a swap of deeds is worth to each side, before any cash.
    #[inline]
    pub fn swap_values(
        self,
        player: Player,
        partner: Player,
        gives: Squares,
        gets: Squares,
    ) -> [i64; 2] {
        self.with_equity(self.group_gains([player, partner], gives | gets), gives, gets)
    }

    /// What a swap does for each side's groups. The sum is what the two gain together.
    #[inline]
    pub fn group_gains(self, players: [Player; 2], moved: Squares) -> [i64; 2] {
        let [mine, theirs] = self.bonus_changes(players, moved);
        [mine - theirs.max(0) * RIVAL_WEIGHT / 10, theirs - mine.max(0) * RIVAL_WEIGHT / 10]
    }

    #[inline]
    pub fn with_equity(self, [mine, theirs]: [i64; 2], gives: Squares, gets: Squares) -> [i64; 2] {
        let equity = self.equity(gets) - self.equity(gives);
        [mine + equity, theirs - equity]
    }

    /// What accepting an offer is worth to the player who is asked.
    pub fn offer_value(self, from: Player, offer: &Offer) -> i64 {
        let cash_and_cards = |bundle: &Bundle| {
            whole(bundle.cash + self.edition.options().fine * bundle.cards.iter().count() as u32)
        };
        let [_, swap] = self.swap_values(from, offer.to, offer.give.deeds, offer.take.deeds);
        swap + cash_and_cards(&offer.give) - cash_and_cards(&offer.take)
    }

    /// The most that a player should pay the bank for a property, to have it and to keep it from others.
    pub fn highest_price(self, player: Player, square: Square) -> Money {
        let Appraiser { edition, position } = self;
        let group = edition.group(square) & edition.streets();
        let gain =
            |deeds: Squares| quarters_earned(group, deeds | square) - quarters_earned(group, deeds);
        let deeds = position.deeds(player);
        let rival = (group - square - deeds).last().and_then(|lot| position.owner(lot));
        match 2 * gain(deeds) + rival.map_or(0, |rival| gain(position.deeds(rival))) {
            0 => edition.price(square),
            stake => edition.price(square) + money(stake * self.quarter_bonus(group) / 4),
        }
    }

    /// The cash to keep in hand: what is about to be paid, and more once others have built.
    #[inline]
    pub fn reserve(self, player: Player) -> Money {
        let Options { salary, sudden_death, .. } = *self.edition.options();
        let is_dangerous = sudden_death || self.others_have_built(player);
        self.debt_of(player) + if is_dangerous { salary } else { salary.half() }
    }

    #[inline]
    pub fn others_have_built(self, player: Player) -> bool {
        !self.position.deeds(player).is_superset(self.position.levels.lots())
    }

    #[inline]
    pub fn debt_of(self, player: Player) -> Money {
        match self.position.debt {
            Some(debt) if debt.debtor == player => debt.amount,
            _ => Money::ZERO,
        }
    }

    /// A player's unmortgaged deeds outside its whole groups.
    #[inline]
    pub fn spare_deeds(self, player: Player, own_groups: Squares) -> Squares {
        let deeds = self.position.deeds(player);
        let built = self.edition.groups_of(self.position.levels.lots() & deeds);
        deeds - own_groups - self.position.mortgaged - built
    }

    /// The first of these deeds that raise a sum, if they can.
    #[inline]
    pub fn mortgages_to_raise(self, deeds: Squares, mut sum: Money) -> Option<Squares> {
        let mut deeds = deeds.iter();
        let mut to_mortgage = Squares::NONE;
        while sum > Money::ZERO {
            let square = deeds.next()?;
            to_mortgage |= square;
            sum -= self.edition.price(square).half();
        }
        Some(to_mortgage)
    }
}
