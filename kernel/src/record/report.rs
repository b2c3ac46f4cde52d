//! A record in words, and a game master's edits.

use std::{ops::Range, sync::Arc};

use super::{Difference, Input, Record, RecordError};
use crate::text::{excerpt, listing, sentence};
use crate::{Reporting, Seat, SubmittedOrder, Turn};

impl<R: Reporting> Record<R> {
    /// Changes the position, as a step that can be undone. `docs/games.md` has each game's changes.
    pub fn edit(&mut self, changes: &[&str]) -> Result<(), RecordError> {
        // An agreement stands only as the last step, so nothing may follow it.
        if self.agreement().is_some() {
            self.check_running()?;
        }
        let state =
            self.rules().edited(self.state(), changes).map_err(RecordError::ImpossibleEdit)?;
        let changes = changes.iter().map(|&change| change.to_owned()).collect();
        self.play(Input::Edit { changes, state: Arc::new(state) })?;
        self.review_pending();
        self.choose_later_orders();
        Ok(())
    }

    /// [Advice](Reporting::advice) on a seat's pending orders.
    pub fn advice(&self, seat: Seat) -> Vec<String> {
        match self.turn() {
            Turn::Seats(seats) if seats.contains(seat) => {
                self.rules().advice(self.state(), seat, &self.pending_orders(seat))
            }
            _ => Vec::new(),
        }
    }

    /// The score of each of the [known seats](Record::known_seats) at the start, and after each year
    /// or turn.
    pub fn scores(&self) -> Vec<(u32, Vec<f64>)> {
        let rules = self.rules();
        let mut rows: Vec<(u32, Vec<f64>)> = Vec::new();
        for step in 0..=self.len() {
            let state = self.state_at(step);
            let period = rules.completed(state);
            let is_edited =
                self.step(step).is_some_and(|step| matches!(step.input, Input::Edit { .. }));
            if !is_edited && rows.last().is_none_or(|(last, _)| *last != period) {
                let scores = self.known_seats().iter().map(|seat| rules.score(state, seat));
                rows.push((period, scores.collect()));
            }
        }
        rows
    }

    /// A step's input in a few words.
    pub fn describe(&self, index: usize) -> String {
        if let Some(view) = self.view_for_reports() {
            return view.describe(index);
        }
        let Some(step) = self.step(index) else { return "not yet played".into() };
        match &step.input {
            Input::Orders(_) => self.describe_orders(index),
            Input::Chance(chance) => excerpt(&self.rules().write_chance(chance)).to_string(),
            Input::UnknownChance(text) => excerpt(text).to_string(),
            Input::Resignation { seat, .. } => format!("{} resigns", self.short_name(*seat)),
            Input::Replacement { seat, name } => {
                let name = excerpt(name.as_deref().unwrap_or("a new player"));
                format!("{} takes over {}", &*name, self.short_name(*seat))
            }
            Input::Agreement { winners, .. } => {
                let names = winners.iter().map(|seat| self.short_name(seat));
                format!("the game is ended in favour of {}", listing(names, "and"))
            }
            Input::Edit { .. } if self.seen_by().is_some() => "the position is edited".into(),
            Input::Edit { changes, .. } if changes.is_empty() => "the position is replaced".into(),
            Input::Edit { changes, .. } => {
                let changes: Vec<_> =
                    changes.iter().map(|text| excerpt(text).to_string()).collect();
                format!("edit: {}", changes.join("; "))
            }
        }
    }

    fn describe_orders(&self, step: usize) -> String {
        let mut orders = self.reported_orders(step).unwrap_or_default();
        orders.retain(|_, lines| !lines.is_empty());
        let Some((&seat, lines)) = orders.iter().next() else {
            return if self.seen_by().is_some() { "no orders in sight" } else { "no orders" }
                .into();
        };
        if let [SubmittedOrder { order: Some(order), .. }] = &lines[..]
            && orders.len() == 1
        {
            let words = self.rules().write_order(order);
            return format!("{}: {}", self.short_name(seat), &*excerpt(&words));
        }
        format!("orders of {}", listing(orders.keys().map(|&seat| self.short_name(seat)), "and"))
    }

    fn short_name(&self, seat: Seat) -> String {
        excerpt(&self.rules().seat_name(seat)).to_string()
    }

    /// What happened in some steps, ready for posting.
    pub fn report(&self, steps: Range<usize>) -> String {
        if let Some(view) = self.view_for_reports() {
            return view.report(steps);
        }
        self.report_with(steps, &|step| R::report(self, step))
    }

