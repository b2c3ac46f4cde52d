//! `boardjudge render`

use std::path::Path;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::Variant;
use boardjudge_kernel::picture::Picture;
use boardjudge_kernel::record::View;
use boardjudge_kernel::{Agent, Runner};
use boardjudge_monopoly::{Edition, Greedy, Landings, Painter};

use crate::Status;
use crate::cli::Render;
use crate::game_file::AnyRecord;
use crate::games::Hosted;
use crate::pictures::{self, Frame};
use crate::variants::AnyVariant;

const HEAT_GAMES: u64 = 2000;
const HEAT_TURNS: u32 = 400;

pub(crate) fn run(args: &Render) -> Result<Status> {
    let frame = Frame::new(args.output.as_deref(), &args.drawing)?;
    let is_variant = |path: &Path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
            || (!path.exists() && path.to_str().and_then(AnyVariant::built_in).is_some())
    };
    let mut source_access = None;
    let picture = match args.path.as_deref() {
        Some(path) if !is_variant(path) => {
            let (record, origin) = AnyRecord::open(path, &args.foreign)?;
            source_access = origin.access.filter(|_| !args.sight.is_for_everybody());
            game(args, record, path)?
        }
        Some(path) => variant(args, &path.to_string_lossy())?,
        None => variant(args, args.foreign.variant.as_deref().unwrap_or_default())?,
    };
    frame.hang(&picture, source_access).map(|()| Status::Done)
}

fn variant(args: &Render, name: &str) -> Result<Picture> {
    ensure!(
        args.phase.is_none() && !args.last && !args.chart && args.sight.is_for_everybody(),
        "{name} is a variant, and no game; it can be drawn bare, or with --start"
    );
    Ok(match AnyVariant::find(name)? {
        AnyVariant::Diplomacy(variant) => {
            let atlas = atlas(args, &variant, name.as_ref())?;
            if args.start { atlas.position(variant.start()) } else { atlas.bare() }
        }
        AnyVariant::Monopoly(edition) => {
            let counts = edition.player_counts();
            let edition = edition.with_player_count(4.clamp(*counts.start(), *counts.end()))?;
            match painter(args, &edition)? {
                painter if args.heat => painter.heat_map(&usual_landings(&edition)),
                painter if args.start => painter.position(&edition.start()),
                painter => painter.bare(),
            }
        }
    })
}

fn game(args: &Render, record: AnyRecord, path: &Path) -> Result<Picture> {
    match record {
        AnyRecord::Diplomacy(game) => {
            let origin = args.foreign.variant.as_deref().map_or(path, Path::new);
            moment(args, &args.sight.view(&game)?, &atlas(args, game.rules(), origin)?)
        }
        AnyRecord::Monopoly(game) if args.heat => {
            let mut landings = Landings::default();
            game.replay(0..game.len(), &mut landings);
            Ok(painter(args, game.rules())?.heat_map(&landings))
        }
        AnyRecord::Monopoly(game) => {
            moment(args, &args.sight.view(&game)?, &painter(args, game.rules())?)
        }
    }
}

fn moment<R: Hosted>(args: &Render, game: &View<R>, artist: &R::Renderer) -> Result<Picture> {
    if args.chart {
        return Ok(game.chart());
    }
    if args.start {
        return Ok(R::depict(artist, &game.fork(0), 0..1, Default::default()));
    }
    let is_play = |&step: &usize| game.orders_at(step).is_some() || game.chance_at(step).is_some();
    let steps = match &args.phase {
        Some(phase) => game.find(phase)?,
        None if args.last => (0..game.len())
            .rfind(is_play)
            .map(|step| step..step + 1)
            .context("nothing has been judged yet")?,
        None => game.len()..game.len() + 1,
    };
    Ok(R::depict(artist, game, steps, game.rules().seats()))
}

fn atlas(args: &Render, variant: &Variant, origin: &Path) -> Result<boardjudge_diplomacy::Atlas> {
    ensure!(!args.heat, "--heat is for Monopoly");
    pictures::atlas(variant, args.drawing.map.as_deref(), origin)
}

fn painter(args: &Render, edition: &Edition) -> Result<Painter> {
    ensure!(args.drawing.map.is_none(), "--map is for Diplomacy");
    Ok(Painter::new(edition))
}

fn usual_landings(edition: &Edition) -> Landings {
    let (mut runner, mut landings) =
        (Runner::new(edition).max_turns(HEAT_TURNS), Landings::default());
    for seed in 0..HEAT_GAMES {
        let greedy = |_| Box::new(Greedy::default()) as Box<dyn Agent<Edition>>;
        let mut agents = Vec::from_iter(edition.players().iter().map(greedy));
        runner.play(&mut edition.start(), &mut agents, seed, &mut landings);
    }
    landings
}
