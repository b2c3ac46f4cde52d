//! Sentences that give one order in place of another.

use super::pieces::{CANCELLATIONS, split_first};
use super::shape::{Shape, begins_order};
use super::words::{Words, is_one_of};
use crate::Variant;
use crate::text::grammar::{LISTED_UNIT, Part, Role};
use crate::text::lexer::{TokenKind, tokens};
use crate::text::parser::Parser;

/// The most tokens of the first of the two orders.
const MAX_TOKENS: usize = 24;

/// The order that is taken back in `Cancel A Par - Bur` or `Change A Par - Bur to A Par - Pic`, and the rest.
pub(super) fn cancellation<'t>(
    variant: &Variant,
    lead_in: &str,
    text: &'t str,
) -> Option<(&'t str, &'t str)> {
    let first = tokens(text).next()?;
    if is_one_of(&first.word, CANCELLATIONS)
        || is_one_of(&first.word, "IGNORE|DISREGARD|SCRAP|SCRATCH")
    {
        let rest = text[first.bytes.end..].trim_start();
        // `Cancel the Trieste move`
        if let Some((_, end)) = Parser::new(variant, rest).read_start(LISTED_UNIT)
            && let Some(noun) = tokens(&rest[end..]).next()
            && is_one_of(&noun.word, "ORDER|MOVE|SUPPORT|CONVOY|BUILD")
        {
            return Some((&rest[..end], &rest[end + noun.bytes.end..]));
        }
        return begins_order(variant, rest).then(|| split_first(variant, rest));
    }
    if !Words::of(lead_in).have("CHANGE|REPLACE") {
        return None;
    }
    let is_link = |word: &str| matches!(word, "TO" | "WITH" | "INTO" | "BY");
    tokens(text).take(MAX_TOKENS).filter(|token| is_link(&token.word)).find_map(|link| {
        let old = &text[..link.bytes.start];
        let new = &text[link.bytes.end..];
        let is_named = Parser::new(variant, new).read_start(Part::Place(Role::Subject)).is_some();
        let is_pair = Shape::of(variant, old) == Shape::Order || !is_named;
        (is_pair && begins_order(variant, new)).then_some((old, new))
    })
}

/// `A Par - Pic instead of A Par - Bur` as its two orders. The second is empty if it is not named.
pub(super) fn without_replaced<'t>(variant: &Variant, text: &'t str) -> (&'t str, Option<&'t str>) {
    if let Some((new, old)) = text.split_once(", not ")
        && Shape::of(variant, old) == Shape::Place
        && Shape::of(variant, new) == Shape::Order
    {
        return (new, Some(&text[text.len()..]));
    }
    let mut words = tokens(text).take(MAX_TOKENS).filter(|token| token.kind == TokenKind::Word);
    let Some(instead) = words.find(|token| token.word == "INSTEAD") else { return (text, None) };
    let new = text[..instead.bytes.start].trim_end_matches([' ', ',', '(']);
    let old = match words.next() {
        Some(next) if next.word == "OF" => &text[next.bytes.end..],
        Some(next) if next.word != "PLEASE" => return (text, None),
        _ => &text[text.len()..],
    };
    // A bare name is the old destination, and not a unit whose order is taken back.
    let old = if Shape::of(variant, old) == Shape::Place { &text[text.len()..] } else { old };
    let is_order = matches!(Shape::of(variant, new), Shape::Order | Shape::Unit);
    if is_order { (new, Some(old)) } else { (text, None) }
}
