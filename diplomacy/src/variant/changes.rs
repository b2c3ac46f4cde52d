//! The entries of an extending file that can make an inherited line wrong. Such a fault is then shown
//! at the entry, with a way to mend it there.

use boardjudge_kernel::text::is_same_name;
use boardjudge_kernel::variant::{Sources, Text};

use super::file::VariantFile;
use super::load::listed;
use crate::Province;
use crate::text::without_coast;

const REMOVED_POWER: &str = "keep the power, and leave it out of a game with `--powers`; or copy the \
    extended variant's rules into a file that does not extend it";
const REMOVED_PROVINCE: &str = "give that rule's field anew if it is one that replaces, such as \
    `victory` or a power's `orders`; or keep the province, and remove its borders";
const NO_CENTRE: &str = "give that power's `homes` and `owns` anew without it, or keep it a centre";
const RESHAPED: &str =
    "give that power's `units` anew, or whatever else no longer suits the province";
const SAME_NAME: &str = "choose another name, or give the inherited entry anew with another";
const SAME_PLACE: &str = "give the other power's `homes`, `owns` or `units` anew without it";
const OTHER_START: &str = "give the inherited `units` or `default_builds` anew, to suit this start";

/// Call this before the removals are made, since it looks up the names of what is removed.
pub(super) fn note(file: &VariantFile, base: &VariantFile, sources: &Sources) {
    if !sources.inherits_into(&file.name) {
        return;
    }
    let names_of_province = |code: &str| {
        let entry = base.provinces.iter().find(|entry| is_same_name(&entry.code, code));
        entry.into_iter().flat_map(|entry| entry.names()).map(text)
    };
    for name in &file.remove.powers {
        let entry = base.powers.iter().find(|entry| is_same_name(&entry.name, name));
        let names = entry.into_iter().flat_map(|entry| entry.names()).map(text);
        sources.note_change(name, names, REMOVED_POWER);
    }
    for code in file.remove.provinces.iter().take(Province::LIMIT) {
        sources.note_change(code, names_of_province(code), REMOVED_PROVINCE);
    }
    for entry in &file.provinces {
        if entry.centre == Some(false) {
            sources.note_change(&entry.code, names_of_province(&entry.code), NO_CENTRE);
        } else if entry.terrain.is_some() || entry.coasts.is_some() || entry.centre.is_some() {
            sources.note_change(&entry.code, names_of_province(&entry.code), RESHAPED);
        }
    }
    for entry in &file.powers {
        for list in [&entry.homes, &entry.owns, &entry.units, &entry.territory] {
            for item in listed(list) {
                // A unit's place is its last word.
                let place = without_coast(item.rsplit(' ').next().unwrap_or(item));
                sources.note_change(item, [place], SAME_PLACE);
            }
        }
    }
    let province_names = file.provinces.iter().flat_map(|entry| entry.names());
    let power_names = file.powers.iter().flat_map(|entry| entry.names().chain(&entry.tag));
    for name in province_names.chain(power_names) {
        sources.note_change(name, [&**name], SAME_NAME);
    }
    if let Some(phase) = &file.first_phase {
        let builds = base.powers.iter().flat_map(|entry| listed(&entry.default_builds));
        sources.note_change(phase, builds.map(text), OTHER_START);
    }
}

fn text<'t>(name: &'t Text) -> &'t str {
    name
}
