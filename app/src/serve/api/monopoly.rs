//! Monopoly's routes. Each works from a position that the client keeps.

use boardjudge_kernel::record::Receipt;
use boardjudge_kernel::{Entries, Turn};
use boardjudge_monopoly::{Edition, Painter, Position, Record, Setup, check_json_sums};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::games::{Hosted, Narrator, house_rules, limit_orders};
use crate::master::faults_json;
use crate::serve::api::{Format, check, legal, parse, post, submit};
use crate::serve::{Cost, HttpRequest, Refusal, Reply, Routes, Site};

pub(crate) fn routes(_: &Site) -> Routes {
    Routes::new()
        .route("/api/v1/monopoly/step", post(Cost::Short, |http| Asked::new(http)?.step()))
        .route("/api/v1/monopoly/check", post(Cost::Short, |http| check(Asked::new(http)?.game()?)))
        .route("/api/v1/monopoly/legal", post(Cost::Short, legal_orders))
        .route("/api/v1/monopoly/picture", post(Cost::Picture, draw))
}

fn legal_orders(http: &HttpRequest) -> Result<Reply, Refusal> {
    Ok(legal(&Asked::new(http)?.game()?.0))
}

fn draw(http: &HttpRequest) -> Result<Reply, Refusal> {
    let format = Format::of(&http.uri)?;
    let asked = Asked::new(http)?;
    format.reply(&Painter::new(&asked.edition).position(&asked.position))
}

/// An answer, with what comes next added, is the next request.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    variant: String,
    /// In seat order, which the keys of a JSON object cannot be trusted to keep.
    players: Option<Vec<String>>,
    #[serde(default)]
    options: Vec<String>,
    position: Option<Setup>,
    #[serde(default)]
    orders: Entries<Vec<String>>,
    chance: Option<String>,
    seed: Option<u64>,
    #[serde(default, rename = "question")]
    _question: IgnoredAny,
    #[serde(default, rename = "status")]
    _status: IgnoredAny,
    #[serde(default, rename = "events")]
    _events: IgnoredAny,
    #[serde(default, rename = "faults")]
    _faults: IgnoredAny,
}

struct Asked {
    request: Request,
    edition: Edition,
    position: Position,
}

impl Asked {
    fn new(http: &HttpRequest) -> Result<Asked, Refusal> {
        let body = &http.text()?;
        let request: Request = parse(body)?;
        check_json_sums(body).map_err(Refusal::malformed)?;
        limit_orders(request.options.iter().chain(&request.chance).map(String::as_str))?;
        let edition = house_rules(http.catalogue().monopoly(&request.variant)?, &request.options)?;
        let listed = request.position.as_ref().map_or(0, |setup| setup.players.len());
        let edition = match &request.players {
            Some(names) => edition.with_players(names)?,
            None => edition.with_player_count(listed.max(*edition.player_counts().start()))?,
        };
        let position = request
            .position
            .as_ref()
            .map_or(Ok(edition.start()), |setup| edition.position(setup))?;
        Ok(Asked { request, edition, position })
    }

    fn game(&self) -> Result<(Record, Receipt), Refusal> {
        submit(&self.edition, self.position.clone(), &self.request.orders)
    }

    /// The orders are judged, or the defaults if any are due; then comes the throw or the draw.
    fn step(self) -> Result<Reply, Refusal> {
        let ((mut game, receipt), edition) = (self.game()?, &self.edition);
        let (mut events, is_chance) =
            (edition.chronicle(), |game: &Record| game.history().turn() == Turn::Chance);
        game.check_running()?;
        if !is_chance(&game) || !game.submitted().is_empty() {
            game.judge(&mut events)?;
        }
        match (&self.request.chance, self.request.seed) {
            (Some(_), Some(_)) => {
                return Err(Refusal::malformed("give `chance` or `seed`, not both"));
            }
            (Some(chance), None) => game.throw(chance, &mut events)?,
            (None, Some(seed)) if is_chance(&game) => game.throw_by_seed(seed, &mut events)?,
            _ => {}
        }
        let mut answer = <Edition as Hosted>::position(&game, game.len());
        answer["players"] =
            edition.players().iter().map(|player| edition.player_name(player)).collect();
        (answer["options"], answer["events"]) =
            (json!(self.request.options), Value::from(events.take()));
        answer["faults"] = faults_json(&receipt.faults);
        Ok(Reply::json(&answer))
    }
}
