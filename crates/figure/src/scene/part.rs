//! What a shape is drawn with, and the SVG element of each.

use crate::geometry::{Number, Point, Rect};

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Rect {
        class: &'static str,
        rect: Rect,
        radius: f32,
    },
    Path {
        class: &'static str,
        path: String,
    },
    /// A circle around the origin, stroked from the top with one dash as long as itself.
    Ring {
        class: &'static str,
        radius: f32,
    },
    /// One line, whose middle is at the height of `at`.
    Text {
        class: &'static str,
        at: Point,
        size: f32,
        anchor: Anchor,
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Part {
    pub fn rect(class: &'static str, rect: Rect, radius: f32) -> Self {
        Self::Rect { class, rect, radius }
    }

    pub fn circle(class: &'static str, centre: Point, radius: f32) -> Self {
        Self::rect(class, Rect::around(centre, 2.0 * radius, 2.0 * radius), radius)
    }

    pub fn path(class: &'static str, path: String) -> Self {
        Self::Path { class, path }
    }

    /// Text that is centred on a point.
    pub fn text(class: &'static str, at: Point, size: f32, text: impl Into<String>) -> Self {
        Self::Text { class, at, size, anchor: Anchor::Middle, text: text.into() }
    }

    pub fn anchored(mut self, to: Anchor) -> Self {
        if let Self::Text { anchor, .. } = &mut self {
            *anchor = to;
        }
        self
    }

    /// The part as an SVG element: its tag, its attributes and its text. The page and the exports
    /// both build from this.
    pub fn element(&self) -> (&'static str, Vec<(&'static str, String)>, &str) {
        let number = |number: f32| Number(number).to_string();
        match self {
            Self::Rect { class, rect, radius } => {
                let attributes = vec![
                    ("class", (*class).into()),
                    ("x", number(rect.x)),
                    ("y", number(rect.y)),
                    ("width", number(rect.width.max(0.0))),
                    ("height", number(rect.height.max(0.0))),
                    ("rx", number(*radius)),
                ];
                ("rect", attributes, "")
            }
            Self::Path { class, path } => {
                ("path", vec![("class", (*class).into()), ("d", path.clone())], "")
            }
            Self::Ring { class, radius } => {
                let r = Number(*radius);
                let attributes = vec![
                    ("class", (*class).into()),
                    ("d", format!("M0-{r}A{r} {r} 0 0 1 0 {r}A{r} {r} 0 0 1 0-{r}")),
                    ("stroke-dasharray", number(radius * std::f32::consts::TAU)),
                ];
                ("path", attributes, "")
            }
            Self::Text { class, at, size, anchor, text } => {
                // Few programs other than browsers know `dominant-baseline`, so the text is
                // centred by its `y`.
                let attributes = vec![
                    ("class", (*class).into()),
                    ("x", number(at.x)),
                    ("y", number(at.y + size * 0.35)),
                    ("font-size", number(*size)),
                    ("text-anchor", ["start", "middle", "end"][*anchor as usize].into()),
                ];
                ("text", attributes, text)
            }
        }
    }
}
