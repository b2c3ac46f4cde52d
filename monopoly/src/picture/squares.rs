//! The squares, and who owns and has built on them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use boardjudge_draw::{Colour, Face, Label, palette};
use boardjudge_kernel::text::fold;
use kurbo::{Point, Rect, Vec2};

use super::track::Layout;
use super::{Painter, coords, rect};
use crate::{Edition, Player, Position, Square, SquareKind};

pub(super) const CARD: Colour = Colour::hex(0xfffdf7);
const HOUSE: Colour = Colour::hex(0x1d8a4b);
const HOTEL: Colour = Colour::hex(0xc4101c);
/// A group that is called after a colour has that colour.
const NAMED: [(&str, u32); 14] = [
    ("BROWN", 0x8a5a3c),
    ("LIGHTBLUE", 0xaedcf0),
    ("PINK", 0xdb6aa8),
    ("ORANGE", 0xf29a2e),
    ("RED", 0xdc3b32),
    ("YELLOW", 0xf5dc3c),
    ("GREEN", 0x38a363),
    ("DARKBLUE", 0x2a56a8),
    ("BLUE", 0x3d7dd0),
    ("PURPLE", 0x76428f),
    ("GREY", 0x999999),
    ("GRAY", 0x999999),
    ("BLACK", 0x333333),
    ("WHITE", 0xffffff),
];

/// All that decides how an owned square is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Holding {
    square: Square,
    owner: Player,
    is_mortgaged: bool,
    level: u8,
}

/// The marks that have been drawn on owned squares. Few change from one picture to the next.
#[derive(Debug, Default)]
pub(super) struct Holdings(Mutex<BTreeMap<Holding, Arc<str>>>);

/// The colour of each square's group; that of a railroad or a utility is a grey.
pub(super) fn group_colours(edition: &Edition) -> Vec<Option<Colour>> {
    let named = |name| {
        let &(_, digits) = NAMED.iter().find(|(known, _)| fold(name) == *known)?;
        Some(Colour::hex(digits))
    };
    let named: Vec<_> = edition.groups().map(|(name, _)| named(name)).collect();
    let distinct = palette(&named);
    let colour = |square| {
        let group = edition.groups().position(|(_, squares)| squares.contains(square))?;
        let kind = edition.kind(square);
        Some(if kind == SquareKind::Railroad {
            Colour::hex(0x77726a)
        } else if kind == SquareKind::Utility {
            Colour::hex(0xcfcabd)
        } else {
            named[group].unwrap_or(distinct[group])
        })
    };
    edition.squares().map(colour).collect()
}

impl Painter {
    /// Draws a square. On a heat map, `heat` gives its colour and a figure to replace its price.
    pub(super) fn square(&self, square: Square, heat: Option<(Colour, String)>) -> String {
        let edition = &self.edition;
        let layout = self.layout(square);
        let money = |sum| edition.write_money(sum);
        let (fill, note) = match edition.kind(square) {
            SquareKind::Go => (0xdff0d8, format!("collect {}", money(edition.options().salary))),
            SquareKind::Tax { flat, percent } => {
                let share = percent.map(|percent| format!(" or {percent}%")).unwrap_or_default();
                (0xece8df, format!("{}{share}", money(flat)))
            }
            SquareKind::Draw(_) => (0xfbefd0, String::new()),
            SquareKind::Jail | SquareKind::GoToJail => (0xf3dfd6, String::new()),
            SquareKind::FreeParking | SquareKind::Rest => (0xe2edf2, String::new()),
            SquareKind::Street | SquareKind::Railroad | SquareKind::Utility => {
                (0xfffdf7, money(edition.price(square)))
            }
        };
        let is_hot = heat.is_some();
        let (fill, note) = heat.unwrap_or((Colour::hex(fill), note));
        let mut svg = rect(layout.whole, fill, 1.2);
        if let Some(colour) = self.groups[square.index()] {
            svg += &rect(layout.band, colour, 1.2);
        }

        let is_corner = layout.whole.width() == layout.whole.height();
        let room = if is_corner { layout.whole.inset(-12.0) } else { self.room(square) };
        let size = if is_corner { 24.0 } else { (room.size().min_side() / 6.0).clamp(11.0, 15.0) };
        let mut lines = Face::Regular.wrap(edition.square_name(square), size, room.width() - 8.0);
        let rows = ((room.height() - 44.0) / size).clamp(2.0, 4.0) as usize;
        if lines.len() > rows {
            let rest = lines.split_off(rows - 1);
            lines.push(rest.join(" "));
        }
        let x = room.center().x;
        let mut y = room.y0 + 3.0 - size * 0.3;
        for line in lines {
            y += size * 1.05;
            let label = Label::new(line, (x, y), size).colour(fill.contrast());
            svg += &label.within(room.width() - 6.0).to_string();
        }
        let note = if is_hot {
            Label::new(note, (x, room.y1 - 16.0), 19.0).bold().colour(fill.contrast())
        } else {
            Label::new(note, (x, y + size * 1.15), size.min(16.0) - 1.0).colour(Colour::GREY)
        };
        svg + &note.within(room.width() - 6.0).to_string()
    }

