//! The command line: arguments and printing. Each file has a few commands that belong together, and
//! the work is done by a [`Session`](crate::session::Session).

mod analysis;
mod args;
mod ending;
mod export;
mod handouts;
mod map_notes;
mod next;
mod orders;
mod play;
mod players;
mod posting;
mod render;
mod revision;
mod score;
mod serve;
mod show;
mod start;
mod tournament;
mod variant;
mod variant_list;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, Parser};

pub(crate) use self::args::{PictureArgs, TimeoutArgs};
pub(crate) use self::posting::PostingArgs;
use crate::http::{self, RouteTable};
use crate::session::{GameSupport, Registry, SettingNames};
use crate::terminal::diagnostics;

/// What the command line calls the options that errors speak of.
pub(crate) const FLAGS: SettingNames = SettingNames {
    rulebook: "--rules",
    powers: "--powers",
    seats: "--seats",
    players: "--players",
    house_rules: "--option",
    agent: "--agent",
    max_turns: "--max-turns",
    max_years: "--max-years",
    talk_rounds: "--talk-rounds",
    game_id: "--game",
    variant: "--variant",
    map: "--map",
    labels: "--labels",
    region: "--region",
    seat: "--as",
    private: "--private",
};

/// How a command ended. Worse ends compare as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Exit status 0.
    Done,
    /// Exit status 1: a check found differences or faults.
    Differences,
    /// Exit status 2: the input or the command line was unusable.
    Unusable,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status as u8)
    }
}

/// A command's arguments, and what it does with them.
pub(crate) trait Command: Parser {
    fn run(self, app: &App) -> Result<Status>;
}

type Run = fn(&ArgMatches, &App) -> Result<Status>;

/// The games, with all their commands and routes. The default one has the built-in games.
#[derive(Debug)]
pub struct App {
    registry: Registry,
    commands: Vec<(fn() -> clap::Command, Run)>,
    pub(crate) routes: RouteTable,
}

impl App {
    pub(crate) fn empty() -> App {
        App { registry: Registry::default(), commands: Vec::new(), routes: RouteTable::new() }
    }

    /// Adds the commands that every game gets. `--help` lists commands as they were added.
    pub(crate) fn add_common_commands(&mut self) {
        self.add_command::<start::New>();
        self.add_command::<orders::Orders>();
        self.add_command::<next::Next>();
        self.add_command::<show::Show>();
        self.add_command::<revision::Undo>();
        self.add_command::<revision::Restore>();
        self.add_command::<revision::Amend>();
        self.add_command::<start::Fork>();
        self.add_command::<revision::Edit>();
        self.add_command::<show::Explain>();
        self.add_command::<analysis::Analyse>();
        self.add_command::<analysis::Review>();
        self.add_command::<players::Players>();
        self.add_command::<ending::Resign>();
        self.add_command::<players::Replace>();
        self.add_command::<ending::End>();
        self.add_command::<score::Score>();
        self.add_command::<export::Export>();
        self.add_command::<render::Render>();
        self.add_command::<handouts::Handouts>();
        self.add_command::<serve::View>();
        self.add_command::<serve::Serve>();
        self.add_command::<play::Play>();
        self.add_command::<tournament::HoldTournament>();
        self.add_command::<variant::VariantTools>();
        self.add_command::<Completions>();
    }

    /// Adds a game, which all the common commands can then play.
    pub fn add_game<R: GameSupport>(&mut self) {
        self.registry.add::<R>();
    }

    pub(crate) fn add_command<C: Command>(&mut self) {
        self.commands.push((C::command, |matches, app| C::from_arg_matches(matches)?.run(app)));
    }

    /// The OpenAPI document of its service.
    pub fn openapi(&self) -> serde_json::Value {
        self.routes.openapi()
    }

    /// Finds its games' variants, and opens their files.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Runs a command line, whose first item is the program's name.
    pub fn run(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Status {
        match self.dispatch(args.into_iter().map(Into::into).collect()) {
            Ok(status) => status,
            // Whoever closed the pipe has read all that they want.
            Err(error) if is_broken_pipe(&error) => Status::Done,
            Err(error) => {
                diagnostics::error(FLAGS.describe(&error));
                Status::Unusable
            }
        }
    }

    fn dispatch(&self, args: Vec<OsString>) -> Result<Status> {
        if http::is_worker() {
            http::run_worker(&self.registry, &self.routes)?;
            return Ok(Status::Done);
        }
        let mut parser = self.parser();
        let matches = match parser.try_get_matches_from_mut(args) {
            Ok(matches) => matches,
            Err(usage) => {
                usage.print()?;
                return Ok(if usage.use_stderr() { Status::Unusable } else { Status::Done });
            }
        };
        let (name, matches) = matches.subcommand().expect("a subcommand is required");
        let index = parser.get_subcommands().position(|command| command.get_name() == name);
        let (_, run) = self.commands[index.expect("it has been matched")];
        run(matches, self)
    }

    fn parser(&self) -> clap::Command {
        clap::Command::new("boardjudge")
            .version(env!("CARGO_PKG_VERSION"))
            .about("A referee for board games")
            .after_help(
                "Exit status: 0 done, 1 a check found differences, 2 unusable input or usage.",
            )
            .subcommands(self.commands.iter().map(|(command, _)| command()))
            .subcommand_required(true)
            .arg_required_else_help(true)
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Write the script that completes this command's words in a shell
#[derive(Debug, Parser)]
#[command(
    name = "completions",
    after_help = "Examples:
  boardjudge completions bash > ~/.local/share/bash-completion/completions/boardjudge
  boardjudge completions fish > ~/.config/fish/completions/boardjudge.fish"
)]
struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Command for Completions {
    fn run(self, app: &App) -> Result<Status> {
        // The generator would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut app.parser(), "boardjudge", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Status::Done)
    }
}
