//! `boardjudge adjudicate --check`

use annotate_snippets::Level;
use anyhow::Result;
use boardjudge_diplomacy::{PostedResults, Variant};

use crate::cli::Status;
use crate::terminal::{diagnostics, output};

/// `name` is what errors call the text.
pub(super) fn run(variant: &Variant, name: &str, text: &str) -> Result<Status> {
    let results = match PostedResults::judge(variant, text) {
        Ok(results) => results,
        Err(error) => {
            diagnostics::show(&Level::ERROR, name, text, error.diagnostics());
            return Ok(Status::Unusable);
        }
    };
    diagnostics::show(&Level::WARNING, name, text, &results.faults);
    let mut report: String = results.differences.iter().map(ToString::to_string).collect();
    let differences = results.differences.len();
    report += &format!("orders: {}, differences: {differences}\n", results.orders);
    if !results.shows_board {
        report += "Without the moves before them, they are checked only against the map and each other.\n";
    }
    if differences > 0
        && let Ok(best) = PostedResults::best_fit(variant, text)
        && best.differences.len() < differences
    {
        let rules = best.game.variant().rulebook().name();
        report +=
            &format!("--rules {rules} fits better (differences: {})\n", best.differences.len());
    }
    output::print(&report)?;
    Ok(if differences == 0 { Status::Done } else { Status::Differences })
}
