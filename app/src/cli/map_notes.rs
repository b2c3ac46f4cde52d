//! Telling a designer what a map on the Earth could not show.

use anyhow::Result;
use boardjudge_kernel::text::counted;

use crate::session::Session;
use crate::session::wire::{MapNote, MapSurvey};
use crate::terminal::diagnostics;

/// Warns of at most so many things, and returns the survey, if the variant has a map of its own on the Earth.
pub(super) fn warn_of_map(variant: &dyn Session, most: usize) -> Result<Option<MapSurvey>> {
    let Some(survey) = variant.survey_new_map()? else { return Ok(None) };
    for MapNote { message, suggestion, .. } in survey.notes.iter().take(most) {
        diagnostics::warning(format_args!("{message}; {suggestion}"));
    }
    if let Some(rest @ 1..) = survey.notes.len().checked_sub(most) {
        diagnostics::warning(format_args!(
            "`boardjudge variant check` lists {} about the map",
            counted(rest, "more note")
        ));
    }
    Ok(Some(survey))
}
