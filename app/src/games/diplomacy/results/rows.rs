//! From the rows of a table of results to an entry for each power on each board.

use anyhow::{Context, Result, anyhow, bail, ensure};
use boardjudge_diplomacy::{Finish, Power, Variant};
use boardjudge_kernel::record::player_name;
use boardjudge_kernel::text::{excerpt, fold, listing, name_key};

use super::cells::{self, Verdict};
use super::header::{self, Field, Header};
use super::table::{Line, Table};

/// How one power did on one board.
pub(super) struct Entry {
    /// Counted from one, as a spreadsheet does.
    pub row: usize,
    pub round: Option<String>,
    pub board: Option<String>,
    /// Whether its row is a whole board that has no name to tell it from others.
    pub is_own_board: bool,
    pub power: Power,
    pub player: String,
    pub finish: Finish,
}

pub(super) fn entries(variant: &Variant, table: &Table) -> Result<Vec<Entry>> {
    let headings = &table.header;
    let header = Header::read(variant, &headings.cells);
    let header = header.with_context(|| format!("row {}", headings.number))?;
    let is_whole_board = header.has_a_row_for_each_board();

    let mut entries = Vec::new();
    let mut round = None;
    let mut board = None;
    for Line { number, cells, is_unclosed } in table.lines() {
        ensure!(!is_unclosed, "row {number}: a quotation mark is opened, and never closed");
        let row = Row { variant, header: &header, number, cells: &cells };
        if let Some(title) = row.only_cell().and_then(cells::title) {
            round = title.round.or(round);
            board = title.board;
            continue;
        }
        // Pasted sheets repeat the header.
        if number <= headings.number || cells == headings.cells || row.is_no_result() {
            continue;
        }
        if let Some(cell) = cells.iter().skip(headings.cells.len()).find(|cell| !cell.is_empty()) {
            bail!(
                "row {number}: {:?} is past the last column; put quotation marks round a cell that \
                 holds the delimiter",
                excerpt(cell)
            );
        }
        // A merged cell is exported in its first row only, so a blank one goes on from above.
        round = row.label(Field::Round).or(round);
        board = row.label(Field::Board).or(board);
        for entry in row.entries().with_context(|| format!("row {number}"))? {
            let is_own_board = is_whole_board && board.is_none();
            entries.push(Entry {
                round: round.clone(),
                board: board.clone(),
                is_own_board,
                ..entry
            });
        }
        if is_whole_board {
            board = None;
        }
    }
    Ok(entries)
}

struct Row<'a> {
    variant: &'a Variant,
    header: &'a Header,
    number: usize,
    cells: &'a [String],
}

