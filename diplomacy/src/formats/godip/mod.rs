//! An emulation of godip's web service.

mod answer;
mod names;
mod options;
mod orders;
mod posted;
mod resolutions;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use self::answer::{Answered, Nation};
use self::names::Names;
use self::posted::Posted;
use self::resolutions::Verdict;
use crate::rulebook::UncutSupports;
use crate::{Event, Judge, Order, Orders, Outcome, Position, Rulebook, SetupError, Variant};

/// Answers as godip's web service does, for one variant.
///
/// ```
/// use boardjudge_diplomacy::{Variant, formats::GodipService};
///
/// let desk = GodipService::new(&Variant::classical());
/// let posted = desk.start(false).replace(r#""Orders":{}"#, r#""Orders":{"France":{"par":["Move","mun"]}}"#);
/// assert!(desk.resolve(posted.as_bytes(), false)?.contains(r#""par":"ErrMissingConvoyPath""#));
/// # Ok::<(), boardjudge_diplomacy::formats::GodipError>(())
/// ```
#[derive(Debug)]
pub struct GodipService {
    variant: Variant,
    names: Names,
    nations: Vec<Nation>,
    judges: Judges,
    /// For [`retell_paradox`](Self::retell_paradox).
    judges_of_2000: Judges,
}

/// Lends judges to requests, since making one costs more than judging.
#[derive(Debug)]
struct Judges {
    variant: Variant,
    spare: Mutex<Vec<Judge>>,
}

impl Judges {
    fn new(variant: &Variant, rulebook: Rulebook) -> Judges {
        Judges { variant: variant.clone().with_rulebook(rulebook), spare: Mutex::default() }
    }

    fn lend(&self, work: impl FnOnce(&mut Judge)) {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let judge = spare().pop();
        let mut judge = judge.unwrap_or_else(|| Judge::new(&self.variant));
        work(&mut judge);
        spare().push(judge);
    }
}

/// Why a posted phase cannot be judged. Its text is the body of a 400.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GodipError(String);

impl From<SetupError> for GodipError {
    fn from(error: SetupError) -> GodipError {
        GodipError(error.to_string())
    }
}

impl GodipService {
    /// A desk that judges by [`Rulebook::GODIP`].
    pub fn new(variant: &Variant) -> GodipService {
        let mut of_2000 = Rulebook::GODIP;
        of_2000.uncut_supports = UncutSupports::AgainstNeededFleets;
        GodipService {
            variant: variant.clone().with_rulebook(Rulebook::GODIP),
            names: Names::of(variant),
            nations: variant.powers().map(|power| Nation::of(variant, power)).collect(),
            judges: Judges::new(variant, Rulebook::GODIP),
            judges_of_2000: Judges::new(variant, of_2000),
        }
    }

    /// The opening phase, as JSON, alone or with its tree of options.
    pub fn start(&self, with_options: bool) -> String {
        let start = self.variant.start();
        self.write(Answered::of(self, start), start, with_options)
    }

    /// The phase after the posted one, even if that is idle.
    ///
    /// # Errors
    ///
    /// If the JSON or an order's array is malformed, or the position is impossible.
    pub fn resolve(&self, json: &[u8], with_options: bool) -> Result<String, GodipError> {
        let posted = Posted::from_json(json)?;
        let entries = orders::read(&posted, &self.names)?;
        let before = posted.position(self)?;
        let typed = Vec::from_iter(entries.iter().map(|entry| entry.typed(&self.names, &before)));

        // The sequence within each power's orders is kept.
        let mut given = Vec::with_capacity(typed.len());
        given.extend(typed.iter().enumerate().filter_map(|(at, it)| Some((at, it.ok()?))));
        given.sort_by_key(|&(_, (power, _))| power);
        let mut orders = Orders::new();
        orders.extend(given.iter().map(|&(_, given)| given));

        let (mut after, mut events) = (before.clone(), Vec::with_capacity(64));
        let mut verdicts = Vec::from_iter(
            typed.iter().map(|typed| Verdict::Unnamed(typed.err().unwrap_or_default())),
        );
        self.judges.lend(|judge| {
            let judged = judge.play(&mut after, &orders, &mut events);
            for share in given.chunk_by(|(_, one), (_, other)| one.0 == other.0) {
                for (&(at, (_, order)), verdict) in share.iter().zip(judged.of(share[0].1.0)) {
                    verdicts[at] = verdict.map_or_else(
                        |&refusal| Verdict::Refused(order, refusal),
                        |&it| Verdict::Legal(it),
                    );
                }
            }
        });
        self.retell_paradox(&before, &orders, &after, &mut events);
        let mut answer = Answered::of(self, &after);
        resolutions::note(self, &before, &events, entries.iter().zip(verdicts), &mut answer);
        Ok(self.write(answer.omitting_as(&posted), &after, with_options))
    }

    /// What godip calls the seasons.
    #[doc(hidden)]
    pub fn seasons(&self) -> Vec<&'static str> {
        let mut seasons = Vec::from_iter(
            self.variant.calendar().seasons().map(|season| self.names.season(season)),
        );
        seasons.dedup();
        seasons
    }

    /// The types of unit that the map has room for.
    #[doc(hidden)]
    pub fn unit_types(&self) -> &'static [&'static str] {
        if self.names.has_fleets { &["Army", "Fleet"] } else { &["Army"] }
    }

    /// The name of each province and coast, by its id.
    #[doc(hidden)]
    pub fn long_names(&self) -> BTreeMap<&str, String> {
        let map = self.variant.map();
        let name = |location: crate::Location| {
            let coast = map.coast_name(location).map(|coast| format!(" ({coast})"));
            (
                self.names.id(location),
                map.name(location.province()).to_owned() + &coast.unwrap_or_default(),
            )
        };
        map.locations().map(name).collect()
    }

    /// godip tells of convoys as the rulebook of 2000 would: an army cuts no support against a fleet that
    /// it needs. Where that would move the units otherwise, it follows Szykman in words too.
    fn retell_paradox(
        &self,
        before: &Position,
        orders: &Orders,
        after: &Position,
        events: &mut Vec<Event>,
    ) {
        let judged = || {
            events.iter().filter_map(|event| match *event {
                Event::Judged { order, outcome, .. } => Some((order, outcome)),
                _ => None,
            })
        };
        let is_convoyed = |army| {
            judged().any(|(order, _)| matches!(order, Order::Convoy { from, .. } if from == army))
        };
        let could_differ = judged().any(|(_, outcome)| match outcome {
            Outcome::Cut { by } => is_convoyed(by),
            _ => outcome == Outcome::StoppedByParadox,
        });
        if could_differ {
            let (mut position, mut retold) = (before.clone(), Vec::with_capacity(events.len()));
            self.judges_of_2000.lend(|judge| _ = judge.play(&mut position, orders, &mut retold));
            if position.looks_like(after) {
                *events = retold;
            }
        }
    }

    fn write(&self, phase: Answered, position: &Position, with_options: bool) -> String {
        #[derive(Serialize)]
        struct WithOptions<'a> {
            phase: Answered<'a>,
            options: BTreeMap<&'a str, options::Tree<'a>>,
        }
        let mut json = Vec::with_capacity(4096);
        let written = if with_options {
            serde_json::to_writer(
                &mut json,
                &WithOptions { phase, options: options::of(self, position) },
            )
        } else {
            serde_json::to_writer(&mut json, &phase)
        };
        written.ok().and_then(|()| String::from_utf8(json).ok()).expect("every key is a string")
    }
}
