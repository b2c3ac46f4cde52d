//! The position on a sheet.

use boardjudge_kernel::Span;
use boardjudge_kernel::sort::sort_by_key;
use boardjudge_kernel::text::excerpt;

use super::{SheetError, closing_lists, infer};
use crate::report::Author;
use crate::text::document::{Document, Item, Section, Standing};
use crate::text::grammar::{LISTED_UNIT, Part, RETREATING_UNIT, Role};
use crate::text::lexer::tokens;
use crate::text::parser::{Mention, Parser};
use crate::{Location, Phase, Position, PositionBuilder, Power, Season, SetupError, Unit, Variant};

/// Where the position on a sheet comes from, besides the lists above its orders.
#[derive(Clone, Copy)]
pub(super) struct Sources<'d> {
    /// Whether the lists below the orders count too.
    pub lists_below: bool,
    /// The orders that place their own units, if any do.
    pub orders: Option<&'d [&'d Item]>,
}

/// Reads the whole position, and reports all its faults together.
pub(super) fn read(
    variant: &Variant,
    document: &Document,
    (phase, phase_span): (Phase, Span),
    sources: Sources,
) -> Result<Position, SheetError> {
    let title =
        |section| document.section(section).filter(|it| sources.lists_below || !it.follows_orders);
    let mut board = PositionBuilder::new(variant, phase);
    let mut faults = Vec::new();
    let mut note = |span, result: Result<(), SetupError>| {
        if let Err(error) = result {
            faults.push(error.at(span));
        }
    };

    if title(Section::Units).is_none() && sources.orders.is_none() {
        note(Span::whole(""), board.starting_units());
    }
    // No centre changes hands before the first winter.
    let is_first_year =
        phase.year() == variant.start().phase().year() && phase.season() != Season::Winter;
    if title(Section::Centres).is_none()
        && !(sources.orders.is_some()
            && !is_first_year
            && add_posted_owners(variant, &mut board, document))
    {
        board.starting_centres();
    }
    if title(Section::LastOccupied).is_some() {
        board.list_influence();
    }
    if title(Section::SettledHomes).is_some() {
        board.list_homes();
    }
    for section in [
        Section::Units,
        Section::Dislodged,
        Section::Centres,
        Section::LastOccupied,
        Section::SettledHomes,
    ] {
        let Some(title) = title(section) else { continue };
        let standing = Standing::Listed { section, follows_orders: title.follows_orders };
        for item in document.items.iter().filter(|item| item.standing == standing) {
            note(item.span, add_item(variant, &mut board, section, item));
        }
    }
    for role in [Role::Subject, Role::Object] {
        for item in sources.orders.unwrap_or_default() {
            note(item.span, infer::place_unit(variant, &mut board, item, role));
        }
    }

    match board.build() {
        Ok(position) if faults.is_empty() => return Ok(position),
        Ok(_) => {}
        Err(error) => {
            faults.push(error.at(title(Section::Dislodged).map_or(phase_span, |it| it.span)));
        }
    }
    sort_by_key(&mut faults, |fault| (fault.span.line, fault.span.column));
    Err(SheetError(faults))
}

/// The same phase and centres, with the units that some orders place.
pub(super) fn of_orders(
    variant: &Variant,
    position: &Position,
    orders: &[&Item],
) -> Result<Position, SetupError> {
    let mut board = PositionBuilder::new(variant, position.phase());
    for power in variant.powers() {
        for centre in position.centres_of(power) {
            board.centre(power, centre)?;
        }
    }
    for item in orders {
        infer::place_unit(variant, &mut board, item, Role::Subject)?;
    }
    board.build()
}

/// Gives the centres to their owners in a judge's first list, which is all that posted results tell
/// of them. False if there is no such list.
fn add_posted_owners(variant: &Variant, board: &mut PositionBuilder, document: &Document) -> bool {
    let items: Vec<_> = document.items.iter().collect();
    let mut has_owner = false;
    for entry in closing_lists::owners(variant, &items) {
        for centre in entry.places {
            has_owner |= board.centre(entry.subject, centre).is_ok();
        }
    }
    has_owner
}

