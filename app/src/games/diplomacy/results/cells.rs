//! The values in the cells of a table of results.

use anyhow::{Context, Result, bail};
use boardjudge_diplomacy::Variant;
use boardjudge_kernel::text::{excerpt, fold, is_blank};

/// A cell's text with single spaces between its words.
pub(super) fn tidy(cell: &str) -> String {
    let words: Vec<_> =
        cell.split(char::is_whitespace).map(|it| it.trim_matches(is_blank)).collect();
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Whether a cell holds nothing, or a sign that stands for nothing.
pub(super) fn is_empty(cell: &str) -> bool {
    ["", "-", "–", "—", "n/a", "na"].iter().any(|sign| cell.eq_ignore_ascii_case(sign))
}

/// A whole number, which a spreadsheet may have written as `7.0` or `7,00`.
pub(super) fn number(cell: &str) -> Option<u32> {
    match cell.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole.parse().ok(),
        Some(_) => None,
        None => cell.parse().ok(),
    }
}

pub(super) fn centres(cell: &str) -> Result<usize> {
    let count =
        number(cell).with_context(|| format!("{:?} is no number of centres", excerpt(cell)));
    Ok(count? as usize)
}

/// A year of elimination. One below 100 is taken to be short for one in the variant's century, unless
/// the variant shows years in its own way.
pub(super) fn year(variant: &Variant, cell: &str) -> Result<Option<u32>> {
    if is_empty(cell) || cell == "0" {
        return Ok(None);
    }
    let first_year = variant.start().phase().year();
    let no_year = || format!("{:?} is no year of elimination", excerpt(cell));
    if variant.year_name(first_year) != first_year.to_string() {
        return variant.read_year(cell).with_context(no_year).map(Some);
    }
    let year = number(cell.trim_start_matches(['\'', '’'])).with_context(no_year)?;
    let century = first_year / 100 * 100;
    Ok(Some(if year < 100 { century + year } else { year }))
}

/// Whether a cell in the column `solo` or `draw` is ticked.
pub(super) fn is_ticked(cell: &str, column: &str) -> Result<bool> {
    match &*cell.to_lowercase() {
        "x" | "y" | "yes" | "true" | "1" | "*" | "✓" | "✔" => Ok(true),
        "n" | "no" | "false" | "0" => Ok(false),
        word if word == column => Ok(true),
        word if is_empty(word) => Ok(false),
        _ => bail!("{:?} in the column `{column}` is neither yes nor no", excerpt(cell)),
    }
}

/// What a cell in the column `result` says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Solo,
    Draw,
    Eliminated,
    Other,
}

pub(super) fn verdict(cell: &str) -> Result<Verdict> {
    Ok(match &*fold(cell) {
        "SOLO" | "WIN" | "WON" | "WINNER" | "W" => Verdict::Solo,
        "DRAW" | "DREW" | "DRAWN" | "D" => Verdict::Draw,
        "ELIMINATED" | "ELIM" | "OUT" | "E" => Verdict::Eliminated,
        "SURVIVED" | "SURVIVOR" | "SURVIVAL" | "LOSS" | "LOST" | "L" => Verdict::Other,
        _ if is_empty(cell) => Verdict::Other,
        _ => bail!(
            "{:?} is no result; write solo, draw, survived, eliminated or loss",
            excerpt(cell)
        ),
    })
}

/// A round or a board without the word for it, so that `Round 2`, `R2` and `02` are all `2`.
pub(super) fn label(cell: &str) -> String {
    let (word, digits) = cell.split_at(cell.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
    let is_noun = matches!(&*fold(word), "" | "ROUND" | "RD" | "R" | "BOARD" | "TABLE" | "GAME");
    match number(digits) {
        Some(number) if is_noun => number.to_string(),
        _ => excerpt(cell).to_string(),
    }
}

/// The two parts of `Pat 7`, `Pat: 7` or `Pat (7)`.
pub(super) fn player_and_centres(cell: &str) -> Option<(&str, &str)> {
    let cell = cell.trim_end_matches([')', ']']);
    let is_separator = |c| " :=,/([-–".contains(c);
    let (player, centres) = cell.rsplit_once(is_separator)?;
    let player = player.trim_end_matches(is_separator);
    (!player.is_empty() && number(centres).is_some()).then_some((player, centres))
}

/// What a row such as `Round 2, Board 1` says of the rows under it.
#[derive(Default)]
pub(super) struct Title {
    pub round: Option<String>,
    pub board: Option<String>,
}

pub(super) fn title(cell: &str) -> Option<Title> {
    let mut title = Title::default();
    let mut words = cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    while let Some(noun) = words.next() {
        let name = Some(label(words.next()?));
        match &*fold(noun) {
            "ROUND" => title.round = name,
            "BOARD" | "TABLE" | "GAME" => title.board = name,
            _ => return None,
        }
    }
    (title.round.is_some() || title.board.is_some()).then_some(title)
}
