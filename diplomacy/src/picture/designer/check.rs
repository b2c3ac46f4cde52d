//! Finding the faults in a designer's map.

use std::collections::BTreeSet;

use boardjudge_draw::check_png_cost;
use boardjudge_kernel::Diagnostic;
use boardjudge_kernel::text::excerpt;
use kurbo::Point;

use super::geometry::{Geometry, Source};
use crate::picture::board::borders;
use crate::picture::grid::pair;
use crate::{Location, Map, Province};

const MOST_FAULTS: usize = 100;
/// Shapes that touch for less than this may only meet at a corner.
const LONG_CONTACT: f64 = 16.0;

pub(in crate::picture) fn check(map: &Map, svg: &str) -> Vec<Diagnostic> {
    let (geometry, source) = match super::parse(map, svg) {
        Ok(read) => read,
        Err(fault) => return vec![fault],
    };
    let mut faults = missing_essentials(map, &source, &geometry);
    for name in ["background", "highlights", "names", "units", "orders"] {
        if source.layer(name).is_none() {
            faults.push(no_layer(&source, name));
        }
    }
    if source.element("stripes").is_none() {
        let help = "godip's clients highlight with it; copy it from a map that `render` wrote";
        faults.push(source.fault(None, "there is no pattern `stripes`", help));
    }
    let size = geometry.board.size.into();
    if let Err(excess) = check_png_cost(&geometry.tree, geometry.scale, size) {
        let help = "make that smaller, or use less of it";
        faults.push(source.fault(None, &excess.to_string(), help));
    }
    if source.layer("provinces").is_some() {
        let undrawn = map.locations().filter(|at| at.is_coast() && !geometry.drawn.contains(at));
        faults.extend(undrawn.take(MOST_FAULTS).map(|coast| no_shape(map, &source, coast)));
    }
    for id in geometry.unknown_ids.iter().take(MOST_FAULTS) {
        let message = format!("the shape {:?} matches no province", excerpt(id));
        let help = "give it a province's id, or move it to another layer";
        faults.push(source.fault(source.element(id), &message, help));
    }
    for (id, message, help) in disagreements(map, &geometry).into_iter().take(MOST_FAULTS) {
        faults.push(source.fault(source.element(&id), &message, help));
    }
    faults
}

/// The faults that make a map unusable: a province without a shape, or a location without a marker.
pub(super) fn missing_essentials(
    map: &Map,
    source: &Source,
    geometry: &Geometry,
) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    let mut note = |find: fn(&Map, &Source, Location) -> Diagnostic, location| {
        if faults.len() < MOST_FAULTS
            && let fault = find(map, source, location)
            && !faults.contains(&fault)
        {
            faults.push(fault);
        }
    };
    for location in map.locations() {
        if !location.is_coast() && !geometry.drawn.contains(&location) {
            note(no_shape, location);
        }
        if !geometry.board.stands.contains_key(&location) {
            note(no_marker, location);
        }
    }
    faults
}

fn no_layer(source: &Source, name: &str) -> Diagnostic {
    source.fault(None, &format!("there is no layer `{name}`"), "add a group with that id")
}

fn no_shape(map: &Map, source: &Source, location: Location) -> Diagnostic {
    let Some(layer) = source.layer("provinces") else { return no_layer(source, "provinces") };
    let id = map.godip_id(location);
    let help = format!("draw one with the id \"{id}\" in the layer `provinces`");
    source.fault(Some(layer), &format!("{} has no shape", describe(map, location)), &help)
}

fn no_marker(map: &Map, source: &Source, location: Location) -> Diagnostic {
    let is_centre = !location.is_coast() && map.is_centre(location.province());
    let name = if is_centre { "supply-centers" } else { "province-centers" };
    let Some(layer) = source.layer(name) else { return no_layer(source, name) };
    let id = map.godip_id(location);
    let help = format!("draw a small one with the id \"{id}Center\" in the layer `{name}`");
    source.fault(Some(layer), &format!("{} has no marker", describe(map, location)), &help)
}

fn describe(map: &Map, location: Location) -> String {
    format!("{} ({})", &*excerpt(map.name(location.province())), map.location_code(location))
}

/// Where the drawing and the variant disagree: the id of the element, a message and a suggestion.
fn disagreements(map: &Map, geometry: &Geometry) -> Vec<(String, String, &'static str)> {
    let grid = geometry.board.grid().with_gaps_filled();
    let contacts = grid.contacts(false);
    let borders = borders(map);
    let joined = |&[one, other]: &[Point; 2]| Some(pair(grid.at(one)?, grid.at(other)?));
    let excused: BTreeSet<_> = geometry.links.iter().filter_map(joined).collect();
    let is_drawn = |province: Province| geometry.drawn.contains(&province.into());
    let both = |ends: [Province; 2]| ends.map(|end| describe(map, end.into())).join(" and ");

    let mut found = Vec::new();
    for province in map.provinces().filter(|&province| is_drawn(province)) {
        let location = province.into();
        if geometry.board.stands.get(&location).is_some_and(|&at| grid.at(at) != Some(province)) {
            let message =
                format!("the marker of {} lies outside its shape", describe(map, location));
            found.push((map.godip_id(location) + "Center", message, "move it inside"));
        }
    }
    for &ends in borders.iter().filter(|ends| !excused.contains(*ends)) {
        if ends.into_iter().all(is_drawn) && !contacts.contains_key(&ends) {
            let message =
                format!("{} border each other, but their shapes do not touch", both(ends));
            let help = "redraw one, or join them by a path in a layer `links`";
            found.push((map.godip_id(ends[0].into()), message, help));
        }
    }
    for (&ends, contact) in contacts.iter().filter(|(ends, _)| !excused.contains(*ends)) {
        if contact.length >= LONG_CONTACT && borders.binary_search(&ends).is_err() {
            let message = format!("the shapes of {} touch, but they have no border", both(ends));
            found.push((map.godip_id(ends[0].into()), message, "redraw one, or add the border"));
        }
    }
    found
}
