//! Seeded sources: real ones with slips in them, and shapes that are deep, long or circular.

use halfwheel_java::limits;
use halfwheel_spring::built_in;
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{RngCore, SeedableRng};

const PROGRAMS: [&str; 3] = [
    include_str!("../../../../tests/conformance/programs/Language.java"),
    include_str!("../../../../tests/conformance/programs/Library.java"),
    include_str!("../../../../tests/conformance/programs/Idioms.java"),
];

const WORDS: &str = "( ) { } [ ] ; , . :: -> < > >> ? : = ++ - ! @ \" ' \"\"\" /* // \\ \r ； 中 😀 \u{a0} \
    null this super new class enum record interface static final private abstract void int long \
    var yield to case default return break continue throw finally else instanceof extends \
    0 -1 2147483647 0x 1e999 '\\u0000' \"\" true Object String Integer Order Message List Enum Class \
    Exception Thread onMessage toString length values @Transactional @Async @Data @Builder \
    @Guarantee @Scheduled(fixedDelay=1) @Value(\"${a}\") @PostConstruct @Autowired \
    $Native $Shop $Context $Entries $Code $Lambda $Array $receiver $missing $call $new $target";

/// `#` is where the next level goes, and `§` the number of this one.
const EXPRESSIONS: &[&str] = &[
    "(#)",
    "(int) #",
    "(Object) (#)",
    "(a) + #",
    "- #",
    "!#",
    "# + a",
    "a + #",
    "# + \"s\"",
    "a < #",
    "# && p",
    "p ? a : #",
    "p ? # : a",
    "(a = #)",
    "a += #",
    "f(#)",
    "f(#, a)",
    "#.f(a)",
    "#.getX()",
    "#.x",
    "#[0]",
    "cells[#]",
    "#::f",
    "# instanceof Object",
    "other.call§(#)",
    "#.call§()",
    "#.orderId()",
    "new Foo(#)",
    "new int[#]",
    "new Object[] {#}",
    "v§ -> #",
    "(v§) -> #",
    "(int v§) -> #",
    "(@A(#) int v§) -> a",
    "(@A(#) Object) a",
    "(a < #)",
    "List.of(#)",
    "Foo.builder().x(#).build()",
    "new Object() { Object v = #; }",
    "\"s\".equals(#)",
    "new Object() { Object g() { return #; } }",
    "switch (a) { default -> #; }",
    "switch (#) { default -> a; }",
    "switch (a) { case # -> a; default -> a; }",
    "transactionTemplate.execute(v§ -> #)",
    "() -> { Object v§ = #; }",
];

const STATEMENTS: &[&str] = &[
    "{ # }",
    "if (p) #",
    "if (p) a++; else #",
    "if (p) { return; } else #",
    "while (p) #",
    "l§: #",
    "do # while (p);",
    "for (;;) #",
    "for (int v§ = 0; v§ < 9; v§++) #",
    "for (int v§ : cells) #",
    "try { # } finally { a++; }",
    "try { return; } finally { # }",
    "synchronized (this) { # }",
    "try { # } catch (Exception e§) { throw e§; } finally { if (p) return; }",
    "try (var r§ = other.open()) { # }",
    "switch (a) { case 0: # }",
    "switch (a) { default -> { # } }",
    "class L§ { void g() { # } }",
    "final class L§ { L§() { # } }",
    "Runnable r§ = () -> { # };",
    "class L§ { L§() { this(() -> { # }); } }",
    "for (Runnable r§ = () -> { # }; p; ) {}",
    "new Thread() { public void run() { # } }.start();",
    "a = switch (a) { default: # yield 1; };",
    "@A(() -> { # }) int v§;",
    "Object v§ = new Object() { { # } };",
];

const TYPES: &[&str] =
    &["List<#>", "#[]", "Map<a, #>", "List<? extends #>", "a.#", "@A #", "A<#>.B"];

