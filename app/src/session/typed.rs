//! The one implementation of [`Session`]. It turns names into types and passes the work on.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use boardjudge_kernel::picture::Picture;
use boardjudge_kernel::record::{Audience, Changes, Correction, RecordError, SubmitOptions};
use boardjudge_kernel::text::{counted, excerpt};
use boardjudge_kernel::{Record, Seat, Seats};
use serde_json::{Map, Value, json};

use super::fog::from_view;
use super::orders::{find_seat, find_seats};
use super::timeline::{Timeline, TimelineOptions};
use super::*;

impl<R: GameSupport> Session for Record<R> {
    fn info(&self) -> wire::GameInfo {
        let rules = self.rules();
        wire::GameInfo {
            game: R::GAME,
            title: R::TITLE,
            variant: rules.variant_name().to_owned(),
            rulebook: rules.rulebook_name(),
            options: json!(rules.store().1),
            seats: rules.seats(),
            seat_names: self.seat_names(),
            score: R::SCORE,
            period: R::PERIOD,
            turn: R::TURN,
            has_chance: R::HAS_CHANCE,
            has_fog: rules.has_fog(),
        }
    }

    fn copy(&self) -> Box<dyn Session> {
        Box::new(self.clone())
    }

    fn copy_for_reports(&self) -> Box<dyn Session> {
        Box::new(self.copy_of_steps())
    }

    fn to_json(&self) -> String {
        Record::to_json(self)
    }

    fn seat(&self, name: &str) -> Result<Seat> {
        find_seat(self.rules(), name)
    }

    fn audience(&self, options: &AudienceOptions) -> Result<Audience> {
        let seats = find_seats(self.rules(), &options.seats)?;
        let audience =
            if options.private && seats.is_empty() { Audience::GAME_MASTER } else { seats.into() };
        Ok(if options.pending { audience.with_pending_orders() } else { audience })
    }

    fn configured(&self, options: &RulesOptions) -> Result<Box<dyn Session>> {
        let mut game = Record::new(&self.rules().clone().configure(options)?);
        if R::HAS_ROLES {
            players::name_players(&mut game, &options.players)?;
        }
        Ok(Box::new(game))
    }

    fn variant_texts(&self) -> &[String] {
        self.rules().store().0
    }

    fn variant_headline(&self) -> String {
        self.rules().headline()
    }

    fn variant_summary(&self) -> VariantSummary {
        self.rules().variant_summary()
    }

    fn describe_variant(&self) -> String {
        self.rules().description()
    }

    fn variant_json(&self, with_board: bool) -> Value {
        self.rules().variant_json(with_board)
    }

    fn status(&self, audience: Audience) -> wire::Status {
        overview::status(self, audience)
    }

    fn seat_names(&self) -> Vec<String> {
        overview::names(self.rules(), self.rules().seats())
    }

    fn present_phase(&self) -> String {
        self.phase_at(self.len())
    }

    fn ending(&self) -> Option<wire::End> {
        overview::ending(self)
    }

    fn overview(&self, options: &OverviewOptions) -> Result<wire::Overview> {
        overview::overview(&self.view(options.audience), options)
    }

    fn position(&self, phase: Option<&str>, audience: Audience) -> Result<Value> {
        let step = revision::start_of(self, phase)?.unwrap_or(self.len());
        Ok(json!(self.rules().write_state(&fog::state_at(self, step, audience))))
    }

    fn summary(&self, audience: Audience) -> String {
        self.rules().summary(&fog::state_at(self, self.len(), audience))
    }

    fn question(&self) -> Value {
        self.rules().question_json(self.state())
    }

    fn legal_orders(&self, seat: Option<&str>) -> Result<BTreeMap<String, Vec<String>>> {
        let seats = match seat {
            Some(name) => self.seat(name)?.into(),
            None => self.rules().seats(),
        };
        let seats = if self.end().is_some() { Seats::NONE } else { seats };
        Ok(orders::legal_orders(self.rules(), self.state(), seats).into_iter().collect())
    }

    fn suggestion(&self, seat: &str, agent: &Entrant, seed: u64) -> Result<Vec<String>> {
        agents::suggestion(self, self.seat(seat)?, agent, seed)
    }

    fn pending_orders(&self) -> BTreeMap<String, Vec<String>> {
        orders::pending_orders(self, self.submitted())
    }

    fn recollect(&self, seat: &str) -> Result<Recollection> {
        Ok(agents::recollect(self, self.seat(seat)?))
    }

    fn past(&self) -> wire::Past {
        overview::past(self)
    }

