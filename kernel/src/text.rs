//! Names and sentences, treated alike in every game.

use std::fmt::{self, Display};
use std::ops::{Deref, Range};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// A name as it is compared: in capitals, without spaces, punctuation or accents, and the same
/// however Unicode composes it.
pub fn fold(name: &str) -> String {
    if name.is_ascii() {
        return name
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .map(|c| c.to_ascii_uppercase())
            .collect();
    }
    // The marks of other scripts are vowels and tones, and tell names apart.
    let is_accent = |c: &char| ('\u{300}'..='\u{36F}').contains(c);
    name.nfkd().filter(|&c| is_in_word(c) && !is_accent(&c)).flat_map(char::to_uppercase).collect()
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

/// White space, and the invisible characters that come along with pasted text.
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

/// Whether a character commands a screen and is not shown on it: a control, which may begin a
/// terminal's escape sequence, a separator of lines, or a control of the direction of writing.
pub fn is_screen_control(c: char) -> bool {
    let sets_direction = matches!(
        c,
        '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'
    );
    c.is_control() || sets_direction || matches!(c, '\u{2028}' | '\u{2029}')
}

/// A name without its [screen controls](is_screen_control). Tabs and line ends become spaces. It
/// [`fold`]s as it did before.
pub fn printable(name: &str) -> String {
    let shown = |c: char| match c {
        _ if !is_screen_control(c) => Some(c),
        _ if c.is_whitespace() => Some(' '),
        _ => None,
    };
    name.chars().filter_map(shown).collect()
}

/// Somebody's text, made fit to quote: one short line, without control characters. `{:?}` puts it
/// in quotes, and escapes nothing.
#[derive(Clone, PartialEq, Eq)]
pub struct Excerpt(String);

/// The [`Excerpt`] of a text.
pub fn excerpt(text: &str) -> Excerpt {
    const LONGEST: usize = 100;
    let mut chars = text.trim().chars().map(|c| if is_screen_control(c) { ' ' } else { c });
    let mut excerpt: String = chars.by_ref().take(LONGEST).collect();
    excerpt.extend(chars.next().map(|_| '…'));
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

/// `A`, `A and B`, `A, B and C`.
pub fn listing(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [most @ .., last] if !most.is_empty() => {
            format!("{} {conjunction} {last}", most.join(", "))
        }
        _ => items.concat(),
    }
}

/// A clause as a sentence.
pub fn sentence(clause: &str) -> String {
    let mut chars = clause.chars();
    let stop = if clause.ends_with(['.', '?']) { "" } else { "." };
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).chain(stop.chars()).collect()
}

/// `1 build`, `2 builds`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Where `part` is in `text`, if it is a slice of it.
pub fn range_in(text: &str, part: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    Some(start..start + part.len()).filter(|range| range.end <= text.len())
}

/// The known name that is most like this one, if any is close.
pub fn nearest<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    known.filter_map(|known| Some((slips(name, known)?, known))).min().map(|(_, known)| known)
}

/// How many slips of the keys turn one name into the other, if they are few enough to be that.
pub fn slips(name: &str, known: &str) -> Option<usize> {
    let name = fold(&excerpt(name));
    Some(strsim::osa_distance(&name, &fold(known)))
        .filter(|&slips| slips <= (name.chars().count() / 3).min(3))
}
