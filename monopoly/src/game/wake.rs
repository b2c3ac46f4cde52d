//! Letting players sleep between throws, so that dealing out of turn needs no polling.

use boardjudge_kernel::Seats;

use crate::board::MOST_PLAYERS;
use crate::{Edition, Money, Order, Player, Position, Squares};

/// Who has passed, and what would make each think again. [`Order::Pass`] has the terms.
#[derive(Debug, Default)]
pub struct Alarms {
    /// The cash at which each player wakes, which is nothing for one who is awake.
    cash: [Money; MOST_PLAYERS],
    /// Those who wake at their own turn.
    dozing: Seats,
    /// The table as it was last seen.
    playing: Seats,
    deeds: [Squares; MOST_PLAYERS],
    buildings: [u8; 2],
}

impl boardjudge_kernel::Alarms<Edition> for Alarms {
    #[inline(always)]
    fn wake(&self, position: &Position, volunteers: Seats) -> Option<Player> {
        let is_rich = |player: &Player| position.cash(*player) >= self.cash[player.index()];
        if !Money::any_reaches(&position.cash, &self.cash) && self.dozing.is_empty() {
            return None;
        }
        let mover = position.mover;
        if volunteers.contains(mover) && (is_rich(&mover) || self.dozing.contains(mover)) {
            return Some(mover);
        }
        volunteers.iter().filter(is_rich).collect::<Seats>().round_from(mover)
    }

    #[inline]
    fn is_pass(orders: &[Order]) -> bool {
        matches!(orders, [] | [Order::Pass | Order::Wait(_)])
    }

    #[inline]
    fn set(&mut self, player: Player, orders: &[Order]) {
        self.dozing.remove(player);
        self.cash[player.index()] = match orders.last() {
            Some(&Order::Wait(cash)) => cash,
            Some(Order::Pass) | None => {
                self.dozing.insert(player);
                Money::MAX
            }
            Some(_) => Money::ZERO,
        };
    }

    #[inline(always)]
    fn review(&mut self, edition: &Edition, position: &Position) {
        let changed: Squares =
            (0..MOST_PLAYERS).map(|index| self.deeds[index] ^ position.deeds[index]).collect();
        let buildings = std::mem::replace(&mut self.buildings, [position.houses, position.hotels]);
        let are_back = |kind: usize, stock: u8| {
            self.buildings[kind] < buildings[kind] && buildings[kind] == stock
        };
        if are_back(0, edition.options().houses) || are_back(1, edition.options().hotels) {
            self.rouse(position, edition.streets());
        }
        if self.playing != position.playing() {
            self.playing = position.playing();
            (Seats::first(MOST_PLAYERS) - self.playing)
                .iter()
                .for_each(|absent| self.cash[absent.index()] = Money::MAX);
        }
        if !changed.is_empty() {
            self.note_deeds(edition, position, changed);
        }
    }
}

impl Alarms {
    fn note_deeds(&mut self, edition: &Edition, position: &Position, changed: Squares) {
        let (was_owned, owned) = (self.deeds.into_iter().collect::<Squares>(), position.owned());
        self.deeds = position.deeds;
        let is_news =
            |&(first, group): &(_, Squares)| was_owned.contains(first) || owned.is_superset(group);
        let stirred: Squares =
            edition.each_group(changed).filter(is_news).map(|(_, group)| group).collect();
        if !stirred.is_empty() {
            self.rouse(position, stirred);
        }
    }

    /// Wakes the owners of these properties.
    fn rouse(&mut self, position: &Position, deeds: Squares) {
        for (cash, own) in self.cash.iter_mut().zip(position.deeds) {
            if own.intersects(deeds) {
                *cash = Money::ZERO;
            }
        }
    }
}
