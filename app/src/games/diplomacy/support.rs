//! What the session needs to know of Diplomacy.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, bail, ensure};
use boardjudge_diplomacy::formats::{import_map, to_saved_game};
use boardjudge_diplomacy::{
    Agent, Answer, Greedy, Order, Phase, Position, Power, Record, Report, Runner, Scoring, Search,
    Seats, UnitKind, Variant, VariantError,
};
use boardjudge_kernel::EventLog;
use boardjudge_kernel::picture::{Draw, Picture};
use boardjudge_kernel::record::{Audience, View};
use boardjudge_kernel::text::is_same_name;
use serde_json::{Value, json};

use super::guide::DiplomacyGuide;
use super::{
    advice, analysis, centres, description, events, importer, maps, parse_rulebook, results,
    timeline, under_rulebook,
};
use crate::input;
use crate::session::guide::Guide;
use crate::session::timeline::{Timeline, TimelineOptions};
use crate::session::{
    AgentVersions, Board, Centres, GameSupport, Importer, Logger, MapStyle, PlayOptions, Progress,
    ReviewOptions, RulesOptions, Scene, SearchOptions, SettingError, VariantPicture,
    VariantSummary, wire,
};

const DEFAULT_YEARS: u32 = 100;
const NO_HEAT_MAP: &str = "Diplomacy has no dice, and so no heat map";

const TRANSFORMS: &str = "T stands for transform: with A X T F X or F X T A X, the unit in X holds, and \
    becomes the other kind unless another power attacks it.";

impl GameSupport for Variant {
    const TITLE: &str = "Diplomacy";
    const TURN: &str = "phase";
    const HAS_CHANCE: bool = false;
    const INSTRUCTIONS: &str = "Type orders, such as `A Par - Bur`, and then an empty line. A unit's \
        later order replaces its earlier one.";
    const ANSWERS_IN_LINES: bool = true;
    const TEMPLATE: Option<&str> = Some(include_str!("template.ron"));
    const IMPORTER: Option<&dyn Importer> = Some(&importer::SavedGames);
    const USUAL_SCORING: Option<&str> = Some("sum-of-squares");
    const AGENT_VERSIONS: AgentVersions = AgentVersions { greedy: None, search: Some(2) };
    const FEATURES: &[&str] = Variant::FEATURES;

    type Counter = ();

    fn built_ins() -> Vec<Variant> {
        load_built_ins_on_all_cores();
        Variant::built_ins().collect()
    }

    fn built_in(name: &str) -> Option<Variant> {
        Variant::built_in(name)
    }

    fn built_in_names() -> Vec<Vec<String>> {
        Variant::built_in_names().map(|names| names.into_iter().map(Into::into).collect()).collect()
    }

    fn is_reserved_name(name: &str) -> bool {
        Variant::is_reserved_name(name)
    }

    fn substitute_for(name: &str) -> Option<SettingError> {
        let is_choice_of_powers =
            ["ClassicVS", "vdip-ClassicVS"].iter().any(|it| is_same_name(it, name));
        is_choice_of_powers.then(|| {
            SettingError::new(|name| {
                format!(
                    "ClassicVS is Classical among some of its powers; give {} classical, and choose \
                     them with {}",
                    name.variant, name.powers
                )
            })
        })
    }

    fn warnings(text: &str, path: &Path) -> Option<VariantError> {
        Variant::warnings_in_ron(text, input::beside(path))
    }

    fn load(text: &str, path: &Path, is_thorough: bool) -> Option<Result<Variant, VariantError>> {
        let read = input::beside(path);
        Some(if is_thorough {
            Variant::check_ron(text, read)
        } else {
            Variant::from_ron_with(text, read)
        })
    }

