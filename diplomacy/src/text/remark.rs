//! Telling an order from the remark after it, as in `A Par - Bur (to block Germany)`.
//!
//! Words that are not understood are never just skipped. A remark must be set off from its order,
//! and must not be able to change it.

use boardjudge_kernel::sort::sort_by;

use super::grammar::{
    BUILT_KIND, CONVOY, HEDGES, MOVE, PURPOSES, Part, RETREAT_NOTE, Role, SECOND_THOUGHTS,
    SENTENCE, VERDICT, Verb,
};
use super::lexer::{Token, TokenKind, first_tokens, has_tokens, tokens, uncommented};
use super::parser::{Candidate, Parser, Phrase};
use crate::text::nearest_province;
use crate::{Province, Variant};

/// Enough of a note to tell which kind it is.
const MAX_NOTE_TOKENS: usize = 10;
const PLACE: Part = Part::Place(Role::Destination);
const TOWARDS: Part = Part::OneOf(&[Part::Arrow, Part::Say("TO INTO")]);

/// The longest start of a text that is a whole order, and the harmless remark after it.
pub(super) fn split_remark<'t>(variant: &Variant, text: &'t str) -> Option<(&'t str, &'t str)> {
    if let Some(parts) = split_verdict(variant, text) {
        return Some(parts);
    }
    let whole = Parser::new(variant, text);
    let (_, longest_order) = whole.read_start(SENTENCE)?;
    for pair in whole.tokens.windows(2).rev() {
        let order = &text[..pair[0].bytes.end];
        if order.len() <= longest_order
            && let Some(remark) = remark_at(variant, text, order.len(), &pair[1])
        {
            let parser = Parser::new(variant, order);
            let sentences = parser.sentences();
            let words = Parser::new(variant, remark);
            let is_harmless = |phrase| !could_change(variant, &parser, phrase, &words);
            if !sentences.is_empty() && sentences.iter().all(is_harmless) {
                return Some((order, remark));
            }
        }
    }
    None
}

/// An order and what a judge has written after it, which is no part of it whatever it names. So is
/// a retreat in brackets, or an old order after "was".
pub(super) fn split_verdict<'t>(variant: &Variant, text: &'t str) -> Option<(&'t str, &'t str)> {
    let parser = Parser::new(variant, text);
    let mut ends = parser.ends_of(SENTENCE);
    sort_by(&mut ends, Ord::cmp);
    ends.into_iter().filter(|&end| end < parser.tokens.len()).find_map(|end| {
        let (order, verdict) = text.split_at(parser.tokens[end - 1].bytes.end);
        let is_corrected = || Parser::new(variant, verdict).contains(SECOND_THOUGHTS);
        (begins_verdict(variant, verdict) && !is_corrected()).then_some((order, verdict))
    })
}

pub(super) fn begins_verdict(variant: &Variant, text: &str) -> bool {
    // Our own reports have their tags in square brackets.
    const TAG: Part = Part::Say("STANDS GIVEN AVAILABLE");
    let start = text.trim_start_matches([' ', '\t', '.', ')']);
    let parser = Parser::new(variant, first_tokens(text, MAX_NOTE_TOKENS));
    // In `F Den - Hel (retreat)` the order is itself the retreat.
    let is_retreat_note = || {
        parser.read_start(RETREAT_NOTE).is_some()
            && (parser.contains(Part::Say("OTB DISBAND ANNIHILATED")) || parser.names_province())
    };
    start.starts_with("(*")
        || parser.read_start(VERDICT).is_some()
        || (start.starts_with(['(', '[']) && is_retreat_note())
        || (start.starts_with('(') && parser.read_start(Part::Say("WAS")).is_some())
        || (start.starts_with('[') && parser.read_start(TAG).is_some())
}

/// Whether a text is a whole order that these words after it cannot change.
pub(super) fn is_harmless_after(variant: &Variant, order: &str, words: &str) -> bool {
    let parser = Parser::new(variant, split_remark(variant, order).map_or(order, |it| it.0));
    let sentences = parser.sentences_or_fragments();
    let words = Parser::new(variant, words);
    !sentences.is_empty() && sentences.iter().all(|it| !could_change(variant, &parser, it, &words))
}