impl Row<'_> {
    /// `None` if the table has no such column.
    fn cell(&self, power: Option<Power>, field: Field) -> Option<&str> {
        let index = self.header.column(power, field)?;
        Some(self.cells.get(index).map_or("", String::as_str))
    }

    fn text(&self, field: Field) -> &str {
        self.cell(None, field).unwrap_or_default()
    }

    fn label(&self, field: Field) -> Option<String> {
        Some(self.text(field)).filter(|cell| !cell.is_empty()).map(cells::label)
    }

    fn only_cell(&self) -> Option<&str> {
        let mut filled = self.cells.iter().filter(|cell| !cell.is_empty());
        filled.next().filter(|_| filled.next().is_none()).map(String::as_str)
    }

    /// Whether it is a comment, or the sum that a spreadsheet has under a board.
    fn is_no_result(&self) -> bool {
        let Some(first) = self.cells.iter().find(|cell| !cell.is_empty()) else { return true };
        let is_comment = first.starts_with("# ");
        (is_comment || matches!(&*fold(first), "TOTAL" | "TOTALS" | "GRANDTOTAL" | "SUM"))
            && header::power(self.variant, self.text(Field::Power)).is_none()
    }

    /// Their round and board are left open.
    fn entries(&self) -> Result<Vec<Entry>> {
        let is_blank = |index| self.cells.get(index).is_none_or(String::is_empty);
        if self.header.result_columns().all(is_blank) {
            Ok(Vec::new())
        } else if self.header.has_a_row_for_each_board() {
            self.whole_board()
        } else {
            Ok(vec![self.one_player()?])
        }
    }

    fn one_player(&self) -> Result<Entry> {
        let name = self.text(Field::Power);
        ensure!(!name.is_empty(), "the power is missing");
        let power = header::power(self.variant, name).ok_or_else(|| {
            let all = self.variant.players().iter().map(|power| self.variant.power_name(power));
            anyhow!("no power is called {:?}; there are {}", excerpt(name), listing(all, "and"))
        })?;
        let player = format!("{} {}", self.text(Field::FirstName), self.text(Field::Player));
        let verdict = cells::verdict(self.text(Field::Result))?;
        let centres = match self.text(Field::Centres) {
            cell if cells::is_empty(cell) && verdict == Verdict::Eliminated => "0",
            cell => cell,
        };
        let mut entry = self.entry(power, &player, centres, self.text(Field::Eliminated))?;
        let finish = &mut entry.finish;
        ensure!(
            verdict != Verdict::Eliminated || finish.centres == 0,
            "{} is eliminated, and yet has centres",
            self.variant.power_name(power)
        );
        finish.is_solo =
            cells::is_ticked(self.text(Field::Solo), "solo")? || verdict == Verdict::Solo;
        finish.is_in_draw =
            cells::is_ticked(self.text(Field::Draw), "draw")? || verdict == Verdict::Draw;
        Ok(entry)
    }

    fn whole_board(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for power in self.variant.players().iter() {
            let (player, centres) = self.player_and_centres(power)?;
            let year = self.cell(Some(power), Field::Eliminated).unwrap_or_default();
            entries.push(self.entry(power, player, centres, year)?);
        }
        for index in self.named_in(Field::Solo, &entries)? {
            entries[index].finish.is_solo = true;
        }
        for index in self.named_in(Field::Draw, &entries)? {
            entries[index].finish.is_in_draw = true;
        }
        let says_solo = cells::verdict(self.text(Field::Result))? == Verdict::Solo;
        let has_solo = |Entry { finish, .. }: &Entry| {
            finish.is_solo
                || self.variant.centres_to_win_outright().is_some_and(|it| finish.centres >= it)
        };
        ensure!(
            !says_solo || entries.iter().any(has_solo),
            "the result is a solo, but nobody has the centres; name the winner in a column `solo`"
        );
        Ok(entries)
    }

    /// The column under a power's name alone holds whatever its other columns do not.
    fn player_and_centres(&self, power: Power) -> Result<(&str, &str)> {
        let cell = |field| self.cell(Some(power), field);
        let unspecified = cell(Field::Unspecified).unwrap_or_default();
        Ok(match (cell(Field::Player), cell(Field::Centres)) {
            (None, None) => cells::player_and_centres(unspecified).with_context(|| {
                format!(
                    "{} needs a player and a number of centres, as in `Pat 7`, and has {:?}",
                    self.variant.power_name(power),
                    excerpt(unspecified)
                )
            })?,
            (player, centres) => (player.unwrap_or(unspecified), centres.unwrap_or(unspecified)),
        })
    }

    /// The indexes of the entries that a cell lists, each by its power or by its player.
    fn named_in(&self, field: Field, entries: &[Entry]) -> Result<Vec<usize>> {
        let find = |name: &str| {
            let by_player = entries.iter().position(|it| name_key(&it.player) == name_key(name));
            let power = header::power(self.variant, name);
            by_player.or_else(|| entries.iter().position(|entry| Some(entry.power) == power))
        };
        let cell = self.text(field);
        if cells::is_empty(cell) {
            return Ok(Vec::new());
        }
        if let Some(index) = find(cell) {
            return Ok(vec![index]);
        }
        let names = cell.split([',', ';', '/', '+', '&']).flat_map(|part| part.split(" and "));
        let mut indexes = Vec::new();
        for name in names.filter(|name| !name.trim().is_empty()) {
            let Some(index) = find(name.trim()) else {
                bail!("no power or player on this board is called {:?}", excerpt(name));
            };
            indexes.push(index);
        }
        Ok(indexes)
    }

    fn entry(&self, power: Power, player: &str, centres: &str, year: &str) -> Result<Entry> {
        let name = self.variant.power_name(power);
        ensure!(!player.trim().is_empty(), "{name} has no player");
        let eliminated = cells::year(self.variant, year)?;
        let centres = if cells::is_empty(centres) {
            ensure!(eliminated.is_some(), "{name} has no number of centres; write 0 for none");
            0
        } else {
            cells::centres(centres)?
        };
        Ok(Entry {
            row: self.number,
            round: None,
            board: None,
            is_own_board: false,
            power,
            player: player_name(player)?,
            finish: Finish { centres, eliminated, ..Finish::default() },
        })
    }
}
