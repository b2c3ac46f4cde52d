//! `boardjudge variant list`

use anyhow::Result;
use clap::Args;
use console::{Term, measure_text_width};

use crate::session::{Bounds, Registry, VariantFilter, VariantSummary};
use crate::terminal::{self, diagnostics, output};

const HEADINGS: [&str; 6] =
    ["Name", "Players", "Provinces", "Centres", "Special rules", "Description"];
/// The indexes of the columns that hold words.
const TEXT_COLUMNS: [usize; 3] = [0, 4, 5];
/// Special rules that would have fewer columns than this go under the row, with the description.
const NARROWEST_RULES: usize = 16;
/// Where lines wrap, a longer name has a line to itself.
const WIDEST_NAME: usize = 24;
const INDENT: &str = "    ";

#[derive(Debug, Args)]
pub(super) struct List {
    /// Words that must all be in its names, description, credits or powers
    words: Vec<String>,

    /// How many can play: a number or a range, such as 7, 3-5, 10- or -4
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true)]
    players: Option<Bounds>,

    /// How many provinces it has, or in Monopoly squares
    #[arg(long, visible_alias = "provinces", value_name = "RANGE", allow_hyphen_values = true)]
    size: Option<Bounds>,

    /// How many supply centres it has
    #[arg(long, alias = "centers", value_name = "RANGE", allow_hyphen_values = true)]
    centres: Option<Bounds>,

    /// Special rules that it must have, as the table names them, such as fog or build-anywhere
    #[arg(long, alias = "rules", value_name = "RULE", value_delimiter = ',')]
    rule: Vec<String>,

    /// The game: diplomacy or monopoly
    #[arg(long)]
    game: Option<String>,
}

impl List {
    pub fn run(&self, registry: &Registry, is_json: bool) -> Result<()> {
        let filter = VariantFilter {
            words: self.words.join(" "),
            game: self.game.clone(),
            players: self.players,
            size: self.size,
            centres: self.centres,
            rules: self.rule.clone(),
        };
        let variants = filter.apply(registry, registry.built_ins())?;
        if is_json {
            let list: Vec<_> = variants.iter().map(|variant| variant.variant_json(false)).collect();
            output::print(&output::json_line(&list))?;
        } else if variants.is_empty() {
            diagnostics::warning("no variant fits; try fewer words or a wider range");
        } else {
            let mut rows = vec![HEADINGS.map(String::from)];
            rows.extend(variants.iter().map(|variant| row(variant.variant_summary())));
            output::print(&table(&rows, screen_width()))?;
        }
        Ok(())
    }
}

/// `None` for a pipe or a file, unless `COLUMNS` is set.
fn screen_width() -> Option<usize> {
    let set = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let set = set.filter(|&columns| columns > 0);
    set.or_else(|| Term::stdout().size_checked().map(|(_, columns)| columns.into()))
}

fn row(mut variant: VariantSummary) -> [String; 6] {
    let (fewest, most) = variant.players;
    [
        variant.names.swap_remove(0),
        if fewest == most { most.to_string() } else { format!("{fewest}-{most}") },
        variant.places.to_string(),
        variant.centres.map_or("-".to_owned(), |centres| centres.to_string()),
        if variant.features.is_empty() { "-".to_owned() } else { variant.features.join(", ") },
        variant.description,
    ]
}

/// One line for each row. If that is wider than the screen, the special rules wrap in their column, and
/// the description goes under the row.
fn table(rows: &[[String; 6]], screen_width: Option<usize>) -> String {
    let in_columns = |cells| terminal::table_with_text_in(&TEXT_COLUMNS, cells);
    let widest = |text: &str| text.lines().map(measure_text_width).max().unwrap_or(0);
    let whole = in_columns(rows.iter().map(|row| row.to_vec()).collect());
    let Some(width) = screen_width.filter(|&width| width < widest(&whole)) else { return whole };

    let is_long = |name: &str| measure_text_width(name) > WIDEST_NAME;
    let mut cells: Vec<_> = rows.iter().map(|row| row[..4].to_vec()).collect();
    for row in cells.iter_mut().filter(|row| is_long(&row[0])) {
        row[0].clear();
    }
    let figures = in_columns(cells);
    let margin = " ".repeat(widest(&figures) + 2);
    let mut text = String::new();
    for (index, (line, [name, .., rules, description])) in figures.lines().zip(rows).enumerate() {
        if is_long(name) {
            text += &format!("{name}\n");
        }
        if margin.len() + NARROWEST_RULES <= width {
            text += &format!("{line}  {}", wrap(rules, &margin, width).trim_start());
        } else {
            text += &format!("{line}\n");
            if index > 0 && rules != "-" {
                text += &wrap(rules, INDENT, width);
            }
        }
        if index > 0 {
            text += &wrap(description, INDENT, width);
        }
    }
    text
}

/// The words in indented lines of at most this width, unless a word alone is wider.
fn wrap(words: &str, indent: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words.split_whitespace() {
        match lines.last_mut() {
            Some(line) if measure_text_width(line) + 1 + measure_text_width(word) <= width => {
                *line += &format!(" {word}");
            }
            _ => lines.push(format!("{indent}{word}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