    fn phase_report(
        &self,
        phase: Option<&str>,
        detail: Detail,
        audience: Audience,
    ) -> Result<wire::PhaseReport> {
        let mut report =
            from_view(self, audience, |game| overview::phase_report(game, phase, detail))?;
        report.text = fog::with_hint(report.text, self, audience);
        Ok(report)
    }

    fn handout(&self, audience: Audience) -> Result<String> {
        handouts::text(&self.view(audience))
    }

    fn explanation(
        &self,
        phase: Option<&str>,
        subject: Option<&str>,
        audience: Audience,
    ) -> Result<String> {
        match self.view(audience).explain(phase, subject) {
            Err(RecordError::NothingToExplain { .. }) if self.is_fogged_for(audience) => {
                let text = "Fog of war: nothing of that has been in sight.\n";
                Ok(fog::with_hint(text.to_owned(), self, audience))
            }
            explanation => Ok(explanation?),
        }
    }

    fn changes_with(
        &self,
        phase: Option<&str>,
        orders: &str,
        audience: Audience,
    ) -> Result<Changes> {
        ensure!(
            !self.is_fogged_for(audience),
            "under fog of war that could tell of any unit, so only the game master may ask; add --private"
        );
        let correction = Correction::Orders(orders, SubmitOptions::default());
        Ok(self.view(audience).what_if(phase, &[correction])?)
    }

    fn analyse(&self, options: AnalysisOptions) -> Result<wire::Analysis> {
        analysis::analyse(self, options)
    }

    fn review(&self, options: &ReviewOptions, progress: Progress) -> Result<wire::Review> {
        analysis::review(self, options, progress)
    }

    fn seat_scores(&self) -> Vec<f64> {
        seat_scores(self.rules(), self.state())
    }

    fn score(&self, systems: &[String], audience: Audience) -> Result<wire::Scores> {
        // A note under that key which is no system may be older than the key's meaning.
        match self.scoring() {
            Ok(Some(own)) if systems.is_empty() => overview::scores(self, &[own], audience),
            _ => overview::scores(self, systems, audience),
        }
    }

    fn upheld_warning(&self) -> Option<String> {
        let step = self.upheld().next()?;
        Some(format!(
            "this release would judge {} differently, and the recorded results stand. \
             The first is step {} ({}): {}",
            counted(self.upheld().count(), "step"),
            step + 1,
            self.phase_at(step),
            self.overruling(step)?
        ))
    }

    fn export(&self, format: ExportFormat, audience: Audience) -> Result<String> {
        export::export(self, format, audience)
    }

    fn player_list(&self, audience: Audience) -> wire::Players {
        let mut players = from_view(self, audience, players::players);
        players.text = fog::with_hint(players.text, self, audience);
        players
    }

    fn name_players(&mut self, names: &[String]) -> Result<()> {
        players::name_players(self, names)
    }

    fn hand_over(&mut self, seat: &str, name: Option<&str>) -> Result<String> {
        players::replace_player(self, seat, name)
    }

    fn scoring(&self) -> Result<Option<String>> {
        ranking::scoring_of(self)
    }

    fn set_scoring(&mut self, system: &str) -> Result<()> {
        ranking::set_scoring(self, system)
    }

    fn system_for_standings(&self, name: Option<&str>) -> Result<Option<String>> {
        name.or(R::USUAL_SCORING).map(R::scoring_system).transpose()
    }

    fn as_board(&self, source: &str, system: Option<&str>) -> Result<Board> {
        ranking::board_of(self, source, system)
    }

    fn has_table_header(&self, text: &str) -> bool {
        self.rules().has_table_header(text)
    }

    fn boards_in_table(&self, text: &str, system: Option<&str>) -> Result<Vec<Board>> {
        self.rules().boards_in_table(text, system)
    }

    fn take_orders(&mut self, submission: &Submission) -> Result<wire::Receipt> {
        orders::take_orders(self, submission)
    }

    fn take_texts(&mut self, texts: &[&str], like: &Submission) -> Result<Vec<wire::Fault>> {
        orders::take_texts(self, texts, like)
    }

    fn advance(&mut self, options: &Advance) -> Result<Range<usize>> {
        orders::advance(self, options)
    }

    fn report_on(&self, steps: Range<usize>, detail: Detail, audience: Audience) -> String {
        from_view(self, audience, |game| overview::report(game, steps, detail))
    }

    fn edit_position(&mut self, changes: &[String]) -> Result<String> {
        revision::edit(self, changes)
    }

    fn undo(&mut self, phase: Option<&str>) -> Result<String> {
        revision::undo(self, phase)
    }

    fn restore(&mut self, number: Option<usize>) -> Result<String> {
        revision::restore(self, number)
    }

