/** Defined by the generated `bindings.js`. Instantiates the module and runs its start function. */
declare function wasm_bindgen(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

/** What `public/boot.js` gives the WebAssembly. */
interface Window {
  halfwheelAsset(path: string): Promise<string>;
  halfwheelStandalone(fragment: string): Promise<string>;
  halfwheelFragment: string | undefined;
  halfwheelPanic(message: string, scenario: string): void;
}

/** What `src/browser/files.js` gives it. */
interface Window {
  halfwheelSave(name: string, text: string): void;
  halfwheelSavePng(name: string, svg: string, style: string): void;
  halfwheelCopy(field: HTMLTextAreaElement): Promise<void>;
}
