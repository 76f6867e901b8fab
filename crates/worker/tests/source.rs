//! The queries of the Code pane: writing code into a text, and what is shown of it.

use halfwheel_story::examples;
use halfwheel_text::{Lang, Words};
use halfwheel_view::document::{Document, ReadLink, Seek};
use halfwheel_view::edit::{Apply, Edit, FaultKind};
use halfwheel_view::opening::Open;
use halfwheel_view::protocol::Query;
use halfwheel_view::search::PlanSearch;
use halfwheel_view::source::{
    Examples, FIRST_EXAMPLE, Files, LineFaults, Locate, Position, ReadSource, Source, SourceChange,
    WriteSource,
};
use halfwheel_worker::Engine;

const DEDUCTS: &str = "void onMessage(Order order) {\n    stockMapper.deduct(order.getId());\n}\n";
const REDUCES: &str = "@Autowired InventoryService inventory;\n\
    void onMessage(Order order) {\n    inventory.reduce(order);\n}\n";
const SENDS: &str = "void createOrder(Order order) {\n    orderMapper.insert(order);\n    \
    rocketMQTemplate.syncSend(\"ORDER_TOPIC\", order);\n}\n";

fn ask<Q: Query>(query: Q) -> Q::Answer {
    Engine::speaking(Words::built_in(Lang::En)).ask(query).unwrap()
}

fn document(text: &str) -> Document {
    Document { text: text.into(), ..Document::default() }
}

fn changed(text: &str, change: SourceChange) -> String {
    ask(WriteSource { document: document(text), change, has_safe_consumer: false })
}

fn typed(text: &str, code: &str) -> String {
    changed(text, SourceChange::Replace(code.into()))
}

fn source(text: &str) -> Source {
    ask(ReadSource { document: document(text) })
}

#[test]
fn whatever_is_typed_is_read_back_as_it_was() {
    for code in ["", "\n\nx", "'''", "a'", "a''", "\\\"\t\u{1}", "// 中文 🙂\n", "\"\"\"\n[calls]"]
    {
        for text in ["", "# Mine\r\ntitle = 'T'\r\n[stock]\r\ninstances = 2\r\n", "code = 'old'"] {
            assert_eq!(source(&typed(text, code)).code.as_deref(), Some(code), "{text:?}");
        }
    }
}

#[test]
fn the_first_edit_keeps_the_comments_and_the_database() {
    let text = typed("# Mine\ntitle = 'T' # so\n", DEDUCTS);
    assert!(
        text.starts_with("# Mine\ntitle = 'T' # so\ndatabase = \"postgresql\"\ncode"),
        "{text}"
    );
    assert!(typed("database = 'mysql'", DEDUCTS).starts_with("database = 'mysql'"));
    let emptied = typed("code = 'old'", "");
    assert!(!typed(&emptied, DEDUCTS).contains("database"));
}

#[test]
fn a_proposed_reading_comes_and_goes_with_its_call() {
    let text = typed("code = ''\n", REDUCES);
    assert!(
        text.ends_with("\n[calls]\n\"inventory.reduce\" = \"stockMapper.deduct\" # proposed\n"),
        "{text}"
    );
    assert_eq!(source(&text).mistakes, []);
    assert!(source(&text).calls[0].is_proposed);
    let change = SourceChange::Read { call: "inventory.reduce".into(), reading: "remote".into() };
    let chosen = changed(&text, change);
    assert!(!source(&chosen).calls[0].is_proposed);
    assert!(typed(&chosen, DEDUCTS).ends_with("\"inventory.reduce\" = \"remote\"\n"), "{chosen}");
    assert!(typed(&text, "void onMessage(").contains("[calls]"));
    assert_eq!(typed(&text, DEDUCTS), typed("code = ''\n", DEDUCTS));
}

#[test]
fn a_proposed_reading_does_not_hide_a_method_that_is_defined_later() {
    let calls = "void onMessage(Order order) { work(order); }\n";
    let text = typed("code = ''", calls);
    assert_eq!(source(&text).calls.len(), 1);
    let defined = typed(&text, &format!("{calls}void work(Order order) {{}}"));
    assert_eq!(source(&defined).calls, []);
}

#[test]
fn a_chosen_reading_stays_in_every_way_of_writing_the_table() {
    let entry = "\"inventory.reduce\" = 'remote'";
    for calls in
        [format!("[calls]\n{entry}"), format!("calls = {{ {entry} }}"), format!("calls.{entry}")]
    {
        let text =
            typed(&format!("code = ''\n{calls}\n"), &REDUCES.replace("}", "sms.send(order); }"));
        let change = SourceChange::Read { call: "sms.send".into(), reading: "nothing".into() };
        let read = source(&changed(&text, change));
        let readings: Vec<_> = read.calls.iter().map(|call| &*call.reading).collect();
        assert_eq!((readings, read.mistakes), (vec!["remote", "nothing"], vec![]), "{calls}");
    }
}

