//! The powers' colours, which differ from each other and from the sea and the land.

use boardjudge_draw::{Colour, palette_where};
use boardjudge_kernel::sort::sort_by_key;
use boardjudge_kernel::text::fold;

use super::drawn::{IMPASSABLE, LAND, SEA};
use crate::Variant;

/// The great powers' usual colours, in shades that the colour-blind can tell apart.
const CUSTOMARY: [(&[&str], u32); 7] = [
    (&["AUSTRIA"], 0xd5431c),
    (&["ENGLAND", "BRITAIN"], 0x2a3f9d),
    (&["FRANCE"], 0x5cb8f2),
    (&["GERMANY"], 0x3d3a36),
    (&["ITALY"], 0x0f9d78),
    (&["RUSSIA"], 0xa64fc0),
    (&["TURKEY"], 0xf2c91e),
];
/// For a power that nobody plays.
const DULL: [u32; 8] =
    [0xb08d57, 0x999999, 0x8a6d4b, 0x808080, 0x9aa0b4, 0x6b6257, 0x5a4632, 0x262626];
/// The least [distance](Colour::distance) of a unit or a tint from any ground that nobody owns.
const LEAST_GAP: f64 = 0.08;
/// The least distance of a tint from the ink of the names.
const LEAST_INK_GAP: f64 = 0.3;
/// The distance that is sought between two powers' tints. The colour-blind go by the centres' marks.
const LEAST_TINT_GAP: f64 = 0.05;
/// More tints than this cannot all be kept apart. The centres bear their owners' tags instead.
const MOST_COMPARED: usize = 10;
/// A little of the map shows through a tint.
pub(super) const TINT_OPACITY: f64 = 0.88;

/// By power: the colour of its units.
pub(super) fn colours(variant: &Variant) -> Vec<Colour> {
    let chosen = |power| {
        if let Some(Ok(own)) = variant.power_colour(power).map(str::parse) {
            return Some(deepened(own));
        }
        let name = fold(variant.power_name(power));
        let customary = CUSTOMARY.iter().find(|(names, _)| names.contains(&&*name));
        customary.map(|&(_, digits)| Colour::hex(digits))
    };
    let mut preferred: Vec<_> = variant.powers().map(chosen).collect();
    for power in variant.powers().filter(|&power| !variant.players().contains(power)) {
        if preferred[power.index()].is_none() {
            preferred[power.index()] = neutral_colour(&preferred);
        }
    }
    palette_where(&preferred, is_usable)
}

/// The dull colour that is least like those that are taken, or the first of those that are far from all.
fn neutral_colour(taken: &[Option<Colour>]) -> Option<Colour> {
    let likeness = |colour: &Colour| {
        -taken.iter().flatten().map(|other| other.distance(*colour)).fold(0.1, f64::min)
    };
    let usable = DULL.into_iter().map(Colour::hex).filter(|&colour| is_usable(colour));
    usable.min_by(|one, other| likeness(one).total_cmp(&likeness(other)))
}

/// By power: the colour of the centres that it owns, given the colours of the units.
pub(super) fn tints(colours: &[Colour]) -> Vec<Colour> {
    if colours.len() > MOST_COMPARED {
        return colours
            .iter()
            .map(|&colour| possible_tints(colour).next().unwrap_or(colour))
            .collect();
    }
    let choices: Vec<Vec<_>> = colours.iter().map(|&it| possible_tints(it).collect()).collect();
    let mut fewest_choices_first: Vec<_> = (0..colours.len()).collect();
    sort_by_key(&mut fewest_choices_first, |&power| choices[power].len());
    let mut tints = colours.to_vec();
    let mut taken = Vec::<Colour>::new();
    for power in fewest_choices_first {
        let is_free = |tint: &&Colour| {
            taken.iter().all(|other| other.distance_in_full_sight(**tint) >= LEAST_TINT_GAP)
        };
        if let Some(&tint) = choices[power].iter().find(is_free).or(choices[power].first()) {
            tints[power] = tint;
        }
        taken.push(tints[power]);
    }
    tints
}

/// The tints of a colour that are not taken for unowned ground, the palest first.
fn possible_tints(colour: Colour) -> impl Iterator<Item = Colour> {
    // A dark colour is lightened more, so that the name stays legible.
    let most_white = if colour.contrast() == Colour::WHITE { 56 } else { 35 };
    let shares = (0..=most_white).rev().step_by(7);
    let tints = shares.map(move |share| colour.mixed(Colour::WHITE, f64::from(share) / 100.0));
    tints.filter(|&tint| tint.distance(Colour::INK) > LEAST_INK_GAP && stands_out_as_tint(tint))
}

/// The colour, deepened as little as makes it usable.
fn deepened(colour: Colour) -> Colour {
    let mut shades = (0..25).map(|step| colour.deepened(f64::from(step) / 25.0));
    shades.find(|&shade| is_usable(shade)).unwrap_or(Colour::INK)
}

fn is_usable(colour: Colour) -> bool {
    stands_out(colour) && possible_tints(colour).next().is_some()
}

fn stands_out_as_tint(tint: Colour) -> bool {
    [LAND, SEA].into_iter().all(|under| stands_out(under.mixed(tint, TINT_OPACITY)))
}

fn stands_out(colour: Colour) -> bool {
    // Impassable land is hatched as well, so its colour may be nearer.
    colour.distance(LAND) >= LEAST_GAP
        && colour.distance(SEA) >= LEAST_GAP
        && colour.distance(IMPASSABLE) >= 0.75 * LEAST_GAP
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_unit_or_centre_of_a_built_in_variant_looks_like_unowned_ground() {
        for variant in Variant::built_ins() {
            let colours = colours(&variant);
            for (power, tint) in variant.powers().zip(tints(&colours)) {
                let colour = colours[power.index()];
                let name = format!("{} in {}", variant.power_name(power), variant.name());
                let centre = LAND.mixed(tint, TINT_OPACITY);
                for (ground, least) in [(LAND, 0.08), (SEA, 0.08), (IMPASSABLE, 0.06)] {
                    assert!(colour.distance(ground) >= least, "the units of {name}");
                    assert!(centre.distance(ground) >= least, "the centres of {name}");
                }
                assert!(centre.distance(Colour::INK) > 0.3, "names on the centres of {name}");
            }
        }
    }

    #[test]
    fn two_greys_get_different_tints() {
        let tints = tints(&[0x3d3a36, 0x999999].map(Colour::hex));
        assert!(tints[0].distance_in_full_sight(tints[1]) >= 0.05);
    }

    #[test]
    fn the_great_powers_keep_their_usual_colours() {
        assert_eq!(
            colours(&Variant::classical()),
            CUSTOMARY.map(|(_, digits)| Colour::hex(digits))
        );
    }
}
