//! Changes to a position, in words.

use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{Diagnostic, DiagnosticKind};

use super::words::{Name, Words};
use crate::position::Piles;
use crate::{Card, Edition, JailCard, Money, Player, Position, Squares};

const FORMS: &str = "write `cash Ann: 500`, `deed Ann: Baltic`, `card Ann: Chance`, `buildings Baltic: 2`, `mortgage Baltic`, `lift Baltic`, \
    `move Ann: Boardwalk`, `jail Ann`, `free Ann` or `turn Ann`";

pub(crate) fn edited(
    edition: &Edition,
    position: &Position,
    changes: &[&str],
) -> Result<Position, String> {
    let mut draft = Draft { edition, position: position.clone(), begins_turn: false };
    for change in changes {
        let mut words = Words::of(change);
        let done = draft.change(&mut words).and_then(|()| {
            if words.is_done() {
                Ok(())
            } else {
                Err(fault(
                    &words,
                    format!("{:?} is one word too many", excerpt(words.peek())),
                    FORMS,
                ))
            }
        });
        done.map_err(|fault| {
            format!("{:?}: {}; {}", excerpt(change), fault.message, fault.suggestion)
        })?;
    }
    let Draft { position: draft, begins_turn, .. } = draft;
    if let Some(lot) = ((draft.levels.lots() | draft.mortgaged) - draft.owned()).first() {
        return Err(format!(
            "the bank would have {} with buildings or a mortgage",
            edition.square_name(lot)
        ));
    }
    // A turn that has just begun does so again, since its player may have been jailed or freed.
    let is_fresh = position.go == Default::default()
        && matches!(edition.question(position), crate::Question::Throw | crate::Question::Jail)
        && draft.jail != position.jail;
    let setup = edition.setup(&draft);
    let hint = if begins_turn { "" } else { "; `turn NAME` begins a turn afresh" };
    let setup = if begins_turn || is_fresh { setup.at_start_of_turn() } else { setup };
    edition.position(&setup).map_err(|error| {
        format!("{error}{}", if error.to_string().contains('`') { hint } else { "" })
    })
}

/// A position that need not be possible until all the changes are made.
struct Draft<'a> {
    edition: &'a Edition,
    position: Position,
    begins_turn: bool,
}

