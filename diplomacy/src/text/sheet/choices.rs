//! Lists of retreats and adjustments in order of preference. What they allow is checked only as far
//! as the map goes, since the board may change before their phase.

use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use super::infer::units_as_written;
use super::position::sole_place;
use crate::text::document::Words;
use crate::text::grammar::{LISTED_UNIT, Part, Role, Verb};
use crate::text::lexer::{TokenKind, tokens};
use crate::text::parser::{Candidate, MAX_TOKENS, Parser};
use crate::text::remark::split_remark;
use crate::{Location, Map, Order, Position, Power, Unit, Variant};

/// The words of a list of retreats that name no choice.
const BETWEEN_RETREATS: Part = Part::Say(
    "IF IS IT GETS DISLODGED NEEDED NECESSARY POSSIBLE R RET RETREAT RETREATS RETREATING TO INTO \
     OR ELSE THEN OTHERWISE FAILING THAT FIRST SECOND THIRD LAST FINALLY PLEASE SHOULD WILL IN \
     ORDER OF PREFERENCE FOR I LL BE ONLY KICKED FORCED PUSHED OUT GO GOES MOVE MOVES 1 2 3 4 5 6",
);
const OFF_THE_BOARD: Part = Part::OneOf(&[
    Part::Say("OTB D DISBAND DISBANDS"),
    Part::All(&[Part::Say("OFF"), Part::Maybe(&[Part::Say("THE")]), Part::Say("BOARD")]),
]);

/// The kind and the message of a diagnostic.
type Fault = (DiagnosticKind, String);

/// A unit's retreats, and the fault of each one that it could never make.
pub(super) struct Retreats {
    pub power: Power,
    pub choices: Vec<Order>,
    pub faults: Vec<Diagnostic>,
}

/// `F Den - Hel, or Kie, else OTB`. A list that names no unit is for `last_unit`.
pub(super) fn retreats(
    variant: &Variant,
    position: &Position,
    text: &str,
    last_unit: Option<(Power, Unit)>,
) -> Result<Retreats, Diagnostic> {
    let fault = |(kind, message): Fault| {
        let example = "write a list such as F Den - Hel, or Kie, else OTB";
        Diagnostic::new(kind, Span::whole(text), message, example)
    };
    let mut entries = entries(variant, text).map_err(fault)?;
    let mut owned = last_unit;
    if let Some(Entry::Place { name, places, follows_to: false }) = entries.first() {
        let by_fit = places.iter().filter(|it| it.exact).chain(places);
        let mut units = by_fit.filter_map(|place| position.unit_to_order(place.province()));
        let no_unit = (DiagnosticKind::Illegal, format!("there is no unit in {:?}", excerpt(name)));
        owned = Some(units.next().ok_or_else(|| fault(no_unit))?);
        entries.remove(0);
    }
    let incomplete = || {
        let message = "this does not name a unit and where it retreats".to_owned();
        fault((DiagnosticKind::Unreadable, message))
    };
    let (power, unit) = owned.ok_or_else(incomplete)?;
    let mut list = Retreats { power, choices: Vec::new(), faults: Vec::new() };
    for entry in entries {
        match entry {
            Entry::OffTheBoard => list.choices.push(Order::Disband { unit }),
            // The unit may be named before each choice.
            Entry::Place { places, .. }
                if places.iter().any(|it| it.province() == unit.province()) => {}
            Entry::Place { name, places, .. } => {
                match destination(variant.map(), unit, name, &places) {
                    Ok(to) => list.choices.push(Order::Retreat { unit, to }),
                    Err(cause) => list.faults.push(fault(cause)),
                }
            }
        }
    }
    if list.choices.is_empty() {
        return Err(list.faults.into_iter().next().unwrap_or_else(incomplete));
    }
    Ok(list)
}

/// What a list of retreats names: its unit, or one choice.
enum Entry<'t> {
    Place { name: &'t str, places: Vec<Candidate>, follows_to: bool },
    OffTheBoard,
}

fn entries<'t>(variant: &Variant, text: &'t str) -> Result<Vec<Entry<'t>>, Fault> {
    let parser = Parser::new(variant, text);
    let mut entries = Vec::new();
    let mut at = 0;
    while let Some(token) = parser.tokens.get(at) {
        let named = parser.read_at(at, LISTED_UNIT).filter(|_| token.kind == TokenKind::Word);
        let places =
            named.map_or(Vec::new(), |(it, _)| parser.candidates(it.mention(Role::Subject)));
        let is_filler =
            token.kind == TokenKind::Arrow || parser.read_at(at, BETWEEN_RETREATS).is_some();
        if at < MAX_TOKENS && is_filler && !places.iter().any(|place| place.exact) {
            at += 1;
        } else if let Some((_, end)) = parser.read_at(at, OFF_THE_BOARD) {
            entries.push(Entry::OffTheBoard);
            at = end;
        } else if let Some((_, end)) = named.filter(|_| at < MAX_TOKENS) {
            let name = &text[token.bytes.start..parser.tokens[end - 1].bytes.end];
            let follows_to = at > 0 && matches!(&*parser.tokens[at - 1].word, "TO" | "INTO");
            entries.push(Entry::Place { name, places, follows_to });
            at = end;
        } else {
            let word = excerpt(&text[token.bytes.clone()]);
            return Err((
                DiagnosticKind::Unreadable,
                format!("{word:?} does not fit into a list of retreats"),
            ));
        }
    }
    Ok(entries)
}

