//! An order's text as words, and finding names and numbers among them.

use std::ops::Range;

use boardjudge_kernel::text::{excerpt, fold, is_blank, listing, nearest};
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use crate::Money;

/// Enough to name every square of the largest board.
const MOST_WORDS: usize = 1024;
/// A name may be cut short to this many letters, if no other begins so.
const FEWEST_LETTERS: usize = 3;

pub(super) struct Words<'a> {
    text: &'a str,
    /// Where each word is, and the word folded.
    words: Vec<(Range<usize>, String)>,
    next: usize,
}

/// Something that an order can name.
pub(super) struct Name<T> {
    text: String,
    key: String,
    meaning: T,
}

impl<T> Name<T> {
    pub fn new(text: impl Into<String>, meaning: T) -> Name<T> {
        let text = text.into();
        Name { key: fold(&text), text, meaning }
    }
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Words<'a> {
        // The comma of `1,500` parts nothing.
        let is_in_number = |at: usize| {
            let digits = text[at + 1..].bytes().take_while(u8::is_ascii_digit).take(4).count();
            digits == 3 && text[..at].ends_with(|c: char| c.is_ascii_digit())
        };
        let parts = |&(at, c): &(usize, char)| {
            is_blank(c) || ":()[]\"“”`*".contains(c) || (c == ',' && !is_in_number(at))
        };
        let (mut words, mut start) = (Vec::new(), 0);
        for (at, c) in text.char_indices().filter(parts).chain([(text.len(), ' ')]) {
            let key = fold(&text[start..at]);
            if !key.is_empty() && words.len() <= MOST_WORDS {
                words.push((start..at, key));
            }
            start = at + c.len_utf8();
        }
        Words { text, words, next: 0 }
    }

    pub fn is_too_long(&self) -> bool {
        self.words.len() > MOST_WORDS
    }

    pub fn is_done(&self) -> bool {
        self.next == self.words.len()
    }

    /// The next word as it was written.
    pub fn peek(&self) -> &'a str {
        self.words.get(self.next).map_or("", |(range, _)| &self.text[range.clone()])
    }

    /// Whether one of these signs stands between the last word and the next.
    pub fn follows(&self, signs: &[char]) -> bool {
        let start = self.words[..self.next].last().map_or(0, |(range, _)| range.end);
        let end = self.words.get(self.next).map_or(start, |(range, _)| range.start);
        self.text[start..end].contains(signs)
    }

    /// Passes over the next word if `read` makes a sum of it.
    pub fn take_sum(
        &mut self,
        read: impl FnOnce(&str) -> Result<Money, Diagnostic>,
    ) -> Result<Money, Diagnostic> {
        if self.is_done() {
            return Err(self.fault(
                DiagnosticKind::Unreadable,
                "the order names no sum",
                "write a number such as 120",
            ));
        }
        let sum = read(self.peek().trim_end_matches(['.', '!']))
            .map_err(|fault| self.fault(fault.kind, fault.message, fault.suggestion))?;
        self.next += 1;
        Ok(sum)
    }

    /// Passes over the next word if it is one of these, which are in capitals.
    pub fn take(&mut self, keys: &[&str]) -> bool {
        let is_one = self.words.get(self.next).is_some_and(|(_, key)| keys.contains(&&**key));
        self.next += usize::from(is_one);
        is_one
    }

    /// Passes over the next word if `read` makes something of it.
    pub fn take_with<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.peek().trim_end_matches(['.', '!']))?;
        self.next += 1;
        Some(value)
    }

    /// Passes over the longest of the names that comes next in full.
    pub fn take_whole_name<T: Copy>(&mut self, names: &[Name<T>]) -> Option<T> {
        let whole = |(end, key): (usize, String)| {
            let mut named = names.iter().filter(|name| name.key == key);
            named.next().filter(|_| named.next().is_none()).map(|name| (end, name.meaning))
        };
        let (end, meaning) = self.beginnings(names).filter_map(whole).last()?;
        self.next = end;
        Some(meaning)
    }

    /// Passes over one of the names, in full or cut short. `what` says what they are.
    pub fn take_name<T: Copy>(&mut self, names: &[Name<T>], what: &str) -> Result<T, Diagnostic> {
        if let Some(meaning) = self.take_whole_name(names) {
            return Ok(meaning);
        }
        let Some((end, key)) =
            self.beginnings(names).last().filter(|(_, key)| key.chars().count() >= FEWEST_LETTERS)
        else {
            return Err(self.unknown(names, what));
        };
        match &names.iter().filter(|name| name.key.starts_with(&key)).collect::<Vec<_>>()[..] {
            [name] => {
                self.next = end;
                Ok(name.meaning)
            }
            several => {
                let range = self.words[self.next].0.start..self.words[end - 1].0.end;
                let mut meanings: Vec<_> = several.iter().map(|name| &*name.text).collect();
                meanings.dedup();
                let (meanings, suggestion) = if meanings.len() > 1 {
                    (listing(meanings, "or"), "write it in full")
                } else {
                    ("several squares".into(), "write # and the square's number, counted from Go")
                };
                let message =
                    format!("{:?} could be {meanings}", excerpt(&self.text[range.clone()]));
                Err(Diagnostic::new(
                    DiagnosticKind::Ambiguous,
                    Span::new(self.text, range),
                    message,
                    suggestion,
                ))
            }
        }
    }

    /// A fault at the next word.
    pub fn fault(
        &self,
        fault: DiagnosticKind,
        message: impl Into<String>,
        suggestion: impl Into<String>,
    ) -> Diagnostic {
        let range =
            self.words.get(self.next).map_or(0..self.text.len(), |(range, _)| range.clone());
        Diagnostic::new(fault, Span::new(self.text, range), message, suggestion)
    }

    /// Each run of the next words with which some name begins: its end, and its letters.
    fn beginnings<T>(&self, names: &[Name<T>]) -> impl Iterator<Item = (usize, String)> {
        let runs = self.words[self.next..].iter().scan(String::new(), |run, (_, key)| {
            run.push_str(key);
            Some(run.clone())
        });
        (self.next + 1..)
            .zip(runs)
            .take_while(|(_, run)| names.iter().any(|name| name.key.starts_with(run)))
    }

    fn unknown<T>(&self, names: &[Name<T>], what: &str) -> Diagnostic {
        if self.is_done() {
            return self.fault(
                DiagnosticKind::Unreadable,
                format!("the order names no {what}"),
                "add one",
            );
        }
        let first_word =
            |name: &'_ Name<T>| name.text.split(' ').next().unwrap_or_default().to_owned();
        let first_words: Vec<_> = names.iter().map(first_word).collect();
        let guess = nearest(self.peek(), first_words.iter().map(String::as_str))
            .and_then(|word| names.iter().find(|name| first_word(name) == word));
        let suggestion = guess.map_or(format!("name a {what} of this game"), |name| {
            format!("did you mean {}?", name.text)
        });
        self.fault(
            DiagnosticKind::Illegal,
            format!("no {what} is called {:?}", excerpt(self.peek())),
            suggestion,
        )
    }
}

/// Why a word is no [`Throw`](crate::Throw), [`Flow`](crate::Flow) or [`Verbosity`](crate::Verbosity).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);
