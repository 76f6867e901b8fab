//! Seeded Java programs that `javac` accepts: arithmetic in every type, boxes, strings, and jumps
//! through nested `try` blocks.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{RngCore, SeedableRng};

const PROLOGUE: &str = "byte b = 100; short h = -3000; char c = 'k'; int i = 7; int j = 2147483000;
long l = 5000000000L; float f = 1.5f; double d = -0.25; boolean p = true; String s = \"s\";
Integer boxed = 127; Integer other = 1000; Long big = 128L; int[] cells = {1, 2, 3};
List<Integer> list = new ArrayList<>(); Map<String, Integer> map = new TreeMap<>();";

/// Floating-point values are shown as their bits, since JDKs before 19 print a few with a digit too
/// many.
const EPILOGUE: &str = "System.out.println(b + \" \" + h + \" \" + (int) c + \" \" + i + \" \" + j + \" \" + l);
System.out.println(Float.valueOf(f).hashCode() + \" \" + Double.valueOf(d).hashCode() + \" \" + p + \" \" + s);
System.out.println(boxed + \" \" + other + \" \" + big + \" \" + Arrays.toString(cells) + list + map);";

struct Generator {
    random: Pcg64,
    /// The labels of the loops that are open.
    loops: Vec<String>,
    names: u32,
}

/// The body of a method.
pub fn body(seed: u64) -> String {
    let mut generator =
        Generator { random: Pcg64::seed_from_u64(seed), loops: Vec::new(), names: 0 };
    let guarded = |generator: &mut Generator| {
        let report = "System.out.println(e.getClass().getSimpleName());";
        format!("try {{ {} }} catch (RuntimeException e) {{ {report} }}\n", generator.statement(3))
    };
    let body: String = (0..8).map(|_| guarded(&mut generator)).collect();
    format!("{PROLOGUE}\ntry {{\n{body}{}\n}} finally {{\n{EPILOGUE}\n}}", generator.statement(1))
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    fn pick(&mut self, choices: &str) -> String {
        let choices: Vec<&str> = choices.split(' ').collect();
        choices[self.below(choices.len())].to_owned()
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Leaves out the brackets at times, so that precedence is tested too.
    fn integral(&mut self, depth: u32) -> String {
        let Some(below) = depth.checked_sub(1) else {
            return self.pick(
                "b h c i j l boxed other big 0 1 3 31 33 -7 127 128 65536 'a' 3L 0x7fffffff",
            );
        };
        match self.below(12) {
            0..=2 => format!(
                "{} {} {}",
                self.integral(below),
                self.pick("+ - * / %"),
                self.integral(below)
            ),
            3..=4 => format!(
                "({} {} {})",
                self.integral(below),
                self.pick("& | ^ << >> >>>"),
                self.integral(below)
            ),
            5 => format!("{}({})", self.pick("- ~"), self.integral(below)),
            6 => {
                format!("({}) (0 + {})", self.pick("byte short char int long"), self.number(below))
            }
            7 => format!(
                "({} ? {} : {})",
                self.condition(below),
                self.integral(below),
                self.integral(below)
            ),
            8 => format!("({})", self.pick("i++ --j b++ ++c h-- boxed++ --other cells[1]++ big++")),
            9 => format!("{}[(int) (0 + {}) % 4]", "cells", self.integral(0)),
            10 => self.pick(
                "s.length() list.size() map.get(s) list.get(1) s.hashCode() map.getOrDefault(s,5)",
            ),
            _ => format!(
                "Math.{}({}, {})",
                self.pick("max min"),
                self.integral(below),
                self.integral(below)
            ),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        let Some(below) = depth.checked_sub(1) else {
            return self.pick("f d 0.1 2.5f 1e10 0.0 i l");
        };
        match self.below(4) {
            0 => format!(
                "({} {} {})",
                self.number(below),
                self.pick("+ - * / %"),
                self.number(below)
            ),
            1 => format!(
                "({} ? {} : {})",
                self.condition(below),
                self.number(below),
                self.integral(below)
            ),
            _ => self.integral(depth),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let Some(below) = depth.checked_sub(1) else {
            return self.pick(
                "p !p i>3 boxed==other boxed.equals(other) big.equals(128) s.isEmpty() other==null",
            );
        };
        match self.below(3) {
            0 => format!(
                "({} {} {})",
                self.condition(below),
                self.pick("&& ||"),
                self.condition(below)
            ),
            1 => format!(
                "(({}) {} ({}))",
                self.condition(below),
                self.pick("& | ^ =="),
                self.condition(below)
            ),
            _ => format!(
                "0 + {} {} {}",
                self.number(below),
                self.pick("< <= > >= == !="),
                self.number(below)
            ),
        }
    }

    fn simple_statement(&mut self) -> String {
        match self.below(10) {
            0..=1 => {
                let target = self.pick("b h c i j l cells[i&1]");
                format!(
                    "{target} {}= {};",
                    self.pick("+ - * / % & | ^ << >> >>>"),
                    self.integral(2)
                )
            }
            2 => {
                format!("{} {}= {};", self.pick("f d i c l"), self.pick("+ - * /"), self.number(2))
            }
            3 => format!("p = {};", self.condition(2)),
            4 => format!("s += ({}) % 100 + \"\" + ({});", self.integral(1), self.condition(0)),
            5 => format!(
                "{} = {};",
                self.pick("boxed other"),
                self.pick("boxed other 127 128 i null map.get(s)")
            ),
            6 => format!(
                "list.{}((int) (0 + {}) % 5);",
                self.pick("add add remove"),
                self.integral(1)
            ),
            7 => format!("map.merge(\"k\" + (i & 3), {}, Integer::sum);", self.pick("i j boxed")),
            _ => format!("System.out.println((long) (0 + {}));", self.number(3)),
        }
    }

    fn block(&mut self, depth: u32) -> String {
        let statements: Vec<String> = (0..=self.below(2)).map(|_| self.statement(depth)).collect();
        format!("{{ {} }}", statements.join(" "))
    }

    /// Every jump is conditional, so that no statement is unreachable.
    fn statement(&mut self, depth: u32) -> String {
        let Some(below) = depth.checked_sub(1) else { return self.simple_statement() };
        match self.below(10) {
            0 => format!(
                "if ({}) {} else {}",
                self.condition(1),
                self.block(below),
                self.block(below)
            ),
            1..=2 => {
                let label = self.fresh("loop");
                let counter = self.fresh("n");
                self.loops.push(label.clone());
                let body = self.block(below);
                self.loops.pop();
                format!("{label}: for (int {counter} = 0; {counter} < 3; {counter}++) {body}")
            }
            3..=4 => {
                let caught =
                    self.pick("ArithmeticException NullPointerException IllegalStateException");
                let name = self.fresh("e");
                let body = self.block(below);
                format!(
                    "try {body} catch ({caught} {name}) {} finally {}",
                    self.block(below),
                    self.block(below)
                )
            }
            5 => format!(
                "switch ((int) (0 + {}) & 3) {{ case 0: {} case 1: {} break; default: {} }}",
                self.integral(1),
                self.block(below),
                self.block(below),
                self.block(below)
            ),
            6..=7 if !self.loops.is_empty() => {
                let label = self.pick(&self.loops.join(" "));
                format!("if ({}) {} {label};", self.condition(1), self.pick("break continue"))
            }
            8 => format!("if ({}) throw new IllegalStateException(s);", self.condition(1)),
            _ => self.simple_statement(),
        }
    }
}
