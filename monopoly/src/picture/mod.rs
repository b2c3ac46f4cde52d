//! Pictures of the board.

mod heat;
mod play;
mod squares;
mod table;
mod track;

use std::fmt::Display;
use std::ops::Range;

use boardjudge_draw::{Colour, Picture, palette};
use boardjudge_kernel::Seats;
use boardjudge_kernel::picture::Draw;
use kurbo::{Point, Rect};

use self::play::Latest;
use self::track::{Plot, SIDE};
use crate::{Edition, Position, Record, Square};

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
/// # Ok::<(), boardjudge_monopoly::PlayersError>(())
/// ```
///
/// The positions that it is given must be its own edition's.
#[derive(Clone, Debug)]
pub struct Painter {
    edition: Edition,
    /// By player.
    colours: Vec<Colour>,
    /// By square.
    groups: Vec<Option<Colour>>,
    squares: String,
    has_log: bool,
}

impl Painter {
    /// A painter of this edition's board and players.
    pub fn new(edition: &Edition) -> Painter {
        let (colours, groups) = (Draw::colours(edition), squares::group_colours(edition));
        let painter = Painter {
            edition: edition.clone(),
            colours,
            groups,
            squares: String::new(),
            has_log: true,
        };
        Painter {
            squares: edition.squares().map(|square| painter.square(square, None)).collect(),
            ..painter
        }
    }

    /// The same, but leaving the log of the latest turns out of the middle of the board.
    #[must_use]
    pub fn without_log(self) -> Painter {
        Painter { has_log: false, ..self }
    }

    /// The board alone.
    pub fn bare(&self) -> Picture {
        let about = self.edition.about().unwrap_or_default();
        self.picture("the board", self.squares.clone(), [self.heading(about)])
    }

    /// A position: owners, buildings, mortgages, tokens and each player's fortune.
    pub fn position(&self, position: &Position) -> Picture {
        self.scene(position, Latest::nothing(&self.edition))
    }

    fn scene(&self, position: &Position, mut latest: Latest) -> Picture {
        let subtitle = match position.turns() {
            turns if position.winners().is_some() => format!("The end, after {turns} turns"),
            turns => format!("Turn {}", turns + 1),
        };
        let mut layers =
            Vec::from_iter(self.edition.squares().filter_map(|it| self.holding(position, it)));
        layers.extend([self.moves(&latest.moves), self.tokens(position), self.heading(&subtitle)]);
        layers.extend(
            latest
                .throw
                .map(|throw| play::dice(throw, Point::new(table::RIGHT, table::TOP + 14.0))),
        );
        layers.extend(self.edition.players().iter().map(|player| self.player(position, player)));
        layers.push(self.bank(position));
        layers.extend(self.has_log.then(|| self.news(position, &latest.log.take())));
        self.picture(&subtitle, self.squares.clone(), layers)
    }

    fn picture(
        &self,
        subject: &str,
        squares: String,
        layers: impl IntoIterator<Item = String>,
    ) -> Picture {
        let field = rect(Rect::new(0.0, 0.0, SIDE, SIDE), FIELD, 3.0);
        let layers = [MORTGAGED.to_owned(), field, squares].into_iter().chain(layers);
        Picture::new(
            format!("{}, {subject}", self.edition.name()),
            [0.0, 0.0, SIDE, SIDE],
            layers.collect(),
        )
    }

    fn plot(&self, square: Square) -> Plot {
        track::plot(square, self.edition.squares().len())
    }
}

fn rect(at: Rect, fill: impl Display, outline: f64) -> String {
    let Rect { x0, y0, x1, y1 } = at;
    let stroke = format!(r#" stroke="{}" stroke-width="{outline}""#, Colour::INK);
    let stroke = if outline > 0.0 { &stroke } else { "" };
    format!(r#"<path d="M{x0:.1} {y0:.1}H{x1:.1}V{y1:.1}H{x0:.1}z" fill="{fill}"{stroke}/>"#)
}

impl Draw for Edition {
    type Renderer = Painter;

    fn colours(&self) -> Vec<Colour> {
        palette(&vec![None; self.players().len()])
    }

    /// The position after the steps. No order is drawn before it is judged.
    fn depict(painter: &Painter, record: &Record, steps: Range<usize>, _: Seats) -> Picture {
        let end = steps.end.min(record.len());
        painter.scene(record.state_at(end), Latest::before(record, end))
    }
}
