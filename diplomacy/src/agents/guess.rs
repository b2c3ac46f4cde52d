//! A guess at what lies under the fog, so that the search has rivals to play against.

use boardjudge_kernel::{Rng, Seats};

use crate::{Position, Power, Province, Variant};

/// A whole position that agrees with the `seen` one, and in which nobody has won.
///
/// Each unseen centre is its first owner's or, once a year has been played, the nearest rival's. A
/// rival has as many units as centres, and those that are not seen stand in its unseen centres.
pub(super) fn guess_unseen(variant: &Variant, seen: &Position, rng: &mut Rng) -> Position {
    let mut guess = variant.position_to_play_on(seen);
    let Some(viewers) = seen.viewers() else { return guess };
    let map = variant.map();
    let in_sight = variant.in_sight(seen, viewers);
    let mut unseen = map.centres().to_vec();
    unseen.retain(|&centre| !in_sight[centre] && seen.owner(centre).is_none());
    rng.shuffle(&mut unseen);

    let rivals = variant.players() - viewers;
    let distances: Vec<_> = rivals
        .iter()
        .map(|rival| (rival, map.distances(variant.start().centres_of(rival))))
        .collect();
    let nearest_rival = |centre: Province| {
        let reach = distances.iter().filter_map(|(rival, to)| Some((to[centre.index()]?, *rival)));
        reach.min().map(|(_, rival)| rival)
    };
    let is_first_year = seen.phase().year() == variant.start().phase().year();
    let has_room =
        |guess: &Position, power: Power| guess.centre_count(power) + 1 < variant.centres_to_win();
    for &centre in &unseen {
        let first_owner = variant.start().owner(centre).filter(|&it| !viewers.contains(it));
        let owner = first_owner.or_else(|| nearest_rival(centre).filter(|_| !is_first_year));
        guess.set_owner(centre, owner.filter(|&owner| has_room(&guess, owner)));
    }
    for &centre in &unseen {
        if let Some(owner) = guess.owner(centre)
            && guess.surplus(owner) > 0
            && let Some(unit) = rng.pick(map.possible_units(centre))
        {
            guess.place(owner, unit);
        }
    }
    variant.update_status(&mut guess);
    guess.winners = Seats::NONE;
    guess
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Judge, Orders, Sheet};

    #[test]
    fn a_guess_agrees_with_what_is_seen_and_has_no_winner() {
        for base in ["Classical", "France vs Austria"] {
            let text = format!(r#"(format: 1, name: "Fog", extends: "{base}", sight: (units: 1))"#);
            let variant = Variant::from_ron(&text).unwrap();
            let france = variant.power("France").unwrap();
            let sheet = "Spring 1910\nUnits:\nFrance: A Par\n\
                Centres:\nFrance: Par\nAustria: Mos\nOrders:\nA Par H";
            let seen = variant.seen_by(Sheet::read(&variant, sheet).unwrap().position(), france);
            let mut guess = guess_unseen(&variant, &seen, &mut Rng::seeded(1));
            assert_eq!(variant.seen_by(&guess, france), seen);
            assert_eq!(guess.powers_to_order(), variant.players());
            // Centres are counted again in the winter.
            let mut judge = Judge::new(&variant);
            for _ in 0..5 {
                judge.play(&mut guess, &Orders::new(), &mut ());
                assert!(guess.winners().is_empty());
            }
        }
    }
}
