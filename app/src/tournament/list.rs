//! The games as CSV, a row each.

use std::{fs::File, path::PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::Game;
use crate::games::Hosted;
use crate::table::Table;

pub(super) struct List {
    path: PathBuf,
    csv: csv::Writer<File>,
}

impl List {
    pub fn create<R: Hosted>(path: PathBuf, table: &Table<R>) -> Result<List> {
        let csv = csv::Writer::from_path(&path)
            .with_context(|| format!("cannot write {}", path.display()))?;
        let mut list = List { path, csv };
        let seats = table
            .seats
            .iter()
            .flat_map(|seat| [format!("{seat} agent"), format!("{seat} {}", R::SCORE)]);
        list.row(
            ["game", "seed", "ending", "turns", "winner", "winning agent", "forfeits"]
                .map(String::from)
                .into_iter()
                .chain(seats),
        )?;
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

    pub fn finish(mut self) -> Result<()> {
        self.csv.flush().with_context(|| format!("cannot write {}", self.path.display()))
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
        self.csv
            .write_record(cells.map(as_text))
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}
