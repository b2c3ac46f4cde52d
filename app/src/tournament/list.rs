//! The games as CSV, a row each.

use std::fs::File;
use std::io::Seek;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::Game;
use crate::games::Hosted;
use crate::storage::{Destination, MayReplace, Output};
use crate::table::Table;

/// Those before the seats' own.
pub(crate) const COLUMNS: [&str; 7] =
    ["game", "seed", "ending", "turns", "winner", "winning agent", "forfeits"];
const CANNOT_SPOOL: &str = "cannot keep the list of games in a temporary file";

/// Makes sure that a list can be written there, and would replace only an earlier one.
pub(crate) fn destination(path: &Path) -> Result<Destination> {
    Destination::new(path, MayReplace::Earlier(Output::GameList)).check()
}

pub(super) struct List {
    destination: Destination,
    /// The rows wait in a temporary file, so that a run that fails leaves the destination alone.
    csv: csv::Writer<File>,
}

impl List {
    pub fn create<R: Hosted>(path: &Path, table: &Table<R>) -> Result<List> {
        let destination = destination(path)?;
        let csv = csv::Writer::from_writer(tempfile::tempfile().context(CANNOT_SPOOL)?);
        let mut list = List { destination, csv };
        let seats = table
            .seats
            .iter()
            .flat_map(|seat| [format!("{seat} agent"), format!("{seat} {}", R::SCORE)]);
        list.row(COLUMNS.map(String::from).into_iter().chain(seats))?;
        Ok(list)
    }

    pub fn add<R: Hosted>(
        &mut self,
        table: &Table<R>,
        Game { number, fixture, outcome, scores, .. }: &Game<R>,
    ) -> Result<()> {
        let (rules, agents) = (
            &table.rules,
            fixture.entrants.iter().map(|&entrant| table.args.agent[entrant].to_string()),
        );
        let winners = rules
            .seats()
            .iter()
            .zip(agents.clone())
            .filter(|&(seat, _)| outcome.winners.contains(seat));
        let (winners, winning_agents): (Vec<_>, Vec<_>) =
            winners.map(|(seat, agent)| (rules.seat_name(seat), agent)).unzip();
        let forfeits: Vec<_> = outcome
            .forfeits
            .iter()
            .map(|forfeit| format!("{} {}", rules.seat_name(forfeit.seat), forfeit.reason))
            .collect();
        let ending = json!(outcome.ending).as_str().unwrap_or_default().to_owned();
        let facts =
            [(number + 1).to_string(), fixture.seed.to_string(), ending, outcome.turns.to_string()];
        let lists = [winners, winning_agents, forfeits].map(|list| list.join("; "));
        self.row(
            facts
                .into_iter()
                .chain(lists)
                .chain(agents.zip(scores).flat_map(|(agent, score)| [agent, score.to_string()])),
        )
    }

    pub fn finish(self) -> Result<()> {
        let mut rows = self.csv.into_inner().context(CANNOT_SPOOL)?;
        rows.rewind().context(CANNOT_SPOOL)?;
        self.destination.write_from(rows)
    }

    fn row(&mut self, cells: impl Iterator<Item = String>) -> Result<()> {
        // A spreadsheet would take such a name for a formula.
        let as_text = |cell: String| {
            if cell.trim_start().starts_with(['=', '+', '-', '@']) {
                format!("'{cell}")
            } else {
                cell
            }
        };
        self.csv.write_record(cells.map(as_text)).context(CANNOT_SPOOL)
    }
}
