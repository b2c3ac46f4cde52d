//! The orders of a movement phase, laid out by province, and the strengths of DATC 5.B.
//!
//! This is the innermost loop. Conditions are joined with `&` and `|`, since working out both sides
//! costs less than a branch that cannot be predicted.

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut};
use std::{iter, mem};

use super::strength::{Bounds, Decision};
use crate::board::Slots;
use crate::{Location, Position, Province, Unit};

/// A province or none, in two bytes, with none as zero so that a table of them clears quickly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Link(u16);

impl Link {
    const NONE: Link = Link(0);
    /// This bit is above every index, so the remainder that indexing takes anyway removes it.
    const SOME: u16 = Province::LIMIT as u16;

    fn to(province: Province) -> Link {
        Link(province.index() as u16 | Link::SOME)
    }

    fn get(self) -> Option<Province> {
        if self == Link::NONE {
            None
        } else {
            Some(Province::new(usize::from(self.0 % Link::SOME)))
        }
    }
}

/// One province, and the order of the unit in it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct ProvinceEntry {
    /// The matching supports of the unit, whether it holds or moves.
    pub support: Bounds,
    /// Those that may help to dislodge the unit in its destination: not from that unit's power.
    hostile_support: Bounds,
    destination: Link,
    coast: u8,
    pub by_sea: bool,
    /// The moves into this province are a linked list, through the entries of their origins.
    first_attacker: Link,
    next_rival: Link,
    /// Whether the move has a path: always by land, and by sea while a route holds.
    pub path: Decision,
    /// Whether the unit's move succeeds.
    pub leaves: Decision,
    /// Whether it took a backup rule to decide the order: a ring moved, or a paradox was broken.
    pub by_backup_rule: bool,
    /// Whether the move lacks a permission that the variant asks for.
    pub unpermitted: bool,
    /// Whether the support that this unit attacks is spared, by a paradox rule or by the variant.
    pub cuts_nothing: bool,
    /// Under Brannan's rule: whether the army's attack counts as coming from its last fleet.
    pub comes_from_the_sea: bool,
    /// Under Brannan's rule: the unit that this one meets head to head across a convoying fleet.
    brannan_opponent: Link,
}

impl ProvinceEntry {
    pub fn moves(&self) -> bool {
        self.destination != Link::NONE
    }
}

/// A support order.
#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
pub(super) struct Support {
    pub by: Province,
    pub of: Province,
    /// The place in or into which it is given.
    pub target: Location,
}

impl Support {
    #[inline(always)]
    pub fn new(unit: Unit, supported: Unit, target: Location) -> Support {
        Support { by: unit.province(), of: supported.province(), target }
    }

    #[inline(always)]
    pub fn to_hold(unit: Unit, supported: Unit) -> Support {
        Support::new(unit, supported, supported.province().into())
    }
}

#[derive(Debug)]
pub(super) struct ProvinceTable {
    entries: Slots<ProvinceEntry>,
    powers: Slots<u8>,
    /// What the variant's rules add to the strength of each move, in halves.
    pub changes: Slots<i16>,
    /// The rulebook's choices that bear on strengths.
    pub dislodged_prevents: bool,
    pub support_coast_matters: bool,
}

impl ProvinceTable {
    pub fn new() -> ProvinceTable {
        ProvinceTable {
            entries: Slots::new(),
            powers: Slots::new(),
            changes: Slots::new(),
            dislodged_prevents: true,
            support_coast_matters: true,
        }
    }

    /// Clears the table, and enters the units' powers and these moves, all as moves by land.
    #[inline]
    pub fn reset(
        &mut self,
        position: &Position,
        moves: impl Iterator<Item = (Province, Location)>,
    ) {
        let occupiers = position.occupiers().0;
        self.powers.all_mut()[..occupiers.len()].copy_from_slice(occupiers);
        let entries = self.entries.all_mut();
        entries[..occupiers.len()].fill(ProvinceEntry::default());
        for (from, to) in moves {
            let target = &mut entries[to.province().index() % Province::LIMIT];
            let next_rival = mem::replace(&mut target.first_attacker, Link::to(from));
            let entry = &mut entries[from.index() % Province::LIMIT];
            entry.destination = Link::to(to.province());
            entry.coast = to.coast() as u8;
            entry.next_rival = next_rival;
            entry.path = Decision::YES;
            entry.leaves = Decision::OPEN;
        }
    }

    /// The [byte](crate::position::power_byte) of the power whose unit began in a province.
    #[inline]
    pub fn power(&self, province: Province) -> u8 {
        self.powers[province]
    }

    /// Whether the supported unit does as the support says.
    #[inline]
    pub fn matches(&self, support: Support) -> bool {
        let entry = &self[support.of];
        let target = support.target;
        let expected = select_unpredictable(
            target.province() == support.of,
            Link::NONE,
            Link::to(target.province()),
        );
        (entry.destination == expected)
            & (!target.is_coast()
                | !self.support_coast_matters
                | (target.coast() == usize::from(entry.coast)))
    }

    /// Any foreign attack with a path cuts a support, but one from the province that it is aimed
    /// at only by dislodging the supporter (5.B.2).
    #[inline]
    pub fn is_given(&self, support: Support) -> Decision {
        let mut given = Decision::YES;
        for attacker in self.attackers(support.by) {
            given = given & !self.cuts(attacker, support);
        }
        given
    }

    #[inline]
    pub fn cuts(&self, attacker: Province, support: Support) -> Decision {
        let entry = &self[attacker];
        let is_from_the_target =
            (attacker == support.target.province()) & !entry.comes_from_the_sea;
        let cuts = if is_from_the_target { entry.leaves } else { entry.path };
        cuts & Decision::from(
            (self.power(attacker) != self.power(support.by)) & !entry.cuts_nothing,
        )
    }

