//! Dense tables.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::Province;

/// How many items are copied or compared at once. Few provinces have more neighbours.
pub(crate) const STRIDE: usize = 8;

/// One value for each province of a map.
#[derive(Clone, Debug, PartialEq)]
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

/// A set of provinces that is cleared in constant time, by starting a new round.
#[derive(Debug)]
pub(crate) struct ProvinceSet {
    /// The round in which each province was last inserted.
    inserted_in: Slots<u64>,
    round: u64,
}

impl ProvinceSet {
    pub fn new() -> ProvinceSet {
        ProvinceSet { inserted_in: Slots::new(), round: 1 }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.round += 1;
    }

    /// Returns whether the province is new to the set.
    #[inline]
    pub fn insert(&mut self, province: Province) -> bool {
        std::mem::replace(&mut self.inserted_in[province], self.round) != self.round
    }

    #[inline]
    pub fn contains(&self, province: Province) -> bool {
        self.inserted_in[province] == self.round
    }
}

/// A power of two, so that a remainder by it costs less than a bounds check.
const CAPACITY: usize = Province::LIMIT;

/// A list with a fixed capacity of one item per province. It is filled and filtered without
/// branches, because a processor cannot predict which orders are moves, or which moves succeed.
#[derive(Debug)]
pub(crate) struct FixedList<T> {
    items: [T; CAPACITY],
    len: usize,
}

impl<T: Copy> FixedList<T> {
    /// An empty list. `filler` only initialises its memory.
    pub fn new(filler: T) -> Self {
        FixedList { items: [filler; CAPACITY], len: 0 }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        debug_assert!(self.len < CAPACITY);
        self.items[self.len % CAPACITY] = item;
        self.len += 1;
    }

    /// Replaces the items with those of `items` that are wanted.
    #[inline]
    pub fn refill(&mut self, items: impl Iterator<Item = (T, bool)>) {
        let mut len = 0;
        for (item, wanted) in items {
            self.items[len % CAPACITY] = item;
            len += usize::from(wanted);
        }
        self.len = len;
    }

    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(T) -> bool) {
        let mut kept = 0;
        for index in 0..self.len {
            let item = self.items[index % CAPACITY];
            self.items[kept % CAPACITY] = item;
            kept += usize::from(keep(item));
        }
        self.len = kept;
    }
}

impl<T> Deref for FixedList<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

/// Appends an item to the first `len` of `items` if it is `wanted`, without a branch.
#[inline(always)]
pub(crate) fn put_if<T>(items: &mut [T], len: &mut usize, item: T, wanted: bool) {
    items[*len] = item;
    *len += usize::from(wanted);
}

/// A list of fixed capacity for each province, all in one allocation.
#[derive(Debug)]
pub(crate) struct ProvinceLists<T> {
    items: Box<[T]>,
    starts: Slots<u32>,
    lens: Slots<u32>,
    provinces: usize,
}

impl<T: Copy> ProvinceLists<T> {
    /// Empty lists, given the capacity for each province. `filler` only initialises their memory.
    pub fn new(capacities: &[usize], filler: T) -> Self {
        let mut starts = Slots::new();
        let mut total = 0;
        for (index, capacity) in capacities.iter().enumerate() {
            starts[Province::new(index)] = total as u32;
            total += capacity + STRIDE;
        }
        let items = vec![filler; total + STRIDE].into();
        ProvinceLists { items, starts, lens: Slots::new(), provinces: capacities.len() }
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

    /// A list's buffer and its length, for the caller to append to.
    #[inline]
    pub fn open(&mut self, province: Province) -> (&mut [T], &mut u32) {
        (&mut self.items[self.starts[province] as usize..], &mut self.lens[province])
    }

    /// Copies the first `count` items of a list, rounded up to a whole [`STRIDE`]: copying a fixed
    /// number costs less than a short loop whose end cannot be predicted.
    #[inline(always)]
    pub fn copy<U>(
        &self,
        province: Province,
        count: usize,
        out: &mut [U],
        convert: impl Fn(T) -> U,
    ) {
        let start = self.starts[province] as usize;
        let mut done = 0;
        loop {
            let items = &self.items[start + done..][..STRIDE];
            let out = &mut out[done..][..STRIDE];
            for index in 0..STRIDE {
                out[index] = convert(items[index]);
            }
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

impl<T> Index<Province> for ProvinceLists<T> {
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

/// The indexes of the set bits of a word, from the lowest.
#[inline]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let lowest = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(lowest)
    })
}