    fn import_variant(path: &Path) -> Option<Result<String>> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        Some(import_map(&name, &file, input::beside(path)).map_err(Into::into))
    }

    fn headline(&self) -> String {
        description::headline(self)
    }

    fn variant_summary(&self) -> VariantSummary {
        description::summary(self)
    }

    fn description(&self) -> String {
        description::text(self)
    }

    fn variant_json(&self, with_board: bool) -> Value {
        json!(description::VariantInfo::of(self, with_board))
    }

    fn rulebook_name(&self) -> Option<String> {
        Some(self.rulebook().to_string())
    }

    fn configure(self, options: &RulesOptions) -> Result<Variant> {
        let variant = if options.powers.is_empty() {
            self.with_all_powers()
        } else {
            self.with_powers(&options.powers)?
        };
        let powers = variant.players().len();
        if options.seats.is_some_and(|seats| seats != powers) {
            bail!(SettingError::new(move |name| {
                format!(
                    "{} has {powers} powers, so {} can only be {powers}; to leave some out, use {}",
                    variant.name(),
                    name.seats,
                    name.powers
                )
            }));
        }
        ensure!(
            options.house_rules.is_empty(),
            SettingError::new(|name| {
                format!(
                    "Diplomacy takes no {}; use {}, or `rules` in a variant file",
                    name.house_rules, name.rulebook
                )
            })
        );
        Ok(under_rulebook(variant, parse_rulebook(options.rulebook.as_deref())?))
    }

    /// An answer of `adjudicate`, with the results of the phase that led to it.
    fn position_json(record: &Record, step: usize) -> Value {
        let mut answer = Answer::of(record.rules(), record.state_at(step));
        if let Some(report) = step.checked_sub(1).and_then(|last| Report::of(record, last)) {
            answer.results = report.rulings().to_vec();
        }
        json!(answer)
    }

    fn events_json(&self, events: &EventLog<Variant>) -> Vec<Value> {
        events::to_json(self, events)
    }

    fn rulings_json(record: &Record, step: usize) -> Vec<Value> {
        let Some(report) = Report::of(record, step) else { return Vec::new() };
        report.rulings().iter().map(|ruling| json!(ruling)).collect()
    }

    fn logger(&self, settings: &[String]) -> Result<Logger<Variant>> {
        events::logger(self, settings)
    }

    fn points(record: &Record, names: &[String]) -> Result<Vec<(String, Vec<f64>)>> {
        let mut systems =
            names.iter().map(|name| name.parse()).collect::<Result<Vec<Scoring>, _>>()?;
        if systems.is_empty() {
            systems.extend(Scoring::all());
        }
        let points =
            |system: Scoring| system.points(record).into_iter().map(|(_, points)| points).collect();
        Ok(systems.into_iter().map(|system| (system.to_string(), points(system))).collect())
    }

    fn scoring_system(name: &str) -> Result<String> {
        Ok(name.parse::<Scoring>()?.to_string())
    }

    fn scores_by_past(system: &str) -> bool {
        system.parse().is_ok_and(Scoring::ranks_the_eliminated)
    }

    fn centres(&self, start: &Position) -> Centres {
        centres::list(self, start)
    }

    fn owners(&self, position: &Position) -> Vec<Option<Power>> {
        centres::owners(self, position)
    }

    fn has_table_header(&self, text: &str) -> bool {
        results::has_header(self, text)
    }

    fn boards_in_table(&self, text: &str, system: Option<&str>) -> Result<Vec<Board>> {
        results::boards(self, text, system.or(Self::USUAL_SCORING).unwrap_or_default().parse()?)
    }

    fn saved_game(record: &Record, audience: Audience) -> Result<Value> {
        Ok(to_saved_game(record, audience))
    }

    fn guide(&self) -> Box<dyn Guide<Variant>> {
        Box::new(DiplomacyGuide)
    }

    fn greedy(&self) -> Option<Box<dyn Agent<Variant> + Send>> {
        Some(Box::new(Greedy::default()))
    }

    fn search(&self, effort: Option<usize>) -> Option<Box<dyn Agent<Variant> + Send>> {
        Some(Box::new(Search::new(self, effort.unwrap_or(Search::EFFORT))))
    }

    fn choose(
        &self,
        position: &Position,
        power: Power,
        options: SearchOptions,
    ) -> Result<Vec<Order>> {
        advice::choose(self, position, power, options)
    }

    fn hint(&self, position: &Position, power: Power, options: SearchOptions) -> Result<String> {
        advice::hint(self, position, power, options)
    }

    fn analyse(
        &self,
        position: &Position,
        powers: Seats,
        plans: Option<usize>,
        options: SearchOptions,
    ) -> Result<wire::Analysis> {
        advice::analyse(self, position, powers, plans, options)
    }

    fn review(
        game: &View<Variant>,
        powers: Seats,
        options: &ReviewOptions,
        progress: Progress,
    ) -> Result<wire::Review> {
        advice::review(game, powers, options, progress)
    }

    fn limit(
        &self,
        runner: Runner<Variant>,
        start: &Position,
        options: &PlayOptions,
    ) -> Result<Runner<Variant>> {
        let runner = runner.max_turns(options.max_turns.unwrap_or(u32::MAX));
        Ok(match (options.max_years, options.max_turns) {
            (Some(years), _) => runner.until(years_after(self, start.phase(), years)),
            (None, None) => runner.until(years_after(self, start.phase(), DEFAULT_YEARS)),
            (None, Some(_)) => runner,
        })
    }

    fn read_map(&self, map: Option<&Path>, origin: &Path) -> Result<Option<String>> {
        maps::read(self, map, origin)
    }

    fn check_map(&self, map: Option<&Path>, origin: &Path) -> Result<Vec<wire::FileFault>> {
        maps::check(self, map, origin)
    }

    fn survey_new_map(&self) -> Result<Option<wire::MapSurvey>> {
        maps::survey(self)
    }

    fn draw_variant(
        &self,
        picture: VariantPicture,
        map: Option<&str>,
        style: &MapStyle,
    ) -> Result<Picture> {
        match picture {
            VariantPicture::Board => Ok(maps::styled(self, map, style)?.bare()),
            VariantPicture::Start => Ok(maps::styled(self, map, style)?.position(self.start())),
            VariantPicture::Heat => bail!(NO_HEAT_MAP),
        }
    }

    fn draw(
        game: &View<Variant>,
        scene: Scene,
        map: Option<&str>,
        style: &MapStyle,
    ) -> Result<Picture> {
        let variant = game.rules();
        match scene {
            Scene::Steps(steps) => Ok(Variant::depict(
                &maps::styled(variant, map, style)?,
                game,
                steps,
                variant.players(),
            )),
            Scene::Chart => Ok(game.chart()),
            Scene::Heat => bail!(NO_HEAT_MAP),
        }
    }

    fn draw_centres(
        &self,
        centres: &[wire::CentreShares],
        games: usize,
        map: Option<&str>,
        style: &MapStyle,
    ) -> Result<Picture> {
        Ok(centres::draw(&maps::styled(self, map, style)?, centres, games))
    }

    fn timeline(game: View<Variant>, options: &TimelineOptions) -> Result<Box<dyn Timeline>> {
        Ok(Box::new(timeline::Phases::new(game, options)?))
    }

    fn own_notation(&self) -> Option<String> {
        let mut sentences = Vec::new();
        for (letter, kind) in [('A', UnitKind::Army), ('F', UnitKind::Fleet)] {
            let name = self.unit_name(kind);
            if name != kind.to_string() {
                sentences
                    .push(format!("{letter} stands for {name}, which is this variant's {kind}."));
            }
        }
        if self.has_transforms() {
            sentences.push(TRANSFORMS.to_owned());
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    fn analysis_link(&self) -> Result<String> {
        Ok(analysis::link(self))
    }
}

/// Each variant stays loaded, so that listing them is then quick. The threads are not rayon's, whose
/// pool would outlive the call and break in a Python process that forks.
fn load_built_ins_on_all_cores() {
    const MOST_THREADS: usize = 8;
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    let names: Vec<_> = Variant::built_in_names().collect();
    if NEXT.load(Ordering::Relaxed) >= names.len() {
        return;
    }
    let load = || {
        while let Some(names) = names.get(NEXT.fetch_add(1, Ordering::Relaxed)) {
            Variant::built_in(names[0]);
        }
    };
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    thread::scope(|scope| {
        for _ in 1..cores.min(MOST_THREADS) {
            // If no thread can be started, this one does all the work.
            _ = thread::Builder::new().spawn_scoped(scope, load);
        }
        load();
    });
}

/// The first phase of the game year that comes this many after `phase`'s. A calendar may step by
/// several years at once, and that counts as one.
fn years_after(variant: &Variant, mut phase: Phase, years: u32) -> Phase {
    /// More than any year has. At the end of the calendar, the year does not change.
    const MOST_PHASES_IN_A_YEAR: usize = 16;
    for _ in 0..years {
        let later = std::iter::successors(Some(phase), |&phase| Some(variant.phase_after(phase)));
        match later.take(MOST_PHASES_IN_A_YEAR).find(|later| later.year() > phase.year()) {
            Some(new_year) => phase = new_year,
            None => break,
        }
    }
    phase
}
