//! Pictures of the board.

mod heat;
mod middle;
mod play;
mod squares;
mod track;

use std::fmt::{self, Display};
use std::ops::Range;
use std::sync::Arc;

use boardjudge_draw::{Colour, Picture, Substitute, Tenths, palette};
use boardjudge_kernel::Seats;
use boardjudge_kernel::picture::Draw;
use kurbo::{Point, Rect};

use self::middle::Slot;
use self::play::Latest;
use self::squares::Holdings;
use self::track::{Layout, SIDE};
use crate::{Edition, Position, Record, Square};

/// The colour of the middle of the board.
const FIELD: Colour = Colour::hex(0xe4ebdd);
const MORTGAGED: &str = concat!(
    r#"<defs><pattern id="mortgaged" patternUnits="userSpaceOnUse" width="10" height="10">"#,
    r##"<path d="M-2 12L12-2M-2 2L2-2M8 12L12 8" stroke="#000" stroke-opacity=".17" stroke-width="3"/>"##,
    "</pattern></defs>"
);

/// Draws an edition's board. It needs the feature `pictures`.
///
/// ```
/// use boardjudge_monopoly::{Edition, Painter};
///
/// let edition = Edition::us().with_players(["Ann", "Bob"])?;
/// assert!(Painter::new(&edition).position(&edition.start()).to_svg().contains("Boardwalk"));
/// # Ok::<(), boardjudge_monopoly::SetupError>(())
/// ```
///
/// The positions that it is given must be its own edition's.
#[derive(Debug)]
pub struct Painter {
    edition: Edition,
    /// By player.
    colours: Vec<Colour>,
    /// By square: the colour of its group.
    groups: Vec<Option<Colour>>,
    squares: Arc<str>,
    holdings: Holdings,
    /// By player: the slots for deeds in that player's row of the table.
    slots: Vec<Vec<Slot>>,
    substitutes: Vec<Substitute>,
    has_log: bool,
}

impl Painter {
    /// A painter of this edition's board and players.
    pub fn new(edition: &Edition) -> Painter {
        let mut painter = Painter {
            edition: edition.clone(),
            colours: Draw::colours(edition),
            groups: squares::group_colours(edition),
            squares: Arc::default(),
            holdings: Holdings::default(),
            slots: Vec::new(),
            substitutes: edition.substitutes(),
            has_log: true,
        };
        let squares: String =
            edition.squares().map(|square| painter.square(square, None)).collect();
        painter.squares = squares.into();
        painter.slots = edition.players().iter().map(|player| painter.slots_of(player)).collect();
        painter
    }

    /// Leaves the log of the latest turns out of the middle of the board.
    #[must_use]
    pub fn without_log(self) -> Painter {
        Painter { has_log: false, ..self }
    }

    /// The board alone.
    pub fn bare(&self) -> Picture {
        let about = self.edition.about().unwrap_or_default();
        self.picture("the board", self.squares.clone(), vec![self.heading(about).into()])
    }

    /// A position: owners, buildings, mortgages, tokens and each player's fortune.
    pub fn position(&self, position: &Position) -> Picture {
        self.scene(position, Latest::default())
    }

    fn scene(&self, position: &Position, latest: Latest) -> Picture {
        let subtitle = match position.winners() {
            Some(_) => format!("The end, after {} turns", position.turns()),
            None => format!("Turn {}", position.turns() + 1),
        };
        let mut changing =
            vec![self.moves(&latest.moves), self.tokens(position), self.heading(&subtitle)];
        if let Some(throw) = latest.throw {
            changing.push(play::dice(throw, Point::new(middle::RIGHT, middle::TOP + 14.0)));
        }
        changing.extend(self.edition.players().iter().map(|player| self.player(position, player)));
        changing.push(self.bank(position));
        if self.has_log {
            changing.push(self.log(position, &latest.log));
        }
        let mut layers = self.holdings(position);
        layers.extend(changing.into_iter().map(Arc::from));
        self.picture(&subtitle, self.squares.clone(), layers)
    }

    fn picture(&self, subject: &str, squares: Arc<str>, mut top: Vec<Arc<str>>) -> Picture {
        let field = rect(Rect::new(0.0, 0.0, SIDE, SIDE), FIELD, 3.0);
        let mut layers = vec![MORTGAGED.into(), field.into(), squares];
        layers.append(&mut top);
        let title = format!("{}, {subject}", self.edition.name());
        Picture::sharing(title, [0.0, 0.0, SIDE, SIDE], layers)
            .with_substitutes(self.substitutes.clone())
    }

    /// The part of a square that is free for words and tokens.
    fn room(&self, square: Square) -> Rect {
        let layout = self.layout(square);
        if self.groups[square.index()].is_some() { layout.face } else { layout.whole.inset(-6.0) }
    }

    fn layout(&self, square: Square) -> Layout {
        track::layout(square, self.edition.squares().len())
    }
}

/// A point as it is written in an attribute.
fn coords(at: Point) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{} {}", Tenths(at.x), Tenths(at.y)))
}

fn rect(at: Rect, fill: impl Display, outline: f64) -> String {
    let [x0, y0, x1, y1] = [at.x0, at.y0, at.x1, at.y1].map(Tenths);
    let path = format_args!(r#"path d="M{x0} {y0}H{x1}V{y1}H{x0}z" fill="{fill}""#);
    if outline > 0.0 {
        format!(r#"<{path} stroke="{}" stroke-width="{outline}"/>"#, Colour::INK)
    } else {
        format!("<{path}/>")
    }
}

impl Draw for Edition {
    type Renderer = Painter;

    fn colours(&self) -> Vec<Colour> {
        palette(&vec![None; self.players().len()])
    }

    /// Players and squares go by their numbers, and a token bears its player's.
    fn substitutes(&self) -> Vec<Substitute> {
        let mut substitutes = Vec::new();
        for (number, player) in (1..).zip(self.players().iter()) {
            let name = self.player_name(player);
            let initial: String = name.chars().take(1).flat_map(char::to_uppercase).collect();
            substitutes.extend(Substitute::new(name, &format!("Player {number}")));
            substitutes.extend(Substitute::new(&initial, &number.to_string()));
        }
        for (number, square) in self.squares().enumerate() {
            substitutes.extend(Substitute::new(self.square_name(square), &format!("No. {number}")));
        }
        substitutes
    }

    /// The position after the steps. No order is drawn before it is judged.
    fn depict(painter: &Painter, record: &Record, steps: Range<usize>, _: Seats) -> Picture {
        let end = steps.end.min(record.len());
        let mut latest = Latest::before(record, end);
        if painter.has_log {
            latest.log = play::log_before(record, end);
        }
        painter.scene(record.state_at(end), latest)
    }
}
