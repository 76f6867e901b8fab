fn main() {
    let s =
        std::env::args().nth(1).map(|p| std::fs::read_to_string(p).unwrap()).unwrap_or_default();
    let t = std::time::Instant::now();
    let c = halfwheel_spring::compile(&s, &[]);
    println!("{:?} {:?}", t.elapsed(), c.foreign_calls);
    match c.unit {
        Ok(u) => {
            println!(
                "{} fns {} entries {:?}",
                u.program.functions.len(),
                u.entries.len(),
                u.program.host_calls.len()
            )
        }
        Err(e) => {
            for m in e {
                println!("{m:?}")
            }
        }
    }
}
