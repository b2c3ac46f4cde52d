//! `/api/v1`, as `openapi.json` describes it.

use axum::http::{StatusCode, Uri, header};
use axum::routing::any;
use boardjudge_kernel::picture::Picture;
use boardjudge_kernel::record::Audience;
use boardjudge_kernel::text::excerpt;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Cost, Endpoint, HttpRequest, Methods, Refusal, Reply, Routes, Style};
use crate::session::{Session, Subject, VariantPicture, wire};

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
    let variants = request.catalogue().all();
    Ok(Reply::json(&variants.iter().map(|variant| variant.variant_json(false)).collect::<Value>()))
}

fn show_variant(request: &HttpRequest) -> Result<Reply, Refusal> {
    Ok(Reply::json(&named_variant(request)?.variant_json(true)))
}

fn draw_variant(request: &HttpRequest) -> Result<Reply, Refusal> {
    let format = Format::of(&request.uri)?;
    let variant = named_variant(request)?;
    let map = request.catalogue().map_of(variant.variant_texts());
    format.reply(&variant.draw(
        &Subject::Variant(VariantPicture::Board),
        Audience::EVERYBODY,
        map,
    )?)
}

fn named_variant(request: &HttpRequest) -> Result<Box<dyn Session>, Refusal> {
    request.catalogue().find(request.variant_name()?).map_err(Refusal::not_found)
}

pub(crate) fn parse<T: DeserializeOwned>(body: &str) -> Result<T, Refusal> {
    // Serde would take an array for the fields in sequence.
    if !body.trim_start().starts_with('{') {
        return Err(Refusal::malformed("a request is a JSON object"));
    }
    serde_json::from_str(body).map_err(Refusal::malformed)
}

pub(crate) fn legal(game: &dyn Session) -> Result<Reply, Refusal> {
    Ok(Reply::json(&wire::Legal { legal: game.legal_orders(None)? }))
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
