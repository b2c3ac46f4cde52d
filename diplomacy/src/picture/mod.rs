//! Pictures of positions, orders and results, on our own maps or a designer's.

mod board;
mod course;
mod designer;
mod drawn;
mod grid;
mod ink;
mod legend;
mod marks;
mod pieces;
mod scene;
mod signs;

use std::{fmt, ops::Range};

use boardjudge_draw::{Colour, Escaped, Picture};
use boardjudge_kernel::picture::Draw;
use boardjudge_kernel::{Diagnostic, Seats};
use kurbo::{Circle, Point, Shape};

use self::board::Board;
pub use self::designer::MapError;
use self::ink::{HIDDEN, SHOWN, layer, outline};
use self::legend::Legend;
use self::marks::Marks;
use self::pieces::Liveries;
use self::scene::Scene;
use crate::{Location, Orders, Position, Province, Record, Report, Variant};

/// With which godip's clients, and our viewer, highlight a province.
const STRIPES: &str = concat!(
    r#"<defs><pattern id="stripes" patternUnits="userSpaceOnUse" width="12" height="12">"#,
    r##"<path d="M-3 15L15-3M-3 3L3-3M9 15L15 9" stroke="#000" stroke-opacity=".3" stroke-width="3"/>"##,
    "</pattern></defs>"
);

/// A variant's map, ready to be drawn on. It needs the feature `pictures`.
///
/// ```
/// use boardjudge_diplomacy::{Atlas, Game};
///
/// let mut game = Game::classical();
/// let atlas = Atlas::new(game.variant());
/// let report = game.play("France: A Par - Bur; Germany: A Mun - Bur")?;
/// assert!(atlas.report(&report).to_svg().contains("standoff"));
/// # Ok::<(), boardjudge_diplomacy::SheetError>(())
/// ```
///
/// The positions and reports that it is given must be its own variant's.
pub struct Atlas {
    variant: Variant,
    board: Board,
    artwork: Artwork,
    liveries: Liveries,
    /// The layer `provinces`.
    shapes: String,
}

/// What is the same in every picture.
struct Artwork {
    /// Under the owners' colours.
    below: String,
    /// Whole layers, over them.
    above: Vec<String>,
    centres: CentreMarks,
}

/// How supply centres are marked.
enum CentreMarks {
    /// By us, at these points.
    Ours(Vec<(Province, Point)>),
    /// By the designer, where units stand.
    AtStands,
    /// Somewhere in the designer's drawing.
    Unknown,
}

impl Atlas {
    /// The most bytes that an SVG map may have.
    pub const SIZE_LIMIT: usize = 64 << 20;

    /// Our map of Europe if the variant is played on it, and otherwise a map made from its data.
    pub fn new(variant: &Variant) -> Atlas {
        let liveries = Liveries::of(variant);
        Atlas::assemble(variant, drawn::draw(variant.map(), &liveries), liveries)
    }

    /// A designer's map in godip's format. Only what it shows is kept: no script, link or outside file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or lacks a province's shape or a marker.
    pub fn from_svg(variant: &Variant, svg: &str) -> Result<Atlas, MapError> {
        Ok(Atlas::assemble(variant, designer::read(variant.map(), svg)?, Liveries::of(variant)))
    }

    /// All that is amiss in a designer's map: missing layers, shapes and markers, shapes of no
    /// province, and places where the drawing and the borders disagree.
    pub fn check_svg(variant: &Variant, svg: &str) -> Vec<Diagnostic> {
        designer::check(variant.map(), svg)
    }

