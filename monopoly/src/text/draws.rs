//! Throws and draws as a person at a real table reports them.

use boardjudge_kernel::text::fold;

use super::words::{Names, Words};
use crate::position::Stage;
use crate::{Chance, Edition, ParseError, Position, Question, Throw};

impl Edition {
    /// Dice such as `3+4`, a card by its number or what it does, or a deed by its name.
    pub(crate) fn read_draw(&self, position: &Position, text: &str) -> Result<Chance, String> {
        match (self.question(position), position.stage) {
            (Question::Chance, Stage::Draw(_)) if read_throw(text).is_ok() => {
                Err(format!("a card is due, and not a throw: {}", self.prompt(position)))
            }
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
            (Question::Chance | Question::Throw, _) => match read_throw(text) {
                Err(why) if text.contains(char::is_alphabetic) => {
                    Err(format!("{why}, and no card is due: {}", self.prompt(position)))
                }
                throw => throw.map(Chance::Throw),
            },
            _ => Err(format!("no throw or draw is due: {}", self.prompt(position))),
        }
    }
}

/// Besides `3+4`: `3-4`, `three and four` or `double 3`.
fn read_throw(text: &str) -> Result<Throw, String> {
    let error: ParseError = match text.parse() {
        Ok(throw) => return Ok(throw),
        Err(error) => error,
    };
    let words = text.split([' ', '+', ',', '-', '&', '/']).filter(|word| !word.is_empty());
    let dice: Vec<_> =
        words.filter(|word| !["AND", "A"].contains(&&*fold(word))).map(as_digit).collect();
    let spelt = match &dice[..] {
        _ if text.trim_start().starts_with('-') => String::new(),
        [total] if total.parse::<u8>().is_ok() => {
            return Err(format!("{error}; give each die, since a double matters"));
        }
        [first, die] if fold(first).starts_with("DOUBLE") => format!("{die}+{die}"),
        _ => dice.join("+"),
    };
    spelt.parse().map_err(|_| error.to_string())
}

/// The digit for a word such as `three` or `sixes`. Any other word stays.
fn as_digit(word: &str) -> String {
    let folded = fold(word);
    let is_named = |name: &&str| matches!(folded.strip_prefix(name), Some("" | "S" | "ES"));
    match ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX"].iter().position(is_named) {
        Some(index) => (index + 1).to_string(),
        None => word.to_owned(),
    }
}
