//! The game file.

use std::{collections::BTreeMap, fmt::Display};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{Archive, Record, json};
use crate::agent::{Line, Message};
use crate::text::excerpt;
use crate::{History, Input, Seat, Submissions};

/// The most bytes that a game file may have.
pub const SIZE_LIMIT: usize = 64 << 20;
/// More than a chain of `extends` can have, with options on top.
const MOST_FILES: usize = 64;
/// The format that this release writes and reads.
const FORMAT: u32 = 1;

/// Why a text is no game file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FileError(String);

fn fault(place: impl Display, cause: impl Display) -> FileError {
    FileError(format!("{place}: {cause}"))
}

/// The [game](Archive::GAME) that a file holds.
///
/// # Errors
///
/// If it is no game file, or one of a later format.
pub fn game_of(text: &str) -> Result<String, FileError> {
    #[derive(Deserialize)]
    #[serde(expecting = "a boardjudge game file")]
    struct Header {
        boardjudge: u32,
        game: String,
    }
    let Header { boardjudge: format, game } = parse(text)?;
    if format != FORMAT {
        return Err(FileError(format!(
            "this game file has format {format}, and this release reads format {FORMAT}; use a later release"
        )));
    }
    Ok(game)
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, FileError> {
    if text.len() > SIZE_LIMIT {
        return Err(FileError("a game file may have at most 64 MB".into()));
    }
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| fault("this is no game file", error))
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct GameFile {
    boardjudge: u32,
    game: String,
    variant: String,
    rules: Value,
    #[serde(default)]
    metadata: Map<String, Value>,
    start: Value,
    steps: Vec<StepEntry>,
    #[serde(default)]
    pending: BTreeMap<String, String>,
    #[serde(default)]
    messages: Vec<MessageEntry>,
    /// Each file line by line.
    variant_files: Vec<Vec<String>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StepEntry {
    pub phase: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orders: Option<BTreeMap<String, Vec<OrderEntry>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resigns: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub edit: bool,
    /// What changed in the position, as a JSON merge patch. It is worked out when the file is written.
    pub result: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "an order, or an object with `typed`, `order` and `refused`"
)]
pub(super) enum OrderEntry {
    /// A legal order that came in its standard spelling.
    Plain(String),
    Annotated {
        typed: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        order: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        refused: Option<String>,
    },
}

impl From<Line> for OrderEntry {
    fn from(Line { typed, order, fault }: Line) -> OrderEntry {
        match fault {
            None if order.as_ref() == Some(&typed) => OrderEntry::Plain(typed),
            _ => OrderEntry::Annotated { typed, order, refused: fault.map(|fault| fault.message) },
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MessageEntry {
    after_step: usize,
    from: String,
    to: Vec<String>,
    text: String,
}

impl<R: Archive> Record<R> {
    /// The text of the game file.
    pub fn to_json(&self) -> String {
        let rules = self.rules();
        let snapshots: Vec<_> =
            self.history.steps().map(|step| step.before()).chain([self.state()]).collect();
        let mut positions =
            (self.steps.iter().map(|&(_, first)| first).chain([self.history.len()]))
                .map(|index| position_json(rules, snapshots[index]));
        let start = positions.next().unwrap_or_default();
        let steps =
            self.steps.iter().zip(positions).scan(start.clone(), |before, ((entry, _), after)| {
                let result = json::difference(before, &after);
                *before = after;
                Some(StepEntry { result, ..entry.clone() })
            });
        let message = |(after_step, Message { from, to, text }): &(usize, Message)| MessageEntry {
            after_step: *after_step,
            from: rules.seat_name(*from),
            to: to.iter().map(|seat| rules.seat_name(seat)).collect(),
            text: text.clone(),
        };
        let (texts, options) = rules.store();
        json::lay_out(&serde_json::json!(GameFile {
            boardjudge: FORMAT,
            game: R::GAME.to_owned(),
            variant: rules.variant_name().to_owned(),
            rules: serde_json::json!(options),
            metadata: self.metadata.clone(),
            steps: steps.collect(),
            start,
            pending: self
                .pending
                .iter()
                .map(|(&seat, text)| (rules.seat_name(seat), text.clone()))
                .collect(),
            messages: self.messages.iter().map(message).collect(),
            variant_files: texts
                .iter()
                .map(|text| text.split('\n').map(str::to_owned).collect())
                .collect(),
        }))
    }

    /// Reads a game file, and judges each step again. Where that does not give the recorded result,
    /// the record stands, and the step is among the [`upheld`](Record::upheld).
    ///
    /// # Errors
    ///
    /// If the text is no file of this game, or holds an impossible position.
    pub fn from_json(text: &str) -> Result<Self, FileError> {
        let game = game_of(text)?;
        if game != R::GAME {
            return Err(FileError(format!(
                "this is a game of {:?}, not of {}",
                excerpt(&game),
                R::GAME
            )));
        }
        let file: GameFile = parse(text)?;
        let texts: Vec<_> = file.variant_files.iter().map(|lines| lines.join("\n")).collect();
        if !(1..=MOST_FILES).contains(&texts.len()) {
            return Err(fault(
                "`variant_files`",
                format!("it must list from 1 to {MOST_FILES} files"),
            ));
        }
        let options =
            R::Options::deserialize(&file.rules).map_err(|error| fault("`rules`", error))?;
        let rules =
            R::restore(&texts, options).map_err(|error| fault("the stored variant", error))?;

        let mut position = file.start;
        let start = read_position(&rules, &position).map_err(|error| fault("`start`", error))?;
        let mut record = Record { metadata: file.metadata, ..Record::starting_from(&rules, start) };
        for (index, mut entry) in file.steps.into_iter().enumerate() {
            json::patch(&mut position, entry.result.take());
            let place = format!("step {} ({})", index + 1, &*excerpt(&entry.phase));
            record.retrace(entry, &position).map_err(|error| fault(place, error))?;
        }
        for (name, text) in file.pending {
            record
                .pending
                .insert(seat(&rules, &name).map_err(|error| fault("`pending`", error))?, text);
        }
        for MessageEntry { after_step, from, to, text } in file.messages {
            let seat =
                |name: &String| seat(&rules, name).map_err(|error| fault("`messages`", error));
            let to = to.iter().map(seat).collect::<Result<_, _>>()?;
            record.messages.push((after_step, Message { from: seat(&from)?, to, text }));
        }
        Ok(record)
    }

    /// Plays a recorded step, and then makes sure that the state is the recorded one.
    fn retrace(&mut self, entry: StepEntry, position: &Value) -> Result<(), String> {
        let (recorded, first) = (read_position(self.rules(), position)?, self.history.len());
        let input = input(&self.history, &entry, &recorded)?;
        let is_played = input.is_some_and(|input| self.history.play(input, &mut ()).is_ok());
        self.history.skip_idle(&mut ());
        if !is_played || *self.state() != recorded {
            self.upheld.push(self.steps.len());
            _ = self.history.play(Input::State(recorded), &mut ());
        }
        self.steps.push((entry, first));
        Ok(())
    }
}

/// A step's input; `None` for a throw or a draw that means nothing here.
fn input<R: Archive>(
    history: &History<R>,
    entry: &StepEntry,
    recorded: &R::State,
) -> Result<Option<Input<R>>, String> {
    let (rules, state) = (history.rules(), history.state());
    Ok(match (&entry.orders, &entry.chance, &entry.resigns, entry.edit) {
        (Some(entries), None, None, false) => {
            let mut orders = Submissions::new();
            for (name, entries) in entries {
                let seat = seat(rules, name)?;
                let texts = entries.iter().filter_map(|entry| match entry {
                    OrderEntry::Plain(order) => Some(order),
                    OrderEntry::Annotated { order, .. } => order.as_ref(),
                });
                orders.submit(seat, texts.filter_map(|text| rules.parse_order(state, seat, text)));
            }
            Some(Input::Orders(orders))
        }
        (None, Some(chance), None, false) => rules.parse_chance(chance).map(Input::Chance),
        (None, None, Some(name), false) => Some(Input::Resignation(seat(rules, name)?)),
        (None, None, None, true) => Some(Input::State(recorded.clone())),
        _ => {
            return Err(
                "a step needs exactly one of `orders`, `chance`, `resigns` and `edit`".into()
            );
        }
    })
}

fn seat<R: Archive>(rules: &R, name: &str) -> Result<Seat, String> {
    rules.find_seat(name).ok_or_else(|| format!("no player is called {:?}", excerpt(name)))
}

fn position_json<R: Archive>(rules: &R, state: &R::State) -> Value {
    serde_json::json!(rules.write_state(state))
}

fn read_position<R: Archive>(rules: &R, position: &Value) -> Result<R::State, String> {
    let setup = R::Setup::deserialize(position).map_err(|error| error.to_string())?;
    rules.read_state(&setup).map_err(|error| error.to_string())
}
