//! Monopoly's routes. Each works from a position that the client keeps.

use boardjudge_kernel::record::Audience;
use boardjudge_monopoly::{Edition, Entries, Painter, Receipt, Record, Setup, check_json_sums};
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::as_monopoly;
use super::description::EditionInfo;
use crate::http::api::{Format, legal, map_style, parse};
use crate::http::{HttpRequest, Refusal, Reply, Route, RouteTable, schema};
use crate::session::orders::limit_orders;
use crate::session::receipt::receipt;
use crate::session::{Advance, GameSupport, NotReady, RulesOptions, SeededThrows, Session, wire};

pub(super) fn add_to(routes: &mut RouteTable) {
    let post = |path, id, summary| {
        let example = || {
            json!({
                "variant": "monopoly-us",
                "players": ["Ann", "Bob"],
                "position": { "players": { "Ann": { "deeds": ["brown"] } } },
                "orders": { "Ann": ["build 1 Baltic"] },
                "chance": "2+3",
            })
        };
        Route { path, id, summary, body: Some((schema::<Request>, example)) }
    };
    let summary = "Judge the orders, or the defaults if any are due, and then one throw or draw";
    routes.add_json::<StepAnswer>(post("/monopoly/step", "stepMonopoly", summary), step);
    routes.add_json::<wire::Receipt>(
        post("/monopoly/check", "checkMonopoly", "Check orders without judging them"),
        check,
    );
    let summary = "List legal orders. Bids are a selection, and offers are left out";
    routes.add_json::<wire::Legal>(post("/monopoly/legal", "legalMonopoly", summary), |http| {
        legal(&read(http)?.1)
    });
    routes.add_picture(post("/monopoly/picture", "drawMonopoly", "Draw a position"), draw);
    routes.variant_schemas.push(schema::<EditionInfo>);
}

/// Without a position, the game is at its start. The other keys of an answer are ignored, so that it can be
/// sent back with what comes next.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "MonopolyRequest")]
struct Request {
    variant: String,
    /// In seat order; by default P1, P2 and so on.
    players: Option<Vec<String>>,
    /// House rules, such as `free_parking: Pot(500)`.
    #[serde(default)]
    options: Vec<String>,
    position: Option<Setup>,
    /// By player.
    #[serde(default)]
    orders: Entries<Vec<String>>,
    /// The throw or the card that comes after the orders, such as `3+4`.
    chance: Option<String>,
    /// In place of `chance`: draws it if it is due. The same seed draws the same.
    seed: Option<u64>,
    #[serde(default, rename = "question")]
    #[schemars(with = "Value")]
    _question: IgnoredAny,
    #[serde(default, rename = "status")]
    #[schemars(with = "Value")]
    _status: IgnoredAny,
    #[serde(default, rename = "events")]
    #[schemars(with = "Value")]
    _events: IgnoredAny,
    #[serde(default, rename = "faults")]
    #[schemars(with = "Value")]
    _faults: IgnoredAny,
}

/// Where a step has led.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "MonopolyAnswer")]
struct StepAnswer {
    variant: String,
    players: Vec<String>,
    options: Vec<String>,
    position: Setup,
    /// What the game waits for.
    #[schemars(with = "wire::Narrated")]
    question: Value,
    #[schemars(with = "Vec<wire::Narrated>")]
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
    Ok(Reply::json(&receipt(&game, &taken, &Default::default(), Audience::GAME_MASTER)))
}

fn draw(http: &HttpRequest) -> Result<Reply, Refusal> {
    let format = Format::of(&http.uri)?;
    map_style(&http.uri)?.ensure_default(Edition::TITLE)?;
    let (_, game, _) = read(http)?;
    format.reply(&Painter::new(game.rules()).position(game.state()))
}
