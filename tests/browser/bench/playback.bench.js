// Frames while playing, seeking and editing in a long run, what ten minutes of play leave behind, and the engine's speed.
/* global wasm_bindgen */

import { execFileSync } from "node:child_process";

import { chromium } from "@playwright/test";

import { DESKTOP, fragmentOf, halfwheel, ready } from "../support/app.js";
import { launchOptions } from "../support/browser.js";
import { host } from "../support/host.js";

const WATCH_MS = 20_000;
const SHOP = 'delay = "wheel"\ntimeouts.after = "45s"\nstock.dedupe = "unique-key"\n';
/** As many orders as make a little over 100,000 events. */
const LONG_RUN = `${SHOP}order = [{ count = 4450 }]`;

const server = await host({ pages: { "/": "<!doctype html><p>Idle" } });
const browser = await chromium.launch(launchOptions());
const share = (values, part) =>
  Number(values.toSorted((a, b) => a - b)[Math.ceil(values.length * part) - 1].toFixed(1));

async function visit(address, measure) {
  const page = await browser.newPage({ viewport: DESKTOP });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  await page.goto(address);
  if (address !== server.origin) await ready(page);
  const metrics = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
  };
  const figures = await measure({ page, devtools, metrics });
  await page.close();
  return figures;
}

/** Presses Play again whenever the story ends. */
function keepPlaying() {
  setInterval(() => document.querySelector('[data-act="play"][title="Play"]')?.click(), 500);
}

async function frames({ page, devtools }) {
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.evaluate(keepPlaying);
  const intervals = await page.evaluate(async (length) => {
    const times = [await new Promise(requestAnimationFrame)];
    while (times.at(-1) - times[0] < length) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, index) => time - times[index]);
  }, WATCH_MS);
  const smooth = (100 * intervals.filter((interval) => interval < 25).length) / intervals.length;
  return { "95th percentile, ms": share(intervals, 0.95), "% under 25 ms": Number(smooth.toFixed(1)) };
}

async function rest({ page, metrics }) {
  await page.waitForTimeout(1_000);
  const before = await metrics();
  await page.waitForTimeout(5_000);
  const after = await metrics();
  const spent = (name) => Number((1000 * (after[name] - before[name])).toFixed(1));
  return { "script, ms in 5 s": spent("ScriptDuration"), "layout, ms in 5 s": spent("LayoutDuration") };
}

/** From the event until the DOM has changed and been laid out. */
async function seekAndEdit({ page }) {
  const [seeks, edits] = await page.evaluate(async () => {
    const timed = async (act) => {
      await new Promise(requestAnimationFrame);
      const started = performance.now();
      act();
      for (let turn = 0; turn < 20; turn++) await null;
      void document.body.offsetHeight;
      return performance.now() - started;
    };
    const press = (act) => document.querySelector(`[data-act="${act}"]`).click();
    const seek = (part) => {
      const scrubber = document.querySelector(".scrubber input");
      scrubber.value = String(Math.round(scrubber.max * part));
      scrubber.dispatchEvent(new Event("input", { bubbles: true }));
    };
    await timed(() => press("follow-which"));
    await timed(() => press("follow"));
    const [seeks, edits] = [[], []];
    for (let index = 0; index < 40; index++) seeks.push(await timed(() => seek((index * 0.618) % 1)));
    for (let index = 0; index < 10; index++) {
      await timed(() => seek((index * 0.618) % 1));
      edits.push(await timed(() => press("place")));
    }
    return [seeks, edits];
  });
  const row = (times) => ({ "median, ms": share(times, 0.5), "worst, ms": share(times, 1) });
  return { seek: row(seeks), edit: row(edits) };
}

/** The page's clock is run fast, so that ten minutes of timers and frames take about one. */
async function leaks({ page, devtools, metrics }) {
  await page.clock.install();
  await page.reload();
  await page.locator("html:not([data-loading]) .controls").waitFor();
  await page.evaluate(keepPlaying);
  const held = async (time) => {
    await page.clock.runFor(time);
    await page.evaluate(() => document.querySelector('[data-act="first"]').click());
    await devtools.send("HeapProfiler.collectGarbage");
    const { Nodes, JSEventListeners, JSHeapUsedSize } = await metrics();
    const wasm = await page.evaluate(async () => (await wasm_bindgen()).memory.buffer.byteLength);
    return { nodes: Nodes, listeners: JSEventListeners, "JS, KB": JSHeapUsedSize >> 10, "WASM, KB": wasm >> 10 };
  };
  return { "after 2 minutes": await held("02:00"), "10 minutes later": await held("10:00") };
}

/** Both read the text, run it and write the JSON report. The command's start-up is measured and taken off. */
async function engine({ page }) {
  execFileSync("cargo", ["build", "--quiet", "--release", "--package", "halfwheel-cli"], { stdio: "inherit" });
  const text = `${SHOP}order = [{ count = 10000 }]`;
  const native = (text) => {
    const started = performance.now();
    halfwheel(["run", "-", "--json"], text, "release");
    return performance.now() - started;
  };
  const best = (measure) => Math.min(...Array.from({ length: 9 }, measure));
  const nativeMs = best(() => native(text)) - best(() => native(""));
  const wasmMs = await page.evaluate((text) => {
    const once = () => {
      const started = performance.now();
      wasm_bindgen.report(text);
      return performance.now() - started;
    };
    return Math.min(...Array.from({ length: 9 }, once));
  }, text);
  const [ratio, ...times] = [wasmMs / nativeMs, nativeMs, wasmMs].map((figure) => Number(figure.toPrecision(3)));
  return { "10,000 orders": { "native, ms": times[0], "WASM, ms": times[1], ratio } };
}

const paused = (text) => `${server.site}?autoplay=0${fragmentOf(text)}`;
console.log("Frame intervals with the CPU slowed 4 times");
console.table({
  "idle page": await visit(server.origin, frames),
  "one order": await visit(paused(SHOP), frames),
  "1,000 orders": await visit(paused(`${SHOP}order = [{ count = 1000, every = "20ms" }]`), frames),
});
console.log("Work while paused");
console.table({ "idle page": await visit(server.origin, rest), paused: await visit(paused(SHOP), rest) });
console.log("A run of 100,000 events");
console.table(await visit(paused(LONG_RUN), seekAndEdit));
console.log("Ten minutes of play");
console.table(await visit(paused(SHOP), leaks));
console.log("The engine, best of 9");
console.table(await visit(paused(""), engine));
await browser.close();
server.close();
