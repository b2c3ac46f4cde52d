//! A byte for each province, in a row that can be searched many provinces at a time.

use super::{Province, set_bits};

/// A plane's length is a multiple of this.
pub(crate) const BLOCK: usize = 16;
const ONES: u64 = u64::from_le_bytes([1; 8]);

/// Every byte is below 128, and zero means nothing.
#[derive(Clone, Copy)]
pub(crate) struct Plane<'a>(pub &'a [u8]);

impl<'a> Plane<'a> {
    /// How many provinces have this byte.
    #[inline]
    pub fn count(self, byte: u8) -> usize {
        // Counting in bytes lets a whole block be counted at once.
        self.0
            .chunks(15 * BLOCK)
            .map(|bytes| {
                usize::from(
                    bytes.iter().fold(0_u8, |count, &other| count + u8::from(other == byte)),
                )
            })
            .sum()
    }

    /// A bit for each province whose byte, in the bits of `mask`, is `byte`; 64 to a word.
    #[inline]
    pub fn bits(self, mask: u8, byte: u8) -> impl Iterator<Item = u64> + Clone + use<'a> {
        let eight = move |bytes: &[u8; 8]| {
            let differences = u64::from_le_bytes(*bytes) & (ONES * u64::from(mask & 0x7F))
                ^ (ONES * u64::from(byte));
            let top_bits = (ONES * 0x80 - differences) & (ONES * 0x80);
            // The product gathers the eight top bits in the top byte.
            top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56
        };
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let (mut word, mut shift) = (0, 0);
            while let Some((bytes, later)) = rest.split_first_chunk().filter(|_| shift < 64) {
                (word, shift, rest) = (word | eight(bytes) << shift, shift + 8, later);
            }
            (shift > 0).then_some(word)
        })
    }

    /// Those provinces, in sequence.
    #[inline]
    pub fn provinces(self, mask: u8, byte: u8) -> impl Iterator<Item = Province> + Clone + use<'a> {
        self.bits(mask, byte).enumerate().flat_map(|(index, word)| {
            set_bits(word).map(move |bit| Province::new(index * 64 + bit))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searching_by_words_finds_what_searching_by_bytes_does() {
        let mut rng = boardjudge_kernel::Rng::seeded(1);
        let bytes: Vec<_> = (0..1024).map(|_| [0, 1, 64, 127][rng.below(4)]).collect();
        for (plane, (mask, byte)) in [16, 80, 1024]
            .map(|len| Plane(&bytes[..len]))
            .into_iter()
            .flat_map(|plane| [(127, 0), (127, 64), (127, 127), (1, 1)].map(|test| (plane, test)))
        {
            assert!(
                plane
                    .provinces(mask, byte)
                    .map(Province::index)
                    .eq((0..plane.0.len()).filter(|&at| bytes[at] & mask == byte))
            );
            assert_eq!(plane.count(byte), plane.provinces(127, byte).count());
        }
    }
}
