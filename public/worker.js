// The worker's side of the protocol. The build puts the bindings of the engine and of the compiler before this.
//
// The first message is the engine's compiled module, and is answered with `true`. Each later one is an encoded request,
// and is answered with encoded replies. A string says what went wrong, after which the worker is of no more use.
//
// In the middle of a request the worker may send `false`, which is answered with the compiler's module, or with `null`.
(() => {
  "use strict";

  /** @param {Uint8Array | string | boolean} message */
  const post = (message) => postMessage(message);

  let hasCompiler = false;
  /** Whether the request in hand has asked for the compiler in vain. */
  let lacksCompiler = false;

  self.halfwheelCompile = (kind, request) => {
    lacksCompiler = !hasCompiler;
    return hasCompiler ? halfwheel_compiler[kind](request) : undefined;
  };

  async function loadCompiler() {
    /** @type {WebAssembly.Module | null} */
    const module = await new Promise((resolve) => {
      onmessage = ({ data }) => resolve(data);
      post(false);
    });
    onmessage = answer;
    if (module) await halfwheel_compiler({ module_or_path: module });
    hasCompiler = Boolean(module);
  }

  /**
   * The engine cannot wait for a download, so a request that lacked the compiler is answered a second time. If the
   * download has failed, that answer is a refusal that says so.
   * @param {MessageEvent<Uint8Array>} event
   */
  async function answer({ data }) {
    try {
      lacksCompiler = false;
      wasm_bindgen.answer(data, (reply) => (!lacksCompiler || typeof reply === "string") && post(reply));
      if (!lacksCompiler) return;
      await loadCompiler();
      wasm_bindgen.answer(data, post);
    } catch (error) {
      // A panic has posted its own message by now, but running out of memory or stack has not.
      post(String(error));
    }
  }

  onmessageerror = () => post("a message could not be read");
  onmessage = async ({ data }) => {
    try {
      await wasm_bindgen({ module_or_path: data });
      onmessage = answer;
      post(true);
    } catch (error) {
      post(String(error));
    }
  };
})();
