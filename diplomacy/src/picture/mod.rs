//! Pictures of positions, orders and results, on our own maps or a designer's.

mod board;
mod colours;
mod curve;
mod designer;
mod drawn;
mod fixed;
mod fog;
mod grid;
mod legend;
mod marks;
mod name_boxes;
mod names;
mod pieces;
mod region;
mod router;
mod scene;
mod shares;
mod signs;
mod svg;

use std::fmt::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use boardjudge_draw::{Colour, Picture, Substitute, is_built_in};
use boardjudge_kernel::picture::Draw;
use boardjudge_kernel::{Diagnostic, Seats};
use kurbo::{Point, Rect};

use self::board::Board;
use self::colours::TINT_OPACITY;
use self::drawn::Drawn;
pub use self::drawn::{MapNote, Survey, stored};
use self::fixed::{Centre, Fixed};
use self::marks::Marks;
use self::pieces::Pieces;
use self::router::Bounds;
use self::scene::Scene;
use self::svg::{SHOWN, layer};
use crate::formats::FormatError;
use crate::text::one_to_a_line;
use crate::{Location, Orders, Position, Province, Record, Report, SetupError, Variant};

/// The pattern with which godip's clients, and our viewer, highlight a province.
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
#[derive(Clone)]
pub struct Atlas {
    variant: Variant,
    board: Arc<Board>,
    artwork: Arc<Artwork>,
    pieces: Arc<Pieces>,
    fixed: Arc<Fixed>,
    bounds: Arc<Bounds>,
    shows_codes: bool,
    /// The part of the board that is shown, unless it is all.
    region: Option<Rect>,
    /// `None` for a designer's map.
    drawn: Option<Arc<Drawn>>,
}

/// What is the same in every picture.
struct Artwork {
    /// Drawn under the owners' colours.
    below: String,
    /// Whole layers, drawn over the owners' colours.
    above: Vec<String>,
    /// `None` for a designer's map that has no layer `names`.
    labels: Option<Labels>,
    centres: CentreMarks,
    /// The signs on this map that the key must explain.
    key: Vec<KeyEntry>,
}

/// The contents of the layer `names`, in both of the ways to label provinces.
struct Labels {
    names: String,
    codes: String,
}

/// A sign on the map, as the key explains it.
struct KeyEntry {
    meaning: &'static str,
    /// SVG that is centred on the origin, and at most 40 wide and 20 high.
    sample: String,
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

    /// A map made from the variant's data: on the Earth's coasts if it lies there, and otherwise of
    /// grown regions. A built-in board's is ready at once, and a new one on the Earth takes seconds.
    pub fn new(variant: &Variant) -> Atlas {
        let pieces = Pieces::of(variant);
        let drawn = Drawn::of(variant, &pieces);
        let atlas = Atlas::assemble(variant, drawn.paint(variant), pieces);
        Atlas { drawn: Some(drawn.into()), ..atlas }
    }

    /// Whether the variant's data asks for a map on the Earth. This draws nothing.
    pub fn is_on_earth(variant: &Variant) -> bool {
        drawn::is_on_earth(variant)
    }

    /// Whether the map was drawn ahead of time, as those of the built-in variants are.
    pub fn is_stored(&self) -> bool {
        self.drawn.as_ref().is_some_and(|drawn| drawn.is_stored)
    }

    /// How well the map shows the board, and what it could not show. A designer's map has no survey:
    /// see [`check_svg`](Atlas::check_svg).
    pub fn survey(&self) -> Option<Survey> {
        Some(self.drawn.as_ref()?.survey(self.variant.map(), &self.board))
    }

    /// A designer's map in godip's format. Only what it shows is kept: no script, link or outside file.
    ///
    /// Fails if it cannot be read, or lacks a province's shape or a marker.
    pub fn from_svg(variant: &Variant, svg: &str) -> Result<Atlas, FormatError> {
        let read = designer::read(variant.map(), svg);
        let read = read.map_err(|faults| FormatError(one_to_a_line(&faults)))?;
        Ok(Atlas::assemble(variant, read, Pieces::of(variant)))
    }

