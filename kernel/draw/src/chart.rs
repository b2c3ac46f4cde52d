//! A line chart.

use std::fmt::Write;

use crate::{Colour, Label, Picture};

const WIDTH: f64 = 1100.0;
const LEFT: f64 = 80.0;
const RIGHT: f64 = 860.0;
const TOP: f64 = 90.0;
/// The least distance between the names at the ends of the lines.
const LEADING: f64 = 19.0;

/// One line of a chart.
#[derive(Debug)]
pub struct Series {
    /// Shown at the end of the line, with its last value.
    pub name: String,
    /// The colour of the line.
    pub colour: Colour,
    /// The points `(x, y)`, from left to right. Both axes show numbers from zero up.
    pub points: Vec<(f64, f64)>,
}

impl Series {
    fn last_value(&self) -> f64 {
        self.points.last().map_or(0.0, |&(_, y)| y)
    }
}

/// A chart with a line for each series. `x_label` words a whole number on the lower axis.
pub fn line_chart(
    title: &str,
    mut series: Vec<Series>,
    x_label: &dyn Fn(f64) -> String,
) -> Picture {
    let points = || series.iter().flat_map(|line| &line.points);
    let first_x = points().map(|point| point.0).reduce(f64::min).unwrap_or(0.0);
    let last_x = points().map(|point| point.0).fold(first_x, f64::max);
    let highest = points().map(|point| point.1).fold(1.0, f64::max);
    let y_step = round_step(highest);
    let last_y = (highest / y_step).ceil() * y_step;
    let count = series.len();
    let bottom = TOP + (LEADING * count as f64).max(460.0);
    let page_x = |x: f64| LEFT + (RIGHT - LEFT) * (x - first_x) / (last_x - first_x).max(1.0);
    let page_y = |y: f64| bottom - (bottom - TOP) * y / last_y;

    let heading =
        Label::new(title, (LEFT, 42.0), 24.0).bold().flush_left().within(WIDTH - 2.0 * LEFT);
    let mut svg =
        format!(r#"<rect width="100%" height="100%" fill="{}"/>{heading}"#, Colour::PAPER);
    let tick = |text: String, at| Label::new(text, at, 14.0).colour(Colour::GREY);
    for y in ticks(0.0, last_y, y_step) {
        let level = page_y(y);
        let label = tick(y.to_string(), (LEFT - 10.0, level)).flush_right();
        _ = write!(svg, r##"<path d="M{LEFT} {level:.1}H{RIGHT}" stroke="#dfdace"/>{label}"##);
    }
    for x in ticks(first_x, last_x, round_step(last_x - first_x)) {
        _ = write!(svg, "{}", tick(x_label(x), (page_x(x), bottom + 22.0)));
    }

    series.sort_by(|a, b| a.last_value().total_cmp(&b.last_value()));
    let mut floor = bottom;
    for (rank, line) in series.iter().enumerate() {
        // Lines are shifted a little so that equal values show, and names are pushed apart.
        let shift = 3.0 * (rank as f64 / count as f64 - 0.5) * count.min(7) as f64;
        let ceiling = TOP + LEADING * (count - 1 - rank) as f64;
        let level = page_y(line.last_value()).max(ceiling).min(floor);
        floor = level - LEADING;
        let mut path = String::new();
        for &(x, y) in &line.points {
            _ = write!(path, "{:.1},{:.1} ", page_x(x), page_y(y) - shift);
        }
        _ = write!(path, "{},{level:.1}", page_x(last_x) + 24.0);
        let polyline = |colour: Colour, width: f64| {
            format!(r#"<polyline points="{path}" stroke="{colour}" stroke-width="{width}"/>"#)
        };
        let name = format!("{} {}", line.last_value(), line.name);
        _ = write!(
            svg,
            r#"<g fill="none">{}{}</g>{}"#,
            polyline(Colour::INK, 3.6),
            polyline(line.colour, 2.6),
            Label::new(name, (page_x(last_x) + 32.0, level), 15.0).flush_left().within(195.0)
        );
    }
    Picture::new(title, [0.0, 0.0, WIDTH, bottom + 50.0], vec![svg])
}

/// The least of 1, 2, 5, 10, 20, 50 and so on that cuts a span into at most ten parts.
fn round_step(span: f64) -> f64 {
    let mut steps =
        (0..20).flat_map(|zeros| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(zeros)));
    steps.find(|step| span / step <= 10.0).unwrap_or(span)
}

/// The multiples of `step` in a range.
fn ticks(from: f64, to: f64, step: f64) -> impl Iterator<Item = f64> {
    ((from / step).ceil() as u64..=(to / step) as u64).map(move |count| count as f64 * step)
}
