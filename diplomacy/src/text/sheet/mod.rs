//! A sheet of orders, as a game master would paste it.

mod choices;
mod closing_lists;
mod infer;
mod later;
mod orders;
mod phases;
mod position;
mod results;
mod revisions;
mod unordered;
mod verdicts;

use boardjudge_kernel::record::RecordError;
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

pub(crate) use self::orders::Given;
use self::orders::Reader;
use self::position::Sources;
pub(crate) use self::position::{listed_place, listed_unit};
pub use self::results::PostedResults;
pub use self::verdicts::Difference;
use super::document::{Document, Item, Section};
use crate::report::{Author, ReadOrder};
use crate::rules::fog::as_seen;
use crate::{Phase, PhaseKind, Position, Report, Variant};

/// One phase as text: orders under power headings, optionally after a phase and a position.
///
/// ```
/// use boardjudge_diplomacy::{Sheet, Tag, Variant};
///
/// let sheet = Sheet::read(&Variant::classical(), "
///     Fall 1903
///     Units:
///     France: A Par, A Mar
///     Germany: A Bur
///     Orders:
///     France:
///       A Par - Bur
///       Marseilles supports Paris to Burgundy
/// ")?;
/// let report = sheet.judge();
/// assert_eq!(report.rulings()[2].outcome, [Tag::Dislodged]);
/// # Ok::<(), boardjudge_diplomacy::SheetError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sheet {
    variant: Variant,
    position: Position,
    given: Vec<ReadOrder>,
}

/// The faults that leave a sheet without a position to judge. A bad order is never one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", super::one_to_a_line(.0))]
pub struct SheetError(Vec<Diagnostic>);

impl SheetError {
    /// Each fault, with its place.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    fn at(span: Span, message: impl Into<String>, suggestion: impl Into<String>) -> SheetError {
        SheetError(vec![Diagnostic::new(DiagnosticKind::Illegal, span, message, suggestion)])
    }
}

/// For [`Game::play`](crate::Game::play), whose game may be over.
impl From<RecordError> for SheetError {
    fn from(error: RecordError) -> SheetError {
        SheetError::at(Span::whole(""), error.to_string(), "undo a step, or start another game")
    }
}

impl Sheet {
    /// The most bytes that a sheet, or a request, may have.
    pub const SIZE_LIMIT: usize = 1 << 20;

    /// Reads a sheet. Whatever it leaves out of the position is as at the variant's start.
    ///
    /// Fails if it is over 1 MB, or its phase or position is impossible.
    pub fn read(variant: &Variant, text: &str) -> Result<Sheet, SheetError> {
        Sheet::new(variant, text, false)
    }

    /// Reads a sheet on which each order places its own unit, as in a puzzle. Units that the sheet
    /// lists are there too.
    ///
    /// It also fails if an order leaves the owner, kind or coast of its unit in doubt.
    pub fn read_inferring_units(variant: &Variant, text: &str) -> Result<Sheet, SheetError> {
        Sheet::new(variant, text, true)
    }

    /// The position in which the orders are given.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Judges the phase.
    pub fn judge(self) -> Report {
        Report::judge_read_orders(&self.variant, self.position, self.given)
    }

    fn new(variant: &Variant, text: &str, infer_units: bool) -> Result<Sheet, SheetError> {
        let document = read_document(variant, text, None)?;
        let (phase, span) = phases::of_sheet(variant, &document)?;
        let is_due = |item: &&Item| phases::of_item(variant, item, phase) == phase;
        let due: Vec<_> = document.orders().filter(is_due).collect();
        let read = |lists_below| {
            let sources = Sources { lists_below, orders: infer_units.then_some(&due) };
            let position = position::read(variant, &document, (phase, span), sources)?;
            let reader = Reader {
                variant,
                position: &position,
                author: Author::Unnamed,
                keeps_later: false,
            };
            let mut given = reader.read(document.items.iter()).now;
            orders::refuse_if_all_talk(&mut given);
            Ok(Sheet { variant: variant.clone(), position, given })
        };

        // A list below the orders is the position that results, unless the orders need it or fit it.
        let first_below = |section| document.section(section).is_some_and(|it| it.follows_orders);
        let could_be_position = first_below(Section::Units) && !infer_units
            || first_below(Section::Dislodged) && phase.kind() == PhaseKind::Retreat
            || first_below(Section::Centres) && phase.kind() == PhaseKind::Adjustment;
        if !could_be_position {
            return read(false);
        }
        match (read(false), read(true)) {
            (Ok(above), Ok(below)) if above.legal_count() > below.legal_count() => Ok(above),
            (_, below) => below,
        }
    }

    fn legal_count(&self) -> usize {
        self.given.iter().filter_map(ReadOrder::order).count()
    }

    /// Reads orders for a position that is already known. Those under no heading are `author`'s.
    pub(crate) fn read_orders(
        variant: &Variant,
        position: &Position,
        text: &str,
        author: Author,
    ) -> Result<Given, SheetError> {
        let document = read_document(variant, text, Some(position.phase()))?;
        phases::check(variant, &document, position.phase())?;
        if let Some(title) = document.sections.iter().find(|title| !title.follows_orders) {
            let message = "the game already has a position";
            return Err(SheetError::at(title.span, message, "give only orders"));
        }
        let power = if let Author::Power(power) = author { Some(power) } else { None };
        let position = &*as_seen(variant, position, power);
        Ok(Reader { variant, position, author, keeps_later: true }.read(document.items.iter()))
    }
}

fn read_document(
    variant: &Variant,
    text: &str,
    present: Option<Phase>,
) -> Result<Document, SheetError> {
    if text.len() > Sheet::SIZE_LIMIT {
        let message = "a sheet may have at most 1 MB";
        return Err(SheetError::at(Span::whole(""), message, "judge one phase at a time"));
    }
    let document = Document::of(variant, text, present);
    for title in &document.titles {
        if let Err(message) = &title.phase {
            let start = variant.start().phase();
            let example = if variant.names().has_dates() {
                format!("write one such as {} or {}", variant.phase_name(start), start.code())
            } else {
                "write one such as Spring 1901 or F1902R".to_owned()
            };
            return Err(SheetError::at(title.span, message, example));
        }
    }
    Ok(document)
}
