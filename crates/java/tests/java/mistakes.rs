//! What parses and cannot run.

use halfwheel_java::{Reason, Stop};

use crate::run;

#[test]
fn each_mistake_is_named_on_its_line() {
    let name = str::to_owned;
    let mistakes = [
        ("return missing;", Reason::UnknownName(name("missing"))),
        ("return \"a\".launch();", Reason::UnknownCall(name("launch"))),
        (
            "return new Object() {}.toString() + new Missing();",
            Reason::UnknownName(name("Missing")),
        ),
        ("return new StringBuilder(1, 2, 3);", Reason::WrongArguments(name("StringBuilder"))),
        ("break; return 1;", Reason::NothingToLeave),
        ("if (1) return 1; return 2;", Reason::WrongType(name("int"))),
        ("return \"a\".split(\"[a-z]\");", Reason::Unsupported(name("Pattern.compile(\"[a-z]\")"))),
        ("if (\"a\".isEmpty()) return 1;", Reason::MissingReturn(name("run"))),
    ];
    for (body, reason) in mistakes {
        assert_eq!(run(&format!("static Object run() {{\n{body} }}")), Stop::Refused(reason.at(2)));
    }
    let twice = run("static void run() {}\nclass A {}\nclass A {}");
    assert_eq!(twice, Stop::Refused(Reason::Duplicate(name("A")).at(3)));
}

#[test]
fn code_that_nothing_reaches_need_not_compile() {
    assert_eq!(
        run("static int run() { return 1; } void main() { a.b(c); }"),
        Stop::Returned(1.into())
    );
}
