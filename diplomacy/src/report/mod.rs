//! What came of a phase, for people and for programs. All of it is derived from the events.

mod attendance;
mod brief;
mod chronicle;
mod display;
pub(crate) mod explanation;
mod fog_reasons;
mod memory;
mod public;
mod read_order;
mod reasons;
mod ruling;
mod sighting;

use std::collections::BTreeMap;

use boardjudge_kernel::{Diagnostic, Notation, Seat};

use self::attendance::Attendance;
pub use self::chronicle::{Chronicle, Narration};
pub(crate) use self::display::summary;
pub use self::explanation::Chain;
pub(crate) use self::public::public_orders;
pub(crate) use self::read_order::{Author, Intent, ReadOrder};
use self::reasons::Facts;
pub use self::ruling::{Ruling, Tag};
pub(crate) use self::sighting::show_events;
use crate::{Event, Judge, Orders, Position, Province, Record, Variant};

/// A phase that has been judged. Its [`Display`](std::fmt::Display) is ready for posting, and ends
/// with the new position in the form that opens a [`Sheet`](crate::Sheet).
#[derive(Clone, Debug)]
pub struct Report {
    variant: Variant,
    before: Position,
    after: Position,
    events: Vec<Event>,
    /// How many of those belong to the judged phase. The rest are of the idle phases after it.
    own_event_count: usize,
    rulings: Vec<Ruling>,
    /// The orders that were given, as they were read. Their rulings come first, in the same sequence.
    given: Vec<ReadOrder>,
    attendance: Attendance,
}

impl Report {
    /// Judges one phase by itself, with no game around it.
    pub fn judge(variant: &Variant, position: Position, orders: &Orders) -> Report {
        let given = ReadOrder::all_typed(variant, &position, orders);
        Report::judge_read_orders(variant, position, given)
    }

    pub(crate) fn judge_read_orders(
        variant: &Variant,
        before: Position,
        mut given: Vec<ReadOrder>,
    ) -> Report {
        let mut orders = Orders::new();
        for power in variant.powers() {
            let own = given.iter().filter_map(ReadOrder::order).filter(|order| order.0 == power);
            orders.submit(power, own.map(|(_, order)| order));
        }
        let mut judge = Judge::new(variant);
        let mut after = before.clone();
        let mut events = Vec::new();
        let verdicts = judge.play(&mut after, &orders, &mut events);

        // Each order was legal by itself, but some may be one too many.
        let refused = verdicts.refused();
        let mut counts = [0; Seat::LIMIT];
        for read in &mut given {
            let Some((power, _)) = read.order() else { continue };
            let place = (power, counts[power.index()]);
            let found = refused.binary_search_by_key(&place, |order| (order.seat, order.index));
            if let Ok(found) = found {
                read.refuse(variant, &before, refused[found].refusal);
            }
            counts[power.index()] += 1;
        }
        let own_event_count = events.len();
        judge.skip_idle(&mut after, &mut events);
        Report::new(variant, [before, after], events, own_event_count, given)
    }

    /// The report on a step of a record; `None` unless that was a phase of orders. It shows only the
    /// [orders that may be reported](boardjudge_kernel::Record::reported_orders). Under fog it is a
    /// spectator's, unless `record` is a power's or the game master's [view](boardjudge_kernel::Record::view).
    pub fn of(record: &Record, step: usize) -> Option<Report> {
        if let Some(view) = record.view_for_reports() {
            return Report::of(&view, step);
        }
        let variant = record.rules();
        let position = record.state_at(step);
        let mut given = Vec::new();
        for (power, lines) in record.reported_orders(step)? {
            for line in &lines {
                given.push(ReadOrder::from_submitted(variant, position, power, line));
            }
        }
        Some(Report::of_step(record, step, given))
    }

