//! The parsers of Java and of lessons as a WebAssembly module of their own, so that only a reader
//! with code or a lesson of their own downloads them. A worker instantiates it beside the engine,
//! and `postcard` bytes pass between the two.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

/// A panic would otherwise reach the bug report as only "unreachable".
fn report_panics() {
    #[cfg(target_arch = "wasm32")]
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

/// Takes a lesson's file, and returns what `LessonFile::parse` does.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn lesson(request: &[u8]) -> Vec<u8> {
    report_panics();
    let text = postcard::from_bytes(request).expect("the worker is of the same build");
    postcard::to_allocvec(&halfwheel_prose::LessonFile::parse(text))
        .expect("a lesson has nothing that postcard refuses")
}

/// Takes the source and its `[calls]`, and returns the `Compilation`.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn java(request: &[u8]) -> Vec<u8> {
    report_panics();
    let (source, calls): (&str, Vec<(String, String)>) =
        postcard::from_bytes(request).expect("the worker is of the same build");
    postcard::to_allocvec(&halfwheel_spring::compile(source, &calls))
        .expect("a compilation has nothing that postcard refuses")
}

#[cfg(test)]
mod tests {
    use halfwheel_spring::Compilation;

    #[test]
    fn a_compilation_survives_the_crossing() {
        let source = "void onMessage(Order order) { inventory.reduce(order); }";
        let calls = [("inventory.reduce".to_owned(), "stockMapper.deduct".to_owned())];
        let request = postcard::to_allocvec(&(source, &calls[..])).unwrap();
        let crossed: Compilation = postcard::from_bytes(&super::java(&request)).unwrap();
        assert!(crossed.unit.is_ok());
        let direct = halfwheel_spring::compile(source, &calls);
        assert_eq!(format!("{crossed:?}"), format!("{direct:?}"));
    }
}
