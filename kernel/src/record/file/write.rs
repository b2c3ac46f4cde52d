//! From a record to its file.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{
    BranchEntry, GameFile, LaterEntries, LaterEntry, OrderEntries, OrderEntry, StepEntry, TALK,
    json,
};
use crate::record::branch::shared_steps;
use crate::record::{Input, Step};
use crate::submitted::LaterBySeat;
use crate::{Notation, OrdersBySeat, Record};

/// Writes steps one after another.
#[derive(Clone)]
struct StepWriter<'a, R: Notation> {
    record: &'a Record<R>,
    /// What the results so far add up to. A file may spell a position otherwise than we would, and
    /// the next result must be a change to what the file has.
    position: Value,
    /// Whether every step so far is written as it was read, so that the next one can be too.
    is_as_read: bool,
}

impl<R: Notation> Record<R> {
    /// The text of the game file. What was read from a file is written as it was.
    pub fn to_json(&self) -> String {
        if self.seen_by().is_some() {
            return self.clone().without_seen_steps().to_json();
        }
        let rules = self.rules();
        let start = match &self.start_as_read {
            Some(start) => Value::clone(start),
            None => json!(rules.write_state(&self.start)),
        };
        let is_as_read = self.start_as_read.is_some();
        let mut writer = StepWriter { record: self, position: start.clone(), is_as_read };

        let fork_points: Vec<_> =
            self.branches.iter().map(|branch| shared_steps(&self.steps, &branch.steps)).collect();
        let mut writers_at_forks: HashMap<_, _> =
            fork_points.iter().map(|&step| (step, None)).collect();
        let mut steps = Vec::with_capacity(self.len());
        for index in 0..=self.len() {
            if let Some(kept) = writers_at_forks.get_mut(&index) {
                *kept = Some(writer.clone());
            }
            if let Some(step) = self.step(index) {
                steps.push(writer.write(step));
            }
        }
        let mut cut_off = Vec::new();
        for (branch, after_step) in self.branches.iter().zip(fork_points) {
            let mut writer = writers_at_forks[&after_step].clone().expect("the game has that step");
            if let Some(last_shared) = after_step.checked_sub(1) {
                writer.is_as_read &=
                    Arc::ptr_eq(&self.steps[last_shared], &branch.steps[last_shared]);
            }
            let own_steps = branch.steps.between(after_step, branch.steps.len());
            cut_off.push(BranchEntry {
                reason: branch.reason.clone(),
                after_step,
                steps: own_steps.map(|step| writer.write(step)).collect(),
                pending: order_entries(rules, &branch.pending),
                later: later_entries(rules, &branch.later),
            });
        }

        let (texts, options) = rules.store();
        let lines = |text: &str| text.split('\n').map(str::to_owned).collect();
        let players =
            self.first_players.iter().map(|(&seat, name)| (rules.seat_name(seat), name.clone()));
        let file = GameFile {
            boardjudge: rules.earliest_format(),
            game: R::GAME.to_owned(),
            variant: rules.variant_name().to_owned(),
            rules: json!(options),
            limit: self.limit,
            players: players.collect(),
            metadata: self.metadata().clone(),
            start,
            steps,
            pending: order_entries(rules, &self.pending),
            later: later_entries(rules, &self.later),
            messages: self.messages.to_vec(),
            cut_off,
            variant_files: texts.iter().map(|text| lines(text)).collect(),
            variant_map: rules.held_map().map(lines),
        };
        file.into_text()
    }
}

impl<R: Notation> StepWriter<'_, R> {
    fn write(&mut self, step: &Step<R>) -> StepEntry {
        if let Some(entry) = step.as_read.as_deref().filter(|_| self.is_as_read) {
            json::patch(&mut self.position, &entry.result);
            return entry.clone();
        }
        self.is_as_read = false;
        let rules = self.record.rules();
        let position = json!(rules.write_state(&step.after));
        let mut entry = StepEntry {
            phase: rules.write_phase(&rules.phase(&step.before)),
            later: later_entries(rules, &step.later),
            result: json::difference(&self.position, &position),
            ..StepEntry::default()
        };
        self.position = position;
        match &step.input {
            Input::Orders(orders) => entry.orders = Some(order_entries(rules, orders)),
            Input::Chance(chance) => entry.chance = Some(rules.write_chance(chance)),
            Input::UnknownChance(text) => entry.chance = Some(text.clone()),
            Input::Resignation { seat, reason } => {
                entry.resigns = Some(rules.seat_name(*seat));
                entry.reason.clone_from(reason);
            }
            Input::Replacement { seat, name } => {
                entry.taken_over = Some(rules.seat_name(*seat));
                entry.player.clone_from(name);
            }
            Input::Edit { changes, .. } => entry.edit = Some(changes.clone()),
            Input::Agreement { by, winners } => {
                entry.ends = Some((*by, self.record.names(*winners)));
            }
        }
        entry
    }
}

fn order_entries<R: Notation>(rules: &R, orders: &OrdersBySeat<R>) -> OrderEntries {
    let mut by_name = OrderEntries::default();
    for (&seat, lines) in orders {
        let mut entries = Vec::with_capacity(lines.len());
        for line in lines {
            let typed = line.text.clone();
            let order = line.order.as_ref().map(|order| rules.write_order(order));
            let refused = match &line.diagnostic {
                Some(diagnostic) => Some(diagnostic.message.clone()),
                None => line.is_talk().then(|| TALK.to_owned()),
            };
            entries.push(if refused.is_none() && order.as_ref() == Some(&typed) {
                OrderEntry::Standard(typed)
            } else {
                OrderEntry::Annotated { typed, order, refused }
            });
        }
        by_name.push(rules.seat_name(seat), entries);
    }
    by_name
}

fn later_entries<R: Notation>(rules: &R, later: &LaterBySeat<R>) -> LaterEntries {
    let mut by_name = LaterEntries::default();
    for (&seat, orders) in later {
        let entries = orders.iter().map(|order| LaterEntry {
            phase: rules.write_phase(&order.phase),
            typed: order.text.clone(),
            choices: order.choices.iter().map(|choice| rules.write_order(choice)).collect(),
        });
        by_name.push(rules.seat_name(seat), entries.collect());
    }
    by_name
}
