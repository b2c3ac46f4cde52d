//! What a variant's settings make of a position: where powers may build, who has orders to give,
//! and who has won.

use boardjudge_kernel::Seats;

use super::{BuildSites, Variant};
use crate::position::power_byte;
use crate::{Order, PhaseKind, Position, Power, Province, Refusal};

/// Above every [`power_byte`]. A remainder by it costs less than a bounds check.
const POWER_BYTES: u8 = 128;

/// Checks that a power could build in a province, if it had a build.
pub(crate) fn check_site(
    variant: &Variant,
    position: &Position,
    power: Power,
    province: Province,
) -> Result<(), Refusal> {
    let map = variant.map();
    let is_site = match variant.data.build_sites {
        BuildSites::OwnHome => map.home(province) == Some(power),
        BuildSites::AnyHome => map.home(province).is_some(),
        BuildSites::AnyOwned => map.is_centre(province),
    };
    if !is_site && !map.data(province).builders.contains(power) {
        Err(Refusal::NotABuildSite)
    } else if position.owner(province) != Some(power) {
        Err(Refusal::CentreNotOwned)
    } else if position.is_occupied(province) {
        Err(Refusal::Occupied)
    } else {
        Ok(())
    }
}

/// Where a power could build, if it had a build.
pub(crate) fn build_sites(
    variant: &Variant,
    position: &Position,
    power: Power,
) -> impl Iterator<Item = Province> {
    let is_allowed = move |centre| {
        let mut units = variant.map().possible_units(centre);
        units.any(|unit| variant.allows(position, power, Order::Build { unit }))
    };
    position.centres_of(power).filter(move |&centre| {
        check_site(variant, position, power, centre).is_ok()
            && (!variant.has_restrictions() || is_allowed(centre))
    })
}

impl Variant {
    /// Works out who has orders to give and who has won.
    pub(crate) fn update_status(&self, position: &mut Position) {
        let owners = position.owners().0;
        let centres = Tally::of(self.map().centres().iter().map(|centre| owners[centre.index()]));
        position.winner = self.winner_by_centres(position, &centres);
        position.to_order = match position.phase().kind() {
            PhaseKind::Movement => self.powers_with_units(position),
            PhaseKind::Retreat => {
                self.players() & position.dislodged().map(|(power, _)| power).collect()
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

    /// The sole leader, if it has enough centres or a large enough lead.
    fn winner_by_centres(&self, position: &Position, centres: &Tally) -> Option<Power> {
        let victory = &self.data.victory;
        let players = self.players();
        if victory.shrinking_lead.is_none()
            && players.iter().all(|power| centres.get(power) < victory.centres)
        {
            return None;
        }
        let leader = players.iter().max_by_key(|&power| centres.get(power))?;
        let runner_up = (players - leader.into()).iter().map(|power| centres.get(power)).max();
        let lead = centres.get(leader) - runner_up.unwrap_or(0);
        let leads_by_enough = victory.shrinking_lead.is_some_and(|rule| {
            // Centres are counted before each winter, and that count stands until the next.
            let phase = position.phase();
            let counted_in =
                i64::from(phase.year()) - i64::from(phase.kind() != PhaseKind::Adjustment);
            i64::from(lead) >= i64::from(rule.lead) - (counted_in - i64::from(rule.in_year))
        });
        (lead > 0 && (centres.get(leader) >= victory.centres || leads_by_enough)).then_some(leader)
    }
}

#[inline]
fn slot(power_byte: u8) -> usize {
    usize::from(power_byte % POWER_BYTES)
}

/// How often each [`power_byte`] occurs.
struct Tally([u16; POWER_BYTES as usize]);

impl Tally {
    #[inline]
    fn of(bytes: impl Iterator<Item = u8>) -> Tally {
        let mut tally = Tally([0; _]);
        for byte in bytes {
            tally.0[slot(byte)] += 1;
        }
        tally
    }

    #[inline]
    fn get(&self, power: Power) -> u16 {
        self.0[slot(power_byte(Some(power)))]
    }
}
