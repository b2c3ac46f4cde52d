//! Colours, and sets of them that everybody can tell apart.

use std::str::FromStr;
use std::sync::LazyLock;
use std::{array, fmt};

/// A colour in sRGB, written `#0072b2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour([u8; 3]);

/// A text that is no colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a colour is # and three or six hexadecimal digits")]
#[non_exhaustive]
pub struct ParseColourError;

/// Full sight, and sight without the red, green or blue cones, in linear RGB (Machado, Oliveira and
/// Fernandes, 2009).
const SIGHTS: [Matrix; 4] = [
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
];
/// The two steps to Oklab, in which distances are as the eye finds them (Ottosson, 2020).
const OKLAB: [Matrix; 2] = [
    [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]],
    [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]],
];
/// The colours that a palette hands out first.
const FAVOURITES: [u32; 8] =
    [0xd5431c, 0x2a3f9d, 0xf2d22e, 0x0f9d78, 0x3d3a36, 0x5cb8f2, 0xa64fc0, 0xf6b3c0];

type Matrix = [[f64; 3]; 3];
/// A colour in Oklab, for each kind of sight.
type Appearance = [[f64; 3]; 4];

impl Colour {
    /// For text and lines.
    pub const INK: Colour = Colour::hex(0x26231f);
    /// For text that matters less.
    pub const GREY: Colour = Colour::hex(0x69635a);
    /// For the background round a board.
    pub const PAPER: Colour = Colour::hex(0xfcfaf5);
    /// White.
    pub const WHITE: Colour = Colour::hex(0xffffff);

    /// The colour `0xRRGGBB`.
    pub const fn hex(digits: u32) -> Colour {
        let [_, red, green, blue] = digits.to_be_bytes();
        Colour([red, green, blue])
    }

    /// This colour with a share, from 0 to 1, of another.
    #[must_use]
    pub fn mixed(self, other: Colour, share: f64) -> Colour {
        let mix =
            |at: usize| f64::from(self.0[at]) * (1.0 - share) + f64::from(other.0[at]) * share;
        Colour([0, 1, 2].map(|at| mix(at).round() as u8))
    }

    /// A darker and stronger shade of the same hue. An amount of 0 changes nothing, and 1 gives black.
    #[must_use]
    pub fn deepened(self, amount: f64) -> Colour {
        let brightest = f64::from(self.0.into_iter().fold(1, u8::max));
        let deepen = |part: u8| {
            let share = (f64::from(part) / brightest).powf(1.0 + 16.0 * amount);
            (brightest * (1.0 - amount) * share).round() as u8
        };
        Colour(self.0.map(deepen))
    }

    /// White or ink, whichever is easier to read on this colour.
    #[must_use]
    pub fn contrast(self) -> Colour {
        let [lightness, ..] = seen_with(SIGHTS[0], self.linear());
        if lightness < 0.66 { Colour::WHITE } else { Colour::INK }
    }

    /// How unlike two colours are to whoever finds them most alike, the colour-blind included. Black
    /// and white are 1 apart, and 0.02 can just be seen.
    pub fn distance(self, other: Colour) -> f64 {
        distance(&self.appearance(), &other.appearance())
    }

    /// The [`distance`](Colour::distance) to those who see every colour.
    pub fn distance_in_full_sight(self, other: Colour) -> f64 {
        distance(&[self.appearance()[0]; 4], &[other.appearance()[0]; 4])
    }

    fn appearance(self) -> Appearance {
        let linear = self.linear();
        SIGHTS.map(|sight| seen_with(sight, linear))
    }

    /// The colour in linear RGB.
    fn linear(self) -> [f64; 3] {
        static LEVELS: LazyLock<[f64; 256]> =
            LazyLock::new(|| array::from_fn(|part| (part as f64 / 255.0).powf(2.2)));
        self.0.map(|part| LEVELS[usize::from(part)])
    }
}

/// A colour in linear RGB, as one kind of sight finds it in Oklab.
fn seen_with(sight: Matrix, linear: [f64; 3]) -> [f64; 3] {
    let times = |matrix: Matrix, [x, y, z]: [f64; 3]| matrix.map(|[a, b, c]| a * x + b * y + c * z);
    let seen = times(sight, linear).map(|part| part.clamp(0.0, 1.0));
    times(OKLAB[1], times(OKLAB[0], seen).map(f64::cbrt))
}

fn distance(one: &Appearance, other: &Appearance) -> f64 {
    let square = |(a, b): (&[f64; 3], &[f64; 3])| (0..3).map(|at| (a[at] - b[at]).powi(2)).sum();
    one.iter().zip(other).map(square).fold(f64::MAX, f64::min).sqrt()
}

/// A colour for each entry. A preferred colour is kept unless it is too like an earlier one, and the
/// other colours are as unlike the rest as possible.
pub fn palette(preferred: &[Option<Colour>]) -> Vec<Colour> {
    palette_where(preferred, |_| true)
}

