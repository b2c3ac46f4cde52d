//! The places in a line at which an order or a sentence might end.

use super::words::is_one_of;
use crate::text::lexer::{Token, TokenKind};
use crate::text::parser::MAX_TOKENS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Semicolon,
    FullStop,
    Comma,
    /// A tab, two spaces, a bar or "and".
    Gap,
    /// One space, after a whole order or before the `A` or `F` of a unit.
    Space,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Break {
    pub separator: Separator,
    /// How many tokens come before it.
    pub tokens: usize,
    /// The byte at which the text before it ends.
    pub end: usize,
    /// The byte at which the text after it begins.
    pub next: usize,
}

/// The breaks between these tokens of a text, except those in brackets. `order_end` is how many
/// of the tokens make a whole order.
pub(super) fn breaks(text: &str, tokens: &[Token], order_end: Option<usize>) -> Vec<Break> {
    let mut breaks = Vec::new();
    let mut depth = 0_usize;
    for count in 1..tokens.len() {
        let last = &tokens[count - 1];
        let token = &tokens[count];
        let here = |separator, end, next| Some(Break { separator, tokens: count, end, next });
        let mut found: Option<Break> = None;
        for (offset, mark) in text[last.bytes.end..token.bytes.start].char_indices() {
            let start = last.bytes.end + offset;
            let end = start + mark.len_utf8();
            match mark {
                '(' | '[' => depth += 1,
                ')' | ']' => depth = depth.saturating_sub(1),
                _ if depth > 0 || found.is_some_and(|it| it.separator != Separator::Gap) => {}
                '.' if order_end == Some(count) => found = here(Separator::FullStop, end, end),
                _ => match separator(mark, &text[last.bytes.start..start], &text[end..]) {
                    Some(Separator::Gap) if found.is_some() => {}
                    Some(Separator::FullStop) => found = here(Separator::FullStop, end, end),
                    Some(separator) => found = here(separator, start, end),
                    None => {}
                },
            }
        }
        let Token { bytes, word, .. } = token;
        if found.is_none() && depth == 0 {
            let begins_unit = is_one_of(word, "A|F|ARMY|FLEET") && last.kind == TokenKind::Word;
            if word == "AND" {
                found = here(Separator::Gap, bytes.start, bytes.end);
            } else if begins_unit || (order_end == Some(count) && !word.is_empty()) {
                found = here(Separator::Space, bytes.start, bytes.start);
            }
        }
        breaks.extend(found);
    }
    if tokens.len() <= MAX_TOKENS {
        let end = text.len();
        breaks.push(Break { separator: Separator::End, tokens: tokens.len(), end, next: end });
    }
    breaks
}

/// What a mark is, to judge by the word before it and the text after it.
fn separator(mark: char, word: &str, after: &str) -> Option<Separator> {
    let has_space = after.starts_with([' ', '\t', '*', '"']);
    // `St.` and `1.` end no sentence.
    let is_abbreviation = word.len() <= 2 && !is_one_of(word, "H|h|D|B");
    match mark {
        ';' => Some(Separator::Semicolon),
        ',' => Some(Separator::Comma),
        '!' if has_space => Some(Separator::FullStop),
        '.' if has_space && !is_abbreviation => Some(Separator::FullStop),
        ' ' if word == "?" => Some(Separator::FullStop),
        '\t' | '|' | '•' => Some(Separator::Gap),
        ' ' | '/' if after.starts_with(' ') => Some(Separator::Gap),
        _ => None,
    }
}
