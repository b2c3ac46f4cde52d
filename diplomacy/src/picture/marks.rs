//! A scene's units and orders, on a board.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use boardjudge_draw::{Escaped, Face, Label};
use kurbo::{Point, Vec2};

use super::Atlas;
use super::course::{Course, Navigator};
use super::scene::{Given, Scene};
use super::signs::{Sign, Stamp, Stroke};
use crate::{Location, Order, Outcome, PhaseKind, Power, Province, Unit};

/// How far from a unit's middle a line begins or ends.
const CLEAR: f64 = 19.0;
/// Where a unit's badge is.
const SHOULDER: Vec2 = Vec2::new(-18.0, -17.0);

/// Each is in groups whose `data-at` is the code of the unit's province.
pub(super) struct Marks {
    /// Under the units.
    pub lines: String,
    pub units: String,
    /// Over them.
    pub stamps: String,
    pub signs: BTreeSet<Sign>,
}

struct Drawer<'a> {
    atlas: &'a Atlas,
    scene: &'a Scene<'a>,
    navigator: Navigator<'a>,
    /// The visible part of each move, by its origin, with its destination.
    moves: HashMap<Province, (Province, Course)>,
    /// Where dislodged units have been pushed.
    refuges: BTreeMap<Province, Point>,
    /// These go over the other stamps.
    badges: String,
    marks: Marks,
}

impl Marks {
    pub fn of(atlas: &Atlas, scene: &Scene) -> Marks {
        let (board, position) = (&atlas.board, scene.position);
        let stands = position.units().map(|(_, unit)| board.stand(unit.location()));
        let refuges: BTreeMap<_, _> = position
            .dislodged()
            .map(|(_, unit)| (unit.province(), refuge(atlas, scene, unit)))
            .collect();
        let mut drawer = Drawer {
            atlas,
            scene,
            navigator: Navigator::new(board, stands.chain(refuges.values().copied())),
            moves: HashMap::new(),
            refuges,
            badges: String::new(),
            marks: Marks {
                lines: String::new(),
                units: String::new(),
                stamps: String::new(),
                signs: BTreeSet::new(),
            },
        };
        for (power, unit) in position.units() {
            drawer.unit(power, unit, board.stand(unit.location()), "");
        }
        // Supports lead to the moves, which therefore come first.
        let mut orders = scene.orders.clone();
        orders.sort_by_key(|given| (!matches!(given.order, Order::Move { .. }), given.order));
        orders.into_iter().for_each(|given| drawer.order(given));
        position.dislodged().for_each(|(power, unit)| drawer.dislodged(power, unit));
        drawer.outcomes();
        drawer.marks.stamps += &drawer.badges;
        drawer.marks
    }
}

/// A place beside a dislodged unit's stand, in its province and towards its retreats if that can be.
fn refuge(atlas: &Atlas, scene: &Scene, unit: Unit) -> Point {
    let (board, stand) = (&atlas.board, atlas.board.stand(unit.location()));
    let victor = scene.position.occupant(unit.province()).map(|(_, it)| board.stand(it.location()));
    let Some(victor) = victor.filter(|victor| victor.distance(stand) < 34.0) else { return stand };
    let cost = |at: &Point| {
        let retreats = scene.position.retreats(atlas.variant.map(), unit);
        let way = retreats.map(|to| board.stand(to).distance(*at)).fold(0.0, f64::max);
        let strays = |step| board.grid.at(*at + step) != Some(unit.province());
        let round = [(0.0, 0.0), (0.0, 0.0), (12.0, 0.0), (-12.0, 0.0), (0.0, 12.0), (0.0, -12.0)];
        // The name is mostly below.
        (0.2 * way + 0.4 * at.y) as usize
            + 40 * round.map(Vec2::from).into_iter().filter(|&it| strays(it)).count()
    };
    let round = (0..16).map(|step| {
        victor + Vec2::from_angle(f64::from(step) * std::f64::consts::FRAC_PI_8) * 34.0
    });
    round.min_by_key(cost).unwrap_or(stand)
}

