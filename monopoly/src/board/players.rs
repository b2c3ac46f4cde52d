//! Sets of players, small enough for a position.

use std::num::NonZeroU8;

use boardjudge_kernel::Seats;
use serde::{Deserialize, Serialize};

use crate::Player;

pub(crate) const MOST_PLAYERS: usize = 8;

/// A number by which players sort as they sit round the table from `first`, whose own is zero.
pub(crate) fn seats_after(first: Player, player: Player) -> usize {
    (player.index() + MOST_PLAYERS - first.index()) % MOST_PLAYERS
}

/// [`Seats`] in one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Seats", try_from = "Seats")]
pub(crate) struct Players(u8);

impl Players {
    pub const NONE: Players = Players(0);

    #[inline]
    pub fn of(seats: impl Into<Seats>) -> Players {
        Players(seats.into().bits() as u8)
    }

    #[inline]
    pub fn seats(self) -> Seats {
        Seats::from_bits(self.0.into())
    }

    #[inline]
    pub fn contains(self, player: Player) -> bool {
        self.seats().contains(player)
    }

    #[inline]
    pub fn with(self, player: Player) -> Players {
        Players::of(self.seats() | player.into())
    }

    #[inline]
    pub fn without(self, player: Player) -> Players {
        Players::of(self.seats() - player.into())
    }

    /// The next of them round the table, which is `player` itself only if there is no other.
    #[inline]
    pub fn after(self, player: Player) -> Option<Player> {
        let next = player.index() as u32 + 1;
        let skipped = NonZeroU8::new(self.0.rotate_right(next))?.trailing_zeros();
        Some(Player::new((next + skipped) as usize % MOST_PLAYERS))
    }
}

impl From<Players> for Seats {
    fn from(players: Players) -> Seats {
        players.seats()
    }
}

impl TryFrom<Seats> for Players {
    type Error = &'static str;

    fn try_from(seats: Seats) -> Result<Players, &'static str> {
        seats.bits().try_into().map(Players).map_err(|_| "there is no such player")
    }
}
