//! Finding the layers of a designer's map, and the shapes and markers in them.

use std::collections::BTreeSet;

use boardjudge_draw::read_svg;
use boardjudge_draw::usvg::roxmltree::{self, Document, ParsingOptions};
use boardjudge_draw::usvg::tiny_skia_path::{self, PathSegment};
use boardjudge_draw::usvg::{Group, Node, Tree};
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};
use kurbo::{Affine, BezPath, Point, Shape, Size};

use super::{expansion, markup};
use crate::picture::Atlas;
use crate::picture::board::{Board, SPACING, usual_gap};
use crate::{Location, Map};

/// The most elements, texts and comments. Each takes far more memory than it does in the file.
const NODE_LIMIT: u32 = 2_000_000;
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
pub(super) const MARKER_LAYERS: [&str; 2] = ["supply-centers", "province-centers"];

/// The file as it is written.
pub(super) struct Source<'a>(Document<'a>);

impl<'a> Source<'a> {
    pub fn parse(text: &'a str) -> Result<Source<'a>, Diagnostic> {
        let unreadable = |span, message: String, help| {
            Diagnostic::new(DiagnosticKind::Unreadable, span, message, help)
        };
        if text.len() > Atlas::SIZE_LIMIT {
            return Err(unreadable(
                Span::whole(""),
                "a map may have at most 64 MB".into(),
                "make it smaller",
            ));
        }
        markup::check(text)?;
        let options = ParsingOptions {
            allow_dtd: true,
            nodes_limit: NODE_LIMIT,
            ..ParsingOptions::default()
        };
        Document::parse_with_options(text, options).map(Source).map_err(|error| {
            let mut span = Span::whole("");
            if error == roxmltree::Error::NodesLimitReached {
                let message = "a map may have at most 2 million elements and texts";
                return unreadable(span, message.into(), "make it simpler");
            }
            (span.line, span.column) = (error.pos().row as usize, error.pos().col as usize);
            unreadable(
                span,
                format!("this is no XML: {error}"),
                "save it as Inkscape SVG or plain SVG",
            )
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

    /// A fault at an element, or with none at the root.
    pub fn fault(
        &self,
        at: Option<roxmltree::Node>,
        message: String,
        help: impl Into<String>,
    ) -> Diagnostic {
        let start = at.unwrap_or(self.0.root_element()).range().start;
        Diagnostic::new(
            DiagnosticKind::Illegal,
            Span::new(self.0.input_text(), start..start),
            message,
            help,
        )
    }

    /// What it shows, when the layers that are usually hidden are not.
    fn picture(&self) -> Result<Tree, Diagnostic> {
        expansion::check(&self.0).map_err(|(excess, at)| {
            self.fault(Some(at), excess.to_string(), "make it simpler, or repeat less of it")
        })?;
        let hidden = ["provinces", "links"]
            .iter()
            .chain(&MARKER_LAYERS)
            .filter_map(|name| self.layer_id(name));
        let reveal = |id| format!(r#"[id="{id}"], [id="{id}"] * {{ display: inline !important }}"#);
        read_svg(&self.0, Some(hidden.map(reveal).collect())).map_err(|error| {
            self.fault(None, format!("this is no usable SVG: {error}"), "save it anew")
        })
    }
}

/// The file as it is drawn, with every transform applied.
pub(super) struct Survey {
    pub tree: Tree,
    /// By which it is enlarged, so that units fit.
    pub scale: f64,
    /// A province or coast that has no marker has no stand.
    pub board: Board,
    pub drawn: BTreeSet<Location>,
    /// The ids of the shapes and markers that match nothing.
    pub strays: Vec<String>,
    /// The two ends of each path in the layer `links`.
    pub links: Vec<[Point; 2]>,
}

impl Survey {
    pub fn of(map: &Map, source: &Source) -> Result<Survey, Diagnostic> {
        let tree = source.picture()?;
        let (mut strays, size) =
            (Vec::new(), Size::new(tree.size().width().into(), tree.size().height().into()));
        let mut named = |layer: &str, location: &dyn Fn(&str) -> Option<Location>| {
            let mut found = Vec::new();
            if let Some(Node::Group(layer)) =
                source.layer_id(layer).and_then(|id| tree.node_by_id(id))
            {
                collect(layer, None, location, &mut found);
            }
            let known = |(name, path): (Result<_, &str>, _)| {
                Some((name.map_err(|id| strays.push(id.to_owned())).ok()?, path))
            };
            Vec::from_iter(found.into_iter().filter_map(known))
        };
        let shapes = named("provinces", &|id| map.location(id));
        let markers =
            MARKER_LAYERS.map(|layer| named(layer, &|id| map.location(id.strip_suffix("Center")?)));
        let mut stands = std::collections::BTreeMap::<_, kurbo::Rect>::new();
        for (location, marker) in markers.into_iter().flatten() {
            let bounds = marker.bounding_box();
            stands.entry(location).and_modify(|all| *all = all.union(bounds)).or_insert(bounds);
        }

        let gap = usual_gap(&Vec::from_iter(stands.values().map(|bounds| bounds.center())));
        let scale =
            gap.filter(|gap| !(45.0..200.0).contains(gap)).map_or(1.0, |gap| 0.8 * SPACING / gap);
        let scale = scale.max(700.0 / size.width).min(6000.0 / size.max_side());
        let size = (size * scale).ceil();
        let mut outlines = vec![BezPath::new(); map.len()];
        for (location, shape) in shapes.iter().filter(|(location, _)| !location.is_coast()) {
            let shape = Affine::scale(scale) * shape;
            if !size.to_rect().inflate(1e5, 1e5).contains_rect(shape.control_box()) {
                let message =
                    format!("the shape of {} lies far off the page", map.name(location.province()));
                return Err(source.fault(
                    source.layer("provinces"),
                    message,
                    "move it onto the page",
                ));
            }
            outlines[location.province().index()].extend(shape);
        }
        let mut board = Board::new(size, outlines);
        board.stands.extend(
            stands.into_iter().map(|(it, bounds)| (it, Affine::scale(scale) * bounds.center())),
        );

        let mut links = Vec::new();
        if let Some(Node::Group(layer)) =
            source.layer_id("links").and_then(|id| tree.node_by_id(id))
        {
            collect(layer, None, &|_| None, &mut links);
        }
        let ends = |(_, path): &(_, BezPath)| {
            let mut points = path.iter().filter_map(|element| element.end_point());
            Some([points.next()?, points.last()?].map(|end| Affine::scale(scale) * end))
        };
        let links = links.iter().filter_map(ends).collect();
        let drawn = shapes.into_iter().map(|(location, _)| location).collect();
        Ok(Survey { tree, scale, board, drawn, strays, links })
    }
}

/// Each path in a group, with the location that it or a group round it names; or else with its id.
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
                let id = if node.id().is_empty() && group.children().len() == 1 {
                    group.id()
                } else {
                    node.id()
                };
                let placed = path.data().clone().transform(path.abs_transform());
                found.extend(placed.map(|placed| (name.ok_or(id), curve(&placed))));
            }
            _ => {}
        }
    }
}

fn curve(path: &tiny_skia_path::Path) -> BezPath {
    let (mut curve, at) =
        (BezPath::new(), |point: tiny_skia_path::Point| Point::from((point.x, point.y)));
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
