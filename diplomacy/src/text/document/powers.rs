//! Headings that name a power.

use boardjudge_kernel::text::{excerpt, fold};

use super::shape::names_a_place;
use super::words::{Words, is_one_of};
use crate::text::lexer::{TokenKind, tokens};
use crate::text::parser::Parser;
use crate::text::places::MIN_LETTERS;
use crate::{Power, Variant};

/// Words that may stand beside a power's name in its heading.
const BESIDE_NAME: &str = "ORDERS|ORDER|MOVES|FOR|OF|FROM|THE|S|MY|OUR|HERE|ARE|THESE|THIS|IS|I|AM|\
    M|AS|PLAYING|POWER|COUNTRY|GREAT|EMPIRE|KINGDOM|REPUBLIC|IMPERIAL|REVISED|UPDATED|FINAL|NEW";
/// With one of these, a line speaks to a power and not for it.
const ADDRESSES: &str = "HI|HELLO|HEY|DEAR|THANKS|THANK|SORRY|YOU|YOUR|PLEASE|LUCK|TO|IF|NOT";
/// A heading with more typos than this is not taken for a power's name.
const MAX_TYPOS: usize = 2;
/// The most words of a player's name, or of another note beside a power's.
const MAX_NOTE_WORDS: usize = 4;
const MAX_HEADING_WORDS: usize = 12;

/// `France`, `FRA`, `French orders`, `Ottoman Empire`, `France (Bob)`, `Pat (Germany)`,
/// `Italy - 5 centres`
pub(super) fn heading(variant: &Variant, text: &str) -> Option<Power> {
    let words = Words::of(text);
    if words.count() > MAX_HEADING_WORDS || text.trim_end().ends_with(['!', '?']) {
        return None;
    }
    let name = fold(text);
    if let Some(power) = variant.power(&name) {
        return Some(power);
    }
    if variant.map().province(&name).is_some() {
        return None;
    }
    abbreviated(variant, name.trim_matches(|c: char| c.is_ascii_digit()))
        .or_else(|| with_other_words(variant, text))
}

fn with_other_words(variant: &Variant, text: &str) -> Option<Power> {
    let (power, bytes) = first_named(variant, text)?;
    let before = &text[..bytes.start];
    let after = &text[bytes.end..];
    let is_note = |note: &str, is_set_off: bool| {
        let words = Words::of(note);
        let is_short = Words::of(outside_brackets(note)).count() <= MAX_NOTE_WORDS;
        words.are_among(BESIDE_NAME)
            || (is_set_off && is_short && !words.have(ADDRESSES) && !note.contains(": "))
    };
    let marks = ['(', '[', '-', '–', '—', '/', '|'];
    let unstyled = [' ', '*', '_'];
    let ends_name = before.trim_end_matches(unstyled).ends_with(marks) || before.ends_with(" as ");
    let note = after.trim_start_matches(unstyled);
    let begins_note = note.starts_with(marks)
        || note.starts_with([',', ')', ']'])
        || note.starts_with(|c: char| c.is_ascii_digit())
        || (Words::of(note).begin_with(BESIDE_NAME) && note.contains(marks));
    let is_order = |text| !Parser::new(variant, text).sentences_or_fragments().is_empty();
    let is_heading = is_note(before, ends_name)
        && is_note(after, begins_note)
        && !is_order(text)
        && !names_a_place(variant, outside_brackets(before))
        && !names_a_place(variant, outside_brackets(after));
    is_heading.then_some(power)
}

fn outside_brackets(text: &str) -> &str {
    text.split(['(', '[']).next().unwrap_or(text)
}

/// The first power that a text names in full, and the bytes of its name.
pub(super) fn first_named(
    variant: &Variant,
    text: &str,
) -> Option<(Power, std::ops::Range<usize>)> {
    let tokens: Vec<_> = tokens(text).take(2 * MAX_HEADING_WORDS).collect();
    for (at, first) in tokens.iter().enumerate().filter(|(_, it)| it.kind == TokenKind::Word) {
        for last in tokens[at..].iter().take(MAX_NOTE_WORDS).rev() {
            let bytes = first.bytes.start..last.bytes.end;
            let name = &text[bytes.clone()];
            if last.kind == TokenKind::Word
                && let Some(power) = variant.power(name)
                && (variant.map().province(name).is_none() || is_full_name(variant, power, name))
            {
                return Some((power, bytes));
            }
        }
    }
    None
}

fn is_full_name(variant: &Variant, power: Power, name: &str) -> bool {
    fold(variant.power_name(power)) == fold(name)
}

/// The one power whose name begins with these capitals.
pub(super) fn abbreviated(variant: &Variant, name: &str) -> Option<Power> {
    if name.len() < MIN_LETTERS || is_one_of(name, BESIDE_NAME) {
        return None;
    }
    let mut powers = variant.powers().filter(|&it| fold(variant.power_name(it)).starts_with(name));
    let first = powers.next();
    if powers.next().is_none() { first } else { None }
}

/// Whether a heading is nearly a power's name. What follows it must not be charged to the power
/// before it.
pub(super) fn is_misspelt(variant: &Variant, heading: &str) -> bool {
    let name = fold(&excerpt(heading));
    let is_near =
        |power| strsim::osa_distance(&name, &fold(variant.power_name(power))) <= MAX_TYPOS;
    name.len() > MIN_LETTERS
        && variant.powers().any(is_near)
        && variant.map().province(&name).is_none()
}
