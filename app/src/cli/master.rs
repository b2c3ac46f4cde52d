//! The command line of a game master.

use std::path::PathBuf;

use boardjudge_diplomacy::{Rulebook, Scoring};
use clap::{ArgGroup, Args, Subcommand, ValueEnum};

use super::RulesArgs;

#[derive(Debug, Subcommand)]
pub(crate) enum Master {
    /// Start a game of either kind, in a new file
    #[command(after_help = "Examples:
  boardjudge new game.json --variant 'France vs Austria' --last-year 1910
  boardjudge new game.json --variant monopoly-us --players Ann,Bob --seed 7")]
    New(New),

    /// Submit, change or withdraw orders, which stay secret until they are judged
    #[command(after_help = "Examples:
  boardjudge orders game.json message.txt --as France
  boardjudge orders game.json -e 'A Par - Bur' --withdraw Mar
  echo 'Ann: mortgage Baltic; buy' | boardjudge orders game.json -")]
    Orders(Orders),

    /// Judge the orders, or throw the dice, and report what came of it
    #[command(after_help = "Examples:
  boardjudge next game.json --force
  boardjudge next game.json --dice 3+4 --card 'advance to Boardwalk'
  boardjudge next game.json -e buy")]
    Next(Next),

    /// Show the position and who has yet to submit, or a past phase with its results
    #[command(after_help = "Examples:
  boardjudge show game.json --as France --legal
  boardjudge show game.json --phase F1902M
  boardjudge show games.jsonl.gz --game game-17 --history")]
    Show(Show),

    /// Take back the last step, whose orders are then pending again
    #[command(after_help = "Examples:
  boardjudge undo game.json
  boardjudge undo game.json --to S1903M")]
    Undo(Undo),

    /// Bring back what an undo or an amendment cut off
    #[command(after_help = "Examples:
  boardjudge restore game.json
  boardjudge show game.json --history && boardjudge restore game.json 2")]
    Restore(Restore),

    /// Change an old phase's orders or dice, replay the rest, and show what changes
    #[command(after_help = "Examples:
  boardjudge amend game.json --phase S1902M -e 'A Bur - Mun'
  boardjudge amend game.json --phase S1902M -e 'A Bur - Mun' --write
  boardjudge amend game.json --phase 'turn 12' --dice 4+5")]
    Amend(Amend),

    /// Copy a game at any phase, without its secrets, to be played on separately
    #[command(after_help = "Examples:
  boardjudge fork game.json other.json --phase F1903M
  boardjudge fork game.json mine.json --private
  boardjudge fork games.jsonl.gz one.json --game game-17")]
    Fork(Fork),

    /// Change the position: units, centres and the phase, or cash, deeds and tokens
    #[command(after_help = "Examples:
  boardjudge edit game.json 'remove Par' 'add France: F Bre, A Bur' 'centre France: Bel'
  boardjudge edit game.json 'phase F1903R' 'add Germany: *A Bur to Ruh, Mun'
  boardjudge edit game.json 'cash Ann: +200' 'deed Ann: orange' 'buildings orange: 2'

Diplomacy: add POWER: UNITS | remove PLACES | centre POWER: CENTRES | centre none: CENTRES |
  phase PHASE | clear [units|centres]. A star marks a dislodged unit.
Monopoly: cash PLAYER: SUM | deed PLAYER: LOTS | deed bank: LOTS | card PLAYER: DECK |
  buildings LOT: N|hotel | mortgage LOTS | lift LOTS | move PLAYER: SQUARE | jail PLAYER |
  free PLAYER | turn PLAYER")]
    Edit(Edit),

    /// Say why an order succeeded or failed, a retreat is closed, or a sum was owed
    #[command(after_help = "Examples:
  boardjudge explain game.json Bur
  boardjudge explain game.json --phase F1902M --what-if 'A Mar S A Par - Bur'
  boardjudge explain game.json rent")]
    Explain(Explain),

    /// Take a seat out of the game, so that nothing waits for its orders
    #[command(after_help = "Example:
  boardjudge resign game.json Italy")]
    Resign(Resign),

    /// End the game by a draw or a concession, or set its last year or turn
    #[command(after_help = "Examples:
  boardjudge end game.json --draw England,France
  boardjudge end game.json --concede Turkey
  boardjudge end game.json --last-year 1912")]
    End(End),

    /// Score a game by the tournament systems, or in Monopoly by net worth
    #[command(after_help = "Example:
  boardjudge score game.json --system sum-of-squares")]
    Score(Score),

