//! A Monopoly position as a table of numbers, with a row for each square.

use boardjudge_kernel::Seats;
use boardjudge_monopoly::{Edition, Lot, Money, Player, Position, Question, Squares};

// The columns are these three lists, in this order, and then `viewer` for each player.
const COMMON_COLUMNS: [&str; 9] = [
    "price",
    "level",
    "mortgaged",
    "in question",
    "offered",
    "asked for",
    "turn",
    "sum to pay",
    "sum to get",
];
const QUESTION_COLUMNS: [&str; 11] = [
    "throw",
    "jail",
    "move",
    "buy",
    "tax",
    "pay or draw",
    "bid",
    "debt",
    "offer",
    "shortage",
    "window",
];
/// Repeated for each player.
const PLAYER_COLUMNS: [&str; 7] =
    ["owner", "token", "to act", "playing", "cash", "in jail", "jail cards"];

/// The rows and the columns of an observation.
pub fn axes(edition: &Edition) -> [Vec<String>; 2] {
    let names = || edition.players().iter().map(|player| edition.player_name(player));
    let mut columns = Vec::from(COMMON_COLUMNS.map(String::from));
    columns.extend(QUESTION_COLUMNS.map(|question| format!("question {question}")));
    for name in names() {
        columns.extend(PLAYER_COLUMNS.map(|column| format!("{column} {name}")));
    }
    columns.extend(names().map(|name| format!("viewer {name}")));
    [edition.squares().map(|square| edition.square_name(square).to_owned()).collect(), columns]
}

pub fn observe(
    edition: &Edition,
    position: &Position,
    actor: Option<Player>,
    viewers: Seats,
    cells: &mut [f32],
) {
    let thousands = |sum: Money| sum.to_f64() as f32 / 1000.0;
    let (give, take) =
        position.offer().map_or_else(Default::default, |(_, offer)| (offer.give, offer.take));
    let (question, subject, due) = match edition.question(position) {
        Question::Jail => ("jail", Squares::NONE, Money::ZERO),
        Question::Move(squares) => ("move", squares, Money::ZERO),
        Question::Buy(square) => ("buy", square.into(), edition.price(square)),
        Question::Tax(square) => ("tax", square.into(), Money::ZERO),
        Question::PayOrDraw(_) => ("pay or draw", Squares::NONE, Money::ZERO),
        Question::Bid(auction) => match auction.lot() {
            Lot::Deed(deed) => ("bid", deed.into(), auction.least()),
            _ => ("bid", Squares::NONE, auction.least()),
        },
        Question::SealedBids(square) => ("bid", square.into(), Money::ZERO),
        Question::Debt(debt) => ("debt", Squares::NONE, debt.amount),
        Question::Offer(..) => ("offer", Squares::NONE, take.cash),
        Question::Shortage => ("shortage", Squares::NONE, Money::ZERO),
        Question::Window(_) => {
            ("window", Squares::NONE, position.debt().map_or(Money::ZERO, |debt| debt.amount))
        }
        _ => ("throw", Squares::NONE, Money::ZERO),
    };
    let question_values = QUESTION_COLUMNS.map(|column| f32::from(column == question));
    let width = cells.len() / edition.squares().len();
    for (square, row) in edition.squares().zip(cells.chunks_mut(width)) {
        let is_in = |squares: Squares| f32::from(squares.contains(square));
        let (common, rest) = row.split_at_mut(COMMON_COLUMNS.len());
        common.copy_from_slice(&[
            thousands(edition.price(square)),
            f32::from(position.levels().get(square)) / f32::from(edition.hotel_level()),
            is_in(position.mortgaged()),
            is_in(subject),
            is_in(give.deeds),
            is_in(take.deeds),
            position.turns() as f32 / 1000.0,
            thousands(due),
            thousands(give.cash),
        ]);
        let (questions, rest) = rest.split_at_mut(QUESTION_COLUMNS.len());
        questions.copy_from_slice(&question_values);
        let (rest, viewer_cells) = rest.split_at_mut(rest.len() - edition.players().len());
        for (player, cell) in edition.players().iter().zip(viewer_cells) {
            *cell = f32::from(viewers.contains(player));
        }
        for (player, own) in edition.players().iter().zip(rest.chunks_mut(PLAYER_COLUMNS.len())) {
            own.copy_from_slice(&[
                is_in(position.deeds(player)),
                f32::from(position.square(player) == square),
                f32::from(actor == Some(player)),
                f32::from(position.playing().contains(player)),
                thousands(position.cash(player)),
                f32::from(position.is_in_jail(player)),
                position.jail_cards(player).iter().count() as f32,
            ]);
        }
    }
}