impl Drawer<'_> {
    fn group(&self, at: Province, content: &str) -> String {
        format!(r#"<g data-at="{}">{content}</g>"#, Escaped(self.atlas.variant.map().code(at)))
    }

    fn unit(&mut self, power: Power, unit: Unit, at: Point, star: &str) {
        let (variant, map) = (&self.atlas.variant, self.atlas.variant.map());
        let name = format!("{}: {star}{}", variant.power_name(power), map.write_unit(unit));
        let mut svg = format!("<title>{}</title>", Escaped(&name));
        svg += &self.atlas.liveries.unit(power, unit.kind(), at);
        if let Some(coast) = map.coast_name(unit.location()) {
            let label = Label::new(coast.to_lowercase(), at + Vec2::new(0.0, -21.0), 14.0);
            svg += &label.face(Face::Italic).within(36.0).to_string();
        }
        self.marks.units += &self.group(unit.province(), &svg);
    }

    fn stroke(&mut self, stroke: Stroke, power: Power, from: Province, course: &Course) {
        let (width, mut svg) =
            (self.atlas.board.size.width, stroke.draw(course, self.atlas.liveries.colour(power)));
        // What leaves by one side comes in by the other.
        if let Some(outside) = course.points().iter().find(|at| !(0.0..=width).contains(&at.x))
            && !self.atlas.board.wraps.is_empty()
        {
            svg +=
                &format!(r#"<g transform="translate({} 0)">{svg}</g>"#, -width.copysign(outside.x));
        }
        self.marks.lines += &self.group(from, &svg);
        self.marks.signs.insert(Sign::Stroke(stroke));
    }

    fn stamp(&mut self, stamp: Stamp, of: Province, at: Point) {
        let at = Point::new(at.x.rem_euclid(self.atlas.board.size.width), at.y);
        let svg = self.group(of, &stamp.draw(at));
        *(if stamp.is_for_unit() { &mut self.marks.stamps } else { &mut self.badges }) += &svg;
        self.marks.signs.insert(Sign::Stamp(stamp));
    }

    /// Where the unit that is ordered in a province is drawn.
    fn place(&self, province: Province) -> Point {
        self.refuges
            .get(&province)
            .copied()
            .unwrap_or_else(|| self.atlas.board.stand(self.location(province)))
    }

    fn location(&self, province: Province) -> Location {
        self.scene.position.occupant(province).map_or(province.into(), |(_, unit)| unit.location())
    }

    fn order(&mut self, given @ Given { power, order, outcome }: Given) {
        let Some(unit) = order.unit() else { return };
        let (from, mut at) = (unit.province(), self.place(unit.province()));
        let mut badge_at = at + SHOULDER;
        match order {
            Order::Hold { .. } => self.stamp(Stamp::Hold, from, at),
            Order::Convoy { .. } => self.stamp(Stamp::Convoy, from, at),
            Order::Disband { .. } => self.stamp(Stamp::Removed, from, at),
            Order::Move { to, .. } => badge_at = self.advance(given, unit, to),
            Order::SupportHold { supported, .. } => {
                let course = self.navigator.between(unit.location(), supported.location());
                badge_at = self.support(
                    Stroke::SupportHold,
                    power,
                    from,
                    course.trimmed(CLEAR, CLEAR + 3.0),
                );
            }
            Order::SupportMove { supported, to, .. } => {
                let course = self.towards_move(unit, supported, to);
                badge_at = self.support(Stroke::SupportMove, power, from, course);
            }
            Order::Retreat { to, .. } => {
                let has_collided = matches!(outcome, Some(Outcome::Collided { .. }));
                let course =
                    self.retreat(from, to).trimmed(CLEAR, if has_collided { 14.0 } else { 0.0 });
                self.stroke(Stroke::Retreat, power, from, &course);
                if has_collided {
                    self.stamp(Stamp::Standoff, to.province(), self.atlas.board.stand(to));
                    self.stamp(Stamp::Removed, from, at);
                }
            }
            Order::Build { .. } => {
                at = self.atlas.board.stand(unit.location());
                self.unit(power, unit, at, "");
                self.stamp(Stamp::Built, from, at);
            }
            Order::Waive => {}
        }
        let badge = match outcome {
            Some(Outcome::Cut { .. }) => Stamp::Cut,
            Some(Outcome::Disrupted { .. } | Outcome::ConvoyBroken { .. }) => Stamp::Disrupted,
            Some(Outcome::StoppedByParadox | Outcome::ConvoyInParadox { .. }) => Stamp::Paradox,
            Some(Outcome::Unmatched | Outcome::NotConvoyed | Outcome::NotPermitted) => {
                Stamp::Unmatched
            }
            _ => return,
        };
        self.stamp(badge, from, badge_at);
    }

    /// Draws a move, and returns where its badge would go.
    fn advance(&mut self, given: Given, unit: Unit, to: Location) -> Point {
        let fleets = self.scene.convoy(self.atlas.variant.map(), given);
        let occupant = self.scene.position.occupant(to.province());
        let goal = occupant.filter(|_| !to.is_coast()).map_or(to, |(_, it)| it.location());
        let stops: Vec<_> = [unit.location()]
            .into_iter()
            .chain(fleets.into_iter().map(Location::from))
            .chain([goal])
            .collect();
        let legs = stops.windows(2).map(|leg| self.navigator.between(leg[0], leg[1]));
        let course = legs.reduce(Course::then).expect("a move has two ends");

        let fails = given.outcome.is_some_and(|outcome| !matches!(outcome, Outcome::Moved { .. }));
        let rivals =
            self.scene.orders.iter().filter(|it| it.order.destination() == Some(to.province()));
        let is_taken = occupant.is_some_and(|(_, it)| it.location() == goal);
        let short = match (fails, is_taken) {
            (true, true) => CLEAR + 7.0,
            (true, false) | (false, true) => CLEAR + 1.0,
            (false, false) if given.outcome.is_none() && rivals.count() > 1 => 8.0,
            (false, false) => 0.0,
        };
        let course = course.trimmed(CLEAR - 5.0, short);
        self.stroke(
            if fails { Stroke::FailedMove } else { Stroke::Move },
            given.power,
            unit.province(),
            &course,
        );
        let badge_at = course.trimmed(18.0, 20.0).points()[0];
        self.moves.insert(unit.province(), (to.province(), course));
        badge_at
    }

    /// To the move that is supported, near its end; or if there is none, to where it would have ended.
    fn towards_move(&mut self, unit: Unit, supported: Unit, to: Location) -> Course {
        let (board, from) = (&self.atlas.board, self.atlas.board.stand(unit.location()));
        let shift = board.shift(unit.province(), to.province());
        match self.moves.get(&supported.province()).filter(|(goal, _)| *goal == to.province()) {
            Some((_, course)) => {
                let last = course.trimmed((course.length() - 55.0).max(10.0), 19.0);
                let onto_board =
                    |at: &Point| Point::new(at.x.rem_euclid(board.size.width), at.y) + shift;
                let joints = last.points().iter().map(onto_board);
                let joint = joints.min_by_key(|at| at.distance(from) as u32).unwrap_or(from);
                self.navigator
                    .plot(from, joint, [unit.province(), to.province()])
                    .trimmed(CLEAR - 3.0, 0.0)
            }
            None => self.navigator.between(unit.location(), to).trimmed(CLEAR - 3.0, CLEAR + 4.0),
        }
    }

    fn support(&mut self, stroke: Stroke, power: Power, from: Province, course: Course) -> Point {
        self.stroke(stroke, power, from, &course);
        course.trimmed((course.length() * 0.4).min(30.0), 0.0).points()[0]
    }

    fn retreat(&mut self, from: Province, to: Location) -> Course {
        let end = self.atlas.board.stand(to) + self.atlas.board.shift(from, to.province());
        self.navigator.plot(self.place(from), end, [from, to.province()])
    }

    fn dislodged(&mut self, power: Power, unit: Unit) {
        let (from, at) = (unit.province(), self.place(unit.province()));
        self.unit(power, unit, at, "*");
        self.stamp(Stamp::Dislodged, from, at);
        let is_ordered = self.scene.orders.iter().any(|given| given.order.unit() == Some(unit));
        if !is_ordered && self.scene.position.phase().kind() == PhaseKind::Retreat {
            for to in self.scene.position.retreats(self.atlas.variant.map(), unit) {
                let course = self.retreat(from, to).trimmed(CLEAR + 3.0, 0.0);
                self.stroke(Stroke::OpenRetreat, power, from, &course);
            }
        }
    }

    fn outcomes(&mut self) {
        for &(province, cause) in &self.scene.dislodged {
            self.stamp(Stamp::Dislodged, province, self.place(province));
            if cause.destroyed {
                self.stamp(Stamp::Removed, province, self.place(province));
            }
        }
        for &province in &self.scene.standoffs {
            let aside = if self.scene.position.occupant(province).is_some() {
                -SHOULDER
            } else {
                Vec2::ZERO
            };
            self.stamp(Stamp::Standoff, province, self.place(province) + aside);
        }
        for &province in &self.scene.refused {
            self.stamp(Stamp::Illegal, province, self.place(province) + SHOULDER);
        }
    }
}
