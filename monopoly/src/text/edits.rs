//! Edits to a position, such as `cash Ann: 500`.

use boardjudge_kernel::Diagnostic;
use boardjudge_kernel::text::excerpt;

use super::words::{Names, Words};
use crate::position::Piles;
use crate::{Edition, JailCard, Money, Player, Position, Question, Squares};

const FORMS: &str = "write `cash Ann: 500`, `deed Ann: Baltic`, `card Ann: Chance`, \
    `buildings Baltic: 2`, `mortgage Baltic`, `lift Baltic`, `move Ann: Boardwalk`, `jail Ann`, \
    `free Ann` or `turn Ann`";

/// Only the position after the last edit has to be a possible one.
pub(crate) fn apply_edits(
    edition: &Edition,
    before: &Position,
    edits: &[&str],
) -> Result<Position, String> {
    let mut editor = Editor { edition, position: before.clone(), begins_turn: false };
    for &edit in edits {
        if let Err(Diagnostic { message, suggestion, .. }) = editor.apply(&mut Words::of(edit)) {
            return Err(format!("{:?}: {message}; {suggestion}", excerpt(edit)));
        }
    }
    let after = editor.position;
    if let Some(lot) = ((after.levels.lots() | after.mortgaged) - after.owned()).first() {
        let name = edition.square_name(lot);
        return Err(format!("the bank would have {name} with buildings or a mortgage"));
    }
    // A turn that has only just begun starts again if a player has been jailed or freed.
    let has_just_begun = before.dice == Default::default()
        && matches!(edition.question(before), Question::Throw | Question::Jail);
    let setup = edition.setup(&after);
    if editor.begins_turn || (has_just_begun && after.jail != before.jail) {
        return edition.position(&setup.at_start_of_turn()).map_err(|error| error.0);
    }
    edition.position(&setup).map_err(|error| {
        let mut new_turn = setup.at_start_of_turn();
        new_turn.mover = None;
        match edition.position(&new_turn) {
            Ok(_) => format!("{error}; `turn NAME` begins a turn afresh"),
            Err(_) => error.0,
        }
    })
}

struct Editor<'a> {
    edition: &'a Edition,
    position: Position,
    begins_turn: bool,
}

