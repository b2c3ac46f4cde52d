//! The steps that follow by themselves, up to the next question.

use boardjudge_kernel::{Observer, Seats};

use super::Play;
use crate::board::Players;
use crate::position::{Pending, Stage};
use crate::{Edition, Position};

impl<O: Observer<Edition>> Play<'_, O> {
    /// Does whatever needs no input, and notes who is asked next.
    #[inline(never)]
    pub(super) fn proceed(&mut self) {
        self.position.asked = loop {
            let mover = self.position.mover;
            if self.position.is_interrupted() {
                match self.handle_interruption() {
                    Some(asked) => break Players::of(asked),
                    None => continue,
                }
            }
            match self.position.stage {
                Stage::Landed => self.leave_square(),
                Stage::Finish => self.finish_throw(),
                Stage::Move => self.move_by(self.position.pips()),
                Stage::Round { card, left } => self.settle_with_next(card, left),
                Stage::Dealing { left }
                    if left == 0 || self.position.owned() == self.edition.properties() =>
                {
                    self.begin_opening();
                }
                Stage::Opening { leaders, waiting, .. } if waiting == Players::NONE => {
                    self.settle_opening(leaders);
                }
                Stage::Jail | Stage::Choose | Stage::Buy | Stage::Tax | Stage::PayOrDraw(_) => {
                    break Players::of(mover);
                }
                Stage::Dealing { .. } | Stage::Opening { .. } | Stage::Over { .. } => {
                    break Players::NONE;
                }
                Stage::Throw | Stage::Draw(_) | Stage::RentThrow { .. } => break Players::NONE,
            }
        };
    }

    /// Returns who must answer the most urgent interruption. If nobody must, takes its next step.
    #[inline]
    fn handle_interruption(&mut self) -> Option<Seats> {
        match *self.position {
            Position { auction: Some(auction), .. } => {
                return Some(self.edition.asked_to_bid(&auction));
            }
            Position { pending: Some(Pending::Offer(proposal)), .. } => {
                return Some(proposal.to.into());
            }
            Position { pending: Some(Pending::Shortage(shortage)), .. }
                if shortage.rivals != Players::NONE =>
            {
                return Some(shortage.rivals.seats());
            }
            Position { pending: Some(Pending::Shortage(shortage)), .. } => {
                self.serve_wishes(shortage);
            }
            Position { window: Some(window), .. } => return Some(window.next.into()),
            Position { debt: Some(debt), .. }
                if self.edition.must_ask_debtor(self.position, debt) =>
            {
                return Some(debt.debtor.into());
            }
            Position { debt: Some(debt), .. } => self.settle(debt),
            _ => self.auction_next_deed(),
        }
        None
    }

    /// As [`proceed`](Self::proceed), but quick in the usual cases.
    #[inline(always)]
    pub(super) fn proceed_after_orders(&mut self) {
        if let Some(auction) = &self.position.auction {
            self.position.asked = Players::of(self.edition.asked_to_bid(auction));
        } else if self.position.is_interrupted() || self.options.windows {
            self.proceed();
        } else {
            self.position.asked = Players::NONE;
            self.proceed_uninterrupted();
        }
    }

    /// The usual cases of [`proceed`](Self::proceed), for when nobody is asked, nothing interrupts
    /// the turn and the edition has no windows.
    #[inline(always)]
    pub(super) fn proceed_uninterrupted(&mut self) {
        if matches!(self.position.stage, Stage::Landed) && !self.position.dice.onward {
            self.leave_square();
        }
        if matches!(self.position.stage, Stage::Throw) {
            return;
        }
        if let Stage::Buy | Stage::Jail = self.position.stage {
            self.position.asked = Players::of(self.position.mover);
        } else if !matches!(self.position.stage, Stage::Draw(_)) {
            self.proceed();
        }
    }
}
