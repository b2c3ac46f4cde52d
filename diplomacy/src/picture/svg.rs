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
    let mut data = String::with_capacity(8 * points.len());
    let mut last = [0, 0];
    for (index, point) in points.iter().enumerate() {
        let tenths = [point.x, point.y].map(|part| (part * 10.0).round() as i32);
        // The numbers after the first `l` need no command of their own.
        if let Some(&command) = ['M', 'l'].get(index) {
            data.push(command);
        }
        push_tenths(&mut data, tenths[0].wrapping_sub(last[0]));
        push_tenths(&mut data, tenths[1].wrapping_sub(last[1]));
        last = tenths;
    }
    data
}

/// A map has a hundred thousand numbers, and whole numbers are written far faster than floats.
fn push_tenths(data: &mut String, tenths: i32) {
    if tenths < 0 {
        data.push('-');
    } else if !data.ends_with(['M', 'l']) {
        data.push(' ');
    }
    let digit = |value: u32| char::from(b'0' + (value % 10) as u8);
    let size = tenths.unsigned_abs();
    if size < 100 {
        data.push(digit(size / 10));
    } else {
        _ = write!(data, "{}", size / 10);
    }
    if !size.is_multiple_of(10) {
        data.extend(['.', digit(size)]);
    }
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
