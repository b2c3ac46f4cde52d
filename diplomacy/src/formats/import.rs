//! Another judge's game as a record of ours.

use boardjudge_kernel::Seats;
use boardjudge_kernel::record::Terms;
use serde::Deserialize;
use serde_json::Value;

use super::export::{EVERYBODY, VICTORY, is_named_by};
use super::replay::{ReplayError, given_orders};
use super::saved_game::{SavedGame, SavedPhase};
use crate::report::Author;
use crate::{Position, Power, Record, Variant};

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
    /// # Errors
    ///
    /// As for [`replay`](Self::replay), and if a message lacks a part.
    pub fn to_record(&self, variant: &Variant) -> Result<Record, ReplayError> {
        let phases = self.played_phases();
        let (Some(first), Some(last), Some(end)) =
            (phases.first(), phases.last(), self.phases.last())
        else {
            return Err(ReplayError::Empty);
        };
        let first_phase = match first.phase()? {
            Some(phase) => phase,
            // The game was ended before anything was judged.
            None if phases.len() == 1 => variant.start().phase(),
            None => return Err(ReplayError::PlayAfterEnd),
        };
        let mut record =
            Record::starting_from(variant, first.position(variant, first_phase, None)?);
        let mut messages = Ok(());
        self.replay_watching(variant, |before, saved, after, differs| {
            messages = messages.clone().and_then(|()| keep_messages(&mut record, saved));
            // A record passes over idle phases, but for those after a win.
            if record.state().phase() == before.phase() {
                _ = record.transcribe(orders(variant, before, saved));
            }
            while record.state().phase() < after.phase()
                && !differs
                && (record.end().is_none() || !std::ptr::eq(saved, &phases[phases.len() - 2]))
            {
                _ = record.transcribe([]);
            }
            if differs {
                record.uphold(after.clone());
            }
        })?;
        messages?;
        for unjudged in &self.phases[phases.len() - 1..] {
            keep_messages(&mut record, unjudged)?;
        }

        let mut terms = Terms::default();
        for power in variant.players().iter() {
            let given: Vec<_> = orders(variant, record.state(), last)
                .filter(|&(author, _)| author == power)
                .map(|(_, text)| text)
                .collect();
            terms.only = Some(power);
            if !given.is_empty() && last.phase()? == Some(record.state().phase()) {
                _ = record.submit_all(&given.join("\n"), terms);
            }
        }
        if let Some(names) = end.state.note.as_ref().and_then(|note| note.strip_prefix(VICTORY)) {
            let is_named = |&power: &Power| {
                names.split(',').any(|name| is_named_by(variant, power, name.trim()))
            };
            // After a solo there is nothing left to agree.
            _ = record.agree(variant.players().iter().filter(is_named).collect::<Seats>());
        }
        record.metadata_mut().extend(self.id.clone().map(|id| ("id".to_owned(), id)));
        Ok(record)
    }
}

fn orders<'a>(
    variant: &Variant,
    position: &Position,
    saved: &'a SavedPhase,
) -> impl Iterator<Item = (Power, &'a str)> {
    given_orders(variant, position, saved).filter_map(|(author, text)| {
        if let Author::Power(power) = author { Some((power, text)) } else { None }
    })
}

/// Writers have them as a list, or as an object by time.
fn keep_messages(record: &mut Record, saved: &SavedPhase) -> Result<(), ReplayError> {
    let fault = |_| ReplayError::Messages(saved.name.to_string());
    let messages =
        match saved.messages.map_or(Ok(Value::Null), |raw| raw.get().parse()).map_err(fault)? {
            Value::Null => Value::Array(Vec::new()),
            Value::Object(by_time) => by_time.into_values().collect(),
            list => list,
        };
    for Message { sender, recipient, message, time_sent } in
        Vec::deserialize(messages).map_err(fault)?
    {
        let to =
            Vec::from_iter(Some(recipient).filter(|name| ![EVERYBODY, "ALL"].contains(&&**name)));
        record.say(sender, to, message).time = time_sent.as_i64();
    }
    Ok(())
}
