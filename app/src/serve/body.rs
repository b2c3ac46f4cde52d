//! A request's body as JSON text that is safe to parse.

use super::reply::Refusal;
use crate::input;

const MOST_DEPTH: usize = 128;

pub(super) fn json_of(body: &[u8]) -> Result<String, Refusal> {
    let text = input::text_of(body).map_err(Refusal::malformed)?;
    check_depth(text.as_bytes())?;
    Ok(text)
}

/// Serde counts the depth only of values that it keeps, and passes over the others.
fn check_depth(json: &[u8]) -> Result<(), Refusal> {
    // Most bodies have too few brackets to be worth a closer look.
    if opening_brackets(json) <= MOST_DEPTH {
        return Ok(());
    }
    let mut depth = 0_usize;
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'[' | b'{' if depth == MOST_DEPTH => {
                return Err(Refusal::malformed(format!(
                    "JSON may be nested {MOST_DEPTH} deep at most"
                )));
            }
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'"' => {
                while bytes.find(|byte| matches!(byte, b'"' | b'\\')) == Some(&b'\\') {
                    bytes.next();
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Counted in bytes, a chunk at a time, so that the processor adds many at once.
fn opening_brackets(json: &[u8]) -> usize {
    let opens = |&byte: &u8| u8::from((byte == b'[') | (byte == b'{'));
    json.chunks(128).map(|chunk| usize::from(chunk.iter().map(opens).sum::<u8>())).sum()
}
