//! The names in an order: properties, groups, squares and jail cards.

use super::{FILLERS, Reader, Result};
use crate::text::words::Names;
use crate::{JailCard, Player, Question, Square, Squares};

/// Words that may follow the name of a property or a group.
const KINDS: &[&str] =
    &["RR", "PROPERTY", "PROPERTIES", "STREETS", "LOTS", "GROUP", "SET", "MONOPOLY"];
/// What people call a jail card of any deck.
const JAIL_CARD: [&str; 5] = [
    "card",
    "jail card",
    "get out of jail card",
    "get out of jail free",
    "get out of jail free card",
];

impl Reader<'_> {
    /// A list of properties and groups. `everything` means all that are `eligible`, and `my` or `all`
    /// before a group means those of its properties.
    pub(super) fn properties(&mut self, eligible: Squares) -> Result<Squares> {
        let names = self.lot_names();
        let mut squares = Squares::NONE;
        let mut only_eligible = false;
        loop {
            let lots = if let Some(lots) = self.whole_lots(&names) {
                lots
            } else if self.words.take(&["NOTHING"]) {
                return Ok(squares);
            } else if self.words.take(&["EVERYTHING"]) {
                eligible
            } else if self.words.take(&["ALL", "BOTH", "MY"]) {
                only_eligible = true;
                continue;
            } else if self.words.take(FILLERS) || self.words.take(&["MORTGAGE", "MORTGAGES"]) {
                continue;
            } else if only_eligible && (self.words.take(KINDS) || self.words.is_done()) {
                eligible
            } else {
                self.lots()?
            };
            let part = lots & eligible;
            squares |= if only_eligible && !part.is_empty() { part } else { lots };
            only_eligible = false;
            if self.is_at_end() && !self.words.has_name_ahead(&names) {
                return Ok(squares);
            }
        }
    }

    pub(super) fn lot_names(&self) -> Names<Squares> {
        Names::of(self.edition.lot_names())
    }

    /// A property or a group.
    pub(super) fn lots(&mut self) -> Result<Squares> {
        let names = self.lot_names();
        loop {
            if let Some(lots) = self.whole_lots(&names) {
                return Ok(lots);
            } else if !self.words.take(FILLERS) {
                let lots = self.words.take_name(&names, "property or group")?;
                self.skip_kind(&names);
                return Ok(lots);
            }
        }
    }

    /// A property or a group that is named in full or by number, or a group in the plural.
    pub(super) fn whole_lots(&mut self, names: &Names<Squares>) -> Option<Squares> {
        let lots = if let Some(square) = self.words.take_square_number(self.edition) {
            square.into()
        } else if let Some(lots) = self.words.take_whole_name(names) {
            lots
        } else {
            self.words.take_name_with_s(&Names::of(self.edition.groups()))?
        };
        self.skip_kind(names);
        Some(lots)
    }

    /// Skips a word such as `group`, unless it begins the next name.
    pub(super) fn skip_kind(&mut self, names: &Names<Squares>) {
        let mark = self.words.mark();
        if self.words.take_whole_name(names).is_some() {
            self.words.rewind(mark);
        } else {
            self.words.take(KINDS);
        }
    }

    /// Every jail card's name. Plain `card` means the first one that `owner` holds.
    pub(super) fn card_names(&self, owner: Option<Player>) -> Vec<(String, JailCard)> {
        let edition = self.edition;
        let mut names: Vec<_> =
            edition.jail_cards().map(|card| (edition.jail_card_name(card), card)).collect();
        let owners = owner.map_or(self.position.others(self.player), Into::into);
        let held = owners.iter().filter_map(|owner| self.position.jail_cards.get(owner.index()));
        let first_held = held.flat_map(|cards| cards.iter()).next();
        if let Some(card) = first_held.or(edition.jail_cards().next()) {
            names.extend(JAIL_CARD.map(|name| (name.to_owned(), card)));
        }
        names
    }

    /// Where several squares share a name, it means those of them that the token can reach.
    pub(super) fn destination(&mut self) -> Result<Square> {
        let edition = self.edition;
        self.words.take(&["TO"]);
        if let Some(square) = self.words.take_square_number(edition) {
            return Ok(square);
        }
        let reach = if let Question::Move(reach) = self.question { reach } else { Squares::NONE };
        let has_namesake_in_reach = |square| {
            reach.iter().any(|near| edition.square_name(near) == edition.square_name(square))
        };
        let others: Squares =
            edition.squares().filter(|&square| !has_namesake_in_reach(square)).collect();
        self.name(&Names::squares(edition, reach | others), "square")
    }

    /// A name after any fillers. They are skipped one by one, since a name may begin with one.
    pub(super) fn name<T: Copy>(&mut self, names: &Names<T>, what: &str) -> Result<T> {
        loop {
            if let Some(meaning) = self.words.take_whole_name(names) {
                return Ok(meaning);
            } else if !self.words.take(FILLERS) {
                return self.words.take_name(names, what);
            }
        }
    }
}
