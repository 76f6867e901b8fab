// What the benchmarks share: a host, a browser, and a fresh page for each measurement.

import { chromium } from "@playwright/test";

import { DESKTOP, ready } from "./app.js";
import { launchOptions } from "./browser.js";
import { host } from "./host.js";

/** `BENCH_BRIEF=1` takes too few samples to go by, and shows that the benchmarks still run. */
export const samples = (count) => (process.env.BENCH_BRIEF ? Math.ceil(count / 10) : count);

/** The value that this share of the values do not exceed. */
export function percentile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  return Number(sorted[Math.ceil(values.length * share) - 1].toPrecision(3));
}

/** @param {import("./host.js").HostOptions} [options] */
export async function startBench(options) {
  const server = await host({ pages: { "/": "<!doctype html><p>Empty" }, ...options });
  const browser = await chromium.launch(launchOptions());

  /** Opens an address in a fresh page, waits until the app is ready, and returns what `measure` finds. */
  async function visit(address, measure, { viewport = DESKTOP, prepare } = {}) {
    const page = await browser.newPage({ viewport, locale: "en-US" });
    page.setDefaultTimeout(300_000);
    const devtools = await page.context().newCDPSession(page);
    await prepare?.({ page, devtools });
    await page.goto(address);
    if (address !== server.origin) await ready(page);
    return measure({ page, devtools }).finally(() => page.close());
  }

  return { emptyPage: server.origin, site: server.site, visit, close: () => browser.close().finally(server.close) };
}

/** The longest task of the page's thread from one mark on, or between two. The browser reports none under 50 ms. */
export function longestTask(page, from, until = "") {
  return page.evaluate(
    (marks) => {
      const [from, until = Infinity] = marks.map((mark) => performance.getEntriesByName(mark)[0]?.startTime);
      const observer = new PerformanceObserver(() => {});
      observer.observe({ type: "longtask", buffered: true });
      const tasks = observer.takeRecords().filter(({ startTime }) => from <= startTime && startTime < until);
      return tasks.length > 0 ? Math.max(...tasks.map((task) => task.duration)) : "under 50";
    },
    [from, until],
  );
}

/** The size of a page's or a worker's WebAssembly memory. It never shrinks, so this is its peak. */
export function wasmBytes(pageOrWorker) {
  return pageOrWorker.evaluate("wasm_bindgen().then((module) => module.memory.buffer.byteLength)");
}
