// Unpacks a file of the one-file build, into which the build bundles this module.
import { gunzipSync } from "fflate";

window.halfwheelInflate = (base64) => {
  const packed = atob(base64);
  // `Uint8Array.from` would call a function for each of a million bytes.
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < packed.length; index++) bytes[index] = packed.charCodeAt(index);
  return /** @type {Uint8Array<ArrayBuffer>} */ (gunzipSync(bytes));
};
