//! The lists of names that orders, edits and questions are matched against.

use boardjudge_kernel::text::fold;

use crate::{Edition, Player, Square, Squares};

/// Names, each with what it means. They are kept apart so that the matching code is not generic.
pub(super) struct Names<T> {
    pub spellings: Vec<Spelling>,
    pub meanings: Vec<T>,
}

pub(super) struct Spelling {
    pub text: String,
    /// The text in capitals, without spaces or punctuation.
    pub key: String,
}

impl<T> Names<T> {
    pub fn new() -> Names<T> {
        Names { spellings: Vec::new(), meanings: Vec::new() }
    }

    pub fn add(&mut self, text: &str, meaning: T) {
        self.spellings.push(Spelling { text: text.to_owned(), key: fold(text) });
        self.meanings.push(meaning);
    }
}

pub(super) fn players(edition: &Edition) -> Names<Player> {
    let mut names = Names::new();
    for player in edition.players().iter() {
        names.add(edition.player_name(player), player);
    }
    names
}

/// Every property and every group.
pub(super) fn lots(edition: &Edition) -> Names<Squares> {
    let mut names = Names::new();
    for (name, lots) in edition.lot_names() {
        names.add(name, lots);
    }
    names
}

pub(super) fn squares(edition: &Edition, squares: Squares) -> Names<Square> {
    let mut names = Names::new();
    for square in squares.iter() {
        names.add(edition.square_name(square), square);
    }
    names
}
