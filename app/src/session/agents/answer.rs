//! An agent's answer, and the line in which a program gives it.

use boardjudge_kernel::text::excerpt;
use serde::Deserialize;

/// An agent's answer.
#[derive(Debug, Default)]
pub struct Answer {
    /// The orders, as free text.
    pub orders: String,
    /// To whom, or with `None` to everybody, and what.
    pub messages: Vec<(Option<Vec<String>>, String)>,
    /// An answer that could not be taken as one, with the reason.
    pub unreadable: Option<(String, String)>,
}

/// An answer in full.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FullAnswer {
    orders: Option<Texts>,
    #[serde(default)]
    messages: Vec<Message>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Message {
    /// Everybody, if it is left out.
    to: Option<Texts>,
    text: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
enum Texts {
    One(String),
    Many(Vec<String>),
}

impl Texts {
    fn into_vec(self) -> Vec<String> {
        match self {
            Texts::One(text) => vec![text],
            Texts::Many(texts) => texts,
        }
    }
}

/// A line that begins like JSON is read as JSON, and any other as free text.
pub(super) fn read(line: &str) -> Result<Answer, String> {
    let only_orders = |orders| FullAnswer { orders, messages: Vec::new() };
    let answer = match line.chars().next() {
        Some('{') => serde_json::from_str(line),
        Some('[' | '"') => serde_json::from_str(line).map(only_orders),
        _ if line == "null" => Ok(only_orders(None)),
        _ => Ok(only_orders(Some(Texts::One(line.to_owned())))),
    };
    let FullAnswer { orders, messages } = answer.map_err(|error| {
        format!("the answer's JSON is wrong: {}", &*excerpt(&error.to_string()))
    })?;
    Ok(Answer {
        orders: orders.map_or(Vec::new(), Texts::into_vec).join("\n"),
        messages: messages
            .into_iter()
            .map(|Message { to, text }| (to.map(Texts::into_vec), text))
            .collect(),
        unreadable: None,
    })
}
