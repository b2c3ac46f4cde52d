//! A game that the viewer has opened for one audience.

use std::io::Cursor;

use anyhow::{Context, Result};
use boardjudge_kernel::Record;
use boardjudge_kernel::record::{Audience, View};
use boardjudge_kernel::runner::Ending;
use boardjudge_kernel::text::{counted, sentence};
use crc32fast::Hasher;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::saved_analysis::is_saved_analysis;
use super::timeline::{Frames, Outline, Timeline, TimelineOptions};
use super::{
    AudienceOptions, Catalogue, Contents, GameSupport, ImportOptions, Registry, Session, play,
};

/// A dropped game is read again for each batch of frames, so a long one gets larger batches.
const MOST_BATCHES: usize = 50;

pub(crate) struct ShownGame {
    name: String,
    timeline: Box<dyn Timeline>,
    source: Source,
}

enum Source {
    Game {
        game: Box<dyn Session>,
        audience: Audience,
    },
    /// Another program's log.
    Log {
        checksum: u32,
    },
}

/// All that the page is told when it opens a game.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Opening {
    /// The name of the file.
    name: String,
    /// It tells the game from others in a link.
    id: String,
    outline: Outline,
    /// How the game has ended, or where its record stops.
    stop: String,
    /// Whether it shows anything that everybody may not see.
    has_secrets: bool,
    /// The file itself, if the analysis board has saved it.
    analysis: Option<String>,
}

impl ShownGame {
    pub fn new(
        name: &str,
        game: Box<dyn Session>,
        audience: Audience,
        options: &TimelineOptions,
    ) -> Result<ShownGame> {
        let timeline = game.timeline(audience, options)?;
        Ok(ShownGame { name: name.to_owned(), timeline, source: Source::Game { game, audience } })
    }

    /// `None` if the file is no other program's log.
    pub fn of_log(name: &str, file: &Contents, registry: &Registry) -> Option<Result<ShownGame>> {
        let text = file.other_text()?;
        let source = Source::Log { checksum: crc32fast::hash(text.as_bytes()) };
        let timeline = registry.timeline_of_log(text)?;
        Some(timeline.map(|timeline| ShownGame { name: name.to_owned(), timeline, source }))
    }

    /// A file that the page has sent. Its errors begin with its name.
    pub fn of_upload(
        name: &str,
        text: String,
        audience: &AudienceOptions,
        catalogue: &Catalogue,
    ) -> Result<ShownGame> {
        let contents = Contents::read(name.as_ref(), Box::new(Cursor::new(text)))?;
        if let Some(log) = ShownGame::of_log(name, &contents, &catalogue.registry) {
            return log.context(name.to_owned());
        }
        let game =
            catalogue.registry.open_contents(name.as_ref(), contents, &ImportOptions::default())?;
        let options = TimelineOptions { map: catalogue.map_of_game(&*game), is_posted: true };
        ShownGame::new(name, game.copy(), game.audience(audience)?, &options)
    }

    fn id(&self) -> String {
        match &self.source {
            // Under fog, too little of the play is public to tell games apart.
            Source::Game { game, .. } if game.info().has_fog => {
                format!("{}{:08x}", game.fingerprint(), crc32fast::hash(self.name.as_bytes()))
            }
            Source::Game { game, .. } => game.fingerprint(),
            Source::Log { checksum } => format!("{checksum:08x}"),
        }
    }

    /// For a page that asks its service for the frames.
    pub fn opening(&self) -> Opening {
        let analysis = match &self.source {
            // Whoever names a seat wants no more than that seat's view.
            Source::Game { game, audience } if !audience.is_seats() => {
                is_saved_analysis(&**game).then(|| game.to_json())
            }
            Source::Game { .. } | Source::Log { .. } => None,
        };
        Opening { id: self.id(), analysis, ..self.offline_opening() }
    }

    /// For a page that has no service.
    pub fn offline_opening(&self) -> Opening {
        let (stop, has_secrets) = match &self.source {
            Source::Game { game, audience } => (game.describe_stop(), audience.sees_secrets()),
            Source::Log { .. } => ("The log ends here, and names no winner.".to_owned(), false),
        };
        Opening {
            name: self.name.clone(),
            id: String::new(),
            outline: self.timeline.outline(),
            stop,
            has_secrets,
            analysis: None,
        }
    }

    fn batch_size(&self) -> usize {
        self.timeline.least_batch().max(self.timeline.frame_count() / MOST_BATCHES)
    }

    /// The index of each batch's first frame.
    pub fn batch_starts(&self) -> impl Iterator<Item = usize> {
        (0..self.timeline.frame_count()).step_by(self.batch_size())
    }

    /// The batch of frames that has this one.
    pub fn frames_around(&self, index: usize, page_has: &[String]) -> Result<Frames> {
        let size = self.batch_size();
        let first = index - index % size;
        self.timeline.frames(first..first.saturating_add(size), page_has)
    }

    /// The text of a game file that has all that the audience sees, for an analysis to begin with.
    pub fn file_for_analysis(&self) -> Result<String> {
        match &self.source {
            Source::Game { game, audience } if audience.is_game_master() => Ok(game.to_json()),
            Source::Game { game, audience } => Ok(game.fork_at(None, *audience, false)?.to_json()),
            Source::Log { .. } => anyhow::bail!("a log cannot be analysed"),
        }
    }
}

/// A checksum of all that everybody sees of the play.
pub(super) fn fingerprint<R: GameSupport>(game: &View<R>) -> String {
    let rules = game.rules();
    let mut hasher = Hasher::new();
    hasher.update(rules.variant_name().as_bytes());
    for seat in rules.seats().iter() {
        hasher.update(game.player_name_at(seat, 0).unwrap_or_default().as_bytes());
    }
    for step in [0, game.len()] {
        hasher.update(json!(rules.write_state(game.state_at(step))).to_string().as_bytes());
    }
    for step in 0..game.len() {
        match game.orders_at(step) {
            Some(orders) => {
                for line in orders.values().flatten() {
                    hasher.update(line.text.as_bytes());
                }
            }
            None => hasher.update(game.describe(step).as_bytes()),
        }
    }
    format!("{:08x}", hasher.finalize())
}

pub(super) fn describe_stop<R: GameSupport>(game: &Record<R>) -> String {
    #[derive(Deserialize)]
    struct Run {
        ending: Ending,
        turns: usize,
    }

    if let Some(verdict) = game.describe_end() {
        return sentence(&format!("the game is over: {verdict}"));
    }
    let stop = "The record stops here, with no winner";
    let note = game.metadata().get(play::NOTE);
    let Some(run) = note.and_then(|note| Run::deserialize(&note["outcome"]).ok()) else {
        return format!("{stop}: the game goes on, or its end was not recorded.");
    };
    let how = match run.ending {
        Ending::Limit => "was cut off at its limit",
        Ending::Adjourned => "was adjourned",
        Ending::Abandoned => "ended because all of them forfeited",
        _ => "ended",
    };
    format!("{stop}. The last run among agents {how}, after {}.", counted(run.turns, R::TURN))
}
