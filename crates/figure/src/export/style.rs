//! The style sheets of exported files, put together from the page's own.

use halfwheel_view::export::Theme;

use crate::markup::Markup;

const TOKENS: &str = include_str!("../../style/00-tokens.css");
const SHAPES: [&str; 3] = [
    include_str!("../../style/stage.css"),
    include_str!("../../style/timer.css"),
    include_str!("picture.css"),
];

/// Returns the style sheet with every variable filled in, since slide and drawing programs know
/// none. An order's colour becomes `color`.
pub fn for_pictures(theme: Theme) -> String {
    let (light, dark) =
        TOKENS.split_once(r#"[data-theme="dark"]"#).expect("the tokens have a dark theme");
    let orders: Vec<_> = dark.lines().filter(|line| line.contains("--order:")).collect();
    let mut css = without_comments(&[orders.join("\n"), SHAPES.concat()].join("\n"));
    css = css.replace("--order:", "color:").replace("var(--order)", "currentColor");
    let overrides = if theme == Theme::Dark { dark } else { "" };
    for line in overrides.lines().chain(light.lines()) {
        let token = line.trim().strip_suffix(';').and_then(|token| token.split_once(": "));
        if let Some((name, value)) = token {
            css = css.replace(&format!("var({name})"), value);
        }
    }
    css
}

pub fn for_slides() -> Markup {
    let sheets = [TOKENS, SHAPES[0], SHAPES[1], SHAPES[2], include_str!("slides.css")];
    sheets.into_iter().map(Markup::verbatim).collect()
}

fn without_comments(css: &str) -> String {
    let pieces =
        css.split("/*").map(|piece| piece.split_once("*/").map_or(piece, |(_, after)| after));
    let code: String = pieces.collect();
    code.lines().filter(|line| !line.trim().is_empty()).flat_map(|line| ["\n", line]).collect()
}
