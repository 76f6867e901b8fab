//! What a scenario says of its figure reaches every format. The browser tests judge whether the
//! files are valid.

use super::halfwheel;

const FORMATS: [&str; 4] = ["mermaid", "svg", "animated-svg", "html"];
const DRAWN: [&str; 3] = ["svg", "animated-svg", "html"];
const WHEEL: &str = "delay = \"wheel\"\ntimeouts.after = \"45s\"\n";

fn export(format: &str, text: &str, more: &[&str]) -> String {
    let ran = halfwheel(&[&["export", "-", "--to", format], more].concat(), text);
    assert_eq!(ran.code, 0, "{}", ran.errors);
    ran.out
}

#[test]
fn mermaid_shows_a_lost_message_and_the_wait_after_it() {
    let text = export("mermaid", r#"fault = [{ kind = "drop", message = "end" }]"#, &[]);
    let place = |part| text.find(part).unwrap_or_else(|| panic!("{part} is not in {text}"));
    let parts = [
        "sequenceDiagram\n",
        "orders ->> broker: [A]",
        "orders -x broker: ⚡ [A]",
        " s later",
        "broker ->> orders",
    ];
    assert!(parts.map(place).is_sorted());
}

#[test]
fn the_title_new_names_and_captions_are_carried() {
    let text = r#"
        title = "Week three"
        rename = [{ node = "orders", to = "Till" }]
        caption = [{ text = "Watch the broker" }]"#;
    for format in FORMATS {
        let file = export(format, text, &["--lang", "zh"]);
        assert!(
            ["Week three", "Till", "Watch the broker", "库存服务"]
                .iter()
                .all(|part| file.contains(part)),
            "{format}"
        );
    }
}

#[test]
fn only_the_span_of_time_is_drawn() {
    let text = r#"
        from = "5s"
        until = "15s"
        order = [{ id = "Early" }, { id = "Middle", at = "10s" }, { id = "Late", at = "20s" }]
        panels = ["diagram"]"#;
    for format in FORMATS {
        assert_eq!(
            ["Early", "Middle", "Late"].map(|id| export(format, text, &[]).contains(id)),
            [false, true, false]
        );
    }
}

#[test]
fn only_the_chosen_panels_are_drawn() {
    for format in DRAWN {
        let drawn = |panels: &str| {
            let file = export(format, &format!("{WHEEL}{panels}"), &[]);
            [r#"class="life""#, r#"class="rim""#, "✓ no lost message", ">Op topic<"]
                .map(|part| file.contains(part))
        };
        assert_eq!(drawn("")[..3], [true, true, true], "{format}");
        assert_eq!(drawn(r#"panels = ["diagram"]"#)[..3], [true, false, false], "{format}");
        assert_eq!(drawn(r#"panels = ["wheel", "state"]"#), [false, true, false, true], "{format}");
    }
}

#[test]
fn a_figure_stops_at_the_step_asked_for() {
    let arrows = |more| export("mermaid", "", more).matches(">>").count();
    assert_eq!(arrows(&["--step", "1"]), 1);
    assert_eq!(arrows(&["--step", "999"]), arrows(&[]));
}

#[test]
fn a_long_run_is_cut_and_says_so() {
    let calls = (0..250)
        .map(|second| format!("[[caption]]\nat = \"{second}s\"\ntext = \"Note {second}\"\n"));
    let ran = halfwheel(&["export", "-", "--to", "mermaid"], calls.collect::<String>());
    assert!(ran.out.contains("Note 150") && !ran.out.contains("Note 249"));
    assert!(ran.out.contains("steps are left out") && ran.errors.contains("steps are left out"));
}

#[test]
fn pictures_need_no_script_and_no_style_variable() {
    for format in ["svg", "animated-svg"] {
        let [light, dark] =
            ["light", "dark"].map(|theme| export(format, WHEEL, &["--theme", theme]));
        assert!(
            light != dark
                && !["<script", "var(", "foreignObject"]
                    .iter()
                    .any(|part| (light.clone() + &dark).contains(part))
        );
    }
}

#[test]
fn the_link_back_opens_the_same_scenario() {
    let address = format!("https://example.org/hw/{}", halfwheel(&["link", "-"], WHEEL).out.trim());
    for format in FORMATS {
        assert!(
            export(format, WHEEL, &["--site", "https://example.org/hw/"]).contains(&address),
            "{format}"
        );
    }
    assert_eq!(
        halfwheel(&["export", "-", "--to", "svg", "--site", "javascript:alert(1)"], "").code,
        2
    );
}
