//! Lines and layers, as SVG.

use std::fmt::{self, Display, Write};

use boardjudge_draw::Colour;
use kurbo::{BezPath, Point};

use super::grid::rings;

pub(super) const SHOWN: &str = "display:inline";
pub(super) const HIDDEN: &str = "display:none";

/// A point as it is written in an attribute.
pub(super) struct Coords(pub Point);

impl Display for Coords {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} {:.1}", self.0.x, self.0.y)
    }
}

/// The data of a path through some points, to a tenth of a pixel.
pub(super) fn line(points: &[Point]) -> String {
    let mut data = String::new();
    let mut last = Point::ZERO;
    for point in points.iter().map(|point| (point.to_vec2() * 10.0).round().to_point()) {
        let command = if data.is_empty() { 'M' } else { 'l' };
        let step = point - last;
        _ = write!(data, "{command}{} {}", step.x / 10.0, step.y / 10.0);
        last = point;
    }
    data.replace(" -", "-")
}

pub(super) fn outline(shape: &BezPath) -> String {
    rings(shape).iter().map(|ring| line(ring) + "z").collect()
}

/// A line of a colour and a width, with any further attributes.
pub(super) fn stroke(data: &str, colour: Colour, width: f64, more: &str) -> String {
    format!(r#"<path d="{data}" fill="none" stroke="{colour}" stroke-width="{width:.1}"{more}/>"#)
}

pub(super) fn circle(Point { x, y }: Point, radius: f64, fill: Colour) -> String {
    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{fill}"/>"#)
}

pub(super) fn translated(offset: impl Display, content: &str) -> String {
    format!(r#"<g transform="translate({offset})">{content}</g>"#)
}

/// A group that Inkscape takes for a layer.
pub(super) fn layer(id: &str, style: &str, content: &str) -> String {
    format!(
        r#"<g id="{id}" inkscape:groupmode="layer" inkscape:label="{id}" style="{style}">{content}</g>"#
    )
}
