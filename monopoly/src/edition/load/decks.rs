//! Checking an edition's decks, and finding what their cards name.

use boardjudge_kernel::text::{counted, is_same_name, printable};
use boardjudge_kernel::variant::Text;

use super::Loader;
use crate::edition::entries::{CardEntry, EffectEntry};
use crate::edition::file::{Merged, find_square, unknown};
use crate::edition::renames::named;
use crate::edition::{CardData, DeckData, Effect};
use crate::{Card, Deck, JailCard, Square};

impl Loader<'_> {
    pub(super) fn deck(&mut self, deck: Deck, name: &Text, cards: &[CardEntry]) -> DeckData {
        self.check_name(name);
        if deck.index() >= Deck::LIMIT {
            let help = format!("an edition may have at most {}", Deck::LIMIT);
            self.sources.fault(name, "is one deck too many", help);
        } else if !(1..=Card::LIMIT).contains(&cards.len()) {
            let help = format!("a deck needs from 1 to {}", Card::LIMIT);
            self.sources.fault(name, format!("has {}", counted(cards.len(), "card")), help);
        }
        let mut data = DeckData { name: printable(name), cards: Vec::new() };
        for (number, (text, entry)) in cards.iter().take(Card::LIMIT).enumerate() {
            let Some(effect) = self.effect(text, entry) else { continue };
            if let Effect::GetOutOfJail(_) = effect {
                self.jail_cards.push(Card::new(deck, number));
            }
            let mut text = printable(text);
            let mut former_goal = None;
            if let EffectEntry::Advance(name) | EffectEntry::BackTo(name) = entry
                && let Some(new) = self.new_name(name)
            {
                text = text.replace(&**name, &printable(new));
                former_goal = Some(printable(name));
            }
            data.cards.push(CardData { text, effect, former_goal });
        }
        data
    }

    /// What a square is now called, if it has been renamed and no other has taken its old name.
    fn new_name(&self, name: &str) -> Option<&str> {
        let Merged { squares, renames, .. } = self.file;
        let new = renames.of_square(name)?;
        (named(squares, name).is_none() && named(squares, new).is_some()).then_some(new)
    }

    fn effect(&self, text: &Text, entry: &EffectEntry) -> Option<Effect> {
        let Loader { sources, file: Merged { squares, renames, .. }, groups, jail_cards } = self;
        let square = |name: &Text| {
            find_square(sources, squares, self.new_name(name).unwrap_or(name)).map(Square::new)
        };
        Some(match *entry {
            EffectEntry::Advance(ref name) => Effect::Advance(square(name)?),
            EffectEntry::BackTo(ref name) => Effect::BackTo(square(name)?),
            EffectEntry::Forward(steps) => Effect::Forward(self.steps(text, "forward", steps)?),
            EffectEntry::Back(steps) => Effect::Back(self.steps(text, "back", steps)?),
            EffectEntry::Nearest(ref name, times) => {
                let called =
                    |name: &str| groups.iter().find(|group| is_same_name(&group.name, name));
                let Some(group) = called(name).or_else(|| called(renames.of_group(name)?)) else {
                    let mut known = groups.iter().map(|group| &*group.name);
                    unknown(sources, name, "group on the board", &mut known);
                    return None;
                };
                Effect::Nearest { group: group.squares, times }
            }
            EffectEntry::Collect(sum) => Effect::Collect(sum),
            EffectEntry::Pay(sum) => Effect::Pay(sum),
            EffectEntry::CollectFromEach(sum) => Effect::CollectFromEach(sum),
            EffectEntry::PayEach(sum) => Effect::PayEach(sum),
            EffectEntry::Repairs { house, hotel } => Effect::Repairs { house, hotel },
            EffectEntry::PayOrDraw(sum, ref deck) => Effect::PayOrDraw(sum, self.find_deck(deck)?),
            EffectEntry::GetOutOfJail if jail_cards.len() < JailCard::LIMIT => {
                Effect::GetOutOfJail(JailCard(jail_cards.len() as u8))
            }
            EffectEntry::GetOutOfJail => {
                let help = format!("an edition may have at most {}", JailCard::LIMIT);
                sources.fault(text, "is one jail card too many", help);
                return None;
            }
            EffectEntry::GoToJail => Effect::GoToJail,
            EffectEntry::LoseTurn => Effect::LoseTurn,
        })
    }

    /// The steps by which the card with this text moves a token, if they are less than a lap.
    fn steps(&self, text: &Text, direction: &str, steps: u32) -> Option<u8> {
        let lap = self.file.squares.len();
        if (1..lap).contains(&(steps as usize)) {
            return Some(steps as u8);
        }
        let what = format!("goes {direction} {steps}, on a board of {}", counted(lap, "square"));
        let help = format!("go {direction} at least one square, and less than a lap");
        self.sources.fault(text, what, help);
        None
    }

    pub(super) fn find_deck(&self, name: &Text) -> Option<Deck> {
        let mut decks = self.file.decks.iter().map(|(name, _)| &**name);
        let called = |name: &str| decks.clone().position(|known| is_same_name(known, name));
        let index = called(name).or_else(|| called(self.new_name(name)?));
        if index.is_none() {
            unknown(self.sources, name, "deck", &mut decks);
        }
        index.map(|index| Deck(index as u8))
    }
}
