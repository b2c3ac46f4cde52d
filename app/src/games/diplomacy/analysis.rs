//! The analysis board. The page keeps the game file, and sends it along with each request.

use anyhow::{Context, Result};
use boardjudge_diplomacy::{Order, Power, Receipt, Record, Request, Rng, Search, Variant};
use boardjudge_kernel::record::{Audience, SubmitOptions};
use boardjudge_kernel::text::{excerpt, lines, sentence};
use boardjudge_kernel::{Notation, RejectedOrder};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::board::Board;
use super::routes::CheckedRequest;
use crate::session::orders::limit_orders;
use crate::session::timeline::{Frames, Outline, Panel, TimelineOptions};
use crate::session::{Catalogue, Opening, Session, to_saved_analysis, wire};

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
    /// Changes nothing.
    Look,
    /// At this step, with its orders pending. What followed is kept as another line.
    Reopen(usize),
    /// Changes to the other line with this index.
    Restore(usize),
    /// The pending orders of this earlier file, in place of the present ones.
    OrdersOf(String),
    /// As `Look`, when the page has gone forward from this step to a later file.
    Resume(usize),
    Order(String),
    Withdraw {
        power: String,
        order: String,
    },
    /// One more of this power's builds.
    Waive(String),
    Edit(String),
    Put {
        power: String,
        unit: String,
        place: String,
    },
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
    file: String,
    outline: Outline,
    /// The frames before the one with this index are as they were.
    first_changed: usize,
    /// The last of those that have changed.
    frames: Frames,
    faults: Vec<String>,
    board: Board,
}

/// The JSON Schema of all that the viewer's page sends and receives. `app/web/types.d.ts` is made from it.
pub fn viewer_schema() -> Value {
    let generator = SchemaSettings::draft07().for_serialize().into_generator();
    #[derive(JsonSchema)]
    #[expect(dead_code, reason = "it only brings the types together")]
    struct Messages {
        action: Action,
        opening: Opening,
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
        Action::Begin(_) | Action::Look => {}
        Action::Reopen(step) if step >= game.len() => {}
        Action::Reopen(step) => {
            game.undo_to(step)?;
            since = step;
        }
        Action::Restore(line) => {
            game.restore_branch(line)?;
            since = 0;
        }
        Action::OrdersOf(earlier) => game.take_orders_of(&Record::from_json(&earlier)?)?,
        Action::Resume(step) => since = step.min(since),
        Action::Order(text) => {
            limit_orders(lines(&text))?;
            taken = game.submit_all(&text, SubmitOptions::default())?;
        }
        Action::Withdraw { power, order } => {
            limit_orders([&*order])?;
            let power = game.seat(&power)?;
            withdraw(&mut game, power, &order)?;
        }
        Action::Waive(power) => {
            let power = game.seat(&power)?;
            let count = waivers(&game, power) + 1;
            taken = set_waivers(&mut game, power, count)?;
        }
        Action::Put { power, unit, place } => {
            limit_orders([&*power, &*unit, &*place])?;
            put(&mut game, &power, &unit, &place)?;
        }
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
    let options = TimelineOptions { map: catalogue.map_of_game(&game), is_posted: true };
    // The page has sent the whole file, and its user gives every power's orders.
    let timeline = game.timeline(Audience::GAME_MASTER, &options)?;
    let outline = timeline.outline();
    let count = timeline.frame_count();
    let first_changed = outline.headings.partition_point(|heading| heading.step < since);
    Ok(BoardUpdate {
        file: to_saved_analysis(&game),
        outline,
        first_changed,
        frames: timeline.frames(first_changed.max(count.saturating_sub(2))..count, &have)?,
        faults: taken.faults.iter().map(in_sentences).collect(),
        board: Board::of(&game, catalogue),
    })
}

/// Takes back one order. Waivers read the same, and a power's other ones stay.
fn withdraw(game: &mut Record, power: Power, order: &str) -> Result<()> {
    let count = waivers(game, power);
    game.withdraw(Some(power), order)?;
    if count > 1 && waivers(game, power) == 0 {
        set_waivers(game, power, count - 1)?;
    }
    Ok(())
}

fn waivers(game: &Record, power: Power) -> usize {
    game.pending_orders(power).iter().filter(|&&order| order == Order::Waive).count()
}

/// They go in together, since any later order takes the place of a waiver.
fn set_waivers(game: &mut Record, power: Power, count: usize) -> Result<Receipt> {
    Ok(game.submit(power, &"waive\n".repeat(count))?)
}

/// Puts a unit in a province, in place of any that stands there.
fn put(game: &mut Record, power: &str, unit: &str, place: &str) -> Result<()> {
    let variant = game.rules();
    let province = variant.map().province(place).context("there is no such province")?;
    let mut edit = format!("add {power}: {unit}");
    if game.state().occupant(province).is_some() {
        edit = format!("remove {}; {edit}", variant.map().code(province));
    }
    game.edit_position(&[edit]).map(drop)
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
