//! The marks for orders and their outcomes, as the map and its key both draw them.

use boardjudge_draw::{Colour, Label};
use kurbo::{Point, Vec2};

use super::course::Course;
use super::ink::{At, line, stroke};

const ALARM: Colour = Colour::hex(0xc4101c);
const WATER: Colour = Colour::hex(0x0b5fa5);
const GROWTH: Colour = Colour::hex(0x13773a);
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
    Cut,
    Disrupted,
    Paradox,
    Unmatched,
    Illegal,
    Standoff,
    Dislodged,
    Built,
    Removed,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    Stroke(Stroke),
    Stamp(Stamp),
}

impl Stroke {
    pub fn draw(self, course: &Course, colour: Colour) -> String {
        let cased = |course: &Course, width: f64, dashes: &str| {
            let (data, dashes) =
                (line(course.points()), format!(r#" stroke-dasharray="{dashes}""#));
            stroke(&data, INK, width + 1.8, &dashes) + &stroke(&data, colour, width, &dashes)
        };
        let end = |shape: &str, fill: Colour| {
            format!(
                r#"<{shape} fill="{fill}" stroke="{INK}" stroke-width="1.1" transform="{}"/>"#,
                course.heading()
            )
        };
        let (head, small_head) =
            (r#"path d="M0 0l-16 8 3-8-3-8z""#, r#"path d="M0 0l-11 5.5v-11z""#);
        let shaft = course.trimmed(0.0, 10.0);
        match self {
            Stroke::Move => cased(&shaft, 4.2, "none") + &end(head, colour),
            Stroke::FailedMove => {
                cased(&shaft, 2.2, "none")
                    + &end(small_head, colour)
                    + &end(r#"path d="M0-10h4.5v20H0z""#, ALARM)
            }
            Stroke::SupportMove => cased(course, 1.8, "4 6") + &end(r#"circle r="4.5""#, colour),
            Stroke::SupportHold => {
                cased(&course.trimmed(0.0, 4.0), 1.8, "4 6")
                    + &end(r#"path d="M1-9Q-5 0 1 9h-4Q-9 0-3-9z""#, colour)
            }
            Stroke::Retreat => cased(&shaft, 3.6, ".1 6.5") + &end(head, colour),
            Stroke::OpenRetreat => cased(&shaft, 1.4, ".1 6") + &end(small_head, WHITE),
        }
    }
}

impl Stamp {
    /// Whether it goes round or over a unit, rather than beside one.
    pub fn is_for_unit(self) -> bool {
        matches!(
            self,
            Stamp::Hold | Stamp::Convoy | Stamp::Dislodged | Stamp::Built | Stamp::Removed
        )
    }

    pub fn draw(self, at: Point) -> String {
        let ring = |points: u32, radius: &dyn Fn(u32) -> f64| {
            let angle = |step| (f64::from(step) + 0.5) / f64::from(points) * std::f64::consts::TAU;
            let points =
                (0..points).map(|step| (Vec2::from_angle(angle(step)) * radius(step)).to_point());
            line(&Vec::from_iter(points)) + "z"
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
        let mark = match self {
            Stamp::Hold => stroke(&ring(8, &|_| 22.0), INK, 1.8, ""),
            Stamp::Convoy => {
                haloed(&ring(72, &|step| 23.0 + 2.0 * (f64::from(step) * 1.047).sin()), WATER, 2.2)
            }
            Stamp::Cut => haloed("M-7 6l7-14M0 8l7-14", ALARM, 3.0),
            Stamp::Disrupted => {
                badge("", ALARM) + &stroke("M1.5-5.5l-4 6h5l-4 5.5", WHITE, 1.8, "")
            }
            Stamp::Paradox => badge("P", ALARM),
            Stamp::Unmatched => badge("?", Colour::GREY),
            Stamp::Illegal => badge("!", ALARM),
            Stamp::Standoff => format!(
                r##"<path d="{}" fill="#ffd84a" stroke="{ALARM}" stroke-width="1.8"/>"##,
                ring(16, &|step| if step % 2 == 0 { 14.0 } else { 7.0 })
            ),
            Stamp::Dislodged => format!(
                r#"<circle r="20.5" fill="none" stroke="{WHITE}" stroke-width="5.5"/><circle r="20.5" fill="none" stroke="{ALARM}" stroke-width="3.2"/>"#
            ),
            Stamp::Built => {
                let plus = badge("", GROWTH) + &stroke("M-4 0h8M0-4v8", WHITE, 2.2, "");
                haloed(&ring(48, &|_| 21.5), GROWTH, 2.4)
                    + &format!(r#"<g transform="translate(17 -17)">{plus}</g>"#)
            }
            Stamp::Removed => haloed("M-14-14l28 28M-14 14l28-28", ALARM, 3.6),
        };
        format!(r#"<g transform="translate({})">{mark}</g>"#, At(at))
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
