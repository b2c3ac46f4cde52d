//! Monopoly's routes. Each works from a position that the client keeps.

use boardjudge_monopoly::{Edition, Entries, Painter, Receipt, Record, Setup, check_json_sums};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::as_monopoly;
use crate::http::api::{Format, legal, parse, post};
use crate::http::{Cost, HttpRequest, Refusal, Reply, Routes, Site};
use crate::session::orders::{limit_orders, receipt};
use crate::session::{Advance, GameSupport, NotReady, RulesOptions, SeededThrows, Session, wire};

pub(super) fn routes(_: &Site) -> Routes {
    Routes::new()
        .route("/api/v1/monopoly/step", post(Cost::Short, step))
        .route("/api/v1/monopoly/check", post(Cost::Short, check))
        .route("/api/v1/monopoly/legal", post(Cost::Short, |http| legal(&read(http)?.1)))
        .route("/api/v1/monopoly/picture", post(Cost::Picture, draw))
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

/// Where a step has led.
#[derive(Serialize)]
struct StepAnswer {
    variant: String,
    players: Vec<String>,
    options: Vec<String>,
    position: Setup,
    question: Value,
    events: Vec<Value>,
    faults: Vec<wire::Fault>,
}

/// A request, and a game that begins in its position with its orders pending.
fn read(http: &HttpRequest) -> Result<(Request, Record, Receipt), Refusal> {
    let body = &http.text()?;
    let request: Request = parse(body)?;
    check_json_sums(body).map_err(Refusal::malformed)?;
    let orders = request.orders.iter().flat_map(|(_, texts)| texts);
    limit_orders(orders.chain(&request.options).chain(&request.chance).map(String::as_str))?;

    let edition = as_monopoly(&*http.catalogue().find(&request.variant)?)?;
    let fewest = *edition.player_counts().start();
    let edition: Edition = edition.configure(&RulesOptions {
        players: request.players.clone().unwrap_or_default(),
        seats: request.position.as_ref().map(|setup| setup.players.len().max(fewest)),
        house_rules: request.options.clone(),
        ..RulesOptions::default()
    })?;
    let mut game = match &request.position {
        Some(setup) => Record::starting_from(&edition, edition.position(setup)?),
        None => Record::new(&edition),
    };
    let mut taken = Receipt::default();
    for (name, texts) in request.orders.iter() {
        let own = game.submit(game.seat(name)?, &texts.join("\n"))?;
        taken.seats = taken.seats | own.seats;
        taken.faults.extend(own.faults);
    }
    Ok((request, game, taken))
}

/// The orders are judged, or the defaults if any are due; then comes the throw or the draw.
fn step(http: &HttpRequest) -> Result<Reply, Refusal> {
    let (request, mut game, taken) = read(http)?;
    if request.chance.is_some() && request.seed.is_some() {
        return Err(Refusal::malformed("give `chance` or `seed`, not both"));
    }
    let advance = Advance {
        force: true,
        chance: request.chance.into_iter().collect(),
        seeded_throws: if request.seed.is_some() { SeededThrows::One } else { SeededThrows::None },
        seed: request.seed,
        ..Advance::default()
    };
    // A request with nothing to play is how a client asks for the opening, and what is due in it.
    if let Err(error) = game.advance(&advance)
        && !error.is::<NotReady>()
    {
        return Err(error.into());
    }
    let edition = game.rules();
    let steps = (0..game.len()).filter_map(|index| game.step(index));
    Ok(Reply::json(&StepAnswer {
        variant: edition.name().to_owned(),
        players: game.info().seat_names,
        options: request.options,
        position: edition.setup(game.state()),
        question: game.question(),
        events: steps.flat_map(|step| edition.events_json(step.events())).collect(),
        faults: taken.faults.iter().map(wire::Fault::from).collect(),
    }))
}

fn check(http: &HttpRequest) -> Result<Reply, Refusal> {
    let (_, game, taken) = read(http)?;
    Ok(Reply::json(&receipt(&game, &taken)))
}

fn draw(http: &HttpRequest) -> Result<Reply, Refusal> {
    let format = Format::of(&http.uri)?;
    let (_, game, _) = read(http)?;
    format.reply(&Painter::new(game.rules()).position(game.state()))
}
