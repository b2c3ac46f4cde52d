//! Who owns each cell, with the areas and contacts that follow from it kept up to date.

use std::collections::HashSet;

use crate::ground::Ground;
use crate::growth::{Growth, Owner, PER_PIXEL};
use crate::raster::{Frame, Queue, Raster};
use crate::{Kind, Plan};

/// A contact of fewer cells cannot be seen.
pub(crate) const LEAST_CONTACT: u32 = 3;
/// A missing border is as bad as so many cells of false contact.
const MISSING_CONTACT: u32 = 100;
/// A false contact is this bad, and worse by each of its cells.
pub(crate) const FALSE_CONTACT: u32 = 25;
/// An island with fewer cells gets water of its own, until it has `ISLAND_WITH_WATER`.
const SMALL_ISLAND: u32 = 210;
const ISLAND_WITH_WATER: u32 = 330;
/// The least cells of water that a port gets.
const HARBOUR: u32 = 100;

pub(crate) struct Regions<'a> {
    pub plan: &'a Plan,
    pub ground: &'a Ground,
    pub frame: Frame,
    /// The owner of impassable ground.
    pub nobody: Owner,
    pub owners: Raster<Owner>,
    /// For each cell: the owner that growth or a repair gave it, and the cost of its having another.
    pub first_owners: Raster<(Owner, f32)>,
    /// By province: a cell that it never loses.
    pub hearts: Vec<usize>,
    pub invented: Vec<usize>,
    /// By owner, in cells.
    pub areas: Vec<u32>,
    /// How badly the regions disagree with the borders.
    pub penalty: u32,
    /// By pair of owners: how many sides of cells they share.
    contacts: Vec<u32>,
    /// By pair of owners: whether they are provinces with no border.
    strangers: Vec<bool>,
}

