//! Telling an order from the remark after it, as in `A Par - Bur (to block Germany)`.
//!
//! Words that are not understood are never just skipped. A remark must be set off from its order,
//! and must not be able to change it.

use super::grammar::{HEDGES, JOURNEY, PURPOSES, Part, Role, SENTENCE, Verb};
use super::lexer::{Token, TokenKind, tokens};
use super::parser::Parser;
use crate::Variant;

const PLACE: Part = Part::Place(Role::Destination);

/// The longest start of a text that is a whole order, and the harmless remark after it.
pub(super) fn split_remark<'t>(variant: &Variant, text: &'t str) -> Option<(&'t str, &'t str)> {
    let whole = Parser::new(variant, text);
    // No order can be longer than the most that the grammar takes.
    let (_, longest) = whole.read_start(SENTENCE)?;
    whole.tokens().windows(2).rev().filter(|pair| pair[0].bytes.end <= longest).find_map(|pair| {
        let order = &text[..pair[0].bytes.end];
        let remark = remark_at(variant, text, order.len(), &pair[1])?;
        let sentences = Parser::new(variant, order).sentences();
        let words = Parser::new(variant, remark);
        // `A Mar S A Par (going to Bur, I hope)` is no support to hold.
        let is_a_move = sentences.iter().any(|phrase| phrase.verb == Verb::SupportHold)
            && words.read_start(JOURNEY).is_some();
        let is_harmless =
            !is_a_move && words.read_start(HEDGES).is_none() && words.read_as(PLACE).is_empty();
        (is_harmless && !sentences.is_empty()).then_some((order, remark))
    })
}

/// The remark that begins at this token, if anything sets one off there.
fn remark_at<'t>(
    variant: &Variant,
    text: &'t str,
    order_end: usize,
    token: &Token,
) -> Option<&'t str> {
    let (gap, from_here, after) =
        (&text[order_end..token.bytes.start], &text[token.bytes.start..], &text[token.bytes.end..]);
    // After a dash or "to", a place or a lone word is more likely a mistyped destination.
    let is_prose = || {
        tokens(after).nth(1).is_some() && Parser::new(variant, after).read_start(PLACE).is_none()
    };
    if gap.contains(['(', '[']) {
        let outside =
            from_here.split_once([')', ']']).map_or("", |(_, outside)| outside.trim_start());
        (tokens(outside).next().is_none() || outside.starts_with(['(', '[', ':']))
            .then_some(from_here)
    } else if gap.contains(':') {
        Some(from_here)
    } else if token.kind == TokenKind::Arrow {
        (gap.ends_with(' ') && is_prose()).then_some(after)
    } else {
        (PURPOSES.contains(&&*token.word) && is_prose()).then_some(from_here)
    }
}
