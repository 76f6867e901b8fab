use halfwheel_java::compiler::*;
use halfwheel_java::*;
struct H<'a>(&'a Program, String);
impl Host for H<'_> {
    fn call(&mut self, m: u32, a: &[Value]) -> Option<Reply> {
        Some(Reply::Value(match &*self.0.host_calls[m as usize] {
            "$Host.print" => {
                self.1 += a[0].as_str().unwrap();
                Value::Null
            }
            "$Host.numberFor" => Value::Null,
            _ => 1i64.into(),
        }))
    }
}
fn main() {
    let path = std::env::args().nth(1).unwrap();
    let whole = std::fs::read_to_string(&path).unwrap();
    let class = std::path::Path::new(&path).file_stem().unwrap().to_str().unwrap();
    let library = standard_library();
    let mut names: Vec<_> = whole
        .split("public static void ")
        .skip(1)
        .map(|r| (r.split('(').next().unwrap(), r))
        .collect();
    names.sort();
    for (name, rest) in names {
        let source = if class == "Generated" {
            format!(
                "class Generated {{ static void {rest} {}",
                if name == "seed239" { "" } else { "}" }
            )
        } else {
            whole.clone()
        };
        println!("== {name}");
        let own = match syntax::parse(&source) {
            Ok(own) => own,
            Err(p) => {
                println!("{p:?}");
                continue;
            }
        };
        let sources = Sources {
            library: library.clone(),
            own,
            roots: vec![(class.into(), name.into())],
            thrown: &[],
        };
        let program = match compile(sources, &mut Closed) {
            Ok(p) => p,
            Err(p) => {
                println!("{p:?}");
                continue;
            }
        };
        let mut host = H(&program, String::new());
        let stop = Thread::new(&program, program.find(class, name).unwrap()).resume(
            &program,
            &mut Memory::new(&program),
            &mut host,
            None,
        );
        print!("{}", host.1);
        match stop {
            Stop::Returned(_) => {}
            Stop::Threw { class, .. } => println!("threw {class}"),
            o => println!("{o:?}"),
        }
    }
}
