//! The flags that several commands share, and how they become a session's options.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use boardjudge_kernel::record::Audience;
use clap::Args;

use super::{App, Status};
use crate::input;
use crate::session::{
    AudienceOptions, Drawing, HOW_TO_SEE, ImportOptions, Labels, MapStyle, OpenGame,
    OverviewOptions, PictureOutput, RulesOptions, Session, Submission,
};
use crate::terminal::{diagnostics, output};

/// The most bytes in a file of orders.
const ORDERS_LIMIT: usize = 1 << 20;

/// A game file that is to be changed.
#[derive(Debug, Args)]
pub(super) struct Target {
    /// The game file
    #[arg(value_name = "GAME")]
    pub path: PathBuf,

    /// Write JSON
    #[arg(long)]
    pub json: bool,
}

impl Target {
    /// Changes the game, and shows the news that `change` returns and how things stand.
    pub fn change(
        &self,
        app: &App,
        change: impl FnOnce(&mut dyn Session) -> Result<String>,
    ) -> Result<Status> {
        let (game, news) = app.registry().update(&self.path, change)?;
        show_saved(&*game, &news, self.json)
    }
}

/// Shows the news of a change that is on the disk, and how things now stand.
pub(super) fn show_saved(game: &dyn Session, news: &str, is_json: bool) -> Result<Status> {
    let overview = game.overview(&OverviewOptions::default())?;
    output::print_after_saving(&output::json_or_text(
        is_json,
        &overview,
        &paragraphs(news, &overview.text),
    ));
    Ok(Status::Done)
}

/// Two texts with an empty line between them, unless the first is empty.
pub(super) fn paragraphs(first: &str, second: &str) -> String {
    if first.is_empty() { second.to_owned() } else { format!("{first}\n{second}") }
}

/// A game that is only read.
#[derive(Debug, Args)]
pub(super) struct Source {
    /// A game file, or another judge's record as for `replay`; - is standard input
    #[arg(value_name = "GAME")]
    pub path: PathBuf,

    #[command(flatten)]
    pub import: ImportArgs,
}

impl Source {
    pub fn open(&self, app: &App) -> Result<OpenGame> {
        app.registry().open(&self.path, &self.import.options())
    }
}

/// For another judge's record: the rulebook under which it was opened, as a line.
pub(super) fn rulebook_note(game: &OpenGame) -> String {
    match game.info().rulebook {
        Some(rulebook) if game.origin.is_foreign => {
            format!("The record is read under the {rulebook} rules.\n")
        }
        _ => String::new(),
    }
}

#[derive(Debug, Args)]
pub(super) struct ImportArgs {
    /// The id of one game in a file of many
    #[arg(long, value_name = "ID", help_heading = IMPORT_HEADING)]
    game: Option<String>,

    /// Its variant [default: the record's own]
    #[arg(long, help_heading = IMPORT_HEADING)]
    pub variant: Option<String>,

    /// The rulebook to explain and go on by. Recorded results stand whatever it is [default: the one
    /// that reproduces the record best]
    #[arg(long, help_heading = IMPORT_HEADING)]
    pub rules: Option<String>,
}

const IMPORT_HEADING: &str = "For another judge's record";

impl ImportArgs {
    pub fn options(&self) -> ImportOptions {
        ImportOptions {
            game: self.game.clone(),
            variant: self.variant.clone(),
            rulebook: self.rules.clone(),
        }
    }
}

/// Whom an output is for. Without a flag, that is everybody.
#[derive(Debug, Args)]
pub(super) struct AudienceArgs {
    #[command(flatten)]
    pub secrets: SecretsArgs,

    /// Include everybody's unjudged orders, and no other secret
    #[arg(long, conflicts_with_all = ["seat", "private"])]
    pub pending: bool,
}

impl AudienceArgs {
    pub fn is_everybody(&self) -> bool {
        self.options() == AudienceOptions::default()
    }

    pub fn of(&self, game: &dyn Session) -> Result<Audience> {
        game.audience(&self.options())
    }

    fn options(&self) -> AudienceOptions {
        AudienceOptions { pending: self.pending, ..self.secrets.options() }
    }
}

/// Whose secrets an output holds.
#[derive(Debug, Args)]
pub(super) struct SecretsArgs {
    /// Include this seat's own secrets: its unjudged orders, its other lines, its messages, and under
    /// fog of war what it sees
    #[arg(long = "as", value_name = "SEAT")]
    pub seat: Option<String>,

    /// Include every secret, and under fog of war the whole board, for the game master's eyes only
    #[arg(long, conflicts_with = "seat")]
    private: bool,
}

/// For a file that is made for everybody under fog: says that it shows nothing, and what would.
pub(super) fn warn_if_all_is_hidden(game: &dyn Session, audience: Audience) {
    if game.status(audience).seen_by.is_some_and(|seats| seats.is_empty()) {
        diagnostics::warning(format_args!("none of the board is in this. {HOW_TO_SEE}"));
    }
}

