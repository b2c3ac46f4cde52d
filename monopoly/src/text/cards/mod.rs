//! Knowing a card from the words in which somebody at a table reads it out.
//!
//! Printed sets word their cards in many ways, so a card is known by its effect. It is taken only
//! if all that fit have the same one. Otherwise the error lists the likely cards.

mod moves;
mod payment;
mod phrase;
mod sums;
mod themes;

use boardjudge_kernel::text::{excerpt, fold, is_same_name, listing};

use self::phrase::Phrase;
use crate::edition::Effect;
use crate::{Card, Deck, Edition, Money, Position};

/// Words that tell nothing of a card.
const FILLERS: &str = "A AN THE TO OF ON AT IF AND WHEN AS I IM ME MY YOU YOUR IT ITS IS SAYS SAY \
    THAT THIS CARD ONE HAVE HAS MUST GOT DREW ABOUT DO PLEASE";

/// Words that are said of so many cards that a caption is not known by them.
const COMMON_WORDS: &str = "PAY PAYS PAID OWE OWES GET GO GOES TAKE COLLECT OUT UP BACK FOR BANK";

/// The cards of a deck that fit a phrase.
enum Fit {
    /// The phrase says what they do. With none, the deck has no such card.
    Sure(Vec<Card>),
    /// It may mean one of these, but does not say so.
    Likely(Vec<Card>),
}

impl Fit {
    fn into_cards(self) -> Vec<Card> {
        let (Fit::Sure(cards) | Fit::Likely(cards)) = self;
        cards
    }
}

/// A phrase that is being compared with the cards of a deck.
struct Hearing<'a> {
    edition: &'a Edition,
    deck: Deck,
    /// The folded name of the player who has drawn.
    drawer: &'a str,
    /// The number of the square on which that player stands.
    start: usize,
    text: &'a str,
    phrase: Phrase,
}

impl Edition {
    /// The card that `text` means, if it can come up next.
    pub(super) fn read_card(
        &self,
        position: &Position,
        deck: Deck,
        text: &str,
    ) -> Result<Card, String> {
        let phrase = Phrase::read(self, text)?;
        let drawer = &fold(self.player_name(position.mover));
        let start = position.square(position.mover).index();
        let hearing = Hearing { edition: self, deck, drawer, start, text, phrase };
        let possible = position.piles.candidates(deck);
        let name = self.deck_name(deck);
        let quoted = excerpt(text);
        let by_number = "give its number with the #";
        match hearing.fit() {
            Fit::Sure(cards) if !cards.is_empty() => {
                let mut open = self.one_of_each_effect(&cards, possible);
                open.retain(|card| possible.contains(card));
                match open[..] {
                    [] => Err(self.why_impossible(position, &cards)),
                    [card] => Ok(card),
                    _ => Err(format!(
                        "{quoted:?} fits several cards of {name}; say more, or {by_number}:{}",
                        self.card_list(position, &open)
                    )),
                }
            }
            Fit::Likely(cards) if !cards.is_empty() => {
                let cards = self.one_of_each_effect(&cards, possible);
                Err(format!(
                    "{quoted:?} {} of {name}{}; say what the card does, or {by_number}:{}",
                    if cards.len() > 1 { "fits several cards" } else { "may be this card" },
                    hearing.other_editions().unwrap_or_default(),
                    self.card_list(position, &cards)
                ))
            }
            Fit::Sure(_) | Fit::Likely(_) => Err(format!(
                "a card from {name} is due, and {quoted:?} is none that can come up{}; \
                 say what it does, as in `pay 50`, or give its number:{}",
                hearing
                    .other_deck()
                    .map(|other| format!(", though {other} has one"))
                    .or_else(|| hearing.other_editions())
                    .unwrap_or_default(),
                self.card_list(position, possible)
            )),
        }
    }

    /// Of cards that do the same, the first that is `possible`, or else the first.
    fn one_of_each_effect(&self, cards: &[Card], possible: &[Card]) -> Vec<Card> {
        let mut chosen: Vec<Card> = Vec::new();
        for &card in cards.iter().filter(|card| possible.contains(card)).chain(cards) {
            if !chosen.iter().any(|&other| self.do_the_same(card, other)) {
                chosen.push(card);
            }
        }
        chosen
    }

