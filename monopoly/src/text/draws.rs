//! Throws and draws as a person at a real table reports them.

use boardjudge_kernel::DiagnosticKind;
use boardjudge_kernel::text::{excerpt, fold};

use super::words::{Names, Words};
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
                let names = Names::squares(self, self.properties());
                match Words::of(text).take_name(&names, "property") {
                    Ok(square) => Ok(Chance::Deed(square)),
                    Err(error) => Err(format!("a deed is to be dealt, and {}", error.message)),
                }
            }
            (Question::Chance | Question::Throw, _) => {
                text.parse().map(Chance::Throw).map_err(|error| error.to_string())
            }
            _ => Err(format!("no throw or draw is due: {}", self.prompt(position))),
        }
    }

    fn read_card(&self, position: &Position, deck: Deck, text: &str) -> Result<Card, String> {
        for word in text.split_whitespace() {
            if let Err(error) = self.read_money(without_punctuation(word))
                && error.kind == DiagnosticKind::Ambiguous
            {
                return Err(format!("{}; {}", error.message, error.suggestion));
            }
        }
        let possible = position.piles.candidates(deck);
        let mut matches = self.matching_cards(possible, text, &|card| self.usual_words(card));
        if matches.is_empty() {
            let all_words = |card| format!("{} {}", self.usual_words(card), self.card_text(card));
            matches = self.matching_cards(possible, text, &all_words);
        }
        let deck = self.deck_name(deck);
        let text = excerpt(text);
        let line = |card: &Card| format!("\n  #{:<2}  {}", card.number(), self.card_text(*card));
        let list = |cards: &[Card]| cards.iter().map(line).collect::<String>();
        match matches[..] {
            [card, ..] if matches.iter().all(|&other| self.effect(other) == self.effect(card)) => {
                Ok(card)
            }
            [] => Err(format!(
                "a card from {deck} is due, and {text:?} is none that can come up; \
                 say what it does, as in `pay 50`, or give its number:{}",
                list(possible)
            )),
            _ => Err(format!(
                "{text:?} fits several cards of {deck}; say more, or give its number with the #:{}",
                list(&matches)
            )),
        }
    }

    /// The cards whose number is `text`, or whose description has all the words of `text`.
    fn matching_cards(
        &self,
        cards: &[Card],
        text: &str,
        describe: &dyn Fn(Card) -> String,
    ) -> Vec<Card> {
        let number = text.trim().trim_start_matches('#').parse().ok();
        let wanted = if text.contains(['+', '#']) { Vec::new() } else { self.key_words(text) };
        let is_match = |card: &Card| {
            let described = self.key_words(&describe(*card));
            number == Some(card.number())
                || (!wanted.is_empty() && wanted.iter().all(|word| described.contains(word)))
        };
        cards.iter().copied().filter(is_match).collect()
    }

    /// Words by which players know what a card does, whatever their set has printed on it.
    fn usual_words(&self, card: Card) -> String {
        match self.effect(card) {
            Effect::Advance(square) => format!("advance forward trip {}", self.square_name(square)),
            Effect::BackTo(square) => format!("go back {}", self.square_name(square)),
            Effect::Forward(steps) => format!("go advance forward {steps} space square"),
            Effect::LoseTurn => "lose miss skip next turn".into(),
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

    /// A text's words in the form in which they are compared, without articles and the like.
    fn key_words(&self, text: &str) -> Vec<String> {
        text.split_whitespace().filter_map(|word| self.key_word(word)).collect()
    }

    /// A sum in its standard spelling, or else the word in capitals and in the singular.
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
