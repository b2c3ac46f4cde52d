//! How large a drawing grows once all that it refers to is copied into place.
//!
//! `use` copies an element, a marker is copied to every corner, and a pattern, mask, clip or filter
//! that is fitted to its user is copied for each. Copies of copies let a few lines fill any memory.
//! So this walks the drawing as it would be built, building nothing, and stops at the limits.

use std::collections::HashMap;

use boardjudge_draw::usvg::roxmltree::{Document, Node, NodeId};
use simplecss::StyleSheet;
use svgtypes::{
    FilterValue, FilterValueListParser, IRI, Length, NumberListParser, Paint, PathParser,
    PathSegment,
};

use super::style::Style;

/// The most that the built drawing may weigh, in bytes.
const WEIGHT_LIMIT: usize = 256 << 20;
/// The most elements that may be drawn. A shared pattern weighs once, but is drawn for each user.
const VISIT_LIMIT: usize = 5_000_000;
/// How deep elements and the references between them may go, together.
const DEPTH_LIMIT: usize = 256;

/// About how many bytes each takes when it is built and written out again.
const ELEMENT_WEIGHT: usize = 500;
const SEGMENT_WEIGHT: usize = 50;
const LETTER_WEIGHT: usize = 2000;
const BYTE_WEIGHT: usize = 2;

/// A limit that a drawing exceeds.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Excess {
    #[error(
        "with every copy of a `use`, marker, pattern, mask or filter, a map may take at most 256 MB"
    )]
    Weight,
    #[error(
        "with every use of a pattern, mask, clip or filter, a map may draw at most 5 million elements"
    )]
    Visits,
    #[error("elements and the references between them may go at most {DEPTH_LIMIT} deep")]
    Depth,
}

/// The limit that is exceeded, if any is, and the element of the file at which that happens.
pub(super) fn check<'a, 'input>(
    document: &'a Document<'input>,
) -> Result<(), (Excess, Node<'a, 'input>)> {
    let css = |style: Node| style.children().filter_map(|child| child.text()).collect::<String>();
    let sheets: Vec<_> =
        document.descendants().filter(|node| node.has_tag_name("style")).map(css).collect();
    let mut sheet = StyleSheet::new();
    for text in &sheets {
        sheet.parse_more(text);
    }
    let find = |id| document.get_node(id).unwrap_or(document.root_element());

    let drawing = Drawing::of(document, &sheet).map_err(|id| (Excess::Weight, find(id)))?;
    let root = document.root_element();
    let mut walk =
        Walk { drawing: &drawing, weight: 0, visits: 0, path: Vec::new(), place: root.id() };
    let scope = Scope { style: Style::default(), context: [""; 2], is_built: true, is_copy: false };
    walk.visit(root, scope).map_err(|excess| (excess, find(walk.place)))
}

/// What one element is, apart from its children and what it refers to.
struct Element<'a> {
    style: Style<'a>,
    weight: usize,
    segments: usize,
    /// For a `text` element, the letters in it and in its children.
    letters: usize,
}

struct Drawing<'a, 'input> {
    elements: HashMap<NodeId, Element<'a>>,
    /// An id should be unique, but need not be.
    by_id: HashMap<&'a str, Vec<Node<'a, 'input>>>,
}

impl<'a, 'input> Drawing<'a, 'input> {
    /// Fails at the element with which the file is too heavy even before anything is copied.
    fn of(document: &'a Document<'input>, sheet: &StyleSheet<'a>) -> Result<Self, NodeId> {
        let mut drawing = Drawing { elements: HashMap::new(), by_id: HashMap::new() };
        let mut total = 0_usize;
        for node in document.descendants().filter(Node::is_element) {
            let (style, bytes) = Style::of(node, sheet);
            let segments = segments(node);
            let letters = if node.has_tag_name("text") { letters(node) } else { 0 };
            let weight = segments
                .saturating_mul(SEGMENT_WEIGHT)
                .saturating_add(ELEMENT_WEIGHT + bytes * BYTE_WEIGHT + letters * LETTER_WEIGHT);
            total = total.saturating_add(weight);
            if total > WEIGHT_LIMIT {
                return Err(node.id());
            }
            drawing.elements.insert(node.id(), Element { style, weight, segments, letters });
            if let Some(id) = node.attribute("id") {
                drawing.by_id.entry(id).or_default().push(node);
            }
        }
        Ok(drawing)
    }

    fn named(&self, id: &str) -> &[Node<'a, 'input>] {
        self.by_id.get(id).map_or(&[], Vec::as_slice)
    }

    /// The elements that this one's `href` names.
    fn linked(&self, node: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
        let hrefs = node.attributes().filter(|attribute| attribute.name() == "href");
        let ids = hrefs.filter_map(|href| IRI::from_str(href.value()).ok());
        ids.flat_map(|id| self.named(id.0)).copied()
    }

