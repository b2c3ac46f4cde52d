//! How often each square is landed on in the long run, worked out from the board and the decks.
//!
//! This is a model for agents and judges nothing. It takes cards to be drawn at random and players
//! to leave jail at once, and it leaves out the choices that the Speed Die gives.

use super::Effect;
use crate::{Edition, Square, SquareKind};

type BySquare = [f32; Square::LIMIT];

/// A double earns another throw, twice at most.
const THROWS_PER_TURN: f32 = 1.0 + 1.0 / 6.0 + 1.0 / 36.0;
/// The share of all throws that are a third double.
const THIRD_DOUBLES: f32 = 1.0 / 216.0 / THROWS_PER_TURN;
/// After so many throws, the odds no longer depend on where the token began.
const THROWS_TO_SETTLE: usize = 60;
/// How far a run of cards that lead to cards is followed.
const MOST_CARDS: usize = 3;

/// The highest total of two dice.
pub(super) const LONGEST_THROW: usize = 12;

/// How many of the 36 throws of two dice have this total.
#[inline]
pub(crate) fn throws_with_total(total: usize) -> u32 {
    [0, 0, 1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1].get(total).copied().unwrap_or(0)
}

impl Edition {
    /// How many times a player pays each square's rent in a turn, on average. A card that doubles
    /// the rent counts twice.
    pub(super) fn rents_per_turn(&self) -> BySquare {
        let mut tokens = [1.0 / self.squares().len() as f32; Square::LIMIT];
        let mut extra_rents = [0.0; Square::LIMIT];
        for _ in 0..THROWS_TO_SETTLE {
            extra_rents = [0.0; Square::LIMIT];
            tokens = self.after_throw(&tokens, &mut extra_rents);
        }
        std::array::from_fn(|index| (tokens[index] + extra_rents[index]) * THROWS_PER_TURN)
    }

    /// Where a token is likely to be after a throw, given where it was likely to be before.
    fn after_throw(&self, before: &BySquare, extra_rents: &mut BySquare) -> BySquare {
        let mut arriving = [0.0; Square::LIMIT];
        arriving[self.jail().index()] = THIRD_DOUBLES;
        for from in self.squares() {
            for total in 2..=LONGEST_THROW {
                let chance = throws_with_total(total) as f32 / 36.0 * (1.0 - THIRD_DOUBLES);
                arriving[self.ahead(from, total).index()] += before[from.index()] * chance;
            }
        }
        let mut resting = [0.0; Square::LIMIT];
        for cards_drawn in 0..=MOST_CARDS {
            let mut sent_on = [0.0; Square::LIMIT];
            for here in self.squares() {
                let chance = arriving[here.index()];
                if self.kind(here) == SquareKind::GoToJail {
                    resting[self.jail().index()] += chance;
                } else if let SquareKind::Draw(deck) = self.kind(here)
                    && cards_drawn < MOST_CARDS
                {
                    let chance = chance / self.cards(deck).len() as f32;
                    for effect in self.cards(deck).map(|card| self.effect(card)) {
                        let Some(to) = self.destination(effect, here) else {
                            resting[here.index()] += chance;
                            continue;
                        };
                        sent_on[to.index()] += chance;
                        if let Effect::Nearest { times, .. } = effect
                            && self.kind(to) != SquareKind::Utility
                        {
                            extra_rents[to.index()] += chance * (f32::from(times) - 1.0);
                        }
                    }
                } else {
                    resting[here.index()] += chance;
                }
            }
            arriving = sent_on;
        }
        resting
    }

    /// Where a card that is drawn `here` moves the token, if it does.
    fn destination(&self, effect: Effect, here: Square) -> Option<Square> {
        match effect {
            Effect::Advance(to) | Effect::BackTo(to) => Some(to),
            Effect::Back(steps) => {
                Some(self.ahead(here, self.squares().len() - usize::from(steps)))
            }
            Effect::Forward(steps) => Some(self.ahead(here, steps.into())),
            Effect::Nearest { group, .. } => group.next_after(here),
            Effect::GoToJail => Some(self.jail()),
            Effect::Collect(_)
            | Effect::Pay(_)
            | Effect::CollectFromEach(_)
            | Effect::PayEach(_)
            | Effect::Repairs { .. }
            | Effect::PayOrDraw(..)
            | Effect::LoseTurn
            | Effect::GetOutOfJail(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Edition, Greedy, Landings, Runner, SquareKind};

    /// Counted landings leave out a railroad's double rent, so only streets are compared.
    fn assert_odds_match_play(edition: &Edition) {
        let edition = edition.with_rules("cash: 100000000, jail_turns: 1").unwrap();
        let mut landings = Landings::default();
        let mut agents = vec![Greedy::default(); edition.players().len()];
        let mut runner = Runner::new(&edition).max_turns(200_000);
        runner.play(&mut edition.start(), &mut agents, 1, &mut landings);

        let odds = edition.rents_per_turn();
        for lot in edition.squares().filter(|&lot| edition.kind(lot) == SquareKind::Street) {
            let counted = landings.on(lot) as f32 / landings.throws() as f32;
            let modelled = odds[lot.index()] / super::THROWS_PER_TURN;
            let name = edition.square_name(lot);
            assert!((modelled / counted - 1.0).abs() < 0.06, "{name}: {modelled} for {counted}");
        }
    }

    #[test]
    fn the_odds_are_those_of_play_on_the_editions_own_board_and_decks() {
        assert_odds_match_play(&Edition::us());
        assert_odds_match_play(&Edition::built_in("monopoly-uk-classic").unwrap());
    }
}
