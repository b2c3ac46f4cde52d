//! The title above a map, and below it the powers and the key to its signs.

use std::fmt::Write;
use std::sync::Arc;

use boardjudge_draw::{Colour, Label, Picture};
use boardjudge_kernel::text::{counted, listing};
use kurbo::{Point, Shape, Vec2};

use super::curve::Curve;
use super::scene::Scene;
use super::signs::Sign;
use super::svg::{Coords, translated};
use super::{Atlas, KeyEntry, fog, pieces};
use crate::{Power, Province, Unit, UnitKind};

const HEADER: f64 = 58.0;
const MARGIN: f64 = 20.0;
/// The least width of a picture of a region, in pixels.
const NARROWEST_REGION: f64 = 1000.0;
const ROW: f64 = 46.0;
/// The colour of the units and lines in the key.
pub(super) const SAMPLE: Colour = Colour::hex(0xb9b4a8);

/// Places entries from left to right, and starts a new row when one is full.
pub(super) struct Flow {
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

    pub fn new_row(&mut self) {
        if self.next.x > MARGIN {
            self.next = Point::new(MARGIN, self.next.y + ROW);
        }
    }

    /// A power's entry: a sample of its colour, its name, and a line under that. These stand in columns.
    pub fn power(
        &mut self,
        name: &str,
        counts: &str,
        ink: Colour,
        sample: impl Fn(Point) -> String,
    ) -> String {
        let columns = ((self.width - MARGIN) / 190.0).floor();
        let at = self.place(((self.width - MARGIN) / columns).floor());
        let line = |text, down: f64, size| {
            Label::new(text, at + Vec2::new(40.0, down), size).flush_left().colour(ink)
        };
        let name = line(name, -9.0, 16.0).bold().within(145.0);
        let counts = line(counts, 9.0, 14.0).within(145.0);
        format!("{}{name}{counts}", sample(at + Vec2::new(16.0, -2.0)))
    }

    /// An entry of the key: a sample of this width, and what it means.
    pub fn sign(&mut self, meaning: &str, width: f64, sample: impl Fn(Point) -> String) -> String {
        let label = |at| Label::new(meaning, at, 14.0).flush_left();
        let at = self.place(width + label(Point::ZERO).width() + 26.0);
        let sample = sample(at + Vec2::new(width / 2.0, 0.0));
        format!("{sample}{}", label(at + Vec2::new(width + 6.0, 0.0)))
    }
}

/// Makes a picture from the layers of a map, by adding the title above it and the legend below.
pub(super) fn frame(
    atlas: &Atlas,
    scene: &Scene,
    signs: &[Sign],
    layers: Vec<Arc<str>>,
) -> Picture {
    let variant = &atlas.variant;
    let mut title = variant.phase_name(scene.position.phase());
    if scene.after.is_some() {
        title += ": orders and results";
    } else if !scene.orders.is_empty() {
        title += ": orders not yet judged";
    }
    if let Some(viewers) = scene.position.viewers() {
        let names = listing(viewers.iter().map(|power| variant.power_name(power)), "and");
        _ = write!(
            title,
            ", as seen by {}",
            if viewers.is_empty() { "a spectator" } else { &names }
        );
    }
    if let Some(winner) = scene.after.unwrap_or(scene.position).winner() {
        _ = write!(title, ". {} has won", variant.power_name(winner));
    }
    let entries = |flow: &mut Flow| powers(atlas, scene, flow) + &key(atlas, scene, signs, flow);
    frame_with(atlas, &title, layers, entries)
}

