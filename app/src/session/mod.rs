//! One game of any kind, as the command, the service and Python all use it.
//!
//! A [`Registry`] finds variants and opens files. What it returns is a [`Session`], which takes names
//! and text, and gives back [`wire`] types. Nothing here knows of clap, HTTP or any one game.

mod agents;
mod analysis;
mod catalogue;
mod export;
mod fog;
mod game_file;
mod handouts;
mod held_map;
mod listing;
mod options;
pub(crate) mod orders;
mod origin;
mod overview;
mod pictures;
mod play;
mod players;
mod ranking;
pub(crate) mod receipt;
mod registry;
mod revision;
mod saved_analysis;
mod shown;
mod support;
pub mod timeline;
mod typed;
pub mod wire;

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use boardjudge_kernel::picture::Picture;
use boardjudge_kernel::record::{Audience, Changes};
use boardjudge_kernel::{Record, Seat};
use serde_json::{Map, Value};

pub use self::agents::guide;
pub(crate) use self::agents::interrupt;
pub use self::agents::{
    AgentCall, AgentFactory, Answer, CallDetails, Entrant, Recollection, RemoteAgent,
};
pub use self::analysis::{
    AnalysisOptions, MOST_EFFORT, Progress, ReviewOptions, SearchOptions, Valuation,
};
pub(crate) use self::catalogue::{Catalogue, StoredCatalogue};
pub use self::export::ExportFormat;
pub(crate) use self::fog::HOW_TO_SEE;
pub(crate) use self::game_file::{Contents, is_ours};
pub use self::game_file::{HoldsAGame, Importer, OpenGame};
pub use self::handouts::HandoutOptions;
pub use self::listing::{Bounds, VariantFilter, VariantSummary};
pub use self::options::*;
pub use self::orders::NotReady;
pub(crate) use self::overview::seat_scores;
pub use self::pictures::{
    Drawing, Labels, MapStyle, PictureOutput, Scene, Subject, VariantPicture,
};
pub(crate) use self::play::Autosave;
pub use self::play::{
    Aftermath, Centre, Centres, Class, Host, Loss, PlayedGame, Referee, Standings, Table,
    Tournament,
};
pub use self::ranking::{Board, BoardSeat, Results, rank};
pub use self::registry::Registry;
pub(crate) use self::saved_analysis::to_saved_analysis;
pub(crate) use self::shown::{Opening, ShownGame};
pub use self::support::{AgentVersions, GameSupport, Logger};
use self::timeline::{Timeline, TimelineOptions};

/// A game in progress, of whichever kind. It is implemented once, for the [`Record`] of any game that
/// has [`GameSupport`]. A variant is passed around as a session at its opening.
///
/// Seats and phases are given by name. A `phase` of `None` is the present or the latest one.
///
/// Under fog of war the board is a secret, and so whatever tells of it takes an [`Audience`]. Only
/// [`past`](Session::past), [`seat_scores`](Session::seat_scores) and [`centres`](Session::centres) are
/// always the game master's.
pub trait Session: Any + Send + Sync {
    /// What stays the same throughout the game.
    fn info(&self) -> wire::GameInfo;
    /// A separate game that has all that this one has.
    fn copy(&self) -> Box<dyn Session>;
    /// A separate game that has only what reports on its steps need. See [`Record::copy_of_steps`].
    fn copy_for_reports(&self) -> Box<dyn Session>;
    /// The text of the game file.
    fn to_json(&self) -> String;
    /// The seat with this name, however it is spelt.
    fn seat(&self, name: &str) -> Result<Seat>;
    /// The audience that these options name.
    fn audience(&self, options: &AudienceOptions) -> Result<Audience>;

    /// A new game of the same variant, with these players and rules.
    fn configured(&self, options: &RulesOptions) -> Result<Box<dyn Session>>;
    /// The texts of the variant's files, its own first.
    fn variant_texts(&self) -> &[String];
    /// The variant in one line.
    fn variant_headline(&self) -> String;
    /// The variant as a row of a list.
    fn variant_summary(&self) -> VariantSummary;
    /// The variant in full.
    fn describe_variant(&self) -> String;
    /// The variant as JSON, in short or with its whole board.
    fn variant_json(&self, with_board: bool) -> Value;

