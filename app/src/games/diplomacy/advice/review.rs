//! The review of a game: each phase is searched, and the costliest decisions are named.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{Decision, Order, Orders, Record, Rng, Seats, Variant};
use boardjudge_kernel::Notation;
use boardjudge_kernel::record::View;

use super::{plan_to_wire, search, text, write_sorted};
use crate::session::{Progress, ReviewOptions, SearchOptions, wire};

/// A decision of less [weight] is within the search's own error, and is not called a mistake.
const LEAST_WEIGHT: f64 = 0.5;
/// How long the caller waits for news, at most.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// One search: the orders of some powers in one step.
struct Job {
    step: usize,
    powers: Seats,
}

pub(crate) fn review(
    game: &View<Variant>,
    powers: Seats,
    options: &ReviewOptions,
    progress: Progress,
) -> Result<wire::Review> {
    let variant = game.rules();
    let effort = search::checked_effort(options.effort)?;
    let jobs = jobs(game, powers);
    let mut decisions = Vec::new();
    for (job, found) in jobs.iter().zip(run_all(game, &jobs, options, progress)?) {
        decisions.extend(found.into_iter().map(|decision| (job.step, decision)));
    }

    let mut mistakes = Vec::new();
    for (step, decision) in &decisions {
        let mistake = as_mistake(game, *step, decision);
        if mistake.value_lost > 0.0 && weight(variant, &mistake) >= LEAST_WEIGHT {
            mistakes.push(mistake);
        }
    }
    mistakes.sort_by(|one, other| weight(variant, other).total_cmp(&weight(variant, one)));

    let mut summary = Vec::new();
    for power in powers.iter() {
        let name = variant.seat_name(power);
        let own: Vec<_> = mistakes.iter().filter(|mistake| mistake.power == name).collect();
        summary.push(wire::ReviewedPower {
            power: name,
            decisions: decisions.iter().filter(|(_, decision)| decision.power == power).count(),
            mistakes: own.len(),
            centres_lost: own.iter().fold(0.0, |sum, mistake| sum + mistake.centres_lost),
            value_lost: own.iter().fold(0.0, |sum, mistake| sum + mistake.value_lost),
        });
    }
    mistakes.truncate(options.top.unwrap_or(usize::MAX));
    let phases = jobs.chunk_by(|one, other| one.step == other.step).count();
    let mut review =
        wire::Review { phases, effort, mistakes, powers: summary, text: String::new() };
    review.text = text::review(game, &review);
    Ok(review)
}

/// How much a decision matters, in centres. The share alone would pass over a small power's last centre,
/// and the centres alone over a win that was missed. So the whole game counts as half the map's centres.
fn weight(variant: &Variant, mistake: &wire::Mistake) -> f64 {
    let half_the_centres = variant.map().centres().len() as f64 / 2.0;
    mistake.centres_lost.max(mistake.value_lost * half_the_centres)
}

fn jobs(game: &Record, powers: Seats) -> Vec<Job> {
    let mut jobs = Vec::new();
    for step in (0..game.len()).filter(|&step| game.orders_at(step).is_some()) {
        let powers = (powers & game.state_at(step).powers_to_order()) - game.resigned_at(step);
        if game.rules().has_fog() {
            // Each power is judged by what it could see.
            jobs.extend(powers.iter().map(|power| Job { step, powers: power.into() }));
        } else if !powers.is_empty() {
            jobs.push(Job { step, powers });
        }
    }
    jobs
}

/// The decisions of each job. The threads are not rayon's, whose pool would break in a Python process
/// that forks.
fn run_all(
    game: &Record,
    jobs: &[Job],
    options: &ReviewOptions,
    progress: Progress,
) -> Result<Vec<Vec<Decision>>> {
    let threads = options.threads.or(thread::available_parallelism().ok());
    let next = &AtomicUsize::new(0);
    let is_stopped = &Arc::new(AtomicBool::new(false));
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..threads.map_or(1, NonZeroUsize::get).min(jobs.len()) {
            let sender = sender.clone();
            let work = move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(job) = jobs.get(index) else { return };
                    if sender.send((index, run(game, job, options, is_stopped.clone()))).is_err() {
                        return;
                    }
                }
            };
            let started = thread::Builder::new().spawn_scoped(scope, work);
            started.context("cannot start a thread")?;
        }
        drop(sender);
        let decisions = gather(results, jobs.len(), progress);
        is_stopped.store(true, Ordering::Relaxed);
        decisions
    })
}

fn gather(
    results: mpsc::Receiver<(usize, Result<Vec<Decision>>)>,
    count: usize,
    progress: Progress,
) -> Result<Vec<Vec<Decision>>> {
    let mut decisions = vec![Vec::new(); count];
    let mut done = 0;
    loop {
        ensure!(progress(done, count), "the review was stopped");
        match results.recv_timeout(PROGRESS_INTERVAL) {
            Ok((index, found)) => {
                decisions[index] = found?;
                done += 1;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(decisions),
        }
    }
}

fn run(
    game: &Record,
    job: &Job,
    options: &ReviewOptions,
    is_stopped: Arc<AtomicBool>,
) -> Result<Vec<Decision>> {
    let variant = game.rules();
    let mut position = game.state_at(job.step).clone();
    if position.viewers() != Some(job.powers) {
        position = variant.seen_by(&position, job.powers);
    }
    let mut gave = Orders::new();
    for power in job.powers.iter() {
        let lines = game.orders_at(job.step).and_then(|orders| orders.get(&power));
        gave.submit(power, lines.into_iter().flatten().filter_map(|it| it.followed().copied()));
    }
    let options = SearchOptions {
        effort: options.effort,
        seed: Rng::derive_seed(options.seed, job.step as u64),
        valuation: None,
        should_stop: Some(Box::new(move || is_stopped.load(Ordering::Relaxed))),
    };
    search::run(variant, options, |search, rng| search.review(&position, job.powers, &gave, rng))
}

fn as_mistake(game: &Record, step: usize, decision: &Decision) -> wire::Mistake {
    let variant = game.rules();
    let Decision { power, played, better, .. } = decision;
    wire::Mistake {
        phase: game.phase_at(step),
        step: step + 1,
        power: variant.seat_name(*power),
        missed: game.absent_at(step).contains(*power),
        centres_lost: (better.centres - played.centres).into(),
        value_lost: decision.cost().into(),
        changes: changes(variant, &played.orders, &better.orders),
        played: plan_to_wire(variant, played),
        better: plan_to_wire(variant, better),
    }
}

/// Both lists are sorted by province, so each unit's two orders meet.
fn changes(variant: &Variant, played: &[Order], better: &[Order]) -> Vec<wire::ChangedOrder> {
    let only_in = |one: &[Order], other: &[Order]| -> Vec<String> {
        let own = one.iter().filter(|&order| *order != Order::Waive && !other.contains(order));
        write_sorted(variant, own.copied().collect())
    };
    let dropped = only_in(played, better);
    let added = only_in(better, played);
    let change = |index| wire::ChangedOrder {
        played: dropped.get(index).cloned(),
        better: added.get(index).cloned(),
    };
    (0..dropped.len().max(added.len())).map(change).collect()
}
