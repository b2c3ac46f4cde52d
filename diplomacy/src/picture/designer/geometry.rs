//! Finding the layers of a designer's map, and the shapes and markers in them.

use std::collections::{BTreeMap, HashSet};

use boardjudge_draw::read_svg;
use boardjudge_draw::usvg::roxmltree::{self, Document, ParsingOptions};
use boardjudge_draw::usvg::tiny_skia_path::{self, PathSegment};
use boardjudge_draw::usvg::{Group, Node, Tree};
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};
use kurbo::{Affine, BezPath, Point, Rect, Shape, Size};

use super::expansion;
use super::markup::{self, unreadable};
use crate::picture::Atlas;
use crate::picture::board::{Board, SPACING, median_gap};
use crate::{Location, Map};

/// The most elements, texts and comments. Each takes far more memory than it does in the file.
const NODE_LIMIT: u32 = 2_000_000;
/// Orders keep clear of at most this many shapes in the layer `names`, since each is tried for each order.
const MOST_NAMES: usize = 5000;
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
const MARKER_LAYERS: [&str; 2] = ["supply-centers", "province-centers"];

/// The file as it is written.
pub(super) struct Source<'a>(Document<'a>);

impl<'a> Source<'a> {
    pub fn parse(text: &'a str) -> Result<Source<'a>, Diagnostic> {
        let mut span = Span::whole("");
        if text.len() > Atlas::SIZE_LIMIT {
            return Err(unreadable(span, "a map may have at most 64 MB", "make it smaller"));
        }
        markup::check(text)?;
        let options =
            ParsingOptions { allow_dtd: true, nodes_limit: NODE_LIMIT, ..Default::default() };
        Document::parse_with_options(text, options).map(Source).map_err(|error| {
            if error == roxmltree::Error::NodesLimitReached {
                let message = "a map may have at most 2 million elements and texts";
                return unreadable(span, message, "make it simpler");
            }
            span.line = error.pos().row as usize;
            span.column = error.pos().col as usize;
            let message = format!("this is no XML: {error}");
            unreadable(span, &message, "save it as Inkscape SVG or plain SVG")
        })
    }

    /// The layer with this id, or failing that this label.
    pub fn layer(&self, name: &str) -> Option<roxmltree::Node<'_, 'a>> {
        let groups = || self.0.descendants().filter(|node| node.tag_name().name() == "g");
        groups()
            .find(|group| group.attribute("id") == Some(name))
            .or_else(|| groups().find(|group| group.attribute((INKSCAPE, "label")) == Some(name)))
    }

    pub fn layer_id(&self, name: &str) -> Option<&str> {
        self.layer(name)?.attribute("id")
    }

    pub fn hides(&self, name: &str) -> bool {
        self.layer(name).is_some_and(|layer| {
            let style = layer.attribute("style").unwrap_or_default().replace(' ', "");
            style.contains("display:none") || layer.attribute("display") == Some("none")
        })
    }

    pub fn element(&self, id: &str) -> Option<roxmltree::Node<'_, 'a>> {
        self.0.descendants().find(|node| node.attribute("id") == Some(id))
    }

    /// A fault at an element, or else at the root.
    pub fn fault(&self, at: Option<roxmltree::Node>, message: &str, help: &str) -> Diagnostic {
        let start = at.unwrap_or(self.0.root_element()).range().start;
        let span = Span::new(self.0.input_text(), start..start);
        Diagnostic::new(DiagnosticKind::Illegal, span, message, help)
    }

    /// Builds the drawing, with the layers that are usually hidden made visible.
    fn picture(&self) -> Result<Tree, Diagnostic> {
        expansion::check(&self.0).map_err(|(excess, at)| {
            self.fault(Some(at), &excess.to_string(), "make it simpler, or repeat less of it")
        })?;
        let layers = ["provinces", "links"].iter().chain(&MARKER_LAYERS);
        let hidden = layers.filter_map(|name| self.layer_id(name));
        let reveal = |id| format!(r#"[id="{id}"], [id="{id}"] * {{ display: inline !important }}"#);
        read_svg(&self.0, Some(hidden.map(reveal).collect())).map_err(|error| {
            self.fault(None, &format!("this is no usable SVG: {error}"), "save it anew")
        })
    }
}

/// The file as it is drawn, with every transform applied.
pub(super) struct Geometry {
    pub tree: Tree,
    /// The factor by which it is enlarged, so that units fit.
    pub scale: f64,
    /// A province or coast that has no marker has no stand.
    pub board: Board,
    /// The provinces and coasts that have a shape.
    pub drawn: HashSet<Location>,
    /// The ids of the shapes and markers that match no province or coast.
    pub unknown_ids: Vec<String>,
    /// The two ends of each path in the layer `links`.
    pub links: Vec<[Point; 2]>,
}

impl Geometry {
    pub fn of(map: &Map, source: &Source) -> Result<Geometry, Diagnostic> {
        let tree = source.picture()?;
        let paths_in = |layer: &str, location: &dyn Fn(&str) -> Option<Location>| {
            let mut found = Vec::new();
            let node = source.layer_id(layer).and_then(|id| tree.node_by_id(id));
            if let Some(Node::Group(layer)) = node {
                collect(layer, None, location, &mut found);
            }
            found
        };
        let mut unknown_ids = Vec::new();
        let mut shapes = Vec::new();
        for (name, shape) in paths_in("provinces", &|id| map.location(id)) {
            match name {
                Ok(location) => shapes.push((location, shape)),
                Err(id) => unknown_ids.push(id.to_owned()),
            }
        }
        let mut markers = BTreeMap::<Location, Rect>::new();
        for layer in MARKER_LAYERS {
            for (name, path) in paths_in(layer, &|id| map.location(id.strip_suffix("Center")?)) {
                let bounds = path.bounding_box();
                match name {
                    Ok(location) => {
                        let marker = markers.entry(location).or_insert(bounds);
                        *marker = marker.union(bounds);
                    }
                    Err(id) => unknown_ids.push(id.to_owned()),
                }
            }
        }

        let centres: Vec<_> = markers.values().map(Rect::center).collect();
        let scale = match median_gap(&centres) {
            Some(gap) if !(45.0..200.0).contains(&gap) => 0.8 * SPACING / gap,
            _ => 1.0,
        };
        let size = Size::new(tree.size().width().into(), tree.size().height().into());
        let scale = scale.max(700.0 / size.width).min(6000.0 / size.max_side());
        let size = (size * scale).ceil();
        let enlarge = Affine::scale(scale);
        let mut outlines = vec![BezPath::new(); map.len()];
        for (location, shape) in shapes.iter().filter(|(location, _)| !location.is_coast()) {
            let shape = enlarge * shape;
            if !size.to_rect().inflate(1e5, 1e5).contains_rect(shape.control_box()) {
                let message =
                    format!("the shape of {} lies far off the page", map.name(location.province()));
                let layer = source.layer("provinces");
                return Err(source.fault(layer, &message, "move it onto the page"));
            }
            outlines[location.province().index()].extend(shape);
        }
        let mut board = Board::new(size, outlines);
        for (location, marker) in markers {
            board.stands.insert(location, enlarge * marker.center());
        }

        let mut links = Vec::new();
        for (_, path) in paths_in("links", &|_| None) {
            let mut points = path.iter().filter_map(|element| element.end_point());
            if let (Some(start), Some(end)) = (points.next(), points.last()) {
                links.push([enlarge * start, enlarge * end]);
            }
        }
        let drawn = shapes.into_iter().map(|(location, _)| location).collect();
        Ok(Geometry { tree, scale, board, drawn, unknown_ids, links })
    }

    fn names(&self, source: &Source) -> Option<&Node> {
        self.tree.node_by_id(source.layer_id("names")?)
    }

    /// The factor by which the layer `names` is enlarged in all.
    pub fn scale_of_names(&self, source: &Source) -> f64 {
        let own = self.names(source).map_or(1.0, |layer| layer.abs_transform().get_scale().0);
        self.scale * f64::from(own)
    }

    /// Where the names are written.
    pub fn name_boxes(&self, source: &Source) -> Vec<Rect> {
        let mut boxes = Vec::new();
        let mut unvisited = self.names(source).into_iter().collect::<Vec<_>>();
        while let Some(node) = unvisited.pop()
            && boxes.len() < MOST_NAMES
        {
            if let Node::Group(group) = node {
                unvisited.extend(group.children());
            } else if let Some(bounds) = node.abs_bounding_box() {
                let [left, top, right, bottom] =
                    [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()]
                        .map(|side| f64::from(side) * self.scale);
                boxes.push(Rect::new(left, top, right, bottom));
            }
        }
        boxes
    }
}

/// Gathers each path in a group, with the location that it or an enclosing group names, or else its id.
fn collect<'t>(
    group: &'t Group,
    outer: Option<Location>,
    location: &dyn Fn(&str) -> Option<Location>,
    found: &mut Vec<(Result<Location, &'t str>, BezPath)>,
) {
    for node in group.children() {
        let name = location(node.id()).or(outer);
        match node {
            Node::Group(inner) => collect(inner, name, location, found),
            Node::Path(path) => {
                // A path with a transform of its own may have left its id to a group.
                let is_wrapped = node.id().is_empty() && group.children().len() == 1;
                let id = if is_wrapped { group.id() } else { node.id() };
                if let Some(placed) = path.data().clone().transform(path.abs_transform()) {
                    found.push((name.ok_or(id), curve(&placed)));
                }
            }
            Node::Image(_) | Node::Text(_) => {}
        }
    }
}

fn curve(path: &tiny_skia_path::Path) -> BezPath {
    let mut curve = BezPath::new();
    let at = |point: tiny_skia_path::Point| Point::from((point.x, point.y));
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(to) => curve.move_to(at(to)),
            PathSegment::LineTo(to) => curve.line_to(at(to)),
            PathSegment::QuadTo(by, to) => curve.quad_to(at(by), at(to)),
            PathSegment::CubicTo(by, then, to) => curve.curve_to(at(by), at(then), at(to)),
            PathSegment::Close => curve.close_path(),
        }
    }
    curve
}