impl SecretsArgs {
    pub fn of(&self, game: &dyn Session) -> Result<Audience> {
        game.audience(&self.options())
    }

    pub fn options(&self) -> AudienceOptions {
        AudienceOptions {
            seats: self.seat.iter().cloned().collect(),
            private: self.private,
            pending: false,
        }
    }
}

/// Orders, and how they are taken.
#[derive(Debug, Args)]
pub(super) struct SubmissionArgs {
    /// A file of orders, under the names of their powers or players; - is standard input
    pub file: Option<PathBuf>,

    /// Orders, in place of a file or after it
    #[arg(short = 'e', long, value_name = "TEXT")]
    order: Vec<String>,

    /// Take back the order for this unit or place, or the one that begins with these words
    #[arg(long, value_name = "TEXT")]
    withdraw: Vec<String>,

    /// Drop the earlier orders of the seats that submit
    #[arg(long)]
    replace: bool,

    /// Take the orders as this seat's, and refuse any other's
    #[arg(long = "as", value_name = "SEAT")]
    seat: Option<String>,
}

impl SubmissionArgs {
    /// Call this before the game file is locked, so that a slow typist keeps no other writer waiting.
    pub fn read(&self) -> Result<Submission> {
        let mut texts = self.order.clone();
        if let Some(path) = &self.file {
            texts.insert(0, input::read_text(path, ORDERS_LIMIT)?);
        }
        Ok(Submission {
            text: (!texts.is_empty()).then(|| texts.join("\n")),
            withdraw: self.withdraw.clone(),
            seat: self.seat.clone(),
            replace: self.replace,
            all_or_nothing: false,
        })
    }
}

#[derive(Debug, Args)]
pub(super) struct RulesArgs {
    /// Monopoly: how many sit at the table [default: one for each agent if they fit, or the fewest]
    #[arg(long, value_name = "N")]
    seats: Option<usize>,

    /// The players' names, in seat order; in Diplomacy also as POWER=NAME [default: none, or in
    /// Monopoly P1,P2,...]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "seats")]
    players: Vec<String>,

    /// Monopoly: a house rule, as an edition's `rules` has it, such as 'free_parking: Pot(500)'
    #[arg(long, value_name = "RULE")]
    pub option: Vec<String>,

    /// Diplomacy: the only powers that play, such as France,Austria; the others' homes are unowned
    /// centres [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    powers: Vec<String>,

    /// Diplomacy: the rulebook, as for `adjudicate`
    #[arg(long)]
    rules: Option<String>,
}

impl RulesArgs {
    /// `agents` is how many would like to play.
    pub fn options(&self, agents: Option<usize>) -> RulesOptions {
        RulesOptions {
            rulebook: self.rules.clone(),
            powers: self.powers.clone(),
            seats: self.seats,
            players: self.players.clone(),
            house_rules: self.option.clone(),
            agents,
        }
    }
}

#[derive(Debug, Args)]
pub(crate) struct PictureArgs {
    /// Diplomacy: a designer's SVG map, in godip's format [default: the variant's, or our own]
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    /// Diplomacy: label provinces with their `names`, or with the `codes` that reports use [default: names]
    #[arg(long, value_name = "KIND")]
    labels: Option<Labels>,

    /// Diplomacy: show only these provinces, or these powers' homes, such as PAR,Munich,Italy
    #[arg(long, value_name = "NAMES")]
    region: Vec<String>,

    /// The width of a PNG [default: the picture's own]
    #[arg(long, value_name = "PIXELS")]
    pub width: Option<u32>,
}

impl PictureArgs {
    pub fn is_empty(&self) -> bool {
        self.map.is_none()
            && self.labels.is_none()
            && self.region.is_empty()
            && self.width.is_none()
    }

    pub fn style(&self) -> MapStyle {
        MapStyle { labels: self.labels, region: self.region.clone() }
    }

    /// Writes a picture, and warns of any names that could not be drawn.
    pub fn write(&self, output: PictureOutput, drawing: &Drawing) -> Result<()> {
        if let Some(warning) = output.write(drawing, self.width)? {
            diagnostics::warning(warning);
        }
        Ok(())
    }

    pub fn output(&self, path: &Path) -> Result<PictureOutput> {
        let output = PictureOutput::new(path)?;
        ensure!(
            output.is_png || self.width.is_none(),
            "--width is for a PNG; an SVG takes any size"
        );
        ensure!(
            !self
                .map
                .as_ref()
                .is_some_and(|map| same_file::is_same_file(map, path).unwrap_or(false)),
            "{} is the map, which would be lost; choose another name",
            path.display()
        );
        Ok(output)
    }
}

#[derive(Debug, Args)]
pub(crate) struct TimeoutArgs {
    /// How long a cmd: agent may take over an answer, its start included, before it forfeits
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = seconds)]
    pub timeout: Duration,
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above zero")
}
