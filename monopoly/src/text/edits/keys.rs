//! `set KEY: VALUE`, which reaches every key of a position as it is saved.

use boardjudge_kernel::text::{excerpt, is_same_name, printable};
use serde_json::{Map, Value};

use crate::Setup;
use crate::text::check_json_sums;
use crate::text::words::Words;

const KEYWORD: &str = "SET";
/// No key of a position lies deeper.
const DEEPEST: usize = 6;

pub(super) fn is_by_key(edit: &str) -> bool {
    Words::of(edit).take(&[KEYWORD])
}

pub(super) fn apply(mut setup: Setup, edits: &[&str]) -> Result<Setup, String> {
    for edit in edits {
        setup = with_key(&setup, edit).map_err(|why| format!("{:?}: {why}", excerpt(edit)))?;
    }
    Ok(setup)
}

/// The value is JSON or a bare word. `none` takes the key out.
fn with_key(setup: &Setup, edit: &str) -> Result<Setup, String> {
    let after_keyword = edit.trim().split_once(char::is_whitespace).map(|(_, rest)| rest);
    let Some((path, text)) = after_keyword.and_then(|rest| rest.split_once(':')) else {
        return Err("write a key, a colon and a value, as in `set players.Ann.deals: 0`".into());
    };
    let text = text.trim();
    check_json_sums(text).map_err(|fault| format!("{}; {}", fault.message, fault.suggestion))?;
    let value = match serde_json::from_str(text) {
        _ if text.eq_ignore_ascii_case("none") => Value::Null,
        Ok(value) => value,
        Err(error) if text.starts_with(['{', '[', '"']) => {
            return Err(format!("in the JSON, {error}"));
        }
        Err(_) => text.into(),
    };
    let keys: Vec<_> = path.split('.').map(str::trim).collect();
    if keys.len() > DEEPEST {
        return Err("no key lies so deep".into());
    }
    let mut json = serde_json::json!(setup);
    put(&mut json, &keys, value)?;
    serde_json::from_value(json).map_err(|error| printable(&error.to_string()))
}

fn put(json: &mut Value, keys: &[&str], value: Value) -> Result<(), String> {
    let Some((key, deeper)) = keys.split_first() else {
        *json = value;
        return Ok(());
    };
    let Some(fields) = json.as_object_mut() else {
        return Err(format!("{:?} is no key there; set the whole value", excerpt(key)));
    };
    let known = fields.keys().find(|known| is_same_name(known, key));
    let key = known.map_or((*key).to_owned(), String::clone);
    // A key that is not there stays as null, so that a misspelt one is refused.
    if deeper.is_empty() && value.is_null() && fields.remove(&key).is_some() {
        return Ok(());
    }
    put(fields.entry(key).or_insert(Value::Object(Map::new())), deeper, value)
}
