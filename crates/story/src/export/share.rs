//! The Share sheet: a link, a frame for course notes, and files.

use halfwheel_shop::link::Fragment;
use halfwheel_shop::settings::figure::Panel;

use crate::controls::button;
use crate::export::{Figure, is_on_the_web};
use crate::markup::escape;
use crate::session::Session;
use crate::{Words, put};

/// Each kind of file has a button `save:<name>` and the text keys `share.<name>.label` and `.help`.
const FILES: [&str; 6] = ["svg", "png", "animated-svg", "mermaid", "html", "scenario"];
const LOOPBACK: [&str; 3] = ["://127.", "://localhost", "://[::1]"];

/// What the reader has ticked, each by the `data-choice` of its box.
#[derive(Clone, Default)]
pub struct Choices(Vec<String>);

impl Choices {
    pub fn flip(&mut self, choice: String) {
        match self.0.iter().position(|flipped| *flipped == choice) {
            Some(place) => _ = self.0.remove(place),
            None => self.0.push(choice),
        }
    }

    /// Panels start out ticked, and the rest do not.
    fn has(&self, choice: &str) -> bool {
        self.0.iter().any(|flipped| flipped == choice) != Panel::NAMES.contains(&choice)
    }
}

pub struct Share<'a> {
    pub words: &'a Words,
    pub session: &'a Session,
    pub step: usize,
    /// The page's address, without its query and fragment.
    pub site: String,
    pub theme: &'a str,
    pub choices: &'a Choices,
}

impl Share<'_> {
    /// Opens the scenario at this step.
    pub fn fragment(&self) -> Fragment {
        self.session
            .fragment()
            .with("step", &(self.session.default_step(self.step) + 1).to_string())
    }

    pub fn figure(&self) -> Figure<'_> {
        let mut figure = Figure::new(self.session, self.words);
        if self.choices.has("up-to-step") {
            figure.stop_at(self.step);
        }
        if self.is_public() {
            figure.link_to(&format!("{}{}", self.site, self.session.fragment()));
        }
        figure
    }

    /// A name that every file system takes, without its extension.
    pub fn file_name(&self) -> String {
        let title = self.session.title(self.words);
        let is_plain =
            |c: char| c.is_ascii_alphanumeric() || ('\u{4e00}'..='\u{9fff}').contains(&c);
        let words: Vec<_> = title.split(|c| !is_plain(c)).filter(|word| !word.is_empty()).collect();
        if words.is_empty() {
            "halfwheel".into()
        } else {
            words.join("-").to_ascii_lowercase().chars().take(60).collect()
        }
    }

    pub fn markup(&self) -> String {
        let words = self.words;
        let step = (self.step + 1).to_string();
        let text = |key: &str| words.html(&format!("share.{key}"), &[("step", &step)]);
        let tick = |choice: &str, label: String| {
            let checked = if self.choices.has(choice) { " checked" } else { "" };
            format!(
                r#"<label><input type="checkbox" data-choice="{choice}"{checked}>{label}</label>"#
            )
        };
        let mut html = String::new();
        if self.session.problem.is_some() {
            put!(html, r#"<p class="caution">{}</p>"#, text("unreadable"));
        }
        put!(
            html,
            "<h3>{}</h3>{}",
            text("link"),
            self.copyable("link", &format!("{}{}", self.site, self.fragment()))
        );
        if !self.is_public() {
            put!(html, r#"<p class="caution">{}</p>"#, text("private"));
        }

        let address = escape(&self.embedded());
        let title = escape(&self.session.title(words).replace('\n', " "));
        let snippet = format!(
            r#"<iframe src="{address}" title="{title}" width="100%" height="560" loading="lazy" allow="clipboard-write"></iframe>"#
        );
        put!(
            html,
            r#"<h3>{}</h3>{}<div class="ticks">"#,
            text("embed"),
            self.copyable("embed", &snippet)
        );
        html += &(tick("autoplay", text("autoplay")) + &tick("from-step", text("from-step")));
        html += r#"</div><div class="ticks">"#;
        for panel in self.session.panels(None) {
            html +=
                &tick(panel.name(), words.html(&format!("choice.panels.{}", panel.name()), &[]));
        }
        // A new `data-id` makes a new frame. A new address in the old one would add to the history.
        put!(
            html,
            r#"</div><div class="preview"><iframe data-id="{address}" src="{address}" title="{}" width="700" height="560"></iframe></div>"#,
            text("preview")
        );

        put!(html, r#"<h3>{}</h3><div class="files">"#, text("files"));
        for file in FILES {
            let [label, help] = ["label", "help"].map(|part| text(&format!("{file}.{part}")));
            put!(
                html,
                r#"<button type="button" data-act="save:{file}"><b>{label}</b><small>{help}</small></button>"#
            );
        }
        put!(html, r#"</div><div class="ticks">{}</div>"#, tick("up-to-step", text("up-to-step")));
        put!(
            html,
            "<h3>{}</h3>{}",
            text("mermaid-text"),
            self.copyable("mermaid-text", &self.figure().mermaid())
        );
        html
    }

    fn is_public(&self) -> bool {
        is_on_the_web(&self.site) && !LOOPBACK.iter().any(|host| self.site.contains(host))
    }

    fn embedded(&self) -> String {
        let mut address =
            format!("{}?embed=1&lang={}&theme={}", self.site, self.words.lang.code(), self.theme);
        if self.choices.has("autoplay") {
            address += "&autoplay=1";
        }
        let panels = self.session.panels(None);
        let ticked: Vec<_> =
            panels.iter().map(|panel| panel.name()).filter(|name| self.choices.has(name)).collect();
        if ticked.len() < panels.len() {
            put!(
                address,
                "&panels={}",
                if ticked.is_empty() { Panel::Diagram.name().into() } else { ticked.join(",") }
            );
        }
        put!(
            address,
            "{}",
            if self.choices.has("from-step") { self.fragment() } else { self.session.fragment() }
        );
        address
    }

    /// The text stays in a box, to be copied by hand where the clipboard is out of reach.
    fn copyable(&self, name: &str, text: &str) -> String {
        let label =
            self.words.html(&format!("share.{name}"), &[("step", &(self.step + 1).to_string())]);
        format!(
            r#"<div class="copyable {name}"><textarea readonly rows="2" aria-label="{label}">{}</textarea>{}</div>"#,
            escape(text),
            button(&format!("copy:{name}"), "", "", &self.words.get("share.copy"))
        )
    }
}
