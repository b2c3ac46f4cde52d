//! Cutting text into words and arrows.

use std::ops::Range;

use boardjudge_kernel::text::{fold, is_blank, is_in_word, is_line_end};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Word,
    /// Any run of dashes and arrowheads. It may also be the hyphen in a name.
    Arrow,
    /// A sign that may mean something, such as `<` or `?`. No order has one.
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    /// A word in capitals; empty for the other kinds.
    pub word: String,
    pub bytes: Range<usize>,
    /// The last mark of punctuation between the previous token and this one.
    pub mark: Option<char>,
}

fn is_arrow(c: char) -> bool {
    matches!(c, '-' | '>' | '=' | '~' | '‐'..='―') || (!c.is_ascii() && "−→⇒↦⟶⟹➔➜➝➞➡⮕".contains(c))
}

/// Brackets, quotes, list marks, ticks, emoji and Markdown, none of which changes an order.
fn is_punctuation(c: char) -> bool {
    "()[]{}\"'`“”‘’«»*_.,:;!/\\|•·+✓✔✅✗✘❌".contains(c)
        || matches!(c, '\u{2600}'..='\u{26FF}' | '\u{1F300}'..='\u{1FAFF}')
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut chars = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let mut mark = None;
        while let Some((_, c)) = chars.next_if(|&(_, c)| is_blank(c) || is_punctuation(c)) {
            if is_punctuation(c) {
                mark = Some(c);
            }
        }
        let (start, first) = chars.next()?;
        let (kind, continues): (_, fn(char) -> bool) = match first {
            c if c.is_alphanumeric() => (TokenKind::Word, is_in_word),
            '&' => (TokenKind::Word, |_| false),
            c if is_arrow(c) => (TokenKind::Arrow, is_arrow),
            _ => (TokenKind::Other, |_| false),
        };
        while chars.next_if(|&(_, c)| continues(c)).is_some() {}
        let bytes = start..chars.peek().map_or(text.len(), |&(end, _)| end);
        let word = if first == '&' { "AND".to_owned() } else { fold(&text[bytes.clone()]) };
        Some(Token { kind, word, bytes, mark })
    })
}

/// Whether a text has anything but blanks and punctuation.
pub(super) fn has_tokens(text: &str) -> bool {
    tokens(text).next().is_some()
}

/// The words of a name, in capitals.
pub(super) fn words(name: &str) -> Vec<String> {
    tokens(name).filter(|token| token.kind == TokenKind::Word).map(|token| token.word).collect()
}

/// A text without its comment, which begins at `#` or `//`. If another line follows the comment, the
/// text is left whole, so that it is refused and that line is not lost.
pub(super) fn uncommented(text: &str) -> &str {
    let hash = text.find('#').unwrap_or(text.len());
    let start = text[..hash].find("//").unwrap_or(hash);
    if text[start..].trim_end().contains(is_line_end) { text } else { &text[..start] }
}

/// The start of a text, of at most this many tokens.
pub(super) fn first_tokens(text: &str, count: usize) -> &str {
    tokens(text).nth(count).map_or(text, |next| &text[..next.bytes.start])
}
