//! Cutting a line into its orders and its sentences.
//!
//! A cut must never free an order from words that qualify it. So prose is cut only at the end of a
//! sentence, and an order only before another order or before words that cannot change it.

use super::breaks::{Break, Separator, breaks};
use super::cues::REVISIONS;
use super::powers;
use super::shape::{Shape, begins_order, is_standard, tells_retreats};
use super::words::{Words, is_one_of, start_of};
use crate::text::grammar::{Role, SENTENCE, Verb};
use crate::text::lexer::{TokenKind, tokens};
use crate::text::parser::{Parser, Phrase};
use crate::text::remark::{begins_verdict, is_harmless_after, split_verdict};
use crate::{UnitKind, Variant};

/// Words that may come before an order in its sentence, and do not change it.
const LEAD_IN: &str = "HI|HELLO|HEY|GM|OK|OKAY|SO|AND|ALSO|OH|THEN|PLEASE|PLS|HERE|THESE|THIS|ARE|\
    IS|MY|OUR|THE|ORDERS|ORDER|MOVES|FOR|AS|FOLLOWS|TURN|I|WE|LL|WILL|LIKE|WANT|TO|PLAY|DO|\
    SUBMIT|PS|P|S|SORRY|FINALLY|NEW|MAKE|THAT|IT|SCRATCH|ON|SECOND|THOUGHT|THOUGHTS|REFLECTION|\
    APOLOGIES|READ|BE|BUILDS";
/// The first word of each of these is harmless only before the second.
const LEAD_IN_PAIRS: &str = "NO WAIT|WOULD LIKE|D LIKE|SHOULD READ|SHOULD BE";
pub(super) const CANCELLATIONS: &str = "CANCEL|WITHDRAW";
const MAX_UNIT_TOKENS: usize = 8;
const MAX_LEAD_IN: usize = 12;
/// Enough characters for two orders in standard notation.
const MAX_STANDARD_PAIR: usize = 200;
pub(super) const ALTERNATIVES: &str = "OR|ELSE|OTHERWISE|FAILING THAT";
/// A sentence that begins so takes back the order before it.
const AFTERTHOUGHTS: &str = "UNLESS|ONLY IF|BUT ONLY|ACTUALLY|WAIT|NO WAIT|SCRATCH THAT|OOPS|\
    I MEAN|I MEANT|MAKE THAT|CANCEL THAT|IGNORE THAT|JUST KIDDING";

/// The first order or sentence of a text, and the rest.
pub(super) fn split_first<'t>(variant: &Variant, text: &'t str) -> (&'t str, &'t str) {
    if is_standard(variant, text) {
        return (text, "");
    }
    if let Some(parts) = split_standard(variant, text) {
        return parts;
    }
    let parser = Parser::new(variant, text);
    let sentence_ends = parser.ends_of(SENTENCE);
    let longest_order = sentence_ends.iter().max().copied();
    let mut breaks = breaks(text, &parser.tokens, longest_order);
    // A space parts only a whole order or a unit from what follows it.
    let may_end = |tokens| longest_order.map_or(tokens <= MAX_UNIT_TOKENS, |end| tokens == end);
    breaks.retain(|it| it.separator != Separator::Space || may_end(it.tokens));
    // No cut is made before the last separator at which a whole order ends, except between two orders.
    let first_semicolon = breaks.iter().position(|it| it.separator == Separator::Semicolon);
    let reachable = &breaks[..first_semicolon.map_or(breaks.len(), |index| index + 1)];
    let longest = reachable
        .iter()
        .rposition(|it| it.separator != Separator::Space && sentence_ends.contains(&it.tokens));
    let longest = longest.unwrap_or(0);
    let earliest = between_orders(variant, text, &breaks[..breaks.len().min(longest + 1)]);
    for (index, &here) in breaks.iter().enumerate().skip(earliest.unwrap_or(longest)) {
        let before = &text[..here.end];
        let after = &text[here.next..];
        let clause_end = breaks[index + 1..].iter().find(|it| it.separator != Separator::Space);
        let clause = &text[here.next..clause_end.map_or(here.next, |it| it.end.max(here.next))];
        if here.separator == Separator::End
            || is_cut(variant, before, here.separator, clause, after)
        {
            return (before, after);
        }
    }
    // It is too long for an order, and ends where its sentence does.
    let seen = parser.tokens.last().map_or(0, |token| token.bytes.end);
    text[seen..].find(". ").map_or((text, ""), |stop| text.split_at(seen + stop + 1))
}

