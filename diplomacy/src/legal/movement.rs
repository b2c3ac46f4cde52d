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
}

impl Candidates<'_> {
    #[inline]
    pub fn list(&self, unit: Unit, orders: &mut impl Extend<Order>) {
        orders.extend([Order::Hold { unit }]);
        let has_doubts = self.survey.has_doubts(unit);
        self.survey.claims.gather(self.board.map.provinces_in_reach(unit), |claims| {
            if has_doubts {
                let allowed =
                    claims.iter().filter(|claim| !claim.is_doubtful() || self.allows(unit, claim));
                allowed.for_each(|claim| orders.extend([about(unit, claim)]));
            } else {
                orders.extend(claims.iter().map(|claim| about(unit, claim)));
            }
        });
        orders.extend(self.survey.landings[unit.province()].iter().map(|&to| voyage(unit, to)));
        let (armies, shores) = self.survey.waterway(unit);
        for &army in armies {
            if self.board.rulebook.strict_routes && self.board.map.seas().is_plain() {
                let add = |to| orders.extend([Order::Convoy { unit, from: army, to }]);
                self.board.map.seas().for_each_needing(
                    unit.province(),
                    army,
                    shores,
                    &self.survey.fleets,
                    add,
                );
            } else {
                orders.extend(shores.iter().filter_map(|&shore| self.convoy(unit, army, shore)));
            }
        }
    }

    #[inline(always)]
    pub fn pick(&self, unit: Unit, rng: &mut Rng) -> Order {
        self.draw(unit, rng).unwrap_or_else(|| self.draw_again(unit, rng))
    }

    /// Keeping the loop out of the first draw, which nearly always does, keeps that draw short.
    #[inline(never)]
    fn draw_again(&self, unit: Unit, rng: &mut Rng) -> Order {
        loop {
            if let Some(order) = self.draw(unit, rng) {
                return order;
            }
        }
    }

    #[inline(always)]
    fn draw(&self, unit: Unit, rng: &mut Rng) -> Option<Order> {
        let claim_count = self.survey.claims_in_reach(unit);
        let others = 1 + self.survey.landings.len(unit.province()) + self.survey.convoy_count(unit);
        let number = rng.below(claim_count + others);
        if number >= claim_count {
            return self.nth_other(unit, number - claim_count);
        }
        let claim = self.survey.claim_in_reach(unit, number);
        (!(unit.is_fleet() & claim.is_doubtful()) || self.allows(unit, claim))
            .then(|| about(unit, claim))
    }

    /// The hold, then the moves by convoy or the convoys. No unit has both of those.
    #[inline(never)]
    fn nth_other(&self, unit: Unit, number: usize) -> Option<Order> {
        let Some(number) = number.checked_sub(1) else { return Some(Order::Hold { unit }) };
        if let Some(&to) = self.survey.landings[unit.province()].get(number) {
            return Some(voyage(unit, to));
        }
        let (armies, shores) = self.survey.waterway(unit);
        self.convoy(unit, armies[number / shores.len()], shores[number % shores.len()])
    }

    /// Whether a fleet has an order about this claim. An army has one about every claim in reach.
    fn allows(&self, fleet: Unit, claim: &Claim) -> bool {
        match claim.kind {
            ClaimKind::Stay | ClaimKind::Step => true,
            ClaimKind::StepToEitherCoast => claim.unit != fleet,
            ClaimKind::Voyage => self.board.can_be_spared(
                fleet,
                claim.unit.province(),
                claim.to.province(),
                &self.survey.fleets,
            ),
        }
    }

    #[inline]
    fn convoy(&self, unit: Unit, from: Province, to: Province) -> Option<Order> {
        self.board.can_convoy(unit, from, to, &self.survey.fleets).then_some(Order::Convoy {
            unit,
            from,
            to,
        })
    }
}

/// A unit's own claim on a province in its reach is a move. Any other it can support.
#[inline(always)]
fn about(unit: Unit, &Claim { unit: supported, to, kind }: &Claim) -> Order {
    let (hold, step) =
        (Order::SupportHold { unit, supported }, Order::SupportMove { unit, supported, to });
    let support = select_unpredictable(kind == ClaimKind::Stay, hold, step);
    select_unpredictable(supported == unit, Order::Move { unit, to, via_convoy: false }, support)
}

fn voyage(unit: Unit, to: Province) -> Order {
    Order::Move { unit, to: to.into(), via_convoy: true }
}
