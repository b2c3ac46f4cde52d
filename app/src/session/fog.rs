//! What a session adds to the kernel's views in a game with fog of war.

use boardjudge_kernel::record::Audience;
use boardjudge_kernel::{Notation, Record, Seats};

/// Goes with whatever is made for everybody under fog, and so shows nothing.
pub const HOW_TO_SEE: &str = "Under fog of war, a spectator sees nothing. `show`, `next`, `render` \
    and the like take --as POWER for a power's view, and --private for the game master's. In Python \
    those are `seat` and `private`.";

/// The seats whose sight an audience has, if fog keeps anything from it.
pub(super) fn seen_by<R: Notation>(game: &Record<R>, audience: Audience) -> Option<Seats> {
    game.is_fogged_for(audience).then(|| audience.seats())
}

/// Whether fog keeps everything from an audience.
pub(super) fn sees_nothing<R: Notation>(game: &Record<R>, audience: Audience) -> bool {
    seen_by(game, audience) == Some(Seats::NONE)
}

/// Adds [`HOW_TO_SEE`] to a text for an audience that sees nothing.
pub(super) fn with_hint<R: Notation>(text: String, game: &Record<R>, audience: Audience) -> String {
    if sees_nothing(game, audience) { format!("{text}\n{HOW_TO_SEE}\n") } else { text }
}

/// The state before a step, as an audience sees it.
pub(super) fn state_at<R: Notation>(game: &Record<R>, step: usize, audience: Audience) -> R::State {
    let state = game.state_at(step);
    match seen_by(game, audience) {
        Some(seats) => game.rules().state_seen_by(state, seats),
        None => state.clone(),
    }
}

/// Makes something from an audience's view. Without fog a record reports for everybody by itself,
/// which spares the copy.
pub(super) fn from_view<R: Notation, T>(
    game: &Record<R>,
    audience: Audience,
    make: impl FnOnce(&Record<R>) -> T,
) -> T {
    if audience == Audience::EVERYBODY && !game.rules().has_fog() {
        make(game)
    } else {
        make(&game.view(audience))
    }
}
