//! What came of a phase, for people and for programs. All of it is derived from the events.

mod chronicle;
mod display;
pub(crate) mod explanation;
mod principles;
mod public;
mod reasons;
mod ruling;
mod submission;
mod trace;

use boardjudge_kernel::record::Written;
use boardjudge_kernel::{Diagnostic, Refused};

pub use self::chronicle::Chronicle;
pub(crate) use self::public::public_orders;
use self::reasons::Facts;
pub use self::ruling::{Ruling, Tag};
pub(crate) use self::submission::{Author, Submission};
use crate::{Event, Game, Position, Power, Province, Record, Refusal, Variant};

/// A phase that has been judged. Its [`Display`](std::fmt::Display) is ready for posting, and ends
/// with the new position in the form that opens a [`Sheet`](crate::Sheet).
#[derive(Clone, Debug)]
pub struct Report {
    variant: Variant,
    before: Position,
    after: Position,
    events: Vec<Event>,
    /// Where the events of the idle phases begin.
    first_later: usize,
    rulings: Vec<Ruling>,
    /// For each order that was given: where its unit is, as far as it could be read.
    subjects: Vec<Option<Province>>,
}

impl Report {
    /// `refused` is what validation turned down among the submissions that were legal one by one.
    /// The events are those of the judged phase, and of the idle ones after it.
    pub(crate) fn new(
        variant: &Variant,
        before: Position,
        after: Position,
        [mut events, later_events]: [Vec<Event>; 2],
        mut submissions: Vec<Submission>,
        refused: &[Refused<Refusal>],
    ) -> Report {
        Submission::mark_refused(variant, &before, &mut submissions, refused);
        let facts = Facts::new(variant, &before, &events);
        let subjects = submissions.iter().map(|submission| submission.reading.subject).collect();
        let rulings = ruling::rulings(&facts, submissions);
        let first_later = events.len();
        events.extend(later_events);
        Report { first_later, variant: variant.clone(), before, after, events, rulings, subjects }
    }

    /// The report on a step of a record; `None` unless that was a phase of orders. It shows only the
    /// [orders that may be reported](boardjudge_kernel::Record::reported_orders).
    pub fn of(record: &Record, step: usize) -> Option<Report> {
        let orders = record.reported_orders(step)?;
        Some(Report::of_written(record.rules(), record.state_at(step), &orders))
    }

    /// The same report with only what everybody may see of the given text: the orders that were
    /// followed, and each order that could not be followed and so left its unit without one.
    #[must_use]
    pub fn for_everybody(&self) -> Report {
        let variant = &self.variant;
        let mut orders = Vec::new();
        for power in variant.powers() {
            let code = variant.power_code(power);
            let own = self.rulings.iter().filter(|ruling| ruling.power == code);
            let lines: Vec<_> = own.filter_map(Ruling::as_written).collect();
            orders.push((power, public_orders(variant, &self.before, power, &lines)));
        }
        Report::of_written(variant, &self.before, &orders)
    }

    fn of_written(
        variant: &Variant,
        position: &Position,
        orders: &[(Power, Vec<Written>)],
    ) -> Report {
        let submissions = orders.iter().flat_map(|(power, lines)| {
            lines.iter().map(|line| Submission::written(variant, position, *power, line))
        });
        Game::starting_from(variant, position.clone()).judge(submissions.collect())
    }

    /// Why each order came out as it did, as chains of causes with their strengths and rules. With
    /// a `unit`, only the chain of the one that began the phase there.
    pub fn explain(&self, unit: Option<Province>) -> String {
        explanation::explain(self, None, unit.map(explanation::Subject::Place)).unwrap_or_default()
    }

    /// Where the units of that chain began the phase, that one first.
    pub fn causes(&self, unit: Province) -> Vec<Province> {
        explanation::units(self, unit)
    }

    /// The variant that was played.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The position in which the orders were given.
    pub fn before(&self) -> &Position {
        &self.before
    }

    /// The next position that is not idle.
    pub fn after(&self) -> &Position {
        &self.after
    }

    /// All that happened between the two.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The events of the judged phase itself.
    pub(crate) fn own_events(&self) -> &[Event] {
        &self.events[..self.first_later]
    }

    /// The units to which their own power gave an order that could not be followed.
    #[cfg(feature = "pictures")]
    pub(crate) fn refused_units(&self) -> impl Iterator<Item = Province> {
        self.rulings.iter().zip(&self.subjects).filter_map(|(ruling, &at)| {
            let (power, _) = self.before.dislodged_from(at?).or(self.before.occupant(at?))?;
            at.filter(|_| ruling.order.is_none() && ruling.power == self.variant.power_code(power))
        })
    }

    /// A ruling for each order in the sequence given, then one for each default, by province.
    pub fn rulings(&self) -> &[Ruling] {
        &self.rulings
    }

    /// The place and cause of each order that could not be followed.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.rulings.iter().filter_map(|ruling| ruling.diagnostic.as_ref())
    }

    /// The reasoning of the [reference resolver](crate::Resolver::Reference) as indented lines, if
    /// it was that one which judged the phase.
    pub fn trace(&self) -> Vec<String> {
        trace::lines(self.variant.map(), &self.events)
    }
}