/// A winter's board on which each of these orders is due. A power that builds has its home centres and
/// no unit, and one that removes has only those units.
pub(super) fn of_adjustments(
    variant: &Variant,
    phase: Phase,
    orders: &[&Item],
) -> Result<Position, SetupError> {
    let mut board = PositionBuilder::new(variant, phase);
    for item in orders {
        infer::place_unit(variant, &mut board, item, Role::Subject)?;
    }
    for power in variant.powers() {
        if board.partial_position().units_of(power).next().is_none() {
            for centre in variant.map().homes(power) {
                board.centre(power, centre)?;
            }
        }
    }
    board.build()
}

pub(super) fn owner(variant: &Variant, item: &Item) -> Result<Power, SetupError> {
    match item.byline.or(Author::Unnamed) {
        Author::Power(power) => Ok(power),
        Author::Unknown(name) => Err(SetupError::unknown_power(variant, name)),
        Author::Unnamed => Err(no_owner(item)),
    }
}

pub(super) fn no_owner(item: &Item) -> SetupError {
    let cause = format!("nothing says whose {:?} is", excerpt(&item.text));
    SetupError::new(cause, "put it under a power's name")
}

/// A unit is `A Par`. A dislodged one is `*A Par` among the units, and in its own section `A Bur` or
/// `A Bur may retreat to Bel, Gas or Pic`.
fn add_item(
    variant: &Variant,
    board: &mut PositionBuilder,
    section: Section,
    item: &Item,
) -> Result<(), SetupError> {
    let power = owner(variant, item)?;
    let text = &*item.text;
    // In Markdown, a star and a space make a bullet, and two stars make emphasis.
    let after_star = text.strip_prefix('*').unwrap_or("");
    let is_starred = after_star.starts_with(char::is_alphabetic) && !after_star.contains('*');
    let parser = Parser::new(variant, text);
    if section == Section::Centres {
        for centre in places(variant, text)? {
            board.centre(power, centre.province())?;
        }
    } else if section == Section::LastOccupied {
        for place in places(variant, text)? {
            board.influence(power, place.province())?;
        }
    } else if section == Section::SettledHomes {
        for centre in places(variant, text)? {
            board.home(power, centre.province())?;
        }
    } else if section == Section::Units && !is_starred {
        board.unit(power, listed_unit(variant, text)?)?;
    } else if section == Section::Dislodged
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

/// A unit of a position, in any spelling that leaves no doubt.
pub(crate) fn listed_unit(variant: &Variant, text: &str) -> Result<Unit, SetupError> {
    if let Ok(unit) = variant.parse_unit(text) {
        return Ok(unit);
    }
    let parser = Parser::new(variant, text);
    for phrase in parser.read_as(LISTED_UNIT) {
        if let Some(unit) = sole_unit(&parser, phrase.mention(Role::Subject)) {
            return Ok(unit);
        }
    }
    // The parser of standard notation says what is wrong.
    variant.parse_unit(text.trim_start_matches(['*', '-', ' ']))
}

/// A centre or a retreat of a position, in any spelling that leaves no doubt.
pub(crate) fn listed_place(variant: &Variant, text: &str) -> Result<Location, SetupError> {
    variant.map().parse_location(text).or_else(|error| match places(variant, text).as_deref() {
        Ok(&[place]) => Ok(place),
        _ => Err(error),
    })
}

fn sole_unit(parser: &Parser, mention: Mention) -> Option<Unit> {
    Some(Unit::new(mention.kind?, sole_place(parser, mention)?))
}

/// With no legality to go by, a name must be exact or have one meaning.
pub(super) fn sole_place(parser: &Parser, mention: Mention) -> Option<Location> {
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
