//! A cursor over the words of an order or an edit, and the names that they are matched against.

use std::ops::Range;

use boardjudge_kernel::text::{excerpt, fold, is_blank, listing, nearest};
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use super::numbers::leading_number;
use crate::{Edition, Money, Player, Square, Squares};

/// Enough to name every square of the largest board.
const MAX_WORDS: usize = 1024;
/// A name may be abbreviated to this many letters, if no other name begins with them.
const MIN_ABBREVIATION: usize = 3;
/// As in `nine thousand nine hundred and ninety nine`.
const MAX_WORDS_IN_NUMBER: usize = 7;

/// Names, each with what it means. They are kept apart so that the matching code is not generic.
pub(super) struct Names<T> {
    spellings: Vec<Spelling>,
    meanings: Vec<T>,
}

struct Spelling {
    text: String,
    /// The text in capitals, without spaces or punctuation.
    key: String,
}

impl Spelling {
    fn first_word(&self) -> &str {
        self.text.split(' ').next().unwrap_or_default()
    }
}

impl<T> Names<T> {
    pub fn of<'a>(entries: impl IntoIterator<Item = (&'a str, T)>) -> Names<T> {
        let mut names = Names { spellings: Vec::new(), meanings: Vec::new() };
        for (text, meaning) in entries {
            names.add(text, meaning);
        }
        names
    }

    pub fn add(&mut self, text: &str, meaning: T) {
        self.spellings.push(Spelling { text: text.to_owned(), key: fold(text) });
        self.meanings.push(meaning);
    }
}

impl Names<Player> {
    pub fn players(edition: &Edition) -> Self {
        Names::of(edition.players().iter().map(|player| (edition.player_name(player), player)))
    }
}

impl Names<Square> {
    pub fn squares(edition: &Edition, squares: Squares) -> Self {
        Names::of(squares.iter().map(|square| (edition.square_name(square), square)))
    }
}

/// Each `take` method consumes the next words if they match, and otherwise leaves the cursor alone.
pub(super) struct Words<'a> {
    text: &'a str,
    words: Vec<Word>,
    next: usize,
}

