//! Lines and layers, as SVG.

use std::fmt::{self, Display, Write};

use boardjudge_draw::{Colour, Tenths};
use kurbo::{BezPath, Point};

use super::grid::rings;

pub(super) const SHOWN: &str = "display:inline";
pub(super) const HIDDEN: &str = "display:none";

/// A point as it is written in an attribute.
pub(super) struct Coords(pub Point);

impl Display for Coords {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", Tenths(self.0.x), Tenths(self.0.y))
    }
}

/// Displays a number without decimals, exactly as `{:.0}` does, but faster.
pub(super) struct Whole(pub f64);

impl Display for Whole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An integer has no negative zero.
        if (1.0..1e9).contains(&self.0.abs()) {
            (self.0.round_ties_even() as i32).fmt(f)
        } else {
            write!(f, "{:.0}", self.0)
        }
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
    } else if size < 1000 {
        data.push(digit(size / 100));
        data.push(digit(size / 10));
    } else {
        _ = write!(data, "{}", size / 10);
    }
    if !size.is_multiple_of(10) {
        data.push('.');
        data.push(digit(size));
    }
}

pub(super) fn outline(shape: &BezPath) -> String {
    rings(shape).iter().map(|ring| line(ring) + "z").collect()
}

/// A line of a colour and a width, with any further attributes.
pub(super) fn stroke(data: &str, colour: Colour, width: f64, more: &str) -> String {
    let width = Tenths(width);
    format!(r#"<path d="{data}" fill="none" stroke="{colour}" stroke-width="{width}"{more}/>"#)
}

pub(super) fn circle(Point { x, y }: Point, radius: f64, fill: Colour) -> String {
    format!(r#"<circle cx="{}" cy="{}" r="{radius}" fill="{fill}"/>"#, Tenths(x), Tenths(y))
}

pub(super) fn translated(offset: impl Display, content: &str) -> String {
    let mut svg = String::with_capacity(content.len() + 64);
    _ = write!(svg, r#"<g transform="translate({offset})">{content}</g>"#);
    svg
}

/// A group that Inkscape takes for a layer.
pub(super) fn layer(id: &str, style: &str, content: &str) -> String {
    let mut svg = String::with_capacity(content.len() + 256);
    _ = write!(
        svg,
        r#"<g id="{id}" inkscape:groupmode="layer" inkscape:label="{id}" style="{style}">{content}</g>"#
    );
    svg
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn whole_numbers_are_written_as_the_standard_library_writes_them() {
        let mut rng = Rng::seeded(1);
        let eighths = (0..10_000).map(|_| rng.below(4000) as f64 / 8.0);
        for size in eighths.chain([0.0, 0.5, 999_999_999.5, 1e12, f64::NAN]) {
            for number in [size, -size, size.next_up(), size.next_down()] {
                assert_eq!(Whole(number).to_string(), format!("{number:.0}"));
            }
        }
    }
}