    /// Write a game for the Python package `diplomacy`, as a CSV table, or as a Markdown report
    #[command(after_help = "Examples:
  boardjudge export game.json -o saved.json
  boardjudge export game.json --format csv")]
    Export(Export),
}

/// A game file that is to be changed.
#[derive(Debug, Args)]
pub(crate) struct Target {
    /// The game file
    #[arg(value_name = "GAME")]
    pub path: PathBuf,

    /// Write JSON
    #[arg(long)]
    pub json: bool,
}

/// A game that is only read.
#[derive(Debug, Args)]
pub(crate) struct Source {
    /// A game file, or another judge's record as for `replay`; - is standard input
    #[arg(value_name = "GAME")]
    pub path: PathBuf,

    #[command(flatten)]
    pub foreign: Foreign,
}

#[derive(Debug, Default, PartialEq, Args)]
pub(crate) struct Foreign {
    /// The id of one game in a file of many
    #[arg(long, value_name = "ID", help_heading = FOREIGN)]
    pub game: Option<String>,

    /// Its variant [default: the record's own]
    #[arg(long, help_heading = FOREIGN)]
    pub variant: Option<String>,

    /// The rulebook to explain and go on by. Recorded results stand whatever it is [default: the one
    /// that reproduces the record best]
    #[arg(long, help_heading = FOREIGN)]
    pub rules: Option<Rulebook>,
}

const FOREIGN: &str = "For another judge's record";

/// Whom an output is for. Without a flag, that is everybody.
#[derive(Debug, Default, Args)]
pub(crate) struct Sight {
    #[command(flatten)]
    pub secrets: Secrets,

    /// Include everybody's unjudged orders, and no other secret
    #[arg(long, conflicts_with_all = ["seat", "private"])]
    pub pending: bool,
}

/// Whose secrets an output holds.
#[derive(Debug, Default, Args)]
pub(crate) struct Secrets {
    /// Include this seat's own secrets: its unjudged orders, its other lines and its messages
    #[arg(long = "as", value_name = "SEAT")]
    pub seat: Option<String>,

    /// Include every secret, for the game master's eyes only
    #[arg(long, conflicts_with = "seat")]
    pub private: bool,
}

/// Orders, and on what terms they are taken.
#[derive(Debug, Args)]
pub(crate) struct Submission {
    /// A file of orders, under the names of their powers or players; - is standard input
    pub file: Option<PathBuf>,

    /// Orders, in place of a file or after it
    #[arg(short = 'e', long, value_name = "TEXT")]
    pub order: Vec<String>,

    /// Take back the order for this unit or place, or the one that begins with these words
    #[arg(long, value_name = "TEXT")]
    pub withdraw: Vec<String>,

    /// Drop the earlier orders of the seats that submit
    #[arg(long)]
    pub replace: bool,

    /// Take the orders as this seat's, and refuse any other's
    #[arg(long = "as", value_name = "SEAT")]
    pub seat: Option<String>,
}

#[derive(Debug, Args)]
pub(crate) struct New {
    #[command(flatten)]
    pub target: Target,

    /// A built-in variant of either game, or the path of a RON file
    #[arg(long, default_value = crate::variants::DEFAULT)]
    pub variant: String,

    #[command(flatten)]
    pub rules: RulesArgs,

    /// Monopoly: throw the dice and draw the cards by this seed [default: at a real table]
    #[arg(long)]
    pub seed: Option<u64>,

    /// End the game after this year, or in Monopoly this turn
    #[arg(long, visible_alias = "last-turn", value_name = "N")]
    pub last_year: Option<u32>,
}

#[derive(Debug, Args)]
pub(crate) struct Orders {
    #[command(flatten)]
    pub target: Target,

    #[command(flatten)]
    pub submission: Submission,
}

#[derive(Debug, Args)]
pub(crate) struct Next {
    #[command(flatten)]
    pub target: Target,

    /// Judge although some seats have not submitted; they get the default orders
    #[arg(long)]
    pub force: bool,

    /// Submit these orders first. All must be legal
    #[arg(short = 'e', long, value_name = "TEXT")]
    pub order: Vec<String>,

    /// Monopoly: what came up at the table, in sequence: a throw such as 3+4, a card by what it
    /// does, or a deed
    #[arg(long, visible_aliases = ["card", "deed"], value_name = "WHAT")]
    pub dice: Vec<String>,

    /// Monopoly: end the auction with this player's bid, as in 'Ann 120'
    #[arg(long, value_name = "PLAYER SUM", conflicts_with_all = ["order", "dice", "force", "seed"])]
    pub sold: Option<String>,

    /// Monopoly: throw and draw by this seed [default: the game's own]
    #[arg(long)]
    pub seed: Option<u64>,
}

