// Frames during motion, work while paused, and what ten minutes of play leave behind.

import { fragmentOf, stopTime } from "../support/app.js";
import { percentile, samples, startBench, wasmBytes } from "../support/bench.js";

const WATCH_MS = samples(30_000);
const REST_MS = samples(5_000);
const SHOP = 'delay = "wheel"\ntimeouts.after = "45s"\nstock.dedupe = "unique-key"\n';
const CROWD = `${SHOP}order = [{ count = 1000, every = "20ms" }]`;

/** Runs in the page, and presses Play whenever the story stops. */
function keepPlaying() {
  setInterval(() => document.querySelector('button[title="Play"]')?.click(), 500);
}

/**
 * Runs in the page. Most of a story's time is spent at rest, so only the frames that changed the figure count. On the
 * empty page all do.
 */
async function frameIntervals(length) {
  const figure = document.querySelector("main .scene");
  let hasChanged = false;
  if (figure)
    new MutationObserver(() => (hasChanged = true)).observe(figure, {
      attributes: true,
      childList: true,
      subtree: true,
    });
  const intervals = [];
  const start = await new Promise(requestAnimationFrame);
  let hadChanged = false;
  for (let last = start; last - start < length;) {
    const now = await new Promise(requestAnimationFrame);
    // A change is painted after its frame's callbacks, which delays the frame that follows.
    if (!figure || hasChanged || hadChanged) intervals.push(now - last);
    hadChanged = hasChanged;
    hasChanged = false;
    last = now;
  }
  return intervals;
}

async function frames({ page, devtools }) {
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.evaluate(keepPlaying);
  const intervals = await page.evaluate(frameIntervals, WATCH_MS);
  const smooth = (100 * intervals.filter((interval) => interval < 25).length) / intervals.length;
  return {
    frames: intervals.length,
    "% under 25 ms": Number(smooth.toFixed(1)),
    "95th percentile, ms": percentile(intervals, 0.95),
  };
}

async function metrics(devtools) {
  await devtools.send("Performance.enable");
  const { metrics } = await devtools.send("Performance.getMetrics");
  return Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
}

async function rest({ page, devtools }) {
  await page.waitForTimeout(1_000);
  const before = await metrics(devtools);
  await page.waitForTimeout(REST_MS);
  const after = await metrics(devtools);
  const spent = (name) => Number((1000 * (after[name] - before[name])).toFixed(1));
  return {
    "script, ms": spent("ScriptDuration"),
    "style, ms": spent("RecalcStyleDuration"),
    "layout, ms": spent("LayoutDuration"),
  };
}

/** The page's clock is run fast, so that ten minutes of timers and frames take a few. */
async function leaks({ page, devtools }) {
  const advance = await stopTime(page);
  await page.evaluate(keepPlaying);
  const heldAfter = async (seconds) => {
    // The worker answers in real time, between these.
    for (let second = 0; second < samples(seconds); second++) await advance(1_000);
    await page.keyboard.press("Home");
    await page.waitForTimeout(500);
    await devtools.send("HeapProfiler.collectGarbage");
    const { Nodes, JSEventListeners, JSHeapUsedSize } = await metrics(devtools);
    return {
      nodes: Nodes,
      listeners: JSEventListeners,
      "JS, KB": JSHeapUsedSize >> 10,
      "page's WASM, KB": (await wasmBytes(page)) >> 10,
      "worker's WASM, KB": (await wasmBytes(page.workers()[0])) >> 10,
    };
  };
  return { "after 2 minutes": await heldAfter(120), "10 minutes later": await heldAfter(600) };
}

const { emptyPage, site, visit, close } = await startBench();
const paused = (text) => `${site}?autoplay=0${fragmentOf(text)}`;
console.log("Frames during motion, with the CPU slowed 4 times");
console.table({
  "empty page": await visit(emptyPage, frames),
  "one order": await visit(paused(SHOP), frames),
  "1,000 orders, following one": await visit(paused(CROWD), frames),
  "1,000 orders, following all": await visit(`${paused(CROWD)}&follow=&step=2000`, frames),
});
console.log(`Work in ${REST_MS} ms while paused`);
console.table({ "empty page": await visit(emptyPage, rest), paused: await visit(`${paused(SHOP)}&step=8`, rest) });
console.log("Ten minutes of play");
console.table(await visit(paused(SHOP), leaks));
await close();
