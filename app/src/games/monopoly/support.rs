//! What the session needs to know of Monopoly.

use std::path::Path;

use anyhow::{Result, ensure};
use boardjudge_kernel::picture::{Draw, Picture};
use boardjudge_kernel::record::View;
use boardjudge_kernel::{Diagnostic, DiagnosticKind, EventLog};
use boardjudge_monopoly::{
    Agent, Edition, Flow, Greedy, Landings, Log, Painter, Player, Position, Question, Record,
    Runner, Search, VariantError, Verbosity,
};
use serde_json::{Map, Value, json};

use super::guide::MonopolyGuide;
use super::statistics::{self, Counter};
use super::{description, sale, timeline};
use crate::input;
use crate::session::guide::Guide;
use crate::session::timeline::{Timeline, TimelineOptions};
use crate::session::{
    AgentVersions, GameSupport, Logger, Loss, MapStyle, PlayOptions, RulesOptions, Scene,
    SettingError, VariantPicture, VariantSummary,
};

/// A game in which nobody trades can go on for ever.
const DEFAULT_TURNS: u32 = 1000;
/// How many sit at the table in a picture of an edition alone.
const PLAYERS_IN_PICTURES: usize = 4;

impl GameSupport for Edition {
    const TITLE: &str = "Monopoly";
    const INSTRUCTIONS: &str = "Each prompt shows your cash and what Enter does. Before you throw you can \
        deal, as in `buy a house on LOT`, `mortgage LOT`, `buy LOT from PLAYER for 200` or `trade LOT and 50 \
        for LOT`.";
    const AGENT_VERSIONS: AgentVersions = AgentVersions { greedy: Some(2), search: Some(2) };
    const TEMPLATE: Option<&str> = Some(include_str!("template.ron"));

    type Counter = Counter;

    fn built_ins() -> Vec<Edition> {
        Edition::built_ins().collect()
    }

    fn built_in(name: &str) -> Option<Edition> {
        Edition::built_in(name)
    }

    fn load(text: &str, path: &Path, _: bool) -> Option<Result<Edition, VariantError>> {
        Edition::is_edition_file(text).then(|| Edition::from_ron_with(text, input::beside(path)))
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
        json!(description::EditionInfo::of(self, with_board))
    }

    fn configure(self, options: &RulesOptions) -> Result<Edition> {
        ensure!(
            options.rulebook.is_none(),
            SettingError::new(|name| {
                format!(
                    "Monopoly takes no {}; for a house rule use {}",
                    name.rulebook, name.house_rules
                )
            })
        );
        options.refuse_powers(Self::TITLE)?;
        let edition = with_house_rules(self, &options.house_rules)?;
        if !options.players.is_empty() {
            return Ok(edition.with_players(options.players.iter().map(|name| name.trim()))?);
        }
        let (fewest, most) = edition.player_counts().into_inner();
        let agents = options.agents;
        let seats = options.seats.unwrap_or(agents.map_or(fewest, |agents| agents.min(most)));
        Ok(edition.with_player_count(seats).map_err(|error| {
            SettingError::new(move |name| match agents {
                Some(_) => format!("{error}; give an {} for each, or {}", name.agent, name.seats),
                None => format!("{error}; give other {}", name.seats),
            })
        })?)
    }

    fn question_json(&self, position: &Position) -> Value {
        let mut question = json!(self.question(position));
        question["text"] = self.prompt(position).into();
        question
    }

    fn events_json(&self, events: &EventLog<Edition>) -> Vec<Value> {
        let mut entries = Vec::new();
        for (position, event) in events.iter() {
            entries.push_mut(json!(event))["text"] = self.narrate(position, event).into();
        }
        entries
    }

    /// A setting is a level for all flows, or `FLOW=LEVEL`.
    fn logger(&self, settings: &[String]) -> Result<Logger<Edition>> {
        let mut level = Verbosity::Brief;
        let mut by_flow: Vec<(Flow, Verbosity)> = Vec::new();
        for setting in settings {
            match setting.split_once('=') {
                Some((flow, level)) => by_flow.push((flow.parse()?, level.parse()?)),
                None => level = setting.parse()?,
            }
        }
        let mut log = Log::new(self, level);
        for (flow, level) in by_flow {
            log = log.with(flow, level);
        }
        Ok(Box::new(move |events| {
            events.replay(&mut log);
            log.take()
        }))
    }

