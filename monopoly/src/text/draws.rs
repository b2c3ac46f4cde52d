//! Throws and draws as a person at a real table reports them.

use boardjudge_kernel::DiagnosticKind;
use boardjudge_kernel::text::{excerpt, fold};

use super::words::{Name, Words};
use crate::edition::Effect;
use crate::position::Stage;
use crate::{Card, Chance, Deck, Edition, Position, Question};

impl Edition {
    /// Dice such as `3+4`, a card by its number or what it does, or a deed by its name.
    pub(crate) fn read_draw(&self, position: &Position, text: &str) -> Result<Chance, String> {
        match (self.question(position), position.stage) {
            (Question::Chance, Stage::Draw(deck)) => {
                self.read_card(position, deck, text).map(Chance::Card)
            }
            (Question::Chance, Stage::Dealing { .. }) => {
                let names: Vec<_> = self
                    .properties()
                    .iter()
                    .map(|square| Name::new(self.square_name(square), square))
                    .collect();
                Words::of(text)
                    .take_name(&names, "property")
                    .map(Chance::Deed)
                    .map_err(|fault| format!("a deed is to be dealt, and {}", fault.message))
            }
            (Question::Chance | Question::Throw, _) => {
                text.parse().map(Chance::Throw).map_err(|error| error.to_string())
            }
            _ => Err(format!("no throw or draw is due: {}", self.prompt(position))),
        }
    }

    fn read_card(&self, position: &Position, deck: Deck, text: &str) -> Result<Card, String> {
        for word in text.split_whitespace() {
            if let Err(fault) = self.read_money(without_punctuation(word))
                && fault.kind == DiagnosticKind::Ambiguous
            {
                return Err(format!("{}; {}", fault.message, fault.suggestion));
            }
        }
        let possible = position.piles.candidates(deck);
        let wanted = self.key_words(text);
        let number = text.trim().trim_start_matches('#').parse().ok();
        let fitting = |words: &dyn Fn(Card) -> String| {
            let says = |card| {
                !text.contains(['+', '#'])
                    && !wanted.is_empty()
                    && wanted.iter().all(|word| self.key_words(&words(card)).contains(word))
            };
            Vec::from_iter(
                possible
                    .iter()
                    .copied()
                    .filter(|&card| number == Some(card.number()) || says(card)),
            )
        };
        let by_effect = fitting(&|card| self.usual_words(card));
        let fitting = if by_effect.is_empty() {
            fitting(&|card| format!("{} {}", self.usual_words(card), self.card_text(card)))
        } else {
            by_effect
        };
        let list = |cards: &[Card]| {
            cards
                .iter()
                .map(|&card| format!("\n  #{:<2}  {}", card.number(), self.card_text(card)))
                .collect::<String>()
        };
        let (name, text) = (self.deck_name(deck), excerpt(text));
        match fitting[..] {
            [card, ..] if fitting.iter().all(|&other| self.effect(other) == self.effect(card)) => {
                Ok(card)
            }
            [] => Err(format!(
                "a card from {name} is due, and {text:?} is none that can come up; say what it does, as in `pay 50`, or give its number:{}",
                list(possible)
            )),
            _ => Err(format!(
                "{text:?} fits several cards of {name}; say more, or give its number with the #:{}",
                list(&fitting)
            )),
        }
    }

    /// Words by which players know what a card does, whatever their set has printed on it.
    fn usual_words(&self, card: Card) -> String {
        match self.effect(card) {
            Effect::Advance(square) => format!("advance forward trip {}", self.square_name(square)),
            Effect::BackTo(square) => format!("go back {}", self.square_name(square)),
            Effect::Back(steps) => format!("go back {steps} space square"),
            Effect::Nearest { group, .. } => {
                format!("advance nearest next {}", self.group_name(group))
            }
            Effect::Collect(sum) => format!("collect receive get {sum}"),
            Effect::Pay(sum) => format!("pay fine fee tax {sum}"),
            Effect::CollectFromEach(sum) => format!("collect receive each every player {sum}"),
            Effect::PayEach(sum) => format!("pay each every player {sum}"),
            Effect::Repairs { house, hotel } => {
                format!("general street repair house hotel {house} {hotel}")
            }
            Effect::PayOrDraw(sum, deck) => {
                format!("pay fine {sum} or take draw {}", self.deck_name(deck))
            }
            Effect::GetOutOfJail(_) => "get out jail free keep".into(),
            Effect::GoToJail => "go directly jail".into(),
        }
    }

    /// A text's words as they are compared, without those that every card has.
    fn key_words(&self, text: &str) -> Vec<String> {
        text.split_whitespace().filter_map(|word| self.key_word(word)).collect()
    }

    /// A sum in its standard spelling, or else the word folded and in the singular.
    fn key_word(&self, word: &str) -> Option<String> {
        let word = without_punctuation(word);
        if let Ok(sum) = self.read_money(word) {
            return Some(sum.to_string());
        }
        // Folding would make 150 of `1,50`.
        if word.contains(|c: char| c.is_ascii_digit()) && word.contains(['.', ',']) {
            return Some(word.to_owned());
        }
        let word = fold(word);
        if ["", "A", "THE", "TO", "OF", "FROM", "YOU", "CARD"].contains(&&*word) {
            return None;
        }
        Some(match word.strip_suffix("IES") {
            Some(stem) => format!("{stem}Y"),
            None => word.trim_end_matches('S').to_owned(),
        })
    }
}

fn without_punctuation(word: &str) -> &str {
    word.trim_start_matches(['(', '"']).trim_end_matches(['.', ',', ':', '!', ')', '"'])
}
