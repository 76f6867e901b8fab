// Stepping, seeking and editing in a long run, the page's longest task on heavy links, and the engine's speed.
/* global wasm_bindgen */

import { execFileSync } from "node:child_process";

import { fragmentOf, halfwheel } from "../support/app.js";
import { longestTask, percentile, samples, startBench } from "../support/bench.js";
import { loadEngine } from "../support/engine.js";

const SHOP = 'delay = "wheel"\ntimeouts.after = "45s"\nstock.dedupe = "unique-key"\n';
/** As many orders as make a little over 100,000 events. */
const LONG_RUN = `${SHOP}order = [{ count = 4450 }]`;
const LARGEST_SHOP = `${SHOP}order = [{ count = 10000 }]`;
const ENDLESS_RETRIES = 'delay = "ttl-dlx"\nfault = [{ kind = "crash", node = "orders-db", at = "1s" }]';

/** Runs in the page. Times each act from its event until the frame that shows the changed figure has been painted. */
async function timeActs({ seeks, edits }) {
  const pause = (length) => new Promise((resume) => setTimeout(resume, length));
  async function timed(act) {
    // The frames around the last step have arrived by then, as they have when a person acts.
    await pause(200);
    const changed = new Promise((resolve) => {
      const observer = new MutationObserver(() => resolve(observer.disconnect()));
      observer.observe(document.querySelector("main .scene"), { attributes: true, childList: true, subtree: true });
    });
    const started = performance.now();
    act();
    await changed;
    await new Promise(requestAnimationFrame);
    await pause(0);
    return performance.now() - started;
  }
  const press = (name) => () =>
    [...document.querySelectorAll("button")].find((button) => button.textContent.trim() === name).click();
  const step = () => document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  const seek = (index) => () => {
    const scrubber = document.querySelector("input[type=range]");
    scrubber.value = String(Math.round(scrubber.max * (((index + 1) * 0.618) % 1)));
    scrubber.dispatchEvent(new Event("input", { bubbles: true }));
  };

  const times = { seek: [], step: [], edit: [] };
  for (let index = 0; index < seeks; index++) {
    times.seek.push(await timed(seek(index)));
    times.step.push(await timed(step));
    await timed(seek(index + 0.01));
  }
  for (let index = 0; index < edits; index++) {
    times.edit.push(await timed(press("Order")));
    await timed(seek(index));
  }
  return times;
}

async function acts({ page }) {
  const times = await page.evaluate(timeActs, { seeks: samples(40), edits: samples(10) });
  const row = (times) => ({ "median, ms": percentile(times, 0.5), "worst, ms": percentile(times, 1) });
  return Object.fromEntries(Object.entries(times).map(([act, times]) => [act, row(times)]));
}

/** Lets the story play for a while, and then goes to its end. */
async function heavyLink({ page }) {
  const readyAt = await page.evaluate(() => performance.getEntriesByName("halfwheel:ready")[0].startTime);
  await page.waitForTimeout(samples(5_000));
  await page.keyboard.press("End");
  await page.waitForFunction(() =>
    [...document.querySelectorAll("input[type=range]")].some(({ value, max }) => value === max),
  );
  await page.waitForTimeout(500);
  return {
    "ready, ms": Math.round(readyAt),
    "longest task while it runs, ms": await longestTask(page, "first-paint", "halfwheel:playing"),
    "longest task once playing, ms": await longestTask(page, "halfwheel:playing"),
  };
}

/** Both read the text, run it and write the JSON report. The command's start-up is measured and taken off. */
async function engine({ page }) {
  execFileSync("cargo", ["build", "--quiet", "--release", "--package", "halfwheel-cli"], { stdio: "inherit" });
  await loadEngine(page, site);
  const tries = samples(9);
  const native = (text) => {
    const started = performance.now();
    halfwheel(["run", "-", "--json"], text, "release");
    return performance.now() - started;
  };
  const best = (text) => Math.min(...Array.from({ length: tries }, () => native(text)));
  const nativeMs = best(LARGEST_SHOP) - best("");
  const wasmMs = await page.evaluate(
    ([text, tries]) => {
      const once = () => {
        const started = performance.now();
        wasm_bindgen.report(text);
        return performance.now() - started;
      };
      return Math.min(...Array.from({ length: tries }, once));
    },
    [LARGEST_SHOP, tries],
  );
  const ratio = Number((wasmMs / nativeMs).toFixed(2));
  return { "10,000 orders": { "native, ms": Math.round(nativeMs), "WASM, ms": Math.round(wasmMs), ratio } };
}

const { emptyPage, site, visit, close } = await startBench();
console.log("A run of 100,000 events, from the input to the painted figure");
console.table(await visit(`${site}?autoplay=0${fragmentOf(LONG_RUN)}&follow=`, acts));
console.log("The page's thread on a heavy link");
console.table({
  "10,000 orders": await visit(site + fragmentOf(LARGEST_SHOP), heavyLink),
  "10,000 orders, following all": await visit(`${site}${fragmentOf(LARGEST_SHOP)}&follow=`, heavyLink),
  "endless retries": await visit(site + fragmentOf(ENDLESS_RETRIES), heavyLink),
});
console.log(`The engine, best of ${samples(9)}`);
console.table(await visit(emptyPage, engine));
await close();
