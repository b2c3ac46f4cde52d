//! Orders that a mail program has wrapped on to the next line.

use super::Item;
use super::breaks::{Separator, breaks};
use super::pieces::{ALTERNATIVES, split_first};
use super::powers;
use super::shape::{Shape, is_standard, names_a_place};
use super::words::{Words, start_of};
use crate::Variant;
use crate::text::grammar::{Part, Role, Verb};
use crate::text::parser::{Parser, Phrase};
use crate::text::remark::split_verdict;

/// The most characters of a note in brackets that are looked for on the next line.
const MAX_NOTE: usize = 80;
/// The most places at which the rest of an order is tried to end.
const MAX_TRIES: usize = 4;
const MAX_OPENING_WORDS: usize = 6;

/// How many bytes at the start of a line are the rest of the order `above`, if any are.
pub(super) fn wrapped_end(variant: &Variant, above: &Item, line: &str) -> Option<usize> {
    let shape = above.shape;
    let above = &*above.text;
    // Prose can be the start of an order only before its province: `The army at`.
    let names_place = || Parser::new(variant, line).contains(Part::Place(Role::Subject));
    if (shape == Shape::Order && is_standard(variant, line))
        || (shape == Shape::Prose
            && (Words::of(above).count() > MAX_OPENING_WORDS || !names_place()))
    {
        return None;
    }
    if above.rfind('(') > above.rfind(')') && split_verdict(variant, above).is_some() {
        return start_of(line, MAX_NOTE).find(')').map(|bracket| bracket + 1);
    }
    let first = split_first(variant, line).0;
    if (shape.is_meant() && is_next_choice(variant, above, first))
        || (shape == Shape::Retreats && goes_on_with_retreats(variant, above, first))
    {
        return Some(first.len());
    }
    let is_whole = shape == Shape::Order;
    let begins_with_power =
        || powers::heading(variant, line.split(':').next().unwrap_or(line)).is_some();
    if is_whole && (above.ends_with('.') || begins_with_power()) {
        return None;
    }
    if is_whole && is_condition_on_above(line) {
        return Some(line.len());
    }
    if first.ends_with(':') {
        return None;
    }
    let next_shape = Shape::of(variant, first);
    let is_next_whole = next_shape == Shape::Order;
    let are_both_whole = is_whole && is_next_whole;
    let breaks = breaks(line, &Parser::new(variant, line).tokens, None);
    let is_weak = |separator| matches!(separator, Separator::Space | Separator::Gap);
    let reach = breaks.iter().position(|it| !is_weak(it.separator)).map_or(0, |index| index + 1);
    breaks[..reach].iter().take(MAX_TRIES).rev().find_map(|here| {
        let joined = format!("{above} {}", &line[..here.end]);
        let parser = Parser::new(variant, &joined);
        // `St.` is no name yet.
        let stub = usize::from(parser.tokens.last().is_some_and(|it| it.word == "ST"));
        let goes_on = || {
            here.separator == Separator::End
                && parser.break_point().is_some_and(|(at, _)| at + stub >= parser.tokens.len())
                && parser.sentences_or_fragments().is_empty()
        };
        let has_verdict =
            || split_verdict(variant, &joined).is_some_and(|(order, _)| order.len() > above.len());
        let fits = |sentence| !are_both_whole || has_name_across(&parser, sentence, above.len());
        let sentences = parser.sentences();
        let is_joined = sentences.iter().any(fits) || (!is_whole && (goes_on() || has_verdict()));
        // `A Ber` does not take the first word of `Disband A Mun`.
        // Nor, to transform, does it take the first of `- F Bre` in a list.
        let transforms = sentences.iter().any(|sentence| sentence.verb == Verb::Transform);
        let parts_order = (is_next_whole || (transforms && next_shape.is_meant()))
            && here.separator == Separator::Space
            && here.end < first.trim_end().len();
        (is_joined && !parts_order).then_some(here.end)
    })
}

/// Whether a province's name lies on both sides of this byte, as `Gulf of` and `Lyon` do.
fn has_name_across(parser: &Parser, sentence: &Phrase, byte: usize) -> bool {
    let roles = [Role::Subject, Role::Object, Role::Destination];
    let mut names = roles.iter().filter_map(|&role| parser.bytes(sentence.mention(role)));
    names.any(|name| name.contains(&byte))
}

/// `If Denmark is dislodged,` and then the retreat, or `Retreats for F Den:` and then `1. Sweden`
fn goes_on_with_retreats(variant: &Variant, above: &str, start: &str) -> bool {
    Words::of(above).end_with("DISLODGED")
        || Words::of(start.trim_start_matches(char::is_numeric)).are("OTB|OFF THE BOARD")
        || Shape::of(variant, start) == Shape::Place
}

/// `(only if France agrees)`
fn is_condition_on_above(line: &str) -> bool {
    let words = Words::of(line);
    let is_in_brackets = line.starts_with('(') && line.ends_with(')');
    (is_in_brackets && words.begin_with("IF|UNLESS|ONLY|BUT ONLY"))
        || (line.starts_with(char::is_lowercase) && words.begin_with("ONLY IF|BUT ONLY|UNLESS"))
}

/// `F Den - Hel,` and then `or Kie, else OTB`
fn is_next_choice(variant: &Variant, above: &str, start: &str) -> bool {
    let words = Words::of(start);
    let is_linked = Words::of(above).end_with(ALTERNATIVES)
        || (start.starts_with(char::is_lowercase) && words.begin_with(ALTERNATIVES));
    is_linked && (words.have("OTB|DISBAND") || names_a_place(variant, start))
}