impl<'a> Regions<'a> {
    pub fn new(plan: &'a Plan, ground: &'a Ground, growth: Growth) -> Regions<'a> {
        let Growth { owners, distances, hearts, invented } = growth;
        let frame = ground.frame;
        let count = plan.sites.len();
        let first_owners = Raster::from_fn(frame, |cell| {
            let pixels = (distances[cell] / PER_PIXEL) as f32;
            (owners[cell], 0.1 + 0.7 * (1.0 - pixels / 24.0).max(0.0))
        });
        let mut regions = Regions {
            plan,
            ground,
            frame,
            nobody: count as Owner,
            owners,
            first_owners,
            hearts,
            invented,
            areas: vec![0; count + 1],
            penalty: 0,
            contacts: vec![0; (count + 1) * (count + 1)],
            strangers: Vec::new(),
        };
        for one in 0..=count {
            let is_stranger = |other| one != other && one.max(other) < count;
            regions.strangers.extend((0..=count).map(is_stranger));
        }
        for &[one, other] in &plan.borders {
            for pair in [
                regions.pair(one as Owner, other as Owner),
                regions.pair(other as Owner, one as Owner),
            ] {
                regions.strangers[pair] = false;
            }
        }
        for cell in frame.cells() {
            let owner = regions.owners[cell];
            regions.areas[usize::from(owner)] += 1;
            for side in frame.sides(cell) {
                let pair = regions.pair(owner, regions.owners[side]);
                regions.contacts[pair] += 1;
            }
        }
        for one in 0..regions.nobody {
            regions.penalty += (0..one).map(|other| regions.penalty_of(one, other)).sum::<u32>();
        }
        regions
    }

    fn penalty_of(&self, one: Owner, other: Owner) -> u32 {
        match self.contact(one, other) {
            length @ 1.. if self.are_strangers(one, other) => FALSE_CONTACT + length,
            ..LEAST_CONTACT if self.have_border(one, other) => MISSING_CONTACT,
            _ => 0,
        }
    }

    fn change_contact(&mut self, one: Owner, other: Owner, change: i32) {
        self.penalty -= self.penalty_of(one, other);
        for pair in [self.pair(one, other), self.pair(other, one)] {
            self.contacts[pair] = self.contacts[pair].strict_add_signed(change);
        }
        self.penalty += self.penalty_of(one, other);
    }

    #[inline]
    fn pair(&self, one: Owner, other: Owner) -> usize {
        usize::from(one) * self.areas.len() + usize::from(other)
    }

    #[inline]
    pub fn contact(&self, one: Owner, other: Owner) -> u32 {
        self.contacts[self.pair(one, other)]
    }

    /// Whether two owners are provinces that must not touch.
    #[inline]
    pub fn are_strangers(&self, one: Owner, other: Owner) -> bool {
        self.strangers[self.pair(one, other)]
    }

    /// Whether two owners are provinces that should touch.
    #[inline]
    pub fn have_border(&self, one: Owner, other: Owner) -> bool {
        one != other && one.max(other) != self.nobody && !self.are_strangers(one, other)
    }

    pub fn is_sea(&self, owner: Owner) -> bool {
        self.plan.sites.get(usize::from(owner)).is_some_and(|site| site.kind == Kind::Sea)
    }

    /// Whether a cell would be land for a sea, or water for a land province.
    #[inline]
    pub fn is_wrong_ground(&self, cell: usize, owner: Owner) -> bool {
        owner != self.nobody && self.is_sea(owner) != self.ground.is_wet[cell]
    }

    /// The same, but a port is at home in the water too.
    #[inline]
    pub fn is_unfit(&self, cell: usize, owner: Owner) -> bool {
        self.is_wrong_ground(cell, owner) && self.plan.sites[usize::from(owner)].kind != Kind::Port
    }

    pub fn is_heart(&self, cell: usize) -> bool {
        self.hearts.get(usize::from(self.owners[cell])) == Some(&cell)
    }

    pub fn set(&mut self, cell: usize, owner: Owner) {
        let old = std::mem::replace(&mut self.owners[cell], owner);
        self.areas[usize::from(old)] -= 1;
        self.areas[usize::from(owner)] += 1;
        for side in self.frame.sides(cell) {
            let other = self.owners[side];
            self.change_contact(old, other, -1);
            self.change_contact(owner, other, 1);
        }
    }

    /// Each pair of provinces that touch and have no border.
    pub fn false_contacts(&self) -> Vec<[Owner; 2]> {
        let pairs = (0..self.nobody).flat_map(|one| (0..one).map(move |other| [one, other]));
        pairs.filter(|&[a, b]| self.contact(a, b) > 0 && self.are_strangers(a, b)).collect()
    }

    /// Each pair of provinces that have a border and are not seen to touch.
    pub fn missing_contacts(&self) -> Vec<[Owner; 2]> {
        let borders = self.plan.borders.iter().map(|ends| ends.map(|end| end as Owner));
        borders.filter(|&[a, b]| self.contact(a, b) < LEAST_CONTACT).collect()
    }

    /// Gives ports and small islands the water round them, so that they can hold a unit and a name.
    pub fn enlarge_islands(&mut self) {
        let frame = self.frame;
        for (owner, site) in (0..).zip(&self.plan.sites) {
            let area = self.areas[usize::from(owner)];
            let wanted = match site.kind {
                Kind::Land if area < SMALL_ISLAND => ISLAND_WITH_WATER,
                Kind::Port => ISLAND_WITH_WATER.max(area + HARBOUR),
                Kind::Land | Kind::Sea => continue,
            };
            // Water is taken by its distance from the island, and a little by that from the heart.
            let heart = frame.middle(self.hearts[usize::from(owner)]);
            let from_heart = |cell| heart.distance(frame.beside(heart, frame.middle(cell))) as u32;
            let mut queue = Queue::default();
            let mut visited = HashSet::new();
            for cell in frame.cells().filter(|&cell| self.owners[cell] == owner) {
                queue.push(from_heart(cell), cell);
            }
            while let Some((distance, cell)) = queue.pop()
                && self.areas[usize::from(owner)] < wanted
            {
                if !visited.insert(cell) {
                    continue;
                }
                let holder = self.owners[cell];
                if holder != owner {
                    let is_spare = holder == self.nobody
                        || (self.is_sea(holder)
                            && self.areas[usize::from(holder)] > ISLAND_WITH_WATER);
                    if !is_spare || !self.ground.is_wet[cell] || self.is_heart(cell) {
                        continue;
                    }
                    self.set(cell, owner);
                    self.first_owners[cell] = (owner, 0.8);
                }
                for (next, is_diagonal) in frame.ring(cell) {
                    if self.owners[next] != owner {
                        queue.push(distance + if is_diagonal { 10 } else { 7 }, next);
                    }
                }
            }
        }
    }
}
