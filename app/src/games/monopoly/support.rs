//! Monopoly at the command line.

use std::cmp::Reverse;

use anyhow::{Result, anyhow, ensure};
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Observer, Runner};
use boardjudge_monopoly::{Edition, Event, Landings, Log, Position, Question, Record, Verbosity};
use serde_json::{Value, json};

use super::{Hosted, LogSetting, Narrator, Statistics};
use crate::cli::{RulesArgs, TableArgs};
use crate::game_file::AnyRecord;

/// A game in which nobody trades can go on for ever.
const DEFAULT_TURNS: u32 = 1000;

impl Hosted for Edition {
    const TURN: &str = "turn";
    const INSTRUCTIONS: &str = "Type an order, or just Enter for the default. You can also deal, as in \
        `build 2 Baltic`, `mortgage Short Line` or `offer P2 Baltic, 50 for Boardwalk`.";
    const ANSWERS_IN_LINES: bool = false;

    type Chronicle = Chronicle;
    type Log = Log;
    type Statistics = Counts;

    fn configure(mut self, args: &RulesArgs, wanted: Option<usize>) -> Result<Edition> {
        ensure!(
            args.rules.is_none(),
            "--rules names a Diplomacy rulebook; for a house rule use --option"
        );
        self = house_rules(self, &args.option).map_err(|error| anyhow!("in --option: {error}"))?;
        if !args.players.is_empty() {
            return Ok(self.with_players(args.players.iter().map(|name| name.trim()))?);
        }
        let counts = self.player_counts();
        let seats = args
            .seats
            .unwrap_or(wanted.map_or(*counts.start(), |wanted| wanted.min(*counts.end())));
        self.with_player_count(seats).map_err(|error| {
            anyhow!(
                "{error}; give {}--seats",
                if wanted.is_some() { "an --agent for each, or " } else { "other " }
            )
        })
    }

    fn limit(&self, runner: Runner<Self>, _: &Position, args: &TableArgs) -> Result<Runner<Self>> {
        ensure!(args.max_years.is_none(), "--max-years is for Diplomacy; use --max-turns");
        Ok(runner.max_turns(args.max_turns.or(self.turn_limit()).unwrap_or(DEFAULT_TURNS)))
    }

    fn erase(record: Record) -> AnyRecord {
        AnyRecord::Monopoly(record.into())
    }

    fn chronicle(&self) -> Chronicle {
        Chronicle { edition: self.clone(), entries: Vec::new() }
    }

    fn log(&self, settings: &[LogSetting]) -> Result<Log> {
        let all = settings
            .iter()
            .rfind(|setting| setting.flow.is_none())
            .map_or(Verbosity::Brief, |setting| setting.verbosity);
        let flows = settings.iter().filter_map(|setting| Some((setting.flow?, setting.verbosity)));
        Ok(flows.fold(Log::new(self, all), |log, (flow, verbosity)| log.with(flow, verbosity)))
    }

    fn details(&self) -> Value {
        crate::variant_command::monopoly::details(self)
    }

    fn position(record: &Record, step: usize) -> Value {
        let (edition, position) = (record.rules(), record.state_at(step));
        json!({ "variant": edition.name(), "position": edition.setup(position), "question": Hosted::question(edition, position) })
    }

    fn dice_answer(&self, position: &Position) -> bool {
        Edition::question(self, position) == Question::Jail
    }

    fn question(&self, position: &Position) -> Value {
        let mut question = json!(Edition::question(self, position));
        question["text"] = self.prompt(position).into();
        question
    }
}

/// The edition with these options, each written as in a file's `rules`.
pub(crate) fn house_rules(edition: Edition, options: &[String]) -> Result<Edition> {
    if options.is_empty() {
        return Ok(edition);
    }
    let rules: Vec<_> = options.iter().map(|rule| rule.replacen('=', ":", 1)).collect();
    // The advice on a fault of syntax is meant for a file.
    let describe = |fault: &Diagnostic| match fault.kind {
        DiagnosticKind::Unreadable => fault.message.clone(),
        _ => format!("{}; {}", fault.message, fault.suggestion),
    };
    edition.with_rules(&rules.join(",\n")).map_err(|error| {
        anyhow!(Vec::from_iter(error.faults().map(|(_, fault)| describe(fault))).join("; "))
    })
}

pub(crate) struct Chronicle {
    edition: Edition,
    entries: Vec<Value>,
}

impl Observer<Edition> for Chronicle {
    fn observe(&mut self, position: &Position, event: Event) {
        let mut entry = json!(event);
        entry["text"] = self.edition.narrate(position, &event).into();
        self.entries.push(entry);
    }
}

impl Narrator<Edition> for Chronicle {
    type Output = Vec<Value>;

    fn take(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.entries)
    }
}

impl Narrator<Edition> for Log {
    type Output = String;

    fn take(&mut self) -> String {
        Log::take(self)
    }
}

/// Where throws end, and how much is built and traded.
#[derive(Default)]
pub(crate) struct Counts {
    landings: Landings,
    builds: u64,
    trades: u64,
}

impl Observer<Edition> for Counts {
    #[inline(always)]
    fn observe(&mut self, position: &Position, event: Event) {
        self.landings.observe(position, event);
        match event {
            Event::Built { levels, .. } => self.builds += u64::from(levels),
            Event::Traded { .. } => self.trades += 1,
            _ => {}
        }
    }
}

impl Counts {
    /// Each square, and then the jail itself, with its percentage of the throws.
    fn landings<'a>(&self, edition: &'a Edition) -> Vec<(Option<usize>, &'a str, u64, f64)> {
        let throws = self.landings.throws().max(1) as f64;
        let places = edition
            .squares()
            .map(|square| {
                (Some(square.index()), edition.square_name(square), self.landings.on(square))
            })
            .chain([(None, "in jail", self.landings.in_jail())]);
        let row = |(square, name, count)| (square, name, count, 100.0 * count as f64 / throws);
        places.map(row).collect()
    }
}

impl Statistics<Edition> for Counts {
    fn add(&mut self, game: Counts) {
        self.landings += &game.landings;
        self.builds += game.builds;
        self.trades += game.trades;
    }

    fn to_json(&self, edition: &Edition, games: u64, json: &mut Value) {
        let row = |(square, name, throws, percent)| json!({ "square": square, "name": name, "throws": throws, "percent": percent });
        json["landings"] = self.landings(edition).into_iter().map(row).collect();
        json["mean_builds"] = (self.builds as f64 / games as f64).into();
        json["mean_trades"] = (self.trades as f64 / games as f64).into();
    }

    fn to_text(&self, edition: &Edition, games: u64) -> String {
        let [builds, trades] = [self.builds, self.trades].map(|count| count as f64 / games as f64);
        let mut landings = self.landings(edition);
        landings.sort_by_key(|&(_, _, throws, _)| Reverse(throws));
        let most: Vec<_> = landings
            .iter()
            .take(6)
            .map(|(_, name, _, percent)| format!("{name} {percent:.2}%"))
            .collect();
        format!(
            "A game has {builds:.1} builds and {trades:.1} trades on average.\nMost throws end: {}. (--json has every square.)\n",
            most.join(", ")
        )
    }
}
