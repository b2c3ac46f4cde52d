//! A designer's drawing, written anew from what it shows. Nothing of the file itself is copied.

use std::ops::Range;

use boardjudge_draw::usvg::roxmltree::{Document, Node};
use boardjudge_draw::usvg::{Indent, WriteOptions};
use boardjudge_kernel::Diagnostic;
use boardjudge_kernel::sort::sort_by_key;

use super::geometry::{Geometry, Source};
use crate::Map;
use crate::picture::names::{HALO, codes_on_plates};
use crate::picture::svg::{SHOWN, layer};
use crate::picture::{Artwork, CentreMarks, Labels};

/// Keeps the designer's ids apart from ours.
const PREFIX: &str = "art-";

/// The drawing, cut in two at the layer `provinces` so that the owners' colours can go between.
pub(super) fn of(map: &Map, source: &Source, geometry: &Geometry) -> Result<Artwork, Diagnostic> {
    let svg = geometry.tree.to_string(&WriteOptions {
        id_prefix: Some(PREFIX.into()),
        coordinates_precision: 3,
        indent: Indent::None,
        ..WriteOptions::default()
    });
    let bad_id = || {
        let message = "an id in this map cannot be written again";
        source.fault(None, message, "keep ids to letters and digits")
    };
    let document = Document::parse(&svg).map_err(|_| bad_id())?;
    let find = |name: &str| {
        let id = format!("{PREFIX}{}", source.layer_id(name)?);
        document.descendants().find(|node| node.attribute("id") == Some(&id))
    };
    let hidden = ["supply-centers", "links"].into_iter().filter(|name| source.hides(name));
    let centres =
        if source.hides("supply-centers") { CentreMarks::Unknown } else { CentreMarks::AtStands };
    let mut left_out: Vec<_> =
        hidden.chain(["province-centers", "units", "orders"]).filter_map(find).collect();
    let mut inner = find("provinces").ok_or_else(bad_id)?;
    // The names are taken out, to go over the orders or to give way to codes.
    let names = find("names").filter(|names| !inner.ancestors().any(|outer| outer == *names));
    left_out.extend(names);
    sort_by_key(&mut left_out, |node| node.range().start);
    let copy = |bytes: Range<usize>| {
        let mut text = String::new();
        let mut from = bytes.start;
        for gap in left_out.iter().map(Node::range) {
            if from <= gap.start && gap.end <= bytes.end {
                text += &svg[from..gap.start];
                from = gap.end;
            }
        }
        text + &svg[from..bytes.end]
    };

    let mut below = String::new();
    let mut above = String::new();
    // Each group that contains the cut is closed in the lower half, and opened again in the upper.
    while let Some(outer) = inner.parent_element() {
        let start = outer.first_child().unwrap_or(inner).range().start;
        let end = outer.last_child().unwrap_or(inner).range().end;
        below = copy(start..inner.range().start) + &below;
        above += &copy(inner.range().end..end);
        if outer != document.root_element() {
            let open = &svg[outer.range().start..start];
            let close = &svg[end..outer.range().end];
            below = [open, &below, close].concat();
            above = [open, &above, close].concat();
        }
        inner = outer;
    }
    let defaults = r#"fill-rule="nonzero" stroke-linejoin="miter" stroke-linecap="butt""#;
    let scaled =
        |half| format!(r#"<g transform="scale({})" {defaults}>{half}</g>"#, geometry.scale);
    let above = vec![layer("foreground", SHOWN, &scaled(above))];
    let labels = names.map(|names| {
        // A halo is a stroke that the letters inherit, and its width must not vary with their scale.
        let width = HALO / geometry.scale_of_names(source);
        let markup = in_its_groups(&svg, names)
            .replace(r#" stroke="none""#, &format!(r#" stroke-width="{width:.3}""#));
        Labels { names: scaled(markup), codes: codes_on_plates(map, &geometry.board) }
    });
    Ok(Artwork { below: scaled(below), above, labels, centres, key: Vec::new() })
}

/// An element's markup, inside copies of the groups that hold it.
fn in_its_groups(svg: &str, element: Node) -> String {
    let mut markup = svg[element.range()].to_owned();
    for group in element.ancestors().skip(1).filter(|outer| outer.has_tag_name("g")) {
        let start = group.first_child().unwrap_or(element).range().start;
        markup = format!("{}{markup}</g>", &svg[group.range().start..start]);
    }
    markup
}
