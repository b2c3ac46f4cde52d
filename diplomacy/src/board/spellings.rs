//! Fast look-up of short names in their standard spelling, which is most of reading a saved game.

use rustc_hash::FxHashMap;

/// A table keyed by names of up to eight bytes. Longer names are not stored.
#[derive(Debug)]
pub(crate) struct Spellings<T>(FxHashMap<(u64, usize), T>);

impl<T: Copy> Spellings<T> {
    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<T> {
        self.0.get(&packed(name)?).copied()
    }

    pub fn new() -> Self {
        Spellings(FxHashMap::default())
    }

    pub fn insert(&mut self, name: &str, value: T) {
        if let Some(key) = packed(name) {
            self.0.insert(key, value);
        }
    }
}

/// A name's bytes in one word (the first four and the last four, which may overlap), and its length.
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
