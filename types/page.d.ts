/** Defined by the generated bindings of a module. Calling it instantiates the module. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<WebAssembly.Exports>;
  /** The page's module. */
  start(): void;
  /** The worker's module. */
  answer(request: Uint8Array, post: (message: Uint8Array | string) => void): void;
};

/** The same for the compiler's module, which a worker instantiates beside its own. */
declare const halfwheel_compiler: {
  (options: { module_or_path: WebAssembly.Module }): Promise<WebAssembly.Exports>;
  java(request: Uint8Array): Uint8Array;
  lesson(request: Uint8Array): Uint8Array;
};

/** What `public/worker.js` gives the worker's module. There is no result until the compiler has arrived. */
interface Window {
  halfwheelCompile(kind: "java" | "lesson", request: Uint8Array): Uint8Array | undefined;
}

/** What `public/editor/main.js` gives the page's module. */
interface Window {
  halfwheelNewEditor(
    host: HTMLElement,
    language: "java" | "toml",
    isReadOnly: boolean,
    tell: (event: string, value: string | number) => void,
  ): object;
}

/** What `public/boot.js` gives the WebAssembly. */
interface Window {
  halfwheelAsset(path: string): Promise<Uint8Array>;
  /** A new worker with the engine loaded. */
  halfwheelWorker(): Promise<Worker>;
  halfwheelHostedFile(path: string): Promise<Uint8Array>;
  halfwheelFullScreen(isWanted?: boolean): void;
  halfwheelLoadEditor(): Promise<void>;
  halfwheelStandalone(fragment: string): Promise<string>;
  halfwheelFragment: string | undefined;
  halfwheelPanic(message: string, scenario: string): void;
}

/** What `public/floor.js` and, in the one-file build, `public/inflate.js` give `boot.js`. */
interface Window {
  halfwheelUnsupported?: boolean;
  halfwheelInflate(base64: string): Uint8Array<ArrayBuffer>;
}

/** What `public/retry.js` gives `boot.js`. The one-file build has none, nor has a page whose copy arrived bad. */
interface Window {
  halfwheelRetry?: { isOutdated(): Promise<boolean>; leave(error: unknown): Promise<boolean> };
}

/** What `src/browser/files.js` gives it. */
interface Window {
  halfwheelSave(name: string, text: string): void;
  halfwheelSavePng(name: string, svg: string): void;
  halfwheelCanSave(): boolean;
  halfwheelPaint(svg: string, canvas: HTMLCanvasElement): void;
  halfwheelCopy(field: HTMLTextAreaElement): Promise<void>;
}
