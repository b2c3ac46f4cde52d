//! A player's view of its own means: what it should keep in hand, and what it can borrow.

use crate::edition::{Options, throws_with_total};
use crate::{Edition, Money, Player, Position, Squares};

/// So many rounds before a limit, a player begins to count deeds as the valuation will.
const LAST_ROUNDS: u32 = 10;

/// A position as one player sees it. The greedy player's reasoning is in its methods.
#[derive(Clone, Copy)]
pub(super) struct Appraiser<'a> {
    pub edition: &'a Edition,
    pub position: &'a Position,
    pub player: Player,
}

impl Appraiser<'_> {
    /// The same position, as another player sees it.
    #[inline]
    pub fn seen_by(self, player: Player) -> Self {
        Appraiser { player, ..self }
    }

    #[inline]
    pub fn cash(self) -> Money {
        self.position.cash(self.player)
    }

    #[inline]
    pub fn deeds(self) -> Squares {
        self.position.deeds(self.player)
    }

    #[inline]
    pub fn salary(self) -> f32 {
        self.edition.options().salary.to_f32()
    }

    /// The cash at which it is worth thinking again: two salaries more, or half as much again.
    #[inline]
    pub fn much_more_cash(self) -> Money {
        let more = (self.edition.options().salary * 2).max(self.cash().half());
        self.cash() + more.max(Money::new(1))
    }

    /// The lots on which other players have built.
    #[inline]
    pub fn threats(self) -> Squares {
        self.position.levels.lots() - self.deeds()
    }

    /// The cash to keep in hand: a quarter of the salary. Once others have built, or under sudden
    /// death, it is half and the [rent ahead](Self::rent_ahead). In jail it is at least the fine.
    #[inline(never)]
    pub fn reserve(self) -> Money {
        let Options { salary, sudden_death, fine, .. } = *self.edition.options();
        let reserve = if self.threats().is_empty() && !sudden_death {
            salary.half().half()
        } else {
            salary.half() + self.rent_ahead()
        };
        if self.position.is_in_jail(self.player) { reserve.max(fine) } else { reserve }
    }

    /// The same, but nothing while nobody else has built.
    #[inline]
    pub fn reserve_for_rents(self) -> Money {
        if self.threats().is_empty() { Money::ZERO } else { self.reserve() }
    }

    /// What the player's next throw can be expected to cost on the lots that others have built on.
    /// On a board so short that a throw can lap it, only the first lap counts.
    #[inline(always)]
    pub fn rent_ahead(self) -> Money {
        let Appraiser { edition, position, player } = self;
        let here = position.square(player);
        let mut total = 0;
        for lot in (self.threats() & edition.incomes().in_reach(here)).iter() {
            let lap = if lot > here { 0 } else { edition.squares().len() };
            let throws = throws_with_total(lot.index() + lap - here.index());
            total += u64::from(throws) * u64::from(edition.built_rent(position, lot).whole());
        }
        Money::new((total / 36) as u32)
    }

    /// Whether a limit will end the game so soon that a deed can earn little more than its price.
    #[inline]
    pub fn is_near_valuation(self) -> bool {
        let Appraiser { edition, position, .. } = self;
        let Options { turn_limit, round_limit, .. } = *edition.options();
        let last_turns = || LAST_ROUNDS * position.playing().len() as u32;
        (turn_limit > 0 && position.turn.saturating_add(last_turns()) >= turn_limit)
            || (round_limit > 0 && position.rounds() + LAST_ROUNDS >= round_limit.into())
    }

    /// What the player is about to pay.
    #[inline]
    pub fn debt(self) -> Money {
        match self.position.debt {
            Some(debt) if debt.debtor == self.player => debt.amount,
            _ => Money::ZERO,
        }
    }

    /// The deeds that the player can mortgage without harm to its whole groups.
    #[inline]
    pub fn spare_deeds(self) -> Squares {
        let Appraiser { edition, position, .. } = self;
        let loose = self.deeds() - position.complete_groups;
        loose - position.mortgaged - edition.groups_of(position.levels.lots() & loose)
    }

    /// Those of these deeds to mortgage for a sum, and what they raise. That is less than the sum
    /// only if all of them raise less. Bare streets go first, since they earn least.
    #[inline]
    pub fn mortgages_for(self, mut deeds: Squares, sum: Money) -> (Squares, Money) {
        let mut chosen = Squares::NONE;
        let mut raised = Money::ZERO;
        while raised < sum
            && let Some(square) = deeds.prefer(self.edition.streets()).first()
        {
            deeds -= square;
            chosen |= square;
            raised += self.edition.price(square).half();
        }
        (chosen, raised)
    }
}
