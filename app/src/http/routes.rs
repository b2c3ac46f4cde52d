//! The whole router: `/health`, the viewer, our API, and the routes that the games bring.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::{MethodRouter, any, any_service};
use schemars::JsonSchema;
use serde_json::Value;

use super::openapi::{SchemaFn, schema};
use super::{Cost, Endpoint, HttpRequest, Refusal, Reply, Site, Style, api, viewer};

pub(crate) type Routes = Router<Arc<Site>>;
pub(crate) type Methods = MethodRouter<Arc<Site>>;
pub(super) type Handler = fn(&HttpRequest) -> Result<Reply, Refusal>;

/// All that the service answers. Both the router and the OpenAPI document are made from it.
#[derive(Clone, Debug, Default)]
pub(crate) struct RouteTable {
    pub(super) api: Vec<(Route, Response, Handler)>,
    /// Of each game's variants, as `/variants` has them.
    pub variant_schemas: Vec<SchemaFn>,
    /// Each makes a game's routes outside `/api`. At most one of those may have a fallback.
    pub others: Vec<fn(&Site) -> Routes>,
}

/// A route under `/api/v1`.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub path: &'static str,
    /// Its `operationId`.
    pub id: &'static str,
    pub summary: &'static str,
    /// For a POST: the schema of its body, and an example. With `None` it is a GET.
    pub body: Option<(SchemaFn, fn() -> Value)>,
}

/// What such a route answers with.
#[derive(Clone, Copy, Debug)]
pub(super) enum Response {
    Json(SchemaFn),
    /// JSON from a search, whose effort is in the query.
    Search(SchemaFn),
    /// A variant of any game.
    Variant,
    Variants,
    Picture,
}

impl RouteTable {
    /// The routes that are common to all games.
    pub fn new() -> RouteTable {
        RouteTable { api: api::common_routes(), ..RouteTable::default() }
    }

    /// Adds a route that answers with a `T`.
    pub fn add_json<T: JsonSchema>(&mut self, route: Route, handler: Handler) {
        self.api.push((route, Response::Json(schema::<T>), handler));
    }

    /// Adds a route that takes an [effort](api::effort), and answers with a `T`.
    pub fn add_search<T: JsonSchema>(&mut self, route: Route, handler: Handler) {
        self.api.push((route, Response::Search(schema::<T>), handler));
    }

    pub fn add_picture(&mut self, route: Route, handler: Handler) {
        self.api.push((route, Response::Picture, handler));
    }

    pub(super) fn router(&self, site: Site) -> Router {
        let site = Arc::new(site);
        let mut game_routes = Routes::new();
        for routes in &self.others {
            game_routes = game_routes.merge(routes(&site));
        }
        // Other methods go on to the games, for which `/health` may be a match of `/{variant}`.
        let other_methods: Methods = any_service(game_routes.clone().with_state(site.clone()));
        let get = |answer: Handler| {
            other_methods.clone().get(Endpoint::new(Style::PrivateJson, Cost::Trivial, answer))
        };
        let to_page = Endpoint::new(Style::PrivateText, Cost::Trivial, |_| Reply::redirect("/ui"));
        game_routes
            .route("/health", get(|_| Ok(Reply::text("ok\n"))))
            .route("/ui", get(viewer::page))
            .route("/ui/", no_methods().get(to_page))
            .merge(viewer::routes())
            .merge(api::router(self))
            .with_state(site)
    }
}

/// Answers with an empty 405 to every method that is not added to it.
pub(crate) fn no_methods() -> Methods {
    any(Endpoint::status(Style::PrivateText, StatusCode::METHOD_NOT_ALLOWED))
}
