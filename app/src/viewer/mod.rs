//! `boardjudge view`, and what the page in `app/web` is given. The page only shows and asks.

mod analysis;
mod diplomacy;
mod film;
mod monopoly;
mod page;

use std::io::{Cursor, Read};
use std::net::Ipv4Addr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::Variant;
use boardjudge_kernel::record::SIZE_LIMIT;

use self::film::Film;
pub(crate) use self::page::Page;
use crate::catalogue::Catalogue;
use crate::cli::{Foreign, Sight, View};
use crate::game_file::AnyRecord;
use crate::serve::{Limits, Listener, Site};
use crate::storage::{Access, Destination, MayReplace, Output};
use crate::variants::{self, AnyVariant};
use crate::{Status, diagnostics, input, replay};

/// The viewer's own server has one user, who may open what any command opens.
const LIMITS: Limits = Limits {
    workers: 2,
    connections: 64,
    body_bytes: 2 * SIZE_LIMIT,
    timeout: Duration::from_secs(120),
    is_local_only: true,
};

/// Where films are made.
pub(crate) struct Studio<'a> {
    pub catalogue: &'a Catalogue,
    /// Whether the game came in a request, so that the limit on a phase's orders applies.
    pub is_posted: bool,
}

enum Subject {
    Game(AnyRecord),
    /// The text of a course's `state_history.log`.
    History(String),
}

impl Subject {
    fn read(path: &Path, text: impl Read + Send + 'static, foreign: &Foreign) -> Result<Subject> {
        let (mut text, mut head) = (text, Vec::new());
        text.by_ref()
            .take(SIZE_LIMIT as u64 + 1)
            .read_to_end(&mut head)
            .with_context(|| format!("cannot read {}", input::name(path)))?;
        if head.trim_ascii_start().starts_with(b"(") {
            ensure!(head.len() <= SIZE_LIMIT, "{} is over the limit of 64 MB", input::name(path));
            return Ok(Subject::History(String::from_utf8(head)?));
        }
        AnyRecord::read(path, Cursor::new(head).chain(text), foreign).map(Subject::Game)
    }
}

impl Studio<'_> {
    pub fn film_of_upload(&self, bytes: &[u8]) -> Result<Film> {
        let text = input::decode(Cursor::new(bytes.to_vec()));
        let subject = Subject::read("the file".as_ref(), text, &Foreign::default())?;
        self.film(&subject, &Sight::default(), true)
    }

    /// A film that `is_live` also holds its audience's copy of the game, for the analysis board.
    fn film(&self, subject: &Subject, sight: &Sight, is_live: bool) -> Result<Film> {
        match subject {
            Subject::Game(AnyRecord::Diplomacy(game)) => {
                let game = sight.view(game)?;
                let mut film = self.diplomacy(&game, 0)?;
                film.file = is_live.then(|| game.fork(game.len()).to_json());
                Ok(film)
            }
            Subject::Game(AnyRecord::Monopoly(game)) => self.monopoly(&sight.view(game)?),
            Subject::History(text) => self.course_history(text),
        }
    }
}

pub(crate) fn run(args: &View) -> Result<Status> {
    let output = match &args.output {
        Some(path) => Some(Destination::new(path, MayReplace::Earlier(Output::Page)).check()?),
        None => None,
    };
    let (mut catalogue, mut page, mut link) =
        (Catalogue::default(), Page::default(), String::from("/ui"));
    let mut use_map = |variant: &Variant, origin: &Path| {
        let origin = args.foreign.variant.as_deref().map_or(origin, Path::new);
        catalogue.add_map(variant, args.map.as_deref(), origin)?;
        if catalogue.find(variant.name()).is_err() {
            catalogue.add(AnyVariant::Diplomacy(variant.clone()));
        }
        anyhow::Ok(())
    };
    if let Some(path) = &args.path {
        let text = replay::unpack(path, &indicatif::ProgressBar::hidden());
        let subject = Subject::read(
            path,
            text.with_context(|| format!("cannot read {}", input::name(path)))?,
            &args.foreign,
        )?;
        if let Subject::Game(AnyRecord::Diplomacy(game)) = &subject {
            use_map(game.rules(), path)?;
        } else {
            ensure!(
                args.map.is_none() && args.sight.is_for_everybody(),
                "--map, --as, --pending and --private are for Diplomacy"
            );
        }
        let film = Studio { catalogue: &catalogue, is_posted: false }.film(
            &subject,
            &args.sight,
            output.is_none(),
        );
        page = Page::showing(&film.with_context(|| input::name(path))?)?;
    } else {
        let variant = variants::find(args.foreign.variant.as_deref().unwrap_or(variants::DEFAULT))?;
        use_map(&variant, ".".as_ref())?;
        link +=
            &analysis::link(&args.foreign.rules.into_iter().fold(variant, Variant::with_rulebook));
    }
    match output {
        Some(destination) => {
            let source = args.path.as_deref().filter(|_| !args.sight.is_for_everybody());
            destination
                .no_more_open_than(source.map(Access::of_source))
                .write(page.to_html(false))?;
        }
        None => {
            let address = (Ipv4Addr::LOCALHOST, args.port.unwrap_or(0));
            let listener = Listener::bind(address.into(), Site::new(catalogue, page, LIMITS))?;
            let url = listener.announce(&link)?;
            if !args.no_browser && open::that_detached(url).is_err() {
                diagnostics::warning("no browser could be started, so open that address in one");
            }
            listener.serve(false);
        }
    }
    Ok(Status::Done)
}
