//! The orders of a movement phase, laid out by province, and the strengths of DATC 5.B.
//!
//! This is the innermost loop. Conditions are joined with `&` and `|`, since working out both sides
//! costs less than a branch that cannot be predicted.

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut};
use std::{iter, mem};

use super::strength::{Decision, Strength};
use crate::board::Slots;
use crate::{Location, Order, Position, Province};

/// A province or none, in two bytes, with none as zero so that a table of them clears quickly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Link(u16);

impl Link {
    const NONE: Link = Link(0);
    /// This bit is above every index, so indexing drops it for nothing.
    const SOME: u16 = Province::LIMIT as u16;

    fn to(province: Province) -> Link {
        Link(province.index() as u16 | Link::SOME)
    }

    fn get(self) -> Option<Province> {
        (self != Link::NONE).then(|| Province::new(usize::from(self.0 % Link::SOME)))
    }
}

/// One province, and the order of the unit in it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Site {
    /// The matching supports of the unit, whether it holds or moves.
    pub support: Strength,
    /// Those that may help to dislodge the unit in its destination: not from that unit's power.
    hostile_support: Strength,
    destination: Link,
    coast: u8,
    pub by_sea: bool,
    /// The moves into this province form a list, through the sites that they come from.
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
    /// Whether a book's paradox rule spares the support that this army attacks.
    pub cuts_nothing: bool,
    /// Under Brannan's rule: whether the attack counts as coming from a fleet, and the unit that it
    /// meets head to head for that reason.
    pub comes_from_the_sea: bool,
    duel: Link,
}

impl Site {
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
    pub fn from_order(order: Order) -> Option<Support> {
        let (unit, supported, target) = match order {
            Order::SupportHold { unit, supported } => {
                (unit, supported, supported.province().into())
            }
            Order::SupportMove { unit, supported, to } => (unit, supported, to),
            _ => return None,
        };
        Some(Support { by: unit.province(), of: supported.province(), target })
    }
}

#[derive(Debug)]
pub(super) struct Field {
    sites: Slots<Site>,
    powers: Slots<u8>,
    /// The rulebook's choices that bear on strengths.
    pub dislodged_prevents: bool,
    pub support_coast_matters: bool,
}

impl Field {
    pub fn new() -> Field {
        Field {
            sites: Slots::new(),
            powers: Slots::new(),
            dislodged_prevents: true,
            support_coast_matters: true,
        }
    }

    /// Wipes the field, and enters the powers of the units and these moves, as by land.
    #[inline]
    pub fn lay_out(
        &mut self,
        position: &Position,
        moves: impl Iterator<Item = (Province, Location)>,
    ) {
        let occupiers = position.occupiers().0;
        self.powers.all_mut()[..occupiers.len()].copy_from_slice(occupiers);
        let sites = self.sites.all_mut();
        sites[..occupiers.len()].fill(Site::default());
        for (from, to) in moves {
            let next_rival = mem::replace(
                &mut sites[to.province().index() % Province::LIMIT].first_attacker,
                Link::to(from),
            );
            let site = &mut sites[from.index() % Province::LIMIT];
            (site.destination, site.coast, site.next_rival) =
                (Link::to(to.province()), to.coast() as u8, next_rival);
            (site.path, site.leaves) = (Decision::YES, Decision::OPEN);
        }
    }

    /// The [mark](crate::position::mark) of the power whose unit began in a province.
    #[inline]
    pub fn power(&self, province: Province) -> u8 {
        self.powers[province]
    }

    /// Whether the supported unit does as the support says.
    #[inline]
    pub fn matches(&self, support: Support) -> bool {
        let (site, target) = (&self[support.of], support.target);
        let expected = select_unpredictable(
            target.province() == support.of,
            Link::NONE,
            Link::to(target.province()),
        );
        (site.destination == expected)
            & (!target.is_coast()
                | !self.support_coast_matters
                | (target.coast() == usize::from(site.coast)))
    }

    /// Any foreign attack with a path cuts a support, but one from the province that it is aimed
    /// at only by dislodging the supporter (5.B.2).
    #[inline]
    pub fn is_given(&self, support: Support) -> Decision {
        self.attackers(support.by)
            .fold(Decision::YES, |given, attacker| given & !self.cuts(attacker, support))
    }

