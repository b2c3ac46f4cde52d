//! The title above a map, and below it the powers and the key to its signs.

use std::collections::BTreeSet;
use std::fmt::Write;

use boardjudge_draw::{Colour, Label};
use boardjudge_kernel::text::counted;
use kurbo::{Point, Vec2};

use super::course::Course;
use super::scene::Scene;
use super::signs::Sign;
use super::{Atlas, pieces};
use crate::UnitKind;

const HEADER: f64 = 58.0;
const MARGIN: f64 = 20.0;
const ROW: f64 = 46.0;
const SAMPLE: Colour = Colour::hex(0xb9b4a8);

pub(super) struct Legend {
    pub title: String,
    pub svg: String,
    /// Of the whole picture.
    pub view: [f64; 4],
}

/// Entries in rows, like words.
struct Flow {
    width: f64,
    next: Point,
}

impl Flow {
    fn place(&mut self, width: f64) -> Point {
        if self.next.x + width > self.width {
            self.new_row();
        }
        self.next.x += width;
        self.next - Vec2::new(width, 0.0)
    }

    fn new_row(&mut self) {
        if self.next.x > MARGIN {
            self.next = Point::new(MARGIN, self.next.y + ROW);
        }
    }
}

impl Legend {
    pub fn of(atlas: &Atlas, scene: &Scene, signs: &BTreeSet<Sign>) -> Legend {
        // On a large map it is larger, since the whole will be seen from further away.
        let zoom = (atlas.board.size.width / 1500.0).max(1.0);
        let (width, height) = (atlas.board.size / zoom).into();
        let mut flow = Flow { width, next: Point::new(MARGIN, height + 34.0) };
        let entries = powers(atlas, scene, &mut flow) + &key(signs, &mut flow);
        let bottom = flow.next.y + 30.0;

        let (variant, mut title) = (&atlas.variant, scene.position.phase().to_string());
        match (scene.after, scene.orders.is_empty()) {
            (Some(_), _) => title += ": orders and results",
            (None, false) => title += ": orders not yet judged",
            (None, true) => {}
        }
        if let Some(winner) = scene.after.unwrap_or(scene.position).winner() {
            _ = write!(title, ". {} has won", variant.power_name(winner));
        }
        let level = -HEADER / 2.0;
        let heading =
            Label::new(&*title, (MARGIN, level), 26.0).bold().flush_left().within(0.7 * width);
        let name = Label::new(variant.name(), (width - MARGIN, level), 20.0).flush_right();
        let svg = format!(
            r#"<g id="legend" transform="scale({zoom})"><path d="M0 0v-{HEADER}H{width}V0zM0 {height}V{}H{width}V{height}z" fill="{}"/><path d="M0 0H{width}M0 {height}H{width}" stroke="{}"/>{heading}{}{entries}</g>"#,
            bottom + 2.0,
            Colour::PAPER,
            Colour::INK,
            name.colour(Colour::GREY).within(width - heading.width() - 3.0 * MARGIN)
        );
        let top = (-HEADER * zoom).ceil();
        let view = [0.0, top, atlas.board.size.width, (bottom * zoom).ceil() - top];
        Legend { title: format!("{}, {title}", variant.name()), svg, view }
    }
}

fn powers(atlas: &Atlas, scene: &Scene, flow: &mut Flow) -> String {
    let (variant, mut svg) = (&atlas.variant, String::new());
    let columns = ((flow.width - MARGIN) / 190.0).floor();
    for power in variant.powers() {
        let [now, later] = [scene.position, scene.after.unwrap_or(scene.position)]
            .map(|it| it.centres_of(power).count());
        let units = scene.position.units_of(power).count()
            + scene.position.dislodged().filter(|&(owner, _)| owner == power).count();
        let change = if now == later { String::new() } else { format!("{now} → ") };
        let counts = format!("{change}{}, {}", counted(later, "centre"), counted(units, "unit"));
        let at = flow.place(((flow.width - MARGIN) / columns).floor());
        let ink = if now + later + units > 0 { Colour::INK } else { Colour::GREY };
        let line =
            |text, down: f64, size| Label::new(text, at + Vec2::new(40.0, down), size).flush_left();
        _ = write!(
            svg,
            "{}{}{}",
            atlas.liveries.unit(power, UnitKind::Army, at + Vec2::new(16.0, -2.0)),
            line(variant.power_name(power), -9.0, 16.0).bold().colour(ink).within(145.0),
            line(&counts, 9.0, 14.0).colour(ink).within(145.0)
        );
    }
    flow.new_row();
    svg
}

fn key(signs: &BTreeSet<Sign>, flow: &mut Flow) -> String {
    let mut svg = String::new();
    let mut entry = |meaning: &str, width: f64, sample: &dyn Fn(Point) -> String| {
        let label = |at| Label::new(meaning, at, 14.0).flush_left();
        let at = flow.place(width + label(Point::ZERO).width() + 26.0);
        let sample = sample(at + Vec2::new(width / 2.0, 0.0));
        _ = write!(svg, "{sample}{}", label(at + Vec2::new(width + 6.0, 0.0)));
    };
    entry("army", 32.0, &|at| pieces::unit(UnitKind::Army, SAMPLE, at));
    entry("fleet", 38.0, &|at| pieces::unit(UnitKind::Fleet, SAMPLE, at));
    entry("supply centre", 16.0, &|at| pieces::centre(Colour::WHITE, at));
    for &sign in signs {
        let half = Vec2::new(20.0, 0.0);
        match sign {
            Sign::Stroke(stroke) => entry(sign.meaning(), 48.0, &|at| {
                stroke.draw(&Course::bent(at - half, at + half, 0.0), SAMPLE)
            }),
            Sign::Stamp(stamp) if stamp.is_for_unit() => entry(sign.meaning(), 34.0, &|at| {
                format!(
                    r#"<g transform="translate({} {}) scale(.65)">{}</g>"#,
                    at.x,
                    at.y,
                    stamp.draw(Point::ZERO)
                )
            }),
            Sign::Stamp(stamp) => entry(sign.meaning(), 24.0, &|at| stamp.draw(at)),
        }
    }
    svg
}
