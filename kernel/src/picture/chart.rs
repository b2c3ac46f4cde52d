//! Each seat's score over a game.

use std::fmt::Write;

use super::{Colour, Draw, Label, Picture};
use crate::Record;

const WIDTH: f64 = 1100.0;
const LEFT: f64 = 80.0;
const RIGHT: f64 = 860.0;
const TOP: f64 = 90.0;
/// Between the names at the lines' ends.
const LEADING: f64 = 19.0;

impl<R: Draw> Record<R> {
    /// The [`scores`](Record::scores) as a chart, with a line for each seat.
    pub fn chart(&self) -> Picture {
        let (rules, mut rows) = (self.rules(), self.scores());
        // An edit can turn the clock back, and then the later course counts.
        let mut next = u32::MAX;
        rows.reverse();
        rows.retain(|&(period, _)| (period < next).then(|| next = period).is_some());
        rows.reverse();

        let bottom = TOP + (LEADING * rules.seats().len() as f64).max(460.0);
        let period = |row: Option<&(u32, _)>| row.map_or(0.0, |row| f64::from(row.0));
        let (first, span) = (period(rows.first()), period(rows.last()) - period(rows.first()));
        let most = rows.iter().flat_map(|(_, scores)| scores).copied().fold(1.0, f64::max);
        let top = (most / round_step(most)).ceil() * round_step(most);
        let x = |period: f64| LEFT + (RIGHT - LEFT) * (period - first) / span.max(1.0);
        let y = |score: f64| bottom - (bottom - TOP) * score / top;

        let title = format!("{}: {} by {}", rules.variant_name(), R::SCORE, R::PERIOD);
        let mut svg = format!(
            r#"<rect width="100%" height="100%" fill="{}"/>{}"#,
            Colour::PAPER,
            Label::new(&*title, (LEFT, 42.0), 24.0).bold().flush_left().within(WIDTH - 2.0 * LEFT)
        );
        let tick = |value: f64, at| Label::new(value.to_string(), at, 14.0).colour(Colour::GREY);
        for score in ticks(0.0, top, round_step(most)) {
            let label = tick(score, (LEFT - 10.0, y(score))).flush_right();
            _ = write!(
                svg,
                r##"<path d="M{LEFT} {:.1}H{RIGHT}" stroke="#dfdace"/>{label}"##,
                y(score)
            );
        }
        for period in ticks(first, first + span, round_step(span)) {
            _ = write!(svg, "{}", tick(period, (x(period), bottom + 22.0)));
        }

        let last = |column: usize| rows.last().map_or(0.0, |(_, scores)| scores[column]);
        let mut seats: Vec<_> = rules.seats().iter().enumerate().collect();
        seats.sort_by(|a, b| last(a.0).total_cmp(&last(b.0)));
        let (colours, mut floor) = (rules.colours(), bottom);
        for (rank, &(column, seat)) in seats.iter().enumerate() {
            // Equal scores lie side by side, and names are pushed apart.
            let aside = 3.0 * (rank as f64 / seats.len() as f64 - 0.5) * seats.len().min(7) as f64;
            let ceiling = TOP + LEADING * (seats.len() - 1 - rank) as f64;
            let level = y(last(column)).max(ceiling).min(floor);
            floor = level - LEADING;
            let mut line = rows.iter().fold(String::new(), |line, (period, scores)| {
                line + &format!("{:.1},{:.1} ", x(f64::from(*period)), y(scores[column]) - aside)
            });
            _ = write!(line, "{},{level:.1}", x(first + span) + 24.0);
            let name = format!("{} {}", last(column), rules.seat_name(seat));
            _ = write!(
                svg,
                r#"<g fill="none"><polyline points="{line}" stroke="{}" stroke-width="3.6"/><polyline points="{line}" stroke="{}" stroke-width="2.6"/></g>{}"#,
                Colour::INK,
                colours[seat.index()],
                Label::new(name, (x(first + span) + 32.0, level), 15.0).flush_left().within(195.0)
            );
        }
        Picture::new(title, [0.0, 0.0, WIDTH, bottom + 50.0], vec![svg])
    }
}

/// A whole step of 1, 2 or 5 and some zeros that cuts a span into at most ten.
fn round_step(span: f64) -> f64 {
    let steps = (0..20).flat_map(|zeros| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(zeros)));
    steps.into_iter().find(|step| span / step <= 10.0).unwrap_or(span)
}

fn ticks(from: f64, to: f64, step: f64) -> impl Iterator<Item = f64> {
    ((from / step).ceil() as u64..=(to / step) as u64).map(move |count| count as f64 * step)
}
