//! `boardjudge adjudicate`

mod json;

use std::io::{self, Write};

use annotate_snippets::Level;
use anyhow::Result;
use boardjudge_diplomacy::Sheet;

use crate::cli::Adjudicate;
use crate::pictures::{self, Frame};
use crate::{Status, diagnostics, input, variants};

pub(crate) fn run(args: &Adjudicate) -> Result<Status> {
    anyhow::ensure!(
        args.picture.is_some() || (args.drawing.map.is_none() && args.drawing.width.is_none()),
        "--map and --width are for --picture"
    );
    anyhow::ensure!(
        args.picture.as_ref().is_none_or(|path| path != "-"),
        "the report goes to standard output, so give the picture a file"
    );
    if args.json { json::run(args) } else { judge_sheet(args) }
}

fn judge_sheet(args: &Adjudicate) -> Result<Status> {
    let judging = &args.judging;
    let frame =
        args.picture.as_deref().map(|path| Frame::new(Some(path), &args.drawing)).transpose()?;
    let origin = judging.variant.as_deref().unwrap_or(variants::DEFAULT);
    let variant = variants::find(origin)?;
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
            let report = if args.private { report } else { report.for_everybody() };
            if let Some(frame) = frame {
                let atlas =
                    pictures::atlas(&variant, args.drawing.map.as_deref(), origin.as_ref())?;
                frame.hang(&atlas.report(&report), None)?;
            }
            io::stdout().write_all(report.to_string().as_bytes())?;
            Ok(Status::Done)
        }
        Err(error) => {
            diagnostics::show(&Level::ERROR, &name, &text, error.diagnostics());
            Ok(Status::Unusable)
        }
    }
}
