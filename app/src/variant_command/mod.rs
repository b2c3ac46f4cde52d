//! `boardjudge variant`: a designer's tools.

pub(crate) mod diplomacy;
pub(crate) mod monopoly;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use annotate_snippets::Level;
use anyhow::{Context, Result};
use boardjudge_diplomacy::{Variant, VariantError, import_map};
use boardjudge_monopoly::Edition;
use serde_json::{Value, json};

use crate::cli::{GameName, VariantTask};
use crate::variants::AnyVariant;
use crate::{Status, diagnostics, input, variants};

pub(crate) fn run(task: &VariantTask, json: bool) -> Result<Status> {
    let mut out = io::stdout().lock();
    match task {
        VariantTask::List if json => writeln!(
            out,
            "{}",
            Value::from_iter(AnyVariant::built_ins().map(|variant| summary(&variant)))
        )?,
        VariantTask::List => AnyVariant::built_ins()
            .try_for_each(|variant| writeln!(out, "{}", headline(&variant)))?,
        VariantTask::Show { variant } => match AnyVariant::find(variant)? {
            AnyVariant::Diplomacy(variant) if json => {
                writeln!(out, "{}", diplomacy::details(&variant))?
            }
            AnyVariant::Diplomacy(variant) => diplomacy::show(&mut out, &variant)?,
            AnyVariant::Monopoly(edition) if json => {
                writeln!(out, "{}", monopoly::details(&edition))?
            }
            AnyVariant::Monopoly(edition) => monopoly::show(&mut out, &edition)?,
        },
        VariantTask::Check { file } => return check(&mut out, file, json),
        VariantTask::New { name, game } => {
            let template = match game {
                GameName::Diplomacy => include_str!("new-diplomacy.ron"),
                GameName::Monopoly => include_str!("new-monopoly.ron"),
            };
            let stem = Path::new(name.trim_end_matches(".ron"));
            let title = stem.file_name().unwrap_or_default().to_string_lossy();
            create(
                &mut out,
                Path::new(&format!("{}.ron", stem.display())),
                &template.replace("\"NAME\"", &format!("{title:?}")),
                json,
            )?;
        }
        VariantTask::Import { file, output } => {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            let text = import_map(
                &name,
                &file.file_name().unwrap_or_default().to_string_lossy(),
                variants::beside(file),
            )?;
            match output {
                Some(output) => create(&mut out, output, &text, json)?,
                None if json => writeln!(out, "{}", json!({ "ron": text }))?,
                None => write!(out, "{text}")?,
            }
            // What was written may still have faults, which are best mended there.
            let name = output.as_deref().map_or(format!("{name}.ron"), input::name);
            return Ok(report(&name, &text, Variant::from_ron(&text).err().as_ref(), file));
        }
    }
    Ok(Status::Done)
}

fn create(out: &mut impl Write, path: &Path, text: &str, json: bool) -> Result<()> {
    File::create_new(path)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot create {}", path.display()))?;
    Ok(if json {
        writeln!(out, "{}", json!({ "file": path }))
    } else {
        writeln!(out, "wrote {}", path.display())
    }?)
}

fn check(out: &mut impl Write, path: &Path, json: bool) -> Result<Status> {
    let (name, text) = (input::name(path), input::read_text(path, Variant::SIZE_LIMIT)?);
    let checked = if Edition::is_edition(&text) {
        Edition::from_ron_with(&text, variants::beside(path)).map(AnyVariant::Monopoly)
    } else {
        Variant::check_ron(&text, variants::beside(path)).map(AnyVariant::Diplomacy)
    };
    let status = report(&name, &text, checked.as_ref().err(), path);
    if json {
        let faults = checked.as_ref().err().into_iter().flat_map(|error| error.faults()).map(
            |(file, fault)| {
                let mut fault = json!(fault);
                fault["file"] = json!(file.unwrap_or(&name));
                fault
            },
        );
        writeln!(out, "{}", json!({ "faults": Value::from_iter(faults) }))?;
    } else if let Ok(variant) = checked {
        writeln!(out, "no faults in {}", headline(&variant))?;
    }
    Ok(status)
}

/// Shows each fault under its line, in whichever file that is.
fn report(name: &str, text: &str, error: Option<&VariantError>, path: &Path) -> Status {
    for (file, fault) in error.into_iter().flat_map(|error| error.faults()) {
        match file.map(|file| (file, variants::beside(path)(file))) {
            None => diagnostics::show(&Level::ERROR, name, text, [fault]),
            Some((file, Ok(text))) => diagnostics::show(&Level::ERROR, file, &text, [fault]),
            Some((file, Err(_))) => {
                diagnostics::error(format_args!("built-in variant {file}, {fault}"))
            }
        }
    }
    if error.is_some() { Status::Differences } else { Status::Done }
}

fn headline(variant: &AnyVariant) -> String {
    match variant {
        AnyVariant::Diplomacy(variant) => diplomacy::headline(variant),
        AnyVariant::Monopoly(edition) => monopoly::headline(edition),
    }
}

fn summary(variant: &AnyVariant) -> Value {
    match variant {
        AnyVariant::Diplomacy(variant) => diplomacy::summary(variant),
        AnyVariant::Monopoly(edition) => monopoly::summary(edition),
    }
}
