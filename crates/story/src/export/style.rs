//! The style sheets of exported files, put together from the page's own.

const TOKENS: &str = include_str!("../../style/00-tokens.css");
const SHAPES: [&str; 2] =
    [include_str!("../../style/diagram.css"), include_str!("../../style/timer.css")];
const PANELS: [&str; 3] = [
    include_str!("../../style/10-marks.css"),
    include_str!("../../style/30-panels.css"),
    include_str!("../../style/timer-caption.css"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Theme {
    Light,
    Dark,
}

impl Theme {
    pub const ALL: [Self; 2] = [Self::Light, Self::Dark];

    pub fn name(self) -> &'static str {
        if self == Self::Light { "light" } else { "dark" }
    }
}

/// Returns the style sheet with every variable filled in, since slide and drawing programs know
/// none. An order's colour becomes `color`.
pub fn for_pictures(theme: Theme) -> String {
    let (light, dark) =
        TOKENS.split_once(r#"[data-theme="dark"]"#).expect("the tokens have a dark theme");
    let orders: Vec<_> = dark.lines().filter(|line| line.contains("--order:")).collect();
    let mut css = without_comments(
        &[&orders.join("\n"), SHAPES[0], SHAPES[1], include_str!("picture.css")].join("\n"),
    );
    css = css.replace("--order:", "color:").replace("var(--order)", "currentColor");
    css = css.replace(" dominant-baseline: central;", "");
    let overrides = if theme == Theme::Dark { dark } else { "" };
    for line in overrides.lines().chain(light.lines()) {
        if let Some((name, value)) =
            line.trim().strip_suffix(';').and_then(|token| token.split_once(": "))
        {
            css = css.replace(&format!("var({name})"), value);
        }
    }
    css
}

pub(super) fn for_slides() -> String {
    without_comments(
        &[TOKENS, &SHAPES.concat(), &PANELS.concat(), include_str!("slides.css")].concat(),
    )
}

fn without_comments(css: &str) -> String {
    let code: String = css
        .split("/*")
        .map(|piece| piece.split_once("*/").map_or(piece, |(_, after)| after))
        .collect();
    code.lines().filter(|line| !line.trim().is_empty()).flat_map(|line| ["\n", line]).collect()
}
