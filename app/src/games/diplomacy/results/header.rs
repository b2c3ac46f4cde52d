//! The header of a table of results: which column holds what.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use boardjudge_diplomacy::{Power, Variant};
use boardjudge_kernel::text::{excerpt, fold, is_same_name, listing};

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Field {
    Round,
    Board,
    Power,
    Player,
    FirstName,
    Centres,
    Eliminated,
    Solo,
    Draw,
    Result,
    /// Under a power's name alone: its player, its centres, or both.
    Unspecified,
}

/// The headings of each field, with spaces between them. They are compared [folded](fold).
const HEADINGS: [(Field, &str); 10] = [
    (Field::Round, "round rd rnd round-no round-number"),
    (Field::Board, "board table game board-no board-number board-name game-name"),
    (Field::Power, "power country nation great-power"),
    (Field::Player, "player name player-name full-name last-name surname"),
    (Field::FirstName, "first-name"),
    (
        Field::Centres,
        "centres centers centre center SCs SC dots count supply-centres supply-centers centre-count \
         center-count SC-count dot-count final-centres final-centers final-SCs final-count",
    ),
    (
        Field::Eliminated,
        "eliminated elimination elim out year-eliminated year-of-elimination elimination-year \
         eliminated-in eliminated-year elim-year year-out",
    ),
    (Field::Solo, "solo winner win won"),
    (Field::Draw, "draw in-draw"),
    (Field::Result, "result outcome"),
];

/// A longer cell is no heading.
const LONGEST_HEADING: usize = 100;
/// A row with more filled cells is no header.
const MOST_COLUMNS: usize = 512;

/// The index of each column that is understood.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Header {
    /// By the power that the column is for, if it is for one, and by what it holds.
    columns: BTreeMap<(Option<Power>, Field), usize>,
}

impl Header {
    /// Reads a row as the header. Columns with unknown headings, such as notes, are passed over.
    pub fn read(variant: &Variant, cells: &[String]) -> Result<Header> {
        let mut header = Header::default();
        let mut last_power = None;
        let has_power_column = cells.iter().any(|cell| field(cell) == Some(Field::Power));
        for (index, cell) in cells.iter().enumerate() {
            let Some((power, field)) = meaning(variant, cell) else { continue };
            // Beside a column of powers, a heading such as `R` or `T` is for something else.
            if has_power_column && power.is_some() {
                continue;
            }
            last_power = power.or(last_power);
            // In `France, SCs, Italy, SCs`, each count is for the power before it.
            let is_of_a_power = matches!(field, Field::Player | Field::Centres | Field::Eliminated);
            let power = power.or(last_power.filter(|_| is_of_a_power));
            if let Some(other) = header.columns.insert((power, field), index) {
                bail!(
                    "the columns {:?} and {:?} hold the same thing; rename one",
                    excerpt(&cells[other]),
                    excerpt(cell)
                );
            }
        }
        header.check_is_complete(variant)?;
        Ok(header)
    }

    fn check_is_complete(&self, variant: &Variant) -> Result<()> {
        let mut missing = Vec::new();
        if self.has_a_row_for_each_board() {
            for power in variant.players().iter() {
                if !self.columns.keys().any(|&(own, _)| own == Some(power)) {
                    missing.push(variant.power_name(power));
                }
            }
        } else {
            let needed =
                [(Field::Player, "player"), (Field::Power, "power"), (Field::Centres, "centres")];
            for (field, name) in needed {
                if self.column(None, field).is_none() {
                    missing.push(name);
                }
            }
        }
        let missing: Vec<_> = missing.iter().map(|name| format!("`{name}`")).collect();
        ensure!(missing.is_empty(), "the header has no column {}", listing(missing, "or"));
        Ok(())
    }

    /// Whether each power has columns of its own. Otherwise there is a row for each player.
    pub fn has_a_row_for_each_board(&self) -> bool {
        self.columns.keys().any(|(power, _)| power.is_some())
    }

    pub fn column(&self, power: Option<Power>, field: Field) -> Option<usize> {
        self.columns.get(&(power, field)).copied()
    }

    /// The columns that tell of a result, and not only of its round or board.
    pub fn result_columns(&self) -> impl Iterator<Item = usize> {
        let is_label = |field| matches!(field, Field::Round | Field::Board);
        self.columns
            .iter()
            .filter(move |((_, field), _)| !is_label(*field))
            .map(|(_, &index)| index)
    }
}

/// How many of a row's cells are known headings.
pub(super) fn headings_in(variant: &Variant, cells: &[String]) -> usize {
    if cells.iter().filter(|cell| !cell.is_empty()).count() > MOST_COLUMNS {
        return 0;
    }
    cells.iter().filter(|cell| meaning(variant, cell).is_some()).count()
}

/// What a heading such as `Dots`, `France`, `France SCs` or `Player (France)` stands for.
fn meaning(variant: &Variant, heading: &str) -> Option<(Option<Power>, Field)> {
    if heading.is_empty() || heading.len() > LONGEST_HEADING {
        return None;
    }
    if let Some(field) = field(heading) {
        return Some((None, field));
    }
    if let Some(power) = power(variant, heading) {
        return Some((Some(power), Field::Unspecified));
    }
    for (at, _) in heading.match_indices(|c: char| !c.is_alphanumeric()) {
        let (left, right) = heading.split_at(at);
        for (name, rest) in [(left, right), (right, left)] {
            if let Some((power, field)) = power(variant, name).zip(field(rest)) {
                return Some((Some(power), field));
            }
        }
    }
    None
}

fn field(heading: &str) -> Option<Field> {
    let is_among = |known: &str| known.split(' ').any(|known| is_same_name(known, heading));
    HEADINGS.iter().find(|(_, known)| is_among(known)).map(|&(field, _)| field)
}

/// The player's power with this name, or the only one whose name begins so, as with `F` or `Fra`.
pub(super) fn power(variant: &Variant, name: &str) -> Option<Power> {
    if let Some(power) = variant.power(name) {
        return variant.players().contains(power).then_some(power);
    }
    let start = fold(name);
    let begins_so = |&power: &Power| fold(variant.power_name(power)).starts_with(&start);
    let mut powers = variant.players().iter().filter(begins_so);
    powers.next().filter(|_| !start.is_empty() && powers.next().is_none())
}
