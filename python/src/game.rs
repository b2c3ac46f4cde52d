//! A game of any kind, and its pictures. `_game.py` documents the methods.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail, ensure};
use boardjudge::session::{
    Advance, AudienceOptions, Detail, Drawing, ExportFormat, HandoutOptions, HoldsAGame,
    ImportOptions, MapStyle, NotReady, OpenGame, OverviewOptions, PictureOutput, RulesOptions,
    SeededThrows, Session, Subject, Submission, wire,
};
use boardjudge_kernel::record::Audience;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pythonize::depythonize;
use serde_json::{Map, Value};

use crate::REGISTRY;
use crate::convert::built_in;
use crate::convert::{Data, exception, without_gil};

/// Copies share one game until one of them changes it. Threads that change it take turns.
#[pyclass(frozen, module = "boardjudge._native")]
pub struct Game(Mutex<Arc<OpenGame>>);

impl From<OpenGame> for Game {
    fn from(game: OpenGame) -> Game {
        Game(Mutex::new(game.into()))
    }
}

impl Game {
    /// A thread that holds this lock must not wait for the GIL, or it could deadlock.
    fn lock(&self) -> MutexGuard<'_, Arc<OpenGame>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The game as it stands. Later changes do not affect it.
    pub fn snapshot(&self) -> Arc<OpenGame> {
        self.lock().clone()
    }

    pub fn replace(&self, game: OpenGame) {
        *self.lock() = game.into();
    }

    fn read<T: Send>(
        &self,
        py: Python,
        read: impl Send + FnOnce(&OpenGame) -> Result<T>,
    ) -> PyResult<T> {
        without_gil(py, || read(&self.snapshot()))
    }

    fn change<T: Send>(
        &self,
        py: Python,
        change: impl Send + FnOnce(&mut OpenGame) -> Result<T>,
    ) -> PyResult<T> {
        without_gil(py, || change(Arc::make_mut(&mut self.lock())))
    }

    /// Moves the game on. The report is of that step, whatever other threads do next.
    fn step(
        &self,
        py: Python,
        play: impl Send + FnOnce(&mut OpenGame) -> Result<()>,
    ) -> PyResult<UnreadReport> {
        self.change(py, |game| {
            play(game)?;
            Ok(UnreadReport(game.copy_for_reports()))
        })
    }
}