impl Draft<'_> {
    fn change(&mut self, words: &mut Words) -> Result<(), Diagnostic> {
        let edition = self.edition;
        if words.take(&["CASH"]) {
            let cash = self.player(words)?.index();
            self.position.cash[cash] = self.sum(words, self.position.cash[cash])?;
        } else if words.take(&["DEED", "DEEDS"]) {
            let to = self.holder(words)?;
            for lot in self.lots(words)?.iter() {
                let from = self.position.owner(lot);
                edition.convey(&mut self.position, lot.into(), from, to);
                if to.is_none() {
                    self.lift(lot.into());
                }
            }
        } else if words.take(&["CARD"]) {
            let to = self.holder(words)?;
            let names: Vec<_> = edition
                .jail_cards()
                .map(|card| Name::new(edition.jail_card_name(card), card))
                .collect();
            self.hand(words.take_name(&names, "jail card")?, to);
        } else if words.take(&["BUILDINGS", "HOUSES"]) {
            let (lots, hotel) = (self.lot(words)?, edition.hotel_level());
            let level = words.take(&["HOTEL"]).then_some(hotel).or_else(|| {
                words.take_with(|word| word.parse().ok().filter(|&level| level <= hotel))
            });
            let level = level.filter(|_| edition.streets().is_superset(lots));
            let level = level.ok_or_else(|| {
                fault(
                    words,
                    "that cannot be built",
                    format!("name streets, and then 0 to {} or `hotel`", hotel - 1),
                )
            })?;
            lots.iter().for_each(|lot| edition.set_level(&mut self.position, lot, level));
            self.position.bargains.trim_to(&self.position.levels);
        } else if words.take(&["MORTGAGE"]) {
            self.position.mortgaged |= self.lots(words)?;
        } else if words.take(&["LIFT", "UNMORTGAGE"]) {
            self.lift(self.lots(words)?);
        } else if words.take(&["MOVE"]) {
            let player = self.player(words)?.index();
            let names: Vec<_> = edition
                .squares()
                .map(|square| Name::new(edition.square_name(square), square))
                .collect();
            let numbered = words
                .take_with(|word| edition.squares().nth(word.strip_prefix('#')?.parse().ok()?));
            (self.position.tokens[player], self.position.jail[player]) =
                (numbered.map_or_else(|| words.take_name(&names, "square"), Ok)?, 0);
        } else if words.take(&["JAIL"]) {
            let player = self.player(words)?.index();
            (self.position.tokens[player], self.position.jail[player]) = (edition.jail(), 1);
        } else if words.take(&["FREE"]) {
            self.position.jail[self.player(words)?.index()] = 0;
        } else if words.take(&["TURN"]) {
            (self.position.mover, self.begins_turn) = (self.player(words)?, true);
        } else {
            return Err(fault(words, "this is no edit", FORMS));
        }
        Ok(())
    }

    fn lift(&mut self, lots: Squares) {
        self.position.mortgaged -= lots;
        self.position.interest_paid -= lots;
    }

    /// To a player, or under its deck.
    fn hand(&mut self, kept: JailCard, to: Option<Player>) {
        let (position, card) = (&mut self.position, self.edition.card_of(kept));
        position.jail_cards.iter_mut().for_each(|cards| cards.remove(kept));
        to.into_iter().for_each(|to| position.jail_cards[to.index()].insert(kept));
        let others =
            |cards: &[Card]| Vec::from_iter(cards.iter().copied().filter(|&other| other != card));
        let pile = |deck| {
            let (unseen, known) = position.piles.of(deck);
            (
                others(unseen),
                [
                    others(known),
                    Vec::from_iter(Some(card).filter(|card| to.is_none() && card.deck() == deck)),
                ]
                .concat(),
            )
        };
        position.piles = Piles::new(Vec::from_iter(self.edition.decks().map(pile)).into_iter(), 0);
    }

    /// A player, or with `None` the bank.
    fn holder(&self, words: &mut Words) -> Result<Option<Player>, Diagnostic> {
        if self.edition.player(words.peek()).is_none() && words.take(&["BANK"]) {
            Ok(None)
        } else {
            self.player(words).map(Some)
        }
    }

    fn player(&self, words: &mut Words) -> Result<Player, Diagnostic> {
        let names: Vec<_> = self
            .edition
            .players()
            .iter()
            .map(|player| Name::new(self.edition.player_name(player), player))
            .collect();
        words.take_name(&names, "player")
    }

    /// A property or a group.
    fn lot(&self, words: &mut Words) -> Result<Squares, Diagnostic> {
        words.take_name(
            &Vec::from_iter(self.edition.lot_names().map(|(name, lots)| Name::new(name, lots))),
            "property or group",
        )
    }

    fn lots(&self, words: &mut Words) -> Result<Squares, Diagnostic> {
        let mut lots = self.lot(words)?;
        while !words.is_done() {
            lots |= self.lot(words)?;
        }
        Ok(lots)
    }

    /// `500`, or `+200` and `-50` from what there is.
    fn sum(&self, words: &mut Words, now: Money) -> Result<Money, Diagnostic> {
        let impossible =
            fault(words, "that leaves no possible sum", "write 500, or +200 or -50 for a change");
        // A sign by itself is no word, and would be passed over.
        if words.is_done() || words.follows(&['+', '-', '−', '–', '—']) {
            return Err(impossible);
        }
        let sum = words.take_sum(|word| {
            let read = |text| self.edition.read_money(text).map(Money::to_f64);
            let sum = match word.split_at_checked(1) {
                Some(("+", change)) => now.to_f64() + read(change)?,
                Some(("-", change)) => now.to_f64() - read(change)?,
                _ => read(word)?,
            };
            Money::from_f64(sum).ok_or(impossible)
        })?;
        if words.peek().starts_with(|c: char| c.is_ascii_digit()) {
            return Err(fault(
                words,
                "a space or a comma makes two numbers of the sum",
                "write one, as in 1500 or 87.50",
            ));
        }
        Ok(sum)
    }
}

fn fault(words: &Words, message: impl Into<String>, suggestion: impl Into<String>) -> Diagnostic {
    words.fault(DiagnosticKind::Unreadable, message, suggestion)
}
