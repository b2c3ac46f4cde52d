//! Looking up short names exactly as programs write them, which is most of reading a record.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// What each of some names of up to eight bytes stands for. Longer ones are left out.
#[derive(Debug)]
pub(crate) struct Spellings<T>(HashMap<u64, T, BuildHasherDefault<Scatter>>);

impl<T: Copy> Spellings<T> {
    #[inline]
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

/// The bytes in one word. Those of UTF-8 are never 0xFF, which fills the rest.
#[inline]
fn packed(name: &str) -> Option<u64> {
    (name.len() <= 8).then(|| name.bytes().fold(u64::MAX, |word, byte| word << 8 | u64::from(byte)))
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
    fn finish(&self) -> u64 {
        self.0
    }
}
