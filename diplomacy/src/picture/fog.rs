//! The shade over the provinces that fog of war hides.

use boardjudge_draw::Escaped;
use kurbo::Point;

use super::Atlas;
use super::svg::layer;
use crate::Position;

/// It is striped, so that it is not taken for the colour of a dark power.
const PATTERN: &str = concat!(
    r#"<defs><pattern id="fog-shade" patternUnits="userSpaceOnUse" width="8" height="8">"#,
    r##"<path d="M0 0h8v8H0z" fill="#34467c" fill-opacity=".42"/>"##,
    r##"<path d="M0 0h8v3H0z" fill="#34467c" fill-opacity=".24"/></pattern></defs>"##
);
const STYLE: &str =
    "fill-rule:evenodd;fill:url(#fog-shade);stroke:#26305a;stroke-opacity:.5;stroke-width:1.2";

/// The layer `fog`, or nothing if the position is whole.
pub(super) fn shade(atlas: &Atlas, position: &Position) -> String {
    let Some(shown) = atlas.variant.shown_in(position) else { return String::new() };
    let mut shapes = String::new();
    for province in atlas.variant.map().provinces().filter(|it| !shown.contains(it)) {
        let id = atlas.shape_id(province.into());
        shapes += &format!(r##"<use xlink:href="#{}"/>"##, Escaped(&id));
    }
    PATTERN.to_owned() + &layer("fog", STYLE, &shapes)
}

/// A patch of the shade, for the key.
pub(super) fn sample(Point { x, y }: Point) -> String {
    format!(r#"<path d="M{x:.1} {y:.1}m-15-10h30v20h-30z" style="{STYLE}"/>"#)
}
