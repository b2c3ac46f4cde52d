//! A game of either kind.

use std::io::Cursor;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use boardjudge_diplomacy::formats::to_saved_game;
use boardjudge_diplomacy::{Report, Variant};
use boardjudge_kernel::picture::{Draw, Picture};
use boardjudge_kernel::record::{Archive, Terms};
use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{Contest, Record, Seat, Seats};
use boardjudge_monopoly::{Edition, Painter};
use serde_json::{Value, json};

use crate::catalogue::Catalogue;
use crate::cli::{self, Foreign, RulesArgs, Secrets};
use crate::game_file::{self, AnyRecord, Origin, with_record};
use crate::games::{Hosted, Narrator, legal_orders, seat_called};
use crate::master::{Overview, SEED, faults_json};
use crate::pictures::{self, Frame};
use crate::storage::{Access, Destination, MayReplace, Occupied, Output, Version};
use crate::{audience, input};

static MAPS: LazyLock<Catalogue> = LazyLock::new(Catalogue::default);

#[derive(Clone)]
pub struct Game {
    pub(super) record: AnyRecord,
    /// The file beside which a designer's map may lie.
    beside: PathBuf,
    origin: Origin,
}

/// As the command's flags of these names.
#[derive(Debug, Default)]
pub struct Options {
    pub rules: Option<String>,
    pub seats: Option<usize>,
    pub players: Vec<String>,
    pub options: Vec<String>,
    /// How many agents would like to play.
    pub wanted: Option<usize>,
}

impl<R: Hosted> From<Record<R>> for Game {
    fn from(record: Record<R>) -> Game {
        Game { record: R::erase(record), beside: PathBuf::new(), origin: Origin::default() }
    }
}

fn seat(rules: &impl Contest, name: Option<&str>) -> Result<Option<Seat>> {
    name.map(|name| seat_called(rules, name)).transpose()
}

/// Those of the named phase, or else the last in which anything was played.
fn steps<R: Hosted>(game: &Record<R>, phase: Option<&str>) -> Result<Range<usize>> {
    let is_play = |&step: &usize| game.orders_at(step).is_some() || game.chance_at(step).is_some();
    match phase {
        Some(phase) => Ok(game.find(phase)?),
        None => (0..game.len())
            .rfind(is_play)
            .map(|step| step..step + 1)
            .context("nothing has been judged yet"),
    }
}

impl Game {
    pub fn new(
        variant: &str,
        Options { rules, seats, players, options, wanted }: Options,
    ) -> Result<Game> {
        let args = RulesArgs {
            rules: rules.map(|name| name.parse()).transpose()?,
            seats,
            players,
            option: options,
        };
        let record = AnyRecord::new(variant, &args, wanted)?;
        Ok(Game { record, beside: variant.into(), origin: Origin::default() })
    }

    /// A game file, or the game with this id in another judge's record.
    pub fn open(
        path: &Path,
        id: Option<String>,
        variant: Option<String>,
        rules: Option<String>,
    ) -> Result<Game> {
        let rules = rules.map(|name| name.parse()).transpose()?;
        let (record, origin) = AnyRecord::open(path, &Foreign { game: id, variant, rules })?;
        Ok(Game { record, beside: path.into(), origin })
    }

    /// Each game in a file of one or many.
    pub fn open_all(path: &Path) -> Result<impl Iterator<Item = Result<Game>> + Send + use<>> {
        let beside = path.to_owned();
        let (records, origin) = AnyRecord::open_all(path)?;
        Ok(records.map(move |record| {
            Ok(Game { record: record?, beside: beside.clone(), origin: origin.clone() })
        }))
    }

    pub fn from_json(text: String) -> Result<Game> {
        let text = input::decode(Cursor::new(text));
        let record = AnyRecord::read("the text".as_ref(), text, &Foreign::default())?;
        Ok(Game { record, beside: PathBuf::new(), origin: Origin::default() })
    }

    pub fn to_json(&self) -> String {
        self.record.to_json()
    }

