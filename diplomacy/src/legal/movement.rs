//! One unit's legal orders in a movement phase.
//!
//! The survey gives a numbered set of *candidates* that holds each legal order once, and few
//! others. Listing goes through them all. Picking draws numbers until one is legal, which is
//! uniform and asks the hard questions about convoy routes only of the order drawn.

use std::hint::select_unpredictable;

use boardjudge_kernel::Rng;

use super::survey::{Claim, ClaimKind, Survey};
use crate::rules::Board;
use crate::{Order, Province, Unit};

#[derive(Clone, Copy)]
pub(super) struct Candidates<'a> {
    pub board: Board<'a>,
    pub survey: &'a Survey,
    pub unit: Unit,
}

impl Candidates<'_> {
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(Order)) {
        visit(Order::Hold { unit: self.unit });
        for &province in self.board.map.provinces_in_reach(self.unit) {
            self.survey.claims[province]
                .iter()
                .filter_map(|&claim| self.about(claim))
                .for_each(&mut visit);
        }
        self.survey.landings[self.unit.province()].iter().for_each(|&to| visit(self.voyage(to)));
        let (armies, shores) = self.survey.waterway(self.unit);
        for &army in armies {
            shores.iter().filter_map(|&shore| self.convoy(army, shore)).for_each(&mut visit);
        }
    }

    #[inline]
    pub fn pick(self, rng: &mut Rng) -> Order {
        let in_reach = self.board.map.provinces_in_reach(self.unit);
        let claims: usize = in_reach.iter().map(|&province| self.survey.claims.len(province)).sum();
        let others = 1
            + self.survey.landings.len(self.unit.province())
            + self.survey.convoy_count(self.unit);
        loop {
            let number = rng.below(claims + others);
            let order = if number < claims {
                self.about(self.nth_claim(in_reach, number))
            } else {
                self.nth_other(number - claims)
            };
            if let Some(order) = order {
                return order;
            }
        }
    }

    /// The hold, then the moves by convoy, then the convoys.
    #[inline(never)]
    fn nth_other(self, number: usize) -> Option<Order> {
        let Some(number) = number.checked_sub(1) else {
            return Some(Order::Hold { unit: self.unit });
        };
        let (armies, shores) = self.survey.waterway(self.unit);
        match self.survey.landings[self.unit.province()].get(number) {
            Some(&to) => Some(self.voyage(to)),
            // A unit has either landings or a waterway.
            None => self.convoy(armies[number / shores.len()], shores[number % shores.len()]),
        }
    }

    /// Counts through the claims on these provinces, without a branch for where it stops.
    #[inline]
    fn nth_claim(self, provinces: &[Province], number: usize) -> Claim {
        let (mut passed, mut found) = (0, (self.unit.province(), 0));
        for &province in provinces {
            found = select_unpredictable(
                passed <= number,
                (province, number.wrapping_sub(passed)),
                found,
            );
            passed += self.survey.claims.len(province);
        }
        self.survey.claims[found.0][found.1]
    }

    /// The unit's own claim on a province in its reach is a move. Any other it can support.
    #[inline]
    fn about(self, claim: Claim) -> Option<Order> {
        let (unit, Claim { unit: supported, to, kind }) = (self.unit, claim);
        let is_illegal = match kind {
            _ if !(unit.is_fleet()
                & matches!(kind, ClaimKind::StepToEitherCoast | ClaimKind::Voyage)) =>
            {
                false
            }
            ClaimKind::Voyage => !self.board.can_be_spared(
                unit,
                supported.province(),
                to.province(),
                &self.survey.fleets,
            ),
            _ => supported == unit,
        };
        let (hold, step) =
            (Order::SupportHold { unit, supported }, Order::SupportMove { unit, supported, to });
        let support = select_unpredictable(kind == ClaimKind::Stay, hold, step);
        (!is_illegal).then_some(select_unpredictable(
            supported == unit,
            Order::Move { unit, to, via_convoy: false },
            support,
        ))
    }

    #[inline]
    fn voyage(self, to: Province) -> Order {
        Order::Move { unit: self.unit, to: to.into(), via_convoy: true }
    }

    #[inline]
    fn convoy(self, from: Province, to: Province) -> Option<Order> {
        let unit = self.unit;
        self.board.can_convoy(unit, from, to, &self.survey.fleets).then_some(Order::Convoy {
            unit,
            from,
            to,
        })
    }
}
