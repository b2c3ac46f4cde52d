//! Standard input, output and error, and signals.

pub(crate) mod completion;
pub(crate) mod diagnostics;
pub(crate) mod output;
pub(crate) mod signals;
pub(crate) mod typing;

use comfy_table::{CellAlignment, Table, presets};

/// Rows as lines, with the first column set to the left and the others to the right.
pub(crate) fn table(rows: Vec<Vec<String>>) -> String {
    table_with_text_in(&[0], rows)
}

/// Rows as lines, with the columns that have these indexes set to the left and the others to the right.
pub(crate) fn table_with_text_in(columns: &[usize], rows: Vec<Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((if column.index == 0 { 0 } else { 2 }, 0));
        if !columns.contains(&column.index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}
