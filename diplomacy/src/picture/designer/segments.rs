//! How many lines and curves a shape of an SVG becomes, found without making them.

use boardjudge_draw::usvg::roxmltree::Node;
use svgtypes::{Length, NumberListParser, PathParser, PathSegment};

/// An upper bound on an element's segments. An element that is no shape has none.
pub(super) fn segments(element: Node) -> usize {
    let attribute = |name| element.attribute(name).unwrap_or_default();
    match element.tag_name().name() {
        "path" => of_path(attribute("d")),
        "polygon" | "polyline" => {
            NumberListParser::from(attribute("points")).map_while(Result::ok).count() / 2
        }
        "circle" | "ellipse" | "rect" | "line" => {
            let radii =
                ["r", "rx", "ry"].into_iter().filter_map(|name| attribute(name).parse().ok());
            let radius = radii.map(|radius: Length| radius.number).fold(0.0, f64::max);
            of_arc(radius).saturating_add(4)
        }
        _ => 0,
    }
}

fn of_path(data: &str) -> usize {
    let mut count = 0_usize;
    // The largest coordinate so far, which is about the most that an arc has to span.
    let mut extent = 0.0_f64;
    for segment in PathParser::from(data).map_while(Result::ok) {
        extent = extent.max(match segment {
            PathSegment::MoveTo { x, y, .. }
            | PathSegment::LineTo { x, y, .. }
            | PathSegment::CurveTo { x, y, .. }
            | PathSegment::SmoothCurveTo { x, y, .. }
            | PathSegment::Quadratic { x, y, .. }
            | PathSegment::SmoothQuadratic { x, y, .. }
            | PathSegment::EllipticalArc { x, y, .. } => x.hypot(y),
            PathSegment::HorizontalLineTo { x, .. } => x.abs(),
            PathSegment::VerticalLineTo { y, .. } => y.abs(),
            PathSegment::ClosePath { .. } => 0.0,
        });
        let mut pieces = 1;
        if let PathSegment::EllipticalArc { rx, ry, .. } = segment
            && rx != 0.0
            && ry != 0.0
        {
            // An ellipse that is too small to span its ends is enlarged until it does.
            let enlargement = (extent / rx.abs().min(ry.abs())).max(1.0);
            pieces = of_arc(rx.abs().max(ry.abs()) * enlargement);
        }
        count = count.saturating_add(pieces);
    }
    count
}

/// An arc is cut into curves that are true to a tenth of a unit. Their error falls with the sixth
/// power of their number.
fn of_arc(radius: f64) -> usize {
    (radius * 12.0).powf(1.0 / 6.0).max(4.0) as usize
}
