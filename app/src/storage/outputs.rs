//! Knowing our own outputs again. What fails these tests may be somebody's work, and is not replaced.

use boardjudge_kernel::picture::Picture;
use boardjudge_kernel::record::game_of;
use serde_json::Value;

use super::Version;

const CHECKSUM_KEY: &str = "\"checksum\": \"";
const BLANK_CHECKSUM: &str = "00000000";
const HANDOUT_MARK: &str = "\n(boardjudge handout ";
const STANDINGS_MARK: &str = "\n(boardjudge standings ";

/// The columns of a tournament's CSV that come before the seats' own.
pub(crate) const GAME_LIST_COLUMNS: [&str; 7] =
    ["game", "seed", "ending", "turns", "winner", "winning agent", "forfeits"];

/// The columns of a tournament's list of losses.
pub(crate) const LOSS_LIST_COLUMNS: [&str; 6] =
    ["game", "seat", "agent", "winning agent", "cause", "reason"];

/// A kind of file that we write.
#[derive(Clone, Debug)]
pub(crate) enum Output {
    Picture,
    /// The viewer as one HTML file.
    Page,
    Markdown,
    /// A seat's report that is [sealed](Output::seal_handout), and that nobody has edited since.
    Handout,
    /// A CSV of scores that has this first line.
    ScoreTable {
        header: String,
    },
    SavedGame,
    /// A tournament's CSV.
    GameList,
    /// A tournament's `losses.csv`.
    LossList,
    /// A class's standings that nobody has edited since they were sealed: [as text](Output::seal_standings),
    /// or in JSON [as a game is](Output::seal_game).
    Standings,
    /// A tournament's `tournament.json`.
    TournamentTerms,
    /// A game file that is [sealed](Output::seal_game), and that nothing has changed since.
    PlayedGame,
    /// A game file with just these contents.
    SameGame(Version),
    /// Any game file. Only the user can ask for this.
    AnyGame,
}

impl Output {
    /// The value of `checksum` in the metadata of a game that is to be [sealed](Output::seal_game).
    pub const BLANK_CHECKSUM: &str = BLANK_CHECKSUM;

    /// Fills in the blank checksum of a game that its seed and built-in agents would play again.
    pub fn seal_game(text: &str) -> String {
        let checksum = format!("{CHECKSUM_KEY}{:08x}", crc32fast::hash(text.as_bytes()));
        text.replacen(&format!("{CHECKSUM_KEY}{BLANK_CHECKSUM}"), &checksum, 1)
    }

    /// Ends a seat's report with a line that has its checksum.
    pub fn seal_handout(text: &str) -> String {
        format!("{text}{HANDOUT_MARK}{:08x})\n", crc32fast::hash(text.as_bytes()))
    }

    /// Ends standings with a line that has their checksum.
    pub fn seal_standings(text: &str) -> String {
        format!("{text}{STANDINGS_MARK}{:08x})\n", crc32fast::hash(text.as_bytes()))
    }

    pub(super) fn is_game(&self) -> bool {
        matches!(self, Output::PlayedGame | Output::SameGame(_) | Output::AnyGame)
    }

    pub(super) fn recognises(&self, file: &[u8]) -> bool {
        let text = str::from_utf8(file).unwrap_or_default();
        match self {
            Output::Picture => Picture::is_unedited(file),
            Output::Page => text.contains(r#"<meta name="generator" content="boardjudge">"#),
            Output::Markdown => is_markdown_report(text),
            Output::Handout => text
                .rsplit_once(HANDOUT_MARK)
                .is_some_and(|(report, _)| Output::seal_handout(report) == text),
            Output::ScoreTable { header } => is_score_table(text, header),
            Output::SavedGame => is_our_saved_game(text),
            Output::GameList => is_game_list(file),
            Output::LossList => text.lines().next() == Some(&LOSS_LIST_COLUMNS.join(",")),
            Output::Standings => match text.rsplit_once(STANDINGS_MARK) {
                Some((standings, _)) => Output::seal_standings(standings) == text,
                None => is_sealed_game(text),
            },
            Output::TournamentTerms => text.parse::<Value>().is_ok_and(|terms| {
                ["format", "variant", "agents", "seed"].iter().all(|key| terms.get(key).is_some())
            }),
            Output::PlayedGame => is_sealed_game(text),
            Output::SameGame(version) => Version::of(file) == *version,
            Output::AnyGame => game_of(text).is_ok(),
        }
    }
}

fn is_sealed_game(text: &str) -> bool {
    let Some((before, rest)) = text.split_once(CHECKSUM_KEY) else { return false };
    let after = rest.get(BLANK_CHECKSUM.len()..).unwrap_or_default();
    let is_blank = rest.starts_with(BLANK_CHECKSUM);
    !is_blank && Output::seal_game(&[before, CHECKSUM_KEY, BLANK_CHECKSUM, after].concat()) == text
}

/// A title, how the game stands, and then only our headings, the table and fenced reports.
fn is_markdown_report(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.is_empty());
    let opening: [&[&str]; 3] = [&["# "], &["It stands at ", "It is over: "], &["## Table of "]];
    let opens_so = opening.iter().all(|starts| {
        lines.next().is_some_and(|line| starts.iter().any(|start| line.starts_with(start)))
    });
    let mut open_fence = None;
    for line in lines {
        match open_fence {
            Some(fence) if line == fence => open_fence = None,
            Some(_) => {}
            None if line.starts_with("```") => open_fence = Some(line.trim_end_matches("text")),
            None if line == "## Position" || line.starts_with("## From ") => {}
            None if line.starts_with("| ") => {}
            None => return false,
        }
    }
    opens_so
}

fn is_score_table(text: &str, header: &str) -> bool {
    let is_numbers = |row: &str| row.split(',').all(|cell| cell.parse::<f64>().is_ok());
    let mut rows = text.lines();
    rows.next() == Some(header) && rows.all(is_numbers)
}

/// Other judges write other keys and real times, and lay their JSON out otherwise.
fn is_our_saved_game(text: &str) -> bool {
    let Ok(game) = text.parse::<Value>() else { return false };
    let keys = |value: &Value| value.as_object().map_or(0, serde_json::Map::len);
    let is_ours = |phase: &Value| {
        let state = &phase["state"];
        // The first release wrote no hash.
        let other_keys = keys(state) - usize::from(state.get("zobrist_hash").is_some());
        keys(phase) == 5 && other_keys == 10 && state["timestamp"] == 0
    };
    keys(&game) == 4
        && game["phases"].as_array().is_some_and(|phases| phases.iter().all(is_ours))
        && text == format!("{game}\n")
}

/// Our own columns, and then an agent and a score for each seat.
fn is_game_list(file: &[u8]) -> bool {
    let mut csv = csv::Reader::from_reader(file);
    let Ok(header) = csv.headers() else { return false };
    let columns: Vec<_> = header.iter().collect();
    let is_seat = |pair: &[&str]| pair.len() == 2 && pair[0].ends_with(" agent");
    columns.strip_prefix(&GAME_LIST_COLUMNS).is_some_and(|seats| seats.chunks(2).all(is_seat))
}
