//! The start of a game: dealing deeds, and throwing to see who begins.

use std::cmp::Ordering;

use boardjudge_kernel::Observer;

use super::{Checked, Play};
use crate::board::Players;
use crate::position::Stage;
use crate::{Edition, Event, Player, Purpose, Reason, Refusal, Square, Throw};

impl<O: Observer<Edition>> Play<'_, O> {
    pub(super) fn deal_deed(&mut self, square: Square, left: u8) -> Checked {
        if !(self.edition.properties() - self.position.owned()).contains(square) {
            return Err(Refusal::DeedTaken);
        }
        let player = self.position.mover;
        self.edition.transfer_deeds(self.position, square.into(), None, Some(player));
        self.position.mover = self.position.playing.after(player).unwrap_or(player);
        self.position.stage = Stage::Dealing { left: left - 1 };
        self.emit(Event::Dealt { player, square });
        if self.options.pay_for_dealt_deeds {
            self.charge(player, None, self.edition.price(square), Reason::Deed(square));
        }
        Ok(())
    }

    pub(super) fn begin_opening(&mut self) {
        let playing = self.position.playing;
        match playing.seats().lowest() {
            Some(first) if !self.options.opening_throw => self.begin_first_turn(first),
            _ => self.settle_opening(playing),
        }
    }

    /// The highest throw starts, and tied players throw again.
    pub(super) fn settle_opening(&mut self, leaders: Players) {
        let playing = self.position.playing();
        let leaders = leaders.seats() & playing;
        let leaders = if leaders.is_empty() { playing } else { leaders };
        if let Some(first) = leaders.single() {
            self.begin_first_turn(first);
        } else {
            let waiting = Players::of(leaders);
            self.position.stage = Stage::Opening { best: 0, leaders: Players::NONE, waiting };
        }
    }

    pub(super) fn opening_throw(
        &mut self,
        throw: Throw,
        best: u8,
        leaders: Players,
        waiting: Players,
    ) {
        let Some(player) = waiting.seats().lowest() else { return };
        let leaders = match throw.total().cmp(&best) {
            Ordering::Greater => Players::of(player),
            Ordering::Equal => leaders.with(player),
            Ordering::Less => leaders,
        };
        let best = best.max(throw.total());
        self.position.stage = Stage::Opening { best, leaders, waiting: waiting.without(player) };
        self.emit(Event::Threw { player, throw, purpose: Purpose::Opening });
    }

    fn begin_first_turn(&mut self, player: Player) {
        if self.options.round_limit != 0 {
            self.position.starter = player;
        }
        self.begin_turn_of_round(player);
    }
}