/// The one of these places that a unit borders. A full name beats an abbreviation.
fn destination(map: &Map, unit: Unit, name: &str, places: &[Candidate]) -> Result<Location, Fault> {
    let mut open = Vec::new();
    for &to in map.destinations(unit) {
        let is_named = |place: &&Candidate| {
            let fits_coast = !place.location.is_coast() || !unit.is_fleet() || place.location == to;
            place.province() == to.province() && fits_coast
        };
        open.extend(places.iter().find(is_named).map(|place| (place.exact, to)));
    }
    let any_exact = open.iter().any(|&(exact, _)| exact);
    open.retain(|&(exact, _)| exact == any_exact);
    let name = excerpt(name);
    match open[..] {
        [(_, to)] => Ok(to),
        [] => Err((
            DiagnosticKind::Illegal,
            format!("{} does not border {name:?}", map.write_unit(unit)),
        )),
        _ => Err((DiagnosticKind::Ambiguous, format!("{name:?} could be more than one place"))),
    }
}

/// `Build A Par, else F Bre`, as each choice or its fault. A unit that is only named is built, unless
/// it is in a list of removals.
pub(super) fn adjustments(
    variant: &Variant,
    text: &str,
    mut lists_removals: bool,
) -> Vec<Result<Order, Diagnostic>> {
    let read = |part| {
        adjustment(variant, part, &mut lists_removals).map_err(|(kind, message)| {
            let example = "write one such as Build A Par or Remove F Bre";
            Diagnostic::new(kind, Span::whole(text), message, example)
        })
    };
    alternatives(without_proviso(text)).into_iter().map(read).collect()
}

fn adjustment(variant: &Variant, text: &str, lists_removals: &mut bool) -> Result<Order, Fault> {
    let map = variant.map();
    let parser = Parser::new(variant, split_remark(variant, text).map_or(text, |it| it.0));
    let mut phrases = parser.sentences_or_fragments();
    if phrases.iter().any(|phrase| phrase.verb == Verb::Waive) {
        return Ok(Order::Waive);
    }
    phrases.retain(|it| matches!(it.verb, Verb::Build | Verb::Disband | Verb::Unsaid));
    let with_site = phrases
        .iter()
        .find_map(|phrase| Some((phrase, sole_place(&parser, phrase.mention(Role::Subject))?)));
    let Some((phrase, site)) = with_site else {
        return Err((
            DiagnosticKind::Unreadable,
            format!("{:?} is no build or removal", excerpt(text.trim())),
        ));
    };
    if phrase.verb != Verb::Unsaid {
        *lists_removals = phrase.verb == Verb::Disband;
    }
    let kind = phrase.mention(Role::Subject).kind;
    let units = units_as_written(map, site, kind);
    let name = map.name(site.province());
    let illegal = |message| Err((DiagnosticKind::Illegal, message));
    match units[..] {
        [] => {
            let unit = kind.map_or("a unit".to_owned(), |kind| variant.a_unit(kind));
            illegal(format!("{unit} cannot stand in {name}"))
        }
        [unit, ..] if *lists_removals => Ok(Order::Disband { unit }),
        _ if !map.is_centre(site.province()) => illegal(format!("{name} is no supply centre")),
        [unit] => Ok(Order::Build { unit }),
        _ => {
            Err((DiagnosticKind::Ambiguous, format!("more than one unit could be built in {name}")))
        }
    }
}

/// A text without an ending such as "if possible", which holds for every order that is sent ahead.
fn without_proviso(text: &str) -> &str {
    const PROVISO: &str =
        "IF|POSSIBLE|NEEDED|NECESSARY|REQUIRED|I|CAN|MUST|GET|HAVE|TO|ONE|A|BUILD";
    let start =
        tokens(text).take(MAX_TOKENS).find(|token| token.word == "IF").map(|it| it.bytes.start);
    start
        .filter(|&start| Words::of(&text[start..]).are_among(PROVISO))
        .map_or(text, |start| &text[..start])
}

fn alternatives(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for token in tokens(text).take(MAX_TOKENS) {
        if matches!(&*token.word, "OR" | "ELSE" | "OTHERWISE" | "THEN") {
            parts.push(&text[start..token.bytes.start]);
            start = token.bytes.end;
        }
    }
    parts.push(&text[start..]);
    parts.retain(|part| part.contains(char::is_alphanumeric));
    parts
}
