//! Where scenarios come from, and what is said of bad ones.

use super::halfwheel;

const SCENARIO: &str = "[[order]]\nid = \"甲\"\n";

#[test]
fn a_file_standard_input_and_a_link_give_the_same_report() {
    let expected = halfwheel(&["run", "-", "--json"], SCENARIO).out;
    assert!(expected.contains("甲"));

    let file = format!("{}/order #1.toml", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&file, SCENARIO).unwrap();
    let fragment = halfwheel(&["link", &file], "").out;
    assert!(fragment.starts_with("#s="));
    let address = format!("https://example.org/halfwheel/?lang=zh{fragment}");
    for (file, input) in [
        (&*file, ""),
        (fragment.trim(), ""),
        (address.trim(), ""),
        ("-", &fragment),
        ("-", &address),
    ] {
        assert_eq!(halfwheel(&["run", file, "--json"], input).out, expected, "{file} {input}");
    }
}

#[test]
fn a_mistake_is_shown_at_its_line_in_the_readers_language() {
    let english = halfwheel(&["run", "-"], "\npubilsh = \"outbox\"");
    let expected = "error: There is no key `pubilsh`. The nearest is `publish`.
 --> <stdin>:2:1
  |
2 | pubilsh = \"outbox\"
  | ^^^^^^^
";
    assert_eq!((english.code, &*english.out, &*english.errors), (2, "", expected));
    for arguments in [&["--lang", "zh", "link", "-"][..], &["run", "-", "--lang=ZH"]] {
        assert!(
            halfwheel(arguments, "pubilsh = 1").errors.starts_with("错误: 没有 `pubilsh` 这个键")
        );
    }
}

#[test]
fn input_that_cannot_be_had_exits_with_2_and_says_why() {
    let fragment = halfwheel(&["link", "-"], SCENARIO).out;
    let cases: [(&str, &[u8], &str); 6] = [
        ("missing.toml", b"", "There is no file `missing.toml`"),
        (".", b"", "Cannot read `.`"),
        (&fragment[..12], b"", "cut short"),
        ("https://example.org/", b"", "holds no scenario"),
        ("-", b"title = \"\xb6\xa9\"", "not UTF-8"),
        ("-", &[b'#'; (1 << 20) + 1], "1 MiB"),
    ];
    for (file, input, expected) in cases {
        let ran = halfwheel(&["run", file], input);
        assert!(ran.code == 2 && ran.errors.contains(expected), "{file}: {}", ran.errors);
    }
}

#[test]
fn a_variant_is_picked_by_name() {
    let text = r#"
        fault = [{ kind = "duplicate", message = "deliver" }]
        variant = [{ name = "plain", stock.dedupe = "none" }, { name = "keyed", stock.dedupe = "unique-key" }]"#;
    let run = |name| halfwheel(&["run", "-", "--variant", name], text);
    assert_eq!([run("plain").code, run("keyed").code, run("other").code], [1, 0, 2]);
    assert!(run("other").errors.contains("plain, keyed"));
}

#[test]
fn every_command_warns_once_of_an_idle_key_and_otherwise_does_the_same() {
    let expected = r#"warning: `timeouts.after` has no effect here. It would apply with `delay` set to a value such as `"wheel"`.
 --> <stdin>:2:1
  |
2 | after = "30s"
  | ^^^^^
"#;
    let commands: [&[&str]; 5] = [
        &["run", "-"],
        &["run", "-", "--json"],
        &["search", "-", "--faults", "0", "--json"],
        &["export", "-", "--to", "mermaid"],
        &["link", "-"],
    ];
    for arguments in commands {
        let warned = halfwheel(arguments, "[timeouts]\nafter = \"30s\"");
        let plain = halfwheel(arguments, "");
        assert_eq!((warned.code, &*warned.errors), (plain.code, expected), "{arguments:?}");
        assert!(warned.out == plain.out || arguments[0] == "link", "{arguments:?}");
    }
    let chinese = halfwheel(&["run", "-", "--lang", "zh"], "kind = 'timers'\n[[order]]").errors;
    assert!(
        chinese
            .starts_with("警告: `[[order]]` 在这个场景里不起作用。生效条件：`kind = \"shop\"`。"),
        "{chinese}"
    );
}

#[test]
fn warnings_are_few_and_cannot_command_the_terminal() {
    let text = "[[action]]\ndo = 'replay'\norder = \"\\u001b[2J\\u202e\"\n".repeat(1_000);
    let errors = halfwheel(&["link", "-"], text).errors;
    assert!(errors.ends_with("warning: 997 more keys have no effect.\n"), "{errors}");
    assert!(errors.lines().count() < 20 && !errors.contains(['\u{1b}', '\u{202e}']), "{errors}");
}

#[test]
fn a_label_in_either_language_leads_to_its_name() {
    for (label, name) in
        [("commit", "`end`, which the figure calls “COMMIT”"), ("半消息", "`half`")]
    {
        let ran =
            halfwheel(&["run", "-"], format!("fault = [{{ kind = 'drop', message = '{label}' }}]"));
        assert!(ran.code == 2 && ran.errors.contains(name), "{}", ran.errors);
    }
}
