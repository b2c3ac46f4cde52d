//! What somebody said of a card, as words, numbers and clauses.

use boardjudge_kernel::DiagnosticKind;
use boardjudge_kernel::text::{fold, is_blank};

use crate::text::numbers::leading_number;
use crate::{Edition, Money};

/// Far more than any card has. The rest of a longer text is not read, and no card is taken.
const MOST_WORDS: usize = 200;
/// The salary that printed cards name, whatever the house rule.
const PRINTED_SALARY: Money = Money::new(200);

const CLAUSE_ENDS: &str = ".,;:!?()[]–—…\n";
const WORD_ENDS: &str = "-/\"“”*=";
const NEGATIONS: &str = "NOT DONT NEVER WITHOUT NO CANT CANNOT DOESNT";
/// How the player who has drawn addresses the others. By itself, `you` is that player.
const THE_OTHERS: [&[&str]; 5] = [
    &["EACH EVERY", "ONE", "OF", "YOU"],
    &["EACH ALL BOTH REST EVERYONE", "OF", "YOU"],
    &["YOU", "GUYS LOT", "ALL EACH"],
    &["YOU", "ALL EACH BOTH GUYS LOT"],
    &["YALL"],
];

/// A card as it was read out, without what it says of passing Go.
///
/// A list of words, such as `"PAY PAYS"`, is in capitals with a space between them.
pub(super) struct Phrase {
    tokens: Vec<Token>,
    salary: Money,
    /// Whether it spoke of passing Go or of the salary: `Some(false)` if to rule that out.
    pub passes_go: Option<bool>,
}

struct Token {
    /// In capitals, without punctuation. A number has none.
    word: String,
    number: Option<Money>,
    clause: usize,
}

impl Phrase {
    /// Fails if the text is too long, or has a sum that could be meant in two ways.
    pub fn read(edition: &Edition, text: &str) -> Result<Phrase, String> {
        let mut tokens = Vec::new();
        for (piece, clause) in pieces(text) {
            if tokens.len() > MOST_WORDS {
                return Err(format!("a card has at most {MOST_WORDS} words; say what it does"));
            }
            let bare = piece.trim_start_matches(['+', '-', '−']);
            // Newer sets write M for their money.
            let sum =
                edition.read_money(bare).or_else(|_| edition.read_money(bare.trim_matches('M')));
            match sum {
                Ok(sum) => {
                    if bare.len() < piece.len() {
                        let sign = if piece.starts_with('+') { "PLUS" } else { "MINUS" };
                        tokens.push(Token { word: sign.into(), number: None, clause });
                    }
                    tokens.push(Token { word: String::new(), number: Some(sum), clause });
                }
                Err(error) if error.kind == DiagnosticKind::Ambiguous => {
                    return Err(format!("{}; {}", error.message, error.suggestion));
                }
                // A sum that is badly written stays a sum, though one that no card has.
                Err(_) if is_broken_sum(bare) => {
                    tokens.push(Token { word: String::new(), number: Some(Money::MAX), clause });
                }
                Err(_) if fold(piece).is_empty() => {}
                Err(_) => tokens.push(Token { word: fold(piece), number: None, clause }),
            }
        }
        let mut phrase = Phrase { tokens, salary: edition.options().salary, passes_go: None };
        phrase.join_words_for_everyone();
        phrase.join_number_words();
        phrase.end_clauses_at_conjunctions();
        phrase.drop_asides(&format!("GO START {}", fold(edition.square_name(crate::Square::GO))));
        Ok(phrase)
    }

    /// The place of each word and number.
    pub fn places(&self) -> std::ops::Range<usize> {
        0..self.tokens.len()
    }

    /// The places in the same clause as `at`.
    pub fn clause(&self, at: usize) -> impl Iterator<Item = usize> + Clone {
        self.places().filter(move |&other| self.tokens[other].clause == self.tokens[at].clause)
    }

    /// The word at a place, which is empty for a number.
    pub fn word(&self, at: usize) -> &str {
        &self.tokens[at].word
    }

    pub fn number(&self, at: usize) -> Option<Money> {
        self.tokens[at].number
    }

    pub fn is(&self, at: usize, words: &str) -> bool {
        is_among(self.word(at), words)
    }

    pub fn has(&self, words: &str) -> bool {
        self.find(words).next().is_some()
    }

    pub fn find<'a>(&'a self, words: &'a str) -> impl Iterator<Item = usize> + 'a {
        self.places().filter(move |&at| self.is(at, words))
    }

    /// The next place in the clause whose word is not among `skipped`.
    pub fn after(&self, at: usize, skipped: &str) -> Option<usize> {
        self.clause(at).find(|&other| other > at && !self.is(other, skipped))
    }

    /// The last earlier place in the clause whose word is not among `skipped`.
    pub fn before(&self, at: usize, skipped: &str) -> Option<usize> {
        self.clause(at).filter(|&other| other < at && !self.is(other, skipped)).last()
    }

    pub fn is_followed_by(&self, at: usize, skipped: &str, words: &str) -> bool {
        self.after(at, skipped).is_some_and(|next| self.is(next, words))
    }

    pub fn is_preceded_by(&self, at: usize, skipped: &str, words: &str) -> bool {
        self.before(at, skipped).is_some_and(|last| self.is(last, words))
    }

