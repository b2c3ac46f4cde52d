//! `boardjudge variant`: a designer's tools.

pub(crate) mod diplomacy;
pub(crate) mod monopoly;

use std::io::{self, Write};
use std::path::Path;

use annotate_snippets::Level;
use anyhow::{Result, ensure};
use boardjudge_diplomacy::formats::import_map;
use boardjudge_diplomacy::{Atlas, Diagnostic, Variant, VariantError};
use boardjudge_kernel::text::printable;
use boardjudge_monopoly::Edition;
use serde_json::{Value, json};

use crate::cli::{GameName, VariantTask};
use crate::storage::{Destination, MayReplace};
use crate::variants::AnyVariant;
use crate::{Status, diagnostics, input, output, pictures, variants};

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
            variant if json => writeln!(out, "{}", details(&variant))?,
            AnyVariant::Diplomacy(variant) => diplomacy::show(&mut out, &variant)?,
            AnyVariant::Monopoly(edition) => monopoly::show(&mut out, &edition)?,
        },
        VariantTask::Check { file, map } => return check(&mut out, file, map.as_deref(), json),
        VariantTask::New { name, game } => {
            let template = match game {
                GameName::Diplomacy => include_str!("new-diplomacy.ron"),
                GameName::Monopoly => include_str!("new-monopoly.ron"),
            };
            let stem = Path::new(name.trim_end_matches(".ron"));
            let title = stem.file_name().unwrap_or_default().to_string_lossy();
            create(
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
            let output = output.as_deref().filter(|&path| path != "-");
            match output {
                Some(output) => create(output, &text, json)?,
                None if json => writeln!(out, "{}", json!({ "ron": text }))?,
                None => write!(out, "{text}")?,
            }
            // What was written may still have faults, which are best mended there.
            let name = output.map_or(format!("{name}.ron"), input::name);
            return Ok(report(&name, &text, Variant::from_ron(&text).err().as_ref(), file));
        }
    }
    Ok(Status::Done)
}

fn create(path: &Path, text: &str, json: bool) -> Result<()> {
    Destination::new(path, MayReplace::Nothing).write(text)?;
    let news = if json {
        json!({ "file": path }).to_string()
    } else {
        format!("wrote {}", path.display())
    };
    output::print_after_saving(&(news + "\n"));
    Ok(())
}

fn check(out: &mut impl Write, path: &Path, map: Option<&Path>, json: bool) -> Result<Status> {
    let mut faults = Vec::new();
    let variant = match path.to_str().filter(|_| !path.exists()).and_then(AnyVariant::built_in) {
        Some(variant) => Some(variant),
        None => check_file(path, &mut faults)?,
    };
    match &variant {
        Some(AnyVariant::Diplomacy(variant)) => {
            if let Some(map) = map.map(Path::to_owned).or(pictures::map_beside(variant, path)) {
                check_map(variant, &map, &mut faults)?;
            }
        }
        Some(AnyVariant::Monopoly(_)) => ensure!(map.is_none(), "--map is for Diplomacy"),
        None => {}
    }
    if json {
        writeln!(out, "{}", json!({ "faults": faults }))?;
    } else if let Some(variant) = variant.filter(|_| faults.is_empty()) {
        writeln!(out, "no faults in {}", headline(&variant))?;
    }
    Ok(if faults.is_empty() { Status::Done } else { Status::Differences })
}

fn check_file(path: &Path, faults: &mut Vec<Value>) -> Result<Option<AnyVariant>> {
    let (name, text) = (input::name(path), input::read_text(path, Variant::SIZE_LIMIT)?);
    let checked = if Edition::is_edition_file(&text) {
        Edition::from_ron_with(&text, variants::beside(path)).map(AnyVariant::Monopoly)
    } else {
        Variant::check_ron(&text, variants::beside(path)).map(AnyVariant::Diplomacy)
    };
    report(&name, &text, checked.as_ref().err(), path);
    let found = checked.as_ref().err().into_iter().flat_map(|error| error.faults());
    faults.extend(found.map(|(file, fault)| in_file(file.unwrap_or(&name), fault)));
    Ok(checked.ok())
}

/// The lines of an SVG are too long to be shown.
fn check_map(variant: &Variant, path: &Path, faults: &mut Vec<Value>) -> Result<()> {
    let name = input::name(path);
    for fault in Atlas::check_svg(variant, &input::read_text(path, Atlas::SIZE_LIMIT)?) {
        diagnostics::error(format_args!("{name}, {fault}"));
        faults.push(in_file(&name, &fault));
    }
    Ok(())
}

fn in_file(file: &str, fault: &Diagnostic) -> Value {
    let mut fault = json!(fault);
    fault["file"] = printable(file).into();
    fault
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

pub(crate) fn details(variant: &AnyVariant) -> Value {
    match variant {
        AnyVariant::Diplomacy(variant) => diplomacy::details(variant),
        AnyVariant::Monopoly(edition) => monopoly::details(edition),
    }
}

pub(crate) fn summary(variant: &AnyVariant) -> Value {
    match variant {
        AnyVariant::Diplomacy(variant) => diplomacy::summary(variant),
        AnyVariant::Monopoly(edition) => monopoly::summary(edition),
    }
}
