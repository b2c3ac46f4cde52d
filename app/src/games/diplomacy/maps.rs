//! Finding a variant's map, and keeping the last few that were drawn on.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use boardjudge_diplomacy::{Atlas, Variant};
use boardjudge_kernel::Notation;

use crate::input;
use crate::session::wire::{FileFault, MapNote, MapSurvey};
use crate::session::{Labels, MapStyle};
use crate::terminal::diagnostics;

/// A map takes a few megabytes.
const MOST_KEPT: usize = 6;

/// The newest first, each with the designer's SVG that it was made from.
static RECENT: Mutex<VecDeque<(Arc<Atlas>, Option<String>)>> = Mutex::new(VecDeque::new());

/// The map in a designer's SVG, or with none the one that the variant holds, or else our own.
pub(super) fn atlas(variant: &Variant, svg: Option<&str>) -> Result<Arc<Atlas>> {
    let svg = svg.or(variant.held_map());
    let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    for (atlas, its_svg) in recent().iter() {
        // A game file holds its own copy of a variant, so variants are matched by their texts.
        let known = atlas.variant();
        if its_svg.as_deref() == svg
            && known.store().0 == variant.store().0
            && known.chosen_powers() == variant.chosen_powers()
        {
            return Ok(atlas.clone());
        }
    }
    let atlas = Arc::new(match svg {
        Some(svg) => Atlas::from_svg(variant, svg)?,
        None => Atlas::new(variant),
    });
    let mut recent = recent();
    recent.push_front((atlas.clone(), svg.map(str::to_owned)));
    recent.truncate(MOST_KEPT);
    Ok(atlas)
}

/// That [`atlas`], with the labels and the region that a user has chosen.
pub(super) fn styled(variant: &Variant, svg: Option<&str>, style: &MapStyle) -> Result<Atlas> {
    let whole = atlas(variant, svg)?;
    let labelled = match style.labels {
        Some(Labels::Codes) => whole.with_codes(),
        Some(Labels::Names) | None => Atlas::clone(&whole),
    };
    if style.region.is_empty() {
        return Ok(labelled);
    }
    let mut names = Vec::new();
    for text in &style.region {
        // A province's own name may have a comma in it.
        if variant.map().province(text).is_some_and(|it| variant.map().name(it).contains(',')) {
            names.push(text.as_str());
        } else {
            names.extend(text.split(',').filter(|name| !name.trim().is_empty()));
        }
    }
    Ok(labelled.with_region(names)?)
}

/// The survey of a map that we have had to draw on the Earth.
pub(super) fn survey(variant: &Variant) -> Result<Option<MapSurvey>> {
    if variant.map_file().is_some() || !Atlas::is_on_earth(variant) {
        return Ok(None);
    }
    let atlas = atlas(variant, None)?;
    if atlas.is_stored() {
        return Ok(None);
    }
    let Some(survey) = atlas.survey() else { return Ok(None) };
    let map = variant.map();
    let notes = survey.notes.iter().map(|note| {
        let code = map.code(note.province);
        MapNote {
            province: code.to_owned(),
            message: format!("{} ({code}) {}", map.name(note.province), note.message),
            suggestion: note.suggestion.to_owned(),
        }
    });
    Ok(Some(MapSurvey {
        borders: survey.borders,
        touching: survey.touching,
        barriers: survey.barriers,
        provinces: survey.provinces,
        hold_unit: survey.hold_unit,
        hold_name: survey.hold_name,
        notes: notes.collect(),
    }))
}

/// What messages call a map that came in a game file.
const HELD: &str = "the game file's map";

/// `map`, or else the file that the variant names, beside `origin`.
fn path(variant: &Variant, map: Option<&Path>, origin: &Path) -> Option<PathBuf> {
    map.map(Path::to_owned).or(variant.map_file().map(|name| origin.with_file_name(name)))
}

/// The SVG of a designer's map, which is known to suit the variant.
pub(super) fn read(variant: &Variant, map: Option<&Path>, origin: &Path) -> Result<Option<String>> {
    if let (None, Some(svg)) = (map, variant.held_map()) {
        return suited(variant, HELD, svg.to_owned());
    }
    let Some(path) = path(variant, map, origin) else { return Ok(None) };
    let name = input::name(&path);
    if map.is_none() && !path.is_file() {
        diagnostics::warning(format_args!(
            "the variant's map {name} is not there, so one is made from its data"
        ));
        return Ok(None);
    }
    suited(variant, &name, input::read_text(&path, Atlas::SIZE_LIMIT)?)
}

fn suited(variant: &Variant, name: &str, svg: String) -> Result<Option<String>> {
    atlas(variant, Some(&svg))
        .with_context(|| format!("{name} is no map of {}", variant.name()))?;
    Ok(Some(svg))
}

pub(super) fn check(
    variant: &Variant,
    map: Option<&Path>,
    origin: &Path,
) -> Result<Vec<FileFault>> {
    let faults_in = |name: &str, svg: &str| {
        let faults = Atlas::check_svg(variant, svg);
        faults.into_iter().map(|diagnostic| FileFault::new(name, diagnostic)).collect()
    };
    if let (None, Some(svg)) = (map, variant.held_map()) {
        return Ok(faults_in(HELD, svg));
    }
    let Some(path) = path(variant, map, origin) else { return Ok(Vec::new()) };
    Ok(faults_in(&input::name(&path), &input::read_text(&path, Atlas::SIZE_LIMIT)?))
}
