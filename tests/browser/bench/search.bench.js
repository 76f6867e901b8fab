// "Find a failure" on the default one-order shop, from the press to the answer, as a reader would use it.

import { chromium } from "@playwright/test";

import { fragmentOf, ready } from "../support/app.js";
import { launchOptions } from "../support/browser.js";
import { host } from "../support/host.js";

/** Runs in the page. The sheet starts with two faults, so for another number it is told at once. */
async function timeSearch(faults) {
  const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
  let [longestWait, last] = [0, performance.now()];
  const until = async (selector) => {
    while (!find(selector)) {
      await new Promise((resume) => setTimeout(resume));
      [longestWait, last] = [Math.max(longestWait, performance.now() - last), performance.now()];
    }
    return find(selector);
  };
  const start = performance.now();
  find("[data-act=find]").click();
  if (faults !== 2) (await until(`[data-act="search-faults:${faults}"]`)).click();
  await until(`[data-act="search-faults:${faults}"][aria-pressed=true]`);
  await until(".search footer p");
  return {
    covered: find(".search-status small").textContent,
    seconds: Number(((performance.now() - start) / 1000).toFixed(2)),
    "longest wait for the page, ms": Math.round(longestWait),
  };
}

async function measure(browser, site, faults) {
  const page = await browser.newPage();
  await page.goto(`${site}?lang=en&autoplay=0${fragmentOf("format = 1")}`);
  await ready(page);
  const figures = await page.evaluate(timeSearch, faults);
  // WebAssembly's memory never shrinks, so its size now is its peak.
  const bytes = await page.evaluate("wasm_bindgen().then((module) => module.memory.buffer.byteLength)");
  await page.close();
  return { ...figures, "memory, MB": Math.round(bytes / 1e6) };
}

const server = await host();
const browser = await chromium.launch(launchOptions());
console.log("Finding a failure, in a fresh page");
console.table({
  "1 fault": await measure(browser, server.site, 1),
  "2 faults": await measure(browser, server.site, 2),
  "3 faults": await measure(browser, server.site, 3),
});
await browser.close();
server.close();