struct Word {
    bytes: Range<usize>,
    /// The word in capitals, without punctuation.
    key: String,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Words<'a> {
        let is_thousands_comma = |at: usize| {
            let digits = text[at + 1..].bytes().take_while(u8::is_ascii_digit).take(4).count();
            digits == 3 && text[..at].ends_with(|c: char| c.is_ascii_digit())
        };
        let mut words = Vec::new();
        let mut start = 0;
        for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
            if is_blank(c) || ":()[]\"“”`*".contains(c) || (c == ',' && !is_thousands_comma(at))
            {
                let key = fold(&text[start..at]);
                if !key.is_empty() && words.len() <= MAX_WORDS {
                    words.push(Word { bytes: start..at, key });
                }
                start = at + c.len_utf8();
            }
        }
        Words { text, words, next: 0 }
    }

    pub fn is_too_long(&self) -> bool {
        self.words.len() > MAX_WORDS
    }

    pub fn is_done(&self) -> bool {
        self.next == self.words.len()
    }

    /// The next word as it was written.
    pub fn peek(&self) -> &'a str {
        self.words.get(self.next).map_or("", |word| &self.text[word.bytes.clone()])
    }

    pub fn next_has_digit(&self) -> bool {
        self.peek().contains(|c: char| c.is_ascii_digit())
    }

    /// Whether one of these signs stands between the previous word and the next.
    pub fn follows(&self, signs: &[char]) -> bool {
        let start = self.words[..self.next].last().map_or(0, |word| word.bytes.end);
        let end = self.words.get(self.next).map_or(start, |word| word.bytes.start);
        self.text[start..end].contains(signs)
    }

    /// Whether the previous word is set off as a name is by which somebody is addressed.
    pub fn follows_an_address(&self) -> bool {
        let last = self.words[..self.next].last().map_or("", |word| &self.text[word.bytes.clone()]);
        self.follows(&[',', '?', '!']) || last.ends_with(['?', '!'])
    }

    /// Where the cursor stands, for [`rewind`](Words::rewind).
    pub fn mark(&self) -> usize {
        self.next
    }

    pub fn rewind(&mut self, mark: usize) {
        self.next = mark;
    }

    /// Whether the next word is one of these keywords.
    pub fn is_next(&self, keys: &[&str]) -> bool {
        self.words.get(self.next).is_some_and(|word| keys.contains(&&*word.key))
    }

    /// Whether the next word is the first of some name.
    pub fn begins_a_name<T>(&self, names: &Names<T>) -> bool {
        names.spellings.iter().any(|name| self.is_next(&[&fold(name.first_word())]))
    }

    /// Whether one of these keywords is yet to come.
    pub fn has_ahead(&self, keys: &[&str]) -> bool {
        self.words[self.next..].iter().any(|word| keys.contains(&&*word.key))
    }

    /// Whether one of these names is yet to come, in full.
    pub fn has_name_ahead<T>(&mut self, names: &Names<T>) -> bool {
        let mark = self.next;
        let is_found = (mark..self.words.len()).any(|start| {
            self.next = start;
            self.take_whole_spelling(&names.spellings).is_some()
        });
        self.next = mark;
        is_found
    }

    /// Takes one of these keywords, which are in capitals.
    pub fn take(&mut self, keys: &[&str]) -> bool {
        let is_match = self.is_next(keys);
        self.next += usize::from(is_match);
        is_match
    }

    /// Takes all of these keywords in sequence, or none.
    pub fn take_phrase(&mut self, keys: &[&str]) -> bool {
        let next = self.words[self.next..].iter().take(keys.len()).map(|word| &*word.key);
        let is_match = next.eq(keys.iter().copied());
        if is_match {
            self.next += keys.len();
        }
        is_match
    }

    /// Takes as many of these keywords as come next.
    pub fn skip(&mut self, keys: &[&str]) {
        while self.take(keys) {}
    }

    /// Takes a word that `parse` accepts.
    pub fn take_with<T>(&mut self, parse: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = parse(self.peek().trim_end_matches(['.', '!']))?;
        self.next += 1;
        Some(value)
    }

    /// Takes a square's number, such as `#12`.
    pub fn take_square_number(&mut self, edition: &Edition) -> Option<Square> {
        self.take_with(|word| edition.squares().nth(word.strip_prefix('#')?.parse().ok()?))
    }

    /// Takes a number in words, such as `a hundred and twenty-five`.
    pub fn take_number_in_words(&mut self) -> Option<u32> {
        let start = self.next + usize::from(self.is_next(&["A"]));
        let mut parts = Vec::new();
        let mut ends = Vec::new();
        for word in self.words[start..].iter().take(MAX_WORDS_IN_NUMBER) {
            parts.extend(self.text[word.bytes.clone()].split('-').map(fold));
            ends.push(parts.len());
        }
        let parts: Vec<_> = parts.iter().map(String::as_str).collect();
        let (number, len) = leading_number(&parts)?;
        self.next = start + 1 + ends.iter().position(|&end| end == len)?;
        Some(number)
    }

    /// Takes a sum of money that `parse` accepts.
    pub fn take_sum(
        &mut self,
        parse: &dyn Fn(&str) -> Result<Money, Diagnostic>,
    ) -> Result<Money, Diagnostic> {
        if self.is_done() {
            return Err(self.unreadable("the order names no sum", "write a number such as 120"));
        }
        if let Some(number) = self.take_number_in_words() {
            return parse(&number.to_string());
        }
        let sum = parse(self.peek().trim_end_matches(['.', '!']))
            .map_err(|error| self.error(error.kind, &error.message, &error.suggestion))?;
        self.next += 1;
        Ok(sum)
    }

    /// Takes the longest name that is written in full.
    pub fn take_whole_name<T: Copy>(&mut self, names: &Names<T>) -> Option<T> {
        Some(names.meanings[self.take_whole_spelling(&names.spellings)?])
    }

    /// Takes a name with an `s` after it, as in `oranges` or `Bob's`.
    pub fn take_name_with_s<T: Copy>(&mut self, names: &Names<T>) -> Option<T> {
        let mut stems = vec![String::new()];
        stems.extend(self.prefixes(&names.spellings));
        for (count, stem) in stems.iter().enumerate().rev() {
            let Some(last) = self.words.get(self.next + count) else { continue };
            let Some(ending) = last.key.strip_suffix('S') else { continue };
            let key = format!("{stem}{ending}");
            if let Some(index) = names.spellings.iter().position(|name| name.key == key) {
                self.next += count + 1;
                return Some(names.meanings[index]);
            }
        }
        None
    }

    /// Takes a name, in full or abbreviated. `what` is the kind of name, for the error message.
    pub fn take_name<T: Copy>(&mut self, names: &Names<T>, what: &str) -> Result<T, Diagnostic> {
        match self.take_whole_name(names) {
            Some(meaning) => Ok(meaning),
            None => Ok(names.meanings[self.take_abbreviation(&names.spellings, what)?]),
        }
    }

    /// Where the next word is, or the whole text if there is none.
    pub fn span(&self) -> Span {
        let bytes = self.words.get(self.next).map_or(0..self.text.len(), |word| word.bytes.clone());
        Span::new(self.text, bytes)
    }

    /// An error at the next word.
    pub fn error(&self, kind: DiagnosticKind, message: &str, suggestion: &str) -> Diagnostic {
        Diagnostic::new(kind, self.span(), message, suggestion)
    }

    pub fn unreadable(&self, message: &str, suggestion: &str) -> Diagnostic {
        self.error(DiagnosticKind::Unreadable, message, suggestion)
    }

    fn take_whole_spelling(&mut self, names: &[Spelling]) -> Option<usize> {
        for (extra_words, prefix) in self.prefixes(names).iter().enumerate().rev() {
            let mut matches = (0..names.len()).filter(|&index| names[index].key == *prefix);
            if let (Some(index), None) = (matches.next(), matches.next()) {
                self.next += 1 + extra_words;
                return Some(index);
            }
        }
        None
    }

    fn take_abbreviation(&mut self, names: &[Spelling], what: &str) -> Result<usize, Diagnostic> {
        let prefixes = self.prefixes(names);
        let prefix = prefixes.last().map_or("", String::as_str);
        if let Some((index, count)) = self.initials(names, &prefixes) {
            self.next += if names[index].key.starts_with(prefix) { prefixes.len() } else { count };
            return Ok(index);
        }
        if prefix.chars().count() < MIN_ABBREVIATION {
            return Err(self.unknown_name(names, what));
        }
        let end = self.next + prefixes.len();
        let matches: Vec<_> =
            (0..names.len()).filter(|&index| names[index].key.starts_with(prefix)).collect();
        if let [index] = matches[..] {
            self.next = end;
            return Ok(index);
        }
        let mut texts: Vec<_> = matches.iter().map(|&index| &*names[index].text).collect();
        texts.dedup();
        let (meanings, suggestion) = if texts.len() > 1 {
            (listing(texts, "or"), "write it in full")
        } else {
            ("several squares".into(), "write # and the square's number, counted from Go")
        };
        let bytes = self.words[self.next].bytes.start..self.words[end - 1].bytes.end;
        let message = format!("{:?} could be {meanings}", excerpt(&self.text[bytes.clone()]));
        let span = Span::new(self.text, bytes);
        Err(Diagnostic::new(DiagnosticKind::Ambiguous, span, message, suggestion))
    }

    /// The only name that begins with the initials that come next, as `B&O` does, and how many words
    /// they take. Joined together they would be too short for an abbreviation.
    fn initials(&self, names: &[Spelling], prefixes: &[String]) -> Option<(usize, usize)> {
        let parts = |text: &str| -> Vec<String> {
            let parts = text.split(|c: char| !c.is_alphanumeric()).map(fold);
            parts.filter(|part| !part.is_empty()).collect()
        };
        let last = prefixes.iter().rposition(|key| key.chars().count() < MIN_ABBREVIATION)?;
        let bytes = self.words[self.next].bytes.start..self.words[self.next + last].bytes.end;
        let initials = Some(parts(&self.text[bytes])).filter(|initials| initials.len() > 1)?;
        let mut matches =
            (0..names.len()).filter(|&index| parts(&names[index].text).starts_with(&initials));
        let index = matches.next()?;
        matches.next().is_none().then_some((index, last + 1))
    }

    /// The keys of the next word, the next two words and so on, while some name begins with them.
    fn prefixes(&self, names: &[Spelling]) -> Vec<String> {
        let mut prefixes = Vec::new();
        let mut prefix = String::new();
        for word in &self.words[self.next..] {
            prefix += &word.key;
            if !names.iter().any(|name| name.key.starts_with(&prefix)) {
                break;
            }
            prefixes.push(prefix.clone());
        }
        prefixes
    }

    fn unknown_name(&self, names: &[Spelling], what: &str) -> Diagnostic {
        if self.is_done() {
            return self.unreadable(&format!("the order names no {what}"), "add one");
        }
        let guess = nearest(self.peek(), names.iter().map(Spelling::first_word));
        let suggestion = match names.iter().find(|name| Some(name.first_word()) == guess) {
            Some(name) => format!("did you mean {}?", name.text),
            None => format!("name a {what} of this game"),
        };
        let message = format!("no {what} is called {:?}", excerpt(self.peek()));
        self.error(DiagnosticKind::Illegal, &message, &suggestion)
    }
}
