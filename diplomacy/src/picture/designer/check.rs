//! What is amiss in a designer's map.

use std::collections::BTreeSet;

use boardjudge_draw::check_png_cost;
use boardjudge_kernel::Diagnostic;
use boardjudge_kernel::text::excerpt;

use super::survey::{MARKER_LAYERS, Source, Survey};
use crate::picture::board::borders;
use crate::picture::grid::pair;
use crate::{Location, Map, Province};

const MOST_FAULTS: usize = 100;
/// Shapes that touch for less than this may only meet at a corner.
const LONG_CONTACT: f64 = 16.0;

pub(in crate::picture) fn check(map: &Map, svg: &str) -> Vec<Diagnostic> {
    let read = Source::parse(svg).and_then(|source| Ok((Survey::of(map, &source)?, source)));
    let (survey, source) = match read {
        Ok(read) => read,
        Err(fault) => return vec![fault],
    };
    let mut faults = gaps(map, &source, &survey);
    for name in ["background", "highlights", "names", "units", "orders"] {
        faults.extend(source.layer(name).is_none().then(|| no_layer(&source, name)));
    }
    if source.element("stripes").is_none() {
        let help = "godip's clients highlight with it; copy it from a map that `render` wrote";
        faults.push(source.fault(None, "there is no pattern `stripes`".into(), help));
    }
    if let Err(excess) = check_png_cost(&survey.tree, survey.scale, survey.board.size.into()) {
        faults.push(source.fault(None, excess.to_string(), "make that smaller, or use less of it"));
    }
    let undrawn = map.locations().filter(|at| at.is_coast() && !survey.drawn.contains(at));
    if source.layer("provinces").is_some() {
        faults.extend(undrawn.take(MOST_FAULTS).map(|coast| no_shape(map, &source, coast)));
    }
    faults.extend(survey.strays.iter().take(MOST_FAULTS).map(|id| {
        let message = format!("the shape {:?} matches no province", excerpt(id));
        source.fault(
            source.element(id),
            message,
            "give it a province's id, or move it to another layer",
        )
    }));
    faults.extend(disagreements(map, &source, &survey).take(MOST_FAULTS));
    faults
}

/// What no picture can do without.
pub(super) fn gaps(map: &Map, source: &Source, survey: &Survey) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    let mut note = |fault: &dyn Fn() -> Diagnostic| {
        let fault =
            (faults.len() < MOST_FAULTS).then(fault).filter(|fault| !faults.contains(fault));
        faults.extend(fault);
    };
    let has_shapes = source.layer("provinces").is_some();
    for location in map.locations() {
        if !location.is_coast() && !survey.drawn.contains(&location) {
            note(&|| {
                if has_shapes {
                    no_shape(map, source, location)
                } else {
                    no_layer(source, "provinces")
                }
            });
        }
        if !survey.board.stands.contains_key(&location) {
            let name = MARKER_LAYERS
                [usize::from(location.is_coast() || !map.is_centre(location.province()))];
            let (message, id) =
                (format!("{} has no marker", called(map, location)), map.godip_id(location));
            let help = format!("draw a small one with the id \"{id}Center\" in the layer `{name}`");
            note(&|| match source.layer(name) {
                None => no_layer(source, name),
                layer => source.fault(layer, message.clone(), &help),
            });
        }
    }
    faults
}

fn no_layer(source: &Source, name: &str) -> Diagnostic {
    source.fault(None, format!("there is no layer `{name}`"), "add a group with that id")
}

fn no_shape(map: &Map, source: &Source, location: Location) -> Diagnostic {
    let help =
        format!("draw one with the id \"{}\" in the layer `provinces`", map.godip_id(location));
    source.fault(source.layer("provinces"), format!("{} has no shape", called(map, location)), help)
}

fn called(map: &Map, location: Location) -> String {
    format!("{} ({})", &*excerpt(map.name(location.province())), map.location_code(location))
}

fn disagreements(map: &Map, source: &Source, survey: &Survey) -> impl Iterator<Item = Diagnostic> {
    let (grid, borders) = (survey.board.grid.caulked(), borders(map));
    let contacts = grid.contacts();
    let linked: BTreeSet<_> = survey
        .links
        .iter()
        .filter_map(|&[one, other]| Some(pair(grid.at(one)?, grid.at(other)?)))
        .collect();
    let is_drawn = |province: Province| survey.drawn.contains(&province.into());
    let both = |ends: [Province; 2]| ends.map(|end| called(map, end.into())).join(" and ");

    let mut found = Vec::new();
    for location in map.locations().filter(|at| !at.is_coast() && is_drawn(at.province())) {
        if survey
            .board
            .stands
            .get(&location)
            .is_some_and(|&at| grid.at(at) != Some(location.province()))
        {
            let message = format!("the marker of {} lies outside its shape", called(map, location));
            found.push((map.godip_id(location) + "Center", message, "move it inside"));
        }
    }
    for &ends in borders.iter().filter(|ends| ends.iter().all(|&end| is_drawn(end))) {
        if !contacts.contains_key(&ends) && !linked.contains(&ends) {
            let message =
                format!("{} border each other, but their shapes do not touch", both(ends));
            let help = "redraw one, or join them by a path in a layer `links`";
            found.push((map.godip_id(ends[0].into()), message, help));
        }
    }
    for (&ends, contact) in &contacts {
        if contact.length >= LONG_CONTACT && !borders.contains(&ends) {
            let message = format!("the shapes of {} touch, but they have no border", both(ends));
            found.push((map.godip_id(ends[0].into()), message, "redraw one, or add the border"));
        }
    }
    found.into_iter().map(|(id, message, help)| source.fault(source.element(&id), message, help))
}
