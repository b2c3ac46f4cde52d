//! An emulation of godip's web service.

mod names;
mod options;
mod orders;
mod request;
mod resolutions;
mod response;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use self::names::Names;
use self::request::Request;
use self::resolutions::Verdict;
use self::response::{Nation, Response};
use super::FormatError;
use crate::rulebook::UncutSupports;
use crate::{Event, Judge, Location, Order, Orders, Outcome, Position, Rulebook, Variant};

/// Answers as godip's web service does, for one variant.
///
/// ```
/// use boardjudge_diplomacy::{Variant, formats::GodipService};
///
/// let service = GodipService::new(&Variant::classical());
/// let orders = r#""Orders":{"France":{"par":["Move","mun"]}}"#;
/// let request = service.start(false).replace(r#""Orders":{}"#, orders);
/// assert!(service.resolve(request.as_bytes(), false)?.contains(r#""par":"ErrMissingConvoyPath""#));
/// # Ok::<(), boardjudge_diplomacy::formats::FormatError>(())
/// ```
#[derive(Debug)]
pub struct GodipService {
    variant: Variant,
    names: Names,
    nations: Vec<Nation>,
    judges: JudgePool,
    /// For [`rejudge_paradox`](Self::rejudge_paradox).
    judges_of_2000: JudgePool,
}

/// Judges that requests share, since making one costs more than judging.
#[derive(Debug)]
struct JudgePool {
    variant: Variant,
    spare: Mutex<Vec<Judge>>,
}

impl JudgePool {
    fn new(variant: &Variant, rulebook: Rulebook) -> JudgePool {
        JudgePool { variant: variant.clone().with_rulebook(rulebook), spare: Mutex::default() }
    }

    fn with_judge(&self, work: impl FnOnce(&mut Judge)) {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let judge = spare().pop();
        let mut judge = judge.unwrap_or_else(|| Judge::new(&self.variant));
        work(&mut judge);
        spare().push(judge);
    }
}

impl GodipService {
    /// A service that judges by [`Rulebook::GODIP`].
    pub fn new(variant: &Variant) -> GodipService {
        let mut of_2000 = Rulebook::GODIP;
        of_2000.uncut_supports = UncutSupports::AgainstNeededFleets;
        GodipService {
            variant: variant.clone().with_rulebook(Rulebook::GODIP),
            names: Names::of(variant),
            nations: variant.powers().map(|power| Nation::of(variant, power)).collect(),
            judges: JudgePool::new(variant, Rulebook::GODIP),
            judges_of_2000: JudgePool::new(variant, of_2000),
        }
    }

    /// The opening phase, as JSON, alone or with its tree of options.
    pub fn start(&self, with_options: bool) -> String {
        let start = self.variant.start();
        self.write(Response::of(self, start), start, with_options)
    }

    /// The phase after the posted one, even if that is idle.
    ///
    /// Fails if the JSON or an order's array is malformed, or the position is impossible. The error's
    /// text is the body of a 400.
    pub fn resolve(&self, json: &[u8], with_options: bool) -> Result<String, FormatError> {
        let request = Request::from_json(json)?;
        let raw_orders = orders::read(&request, &self.names)?;
        let before = request.position(self).map_err(|error| FormatError(error.to_string()))?;

        let mut verdicts = Vec::with_capacity(raw_orders.len());
        let mut parsed = Vec::with_capacity(raw_orders.len());
        for (index, raw) in raw_orders.iter().enumerate() {
            match raw.parse(&self.names, &before) {
                Ok((power, order)) => {
                    parsed.push((power, order, index));
                    verdicts.push(Verdict::Legal(order));
                }
                Err(resolution) => verdicts.push(Verdict::Unjudged(resolution)),
            }
        }
        // The sort is stable, so each power's orders stay in sequence.
        parsed.sort_by_key(|&(power, ..)| power);
        let mut orders = Orders::new();
        orders.extend(parsed.iter().map(|&(power, order, _)| (power, order)));

        let mut after = before.clone();
        let mut events = Vec::with_capacity(64);
        self.judges.with_judge(|judge| {
            let judged = judge.play(&mut after, &orders, &mut events);
            for own in parsed.chunk_by(|one, other| one.0 == other.0) {
                let (power, ..) = own[0];
                for (&(_, order, index), verdict) in own.iter().zip(judged.of(power)) {
                    verdicts[index] = match verdict {
                        Ok(&standard) => Verdict::Legal(standard),
                        Err(&refusal) => Verdict::Refused(order, refusal),
                    };
                }
            }
        });
        self.rejudge_paradox(&before, &orders, &after, &mut events);
        let mut response = Response::of(self, &after);
        resolutions::fill_in(self, &before, &events, &raw_orders, &verdicts, &mut response);
        Ok(self.write(response.with_nulls_of(&request), &after, with_options))
    }

    /// What godip calls the seasons.
    pub fn seasons(&self) -> Vec<&'static str> {
        let seasons = self.variant.calendar().seasons();
        let mut seasons: Vec<_> = seasons.map(|season| self.names.season(season)).collect();
        seasons.dedup();
        seasons
    }

    /// The types of unit that the map has room for.
    pub fn unit_types(&self) -> &'static [&'static str] {
        if self.names.has_fleets { &["Army", "Fleet"] } else { &["Army"] }
    }

    /// The name of each province and coast, by its id.
    pub fn long_names(&self) -> BTreeMap<&str, String> {
        let map = self.variant.map();
        let name = |at: Location| match map.coast_name(at) {
            Some(coast) => format!("{} ({coast})", map.name(at.province())),
            None => map.name(at.province()).to_owned(),
        };
        map.locations().map(|at| (self.names.id(at), name(at))).collect()
    }

    /// godip reports convoys by the rulebook of 2000, in which an army cuts no support against a fleet
    /// that it needs. So `events` become that rulebook's, provided that it gives the same position.
    fn rejudge_paradox(
        &self,
        before: &Position,
        orders: &Orders,
        after: &Position,
        events: &mut Vec<Event>,
    ) {
        let is_convoyed = |army| {
            events.iter().any(|event| {
                matches!(*event, Event::Judged { order: Order::Convoy { from, .. }, .. } if from == army)
            })
        };
        let could_differ = events.iter().any(|event| {
            matches!(*event, Event::Judged { outcome: Outcome::Cut { by }, .. } if is_convoyed(by))
                || matches!(event, Event::Judged { outcome: Outcome::StoppedByParadox, .. })
        });
        if could_differ {
            let mut position = before.clone();
            let mut events_of_2000 = Vec::with_capacity(events.len());
            self.judges_of_2000.with_judge(|judge| {
                judge.play(&mut position, orders, &mut events_of_2000);
            });
            if position.eq_ignoring_retreats(after) {
                *events = events_of_2000;
            }
        }
    }

    fn write(&self, phase: Response, position: &Position, with_options: bool) -> String {
        #[derive(Serialize)]
        struct WithOptions<'a> {
            phase: Response<'a>,
            options: BTreeMap<&'a str, options::Tree<'a>>,
        }
        let mut json = Vec::with_capacity(4096);
        let written = if with_options {
            let options = options::of(self, position);
            serde_json::to_writer(&mut json, &WithOptions { phase, options })
        } else {
            serde_json::to_writer(&mut json, &phase)
        };
        written.expect("every key is a string");
        String::from_utf8(json).expect("JSON is UTF-8")
    }
}