/// A [`palette`] that adds to the preferred colours only such as are allowed, while there are any.
pub fn palette_where(
    preferred: &[Option<Colour>],
    is_allowed: impl Fn(Colour) -> bool,
) -> Vec<Colour> {
    let least_gap = (0.28 / (preferred.len() as f64).sqrt()).min(0.09);
    let mut taken = Vec::new();
    let mut kept = preferred.to_vec();
    for entry in &mut kept {
        match entry.map(Colour::appearance) {
            Some(appearance) if gap(&taken, &appearance) >= least_gap => taken.push(appearance),
            _ => *entry = None,
        }
    }

    // A favourite that is passed over once would be passed over again.
    let mut favourites = FAVOURITES.into_iter().map(Colour::hex);
    let mut spares = None;
    let mut choose = || {
        let is_free = |it: &Colour| gap(&taken, &it.appearance()) >= least_gap && is_allowed(*it);
        let colour = favourites.find(is_free).unwrap_or_else(|| {
            spares.get_or_insert_with(Spares::new).farthest_from(&taken, &is_allowed)
        });
        taken.push(colour.appearance());
        colour
    };
    kept.into_iter().map(|colour| colour.unwrap_or_else(&mut choose)).collect()
}

/// The distance to the nearest colour that is taken.
fn gap(taken: &[Appearance], appearance: &Appearance) -> f64 {
    taken.iter().map(|other| distance(other, appearance)).fold(1.0, f64::min)
}

/// The colours from which a palette chooses once its favourites are used up.
struct Spares {
    /// Each with its gap from the taken colours.
    colours: Vec<(f64, Colour, Appearance)>,
    /// How many of the taken colours the gaps allow for.
    compared: usize,
}

impl Spares {
    /// Those of a thousand evenly spaced colours that are neither too dark nor too glaring.
    fn new() -> Spares {
        let all =
            (0..1000).map(|n| Colour([n / 100, n / 10 % 10, n % 10].map(|step| (step * 28) as u8)));
        let is_mild = |(_, _, [[light, a, b], ..]): &(f64, Colour, Appearance)| {
            (0.27..0.91).contains(light) && a.hypot(*b) < 0.2_f64.min(1.0 - light)
        };
        let colours = all.map(|colour| (1.0, colour, colour.appearance())).filter(is_mild);
        Spares { colours: colours.collect(), compared: 0 }
    }

    fn farthest_from(
        &mut self,
        taken: &[Appearance],
        is_allowed: impl Fn(Colour) -> bool,
    ) -> Colour {
        for (least, _, appearance) in &mut self.colours {
            *least = least.min(gap(&taken[self.compared..], appearance));
        }
        self.compared = taken.len();
        loop {
            let spares = self.colours.iter().enumerate();
            let farthest = spares.max_by(|(_, a), (_, b)| a.0.total_cmp(&b.0));
            let (index, &(_, colour, _)) = farthest.expect("the last spare is never removed");
            if is_allowed(colour) || self.colours.len() == 1 {
                return colour;
            }
            self.colours.remove(index);
        }
    }
}

impl FromStr for Colour {
    type Err = ParseColourError;

    fn from_str(text: &str) -> Result<Colour, ParseColourError> {
        let digits = text.strip_prefix('#').ok_or(ParseColourError)?.chars();
        let digits: Option<Vec<_>> = digits.map(|digit| Some(digit.to_digit(16)? as u8)).collect();
        match digits.as_deref() {
            Some(&[r, g, b]) => Ok(Colour([r, g, b].map(|digit| digit * 17))),
            Some(&[r, s, g, h, b, c]) => Ok(Colour([r * 16 + s, g * 16 + h, b * 16 + c])),
            _ => Err(ParseColourError),
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A picture has thousands of colours, and `{:02x}` takes several times as long.
        const DIGITS: &[u8] = b"0123456789abcdef";
        let mut text = [b'#'; 7];
        for (index, part) in self.0.into_iter().map(usize::from).enumerate() {
            text[2 * index + 1] = DIGITS[part / 16];
            text[2 * index + 2] = DIGITS[part % 16];
        }
        f.write_str(str::from_utf8(&text).expect("digits are ASCII"))
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn a_colour_is_written_as_six_hexadecimal_digits() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..10_000 {
            let digits = rng.next_u32() >> 8;
            assert_eq!(Colour::hex(digits).to_string(), format!("#{digits:06x}"));
        }
    }

    #[test]
    fn a_red_and_a_green_that_only_some_can_tell_apart_are_not_both_granted() {
        let red: Colour = "#c8553d".parse().unwrap();
        let green: Colour = "#6a8a36".parse().unwrap();
        assert!(red.distance(green) < 0.05 && Colour::WHITE.distance(Colour::hex(0)) > 0.99);
        let granted = palette(&[Some(red), Some(green)]);
        assert!(granted[0] == red && granted[1].distance(red) > 0.09);
    }
}
