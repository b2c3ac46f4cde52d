//! The position on a sheet.

use boardjudge_kernel::Span;
use boardjudge_kernel::sort::sort_by_key;
use boardjudge_kernel::text::excerpt;

use super::layout::{Item, Layout, Section};
use super::{SheetError, infer};
use crate::report::Author;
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
    let (phase, phase_span) = layout.phase.unwrap_or((variant.start().phase(), Span::whole("")));
    let mut board = PositionBuilder::new(variant, phase);
    let mut faults = Vec::new();
    let mut note = |span, result: Result<(), SetupError>| {
        if let Err(error) = result {
            faults.push(error.at(span));
        }
    };

    if layout.title(Section::Units).is_none() && !infer_units {
        note(Span::whole(""), board.starting_units());
    }
    if layout.title(Section::Centres).is_none() {
        board.starting_centres();
    }
    for section in [Section::Units, Section::Dislodged, Section::Centres] {
        for item in layout.items(section) {
            note(item.span, add_item(variant, &mut board, item));
        }
    }
    if infer_units {
        for role in [Role::Subject, Role::Object] {
            for item in layout.items(Section::Orders) {
                note(item.span, infer::place_unit(variant, &mut board, item, role));
            }
        }
    }

    match board.build() {
        Ok(position) if faults.is_empty() => return Ok(position),
        Ok(_) => {}
        Err(error) => faults.push(error.at(layout.title(Section::Dislodged).unwrap_or(phase_span))),
    }
    sort_by_key(&mut faults, |fault| (fault.span.line, fault.span.column));
    Err(SheetError(faults))
}

pub(super) fn owner(variant: &Variant, item: &Item) -> Result<Power, SetupError> {
    match item.author {
        Some(Author::Power(power)) => Ok(power),
        Some(Author::Unknown(name)) => Err(SetupError::unknown_power(variant, name)),
        Some(Author::Unnamed) | None => Err(SetupError::new(
            format!("nothing says whose {:?} is", excerpt(item.text)),
            "put it under a power's name",
        )),
    }
}

/// A unit is `A Par`. A dislodged one is `*A Par` among the units, and in its own section `A Bur` or
/// `A Bur may retreat to Bel, Gas or Pic`.
fn add_item(variant: &Variant, board: &mut PositionBuilder, item: &Item) -> Result<(), SetupError> {
    let power = owner(variant, item)?;
    let text = item.text;
    // In Markdown, a star and a space make a bullet, and two stars make emphasis.
    let after_star = text.strip_prefix('*').unwrap_or("");
    let is_starred = after_star.starts_with(char::is_alphabetic) && !after_star.contains('*');
    let parser = Parser::new(variant, text);
    if item.section == Section::Centres {
        for centre in places(variant, text)? {
            board.centre(power, centre.province())?;
        }
    } else if item.section == Section::Units && !is_starred {
        board.unit(power, listed_unit(variant, text)?)?;
    } else if item.section == Section::Dislodged
        && let Some((phrase, end)) = parser.read_start(RETREATING_UNIT)
    {
        let unit = sole_unit(&parser, phrase.mention(Role::Subject));
        let unit = unit.map_or_else(|| listed_unit(variant, text), Ok)?;
        board.dislodged(power, unit)?.retreats(power, unit, &places(variant, &text[end..])?)?;
    } else {
        for text in text.split(',') {
            board.dislodged(power, listed_unit(variant, text)?)?;
        }
    }
    Ok(())
}

fn listed_unit(variant: &Variant, text: &str) -> Result<Unit, SetupError> {
    let parser = Parser::new(variant, text);
    for phrase in parser.read_as(LISTED_UNIT) {
        if let Some(unit) = sole_unit(&parser, phrase.mention(Role::Subject)) {
            return Ok(unit);
        }
    }
    // The parser of standard notation says what is wrong.
    variant.map().parse_unit(text.trim_start_matches(['*', '-', ' ']))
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
        if let Some((phrase, end)) = parser.read_start(Part::Place(Role::Destination))
            && let Some(place) = sole_place(&parser, phrase.mention(Role::Destination))
        {
            places.push(place);
            text = &text[end..];
        } else if matches!(&*first.word, "" | "AND" | "OR" | "NONE" | "NOWHERE") {
            text = &text[first.bytes.end..];
        } else {
            return Err(SetupError::unknown_place(variant.map(), &text[first.bytes]));
        }
    }
    Ok(places)
}
