//! A row of a table without a header, which has its power in any column.

use boardjudge_kernel::text::range_in;

use super::shape::{Shape, begins_order, names_a_place};
use super::tables::delimiter_in;
use super::words::blanks;
use crate::{Power, Variant};

const MAX_CELLS: usize = 32;
const MAX_CELLS_BEFORE_ORDER: usize = 8;
const MAX_NAME_WORDS: usize = 4;

pub(super) struct Row<'t> {
    pub power: Power,
    /// The cells before the order, which may name its phase.
    pub start: &'t str,
    /// The cells after the first of the order.
    pub later_cells: Vec<&'t str>,
    /// The row with spaces in place of the power and the start.
    pub orders: String,
}

impl Row<'_> {
    pub fn of<'t>(variant: &Variant, line: &'t str) -> Option<Row<'t>> {
        let delimiter = delimiter_in(line)?;
        let cells: Vec<_> = line.splitn(MAX_CELLS, delimiter).collect();
        let named = || cells.iter().filter_map(|&cell| Some((cell, variant.power(cell)?)));
        // `ENG` is a sea too.
        let is_no_place = |(cell, _): &(&str, Power)| variant.map().province(cell).is_none();
        let (name, power) = named()
            .find(is_no_place)
            .or_else(|| named().next().filter(|_| Shape::of(variant, line) != Shape::Order))?;
        let name = range_in(line, name)?;
        if !names_a_place(variant, line) || ends_a_place(variant, &line[..name.end], name.start) {
            return None;
        }

        for (index, cell) in cells.iter().enumerate().take(MAX_CELLS_BEFORE_ORDER + 1) {
            let start = range_in(line, cell)?.start;
            if start == name.start || cell.trim().is_empty() {
                continue;
            }
            let mut orders = blanks(&line[..start]);
            if name.start > start {
                orders += &line[start..name.start];
                orders += &blanks(&line[name.clone()]);
            }
            orders += &line[if name.start > start { name.end } else { start }..];
            // A cell may hold no more than a part of the order.
            let joined = orders.replace(delimiter, " ");
            if Shape::of(variant, &joined) == Shape::Order && !is_list(variant, &cells) {
                orders = joined;
            } else if !begins_order(variant, &orders) {
                continue;
            } else if delimiter == ';' {
                orders = orders.replace(';', "\t");
            }
            let later_cells = cells[index + 1..].to_vec();
            return Some(Row { power, start: &line[..start], later_cells, orders });
        }
        None
    }
}

/// Whether the text ends with the name of a province that begins before its last cell does, as
/// `Columbus, Georgia` does.
fn ends_a_place(variant: &Variant, text: &str, last_cell: usize) -> bool {
    let spaces = text[..last_cell].rmatch_indices(' ').take(MAX_NAME_WORDS);
    spaces.map(|(at, _)| &text[at..]).any(|end| {
        let (first, _) = end.split_at(end.len() - (text.len() - last_cell));
        first.contains(char::is_alphanumeric) && variant.map().province(end).is_some()
    })
}

/// Whether a cell is a whole order by itself, as `Build A Par` is beside `A Mar`.
fn is_list(variant: &Variant, cells: &[&str]) -> bool {
    cells.iter().any(|cell| Shape::of(variant, cell) == Shape::Order)
}
