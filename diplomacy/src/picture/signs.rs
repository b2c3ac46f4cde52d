//! The marks for orders and their outcomes, as the map and its key both draw them.

use std::fmt::Write;
use std::sync::OnceLock;

use boardjudge_draw::{Colour, Label, Tenths};
use kurbo::{Point, Vec2};

use super::curve::Curve;
use super::svg::{Coords, line, stroke, translated};

const RED: Colour = Colour::hex(0xc4101c);
const BLUE: Colour = Colour::hex(0x0b5fa5);
const GREEN: Colour = Colour::hex(0x13773a);
const INK: Colour = Colour::INK;
const WHITE: Colour = Colour::WHITE;

/// A line from a unit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stroke {
    Move,
    FailedMove,
    SupportMove,
    SupportHold,
    Retreat,
    OpenRetreat,
}

/// A mark at one place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stamp {
    Hold,
    Convoy,
    Transform,
    FailedTransform,
    Cut,
    Disrupted,
    Paradox,
    Unmatched,
    Illegal,
    Standoff,
    Dislodged,
    Built,
    /// The last, by which they are counted.
    Removed,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    Stroke(Stroke),
    Stamp(Stamp),
}

impl Stroke {
    pub fn draw(self, curve: &Curve, colour: Colour) -> String {
        const HEAD: &str = r#"path d="M0 0l-16 8 3-8-3-8z""#;
        const SMALL_HEAD: &str = r#"path d="M0 0l-11 5.5v-11z""#;
        const BAR: &str = r#"path d="M0-10h4.5v20H0z""#;
        const DOT: &str = r#"circle r="4.5""#;
        const CUP: &str = r#"path d="M1-9Q-5 0 1 9h-4Q-9 0-3-9z""#;
        let shaft = || curve.trimmed(0.0, 10.0);
        let (shaft, width, dashes, ends): (_, f64, _, &[_]) = match self {
            Stroke::Move => (shaft(), 4.2, "none", &[(HEAD, colour)]),
            Stroke::FailedMove => (shaft(), 2.2, "none", &[(SMALL_HEAD, colour), (BAR, RED)]),
            Stroke::SupportMove => (curve.clone(), 1.8, "4 6", &[(DOT, colour)]),
            Stroke::SupportHold => (curve.trimmed(0.0, 4.0), 1.8, "4 6", &[(CUP, colour)]),
            Stroke::Retreat => (shaft(), 3.6, ".1 6.5", &[(HEAD, colour)]),
            Stroke::OpenRetreat => (shaft(), 1.4, ".1 6", &[(SMALL_HEAD, WHITE)]),
        };
        // Every other point is enough for the eye.
        let inner = &shaft.points()[..shaft.points().len() - 1];
        let points: Vec<_> = inner.iter().copied().step_by(2).chain([shaft.end()]).collect();
        let data = line(&points);
        let mut svg = String::with_capacity(2 * data.len() + 512);
        for (colour, width) in [(INK, Tenths(width + 1.8)), (colour, Tenths(width))] {
            _ = write!(svg, r#"<path d="{data}" fill="none" stroke="{colour}""#);
            _ = write!(svg, r#" stroke-width="{width}" stroke-dasharray="{dashes}"/>"#);
        }
        let heading = curve.heading();
        for (shape, fill) in ends {
            _ = write!(svg, r#"<{shape} fill="{fill}" stroke="{INK}" stroke-width="1.1""#);
            _ = write!(svg, r#" transform="{heading}"/>"#);
        }
        svg
    }
}

impl Stamp {
    const COUNT: usize = Stamp::Removed as usize + 1;

    /// Whether it goes round or over a unit, rather than beside one.
    pub fn is_for_unit(self) -> bool {
        matches!(
            self,
            Self::Hold
                | Self::Convoy
                | Self::Transform
                | Self::FailedTransform
                | Self::Dislodged
                | Self::Built
                | Self::Removed
        )
    }

    /// Whether it only goes round a unit, and so can lie under the unit's tag and the names near it.
    pub fn is_ring(self) -> bool {
        matches!(self, Self::Hold | Self::Convoy | Self::Dislodged)
    }

    pub fn draw(self, at: Point) -> String {
        static MARKS: [OnceLock<String>; Stamp::COUNT] = [const { OnceLock::new() }; _];
        translated(Coords(at), MARKS[self as usize].get_or_init(|| self.mark()))
    }

    /// The stamp, drawn round the origin.
    fn mark(self) -> String {
        let ring = |points: u32, radius: &dyn Fn(u32) -> f64| {
            let angle = |step| (f64::from(step) + 0.5) / f64::from(points) * std::f64::consts::TAU;
            let point = |step| (Vec2::from_angle(angle(step)) * radius(step)).to_point();
            line(&(0..points).map(point).collect::<Vec<_>>()) + "z"
        };
        let haloed = |data: &str, colour, width: f64| {
            stroke(data, WHITE, width + 2.4, "") + &stroke(data, colour, width, "")
        };
        let badge = |text, colour| {
            let label = Label::new(text, (0.0, 0.0), 13.0).bold().colour(WHITE);
            format!(
                r#"<circle r="8.5" fill="{colour}" stroke="{WHITE}" stroke-width="1.5"/>{label}"#
            )
        };
        // Two arrows that chase each other round the unit.
        let cycle = |colour| {
            let half = haloed("M-24-6A24.7 24.7 0 0 1 6-24M.5-30.5L6-24l-7.5 4", colour, 2.6);
            format!(r#"{half}<g transform="rotate(180)">{half}</g>"#)
        };
        match self {
            Stamp::Transform => cycle(GREEN),
            Stamp::FailedTransform => cycle(RED) + &haloed("M13-31l20 20M13-11l20-20", RED, 2.6),
            Stamp::Hold => stroke(&ring(8, &|_| 22.0), INK, 1.8, ""),
            Stamp::Convoy => {
                haloed(&ring(72, &|step| 23.0 + 2.0 * (f64::from(step) * 1.047).sin()), BLUE, 2.2)
            }
            Stamp::Cut => haloed("M-7 6l7-14M0 8l7-14", RED, 3.0),
            Stamp::Disrupted => badge("", RED) + &stroke("M1.5-5.5l-4 6h5l-4 5.5", WHITE, 1.8, ""),
            Stamp::Paradox => badge("P", RED),
            Stamp::Unmatched => badge("?", Colour::GREY),
            Stamp::Illegal => badge("!", RED),
            Stamp::Standoff => format!(
                r##"<path d="{}" fill="#ffd84a" stroke="{RED}" stroke-width="1.8"/>"##,
                ring(16, &|step| if step % 2 == 0 { 14.0 } else { 7.0 })
            ),
            Stamp::Dislodged => {
                let circle = r#"circle r="20.5" fill="none""#;
                format!(
                    r#"<{circle} stroke="{WHITE}" stroke-width="5.5"/><{circle} stroke="{RED}" stroke-width="3.2"/>"#
                )
            }
            Stamp::Built => {
                let plus = badge("", GREEN) + &stroke("M-4 0h8M0-4v8", WHITE, 2.2, "");
                haloed(&ring(48, &|_| 21.5), GREEN, 2.4) + &translated("17 -17", &plus)
            }
            Stamp::Removed => haloed("M-14-14l28 28M-14 14l28-28", RED, 3.6),
        }
    }
}

impl Sign {
    pub fn meaning(self) -> &'static str {
        match self {
            Sign::Stroke(Stroke::Move) => "move",
            Sign::Stroke(Stroke::FailedMove) => "bounced or failed",
            Sign::Stroke(Stroke::SupportMove) => "supports a move",
            Sign::Stroke(Stroke::SupportHold) => "supports a hold",
            Sign::Stroke(Stroke::Retreat) => "retreat",
            Sign::Stroke(Stroke::OpenRetreat) => "may retreat",
            Sign::Stamp(Stamp::Hold) => "hold",
            Sign::Stamp(Stamp::Convoy) => "convoy",
            Sign::Stamp(Stamp::Transform) => "transforms",
            Sign::Stamp(Stamp::FailedTransform) => "fails to transform",
            Sign::Stamp(Stamp::Cut) => "cut",
            Sign::Stamp(Stamp::Disrupted) => "disrupted",
            Sign::Stamp(Stamp::Paradox) => "stopped by a paradox",
            Sign::Stamp(Stamp::Unmatched) => "no matching order",
            Sign::Stamp(Stamp::Illegal) => "illegal order",
            Sign::Stamp(Stamp::Standoff) => "standoff",
            Sign::Stamp(Stamp::Dislodged) => "dislodged",
            Sign::Stamp(Stamp::Built) => "built",
            Sign::Stamp(Stamp::Removed) => "removed",
        }
    }
}
