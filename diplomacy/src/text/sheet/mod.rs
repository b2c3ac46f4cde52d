//! A sheet of orders, as a game master would paste it.

mod infer;
mod layout;
mod message;
mod position;

use std::fmt;

use boardjudge_kernel::record::RecordError;
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use self::layout::{Layout, Section};
use crate::report::{Author, Submission};
use crate::{Phase, Position, Report, Variant};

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
    submissions: Vec<Submission>,
}

/// The faults that leave a sheet without a position to judge. A bad order is never one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct SheetError(Vec<Diagnostic>);

impl SheetError {
    /// Each fault, with its place.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    fn wrong_phase(span: Span, phase: Phase, position: &Position) -> SheetError {
        let message =
            format!("these orders are for {phase}, but the game is in {}", position.phase());
        SheetError::at(span, message, "correct the phase, or leave it out")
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

impl fmt::Display for SheetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl Sheet {
    /// The most bytes that a sheet, or a request, may have.
    pub const SIZE_LIMIT: usize = 1 << 20;

    /// Reads a sheet. Whatever it leaves out of the position is as at the variant's start.
    ///
    /// # Errors
    ///
    /// If it is over 1 MB, or its phase or position is impossible.
    pub fn read(variant: &Variant, text: &str) -> Result<Sheet, SheetError> {
        Sheet::new(variant, text, false)
    }

    /// Reads a sheet on which each order places its own unit, as in a puzzle. Units that the sheet
    /// lists are there too.
    ///
    /// # Errors
    ///
    /// Also if an order leaves the owner, kind or coast of its unit in doubt.
    pub fn read_inferring_units(variant: &Variant, text: &str) -> Result<Sheet, SheetError> {
        Sheet::new(variant, text, true)
    }

    /// The position in which the orders are given.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Judges the phase.
    pub fn judge(self) -> Report {
        Report::judge_submissions(&self.variant, self.position, self.submissions)
    }

    fn new(variant: &Variant, text: &str, infer_units: bool) -> Result<Sheet, SheetError> {
        let layout = Layout::of(variant, text)?;
        let position = position::read(variant, &layout, infer_units)?;
        Ok(Sheet {
            variant: variant.clone(),
            submissions: submissions(variant, &position, &layout, Author::Unnamed),
            position,
        })
    }

    /// Reads orders for a position that is already known. Those under no heading are `author`'s.
    pub(crate) fn read_orders(
        variant: &Variant,
        position: &Position,
        text: &str,
        author: Author,
    ) -> Result<Vec<Submission>, SheetError> {
        let layout = Layout::of(variant, text)?;
        if let Some((phase, span)) = layout.phase.filter(|&(phase, _)| phase != position.phase()) {
            return Err(SheetError::wrong_phase(span, phase, position));
        }
        if let Some(&(_, span)) =
            layout.sections.iter().find(|(section, _)| *section != Section::Orders)
        {
            return Err(SheetError::at(
                span,
                "the game already has a position",
                "give only orders",
            ));
        }
        let mut submissions = submissions(variant, position, &layout, author);
        message::check_subject(position, &submissions)?;
        message::set_quotations_aside(text, &mut submissions);
        Ok(submissions)
    }
}

fn submissions(
    variant: &Variant,
    position: &Position,
    layout: &Layout,
    author: Author,
) -> Vec<Submission> {
    let read = |item: &layout::Item| {
        let author = item.author.unwrap_or(author);
        let place = (item.span, item.lists_removals);
        let mut submission = Submission::read(variant, position, author, item.text, Some(place));
        if let Some(heading) = item.heading {
            message::set_aside_if_for_another_phase(position, heading, &mut submission);
        }
        submission
    };
    layout.items(Section::Orders).map(read).collect()
}
