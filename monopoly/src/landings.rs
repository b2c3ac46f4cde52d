//! Counting where throws end.

use boardjudge_kernel::Observer;

use crate::{Edition, Event, Position, Square};

/// An observer that counts where the token is once all that a throw brought about is done.
#[derive(Clone, Debug)]
pub struct Landings {
    squares: [u64; Square::LIMIT],
    in_jail: u64,
}

impl Landings {
    /// How many throws ended on a square. On the jail, these are the visits.
    pub fn on(&self, square: Square) -> u64 {
        self.squares[square.index()]
    }

    /// How many throws ended in jail.
    pub fn in_jail(&self) -> u64 {
        self.in_jail
    }

    /// How many throws were counted.
    pub fn throws(&self) -> u64 {
        self.squares.iter().sum::<u64>() + self.in_jail
    }
}

impl Default for Landings {
    fn default() -> Landings {
        Landings { squares: [0; _], in_jail: 0 }
    }
}

impl Observer<Edition> for Landings {
    #[inline(always)]
    fn observe(&mut self, position: &Position, event: Event) {
        let Event::Rested { player } = event else { return };
        if position.is_in_jail(player) {
            self.in_jail += 1;
        } else {
            self.squares[position.square(player).index()] += 1;
        }
    }
}
