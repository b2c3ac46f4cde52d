//! `boardjudge variant`: a designer's tools.

use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use anyhow::Result;
use boardjudge_kernel::VariantError;
use boardjudge_kernel::variant::SIZE_LIMIT;
use clap::builder::NonEmptyStringValueParser;
use clap::{Parser, Subcommand};
use serde_json::json;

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
    /// List the built-in variants
    #[command(after_help = "Example:\n  boardjudge variant list --json")]
    List,
    /// Describe a variant's board and start
    #[command(after_help = "Example:\n  boardjudge variant show monopoly-uk")]
    Show {
        /// A built-in variant, or the path of a RON file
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
        /// A RON file, or a built-in variant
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
            Task::List => {
                let variants = registry.built_ins();
                let summaries: Vec<_> =
                    variants.iter().map(|variant| variant.variant_json(false)).collect();
                let text: String =
                    variants.iter().map(|variant| variant.variant_headline() + "\n").collect();
                output::print(&output::json_or_text(self.json, &summaries, &text))?;
            }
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
        let mut variant =
            path.to_str().filter(|_| !path.exists()).and_then(|name| registry.built_in(name));
        if variant.is_none() {
            let text = input::read_text(path, SIZE_LIMIT)?;
            match registry.load(&text, path, true)? {
                Ok(loaded) => variant = Some(loaded),
                Err(error) => faults = show_faults(&input::name(path), &text, &error, path),
            }
        }
        let mut text = String::new();
        if let Some(variant) = variant {
            faults = variant.check_map(map, path)?;
            // The lines of an SVG are too long to be shown.
            for FileFault { file, diagnostic } in &faults {
                diagnostics::error(format_args!("{file}, {diagnostic}"));
            }
            if faults.is_empty() {
                text = format!("no faults in {}\n", variant.variant_headline());
            }
        }
        output::print(&output::json_or_text(self.json, &json!({ "faults": faults }), &text))?;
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
        show_faults(&name, &text, &error, path);
        Ok(Status::Differences)
    }
}

/// Shows each fault under its line, in whichever file that is, and returns them.
fn show_faults(name: &str, text: &str, error: &VariantError, path: &Path) -> Vec<FileFault> {
    let mut faults = Vec::new();
    for (file, fault) in error.faults() {
        match file.map(|file| (file, input::beside(path)(file))) {
            None => diagnostics::show(&Level::ERROR, name, text, [fault]),
            Some((file, Ok(text))) => diagnostics::show(&Level::ERROR, file, &text, [fault]),
            Some((file, Err(_))) => {
                diagnostics::error(format_args!("built-in variant {file}, {fault}"));
            }
        }
        faults.push(FileFault::new(file.unwrap_or(name), fault.clone()));
    }
    faults
}
