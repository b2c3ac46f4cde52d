//! Decks and cards.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// A deck, such as Chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Deck(pub(crate) u8);

impl Deck {
    /// The most decks that an edition can have.
    pub(crate) const LIMIT: usize = 4;

    /// Its place among the edition's decks, counted from zero.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl<'de> Deserialize<'de> for Deck {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Deck, D::Error> {
        index_below(Deck::LIMIT, deserializer).map(Deck)
    }
}

fn index_below<'de, D: Deserializer<'de>>(limit: usize, deserializer: D) -> Result<u8, D::Error> {
    let index = u8::deserialize(deserializer)?;
    if usize::from(index) >= limit {
        return Err(D::Error::custom(format!("{index} is no number below {limit}")));
    }
    Ok(index)
}

/// A card. As a number it is 64 times its deck's index, plus its own number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Card(u8);

impl Card {
    /// The most cards that a deck can have.
    pub(crate) const LIMIT: usize = 64;
    /// Fills a place that has no card.
    pub(crate) const BLANK: Card = Card(0);

    pub(crate) const fn new(deck: Deck, number: usize) -> Card {
        Card((deck.index() * Card::LIMIT + number) as u8)
    }

    /// Its deck.
    #[inline]
    pub const fn deck(self) -> Deck {
        Deck(self.0 / Card::LIMIT as u8)
    }

    /// Its place in the edition's list for that deck, counted from zero.
    #[inline]
    pub const fn number(self) -> usize {
        self.0 as usize % Card::LIMIT
    }
}

/// A card that gets its holder out of jail. An edition's are numbered from zero, deck after deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct JailCard(pub(crate) u8);

impl JailCard {
    /// The most that an edition can have.
    pub(crate) const LIMIT: usize = 8;

    /// Its number.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of jail cards. In a file it is a list of their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct JailCards(pub(crate) u8);

impl JailCards {
    /// No card.
    pub const NONE: JailCards = JailCards(0);

    /// Whether the card is in the set.
    #[inline]
    pub fn contains(self, card: JailCard) -> bool {
        self.0 >> card.0 & 1 != 0
    }

    #[inline]
    pub(crate) fn insert(&mut self, card: JailCard) {
        self.0 |= 1 << card.0;
    }

    #[inline]
    pub(crate) fn remove(&mut self, card: JailCard) {
        self.0 &= !(1 << card.0);
    }

    /// The cards, in order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = JailCard> + Clone {
        let end = (u8::BITS - self.0.leading_zeros()) as u8;
        (0..end).map(JailCard).filter(move |&card| self.contains(card))
    }
}

impl FromIterator<JailCard> for JailCards {
    fn from_iter<I: IntoIterator<Item = JailCard>>(cards: I) -> JailCards {
        JailCards(cards.into_iter().fold(0, |bits, card| bits | 1 << card.0))
    }
}

impl<'de> Deserialize<'de> for JailCard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<JailCard, D::Error> {
        index_below(JailCard::LIMIT, deserializer).map(JailCard)
    }
}

impl Serialize for JailCards {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for JailCards {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<JailCards, D::Error> {
        Vec::deserialize(deserializer).map(JailCards::from_iter)
    }
}
