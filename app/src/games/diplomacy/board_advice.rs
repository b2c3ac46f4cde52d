//! The evaluation and the review that the viewer's page asks for. Each request is a game file.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use boardjudge_diplomacy::{Record, Search};
use boardjudge_kernel::record::Audience;

use crate::session::{AnalysisOptions, ReviewOptions, SearchOptions, Session, wire};

/// The effort of a whole review, to be shared among its decisions. That is a few seconds of work.
const REVIEW_EFFORT: usize = 8000;
/// With less for each decision, a review would miss too much.
const LEAST_EFFORT: usize = 8;
const MISTAKES_LISTED: usize = 10;
/// That of the commands.
const SEED: u64 = 1;

/// The page has sent the whole file, so its user is the game master.
pub(super) fn evaluate(file: &str) -> Result<wire::Analysis> {
    Record::from_json(file)?.analyse(AnalysisOptions {
        audience: Audience::GAME_MASTER,
        search: SearchOptions { seed: SEED, ..SearchOptions::default() },
        ..AnalysisOptions::default()
    })
}

/// A longer game gets less effort for each phase.
pub(super) fn review(file: &str) -> Result<wire::Review> {
    let game = Record::from_json(file)?;
    let judged = (0..game.len()).filter(|&step| game.orders_at(step).is_some());
    let decisions: usize = judged.map(|step| game.state_at(step).powers_to_order().len()).sum();
    // Under fog each decision has a search of its own, which takes in the power's neighbours too.
    let searches = if game.rules().has_fog() { 4 * decisions } else { decisions };
    let effort = (REVIEW_EFFORT / searches.max(1)).min(Search::EFFORT);
    ensure!(
        effort >= LEAST_EFFORT,
        "this game is too long to be reviewed here; run `boardjudge review` on its file"
    );
    let options = ReviewOptions {
        audience: Audience::GAME_MASTER,
        seat: None,
        top: Some(MISTAKES_LISTED),
        effort: Some(effort),
        seed: SEED,
        // The service has a worker for each core.
        threads: Some(NonZeroUsize::MIN),
    };
    game.review(&options, &mut |_, _| true)
}
