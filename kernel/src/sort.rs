//! Stable sorting that is compiled once.
//!
//! The standard library compiles its whole algorithm again for each closure, which makes builds
//! slow. These functions sort indexes instead. They allocate, so hot code does not use them.

use std::cmp::Ordering;

/// Sorts like [`slice::sort_by`].
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps_that_sort(items.len(), &|one, other| compare(&items[one], &items[other]));
    for (place, other) in swaps.into_iter().enumerate() {
        items.swap(place, other);
    }
}

/// Sorts like [`slice::sort_by_key`].
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |one, other| key(one).cmp(&key(other)));
}

/// For each place in turn, the place with which its item must be swapped.
fn swaps_that_sort(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..len).collect();
    sources.sort_by(|&one, &other| compare(one, other));
    for place in 0..len {
        // An item that stood in an earlier place has been swapped away from there, so follow it.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn the_result_is_that_of_the_standard_stable_sort() {
        let mut rng = Rng::seeded(1);
        for len in 0..300 {
            let mut items: Vec<_> = (0..len).map(|index| (rng.below(20), index)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            sort_by_key(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
