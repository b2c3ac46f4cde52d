//! Dense tables.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::Province;

/// How many items are copied or compared at once. Few provinces have more neighbours.
pub(crate) const STRIDE: usize = 8;

/// One value for each province of a map.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct ByProvince<T>(Box<[T]>);

impl<T> ByProvince<T> {
    pub(crate) fn filled(provinces: usize, value: T) -> Self
    where
        T: Clone,
    {
        ByProvince(vec![value; provinces].into())
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (Province, &T)> + Clone {
        self.0.iter().enumerate().map(|(index, value)| (Province::new(index), value))
    }
}

impl<T: Clone> Clone for ByProvince<T> {
    fn clone(&self) -> Self {
        ByProvince(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<T> FromIterator<T> for ByProvince<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        ByProvince(values.into_iter().collect())
    }
}

impl<T> Index<Province> for ByProvince<T> {
    type Output = T;

    #[inline]
    fn index(&self, province: Province) -> &T {
        &self.0[province.index()]
    }
}

impl<T> IndexMut<Province> for ByProvince<T> {
    #[inline]
    fn index_mut(&mut self, province: Province) -> &mut T {
        &mut self.0[province.index()]
    }
}

impl<T> Deref for ByProvince<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for ByProvince<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// A set of provinces that is emptied in one step.
#[derive(Debug)]
pub(crate) struct Marks {
    marked_in: Slots<u64>,
    round: u64,
}

impl Marks {
    pub fn new() -> Marks {
        Marks { marked_in: Slots::new(), round: 1 }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.round += 1;
    }

    /// False if it was there already.
    #[inline]
    pub fn insert(&mut self, province: Province) -> bool {
        std::mem::replace(&mut self.marked_in[province], self.round) != self.round
    }
}

/// A list with fixed room that can be filled and thinned without branching on its items. Which
/// orders are moves, or which moves succeed, is just what a processor cannot predict.
#[derive(Debug)]
pub(crate) struct Pile<T> {
    items: Box<[T]>,
    len: usize,
}

impl<T: Copy> Pile<T> {
    /// `filler` is never seen.
    pub fn new(room: usize, filler: T) -> Self {
        Pile { items: vec![filler; room + 1].into(), len: 0 }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.push_if(item, true);
    }

    #[inline]
    pub fn push_if(&mut self, item: T, wanted: bool) {
        self.items[self.len] = item;
        self.len += usize::from(wanted);
    }

    /// Replaces the items with those of `items` that are wanted.
    #[inline]
    pub fn refill(&mut self, items: impl Iterator<Item = (T, bool)>) {
        let mut len = 0;
        for (item, wanted) in items {
            self.items[len] = item;
            len += usize::from(wanted);
        }
        self.len = len;
    }

    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(T) -> bool) {
        let (items, mut kept) = (&mut self.items[..self.len], 0);
        for index in 0..items.len() {
            let item = items[index];
            items[kept] = item;
            kept += usize::from(keep(item));
        }
        self.len = kept;
    }
}

impl<T> Deref for Pile<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

/// A list for each province, each with fixed room, in one block.
#[derive(Debug)]
pub(crate) struct Lists<T> {
    items: Box<[T]>,
    starts: Slots<u32>,
    lens: Slots<u32>,
    provinces: usize,
}

impl<T: Copy> Lists<T> {
    /// `filler` is never seen.
    pub fn new(rooms: impl Iterator<Item = usize>, filler: T) -> Self {
        let (mut starts, mut provinces, mut total) = (Slots::new(), 0, 0);
        for room in rooms {
            starts[Province::new(provinces)] = total as u32;
            (provinces, total) = (provinces + 1, total + room + 1);
        }
        Lists { items: vec![filler; total + STRIDE].into(), lens: Slots::new(), starts, provinces }
    }

    pub fn clear(&mut self) {
        self.lens.0[..self.provinces].fill(0);
    }

    #[inline]
    pub fn push(&mut self, province: Province, item: T) {
        self.push_if(province, item, true);
    }

    #[inline]
    pub fn push_if(&mut self, province: Province, item: T, wanted: bool) {
        let len = &mut self.lens[province];
        self.items[(self.starts[province] + *len) as usize] = item;
        *len += u32::from(wanted);
    }

    /// Visits the lists of these provinces, joined into as few slices as it can. Copying a fixed
    /// number of items costs less than a short loop whose end cannot be foreseen.
    #[inline]
    pub fn gather(&self, provinces: &[Province], mut visit: impl FnMut(&[T])) {
        let (mut joined, mut count) = ([self.items[0]; 8 * STRIDE], 0);
        for &province in provinces {
            match joined[count..].first_chunk_mut::<STRIDE>() {
                Some(room) if self.len(province) <= STRIDE => {
                    room.copy_from_slice(&self.items[self.starts[province] as usize..][..STRIDE]);
                    count += self.len(province);
                }
                _ => visit(&self[province]),
            }
        }
        visit(&joined[..count]);
    }

    #[inline]
    pub fn len(&self, province: Province) -> usize {
        self.lens[province] as usize
    }
}

impl<T> Index<Province> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, province: Province) -> &[T] {
        &self.items[self.starts[province] as usize..][..self.lens[province] as usize]
    }
}

/// Working memory with a slot for every province that any map could have, so that indexing it
/// takes no bounds check. Only the slots of the map in use are ever touched.
#[derive(Debug)]
pub(crate) struct Slots<T>(Box<[T; Province::LIMIT]>);

impl<T: Copy + Default> Slots<T> {
    pub fn new() -> Self {
        Slots(Box::new([T::default(); _]))
    }
}

impl<T> Index<Province> for Slots<T> {
    type Output = T;

    #[inline]
    fn index(&self, province: Province) -> &T {
        &self.0[province.index() % Province::LIMIT]
    }
}

impl<T> IndexMut<Province> for Slots<T> {
    #[inline]
    fn index_mut(&mut self, province: Province) -> &mut T {
        &mut self.0[province.index() % Province::LIMIT]
    }
}

/// The places of the ones in a word, from the lowest.
#[inline]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}
