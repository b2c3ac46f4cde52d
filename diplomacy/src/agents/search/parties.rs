//! The powers that have orders to give, as the search keeps them.

use boardjudge_kernel::{Rng, Seats};

use super::adjustments::Adjustments;
use super::evaluator::Plan;
use super::forces::Forces;
use super::mix::Mix;
use super::response::Choices;
use crate::{PhaseKind, Position, Power, Variant};

pub(super) struct Party {
    pub power: Power,
    pub mix: Mix,
    pub choices: Choices,
    /// The other powers whose orders bear directly on its own.
    pub neighbours: Seats,
}

/// A party for each power that has orders to give. None has a plan yet.
pub(super) fn parties(variant: &Variant, position: &Position) -> Vec<Party> {
    let powers = position.powers_to_order();
    if position.phase().kind() != PhaseKind::Movement {
        let choices: Vec<_> = powers
            .iter()
            .map(|power| (power, Adjustments::new(variant, position, power)))
            .collect();
        // Builds hardly bear on each other, so only in a duel are the rival's worth a search.
        let neighbours = |own: &Adjustments| -> Seats {
            let meeting =
                choices.iter().filter(|(_, other)| powers.len() == 2 || own.may_meet(other));
            meeting.map(|&(power, _)| power).collect()
        };
        let party = |(power, own): &(Power, Adjustments)| Party {
            power: *power,
            mix: Mix::default(),
            choices: Choices::Other(own.clone()),
            neighbours: neighbours(own) - (*power).into(),
        };
        return choices.iter().map(party).collect();
    }

    // By province: the powers that are there or could move there.
    let mut presence = vec![Seats::NONE; variant.map().len()];
    for (power, unit) in position.units() {
        presence[unit.province().index()].insert(power);
    }
    let forces: Vec<_> = powers.iter().map(|it| (it, Forces::new(variant, position, it))).collect();
    for (power, forces) in &forces {
        for province in forces.range() {
            presence[province.index()].insert(*power);
        }
    }
    let party = |(power, mut forces): (Power, Forces)| {
        let others_in = |province: usize| presence[province] - power.into();
        for (province, is_contested) in forces.is_contested.iter_mut().enumerate() {
            *is_contested = !others_in(province).is_empty();
        }
        let neighbours = forces.range().fold(Seats::NONE, |all, it| all | others_in(it.index()));
        Party { power, mix: Mix::default(), choices: Choices::Movement(forces), neighbours }
    };
    forces.into_iter().map(party).collect()
}

/// Draws `count` plans for each party, as its rivals expect it to play if its own strategy is `mix`.
pub(super) fn sample<'a>(
    parties: &'a [Party],
    mix: fn(&Mix) -> Vec<f32>,
    count: usize,
    rng: &mut Rng,
) -> Vec<(Power, Vec<&'a Plan>)> {
    let draw = |party: &'a Party| {
        (party.power, party.mix.draw(&party.mix.as_expected(mix(&party.mix)), count, rng))
    };
    parties.iter().map(draw).collect()
}