    /// Every fault in a designer's map: missing layers, shapes and markers, shapes of no
    /// province, and places where the drawing and the borders disagree.
    pub fn check_svg(variant: &Variant, svg: &str) -> Vec<Diagnostic> {
        designer::check(variant.map(), svg)
    }

    fn assemble(variant: &Variant, (board, artwork): (Board, Artwork), pieces: Pieces) -> Atlas {
        let fixed = Fixed::new(variant, &board, &artwork);
        Atlas {
            variant: variant.clone(),
            board: board.into(),
            artwork: artwork.into(),
            pieces: pieces.into(),
            fixed: fixed.into(),
            bounds: Arc::default(),
            shows_codes: false,
            region: None,
            drawn: None,
        }
    }

    /// The same map, with the codes that reports use in place of the provinces' names. On a designer's
    /// map they replace the layer `names`.
    #[must_use]
    pub fn with_codes(&self) -> Atlas {
        Atlas { shows_codes: true, ..self.clone() }
    }

    /// The same map, of which pictures show only these provinces and a margin round them. A power's
    /// name stands for its home centres and the provinces in which its units begin.
    ///
    /// ```
    /// use boardjudge_diplomacy::{Atlas, Variant};
    ///
    /// let variant = Variant::classical();
    /// let west = Atlas::new(&variant).with_codes().with_region(["France", "MUN"])?;
    /// assert!(west.position(variant.start()).to_svg().contains(">BUR<"));
    /// # Ok::<(), boardjudge_diplomacy::SetupError>(())
    /// ```
    ///
    /// Fails if there is no name, or if one stands for no province.
    pub fn with_region<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Atlas, SetupError> {
        let names: Vec<_> = names.into_iter().collect();
        let region = region::frame(&self.variant, &self.board, &names)?;
        Ok(Atlas { region: Some(region), ..self.clone() })
    }

    /// The part of the board that is shown.
    fn frame(&self) -> Rect {
        self.region.unwrap_or(self.board.size.to_rect())
    }

    /// Whether some of a unit or a sign at this point would be seen.
    fn shows(&self, at: Point) -> bool {
        self.region.is_none_or(|region| region.inflate(12.0, 12.0).contains(at))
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
        self.board.grid().at(point.into())
    }

    /// The id of a province's or coast's shape in the layer `provinces`, such as `stp/nc`.
    pub fn shape_id(&self, location: Location) -> String {
        self.variant.map().godip_id(location)
    }

    /// The map alone, in godip's format, for its clients or as a designer's starting point.
    pub fn bare(&self) -> Picture {
        let layers =
            self.layers(String::new(), String::new(), &[("orders", "")], &[], &[("units", "")]);
        let frame = self.frame();
        let view = [frame.x0, frame.y0, frame.width(), frame.height()];
        let picture = Picture::sharing(self.variant.name(), view, layers);
        picture.editable().with_substitutes(self.fixed.substitutes.clone())
    }

    /// A position, with the retreats that are open in it. If it is [seen through fog](Variant::seen_by),
    /// the provinces that are out of sight are shaded.
    pub fn position(&self, position: &Position) -> Picture {
        self.orders(position, &Orders::new())
    }

    /// A position with orders that are not yet judged. Those that are illegal are left out.
    pub fn orders(&self, position: &Position, orders: &Orders) -> Picture {
        let mut judge = crate::Judge::new(&self.variant);
        let verdicts = judge.validate(position, orders);
        let accepted = verdicts.accepted().iter().map(|(power, &order)| (power, order));
        self.draw(&Scene::unjudged(position, accepted))
    }

    /// A phase that has been judged: the position in which it began, its orders and their outcomes.
    pub fn report(&self, report: &Report) -> Picture {
        self.draw(&Scene::judged(report))
    }

