//! What follows from a position: who has orders to give, and who has won.

use boardjudge_kernel::Seats;

use super::{Variant, build_sites};
use crate::position::power_byte;
use crate::{Map, PhaseKind, Position, Power};

/// Above every [`power_byte`]. A remainder by it costs less than a bounds check.
const POWER_BYTES: u8 = 128;

impl Variant {
    /// Works out who has orders to give and who has won.
    pub(crate) fn update_status(&self, position: &mut Position) {
        let centres = Tally::of_owners(self.map(), position);
        position.winners = self.winners(position, &centres);
        position.to_order = match position.phase().kind() {
            PhaseKind::Movement => self.powers_with_units(position),
            PhaseKind::Retreat => {
                self.players() & position.dislodged().map(|(power, _)| power).collect()
            }
            PhaseKind::Adjustment if self.data.is_checked_every_phase => {
                self.powers_to_adjust_by_winter_rules(position)
            }
            PhaseKind::Adjustment => self.powers_to_adjust(position, &centres),
        };
    }

    pub(crate) fn powers_with_units(&self, position: &Position) -> Seats {
        let mut present = [false; POWER_BYTES as usize];
        for &byte in position.occupiers().0 {
            present[slot(byte)] = true;
        }
        self.players().iter().filter(|&power| present[slot(power_byte(Some(power)))]).collect()
    }

    /// The players that owe a removal, or have both a build and a site for it.
    fn powers_to_adjust(&self, position: &Position, centres: &Tally) -> Seats {
        let units = Tally::of(position.occupiers().0.iter().copied());
        // The sets are made from bits, since these comparisons would be mispredicted as branches.
        let mut removing = 0;
        let mut building = 0;
        for power in self.players().iter() {
            removing |= u64::from(centres.get(power) < units.get(power)) << power.index();
            building |= u64::from(centres.get(power) > units.get(power)) << power.index();
        }
        let has_site = |&power: &Power| build_sites(self, position, power).next().is_some();
        Seats::from_bits(removing) | Seats::from_bits(building).iter().filter(has_site).collect()
    }

    /// The same, in a variant whose rules change how many units a power keeps.
    #[cold]
    fn powers_to_adjust_by_winter_rules(&self, position: &Position) -> Seats {
        let adjusts = |&power: &Power| {
            let surplus = self.surplus(position, power);
            surplus < 0 || (surplus > 0 && build_sites(self, position, power).next().is_some())
        };
        self.players().iter().filter(adjusts).collect()
    }
}

#[inline]
fn slot(power_byte: u8) -> usize {
    usize::from(power_byte % POWER_BYTES)
}

/// How often each [`power_byte`] occurs.
#[derive(Clone)]
pub(super) struct Tally([u16; POWER_BYTES as usize]);

impl Tally {
    #[inline]
    fn of(bytes: impl Iterator<Item = u8>) -> Tally {
        let mut tally = Tally([0; _]);
        for byte in bytes {
            tally.0[slot(byte)] += 1;
        }
        tally
    }

    /// How many centres each power owns.
    #[inline]
    pub fn of_owners(map: &Map, position: &Position) -> Tally {
        let owners = position.owners().0;
        Tally::of(map.centres().iter().map(|centre| owners[centre.index()]))
    }

    #[inline]
    pub fn get(&self, power: Power) -> u16 {
        self.0[slot(power_byte(Some(power)))]
    }

    pub fn add(&mut self, power: Power, change: i16) {
        let count = &mut self.0[slot(power_byte(Some(power)))];
        *count = count.saturating_add_signed(change);
    }
}
