//! Why the seats that lost a game did so.

use boardjudge_kernel::runner::{Ending, Outcome};
use boardjudge_kernel::{Record, Seat};
use serde::{Deserialize, Serialize};

use crate::session::GameSupport;

/// One seat's loss of one game.
#[derive(Debug, Serialize, Deserialize)]
pub struct Loss {
    /// That seat.
    pub seat: Seat,
    /// One word, under which the standings count it.
    pub cause: String,
    /// The particulars, as words that follow the agent's name.
    pub reason: String,
}

impl Loss {
    /// A loss with this cause and these particulars.
    pub fn new(seat: Seat, cause: &str, reason: String) -> Loss {
        Loss { seat, cause: cause.to_owned(), reason }
    }
}

/// The losses of a game that went from `start` to `end`. In one that is cut off, those who are still
/// playing have not lost. Nor has a seat that was out before it began.
pub(super) fn of_game<R: GameSupport>(
    start: &Record<R>,
    end: &R::State,
    outcome: &Outcome,
    counter: &R::Counter,
) -> Vec<Loss> {
    let rules = start.rules();
    // In a game where all start from nothing, having nothing is no sign of being out.
    let has_eliminations = !start.survivors().is_empty();
    let seats = if has_eliminations { start.survivors() } else { rules.seats() };
    let loss = |seat: Seat| {
        if let Some(forfeit) = outcome.forfeits.iter().find(|forfeit| forfeit.seat == seat) {
            let cause = if forfeit.is_for_lateness() { "timeout" } else { "crash" };
            Some(Loss::new(seat, cause, forfeit.reason.clone()))
        } else if let Some(loss) = rules.downfall(counter, seat) {
            Some(loss)
        } else if has_eliminations && !rules.survives(end, seat) {
            Some(Loss::new(seat, "eliminated", "was eliminated".into()))
        } else if outcome.ending == Ending::Finished {
            let mut reason = format!("ended with {} {}", R::SCORE, rules.score(end, seat));
            if let Some(winner) = outcome.winners.lowest() {
                reason += &format!(" against {}", rules.score(end, winner));
            }
            Some(Loss::new(seat, "outscored", reason))
        } else {
            None
        }
    };
    (seats - outcome.winners).iter().filter_map(loss).collect()
}
