//! An array with a byte for each province, which is searched eight or more bytes at a time.

use super::Province;

/// A plane's length is a multiple of this.
pub(crate) const BLOCK: usize = 16;
const ONES: u64 = u64::from_le_bytes([1; 8]);

/// Every byte is below 128, and zero stands for an empty province.
#[derive(Clone, Copy)]
pub(crate) struct Plane<'a>(pub &'a [u8]);

impl<'a> Plane<'a> {
    /// How many provinces have this byte.
    #[inline]
    pub fn count(self, byte: u8) -> usize {
        // A `u8` counter lets the compiler vectorise the loop. A chunk is too short to overflow it.
        let count = |chunk: &[u8]| chunk.iter().map(|&other| u8::from(other == byte)).sum::<u8>();
        self.0.chunks(15 * BLOCK).map(|chunk| usize::from(count(chunk))).sum()
    }

    /// A bit for each province, 64 to a word, which is set if its byte ANDed with `mask` is `byte`.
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
            let mut word = 0;
            let mut shift = 0;
            while let Some((bytes, later)) = rest.split_first_chunk()
                && shift < 64
            {
                word |= eight(bytes) << shift;
                shift += 8;
                rest = later;
            }
            (shift > 0).then_some(word)
        })
    }

    /// The provinces whose byte ANDed with `mask` is `byte`, in ascending order.
    #[inline]
    pub fn provinces(self, mask: u8, byte: u8) -> impl Iterator<Item = Province> + Clone + use<'a> {
        let mut words = self.bits(mask, byte);
        let mut word = 0;
        let mut end_of_word = 0;
        // Not `flat_map`, whose `next` is large, and would be compiled into every caller.
        std::iter::from_fn(move || {
            while word == 0 {
                word = words.next()?;
                end_of_word += 64;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(Province::new(end_of_word - 64 + bit))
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
        for len in [16, 80, 1024] {
            let plane = Plane(&bytes[..len]);
            for (mask, byte) in [(127, 0), (127, 64), (127, 127), (1, 1)] {
                let expected = (0..len).filter(|&at| bytes[at] & mask == byte);
                assert!(plane.provinces(mask, byte).map(Province::index).eq(expected));
                assert_eq!(plane.count(byte), plane.provinces(127, byte).count());
            }
        }
    }
}
