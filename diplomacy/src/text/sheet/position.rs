//! The position on a sheet.

use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use super::layout::{Item, Layout, Section};
use super::{SheetError, infer};
use crate::report::Author;
use crate::text::excerpt;
use crate::text::grammar::{LISTED_UNIT, Part, RETREATING_UNIT, Role};
use crate::text::lexer::tokens;
use crate::text::parser::{Mention, Parser};
use crate::{Location, Position, PositionBuilder, Power, SetupError, Unit, Variant};

/// Reads the whole position, and reports all its faults together.
pub(super) fn read(
    variant: &Variant,
    layout: &Layout,
    infer_units: bool,
) -> Result<Position, SheetError> {
    let mut board = PositionBuilder::new(
        variant,
        layout.phase.map_or(variant.start().phase(), |(phase, _)| phase),
    );
    let mut faults = Vec::new();
    let mut note = |span, result: Result<(), SetupError>| {
        faults.extend(result.err().map(|error| {
            Diagnostic::new(DiagnosticKind::Illegal, span, error.cause, error.remedy)
        }));
    };

    if !layout.has(Section::Units) && !infer_units {
        note(Span::whole(""), board.starting_units());
    }
    if !layout.has(Section::Centres) {
        board.starting_centres();
    }
    type Place = fn(&Variant, &mut PositionBuilder, Power, &str) -> Result<(), SetupError>;
    let sections: [(Section, Place); 3] =
        [(Section::Units, unit), (Section::Dislodged, dislodged), (Section::Centres, centres)];
    for (section, place) in sections {
        for item in layout.items(section) {
            note(
                item.span,
                owner(variant, item).and_then(|power| place(variant, &mut board, power, item.text)),
            );
        }
    }
    if infer_units {
        infer::place_units(variant, &mut board, layout, &mut note);
    }

    let title = layout.sections.iter().find(|(section, _)| *section == Section::Dislodged);
    let title = title.map(|&(_, span)| span).or(layout.phase.map(|(_, span)| span));
    let position =
        board.build().map_err(|error| note(title.unwrap_or(Span::whole("")), Err(error)));
    faults.sort_by_key(|fault| (fault.span.line, fault.span.column));
    position.ok().filter(|_| faults.is_empty()).ok_or(SheetError(faults))
}

pub(super) fn owner(variant: &Variant, item: &Item) -> Result<Power, SetupError> {
    match item.author {
        Some(Author::Power(power)) => Ok(power),
        Some(Author::Unknown(name)) => Err(SetupError::unknown_power(variant, name)),
        _ => Err(SetupError::new(
            format!("nothing says whose {:?} is", excerpt(item.text)),
            "put it under a power's name",
        )),
    }
}

/// `A Par`, or `*A Par` if it is dislodged.
fn unit(
    variant: &Variant,
    board: &mut PositionBuilder,
    power: Power,
    text: &str,
) -> Result<(), SetupError> {
    let unit = listed_unit(variant, text)?;
    // A star and a space make a list mark, and two stars emphasis.
    let is_starred = text
        .strip_prefix('*')
        .is_some_and(|rest| rest.starts_with(char::is_alphabetic) && !rest.contains('*'));
    if is_starred { board.dislodged(power, unit) } else { board.unit(power, unit) }.map(drop)
}

/// `A Bur`, or `A Bur may retreat to Bel, Gas or Pic`.
fn dislodged(
    variant: &Variant,
    board: &mut PositionBuilder,
    power: Power,
    text: &str,
) -> Result<(), SetupError> {
    let parser = Parser::new(variant, text);
    let Some((phrase, end)) = parser.read_start(RETREATING_UNIT) else {
        return text
            .split(',')
            .try_for_each(|text| board.dislodged(power, listed_unit(variant, text)?).map(drop));
    };
    let unit = sole_unit(&parser, phrase.mention(Role::Subject))
        .map_or_else(|| listed_unit(variant, text), Ok)?;
    board.dislodged(power, unit)?.retreats(power, unit, &places(variant, &text[end..])?).map(drop)
}

fn centres(
    variant: &Variant,
    board: &mut PositionBuilder,
    power: Power,
    text: &str,
) -> Result<(), SetupError> {
    places(variant, text)?
        .into_iter()
        .try_for_each(|centre| board.centre(power, centre.province()).map(drop))
}

fn listed_unit(variant: &Variant, text: &str) -> Result<Unit, SetupError> {
    let parser = Parser::new(variant, text);
    let found = parser
        .read_as(LISTED_UNIT)
        .into_iter()
        .find_map(|phrase| sole_unit(&parser, phrase.mention(Role::Subject)));
    // The strict reader has the words for what is wrong.
    found.map_or_else(|| variant.map().parse_unit(text.trim_start_matches(['*', '-', ' '])), Ok)
}

fn sole_unit(parser: &Parser, mention: Mention) -> Option<Unit> {
    Some(Unit::new(mention.kind?, sole_place(parser, mention)?))
}

/// With no legality to go by, a name must be exact or have one meaning.
fn sole_place(parser: &Parser, mention: Mention) -> Option<Location> {
    let candidates = parser.candidates(mention);
    candidates.iter().find(|place| place.exact || candidates.len() == 1).map(|place| place.location)
}

/// `Bel, Gas or Pic`, `Bel Gas Pic`, `Belgium and North Africa`
fn places(variant: &Variant, mut text: &str) -> Result<Vec<Location>, SetupError> {
    let mut places = Vec::new();
    while let Some(first) = tokens(text).next() {
        let parser = Parser::new(variant, text);
        let place = parser.read_start(Part::Place(Role::Destination));
        let place = place.and_then(|(phrase, end)| {
            Some((sole_place(&parser, phrase.mention(Role::Destination))?, end))
        });
        text = match place {
            Some((place, end)) => {
                places.push(place);
                &text[end..]
            }
            None if matches!(&*first.word, "" | "AND" | "OR" | "NONE" | "NOWHERE") => {
                &text[first.bytes.end..]
            }
            None => return Err(SetupError::unknown_place(variant.map(), &text[first.bytes])),
        };
    }
    Ok(places)
}
