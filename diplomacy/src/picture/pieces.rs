//! Each power's units and centres, in its colour.

use boardjudge_draw::{Colour, Label, Tenths};
use kurbo::{Point, Rect, Size, Vec2};

use super::colours::{colours, tints};
use super::svg::{Coords, circle, translated};
use crate::{Power, UnitKind, Variant};

/// More powers than this are also told apart by their tags.
const BY_COLOUR_ALONE: usize = 7;
/// So are fewer, if two of their colours are nearer than this.
const ALIKE: f64 = 0.125;

const CANNON: &str = "M-9-1l17-7 1.6 3.6L-7 3.5zM-2-1a5 5 0 1 0 .1 0zM-4 4l-7 4.5 1 1.5 8-4z";
const SHIP: &str = "M-14 1h29l-4 6h-22zM-8 0v-3.5h3V-9h3.5v5.5h2V-9H4v5.5h3V0z";

/// Draws units and centres so that their owners can be told apart.
pub(super) struct Pieces {
    colours: Vec<Colour>,
    tints: Vec<Colour>,
    /// Each power's army and fleet, drawn round the origin.
    counters: Vec<[String; 2]>,
    /// Empty if colour is enough.
    tags: Vec<String>,
}

impl Pieces {
    pub fn of(variant: &Variant) -> Pieces {
        let colours = colours(variant);
        let has_like = |(index, colour): (usize, &Colour)| {
            colours[..index].iter().any(|other| other.distance_in_full_sight(*colour) < ALIKE)
        };
        let mut tags = Vec::new();
        if variant.players().len() > BY_COLOUR_ALONE || colours.iter().enumerate().any(has_like) {
            tags.extend(variant.powers().map(|power| variant.power_tag(power).to_owned()));
        }
        let both = |&colour: &Colour| UnitKind::BOTH.map(|kind| counter(kind, colour));
        let counters = colours.iter().map(both).collect();
        Pieces { tints: tints(&colours), counters, colours, tags }
    }

    pub fn colour(&self, power: Power) -> Colour {
        self.colours[power.index()]
    }

    /// The colour of the provinces that a power owns.
    pub fn tint(&self, power: Power) -> Colour {
        self.tints[power.index()]
    }

    pub fn room_for_unit(&self, at: Point) -> Rect {
        let below = if self.tags.is_empty() { 17.0 } else { 24.0 };
        Rect::new(-19.0, -17.0, 19.0, below) + at.to_vec2()
    }

    pub fn room_for_centre(&self) -> Size {
        Size::new(if self.tags.is_empty() { 17.0 } else { 29.0 }, 17.0)
    }

    pub fn unit(&self, power: Power, kind: UnitKind, at: Point) -> String {
        let tag = self.tag(power, at + Vec2::new(0.0, 17.0), Colour::WHITE);
        let counter = &self.counters[power.index()][kind as usize];
        translated(Coords(at), counter) + &tag.unwrap_or_default()
    }

    pub fn centre(&self, owner: Power, at: Point) -> String {
        let colour = self.colour(owner);
        self.tag(owner, at, colour).unwrap_or_else(|| centre(colour, at))
    }

    /// The power's tag on a plate, unless its colour is enough.
    pub fn tag(&self, power: Power, at: Point, fill: Colour) -> Option<String> {
        let tag = self.tags.get(power.index())?;
        let label = Label::new(tag, at, 10.0).bold().colour(fill.contrast()).within(24.0);
        let [x, y] = [at.x - 14.0, at.y - 7.0].map(Tenths);
        Some(format!(
            r#"<rect x="{x}" y="{y}" width="28" height="14" rx="7" fill="{fill}" stroke="{}"/>{label}"#,
            Colour::INK
        ))
    }
}

pub(super) fn unit(kind: UnitKind, colour: Colour, at: Point) -> String {
    translated(Coords(at), &counter(kind, colour))
}

/// An army is a cannon on a round counter, and a fleet a ship on a long one.
fn counter(kind: UnitKind, colour: Colour) -> String {
    let (counter, emblem) = match kind {
        UnitKind::Army => (r#"circle r="14.5""#, CANNON),
        UnitKind::Fleet => (r#"path d="M-18-12h36v16l-7 8h-22l-7-8z""#, SHIP),
    };
    let halo = format!(r##"<{counter} stroke="#fff" stroke-width="4.5"/>"##);
    let counter =
        format!(r#"<{counter} fill="{colour}" stroke="{}" stroke-width="1.5"/>"#, Colour::INK);
    let emblem = format!(r#"<path d="{emblem}" fill="{}"/>"#, colour.contrast());
    [halo, counter, emblem].concat()
}

pub(super) fn centre(colour: Colour, at: Point) -> String {
    circle(at, 7.5, Colour::INK) + &circle(at, 6.0, colour) + &circle(at, 1.8, colour.contrast())
}