    /// Updates the supported unit's strengths for a decision that changed from `was` to `given`.
    #[inline]
    pub fn count_support(&mut self, support: Support, was: Decision, given: Decision) {
        let hostile =
            Decision::from(self.power(support.by) != self.power(support.target.province()));
        let supported = &mut self[support.of];
        supported.support.count(was, given);
        supported.hostile_support.count(was & hostile, given & hostile);
    }

    pub fn go_by_sea(&mut self, army: Province, path: Decision) {
        self[army].by_sea = true;
        self[army].path = path;
    }

    pub fn set_brannan_opponents(&mut self, one: Province, other: Province) {
        self[one].brannan_opponent = Link::to(other);
        self[other].brannan_opponent = Link::to(one);
    }

    /// The unit that this one meets head to head across a convoying fleet.
    pub fn brannan_opponent(&self, from: Province) -> Option<Province> {
        self[from].brannan_opponent.get()
    }

    pub fn destination(&self, from: Province) -> Option<Province> {
        self[from].destination.get()
    }

    /// Where the moves into a province come from.
    #[inline]
    pub fn attackers(&self, province: Province) -> impl Iterator<Item = Province> {
        let mut next = self[province].first_attacker;
        iter::from_fn(move || {
            let attacker = next.get()?;
            next = self[attacker].next_rival;
            Some(attacker)
        })
    }

    /// Whether another unit moves to the same province, or meets this one under Brannan's rule.
    #[inline]
    pub fn has_rival(&self, from: Province, to: Province) -> bool {
        (self[to].first_attacker != Link::to(from))
            | (self[from].next_rival != Link::NONE)
            | (self[from].brannan_opponent != Link::NONE)
    }

    /// Two units that move into each other's provinces, neither by convoy.
    #[inline]
    pub fn is_head_to_head(&self, from: Province, to: Province) -> bool {
        (self[to].destination == Link::to(from)) && !self[to].by_sea && !self[from].by_sea
    }

    #[inline]
    pub fn is_attacked(&self, province: Province) -> bool {
        self[province].first_attacker != Link::NONE
    }

    /// Whether a move with any prevent strength went there. If it is vacant, it saw a standoff.
    pub fn is_contested(&self, province: Province) -> bool {
        self.attackers(province).any(|from| self.prevent_strength(from, province).value() > 0)
    }

    /// The strength of the unit in a province, without any support.
    #[inline]
    fn base_strength(&self, _unit: Province) -> Bounds {
        Bounds::ONE
    }

    /// The strength of the unit in a province, with all its supports.
    #[inline]
    pub fn full_strength(&self, unit: Province) -> Bounds {
        self.base_strength(unit) + self[unit].support
    }

    /// DATC 5.B.5, for a province that is attacked.
    #[inline]
    pub fn hold_strength(&self, province: Province) -> Bounds {
        let entry = &self[province];
        let strength = self.base_strength(province) + entry.support.only_if(!entry.moves());
        strength.only_if(self.power(province) != 0).only_if(!entry.leaves)
    }

    /// DATC 5.B.6.
    #[inline]
    pub fn prevent_strength(&self, from: Province, to: Province) -> Bounds {
        let entry = &self[from];
        let target = &self[to];
        let counts = if self.is_head_to_head(from, to) {
            !target.leaves
        } else if !self.dislodged_prevents && target.destination == Link::to(from) {
            entry.path & !(target.leaves & !entry.leaves)
        } else {
            entry.path
        };
        self.full_strength(from).only_if(counts)
    }

    /// DATC 5.B.7.
    #[inline]
    pub fn defend_strength(&self, from: Province) -> Bounds {
        self.full_strength(from)
    }

    /// DATC 5.B.8. Every support into an empty province is hostile, so that needs no special case.
    #[inline]
    pub fn attack_strength(&self, from: Province, to: Province) -> Bounds {
        let entry = &self[from];
        let target = &self[to];
        let hostile = self.base_strength(from) + entry.hostile_support;
        let if_it_stays = hostile.only_if(self.power(to) != self.power(from));
        if self.is_head_to_head(from, to) {
            return if_it_stays;
        }
        target.leaves.select(self.full_strength(from), if_it_stays).only_if(entry.path)
    }

    /// What the unit in the destination, if any, sets against a move.
    #[inline]
    pub fn resistance<const IN_HALVES: bool>(&self, from: Province, to: Province) -> Bounds {
        if self.is_head_to_head(from, to) {
            self.modified::<IN_HALVES>(to, self.defend_strength(to))
        } else if IN_HALVES {
            self.hold_strength(to).in_halves(0)
        } else {
            self.hold_strength(to)
        }
    }

    /// A strength of the move from a province, as the variant's rules change it. Variants without
    /// such rules count in whole numbers, for which this compiles to nothing.
    #[inline]
    pub fn modified<const IN_HALVES: bool>(&self, from: Province, strength: Bounds) -> Bounds {
        if IN_HALVES { strength.in_halves(self.changes[from]) } else { strength }
    }
}

impl Index<Province> for ProvinceTable {
    type Output = ProvinceEntry;

    #[inline]
    fn index(&self, province: Province) -> &ProvinceEntry {
        &self.entries[province]
    }
}

impl IndexMut<Province> for ProvinceTable {
    #[inline]
    fn index_mut(&mut self, province: Province) -> &mut ProvinceEntry {
        &mut self.entries[province]
    }
}
