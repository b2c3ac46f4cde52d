//! Cutting a line into its orders and its sentences.
//!
//! A cut must never free an order from words that qualify it. So prose is cut only at the end of a
//! sentence, and an order only before another order or before words that cannot change it.

use super::cues::REVISIONS;
use super::powers;
use super::shape::{Shape, begins_order, tells_retreats};
use super::words::{Words, is_one_of, start_of};
use crate::Variant;
use crate::text::grammar::{SENTENCE, Verb};
use crate::text::lexer::{Token, TokenKind, tokens};
use crate::text::parser::{MAX_TOKENS, Parser};
use crate::text::remark::{begins_verdict, is_harmless_after, split_verdict};

/// Words that may come before an order in its sentence, and do not change it.
const LEAD_IN: &str = "HI|HELLO|HEY|GM|OK|OKAY|SO|AND|ALSO|OH|THEN|PLEASE|PLS|HERE|THESE|THIS|ARE|\
    IS|MY|OUR|THE|ORDERS|ORDER|MOVES|FOR|AS|FOLLOWS|TURN|I|WE|LL|WILL|D|WOULD|LIKE|WANT|TO|PLAY|DO|\
    SUBMIT|PS|P|S|SORRY|FINALLY|NEW|MAKE|THAT|IT|SCRATCH|ON|SECOND|THOUGHT|THOUGHTS|REFLECTION";
const MAX_LEAD_IN: usize = 12;
pub(super) const ALTERNATIVES: &str = "OR|ELSE|OTHERWISE|FAILING THAT";
/// A sentence that begins so takes back the order before it.
const AFTERTHOUGHTS: &str = "UNLESS|ONLY IF|BUT ONLY|ACTUALLY|WAIT|NO WAIT|SCRATCH THAT|OOPS|\
    I MEAN|I MEANT|MAKE THAT|CANCEL THAT|IGNORE THAT|JUST KIDDING";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Separator {
    Semicolon,
    FullStop,
    Comma,
    /// A tab, two spaces, a bar or "and".
    Gap,
    /// Only the `A` or `F` of another unit.
    Letter,
    End,
}

/// A place at which a text might be cut.
#[derive(Clone, Copy, Debug)]
struct Break {
    separator: Separator,
    /// How many tokens come before it.
    tokens: usize,
    /// The byte at which the text before it ends, and that at which the text after it begins.
    end: usize,
    next: usize,
}

