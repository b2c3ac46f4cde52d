//! Another judge's game as a record of ours.

use boardjudge_kernel::{Input, OrdersBySeat, Seats};
use serde::Deserialize;
use serde_json::Value;

use super::export::{EVERYBODY, VICTORY, is_named_by};
use super::replay::{ReplayError, given_orders};
use super::saved_game::{SavedGame, SavedPhase};
use crate::report::Author;
use crate::{Position, Power, Record, SubmittedOrder, Variant};

#[derive(Deserialize)]
struct Message {
    sender: String,
    recipient: String,
    message: String,
    #[serde(default)]
    time_sent: Value,
}

impl SavedGame<'_> {
    /// The game with its messages, to be explained, forked or played on. Where we would judge a phase
    /// differently the recorded result is [upheld](boardjudge_kernel::Record::upheld), and the orders of
    /// the last phase are pending.
    ///
    /// Fails as [`replay`](Self::replay) does, and if a message lacks a part.
    pub fn to_record(&self, variant: &Variant) -> Result<Record, ReplayError> {
        let phases = self.played_phases();
        let first = phases.first().ok_or(ReplayError::Empty)?;
        let last = phases.last().ok_or(ReplayError::Empty)?;
        let end = self.phases.last().ok_or(ReplayError::Empty)?;
        let first_phase = match first.phase()? {
            Some(phase) => phase,
            // The game was ended before anything was judged.
            None if phases.len() == 1 => variant.start().phase(),
            None => return Err(ReplayError::PlayAfterEnd),
        };
        let start = first.position(variant, first_phase, None).map_err(ReplayError::Start)?;
        let mut record = Record::starting_from(variant, start);
        let mut kept = Ok(());
        self.replay_watching(variant, |before, saved, after, differs| {
            if kept.is_ok() {
                kept = keep_messages(&mut record, saved);
            }
            // A record passes over idle phases, but for those after a win.
            if record.state().phase() == before.phase() {
                play(&mut record, orders(variant, before, saved));
            }
            let is_last_judged = std::ptr::eq(saved, &phases[phases.len() - 2]);
            while !differs
                && record.state().phase() < after.phase()
                && !(is_last_judged && record.end().is_some())
            {
                play(&mut record, OrdersBySeat::new());
            }
            if differs {
                record.uphold(after.clone());
            }
        })?;
        kept?;
        for unjudged in &self.phases[phases.len() - 1..] {
            keep_messages(&mut record, unjudged)?;
        }

        for (power, lines) in orders(variant, record.state(), last) {
            if last.phase()? == Some(record.state().phase()) {
                let texts: Vec<_> = lines.into_iter().map(|line| line.text).collect();
                // A game that is over takes no orders.
                _ = record.submit(power, &texts.join("\n"));
            }
        }
        if let Some(names) = end.state.note.as_ref().and_then(|note| note.strip_prefix(VICTORY)) {
            let is_named = |&power: &Power| {
                names.split(',').any(|name| is_named_by(variant, power, name.trim()))
            };
            // After a solo there is nothing left to agree.
            _ = record.agree(variant.players().iter().filter(is_named).collect::<Seats>());
        }
        if let Some(id) = &self.id {
            record.metadata_mut().insert("id".to_owned(), id.clone());
        }
        Ok(record)
    }
}

fn play(record: &mut Record, orders: OrdersBySeat<Variant>) {
    record.play(Input::Orders(orders)).expect("players' orders are always taken");
}

/// Those of the players. Nobody can order for a neutral power.
fn orders(variant: &Variant, position: &Position, saved: &SavedPhase) -> OrdersBySeat<Variant> {
    let mut orders = OrdersBySeat::new();
    for (author, text) in given_orders(variant, position, saved) {
        if let Author::Power(power) = author
            && variant.players().contains(power)
        {
            let lines = SubmittedOrder::read_recorded(variant, position, power, text);
            orders.get_or_default(power).extend(lines);
        }
    }
    orders
}

/// Writers have them as a list, or as an object by time.
fn keep_messages(record: &mut Record, saved: &SavedPhase) -> Result<(), ReplayError> {
    let fault = |_| ReplayError::Messages(saved.name.to_string());
    let mut messages =
        saved.messages.map_or(Ok(Value::Null), |raw| raw.get().parse()).map_err(fault)?;
    if let Value::Object(by_time) = messages {
        messages = by_time.into_values().collect();
    }
    let messages: Option<Vec<Message>> = serde_json::from_value(messages).map_err(fault)?;
    for Message { sender, recipient, message, time_sent } in messages.unwrap_or_default() {
        let is_public = recipient == EVERYBODY || recipient == "ALL";
        let to = if is_public { Vec::new() } else { vec![recipient] };
        record.say(&sender, to, &message).time = time_sent.as_i64();
    }
    Ok(())
}