    /// Replaces only the file that this game was read from or last saved to, if nothing has changed
    /// it since. With `overwrite` it replaces any game file.
    pub fn save(&mut self, path: &Path, overwrite: bool) -> Result<()> {
        let text = self.to_json();
        let version = Version::of(text.as_bytes());
        let opened = self.origin.version_at(path);
        let may_replace = match opened {
            _ if overwrite => MayReplace::Earlier(Output::AnyGame),
            Some(opened) => MayReplace::Opened(opened),
            None => MayReplace::Earlier(Output::SameGame(version)),
        };
        let source_access = self.origin.access.clone().filter(|_| opened.is_none());
        match Destination::new(path, may_replace).no_more_open_than(source_access).write(&text) {
            Err(error) if error.is::<Occupied>() && game_file::is_game_file(path) => {
                bail!("{error}; `overwrite=True` replaces it all the same")
            }
            written => written?,
        }
        game_file::warn_if_too_large(path, &text);
        self.origin.remember(path, version);
        Ok(())
    }

    pub fn diplomacy(&self) -> Option<&Record<Variant>> {
        if let AnyRecord::Diplomacy(game) = &self.record { Some(game) } else { None }
    }

    pub fn monopoly(&self) -> Option<&Record<Edition>> {
        if let AnyRecord::Monopoly(game) = &self.record { Some(game) } else { None }
    }

    /// One thing about the game as it stands.
    pub fn fact(&self, name: &str) -> Result<Value> {
        with_record!(&self.record, game => fact(game, name))
    }

    pub fn set_metadata(&mut self, key: String, value: Value) {
        with_record!(&mut self.record, game => game.metadata_mut().insert(key, value));
    }

    /// The position before a phase's orders.
    pub fn position(&self, phase: Option<&str>) -> Result<Value> {
        with_record!(&self.record, game => {
            let step = phase.map_or(Ok(game.len()), |phase| game.find(phase).map(|steps| game.first_play(steps)))?;
            Ok(json!(boardjudge_kernel::Notation::write_state(game.rules(), game.state_at(step))))
        })
    }

    pub fn legal_orders(&self, name: &str) -> Result<Vec<String>> {
        with_record!(&self.record, game => {
            let seats = Seats::from_iter(seat(game.rules(), Some(name))?.filter(|_| game.end().is_none()));
            Ok(legal_orders(game.rules(), game.state(), seats).into_iter().flat_map(|(_, orders)| orders).collect())
        })
    }

    /// Returns the faults. If there are any and it `is_strict`, nothing is taken.
    pub fn submit(
        &mut self,
        text: &str,
        name: Option<&str>,
        replace: bool,
        is_strict: bool,
    ) -> Result<Value> {
        with_record!(&mut self.record, game => {
            let (terms, before) = (Terms::only(seat(game.rules(), name)?).replacing(replace), game.clone());
            game.check_running()?;
            let faults = match game.submit_all(text, terms) {
                Ok(receipt) => faults_json(&receipt.faults),
                Err(error) => json!([{ "text": &*excerpt(text), "fault": "unreadable", "message": error.to_string(), "suggestion": "give only this phase's orders" }]),
            };
            if is_strict && faults != json!([]) {
                *game = before;
            }
            Ok(faults)
        })
    }

    pub fn withdraw(&mut self, text: &str, name: Option<&str>) -> Result<()> {
        with_record!(&mut self.record, game => Ok(game.withdraw(seat(game.rules(), name)?, text).map(drop)?))
    }

    pub fn judge(&mut self) -> Result<()> {
        with_record!(&mut self.record, game => {
            if game.history().turn() == boardjudge_kernel::Turn::Chance && game.submitted().is_empty() {
                bail!("there are no orders to judge: {}; use `throw`", boardjudge_kernel::record::Moderated::prompt(game.rules(), game.state()));
            }
            Ok(game.judge(&mut ())?)
        })
    }

