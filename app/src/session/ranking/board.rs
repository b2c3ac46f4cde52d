//! One scored board, from a game's record or from a table of results.

use anyhow::{Context, Result, ensure};
use boardjudge_kernel::Record;
use boardjudge_kernel::record::Audience;
use boardjudge_kernel::text::{listing, printable};

use crate::session::{GameSupport, seat_scores};

/// One board of a tournament, with its points.
#[derive(Clone, Debug, Default)]
pub struct Board {
    /// Its round, as the table has it. A game file has none.
    pub round: Option<String>,
    /// What it is called within the round.
    pub name: Option<String>,
    /// Whether its seats are roles, such as powers, which each have a best result.
    pub has_roles: bool,
    /// How each seat did.
    pub seats: Vec<BoardSeat>,
    /// What a reader of the standings should know about it, as clauses.
    pub notes: Vec<String>,
}

/// How one seat did on a [`Board`].
#[derive(Clone, Debug)]
pub struct BoardSeat {
    /// The seat's name.
    pub seat: String,
    /// Whom the result counts for.
    pub player: String,
    /// The game's own score, such as centres.
    pub score: f64,
    /// The points under the scoring system.
    pub points: f64,
    /// The row of the table that it is from, counted from one.
    pub row: Option<usize>,
}

/// A seat's result counts for the player who holds it at the end. Without a `system`, the points are
/// the game's own score. `source` names the game.
pub(in crate::session) fn board_of<R: GameSupport>(
    game: &Record<R>,
    source: &str,
    system: Option<&str>,
) -> Result<Board> {
    ensure!(
        !game.is_fogged_for(Audience::EVERYBODY),
        "the game goes on under fog of war, so its scores cannot be in standings until it has ended"
    );
    let rules = game.rules();
    let scores = seat_scores(rules, game.state());
    let points = match system {
        Some(system) => R::points(game, &[system.to_owned()])?.pop().context("it has no points")?.1,
        None => scores.clone(),
    };
    let mut board = Board { has_roles: R::HAS_ROLES, ..Board::default() };
    if game.end().is_none() {
        let phase = game.phase_at(game.len());
        board.notes.push(format!("the game goes on, and is scored as it stands at {phase}"));
    }
    let mut unnamed = Vec::new();
    for (index, seat) in rules.seats().iter().enumerate() {
        let name = rules.seat_name(seat);
        let player = game.player_name_at(seat, game.len()).unwrap_or_else(|| {
            unnamed.push(name.clone());
            format!("{name} of {}", printable(source))
        });
        if game.players(seat).len() > 1 {
            board.notes.push(format!("{name} counts for {player}, who took it over"));
        }
        let score = scores[index];
        board.seats.push(BoardSeat { seat: name, player, score, points: points[index], row: None });
    }
    if !unnamed.is_empty() {
        let seats = listing(unnamed, "or");
        board.notes.push(format!("no player is named for {seats}, so each counts by itself"));
    }
    Ok(board)
}
