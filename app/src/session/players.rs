//! Naming, listing and replacing the people who play a game.

use anyhow::{Context, Result, bail, ensure};
use boardjudge_kernel::record::{Player, RecordError};
use boardjudge_kernel::text::{counted, excerpt, listing};
use boardjudge_kernel::{Notation, Record, Reporting, Seat, Seats};

use super::orders::find_seat;
use super::wire;
use crate::terminal;

/// Each entry is `SEAT=NAME`, where a blank name is forgotten. Or else they are the names of all
/// the players, in seat order. If any is wrong, none is taken.
pub(super) fn name_players<R: Notation>(game: &mut Record<R>, entries: &[String]) -> Result<()> {
    ensure!(R::HAS_ROLES, RecordError::NoRoles);
    let mut named = game.clone();
    for (seat, name) in assignments(game.rules(), entries)? {
        let name = Some(name).filter(|name| !name.trim().is_empty());
        named.name_player(seat, name).with_context(|| game.rules().seat_name(seat))?;
    }
    *game = named;
    Ok(())
}

fn assignments<'e>(rules: &impl Notation, entries: &'e [String]) -> Result<Vec<(Seat, &'e str)>> {
    const SEPARATORS: [char; 2] = ['=', ':'];
    let seats = rules.seats();
    if !entries.is_empty() && !entries.iter().any(|entry| entry.contains(SEPARATORS)) {
        ensure!(
            entries.len() == seats.len(),
            "that is {} for {}; give one for each in that order, or each as SEAT=NAME",
            counted(entries.len(), "name"),
            listing(seats.iter().map(|seat| rules.seat_name(seat)), "and"),
        );
        return Ok(seats.iter().zip(entries.iter().map(String::as_str)).collect());
    }
    let mut assignments = Vec::new();
    let mut named = Seats::NONE;
    for entry in entries.iter().filter(|entry| !entry.trim().is_empty()) {
        let Some((seat, name)) = entry.split_once(SEPARATORS) else {
            bail!("{:?} names no seat, and others do; write it as SEAT=NAME", excerpt(entry));
        };
        let seat = find_seat(rules, seat.trim())?;
        ensure!(!named.contains(seat), "{} is given two players", rules.seat_name(seat));
        named.insert(seat);
        assignments.push((seat, name));
    }
    Ok(assignments)
}

pub(super) fn replace_player<R: Reporting>(
    game: &mut Record<R>,
    seat: &str,
    name: Option<&str>,
) -> Result<String> {
    let seat = find_seat(game.rules(), seat)?;
    game.replace_player(seat, name)?;
    let mut news = game.report(game.len() - 1..game.len());
    if game.submitted().contains(seat) {
        news += "The orders that are on file for that seat stand until they are replaced.\n";
    }
    Ok(news)
}

pub(super) fn players<R: Notation>(game: &Record<R>) -> wire::Players {
    let mut players = Vec::new();
    for seat in game.rules().seats().iter() {
        let all = game.players(seat);
        let count = all.len();
        for (index, Player { name, took_over, resigned, missed, .. }) in all.into_iter().enumerate()
        {
            players.push(wire::Player {
                seat: game.rules().seat_name(seat),
                name,
                took_over: took_over.map(|step| game.phase_at(step)),
                resigned: resigned.map(|step| game.phase_at(step)),
                replaced: index + 1 < count,
                missed: game.known_seats().contains(seat).then_some(missed.len()),
                missed_phases: missed.into_iter().map(|step| game.phase_at(step)).collect(),
            });
        }
    }
    let mut rows = vec![["", "player", "missed", ""].map(String::from).to_vec()];
    for player in &players {
        let name = player.name.clone().unwrap_or("-".into());
        let missed = player.missed.map_or("?".into(), |count| count.to_string());
        rows.push(vec![player.seat.clone(), name, missed, story(player)]);
    }
    if !R::HAS_ROLES {
        // The seat is the player, and silence is an answer.
        rows = players.iter().map(|player| vec![player.seat.clone(), story(player)]).collect();
    }
    let mut text = terminal::table_with_text_in(&[0, 1, 3], rows);
    if game.seen_by().is_some() {
        text += "Fog of war hides the phases that others have missed.\n";
    }
    wire::Players { players, text }
}

/// What a player's row says beside the count.
fn story(player: &wire::Player) -> String {
    const MOST_PHASES_LISTED: usize = 5;
    let mut clauses = Vec::new();
    clauses.extend(player.took_over.iter().map(|phase| format!("took over in {phase}")));
    match &player.missed_phases[..] {
        [] => {}
        [.., last] if player.missed_phases.len() > MOST_PHASES_LISTED => {
            clauses.push(format!("last missed {last}"));
        }
        phases => clauses.push(format!("missed {}", listing(phases, "and"))),
    }
    clauses.extend(player.resigned.iter().map(|phase| format!("resigned in {phase}")));
    clauses.join("; ")
}