    fn assemble(
        variant: &Variant,
        (board, artwork): (Board, Artwork),
        liveries: Liveries,
    ) -> Atlas {
        let shape = |location: Location| {
            let data = if location.is_coast() {
                outline(&Circle::new(board.stand(location), 22.0).to_path(0.5))
            } else {
                outline(&board.shapes[location.province().index()])
            };
            format!(r#"<path id="{}" d="{data}"/>"#, Escaped(&variant.map().godip_id(location)))
        };
        // A coast lies over its own province and the next.
        let mut places = Vec::from_iter(variant.map().locations());
        places.sort_by_cached_key(|at| {
            (at.is_coast(), -board.shapes[at.province().index()].bounding_box().area() as i64)
        });
        let shapes = layer("provinces", HIDDEN, places.into_iter().map(shape).collect::<String>());
        Atlas { variant: variant.clone(), board, artwork, liveries, shapes }
    }

    /// The variant whose map it is.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// Where a unit is drawn, in the units of the pictures.
    pub fn stand(&self, location: Location) -> (f64, f64) {
        self.board.stand(location).into()
    }

    /// The province that is drawn at a point.
    pub fn province_at(&self, point: (f64, f64)) -> Option<Province> {
        self.board.grid.at(point.into())
    }

    /// The id of a province's or coast's shape in the layer `provinces`, such as `stp/nc`.
    #[doc(hidden)]
    pub fn shape_id(&self, location: Location) -> String {
        self.variant.map().godip_id(location)
    }

    /// The map alone, in godip's format, for its clients or as a designer's starting point.
    pub fn bare(&self) -> Picture {
        let layers =
            self.layers(String::new(), [layer("orders", SHOWN, ""), layer("units", SHOWN, "")]);
        let size = self.board.size;
        Picture::new(self.variant.name(), [0.0, 0.0, size.width, size.height], layers)
    }

    /// A position, with the retreats that are open in it.
    pub fn position(&self, position: &Position) -> Picture {
        self.orders(position, &Orders::new())
    }

    /// A position with orders that are not yet judged. Those that are illegal are left out.
    pub fn orders(&self, position: &Position, orders: &Orders) -> Picture {
        let mut judge = crate::Judge::new(&self.variant);
        let verdicts = judge.validate(position, orders);
        self.draw(&Scene::unjudged(
            position,
            verdicts.accepted().iter().map(|(power, &order)| (power, order)),
        ))
    }

    /// A phase that has been judged: the position in which it began, its orders and their outcomes.
    pub fn report(&self, report: &Report) -> Picture {
        self.draw(&Scene::judged(report))
    }

    fn draw(&self, scene: &Scene) -> Picture {
        let (mut tints, mut centres) = (String::new(), String::new());
        for (centre, at) in self.centres() {
            let Some(owner) = scene.position.owner(centre) else { continue };
            let (id, colour) = (self.shape_id(centre.into()), self.liveries.colour(owner));
            // A dark colour is thinned more, so that the name stays legible.
            let tint = colour
                .mixed(Colour::WHITE, if colour.contrast() == Colour::WHITE { 0.56 } else { 0.35 });
            tints += &format!(r##"<use xlink:href="#{}" fill="{tint}"/>"##, Escaped(&id));
            if !matches!(self.artwork.centres, CentreMarks::Unknown) {
                centres += &self.liveries.centre(owner, at);
            }
        }
        let Marks { lines, units, stamps, signs } = Marks::of(self, scene);
        let legend = Legend::of(self, scene, &signs);
        let top =
            [("centre-owners", centres), ("orders", lines), ("units", units), ("outcomes", stamps)];
        let top = top.map(|(id, content)| layer(id, SHOWN, content));
        let style =
            format!("fill-rule:evenodd;fill-opacity:.88;stroke:{};stroke-width:1.3", drawn::BORDER);
        let mut layers = self.layers(layer("owners", &style, tints), top);
        layers.push(legend.svg);
        Picture::new(legend.title, legend.view, layers)
    }

    fn centres(&self) -> Vec<(Province, Point)> {
        match &self.artwork.centres {
            CentreMarks::Ours(dots) => dots.clone(),
            _ => {
                self.variant.map().centres().iter().map(|&it| (it, self.board.stand(it))).collect()
            }
        }
    }

    fn layers(&self, owners: String, top: impl IntoIterator<Item = String>) -> Vec<String> {
        let map = self.variant.map();
        let marker = |(location, at): (Location, Point)| marker(&self.shape_id(location), at);
        let centres: String =
            self.centres().into_iter().map(|(it, at)| marker((it.into(), at))).collect();
        let others = map.locations().filter(|at| at.is_coast() || !map.is_centre(at.province()));
        let others: String = others.map(|it| marker((it, self.board.stand(it)))).collect();
        let rings =
            |display| format!("{display};fill:#fff;stroke:{};stroke-width:1.5", Colour::INK);
        let mut layers = vec![
            STRIPES.to_owned(),
            layer("background", "fill-rule:evenodd", &self.artwork.below),
            self.shapes.clone(),
            owners,
            layer("highlights", SHOWN, ""),
        ];
        layers.extend(self.artwork.above.iter().cloned());
        layers.push(layer(
            "supply-centers",
            &rings(if matches!(self.artwork.centres, CentreMarks::Ours(_)) {
                SHOWN
            } else {
                HIDDEN
            }),
            centres,
        ));
        layers.push(layer("province-centers", &rings(HIDDEN), others));
        layers.extend(top);
        layers
    }
}

/// A dot in a ring, round the point `at`.
///
/// godip's clients take the path's first point for the province's place, and find it with
/// `^m\s+([\d-.]+),([\d-.]+)\s+`. So the path begins `m X,Y ` at the very middle.
fn marker(id: &str, at: Point) -> String {
    const DOT: &str = "m -1,0 a 1,1 0 1 0 2,0 1,1 0 1 0 -2,0 z";
    const RING: &str = "m -5.8,0 a 6.8,6.8 0 1 0 13.6,0 6.8,6.8 0 1 0 -13.6,0 z";
    format!(r#"<path id="{}Center" d="m {:.1},{:.1} {DOT} {RING}"/>"#, Escaped(id), at.x, at.y)
}

impl fmt::Debug for Atlas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Atlas").field("variant", &self.variant.name()).finish_non_exhaustive()
    }
}

impl Draw for Variant {
    type Renderer = Atlas;

    fn colours(&self) -> Vec<Colour> {
        pieces::colours(self)
    }

    fn depict(atlas: &Atlas, record: &Record, steps: Range<usize>, revealed: Seats) -> Picture {
        let step = record.first_play(steps);
        if let Some(report) = Report::of(record, step) {
            return atlas.report(&report);
        }
        let powers = revealed.iter().filter(|_| step >= record.len());
        let pending =
            |power| record.pending_orders(power).into_iter().map(move |order| (power, order));
        atlas.draw(&Scene::unjudged(record.state_at(step), powers.flat_map(pending)))
    }
}