    /// Who has submitted, and whether the game is over.
    fn status(&self, audience: Audience) -> wire::Status;
    /// The names of all the seats, as in [`info`](Session::info).
    fn seat_names(&self) -> Vec<String>;
    /// The phase that is to be played, as in the [`status`](Session::status).
    fn present_phase(&self) -> String;
    /// How the game has ended, as in the [`status`](Session::status).
    fn ending(&self) -> Option<wire::End>;
    /// The position and all else that an audience asks to be shown.
    fn overview(&self, options: &OverviewOptions) -> Result<wire::Overview>;
    /// The position before a phase's orders, as a game file has it.
    fn position(&self, phase: Option<&str>, audience: Audience) -> Result<Value>;
    /// The present position in words.
    fn summary(&self, audience: Audience) -> String;
    /// What is asked now: a `kind`, its particulars, and a `text`.
    fn question(&self) -> Value;
    /// What each seat that may order now could order, or with a name only that seat.
    fn legal_orders(&self, seat: Option<&str>) -> Result<BTreeMap<String, Vec<String>>>;
    /// What a built-in agent would order for a seat, from what that seat sees.
    fn suggestion(&self, seat: &str, agent: &Entrant, seed: u64) -> Result<Vec<String>>;
    /// The pending orders that will be followed, of each seat that has submitted.
    fn pending_orders(&self) -> BTreeMap<String, Vec<String>>;
    /// A seat's messages, and the last results as it sees them.
    fn recollect(&self, seat: &str) -> Result<Recollection>;

    /// The phases, the scores and all the messages so far.
    fn past(&self) -> wire::Past;
    /// What came of a phase.
    fn phase_report(
        &self,
        phase: Option<&str>,
        detail: Detail,
        audience: Audience,
    ) -> Result<wire::PhaseReport>;
    /// The text of a seat's [handout](OpenGame::write_handouts).
    fn handout(&self, audience: Audience) -> Result<String>;
    /// Why something happened.
    fn explanation(
        &self,
        phase: Option<&str>,
        subject: Option<&str>,
        audience: Audience,
    ) -> Result<String>;
    /// What would have changed in a phase with these orders. Under fog, only the game master may ask.
    fn changes_with(
        &self,
        phase: Option<&str>,
        orders: &str,
        audience: Audience,
    ) -> Result<Changes>;
    /// A position's evaluation, and the seats' best plans. No pending order bears on it.
    fn analyse(&self, options: AnalysisOptions) -> Result<wire::Analysis>;
    /// The costliest decisions among the judged orders.
    fn review(&self, options: &ReviewOptions, progress: Progress) -> Result<wire::Review>;
    /// Each seat's present score, in seat order.
    fn seat_scores(&self) -> Vec<f64>;
    /// The score, and the points under these systems. With none, it is under the game's own or else all.
    fn score(&self, systems: &[String], audience: Audience) -> Result<wire::Scores>;
    /// For the first step whose recorded result is upheld: a sentence that says so.
    fn upheld_warning(&self) -> Option<String>;
    /// The game in another format.
    fn export(&self, format: ExportFormat, audience: Audience) -> Result<String>;

    /// Who plays each seat and who once did, with the phases that they have missed.
    fn player_list(&self, audience: Audience) -> wire::Players;
    /// Names players, each as `SEAT=NAME`, or all of them in seat order.
    fn name_players(&mut self, names: &[String]) -> Result<()>;
    /// Gives a seat that has resigned to a new player. It returns news for the user.
    fn hand_over(&mut self, seat: &str, name: Option<&str>) -> Result<String>;

    /// The scoring system that the game names.
    fn scoring(&self) -> Result<Option<String>>;
    /// Names it.
    fn set_scoring(&mut self, system: &str) -> Result<()>;
    /// The standard spelling of this system, or else the usual one if the game has any.
    fn system_for_standings(&self, name: Option<&str>) -> Result<Option<String>>;
    /// The game as one board of a tournament. `source` is what it is called there.
    fn as_board(&self, source: &str, system: Option<&str>) -> Result<Board>;
    /// Whether a text has the header of a table of this variant's results.
    fn has_table_header(&self, text: &str) -> bool;
    /// The boards in such a table.
    fn boards_in_table(&self, text: &str, system: Option<&str>) -> Result<Vec<Board>>;

