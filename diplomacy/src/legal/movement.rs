//! One unit's legal orders in a movement phase.
//!
//! The survey gives a numbered set of *candidates* that holds each legal order once, and few
//! others. Listing goes through them all. Picking draws numbers until one is legal, which is
//! uniform and asks the hard questions about convoy routes only of the order drawn.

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
            self.survey
                .claims(province)
                .iter()
                .filter_map(|&claim| self.about(claim))
                .for_each(&mut visit);
        }
        self.survey.landings(self.unit).iter().for_each(|&to| visit(self.voyage(to)));
        let (armies, shores) = self.survey.waterway(self.unit);
        for &army in armies {
            shores.iter().filter_map(|&shore| self.convoy(army, shore)).for_each(&mut visit);
        }
    }

    #[inline]
    pub fn pick(self, rng: &mut Rng) -> Order {
        let in_reach = self.board.map.provinces_in_reach(self.unit);
        let claims: usize =
            in_reach.iter().map(|&province| self.survey.claims(province).len()).sum();
        let landings = self.survey.landings(self.unit);
        let (armies, shores) = self.survey.waterway(self.unit);
        let convoys = armies.len() * shores.len();
        loop {
            let number = rng.below(claims + landings.len() + convoys + 1);
            let order = if number < claims {
                self.nth_claim(in_reach, number).and_then(|claim| self.about(claim))
            } else if let Some(&to) = landings.get(number - claims) {
                Some(self.voyage(to))
            } else if let Some(number) =
                Some(number - claims - landings.len()).filter(|&number| number < convoys)
            {
                self.convoy(armies[number / shores.len()], shores[number % shores.len()])
            } else {
                Some(Order::Hold { unit: self.unit })
            };
            if let Some(order) = order {
                return order;
            }
        }
    }

    #[inline]
    fn nth_claim(self, provinces: &[Province], mut number: usize) -> Option<Claim> {
        for &province in provinces {
            let claims = self.survey.claims(province);
            match claims.get(number) {
                Some(&claim) => return Some(claim),
                None => number -= claims.len(),
            }
        }
        None
    }

    /// The unit's own claim on a province in its reach is a move. Any other it can support.
    #[inline]
    fn about(self, claim: Claim) -> Option<Order> {
        let (unit, Claim { unit: supported, to, kind }) = (self.unit, claim);
        if supported == unit {
            return (kind == ClaimKind::Step).then_some(Order::Move {
                unit,
                to,
                via_convoy: false,
            });
        }
        match kind {
            ClaimKind::Stay => Some(Order::SupportHold { unit, supported }),
            ClaimKind::Voyage
                if !self.board.can_be_spared(
                    unit,
                    supported.province(),
                    to.province(),
                    &self.survey.fleets,
                ) =>
            {
                None
            }
            _ => Some(Order::SupportMove { unit, supported, to }),
        }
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