    /// Whether some words in a row spell a name, however it is divided or punctuated.
    pub fn spells(&self, name: &str) -> bool {
        let name = fold(name);
        let spelling = |token: &Token| token.number.map_or(token.word.clone(), |n| n.to_string());
        self.places().any(|first| {
            let mut rest = &*name;
            for token in &self.tokens[first..] {
                match rest.strip_prefix(&spelling(token)) {
                    Some("") => return true,
                    Some(shorter) => rest = shorter,
                    None => break,
                }
            }
            false
        })
    }

    /// The places of the numbers that could be sums of money.
    pub fn sums(&self) -> impl Iterator<Item = usize> + Clone {
        let counted =
            "TIMES X PERCENT SPACE SPACES SQUARE SQUARES STEP STEPS PLACES SPOTS TURN TURNS";
        self.places()
            .filter(move |&at| self.number(at).is_some() && !self.is_followed_by(at, "", counted))
    }

    pub fn is_salary(&self, at: usize) -> bool {
        self.number(at).is_some_and(|sum| sum == self.salary || sum == PRINTED_SALARY)
    }

    /// As in "don't go to jail".
    pub fn rules_out_a_move(&self) -> bool {
        self.find("GO MOVE ADVANCE").any(|at| {
            self.is_preceded_by(at, "", NEGATIONS) && self.is_followed_by(at, "", "TO BACK")
        })
    }

    fn join_words_for_everyone(&mut self) {
        let mut at = 0;
        while at < self.tokens.len() {
            let begins_here = |lists: &&[&str]| {
                let mut places = self.clause(at).filter(|&other| other >= at);
                lists.iter().all(|words| places.next().is_some_and(|it| self.is(it, words)))
            };
            // In "it costs you each house 40", the word belongs to what follows.
            let is_whole =
                |lists: &&[&str]| !self.is_followed_by(at + lists.len() - 1, "", "HOUSE HOTEL");
            if let Some(lists) = THE_OTHERS.into_iter().filter(begins_here).find(is_whole) {
                self.tokens.drain(at + 1..at + lists.len());
                self.tokens[at].word = "EVERYONE".into();
            }
            at += 1;
        }
    }

    fn join_number_words(&mut self) {
        let mut at = 0;
        while at < self.tokens.len() {
            let words: Vec<_> = self
                .clause(at)
                .filter(|&other| other >= at)
                .map(|other| self.word(other))
                .collect();
            if let Some((number, len)) = leading_number(&words) {
                self.tokens.drain(at + 1..at + len);
                self.tokens[at].word.clear();
                self.tokens[at].number = Some(Money::new(number));
            }
            at += 1;
        }
    }

    fn end_clauses_at_conjunctions(&mut self) {
        let mut conjunctions = 0;
        for token in &mut self.tokens {
            conjunctions += usize::from(is_among(&token.word, "AND THEN SO BUT BECAUSE IF WHEN"));
            token.clause += conjunctions;
        }
    }

    /// Drops "pass Go" with the salary that goes with it, and any payment that is ruled out.
    fn drop_asides(&mut self, names_of_go: &str) {
        let mut dropped = Vec::new();
        let mut passes_go = None;
        for at in self.find("PASS PASSES PASSING PASSED PAST CROSS CROSSING") {
            if let Some(go) =
                self.after(at, "OVER BY THROUGH THE").filter(|&go| self.is(go, names_of_go))
            {
                passes_go = Some(!self.is_preceded_by(at, "GO", NEGATIONS));
                dropped.extend(at..=go);
                dropped.extend(self.places().filter(|&other| self.is_salary(other)));
            }
        }
        for at in self.find(NEGATIONS) {
            let verbs = "COLLECT COLLECTING GET GETTING RECEIVE PAY PAYING TAKE THE YOUR MY A ANY";
            if let Some(sum) = self.after(at, verbs).filter(|&sum| self.number(sum).is_some()) {
                passes_go = passes_go.or(self.is_salary(sum).then_some(false));
                dropped.extend(at..=sum);
            }
        }
        self.passes_go = passes_go;
        let mut places = self.places();
        self.tokens.retain(|_| places.next().is_some_and(|at| !dropped.contains(&at)));
    }
}

pub(super) fn is_among(word: &str, words: &str) -> bool {
    !word.is_empty() && words.split(' ').any(|known| known == word)
}

/// Whether a word is digits with a point or a comma among them, as `1,50` is.
fn is_broken_sum(word: &str) -> bool {
    word.contains(['.', ',']) && !word.contains(char::is_alphabetic)
}

/// A text's words as they were written, each with the number of its clause.
fn pieces(text: &str) -> Vec<(&str, usize)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut clause = 0;
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        let rest = text.get(at + c.len_utf8()..).unwrap_or_default();
        let is_in_number =
            matches!(c, '.' | ',') && text[..at].ends_with(is_digit) && rest.starts_with(is_digit);
        let is_sign = c == '-' && at == start && rest.starts_with(|next| !is_blank(next));
        let is_dash = c == '-' && at == start && !is_sign;
        let ends_clause = is_dash || (CLAUSE_ENDS.contains(c) && !is_in_number);
        if ends_clause || is_blank(c) || (WORD_ENDS.contains(c) && !is_sign) {
            if start < at {
                pieces.push((&text[start..at], clause));
            }
            start = at + c.len_utf8();
            clause += usize::from(ends_clause);
        }
    }
    pieces
}
