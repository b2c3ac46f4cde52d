//! What is drawn, and where a picture goes.

use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use boardjudge_kernel::Record;
use boardjudge_kernel::picture::Picture;
use boardjudge_kernel::record::Audience;
use boardjudge_kernel::text::{excerpt, listing};

use super::{GameSupport, SettingError, overview};
use crate::storage::{Access, Destination, MayReplace, Output};

/// What a user asks to have drawn.
#[derive(Clone, Debug)]
pub enum Subject {
    /// The variant, whatever has been played.
    Variant(VariantPicture),
    /// The game's first position.
    Start,
    /// The present position, with the pending orders that the audience may see.
    Present,
    /// A past phase, with its orders and results.
    Phase(String),
    /// The last phase that was judged.
    Last,
    /// The scores over time.
    Chart,
    /// Where the game's throws ended.
    Heat,
}

/// A picture of a variant alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariantPicture {
    /// The empty board.
    Board,
    /// The opening position.
    Start,
    /// Where throws usually end.
    Heat,
}

/// What a game is asked to draw, once phases have been looked up.
#[derive(Clone, Debug)]
pub enum Scene {
    /// Some steps, as for [`Draw::depict`](boardjudge_kernel::picture::Draw::depict).
    Steps(Range<usize>),
    /// The scores over time.
    Chart,
    /// Where the game's throws ended.
    Heat,
}

/// What a map calls its provinces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Labels {
    /// Their names.
    Names,
    /// The codes that reports use.
    Codes,
}

impl FromStr for Labels {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Labels> {
        match text {
            "names" => Ok(Labels::Names),
            "codes" => Ok(Labels::Codes),
            _ => bail!("labels are names or codes, and not {:?}", excerpt(text)),
        }
    }
}

/// How a map of provinces is shown.
#[derive(Clone, Debug, Default)]
pub struct MapStyle {
    /// By default, names.
    pub labels: Option<Labels>,
    /// The provinces and powers to show, with commas between any that share a text. With none, all is shown.
    pub region: Vec<String>,
}

impl MapStyle {
    /// Refuses any choice, for a picture that has no provinces. `what` names it in the error.
    pub fn ensure_default(&self, what: &'static str) -> Result<()> {
        let has_labels = self.labels.is_some();
        ensure!(
            !has_labels && self.region.is_empty(),
            SettingError::new(move |name| {
                let option = if has_labels { name.labels } else { name.region };
                format!("{option} is for a map of provinces, and does not apply to {what}")
            })
        );
        Ok(())
    }
}

pub(super) fn draw<R: GameSupport>(
    game: &Record<R>,
    subject: &Subject,
    audience: Audience,
    map: Option<&str>,
    style: &MapStyle,
) -> Result<Picture> {
    let scene = match subject {
        Subject::Variant(picture) => return game.rules().draw_variant(*picture, map, style),
        Subject::Start => {
            // A fork has no orders to hide, and would be fogged again although the game has ended.
            let audience =
                if game.is_fogged_for(audience) { audience } else { Audience::GAME_MASTER };
            return R::draw(&game.fork(0).view(audience), Scene::Steps(0..1), map, style);
        }
        Subject::Present => Scene::Steps(game.len()..game.len() + 1),
        Subject::Phase(phase) => Scene::Steps(game.find(phase)?),
        Subject::Last => Scene::Steps(overview::last_play(game)?),
        Subject::Chart => {
            style.ensure_default("a chart")?;
            Scene::Chart
        }
        Subject::Heat => Scene::Heat,
    };
    R::draw(&game.view(audience), scene, map, style)
}

/// A picture, and who may read a file of it.
#[derive(Debug)]
pub struct Drawing {
    /// The picture.
    pub picture: Picture,
    /// That of the file whose secrets the picture shows, if it shows any.
    pub(crate) source_access: Option<Access>,
}

impl Drawing {
    /// What to tell a user who makes a PNG of it, if some of its names cannot be drawn.
    pub fn png_warning(&self) -> Option<String> {
        const MOST_NAMED: usize = 10;
        let names = self.picture.names_without_font();
        let mut named: Vec<_> =
            names.iter().take(MOST_NAMED).map(|name| format!("{:?}", excerpt(name))).collect();
        if names.len() > MOST_NAMED {
            named.push(format!("{} more", names.len() - MOST_NAMED));
        }
        (!names.is_empty()).then(|| {
            format!(
                "no installed font has the letters of {}, so the PNG shows a code, a tag or question marks \
                 instead; install a font that has them, or draw an SVG",
                listing(&named, "and")
            )
        })
    }
}

impl From<Picture> for Drawing {
    fn from(picture: Picture) -> Drawing {
        Drawing { picture, source_access: None }
    }
}

/// An `.svg` or `.png` file, or standard output, to which a picture is to go.
#[derive(Debug)]
pub struct PictureOutput {
    destination: Destination,
    /// Whether it is a PNG, and not an SVG.
    pub is_png: bool,
}

impl PictureOutput {
    /// Refuses, before any work is done, what could not be written or would replace somebody's work.
    /// For `-`, an SVG goes to standard output.
    pub fn new(path: &Path) -> Result<PictureOutput> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_png = extension == "png";
        ensure!(
            is_png || extension == "svg" || path == "-",
            "a picture's name ends in .svg or .png"
        );
        let destination = Destination::new(path, MayReplace::Earlier(Output::Picture)).check()?;
        Ok(PictureOutput { destination, is_png })
    }

    /// Writes the picture. A PNG has this width, or else the picture's own. Returns its
    /// [warning](Drawing::png_warning), if it has one.
    pub fn write(self, drawing: &Drawing, width: Option<u32>) -> Result<Option<String>> {
        let picture = &drawing.picture;
        let bytes = if self.is_png { picture.to_png(width)? } else { picture.to_svg().into() };
        self.destination.no_more_open_than(drawing.source_access.clone()).write(bytes)?;
        Ok(if self.is_png { drawing.png_warning() } else { None })
    }
}
