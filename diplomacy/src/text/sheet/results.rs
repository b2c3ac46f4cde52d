//! The results that another judge has posted, judged again.

use std::collections::BTreeMap;

use boardjudge_kernel::{Diagnostic, Span};

use super::orders::{Given, Reader};
use super::position::{self, Sources};
use super::verdicts::{Difference, differing};
use super::{SheetError, phases, read_document};
use crate::report::{Author, Intent};
use crate::text::document::{Document, Item, Section};
use crate::{Game, Phase, PhaseKind, Position, Refusal, Rulebook, Variant};

/// One or more phases as another judge posted them, in any sequence: results from njudge,
/// Realpolitik or jDip, or the order history of webDiplomacy or vDiplomacy.
///
/// ```
/// use boardjudge_diplomacy::{PostedResults, Variant};
///
/// let results = PostedResults::judge(&Variant::classical(), "
///     Movement results for Spring of 1901.
///     France: Army Paris -> Burgundy.
///     Germany: Army Munich -> Burgundy.  (*bounce*)
/// ")?;
/// assert_eq!(results.differences[0].ours.order.as_deref(), Some("A PAR - BUR"));
/// # Ok::<(), boardjudge_diplomacy::SheetError>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct PostedResults {
    /// The game that they make. If they do not begin at the variant's start, its units are those of the
    /// first phase's orders.
    pub game: Game,
    /// How many orders were compared.
    pub orders: usize,
    /// Those whose posted verdict is not ours.
    pub differences: Vec<Difference>,
    /// The orders that we could not follow.
    pub faults: Vec<Diagnostic>,
}

impl PostedResults {
    /// Judges every phase again. Fails if the text has no title or no order, or if a phase of moves is missing.
    pub fn judge(variant: &Variant, text: &str) -> Result<PostedResults, SheetError> {
        PostedResults::of(variant, &read_document(variant, text, None)?)
    }

    /// As [`judge`](PostedResults::judge), under the rulebook that gives the fewest differences. The
    /// variant's own wins a tie.
    pub fn best_fit(variant: &Variant, text: &str) -> Result<PostedResults, SheetError> {
        let document = read_document(variant, text, None)?;
        let mut best = PostedResults::of(variant, &document)?;
        for &rulebook in Rulebook::ALL.iter() {
            if !best.differences.is_empty()
                && let Ok(other) =
                    PostedResults::of(&variant.clone().with_rulebook(rulebook), &document)
                && other.differences.len() < best.differences.len()
            {
                best = other;
            }
        }
        Ok(best)
    }

    fn of(variant: &Variant, document: &Document) -> Result<PostedResults, SheetError> {
        let start = variant.start().phase();
        if document.titles.is_empty() {
            let suggestion = "results need a title such as Spring 1901";
            return Err(SheetError::at(Span::whole(""), "the text names no phase", suggestion));
        }
        let mut by_phase: BTreeMap<Phase, Vec<&Item>> = BTreeMap::new();
        for item in document.orders() {
            by_phase.entry(phases::of_item(variant, item, start)).or_default().push(item);
        }
        let Some((&first, items)) = by_phase.first_key_value() else {
            let suggestion = "paste the results with their titles";
            return Err(SheetError::at(
                Span::whole(""),
                "there is no order in this text",
                suggestion,
            ));
        };
        let game = Game::starting_from(variant, first_position(variant, document, first, items)?);
        let mut results =
            PostedResults { game, orders: 0, differences: Vec::new(), faults: Vec::new() };
        for (&phase, items) in &by_phase {
            results.go_on_to(phase, items[0])?;
            // We leave out a phase in which nobody has a choice.
            if results.game.phase() == phase {
                results.play(items)?;
            }
        }
        Ok(results)
    }

    /// Plays the retreats and winters before a phase, for which nothing was posted.
    fn go_on_to(&mut self, phase: Phase, first: &Item) -> Result<(), SheetError> {
        while self.game.phase() < phase {
            if self.game.phase().kind() == PhaseKind::Movement {
                let message = format!(
                    "the results of {} are missing before those of {phase}",
                    self.game.phase()
                );
                return Err(SheetError::at(
                    place_of(first),
                    message,
                    "add them, or begin after them",
                ));
            }
            self.game.judge()?;
        }
        Ok(())
    }

    fn play(&mut self, items: &[&Item]) -> Result<(), SheetError> {
        let mut given = self.read(items);
        // After a phase that we judge otherwise, the game goes on from the other judge's board.
        let misses_unit = given.now.iter().any(|read| {
            matches!(read.reading.refusal, Some(Refusal::NoUnit | Refusal::ForeignUnit))
        });
        if misses_unit
            && !self.differences.is_empty()
            && self.game.phase().kind() == PhaseKind::Movement
        {
            let posted = position::of_orders(self.game.variant(), self.game.position(), items);
            self.game
                .uphold(posted.map_err(|error| SheetError(vec![error.at(place_of(items[0]))]))?);
            given = self.read(items);
        }
        given.now.retain(|read| read.intent == Intent::Order);
        let lines: Vec<_> = given.now.iter().map(|read| read.span.line).collect();
        let report = self.game.judge_with(given)?;
        let phase = report.before().phase();
        for (ruling, line) in report.rulings().iter().zip(lines) {
            self.orders += 1;
            if let Some(posted) = differing(&report, ruling) {
                self.differences.push(Difference {
                    phase,
                    line,
                    posted: posted.to_owned(),
                    ours: ruling.clone(),
                });
            }
        }
        self.faults.extend(report.diagnostics().cloned());
        Ok(())
    }

    fn read(&self, items: &[&Item]) -> Given {
        let (variant, position) = (self.game.variant(), self.game.position());
        Reader { variant, position, author: Author::Unnamed, keeps_later: false }
            .read(items.iter().copied())
    }
}

fn first_position(
    variant: &Variant,
    document: &Document,
    phase: Phase,
    items: &[&Item],
) -> Result<Position, SheetError> {
    let lists_units =
        document.sections.iter().any(|it| it.section == Section::Units && !it.follows_orders);
    let is_known = lists_units || phase == variant.start().phase();
    if !is_known && phase.kind() != PhaseKind::Movement {
        let message = format!("the results of {phase} do not show the whole board");
        let suggestion = "put the results of the moves before them, or the position";
        return Err(SheetError::at(place_of(items[0]), message, suggestion));
    }
    let sources = Sources { lists_below: false, orders: (!is_known).then_some(items) };
    position::read(variant, document, (phase, place_of(items[0])), sources)
}

/// Where an order's title is, or else the order.
fn place_of(item: &Item) -> Span {
    item.title.map_or(item.span, |(_, span)| span)
}
