//! Pieces of a picture, set one below another.

use crate::markup::{clip, escape, text_width, wrap};
use crate::put;

/// SVG whose top left corner is the origin.
#[derive(Clone, Default, PartialEq)]
pub struct Block {
    pub height: i32,
    pub svg: String,
}

impl Block {
    /// Plain text, broken into lines no wider than `room`.
    pub fn text(class: &str, size: i32, room: i32, text: &str) -> Self {
        let mut block = Self::default();
        let leading = size * 3 / 2;
        for line in wrap(&clip(text, size, 200 * size), size, room) {
            block.svg += &words(class, 0, block.height + leading / 2, size, &line);
            block.height += leading;
        }
        block
    }

    /// Boxes of text from left to right, going on to a new line when `room` runs out. Each has its
    /// class.
    pub fn boxes(items: &[(String, String)], radius: i32, room: i32) -> Self {
        const SIZE: i32 = 13;
        const PITCH: i32 = 28;
        let mut svg = String::new();
        let mut x = 0;
        let mut y = 0;
        for (class, text) in items {
            let text = clip(text, SIZE, room - 16);
            let width = text_width(&text, SIZE) + 16;
            if x + width > room {
                x = 0;
                y += PITCH;
            }
            let label = words("", x + width / 2, y + PITCH / 2, SIZE, &text);
            put!(
                svg,
                r#"<g class="box {class}"><rect x="{x}" y="{}" width="{width}" height="24" rx="{radius}"/>{label}</g>"#,
                y + 2
            );
            x += width + 5;
        }
        Self { height: y + PITCH, svg }
    }

    /// Puts another block below this one, after some space. An empty block takes none.
    pub fn add(&mut self, space: i32, other: &Self) {
        if other.height > 0 {
            let top = if self.height > 0 { self.height + space } else { 0 };
            self.place(0, top, other);
        }
    }

    pub fn place(&mut self, x: i32, y: i32, other: &Self) {
        put!(self.svg, "<g transform=\"translate({x} {y})\">{}</g>\n", other.svg);
        self.height = self.height.max(y + other.height);
    }
}

/// One line of plain text, with its middle at the height `y`.
pub fn words(class: &str, x: i32, y: i32, size: i32, text: &str) -> String {
    format!(
        r#"<text class="words {class}" x="{x}" y="{y}" font-size="{size}">{}</text>"#,
        escape(text)
    )
}
