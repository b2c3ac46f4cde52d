//! From a file to a record. Each step is judged again on the way.

use std::collections::{HashMap, HashSet};
use std::{fmt::Display, sync::Arc};

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    FORMATS, GameFile, LaterEntries, LaterEntry, OrderEntries, OrderEntry, SIZE_LIMIT, StepEntry,
    TALK, json, variant,
};
use crate::record::{FileError, Input, Step, branch::Branch, player_name};
use crate::submitted::LaterBySeat;
use crate::text::excerpt;
use crate::{
    Diagnostic, DiagnosticKind, LaterOrder, Notation, OrdersBySeat, Record, Seat, Seats, Span,
    SubmittedOrder,
};

/// The [game](Notation::GAME) that a file holds.
pub fn game_of(text: &str) -> Result<String, FileError> {
    #[derive(Deserialize)]
    #[serde(expecting = "a boardjudge game file")]
    struct Header {
        boardjudge: u32,
        game: String,
    }
    let Header { boardjudge: format, game } = parse(text)?;
    if FORMATS.contains(&format) { Ok(game) } else { Err(FileError::OtherFormat(format)) }
}

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, FileError> {
    if text.len() > SIZE_LIMIT {
        return Err(FileError::TooLarge);
    }
    serde_json::from_str(text).map_err(|error| {
        // serde_json does not say what its limit is.
        let cause = error.to_string().replace("recursion limit", "the limit of 128 on nesting is");
        FileError::Malformed(cause)
    })
}

fn impossible(place: impl Display, cause: impl Display) -> FileError {
    FileError::Impossible { place: place.to_string(), cause: cause.to_string() }
}

impl<R: Notation> Record<R> {
    /// Reads a game file, and judges each step again. Where that does not give the recorded result,
    /// the record stands, and the step is among the [`upheld`](Record::upheld).
    pub fn from_json(text: &str) -> Result<Self, FileError> {
        let file = GameFile::parse(text);
        // A file of another format or game may have any shape, so its header says best what is wrong.
        if !file
            .as_ref()
            .is_ok_and(|file| FORMATS.contains(&file.boardjudge) && file.game == R::GAME)
        {
            let found = game_of(text)?;
            if found != R::GAME {
                return Err(FileError::OtherGame { found, expected: R::GAME });
            }
        }
        let file = file?;
        let rules = read_rules::<R>(&file)?;
        let start =
            read_position(&rules, &file.start).map_err(|cause| impossible("`start`", cause))?;
        let mut record = Record::starting_from(&rules, start);
        record.start_as_read = Some(Arc::new(file.start.clone()));

        for (seat, name) in file.players.iter() {
            let seat = record.read_seat(seat).map_err(|cause| impossible("`players`", cause))?;
            record.name_player(seat, Some(name)).map_err(|cause| impossible("`players`", cause))?;
        }

        let mut position = file.start;
        let forks: HashSet<_> = file.cut_off.iter().map(|branch| branch.after_step).collect();
        let mut positions_at_forks = HashMap::from([(0, position.clone())]);
        for entry in file.steps {
            record.read_step(&mut position, entry)?;
            if forks.contains(&record.len()) {
                positions_at_forks.insert(record.len(), position.clone());
            }
        }
        for entry in file.cut_off {
            let Some(mut position) = positions_at_forks.get(&entry.after_step).cloned() else {
                let cause = format!("the game has no step {}", entry.after_step);
                return Err(impossible("`cut_off`", cause));
            };
            let mut branch = Record::starting_from(&rules, R::State::clone(&record.start));
            branch.steps = record.steps.clone();
            branch.steps.truncate(entry.after_step);
            for step in entry.steps {
                let read = branch.read_step(&mut position, step);
                read.map_err(|cause| impossible("`cut_off`", cause))?;
            }
            let pending = branch.read_pending(&entry.pending)?;
            let later = branch.read_later(&entry.later);
            let later = later.map_err(|cause| impossible("`cut_off`", cause))?;
            let steps = branch.steps;
            record.branches_mut().push(Branch { reason: entry.reason, steps, pending, later });
        }
        record.pending = record.read_pending(&file.pending)?;
        record.later =
            record.read_later(&file.later).map_err(|cause| impossible("`later`", cause))?;
        record.metadata = Arc::new(file.metadata);
        record.limit = file.limit;
        record.messages = Arc::new(file.messages);
        Ok(record)
    }

    /// Plays a recorded step, and then makes sure that the state is the recorded one.
    fn read_step(&mut self, position: &mut Value, entry: StepEntry) -> Result<(), FileError> {
        let number = self.len() + 1;
        let at_step =
            |cause| impossible(format!("step {number} ({})", &*excerpt(&entry.phase)), cause);
        json::patch(position, &entry.result);
        let recorded = read_position(self.rules(), position).map_err(at_step)?;
        let input = self.read_input(&entry, &recorded).map_err(at_step)?;

        let judged = self.judge_input(input);
        let is_same = judged.as_ref().is_ok_and(|step| *step.after == recorded);
        let mut step = match judged {
            Ok(step) => step,
            Err(_) => {
                let input = self.read_input(&entry, &recorded).map_err(at_step)?;
                Step::unjudged(self.shared_state().clone(), input)
            }
        };
        if !is_same {
            self.judges.lend(|judge| step.uphold(judge, recorded));
        }
        step.later = self.read_later(&entry.later).map_err(at_step)?;
        step.as_read = Some(Arc::new(entry));
        self.steps.push(Arc::new(step));
        Ok(())
    }

