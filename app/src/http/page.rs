//! The page as one file: its markup, style and modules, and a timeline if it has one.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;

use anyhow::Result;
use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};

use crate::session::timeline::Timeline;

const MARKUP: &str = include_str!("../../web/index.html");

macro_rules! modules {
    ($($name:literal),*) => {
        [$((concat!("#", $name), include_str!(concat!("../../web/", $name, ".js")))),*]
    };
}

const MODULES: &[(&str, &str)] = &modules!(
    "advice", "analysis", "chart", "dom", "editor", "ledger", "main", "menu", "picker", "results",
    "service", "stage"
);

#[derive(Default)]
pub(crate) struct Page {
    /// Gzipped JSON in base 64, so that none of the game's text can be mistaken for markup.
    timeline: String,
}

impl Page {
    pub fn showing(timeline: &Timeline) -> Result<Page> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&serde_json::to_vec(timeline)?)?;
        Ok(Page { timeline: STANDARD.encode(encoder.finish()?) })
    }

    /// If `is_served`, the page may ask its service for timelines and analyses.
    pub fn to_html(&self, is_served: bool) -> String {
        let url =
            |code| format!("data:text/javascript;charset=utf-8;base64,{}", STANDARD.encode(code));
        let imports: Value = MODULES.iter().map(|&(name, code)| (name, url(code))).collect();
        MARKUP
            .replace("{nonce}", &format!("{:x}", RandomState::new().hash_one(())))
            .replace("{service}", if is_served { "self" } else { "none" })
            .replace("/* {style} */", include_str!("../../web/style.css"))
            .replace(r#""{imports}""#, &json!({ "imports": imports }).to_string())
            .replace("{timeline}", &self.timeline)
    }
}
