//! Dense tables.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::Province;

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
    marked_in: ByProvince<u64>,
    round: u64,
}

impl Marks {
    pub fn new(provinces: usize) -> Marks {
        Marks { marked_in: ByProvince::filled(provinces, 0), round: 1 }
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
