use std::fs;
use std::path::Path;

use crate::halfwheel;

const REDIS_FIRST: &str = r#"public void onMessage(Order order) {
    String key = "seen:" + order.getId();
    if (!redisTemplate.opsForValue().setIfAbsent(key, "1", Duration.ofMinutes(5))) {
        return;
    }
    stockMapper.deduct(order.getId());
}
"#;

const UNIQUE_KEY: &str = "@Transactional
public void onMessage(Order order) {
    try {
        consumeRecordMapper.insert(order.getId());
    } catch (DuplicateKeyException e) {
        return;
    }
    stockMapper.deduct(order.getId());
}
";

/// Tests run side by side, so each has file names of its own.
fn saved(name: &str, text: impl AsRef<[u8]>) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, text).unwrap();
    path.to_str().unwrap().into()
}

#[test]
fn a_search_of_a_java_file_names_the_line_and_passes_the_fix() {
    let flawed = halfwheel(&["search", &saved("Listener.java", REDIS_FIRST), "--faults", "1"], "");
    assert!(
        flawed.code == 1 && flawed.out.contains("crashes right after line 3"),
        "{}",
        flawed.out
    );
    let link = flawed.out.split('\'').nth(1).unwrap();
    let replayed = halfwheel(&["run", link], "");
    assert!(replayed.code == 1 && replayed.out.contains("returns at line 4"), "{}", replayed.out);

    let fixed = halfwheel(&["search", &saved("Fixed.java", UNIQUE_KEY), "--faults", "1"], "");
    assert_eq!((fixed.code, &*fixed.errors), (0, ""), "{}", fixed.out);
}

#[test]
fn a_java_file_gives_the_same_run_however_it_was_saved() {
    let scenario = "fault = [{ kind = 'crash', node = 'stock', after = 'line:3', for = '1s' }]";
    let run =
        |name, text: String| halfwheel(&["run", "-", "--code", &saved(name, text)], scenario).out;
    let clean = run("Clean.java", REDIS_FIRST.into());
    assert!(clean.contains("never deducted"), "{clean}");
    assert_eq!(
        run("Windows.java", format!("\u{feff}{}", REDIS_FIRST.replace('\n', "\r\n"))),
        clean
    );
    assert_eq!(run("Tabs.java", REDIS_FIRST.replace("    ", "\t").trim_end().into()), clean);
}

#[test]
fn lines_count_on_through_the_files_and_a_mistake_is_shown_in_its_own() {
    let first = saved("First.java", "class Keys {\n    static final String PREFIX = \"seen:\";\n}");
    let scenario = "fault = [{ kind = 'throw', step = 'line:9' }]";
    let ran = halfwheel(
        &["run", "-", "--code", &first, "--code", &saved("Second.java", REDIS_FIRST)],
        scenario,
    );
    assert_eq!((ran.code, &*ran.errors), (1, ""));

    let wide = saved("Wide.java", REDIS_FIRST.replace("return;", "return；"));
    let ran = halfwheel(&["run", &first, "--code", &wide, "--lang", "zh"], "");
    assert!(
        ran.code == 2 && ran.errors.contains("Wide.java:4") && ran.errors.contains("全角"),
        "{}",
        ran.errors
    );
}

#[test]
fn every_unread_call_is_proposed_at_once() {
    let code = "void onMessage(Order order) {\n inventoryService.reduce(order);\n smsClient.send(order);\n}";
    let file = saved("Unread.java", code);
    let ran = halfwheel(&["run", &file], "");
    assert_eq!(ran.code, 2);
    let lines = ran.errors.lines().map(str::trim).skip_while(|line| *line != "[calls]");
    let calls = lines.collect::<Vec<_>>().join("\n");
    assert_eq!(calls.lines().count(), 3, "{}", ran.errors);
    assert_eq!(halfwheel(&["run", "-", "--code", &file], calls).code, 0);
}

#[test]
fn code_that_a_run_must_stop_is_bad_input() {
    let file = saved("Endless.java", "void onMessage(Order order) {\n    while (true) {}\n}");
    for arguments in [&["run", &file][..], &["run", &file, "--json"], &["search", &file]] {
        let ran = halfwheel(arguments, "");
        assert!(ran.code == 2 && ran.errors.contains("while (true)"), "{}", ran.errors);
    }
    assert_eq!(halfwheel(&["run", &saved("Empty.java", "\n")], "").code, 2);
}
