//! A scene's units and orders, on a board.

use std::f64::consts::FRAC_PI_8;
use std::fmt::Write;

use boardjudge_draw::{Escaped, Face, Label};
use boardjudge_kernel::sort::sort_by_key;
use kurbo::{Point, Rect, Vec2};

use super::curve::Curve;
use super::router::Router;
use super::scene::{DrawnOrder, Scene};
use super::signs::{Sign, Stamp, Stroke};
use super::svg::{Coords, translated};
use super::{Atlas, pieces};
use crate::{Location, Order, Outcome, PhaseKind, Power, Province, Tag, Unit};

/// How far from a unit's middle a line begins or ends.
const CLEAR: f64 = 19.0;
/// From a unit's middle to its badge.
const BADGE_OFFSET: Vec2 = Vec2::new(-18.0, -17.0);
/// From a unit's middle to the one into which it transforms.
const NEW_UNIT_OFFSET: Vec2 = Vec2::new(23.0, -21.0);
/// How far a dislodged unit is drawn from the unit that took its place.
const DISLODGED_GAP: f64 = 34.0;

/// SVG markup, in groups whose `data-at` is the code of the unit's province.
#[derive(Default)]
pub(super) struct Marks {
    /// Drawn under the units.
    pub lines: String,
    pub units: String,
    /// Drawn over the units.
    pub stamps: String,
    /// The signs that were used, in the order of the key.
    pub signs: Vec<Sign>,
    /// The boxes of the names that a line runs through.
    pub crossed_names: Vec<Rect>,
}

struct MarksBuilder<'a> {
    atlas: &'a Atlas,
    scene: &'a Scene<'a>,
    router: Router<'a>,
    /// By origin: the destination of each move, and its visible part.
    moves: Vec<Option<(Province, Curve)>>,
    /// By province: where its dislodged unit is drawn.
    dislodged_at: Vec<Option<Point>>,
    /// The stamps that are drawn over all others.
    badges: String,
    marks: Marks,
}

impl Marks {
    pub fn of(atlas: &Atlas, scene: &Scene) -> Marks {
        let board = &atlas.board;
        let position = scene.position;
        let mut units: Vec<_> =
            position.units().map(|(_, unit)| board.stand(unit.location())).collect();
        let mut dislodged_at = vec![None; board.shapes.len()];
        for (_, unit) in position.dislodged() {
            dislodged_at[unit.province().index()] = Some(dislodged_point(atlas, scene, unit));
        }
        units.extend(dislodged_at.iter().flatten());
        let mut builder = MarksBuilder {
            atlas,
            scene,
            router: Router::new(board, &atlas.bounds, units),
            moves: vec![None; board.shapes.len()],
            dislodged_at,
            badges: String::new(),
            marks: Marks::default(),
        };
        for (power, unit) in position.units() {
            builder.unit(power, unit, board.stand(unit.location()), "");
        }
        // A support's line ends on the move that it supports, so moves are drawn first.
        let mut orders = scene.orders.clone();
        sort_by_key(&mut orders, |drawn| (!matches!(drawn.order, Order::Move { .. }), drawn.order));
        for drawn in orders {
            builder.order(drawn);
        }
        for (power, unit) in position.dislodged() {
            builder.dislodged(power, unit);
        }
        builder.outcomes();
        let mut marks = builder.marks;
        marks.stamps += &builder.badges;
        sort_by_key(&mut marks.signs, |&sign| sign);
        marks.signs.dedup();
        marks
    }
}

/// Where a dislodged unit is drawn: beside the victor, in its province and towards its retreats if possible.
fn dislodged_point(atlas: &Atlas, scene: &Scene, unit: Unit) -> Point {
    let board = &atlas.board;
    let stand = board.stand(unit.location());
    let Some((_, victor)) = scene.position.occupant(unit.province()) else { return stand };
    let victor = board.stand(victor.location());
    if victor.distance(stand) >= DISLODGED_GAP {
        return stand;
    }
    let cost = |at: &Point| {
        let retreats = scene.position.retreats(atlas.variant.map(), unit);
        let farthest = retreats.map(|to| board.stand(to).distance(*at)).fold(0.0, f64::max);
        // The middle counts twice.
        let probes = [(0.0, 0.0), (0.0, 0.0), (12.0, 0.0), (-12.0, 0.0), (0.0, 12.0), (0.0, -12.0)];
        let outside =
            probes.iter().filter(|&&probe| board.grid().at(*at + probe) != Some(unit.province()));
        // Higher is better, since the province's name is usually below the unit.
        (0.2 * farthest + 0.4 * at.y) as usize + 40 * outside.count()
    };
    let candidates =
        (0..16).map(|step| victor + Vec2::from_angle(f64::from(step) * FRAC_PI_8) * DISLODGED_GAP);
    candidates.min_by_key(cost).unwrap_or(stand)
}

