//! Numbers in markup. A picture has thousands, and the standard library is slow to round a float.

use std::fmt;

/// Displays a number to one decimal place, exactly as `{:.1}` does, but several times as fast.
#[derive(Clone, Copy, Debug)]
pub struct Tenths(pub f64);

impl fmt::Display for Tenths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(mut rest) = rounded_tenths(self.0.abs()) else {
            return write!(f, "{:.1}", self.0);
        };
        let mut text = [b'.'; 12];
        let mut start = text.len() - 2;
        text[start + 1] = b'0' + (rest % 10) as u8;
        loop {
            rest /= 10;
            start -= 1;
            text[start] = b'0' + (rest % 10) as u8;
            if rest < 10 {
                break;
            }
        }
        if self.0.is_sign_negative() {
            start -= 1;
            text[start] = b'-';
        }
        f.write_str(str::from_utf8(&text[start..]).expect("digits are ASCII"))
    }
}

/// The nearest number of tenths. `None` if the size is huge or no number, or if it is so near half
/// way between two that the error in multiplying by ten could decide.
fn rounded_tenths(size: f64) -> Option<u32> {
    let tenths = size * 10.0;
    let whole = tenths as u32;
    let fraction = tenths - f64::from(whole);
    let is_clear = tenths < 1e9 && (fraction - 0.5).abs() > 1e-6;
    is_clear.then(|| whole + u32::from(fraction > 0.5))
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;

    fn check(size: f64) {
        for number in [size, -size] {
            assert_eq!(Tenths(number).to_string(), format!("{number:.1}"), "{number:e}");
        }
    }

    #[test]
    fn tenths_are_written_as_the_standard_library_writes_them() {
        for size in [0.0, 0.04, 0.25, 9.96, 99_999_999.96, 1e8, 1e300, f64::INFINITY, f64::NAN] {
            check(size);
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..20_000 {
            let whole = f64::from(rng.next_u32() >> (rng.next_u32() % 32));
            let twentieths = whole / 20.0;
            for size in [twentieths.next_down(), twentieths, twentieths.next_up(), whole / 997.0] {
                check(size);
            }
            check(f64::from_bits(rng.next_u64()));
        }
    }
}
