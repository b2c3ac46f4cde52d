//! Letting players sleep between throws, so that dealing out of turn needs no polling.

use std::mem;

use boardjudge_kernel::{Seats, WakeConditions};

use crate::board::MOST_PLAYERS;
use crate::{Edition, Money, Order, Player, Position, Squares};

/// Who has passed, and what would make each think again. [`Order::Pass`] has the terms.
#[derive(Debug, Default)]
pub struct Sleepers {
    /// The cash at which each player wakes, which is zero for one who is awake.
    cash: [Money; MOST_PLAYERS],
    /// Those who wake at their own turn.
    until_own_turn: Seats,
    /// The players, their deeds apart and together, and the houses and hotels on the board, as they were last seen.
    playing: Seats,
    deeds: [Squares; MOST_PLAYERS],
    owned: Squares,
    buildings: [u8; 2],
}

impl WakeConditions<Edition> for Sleepers {
    #[inline(always)]
    fn may_wake(&self, position: &Position) -> bool {
        self.until_own_turn.contains(position.mover)
            || Money::any_reaches(&position.cash, &self.cash)
    }

    #[inline(always)]
    fn wake(&self, position: &Position, optional_seats: Seats) -> Option<Player> {
        let mover = position.mover;
        let rich = Seats::from_bits(Money::which_reach(&position.cash, &self.cash).into());
        ((rich | (self.until_own_turn & mover.into())) & optional_seats).first_from(mover)
    }

    #[inline]
    fn is_pass(orders: &[Order]) -> bool {
        matches!(orders, [] | [Order::Pass | Order::Wait(_)])
    }

    #[inline]
    fn set(&mut self, player: Player, orders: &[Order]) {
        self.until_own_turn.remove(player);
        self.cash[player.index()] = match orders.last() {
            Some(&Order::Wait(cash)) => cash,
            Some(Order::Pass) | None => {
                self.until_own_turn.insert(player);
                Money::MAX
            }
            Some(_) => Money::ZERO,
        };
    }

    #[inline(always)]
    fn review(&mut self, edition: &Edition, position: &Position) {
        let buildings = mem::replace(&mut self.buildings, [position.houses, position.hotels]);
        let are_back = |kind: usize, stock: u8| {
            self.buildings[kind] < buildings[kind] && buildings[kind] == stock
        };
        if are_back(0, edition.options().houses) || are_back(1, edition.options().hotels) {
            self.wake_owners(position, edition.streets());
        }
        if self.playing != position.playing() {
            self.playing = position.playing();
            for absent in (Seats::first(MOST_PLAYERS) - self.playing).iter() {
                self.cash[absent.index()] = Money::MAX;
            }
        }
        if position.deeds != self.deeds {
            self.note_deeds(edition, position);
        }
    }
}

impl Sleepers {
    fn note_deeds(&mut self, edition: &Edition, position: &Position) {
        let changed = position.deeds_changed_since(&self.deeds);
        let owned = position.owned();
        let was_owned = mem::replace(&mut self.owned, owned);
        self.deeds = position.deeds;
        let is_news =
            |&(first, group): &(_, Squares)| was_owned.contains(first) || owned.is_superset(group);
        let changed_groups: Squares =
            edition.each_group(changed).filter(is_news).map(|(_, group)| group).collect();
        if !changed_groups.is_empty() {
            self.wake_owners(position, changed_groups);
        }
    }

    /// Wakes the owners of these properties.
    fn wake_owners(&mut self, position: &Position, deeds: Squares) {
        for (cash, own) in self.cash.iter_mut().zip(position.deeds) {
            if own.intersects(deeds) {
                *cash = Money::ZERO;
            }
        }
    }
}