    /// The report on a record's last step, which was judged with some pending orders and then `given`.
    pub(crate) fn of_last_step(record: &Record, mut given: Vec<ReadOrder>) -> Report {
        let variant = record.rules();
        let step = record.step(record.len() - 1).expect("a step has been judged");
        let mut all = Vec::new();
        for (&power, lines) in step.orders().expect("it is one of orders") {
            let is_own = |given: &&mut ReadOrder| {
                given.reading.power == Some(power) && given.intent != Intent::Talk
            };
            let own: Vec<_> = given.iter_mut().filter(is_own).collect();
            let (ahead, lines): (Vec<_>, Vec<_>) = lines
                .iter()
                .filter(|line| !line.is_talk())
                .cloned()
                .partition(|line| line.was_sent_ahead());
            let (earlier, new) = lines.split_at(lines.len().saturating_sub(own.len()));
            for line in variant.public_orders(step.before(), power, &[earlier, &ahead].concat()) {
                all.push(ReadOrder::from_submitted(variant, step.before(), power, &line));
            }
            for (index, read) in own.into_iter().enumerate() {
                // Past the limit on a power's orders, the last line's verdict goes for all.
                let line = new.get(index).or(new.last());
                if let Some(line) = line.filter(|_| read.order().is_some()) {
                    read.take_verdict(line);
                }
            }
        }
        all.append(&mut given);
        Report::of_step(record, record.len() - 1, all)
    }

    fn of_step(record: &Record, index: usize, given: Vec<ReadOrder>) -> Report {
        let step = record.step(index).expect("it has been played");
        let positions = [step.before().clone(), step.result().clone()];
        let events = step.events().events().copied().collect();
        let report = Report::new(record.rules(), positions, events, step.own_event_count(), given);
        Report { attendance: Attendance::of_step(record, index), ..report }
    }

    fn new(
        variant: &Variant,
        [mut before, after]: [Position; 2],
        events: Vec<Event>,
        own_event_count: usize,
        given: Vec<ReadOrder>,
    ) -> Report {
        if before.viewers().is_some() {
            sighting::add_ordered_units(&mut before, &events[..own_event_count]);
        }
        let facts = Facts::new(variant, &before, &events[..own_event_count]);
        let rulings = ruling::rulings(&facts, &given);
        let variant = variant.clone();
        let attendance = Attendance::of_orders(&before, &given);
        Report { variant, before, after, events, own_event_count, rulings, given, attendance }
    }

    /// The same report with only what everybody may see of the given text: the orders that were
    /// followed, and each order that could not be followed and so left its unit without one.
    #[must_use]
    pub fn for_everybody(self) -> Report {
        let Report { variant, before, after, events, own_event_count, given, attendance, .. } =
            self;
        let mut public = Vec::new();
        for power in variant.powers() {
            let own = given.iter().filter(|read| read.reading.power == Some(power));
            let lines: Vec<_> = own.map(|read| read.to_submitted().1).collect();
            for line in variant.public_orders(&before, power, &lines) {
                public.push(ReadOrder::from_submitted(&variant, &before, power, &line));
            }
        }
        let report = Report::new(&variant, [before, after], events, own_event_count, public);
        Report { attendance, ..report }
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

    /// The chain of each unit whose order was judged, by where it began the phase. This is several
    /// times as fast as asking [`explain`](Report::explain) and [`causes`](Report::causes) about each.
    pub fn chains(&self) -> BTreeMap<Province, Chain> {
        explanation::chains(self)
    }

    /// The variant that was played.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The position in which the orders were given. Seen through fog, it also has the units whose
    /// orders came into sight.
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

    fn facts(&self) -> Facts<'_> {
        Facts::new(&self.variant, &self.before, self.own_events())
    }

    /// The events of the judged phase itself.
    pub(crate) fn own_events(&self) -> &[Event] {
        &self.events[..self.own_event_count]
    }

    /// The units to which their own power gave an order that could not be followed.
    #[cfg(feature = "pictures")]
    pub(crate) fn refused_units(&self) -> impl Iterator<Item = Province> {
        self.given.iter().filter_map(|ReadOrder { reading, .. }| {
            let at = reading.subject?;
            let (owner, _) = self.before.unit_to_order(at)?;
            (reading.order.is_err() && reading.power == Some(owner)).then_some(at)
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
        display::trace(self.variant.map(), &self.events)
    }
}
