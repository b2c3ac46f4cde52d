//! The powers' colours, which differ from each other and from the sea and the land.

use boardjudge_draw::{Colour, palette_where};
use boardjudge_kernel::text::fold;

use super::drawn::{LAND, SEA};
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
const NEUTRAL: Colour = Colour::hex(0xb08d57);
const IMPASSABLE: Colour = Colour::hex(0xc5bfb1);
/// The least [distance](Colour::distance) of a unit or a tint from any ground that nobody owns.
const LEAST_GAP: f64 = 0.08;
/// A little of the map shows through a tint.
pub(super) const TINT_OPACITY: f64 = 0.88;

/// By power: the colour of its units.
pub(super) fn colours(variant: &Variant) -> Vec<Colour> {
    let preferred = |power| {
        if let Some(Ok(own)) = variant.power_colour(power).map(str::parse) {
            return Some(deepened(own));
        }
        let name = fold(variant.power_name(power));
        match CUSTOMARY.iter().find(|(names, _)| names.contains(&&*name)) {
            Some(&(_, digits)) => Some(Colour::hex(digits)),
            None if variant.players().contains(power) => None,
            None => Some(NEUTRAL),
        }
    };
    palette_where(&variant.powers().map(preferred).collect::<Vec<_>>(), is_usable)
}

/// The colour of the centres that a power owns. It is the palest that is not taken for unowned ground.
pub(super) fn tint(colour: Colour) -> Colour {
    // A dark colour is lightened more, so that the name stays legible.
    let most_white = if colour.contrast() == Colour::WHITE { 56 } else { 35 };
    let shares = (0..=most_white).rev().step_by(7);
    let mut tints = shares.map(|share| colour.mixed(Colour::WHITE, f64::from(share) / 100.0));
    tints.find(|&tint| stands_out_as_tint(tint)).unwrap_or(colour)
}

/// The colour, darkened as little as makes it usable.
fn deepened(colour: Colour) -> Colour {
    let mut shades = (0..25).map(|step| colour.mixed(Colour::hex(0), f64::from(step) / 25.0));
    shades.find(|&shade| is_usable(shade)).unwrap_or(Colour::INK)
}

fn is_usable(colour: Colour) -> bool {
    stands_out(colour) && stands_out_as_tint(colour)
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
            for (power, colour) in variant.powers().zip(colours(&variant)) {
                let name = format!("{} in {}", variant.power_name(power), variant.name());
                let centre = LAND.mixed(tint(colour), TINT_OPACITY);
                for (ground, least) in [(LAND, 0.08), (SEA, 0.08), (IMPASSABLE, 0.06)] {
                    assert!(colour.distance(ground) >= least, "the units of {name}");
                    assert!(centre.distance(ground) >= least, "the centres of {name}");
                }
                assert!(centre.distance(Colour::INK) > 0.3, "names on the centres of {name}");
            }
        }
    }

    #[test]
    fn the_great_powers_keep_their_usual_colours() {
        assert_eq!(
            colours(&Variant::classical()),
            CUSTOMARY.map(|(_, digits)| Colour::hex(digits))
        );
    }
}
