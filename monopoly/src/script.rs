//! Scripted dice.

use std::collections::VecDeque;

use boardjudge_kernel::runner::ChanceSource;
use boardjudge_kernel::{Rng, Rules};

use crate::position::Stage;
use crate::{Chance, Edition, Position, Throw, WindowKind};

/// Throws that are fixed beforehand, for a [`Runner`](crate::Runner). The game is adjourned when a
/// turn would begin, or a throw is needed, and none is left.
///
/// Unseen cards are drawn by the seed. To script a deck too, start from a position in which it is
/// [stacked](crate::DeckSetup::stacked).
#[derive(Clone, Debug)]
pub struct Script {
    throws: VecDeque<Throw>,
    seed: u64,
}

impl Script {
    /// The throws are used in sequence, whatever each is for. `seed` decides unscripted draws.
    pub fn new(throws: impl IntoIterator<Item = Throw>, seed: u64) -> Script {
        Script { throws: throws.into_iter().collect(), seed }
    }
}

impl ChanceSource<Edition> for &mut Script {
    fn seed(&self) -> u64 {
        self.seed
    }

    fn next_chance(
        &mut self,
        edition: &Edition,
        position: &Position,
        rng: &mut Rng,
    ) -> Option<Chance> {
        match edition.sample_chance(position, rng)? {
            Chance::Throw(_) => self.throws.pop_front().map(Chance::Throw),
            draw @ (Chance::Card(_) | Chance::Deed(_)) => Some(draw),
        }
    }

    fn should_stop(&self, position: &Position) -> bool {
        let begins_turn = match position.window {
            Some(window) => window.kind == WindowKind::BeforeTurn,
            None => {
                position.stage == Stage::Jail
                    && position.for_sale.is_empty()
                    && position.auction.is_none()
            }
        };
        self.throws.is_empty() && begins_turn
    }
}
