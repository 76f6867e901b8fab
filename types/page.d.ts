/** Defined by the generated `bindings.js`. Calling it instantiates the module. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<WebAssembly.Exports>;
  start(): void;
};

/** What `public/boot.js` gives the WebAssembly. */
interface Window {
  halfwheelAsset(path: string): Promise<string>;
  halfwheelStandalone(fragment: string): Promise<string>;
  halfwheelFragment: string | undefined;
  halfwheelLinkNow(): void;
  halfwheelPanic(message: string, scenario: string): void;
}

/** What `public/retry.js` gives `boot.js`. The one-file build has none, nor has a page whose copy arrived bad. */
interface Window {
  halfwheelRetry?: { isOutdated(): Promise<boolean>; leave(error: unknown): Promise<boolean> };
}

/** What `src/browser/files.js` gives it. */
interface Window {
  halfwheelSave(name: string, text: string): void;
  halfwheelSavePng(name: string, svg: string, style: string): void;
  halfwheelCopy(field: HTMLTextAreaElement): Promise<void>;
}
