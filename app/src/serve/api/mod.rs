//! `/api/v1`, as `openapi.json` describes it.

pub(super) mod diplomacy;
pub(super) mod monopoly;

use axum::http::{StatusCode, Uri, header};
use axum::routing::any;
use boardjudge_kernel::picture::Picture;
use boardjudge_kernel::record::Receipt;
use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{Entries, Record};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Cost, Endpoint, HttpRequest, Methods, Refusal, Reply, Routes, Style, games};
use crate::games::{Hosted, legal_orders, limit_orders, seat_called};
use crate::master::receipt_json;
use crate::variant_command;
use crate::variants::AnyVariant;

const WIDEST_PNG: u32 = 3000;
const WIDEST_THUMBNAIL: u32 = 400;

/// The routes that are common to all games.
pub(super) fn routes() -> Routes {
    let unknown = any(Endpoint::new(Style::PublicJson, Cost::Trivial, no_such_route));
    Routes::new()
        .route("/api/v1/openapi.json", get(Cost::Short, openapi))
        .route("/api/v1/variants", get(Cost::Short, list_variants))
        .route("/api/v1/variants/{variant}", get(Cost::Short, show_variant))
        .route("/api/v1/variants/{variant}/picture", get(Cost::Picture, draw_variant))
        .route("/api/", unknown.clone())
        .route("/api/{*rest}", unknown)
}

fn get(cost: Cost, answer: fn(&HttpRequest) -> Result<Reply, Refusal>) -> Methods {
    wrong_method("GET, HEAD, OPTIONS").get(Endpoint::new(Style::PublicJson, cost, answer))
}

pub(crate) fn post(cost: Cost, answer: fn(&HttpRequest) -> Result<Reply, Refusal>) -> Methods {
    wrong_method("POST, OPTIONS").post(Endpoint::new(Style::PublicJson, cost, answer))
}

fn wrong_method(allowed: &'static str) -> Methods {
    any(Endpoint::new(Style::PublicJson, Cost::Trivial, move |_| {
        let cause = format!("this route takes {allowed}");
        let reply = Refusal::new(StatusCode::METHOD_NOT_ALLOWED, cause).into_json();
        Ok(reply.with_header(header::ALLOW, allowed))
    }))
}

fn no_such_route(request: &HttpRequest) -> Result<Reply, Refusal> {
    let path = excerpt(request.uri.path());
    Err(Refusal::not_found(format!("there is no route {path:?}; see /api/v1/openapi.json")))
}

fn openapi(_: &HttpRequest) -> Result<Reply, Refusal> {
    Ok(Reply::json_text(include_str!("openapi.json").into()))
}

fn list_variants(request: &HttpRequest) -> Result<Reply, Refusal> {
    let summaries = request.catalogue().all().map(|variant| variant_command::summary(&variant));
    Ok(Reply::json(&summaries.collect::<Value>()))
}

fn show_variant(request: &HttpRequest) -> Result<Reply, Refusal> {
    Ok(Reply::json(&variant_command::details(&named_variant(request)?)))
}

fn draw_variant(request: &HttpRequest) -> Result<Reply, Refusal> {
    let format = Format::of(&request.uri)?;
    format.reply(&games::bare_board(request.catalogue(), &named_variant(request)?))
}

fn named_variant(request: &HttpRequest) -> Result<AnyVariant, Refusal> {
    request.catalogue().find(request.variant_name()?).map_err(Refusal::not_found)
}

pub(crate) fn parse<T: DeserializeOwned>(body: &str) -> Result<T, Refusal> {
    // Serde would take an array for the fields in sequence.
    if !body.trim_start().starts_with('{') {
        return Err(Refusal::malformed("a request is a JSON object"));
    }
    serde_json::from_str(body).map_err(Refusal::malformed)
}

/// A game that begins in a request's position, with its orders pending.
pub(crate) fn submit<R: Hosted>(
    rules: &R,
    state: R::State,
    orders: &Entries<Vec<String>>,
) -> Result<(Record<R>, Receipt), Refusal> {
    let mut game = Record::starting_from(rules, state);
    let mut whole = Receipt::default();
    limit_orders(orders.iter().flat_map(|(_, texts)| texts).map(String::as_str))?;
    for (name, texts) in orders.iter() {
        let receipt = game.submit(seat_called(rules, name)?, &texts.join("\n"))?;
        whole.seats = whole.seats | receipt.seats;
        whole.faults.extend(receipt.faults);
    }
    Ok((game, whole))
}

pub(crate) fn check<R: Hosted>((game, receipt): (Record<R>, Receipt)) -> Result<Reply, Refusal> {
    Ok(Reply::json(&receipt_json(&game, &receipt)))
}

pub(crate) fn legal<R: Hosted>(game: &Record<R>) -> Reply {
    let legal = legal_orders(game.rules(), game.state(), game.rules().seats());
    Reply::json(&json!({ "legal": Value::from_iter(legal) }))
}

/// The kind of picture that a request's query asks for.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    Svg,
    Png { width: Option<u32> },
}

impl Format {
    pub fn of(uri: &Uri) -> Result<Format, Refusal> {
        let query = uri.query().unwrap_or_default().as_bytes();
        let value = |name| {
            form_urlencoded::parse(query).find(|(key, _)| key == name).map(|(_, value)| value)
        };
        let width = match value("width").map(|width| width.parse()) {
            None => None,
            Some(Ok(width @ 1..=WIDEST_PNG)) => Some(width),
            Some(_) => {
                return Err(Refusal::malformed(format!("`width` goes from 1 to {WIDEST_PNG}")));
            }
        };
        match value("format").as_deref() {
            None | Some("svg") => Ok(Format::Svg),
            Some("png") => Ok(Format::Png { width }),
            Some(_) => Err(Refusal::malformed("`format` is svg or png")),
        }
    }

    pub(super) fn is_large_png(self) -> bool {
        matches!(self, Format::Png { width } if width.is_none_or(|width| width > WIDEST_THUMBNAIL))
    }

    pub fn reply(self, picture: &Picture) -> Result<Reply, Refusal> {
        let Format::Png { width } = self else { return Ok(Reply::svg(picture)) };
        let width = width.unwrap_or(picture.size().0.min(WIDEST_PNG));
        Ok(Reply::new("image/png", picture.to_png(Some(width))?))
    }
}