    #[inline]
    pub fn cuts(&self, attacker: Province, support: Support) -> Decision {
        let site = &self[attacker];
        let is_from_the_target = (attacker == support.target.province()) & !site.comes_from_the_sea;
        let cuts = if is_from_the_target { site.leaves } else { site.path };
        cuts & Decision::from((self.power(attacker) != self.power(support.by)) & !site.cuts_nothing)
    }

    /// Counts a support in its unit's strengths, as far as it is now known to be `given`, and no
    /// longer as it `was`.
    #[inline]
    pub fn count_support(&mut self, support: Support, was: Decision, given: Decision) {
        let hostile =
            Decision::from(self.power(support.by) != self.power(support.target.province()));
        let supported = &mut self[support.of];
        supported.support.count(was, given);
        supported.hostile_support.count(was & hostile, given & hostile);
    }

    pub fn go_by_sea(&mut self, army: Province, path: Decision) {
        (self[army].by_sea, self[army].path) = (true, path);
    }

    pub fn set_duel(&mut self, one: Province, other: Province) {
        (self[one].duel, self[other].duel) = (Link::to(other), Link::to(one));
    }

    /// The unit that this one meets head to head across a convoying fleet.
    pub fn duel(&self, from: Province) -> Option<Province> {
        self[from].duel.get()
    }

    pub fn destination(&self, from: Province) -> Option<Province> {
        self[from].destination.get()
    }

    /// Where the moves into a province come from.
    #[inline]
    pub fn attackers(&self, province: Province) -> impl Iterator<Item = Province> {
        let mut next = self[province].first_attacker;
        iter::from_fn(move || next.get().inspect(|&attacker| next = self[attacker].next_rival))
    }

    /// Whether any other unit moves to the same province, or meets this one in a duel.
    #[inline]
    pub fn has_rival(&self, from: Province, to: Province) -> bool {
        (self[to].first_attacker != Link::to(from))
            | (self[from].next_rival != Link::NONE)
            | (self[from].duel != Link::NONE)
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

    /// DATC 5.B.5, for a province that is attacked.
    #[inline]
    pub fn hold_strength(&self, province: Province) -> Strength {
        let site = &self[province];
        site.support
            .only_if(!site.moves())
            .plus_one()
            .only_if(self.power(province) != 0)
            .only_if(!site.leaves)
    }

    /// DATC 5.B.6.
    #[inline]
    pub fn prevent_strength(&self, from: Province, to: Province) -> Strength {
        let (site, target) = (&self[from], &self[to]);
        let counts = if self.is_head_to_head(from, to) {
            !target.leaves
        } else if !self.dislodged_prevents && target.destination == Link::to(from) {
            site.path & !(target.leaves & !site.leaves)
        } else {
            site.path
        };
        site.support.plus_one().only_if(counts)
    }

    /// DATC 5.B.7.
    #[inline]
    pub fn defend_strength(&self, from: Province) -> Strength {
        self[from].support.plus_one()
    }

    /// DATC 5.B.8. Into an empty province every support is hostile, so that is no case apart.
    #[inline]
    pub fn attack_strength(&self, from: Province, to: Province) -> Strength {
        let (site, target) = (&self[from], &self[to]);
        let if_it_stays =
            site.hostile_support.plus_one().only_if(self.power(to) != self.power(from));
        if self.is_head_to_head(from, to) {
            return if_it_stays;
        }
        target.leaves.select(site.support.plus_one(), if_it_stays).only_if(site.path)
    }

    /// What the unit in the destination, if any, sets against a move.
    #[inline]
    pub fn resistance(&self, from: Province, to: Province) -> Strength {
        if self.is_head_to_head(from, to) {
            self.defend_strength(to)
        } else {
            self.hold_strength(to)
        }
    }
}

impl Index<Province> for Field {
    type Output = Site;

    #[inline]
    fn index(&self, province: Province) -> &Site {
        &self.sites[province]
    }
}

impl IndexMut<Province> for Field {
    #[inline]
    fn index_mut(&mut self, province: Province) -> &mut Site {
        &mut self.sites[province]
    }
}