/// Cuts a text that begins with two orders in standard notation, even if only a space parts them.
fn split_standard<'t>(variant: &Variant, text: &'t str) -> Option<(&'t str, &'t str)> {
    let start = start_of(text, MAX_STANDARD_PAIR);
    let end = standard_end(variant, start)?;
    standard_end(variant, start.get(end + 1..)?)?;
    Some((&text[..end], &text[end + 1..]))
}

/// The end of the standard order with which a text begins, if a comma, a semicolon, another unit or
/// nothing follows it.
fn standard_end(variant: &Variant, text: &str) -> Option<usize> {
    let may_end = |&at: &usize| {
        matches!(text.as_bytes()[at..], [] | [b',' | b';', ..] | [b' ', b'A' | b'F', b' ', ..])
    };
    (0..=text.len()).filter(may_end).find(|&end| is_standard(variant, &text[..end]))
}

/// The byte at which a second order begins, in a text that also fits the grammar as a single one.
pub(in crate::text) fn second_order(
    variant: &Variant,
    parser: &Parser,
    text: &str,
) -> Option<usize> {
    let breaks = breaks(text, &parser.tokens, None);
    let index = between_orders(variant, text, &breaks)?;
    Some(parser.tokens.iter().find(|token| token.bytes.start >= breaks[index].next)?.bytes.start)
}

/// The index of the first break that has a whole order before it, and another up to the next break.
/// Single spaces do not count.
///
/// The grammar ignores punctuation, so it may take the two for one. In `A Lon - Nwy via convoy,
/// F Nth - Nwg` the second would be a route, and in `A Ver S A Kin, F Ner - Brs` a nation's fleet.
fn between_orders(variant: &Variant, text: &str, breaks: &[Break]) -> Option<usize> {
    let marked: Vec<_> =
        breaks.iter().enumerate().filter(|(_, it)| it.separator != Separator::Space).collect();
    marked.windows(2).find_map(|pair| {
        let (index, here) = pair[0];
        let (_, next) = pair[1];
        let first = Parser::new(variant, &text[..here.end]).sentences();
        let kind = |order: &Phrase| order.mention(Role::Subject).kind;
        let is_terse = first.iter().all(|order| kind(order).is_none());
        // Seas with arrows between them are a route, unless they are written as the first order is.
        let is_no_route = |order: &Phrase| match kind(order) {
            Some(UnitKind::Army) => true,
            Some(UnitKind::Fleet) => !order.has_route,
            None => order.verb != Verb::Move || (is_terse && !order.has_route),
        };
        let second = || Parser::new(variant, &text[here.next..next.end.max(here.next)]).sentences();
        (!first.is_empty() && second().iter().any(is_no_route)).then_some(index)
    })
}

