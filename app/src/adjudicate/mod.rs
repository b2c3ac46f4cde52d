//! `boardjudge adjudicate`

mod json;

use std::io::{self, Write};

use annotate_snippets::Level;
use anyhow::Result;
use boardjudge_diplomacy::Sheet;

use crate::cli::Adjudicate;
use crate::{Status, diagnostics, input, variants};

pub(crate) fn run(args: &Adjudicate) -> Result<Status> {
    if args.json { json::run(args) } else { judge_sheet(args) }
}

fn judge_sheet(args: &Adjudicate) -> Result<Status> {
    let judging = &args.judging;
    let variant = variants::find(judging.variant.as_deref().unwrap_or(variants::DEFAULT))?;
    let variant = variants::judged_by(variant, judging.rules, judging.resolver());
    let (name, text) = (input::name(&args.file), input::read_text(&args.file, Sheet::SIZE_LIMIT)?);
    anyhow::ensure!(
        !text.trim_start().starts_with("{\""),
        "{name} is JSON, and no sheet of orders; add --json"
    );

    let read = if args.infer_units { Sheet::read_inferring_units } else { Sheet::read };
    match read(&variant, &text) {
        Ok(sheet) => {
            let report = sheet.judge();
            diagnostics::show(&Level::WARNING, &name, &text, report.diagnostics());
            io::stdout().write_all(report.to_string().as_bytes())?;
            Ok(Status::Done)
        }
        Err(error) => {
            diagnostics::show(&Level::ERROR, &name, &text, error.diagnostics());
            Ok(Status::Unusable)
        }
    }
}
