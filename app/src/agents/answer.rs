//! The line with which a program answers.

use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{Call, Contest};
use serde::Deserialize;

/// More messages than this in one answer are a flood.
const MOST_MESSAGES: usize = 64;

/// An answer in full.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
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
pub(crate) fn follow<R: Contest>(line: &str, call: &mut Call<'_, R>) -> Result<(), String> {
    let answer = match line.chars().next() {
        Some('{') => serde_json::from_str(line),
        Some('[' | '"') => {
            serde_json::from_str(line).map(|orders| Answer { orders, messages: Vec::new() })
        }
        _ => Ok(Answer {
            orders: (line != "null").then(|| Texts::One(line.to_owned())),
            messages: Vec::new(),
        }),
    };
    let Answer { orders, messages } = answer.map_err(|error| {
        format!("the answer's JSON is wrong: {}", &*excerpt(&error.to_string()))
    })?;
    call.write(&orders.map_or(Vec::new(), Texts::into_vec).join("\n"));
    if messages.len() > MOST_MESSAGES {
        return Err(format!("an answer may have at most {MOST_MESSAGES} messages"));
    }
    let rules = call.rules();
    for Message { to, text } in messages {
        let seat = |name: String| {
            rules.find_seat(&name).ok_or_else(|| {
                format!("a message is for {:?}, who is not at the table", excerpt(&name))
            })
        };
        let to =
            to.map_or(Ok(rules.seats()), |names| names.into_vec().into_iter().map(seat).collect())?;
        call.say(to, text);
    }
    Ok(())
}