    /// Whether a definition is built anew for each user, as it is when it is fitted to their bounds.
    fn is_fitted(&self, definition: Node<'a, 'input>) -> bool {
        // A pattern or gradient may leave its attributes to the one that it links to.
        let has = |name: &str, wanted: &str| {
            let chain = std::iter::successors(Some(definition), |&node| self.linked(node).next());
            chain.take(DEPTH_LIMIT).find_map(|node| node.attribute(name)) == Some(wanted)
        };
        let is_not_absolute = |name| !has(name, "userSpaceOnUse");
        let is_relative = |name| has(name, "objectBoundingBox");
        match definition.tag_name().name() {
            "linearGradient" | "radialGradient" => is_not_absolute("gradientUnits"),
            "pattern" => is_not_absolute("patternUnits") || is_relative("patternContentUnits"),
            "mask" => is_not_absolute("maskUnits") || is_relative("maskContentUnits"),
            "filter" => is_not_absolute("filterUnits") || is_relative("primitiveUnits"),
            "clipPath" => is_relative("clipPathUnits"),
            _ => true,
        }
    }
}

/// How an element comes to be visited.
#[derive(Clone, Copy)]
struct Scope<'a> {
    /// The style of its parent.
    style: Style<'a>,
    /// The paints that `context-fill` and `context-stroke` stand for.
    context: [&'a str; 2],
    /// Whether the visit builds a copy. A shared definition is built once, where it stands in the file.
    is_built: bool,
    /// Whether a reference led here.
    is_copy: bool,
}

struct Walk<'d, 'a, 'input> {
    drawing: &'d Drawing<'a, 'input>,
    weight: usize,
    visits: usize,
    /// The elements that are being visited, from the root.
    path: Vec<NodeId>,
    /// The last element that was reached without following a reference. An excess is reported there.
    place: NodeId,
}

impl<'a, 'input> Walk<'_, 'a, 'input> {
    fn spend(&mut self, visits: usize, weight: usize) -> Result<(), Excess> {
        self.visits += visits;
        self.weight = self.weight.saturating_add(weight);
        if self.weight > WEIGHT_LIMIT {
            Err(Excess::Weight)
        } else if self.visits > VISIT_LIMIT {
            Err(Excess::Visits)
        } else {
            Ok(())
        }
    }

    fn visit(&mut self, node: Node<'a, 'input>, outer: Scope<'a>) -> Result<(), Excess> {
        let drawing = self.drawing;
        let element = &drawing.elements[&node.id()];
        if !outer.is_copy {
            self.place = node.id();
        }
        self.spend(1, if outer.is_built { element.weight } else { 0 })?;
        // A reference in a circle is not followed.
        if self.path.contains(&node.id()) {
            return Ok(());
        } else if self.path.len() == DEPTH_LIMIT {
            return Err(Excess::Depth);
        }
        self.path.push(node.id());

        let scope = Scope { style: element.style.within(&outer.style), ..outer };
        for effect in scope.style.effects {
            self.refer(effect, scope)?;
        }
        if element.segments > 0 {
            self.paint(scope)?;
            self.mark(element.segments, scope)?;
        }
        // Each letter gets its own paint, and a `tspan` gets one more.
        for _ in 0..element.letters.max(usize::from(node.has_tag_name("tspan"))) {
            self.paint(scope)?;
        }
        for target in drawing.linked(node) {
            match node.tag_name().name() {
                // A hyperlink draws nothing.
                "a" => {}
                "tref" => self.spend(1, letters(target) * LETTER_WEIGHT)?,
                _ => self.visit(target, Scope { is_copy: true, ..scope.for_content() })?,
            }
        }
        for child in node.children().filter(Node::is_element) {
            self.visit(child, scope)?;
        }
        self.path.pop();
        Ok(())
    }

    /// Fills and strokes one shape or letter.
    fn paint(&mut self, scope: Scope<'a>) -> Result<(), Excess> {
        let lists: usize = scope.style.lists.iter().map(|list| list.len()).sum();
        self.spend(0, if scope.is_built { lists * BYTE_WEIGHT } else { 0 })?;
        for paint in scope.style.paints {
            if paint.starts_with("context-") {
                // The context's paint is moved into place, and so is never shared.
                for definition in self.named_in(scope.resolve(paint))? {
                    self.enter(definition, scope)?;
                }
            } else {
                self.refer(paint, scope)?;
            }
        }
        Ok(())
    }

    /// Puts markers on a shape.
    fn mark(&mut self, segments: usize, scope: Scope<'a>) -> Result<(), Excess> {
        for (value, corners) in scope.style.markers.into_iter().zip([1, segments, 1]) {
            for marker in self.named_in(value)? {
                for _ in 0..corners {
                    self.enter(marker, scope.for_content())?;
                }
            }
        }
        Ok(())
    }

    /// Visits each definition that a property's value names.
    fn refer(&mut self, value: &str, scope: Scope<'a>) -> Result<(), Excess> {
        for definition in self.named_in(value)? {
            let is_built = scope.is_built && self.drawing.is_fitted(definition);
            self.enter(definition, Scope { is_built, ..scope })?;
        }
        Ok(())
    }

    /// Visits a definition, which inherits its style from where it stands and not from its user.
    fn enter(&mut self, definition: Node<'a, 'input>, scope: Scope<'a>) -> Result<(), Excess> {
        let ancestors: Vec<_> = definition.ancestors().skip(1).filter(Node::is_element).collect();
        let mut style = Style::default();
        for ancestor in ancestors.iter().rev() {
            style = self.drawing.elements[&ancestor.id()].style.within(&style);
        }
        self.visit(definition, Scope { style, is_copy: true, ..scope })
    }

    /// The elements that the `url(#id)`s in a value name.
    fn named_in(&mut self, value: &str) -> Result<Vec<Node<'a, 'input>>, Excess> {
        // Reading a long value takes as long as visiting some elements.
        self.spend(value.len() / 100, 0)?;
        let mut named = Vec::new();
        if let Ok(Paint::FuncIRI(id, _)) = Paint::from_str(value) {
            named.extend(self.drawing.named(id));
        } else if value.contains("url") {
            for filter in FilterValueListParser::from(value).map_while(Result::ok) {
                if let FilterValue::Url(id) = filter {
                    self.spend(self.drawing.named(id).len(), 0)?;
                    named.extend(self.drawing.named(id));
                }
            }
        }
        Ok(named)
    }
}

