//! Mortgages and their interest.

use boardjudge_kernel::Observer;

use super::validation::check_cash;
use super::{Checked, Play};
use crate::edition::Options;
use crate::{Edition, Event, Money, Player, Position, Refusal, Squares};

impl Edition {
    /// What it costs to lift the mortgages on these properties: their value and the interest,
    /// unless that was paid just now, when they changed hands.
    #[inline]
    pub fn lifting_cost(&self, position: &Position, squares: Squares) -> Money {
        self.mortgage_value(squares) + self.interest(squares - position.interest_paid)
    }

    /// What the bank lends on these properties. Each price is halved first, since the total of the
    /// prices may pass [`Money::MAX`].
    #[inline]
    pub(crate) fn mortgage_value(&self, squares: Squares) -> Money {
        squares.iter().map(|square| self.price(square).half()).sum()
    }

    /// The interest on these mortgages, each rounded up.
    #[inline]
    pub(crate) fn interest(&self, squares: Squares) -> Money {
        let Options { interest_percent, round_up_to, .. } = *self.options();
        let interest = |square| self.price(square).half().percent(interest_percent, round_up_to);
        squares.iter().map(interest).sum()
    }

    /// A player's properties that buildings keep from being mortgaged or traded.
    #[inline]
    pub(crate) fn blocked_by_buildings(&self, position: &Position, player: Player) -> Squares {
        let deeds = position.deeds(player);
        let built = position.levels.lots() & deeds;
        if self.options().loose_lots || built.is_empty() {
            return built;
        }
        self.groups_of(built) & deeds
    }

    pub(super) fn check_mortgage(
        &self,
        position: &Position,
        player: Player,
        squares: Squares,
    ) -> Checked {
        self.check_unbuilt(position, player, squares)?;
        match (squares & position.mortgaged).first() {
            Some(square) => Err(Refusal::AlreadyMortgaged { square }),
            None => Ok(()),
        }
    }

    pub(super) fn check_lift(
        &self,
        position: &Position,
        player: Player,
        squares: Squares,
    ) -> Checked {
        check_owned(position, player, squares)?;
        match (squares - position.mortgaged).first() {
            Some(square) => Err(Refusal::NotMortgaged { square }),
            None => check_cash(position, player, self.lifting_cost(position, squares)),
        }
    }

    /// Whether the properties are the player's, and clear of buildings.
    pub(super) fn check_unbuilt(
        &self,
        position: &Position,
        player: Player,
        squares: Squares,
    ) -> Checked {
        check_owned(position, player, squares)?;
        let Some(lot) = (squares & self.blocked_by_buildings(position, player)).first() else {
            return Ok(());
        };
        let built = position.levels.lots() & position.deeds(player) & self.group(lot);
        let square = if built.contains(lot) { lot } else { built.first().unwrap_or(lot) };
        Err(Refusal::BuildingsStand { square, level: position.levels.get(square) })
    }
}

#[inline]
pub(super) fn check_owned(position: &Position, player: Player, squares: Squares) -> Checked {
    match (squares - position.deeds(player)).first() {
        Some(square) => Err(Refusal::NotOwned { player, square }),
        None => Ok(()),
    }
}

impl<O: Observer<Edition>> Play<'_, O> {
    pub(super) fn mortgage(&mut self, player: Player, squares: Squares) {
        for square in squares.iter() {
            let amount = self.edition.price(square).half();
            self.position.mortgaged |= square;
            *self.cash(player) += amount;
            self.emit(Event::Mortgaged { player, square, amount });
        }
    }

    pub(super) fn lift(&mut self, player: Player, squares: Squares) {
        for square in squares.iter() {
            let cost = self.edition.lifting_cost(self.position, square.into());
            self.position.mortgaged -= square;
            self.position.interest_paid -= square;
            *self.cash(player) -= cost;
            self.emit(Event::Lifted { player, square, cost });
        }
    }
}
