//! The third pass over a text. It turns each row of a table that has a header into plain lines.

use boardjudge_kernel::Span;

use super::markup::{Line, LineKind};
use super::shape::{Shape, begins_order};
use super::title::Dating;
use super::words::Words;
use crate::Variant;

const MAX_COLUMNS: usize = 40;
const MAX_HEADER_WORDS: usize = 4;

/// What a column holds, to judge by its header.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Column {
    Power,
    Date,
    /// The time at which a form was sent.
    Timestamp,
    /// The kind of a unit, or a whole unit.
    Unit,
    Location,
    /// A whole order, or only its verb.
    Order,
    From,
    To,
    /// All the orders of the power or the phase that its header names.
    Headed(String),
    /// Notes, results, and other turns' orders.
    Other,
}

impl Column {
    fn named(dating: Dating, header: &str) -> Column {
        let words = Words::of(header);
        let is_title = || dating.title(header, Span::whole("")).is_some_and(|it| it.phase.is_ok());
        if words.are("POWER|COUNTRY|NATION|YOUR POWER|YOUR COUNTRY") {
            Column::Power
        } else if words.are("PHASE|SEASON|TURN|YEAR") {
            Column::Date
        } else if words.are("TIMESTAMP") {
            Column::Timestamp
        } else if words.are("UNIT|UNITS|TYPE|KIND|UNIT TYPE|PIECE") {
            Column::Unit
        } else if words.are("LOCATION|PROVINCE|POSITION|TERRITORY|AT|UNIT LOCATION") {
            Column::Location
        } else if words.end_with("ORDER|ORDERS|ACTION|MOVE|MOVES|COMMAND|ORDER TYPE")
            && !words.have("LAST|PREVIOUS|OLD|NEXT|ALTERNATIVE|BACKUP")
        {
            Column::Order
        } else if words.end_with("FROM|SOURCE|ORIGIN|SUPPORTED|SUPPORTED UNIT|TARGET UNIT") {
            Column::From
        } else if words.end_with("TO|TARGET|DESTINATION|DEST") {
            Column::To
        } else if dating.variant.power(header).is_some() || is_title() {
            Column::Headed(header.trim().to_owned())
        } else {
            Column::Other
        }
    }
}

struct Table {
    delimiter: char,
    columns: Vec<Column>,
}

/// A cell's text, and where it is.
type Cell<'t> = (&'t str, Span);

pub(super) fn read(dating: Dating, lines: Vec<Line>) -> Vec<Line> {
    let mut result = Vec::new();
    let mut table: Option<Table> = None;
    for mut line in lines {
        if line.kind != LineKind::Own || line.text.trim().is_empty() {
            table = None;
        } else if let Some(table) = table.as_ref().filter(|it| line.text.contains(it.delimiter)) {
            result.append(&mut table.row(dating.variant, &line));
            continue;
        } else if let Some(new) = Table::with_header(dating, &line) {
            table = Some(new);
            line.kind = LineKind::Quoted;
        }
        result.push(line);
    }
    result
}

impl Table {
    fn with_header(dating: Dating, line: &Line) -> Option<Table> {
        let delimiter = delimiter_in(&line.text)?;
        let cells = cells(line, delimiter);
        if cells.iter().any(|(text, _)| Words::of(text).count() > MAX_HEADER_WORDS) {
            return None;
        }
        let columns: Vec<_> = cells.iter().map(|(text, _)| Column::named(dating, text)).collect();
        let count =
            |is_wanted: fn(&Column) -> bool| columns.iter().filter(|it| is_wanted(it)).count();
        let headed = count(|it| matches!(it, Column::Headed(_)));
        let has_orders = count(|it| matches!(it, Column::Order | Column::To)) > 0;
        let named = count(|it| !matches!(it, Column::Other | Column::Headed(_)));
        // `Germany, Spring 1901` is a heading, and `France, A Par, move, Bur` a row.
        let is_header = (has_orders && named > 1 && headed == 0)
            || (headed > 1 && (delimiter != ',' || headed + named > 2));
        let has_place =
            || cells.iter().any(|(text, _)| Shape::of(dating.variant, text) != Shape::Prose);
        (is_header && !has_place()).then_some(Table { delimiter, columns })
    }

    fn row(&self, variant: &Variant, line: &Line) -> Vec<Line> {
        let cells = cells(line, self.delimiter);
        let of = |wanted: &[Column]| -> Vec<Cell> {
            let pairs = cells.iter().zip(&self.columns);
            let chosen = pairs
                .filter(|(cell, it)| wanted.contains(it) && cell.0.contains(char::is_alphanumeric));
            chosen.map(|(&cell, _)| cell).collect()
        };
        let mut lines = Vec::new();
        let mut add = |kind, cells: &[Cell]| {
            if let Some(&(_, origin)) = cells.first() {
                let text = cells.iter().map(|(text, _)| *text).collect::<Vec<_>>().join(" ");
                lines.push(Line { text, origin, kind });
            }
        };
        if self.columns.contains(&Column::Timestamp) {
            // A form that is sent again revises the earlier one.
            add(LineKind::NewMessage, &of(&[Column::Power]));
        }
        add(LineKind::Own, &of(&[Column::Date]));
        add(LineKind::Own, &of(&[Column::Power]));
        for (&cell, column) in cells.iter().zip(&self.columns) {
            if let Column::Headed(header) = column {
                add(LineKind::Own, &[(header, cell.1)]);
                add(LineKind::Own, &[cell]);
            }
        }

        let order = of(&[Column::Order]);
        let is_whole = order.first().is_some_and(|(text, _)| begins_order(variant, text));
        let mut unit = of(&[Column::Unit, Column::Location]);
        let mut places = [of(&[Column::From]), of(&[Column::To])].concat();
        let is_placed = unit.iter().any(|(text, _)| Shape::of(variant, text) != Shape::Prose);
        if !is_placed && !places.is_empty() {
            unit.push(places.remove(0));
        }
        if order.is_empty() && places.first().map(|it| it.0) == unit.last().map(|it| it.0) {
            places = places.iter().map(|&(_, span)| ("holds", span)).collect();
        }
        if is_whole {
            add(LineKind::Own, &order);
        } else if !(order.is_empty() && places.is_empty()) {
            add(LineKind::Own, &[unit, order, places].concat());
        }
        add(LineKind::Quoted, &of(&[Column::Other]));
        // Cells beyond the header's are the rest of a list that has the delimiter in it.
        for &cell in cells.iter().skip(self.columns.len()) {
            add(LineKind::Own, &[cell]);
        }
        lines
    }
}

/// The character that parts a row's cells. A comma counts only if there is no other.
pub(super) fn delimiter_in(line: &str) -> Option<char> {
    ['\t', '|', ';', ','].into_iter().find(|&it| line.contains(it))
}

/// A delimiter between quotation marks parts no cells.
fn cells(line: &Line, delimiter: char) -> Vec<Cell<'_>> {
    let mut is_quoted = false;
    let parts = line.text.splitn(MAX_COLUMNS, |c| {
        is_quoted ^= c == '"';
        c == delimiter && !is_quoted
    });
    let mut origin = line.origin;
    let mut cells = Vec::new();
    for part in parts {
        let text = part.trim_start_matches([' ', '"']);
        let mut start = origin;
        start.column += part.len() - text.len();
        cells.push((text.trim_end_matches([' ', '"']), start));
        origin.column += part.chars().count() + 1;
    }
    cells
}
