//! Text handling that all games share: comparing names, splitting lines, quoting input safely, and
//! wording messages.
//!
//! ```
//! use boardjudge_kernel::text::{counted, is_same_name, listing, nearest};
//!
//! assert!(is_same_name("St. Petersburg", "stpetersburg"));
//! assert_eq!(nearest("Pars", ["Paris", "Picardy"].into_iter()), Some("Paris"));
//! assert_eq!(listing([counted(1, "house"), counted(2, "hotel")], "and"), "1 house and 2 hotels");
//! ```

mod parts;

use std::fmt::{self, Display};
use std::ops::{Deref, Range};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

pub use self::parts::{LimitTooSmall, MessageLimit};

/// Normalizes a name for comparison: in capitals, without spaces, punctuation or accents, and the
/// same however Unicode composes it.
pub fn fold(name: &str) -> String {
    if name.is_ascii() {
        let letters = name.chars().filter(char::is_ascii_alphanumeric);
        return letters.map(|c| c.to_ascii_uppercase()).collect();
    }
    // Other combining marks are kept: in many scripts they are vowels or tones that tell names apart.
    let is_accent = |c: &char| ('\u{300}'..='\u{36F}').contains(c);
    name.nfkd().filter(|&c| is_in_word(c) && !is_accent(&c)).flat_map(char::to_uppercase).collect()
}

/// The words that mean yes, [folded](fold).
pub const YES_WORDS: &[&str] = &["Y", "YES", "YEAH", "YEP", "YUP"];
/// The words that mean no, [folded](fold).
pub const NO_WORDS: &[&str] = &["N", "NO", "NOPE", "NAH"];
/// Words that mean yes from a person, but with which a program's chatter may begin too.
pub const CASUAL_YES_WORDS: &[&str] = &["OK", "OKAY", "SURE", "ALRIGHT"];

/// What tells one person's name from another's: the name [folded](fold), or as it is if it has no
/// letter or digit.
pub fn name_key(name: &str) -> String {
    let folded = fold(name);
    if folded.is_empty() { name.trim().to_owned() } else { folded }
}

/// Whether two names [`fold`] alike.
pub fn is_same_name(one: &str, other: &str) -> bool {
    let letters = |name| {
        str::bytes(name).filter(u8::is_ascii_alphanumeric).map(|letter| letter.to_ascii_uppercase())
    };
    if one.is_ascii() && other.is_ascii() {
        letters(one).eq(letters(other))
    } else {
        fold(one) == fold(other)
    }
}

/// Whether a character is white space, or one of the invisible ones that pasted text often has.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE0F}' | '\u{FEFF}' | '\u{AD}')
}

/// Whether a character ends a line. Word processors and phones write the rarer ones.
pub fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The lines of a text, whichever [line ends](is_line_end) it has.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split(is_line_end))
}

/// Whether a character can be part of a word.
pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || (is_combining_mark(c) && !is_blank(c))
}

/// Whether a character could disturb a terminal: a control character (which may begin an escape
/// sequence), a line separator, or a bidirectional control.
pub fn is_screen_control(c: char) -> bool {
    let sets_direction = matches!(
        c,
        '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'
    );
    c.is_control() || sets_direction || matches!(c, '\u{2028}' | '\u{2029}')
}

/// A name without its [screen controls](is_screen_control). Tabs and line ends become spaces.
/// The result [`fold`]s like the original.
pub fn printable(name: &str) -> String {
    let spaced = name.replace(|c: char| is_screen_control(c) && c.is_whitespace(), " ");
    spaced.replace(is_screen_control, "")
}

/// A user's text, made safe to quote in a message: one short line, without control characters.
/// `{:?}` puts it in quotes, and escapes nothing.
#[derive(Clone, PartialEq, Eq)]
pub struct Excerpt(String);

/// Makes an [`Excerpt`] of a text's first 100 characters.
pub fn excerpt(text: &str) -> Excerpt {
    const LONGEST: usize = 100;
    let mut chars = text.trim().chars().map(|c| if is_screen_control(c) { ' ' } else { c });
    let mut excerpt: String = chars.by_ref().take(LONGEST).collect();
    if chars.next().is_some() {
        excerpt.push('…');
    }
    Excerpt(excerpt)
}

impl Deref for Excerpt {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0)
    }
}

/// Lists items in prose: `A`, `A and B`, `A, B and C`.
pub fn listing(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut texts = Vec::new();
    for item in items {
        texts.push(item.to_string());
    }
    join(&texts, conjunction)
}

/// The part of [`listing`] that is not generic, and so is compiled once.
fn join(items: &[String], conjunction: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => {
            format!("{} {conjunction} {last}", most.join(", "))
        }
        _ => items.concat(),
    }
}

/// Makes a clause a sentence, with a capital and a full stop.
pub fn sentence(clause: &str) -> String {
    let (first, rest) = clause.split_at(clause.ceil_char_boundary(1));
    let stop = if clause.ends_with(['.', '?']) { "" } else { "." };
    format!("{}{rest}{stop}", first.to_uppercase())
}

/// A number with its noun: `1 build`, `2 builds`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A share as a whole percentage. Only none is 0, and only all is 100.
pub fn percentage(share: f64) -> u32 {
    match share {
        ..=0.0 => 0,
        1.0.. => 100,
        _ => ((100.0 * share).round() as u32).clamp(1, 99),
    }
}

/// The byte range of `part` in `text`, if it is borrowed from it. This compares addresses, and does
/// not search.
pub fn range_in(text: &str, part: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    let end = start + part.len();
    (end <= text.len()).then_some(start..end)
}

/// The known name that `name` is most likely a typo of, if any is close.
pub fn nearest<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let close = known.filter_map(|known| Some((typo_distance(name, known)?, known)));
    close.min().map(|(_, known)| known)
}

/// The edit distance between two names, if it is small enough for `name` to be a typo of `known`:
/// one edit for every three letters, and at most three.
pub fn typo_distance(name: &str, known: &str) -> Option<usize> {
    let name = fold(&excerpt(name));
    let known = fold(known);
    let length = name.chars().count();
    let most_edits = (length / 3).min(3);
    // Most names are ruled out by their length, which is far quicker to compare.
    if length.abs_diff(known.chars().count()) > most_edits {
        return None;
    }
    let edits = strsim::osa_distance(&name, &known);
    (edits <= most_edits).then_some(edits)
}
