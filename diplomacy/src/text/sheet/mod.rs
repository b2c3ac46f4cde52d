//! A sheet of orders, as a game master would paste it.

mod infer;
mod layout;
mod position;

use boardjudge_kernel::record::RecordError;
use boardjudge_kernel::text::lines;
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use self::layout::{Heading, Layout, Section};
use crate::report::{Author, ReadOrder};
use crate::{Phase, PhaseKind, Position, Report, Season, Variant};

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
        let layout = Layout::of(variant, text)?;
        let position = position::read(variant, &layout, infer_units)?;
        let given = read_layout(variant, &position, &layout, Author::Unnamed);
        Ok(Sheet { variant: variant.clone(), position, given })
    }

    /// Reads orders for a position that is already known. Those under no heading are `author`'s.
    pub(crate) fn read_orders(
        variant: &Variant,
        position: &Position,
        text: &str,
        author: Author,
    ) -> Result<Vec<ReadOrder>, SheetError> {
        let layout = Layout::of(variant, text)?;
        if let Some((phase, span)) = layout.phase.filter(|&(phase, _)| phase != position.phase()) {
            return Err(SheetError::wrong_phase(span, phase, position));
        }
        let setup = layout.sections.iter().find(|(section, _)| *section != Section::Orders);
        if let Some(&(_, span)) = setup {
            let message = "the game already has a position";
            return Err(SheetError::at(span, message, "give only orders"));
        }
        let mut given = read_layout(variant, position, &layout, author);
        check_subject(position, &given)?;
        set_quotations_aside(text, &mut given);
        Ok(given)
    }
}

fn read_layout(
    variant: &Variant,
    position: &Position,
    layout: &Layout,
    author: Author,
) -> Vec<ReadOrder> {
    let read = |item: &layout::Item| {
        let author = item.author.unwrap_or(author);
        let place = (item.span, item.lists_removals);
        let mut read = ReadOrder::read(variant, position, author, item.text, Some(place));
        if let Some(heading) = item.heading {
            set_aside_if_for_another_phase(position, heading, &mut read);
        }
        read
    };
    layout.items(Section::Orders).map(read).collect()
}

/// How many words of a line are searched for a date.
const MAX_SUBJECT_WORDS: usize = 50;

/// A line such as `Subject: England's F1901 orders` must not name another season or year.
fn check_subject(position: &Position, given: &[ReadOrder]) -> Result<(), SheetError> {
    // The adjustments are often dated with the fall.
    let date = |phase: Phase| (phase.year(), phase.season().min(Season::Fall));
    for line in given {
        if !line.is_chatter() || !line.text.to_lowercase().contains("order") {
            continue;
        }
        let words: Vec<_> = line.text.split_whitespace().take(MAX_SUBJECT_WORDS).collect();
        let dates = words.windows(2).chain(words.windows(1));
        let named: Vec<_> =
            dates.filter_map(|words| crate::phase::parse(&words.join(" "))).collect();
        if !named.is_empty() && named.iter().all(|&phase| date(phase) != date(position.phase())) {
            return Err(SheetError::wrong_phase(line.span, named[0], position));
        }
    }
    Ok(())
}

/// Lines that begin with `>` are an earlier message's, and give no order.
fn set_quotations_aside(text: &str, given: &mut [ReadOrder]) {
    let quoted: Vec<_> = lines(text).map(|line| line.trim_start().starts_with('>')).collect();
    for read in given {
        if quoted.get(read.span.line - 1) == Some(&true) && !read.is_chatter() {
            let message = "this is quoted from another message";
            read.set_aside(">", message, "take out the `>` if it is meant");
        }
    }
}

/// Retreats and builds that are sent ahead, under their heading, are no orders for the present phase.
fn set_aside_if_for_another_phase(position: &Position, heading: Heading, read: &mut ReadOrder) {
    let phase = position.phase();
    let (mark, is_due) = match heading {
        Heading::Retreats => ("Retreats:", phase.kind() == PhaseKind::Retreat),
        Heading::Adjustments => ("Adjustments:", phase.kind() == PhaseKind::Adjustment),
        Heading::Removals => ("Removals:", phase.kind() != PhaseKind::Movement),
    };
    if !is_due && !read.is_chatter() {
        let message = format!("its heading is for another phase than {phase}");
        let suggestion = "send it when its phase comes, or put `Orders:` above it";
        read.set_aside(mark, &message, suggestion);
    }
}
