//! Lists of retreats and adjustments in order of preference. What they allow is checked only as far
//! as the map goes, since the board may change before their phase.

use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use super::position::sole_place;
use crate::text::a_kind;
use crate::text::document::Words;
use crate::text::grammar::{LISTED_UNIT, Part, Role, Verb};
use crate::text::lexer::{TokenKind, tokens};
use crate::text::parser::{MAX_TOKENS, Parser};
use crate::text::remark::split_remark;
use crate::{Order, Position, Power, Unit, Variant};

/// The words of a list of retreats that name no choice.
const BETWEEN_RETREATS: Part = Part::Say(
    "IF IS IT GETS DISLODGED NEEDED NECESSARY POSSIBLE R RET RETREAT RETREATS RETREATING TO INTO \
     OR ELSE THEN OTHERWISE FAILING THAT FIRST SECOND THIRD LAST FINALLY PLEASE SHOULD WILL IN \
     ORDER OF PREFERENCE GO GOES MOVE MOVES 1 2 3 4 5 6",
);
const OFF_THE_BOARD: Part = Part::OneOf(&[
    Part::Say("OTB D DISBAND DISBANDS"),
    Part::All(&[Part::Say("OFF"), Part::Maybe(&[Part::Say("THE")]), Part::Say("BOARD")]),
]);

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
    let map = variant.map();
    let parser = Parser::new(variant, text);
    let fault = |kind, bytes, message| {
        Diagnostic::new(
            kind,
            Span::new(text, bytes),
            message,
            "write one such as F Den - Hel, or Kie, else OTB",
        )
    };
    let mut owned = None;
    let mut choices = Vec::new();
    let mut faults = Vec::new();
    let mut at = 0;
    while let Some(token) = parser.tokens.get(at) {
        let follows_to = at > 0 && parser.read_at(at - 1, Part::Say("TO INTO")).is_some();
        let named = parser.read_at(at, LISTED_UNIT).filter(|_| token.kind == TokenKind::Word);
        let mention = named.map(|(phrase, _)| phrase.mention(Role::Subject));
        let places = mention.map(|mention| parser.candidates(mention)).unwrap_or_default();
        let is_filler =
            token.kind == TokenKind::Arrow || parser.read_at(at, BETWEEN_RETREATS).is_some();
        if is_filler && !places.iter().any(|place| place.exact) {
            at += 1;
            continue;
        }
        let disband = parser.read_at(at, OFF_THE_BOARD);
        let Some((_, end)) = disband.or(named).filter(|_| at < MAX_TOKENS) else {
            let message = format!(
                "{:?} does not fit into a list of retreats",
                excerpt(&text[token.bytes.clone()])
            );
            return Err(fault(DiagnosticKind::Unreadable, token.bytes.clone(), message));
        };
        let bytes = token.bytes.start..parser.tokens[end - 1].bytes.end;
        at = end;

        if owned.is_none() && disband.is_none() && !follows_to {
            let by_fit = places.iter().filter(|it| it.exact).chain(&places);
            owned = by_fit.filter_map(|place| position.unit_to_order(place.province())).next();
            if owned.is_some() {
                continue;
            }
            let message = format!("there is no unit in {:?}", excerpt(&text[bytes.clone()]));
            return Err(fault(DiagnosticKind::Illegal, bytes, message));
        }
        owned = owned.or(last_unit);
        let Some((_, unit)) = owned else { break };
        if disband.is_some() {
            choices.push(Order::Disband { unit });
        } else if !places.iter().any(|place| place.province() == unit.province()) {
            let mut open = Vec::new();
            for &to in map.destinations(unit) {
                let is_named = |place: &&crate::text::parser::Candidate| {
                    place.province() == to.province()
                        && (!place.location.is_coast() || !unit.is_fleet() || place.location == to)
                };
                open.extend(places.iter().find(is_named).map(|place| (place.exact, to)));
            }
            let any_exact = open.iter().any(|&(exact, _)| exact);
            open.retain(|&(exact, _)| exact == any_exact);
            let name = excerpt(&text[bytes.clone()]);
            match open[..] {
                [(_, to)] => choices.push(Order::Retreat { unit, to }),
                [] => faults.push(fault(
                    DiagnosticKind::Illegal,
                    bytes,
                    format!("{} does not border {name:?}", map.write_unit(unit)),
                )),
                _ => faults.push(fault(
                    DiagnosticKind::Ambiguous,
                    bytes,
                    format!("{name:?} could be more than one place"),
                )),
            }
        }
    }
    match owned {
        Some((power, _)) if !choices.is_empty() => Ok(Retreats { power, choices, faults }),
        _ => Err(faults.into_iter().next().unwrap_or_else(|| {
            let message = "this does not name a unit and where it retreats".to_owned();
            fault(DiagnosticKind::Unreadable, 0..text.len(), message)
        })),
    }
}

/// `Build A Par, else F Bre`. A unit that is only named is built, unless it is in a list of removals.
pub(super) fn adjustments(
    variant: &Variant,
    text: &str,
    mut lists_removals: bool,
) -> Result<Vec<Order>, Diagnostic> {
    let map = variant.map();
    let mut choices = Vec::new();
    for part in alternatives(without_proviso(text)) {
        let fault = |kind, message: String| {
            let example = "write one such as Build A Par or Remove F Bre";
            Diagnostic::new(kind, Span::whole(text), message, example)
        };
        let parser = Parser::new(variant, split_remark(variant, part).map_or(part, |it| it.0));
        let mut phrases = parser.sentences_or_fragments();
        phrases.retain(|it| {
            matches!(it.verb, Verb::Build | Verb::Disband | Verb::Unsaid | Verb::Waive)
        });
        if phrases.iter().any(|phrase| phrase.verb == Verb::Waive) {
            choices.push(Order::Waive);
            continue;
        }
        let (phrase, site) = phrases
            .iter()
            .find_map(|phrase| Some((phrase, sole_place(&parser, phrase.mention(Role::Subject))?)))
            .ok_or_else(|| {
                fault(
                    DiagnosticKind::Unreadable,
                    format!("{:?} is no build or removal", excerpt(part.trim())),
                )
            })?;
        if phrase.verb != Verb::Unsaid {
            lists_removals = phrase.verb == Verb::Disband;
        }
        let kind = phrase.mention(Role::Subject).kind;
        let fits = |unit: &Unit| {
            kind.is_none_or(|kind| kind == unit.kind())
                && (!site.is_coast()
                    || unit.location() == site
                    || kind.is_some() && !unit.is_fleet())
        };
        let units: Vec<_> = map.possible_units(site.province()).filter(fits).collect();
        let name = map.name(site.province());
        match units[..] {
            [] => {
                return Err(fault(
                    DiagnosticKind::Illegal,
                    format!("{} cannot stand in {name}", kind.map_or("a unit", a_kind)),
                ));
            }
            [unit, ..] if lists_removals => choices.push(Order::Disband { unit }),
            _ if !map.is_centre(site.province()) => {
                return Err(fault(DiagnosticKind::Illegal, format!("{name} is no supply centre")));
            }
            [unit] => choices.push(Order::Build { unit }),
            _ => {
                return Err(fault(
                    DiagnosticKind::Ambiguous,
                    format!("more than one unit could be built in {name}"),
                ));
            }
        }
    }
    Ok(choices)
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
