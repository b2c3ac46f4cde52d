//! A quick estimate of a plan's value: the sum of what each move and dislodgement would be worth alone.
//! It needs no positions, so it runs in lanes, and thousands of plans can be tried.

use super::appraiser::{Appraisal, Appraiser};
use super::forces::Forces;
use crate::board::ByProvince;
use crate::plans::LaneSums;
use crate::rules::LaneResolver;
use crate::{Location, Position, Power, Unit, Variant};

/// By power: how one change on the board changes its value.
type Gain = Box<[f32]>;

/// What could become of one unit.
#[derive(Clone, Debug, Default)]
struct Fates {
    /// Its moves, of which its own power's best comes first.
    moves: Vec<(Location, Gain)>,
    loss: Gain,
}

#[derive(Debug)]
pub(super) struct Gains(ByProvince<Fates>);

impl Gains {
    pub fn new(variant: &Variant) -> Gains {
        Gains(ByProvince::filled(variant.map().len(), Fates::default()))
    }

    /// Works out the gains of one power's units.
    pub fn add(
        &mut self,
        variant: &Variant,
        position: &Position,
        forces: &Forces,
        appraiser: &mut Appraiser,
    ) {
        let power = forces.power;
        let gain = |appraiser: &Appraiser, before: Appraisal, after: Appraisal| -> Gain {
            let change = |power| appraiser.value(after, power) - appraiser.value(before, power);
            variant.powers().map(change).collect()
        };
        let unchanged = appraiser.appraise_after_holding(position.clone());
        for (&unit, steps) in forces.units.iter().zip(&forces.steps) {
            let mut moves = Vec::new();
            for step in steps {
                // The unit that is in the way has its own gain, from leaving or being dislodged.
                let mut changed = position.clone();
                changed.remove_unit(step.to.province());
                let before = if position.is_occupied(step.to.province()) {
                    appraiser.appraise_after_holding(changed.clone())
                } else {
                    unchanged
                };
                changed.remove_unit(unit.province());
                changed.place(power, unit.moved_to(step.to));
                let after = appraiser.appraise_after_holding(changed);
                moves.push((step.to, gain(appraiser, before, after)));
            }
            moves.sort_by(|(_, one), (_, other)| {
                other[power.index()].total_cmp(&one[power.index()])
            });

            let mut changed = position.clone();
            changed.remove_unit(unit.province());
            let lost = appraiser.appraise_after_holding(changed);
            self.0[unit.province()] = Fates { moves, loss: gain(appraiser, unchanged, lost) };
        }
    }

    /// Adds a power's gains in each lane. A dislodged unit is taken to make its best retreat.
    pub fn sum(
        &self,
        variant: &Variant,
        position: &Position,
        power: Power,
        resolver: &LaneResolver,
        sums: &mut LaneSums,
    ) {
        let moves_of = |unit: Unit| self.0[unit.province()].moves.iter();
        for mover in resolver.moves() {
            if let Some((_, gain)) = moves_of(mover.unit).find(|(to, _)| *to == mover.to) {
                sums.add(&mover.succeeds, gain[power.index()]);
            }
        }
        for (_, unit, mut dislodged) in resolver.dislodged(position) {
            for (to, gain) in moves_of(unit) {
                if variant.map().reach(unit, to.province()).any() && dislodged.any() {
                    let open =
                        resolver.open_retreat(variant, position, unit.province(), to.province());
                    sums.add(&(dislodged & open), gain[power.index()]);
                    dislodged &= !open;
                }
            }
            if let Some(&loss) = self.0[unit.province()].loss.get(power.index()) {
                sums.add(&dislodged, loss);
            }
        }
    }
}
