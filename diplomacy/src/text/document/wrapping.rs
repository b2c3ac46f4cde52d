//! Orders that a mail program has wrapped on to the next line.

use super::breaks::{Separator, breaks};
use super::pieces::{ALTERNATIVES, split_first};
use super::powers;
use super::shape::Shape;
use super::words::{Words, start_of};
use crate::Variant;
use crate::text::grammar::Role;
use crate::text::parser::{Parser, Phrase};
use crate::text::remark::split_verdict;

/// The most characters of a note in brackets that are looked for on the next line.
const MAX_NOTE: usize = 80;
/// The most places at which the rest of an order is tried to end.
const MAX_TRIES: usize = 4;

/// How many bytes at the start of a line are the rest of the order `above`, if any are.
pub(super) fn wrapped_end(variant: &Variant, above: &str, line: &str) -> Option<usize> {
    if above.rfind('(') > above.rfind(')') && split_verdict(variant, above).is_some() {
        return start_of(line, MAX_NOTE).find(')').map(|bracket| bracket + 1);
    }
    let first = split_first(variant, line).0;
    let is_proviso =
        || Shape::of(variant, above) == Shape::Retreats && Words::of(above).end_with("DISLODGED");
    if is_next_choice(variant, above, first) || is_proviso() {
        return Some(first.len());
    }
    let is_whole = Shape::of(variant, above) == Shape::Order;
    let begins_with_power =
        || powers::heading(variant, line.split(':').next().unwrap_or(line)).is_some();
    if is_whole && (above.ends_with('.') || begins_with_power()) {
        return None;
    }
    let are_both_whole = is_whole && Shape::of(variant, first) == Shape::Order;
    let breaks = breaks(line, &Parser::new(variant, line).tokens, None);
    let is_weak = |separator| matches!(separator, Separator::Space | Separator::Gap);
    let reach = breaks.iter().position(|it| !is_weak(it.separator)).map_or(0, |index| index + 1);
    breaks[..reach].iter().take(MAX_TRIES).rev().find_map(|here| {
        let joined = format!("{above} {}", &line[..here.end]);
        let parser = Parser::new(variant, &joined);
        let goes_on = || {
            here.separator == Separator::End
                && parser.break_point().is_some_and(|(at, _)| at == parser.tokens.len())
                && parser.sentences_or_fragments().is_empty()
        };
        let has_verdict =
            || split_verdict(variant, &joined).is_some_and(|(order, _)| order.len() > above.len());
        let fits = |sentence| !are_both_whole || has_name_across(&parser, sentence, above.len());
        let sentences = parser.sentences();
        let is_joined = sentences.iter().any(fits) || (!is_whole && (goes_on() || has_verdict()));
        is_joined.then_some(here.end)
    })
}

/// Whether a province's name lies on both sides of this byte, as `Gulf of` and `Lyon` do.
fn has_name_across(parser: &Parser, sentence: &Phrase, byte: usize) -> bool {
    let roles = [Role::Subject, Role::Object, Role::Destination];
    let mut names = roles.iter().filter_map(|&role| parser.bytes(sentence.mention(role)));
    names.any(|name| name.contains(&byte))
}

/// `F Den - Hel,` and then `or Kie, else OTB`
fn is_next_choice(variant: &Variant, above: &str, start: &str) -> bool {
    let words = Words::of(start);
    let is_linked = Words::of(above).end_with(ALTERNATIVES)
        || (start.starts_with(char::is_lowercase) && words.begin_with(ALTERNATIVES));
    is_linked
        && Shape::of(variant, above).is_meant()
        && (words.have("OTB|DISBAND") || !Parser::new(variant, start).provinces_named().is_empty())
}