    fn do_the_same(&self, one: Card, other: Card) -> bool {
        let frees = |card| matches!(self.effect(card), Effect::GetOutOfJail(_));
        self.effect(one) == self.effect(other) || (frees(one) && frees(other))
    }

    /// Why none of these cards can come up, and the edit after which the first can.
    fn why_impossible(&self, position: &Position, cards: &[Card]) -> String {
        let holder = |card| {
            let Effect::GetOutOfJail(kept) = self.effect(card) else { return None };
            Some((position.holder(kept)?, kept))
        };
        let card =
            cards.iter().copied().min_by_key(|&card| holder(card).is_some()).unwrap_or(Card::BLANK);
        let deck = self.deck_name(card.deck());
        let named = format!("card #{} of {deck} ({})", card.number(), self.card_text(card));
        match holder(card) {
            Some((player, kept)) => format!(
                "{named} cannot come up, since {} holds it; if it is back in the deck, \
                 `edit` the game with 'card bank: {}' 'shuffle {deck}'",
                self.player_name(player),
                self.jail_card_name(kept)
            ),
            None => format!(
                "{named} cannot come up, since it is known to lie further down; if the deck was \
                 shuffled or dropped, `edit` the game with 'shuffle {deck}'"
            ),
        }
    }

    /// A line for each card, in the sequence of the deck's list.
    fn card_list(&self, position: &Position, cards: &[Card]) -> String {
        let Some(deck) = cards.first().map(|card| card.deck()) else { return String::new() };
        let line = |card: Card| {
            let can_come = position.piles.candidates(deck).contains(&card);
            let note = if can_come { "" } else { " (it cannot come up now)" };
            format!("\n  #{:<2}  {}{note}", card.number(), self.card_text(card))
        };
        self.cards(deck).filter(|card| cards.contains(card)).map(line).collect()
    }
}

