// Plays the opening story in a simulated browser, as a reader would in the first few seconds, and prints which of the
// module's probes were set. Arguments: the site's folder, and the module with probes.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { GlobalRegistrator } from "@happy-dom/global-registrator";

const [site, probed] = process.argv.slice(2);
const read = (name) => readFileSync(join(site, name), "utf8");
const settle = () => new Promise(setImmediate);

GlobalRegistrator.register({ url: "https://halfwheel.invalid/" });
document.body.innerHTML = read("index.html").split(/<\/?body>/)[1];

let [width, now] = [1280, 0];
const waiting = new Map();
const later = (job) => waiting.set(++now, job) && now;
const resizes = [];
Object.defineProperty(HTMLElement.prototype, "clientWidth", { get: () => width });
// A browser tells of the closing later, and this simulation would do so in the middle of our effect.
HTMLDialogElement.prototype.close = function () {
  this.removeAttribute("open");
};
Object.assign(globalThis, {
  Window: { [Symbol.hasInstance]: (value) => value === globalThis },
  ResizeObserver: class {
    constructor(resized) {
      resizes.push(resized);
    }
    observe() {}
  },
  setTimeout: later,
  requestAnimationFrame: later,
  clearTimeout: (id) => waiting.delete(id),
  halfwheelAsset: async (name) => read(name),
  halfwheelFragment: undefined,
  halfwheelLinkNow: () => {},
  halfwheelPanic(message) {
    console.error(message);
    process.exit(1);
  },
});
performance.now = () => now * 100;

const bindings = new Function(`${read("bindings.js")}; return wasm_bindgen`)();
const exported = await bindings({ module_or_path: new WebAssembly.Module(readFileSync(probed)) });
bindings.link_later_code();
bindings.start();
await settle();

async function play() {
  while (waiting.size > 0) {
    const [[id, job]] = waiting;
    waiting.delete(id);
    job();
    await settle();
  }
}

async function send(event, selector) {
  const target = document.querySelector(selector);
  if (!target) throw new Error(`The page has no ${selector} to rehearse with`);
  target.dispatchEvent(event);
  await settle();
}

async function press(...acts) {
  for (const act of acts) await send(new MouseEvent("click", { bubbles: true }), `[data-act^="${act}"]`);
}

await play();
await press("play");
await play();
await press("first", "next", "back", "speed", "theme", "language", "beat");
await send(new PointerEvent("pointerdown", { bubbles: true }), "button.row");
await send(new KeyboardEvent("keydown", { bubbles: true, key: "End" }), "body");
await send(new Event("input", { bubbles: true }), ".scrubber input");
await press("beat:0", "inject:drop");
await play();
await press("undo", "break", "close", "starts", "close", "promises", "close", "column", "close", "place", "pay");
await play();
width = 375;
resizes.forEach((resized) => resized());
dispatchEvent(new Event("halfwheel:visibility"));
await press("first", "play");
await play();
await press("tab:1", "tab:2", "tab:3", "tab:5", "tab:0");

console.log(
  Object.keys(exported)
    .filter((name) => exported[name].value === 1)
    .join("\n"),
);