    /// What came up at a table, or else what the game's seed gives.
    pub fn throw(&mut self, text: Option<&str>) -> Result<()> {
        with_record!(&mut self.record, game => {
            if !game.submitted().is_empty() {
                bail!("some orders are yet to be judged");
            }
            Ok(match text {
                Some(text) => game.throw(text, &mut ()),
                None => game.throw_by_seed(game.metadata().get(SEED).and_then(Value::as_u64).unwrap_or(0), &mut ()),
            }?)
        })
    }

    pub fn undo(&mut self, phase: Option<&str>) -> Result<()> {
        with_record!(&mut self.record, game => {
            let last = game.len().saturating_sub(1);
            Ok(game.undo_to(phase.map_or(Ok(last), |phase| game.find(phase).map(|steps| game.first_play(steps)))?)?)
        })
    }

    pub fn fork(
        &self,
        phase: Option<&str>,
        with_orders: bool,
        seat: Option<String>,
        private: bool,
    ) -> Result<Game> {
        let secrets = Secrets { seat, private };
        let record = with_record!(&self.record, game => {
            let audience = secrets.audience(game.rules())?;
            Hosted::erase(audience::fork(game, phase, audience, with_orders)?)
        });
        Ok(Game { record, beside: self.beside.clone(), origin: self.origin.of_copy() })
    }

    pub fn edit(&mut self, changes: &[&str]) -> Result<()> {
        with_record!(&mut self.record, game => Ok(game.edit(changes)?))
    }

    /// A name that is no seat's may speak, as a game master does, but only seats can be spoken to.
    pub fn say(&mut self, from: &str, to: &[String], text: String) -> Result<()> {
        with_record!(&mut self.record, game => {
            let name = |name: &str| seat_called(game.rules(), name).map(|seat| game.rules().seat_name(seat));
            let (from, to) = (name(from).unwrap_or(from.into()), to.iter().map(|to| name(to)).collect::<Result<_>>()?);
            game.say(from, to, text);
        });
        Ok(())
    }

    pub fn resign(&mut self, name: &str) -> Result<()> {
        with_record!(&mut self.record, game => Ok(game.resign(seat_called(game.rules(), name)?, &mut ())?))
    }

    /// With no name, all survivors share a draw.
    pub fn agree(&mut self, names: &[String]) -> Result<()> {
        with_record!(&mut self.record, game => {
            let named: Seats = names.iter().map(|name| seat_called(game.rules(), name)).collect::<Result<_>>()?;
            Ok(game.agree(if named.is_empty() { game.survivors() } else { named })?)
        })
    }

    pub fn seat_name(&self, name: &str) -> Result<String> {
        with_record!(&self.record, game => Ok(game.rules().seat_name(seat_called(game.rules(), name)?)))
    }

    pub fn explain(&self, subject: Option<&str>, phase: Option<&str>) -> Result<String> {
        with_record!(&self.record, game => Ok(game.explain(phase, subject)?))
    }

    /// What came of a phase: its text, its events, and in Diplomacy its rulings.
    pub fn report(&self, phase: Option<&str>) -> Result<Value> {
        let (steps, mut report) = with_record!(&self.record, game => {
            let (steps, mut chronicle) = (steps(game, phase)?, game.rules().chronicle());
            anyhow::ensure!(steps.start < game.len(), "{} has not been judged yet", game.phase_at(steps.start));
            game.replay(steps.clone(), &mut chronicle);
            let (name, text) = (game.phase_at(steps.start), game.report(steps.clone()));
            (steps, json!({ "phase": name, "text": text, "events": Narrator::take(&mut chronicle) }))
        });
        let reports = self
            .diplomacy()
            .into_iter()
            .flat_map(|game| steps.clone().filter_map(|step| Report::of(game, step)));
        report["results"] =
            json!(Vec::from_iter(reports.flat_map(|report| report.rulings().to_vec())));
        Ok(report)
    }

