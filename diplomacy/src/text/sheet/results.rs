//! The results that another judge has posted, judged again.

use std::collections::BTreeMap;

use boardjudge_kernel::{Diagnostic, Span};

use super::orders::{Given, Reader};
use super::position::{self, Sources};
use super::verdicts::{self, Difference};
use super::{SheetError, closing_lists, phases, read_document};
use crate::report::{Author, Intent};
use crate::text::document::{Document, Item, Section, Standing};
use crate::{Game, Phase, PhaseKind, Refusal, Rulebook, Variant};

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
/// assert_eq!(results.differences[0].subject, "A PAR - BUR");
/// # Ok::<(), boardjudge_diplomacy::SheetError>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct PostedResults {
    /// The game that they make. If they do not begin at the variant's start, its units are those of the
    /// first phase's orders.
    pub game: Game,
    /// Whether they show all the units. Retreats and adjustments by themselves do not, and are
    /// checked only against the map and each other.
    pub shows_board: bool,
    /// How many orders were compared.
    pub orders: usize,
    /// Where the posted verdicts, retreats and owners are not ours.
    pub differences: Vec<Difference>,
    /// The orders that we could not follow.
    pub faults: Vec<Diagnostic>,
    /// Whether it is known who owns the centres, and so which builds and removals are due.
    knows_centres: bool,
}

impl PostedResults {
    /// Judges every phase again. Fails if the text has no title or no order, or if a phase is missing.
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
        let unusable = |message| {
            SheetError::at(Span::whole(""), message, "paste the results with their titles")
        };
        if document.titles.is_empty() {
            return Err(unusable("the text names no phase"));
        }
        let mut by_phase: BTreeMap<Phase, Posted> = BTreeMap::new();
        for item in &document.items {
            let posted = by_phase.entry(phases::of_item(variant, item, start)).or_default();
            if item.standing == Standing::Order {
                posted.orders.push(item);
            } else if matches!(item.standing, Standing::Closing(_)) {
                posted.lists.push(item);
            }
        }
        by_phase.retain(|_, posted| !posted.orders.is_empty());
        let (&first, posted) =
            by_phase.first_key_value().ok_or_else(|| unusable("there is no order in this text"))?;
        let mut results = PostedResults::at_start(variant, document, first, &posted.orders)?;
        for (&phase, posted) in &by_phase {
            results.go_on_to(phase, posted.orders[0])?;
            // We leave out a phase in which nobody has a choice.
            if results.game.phase() == phase {
                results.play(posted)?;
            }
        }
        Ok(results)
    }

    fn at_start(
        variant: &Variant,
        document: &Document,
        phase: Phase,
        orders: &[&Item],
    ) -> Result<PostedResults, SheetError> {
        let lists = |section| {
            document.sections.iter().any(|it| it.section == section && !it.follows_orders)
        };
        let start = variant.start().phase();
        let is_known = lists(Section::Units) || phase == start;
        let place = place_of(orders[0]);
        let position = if is_known || phase.kind() != PhaseKind::Adjustment {
            let sources = Sources { lists_below: false, orders: (!is_known).then_some(orders) };
            position::read(variant, document, (phase, place), sources)?
        } else {
            position::of_adjustments(variant, phase, orders)
                .map_err(|error| SheetError(vec![error.at(place)]))?
        };
        let shows_board = is_known || phase.kind() == PhaseKind::Movement;
        let items: Vec<_> = document.items.iter().collect();
        let knows_centres = lists(Section::Centres)
            || (phase.year() == start.year() && phase.kind() == PhaseKind::Movement)
            || (shows_board && !closing_lists::owners(variant, &items).is_empty());
        Ok(PostedResults {
            game: Game::starting_from(variant, position),
            shows_board,
            orders: 0,
            differences: Vec::new(),
            faults: Vec::new(),
            knows_centres,
        })
    }

    /// Whether our board is surely the other judge's.
    fn is_in_step(&self) -> bool {
        self.shows_board && self.knows_centres && self.differences.is_empty()
    }

    /// Passes the phases before this one for which nothing was posted, if the other judge may have had none.
    fn go_on_to(&mut self, phase: Phase, first: &Item) -> Result<(), SheetError> {
        while self.game.phase() < phase {
            let missing = self.game.phase();
            let was_played = match missing.kind() {
                PhaseKind::Movement => true,
                PhaseKind::Retreat => self.differences.is_empty(),
                PhaseKind::Adjustment => self.is_in_step(),
            };
            if was_played {
                let [missing, phase] =
                    [missing, phase].map(|it| self.game.variant().phase_name(it));
                let message =
                    format!("the results of {missing} are missing before those of {phase}");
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

    fn play(&mut self, posted: &Posted) -> Result<(), SheetError> {
        let kind = self.game.phase().kind();
        let mut given = self.read(&posted.orders);
        // Moves show the whole board, so the game can go on from the other judge's.
        let misses_unit = given.now.iter().any(|read| {
            matches!(read.reading.refusal, Some(Refusal::NoUnit | Refusal::ForeignUnit))
        });
        if misses_unit && kind == PhaseKind::Movement && !self.is_in_step() {
            let board =
                position::of_orders(self.game.variant(), self.game.position(), &posted.orders);
            self.game.uphold(
                board.map_err(|error| SheetError(vec![error.at(place_of(posted.orders[0]))]))?,
            );
            given = self.read(&posted.orders);
        }
        let can_compare =
            kind != PhaseKind::Adjustment || self.knows_centres || self.game.is_empty();
        given.now.retain(|read| read.intent == Intent::Order);
        let lines: Vec<_> = given.now.iter().map(|read| read.span.line).collect();
        let report = self.game.judge_with(given)?;
        if can_compare {
            self.orders += lines.len();
            let rulings = report.rulings().iter().zip(lines);
            self.differences.extend(
                rulings.filter_map(|(ruling, line)| verdicts::on_order(&report, ruling, line)),
            );
            self.differences.extend(verdicts::on_lists(&report, &posted.lists, self.knows_centres));
            self.faults.extend(report.diagnostics().cloned());
        }
        Ok(())
    }

    fn read(&self, orders: &[&Item]) -> Given {
        let variant = self.game.variant();
        let position = self.game.position();
        let reader = Reader { variant, position, author: Author::Unnamed, keeps_later: false };
        reader.read(orders.iter().copied())
    }
}

/// What was posted for one phase.
#[derive(Default)]
struct Posted<'d> {
    orders: Vec<&'d Item>,
    lists: Vec<&'d Item>,
}

/// Where an order's title is, or else the order.
fn place_of(item: &Item) -> Span {
    item.title.map_or(item.span, |(_, span)| span)
}
