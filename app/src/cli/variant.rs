//! `boardjudge variant`: a designer's tools.

use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use anyhow::Result;
use boardjudge_kernel::VariantError;
use boardjudge_kernel::variant::is_game_file;
use clap::builder::NonEmptyStringValueParser;
use clap::{Parser, Subcommand};
use serde_json::json;

use super::map_notes::warn_of_map;
use super::variant_list::List;
use super::{App, Command, Status};
use crate::input;
use crate::session::Registry;
use crate::session::wire::FileFault;
use crate::storage::{Destination, MayReplace};
use crate::terminal::{diagnostics, output};

/// List, show, write, check and import variants
#[derive(Debug, Parser)]
#[command(
    name = "variant",
    after_help = "Examples:
  boardjudge variant show hundred
  boardjudge variant new islands && boardjudge variant check islands.ron
  boardjudge variant import modern.map -o modern.ron"
)]
pub(super) struct VariantTools {
    #[command(subcommand)]
    task: Task,

    /// Write JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, Subcommand)]
enum Task {
    /// List the built-in variants, or find one among them
    #[command(after_help = "Examples:
  boardjudge variant list --players 3-5 --size -80
  boardjudge variant list --rule fog --json
  boardjudge variant list ancient greece")]
    List(List),
    /// Describe a variant's board and start
    #[command(after_help = "Example:\n  boardjudge variant show monopoly-uk")]
    Show {
        /// A built-in variant, or the path of a RON file or a game file
        variant: String,
    },
    /// Write NAME.ron, a small commented variant that plays at once
    #[command(after_help = "Example:\n  boardjudge variant new harbour --game monopoly")]
    New {
        /// The variant's name
        #[arg(value_parser = NonEmptyStringValueParser::new())]
        name: String,
        /// The game: diplomacy or monopoly [default: diplomacy]
        #[arg(long)]
        game: Option<String>,
    },
    /// Report every fault in a variant file and its map
    #[command(after_help = "Examples:
  boardjudge variant check islands.ron
  boardjudge variant check classical --map antique.svg")]
    Check {
        /// A RON file, a game file or a built-in variant
        file: PathBuf,
        /// Diplomacy: check this SVG map against it [default: the one that it names]
        #[arg(long, value_name = "FILE")]
        map: Option<PathBuf>,
    },
    /// Convert a .map file of DPjudge or of the Python package `diplomacy`
    #[command(after_help = "Example:\n  boardjudge variant import modern.map -o modern.ron")]
    Import {
        /// The .map file; those that it includes must lie beside it
        file: PathBuf,
        /// The RON file to create [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

impl Command for VariantTools {
    fn run(self, app: &App) -> Result<Status> {
        let registry = app.registry();
        match &self.task {
            Task::List(list) => list.run(registry, self.json)?,
            Task::Show { variant } => {
                let variant = registry.variant(variant)?;
                output::print(&output::json_or_text(
                    self.json,
                    &variant.variant_json(true),
                    &variant.describe_variant(),
                ))?;
            }
            Task::New { name, game } => {
                let stem = Path::new(name.trim_end_matches(".ron"));
                let title = stem.file_name().unwrap_or_default().to_string_lossy();
                let text =
                    registry.template(game.as_deref())?.replace("\"NAME\"", &format!("{title:?}"));
                self.create(format!("{}.ron", stem.display()).as_ref(), &text)?;
            }
            Task::Check { file, map } => return self.check(registry, file, map.as_deref()),
            Task::Import { file, output } => return self.import(registry, file, output.as_deref()),
        }
        Ok(Status::Done)
    }
}

impl VariantTools {
    fn create(&self, path: &Path, text: &str) -> Result<()> {
        Destination::new(path, MayReplace::Nothing).write(text)?;
        let name = path.display().to_string();
        output::print_after_saving(&output::json_or_text(
            self.json,
            &json!({ "file": name }),
            &format!("wrote {name}\n"),
        ));
        Ok(())
    }

    fn check(&self, registry: &Registry, path: &Path, map: Option<&Path>) -> Result<Status> {
        let mut faults = Vec::new();
        let name = input::name(path);
        let mut variant = None;
        let mut source = String::new();
        if path.exists() || path == "-" || input::has_extension(path, "ron") {
            source = input::read_variant(path)?;
            match registry.load(&source, path, true)? {
                Ok(loaded) => variant = Some(loaded),
                Err(error) => faults = show_faults(&Level::ERROR, &name, &source, &error, path),
            }
        } else {
            let built_in = variant.insert(registry.variant(&name)?);
            source.extend(built_in.variant_texts().first().cloned());
        }
        let warnings = registry.warnings(&source, path).map_or(Vec::new(), |warnings| {
            show_faults(&Level::WARNING, &name, &source, &warnings, path)
        });
        let mut text = String::new();
        let mut survey = None;
        if let Some(variant) = variant {
            faults = variant.check_map(map, path)?;
            // The lines of an SVG are too long to be shown.
            for FileFault { file, diagnostic } in &faults {
                diagnostics::error(format_args!("{file}, {diagnostic}"));
            }
            if faults.is_empty() {
                text = format!("no faults in {}\n", variant.variant_headline());
            }
            if map.is_none() {
                survey = warn_of_map(&*variant, usize::MAX)?;
            }
            if let Some(survey) = &survey {
                text += &format!("on its map, {survey}\n");
            }
        }
        let mut findings = json!({ "faults": faults });
        if !warnings.is_empty() {
            findings["warnings"] = json!(warnings);
        }
        if let Some(survey) = survey {
            findings["map"] = json!(survey);
        }
        output::print(&output::json_or_text(self.json, &findings, &text))?;
        Ok(if faults.is_empty() { Status::Done } else { Status::Differences })
    }

    fn import(
        &self,
        registry: &Registry,
        path: &Path,
        destination: Option<&Path>,
    ) -> Result<Status> {
        let text = registry.import_variant(path)?;
        let name = if let Some(destination) = destination.filter(|&path| path != "-") {
            self.create(destination, &text)?;
            input::name(destination)
        } else {
            output::print(&output::json_or_text(self.json, &json!({ "ron": text }), &text))?;
            format!("{}.ron", path.file_stem().unwrap_or_default().display())
        };
        // What was written may still have faults, which are best mended there.
        let Err(error) = registry.load(&text, path, false)? else { return Ok(Status::Done) };
        show_faults(&Level::ERROR, &name, &text, &error, path);
        Ok(Status::Differences)
    }
}

/// Shows each fault under its line, in whichever file that is, and returns them.
fn show_faults(
    level: &Level,
    name: &str,
    text: &str,
    error: &VariantError,
    path: &Path,
) -> Vec<FileFault> {
    let mut faults = Vec::new();
    for (file, fault) in error.faults() {
        match file {
            // The line is one of the variant that the game holds, and the game's own may be secret.
            None if is_game_file(text) => {
                diagnostics::titled(level, format_args!("the variant in {name}, {fault}"));
            }
            None => diagnostics::show(level, name, text, [fault]),
            Some(file) => match input::beside(path)(file) {
                Ok(text) => diagnostics::show(level, file, &text, [fault]),
                Err(_) => diagnostics::titled(level, format_args!("{file}, {fault}")),
            },
        }
        faults.push(FileFault::new(file.unwrap_or(name), fault.clone()));
    }
    faults
}
