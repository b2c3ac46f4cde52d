//! A search that can fail or be stopped.
//!
//! A search has no way out of its own, but it asks its valuation all the time. So the valuation unwinds
//! the stack with the error, by `resume_unwind`, which prints nothing.

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context, Result, anyhow, ensure};
use boardjudge_diplomacy::{Forecast, Position, Rng, Search, Seats, Valuation as _, Variant};
use boardjudge_kernel::Notation;
use boardjudge_kernel::text::{excerpt, listing};
use serde_json::json;

use crate::session::{MOST_EFFORT, SearchOptions, Valuation};

/// The search adds up many values as `f32`, and those sums must stay finite.
const GREATEST_VALUE: f64 = 1e12;

/// The effort that is asked for, or the usual one.
pub(super) fn checked_effort(effort: Option<usize>) -> Result<usize> {
    let effort = effort.unwrap_or(Search::EFFORT);
    ensure!((1..=MOST_EFFORT).contains(&effort), "the effort goes from 1 to {MOST_EFFORT}");
    Ok(effort)
}

/// Does some work with a search that has these options.
pub(super) fn run<T>(
    variant: &Variant,
    options: SearchOptions,
    work: impl FnOnce(&mut Search, &mut Rng) -> T,
) -> Result<T> {
    let SearchOptions { effort, seed, mut valuation, should_stop } = options;
    let mut forecast = Forecast::new(variant);
    let own_variant = variant.clone();
    let value = move |position: &Position, values: &mut [f32]| {
        if should_stop.as_ref().is_some_and(|should_stop| should_stop()) {
            give_up(anyhow!("the search was stopped"));
        }
        let Some(valuation) = &mut valuation else { return forecast.value(position, values) };
        if let Err(error) = ask(&own_variant, valuation, position, values) {
            give_up(error);
        }
    };
    let mut search = Search::with_valuation(variant, checked_effort(effort)?, value);
    let result =
        panic::catch_unwind(AssertUnwindSafe(|| work(&mut search, &mut Rng::seeded(seed))));
    result.map_err(|payload| match payload.downcast::<anyhow::Error>() {
        Ok(error) => *error,
        Err(other) => panic::resume_unwind(other),
    })
}

fn give_up(error: anyhow::Error) -> ! {
    panic::resume_unwind(Box::new(error))
}

/// Sets the values from a caller's valuation, which must give a sound one for each player.
fn ask(
    variant: &Variant,
    valuation: &mut Valuation,
    position: &Position,
    values: &mut [f32],
) -> Result<()> {
    let names = |powers: Seats| powers.iter().map(|power| variant.seat_name(power));
    let mut shown = json!(variant.setup(position));
    shown["winners"] = names(position.winners()).collect();
    let mut missing = variant.players();
    for (name, value) in valuation(shown)? {
        let power = variant.power(&name).with_context(|| {
            format!("the valuation gave a value for {:?}, which is no power", excerpt(&name))
        })?;
        ensure!(
            value.abs() <= GREATEST_VALUE,
            "the valuation gave {value:e} for {}; a value must be finite, and between \
             -{GREATEST_VALUE:e} and {GREATEST_VALUE:e}",
            variant.seat_name(power)
        );
        values[power.index()] = value as f32;
        missing.remove(power);
    }
    ensure!(
        missing.is_empty(),
        "the valuation gave no value for {}; it must give one for every power, even one that has \
         nothing left",
        listing(names(missing), "and")
    );
    Ok(())
}
