//! The page as one file: its markup, style and modules, and a game if it opens with one.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;

use anyhow::Result;
use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::GzEncoder};
use serde::Serialize;
use serde_json::{Value, json};

use crate::session::ShownGame;

const MARKUP: &str = include_str!("../../web/index.html");

/// Level 6, the usual one, takes longer than drawing the pictures does.
const COMPRESSION: Compression = Compression::new(2);

macro_rules! modules {
    ($($name:literal),*) => {
        [$((concat!("#", $name), include_str!(concat!("../../web/", $name, ".js")))),*]
    };
}

const MODULES: &[(&str, &str)] = &modules!(
    "actions",
    "address",
    "advice",
    "analysis",
    "camera",
    "chart",
    "clicks",
    "dom",
    "editor",
    "embedded",
    "files",
    "frames",
    "ledger",
    "log",
    "main",
    "menu",
    "messages",
    "navigation",
    "picker",
    "results",
    "screen",
    "service",
    "sharing",
    "stage",
    "start",
    "state",
    "storage",
    "undo"
);

/// The page that a service hands out.
#[derive(Default)]
pub(crate) struct Page {
    game: Option<ShownGame>,
    packed_opening: String,
    /// The page names the game by this when it asks for more of it.
    token: String,
}

impl Page {
    pub fn showing(game: ShownGame) -> Result<Page> {
        Ok(Page { packed_opening: pack(&game.opening())?, game: Some(game), token: random_token() })
    }

    /// A page that holds every frame, and asks nothing of any service. Each batch is packed on a line
    /// of its own, so that the page unpacks only what is looked at. The first has the parts that all share.
    pub fn offline(game: &ShownGame) -> Result<String> {
        let mut lines = vec![pack(&game.offline_opening())?];
        let mut shared = Vec::new();
        for first in game.batch_starts() {
            let batch = game.frames_around(first, &shared)?;
            lines.push(pack(&batch)?);
            if first == 0 {
                shared = batch.parts.into_iter().filter_map(|part| part.key).collect();
            }
        }
        Ok(html("none", "", &lines.join("\n")))
    }

    pub(super) fn to_html(&self) -> String {
        html("self", &self.token, &self.packed_opening)
    }

    pub(super) fn game(&self, token: &str) -> Option<&ShownGame> {
        self.game.as_ref().filter(|_| token == self.token)
    }
}

/// Gzipped JSON in base 64, so that none of the game's text can be mistaken for markup.
fn pack(value: &impl Serialize) -> Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), COMPRESSION);
    encoder.write_all(&serde_json::to_vec(value)?)?;
    Ok(STANDARD.encode(encoder.finish()?))
}

fn random_token() -> String {
    format!("{:x}", RandomState::new().hash_one(()))
}

/// `service` is whom the page may ask, in the words of its content security policy.
fn html(service: &str, token: &str, packed_game: &str) -> String {
    let url = |code| format!("data:text/javascript;charset=utf-8;base64,{}", STANDARD.encode(code));
    let imports: Value = MODULES.iter().map(|&(name, code)| (name, url(code))).collect();
    MARKUP
        .replace("{nonce}", &random_token())
        .replace("{service}", service)
        .replace("{token}", token)
        .replace("/* {style} */", include_str!("../../web/style.css"))
        .replace(r#""{imports}""#, &json!({ "imports": imports }).to_string())
        .replace("{timeline}", packed_game)
}
