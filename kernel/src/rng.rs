//! Seeded randomness that is the same on every machine and in every release.

use rand_xoshiro::rand_core::{Rng as _, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// A seeded generator for sampling orders and chance. The rules themselves never touch one.
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// A generator whose every draw follows from `seed`.
    pub fn seeded(seed: u64) -> Rng {
        Rng(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Derives a seed from `seed`. Each `index` gives an independent stream of draws.
    pub fn derive_seed(seed: u64, index: u64) -> u64 {
        let mix = |seed| SplitMix64::seed_from_u64(seed).next_u64();
        mix(mix(seed).wrapping_add(index))
    }

    /// A number in `0..bound`, each equally likely.
    ///
    /// # Panics
    ///
    /// If `bound` is zero.
    // Lemire's method, written out because libraries may change theirs between releases.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        assert!(bound > 0, "there is no number below zero");
        let bound = bound as u64;
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(bound);
            let fraction = product as u64;
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (product >> 64) as usize;
            }
        }
    }

    /// One of the items, each equally likely; `None` if there is none.
    pub fn pick<T>(&mut self, mut items: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = items.clone().count();
        items.nth(self.below(count.max(1)))
    }

    /// Puts the items in a random sequence, each equally likely.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figures come from the published SplitMix64 and xoshiro256++ algorithms, run separately.
    #[test]
    fn a_seed_always_gives_the_same_draws() {
        let mut rng = Rng::seeded(1);
        assert_eq!([(); 6].map(|()| rng.below(1000)), [811, 747, 100, 746, 184, 590]);
    }

    #[test]
    fn a_shuffle_reaches_every_sequence_about_equally() {
        let mut rng = Rng::seeded(2);
        let mut seen = std::collections::BTreeMap::new();
        for _ in 0..6000 {
            let mut items = [0, 1, 2];
            rng.shuffle(&mut items);
            *seen.entry(items).or_insert(0) += 1;
        }
        assert_eq!(seen.len(), 6);
        assert!(seen.values().all(|count| (880..1120).contains(count)), "{seen:?}");
    }
}