#[pymethods]
impl Game {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "each is an argument of Python's `Game`")]
    fn new(
        py: Python,
        variant: &str,
        rulebook: Option<String>,
        powers: Vec<String>,
        seats: Option<usize>,
        players: Vec<String>,
        house_rules: Vec<String>,
        agents: Option<usize>,
    ) -> PyResult<Game> {
        let options = RulesOptions { rulebook, powers, seats, players, house_rules, agents };
        without_gil(py, || REGISTRY.new_game(variant, &options).map(Game::from))
    }

    #[staticmethod]
    fn open(
        py: Python,
        path: PathBuf,
        id: Option<String>,
        variant: Option<String>,
        rulebook: Option<String>,
    ) -> PyResult<Game> {
        let options = ImportOptions { game: id, variant, rulebook };
        without_gil(py, || REGISTRY.open_to_save(&path, &options).map(Game::from))
    }

    #[staticmethod]
    fn from_json(py: Python, text: String) -> PyResult<Game> {
        without_gil(py, || REGISTRY.open_text("the text", text.into()).map(Game::from))
    }

    fn copy(&self) -> Game {
        Game(self.snapshot().into())
    }

    fn to_json(&self, py: Python) -> String {
        py.detach(|| self.snapshot().to_json())
    }

    fn saved_game_json(&self, py: Python, seats: Vec<String>, private: bool) -> PyResult<String> {
        self.read(py, |game| game.export(ExportFormat::SavedGame, audience(game, seats, private)?))
    }

    fn save(&self, py: Python, path: PathBuf, overwrite: bool) -> PyResult<()> {
        self.change(py, |game| match game.save(&path, overwrite) {
            Err(error) if error.is::<HoldsAGame>() => {
                bail!("{error}; `overwrite=True` replaces it all the same")
            }
            saved => saved,
        })
    }

    fn info(&self) -> Data<wire::GameInfo> {
        Data(self.snapshot().info())
    }

    fn board(&self) -> Data<Value> {
        Data(self.snapshot().variant_json(true))
    }

    fn status(&self) -> Data<wire::Status> {
        Data(self.snapshot().status(Audience::GAME_MASTER))
    }

    fn seats(&self) -> Vec<String> {
        self.snapshot().seat_names()
    }

    fn phase(&self) -> String {
        self.snapshot().present_phase()
    }

    /// `None` while the game goes on.
    fn winners(&self) -> Option<Vec<String>> {
        self.snapshot().ending().map(|end| end.winners)
    }

    fn question(&self) -> Data<Value> {
        Data(self.snapshot().question())
    }

    fn scores(&self) -> Vec<f64> {
        self.snapshot().seat_scores()
    }

    fn pending_orders(&self) -> wire::BySeat {
        self.snapshot().pending_orders()
    }

    fn phases(&self) -> Vec<String> {
        self.snapshot().past().phases
    }

    fn score_history(&self) -> Vec<(u32, Vec<f64>)> {
        self.snapshot().past().scores
    }

    fn messages(&self) -> Data<Vec<wire::Message>> {
        Data(self.snapshot().past().messages)
    }

    fn notes(&self) -> Data<Map<String, Value>> {
        Data(self.snapshot().notes().clone())
    }

    /// The value comes as JSON text, because `depythonize` would overflow the stack on a list that
    /// contains itself, and would turn NaN into null.
    fn set_note(&self, py: Python, key: &str, json: &str) -> PyResult<()> {
        self.change(py, |game| {
            game.set_note(key, json.parse()?);
            Ok(())
        })
    }

    fn position(
        &self,
        phase: Option<&str>,
        seats: Vec<String>,
        private: bool,
    ) -> PyResult<Data<Value>> {
        let game = self.snapshot();
        let position = audience(&game, seats, private).and_then(|it| game.position(phase, it));
        position.map(Data).map_err(exception)
    }

    fn summary(&self, seat: String) -> PyResult<String> {
        let game = self.snapshot();
        Ok(game.summary(audience(&game, vec![seat], false).map_err(exception)?))
    }

    fn overview(&self, py: Python, seats: Vec<String>, private: bool) -> PyResult<String> {
        self.read(py, |game| {
            let audience = audience(game, seats, private)?;
            Ok(game.overview(&OverviewOptions { audience, ..Default::default() })?.text)
        })
    }

    /// The index, among the game's seats, of the one with this name.
    fn seat_index(&self, name: &str) -> PyResult<usize> {
        let game = self.snapshot();
        let seat = game.seat(name).map_err(exception)?;
        Ok(game.info().seats.iter().take_while(|&other| other != seat).count())
    }

    fn map_notes(&self, py: Python) -> PyResult<Vec<String>> {
        self.read(py, |game| {
            let notes = game.survey_new_map()?.into_iter().flat_map(|survey| survey.notes);
            Ok(notes.map(|note| format!("{}; {}", note.message, note.suggestion)).collect())
        })
    }

    fn legal_orders(&self, py: Python, seat: &str) -> PyResult<Vec<String>> {
        self.read(py, |game| Ok(game.legal_orders(Some(seat))?.into_values().flatten().collect()))
    }

    fn suggest(&self, py: Python, seat: &str, agent: &str, seed: u64) -> PyResult<Vec<String>> {
        self.read(py, |game| game.suggestion(seat, &built_in(agent)?, seed))
    }

    fn submit(
        &self,
        py: Python,
        texts: Vec<PyBackedStr>,
        seat: Option<String>,
        replace: bool,
        all_or_nothing: bool,
    ) -> PyResult<Data<Vec<wire::Fault>>> {
        let texts: Vec<&str> = texts.iter().map(|text| &**text).collect();
        let like = Submission { seat, replace, all_or_nothing, ..Submission::default() };
        self.change(py, |game| game.take_texts(&texts, &like).map(Data))
    }

    fn withdraw(&self, py: Python, order: String, seat: Option<String>) -> PyResult<()> {
        let submission = Submission { withdraw: vec![order], seat, ..Submission::default() };
        self.change(py, |game| game.take_orders(&submission).map(drop))
    }

    fn judge(&self, py: Python) -> PyResult<UnreadReport> {
        self.step(py, |game| match game.advance(&Advance { force: true, ..Advance::default() }) {
            Err(error) if error.is::<NotReady>() => {
                bail!("there are no orders to judge: {error}; use `throw`")
            }
            judged => judged.map(drop),
        })
    }

    fn throw(&self, py: Python, result: Option<String>) -> PyResult<UnreadReport> {
        let advance = match result {
            Some(result) => Advance { chance: vec![result], ..Advance::default() },
            None => Advance { seeded_throws: SeededThrows::One, ..Advance::default() },
        };
        self.step(py, |game| {
            // `advance` would judge the phase first, which in Python only `judge` does.
            let status = game.status(Audience::GAME_MASTER);
            ensure!(status.submitted.is_empty(), "some orders are yet to be judged");
            ensure!(status.missing.is_empty(), "no throw or draw is due. {}", status.text.trim());
            game.advance(&advance).map(drop)
        })
    }

    fn settle_auction(&self, py: Python, sale: String) -> PyResult<UnreadReport> {
        let advance = Advance { sale: Some(sale), ..Advance::default() };
        self.step(py, |game| game.advance(&advance).map(drop))
    }

    fn undo(&self, py: Python, phase: Option<&str>) -> PyResult<()> {
        self.change(py, |game| game.undo(phase).map(drop))
    }

    fn fork(
        &self,
        py: Python,
        phase: Option<&str>,
        with_orders: bool,
        seats: Vec<String>,
        private: bool,
    ) -> PyResult<Game> {
        self.read(py, |game| {
            game.fork(phase, audience(game, seats, private)?, with_orders).map(Game::from)
        })
    }

    fn edit(&self, py: Python, changes: Vec<String>) -> PyResult<()> {
        self.change(py, |game| game.edit_position(&changes).map(drop))
    }

    fn say(&self, py: Python, sender: &str, to: Vec<String>, text: &str) -> PyResult<()> {
        self.change(py, |game| game.send_message(sender, &to, text))
    }

    fn resign(&self, py: Python, seat: &str) -> PyResult<()> {
        self.change(py, |game| game.resign_seat(seat).map(drop))
    }

    fn players(&self) -> Data<Vec<wire::Player>> {
        Data(self.snapshot().player_list(Audience::GAME_MASTER).players)
    }

    fn name_players(&self, py: Python, names: Vec<String>) -> PyResult<()> {
        self.change(py, |game| game.name_players(&names))
    }

    fn replace_player(&self, py: Python, seat: &str, name: Option<&str>) -> PyResult<()> {
        self.change(py, |game| game.hand_over(seat, name).map(drop))
    }

    fn scoring(&self) -> PyResult<Option<String>> {
        self.snapshot().scoring().map_err(exception)
    }

    fn set_scoring(&self, py: Python, system: &str) -> PyResult<()> {
        self.change(py, |game| game.set_scoring(system))
    }

    fn end(&self, py: Python, winners: Vec<String>) -> PyResult<()> {
        self.change(py, |game| game.end_by_agreement(&winners))
    }

    fn explain(
        &self,
        py: Python,
        subject: Option<&str>,
        phase: Option<&str>,
        seats: Vec<String>,
        private: bool,
    ) -> PyResult<String> {
        self.read(py, |game| game.explanation(phase, subject, audience(game, seats, private)?))
    }

    fn report(
        &self,
        py: Python,
        phase: Option<&str>,
        is_brief: bool,
        seats: Vec<String>,
        private: bool,
    ) -> PyResult<Data<wire::PhaseReport>> {
        let detail = if is_brief { Detail::Brief } else { Detail::Full };
        self.read(py, |game| {
            game.phase_report(phase, detail, audience(game, seats, private)?).map(Data)
        })
    }

    /// With `pending`, the picture shows everybody's pending orders as far as fog allows.
    fn draw(
        &self,
        py: Python,
        phase: Option<String>,
        seats: Vec<String>,
        private: bool,
        pending: bool,
        map: MapArguments,
    ) -> PyResult<Picture> {
        let subject = phase.map_or(Subject::Present, Subject::Phase);
        self.read(py, |game| {
            let audience = game.audience(&AudienceOptions { seats, private, pending })?;
            game.drawing(&subject, audience, map.file.as_deref(), &map.style()?).map(Picture)
        })
    }

    fn chart(&self, py: Python, seats: Vec<String>, private: bool) -> PyResult<Picture> {
        self.read(py, |game| game.chart(audience(game, seats, private)?).map(Picture))
    }

    /// `centres` are those of a tournament's report, whose games began here.
    fn draw_centres(
        &self,
        py: Python,
        centres: Bound<PyAny>,
        games: usize,
        map: MapArguments,
    ) -> PyResult<Picture> {
        let centres: Vec<wire::CentreShares> = depythonize(&centres)?;
        self.read(py, |game| {
            game.drawing_of_centres(&centres, games, map.file.as_deref(), &map.style()?)
                .map(Picture)
        })
    }

    fn write_handouts(
        &self,
        py: Python,
        folder: PathBuf,
        is_svg: bool,
        width: Option<u32>,
        map: MapArguments,
    ) -> PyResult<(wire::BySeat, Option<String>)> {
        self.read(py, |game| {
            let options = HandoutOptions { is_svg, width, style: map.style()?, map: map.file };
            let (handouts, warning) = game.write_handouts(&folder, &options)?;
            Ok((handouts.files, warning))
        })
    }
}

