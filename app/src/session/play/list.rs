//! A tournament's games as CSV, a row each, and its losses likewise.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_kernel::tournament::Fixture;

use super::folder::Folder;
use super::{PlayedGame, Table};
use crate::session::export::write_csv_row;
use crate::session::wire;
use crate::storage::{self, Destination, GAME_LIST_COLUMNS, LOSS_LIST_COLUMNS, MayReplace, Output};
use crate::terminal::diagnostics;

/// The lists' names in a tournament's folder.
pub(super) const GAMES_FILE: &str = "games.csv";
pub(super) const LOSSES_FILE: &str = "losses.csv";
const CANNOT_SPOOL: &str = "cannot keep the list of games in a temporary file";

pub(super) struct List {
    destination: Destination,
    /// The rows wait in a temporary file, so that a run that fails leaves the destination alone.
    csv: csv::Writer<File>,
}

impl List {
    pub fn of_games(path: &Path, info: &wire::GameInfo) -> Result<List> {
        let mut header = GAME_LIST_COLUMNS.map(String::from).to_vec();
        for seat in &info.seat_names {
            header.extend([format!("{seat} agent"), format!("{seat} {}", info.score)]);
        }
        List::create(path, Output::GameList, header)
    }

    pub fn of_losses(path: &Path) -> Result<List> {
        List::create(path, Output::LossList, LOSS_LIST_COLUMNS.map(String::from).to_vec())
    }

    /// Makes sure that a list can be written there, and would replace only an earlier one.
    fn create(path: &Path, kind: Output, header: Vec<String>) -> Result<List> {
        let destination = Destination::new(path, MayReplace::Earlier(kind)).check()?;
        let mut csv = csv::Writer::from_writer(tempfile::tempfile().context(CANNOT_SPOOL)?);
        write_csv_row(&mut csv, header).context(CANNOT_SPOOL)?;
        Ok(List { destination, csv })
    }

    pub fn add_losses(
        &mut self,
        table: &Table,
        number: usize,
        fixture: &Fixture,
        game: &PlayedGame,
    ) -> Result<()> {
        let agents: Vec<_> = table.seated(fixture).map(ToString::to_string).collect();
        let winners: Vec<_> =
            game.outcome.winners.iter().map(|seat| &*agents[table.index_of(seat)]).collect();
        for loss in &game.losses {
            let index = table.index_of(loss.seat);
            let row = vec![
                (number + 1).to_string(),
                table.info.seat_names[index].clone(),
                agents[index].clone(),
                winners.join("; "),
                loss.cause.clone(),
                loss.reason.clone(),
            ];
            write_csv_row(&mut self.csv, row).context(CANNOT_SPOOL)?;
        }
        Ok(())
    }

    pub fn add_game(
        &mut self,
        table: &Table,
        number: usize,
        fixture: &Fixture,
        game: &PlayedGame,
    ) -> Result<()> {
        let outcome = &game.outcome;
        let mut winners = Vec::new();
        let mut winning_agents = Vec::new();
        let mut forfeits = Vec::new();
        let mut seat_cells = Vec::new();
        for (index, (seat, entrant)) in
            table.info.seats.iter().zip(table.seated(fixture)).enumerate()
        {
            let name = &table.info.seat_names[index];
            if outcome.winners.contains(seat) {
                winners.push(name.clone());
                winning_agents.push(entrant.to_string());
            }
            if let Some(forfeit) = outcome.forfeits.iter().find(|forfeit| forfeit.seat == seat) {
                forfeits.push(format!("{name} {}", forfeit.reason));
            }
            seat_cells.extend([entrant.to_string(), game.scores[index].to_string()]);
        }
        let mut row = vec![
            (number + 1).to_string(),
            fixture.seed.to_string(),
            format!("{:?}", outcome.ending).to_lowercase(),
            outcome.turns.to_string(),
            winners.join("; "),
            winning_agents.join("; "),
            forfeits.join("; "),
        ];
        row.append(&mut seat_cells);
        write_csv_row(&mut self.csv, row).context(CANNOT_SPOOL)
    }

    /// Writes the list. In a tournament's folder, a second run only adds rows. So an earlier list there
    /// that has anything else, such as a teacher's correction, is kept under another name.
    pub fn finish(self, folder: Option<&Folder>) -> Result<()> {
        let mut rows = self.csv.into_inner().context(CANNOT_SPOOL)?;
        let path = self.destination.path();
        let own_files = folder.map(|folder| [folder.file(GAMES_FILE), folder.file(LOSSES_FILE)]);
        if own_files.iter().flatten().any(|file| file == path) && path.is_file() {
            keep_unless_continued(path, &mut rows)?;
        }
        rows.rewind().context(CANNOT_SPOOL)?;
        self.destination.write_from(rows)
    }
}

fn keep_unless_continued(path: &Path, new_rows: &mut File) -> Result<()> {
    let old = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut new = Vec::new();
    new_rows.rewind().context(CANNOT_SPOOL)?;
    new_rows.take(old.len() as u64).read_to_end(&mut new).context(CANNOT_SPOOL)?;
    if old != new {
        let kept = storage::free_name(path, "earlier", "csv");
        fs::rename(path, &kept).with_context(|| format!("cannot rename {}", path.display()))?;
        diagnostics::warning(format_args!(
            "{} was edited or lists other games, so it is kept as {}",
            path.display(),
            kept.display()
        ));
    }
    Ok(())
}
