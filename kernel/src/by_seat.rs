//! A value for each of some seats.

use std::{ops::Index, slice, vec};

use crate::Seat;

/// A map from seats, in their sequence. A table has few seats, so a sorted list does, and it compiles
/// to a small part of the code of a `BTreeMap`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BySeat<V>(Vec<(Seat, V)>);

impl<V> BySeat<V> {
    /// A map with no seat.
    pub const fn new() -> Self {
        BySeat(Vec::new())
    }

    /// How many seats have a value.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether no seat has a value.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a seat has a value.
    pub fn contains_key(&self, seat: &Seat) -> bool {
        self.find(*seat).is_ok()
    }

    /// A seat's value.
    pub fn get(&self, seat: &Seat) -> Option<&V> {
        self.find(*seat).ok().map(|index| &self.0[index].1)
    }

    /// A seat's value, to be changed.
    pub fn get_mut(&mut self, seat: &Seat) -> Option<&mut V> {
        self.find(*seat).ok().map(|index| &mut self.0[index].1)
    }

    /// A seat's value, which is the default if it had none.
    pub fn get_or_default(&mut self, seat: Seat) -> &mut V
    where
        V: Default,
    {
        let index = self.find(seat).unwrap_or_else(|index| {
            self.0.insert(index, (seat, V::default()));
            index
        });
        &mut self.0[index].1
    }

    /// Sets a seat's value.
    pub fn insert(&mut self, seat: Seat, value: V) {
        match self.find(seat) {
            Ok(index) => self.0[index].1 = value,
            Err(index) => self.0.insert(index, (seat, value)),
        }
    }

    /// Takes a seat's value out.
    pub fn remove(&mut self, seat: &Seat) -> Option<V> {
        self.find(*seat).ok().map(|index| self.0.remove(index).1)
    }

    /// Keeps the values that pass a test.
    pub fn retain(&mut self, mut keep: impl FnMut(&Seat, &mut V) -> bool) {
        self.0.retain_mut(|(seat, value)| keep(seat, value));
    }

    /// Takes every value out.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Each seat with its value.
    pub fn iter(&self) -> Iter<'_, V> {
        self.0.iter().map(|(seat, value)| (seat, value))
    }

    /// Each seat with its value, to be changed.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Seat, &mut V)> {
        self.0.iter_mut().map(|(seat, value)| (&*seat, value))
    }

    /// The seats that have a value.
    pub fn keys(&self) -> impl Iterator<Item = &Seat> {
        self.0.iter().map(|(seat, _)| seat)
    }

    /// The values.
    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.0.iter().map(|(_, value)| value)
    }

    /// Where a seat is, or else where it belongs.
    fn find(&self, seat: Seat) -> Result<usize, usize> {
        self.0.binary_search_by_key(&seat, |&(seat, _)| seat)
    }
}

type Iter<'a, V> = std::iter::Map<slice::Iter<'a, (Seat, V)>, fn(&(Seat, V)) -> (&Seat, &V)>;

impl<V> Default for BySeat<V> {
    fn default() -> Self {
        BySeat::new()
    }
}

impl<V> Index<&Seat> for BySeat<V> {
    type Output = V;

    fn index(&self, seat: &Seat) -> &V {
        self.get(seat).expect("the seat has a value")
    }
}

impl<V> Extend<(Seat, V)> for BySeat<V> {
    fn extend<I: IntoIterator<Item = (Seat, V)>>(&mut self, entries: I) {
        for (seat, value) in entries {
            self.insert(seat, value);
        }
    }
}

impl<V> FromIterator<(Seat, V)> for BySeat<V> {
    fn from_iter<I: IntoIterator<Item = (Seat, V)>>(entries: I) -> Self {
        let mut map = BySeat::new();
        map.extend(entries);
        map
    }
}

impl<V> IntoIterator for BySeat<V> {
    type Item = (Seat, V);
    type IntoIter = vec::IntoIter<(Seat, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, V> IntoIterator for &'a BySeat<V> {
    type Item = (&'a Seat, &'a V);
    type IntoIter = Iter<'a, V>;

    fn into_iter(self) -> Iter<'a, V> {
        self.iter()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::Rng;

    #[test]
    fn it_behaves_as_the_standard_map_does() {
        let mut rng = Rng::seeded(1);
        let mut ours = BySeat::new();
        let mut standard = BTreeMap::new();
        for value in 0..2000 {
            let seat = Seat::new(rng.below(9));
            match rng.below(3) {
                0 => assert_eq!(ours.remove(&seat), standard.remove(&seat)),
                1 => assert_eq!(ours.get_or_default(seat), standard.entry(seat).or_default()),
                _ => {
                    ours.insert(seat, value);
                    standard.insert(seat, value);
                }
            }
            assert!(ours.iter().eq(&standard));
        }
    }
}