    fn is_throw_an_answer(&self, position: &Position) -> bool {
        self.question(position) == Question::Jail
    }

    fn settle_auction(record: &mut Record, text: &str) -> Result<()> {
        sale::settle(record, text)
    }

    fn guide(&self) -> Box<dyn Guide<Edition>> {
        Box::new(MonopolyGuide::default())
    }

    fn greedy(&self) -> Option<Box<dyn Agent<Edition> + Send>> {
        Some(Box::new(Greedy::default()))
    }

    fn search(&self, effort: Option<usize>) -> Option<Box<dyn Agent<Edition> + Send>> {
        Some(Box::new(Search::new(self, effort.unwrap_or(Search::<Edition>::PLAYOUTS))))
    }

    fn limit(
        &self,
        runner: Runner<Edition>,
        _: &Position,
        options: &PlayOptions,
    ) -> Result<Runner<Edition>> {
        options.refuse_years(Self::TITLE)?;
        Ok(runner.max_turns(options.max_turns.or(self.most_turns()).unwrap_or(DEFAULT_TURNS)))
    }

    fn downfall(&self, counter: &Counter, player: Player) -> Option<Loss> {
        counter.bankruptcy(self, player)
    }

    fn counts(&self, counter: Counter) -> Vec<u64> {
        counter.into_counts(self)
    }

    fn statistics(&self, counts: &[u64], games: u64) -> (Map<String, Value>, String) {
        statistics::summarise(self, counts, games)
    }

    fn draw_variant(
        &self,
        picture: VariantPicture,
        _: Option<&str>,
        style: &MapStyle,
    ) -> Result<Picture> {
        style.ensure_default(Self::TITLE)?;
        let (fewest, most) = self.player_counts().into_inner();
        let edition = self.with_player_count(PLAYERS_IN_PICTURES.clamp(fewest, most))?;
        let painter = Painter::new(&edition);
        Ok(match picture {
            VariantPicture::Board => painter.bare(),
            VariantPicture::Start => painter.position(&edition.start()),
            VariantPicture::Heat => painter.heat_map(&statistics::usual_landings(&edition)),
        })
    }

    fn draw(
        game: &View<Edition>,
        scene: Scene,
        _: Option<&str>,
        style: &MapStyle,
    ) -> Result<Picture> {
        style.ensure_default(Self::TITLE)?;
        let painter = Painter::new(game.rules());
        Ok(match scene {
            Scene::Steps(steps) => Edition::depict(&painter, game, steps, game.rules().players()),
            Scene::Chart => game.chart(),
            Scene::Heat => {
                let mut landings = Landings::default();
                game.replay(0..game.len(), &mut landings);
                painter.heat_map(&landings)
            }
        })
    }

    fn timeline(game: View<Edition>, _: &TimelineOptions) -> Result<Box<dyn Timeline>> {
        Ok(timeline::of_game(game))
    }

    fn timeline_of_log(text: &str) -> Option<Result<Box<dyn Timeline>>> {
        // Each line of a course's `state_history.log` is a Python tuple.
        text.trim_start().starts_with('(').then(|| timeline::of_course_history(text))
    }
}

/// Each rule is written as in a file's `rules`, or with `=` for the colon.
fn with_house_rules(edition: Edition, rules: &[String]) -> Result<Edition, SettingError> {
    if rules.is_empty() {
        return Ok(edition);
    }
    let rules: Vec<_> = rules.iter().map(|rule| rule.replacen('=', ":", 1)).collect();
    // The advice on a fault of syntax is meant for a file.
    let describe = |fault: &Diagnostic| match fault.kind {
        DiagnosticKind::Unreadable => fault.message.clone(),
        _ => format!("{}; {}", fault.message, fault.suggestion),
    };
    edition.with_rules(&rules.join(",\n")).map_err(|error| {
        let faults: Vec<_> = error.faults().map(|(_, fault)| describe(fault)).collect();
        SettingError::new(move |name| format!("in {}: {}", name.house_rules, faults.join("; ")))
    })
}
