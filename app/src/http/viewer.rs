//! What the viewer's page asks about games. These routes are private to it.
//!
//! A game that the user has dropped comes with each request. The one that `boardjudge view` was
//! started with stays here, under `/ui/own`, since the page may hold only its audience's view of it.

use anyhow::anyhow;
use serde::Serialize;

use super::routes::Handler;
use super::{
    Cost, Endpoint, HttpRequest, Methods, Page, Refusal, Reply, Routes, Style, no_methods,
};
use crate::session::{AudienceOptions, SettingNames, ShownGame};

/// The page has no options, so its errors point to the program that has.
const NO_OPTIONS: SettingNames = {
    const COMMAND: &str = "the command `boardjudge view`, as this page cannot";
    SettingNames { game_id: COMMAND, variant: COMMAND, ..SettingNames::KEYS }
};

pub(super) fn routes() -> Routes {
    let get = |answer: Handler| {
        no_methods().get(Endpoint::new(Style::PrivateJson, Cost::Trivial, answer))
    };
    Routes::new()
        .route("/ui/timeline", viewer_post(|request| Ok(Reply::json(&dropped(request)?.opening()))))
        .route("/ui/frames", viewer_post(|request| frames(&dropped(request)?, request)))
        .route("/ui/file", viewer_post(|request| file(&dropped(request)?)))
        .route("/ui/offline", viewer_post(|request| offline(&dropped(request)?)))
        .route("/ui/own/frames", get(|request| frames(own(request)?, request)))
        .route("/ui/own/file", get(|request| file(own(request)?)))
        .route("/ui/own/offline", get(|request| offline(own(request)?)))
}

pub(super) fn page(request: &HttpRequest) -> Result<Reply, Refusal> {
    Ok(Reply::html(request.site.page.to_html()).no_sniff())
}

/// A route that only the viewer's page calls.
pub(crate) fn viewer_post(answer: Handler) -> Methods {
    no_methods().post(Endpoint::new(Style::PrivateJson, Cost::Unknown, answer))
}

/// An answer in JSON, or an error in the page's words.
pub(crate) fn for_the_page(answer: anyhow::Result<impl Serialize>) -> Result<Reply, Refusal> {
    Ok(Reply::json(&answer.map_err(in_the_pages_words)?))
}

fn in_the_pages_words(error: anyhow::Error) -> Refusal {
    anyhow!(NO_OPTIONS.describe(&error)).into()
}

/// The query may give the file's `name`, and as its audience one `seat` or `private`.
fn dropped(request: &HttpRequest) -> Result<ShownGame, Refusal> {
    let name = request.query("name").unwrap_or_else(|| "the file".to_owned());
    let audience = AudienceOptions {
        seats: request.query("seat").into_iter().collect(),
        private: request.query("private").is_some(),
        pending: false,
    };
    ShownGame::of_upload(&name, request.unpacked_text()?, &audience, request.catalogue())
        .map_err(in_the_pages_words)
}

/// A page can outlive its service, and then meet another one at the same address.
fn own(request: &HttpRequest) -> Result<&ShownGame, Refusal> {
    let game = request.query("token").and_then(|token| request.site.page.game(&token));
    game.ok_or_else(|| Refusal::not_found("the viewer has been started again; reload this page"))
}

/// The query gives an `index`, and in `have` the keys of the parts that the page has, with commas.
fn frames(game: &ShownGame, request: &HttpRequest) -> Result<Reply, Refusal> {
    let index = request.query("index").unwrap_or_default().parse().map_err(Refusal::malformed)?;
    let keys = request.query("have").unwrap_or_default();
    let keys: Vec<_> = keys.split(',').map(str::to_owned).collect();
    for_the_page(game.frames_around(index, &keys))
}

fn file(game: &ShownGame) -> Result<Reply, Refusal> {
    for_the_page(game.file_for_analysis())
}

fn offline(game: &ShownGame) -> Result<Reply, Refusal> {
    Ok(Reply::new("application/octet-stream", Page::offline(game)?).no_sniff())
}
