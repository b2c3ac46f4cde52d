//! `boardjudge adjudicate`

mod check;
mod json;

use std::path::PathBuf;

use annotate_snippets::Level;
use anyhow::{Result, ensure};
use boardjudge_diplomacy::Sheet;
use clap::Parser;
use serde_json::Value;

use super::{DEFAULT_VARIANT, Judging, among_powers, as_diplomacy, maps, under_rulebook};
use crate::cli::{App, Command, PictureArgs, PostingArgs, Status};
use crate::input;
use crate::session::orders::find_seat;
use crate::session::{Detail, Registry};
use crate::terminal::{diagnostics, output};

/// Judge one phase of Diplomacy and explain every result
#[derive(Debug, Parser)]
#[command(
    name = "adjudicate",
    after_help = r#"Examples:
  echo 'France: A Par - Bur; Germany: A Mun - Bur' | boardjudge adjudicate -
  boardjudge adjudicate --infer-units --trace puzzle.txt
  boardjudge adjudicate --check results.txt
  echo '{"orders": {"FRANCE": ["A PAR - BUR"]}}' | boardjudge adjudicate --json -"#
)]
pub(super) struct Adjudicate {
    /// A sheet of orders under power headings, or with --json a stream of requests; - is standard input
    file: PathBuf,

    /// Read JSON requests, and write one answer a line
    #[arg(long, conflicts_with_all = ["brief", "split"])]
    json: bool,

    /// Take the units from the orders, for a puzzle that states no position
    #[arg(long, conflicts_with = "json")]
    infer_units: bool,

    /// Say where the verdicts in another judge's posted results differ from ours
    #[arg(long, conflicts_with_all = ["json", "infer_units", "private", "picture"])]
    check: bool,

    /// Report every line of the sheet, also talk and orders for no unit or for another phase
    #[arg(long, conflicts_with = "json")]
    private: bool,

    /// Under fog of war: report only what this power sees [default: the whole board]
    #[arg(long = "as", value_name = "POWER", conflicts_with_all = ["json", "check", "private"])]
    power: Option<String>,

    /// Also draw the orders and results, in this .svg or .png file
    #[arg(
        long,
        short = 'o',
        visible_alias = "output",
        value_name = "FILE",
        conflicts_with = "json"
    )]
    picture: Option<PathBuf>,

    #[command(flatten)]
    posting: PostingArgs,

    #[command(flatten)]
    drawing: PictureArgs,

    #[command(flatten)]
    judging: Judging,
}

impl Command for Adjudicate {
    fn run(self, app: &App) -> Result<Status> {
        ensure!(
            self.picture.is_some() || self.drawing.is_empty(),
            "--labels, --region, --map and --width are for --picture"
        );
        ensure!(
            self.picture.as_ref().is_none_or(|path| path != "-"),
            "the report goes to standard output, so give the picture a file"
        );
        ensure!(
            !self.judging.trace || self.posting.detail() == Detail::Full,
            "a --brief report has no room for a --trace"
        );
        if self.json {
            json::run(app.registry(), &self.file, &self.judging)
        } else {
            self.judge_sheet(app.registry())
        }
    }
}

impl Adjudicate {
    fn judge_sheet(&self, registry: &Registry) -> Result<Status> {
        let picture_output =
            self.picture.as_deref().map(|path| self.drawing.output(path)).transpose()?;
        let variant_name = self.judging.variant.as_deref().unwrap_or(DEFAULT_VARIANT);
        let variant = as_diplomacy(&*registry.variant(variant_name)?)?;
        let variant = among_powers(variant, self.judging.powers.as_deref())?;
        let variant =
            under_rulebook(variant, self.judging.rules).with_resolver(self.judging.resolver());
        let name = input::name(&self.file);
        let text = input::read_text(&self.file, Sheet::SIZE_LIMIT)?;
        // A language model's list of orders is JSON too.
        let is_list = || text.parse::<Value>().is_ok_and(|json| json["orders"].is_array());
        ensure!(
            !text.trim_start().starts_with("{\"") || is_list(),
            "{name} is JSON, and no sheet of orders; add --json"
        );
        if self.check {
            return check::run(&variant, &name, &text);
        }

        let read = if self.infer_units { Sheet::read_inferring_units } else { Sheet::read };
        let report = match read(&variant, &text) {
            Ok(sheet) => sheet.judge(),
            Err(error) => {
                diagnostics::show(&Level::ERROR, &name, &text, error.diagnostics());
                return Ok(Status::Unusable);
            }
        };
        let report = match &self.power {
            Some(power) => report.seen_by(find_seat(&variant, power)?),
            None => report,
        };
        diagnostics::show(&Level::WARNING, &name, &text, report.diagnostics());
        let report = if self.private { report } else { report.for_everybody() };
        if let Some(output) = picture_output {
            let map = maps::read(&variant, self.drawing.map.as_deref(), variant_name.as_ref())?;
            let picture =
                maps::styled(&variant, map.as_deref(), &self.drawing.style())?.report(&report);
            self.drawing.write(output, &picture.into())?;
        }
        let text = match self.posting.detail() {
            Detail::Full => report.to_string(),
            Detail::Brief => report.brief(),
        };
        output::print(&self.posting.split.marked(&text))?;
        Ok(Status::Done)
    }
}
