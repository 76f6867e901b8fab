// The worker's side of the protocol. The build puts the worker module's bindings before this.
//
// The first message is the compiled module, and is answered with `true`. Each later one is an encoded request, and is
// answered with encoded replies. A string says what went wrong, after which the worker is of no more use.
(() => {
  "use strict";

  /** @param {Uint8Array | string | true} message */
  const post = (message) => postMessage(message);

  /** @param {MessageEvent<Uint8Array>} event */
  function answer({ data }) {
    try {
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