impl<'a> Scope<'a> {
    /// The paint that a value stands for.
    fn resolve(&self, paint: &'a str) -> &'a str {
        match paint {
            "context-fill" => self.context[0],
            "context-stroke" => self.context[1],
            _ => paint,
        }
    }

    /// The scope of what a `use` or a marker brings in, whose context paints are this element's.
    fn for_content(self) -> Scope<'a> {
        Scope { context: self.style.paints.map(|paint| self.resolve(paint)), ..self }
    }
}

fn letters(node: Node) -> usize {
    let texts = node.descendants().filter(Node::is_text).filter_map(|text| text.text());
    texts.map(|text| text.chars().count()).sum()
}

/// An upper bound on an element's segments. An element that is no shape has none.
fn segments(element: Node) -> usize {
    let attribute = |name| element.attribute(name).unwrap_or_default();
    match element.tag_name().name() {
        "path" => path_segments(attribute("d")),
        "polygon" | "polyline" => {
            NumberListParser::from(attribute("points")).map_while(Result::ok).count() / 2
        }
        "circle" | "ellipse" | "rect" | "line" => {
            let radii =
                ["r", "rx", "ry"].into_iter().filter_map(|name| attribute(name).parse().ok());
            let radius = radii.map(|radius: Length| radius.number).fold(0.0, f64::max);
            arc_segments(radius).saturating_add(4)
        }
        _ => 0,
    }
}

fn path_segments(data: &str) -> usize {
    let mut count = 0_usize;
    // The largest coordinate so far, which is about the most that an arc has to span.
    let mut extent = 0.0_f64;
    for segment in PathParser::from(data).map_while(Result::ok) {
        extent = extent.max(match segment {
            PathSegment::MoveTo { x, y, .. }
            | PathSegment::LineTo { x, y, .. }
            | PathSegment::CurveTo { x, y, .. }
            | PathSegment::SmoothCurveTo { x, y, .. }
            | PathSegment::Quadratic { x, y, .. }
            | PathSegment::SmoothQuadratic { x, y, .. }
            | PathSegment::EllipticalArc { x, y, .. } => x.hypot(y),
            PathSegment::HorizontalLineTo { x, .. } => x.abs(),
            PathSegment::VerticalLineTo { y, .. } => y.abs(),
            PathSegment::ClosePath { .. } => 0.0,
        });
        let mut pieces = 1;
        if let PathSegment::EllipticalArc { rx, ry, .. } = segment
            && rx != 0.0
            && ry != 0.0
        {
            // An ellipse that is too small to span its ends is enlarged until it does.
            let enlargement = (extent / rx.abs().min(ry.abs())).max(1.0);
            pieces = arc_segments(rx.abs().max(ry.abs()) * enlargement);
        }
        count = count.saturating_add(pieces);
    }
    count
}

/// An arc is cut into curves that are true to a tenth of a unit. Their error falls with the sixth
/// power of their number.
fn arc_segments(radius: f64) -> usize {
    (radius * 12.0).powf(1.0 / 6.0).max(4.0) as usize
}
