//! Pictures, as SVG and PNG. The crate `boardjudge-draw` has what a game needs to draw them.

use std::ops::Range;

pub use boardjudge_draw::{Colour, ParseColourError, Picture, PngError, Substitute};
use boardjudge_draw::{Series, line_chart};

use crate::{Record, Reporting, Seats};

/// A game that can be drawn.
pub trait Draw: Reporting {
    /// Whatever is prepared once for all the pictures of a variant.
    type Renderer;

    /// The colour of each seat, by its index.
    fn colours(&self) -> Vec<Colour>;

    /// What a PNG shows in place of names whose letters no font has. By default it shows question marks.
    fn substitutes(&self) -> Vec<Substitute> {
        Vec::new()
    }

    /// Some steps of a game that belong together, or with none of them played the position in which
    /// they are due. Unjudged orders are drawn only for the `revealed` seats.
    fn depict(
        renderer: &Self::Renderer,
        record: &Record<Self>,
        steps: Range<usize>,
        revealed: Seats,
    ) -> Picture;
}

impl<R: Draw> Record<R> {
    /// The [`scores`](Record::scores) as a chart, with a line for each seat.
    pub fn chart(&self) -> Picture {
        if let Some(view) = self.view_for_reports() {
            return view.chart();
        }
        let mut rows: Vec<(u32, Vec<f64>)> = Vec::new();
        for (period, scores) in self.scores() {
            // An edit can turn the clock back. The periods that are played again replace the old.
            rows.truncate(rows.partition_point(|row| row.0 < period));
            rows.push((period, scores));
        }
        let rules = self.rules();
        let colours = rules.colours();
        let mut series = Vec::new();
        for (column, seat) in self.known_seats().iter().enumerate() {
            series.push(Series {
                name: rules.seat_name(seat).to_string(),
                colour: colours[seat.index()],
                points: rows.iter().map(|row| (row.0.into(), row.1[column])).collect(),
            });
        }
        let mut title = format!("{}: {} by {}", rules.variant_name(), R::SCORE, R::PERIOD);
        if self.seen_by().is_some() {
            title += ", under fog of war";
        }
        line_chart(&title, series, &|period| rules.write_period(period as u32))
            .with_substitutes(rules.substitutes())
    }
}
