//! JSON that reads well in a diff: merge patches (RFC 7396), and a layout by width.

use serde_json::{Map, Value};

const WIDTH: usize = 160;

/// The sequence in which keys are written. Any others stand at `*`, sorted by the alphabet.
const KEY_SEQUENCE: [&str; 22] = [
    "boardjudge",
    "game",
    "variant",
    "rules",
    "limit",
    "metadata",
    "start",
    "phase",
    "typed",
    "order",
    "resigns",
    "taken_over",
    "after_step",
    "steps",
    "pending",
    "later",
    "messages",
    "from",
    "to",
    "*",
    "result",
    "variant_files",
];

/// The patch that turns `old` into `new`.
pub(super) fn difference(old: &Value, new: &Value) -> Value {
    let Some((old, new)) = old.as_object().zip(new.as_object()) else { return new.clone() };
    let mut changes = Map::new();
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        changes.insert(key.clone(), Value::Null);
    }
    for (key, value) in new {
        let old_value = old.get(key);
        if old_value != Some(value) {
            changes.insert(key.clone(), difference(old_value.unwrap_or(&Value::Null), value));
        }
    }
    Value::Object(changes)
}

pub(super) fn patch(target: &mut Value, changes: &Value) {
    let Value::Object(changes) = changes else { return target.clone_from(changes) };
    let mut fields = if let Value::Object(fields) = target.take() { fields } else { Map::new() };
    for (key, change) in changes {
        match fields.get_mut(key) {
            _ if change.is_null() => _ = fields.remove(key),
            Some(field) => patch(field, change),
            None => patch(fields.entry(key).or_insert(Value::Null), change),
        }
    }
    *target = Value::Object(fields);
}

/// The text of a value. What fits on a line stands on one.
pub(super) fn lay_out(value: &Value) -> String {
    text(value, 0) + "\n"
}

fn text(value: &Value, indent: usize) -> String {
    let (open, items, close): (_, Vec<_>, _) = match value {
        Value::Array(items) => {
            ('[', items.iter().map(|item| text(item, indent + 1)).collect(), ']')
        }
        Value::Object(fields) => {
            let rank = |key: &str| KEY_SEQUENCE.iter().position(|known| *known == key);
            let mut fields: Vec<_> = fields.iter().collect();
            crate::sort::sort_by_key(&mut fields, |(key, _)| rank(key).or(rank("*")));
            let field = |(key, value): (&String, _)| {
                format!("{}: {}", Value::from(&**key), text(value, indent + 1))
            };
            ('{', fields.into_iter().map(field).collect(), '}')
        }
        _ => return value.to_string(),
    };
    let width: usize = items.iter().map(|item| item.len() + 2).sum();
    if items.is_empty() || indent + width <= WIDTH {
        return format!("{open}{}{close}", items.join(", "));
    }
    let margin = " ".repeat(indent);
    format!("{open}\n{margin} {}\n{margin}{close}", items.join(&format!(",\n{margin} ")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn values() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![(0..3).prop_map(Value::from), "[a\"\n]{0,60}".prop_map(Value::from)];
        leaf.prop_recursive(4, 40, 5, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::btree_map("[abc]", inner, 0..4).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn a_difference_patches_the_old_into_the_new(mut old in values(), new in values()) {
            let changes = difference(&old, &new);
            patch(&mut old, &changes);
            prop_assert_eq!(old, new);
        }

        #[test]
        fn the_layout_changes_no_value(value in values()) {
            prop_assert_eq!(serde_json::from_str::<Value>(&lay_out(&value)).unwrap(), value);
        }
    }
}