/// Each is repeated. `¶` is the number of the next one, and the last leads back to the first.
const MEMBERS: &[&str] = &[
    "class C§ extends C¶ {}",
    "interface C§ extends C¶, C0 {}",
    "class C§ { class D extends C¶.D {} }",
    "@Service class C§ { @Autowired C¶ next; @Transactional void g() { next.g(); } }",
    "@Service class C§ extends C¶ { @Transactional void g§() {} }",
    "enum C§ { A; static Object o = C¶.A; }",
    "@Data @Builder class C§ { C¶ next; int a; }",
    "record C§(C¶ next) {}",
    "void g§() { g¶(); g¶(); }",
    "static final String S§ = S¶ + S¶;",
    "int v§ = v¶;",
    "void f(C§ v) { f(v); }",
    "@Getter int v§;",
    "@Scheduled(fixedDelay = 1) void g§() { g¶(); other.call§(); }",
    "@Transactional void g§() {}",
    "@RocketMQMessageListener(topic = S§, consumerGroup = \"§\") class C§ { void onMessage(Order o) { f(S¶); } }",
    "@Value(\"${stock.a}\") int v§;",
    "Runnable r§ = this::g;",
    "Object v§ = new E§Exception();",
    "@PostConstruct void g§() { a += unknown§; }",
];

/// Each is repeated in a loop, or written out many times.
const WORK: &[&str] = &[
    "s += s;",
    "list.add(list);",
    "list.addAll(list); list.add(s);",
    "o = new Object[] {o, o};",
    "s = s + list;",
    "o = new int[9000][9000];",
    "o = s.repeat(999999).toUpperCase();",
    "o = s.repeat(400000).indexOf(\"t\");",
    "s = \"中\".repeat(200000); for (;;) s.charAt(9);",
    "s = JSON.toJSONString(list); list.add(s);",
    "o = JSON.parse(\"[\".repeat(9999));",
    "new Thread(() -> onMessage(order)).start();",
    "o = new int[200000];",
    "list.add(new byte[9999]);",
    "stockMapper.deduct(order); list.add(s + a++);",
    "o = (Integer) order;",
    "o = (Enum) order;",
    "o = JSON.parseObject(JSON.toJSONString(order), int[].class);",
    "o = String.format(\"%999999999d\", 1);",
    "o = new String(); o = new Object() {}.getClass();",
    "o = new String() {};",
    "o = new Integer(1) { int x; };",
    "f(o.getX().getY());",
    "Object v§ = () -> v§;",
    "if (\"x\".equals(order.getType§())) return;",
];

const HEAD: &str = "int a; boolean p; int[] cells = {0}; Object o; String s = \"s\"; C0 first;
List<Object> list = new ArrayList<>(); Object f(Object... v) { return v; }\n";

struct Generator(Pcg64);

pub fn of(seed: u64) -> String {
    let mut generator = Generator(Pcg64::seed_from_u64(seed));
    let (source, slips) = match generator.below(10) {
        0..=2 => (generator.built_in(), 1 + generator.below(3)),
        3..=5 => (generator.program(), 1 + generator.below(3)),
        _ => (generator.shape(), generator.below(4) / 3),
    };
    (0..slips).fold(source, |source, _| generator.slip(&source))
}

