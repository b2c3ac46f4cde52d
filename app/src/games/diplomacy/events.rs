//! Diplomacy's events, for programs and for people.

use anyhow::{Result, bail};
use boardjudge_diplomacy::{Chronicle, Event, Narration, Variant};
use boardjudge_kernel::EventLog;
use boardjudge_kernel::text::excerpt;
use serde_json::{Value, json};

use crate::session::Logger;

fn narrations(variant: &Variant, events: &EventLog<Variant>) -> Vec<Narration> {
    let mut chronicle = Chronicle::new(variant);
    events.replay(&mut chronicle);
    chronicle.take()
}

fn with_reason(narration: &Narration) -> String {
    match &narration.ruling {
        Some(ruling) => format!("{} {}", narration.headline, ruling.reason),
        None => narration.headline.clone(),
    }
}

pub(super) fn to_json(variant: &Variant, events: &EventLog<Variant>) -> Vec<Value> {
    let code = |province| variant.map().code(province);
    let mut entries = Vec::new();
    for narration in narrations(variant, events) {
        let (kind, mut entry) = match narration.event {
            Event::Standoff { province, .. } => ("standoff", json!({ "province": code(province) })),
            Event::Captured { centre, by, from, .. } => {
                let from = from.map(|power| variant.power_code(power));
                (
                    "capture",
                    json!({ "center": code(centre), "by": variant.power_code(by), "from": from }),
                )
            }
            Event::Forfeited { centre, from, .. } => {
                ("forfeit", json!({ "center": code(centre), "from": variant.power_code(from) }))
            }
            _ => ("order", json!(narration.ruling)),
        };
        entry["kind"] = kind.into();
        entry["phase"] = narration.phase.code().into();
        entry["text"] = with_reason(&narration).into();
        entries.push(entry);
    }
    entries
}

/// A `brief` log has each order with its outcome, and a `full` one the reasons too.
pub(super) fn logger(variant: &Variant, settings: &[String]) -> Result<Logger<Variant>> {
    let brief: fn(&Narration) -> String = |narration| narration.headline.clone();
    let mut line = Some(brief);
    for setting in settings {
        line = match &*setting.trim().to_lowercase() {
            "off" => None,
            "brief" => Some(brief),
            "full" => Some(with_reason),
            _ => bail!("Diplomacy's log is off, brief or full, and not {:?}", excerpt(setting)),
        };
    }
    let Some(line) = line else { return Ok(Box::new(|_| String::new())) };
    let variant = variant.clone();
    Ok(Box::new(move |events| {
        let narrations = narrations(&variant, events);
        narrations
            .iter()
            .map(|narration| format!("{}  {}\n", narration.phase.code(), line(narration)))
            .collect()
    }))
}
