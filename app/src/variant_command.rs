//! `boardjudge variant`: a designer's tools.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use annotate_snippets::Level;
use anyhow::{Context, Result};
use boardjudge_diplomacy::{Map, Province, Variant, VariantError, import_map};
use serde_json::{Value, json};

use crate::cli::VariantTask;
use crate::{Status, diagnostics, input, variants};

const TEMPLATE: &str = include_str!("new-variant.ron");

pub(crate) fn run(task: &VariantTask, json: bool) -> Result<Status> {
    let mut out = io::stdout().lock();
    match task {
        VariantTask::List if json => writeln!(
            out,
            "{}",
            Value::from_iter(Variant::built_ins().map(|variant| summary(&variant)))
        )?,
        VariantTask::List => {
            Variant::built_ins().try_for_each(|variant| writeln!(out, "{}", headline(&variant)))?
        }
        VariantTask::Show { variant } if json => {
            writeln!(out, "{}", details(&variants::find(variant)?))?
        }
        VariantTask::Show { variant } => show(&mut out, &variants::find(variant)?)?,
        VariantTask::Check { file } => return check(&mut out, file, json),
        VariantTask::New { name } => {
            let stem = Path::new(name.trim_end_matches(".ron"));
            let title = stem.file_name().unwrap_or_default().to_string_lossy();
            create(
                &mut out,
                Path::new(&format!("{}.ron", stem.display())),
                &TEMPLATE.replace("\"NAME\"", &format!("{title:?}")),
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
    let checked = Variant::check_ron(&text, variants::beside(path));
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

fn headline(variant: &Variant) -> String {
    let map = variant.map();
    let designer =
        variant.designer().map(|designer| format!(", by {designer}")).unwrap_or_default();
    let (powers, provinces, centres) =
        (variant.players().len(), map.provinces().len(), map.centres().len());
    format!(
        "{}: {powers} powers, {provinces} provinces, {} of {centres} centres win{designer}",
        variant.name(),
        variant.centres_to_win()
    )
}

fn summary(variant: &Variant) -> Value {
    json!({
        "name": variant.name(),
        "game": "diplomacy",
        "designer": variant.designer(),
        "powers": Value::from_iter(variant.players().iter().map(|power| variant.power_code(power))),
        "provinces": variant.map().provinces().len(),
        "centers": variant.map().centres().len(),
        "victory": variant.centres_to_win(),
    })
}

fn by_code(map: &Map) -> Vec<Province> {
    let mut provinces: Vec<_> = map.provinces().collect();
    provinces.sort_by_key(|&province| map.code(province));
    provinces
}

/// Each unit that could stand in a province, with where it can move.
fn moves(map: &Map, province: Province) -> impl Iterator<Item = (String, Vec<String>)> {
    map.possible_units(province).map(|unit| {
        let mut codes: Vec<_> =
            map.destinations(unit).iter().map(|&to| map.location_code(to)).collect();
        codes.sort();
        (map.write_unit(unit), codes)
    })
}

fn details(variant: &Variant) -> Value {
    let map = variant.map();
    let provinces = by_code(map).into_iter().map(|province| {
        json!({
            "code": map.code(province),
            "name": map.name(province),
            "terrain": map.terrain(province),
            "center": map.is_centre(province),
            "home": map.home(province).map(|power| variant.power_code(power)),
            "moves": Value::Object(moves(map, province).map(|(unit, to)| (unit, json!(to))).collect()),
        })
    });
    let mut details = summary(variant);
    details["map"] = Value::from_iter(provinces);
    details["start"] = json!(variant.setup(variant.start()));
    details["restrictions"] = Value::from_iter(variant.restrictions());
    details
}

fn show(out: &mut impl Write, variant: &Variant) -> io::Result<()> {
    let (map, start) = (variant.map(), variant.start());
    writeln!(
        out,
        "{}\nIt begins in {}, under {} rules.",
        headline(variant),
        start.phase(),
        variant.rulebook()
    )?;
    variant.restrictions().try_for_each(|rule| writeln!(out, "  - {rule}"))?;
    writeln!(out, "\nPowers")?;
    for power in variant.powers() {
        let centres: Vec<_> = start.centres_of(power).map(|centre| map.code(centre)).collect();
        let units: Vec<_> = start.units_of(power).map(|unit| map.write_unit(unit)).collect();
        writeln!(
            out,
            "  {}: owns {}; has {}",
            variant.power_name(power),
            or_none(centres.join(", ")),
            or_none(units.join(", "))
        )?;
    }
    writeln!(out, "\nProvinces (* is a supply centre)")?;
    for province in by_code(map) {
        let moves: Vec<_> = moves(map, province)
            .map(|(unit, to)| format!("{unit} to {}", or_none(to.join(" "))))
            .collect();
        writeln!(
            out,
            "  {}{}: {}",
            map.name(province),
            if map.is_centre(province) { "*" } else { "" },
            moves.join("; ")
        )?;
    }
    Ok(())
}

fn or_none(list: String) -> String {
    if list.is_empty() { "none".to_owned() } else { list }
}
