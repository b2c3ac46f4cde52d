//! How a game stands, or stood.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use boardjudge_kernel::record::{Audience, Step, View};
use boardjudge_kernel::text::{counted, excerpt, listing, sentence};
use boardjudge_kernel::{Notation, Record, Seat, Seats};

use super::orders::{find_seat, legal_orders};
use super::players::players;
use super::{Detail, GameSupport, HOW_TO_SEE, OverviewOptions, fog, wire};
use crate::terminal;

pub(super) fn names(rules: &impl Notation, seats: Seats) -> Vec<String> {
    seats.iter().map(|seat| rules.seat_name(seat)).collect()
}

/// Each seat's score, in seat order.
pub(crate) fn seat_scores<R: Notation>(rules: &R, state: &R::State) -> Vec<f64> {
    rules.seats().iter().map(|seat| rules.score(state, seat)).collect()
}

pub(super) fn status<R: GameSupport>(game: &Record<R>, audience: Audience) -> wire::Status {
    let seen_by = fog::seen_by(game, audience);
    let told = |seats: Seats| seen_by.map_or(seats, |own| seats & own);
    status_with(game, told(game.submitted()), told(game.missing()), seen_by)
}

pub(super) fn ending<R: Notation>(game: &Record<R>) -> Option<wire::End> {
    game.end().map(|end| wire::End { by: end.by, winners: names(game.rules(), end.winners) })
}

/// A view knows who has submitted although it lacks their orders, so that is passed in.
fn status_with<R: GameSupport>(
    game: &Record<R>,
    submitted: Seats,
    missing: Seats,
    seen_by: Option<Seats>,
) -> wire::Status {
    let rules = game.rules();
    let mut status = wire::Status {
        game: R::GAME,
        phase: game.phase_at(game.len()),
        steps: game.len(),
        submitted: names(rules, submitted),
        missing: names(rules, missing),
        resigned: names(rules, game.resigned()),
        limit: game.limit(),
        end: ending(game),
        seen_by: seen_by.map(|seats| names(rules, seats)),
        legal: None,
        history: None,
        cut_off: None,
        report: None,
        parts: None,
        players: None,
        text: String::new(),
    };
    status.text = match game.describe_end() {
        Some(verdict) => format!("The game is over: {verdict}.\n"),
        None => waiting_text(&status, rules, &rules.prompt(game.state())),
    };
    if seen_by == Some(Seats::NONE) {
        status.text += &format!("{HOW_TO_SEE}\n");
    }
    status
}

fn waiting_text<R: GameSupport>(status: &wire::Status, rules: &R, prompt: &str) -> String {
    let mut text = format!("Now {prompt}.");
    let lists = [
        ("submitted:", &status.submitted),
        ("waiting for", &status.missing),
        ("resigned:", &status.resigned),
    ];
    for (words, seats) in lists {
        if !seats.is_empty() {
            text += &format!(" {}", sentence(&format!("{words} {}", listing(seats, "and"))));
        }
    }
    if let Some(limit) = status.limit {
        text += &format!(" The last {} is {}.", R::PERIOD, rules.write_period(limit));
    }
    text + "\n"
}

