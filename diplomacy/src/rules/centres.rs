//! Supply centres: capturing them, counting them and winning by them.

use std::hint::select_unpredictable;

use boardjudge_kernel::{Seat, Seats};

use super::{Witness, build_sites};
use crate::{Event, Map, PhaseKind, Position, Power, Variant};

/// Gives each occupied centre to its occupier.
pub(super) fn capture(map: &Map, position: &mut Position, witness: &mut Witness) {
    for &centre in map.centres() {
        let (from, occupier) = (position.owner(centre), position.occupier(centre));
        position.set_owner(centre, select_unpredictable(occupier.is_some(), occupier, from));
        if witness.is_watching()
            && let Some(by) = occupier
            && from != occupier
        {
            witness.see(position, || Event::Captured { centre, by, from });
        }
    }
}

/// Works out who has orders to give and who has won.
pub(crate) fn take_stock(variant: &Variant, position: &mut Position) {
    let centres = Tally::of(variant.map().centres().iter().map(|&centre| position.owner(centre)));
    position.winner = winner(variant, position, &centres);
    position.to_order = variant.players()
        & match position.phase().kind() {
            PhaseKind::Movement => powers_with_units(variant, position),
            PhaseKind::Retreat => position.dislodged().map(|(power, _)| power).collect(),
            PhaseKind::Adjustment => {
                let units = Tally::of(position.occupiers());
                let adjusts = |&power: &Power| {
                    let (centres, units) = (centres.get(power), units.get(power));
                    centres < units
                        || (centres > units
                            && build_sites(variant, position, power).next().is_some())
                };
                variant.powers().filter(adjusts).collect()
            }
        };
}

pub(super) fn powers_with_units(variant: &Variant, position: &Position) -> Seats {
    let mut present = [false; 256];
    position.occupiers().for_each(|power| present[slot(power)] = true);
    variant.players().iter().filter(|&power| present[slot(Some(power))]).collect()
}

/// A place in a table for each power and for none, which spares a branch.
fn slot(power: Option<Power>) -> usize {
    power.map_or(0, |power| power.index() + 1)
}

/// The sole leader, if it has enough centres or a large enough lead.
fn winner(variant: &Variant, position: &Position, centres: &Tally) -> Option<Power> {
    let leader = variant.players().iter().max_by_key(|&power| centres.get(power))?;
    let runner_up = variant
        .players()
        .iter()
        .filter(|&power| power != leader)
        .map(|power| centres.get(power))
        .max();
    let lead = centres.get(leader) - runner_up.unwrap_or(0);

    let victory = variant.victory();
    let leads_by_enough = victory.shrinking_lead.is_some_and(|rule| {
        // Centres are counted before each winter, and that count stands until the next.
        let phase = position.phase();
        let counted_in = i64::from(phase.year()) - i64::from(phase.kind() != PhaseKind::Adjustment);
        i64::from(lead) >= i64::from(rule.lead) - (counted_in - i64::from(rule.in_year))
    });
    (lead > 0 && (centres.get(leader) >= victory.centres || leads_by_enough)).then_some(leader)
}

/// How often each power occurs.
struct Tally([u16; Seat::LIMIT + 1]);

impl Tally {
    fn of(powers: impl Iterator<Item = Option<Power>>) -> Tally {
        let mut tally = Tally([0; _]);
        powers.for_each(|power| tally.0[slot(power)] += 1);
        tally
    }

    fn get(&self, power: Power) -> u16 {
        self.0[slot(Some(power))]
    }
}
