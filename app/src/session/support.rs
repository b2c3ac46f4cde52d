//! What the app needs of a game beyond the kernel's traits.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use boardjudge_kernel::picture::Picture;
use boardjudge_kernel::record::{Audience, View};
use boardjudge_kernel::text::is_same_name;
use boardjudge_kernel::{
    Agent, EventLog, Observer, Record, Reporting, Runner, Seat, Seats, VariantError,
};
use serde_json::{Map, Value, json};

use super::agents::answer_of_search;
use super::agents::guide::{Guide, PlainGuide};
use super::timeline::{Timeline, TimelineOptions};
use super::{
    Board, Centres, Importer, Loss, MapStyle, PlayOptions, Progress, ReviewOptions, RulesOptions,
    Scene, SearchOptions, SettingError, VariantPicture, VariantSummary, wire,
};

/// Puts the events since its last call into lines for people.
pub type Logger<R> = Box<dyn FnMut(&EventLog<R>) -> String>;

/// A game as the app hosts it. Only [`built_ins`](GameSupport::built_ins) is required. Every other
/// method has a default that is plain, or that says that the game lacks the feature.
pub trait GameSupport:
    Reporting<
        State: Send + Sync,
        Phase: Send + Sync,
        Order: Send + Sync,
        Refusal: Send + Sync,
        Chance: Send + Sync,
        Event: Send + Sync,
        Buffers: Send + Sync,
    > + Send
    + Sync
    + 'static
{
    /// The game's name in sentences.
    const TITLE: &str = Self::GAME;
    /// What a runner's turn is called.
    const TURN: &str = "turn";
    /// Whether the game has dice or cards.
    const HAS_CHANCE: bool = true;
    /// How a person at the terminal gives an answer.
    const INSTRUCTIONS: &str = "Type an order, or just Enter for the default.";
    /// Whether that answer runs on to an empty line.
    const ANSWERS_IN_LINES: bool = false;
    /// The file that `variant new` writes, with `"NAME"` for the variant's name.
    const TEMPLATE: Option<&str> = None;
    /// What opens other judges' records of this game.
    const IMPORTER: Option<&dyn Importer> = None;
    /// The scoring system of standings for which none is named, in a game that has any.
    const USUAL_SCORING: Option<&str> = None;

    /// The versions of the built-in agents.
    const AGENT_VERSIONS: AgentVersions = AgentVersions { greedy: None, search: None };

    /// The short names of the special rules by which variants can be filtered.
    const FEATURES: &[&str] = &[];

    /// Watches a game of a tournament, for the game's own [statistics](GameSupport::statistics).
    type Counter: Observer<Self> + Default;

    /// The variants that need no file.
    fn built_ins() -> Vec<Self>;

    /// The built-in variant with this name.
    fn built_in(name: &str) -> Option<Self> {
        Self::built_ins().into_iter().find(|variant| is_same_name(variant.variant_name(), name))
    }

    /// Each built-in variant's name, followed by its aliases.
    fn built_in_names() -> Vec<Vec<String>> {
        Self::built_ins().iter().map(|variant| variant.variant_summary().names).collect()
    }

    /// Whether this name means a built-in variant even if a user's file or variant is so called.
    fn is_reserved_name(name: &str) -> bool {
        Self::built_in(name).is_some()
    }

    /// What to use in place of a variant that is known elsewhere by this name.
    fn substitute_for(_name: &str) -> Option<SettingError> {
        None
    }

    /// The variant in the file at `path`, or `None` if the text is another game's. With `is_thorough`
    /// it looks also for faults that do not stop play.
    fn load(_text: &str, _path: &Path, _is_thorough: bool) -> Option<Result<Self, VariantError>> {
        None
    }

    /// What may be a mistake in that file, but may also be meant.
    fn warnings(_text: &str, _path: &Path) -> Option<VariantError> {
        None
    }

    /// The text of a variant file that is made from another program's.
    fn import_variant(_path: &Path) -> Option<Result<String>> {
        None
    }

    /// The variant in one line.
    fn headline(&self) -> String {
        format!("{}: {} players", self.variant_name(), self.seats().len())
    }

    /// The variant as a row of a list.
    fn variant_summary(&self) -> VariantSummary {
        let players = self.seats().len();
        let names = vec![self.variant_name().to_owned()];
        VariantSummary { names, players: (players, players), ..VariantSummary::default() }
    }

    /// The variant in full, as `variant show` prints it.
    fn description(&self) -> String {
        format!("{}\n\n{}", self.headline(), self.summary(&self.start()))
    }

    /// The variant as JSON, in short or with its whole board.
    fn variant_json(&self, _with_board: bool) -> Value {
        json!({ "name": self.variant_name(), "game": Self::GAME })
    }

    /// The name of the rulebook, in a game that has several.
    fn rulebook_name(&self) -> Option<String> {
        None
    }

    /// The same variant with these players and rules. In a game with roles, the players' names are
    /// the record's concern.
    fn configure(self, options: &RulesOptions) -> Result<Self> {
        let RulesOptions { rulebook, seats, players, house_rules, agents: _, powers: _ } = options;
        options.refuse_powers(Self::TITLE)?;
        let has_no_players = players.is_empty() || Self::HAS_ROLES;
        let is_plain =
            rulebook.is_none() && seats.is_none() && has_no_players && house_rules.is_empty();
        ensure!(is_plain, "{} has no choice of rules or players", self.variant_name());
        Ok(self)
    }

    /// The position before a step, as the keys of `show --json`.
    fn position_json(record: &Record<Self>, step: usize) -> Value {
        let rules = record.rules();
        let state = record.state_at(step);
        json!({
            "variant": rules.variant_name(),
            "position": rules.write_state(state),
            "question": rules.question_json(state),
        })
    }

    /// What is asked: a `kind`, its particulars, and a `text`.
    fn question_json(&self, state: &Self::State) -> Value {
        let mut question = json!({ "kind": "orders", "text": self.prompt(state) });
        if let Some(notation) = self.own_notation() {
            question["notation"] = notation.into();
        }
        question
    }

    /// In sentences: what a player must know to read and write this variant's orders, beyond the usual.
    fn own_notation(&self) -> Option<String> {
        None
    }

    /// Events for programs, each with a `kind` and a `text`.
    fn events_json(&self, events: &EventLog<Self>) -> Vec<Value> {
        events
            .events()
            .map(|event| json!({ "kind": "event", "text": format!("{event:?}") }))
            .collect()
    }

    /// The ruling on each order of a step, in a game that has rulings.
    fn rulings_json(_record: &Record<Self>, _step: usize) -> Vec<Value> {
        Vec::new()
    }

    /// Events for people. Each setting is a level, such as `brief`, or whatever else the game takes.
    fn logger(&self, _settings: &[String]) -> Result<Logger<Self>> {
        Ok(Box::new(|events| events.events().map(|event| format!("{event:?}\n")).collect()))
    }

    /// Whether throwing the dice is itself the default answer to what is asked.
    fn is_throw_an_answer(&self, _state: &Self::State) -> bool {
        false
    }

    /// Ends an auction with a sale such as `Ann 120`.
    fn settle_auction(_record: &mut Record<Self>, _sale: &str) -> Result<()> {
        bail!("{} has no auctions", Self::TITLE)
    }

    /// Each seat's points under these systems, or with none named under all that the game has.
    fn points(_record: &Record<Self>, systems: &[String]) -> Result<Vec<(String, Vec<f64>)>> {
        ensure!(systems.is_empty(), "{} has no scoring systems, only {}", Self::TITLE, Self::SCORE);
        Ok(Vec::new())
    }

    /// The standard spelling of a scoring system's name.
    fn scoring_system(_name: &str) -> Result<String> {
        bail!("{} has no scoring systems, only {}", Self::TITLE, Self::SCORE)
    }

    /// Whether the points under a system depend on the course of a game, and not only on its last state.
    fn scores_by_past(_system: &str) -> bool {
        false
    }

    /// The places that seats can own, for a tournament whose games begin in `start`.
    fn centres(&self, _start: &Self::State) -> Centres {
        Centres::default()
    }

    /// Who owns each of the [`centres`](GameSupport::centres).
    fn owners(&self, _state: &Self::State) -> Vec<Option<Seat>> {
        Vec::new()
    }

    /// Whether a text has the header of a table of results.
    fn has_table_header(&self, _text: &str) -> bool {
        false
    }

    /// The boards in a table of results, with their points under this system or the usual one.
    fn boards_in_table(&self, _text: &str, _system: Option<&str>) -> Result<Vec<Board>> {
        bail!("{} has no tables of results; give its game files", Self::TITLE)
    }

    /// The game as another judge saves one.
    fn saved_game(_record: &Record<Self>, _audience: Audience) -> Result<Value> {
        bail!("no other judge has saved games of {}", Self::TITLE)
    }

    /// The agent `greedy`.
    fn greedy(&self) -> Option<Box<dyn Agent<Self> + Send>> {
        None
    }

    /// The agent `search`, with this effort or its usual one.
    fn search(&self, _effort: Option<usize>) -> Option<Box<dyn Agent<Self> + Send>> {
        None
    }

    /// What a search with these options would order for a seat.
    fn choose(
        &self,
        _state: &Self::State,
        _seat: Seat,
        _options: SearchOptions,
    ) -> Result<Vec<Self::Order>> {
        bail!("the search of {} takes no valuation", Self::TITLE)
    }

    /// What leads a person through a game at the terminal.
    fn guide(&self) -> Box<dyn Guide<Self>> {
        Box::new(PlainGuide)
    }

    /// Advice in words, for the person who is to answer for a seat.
    fn hint(&self, state: &Self::State, seat: Seat, options: SearchOptions) -> Result<String> {
        answer_of_search(self, state, seat, &options)
    }

    /// The prospects and the plans of some seats, with so many plans of each in the text.
    fn analyse(
        &self,
        _state: &Self::State,
        _seats: Seats,
        _plans: Option<usize>,
        _options: SearchOptions,
    ) -> Result<wire::Analysis> {
        bail!(
            "{} has no analysis; in `boardjudge play`, `hint` tells what `search` would do",
            Self::TITLE
        )
    }

    /// The costliest decisions of some seats.
    fn review(
        _game: &View<Self>,
        _seats: Seats,
        _options: &ReviewOptions,
        _progress: Progress,
    ) -> Result<wire::Review> {
        bail!(
            "{} has no review; in `boardjudge play`, `hint` tells what `search` would do",
            Self::TITLE
        )
    }

    /// Sets a runner's limits, for games that begin in `start`.
    fn limit(
        &self,
        runner: Runner<Self>,
        _start: &Self::State,
        options: &PlayOptions,
    ) -> Result<Runner<Self>> {
        options.refuse_years(Self::TITLE)?;
        Ok(runner.max_turns(options.max_turns.unwrap_or(u32::MAX)))
    }

    /// What has put a seat out of a game that a counter has watched, if there is more to say than that it is out.
    fn downfall(&self, _counter: &Self::Counter, _seat: Seat) -> Option<Loss> {
        None
    }

    /// What a counter has seen, as numbers that can be added up over games.
    fn counts(&self, _counter: Self::Counter) -> Vec<u64> {
        Vec::new()
    }

    /// From the sums of the [`counts`](GameSupport::counts): keys for the standings' JSON, and lines
    /// for their text.
    fn statistics(&self, _counts: &[u64], _games: u64) -> (Map<String, Value>, String) {
        (Map::new(), String::new())
    }

    /// The SVG of the designer's map: `map`, or the one that the variant holds, or else the one that it
    /// names, beside `origin`.
    fn read_map(&self, map: Option<&Path>, _origin: &Path) -> Result<Option<String>> {
        ensure!(
            map.is_none(),
            SettingError::new(|name| format!("{} takes no {}", Self::TITLE, name.map))
        );
        Ok(None)
    }

    /// All that is wrong with that map.
    fn check_map(&self, map: Option<&Path>, origin: &Path) -> Result<Vec<wire::FileFault>> {
        self.read_map(map, origin).map(|_| Vec::new())
    }

    /// How well the map shows the board, if it has been drawn on the Earth for this variant and is not built in.
    fn survey_new_map(&self) -> Result<Option<wire::MapSurvey>> {
        Ok(None)
    }

    /// A picture of the variant alone.
    fn draw_variant(
        &self,
        _picture: VariantPicture,
        _map: Option<&str>,
        _style: &MapStyle,
    ) -> Result<Picture> {
        bail!("{} has no pictures", Self::TITLE)
    }

    /// A picture of a game.
    fn draw(
        _game: &View<Self>,
        _scene: Scene,
        _map: Option<&str>,
        _style: &MapStyle,
    ) -> Result<Picture> {
        bail!("{} has no pictures", Self::TITLE)
    }

    /// A map of who owns the centres at the end of this many games.
    fn draw_centres(
        &self,
        _centres: &[wire::CentreShares],
        _games: usize,
        _map: Option<&str>,
        _style: &MapStyle,
    ) -> Result<Picture> {
        bail!("{} has no centres, and so its tournaments have no picture", Self::TITLE)
    }

    /// A game for the viewer.
    fn timeline(_game: View<Self>, _options: &TimelineOptions) -> Result<Box<dyn Timeline>> {
        bail!("{} has no pictures", Self::TITLE)
    }

    /// Another program's log for the viewer, or `None` if the text is no such log.
    fn timeline_of_log(_text: &str) -> Option<Result<Box<dyn Timeline>>> {
        None
    }

    /// The end of the viewer's address that opens this variant on the analysis board.
    fn analysis_link(&self) -> Result<String> {
        bail!("{} has no analysis board; give a game file", Self::TITLE)
    }
}

/// Raise a number whenever its agent comes to play differently, so that a tournament's folder can tell
/// the games of two versions apart. The first version has no number.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it")]
pub struct AgentVersions {
    pub greedy: Option<u32>,
    pub search: Option<u32>,
}
