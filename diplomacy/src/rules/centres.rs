//! Supply centres: capturing them, counting them and winning by them.

use boardjudge_kernel::Seats;

use super::{Witness, build_sites};
use crate::position::mark;
use crate::{Event, Map, PhaseKind, Position, Power, Variant};

/// Gives each occupied centre to its occupier.
pub(super) fn capture(map: &Map, position: &mut Position, witness: &mut Witness) {
    for &centre in if witness.is_watching() { map.centres() } else { &[] } {
        let from = position.owner(centre);
        if let Some(by) = position.occupier(centre).filter(|&by| from != Some(by)) {
            position.set_owner(centre, Some(by));
            witness.see(position, || Event::Captured { centre, by, from });
        }
    }
    let [occupiers, _, owners] = position.planes_mut();
    for ((owner, &mut occupier), &is_centre) in
        owners.iter_mut().zip(occupiers).zip(map.centre_flags())
    {
        *owner = if is_centre & (occupier != 0) { occupier } else { *owner };
    }
}

/// Works out who has orders to give and who has won.
pub(crate) fn take_stock(variant: &Variant, position: &mut Position) {
    let centres =
        Tally::of(variant.map().centres().iter().map(|centre| position.owners().0[centre.index()]));
    position.winner = winner(variant, position, &centres);
    position.to_order = match position.phase().kind() {
        PhaseKind::Movement => powers_with_units(variant, position),
        PhaseKind::Retreat => {
            variant.players() & position.dislodged().map(|(power, _)| power).collect()
        }
        PhaseKind::Adjustment => {
            let units = Tally::of(position.occupiers().0.iter().copied());
            let those = |test: fn(&u16, &u16) -> bool| {
                Seats::from_bits(variant.players().iter().fold(0, |bits, power| {
                    bits | u64::from(test(&centres.get(power), &units.get(power))) << power.index()
                }))
            };
            those(u16::lt)
                | those(u16::gt)
                    .iter()
                    .filter(|&power| build_sites(variant, position, power).next().is_some())
                    .collect()
        }
    };
}

pub(super) fn powers_with_units(variant: &Variant, position: &Position) -> Seats {
    let mut present = [false; 128];
    position.occupiers().0.iter().for_each(|&mark| present[usize::from(mark % 128)] = true);
    variant
        .players()
        .iter()
        .filter(|&power| present[usize::from(mark(Some(power)) % 128)])
        .collect()
}

/// The sole leader, if it has enough centres or a large enough lead.
fn winner(variant: &Variant, position: &Position, centres: &Tally) -> Option<Power> {
    let victory = variant.victory();
    if victory.shrinking_lead.is_none()
        && variant.players().iter().all(|power| centres.get(power) < victory.centres)
    {
        return None;
    }
    let leader = variant.players().iter().max_by_key(|&power| centres.get(power))?;
    let runner_up =
        (variant.players() - leader.into()).iter().map(|power| centres.get(power)).max();
    let lead = centres.get(leader) - runner_up.unwrap_or(0);
    let leads_by_enough = victory.shrinking_lead.is_some_and(|rule| {
        // Centres are counted before each winter, and that count stands until the next.
        let phase = position.phase();
        let counted_in = i64::from(phase.year()) - i64::from(phase.kind() != PhaseKind::Adjustment);
        i64::from(lead) >= i64::from(rule.lead) - (counted_in - i64::from(rule.in_year))
    });
    (lead > 0 && (centres.get(leader) >= victory.centres || leads_by_enough)).then_some(leader)
}

/// How often each power's [`mark`] occurs.
struct Tally([u16; 128]);

impl Tally {
    #[inline]
    fn of(marks: impl Iterator<Item = u8>) -> Tally {
        let mut tally = Tally([0; _]);
        marks.for_each(|mark| tally.0[usize::from(mark % 128)] += 1);
        tally
    }

    #[inline]
    fn get(&self, power: Power) -> u16 {
        self.0[usize::from(mark(Some(power)) % 128)]
    }
}