#[derive(Debug, Args)]
pub(crate) struct Show {
    /// A past phase, such as F1902M, 'turn 12' or 'step 7'
    #[arg(long)]
    pub phase: Option<String>,

    #[command(flatten)]
    pub sight: Sight,

    /// List the legal orders, or with --as that seat's
    #[arg(long)]
    pub legal: bool,

    /// List the steps, and what has been cut off
    #[arg(long)]
    pub history: bool,

    /// Write JSON; for Diplomacy, shaped as an answer of `adjudicate`
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub source: Source,
}

#[derive(Debug, Args)]
pub(crate) struct Undo {
    #[command(flatten)]
    pub target: Target,

    /// Go back to the start of this phase
    #[arg(long, value_name = "PHASE")]
    pub to: Option<String>,
}

#[derive(Debug, Args)]
pub(crate) struct Restore {
    #[command(flatten)]
    pub target: Target,

    /// Which course, as `show --history` numbers them [default: the latest]
    pub number: Option<std::num::NonZeroUsize>,
}

#[derive(Debug, Args)]
pub(crate) struct Amend {
    #[command(flatten)]
    pub source: Source,

    /// The phase, such as F1902M, 'turn 12' or 'step 7' [default: the last that was judged]
    #[arg(long)]
    pub phase: Option<String>,

    #[command(flatten)]
    pub submission: Submission,

    /// Monopoly: another throw, card or deed
    #[arg(long, visible_aliases = ["card", "deed"], value_name = "WHAT")]
    pub dice: Option<String>,

    /// The orders, or the throw, for a decision that was never made and is now due; once for each
    #[arg(long, value_name = "TEXT")]
    pub then: Vec<String>,

    /// Play the default orders for any such decision that is left
    #[arg(long)]
    pub defaults: bool,

    /// Change the file. Without this, the changes are only shown
    #[arg(long)]
    pub write: bool,

    /// Write JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Fork {
    #[command(flatten)]
    pub source: Source,

    /// The file to create
    pub new: PathBuf,

    /// Begin at the start of this phase [default: where the game stands]
    #[arg(long)]
    pub phase: Option<String>,

    /// Keep that phase's orders as pending ones, even if they are not yet judged
    #[arg(long)]
    pub orders: bool,

    #[command(flatten)]
    pub secrets: Secrets,

    /// Write JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Edit {
    #[command(flatten)]
    pub target: Target,

    /// The changes. They are checked together, and are one step
    #[arg(required = true)]
    pub changes: Vec<String>,
}

#[derive(Debug, Args)]
pub(crate) struct Explain {
    #[command(flatten)]
    pub source: Source,

    /// A unit, place or power; in Monopoly a player, square, group, or a flow such as rent
    pub subject: Option<String>,

    /// The phase [default: the latest that has to do with the subject]
    #[arg(long)]
    pub phase: Option<String>,

    /// Show what would have changed with this order
    #[arg(long, value_name = "ORDER", conflicts_with = "subject")]
    pub what_if: Vec<String>,

    /// Write JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Resign {
    #[command(flatten)]
    pub target: Target,

    /// The power or player
    pub seat: String,
}

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("how").required(true))]
pub(crate) struct End {
    #[command(flatten)]
    pub target: Target,

    /// A draw among these seats, or with none among all survivors
    #[arg(long, group = "how", value_name = "SEATS", num_args = 0.., value_delimiter = ',')]
    pub draw: Option<Vec<String>>,

    /// A concession to this seat
    #[arg(long, group = "how", value_name = "SEAT")]
    pub concede: Option<String>,

    /// End the game after this year, or in Monopoly this turn
    #[arg(long, group = "how", visible_alias = "last-turn", value_name = "N")]
    pub last_year: Option<u32>,

    /// Lift that limit
    #[arg(long, group = "how")]
    pub no_limit: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Score {
    /// draw-size, sum-of-squares, tribute, opentribute, carnage or c-diplo [default: all]
    #[arg(long, value_delimiter = ',')]
    pub system: Vec<Scoring>,

    /// Write JSON
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub source: Source,
}

#[derive(Debug, Args)]
pub(crate) struct Export {
    /// [default: by the extension of the output, or else saved-game]
    #[arg(long, value_enum)]
    pub format: Option<Format>,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    #[command(flatten)]
    pub sight: Sight,

    #[command(flatten)]
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// The JSON of the Python package `diplomacy`, with the public messages
    #[value(alias = "json")]
    SavedGame,
    /// Centres by year, or net worth by turn
    Csv,
    /// That table, the position, and the report on each phase
    #[value(alias = "md")]
    Markdown,
}