    fn read_input(&self, entry: &StepEntry, result: &R::State) -> Result<Input<R>, String> {
        let StepEntry { orders, chance, resigns, taken_over, edit, ends, .. } = entry;
        Ok(match (orders, chance, resigns, taken_over, edit, ends) {
            (Some(orders), None, None, None, None, None) => {
                Input::Orders(self.read_orders(orders)?)
            }
            (None, Some(text), None, None, None, None) => match self.rules().parse_chance(text) {
                Some(chance) => Input::Chance(chance),
                None => Input::UnknownChance(text.clone()),
            },
            (None, None, Some(name), None, None, None) => {
                Input::Resignation { seat: self.read_seat(name)?, reason: entry.reason.clone() }
            }
            (None, None, None, Some(seat), None, None) => {
                let seat = self.read_seat(seat)?;
                self.check_is_role(seat).map_err(|error| error.to_string())?;
                let name = entry.player.as_deref().map(player_name).transpose();
                Input::Replacement { seat, name: name.map_err(|error| error.to_string())? }
            }
            (None, None, None, None, Some(changes), None) => {
                Input::Edit { changes: changes.clone(), state: Arc::new(result.clone()) }
            }
            (None, None, None, None, None, Some((by, names))) => {
                let winners: Result<Seats, _> =
                    names.iter().map(|name| self.read_seat(name)).collect();
                Input::Agreement { by: *by, winners: winners? }
            }
            _ => {
                let keys = "`orders`, `chance`, `resigns`, `taken_over`, `edit` and `ends`";
                return Err(format!("a step needs exactly one of {keys}"));
            }
        })
    }

    fn read_pending(&mut self, entries: &OrderEntries) -> Result<OrdersBySeat<R>, FileError> {
        let mut pending =
            self.read_orders(entries).map_err(|cause| impossible("`pending`", cause))?;
        for (&seat, lines) in pending.iter_mut() {
            self.validate(seat, lines);
        }
        Ok(pending)
    }

    fn read_orders(&self, entries: &OrderEntries) -> Result<OrdersBySeat<R>, String> {
        let mut orders = OrdersBySeat::new();
        for (name, entries) in entries.iter() {
            let seat = self.read_seat(name)?;
            let lines = orders.get_or_default(seat);
            for entry in entries {
                lines.append(&mut self.read_order(seat, entry));
            }
        }
        Ok(orders)
    }

    /// One line, unless the entry was written by hand in free text that holds several.
    fn read_order(&self, seat: Seat, entry: &OrderEntry) -> Vec<SubmittedOrder<R>> {
        let (typed, standard, refused) = match entry {
            OrderEntry::Standard(text) => (text, Some(text), None),
            OrderEntry::Annotated { typed, order, refused } => {
                (typed, order.as_ref(), refused.as_ref())
            }
        };
        let span = Span::whole(typed);
        let order = standard.and_then(|text| self.rules().parse_order(self.state(), seat, text));
        let reading = match (order, refused) {
            (Some(order), _) => Ok(order),
            (None, Some(why)) if why == TALK => return vec![SubmittedOrder::talk(typed, span)],
            (None, Some(why)) => {
                Err(Diagnostic::new(DiagnosticKind::Illegal, span, why, "it is left out"))
            }
            (None, None) => {
                return SubmittedOrder::read_all(self.rules(), self.state(), seat, typed);
            }
        };
        vec![SubmittedOrder::new(typed, span, reading)]
    }

    fn read_later(&self, entries: &LaterEntries) -> Result<LaterBySeat<R>, String> {
        let rules = self.rules();
        let mut later = LaterBySeat::new();
        for (name, entries) in entries.iter() {
            let seat = self.read_seat(name)?;
            let read_choice = |text: &String| {
                let order = rules.parse_order(self.state(), seat, text);
                order.ok_or_else(|| format!("{:?} is no order", excerpt(text)))
            };
            for LaterEntry { phase, typed, choices } in entries {
                let no_phase = || format!("{:?} is no phase", excerpt(phase));
                later.get_or_default(seat).push(LaterOrder {
                    text: typed.clone(),
                    span: Span::whole(typed),
                    phase: rules.parse_phase(phase).ok_or_else(no_phase)?,
                    choices: choices.iter().map(read_choice).collect::<Result<_, _>>()?,
                });
            }
        }
        Ok(later)
    }

    fn read_seat(&self, name: &str) -> Result<Seat, String> {
        let seat = self.rules().find_seat(name);
        seat.ok_or_else(|| format!("no player is called {:?}", excerpt(name)))
    }
}

fn read_rules<R: Notation>(file: &GameFile) -> Result<R, FileError> {
    let texts = variant::texts(&file.variant_files);
    let options =
        R::Options::deserialize(&file.rules).map_err(|cause| impossible("`rules`", cause))?;
    let mut rules =
        R::restore(&texts, options).map_err(|cause| impossible("the stored variant", cause))?;
    if let Some(lines) = &file.variant_map {
        rules.hold_map(Some(&lines.join("\n")));
        if rules.held_map().is_none() {
            return Err(impossible("`variant_map`", "this game is not drawn on maps"));
        }
    }
    Ok(rules)
}

fn read_position<R: Notation>(rules: &R, position: &Value) -> Result<R::State, String> {
    let setup = R::Setup::deserialize(position).map_err(|error| error.to_string())?;
    rules.read_state(&setup).map_err(|error| error.to_string())
}
