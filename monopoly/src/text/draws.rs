//! Throws and draws as a person at a real table reports them.

use super::words::{Names, Words};
use crate::position::Stage;
use crate::{Chance, Edition, Position, Question};

impl Edition {
    /// Dice such as `3+4`, a card by its number or what it does, or a deed by its name.
    pub(crate) fn read_draw(&self, position: &Position, text: &str) -> Result<Chance, String> {
        match (self.question(position), position.stage) {
            (Question::Chance, Stage::Draw(deck)) => {
                self.read_card(position, deck, text).map(Chance::Card)
            }
            (Question::Chance, Stage::Dealing { .. }) => {
                let names = Names::squares(self, self.properties());
                let mut words = Words::of(text);
                let numbered = words.take_square_number(self);
                match numbered.map_or_else(|| words.take_name(&names, "property"), Ok) {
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
}
