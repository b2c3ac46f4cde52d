//! Looking up short names exactly as programs write them, which is most of reading a record.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// What each of some names of up to eight bytes stands for. Longer ones are left out.
#[derive(Debug)]
pub(crate) struct Spellings<T>(HashMap<(u64, usize), T, BuildHasherDefault<Scatter>>);

impl<T: Copy> Spellings<T> {
    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<T> {
        self.0.get(&packed(name)?).copied()
    }
}

impl<T> FromIterator<(String, T)> for Spellings<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(names: I) -> Self {
        Spellings(
            names
                .into_iter()
                .filter_map(|(name, meaning)| Some((packed(&name)?, meaning)))
                .collect(),
        )
    }
}

/// The length, and the bytes in one word: the first and the last four, which may overlap.
#[inline]
fn packed(name: &str) -> Option<(u64, usize)> {
    let word = match *name.as_bytes() {
        [a, b, c] => u32::from_le_bytes([a, b, c, 0]).into(),
        ref bytes @ ([] | [_] | [_, _]) => {
            bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
        }
        ref bytes => {
            u64::from(u32::from_le_bytes(*bytes.first_chunk()?)) << 32
                | u64::from(u32::from_le_bytes(*bytes.last_chunk()?))
        }
    };
    (name.len() <= 8).then_some((word, name.len()))
}

/// A table has a few thousand names at most, so one multiplication is hash enough.
#[derive(Debug, Default)]
struct Scatter(u64);

impl Hasher for Scatter {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26);
    }

    #[inline]
    fn write_usize(&mut self, _length: usize) {}

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
