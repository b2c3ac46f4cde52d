//! The style properties by which an SVG element refers to others or grows when it is built.

use boardjudge_draw::usvg::roxmltree::Node;
use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, PseudoClass, StyleSheet};

/// Each value is as it is written, and empty if there is none.
#[derive(Clone, Copy, Default)]
pub(super) struct Style<'a> {
    /// `fill` and `stroke`.
    pub paints: [&'a str; 2],
    /// `marker-start`, `marker-mid` and `marker-end`.
    pub markers: [&'a str; 3],
    /// `stroke-dasharray` and `font-family`, of which each shape or letter gets a copy.
    pub lists: [&'a str; 2],
    /// `clip-path`, `mask` and `filter`, which are inherited only on request.
    pub effects: [&'a str; 3],
}

impl<'a> Style<'a> {
    /// What an element declares itself, and how many bytes all its declarations have.
    pub fn of(element: Node<'a, '_>, sheet: &StyleSheet<'a>) -> (Style<'a>, usize) {
        let mut style = Style::default();
        let mut bytes = 0;
        let mut important = Vec::new();
        let mut declare = |declaration: Declaration<'a>| {
            bytes += declaration.value.len();
            if declaration.important {
                important.push(declaration);
            } else {
                style.set(declaration.name, declaration.value);
            }
        };
        for attribute in element.attributes() {
            let name = attribute.name();
            declare(Declaration { name, value: attribute.value(), important: false });
        }
        let rules = sheet.rules.iter().filter(|rule| rule.selector.matches(&Styled(element)));
        let inline = DeclarationTokenizer::from(element.attribute("style").unwrap_or_default());
        for declaration in rules.flat_map(|rule| rule.declarations.iter().copied()).chain(inline) {
            declare(declaration);
        }
        // The last declaration counts, unless some are important, and then the first of those.
        for declaration in important.iter().rev() {
            style.set(declaration.name, declaration.value);
        }
        (style, bytes)
    }

    fn set(&mut self, name: &str, value: &'a str) {
        match name {
            "fill" => self.paints[0] = value,
            "stroke" => self.paints[1] = value,
            "marker" => self.markers = [value; 3],
            "marker-start" => self.markers[0] = value,
            "marker-mid" => self.markers[1] = value,
            "marker-end" => self.markers[2] = value,
            "stroke-dasharray" => self.lists[0] = value,
            "font" | "font-family" => self.lists[1] = value,
            "clip-path" => self.effects[0] = value,
            "mask" => self.effects[1] = value,
            "filter" => self.effects[2] = value,
            _ => {}
        }
    }

    /// This style, with what it inherits from a parent filled in.
    pub fn within(self, parent: &Style<'a>) -> Style<'a> {
        let is_unset = |value: &str| value.is_empty() || value == "inherit";
        Style {
            paints: inherit(self.paints, parent.paints, is_unset),
            markers: inherit(self.markers, parent.markers, is_unset),
            lists: inherit(self.lists, parent.lists, is_unset),
            effects: inherit(self.effects, parent.effects, |value| value == "inherit"),
        }
    }
}

fn inherit<'a, const N: usize>(
    own: [&'a str; N],
    parent: [&'a str; N],
    inherits: impl Fn(&str) -> bool,
) -> [&'a str; N] {
    std::array::from_fn(|index| if inherits(own[index]) { parent[index] } else { own[index] })
}

/// An element as a selector sees it.
struct Styled<'a, 'input>(Node<'a, 'input>);

impl simplecss::Element for Styled<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Styled)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Styled)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}
