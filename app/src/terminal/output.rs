//! Standard output.

use std::io::{self, ErrorKind, Write};

use serde::Serialize;
use serde_json::json;

use super::diagnostics;

/// A result as one line of JSON, with its keys in alphabetical order.
pub(crate) fn json_line(result: &impl Serialize) -> String {
    format!("{}\n", json!(result))
}

pub(crate) fn json_or_text(is_json: bool, result: &impl Serialize, text: &str) -> String {
    if is_json { json_line(result) } else { text.to_owned() }
}

pub(crate) fn print(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// Prints the news of a change that is on the disk already. That cannot fail the command, or a script
/// that tries again would make the change twice.
pub(crate) fn print_after_saving(text: &str) {
    if let Err(error) = print(text)
        && error.kind() != ErrorKind::BrokenPipe
    {
        diagnostics::warning(format_args!(
            "the change is saved, but its report cannot be written: {error}"
        ));
    }
}