#[test]
fn a_variant_with_code_of_its_own_is_changed_alone() {
    let text = format!(
        "code = '''\n{DEDUCTS}'''\n[[variant]]\nname = 'a'\n[[variant]]\nname = 'b'\ncode = ''\n"
    );
    let second = Document { variant: 1, ..document(&text) };
    let change = SourceChange::Replace(REDUCES.into());
    let text = ask(WriteSource { document: second, change, has_safe_consumer: true });
    let code = |variant| ask(ReadSource { document: Document { variant, ..document(&text) } }).code;
    assert_eq!([code(0).unwrap(), code(1).unwrap()], [DEDUCTS, REDUCES]);
}

#[test]
fn the_code_page_makes_the_built_in_consumer_safe_without_a_warning() {
    let mut text = String::from("code = ''");
    for (code, has_key) in [(SENDS, true), (DEDUCTS, false), (SENDS, true)] {
        let change = SourceChange::Replace(code.into());
        text = ask(WriteSource { document: document(&text), change, has_safe_consumer: true });
        assert_eq!(text.contains("stock.dedupe = \"unique-key\""), has_key, "{text}");
        let opened = ask(Open { document: document(&text), seek: Seek::Step(0) });
        assert_eq!(opened.outline.warnings, []);
    }
}

#[test]
fn a_fault_on_a_line_moves_with_it_and_is_left_out_of_a_check() {
    let before = document(&typed("", DEDUCTS));
    let offers = ask(LineFaults { document: before.clone(), step: 0, line: 2 });
    let is_crash = |edit: &Edit| matches!(edit, Edit::Inject { kind: FaultKind::Crash, .. });
    let edit = offers.into_iter().map(|offer| offer.edit).find(is_crash).unwrap();
    let crashed = ask(Apply { document: before.clone(), step: 0, at: None, edit }).document;
    let faulted = |text: &str| ask(Files { document: document(text) }).faulted;
    assert_eq!(faulted(&crashed.text), [2]);
    assert_eq!(faulted(&typed(&crashed.text, &format!("// Above\n{DEDUCTS}"))), [3]);
    assert!(!typed(&crashed.text, SENDS).contains("fault"));

    let checked = |document| {
        ask(PlanSearch { document, bounds: String::new(), played: None, is_check: true }).subject
    };
    assert_eq!(checked(crashed), checked(before));
}

#[test]
fn every_built_in_file_of_a_starting_point_can_be_taken_over() {
    let mut seen = Vec::new();
    for start in halfwheel_story::starts::STARTS {
        for file in ask(Files { document: start.document() }).built_in {
            if !seen.contains(&file.name) {
                let text = changed(start.text, SourceChange::TakeOver(file.name.clone()));
                let program = ask(Files { document: document(&text) });
                assert_eq!(program.own, file.text, "{}", start.id);
                assert!(program.built_in.iter().all(|left| left.name != file.name), "{}", start.id);
                seen.push(file.name);
            }
        }
    }
    assert!(seen.len() > 20, "{seen:?}");
}

#[test]
fn the_running_line_has_its_variables() {
    let document = ask(ReadLink { fragment: format!("#start={FIRST_EXAMPLE}") });
    let steps = ask(Open { document: document.clone(), seek: Seek::Step(0) }).outline.steps;
    let own =
        (0..steps).filter_map(|step| match ask(Locate { document: document.clone(), step })? {
            Position::Running { line: line @ ..100, note } => Some((line, note)),
            _ => None,
        });
    let (line, note) = own.max().unwrap();
    assert_eq!(line, 8);
    assert!(note.contains("key = \"seen:A\", first = true"), "{note}");
}

#[test]
fn every_example_opens_without_a_warning_and_is_recognised() {
    let menu = ask(Examples);
    assert_eq!(menu.len(), examples::EXAMPLES.len());
    for example in menu {
        for (start, is_fixed) in example.starts.iter().zip([false, true]) {
            let document = ask(ReadLink { fragment: format!("#start={start}") });
            assert_eq!(source(&document.text).example, Some((example.clone(), is_fixed)));
            let outline = ask(Open { document, seek: Seek::Step(0) }).outline;
            assert_eq!(outline.warnings, [], "{start}");
            assert!(outline.title.starts_with(&example.title));
        }
    }
}
