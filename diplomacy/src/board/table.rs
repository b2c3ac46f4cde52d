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

/// A power of two, so that a remainder by it costs less than a bounds check.
const ROOM: usize = Province::LIMIT;

/// A list with room for an item a province, which can be filled and thinned without branching on its items. Which
/// orders are moves, or which moves succeed, is just what a processor cannot predict.
#[derive(Debug)]
pub(crate) struct Pile<T> {
    items: [T; ROOM],
    len: usize,
}

impl<T: Copy> Pile<T> {
    /// `filler` is never seen.
    pub fn new(filler: T) -> Self {
        Pile { items: [filler; ROOM], len: 0 }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        debug_assert!(self.len < ROOM);
        self.items[self.len % ROOM] = item;
        self.len += 1;
    }

    /// Replaces the items with those of `items` that are wanted.
    #[inline]
    pub fn refill(&mut self, items: impl Iterator<Item = (T, bool)>) {
        let mut len = 0;
        for (item, wanted) in items {
            self.items[len % ROOM] = item;
            len += usize::from(wanted);
        }
        self.len = len;
    }

    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(T) -> bool) {
        let mut kept = 0;
        for index in 0..self.len {
            let item = self.items[index % ROOM];
            self.items[kept % ROOM] = item;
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

/// Adds an item at the end of the part of `items` that is in use, without branching on `wanted`.
#[inline(always)]
pub(crate) fn put_if<T>(items: &mut [T], len: &mut usize, item: T, wanted: bool) {
    items[*len] = item;
    *len += usize::from(wanted);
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
            (provinces, total) = (provinces + 1, total + room + STRIDE);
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

    /// A list's room and its length, to be filled.
    #[inline]
    pub fn open(&mut self, province: Province) -> (&mut [T], &mut u32) {
        (&mut self.items[self.starts[province] as usize..], &mut self.lens[province])
    }

    /// Writes the first `count` items of a list, and perhaps some more: copying a fixed number costs
    /// less than a short loop whose end cannot be foreseen.
    #[inline(always)]
    pub fn copy<U>(
        &self,
        province: Province,
        count: usize,
        out: &mut [U],
        convert: impl Fn(T) -> U,
    ) {
        let (start, mut done) = (self.starts[province] as usize, 0);
        loop {
            let (items, out) = (&self.items[start + done..][..STRIDE], &mut out[done..][..STRIDE]);
            (0..STRIDE).for_each(|index| out[index] = convert(items[index]));
            done += STRIDE;
            if done >= count {
                break;
            }
        }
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
pub(crate) struct Slots<T>([T; Province::LIMIT]);

impl<T: Copy + Default> Slots<T> {
    pub fn new() -> Self {
        Slots([T::default(); _])
    }

    pub fn all_mut(&mut self) -> &mut [T; Province::LIMIT] {
        &mut self.0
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
