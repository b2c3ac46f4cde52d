//! The sequence of the cards in each deck.

use std::ops::Range;

use boardjudge_kernel::sort::sort_by_key;

use crate::{Card, Deck};

/// Each deck from the top: first its unseen cards, whose sequence nobody knows, and then those that
/// have been put under it.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Piles {
    /// Deck after deck, and then a blank for each card that a player holds.
    cards: Box<[Card]>,
    piles: [Pile; Deck::LIMIT],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Pile {
    len: u8,
    unseen: u8,
}

impl Piles {
    /// Takes each deck's unseen cards and the cards under them, and how many cards players hold.
    pub fn new(decks: Vec<(Vec<Card>, Vec<Card>)>, held: usize) -> Piles {
        let mut cards = Vec::new();
        let mut piles = [Pile::default(); Deck::LIMIT];
        for (pile, (mut unseen, under)) in piles.iter_mut().zip(decks) {
            sort_by_key(&mut unseen, |card| card.number());
            *pile = Pile { len: (unseen.len() + under.len()) as u8, unseen: unseen.len() as u8 };
            cards.extend_from_slice(&unseen);
            cards.extend_from_slice(&under);
        }
        cards.resize(cards.len() + held, Card::BLANK);
        Piles { cards: cards.into(), piles }
    }

    /// A deck's unseen cards, and those under them.
    #[inline(always)]
    pub fn of(&self, deck: Deck) -> (&[Card], &[Card]) {
        self.cards[self.range(deck)].split_at(self.piles[deck.index()].unseen.into())
    }

    /// The cards that could come up next.
    #[inline(always)]
    pub fn candidates(&self, deck: Deck) -> &[Card] {
        match self.of(deck) {
            ([], under) => &under[..under.len().min(1)],
            (unseen, _) => unseen,
        }
    }

    /// Moves a card from the top to the bottom. False if it cannot be the top one.
    #[inline]
    pub fn draw(&mut self, card: Card) -> bool {
        let deck = card.deck();
        let Some(index) = self.candidates(deck).iter().position(|&top| top == card) else {
            return false;
        };
        let range = self.range(deck);
        let rest = &mut self.cards[range.start + index..range.end];
        rest.copy_within(1.., 0);
        rest[rest.len() - 1] = card;
        let unseen = &mut self.piles[deck.index()].unseen;
        *unseen = unseen.saturating_sub(1);
        true
    }

    /// Takes out the card that has just been drawn.
    pub fn keep_last(&mut self, deck: Deck) {
        let last = self.range(deck).end - 1;
        self.cards[last] = Card::BLANK;
        self.cards[last..].rotate_left(1);
        self.piles[deck.index()].len -= 1;
    }

    /// Puts a card that was kept under its deck.
    pub fn put_under(&mut self, card: Card) {
        let end = self.range(card.deck()).end;
        self.cards[end..].rotate_right(1);
        self.cards[end] = card;
        self.piles[card.deck().index()].len += 1;
    }

    #[inline(always)]
    fn range(&self, deck: Deck) -> Range<usize> {
        let len =
            |index: usize| if index < deck.index() { self.piles[index].len.into() } else { 0 };
        let start: usize = (0..Deck::LIMIT - 1).map(len).sum();
        start..start + usize::from(self.piles[deck.index()].len)
    }
}

impl Clone for Piles {
    fn clone(&self) -> Piles {
        Piles { cards: self.cards.clone(), piles: self.piles }
    }

    fn clone_from(&mut self, source: &Piles) {
        self.cards.clone_from(&source.cards);
        self.piles = source.piles;
    }
}