impl MarksBuilder<'_> {
    fn group(&self, at: Province, content: &str) -> String {
        let code = Escaped(self.atlas.variant.map().code(at));
        let mut svg = String::with_capacity(content.len() + 32);
        _ = write!(svg, r#"<g data-at="{code}">{content}</g>"#);
        svg
    }

    /// Draws a unit. `star` goes before its name in the tooltip, to show that it is dislodged.
    fn unit(&mut self, power: Power, unit: Unit, at: Point, star: &str) {
        let map = self.atlas.variant.map();
        let owner = Escaped(self.atlas.variant.power_name(power));
        let mut svg = String::with_capacity(512);
        _ = write!(svg, "<title>{owner}: {star}{}</title>", Escaped(&map.write_unit(unit)));
        svg += &self.atlas.pieces.unit(power, unit.kind(), at);
        if let Some(coast) = map.coast_name(unit.location()) {
            let label = Label::new(coast.to_lowercase(), at + Vec2::new(0.0, -21.0), 14.0);
            svg += &label.face(Face::Italic).within(36.0).to_string();
        }
        self.marks.units += &self.group(unit.province(), &svg);
    }

    fn stroke(&mut self, stroke: Stroke, power: Power, from: Province, curve: &Curve) {
        let width = self.atlas.board.size.width;
        let mut svg = stroke.draw(curve, self.atlas.pieces.colour(power));
        let mut points = curve.points().to_vec();
        // A line that leaves by one side of the map is drawn again, coming in by the other.
        if let Some(outside) = curve.points().iter().find(|at| !(0.0..=width).contains(&at.x))
            && !self.atlas.board.wraps.is_empty()
        {
            let shift = Vec2::new(-width.copysign(outside.x), 0.0);
            svg += &translated(format!("{} 0", shift.x), &svg);
            points.extend(curve.points().iter().map(|&at| at + shift));
        }
        self.marks.lines += &self.group(from, &svg);
        if points.iter().any(|&at| self.atlas.shows(at)) {
            self.marks.signs.push(Sign::Stroke(stroke));
        }
        let names = &self.atlas.board.names;
        // The head of an arrow is wider than its line.
        let mut crossed: Vec<_> = names.at(curve.end(), [7.0; 2]).collect();
        for &at in &points {
            crossed.extend(names.at(at, [1.0; 2]));
        }
        crossed.dedup();
        sort_by_key(&mut crossed, |&(index, _)| index);
        for (_, name) in crossed {
            if !self.marks.crossed_names.contains(&name) {
                self.marks.crossed_names.push(name);
            }
        }
    }

    fn stamp(&mut self, stamp: Stamp, of: Province, at: Point) {
        let at = Point::new(at.x.rem_euclid(self.atlas.board.size.width), at.y);
        let svg = self.group(of, &stamp.draw(at));
        let layer = if stamp.is_ring() {
            &mut self.marks.lines
        } else if stamp.is_for_unit() {
            &mut self.marks.stamps
        } else {
            &mut self.badges
        };
        layer.push_str(&svg);
        if self.atlas.shows(at) {
            self.marks.signs.push(Sign::Stamp(stamp));
        }
    }

    /// Where the unit that is ordered in a province is drawn.
    fn place(&self, province: Province) -> Point {
        let occupant = self.scene.position.occupant(province);
        let location = occupant.map_or(province.into(), |(_, unit)| unit.location());
        self.dislodged_at[province.index()].unwrap_or(self.atlas.board.stand(location))
    }

    fn order(&mut self, drawn: DrawnOrder) {
        let DrawnOrder { power, order, outcome } = drawn;
        let Some(unit) = order.unit() else { return };
        let from = unit.province();
        let at = self.place(from);
        let mut badge_at = at + BADGE_OFFSET;
        match order {
            Order::Hold { .. } => self.stamp(Stamp::Hold, from, at),
            Order::Convoy { .. } => self.stamp(Stamp::Convoy, from, at),
            Order::Transform { into, .. } => self.transform(drawn, into, at),
            Order::Disband { .. } => self.stamp(Stamp::Removed, from, at),
            Order::Move { to, .. } => badge_at = self.movement(drawn, unit, to),
            Order::SupportHold { supported, .. } => {
                let curve = self.router.between(unit.location(), supported.location());
                let curve = curve.trimmed(CLEAR, CLEAR + 3.0);
                badge_at = self.support(Stroke::SupportHold, power, from, &curve);
            }
            Order::SupportMove { supported, to, .. } => {
                let curve = self.towards_move(unit, supported, to);
                badge_at = self.support(Stroke::SupportMove, power, from, &curve);
            }
            Order::Retreat { to, .. } => {
                let has_collided = drawn.fails();
                let curve =
                    self.retreat(from, to).trimmed(CLEAR, if has_collided { 14.0 } else { 0.0 });
                self.stroke(Stroke::Retreat, power, from, &curve);
                if has_collided {
                    self.stamp(Stamp::Standoff, to.province(), self.atlas.board.stand(to));
                    self.stamp(Stamp::Removed, from, at);
                }
            }
            Order::Build { .. } => {
                let at = self.atlas.board.stand(unit.location());
                self.unit(power, unit, at, "");
                self.stamp(Stamp::Built, from, at);
            }
            Order::Waive => {}
        }
        let badge = match outcome {
            Some(Outcome::Cut { .. } | Outcome::Fogged { tag: Tag::Cut }) => Stamp::Cut,
            Some(Outcome::Fogged { tag: Tag::Disrupted }) => Stamp::Disrupted,
            Some(Outcome::Fogged { tag: Tag::Invalid }) => Stamp::Unmatched,
            Some(Outcome::Disrupted { .. } | Outcome::ConvoyBroken { .. }) => Stamp::Disrupted,
            Some(Outcome::StoppedByParadox | Outcome::ConvoyInParadox { .. }) => Stamp::Paradox,
            Some(Outcome::Unmatched | Outcome::NotConvoyed | Outcome::NotPermitted) => {
                Stamp::Unmatched
            }
            _ => return,
        };
        self.stamp(badge, from, badge_at);
    }

    /// Draws a transform: the new unit in small at the old one's shoulder, crossed out if it fails.
    fn transform(&mut self, drawn: DrawnOrder, into: Unit, at: Point) {
        let mut piece =
            pieces::unit(into.kind(), self.atlas.pieces.colour(drawn.power), Point::ZERO);
        if let Some(coast) = self.atlas.variant.map().coast_name(into.location()) {
            let label = Label::new(coast.to_lowercase(), (0.0, -25.0), 20.0);
            piece += &label.face(Face::Italic).within(54.0).to_string();
        }
        let small = format!(r#"<g transform="scale(.65)">{piece}</g>"#);
        let small = translated(Coords(at + NEW_UNIT_OFFSET), &small);
        self.marks.stamps += &self.group(into.province(), &small);
        let fails = drawn.fails();
        let stamp = if fails { Stamp::FailedTransform } else { Stamp::Transform };
        self.stamp(stamp, into.province(), at);
    }

    /// Draws a move, and returns where its badge would go.
    fn movement(&mut self, drawn: DrawnOrder, unit: Unit, to: Location) -> Point {
        let fleets = self.scene.convoy(self.atlas.variant.map(), drawn);
        let occupant = self.scene.position.occupant(to.province());
        let goal = match occupant {
            Some((_, occupant)) if !to.is_coast() => occupant.location(),
            _ => to,
        };
        let mut stops = vec![unit.location()];
        stops.extend(fleets.into_iter().map(Location::from));
        stops.push(goal);
        let legs = stops.windows(2).map(|leg| self.router.between(leg[0], leg[1]));
        let curve = legs.reduce(Curve::joined).expect("a move has two ends");

        let fails = drawn.fails();
        let orders = self.scene.orders.iter();
        let rivals = orders.filter(|other| other.order.destination() == Some(to.province()));
        let is_taken = occupant.is_some_and(|(_, occupant)| occupant.location() == goal);
        let gap_at_end = match (fails, is_taken) {
            (true, true) => CLEAR + 7.0,
            (true, false) | (false, true) => CLEAR + 1.0,
            (false, false) if drawn.outcome.is_none() && rivals.count() > 1 => 8.0,
            (false, false) => 0.0,
        };
        let curve = curve.trimmed(CLEAR - 5.0, gap_at_end);
        let stroke = if fails { Stroke::FailedMove } else { Stroke::Move };
        self.stroke(stroke, drawn.power, unit.province(), &curve);
        let badge_at = self.clear_of_names(&curve.trimmed(18.0, 20.0));
        self.moves[unit.province().index()] = Some((to.province(), curve));
        badge_at
    }

    /// A support's line. It ends on the supported move, or near the destination if no such move was ordered.
    fn towards_move(&mut self, unit: Unit, supported: Unit, to: Location) -> Curve {
        let board = &self.atlas.board;
        let from = board.stand(unit.location());
        let shift = board.shift(unit.province(), to.province());
        match &self.moves[supported.province().index()] {
            Some((goal, curve)) if *goal == to.province() => {
                let last = curve.trimmed((curve.length() - 55.0).max(10.0), 19.0);
                let onto_board =
                    |at: &Point| Point::new(at.x.rem_euclid(board.size.width), at.y) + shift;
                let joints = last.points().iter().map(onto_board);
                let is_on_name = |at| board.names.cover(at, 5.0);
                let joint = joints.min_by_key(|&at| (is_on_name(at), at.distance(from) as u32));
                let joint = joint.unwrap_or(from);
                let curve = self.router.route(from, joint, [unit.province(), to.province()]);
                curve.trimmed(CLEAR - 3.0, 0.0)
            }
            _ => self.router.between(unit.location(), to).trimmed(CLEAR - 3.0, CLEAR + 4.0),
        }
    }

    /// Draws a support, and returns where its badge would go.
    fn support(&mut self, stroke: Stroke, power: Power, from: Province, curve: &Curve) -> Point {
        self.stroke(stroke, power, from, curve);
        self.clear_of_names(&curve.trimmed((curve.length() * 0.4).min(30.0), 0.0))
    }

    /// The first point of a curve at which a badge covers no name, or else its start.
    fn clear_of_names(&self, curve: &Curve) -> Point {
        let names = &self.atlas.board.names;
        let is_clear = |at: &Point| !names.cover(*at, 7.0);
        curve.points().iter().copied().find(is_clear).unwrap_or(curve.points()[0])
    }

    fn retreat(&mut self, from: Province, to: Location) -> Curve {
        let end = self.atlas.board.stand(to) + self.atlas.board.shift(from, to.province());
        self.router.route(self.place(from), end, [from, to.province()])
    }

    fn dislodged(&mut self, power: Power, unit: Unit) {
        let from = unit.province();
        let at = self.place(from);
        self.unit(power, unit, at, "*");
        self.stamp(Stamp::Dislodged, from, at);
        let is_ordered = self.scene.orders.iter().any(|drawn| drawn.order.unit() == Some(unit));
        if !is_ordered && self.scene.position.phase().kind() == PhaseKind::Retreat {
            for to in self.scene.position.retreats(self.atlas.variant.map(), unit) {
                let curve = self.retreat(from, to).trimmed(CLEAR + 3.0, 0.0);
                self.stroke(Stroke::OpenRetreat, power, from, &curve);
            }
        }
    }

    /// Marks dislodgements, standoffs and refused orders.
    fn outcomes(&mut self) {
        for &(province, cause) in &self.scene.dislodged {
            self.stamp(Stamp::Dislodged, province, self.place(province));
            if cause.destroyed {
                self.stamp(Stamp::Removed, province, self.place(province));
            }
        }
        for &province in &self.scene.standoffs {
            let is_occupied = self.scene.position.occupant(province).is_some();
            let aside = if is_occupied { -BADGE_OFFSET } else { Vec2::ZERO };
            self.stamp(Stamp::Standoff, province, self.place(province) + aside);
        }
        for &province in &self.scene.refused {
            self.stamp(Stamp::Illegal, province, self.place(province) + BADGE_OFFSET);
        }
    }
}
