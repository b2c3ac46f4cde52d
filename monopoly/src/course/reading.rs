//! How the course reads an answer from a Python value.
//!
//! Values come as JSON, with arrays for tuples and lists. An object stands for a value that JSON has no
//! form for, and may name its Python `type`.

use serde_json::Value;

use super::{JailDecision, Mistake, Request, Trade};

/// What a value counts as, and what was wrong with it.
#[derive(Debug)]
pub struct Reading<T> {
    /// The answer, which is the default if the value is none.
    pub answer: T,
    /// Why the value, or a sum in it, is no answer.
    pub mistake: Option<Mistake>,
}

impl<T: Default> From<Result<T, Mistake>> for Reading<T> {
    fn from(result: Result<T, Mistake>) -> Reading<T> {
        match result {
            Ok(answer) => Reading { answer, mistake: None },
            Err(mistake) => Reading { answer: T::default(), mistake: Some(mistake) },
        }
    }
}

impl Reading<bool> {
    /// An answer to `buyProperty` or `respondTrade`.
    pub fn of_choice(value: &Value) -> Self {
        let mistake = || {
            let advice = match value {
                Value::Null => "return True or False on every path through the method",
                Value::String(_) | Value::Array(_) => "return True or False",
                Value::Bool(_) | Value::Number(_) | Value::Object(_) => "return bool(answer)",
            };
            Mistake::new("only Python's own True or False is an answer", advice)
                .with_details(format!("this is {}", kind(value)))
        };
        value.as_bool().ok_or_else(mistake).into()
    }
}

impl Reading<u64> {
    /// An answer to `auctionProperty`.
    pub fn of_bid(value: &Value) -> Self {
        let advice = "return a number such as 60, or 0 for no bid";
        sum(value).ok_or_else(|| Mistake::new("a bid is a number, 0 or more", advice)).into()
    }
}

impl Reading<JailDecision> {
    /// An answer to `jailDecision`.
    pub fn of_jail_decision(value: &Value) -> Self {
        const RULE: &str = r#"an answer is ("R",), ("P",), ("C", 40) or ("C", 41)"#;
        const CARD: &str = r#"return ("C", 40) for Chance's card, or ("C", 41) for the other"#;
        let decision = match (value.get(0).and_then(Value::as_str), value.get(1).and_then(integer))
        {
            (Some("R"), _) => Ok(JailDecision::Throw),
            (Some("P"), _) => Ok(JailDecision::Pay),
            (Some("C"), Some(id)) => Ok(JailDecision::Card(id)),
            (Some("C"), None) => Err(Mistake::new(RULE, CARD)),
            _ => Err(match value.as_str() {
                Some(letter @ ("R" | "P")) => {
                    Mistake::new(RULE, &format!(r#"return ("{letter}",), with the comma"#))
                        .with_details("this is a string, and no tuple".into())
                }
                Some("C") => Mistake::new(RULE, CARD),
                _ => Mistake::new(RULE, r#"return ("R",) to throw, or ("P",) to pay"#),
            }),
        };
        decision.into()
    }
}

impl Reading<Option<Request>> {
    /// An answer to `getBSMTDecision`. `None` and `False` are passes.
    pub fn of_request(value: &Value) -> Self {
        let pair = |pair: &Value| Some((integer(pair.get(0)?)?, integer(pair.get(1)?)?));
        let pairs = |letter: &str| {
            let pairs = value[1].as_array().and_then(|items| items.iter().map(pair).collect());
            pairs.ok_or_else(|| {
                Mistake::new(
                    r#""B" and "S" take a list of pairs of whole numbers"#,
                    &format!(r#"return ("{letter}", [(id, count), ...]), even for one lot"#),
                )
            })
        };
        let request = match value[0].as_str() {
            Some("B") => pairs("B").map(Request::Build),
            Some("S") => pairs("S").map(Request::Sell),
            Some("M") => integers(&value[1]).map(Request::Mortgage).ok_or_else(|| {
                let advice = r#"return ("M", [id, ...]), even for one property"#;
                Mistake::new(r#""M" takes a list of whole numbers"#, advice)
            }),
            Some("T") => return read_trade(value),
            _ if matches!(value, Value::Null | Value::Bool(false)) => return Ok(None).into(),
            _ => Err(Mistake::new(
                r#"an answer is None, or one tuple that begins with "B", "S", "M" or "T""#,
                r#"return None to pass, or one request a call, such as ("B", [(1, 1)])"#,
            )),
        };
        request.map(Some).into()
    }
}

/// A sum that is no number counts as 0, and the offer stands.
fn read_trade(value: &Value) -> Reading<Option<Request>> {
    let [Some(offered), Some(asked)] = [&value[2], &value[4]].map(integers) else {
        return Err(Mistake::new(
            r#""T" takes a sum and a list of ids for each side"#,
            r#"return ("T", cash offered, [ids], cash asked, [ids]), with 0 and [] for none"#,
        ))
        .into();
    };
    let sums = [sum(&value[1]), sum(&value[3])];
    let [cash_offered, cash_asked] = sums.map(Option::unwrap_or_default);
    let advice = "write 0 for no cash, and ask for a sum in place of offering a negative one";
    Reading {
        answer: Some(Request::Trade(Trade { cash_offered, offered, cash_asked, asked })),
        mistake: sums
            .contains(&None)
            .then(|| Mistake::new("the cash in an offer is a number, 0 or more", advice)),
    }
}

impl Request {
    /// Reads a Python value, with arrays for its tuples and lists. A value that is not a request
    /// gives `None`, which is a pass.
    pub fn from_json(value: &Value) -> Option<Request> {
        Reading::of_request(value).answer
    }
}

impl JailDecision {
    /// Reads a Python value. Anything invalid, even the bare string `"P"`, means a throw.
    pub fn from_json(value: &Value) -> JailDecision {
        Reading::of_jail_decision(value).answer
    }
}

/// A bid or a sum in a trade, as the course reads it from any value: by Python's `int()`, and 0 if
/// that fails or is negative.
pub fn whole_number(value: &Value) -> u64 {
    sum(value).unwrap_or(0)
}

/// `None` if Python's `int()` fails or is negative.
fn sum(value: &Value) -> Option<u64> {
    match value {
        Value::Bool(truth) => Some((*truth).into()),
        Value::Number(number) => {
            let cut_off = number.as_f64().filter(|&number| number > -1.0);
            number.as_u64().or(cut_off.map(|number| number as u64))
        }
        Value::String(text) => text.trim().parse().ok(),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

/// An id or a count. In Python, `2.0` finds the same key as `2`.
fn integer(value: &Value) -> Option<i64> {
    value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

fn integers(value: &Value) -> Option<Vec<i64>> {
    value.as_array()?.iter().map(integer).collect()
}

fn kind(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(_) => "a bool".into(),
        Value::Number(_) => "a number".into(),
        Value::String(_) => "a string".into(),
        Value::Array(_) => "a list or a tuple".into(),
        Value::Object(_) => format!("of the type {}", value["type"].as_str().unwrap_or("object")),
    }
}
