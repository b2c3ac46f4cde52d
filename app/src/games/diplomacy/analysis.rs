//! The analysis board. The page keeps the game file, and sends it along with each request.

use anyhow::{Context, Result};
use boardjudge_diplomacy::{
    Answer, Location, Order, OrderGenerator, Power, Receipt, Record, Request, Rng, Search, Variant,
};
use boardjudge_kernel::record::{Audience, SubmitOptions};
use boardjudge_kernel::text::{excerpt, lines, sentence};
use boardjudge_kernel::{Notation, RejectedOrder};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::routes::CheckedRequest;
use crate::session::orders::limit_orders;
use crate::session::timeline::{Panel, Timeline, TimelineOptions};
use crate::session::{Catalogue, Session, wire};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AnalysisRequest {
    file: Option<String>,
    action: Action,
    /// The parts of pictures that need not be sent.
    #[serde(default)]
    have: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    /// From a position, with its orders pending.
    Begin(#[schemars(with = "Map<String, Value>")] Box<Request>),
    /// At this step, with its orders pending. What followed is kept as another line.
    Reopen(usize),
    /// Changes to the other line with this index.
    Restore(usize),
    Order(String),
    Withdraw(String),
    Edit(String),
    Suggest(String),
    /// A plan's orders, in place of the power's pending ones.
    Adopt {
        power: String,
        orders: Vec<String>,
    },
    Judge,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct BoardUpdate {
    timeline: Timeline,
    /// The timeline's frames replace those from this step on.
    since: usize,
    faults: Vec<String>,
    board: AnalysisBoard,
}

/// What the page needs to take the next orders.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Board")]
struct AnalysisBoard {
    step: usize,
    /// Each legal order, and what one picks to give it: provinces, whose codes follow an `@`, and words.
    choices: Vec<(String, Vec<String>)>,
    /// One for each power that is to order.
    pending: Vec<PendingOrders>,
    /// The provinces that have a unit.
    occupied: Vec<String>,
    /// Why each other line of play was left.
    lines: Vec<String>,
    /// A request that begins an analysis here.
    #[schemars(with = "Map<String, Value>")]
    request: PositionWithOrders,
}

#[derive(Serialize, JsonSchema)]
struct PendingOrders {
    /// The power's place in the timeline's `seats`.
    seat: usize,
    orders: Vec<String>,
    advice: Vec<String>,
}

#[derive(Serialize)]
struct PositionWithOrders {
    #[serde(flatten)]
    position: Answer,
    orders: wire::BySeat,
}

/// The JSON Schema of all that the viewer's page sends and receives. `app/web/types.d.ts` is made from it.
pub fn viewer_schema() -> Value {
    let generator = SchemaSettings::draft07().for_serialize().into_generator();
    #[derive(JsonSchema)]
    #[expect(dead_code, reason = "it only brings the types together")]
    struct Messages {
        action: Action,
        update: BoardUpdate,
        analysis: wire::Analysis,
        review: wire::Review,
        panel: Panel,
    }
    generator.into_root_schema_for::<Messages>().into()
}

/// The end of the address that opens a variant's start.
pub(super) fn link(variant: &Variant) -> String {
    let request = json!({ "variant": variant.name(), "rules": variant.rulebook().name() });
    format!("#position={}", utf8_percent_encode(&request.to_string(), NON_ALPHANUMERIC))
}

pub(super) fn analyse(request: AnalysisRequest, catalogue: &Catalogue) -> Result<BoardUpdate> {
    let AnalysisRequest { file, action, have } = request;
    let (mut game, mut taken) = if let Action::Begin(request) = &action {
        CheckedRequest::new(Request::clone(request), catalogue)?.game()?
    } else {
        (Record::from_json(&file.context("there is no game to go on with")?)?, Receipt::default())
    };
    let mut since = game.len();
    match action {
        Action::Begin(_) => {}
        Action::Reopen(step) if step >= game.len() => {}
        Action::Reopen(step) => {
            game.undo_to(step)?;
            since = step;
        }
        Action::Restore(line) => {
            game.restore_branch(line)?;
            since = 0;
        }
        Action::Order(text) => {
            limit_orders(lines(&text))?;
            taken = game.submit_all(&text, SubmitOptions::default())?;
        }
        Action::Withdraw(text) => _ = game.withdraw(None, &text)?,
        Action::Edit(text) => {
            limit_orders(text.split(['\n', ';']))?;
            game.edit_position(&[text])?;
        }
        Action::Suggest(name) => {
            let power = game.seat(&name)?;
            let orders = suggestion(&game, power);
            taken = replace_orders(&mut game, power, &orders)?;
        }
        Action::Adopt { power, orders } => {
            limit_orders(orders.iter().map(String::as_str))?;
            let power = game.seat(&power)?;
            taken = replace_orders(&mut game, power, &orders)?;
        }
        Action::Judge => game.judge(&mut ())?,
    }
    let map = catalogue.map_of_game(&game);
    let options = TimelineOptions { map, since, is_posted: true, is_served: false };
    // The page has sent the whole file, and its user gives every power's orders.
    let mut timeline = game.timeline(Audience::GAME_MASTER, &options)?;
    for key in &have {
        timeline.parts.remove(key);
    }
    timeline.file = Some(game.to_json());
    Ok(BoardUpdate {
        timeline,
        since,
        faults: taken.faults.iter().map(in_sentences).collect(),
        board: board(&game),
    })
}

fn in_sentences(RejectedOrder { text, diagnostic }: &RejectedOrder) -> String {
    format!(
        "{:?}: {} {}",
        excerpt(text),
        sentence(&diagnostic.message),
        sentence(&diagnostic.suggestion)
    )
}

/// What the agent `search` would order. It knows nothing of the others' orders.
fn suggestion(game: &Record, power: Power) -> Vec<String> {
    let variant = game.rules();
    let mut rng = Rng::seeded(game.len() as u64);
    let seen = variant.seen_by(game.state(), power);
    let orders = Search::new(variant, Search::EFFORT).choose(&seen, power, &mut rng);
    orders.of(power).iter().map(|order| variant.write_order(order)).collect()
}

fn replace_orders(game: &mut Record, power: Power, orders: &[String]) -> Result<Receipt> {
    let options = SubmitOptions { only: Some(power), replace: true };
    Ok(game.submit_all(&orders.join("\n"), options)?)
}

fn board(game: &Record) -> AnalysisBoard {
    let variant = game.rules();
    let map = variant.map();
    let position = game.state();
    let mut board = AnalysisBoard {
        step: game.len(),
        choices: Vec::new(),
        pending: Vec::new(),
        occupied: position.units().map(|(_, unit)| map.code(unit.province()).to_owned()).collect(),
        lines: game.branches().into_iter().map(sentence).collect(),
        request: PositionWithOrders {
            position: Answer::of(variant, position),
            orders: wire::BySeat::new(),
        },
    };
    if game.end().is_some() {
        return board;
    }
    let mut generator = OrderGenerator::new(variant);
    let legal = generator.of(position);
    for (seat, power) in variant.players().iter().enumerate() {
        for order in legal.provinces(power).iter().flat_map(|&province| legal.list(province)) {
            board
                .choices
                .extend(clicks(variant, order).map(|clicks| (map.write_order(order), clicks)));
        }
        let orders: Vec<_> =
            game.pending_orders(power).iter().map(|order| variant.write_order(order)).collect();
        let mut advice = Vec::new();
        if !orders.is_empty() {
            advice = game.advice(power);
            board.request.orders.insert(variant.power_code(power), orders.clone());
        }
        if position.powers_to_order().contains(power) {
            board.pending.push(PendingOrders { seat, orders, advice });
        }
    }
    board
}

fn clicks(variant: &Variant, order: Order) -> Option<Vec<String>> {
    let map = variant.map();
    let unit = order.unit()?;
    let at = |location: Location| format!("@{}", map.code(location.province()));
    let coast =
        |to: Location| if to.is_coast() { map.location_code(to) } else { "any coast".into() };
    let rest = match order {
        Order::Hold { .. } => vec!["hold".into()],
        Order::Move { to, via_convoy: true, .. } => vec![at(to), "by convoy".into()],
        Order::Move { to, .. } | Order::Retreat { to, .. } => {
            vec![at(to), if to.is_coast() { coast(to) } else { "directly".into() }]
        }
        Order::SupportHold { supported, .. } => {
            vec!["support".into(), at(supported.location()), "to hold".into()]
        }
        Order::SupportMove { supported, to, .. } => {
            vec!["support".into(), at(supported.location()), at(to), coast(to)]
        }
        Order::Convoy { from, to, .. } => vec!["convoy".into(), at(from.into()), at(to.into())],
        Order::Transform { into, .. } => vec!["transform".into(), map.write_unit(into)],
        Order::Disband { .. } => vec!["disband".into()],
        Order::Build { .. } => vec![format!("build {}", map.write_unit(unit))],
        Order::Waive => return None,
    };
    Some([vec![at(unit.location())], rest].concat())
}
