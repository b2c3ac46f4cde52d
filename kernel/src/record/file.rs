//! The game file.

use std::{collections::BTreeMap, fmt::Display, sync::Arc};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{Archive, CutOff, EndedBy, Record, RecordError, Step, json};
use crate::agent::Line;
use crate::text::excerpt;
use crate::{Input, Seat, Submissions};

/// The most bytes that a game file may have.
pub const SIZE_LIMIT: usize = 64 << 20;
/// The format that this release writes and reads.
const FORMAT: u32 = 1;

fn fault(place: impl Display, cause: impl Display) -> RecordError {
    RecordError(format!("{place}: {cause}"))
}

/// The [game](Archive::GAME) that a file holds.
///
/// # Errors
///
/// If it is no game file, or one of a later format.
pub fn game_of(text: &str) -> Result<String, RecordError> {
    #[derive(Deserialize)]
    #[serde(expecting = "a boardjudge game file")]
    struct Header {
        boardjudge: u32,
        game: String,
    }
    let Header { boardjudge: format, game } = parse(text)?;
    if format != FORMAT {
        return Err(RecordError(format!(
            "this game file has format {format}, and this release reads format {FORMAT}; use a later release"
        )));
    }
    Ok(game)
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, RecordError> {
    if text.len() > SIZE_LIMIT {
        return Err(RecordError("a game file may have at most 64 MB".into()));
    }
    serde_json::from_str(text)
        .map_err(|error| {
            error.to_string().replace("recursion limit", "the limit of 128 on nesting is")
        })
        .map_err(|error| fault("this is no game file, or a damaged one", error))
}

type BySeat = BTreeMap<String, Vec<Written>>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct GameFile {
    boardjudge: u32,
    game: String,
    variant: String,
    rules: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<u32>,
    #[serde(default)]
    metadata: Map<String, Value>,
    start: Value,
    steps: Vec<StepEntry>,
    #[serde(default)]
    pending: BySeat,
    #[serde(default)]
    messages: Vec<Said>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cut_off: Vec<CutOffEntry>,
    /// Each file line by line.
    variant_files: Vec<Vec<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StepEntry {
    pub phase: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orders: Option<BySeat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resigns: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The changes in words; none if the position was replaced as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends: Option<(EndedBy, Vec<String>)>,
    /// What changed in the position, as a JSON merge patch.
    pub result: Value,
}

impl StepEntry {
    /// Whether it is orders or chance, and no act of the game master's.
    pub fn is_play(&self) -> bool {
        self.orders.is_some() || self.chance.is_some()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CutOffEntry {
    reason: String,
    /// How many of the game's steps come before its own.
    after_step: usize,
    steps: Vec<StepEntry>,
    pending: BySeat,
}

/// One order, as it was typed and as it was understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "OrderEntry", into = "OrderEntry")]
#[non_exhaustive]
pub struct Written {
    /// Its words.
    pub typed: String,
    /// Its standard spelling, unless it could not be read as a possible order.
    pub order: Option<String>,
    /// Why it is not followed.
    pub refused: Option<String>,
}

impl Written {
    /// An order with these parts.
    pub fn new(typed: &str, order: Option<String>, refused: Option<String>) -> Written {
        Written { typed: typed.to_owned(), order, refused }
    }

    /// Whether it is a legal order that came in its standard spelling.
    pub(super) fn is_plain(&self) -> bool {
        self.refused.is_none() && self.order.as_ref() == Some(&self.typed)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected an order, or an object with `typed`, `order` and `refused`"
)]
enum OrderEntry {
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

impl From<OrderEntry> for Written {
    fn from(entry: OrderEntry) -> Written {
        match entry {
            OrderEntry::Plain(order) => {
                Written { typed: order.clone(), order: Some(order), refused: None }
            }
            OrderEntry::Annotated { typed, order, refused } => Written { typed, order, refused },
        }
    }
}

impl From<Written> for OrderEntry {
    fn from(written: Written) -> OrderEntry {
        let is_plain = written.is_plain();
        let Written { typed, order, refused } = written;
        if is_plain {
            OrderEntry::Plain(typed)
        } else {
            OrderEntry::Annotated { typed, order, refused }
        }
    }
}

impl From<Line> for Written {
    fn from(Line { typed, order, fault }: Line) -> Written {
        Written { typed, order, refused: fault.map(|fault| fault.message) }
    }
}

/// A message, as a record keeps it. Its names need not be seats': a game master speaks too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Said {
    /// How many steps came before it.
    pub after_step: usize,
    /// Who said it.
    pub from: String,
    /// To whom; with no name, to everybody.
    pub to: Vec<String>,
    /// What was said.
    pub text: String,
    /// When, in microseconds since 1970, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<i64>,
}

impl<R: Archive> Record<R> {
    /// The text of the game file.
    pub fn to_json(&self) -> String {
        let (rules, (texts, options)) = (self.rules(), self.rules().store());
        let by_name = |pending: &BTreeMap<Seat, Vec<Written>>| {
            pending.iter().map(|(&seat, orders)| (rules.seat_name(seat), orders.clone())).collect()
        };
        let cut_off = |CutOff { reason, steps, pending }: &CutOff| {
            let after_step = self.shared_steps(steps);
            let steps = steps[after_step..].iter().map(|entry| (**entry).clone()).collect();
            CutOffEntry { reason: reason.clone(), after_step, steps, pending: by_name(pending) }
        };
        json::lay_out(&serde_json::json!(GameFile {
            boardjudge: FORMAT,
            game: R::GAME.to_owned(),
            variant: rules.variant_name().to_owned(),
            rules: serde_json::json!(options),
            limit: self.limit,
            metadata: self.metadata.clone(),
            start: self.start.clone(),
            steps: self.steps.iter().map(|step| (*step.entry).clone()).collect(),
            pending: by_name(&self.pending),
            messages: self.messages.clone(),
            cut_off: self.cut_offs.iter().map(cut_off).collect(),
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
    pub fn from_json(text: &str) -> Result<Self, RecordError> {
        // A file of another format or game may have any shape, and its header says so best.
        let file = parse::<GameFile>(text);
        if !file.as_ref().is_ok_and(|file| file.boardjudge == FORMAT && file.game == R::GAME)
            && game_of(text)? != R::GAME
        {
            return Err(RecordError(format!(
                "this is a game of {:?}, not of {}",
                excerpt(&game_of(text)?),
                R::GAME
            )));
        }
        let file = file?;
        // In format 1, a variant that a Rust program loaded may be stored with its byte order mark.
        let text = |lines: &Vec<String>| lines.join("\n").trim_start_matches('\u{feff}').to_owned();
        let texts: Vec<_> = file.variant_files.iter().map(text).collect();
        let options =
            R::Options::deserialize(&file.rules).map_err(|error| fault("`rules`", error))?;
        let rules =
            R::restore(&texts, options).map_err(|error| fault("the stored variant", error))?;
        let by_seat = |pending: BySeat| -> Result<_, RecordError> {
            pending
                .into_iter()
                .map(|(name, orders)| {
                    Ok((seat(&rules, &name).map_err(|error| fault("`pending`", error))?, orders))
                })
                .collect()
        };

        let start = read_position(&rules, &file.start).map_err(|error| fault("`start`", error))?;
        let mut record = Record {
            metadata: file.metadata,
            limit: file.limit,
            messages: file.messages,
            ..Record::starting_from(&rules, start)
        };
        (record.start, record.position) = (file.start.clone(), file.start);
        file.steps.into_iter().try_for_each(|entry| record.retrace(Arc::new(entry)))?;
        record.pending = by_seat(file.pending)?;
        record.review_pending();
        for CutOffEntry { reason, after_step, steps, pending } in file.cut_off {
            let shared = record
                .steps
                .get(..after_step)
                .ok_or_else(|| fault("`cut_off`", format!("the game has no step {after_step}")))?;
            let steps = shared
                .iter()
                .map(|step| step.entry.clone())
                .chain(steps.into_iter().map(Arc::new))
                .collect();
            record.cut_offs.push(CutOff { reason, steps, pending: by_seat(pending)? });
        }
        Ok(record)
    }

    /// Plays a recorded step, and then makes sure that the state is the recorded one.
    pub(super) fn retrace(&mut self, entry: Arc<StepEntry>) -> Result<(), RecordError> {
        let place = |error| {
            fault(format!("step {} ({})", self.steps.len() + 1, &*excerpt(&entry.phase)), error)
        };
        json::patch(&mut self.position, &entry.result);
        let recorded = read_position(self.history.rules(), &self.position).map_err(place)?;
        let input =
            input(self.history.rules(), self.history.state(), &entry, &recorded).map_err(place)?;
        let (before, first) = (Arc::new(self.state().clone()), self.history.len());
        let is_played = entry.ends.is_some()
            || input.is_some_and(|input| self.history.play(input, &mut ()).is_ok());
        self.history.skip_idle(&mut ());
        let is_upheld = !is_played || *self.state() != recorded;
        let overruled = is_upheld.then(|| Arc::new(self.state().clone()));
        if is_upheld {
            _ = self.history.play(Input::State(recorded), &mut ());
            self.history.skip_idle(&mut ());
        }
        self.steps.push(Step { entry, before, first, overruled });
        Ok(())
    }
}

/// A step's input; `None` for an ending, and for a throw or a draw that means nothing here.
fn input<R: Archive>(
    rules: &R,
    state: &R::State,
    entry: &StepEntry,
    recorded: &R::State,
) -> Result<Option<Input<R>>, String> {
    Ok(match (&entry.orders, &entry.chance, &entry.resigns, entry.edit.is_some(), &entry.ends) {
        (Some(entries), None, None, false, None) => {
            let mut orders = Submissions::new();
            for (name, entries) in entries {
                let seat = seat(rules, name)?;
                orders.submit(
                    seat,
                    entries.iter().filter_map(|written| {
                        rules.parse_order(state, seat, written.order.as_ref()?)
                    }),
                );
            }
            Some(Input::Orders(orders))
        }
        (None, Some(chance), None, false, None) => rules.parse_chance(chance).map(Input::Chance),
        (None, None, Some(name), false, None) => Some(Input::Resignation(seat(rules, name)?)),
        (None, None, None, true, None) => Some(Input::State(recorded.clone())),
        (None, None, None, false, Some((_, names))) => {
            names.iter().try_for_each(|name| seat(rules, name).map(drop)).map(|()| None)?
        }
        _ => {
            return Err(
                "a step needs exactly one of `orders`, `chance`, `resigns`, `edit` and `ends`"
                    .into(),
            );
        }
    })
}

fn seat<R: Archive>(rules: &R, name: &str) -> Result<Seat, String> {
    rules.find_seat(name).ok_or_else(|| format!("no player is called {:?}", excerpt(name)))
}

fn read_position<R: Archive>(rules: &R, position: &Value) -> Result<R::State, String> {
    let setup = R::Setup::deserialize(position).map_err(|error| error.to_string())?;
    rules.read_state(&setup).map_err(|error| error.to_string())
}