/// `clause` is the start of `after`, up to the next separator.
fn is_cut(
    variant: &Variant,
    before: &str,
    separator: Separator,
    clause: &str,
    after: &str,
) -> bool {
    let next = Words::of(clause);
    if separator == Separator::Semicolon && !next.begin_with(ALTERNATIVES) {
        return true;
    }
    let shape = Shape::of(variant, before);
    if shape == Shape::Prose {
        return matches!(separator, Separator::FullStop | Separator::Semicolon);
    }
    if next.begin_with(ALTERNATIVES)
        || next.are("OTB|DISBAND")
        || (begins_verdict(variant, after) && shape != Shape::Place)
    {
        return false;
    }
    let next_shape = Shape::of(variant, clause);
    let is_another = begins_order(variant, without_lead_in(variant, after).1)
        || matches!(next_shape, Shape::AllHold | Shape::Waivers(_))
        || (tells_retreats(&next) && shape != Shape::Retreats);
    let is_adjustment = || {
        let is_listed = |verb| matches!(verb, Verb::Build | Verb::Disband | Verb::Unsaid);
        Parser::new(variant, before).sentences_or_fragments().iter().any(|it| is_listed(it.verb))
    };
    let is_listed = next_shape == Shape::Place && is_adjustment();
    let has_verdict = || split_verdict(variant, before).is_some();
    let is_harmless = || {
        is_harmless_after(variant, before, clause.trim_start().trim_start_matches("and "))
            && !has_verdict()
    };
    let is_whole = !matches!(shape, Shape::Garbled | Shape::Retreats | Shape::Place);
    match separator {
        // In our own reports, a reason follows the tags and may begin with a unit.
        Separator::Space
            if next_shape == Shape::Garbled
                && before.trim_end().ends_with(']')
                && after.starts_with("The ") =>
        {
            false
        }
        Separator::Space => {
            // The line may be wrapped just after the next order's first word.
            (begins_order(variant, after)
                || next.are("A|F|ARMY|FLEET")
                || (next.count() == 1 && variant.has_own_unit_name(clause)))
                && !Parser::new(variant, before).sentences_or_fragments().is_empty()
        }
        Separator::Gap if is_whole => is_another || is_listed || is_harmless(),
        Separator::Gap => {
            let is_misspelt = Parser::new(variant, before).sentence_with_unknown_place().is_some();
            is_listed || (is_another && is_misspelt)
        }
        // In `If dislodged, F Den - Hel` the order is the rest of the sentence.
        Separator::Comma if shape == Shape::Retreats => {
            is_another && Words::of(before).have("TO|OTB")
        }
        // In `F Den - Hel, Kie, OTB` it is not Kiel's unit that goes off the board.
        Separator::Comma if next_shape == Shape::Place => is_listed,
        Separator::Comma if shape == Shape::Place => is_listed || next_shape.is_meant(),
        Separator::Comma => {
            is_another
                || is_listed
                || begins_with_power(variant, clause)
                || (is_whole && is_harmless())
        }
        Separator::FullStop => {
            is_another
                || is_listed
                || begins_with_power(variant, clause)
                || !(next.begin_with(AFTERTHOUGHTS) || next_shape == Shape::Place || has_verdict())
        }
        Separator::Semicolon | Separator::End => true,
    }
}

fn begins_with_power(variant: &Variant, text: &str) -> bool {
    text.split_once(':').is_some_and(|(label, _)| powers::heading(variant, label).is_some())
}

/// `Actually, make that` and `A Par - Pic`. The first is empty unless an order follows it.
pub(super) fn without_lead_in<'t>(variant: &Variant, text: &'t str) -> (&'t str, &'t str) {
    let mut previous = String::new();
    for token in tokens(text).take(MAX_LEAD_IN) {
        let rest = &text[token.bytes.start..];
        if previous.is_empty() && begins_order(variant, text) {
            break;
        }
        if !previous.is_empty()
            && (begins_order(variant, rest) || is_one_of(&token.word, CANCELLATIONS))
        {
            return (&text[..token.bytes.start], rest);
        }
        let is_greeted = is_one_of(&previous, "HI|HELLO|HEY");
        let is_paired = || Words::of(start_of(rest, 16)).begin_with(LEAD_IN_PAIRS);
        let is_filler = token.kind == TokenKind::Arrow
            || is_one_of(&token.word, LEAD_IN)
            || is_one_of(&token.word, REVISIONS);
        if !(is_filler || is_greeted || is_paired()) {
            break;
        }
        previous = if token.word.is_empty() { "-".to_owned() } else { token.word };
    }
    ("", text)
}
