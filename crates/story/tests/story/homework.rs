//! An answer is graded by the task's rules, whatever the answer says.

use halfwheel_shop::homework::Task;
use halfwheel_shop::{language, link};
use halfwheel_story::homework::{Grader, find_answers, handout, write_grades};
use halfwheel_text::{Lang, Words};
use halfwheel_view::homework::{Answer, Grade, GradeFormat, Verdict, Work};

const FIX: &str = "publish = 'write-then-send'\nstock.dedupe = 'unique-key'\nhomework = { do = 'fix', settings = ['publish'] }";
const BREAK: &str = "publish = 'write-then-send'
homework = { do = 'break', guarantees = ['no-loss'] }
fault = [{ kind = 'crash', node = 'orders', after = 'local-commit' }] # the answer";
const CODE: &str = "homework.do = 'code'\ncode = 'void onMessage(Order order) {}'";
const PRODUCER: &str =
    "homework.do = 'code'\nstock.dedupe = 'unique-key'\ncode = 'void createOrder(Order order) {}'";
const IDEMPOTENT: &str = "@Transactional public void onMessage(Order order) {
    try { stockLogMapper.insert(order.getId()); } catch (DuplicateKeyException seen) { return; }
    stockMapper.deduct(order.getId());
}";
const NAIVE: &str = "void onMessage(Order order) { stockMapper.deduct(order.getId()); }";

fn task(text: &str) -> Task {
    Task::read(&language::read(text).unwrap()).unwrap()
}

fn grade(of: &str, work: Work) -> Grade {
    let answer = Answer { source: String::new(), student: String::new(), work };
    Grader::new(task(of)).grade(&answer, &Words::built_in(Lang::En), &|_| {})
}

#[track_caller]
fn check(task: &str, answer: &str, verdict: Verdict, reason: &str) {
    let grade = grade(task, Work::Scenario(answer.into()));
    let said = grade.reason.plain();
    assert!(grade.verdict == verdict && said.contains(reason), "{:?}: {said}", grade.verdict);
}

fn code(java: &str) -> String {
    format!("code = '''\n{java}\n'''\n")
}

#[test]
fn any_sound_design_passes_a_fix() {
    check(FIX, "publish = 'half-message'", Verdict::Pass, "holds");
    check(FIX, "publish = 'outbox'", Verdict::Pass, "holds");
    check(FIX, "publish = 'send-then-write'", Verdict::Fail, "phantom message");
}

#[test]
fn an_answer_cannot_narrow_the_search_or_drop_a_guarantee() {
    for rules in [
        "search.kinds = ['clock']",
        "search.durations = ['1ms']",
        "search.events = 1",
        "until = '1ms'",
        "homework.guarantees = ['no-ghost']",
    ] {
        check(FIX, &format!("publish = 'write-then-send'\n{rules}"), Verdict::Fail, "1 fault");
    }
    check(FIX, "publish = 'none'", Verdict::Fail, "does not offer");
    check(FIX, "publish = 'outbox'\nstock.units = 7", Verdict::NotAllowed, "stock.units");
}

#[test]
fn a_break_is_handed_out_without_its_answer_and_keeps_to_its_bounds() {
    let text = handout(&task(BREAK)).text;
    assert!(!text.contains("crash") && !text.contains("answer"), "{text}");
    let crash = "{ kind = 'crash', node = 'orders', after = 'local-commit', for = '5s' }";
    check(BREAK, &format!("fault = [{crash}]"), Verdict::Pass, "break");
    check(BREAK, "", Verdict::Fail, "still holds");
    check(BREAK, &format!("fault = [{crash}, {crash}]"), Verdict::NotAllowed, "more faults");
    let long = "fault = [{ kind = 'crash', node = 'broker', at = '0s', for = '1h' }]";
    check(BREAK, long, Verdict::NotAllowed, "longer");
    check(BREAK, "publish = 'send-then-write'", Verdict::NotAllowed, "publish");
}

#[test]
fn code_passes_only_by_doing_the_work() {
    check(CODE, &code(IDEMPOTENT), Verdict::Pass, "holds");
    check(CODE, &code(NAIVE), Verdict::Fail, "1 fault");
    check(CODE, "", Verdict::NotAllowed, "onMessage");
    check(
        CODE,
        &code("void onMessage(Order order) { throw new RuntimeException(); }"),
        Verdict::Fail,
        "no fault",
    );
    check(CODE, &code("void onMessage(Order order) { int x = }"), Verdict::Fail, "Line 1");
    check(
        CODE,
        &(code(NAIVE) + "stock.dedupe = 'unique-key'"),
        Verdict::NotAllowed,
        "stock.dedupe",
    );
    let disguised = code("void onMessage(Order order) { mine.go(order); }")
        + "calls = { 'mine.go' = 'stockMapper.deduct' }";
    check(CODE, &disguised, Verdict::NotAllowed, "[calls]");
    check(PRODUCER, &code("void createOrder(Order order) {}"), Verdict::Fail, "never stored");
    assert_eq!(grade(CODE, Work::Java(IDEMPOTENT.into())).verdict, Verdict::Pass);
}

#[test]
fn a_class_list_is_read_as_spreadsheets_and_chats_write_it() {
    let link = format!("https://example.org/{}", link::encode("publish = 'outbox'"));
    let list = format!(
        "\u{feff}姓名,链接\r\n张三,{link}\r\n\r\n\"Li, Lei\";\"{link}\"\r\n王五：{link}。\r\n{link}&name=Zhao\r{link},Qian\r\n缺交\r\n"
    );
    let words = Words::built_in(Lang::En);
    let grader = Grader::new(task(FIX));
    let answers = find_answers(Some("class.csv"), list.as_bytes(), &words);
    let grades: Vec<_> =
        answers.iter().map(|answer| grader.grade(answer, &words, &|_| {})).collect();
    let rows: Vec<_> = grades.iter().map(|grade| (&*grade.student, grade.verdict.name())).collect();
    assert_eq!(
        rows,
        [
            ("张三", "pass"),
            ("Li Lei", "pass"),
            ("王五", "pass"),
            ("Zhao", "pass"),
            ("Qian", "pass"),
            ("缺交", "unreadable")
        ]
    );
}

#[test]
fn a_students_text_is_no_formula_in_a_spreadsheet() {
    let student = "=cmd|x;@SUM(1)\n\u{1b}[2J".into();
    let grades = [Grade { student, ..grade(FIX, Work::Scenario("(".into())) }];
    let csv = write_grades(&grades, GradeFormat::Csv);
    assert!(csv.lines().nth(1).unwrap().starts_with("'=cmd|x;'@SUM(1)  [2J,unreadable,"), "{csv}");
}
