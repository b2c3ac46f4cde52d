//! Telling an order, even a garbled one, from prose. The board plays no part in it.

use super::words::Words;
use crate::text::grammar::{ORDER_START, Part, Role, SUBJECT, VERB, Verb};
use crate::text::lexer::{TokenKind, first_tokens};
use crate::text::parser::Parser;
use crate::text::remark::{OrderWords, split_remark};
use crate::{UnitKind, Variant};

/// A line that begins with a province and is no longer than this is more likely an order than prose.
const MAX_GARBLED_TOKENS: usize = 8;
/// Enough tokens to tell whether an order begins.
const MAX_START_TOKENS: usize = 20;
const MAX_STANDARD_BYTES: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::text) enum Shape {
    /// One order, perhaps with a remark or a verdict after it.
    Order,
    /// `A Par`
    Unit,
    /// `Paris`
    Place,
    /// `All units hold`
    AllHold,
    /// `Waive both`, or with a number `Waive 2`
    Waivers(Option<u8>),
    /// `If dislodged, retreat to Kiel`
    Retreats,
    /// Meant as an order, though it is none.
    Garbled,
    Prose,
}

impl Shape {
    pub fn of(variant: &Variant, text: &str) -> Shape {
        if is_standard(variant, text) {
            return Shape::Order;
        }
        let words = Words::of(text);
        if let Some(shape) = for_several_units(&words) {
            return shape;
        }
        let parser = Parser::new(variant, text);
        // `English Channel` is one name before it is a move from Eng to the Channel.
        let phrases = parser.sentences_or_fragments();
        if let Some(phrase) = phrases.iter().min_by_key(|phrase| phrase.verb != Verb::Unsaid) {
            return match (phrase.verb, phrase.mention(Role::Subject).kind) {
                (Verb::Unsaid, Some(_)) => Shape::Unit,
                (Verb::Unsaid, None) => Shape::Place,
                _ => Shape::Order,
            };
        }
        if parser.tokens.len() < 2 {
            Shape::Prose
        } else if split_remark(variant, text).is_some() {
            Shape::Order
        } else if tells_retreats(&words) && (words.have("OTB") || parser.names_province()) {
            Shape::Retreats
        } else if begins_order(variant, text)
            || is_short_and_about_places(variant, &parser, text)
            || (parser.tokens.len() <= 2 * MAX_GARBLED_TOKENS
                && parser.contains(VERB)
                && OrderWords::of(variant, text).is_some())
        {
            Shape::Garbled
        } else {
            Shape::Prose
        }
    }

    /// Whether it is surely meant as an order. A province's name may be a signature.
    pub fn is_meant(self) -> bool {
        !matches!(self, Shape::Prose | Shape::Place)
    }
}

/// Whether a text is one order in standard notation, which is quick to tell.
pub(in crate::text) fn is_standard(variant: &Variant, text: &str) -> bool {
    text.len() <= MAX_STANDARD_BYTES
        && !text.contains(['?', ',', ';', ':'])
        && variant.map().parse_order(text).is_some()
}

/// Whether a text begins as an order does, however it goes on.
pub(super) fn begins_order(variant: &Variant, text: &str) -> bool {
    let text = first_tokens(text, MAX_START_TOKENS);
    if is_standard(variant, text) {
        return true;
    }
    let parser = Parser::new(variant, text);
    if parser.read_start(ORDER_START).is_some() {
        return true;
    }
    // `A war is coming` has no capital.
    if let Some((phrase, end)) = parser.read_start(SUBJECT)
        && let unit = phrase.mention(Role::Subject)
        && unit.kind.is_some()
        && let Some(name) = parser.bytes(unit)
    {
        let ends_clause = !text[end..].trim_start().starts_with(char::is_alphabetic);
        return ends_clause
            || unit.kind == Some(UnitKind::Fleet)
            || variant.has_own_unit_name(&text[..name.start])
            || !text[name].starts_with(char::is_lowercase);
    }
    // `A Prs - Bur`
    let is_kind = |word: &str| {
        matches!(word, "A" | "F" | "ARMY" | "FLEET") || variant.has_own_unit_name(word)
    };
    matches!(&parser.tokens[..], [kind, name, arrow, ..]
        if is_kind(&kind.word) && arrow.kind == TokenKind::Arrow
            && (kind.word != "A" || !text[name.bytes.clone()].starts_with(char::is_lowercase)))
}

/// `Mar suports Par`, `Paris hols`
fn is_short_and_about_places(variant: &Variant, parser: &Parser, text: &str) -> bool {
    let tokens = &parser.tokens;
    if tokens.len() == 2 && tokens[0].word == "F" {
        return true;
    }
    let Some((phrase, end)) = parser.read_start(SUBJECT) else { return false };
    let is_exact = parser.candidates(phrase.mention(Role::Subject)).iter().any(|it| it.exact);
    let rest = &text[end..];
    let is_one_word = Words::of(rest).count() == 1 && !rest.starts_with(',');
    is_exact
        && tokens.len() <= MAX_GARBLED_TOKENS
        && variant.power(rest).is_none()
        && (is_one_word || parser.contains(Part::Arrow) || names_a_place(variant, rest))
}

pub(super) fn names_a_place(variant: &Variant, text: &str) -> bool {
    Parser::new(variant, text).names_province()
}

pub(in crate::text) fn tells_retreats(words: &Words) -> bool {
    (words.begin_with("IF|SHOULD") && words.have("DISLODGED|KICKED OUT|FORCED OUT|PUSHED OUT"))
        || words.begin_with("RETREAT|RETREATS|I RETREAT|I LL RETREAT|I WILL RETREAT")
}

fn for_several_units(words: &Words) -> Option<Shape> {
    const HOLDS: &str = "HOLD|HOLDS|H|STAND|STANDS";
    const ALL: &str = "ALL|EVERYTHING|EVERYONE|EVERYBODY|EVERY|REST|OTHERS|OTHER|REMAINING";
    const ALL_HOLD: &str = "HOLD|HOLDS|H|STAND|STANDS|ALL|EVERYTHING|EVERYONE|EVERYBODY|EVERY|\
        REST|OTHERS|OTHER|REMAINING|ELSE|UNIT|UNITS|MY|THE|OF|WILL|PLEASE|THIS|TURN|WITH|THANKS";
    const WAIVERS: &str = "WAIVE|WAIVES|WAIVED|I|WILL|MY|THE|ALL|BOTH|REST|REMAINING|BUILDS|NO|\
        THIS|YEAR|WINTER|PLEASE|THANKS|2|3|4|5|6|7|8|9|TWO|THREE";
    if words.have(HOLDS) && words.have(ALL) && words.are_among(ALL_HOLD) {
        return Some(Shape::AllHold);
    }
    if !words.have("WAIVE|WAIVES|WAIVED|NO BUILDS") || !words.are_among(WAIVERS) {
        return None;
    }
    let number = words.iter().find_map(|word| match word {
        "TWO" => Some(2),
        "THREE" => Some(3),
        _ => word.parse().ok(),
    });
    let is_plural = number.is_some() || words.have("ALL|BOTH|REST|REMAINING|BUILDS");
    is_plural.then_some(Shape::Waivers(number))
}