/// Which map is drawn on, and how it is shown.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct MapArguments {
    file: Option<PathBuf>,
    labels: Option<String>,
    region: Vec<String>,
}

impl MapArguments {
    fn style(&self) -> Result<MapStyle> {
        let labels = self.labels.as_deref().map(str::parse).transpose()?;
        Ok(MapStyle { labels, region: self.region.clone() })
    }
}

pub fn audience(game: &OpenGame, seats: Vec<String>, private: bool) -> Result<Audience> {
    game.audience(&AudienceOptions { seats, private, pending: false })
}

/// The report on a game's last step, for everybody. It is put in words only if it is read.
#[pyclass(frozen, module = "boardjudge._native")]
pub struct UnreadReport(Box<dyn Session>);

#[pymethods]
impl UnreadReport {
    fn read(&self, py: Python) -> PyResult<Data<wire::PhaseReport>> {
        without_gil(py, || self.0.phase_report(None, Detail::Full, Audience::EVERYBODY).map(Data))
    }
}

/// The games of a file, one after another.
#[pyclass(frozen, module = "boardjudge._native")]
pub struct Games(Mutex<Box<dyn Iterator<Item = Result<OpenGame>> + Send>>);

#[pymethods]
impl Games {
    #[new]
    fn new(py: Python, path: PathBuf) -> PyResult<Games> {
        without_gil(py, || Ok(Games(Mutex::new(REGISTRY.open_all(&path)?))))
    }

    fn next(&self, py: Python) -> PyResult<Option<Game>> {
        without_gil(py, || {
            let mut games = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            Ok(games.next().transpose()?.map(Game::from))
        })
    }
}

#[pyclass(frozen, module = "boardjudge._native")]
pub struct Picture(Drawing);

#[pymethods]
impl Picture {
    fn svg(&self) -> String {
        self.0.picture.to_svg()
    }

    fn png(&self, py: Python, width: Option<u32>) -> PyResult<(Vec<u8>, Option<String>)> {
        without_gil(py, || Ok((self.0.picture.to_png(width)?, self.0.png_warning())))
    }

    fn save(&self, py: Python, path: PathBuf, width: Option<u32>) -> PyResult<Option<String>> {
        without_gil(py, || PictureOutput::new(&path)?.write(&self.0, width))
    }
}
