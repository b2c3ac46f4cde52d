//! `/api/v1`, as `openapi.json` describes it.

mod diplomacy;
mod monopoly;

use boardjudge_kernel::picture::Picture;
use boardjudge_kernel::record::Receipt;
use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{Entries, Record};
use boardjudge_monopoly::Painter;
use hyper::{Method, StatusCode, header};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::reply::{Refusal, Reply};
use crate::catalogue::Catalogue;
use crate::games::{Hosted, legal_orders, limit_orders, seat_called};
use crate::master::receipt_json;
use crate::variant_command;
use crate::variants::AnyVariant;

const WIDEST_PNG: u32 = 3000;
const WIDEST_THUMBNAIL: u32 = 400;

pub(super) fn answer(
    catalogue: &Catalogue,
    method: &Method,
    path: &str,
    query: &str,
    body: &str,
) -> Result<Reply, Refusal> {
    let segments = Vec::from_iter(path.strip_prefix("/api/v1/").unwrap_or_default().split('/'));
    let named = |name| {
        catalogue.find(&percent_decode_str(name).decode_utf8_lossy()).map_err(Refusal::not_found)
    };
    let get = |answer: &dyn Fn() -> Result<Reply, Refusal>| match *method {
        Method::GET | Method::HEAD => answer(),
        _ => Ok(wrong_method("GET, HEAD, OPTIONS")),
    };
    let post = |answer: &dyn Fn() -> Result<Reply, Refusal>| match *method {
        Method::POST => answer(),
        _ => Ok(wrong_method("POST, OPTIONS")),
    };
    let (diplomacy, monopoly) =
        (|| diplomacy::Asked::new(catalogue, body), || monopoly::Asked::new(catalogue, body));
    match segments[..] {
        ["openapi.json"] => get(&|| Ok(Reply::json_text(include_str!("openapi.json").into()))),
        ["variants"] => get(&|| {
            Ok(Reply::json(&Value::from_iter(
                catalogue.all().map(|it| variant_command::summary(&it)),
            )))
        }),
        ["variants", name] => get(&|| Ok(Reply::json(&variant_command::details(&named(name)?)))),
        ["variants", name, "picture"] => get(&|| {
            Format::of(query)?.reply(&match named(name)? {
                AnyVariant::Diplomacy(variant) => catalogue.atlas(&variant).bare(),
                AnyVariant::Monopoly(edition) => Painter::new(&edition).bare(),
            })
        }),
        ["diplomacy", "adjudicate"] => post(&|| diplomacy()?.adjudicate()),
        ["diplomacy", "check"] => post(&|| check(diplomacy()?.game()?)),
        ["diplomacy", "legal"] => post(&|| Ok(legal(&diplomacy()?.game()?.0))),
        ["diplomacy", "picture"] => {
            post(&|| Format::of(query)?.reply(&diplomacy()?.picture(catalogue, false)?))
        }
        ["diplomacy", "results-picture"] => {
            post(&|| Format::of(query)?.reply(&diplomacy()?.picture(catalogue, true)?))
        }
        ["monopoly", "step"] => post(&|| monopoly()?.step()),
        ["monopoly", "check"] => post(&|| check(monopoly()?.game()?)),
        ["monopoly", "legal"] => post(&|| Ok(legal(&monopoly()?.game()?.0))),
        ["monopoly", "picture"] => post(&|| Format::of(query)?.reply(&monopoly()?.picture())),
        _ => Err(Refusal::not_found(format!(
            "there is no route {:?}; see /api/v1/openapi.json",
            excerpt(path)
        ))),
    }
}

fn wrong_method(allowed: &'static str) -> Reply {
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("this route takes {allowed}"))
        .in_json()
        .with(header::ALLOW, allowed)
}

pub(super) fn parse<T: DeserializeOwned>(body: &str) -> Result<T, Refusal> {
    // Serde would take an array for the fields in sequence.
    if !body.trim_start().starts_with('{') {
        return Err(Refusal::malformed("a request is a JSON object"));
    }
    serde_json::from_str(body).map_err(Refusal::malformed)
}

/// A game that begins in a request's position, with its orders pending.
fn submit<R: Hosted>(
    rules: &R,
    state: R::State,
    orders: &Entries<Vec<String>>,
) -> Result<(Record<R>, Receipt), Refusal> {
    let (mut game, mut whole) = (Record::starting_from(rules, state), Receipt::default());
    limit_orders(orders.iter().flat_map(|(_, texts)| texts).map(String::as_str))?;
    for (name, texts) in orders.iter() {
        let receipt = game.submit(seat_called(rules, name)?, &texts.join("\n"))?;
        whole.seats = whole.seats | receipt.seats;
        whole.faults.extend(receipt.faults);
    }
    Ok((game, whole))
}

fn check<R: Hosted>((game, receipt): (Record<R>, Receipt)) -> Result<Reply, Refusal> {
    Ok(Reply::json(&receipt_json(&game, &receipt)))
}

fn legal<R: Hosted>(game: &Record<R>) -> Reply {
    let legal = legal_orders(game.rules(), game.state(), game.rules().seats());
    Reply::json(&json!({ "legal": Value::from_iter(legal) }))
}

pub(super) fn asks_for_large_png(query: &str) -> bool {
    match Format::of(query) {
        Ok(Format::Png { width }) => width.is_none_or(|width| width > WIDEST_THUMBNAIL),
        Ok(Format::Svg) | Err(_) => false,
    }
}

enum Format {
    Svg,
    Png { width: Option<u32> },
}

impl Format {
    fn of(query: &str) -> Result<Format, Refusal> {
        let value = |key| query.split('&').find_map(|pair| pair.strip_prefix(key));
        let width = value("width=").map(|width| {
            let width = width.parse().ok().filter(|width| (1..=WIDEST_PNG).contains(width));
            width.ok_or_else(|| Refusal::malformed(format!("`width` goes from 1 to {WIDEST_PNG}")))
        });
        match (value("format="), width.transpose()?) {
            (None | Some("svg"), _) => Ok(Format::Svg),
            (Some("png"), width) => Ok(Format::Png { width }),
            _ => Err(Refusal::malformed("`format` is svg or png")),
        }
    }

    fn reply(self, picture: &Picture) -> Result<Reply, Refusal> {
        let Format::Png { width } = self else { return Ok(Reply::svg(picture)) };
        Ok(Reply::new(
            "image/png",
            picture.to_png(width.or(Some(picture.size().0.min(WIDEST_PNG))))?,
        ))
    }
}