/// As [`frame`], with any title and any entries in the legend.
pub(super) fn frame_with(
    atlas: &Atlas,
    title: &str,
    mut layers: Vec<Arc<str>>,
    entries: impl FnOnce(&mut Flow) -> String,
) -> Picture {
    // A large map is shown scaled down, so its legend is drawn larger.
    let shown = atlas.frame();
    let mut zoom = (shown.width() / 1500.0).max(1.0);
    if atlas.region.is_some() {
        // A small region is shown enlarged, so its legend is drawn smaller.
        zoom = zoom.min(shown.width() / NARROWEST_REGION);
    }
    let (width, height) = (shown.size() / zoom).into();
    let mut flow = Flow { width, next: Point::new(MARGIN, height + 34.0) };
    let entries = entries(&mut flow);
    let bottom = flow.next.y + 30.0;

    let variant = &atlas.variant;
    let level = -HEADER / 2.0;
    let heading = Label::new(title, (MARGIN, level), 26.0).bold().flush_left().within(0.7 * width);
    let name = Label::new(variant.name(), (width - MARGIN, level), 20.0).flush_right();
    let name = name.colour(Colour::GREY).within(width - heading.width() - 3.0 * MARGIN);
    let bands = format!("M0 0v-{HEADER}H{width}V0zM0 {height}V{}H{width}V{height}z", bottom + 2.0);
    let paper = format!(r#"<path d="{bands}" fill="{}"/>"#, Colour::PAPER);
    let edges = format!(r#"<path d="M0 0H{width}M0 {height}H{width}" stroke="{}"/>"#, Colour::INK);
    let placing = format!("translate({}) scale({zoom})", Coords(shown.origin()));
    let legend = format!(
        r#"<g id="legend" transform="{placing}">{paper}{edges}{heading}{name}{entries}</g>"#
    );
    layers.push(legend.into());
    let top = (-HEADER * zoom).ceil();
    let view = [shown.x0, shown.y0 + top, shown.width(), (bottom * zoom).ceil() - top];
    Picture::sharing(format!("{}, {title}", variant.name()), view, layers)
        .enlarged(1.0 / zoom.min(1.0))
}

/// The powers that the legend lists: all, or in a region those with a unit, a centre or an order to be seen.
fn listed_powers(atlas: &Atlas, scene: &Scene) -> Vec<Power> {
    let Some(region) = atlas.region else { return atlas.variant.powers().collect() };
    let is_seen = |it: Province| atlas.board.shapes[it.index()].bounding_box().overlaps(region);
    let position = scene.position;
    let is_present = |&power: &Power| {
        let units = position.units_of(power).chain(position.dislodged_of(power));
        let orders = scene.orders.iter().filter(|drawn| drawn.power == power);
        let mut places =
            units.map(Unit::province).chain(orders.filter_map(|it| it.order.destination()));
        places.any(|it| atlas.shows(atlas.board.stand(it)))
            || position.centres_of(power).any(is_seen)
    };
    atlas.variant.powers().filter(is_present).collect()
}

fn powers(atlas: &Atlas, scene: &Scene, flow: &mut Flow) -> String {
    let variant = &atlas.variant;
    let mut svg = String::new();
    for power in listed_powers(atlas, scene) {
        let now = scene.position.centre_count(power);
        let later = scene.after.unwrap_or(scene.position).centre_count(power);
        let units =
            scene.position.units_of(power).count() + scene.position.dislodged_of(power).count();
        let change = if now == later { String::new() } else { format!("{now} → ") };
        let counts = format!("{change}{}, {}", counted(later, "centre"), counted(units, "unit"));
        let is_known = scene.position.has_all_of(power);
        let counts = if is_known { counts } else { "totals unknown".to_owned() };
        let ink = if now + later + units > 0 || !is_known { Colour::INK } else { Colour::GREY };
        let army = |at| atlas.pieces.unit(power, UnitKind::Army, at);
        svg += &flow.power(variant.power_name(power), &counts, ink, army);
    }
    flow.new_row();
    svg
}

/// The key to what the map shows by itself.
pub(super) fn signs_of_map(atlas: &Atlas, flow: &mut Flow) -> String {
    let mut svg = flow.sign("supply centre", 16.0, |at| pieces::centre(Colour::WHITE, at));
    for KeyEntry { meaning, sample } in &atlas.artwork.key {
        svg += &flow.sign(meaning, 40.0, |at| translated(Coords(at), sample));
    }
    svg
}

fn key(atlas: &Atlas, scene: &Scene, signs: &[Sign], flow: &mut Flow) -> String {
    let variant = &atlas.variant;
    let mut svg = String::new();
    for (kind, width) in [(UnitKind::Army, 32.0), (UnitKind::Fleet, 38.0)] {
        svg += &flow.sign(variant.unit_name(kind), width, |at| pieces::unit(kind, SAMPLE, at));
    }
    svg += &signs_of_map(atlas, flow);
    if scene.position.viewers().is_some() {
        svg += &flow.sign("fog of war", 32.0, fog::sample);
    }
    for &sign in signs {
        let half = Vec2::new(20.0, 0.0);
        let width = match sign {
            Sign::Stroke(_) => 48.0,
            Sign::Stamp(stamp) if stamp.is_for_unit() => 34.0,
            Sign::Stamp(_) => 24.0,
        };
        svg += &flow.sign(sign.meaning(), width, |at| match sign {
            Sign::Stroke(stroke) => stroke.draw(&Curve::straight(at - half, at + half), SAMPLE),
            Sign::Stamp(stamp) if stamp.is_for_unit() => {
                let stamp = stamp.draw(Point::ZERO);
                format!(r#"<g transform="translate({} {}) scale(.65)">{stamp}</g>"#, at.x, at.y)
            }
            Sign::Stamp(stamp) => stamp.draw(at),
        });
    }
    svg
}
