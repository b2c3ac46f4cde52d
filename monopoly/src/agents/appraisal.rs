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

/// How many quarters of a group's promise these deeds hold.
#[inline]
fn quarters(group: Squares, deeds: Squares) -> i64 {
    match (group - deeds, group & deeds) {
        (Squares::NONE, _) => 4,
        (missing, own) => i64::from(!missing.has_several() && own.has_several()),
    }
}

impl Appraiser<'_> {
    /// What holding `deeds` of a colour group is worth beyond their price: with all of it, half the
    /// rents of three houses, and a quarter of that with all but one of three or more.
    #[inline]
    pub fn promise(self, group: Squares, deeds: Squares) -> i64 {
        quarters(group, deeds) * self.quarter(group)
    }

    #[inline]
    fn quarter(self, group: Squares) -> i64 {
        let rent = group.first().map_or(0, |lot| whole(self.edition.rents(lot)[3]));
        rent * group.iter().count() as i64 / 8
    }

    /// How the promise of two players' groups changes if they swap these deeds.
    #[inline]
    fn changes(self, players: [Player; 2], moved: Squares) -> [i64; 2] {
        let mut changes = [0, 0];
        for (_, group) in self.edition.each_group(moved & self.edition.streets()) {
            let change = |deeds: Squares| quarters(group, deeds ^ moved) - quarters(group, deeds);
            let (first, second) =
                (change(self.position.deeds(players[0])), change(self.position.deeds(players[1])));
            if first != 0 || second != 0 {
                let quarter = self.quarter(group);
                changes = [changes[0] + quarter * first, changes[1] + quarter * second];
            }
        }
        changes
    }

    /// Their price, less what it would cost to clear them.
    #[inline]
    fn equity(self, deeds: Squares) -> i64 {
        let tenths = |square| if self.position.mortgaged().contains(square) { 4 } else { 10 };
        deeds.iter().map(|square| whole(self.edition.price(square)) * tenths(square)).sum::<i64>()
            / 10
    }

    /// What a swap of deeds is worth to each side, before any cash.
    #[inline]
    pub fn swap(self, player: Player, partner: Player, gives: Squares, gets: Squares) -> [i64; 2] {
        self.with_equity(self.prospects([player, partner], gives | gets), gives, gets)
    }

    /// What it does for each side's groups. Their sum is what the two gain together.
    #[inline]
    pub fn prospects(self, players: [Player; 2], moved: Squares) -> [i64; 2] {
        let [mine, theirs] = self.changes(players, moved);
        [mine - theirs.max(0) * ENVY / 10, theirs - mine.max(0) * ENVY / 10]
    }

    #[inline]
    pub fn with_equity(self, [mine, theirs]: [i64; 2], gives: Squares, gets: Squares) -> [i64; 2] {
        let equity = self.equity(gets) - self.equity(gives);
        [mine + equity, theirs - equity]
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
        let (group, price) =
            (self.edition.group(square) & self.edition.streets(), self.edition.price(square));
        let gain = |deeds: Squares| quarters(group, deeds | square) - quarters(group, deeds);
        let rival = (group - square - self.position.deeds(player))
            .last()
            .and_then(|lot| self.position.owner(lot));
        match 2 * gain(self.position.deeds(player))
            + rival.map_or(0, |rival| gain(self.position.deeds(rival)))
        {
            0 => price,
            stake => price + money(stake * self.quarter(group) / 4),
        }
    }

    /// The cash to keep in hand: what is about to be paid, and more once others have built.
    #[inline]
    pub fn reserve(self, player: Player) -> Money {
        let (position, options) = (self.position, self.edition.options());
        let is_dangerous = !position.deeds(player).is_superset(position.levels().lots());
        let cushion = if is_dangerous || options.sudden_death {
            options.salary
        } else {
            options.salary.half()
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
