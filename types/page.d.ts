/** Defined by the generated `bindings.js`. Instantiates the module and runs its start function. */
declare function wasm_bindgen(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

/** What `public/boot.js` gives the WebAssembly. */
interface Window {
  halfwheelAsset(path: string): Promise<string>;
  halfwheelStandalone(fragment: string): Promise<string>;
  halfwheelFragment: string | undefined;
  halfwheelPanic(message: string, scenario: string): void;
}