    fn amend_step(&mut self, options: &Amend) -> Result<wire::Amendment> {
        revision::amend(self, options)
    }

    fn fork_at(
        &self,
        phase: Option<&str>,
        audience: Audience,
        with_orders: bool,
    ) -> Result<Box<dyn Session>> {
        Ok(Box::new(revision::fork(self, phase, audience, with_orders)?))
    }

    fn resign_seat(&mut self, seat: &str) -> Result<String> {
        self.resign(self.seat(seat)?)?;
        Ok(self.report(self.len() - 1..self.len()))
    }

    fn end_by_agreement(&mut self, winners: &[String]) -> Result<()> {
        let named = find_seats(self.rules(), winners)?;
        Ok(self.agree(if named.is_empty() { self.survivors() } else { named })?)
    }

    fn end_after(&mut self, limit: Option<&str>) -> Result<()> {
        let rules = self.rules();
        let least = rules.completed(self.state()) + u32::from(self.is_empty());
        let earliest = rules.write_period(least);
        let read = |text| {
            let unknown = || {
                format!(
                    "{:?} is no {} of this game; the earliest that can be its last is {earliest}",
                    excerpt(text),
                    R::PERIOD
                )
            };
            rules.read_period(text).with_context(unknown)
        };
        let limit = limit.map(read).transpose()?;
        ensure!(
            limit.is_none_or(|limit| limit >= least),
            "the game is past that {}; the earliest that can be its last is {earliest}",
            R::PERIOD
        );
        self.set_limit(limit);
        Ok(())
    }

    fn send_message(&mut self, from: &str, to: &[String], text: &str) -> Result<()> {
        let name = |name: &str| self.seat(name).map(|seat| self.rules().seat_name(seat));
        let from = name(from).unwrap_or(from.to_owned());
        let to = to.iter().map(|to| name(to)).collect::<Result<_>>()?;
        self.say(&from, to, text);
        Ok(())
    }

    fn notes(&self) -> &Map<String, Value> {
        self.metadata()
    }

    fn set_note(&mut self, key: &str, value: Value) {
        self.metadata_mut().insert(key.to_owned(), value);
    }

    fn held_map(&self) -> Option<&str> {
        self.rules().held_map()
    }

    fn set_held_map(&mut self, svg: Option<&str>) {
        self.hold_map(svg);
    }

    fn read_map(&self, map: Option<&Path>, origin: &Path) -> Result<Option<String>> {
        self.rules().read_map(map, origin)
    }

    fn check_map(&self, map: Option<&Path>, origin: &Path) -> Result<Vec<wire::FileFault>> {
        self.rules().check_map(map, origin)
    }

    fn survey_new_map(&self) -> Result<Option<wire::MapSurvey>> {
        self.rules().survey_new_map()
    }

    fn draw(
        &self,
        subject: &Subject,
        audience: Audience,
        map: Option<&str>,
        style: &MapStyle,
    ) -> Result<Picture> {
        pictures::draw(self, subject, audience, map, style)
    }

    fn timeline(&self, audience: Audience, options: &TimelineOptions) -> Result<Box<dyn Timeline>> {
        R::timeline(self.view(audience), options)
    }

    fn fingerprint(&self) -> String {
        shown::fingerprint(&self.view(Audience::EVERYBODY))
    }

    fn describe_stop(&self) -> String {
        shown::describe_stop(self)
    }

    fn analysis_link(&self) -> Result<String> {
        self.rules().analysis_link()
    }

    fn check_playable(&self, options: &PlayOptions) -> Result<()> {
        self.check_running()?;
        play::runner(self, options).map(drop)
    }

    fn agent_versions(&self) -> AgentVersions {
        R::AGENT_VERSIONS
    }

    fn play_on(
        &mut self,
        table: &Table,
        seed: u64,
        host: &mut dyn Host,
    ) -> Result<wire::GameResult> {
        play::play_on(self, table, seed, host)
    }

    fn play_games(
        &self,
        tournament: &Tournament,
        numbers: Range<usize>,
        should_stop: Option<&dyn Fn() -> bool>,
    ) -> Result<Vec<PlayedGame>> {
        play::play_games(self, tournament, numbers, should_stop)
    }

    fn statistics(&self, counts: &[u64], games: u64) -> (Map<String, Value>, String) {
        self.rules().statistics(counts, games)
    }

    fn centres(&self) -> Centres {
        self.rules().centres(self.state())
    }

    fn draw_centres(
        &self,
        centres: &[wire::CentreShares],
        games: usize,
        map: Option<&str>,
        style: &MapStyle,
    ) -> Result<Picture> {
        self.rules().draw_centres(centres, games, map, style)
    }
}