    /// Takes, changes or withdraws orders.
    fn take_orders(&mut self, submission: &Submission) -> Result<wire::Receipt>;
    /// Takes several texts of orders, each as the `text` of a submission like this one, and gives only
    /// their faults. A text that is refused as a whole is a fault too. If it is `all_or_nothing`, that
    /// holds for all the texts together.
    fn take_texts(&mut self, texts: &[&str], like: &Submission) -> Result<Vec<wire::Fault>>;
    /// Judges what is due, and throws the dice. Returns the steps that it played, or else fails
    /// with [`NotReady`].
    fn advance(&mut self, options: &Advance) -> Result<Range<usize>>;
    /// What happened in some steps, ready for posting.
    fn report_on(&self, steps: Range<usize>, detail: Detail, audience: Audience) -> String;
    /// Changes the position. The text that comes back, here and below, is news for the user.
    fn edit_position(&mut self, changes: &[String]) -> Result<String>;
    /// Takes back the last step, or all from the start of a phase.
    fn undo(&mut self, phase: Option<&str>) -> Result<String>;
    /// Brings back the branch with this number, counted from one, or the latest.
    fn restore(&mut self, number: Option<usize>) -> Result<String>;
    /// Changes an old step, and plays the later ones again.
    fn amend_step(&mut self, options: &Amend) -> Result<wire::Amendment>;
    /// A separate game for an audience that stands where a phase began.
    fn fork_at(
        &self,
        phase: Option<&str>,
        audience: Audience,
        with_orders: bool,
    ) -> Result<Box<dyn Session>>;
    /// Takes a seat out of the game.
    fn resign_seat(&mut self, seat: &str) -> Result<String>;
    /// Ends the game in favour of these seats, or with none of all survivors.
    fn end_by_agreement(&mut self, winners: &[String]) -> Result<()>;
    /// Sets or lifts the last year or turn.
    fn end_after(&mut self, limit: Option<&str>) -> Result<()>;
    /// Keeps a message. Anybody may speak, as a game master does, but only seats can be spoken to.
    fn send_message(&mut self, from: &str, to: &[String], text: &str) -> Result<()>;
    /// The file's `metadata`.
    fn notes(&self) -> &Map<String, Value>;
    /// Sets one key of the file's `metadata`.
    fn set_note(&mut self, key: &str, value: Value);

    /// The SVG of the map that the game's file holds.
    fn held_map(&self) -> Option<&str>;
    /// Makes the game's file hold this map, or none.
    fn set_held_map(&mut self, svg: Option<&str>);
    /// The SVG of the designer's map: `map`, or the one that the game holds, or else the one that the
    /// variant names, beside `origin`.
    fn read_map(&self, map: Option<&Path>, origin: &Path) -> Result<Option<String>>;
    /// All that is wrong with that map, each fault with the file's name.
    fn check_map(&self, map: Option<&Path>, origin: &Path) -> Result<Vec<wire::FileFault>>;
    /// How well the map shows the board, if it has been drawn on the Earth for this variant and is not built in.
    fn survey_new_map(&self) -> Result<Option<wire::MapSurvey>>;
    /// A picture, on a map from [`read_map`](Session::read_map).
    fn draw(
        &self,
        subject: &Subject,
        audience: Audience,
        map: Option<&str>,
        style: &MapStyle,
    ) -> Result<Picture>;
    /// The game for the viewer. Nothing is drawn until a frame is asked for.
    fn timeline(&self, audience: Audience, options: &TimelineOptions) -> Result<Box<dyn Timeline>>;
    /// Tells the game from others in a link. It depends on no secret.
    fn fingerprint(&self) -> String;
    /// How the game has ended, or else where its record stops.
    fn describe_stop(&self) -> String;
    /// The end of the viewer's address that opens the variant on the analysis board.
    fn analysis_link(&self) -> Result<String>;

    /// Makes sure that the game goes on, and can be played among agents with these options.
    fn check_playable(&self, options: &PlayOptions) -> Result<()>;
    /// The game's [`AGENT_VERSIONS`](GameSupport::AGENT_VERSIONS).
    fn agent_versions(&self) -> AgentVersions;
    /// Plays the game on among agents.
    fn play_on(
        &mut self,
        table: &Table,
        seed: u64,
        host: &mut dyn Host,
    ) -> Result<wire::GameResult>;
    /// Plays some games of a tournament, which each begin where this one stands. If `should_stop`
    /// stops them, there are fewer.
    fn play_games(
        &self,
        tournament: &Tournament,
        numbers: Range<usize>,
        should_stop: Option<&dyn Fn() -> bool>,
    ) -> Result<Vec<PlayedGame>>;
    /// The game's own figures about a tournament, from the sums of [`PlayedGame::counts`].
    fn statistics(&self, counts: &[u64], games: u64) -> (Map<String, Value>, String);
    /// The places that seats can own, with their present owners as the game master sees them.
    fn centres(&self) -> Centres;
    /// A map of who owns them at the end of this many games, on a map from [`read_map`](Session::read_map).
    fn draw_centres(
        &self,
        centres: &[wire::CentreShares],
        games: usize,
        map: Option<&str>,
        style: &MapStyle,
    ) -> Result<Picture>;
}

impl dyn Session {
    /// The typed record, if it is of this game.
    pub fn record<R: GameSupport>(&self) -> Option<&Record<R>> {
        (self as &dyn Any).downcast_ref()
    }
}