fn could_change(variant: &Variant, parser: &Parser, order: &Phrase, remark: &Parser) -> bool {
    let subjects = parser.candidates(order.mention(Role::Subject));
    let is_named = |province, role| {
        parser.candidates(order.mention(role)).iter().any(|place| place.province() == province)
    };
    // Any other neighbour of the unit could be where it is meant to move or support.
    let is_alternative = |&province: &Province| {
        let roles = [Role::Subject, Role::Object, Role::Destination];
        let neighbours = |unit: &Candidate| variant.map().neighbours(unit.province());
        !roles.iter().any(|&role| is_named(province, role))
            && subjects.iter().any(|unit| neighbours(unit).contains(&province))
    };
    let moves = || remark.contains(MOVE) || remark.read_start(TOWARDS).is_some();
    let names_new_form =
        || remark.contains(BUILT_KIND) || remark.contains(Part::Coast(Role::Destination));
    let changes_its_kind = (order.verb == Verb::SupportHold && moves())
        || (order.verb == Verb::Move && !order.by_convoy && remark.contains(CONVOY))
        || (order.verb == Verb::Transform
            && order.mention(Role::Destination).kind.is_none()
            && names_new_form())
        || (order.verb == Verb::Build && !remark.read_as(BUILT_KIND).is_empty());
    // If the remark is a whole order, the reader checks later that the two agree.
    let is_an_order = !remark.sentences().is_empty();
    changes_its_kind
        || remark.read_start(HEDGES).is_some()
        || remark.contains(SECOND_THOUGHTS)
        || !remark.read_as(PLACE).is_empty()
        || (!is_an_order && remark.provinces_named().iter().any(is_alternative))
}

/// The remark that begins at this token, if anything sets one off there.
fn remark_at<'t>(
    variant: &Variant,
    text: &'t str,
    order_end: usize,
    token: &Token,
) -> Option<&'t str> {
    let gap = &text[order_end..token.bytes.start];
    let from_here = &text[token.bytes.start..];
    let after = &text[token.bytes.end..];
    // After a dash or "to", a place or a lone word is more likely a mistyped destination.
    let is_prose = || {
        tokens(after).nth(1).is_some() && Parser::new(variant, after).read_start(PLACE).is_none()
    };
    let is_set_off = if gap.contains(['(', '[']) {
        let outside = from_here.split_once([')', ']']).map_or("", |(_, outside)| outside);
        !has_tokens(outside) || outside.trim_start().starts_with(['(', '[', ':'])
    } else if token.kind == TokenKind::Arrow && !gap.contains(':') {
        return if gap.ends_with(' ') && is_prose() { Some(after) } else { None };
    } else {
        gap.contains(':') || (PURPOSES.contains(&&*token.word) && is_prose())
    };
    if is_set_off { Some(from_here) } else { None }
}

/// The part of a line that is an order, legal or not.
pub(crate) struct OrderWords<'t> {
    pub text: &'t str,
    /// The province that is probably meant, if the ordered unit's own is misspelt.
    pub misspelt_subject: Option<Province>,
}

impl<'t> OrderWords<'t> {
    /// The line without its comment or remark. `None` if the rest has words that belong to no order.
    pub fn of(variant: &Variant, line: &'t str) -> Option<OrderWords<'t>> {
        let text = uncommented(line).trim();
        if !Parser::new(variant, text).sentences_or_fragments().is_empty() {
            return Some(OrderWords { text, misspelt_subject: None });
        }
        if let Some((order, _)) = split_remark(variant, text) {
            return Some(OrderWords { text: order, misspelt_subject: None });
        }
        let remark = [" (", "[", ":"].iter().filter_map(|mark| text.find(mark)).min();
        OrderWords::with_wrong_name(variant, text[..remark.unwrap_or(text.len())].trim_end())
    }

    /// Whether it names a second destination, which tells of a plan.
    pub fn has_second_choice(&self) -> bool {
        tokens(self.text).any(|token| token.word == "OR")
    }

    /// Any words fit the grammar as an unknown province, and so does table talk. So the name must be
    /// like a real one, or else be one word in an order that is written with an arrow.
    fn with_wrong_name(variant: &Variant, text: &'t str) -> Option<OrderWords<'t>> {
        let parser = Parser::new(variant, text);
        let phrase = parser.sentence_with_unknown_place()?;
        let has_arrow = parser.tokens.iter().any(|token| token.kind == TokenKind::Arrow);
        let mut misspelt_subject = None;
        for (role, bytes) in parser.unknown_names(phrase) {
            let name = &text[bytes];
            let meant = nearest_province(variant.map(), name, &[]);
            if role == Role::Subject {
                misspelt_subject = Some(meant?);
            } else if meant.is_none() && !(has_arrow && tokens(name).count() == 1) {
                return None;
            }
        }
        Some(OrderWords { text, misspelt_subject })
    }
}