    /// A layer for each owned square.
    pub(super) fn holdings(&self, position: &Position) -> Vec<Arc<str>> {
        let mut drawn = self.holdings.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut layers = Vec::new();
        for square in self.edition.squares() {
            let Some(owner) = position.owner(square) else { continue };
            let is_mortgaged = position.mortgaged().contains(square);
            let holding =
                Holding { square, owner, is_mortgaged, level: position.levels().get(square) };
            layers
                .push(drawn.entry(holding).or_insert_with(|| self.holding(holding).into()).clone());
        }
        layers
    }

    /// An owned square's marks: the owner along the rim, buildings on the band, and stripes if mortgaged.
    fn holding(&self, Holding { square, owner, is_mortgaged, level }: Holding) -> String {
        let Layout { band, rim, face, .. } = self.layout(square);
        let colour = self.colours[owner.index()];
        let name = Label::new(self.edition.player_name(owner), (0.0, 0.0), 14.0).bold();
        let half = rim.size().max_side().min(110.0) / 2.0 - 6.0;
        let width = 2.0 * half;
        let name = name.colour(colour.contrast()).within(width - 10.0);
        let bounds = format!(r#"x="{:.1}" y="-10" width="{width:.1}" height="20""#, -half);
        let pill = format!(r#"<rect {bounds} rx="10" fill="{colour}"/>"#);
        let mut svg = along(rim, &format!("{pill}{name}"));
        if is_mortgaged {
            let word =
                Label::new("mortgaged", (0.0, -1.0), 13.0).within(2.0 * half.min(36.0) - 4.0);
            let tag =
                rect(Rect::from_center_size((0.0, 0.0), (word.width() + 6.0, 16.0)), CARD, 0.0);
            svg += &(rect(face, "url(#mortgaged)", 0.0) + &along(band, &format!("{tag}{word}")));
        }
        let room = band.size().max_side() - 6.0;
        if level == self.edition.hotel_level() {
            svg += &along(band, &hotel(Point::ZERO));
        } else if level > 0 {
            let gap = (room / f64::from(level)).min(24.0);
            let is_wide = band.width() > band.height();
            let step = if is_wide { Vec2::new(gap, 0.0) } else { Vec2::new(0.0, gap) };
            for index in 0..level {
                svg +=
                    &house(band.center() + step * (f64::from(index) - f64::from(level - 1) / 2.0));
            }
        }
        svg
    }
}

/// Something drawn round the origin, put lengthwise in the middle of a strip.
fn along(strip: Rect, svg: &str) -> String {
    let turn = if strip.height() > strip.width() { -90 } else { 0 };
    format!(r#"<g transform="translate({}) rotate({turn})">{svg}</g>"#, coords(strip.center()))
}

pub(super) fn house(at: Point) -> String {
    building("house", "m-8 8v-9l8-8 8 8v9z", HOUSE, at)
}

pub(super) fn hotel(at: Point) -> String {
    building("hotel", "m-20 9v-12l6-6h28l6 6v12z", HOTEL, at)
        + &Label::new("HOTEL", (at.x, at.y + 1.5), 10.0).bold().colour(Colour::WHITE).to_string()
}

fn building(class: &str, outline: &str, colour: Colour, at: Point) -> String {
    let style = format!(r##"fill="{colour}" stroke="#fff" stroke-width="1.6""##);
    format!(r#"<path class="{class}" d="M{}{outline}" {style}/>"#, coords(at))
}