/// The first order or sentence of a text, and the rest.
pub(super) fn split_first<'t>(variant: &Variant, text: &'t str) -> (&'t str, &'t str) {
    let parser = Parser::new(variant, text);
    let breaks = breaks(text, &parser.tokens);
    if breaks.len() > 1 {
        let sentence_ends = parser.ends_of(SENTENCE);
        let first_semicolon = breaks.iter().position(|it| it.separator == Separator::Semicolon);
        let reachable = &breaks[..first_semicolon.map_or(breaks.len(), |index| index + 1)];
        let longest = reachable.iter().rposition(|it| sentence_ends.contains(&it.tokens));
        for (index, &here) in breaks.iter().enumerate().skip(longest.unwrap_or(0)) {
            let clause_end =
                breaks[index + 1..].iter().find(|it| it.separator != Separator::Letter);
            let clause = &text[here.next..clause_end.map_or(here.next, |it| it.end.max(here.next))];
            let (before, after) = (&text[..here.end], &text[here.next..]);
            if here.separator == Separator::End
                || is_cut(variant, before, here.separator, clause, after)
            {
                return (before, after);
            }
        }
    }
    if parser.tokens.len() > MAX_TOKENS {
        text.split_once(". ").unwrap_or((text, ""))
    } else {
        (text, "")
    }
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
    if next.begin_with(ALTERNATIVES) || (begins_verdict(variant, after) && shape != Shape::Place) {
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
    let is_harmless = || is_harmless_after(variant, before, clause) && !has_verdict();
    let is_whole = !matches!(shape, Shape::Garbled | Shape::Retreats | Shape::Place);
    match separator {
        Separator::Letter => {
            is_another && !Parser::new(variant, before).sentences_or_fragments().is_empty()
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

/// The places between these tokens of a text at which something might end, except those in brackets.
fn breaks(text: &str, tokens: &[Token]) -> Vec<Break> {
    let mut breaks = Vec::new();
    let mut depth = 0_usize;
    for (index, pair) in tokens.windows(2).enumerate() {
        let [last, token] = pair else { continue };
        let mut found = None;
        let gap = &text[last.bytes.end..token.bytes.start];
        for (offset, c) in gap.char_indices() {
            let at = last.bytes.end + offset;
            let rest = &gap[offset + c.len_utf8()..];
            match c {
                '(' | '[' => depth += 1,
                ')' | ']' => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                _ => {
                    // `St.` and `1.` end no sentence.
                    let is_stop = rest.contains(' ')
                        && (c == '!' || last.word.len() > 2 || last.word == "H" || offset > 0);
                    let separator = match c {
                        ';' => Separator::Semicolon,
                        ',' => Separator::Comma,
                        '.' | '!' if is_stop => Separator::FullStop,
                        ' ' if &text[last.bytes.clone()] == "?" => Separator::FullStop,
                        '\t' | '|' | '•' => Separator::Gap,
                        ' ' | '/' if rest.starts_with(' ') => Separator::Gap,
                        _ => continue,
                    };
                    if found.is_none_or(|it: Break| {
                        it.separator == Separator::Gap && separator != Separator::Gap
                    }) {
                        let end = if separator == Separator::FullStop { at + 1 } else { at };
                        found = Some(Break {
                            separator,
                            tokens: index + 1,
                            end,
                            next: at + c.len_utf8(),
                        });
                    }
                }
            }
        }
        let here =
            |separator, next| Break { separator, tokens: index + 1, end: token.bytes.start, next };
        if found.is_none() && depth == 0 {
            if token.word == "AND" || matches!(&text[token.bytes.clone()], "&") {
                found = Some(here(Separator::Gap, token.bytes.end));
            } else if is_one_of(&token.word, "A|F|ARMY|FLEET") && last.kind == TokenKind::Word {
                found = Some(here(Separator::Letter, token.bytes.start));
            }
        }
        breaks.extend(found);
    }
    if tokens.len() <= MAX_TOKENS {
        let (end, next) = (text.len(), text.len());
        breaks.push(Break { separator: Separator::End, tokens: tokens.len(), end, next });
    }
    breaks
}

/// `Actually, make that` and `A Par - Pic`. The first is empty unless an order follows it.
pub(super) fn without_lead_in<'t>(variant: &Variant, text: &'t str) -> (&'t str, &'t str) {
    let mut previous = String::new();
    for token in tokens(text).take(MAX_LEAD_IN) {
        let rest = &text[token.bytes.start..];
        if previous.is_empty() && begins_order(variant, text) {
            break;
        }
        if !previous.is_empty() && begins_order(variant, rest) {
            return (&text[..token.bytes.start], rest);
        }
        let is_greeted = is_one_of(&previous, "HI|HELLO|HEY");
        let is_no_wait = token.word == "NO" && Words::of(start_of(rest, 12)).begin_with("NO WAIT");
        let is_filler = token.kind == TokenKind::Arrow
            || is_one_of(&token.word, LEAD_IN)
            || is_one_of(&token.word, REVISIONS);
        if !(is_filler || is_greeted || is_no_wait) {
            break;
        }
        previous = if token.word.is_empty() { "-".to_owned() } else { token.word };
    }
    ("", text)
}

/// How many bytes at the start of a line are the rest of an order with which the line above ends.
pub(super) fn wrapped_end(variant: &Variant, above: &str, line: &str) -> Option<usize> {
    if above.rfind('(') > above.rfind(')') {
        return start_of(line, 80).find(')').map(|bracket| bracket + 1);
    }
    let start = Parser::new(variant, above);
    let is_whole = !start.sentences().is_empty();
    let is_list = Shape::of(variant, above).is_meant()
        && (Words::of(above).end_with(ALTERNATIVES)
            || (line.starts_with(char::is_lowercase) && Words::of(line).begin_with(ALTERNATIVES)));
    let first = split_first(variant, line).0;
    if is_list && !Parser::new(variant, first).provinces_named().is_empty()
        || is_list && first.contains("OTB")
    {
        return Some(first.len());
    }
    if is_whole && (above.ends_with('.') || Shape::of(variant, first) == Shape::Order) {
        return None;
    }
    let breaks = breaks(line, &Parser::new(variant, line).tokens);
    let reach =
        breaks.iter().position(|it| !matches!(it.separator, Separator::Letter | Separator::Gap));
    breaks[..reach.map_or(0, |index| index + 1)].iter().take(4).rev().find_map(|here| {
        let joined = format!("{above} {}", &line[..here.end]);
        let parser = Parser::new(variant, &joined);
        let is_unfinished =
            || parser.break_point().is_some_and(|(at, _)| at == parser.tokens.len());
        let has_verdict = || !is_whole && split_verdict(variant, &joined).is_some();
        let goes_on = || {
            here.separator == Separator::End
                && !is_whole
                && is_unfinished()
                && parser.sentences_or_fragments().is_empty()
        };
        (!parser.sentences().is_empty() || goes_on() || has_verdict()).then_some(here.end)
    })
}
