//! The one writer of SVG and HTML. Text and attribute values can enter only through escaping.

use std::fmt;

use halfwheel_view::Rich;
use halfwheel_view::rich::Span;

use crate::geometry::Number;
use crate::scene::{Pose, Scene, Shape, order_class};

/// Well-formed, escaped markup.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Markup(String);

pub struct Element {
    tag: &'static str,
    attributes: String,
    children: Markup,
}

pub fn element(tag: &'static str) -> Element {
    Element { tag, attributes: String::new(), children: Markup::default() }
}

impl Element {
    pub fn attribute(mut self, name: &'static str, value: impl fmt::Display) -> Self {
        self.attributes.extend([" ", name, "=\"", &escape(&value.to_string()), "\""]);
        self
    }

    pub fn class(self, class: impl fmt::Display) -> Self {
        self.attribute("class", class)
    }

    pub fn child(mut self, child: impl Into<Markup>) -> Self {
        self.children.push(child);
        self
    }
}

impl Markup {
    /// A style sheet, a script or a doctype that is part of the program, and so holds nobody's text.
    pub fn verbatim(source: &'static str) -> Self {
        Self(source.into())
    }

    pub fn push(&mut self, more: impl Into<Markup>) {
        self.0 += &more.into().0;
    }
}

impl fmt::Display for Markup {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl<T: Into<Markup>> FromIterator<T> for Markup {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().map(|item| item.into().0).collect())
    }
}

impl From<&str> for Markup {
    fn from(text: &str) -> Self {
        Self(escape(text))
    }
}

impl From<String> for Markup {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Element> for Markup {
    fn from(Element { tag, attributes, children }: Element) -> Self {
        /// SVG's shapes may close themselves, and HTML's void elements must.
        const SELF_CLOSING: [&str; 8] =
            ["rect", "path", "animate", "animateTransform", "set", "meta", "link", "input"];
        if children.0.is_empty() && SELF_CLOSING.contains(&tag) {
            Self(format!("<{tag}{attributes}/>"))
        } else {
            Self(format!("<{tag}{attributes}>{children}</{tag}>"))
        }
    }
}

/// Sets rich text as HTML.
impl From<&Rich> for Markup {
    fn from(rich: &Rich) -> Self {
        let set = |span: &Span| -> Markup {
            match span {
                Span::Plain(text) => text.as_str().into(),
                Span::Code(text) => element("code").child(text.as_str()).into(),
                Span::Entity(entity) => element("b")
                    .class(format_args!("chip {}", order_class(Some(entity.id))))
                    .child(entity.label.as_str())
                    .into(),
            }
        };
        rich.0.iter().map(set).collect()
    }
}

/// A shape's parts, without its pose.
pub fn parts(shape: &Shape) -> Markup {
    let write = |(tag, attributes, text): (&'static str, Vec<(&'static str, String)>, &str)| {
        let named = attributes.into_iter().filter(|(_, value)| !value.is_empty());
        named
            .fold(element(tag), |element, (name, value)| element.attribute(name, value))
            .child(text)
    };
    shape.parts.iter().map(|part| write(part.element())).collect()
}

/// A shape as a group in a pose.
pub fn group(shape: &Shape, pose: Pose) -> Element {
    let mut group = element("g").class(shape.classes()).attribute("transform", pose.transform());
    if pose.opacity < 1.0 {
        group = group.attribute("opacity", Number(pose.opacity));
    }
    if pose.dash != 0.0 {
        group = group.attribute("stroke-dashoffset", Number(pose.dash));
    }
    group.child(parts(shape))
}

/// The shapes of a scene, from the back, for inside an element of class `scene`.
impl From<&Scene> for Markup {
    fn from(scene: &Scene) -> Self {
        let mut shapes: Vec<_> = scene.shapes.iter().collect();
        shapes.sort_by_key(|shape| shape.layer);
        shapes.into_iter().map(|shape| group(shape, shape.pose)).collect()
    }
}

/// Makes text safe in an element and inside a quoted attribute, in HTML and in XML, which allows
/// almost no control character.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' => escaped += "&#39;",
            '\n' => escaped.push(c),
            _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}