    fn draw(&self, scene: &Scene) -> Picture {
        let mut tints = String::new();
        let mut centres = String::new();
        for Centre { province, id, at, marks } in &self.fixed.centres {
            let Some(owner) = scene.position.owner(*province) else { continue };
            _ = write!(tints, r##"<use xlink:href="#{id}" fill="{}"/>"##, self.pieces.tint(owner));
            if !matches!(self.artwork.centres, CentreMarks::Unknown) {
                centres += marks[owner.index()].get_or_init(|| self.pieces.centre(owner, *at));
            }
        }
        let Marks { lines, units, stamps, signs, crossed_names } = Marks::of(self, scene);
        let under_names = [("centre-owners", &*centres), ("orders", &lines)];
        let over_names = [("units", &*units), ("outcomes", &stamps)];
        let owners = self.owners_layer(&tints);
        let fog = fog::shade(self, scene.position);
        let layers = self.layers(owners, fog, &under_names, &crossed_names, &over_names);
        legend::frame(self, scene, &signs, layers).with_substitutes(self.fixed.substitutes.clone())
    }

    fn owners_layer(&self, tints: &str) -> String {
        let mut style = format!("fill-rule:evenodd;fill-opacity:{TINT_OPACITY}");
        // Our own borders lie over the colours, but a designer's may not.
        if self.drawn.is_none() {
            style += &format!(";stroke:{};stroke-width:1.3", drawn::BORDER);
        }
        layer("owners", &style, tints)
    }

    /// All layers but the legend. Those that go under and over the names are given by id and content.
    fn layers(
        &self,
        owners: String,
        fog: String,
        under_names: &[(&str, &str)],
        crossed_names: &[Rect],
        over_names: &[(&str, &str)],
    ) -> Vec<Arc<str>> {
        let mut layers = vec![
            STRIPES.into(),
            self.fixed.background.clone(),
            self.fixed.provinces.clone(),
            owners.into(),
            layer("highlights", SHOWN, "").into(),
        ];
        // Fog covers our lakes, but not a designer's names.
        let below_artwork = layers.len() - 1;
        layers.extend_from_slice(&self.fixed.above);
        if !fog.is_empty() {
            layers.insert(
                if self.drawn.is_some() { layers.len() } else { below_artwork },
                fog.into(),
            );
        }
        layers.extend_from_slice(&self.fixed.markers);
        let shown = |&(id, content): &(&str, &str)| Arc::from(layer(id, SHOWN, content));
        layers.extend(under_names.iter().map(shown));
        layers.extend(names::layers(self, crossed_names));
        layers.extend(over_names.iter().map(shown));
        match self.region {
            Some(region) => vec![region::clipped(&layers, region).into()],
            None => layers,
        }
    }
}

impl fmt::Debug for Atlas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Atlas").field("variant", &self.variant.name()).finish_non_exhaustive()
    }
}

impl Draw for Variant {
    type Renderer = Atlas;

    fn colours(&self) -> Vec<Colour> {
        colours::colours(self)
    }

    /// A province goes by its code, and a power by its tag, or by its number if the tag is no better.
    fn substitutes(&self) -> Vec<Substitute> {
        let mut substitutes = Vec::new();
        for (number, power) in (1..).zip(self.powers()) {
            let tag = self.power_tag(power);
            let shown = if is_built_in(tag) { tag } else { &format!("P{number}") };
            substitutes.extend(Substitute::new(self.power_name(power), shown));
            substitutes.extend(Substitute::new(tag, shown));
        }
        let map = self.map();
        substitutes
            .extend(map.provinces().filter_map(|it| Substitute::new(map.name(it), map.code(it))));
        substitutes
    }

    fn depict(atlas: &Atlas, record: &Record, steps: Range<usize>, revealed: Seats) -> Picture {
        if let Some(view) = record.view_for_reports() {
            return Variant::depict(atlas, &view, steps, revealed);
        }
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
