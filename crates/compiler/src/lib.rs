//! The Java compiler as a WebAssembly module of its own, so that only a reader with code of their
//! own downloads the parser. A worker instantiates it beside the engine, and bytes pass between
//! the two.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

/// Takes the source and its `[calls]`, and returns the `Compilation`, both as `postcard` bytes.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn compile(request: &[u8]) -> Vec<u8> {
    // A panic would otherwise reach the bug report as only "unreachable".
    #[cfg(target_arch = "wasm32")]
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));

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
        let crossed: Compilation = postcard::from_bytes(&super::compile(&request)).unwrap();
        assert!(crossed.unit.is_ok());
        let direct = halfwheel_spring::compile(source, &calls);
        assert_eq!(format!("{crossed:?}"), format!("{direct:?}"));
    }
}
