//! The page as one file: its markup, style and modules, and a film if it has one.

use std::hash::{BuildHasher, RandomState};

use anyhow::Result;
use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};

use super::Film;

const MARKUP: &str = include_str!("../../web/index.html");

macro_rules! modules {
    ($($name:literal),*) => {
        [$((concat!("#", $name), include_str!(concat!("../../web/", $name, ".js")))),*]
    };
}

const MODULES: &[(&str, &str)] = &modules!(
    "analysis", "chart", "dom", "editor", "ledger", "main", "picker", "results", "service", "stage"
);

#[derive(Default)]
pub(crate) struct Page {
    /// Gzipped JSON in base 64, in which no text of the game can be taken for markup.
    film: String,
}

impl Page {
    pub(super) fn showing(film: &Film) -> Result<Page> {
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        std::io::Write::write_all(&mut packer, &serde_json::to_vec(film)?)?;
        Ok(Page { film: STANDARD.encode(packer.finish()?) })
    }

    /// A page that `is_served` may ask its service for films and analyses.
    pub fn to_html(&self, is_served: bool) -> String {
        let url =
            |code| format!("data:text/javascript;charset=utf-8;base64,{}", STANDARD.encode(code));
        let imports = Value::from_iter(MODULES.iter().map(|&(name, code)| (name, url(code))));
        MARKUP
            .replace("{nonce}", &format!("{:x}", RandomState::new().hash_one(())))
            .replace("{service}", if is_served { "self" } else { "none" })
            .replace("/* {style} */", include_str!("../../web/style.css"))
            .replace(r#""{imports}""#, &json!({ "imports": imports }).to_string())
            .replace("{film}", &self.film)
    }
}
