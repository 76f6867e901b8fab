//! A slip is named, on its own line.

use halfwheel_java::{Problem, Reason, Stop, syntax};

use crate::run;

/// The statement is on line 4.
fn listener(statement: &str) -> String {
    format!(
        "class A {{\n\tvoid f(Object order) {{\n\t\tint a = 1;\n\t\t{statement}\n\t\tg(a);\n\t}}\n}}\n"
    )
}

fn problem(source: &str) -> Problem {
    syntax::parse(source).err().unwrap_or_else(|| panic!("it parses: {source}"))
}

#[test]
fn a_missing_semicolon_is_on_the_line_that_lacks_it() {
    for statement in [
        "g(1)",
        "int b = 2",
        "int b",
        "a++",
        "return a",
        "String s = order.id()",
        "List<A> b = f()",
    ] {
        assert_eq!(problem(&listener(statement)), Reason::Missing(';').at(4), "{statement}");
    }
    assert_eq!(problem("import a.B\nclass A {}"), Reason::Missing(';').at(1));
    assert_eq!(problem("class A {\nint a = 1\nvoid f() {}\n}"), Reason::Missing(';').at(2));
    assert_eq!(problem("class A {\nprivate B b\nvoid f() {}\n}"), Reason::Missing(';').at(2));
}

#[test]
fn a_slip_inside_a_statement_is_found_where_the_parser_backs_up() {
    let holders = [
        "for (int b : c) {\n#\n}",
        "for (int b = 0; ; ) {\n#\n}",
        "Runnable b = () -> {\n#\n};",
        "f(() -> {\n#\n});",
        "try {} finally {\n#\n}",
        "try {} catch (E e) {\n#\n}",
        "Object b = new B() { void g() {\n#\n} };",
        "switch (a) { case 1:\n#\n}",
        "class B { void g() {\n#\n} }",
    ];
    for holder in holders {
        for slip in ["g(1)", "g(1 +);", "int c = ;"] {
            let source = listener(&holder.replace('#', slip));
            assert_eq!(problem(&source).line, 5, "{source}");
        }
    }
}

#[test]
fn what_is_never_closed_is_named_where_it_opens() {
    for (statement, opener) in
        [("g(1;", "("), ("g(\"a);", "\""), ("g('a);", "'"), ("/* a", "/*"), ("b[0 = 1;", "[")]
    {
        assert_eq!(problem(&listener(statement)), Reason::Unclosed(opener.to_owned()).at(4));
    }
    assert_eq!(problem(&listener("if (a > 0) {")), Reason::Unclosed("{".to_owned()).at(4));
    assert_eq!(problem("class A {\n\tvoid f() {\n\t}\n"), Reason::Unclosed("{".to_owned()).at(1));
    assert_eq!(problem(&listener("g(1));")), Reason::Unopened(')').at(4));
}

#[test]
fn full_width_punctuation_is_named_with_what_it_stands_for() {
    let slips = [
        ("g(1)；", '；', ';'),
        ("g（1);", '（', '('),
        ("g(1， 2);", '，', ','),
        ("g(“a”);", '“', '"'),
        ("g(\"a”);", '”', '"'),
        ("order。id();", '。', '.'),
    ];
    for (statement, found, meant) in slips {
        assert_eq!(problem(&listener(statement)), Reason::FullWidth { found, meant }.at(4));
    }
    assert_eq!(problem(&listener("g(1); #")), Reason::StrayCharacter('#').at(4));
}

#[test]
fn what_a_web_page_adds_is_white_space() {
    let source = "\u{feff}static\u{a0}String run()\u{3000}{\r\n\treturn\u{200b} \"好；\"; // 注释（全角）\r\n}";
    assert_eq!(run(source), Stop::Returned("好；".into()));
}

#[test]
fn lines_are_counted_alike_for_every_line_ending_and_through_comments() {
    let source = format!("\u{feff}package a;\n/* 一\n二 */\n{}", listener("g(1)"));
    for ending in ["\n", "\r\n", "\r"] {
        assert_eq!(problem(&source.replace('\n', ending)), Reason::Missing(';').at(7));
    }
}

#[test]
fn a_method_without_a_return_type_is_no_constructor() {
    assert_eq!(problem("class A {\npublic f() {}\n}"), Reason::NoResultType("f".to_owned()).at(2));
}

#[test]
fn a_literal_that_java_refuses_is_refused() {
    for literal in ["3000000000", "9223372036854775809L", "\"\\q\""] {
        let reason = Reason::BadLiteral(literal.to_owned());
        assert_eq!(problem(&listener(&format!("g({literal});"))), reason.at(4));
    }
}

#[test]
fn the_reader_cannot_name_what_the_libraries_keep_to_themselves() {
    let unsupported = |what: &str| Reason::Unsupported(what.to_owned());
    assert_eq!(problem(&listener("$Host.spawn();")), unsupported("$").at(4));
    assert_eq!(problem("static native void exit();"), unsupported("native").at(1));
}