impl Hearing<'_> {
    fn fit(&self) -> Fit {
        let edition = self.edition;
        if let Some(cards) = self.by_number() {
            return Fit::Sure(cards);
        }
        let is_quoted = |text: &str| !fold(text).is_empty() && is_same_name(text, self.text);
        let quoted = self.cards_where(|card| {
            is_quoted(edition.card_caption(card)) || is_quoted(&edition.card_text(card))
        });
        if !quoted.is_empty() {
            return Fit::Sure(quoted);
        }
        let captioned = self.by_caption();
        match self.by_move().or_else(|| self.by_payment()) {
            Some(Fit::Sure(mut cards)) if !cards.is_empty() => {
                // Of cards that do the same, the one whose own words were said comes first.
                let has_caption = |card: &Card| self.phrase.spells(edition.card_caption(*card));
                if let Some(at) = cards.iter().position(has_caption) {
                    cards.swap(0, at);
                }
                Fit::Sure(cards)
            }
            Some(fit) if captioned.is_empty() => fit,
            Some(fit) => Fit::Likely([captioned, fit.into_cards()].concat()),
            None => self.by_theme(captioned),
        }
    }

    /// `#7`, `card 7` and `number 7` are a card's number. A bare `7` could also be its sum.
    fn by_number(&self) -> Option<Vec<Card>> {
        let text = self.text.trim();
        let digits = text.trim_start_matches(|c: char| !c.is_ascii_digit());
        let number: u32 = digits.parse().ok()?;
        let label = &text[..text.len() - digits.len()];
        let deck = fold(self.edition.deck_name(self.deck));
        let says_number =
            ["CARD", "NUMBER", "NO", "CARDNUMBER"].contains(&&*fold(label).replace(&deck, ""));
        if !(label.is_empty() || label.trim_end().ends_with('#') || says_number) {
            return None;
        }
        let mut cards = self.cards_where(|card| card.number() == number as usize);
        if label.is_empty() {
            cards.extend(self.with_sum(Some(Money::new(number))));
        }
        Some(cards)
    }

    /// The cards whose own words, as the edition has them, include all that was said.
    fn by_caption(&self) -> Vec<Card> {
        let phrase = &self.phrase;
        let singular = |word: &str| word.trim_end_matches('S').to_owned();
        let said: Vec<_> = phrase.places().filter(|&at| !phrase.is(at, FILLERS)).collect();
        self.cards_where(|card| {
            let caption = self.edition.card_caption(card).split([' ', '-']);
            let words: Vec<_> = caption.map(|word| singular(&fold(word))).collect();
            let is_in_caption = |&at: &usize| match phrase.number(at) {
                Some(number) => words.contains(&number.to_string()),
                None => words.contains(&singular(phrase.word(at))),
            };
            said.iter().any(|&at| !phrase.is(at, COMMON_WORDS)) && said.iter().all(is_in_caption)
        })
    }

    /// No effect was said. The edition's own words for a card are enough, unless printed sets use
    /// them for another.
    fn by_theme(&self, captioned: Vec<Card>) -> Fit {
        let Hearing { edition, phrase, .. } = self;
        let mut likely = themes::suggested(edition, phrase, &self.cards(|_| true));
        let agrees = |&card: &Card| captioned.iter().any(|&it| edition.do_the_same(it, card));
        if !captioned.is_empty() && likely.iter().all(agrees) {
            return Fit::Sure(captioned);
        }
        let is_mentioned =
            |square| phrase.has("GO") || self.own_words(square).iter().any(|word| phrase.has(word));
        likely.extend(captioned);
        if likely.is_empty() {
            likely = match phrase.passes_go {
                Some(false) => {
                    self.cards(|effect| matches!(effect, Effect::GoToJail | Effect::BackTo(_)))
                }
                Some(true) => self.cards(|effect| matches!(effect, Effect::Advance(_))),
                None => self.cards(|effect| moves::leads_to(effect).is_some_and(is_mentioned)),
            };
        }
        Fit::Likely(likely)
    }

    /// The name of another deck that surely has the card.
    fn other_deck(&self) -> Option<String> {
        let edition = self.edition;
        let mut others = edition.decks().filter(|&deck| deck != self.deck);
        let found = others.find(|&deck| !self.sure_cards_in(edition, deck).is_empty());
        found.map(|deck| edition.deck_name(deck).to_owned())
    }

    /// A remark that names the built-in editions whose deck has a card for just that payment, if this
    /// one lacks it.
    fn other_editions(&self) -> Option<String> {
        self.phrase.sums().next()?;
        let own_name = self.edition.deck_name(self.deck);
        let own: Vec<_> =
            self.edition.cards(self.deck).map(|card| self.edition.effect_text(card)).collect();
        let has_it = |other: &Edition| {
            let Some(deck) = other.decks().find(|&deck| other.deck_name(deck) == own_name) else {
                return false;
            };
            let is_new = |card| !own.contains(&other.effect_text(card));
            let meant = || other.one_of_each_effect(&self.sure_cards_in(other, deck), &[]);
            other.currency() == self.edition.currency()
                && other.cards(deck).any(is_new)
                && matches!(meant()[..], [card] if is_new(card))
        };
        let others: Vec<_> = Edition::built_ins().filter(has_it).collect();
        let names = listing(others.iter().map(Edition::name), "and");
        (!others.is_empty()).then(|| format!(" (just such a card is in {names})"))
    }

    /// The cards of some other deck that the words surely mean.
    fn sure_cards_in(&self, edition: &Edition, deck: Deck) -> Vec<Card> {
        let Ok(phrase) = Phrase::read(edition, self.text) else { return Vec::new() };
        let Hearing { drawer, start, text, .. } = *self;
        let hearing = Hearing { edition, deck, drawer, start, text, phrase };
        match hearing.fit() {
            Fit::Sure(cards) if hearing.by_number().is_none() => cards,
            Fit::Sure(_) | Fit::Likely(_) => Vec::new(),
        }
    }

    fn cards(&self, has_effect: impl Fn(Effect) -> bool) -> Vec<Card> {
        self.cards_where(|card| has_effect(self.edition.effect(card)))
    }

    fn cards_where(&self, fits: impl Fn(Card) -> bool) -> Vec<Card> {
        self.edition.cards(self.deck).filter(|&card| fits(card)).collect()
    }
}
