//! Each seat's own report and pictures, as files for the game master to send.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardjudge_kernel::record::{Audience, View};
use boardjudge_kernel::{Seat, Seats};

use super::{
    GameSupport, MapStyle, OpenGame, OverviewOptions, PictureOutput, Subject, overview, wire,
};
use crate::storage::{Destination, MayReplace, Output};

/// How handouts are made.
#[derive(Clone, Debug, Default)]
pub struct HandoutOptions {
    /// Whether the pictures are SVG, and not PNG.
    pub is_svg: bool,
    /// The width of a PNG.
    pub width: Option<u32>,
    /// A designer's map.
    pub map: Option<PathBuf>,
    /// How the map is shown.
    pub style: MapStyle,
}

/// The report on the last phase and on any step since, and how things stand.
pub(super) fn text<R: GameSupport>(game: &View<R>) -> Result<String> {
    let present = overview::overview(game, &OverviewOptions::default())?;
    let Ok(last) = overview::last_play(game) else { return Ok(present.text) };
    let report = game.report(last.start..game.len());
    let is_up_to_date = report.ends_with(&game.rules().summary(game.state()));
    Ok(format!("{report}\n{}", if is_up_to_date { present.status.text } else { present.text }))
}

/// One seat's files, which are known to be free to write.
struct Files {
    seat: Seat,
    text: Destination,
    pictures: Vec<(Subject, PictureOutput)>,
}

impl OpenGame {
    /// Writes each seat's view into a folder: `NAME.txt` with its report, `NAME.png` with the position,
    /// and once a phase is judged `NAME-results.png`. These replace only earlier handouts that nobody
    /// has edited. If any file is in the way, none is written. With the list of files comes a warning, if
    /// some names could not be drawn.
    pub fn write_handouts(
        &self,
        folder: &Path,
        options: &HandoutOptions,
    ) -> Result<(wire::Handouts, Option<String>)> {
        let map = self.map(options.map.as_deref())?;
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let mut subjects = vec![(Subject::Present, "")];
        if !self.past().phases.is_empty() {
            subjects.push((Subject::Last, "-results"));
        }
        let extension = if options.is_svg { "svg" } else { "png" };
        let info = self.info();
        let mut handouts = wire::Handouts::default();
        let mut all_files = Vec::new();
        for ((seat, name), stem) in
            info.seats.iter().zip(&info.seat_names).zip(stems(&info.seat_names))
        {
            let mut paths = vec![folder.join(format!("{stem}.txt"))];
            let text = Destination::new(&paths[0], MayReplace::Earlier(Output::Handout)).check()?;
            let mut pictures = Vec::new();
            for (subject, suffix) in &subjects {
                let path = paths.push_mut(folder.join(format!("{stem}{suffix}.{extension}")));
                pictures.push((subject.clone(), PictureOutput::new(path)?));
            }
            let paths: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
            handouts.text += &format!("{name}: {}\n", paths.join(", "));
            handouts.files.insert(name.clone(), paths);
            all_files.push(Files { seat, text, pictures });
        }

        let mut warning = None;
        for Files { seat, text, pictures } in all_files {
            let audience = Audience::from(Seats::from(seat));
            let source_access = self.origin.access_for(audience);
            for (subject, output) in pictures {
                let picture = self.draw(&subject, audience, map.as_deref(), &options.style)?;
                let drawing = super::Drawing { picture, source_access: source_access.clone() };
                warning = warning.or(output.write(&drawing, options.width)?);
            }
            let report = Output::seal_handout(&self.handout(audience)?);
            text.no_more_open_than(source_access).write(report)?;
        }
        Ok((handouts, warning))
    }
}

/// A file name for each seat. It has only letters, digits and `_`, and differs from the others even
/// where case does not count.
fn stems(names: &[String]) -> Vec<String> {
    const MOST_CHARACTERS: usize = 40;
    let mut stems: Vec<String> = Vec::new();
    for name in names {
        let plain = |c: char| if c.is_alphanumeric() { c } else { '_' };
        let mut stem: String =
            name.to_lowercase().chars().map(plain).take(MOST_CHARACTERS).collect();
        while stems.contains(&stem) {
            stem.push('_');
        }
        stems.push(stem);
    }
    stems
}
