//! The whole router: `/health`, the viewer, our API, and the routes that the games bring.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::{MethodRouter, any, any_service};

use super::{Cost, Endpoint, HttpRequest, Refusal, Reply, Site, Style, api};

pub(crate) type Routes = Router<Arc<Site>>;
pub(crate) type Methods = MethodRouter<Arc<Site>>;

/// Makes a game's routes. At most one of them may have a fallback.
pub(crate) type GameRoutes = fn(&Site) -> Routes;

pub(super) fn router(site: Site, games: &[GameRoutes]) -> Router {
    let site = Arc::new(site);
    let mut game_routes = Routes::new();
    for routes in games {
        game_routes = game_routes.merge(routes(&site));
    }
    // Other methods go on to the games, for which `/health` may be a match of `/{variant}`.
    let other_methods: Methods = any_service(game_routes.clone().with_state(site.clone()));
    let get = |answer: fn(&HttpRequest) -> Result<Reply, Refusal>| {
        other_methods.clone().get(Endpoint::new(Style::PrivateJson, Cost::Trivial, answer))
    };
    let to_page = Endpoint::new(Style::PrivateText, Cost::Trivial, |_| Reply::redirect("/ui"));
    game_routes
        .route("/health", get(|_| Ok(Reply::text("ok\n"))))
        .route("/ui", get(|request| Ok(Reply::html(request.site.page.to_html(true)).no_sniff())))
        .route("/ui/", no_methods().get(to_page))
        .route("/ui/timeline", viewer_post(timeline))
        .merge(api::routes())
        .with_state(site)
}

/// Answers with an empty 405 to every method that is not added to it.
pub(crate) fn no_methods() -> Methods {
    any(Endpoint::status(Style::PrivateText, StatusCode::METHOD_NOT_ALLOWED))
}

/// A route that only the viewer's page calls.
pub(crate) fn viewer_post(answer: fn(&HttpRequest) -> Result<Reply, Refusal>) -> Methods {
    no_methods().post(Endpoint::new(Style::PrivateJson, Cost::Unknown, answer))
}

fn timeline(request: &HttpRequest) -> Result<Reply, Refusal> {
    Ok(Reply::json(&request.catalogue().timeline_of_upload(&request.body)?))
}
