//! `/api/v1`: the routes that are common to all games, and what the games' own routes share.

use anyhow::Context;
use axum::http::{StatusCode, Uri, header};
use axum::routing::any;
use boardjudge_kernel::picture::Picture;
use boardjudge_kernel::record::Audience;
use boardjudge_kernel::text::excerpt;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::routes::{Handler, Response};
use super::{
    Cost, Endpoint, HttpRequest, Methods, Refusal, Reply, Route, RouteTable, Routes, Style,
};
use crate::session::{MapStyle, Session, Subject, VariantFilter, VariantPicture, wire};

pub(super) const WIDEST_PNG: u32 = 3000;
/// The most effort that a request can ask of a search, and what it gets unless it asks for less.
pub(super) const FULL_EFFORT: usize = 256;
const WIDEST_THUMBNAIL: u32 = 400;

pub(super) fn common_routes() -> Vec<(Route, Response, Handler)> {
    let get = |path, id, summary| Route { path, id, summary, body: None };
    let bare_board = "A variant's bare board; in Diplomacy, in godip's map format";
    vec![
        (
            get(
                "/variants",
                "listVariants",
                "The variants that pass the filters, without their boards",
            ),
            Response::Variants,
            list_variants,
        ),
        (
            get("/variants/{name}", "showVariant", "A variant's board and start"),
            Response::Variant,
            show_variant,
        ),
        (
            get("/variants/{name}/picture", "drawVariant", bare_board),
            Response::Picture,
            draw_variant,
        ),
    ]
}

pub(super) fn router(table: &RouteTable) -> Routes {
    let get = |endpoint| wrong_method("GET, HEAD, OPTIONS").get(endpoint);
    let mut routes = Routes::new();
    for (route, response, handler) in &table.api {
        let cost = if matches!(response, Response::Picture) { Cost::Picture } else { Cost::Short };
        let endpoint = Endpoint::new(Style::PublicJson, cost, *handler);
        let methods = if route.body.is_some() {
            wrong_method("POST, OPTIONS").post(endpoint)
        } else {
            get(endpoint)
        };
        routes = routes.route(&format!("/api/v1{}", route.path), methods);
    }
    let table = table.clone();
    let openapi =
        Endpoint::new(Style::PublicJson, Cost::Short, move |_| Ok(Reply::json(&table.openapi())));
    let unknown = any(Endpoint::new(Style::PublicJson, Cost::Trivial, no_such_route));
    routes
        .route("/api/v1/openapi.json", get(openapi))
        .route("/api/", unknown.clone())
        .route("/api/{*rest}", unknown)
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

fn list_variants(request: &HttpRequest) -> Result<Reply, Refusal> {
    let catalogue = request.catalogue();
    let variants = variant_filter(&request.uri)
        .and_then(|filter| filter.apply(&catalogue.registry, catalogue.all()))
        .map_err(|error| Refusal::malformed(format!("{error:#}")))?;
    Ok(Reply::json(&variants.iter().map(|variant| variant.variant_json(false)).collect::<Value>()))
}

fn variant_filter(uri: &Uri) -> anyhow::Result<VariantFilter> {
    let mut filter = VariantFilter::default();
    for (key, value) in form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()) {
        let bounds = || value.parse().map(Some).with_context(|| format!("`{key}`"));
        match &*key {
            "words" => filter.words += &format!(" {value}"),
            "game" => filter.game = Some(value.into()),
            "players" => filter.players = bounds()?,
            "size" => filter.size = bounds()?,
            "centres" | "centers" => filter.centres = bounds()?,
            "rule" => filter.rules.extend(value.split(',').map(String::from)),
            _ => {}
        }
    }
    Ok(filter)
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
        &map_style(&request.uri)?,
    )?)
}

/// The labels and the region that a request's query asks for.
pub(crate) fn map_style(uri: &Uri) -> Result<MapStyle, Refusal> {
    let mut style = MapStyle::default();
    for (key, value) in form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()) {
        match &*key {
            "labels" => style.labels = Some(value.parse().map_err(Refusal::malformed)?),
            "region" => style.region.push(value.into()),
            _ => {}
        }
    }
    Ok(style)
}

/// The effort of a search that a request's query asks for.
pub(crate) fn effort(uri: &Uri) -> Result<usize, Refusal> {
    let mut query = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    match query.find(|(key, _)| key == "effort").map(|(_, effort)| effort.parse()) {
        None => Ok(FULL_EFFORT),
        Some(Ok(effort @ 1..=FULL_EFFORT)) => Ok(effort),
        Some(_) => Err(Refusal::malformed(format!("`effort` goes from 1 to {FULL_EFFORT}"))),
    }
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
        let reply = Reply::new("image/png", picture.to_png(Some(width))?);
        Ok(reply.naming_undrawn(&picture.names_without_font()))
    }
}
