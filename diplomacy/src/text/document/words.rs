//! The words of a line, for finding set phrases in it.

use crate::text::lexer::{TokenKind, tokens};

/// Words after this many tell nothing of what kind of line it is.
const MAX_WORDS: usize = 48;

/// Words in capitals, with one space between two. The methods take phrases that are parted by `|`.
pub(in crate::text) struct Words(String);

impl Words {
    pub fn of(text: &str) -> Words {
        let words = tokens(text).take(2 * MAX_WORDS).filter(|token| token.kind == TokenKind::Word);
        Words(words.take(MAX_WORDS).map(|token| token.word).collect::<Vec<_>>().join(" "))
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_ascii_whitespace()
    }

    pub fn count(&self) -> usize {
        self.iter().count()
    }

    /// Whether the words are one of the phrases and no more.
    pub fn are(&self, phrases: &str) -> bool {
        is_one_of(&self.0, phrases)
    }

    /// Whether each word is one of these.
    pub fn are_among(&self, words: &str) -> bool {
        self.iter().all(|word| is_one_of(word, words))
    }

    pub fn begin_with(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| begins_with(&self.0, phrase))
    }

    pub fn end_with(&self, phrases: &str) -> bool {
        let is_whole = |before: &str| before.is_empty() || before.ends_with(' ');
        phrases.split('|').any(|phrase| self.0.strip_suffix(phrase).is_some_and(is_whole))
    }

    pub fn have(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.0.contains(phrase) && self.have_whole(phrase))
    }

    fn have_whole(&self, phrase: &str) -> bool {
        let mut later = self.0.match_indices(' ').map(|(space, _)| &self.0[space + 1..]);
        begins_with(&self.0, phrase) || later.any(|rest| begins_with(rest, phrase))
    }
}

pub(super) fn is_one_of(words: &str, phrases: &str) -> bool {
    // The first test is quicker, and nearly always fails.
    phrases.contains(words) && phrases.split('|').any(|phrase| phrase == words)
}

fn begins_with(words: &str, phrase: &str) -> bool {
    words.strip_prefix(phrase).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

/// The start of a text, of at most this many characters. Searching only that keeps the work on a long
/// line in proportion to its length.
pub(super) fn start_of(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

/// As many spaces as a text has characters, so that what follows it keeps its column.
pub(super) fn blanks(text: &str) -> String {
    " ".repeat(text.chars().count())
}