/// Words, and every other character alone.
fn tokens(source: &str) -> Vec<&str> {
    let pieces = source.split_inclusive(|each: char| !each.is_alphanumeric());
    let parted = pieces.flat_map(|piece| {
        let word = piece.trim_end_matches(|each: char| !each.is_alphanumeric());
        [word, &piece[word.len()..]]
    });
    parted.filter(|token| !token.is_empty()).collect()
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    /// Mostly near a limit.
    fn count(&mut self) -> usize {
        let most = [4, 16, 32, 64, 128, 256, 4_000][self.below(7)];
        most - self.below(most / 2)
    }

    fn built_in(&mut self) -> String {
        (0..=self.below(2))
            .map(|_| built_in::FILES[self.below(built_in::FILES.len())].text())
            .collect()
    }

    /// A few programs with the members between them, called by a listener.
    fn program(&mut self) -> String {
        let source = self.pick(&PROGRAMS);
        let parts: Vec<&str> = source.split_inclusive("\n    }\n").collect();
        let first = 1 + self.below(parts.len() - 5);
        let members = parts[first..first + 3].concat();
        let names =
            members.split("public static void ").skip(1).filter_map(|rest| rest.split_once('('));
        let calls: String = names
            .map(|(name, _)| format!("try {{ {name}(); }} catch (Exception e) {{}}"))
            .collect();
        format!("{}{members}void onMessage(Order order) {{ {calls} }} }}", parts[0])
    }

    fn nested(&mut self, shapes: &[&str], core: &str) -> String {
        let chosen = [self.pick(shapes), self.pick(shapes)];
        let kinds = 1 + self.below(2);
        let (mut before, mut after) = (String::new(), Vec::new());
        for level in 0..self.count() {
            let shape = chosen[level % kinds].replace('§', &level.to_string());
            let (open, close) = shape.split_once('#').expect("a shape has a hole");
            before += open;
            after.push(close.to_owned());
        }
        before + core + &after.into_iter().rev().collect::<String>()
    }

    fn repeated(&mut self, shapes: &[&str]) -> String {
        let shape = self.pick(shapes);
        let count = self.count().min(limits::SOURCE_BYTES * 9 / 10 / (shape.len() + 8));
        let end = count + self.below(2);
        let numbered = |index: usize| {
            shape.replace('§', &index.to_string()).replace('¶', &((index + 1) % end).to_string())
                + "\n"
        };
        (0..count).map(numbered).collect()
    }

    fn shape(&mut self) -> String {
        let core = self.pick(&["a", "a", "order", "other.call()", "a a", "", "9999999999", "1 +"]);
        let (members, body) = match self.below(8) {
            0..=2 => (String::new(), format!("o = {};", self.nested(EXPRESSIONS, core))),
            3..=4 => (String::new(), self.nested(STATEMENTS, &format!("o = {core};"))),
            5 => (self.repeated(MEMBERS), "o = new C0(); g0(); first.g();".to_owned()),
            6 if self.below(2) == 0 => (String::new(), self.nested(TYPES, "a") + " v = null;"),
            6 => (String::new(), self.repeated(WORK)),
            _ => (
                String::new(),
                format!("for (;;) {{ {} {} }}", self.pick(WORK), self.pick(WORK)).replace('§', ""),
            ),
        };
        let class = self.pick(&["", "@Data @Builder class Listener {"]);
        let end = if class.is_empty() { "" } else { "}" };
        format!("{class}{HEAD}{members}void onMessage(Order order) {{\n{body}\n}}{end}")
    }

    /// A name is most often replaced by another, since such a source gets past the parser.
    fn slip(&mut self, source: &str) -> String {
        let mut tokens = tokens(source);
        let is_name = |token: &&str| token.starts_with(char::is_alphanumeric);
        let places: Vec<usize> = (0..tokens.len()).filter(|at| is_name(&tokens[*at])).collect();
        let names: Vec<&str> = tokens.iter().copied().filter(is_name).collect();
        let word = self.pick(&WORDS.split(' ').collect::<Vec<_>>());
        let (at, name) = (self.below(tokens.len()), places[self.below(places.len())]);
        let end = tokens.len().min(at + 1 + self.below(12));
        match self.below(10) {
            0 => _ = tokens.drain(at..end),
            1 => _ = tokens.splice(at..at, tokens[at..end].to_vec()),
            2 => _ = tokens.splice(at..at, [" ", word, " "]),
            3..=5 => tokens[name] = word,
            6..=7 => tokens[name] = self.pick(&names),
            _ => {
                let old = tokens[name];
                let new = if self.below(2) == 0 { word } else { self.pick(&names) };
                tokens.iter_mut().filter(|token| **token == old).for_each(|token| *token = new);
            }
        }
        tokens.concat()
    }
}
