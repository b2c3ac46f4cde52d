//! From flags to the audience of an output, and the copies of a game that are made for one.

use anyhow::Result;
use boardjudge_kernel::record::{Archive, Audience, View};
use boardjudge_kernel::{Contest, Record, Seats};

use crate::cli::{Secrets, Sight};
use crate::games::seat_called;

impl Secrets {
    pub fn audience(&self, rules: &impl Contest) -> Result<Audience> {
        Ok(match &self.seat {
            Some(name) => Seats::from(seat_called(rules, name)?).into(),
            None if self.private => Audience::GAME_MASTER,
            None => Audience::EVERYBODY,
        })
    }
}

impl Sight {
    pub fn is_for_everybody(&self) -> bool {
        self.secrets.seat.is_none() && !self.secrets.private && !self.pending
    }

    pub fn audience(&self, rules: &impl Contest) -> Result<Audience> {
        let audience = self.secrets.audience(rules)?;
        Ok(if self.pending { audience.with_pending_orders() } else { audience })
    }

    pub fn view<R: Archive>(&self, game: &Record<R>) -> Result<View<R>> {
        Ok(game.view(self.audience(game.rules())?))
    }
}

/// A separate game that stands where a phase began, or else where this one stands.
///
/// `with_orders` makes that phase's orders pending. If they are not yet judged, a copy for one seat
/// still has only its own.
pub(crate) fn fork<R: Archive>(
    game: &Record<R>,
    phase: Option<&str>,
    audience: Audience,
    with_orders: bool,
) -> Result<Record<R>> {
    let step = match phase {
        Some(phase) => game.first_play(game.find(phase)?),
        None => game.len(),
    };
    let reveals_orders = with_orders && !audience.is_seats();
    let audience = if reveals_orders { audience.with_pending_orders() } else { audience };
    let seen = game.view(audience).into_record();
    Ok(if with_orders || step == game.len() { seen.reopen(step) } else { seen.fork(step) })
}