    /// The same in [short](Reporting::brief_report), with the scores first.
    pub fn brief_report(&self, steps: Range<usize>) -> String {
        if let Some(view) = self.view_for_reports() {
            return view.brief_report(steps);
        }
        R::brief_report(self, steps.start.min(self.len())..steps.end.min(self.len()))
    }

    /// A line with each seat's score after some steps, and how much they changed it.
    pub fn describe_scores(&self, steps: Range<usize>) -> String {
        if let Some(view) = self.view_for_reports() {
            return view.describe_scores(steps);
        }
        let rules = self.rules();
        let mut scores = Vec::new();
        for seat in self.known_seats().iter() {
            let score = rules.score(self.state_at(steps.end), seat);
            let gain = score - rules.score(self.state_at(steps.start), seat);
            let gain = if gain == 0.0 { String::new() } else { format!(" ({gain:+})") };
            scores.push(format!("{} {score}{gain}", self.short_name(seat)));
        }
        if scores.is_empty() {
            scores.push("hidden by fog of war".to_owned());
        }
        sentence(&format!("{}: {}", R::SCORE, scores.join(", "))) + "\n"
    }

    /// As [`report`](Record::report), with `of_play` for the words on each step of orders or chance.
    pub fn report_with(&self, steps: Range<usize>, of_play: &dyn Fn(usize) -> String) -> String {
        let mut text = String::new();
        let mut has_paragraphs = false;
        for step in steps.start..steps.end.min(self.len()) {
            let mut report = if self.steps[step].is_play() {
                of_play(step)
            } else {
                format!("In {}, {}.\n", self.phase_at(step), self.describe(step))
            };
            if let Some(difference) = self.overruling(step) {
                let phase = self.phase_at(step);
                report += &format!(
                    "The record has another result for {phase}, which stands: {difference}.\n"
                );
            }
            // Once reports come in paragraphs, each is set off from the one before it.
            has_paragraphs |= report.contains("\n\n");
            if has_paragraphs && !text.is_empty() {
                text.push('\n');
            }
            text += &report;
        }
        text
    }

    /// For a step that is [upheld](Record::upheld): how the record's result differs from this
    /// release's, as a clause that names the units or sums.
    pub fn overruling(&self, step: usize) -> Option<String> {
        if let Some(view) = self.view_for_reports() {
            return view.overruling(step);
        }
        let step = self.step(step)?;
        let our_facts = self.rules().facts(step.overruled.as_ref()?);
        let difference = Difference::between(our_facts, self.rules().facts(&step.after));
        let ours = listing(difference.old, "and");
        let recorded = listing(difference.new, "and");
        Some(match (recorded.is_empty(), ours.is_empty()) {
            (true, true) if self.seen_by().is_some() => "it differs out of sight".into(),
            (true, true) => "it differs in what may be done next".into(),
            (false, true) => format!("it also has {recorded}"),
            (true, false) => format!("it does not have {ours}"),
            (false, false) => format!("it has {recorded}, and not {ours}"),
        })
    }

    /// Why something happened in the named phase, or else in the latest that has to do with `subject`.
    /// See [`Reporting::causes`].
    ///
    /// # Errors
    ///
    /// If there is no such phase or subject, or nothing to explain.
    pub fn explain(
        &self,
        phase: Option<&str>,
        subject: Option<&str>,
    ) -> Result<String, RecordError> {
        if let Some(view) = self.view_for_reports() {
            return view.explain(phase, subject);
        }
        for steps in self.step_groups(phase)? {
            let Some(mut text) = R::causes(self, steps.clone(), subject)? else { continue };
            for difference in steps.filter_map(|step| self.overruling(step)) {
                text += "\nThat is how this release judges it. ";
                text += &format!("The record has another result, which stands: {difference}.\n");
            }
            return Ok(text);
        }
        Err(RecordError::NothingToExplain {
            subject: subject.map(str::to_owned),
            phase: phase.map(str::to_owned),
        })
    }

    /// The judged steps of the named phase. With no name, it is each group of steps that
    /// [belong together](Reporting::belong_together), from the latest back.
    pub(super) fn step_groups(
        &self,
        phase: Option<&str>,
    ) -> Result<Vec<Range<usize>>, RecordError> {
        let mut groups: Vec<Range<usize>> = Vec::new();
        if let Some(name) = phase {
            let steps = self.find(name)?;
            groups.push(steps.start..steps.end.min(self.len()));
            return Ok(groups);
        }
        let rules = self.rules();
        let phase_of = |step| rules.phase(self.state_at(step));
        for step in (0..self.len()).rev() {
            match groups.last_mut() {
                Some(group) if rules.belong_together(&phase_of(step), &phase_of(step + 1)) => {
                    group.start = step;
                }
                _ => groups.push(step..step + 1),
            }
        }
        Ok(groups)
    }
}