impl Editor<'_> {
    fn apply(&mut self, words: &mut Words) -> Result<(), Diagnostic> {
        let edition = self.edition;
        if words.take(&["CASH"]) {
            let player = self.player(words)?.index();
            self.position.cash[player] = self.sum(words, self.position.cash[player])?;
        } else if words.take(&["DEED", "DEEDS"]) {
            let to = self.player_or_bank(words)?;
            for lot in self.lots(words)?.iter() {
                let from = self.position.owner(lot);
                edition.transfer_deeds(&mut self.position, lot.into(), from, to);
                if to.is_none() {
                    self.lift(lot.into());
                }
            }
        } else if words.take(&["CARD"]) {
            let to = self.player_or_bank(words)?;
            let mut names = Names::of([]);
            for card in edition.jail_cards() {
                names.add(&edition.jail_card_name(card), card);
            }
            self.give_card(words.take_name(&names, "jail card")?, to);
        } else if words.take(&["BUILDINGS", "HOUSES"]) {
            self.set_buildings(words)?;
        } else if words.take(&["MORTGAGE"]) {
            self.position.mortgaged |= self.lots(words)?;
        } else if words.take(&["LIFT", "UNMORTGAGE"]) {
            self.lift(self.lots(words)?);
        } else if words.take(&["MOVE"]) {
            let player = self.player(words)?.index();
            let names = Names::squares(edition, edition.squares().collect());
            self.position.tokens[player] = match words.take_square_number(edition) {
                Some(square) => square,
                None => words.take_name(&names, "square")?,
            };
            self.position.jail[player] = 0;
        } else if words.take(&["JAIL"]) {
            let player = self.player(words)?.index();
            self.position.tokens[player] = edition.jail();
            self.position.jail[player] = 1;
        } else if words.take(&["FREE"]) {
            self.position.jail[self.player(words)?.index()] = 0;
        } else if words.take(&["TURN"]) {
            self.position.mover = self.player(words)?;
            self.begins_turn = true;
        } else {
            return Err(words.unreadable("this is no edit", FORMS));
        }
        if !words.is_done() {
            let message = format!("{:?} is one word too many", excerpt(words.peek()));
            return Err(words.unreadable(&message, FORMS));
        }
        Ok(())
    }

    fn set_buildings(&mut self, words: &mut Words) -> Result<(), Diagnostic> {
        let lots = self.lot_or_group(words)?;
        let hotel = self.edition.hotel_level();
        let is_hotel = words.take(&["HOTEL"]);
        let level = if is_hotel { Some(hotel) } else { words.take_with(|word| word.parse().ok()) };
        let takes_buildings = self.edition.streets().is_superset(lots);
        let Some(level) = level.filter(|&level| level <= hotel && takes_buildings) else {
            let hint = format!("name streets, and then 0 to {} or `hotel`", hotel - 1);
            return Err(words.unreadable("that cannot be built", &hint));
        };
        for lot in lots.iter() {
            self.edition.set_level(&mut self.position, lot, level);
        }
        self.position.bargains.trim_to(&self.position.levels);
        Ok(())
    }

    fn lift(&mut self, lots: Squares) {
        self.position.mortgaged -= lots;
        self.position.interest_paid -= lots;
    }

    /// Gives a jail card to a player, or with `None` puts it under its deck.
    fn give_card(&mut self, jail_card: JailCard, to: Option<Player>) {
        let card = self.edition.card_of(jail_card);
        for cards in &mut self.position.jail_cards {
            cards.remove(jail_card);
        }
        let others = |cards: &[_]| cards.iter().copied().filter(|&other| other != card).collect();
        let mut piles: Vec<(Vec<_>, Vec<_>)> = Vec::new();
        for deck in self.edition.decks() {
            let (unseen, known) = self.position.piles.of(deck);
            piles.push((others(unseen), others(known)));
        }
        match to {
            Some(player) => self.position.jail_cards[player.index()].insert(jail_card),
            None => piles[card.deck().index()].1.push(card),
        }
        self.position.piles = Piles::new(piles, 0);
    }

    /// `None` is the bank.
    fn player_or_bank(&self, words: &mut Words) -> Result<Option<Player>, Diagnostic> {
        let is_bank = self.edition.player(words.peek()).is_none() && words.take(&["BANK"]);
        if is_bank { Ok(None) } else { self.player(words).map(Some) }
    }

    fn player(&self, words: &mut Words) -> Result<Player, Diagnostic> {
        words.take_name(&Names::players(self.edition), "player")
    }

    fn lot_or_group(&self, words: &mut Words) -> Result<Squares, Diagnostic> {
        words.take_name(&Names::of(self.edition.lot_names()), "property or group")
    }

    fn lots(&self, words: &mut Words) -> Result<Squares, Diagnostic> {
        let mut lots = self.lot_or_group(words)?;
        while !words.is_done() {
            lots |= self.lot_or_group(words)?;
        }
        Ok(lots)
    }

    /// A new sum such as `500`, or a change to `current` such as `+200` or `-50`.
    fn sum(&self, words: &mut Words, current: Money) -> Result<Money, Diagnostic> {
        let impossible = words
            .unreadable("that leaves no possible sum", "write 500, or +200 or -50 for a change");
        // A sign that stands alone is not a word, so `- 50` would be read as `50`.
        if words.is_done() || words.follows(&['+', '-', '−', '–', '—']) {
            return Err(impossible);
        }
        let sum = words.take_sum(&|word| {
            let read = |text| self.edition.read_money(text).map(Money::to_f64);
            let sum = match word.split_at_checked(1) {
                Some(("+", change)) => current.to_f64() + read(change)?,
                Some(("-", change)) => current.to_f64() - read(change)?,
                _ => read(word)?,
            };
            Money::from_f64(sum).ok_or_else(|| impossible.clone())
        })?;
        if words.peek().starts_with(|c: char| c.is_ascii_digit()) {
            let message = "a space or a comma makes two numbers of the sum";
            return Err(words.unreadable(message, "write one, as in 1500 or 87.50"));
        }
        Ok(sum)
    }
}
