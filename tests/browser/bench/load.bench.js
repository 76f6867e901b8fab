// A cold first load on a slow phone connection, beside an empty page's.

import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { chromium } from "@playwright/test";

import { PHONE, fragmentOf, ready } from "../support/app.js";
import { launchOptions } from "../support/browser.js";
import { DIST, SUB_PATH, host } from "../support/host.js";

const RUNS = 5;
const SLOW = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };

/** A copy of the site that is served compressed, as real hosts serve it. */
function compressedSite() {
  const folder = mkdtempSync(join(tmpdir(), "halfwheel-"));
  cpSync(DIST, folder, { recursive: true });
  for (const path of readdirSync(folder, { recursive: true }).map((name) => join(folder, name))) {
    if (statSync(path).isFile()) writeFileSync(`${path}.gz`, gzipSync(readFileSync(path), { level: 9 }));
  }
  return folder;
}

async function load(browser, address, isApp) {
  const page = await browser.newPage({ viewport: PHONE });
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", SLOW);
  await page.goto(address);
  if (isApp) await ready(page);
  await page.waitForTimeout(300);
  const figures = await page.evaluate(() => {
    const [painted, working] = ["first-contentful-paint", "halfwheel:ready"].map(
      (name) => performance.getEntriesByName(name)[0]?.startTime,
    );
    const files = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
    const early = files.filter((file) => file.startTime <= (working ?? Infinity));
    const shifts = new PerformanceObserver(() => {});
    shifts.observe({ type: "layout-shift", buffered: true });
    return {
      "first paint, ms": painted,
      "controls work, ms": working,
      "KB by then": early.reduce((sum, file) => sum + file.encodedBodySize, 0) / 1000,
      "layout shift": shifts.takeRecords().reduce((sum, shift) => sum + shift.value, 0),
    };
  });
  await page.close();
  return figures;
}

async function medians(measure) {
  const runs = [];
  while (runs.length < RUNS) runs.push(await measure());
  const median = (name) => runs.map((run) => run[name]).sort((a, b) => a - b)[RUNS >> 1];
  const measured = Object.keys(runs[0]).filter((name) => median(name) !== undefined);
  return Object.fromEntries(measured.map((name) => [name, Number(median(name).toPrecision(3))]));
}

const folder = compressedSite();
const server = await host({ folders: { [SUB_PATH]: folder }, pages: { "/": "<!doctype html><p>Empty" } });
const browser = await chromium.launch(launchOptions());
console.log(`First load at 1.6 Mbit/s and 150 ms, median of ${RUNS}`);
console.table({
  "empty page": await medians(() => load(browser, server.origin, false)),
  "bare address": await medians(() => load(browser, server.site, true)),
  "shared link": await medians(() => load(browser, server.site + fragmentOf('delay = "wheel"'), true)),
});
await browser.close();
server.close();
rmSync(folder, { recursive: true });
