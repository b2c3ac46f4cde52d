//! Buildings that were won at auction for less than their printed cost.

use std::hash::{Hash, Hasher};

use crate::{Levels, Money, Square, Squares};

/// A building bought below cost. The bank buys it back for half of `price`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bargain {
    pub lot: Square,
    pub price: Money,
}

/// The bargains on the board, by lot and then by price. A lot never has more of them than it has levels.
#[derive(Debug, Default)]
#[expect(clippy::box_collection, reason = "most positions have none, and then it takes one word")]
pub(crate) struct Bargains(Option<Box<Vec<Bargain>>>);

impl Bargains {
    #[inline]
    pub fn on(&self, lots: Squares) -> impl Iterator<Item = Bargain> {
        self.all().iter().copied().filter(move |bargain| lots.contains(bargain.lot))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all().is_empty()
    }

    pub fn add(&mut self, bargain: Bargain) {
        let all = self.0.get_or_insert_default();
        all.insert(all.partition_point(|&other| other < bargain), bargain);
    }

    /// Takes out the one that is sold when `lot` loses a level: the cheapest on that lot, or else
    /// the cheapest on the lots of `group`.
    #[inline]
    pub fn take(&mut self, lot: Square, group: Squares) -> Option<Bargain> {
        let first = self.on(group).min_by_key(|bargain| (bargain.lot != lot, bargain.price))?;
        let all = self.0.as_mut()?;
        let index = all.iter().position(|&bargain| bargain == first)?;
        Some(all.remove(index))
    }

    /// Forgets those for which their lots no longer have levels, the cheapest first.
    pub fn trim_to(&mut self, levels: &Levels) {
        let Some(all) = &mut self.0 else { return };
        let mut counts: Levels = all.iter().map(|bargain| (bargain.lot, 1)).collect();
        all.retain(|&Bargain { lot, .. }| {
            let count = counts.get(lot);
            counts.set(lot, count - 1);
            count <= levels.get(lot)
        });
    }

    #[inline]
    fn all(&self) -> &[Bargain] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl Clone for Bargains {
    fn clone(&self) -> Bargains {
        let mut copy = Bargains::default();
        copy.clone_from(self);
        copy
    }

    /// Keeps the memory that it has, so that a position in constant use stops allocating.
    #[inline]
    fn clone_from(&mut self, source: &Bargains) {
        if self.0.is_some() || !source.all().is_empty() {
            source.all().clone_into(self.0.get_or_insert_default());
        }
    }
}

impl PartialEq for Bargains {
    fn eq(&self, other: &Bargains) -> bool {
        self.all() == other.all()
    }
}

impl Eq for Bargains {}

impl Hash for Bargains {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.all().hash(state);
    }
}
