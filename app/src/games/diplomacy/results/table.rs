//! A table's text as rows of cells, cut at whichever delimiter gives it a header.

use boardjudge_diplomacy::Variant;

use super::{cells, header};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header may come after a title, but must be among so many first rows.
const ROWS_SEARCHED: usize = 20;

/// A blank last line. It ends up in a cell with its line feed only if a quotation is left open.
const END_MARK: &str = "\n\u{2060}";

pub(super) struct Table {
    /// Its lines end with line feeds, and after them comes the [`END_MARK`].
    text: String,
    delimiter: u8,
    pub header: Line,
}

/// A row that holds anything.
pub(super) struct Line {
    /// Counted from one, as a spreadsheet does.
    pub number: usize,
    pub cells: Vec<String>,
    /// Whether a quotation mark that is never closed has made the rest of the text its last cell.
    pub is_unclosed: bool,
}

impl Table {
    /// The header is the first of the rows that have the most known headings, and at least two.
    pub fn find(variant: &Variant, text: &str) -> Option<Table> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n") + END_MARK;
        let mut found = None;
        let mut most = 1;
        for delimiter in DELIMITERS {
            for line in lines(&text, delimiter).take(ROWS_SEARCHED) {
                let count = header::headings_in(variant, &line.cells);
                if count > most {
                    most = count;
                    found = Some((delimiter, line));
                }
            }
        }
        found.map(|(delimiter, header)| Table { text, delimiter, header })
    }

    /// All its rows, those above the header included.
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        lines(&self.text, self.delimiter)
    }
}

fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = Line> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    let mut number = 0;
    // A flexible reader of a `str` has nothing to fail on.
    let records = builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    records.filter_map(move |record| {
        // The reader passes over empty lines, which a spreadsheet counts.
        let rest = &text.as_bytes()[record.position()?.byte() as usize..];
        number += 1 + rest.iter().take_while(|&&byte| byte == b'\n').count();
        let is_unclosed = record.iter().next_back()?.ends_with(END_MARK);
        let cells: Vec<_> = record.iter().map(cells::tidy).collect();
        cells.iter().any(|cell| !cell.is_empty()).then_some(Line { number, cells, is_unclosed })
    })
}
