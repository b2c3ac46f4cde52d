//! `boardjudge render`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Parser;

use super::args::{AudienceArgs, ImportArgs, PictureArgs, warn_if_all_is_hidden};
use super::map_notes::warn_of_map;
use super::{App, Command, Status};
use crate::input;
use crate::session::{OpenGame, Registry, RulesOptions, Subject, VariantPicture};

/// `variant check` gives the rest.
const MOST_NOTES: usize = 12;

/// Draw a game or a variant, as SVG or PNG
#[derive(Debug, Parser)]
#[command(
    name = "render",
    after_help = "Examples:
  boardjudge render game.json --last -o results.png
  boardjudge render game.json --as France -o plan.png
  boardjudge render game.json --region France,MUN --labels codes -o west.png
  boardjudge render game.json --chart -o centres.svg
  boardjudge render --variant islands.ron -o islands.svg
  boardjudge render --variant monopoly-us --heat -o landings.png"
)]
pub(super) struct Render {
    /// A game file, or another judge's record as for `replay`; without one, --variant is drawn bare
    #[arg(value_name = "GAME", required_unless_present = "variant")]
    path: Option<PathBuf>,

    /// The .svg or .png file to write [default: SVG on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// A past phase with its orders and results, such as F1902M, 'turn 12' or 'step 7'
    #[arg(long, group = "subject", requires = "path")]
    phase: Option<String>,

    /// The last phase that was judged
    #[arg(long, group = "subject", requires = "path")]
    last: bool,

    /// The opening position
    #[arg(long, group = "subject")]
    start: bool,

    /// Diplomacy: draw --variant with only these powers
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "path")]
    powers: Vec<String>,

    /// A chart of centres by year, or net worth by turn
    #[arg(long, group = "subject", requires = "path")]
    chart: bool,

    /// Monopoly: where the game's throws ended, or with no game those of 2,000 among greedy agents
    #[arg(long, group = "subject")]
    heat: bool,

    #[command(flatten)]
    audience: AudienceArgs,

    #[command(flatten)]
    picture: PictureArgs,

    #[command(flatten)]
    import: ImportArgs,
}

impl Command for Render {
    fn run(self, app: &App) -> Result<Status> {
        let registry = app.registry();
        let output = self.picture.output(self.output.as_deref().unwrap_or(Path::new("-")))?;
        let is_built_in =
            |path: &Path| !path.exists() && registry.built_in(&path.to_string_lossy()).is_some();
        let (game, subject) = match &self.path {
            Some(path) if input::has_extension(path, "ron") || is_built_in(path) => {
                self.variant(registry, &path.to_string_lossy())?
            }
            Some(path) => (registry.open(path, &self.import.options())?, self.subject()),
            None => self.variant(registry, self.import.variant.as_deref().unwrap_or_default())?,
        };
        let audience = self.audience.of(&*game)?;
        if !matches!(subject, Subject::Variant(_)) {
            warn_if_all_is_hidden(&*game, audience);
        }
        let drawing =
            game.drawing(&subject, audience, self.picture.map.as_deref(), &self.picture.style())?;
        self.picture.write(output, &drawing)?;
        if matches!(subject, Subject::Variant(_)) && self.picture.map.is_none() {
            warn_of_map(&*game, MOST_NOTES)?;
        }
        Ok(Status::Done)
    }
}

impl Render {
    fn subject(&self) -> Subject {
        match &self.phase {
            Some(phase) => Subject::Phase(phase.clone()),
            None if self.last => Subject::Last,
            None if self.start => Subject::Start,
            None if self.chart => Subject::Chart,
            None if self.heat => Subject::Heat,
            None => Subject::Present,
        }
    }

    fn variant(&self, registry: &Registry, name: &str) -> Result<(OpenGame, Subject)> {
        let picture = match self.subject() {
            Subject::Present => Some(VariantPicture::Board),
            Subject::Start => Some(VariantPicture::Start),
            Subject::Heat => Some(VariantPicture::Heat),
            _ => None,
        };
        let Some(picture) = picture.filter(|_| self.audience.is_everybody()) else {
            bail!("{name} is a variant, and no game; it can be drawn bare, or with --start");
        };
        let options = RulesOptions { powers: self.powers.clone(), ..RulesOptions::default() };
        Ok((registry.opening(name, &options)?, Subject::Variant(picture)))
    }
}