    /// The named phase with its results, or else the present with the `revealed` seats' orders.
    pub fn draw(
        &self,
        phase: Option<&str>,
        revealed: &[String],
        map: Option<&Path>,
    ) -> Result<Drawing> {
        fn depict<R: Hosted>(
            game: &Record<R>,
            artist: &R::Renderer,
            phase: Option<&str>,
            revealed: &[String],
        ) -> Result<Picture> {
            let revealed: Seats = revealed
                .iter()
                .map(|name| seat_called(game.rules(), name))
                .collect::<Result<_>>()?;
            let steps = phase.map_or(Ok(game.len()..game.len() + 1), |phase| game.find(phase))?;
            Ok(<R as Draw>::depict(artist, &game.view(revealed), steps, revealed))
        }
        let picture = match &self.record {
            AnyRecord::Monopoly(_) if map.is_some() => bail!("only Diplomacy has maps"),
            AnyRecord::Monopoly(game) => depict(game, &Painter::new(game.rules()), phase, revealed),
            AnyRecord::Diplomacy(game) if map.is_some() || game.rules().map_file().is_some() => {
                depict(game, &pictures::atlas(game.rules(), map, &self.beside)?, phase, revealed)
            }
            AnyRecord::Diplomacy(game) => depict(game, &*MAPS.atlas(game.rules()), phase, revealed),
        }?;
        let source_access = self.origin.access.clone().filter(|_| !revealed.is_empty());
        Ok(Drawing { picture, source_access })
    }

    pub fn chart(&self) -> Drawing {
        Drawing { picture: with_record!(&self.record, game => game.chart()), source_access: None }
    }

    pub fn to_saved_game(&self, seat: Option<String>, private: bool) -> Result<Value> {
        let secrets = Secrets { seat, private };
        let game = self.diplomacy().context("a saved game is Diplomacy's")?;
        Ok(to_saved_game(game, secrets.audience(game.rules())?))
    }
}

/// A picture of a game.
pub struct Drawing {
    pub picture: Picture,
    source_access: Option<Access>,
}

impl Drawing {
    /// Writes an `.svg` or a `.png` file, as `render` does.
    pub fn save(&self, path: &Path, width: Option<u32>) -> Result<()> {
        let is_png = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
        let drawing = cli::Drawing { map: None, width: width.filter(|_| is_png) };
        Frame::new(Some(path), &drawing)?.hang(&self.picture, self.source_access.clone())
    }
}

fn fact<R: Hosted>(game: &Record<R>, name: &str) -> Result<Value> {
    let rules = game.rules();
    let names = |seats: Seats| Value::from_iter(seats.iter().map(|seat| rules.seat_name(seat)));
    let pending = |seat| {
        Value::from_iter(game.pending_orders(seat).iter().map(|order| rules.write_order(order)))
    };
    let message = |said: &boardjudge_kernel::record::Said| {
        json!([said.from, said.to, said.text, game.phase_at(said.after_step)])
    };
    Ok(match name {
        "game" => <R as Archive>::GAME.into(),
        "variant" => rules.variant_name().into(),
        "board" => rules.details(),
        "seats" => names(rules.seats()),
        "phase" => game.phase_at(game.len()).into(),
        "phases" => (0..game.len())
            .filter(|&step| game.first_play(step..step + 2) == step)
            .map(|step| game.phase_at(step))
            .collect(),
        "question" => rules.question(game.state()),
        "waiting_for" => names(game.missing()),
        "winners" => json!(game.end().map(|end| names(end.winners))),
        "scores" => rules.seats().iter().map(|seat| rules.score(game.state(), seat)).collect(),
        "score_history" => json!(game.scores()),
        "pending" => {
            game.submitted().iter().map(|seat| (rules.seat_name(seat), pending(seat))).collect()
        }
        "messages" => game.messages().iter().map(message).collect(),
        "rules" => json!(rules.store().1)["rulebook"].clone(),
        "metadata" => game.metadata().clone().into(),
        "summary" => rules.summary(game.state()).into(),
        "text" => Overview::public(game).to_text().into(),
        _ => bail!("a game has no {name}"),
    })
}
