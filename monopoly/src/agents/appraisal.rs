//! What deeds are worth to a player, by rule of thumb. Sums here are whole, and may be negative.

use crate::{Bundle, Edition, Money, Offer, Player, Position, Squares};

/// Of what a trade adds to the partner's groups, this many tenths count against it.
const ENVY: i64 = 6;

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

impl Appraiser<'_> {
    /// What holding `deeds` of a colour group is worth beyond their price: with all of it, half the
    /// rents of three houses, and a quarter of that with all but one of three or more.
    #[inline]
    pub fn promise(self, group: Squares, deeds: Squares) -> i64 {
        let (own, missing) = (group & deeds, group - deeds);
        let Some(last) = own.last() else { return 0 };
        let full = || whole(self.edition.rents(last)[3]) * group.iter().count() as i64 / 2;
        match missing.first() {
            None => full(),
            first if first == missing.last() && own.first() != Some(last) => full() / 4,
            _ => 0,
        }
    }

    /// How the promise of a player's groups changes if it gets some deeds and gives others.
    #[inline]
    fn change(self, player: Player, gets: Squares, gives: Squares) -> i64 {
        let before = self.position.deeds(player);
        let (after, mut left, mut change) =
            ((before | gets) - gives, (gets | gives) & self.edition.streets(), 0);
        while let Some(lot) = left.first() {
            let group = self.edition.group(lot);
            change += self.promise(group, after) - self.promise(group, before);
            left -= group;
        }
        change
    }

    /// Their price, less what it would cost to clear them.
    #[inline]
    fn equity(self, deeds: Squares) -> i64 {
        let mortgaged = whole(self.edition.total_price(deeds & self.position.mortgaged()));
        whole(self.edition.total_price(deeds)) - mortgaged * 6 / 10
    }

    /// What a swap of deeds is worth to each side, before any cash.
    #[inline]
    pub fn swap(self, player: Player, partner: Player, gives: Squares, gets: Squares) -> [i64; 2] {
        let (mine, theirs) = (self.change(player, gets, gives), self.change(partner, gives, gets));
        let equity = self.equity(gets) - self.equity(gives);
        [equity + mine - theirs.max(0) * ENVY / 10, theirs - equity - mine.max(0) * ENVY / 10]
    }

    /// What accepting an offer is worth to the player who is asked.
    pub fn acceptance(self, from: Player, offer: &Offer) -> i64 {
        let loose = |bundle: &Bundle| {
            whole(bundle.cash + self.edition.options().fine * bundle.cards.iter().count() as u32)
        };
        self.swap(from, offer.to, offer.give.deeds, offer.take.deeds)[1] + loose(&offer.give)
            - loose(&offer.take)
    }

    /// The most that a player should pay the bank for a property, to have it and to keep it from others.
    pub fn ceiling(self, player: Player, square: crate::Square) -> Money {
        let gain = |player| self.change(player, square.into(), Squares::NONE);
        let threat = self.position.others(player).iter().map(gain).max().unwrap_or(0);
        money(whole(self.edition.price(square)) + gain(player) / 2 + threat / 4)
    }

    /// The cash to keep in hand: what is about to be paid, and more once others have built.
    #[inline]
    pub fn reserve(self, player: Player) -> Money {
        let (position, options) = (self.position, self.edition.options());
        let is_dangerous = !position.deeds(player).includes(position.levels().lots());
        let cushion = if is_dangerous || options.sudden_death {
            options.salary
        } else {
            options.salary.half().half()
        };
        cushion
            + position
                .debt()
                .filter(|debt| debt.debtor == player)
                .map_or(Money::ZERO, |debt| debt.amount)
    }

    /// A player's unmortgaged deeds outside its whole groups.
    #[inline]
    pub fn spare(self, player: Player, whole_groups: Squares) -> Squares {
        let deeds = self.position.deeds(player);
        deeds
            - whole_groups
            - self.position.mortgaged()
            - self.edition.groups_of(self.position.levels().lots() & deeds)
    }

    /// The first of these deeds that raise a sum, if they can.
    #[inline]
    pub fn pledge(self, deeds: Squares, mut sum: Money) -> Option<Squares> {
        let (mut deeds, mut pledged) = (deeds.iter(), Squares::NONE);
        while sum > Money::ZERO {
            let square = deeds.next()?;
            pledged |= square;
            sum -= self.edition.price(square).half();
        }
        Some(pledged)
    }
}
