//! A designer's drawing, written anew from what it shows. Nothing of the file itself is copied.

use std::ops::Range;

use boardjudge_draw::usvg::roxmltree::{Document, Node};
use boardjudge_draw::usvg::{Indent, WriteOptions};
use boardjudge_kernel::Diagnostic;

use super::survey::{Source, Survey};
use crate::picture::ink::{SHOWN, layer};
use crate::picture::{Artwork, CentreMarks};

/// Keeps the designer's ids apart from ours.
const PREFIX: &str = "art-";

/// It is cut in two where the layer `provinces` was, for the owners' colours to go between.
pub(super) fn of(source: &Source, survey: &Survey) -> Result<Artwork, Diagnostic> {
    let svg = survey.tree.to_string(&WriteOptions {
        id_prefix: Some(PREFIX.into()),
        coordinates_precision: 3,
        indent: Indent::None,
        ..WriteOptions::default()
    });
    let unfit = || {
        source.fault(
            None,
            "an id in this map cannot be written again".into(),
            "keep ids to letters and digits",
        )
    };
    let document = Document::parse(&svg).map_err(|_| unfit())?;
    let find = |name: &str| {
        let id = format!("{PREFIX}{}", source.layer_id(name)?);
        document.descendants().find(|node| node.attribute("id") == Some(&id))
    };
    let hidden = ["supply-centers", "links"].into_iter().filter(|name| source.hides(name));
    let centres =
        if source.hides("supply-centers") { CentreMarks::Unknown } else { CentreMarks::AtStands };
    let mut left_out =
        Vec::from_iter(hidden.chain(["province-centers", "units", "orders"]).filter_map(find));
    left_out.sort_by_key(|node| node.range().start);
    let copy = |bytes: Range<usize>| {
        let (mut text, mut from) = (String::new(), bytes.start);
        for gap in left_out.iter().map(Node::range) {
            if from <= gap.start && gap.end <= bytes.end {
                text += &svg[from..gap.start];
                from = gap.end;
            }
        }
        text + &svg[from..bytes.end]
    };

    let provinces = find("provinces").ok_or_else(unfit)?;
    let (mut below, mut above) = (String::new(), String::new());
    // Outwards: each group round the cut is closed below it, and opened again above.
    for (inner, outer) in
        provinces.ancestors().zip(provinces.ancestors().skip(1).filter(Node::is_element))
    {
        let [first, last] =
            [outer.first_child(), outer.last_child()].map(|it| it.unwrap_or(inner).range());
        below = copy(first.start..inner.range().start) + &below;
        above += &copy(inner.range().end..last.end);
        if outer != document.root_element() {
            let (open, close) =
                (&svg[outer.range().start..first.start], &svg[last.end..outer.range().end]);
            [below, above] = [below, above].map(|half| [open, &half, close].concat());
        }
    }
    let [below, above] = [below, above].map(|half| {
        format!(
            r#"<g transform="scale({})" fill-rule="nonzero" stroke-linejoin="miter" stroke-linecap="butt">{half}</g>"#,
            survey.scale
        )
    });
    Ok(Artwork { below, above: vec![layer("names", SHOWN, above)], centres })
}