pub(super) fn overview<R: GameSupport>(
    game: &View<R>,
    options: &OverviewOptions,
) -> Result<wire::Overview> {
    let rules = game.rules();
    // The position is the one before these steps. The present counts as a step.
    let mut steps = game.len()..game.len() + 1;
    if let Some(phase) = &options.phase {
        steps = game.find(phase)?;
        steps.start = game.first_play(steps.clone());
    }
    let state = game.state_at(steps.start);
    let mut status = status_with(game, game.submitted(), game.missing(), game.seen_by());
    let title = format!("{}, {}\n", &*excerpt(rules.variant_name()), game.phase_at(steps.start));
    let is_present = steps.contains(&game.len());
    let mut paragraphs = match options.detail {
        Detail::Full => vec![title, rules.summary(state)],
        Detail::Brief if is_present => {
            let last = last_play(game).map_or(0, |steps| steps.start);
            vec![game.brief_report(last.min(steps.start)..game.len())]
        }
        Detail::Brief => vec![game.brief_report(steps.clone())],
    };

    if options.legal {
        let seat = options.seat.as_deref().map(|name| find_seat(rules, name)).transpose()?;
        let legal = legal_orders(rules, state, seat.map_or(rules.seats(), Seats::from));
        for (seat, orders) in &legal {
            paragraphs.push(section(&format!("Legal orders of {seat}"), orders));
        }
        status.legal = Some(legal.into_iter().collect());
    }
    if options.detail == Detail::Full {
        paragraphs.push(game.report(steps.clone()));
    }
    let is_named = |seat| game.player_name_at(seat, game.len()).is_some();
    if R::HAS_ROLES && rules.seats().iter().any(is_named) {
        let players = players(game);
        if is_present && options.detail == Detail::Full {
            let rows: Vec<_> = players.text.lines().map(str::to_owned).collect();
            paragraphs.push(section("Players", &rows));
        }
        status.players = Some(players.players);
    }
    if options.history {
        let step = |step| wire::Step { phase: game.phase_at(step), text: game.describe(step) };
        let branch = |(reason, steps): &(String, usize)| wire::Branch {
            reason: reason.clone(),
            steps: *steps,
        };
        let history: Vec<_> = (0..game.len()).map(step).collect();
        let branches: Vec<_> = game.branches().iter().map(branch).collect();
        paragraphs.extend(history_text(&history, &branches));
        status.history = Some(history);
        status.cut_off = Some(branches);
    }
    if is_present {
        for seat in rules.seats().iter() {
            if game.pending(seat).is_some() || !game.later_orders(seat).is_empty() {
                paragraphs.push(pending_text(game, seat));
            }
        }
        paragraphs.push(status.text.clone());
    } else if game.seen_by() == Some(Seats::NONE) {
        paragraphs.push(format!("{HOW_TO_SEE}\n"));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    let position = R::position_json(game, steps.start);
    Ok(wire::Overview {
        position,
        orders: orders(game, steps),
        status,
        text: paragraphs.join("\n"),
    })
}

/// The orders that were judged in these steps or, for an audience that may see any, the pending ones.
fn orders<R: GameSupport>(game: &View<R>, steps: Range<usize>) -> Option<wire::BySeat> {
    let rules = game.rules();
    let judged = steps.clone().find_map(|step| game.orders_at(step));
    if judged.is_none() && !(steps.contains(&game.len()) && game.audience().sees_secrets()) {
        return None;
    }
    let mut by_seat = wire::BySeat::new();
    for seat in rules.seats().iter() {
        let lines =
            judged.map_or(game.pending(seat), |orders| orders.get(&seat).map(Vec::as_slice));
        if let Some(lines) = lines {
            let orders =
                lines.iter().filter_map(|line| Some(rules.write_order(line.order.as_ref()?)));
            by_seat.insert(rules.seat_name(seat), orders.collect());
        }
    }
    Some(by_seat)
}

fn history_text(steps: &[wire::Step], branches: &[wire::Branch]) -> Vec<String> {
    let mut lines = Vec::new();
    for (wire::Step { phase, text }, number) in steps.iter().zip(1..) {
        lines.push(format!("{number:3}  {phase}  {text}"));
    }
    let mut paragraphs = vec![section("Steps", &lines)];
    lines.clear();
    for (wire::Branch { reason, steps }, number) in branches.iter().zip(1..) {
        lines.push(format!("{number:3}  {} ({})", &*excerpt(reason), counted(*steps, "step")));
    }
    if !lines.is_empty() {
        paragraphs.push(section("Cut off, for `restore`", &lines));
    }
    paragraphs
}

/// A seat's pending orders as they are understood, with its mistakes and what it has sent ahead.
fn pending_text<R: GameSupport>(game: &Record<R>, seat: Seat) -> String {
    let mut lines = Vec::new();
    for line in game.pending(seat).unwrap_or_default() {
        if let Some(why) = &line.diagnostic {
            lines.push(format!("{:?} is refused: {}", excerpt(&line.text), why.message));
        } else if let Some(order) = &line.order {
            lines.push(game.rules().write_order(order));
        }
    }
    lines.append(&mut game.advice(seat));
    lines.extend(later_orders(game, seat).iter().map(ToString::to_string));
    section(&format!("Orders of {}", game.rules().seat_name(seat)), &lines)
}

/// What a seat has sent ahead.
pub(super) fn later_orders<R: Notation>(game: &Record<R>, seat: Seat) -> Vec<wire::LaterOrder> {
    let rules = game.rules();
    let orders = game.later_orders(seat).iter().map(|later| wire::LaterOrder {
        phase: rules.write_phase(&later.phase),
        choices: later.choices.iter().map(|order| rules.write_order(order)).collect(),
    });
    orders.collect()
}

pub(super) fn section(title: &str, lines: &[String]) -> String {
    let mut text = format!("{title}\n");
    for line in lines {
        text += &format!("  {line}\n");
    }
    text
}

pub(super) fn past<R: GameSupport>(game: &Record<R>) -> wire::Past {
    let plays = (0..game.len()).filter(|&step| game.step(step).is_some_and(Step::is_play));
    wire::Past {
        phases: plays.map(|step| game.phase_at(step)).collect(),
        scores: game.scores(),
        messages: messages(game),
    }
}

pub(super) fn messages<R: Notation>(game: &Record<R>) -> Vec<wire::Message> {
    let messages = game.messages().iter().map(|message| wire::Message {
        from: message.from.clone(),
        to: message.to.clone(),
        text: message.text.clone(),
        phase: game.phase_at(message.after_step),
    });
    messages.collect()
}

/// The last step of orders or chance, as a range.
pub(super) fn last_play<R: Notation>(game: &Record<R>) -> Result<Range<usize>> {
    let step = (0..game.len()).rfind(|&step| game.step(step).is_some_and(Step::is_play));
    step.map(|step| step..step + 1).context("nothing has been judged yet")
}

pub(super) fn report<R: GameSupport>(
    game: &Record<R>,
    steps: Range<usize>,
    detail: Detail,
) -> String {
    match detail {
        Detail::Full => game.report(steps),
        Detail::Brief => game.brief_report(steps),
    }
}

pub(super) fn phase_report<R: GameSupport>(
    game: &Record<R>,
    phase: Option<&str>,
    detail: Detail,
) -> Result<wire::PhaseReport> {
    let steps = match phase {
        Some(phase) => game.find(phase)?,
        None => last_play(game)?,
    };
    let phase = game.phase_at(steps.start);
    ensure!(steps.start < game.len(), "{phase} has not been judged yet");
    let text = report(game, steps.clone(), detail);
    let mut report = wire::PhaseReport { phase, text, events: Vec::new(), results: Vec::new() };
    for index in steps {
        if let Some(step) = game.step(index) {
            report.events.append(&mut game.rules().events_json(step.events()));
            report.results.append(&mut R::rulings_json(game, index));
        }
    }
    Ok(report)
}

pub(super) fn scores<R: GameSupport>(
    game: &Record<R>,
    systems: &[String],
    audience: Audience,
) -> Result<wire::Scores> {
    let rules = game.rules();
    let status = status(game, audience);
    let mut columns = R::points(game, systems)?;
    let Some(seats) = fog::seen_by(game, audience) else {
        columns.insert(0, (R::SCORE.to_owned(), seat_scores(rules, game.state())));
        return Ok(score_table(&names(rules, rules.seats()), &columns, status));
    };
    // Points would tell of the others' scores.
    let seen = fog::state_at(game, game.len(), audience);
    let own = (R::SCORE.to_owned(), seats.iter().map(|seat| rules.score(&seen, seat)).collect());
    let mut scores = score_table(&names(rules, seats), &[own], status);
    scores.text += "Fog of war hides the points and all other scores until the game has ended.\n";
    scores.text = fog::with_hint(scores.text, game, audience);
    Ok(scores)
}

fn score_table(
    seats: &[String],
    columns: &[(String, Vec<f64>)],
    status: wire::Status,
) -> wire::Scores {
    let mut scores = wire::Scores { scores: Default::default(), status, text: String::new() };
    let mut rows = vec![vec![String::new()]];
    rows.extend(seats.iter().map(|seat| vec![seat.clone()]));
    for (system, points) in columns {
        rows[0].push(system.clone());
        let by_seat = scores.scores.entry(system.clone()).or_default();
        for ((seat, &points), row) in seats.iter().zip(points).zip(&mut rows[1..]) {
            by_seat.insert(seat.clone(), points);
            row.push(rounded(points));
        }
    }
    let verdict = match scores.status.end {
        Some(_) => scores.status.text.clone(),
        None => {
            format!("The game goes on, and is scored as it stands at {}.\n", scores.status.phase)
        }
    };
    scores.text = format!("{}\n{verdict}", terminal::table(rows));
    scores
}

/// Points with at most two decimals.
pub(super) fn rounded(points: f64) -> String {
    ((points * 100.0).round() / 100.0).to_string()
}
