// A cold first load on a slow phone connection, beside an empty page's.

import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { PHONE, fragmentOf } from "../support/app.js";
import { percentile, samples, startBench } from "../support/bench.js";
import { DIST, SUB_PATH, builtFiles } from "../support/host.js";

const RUNS = samples(5);
const SLOW = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };

/** A copy of the site that is served compressed, as real hosts serve it. */
function compressedSite() {
  const folder = mkdtempSync(join(tmpdir(), "halfwheel-"));
  cpSync(DIST, folder, { recursive: true });
  for (const path of builtFiles().map((name) => join(folder, name))) {
    writeFileSync(`${path}.gz`, gzipSync(readFileSync(path), { level: 9 }));
  }
  return folder;
}

async function slowDown({ devtools }) {
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", SLOW);
}

/** Runs in the page. */
function timings() {
  const timeOf = (name) => performance.getEntriesByName(name)[0]?.startTime;
  const files = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
  const kilobytesBy = (time) => {
    const sizes = new Map(
      files.filter((file) => file.responseEnd <= time).map((file) => [file.name, file.encodedBodySize]),
    );
    return time && [...sizes.values()].reduce((sum, size) => sum + size) / 1000;
  };
  const shifts = new PerformanceObserver(() => {});
  shifts.observe({ type: "layout-shift", buffered: true });
  return {
    "first paint, ms": timeOf("first-contentful-paint"),
    "layout shift": shifts.takeRecords().reduce((sum, shift) => sum + shift.value, 0),
    "playing, ms": timeOf("halfwheel:playing"),
    "playing, KB": kilobytesBy(timeOf("halfwheel:playing")),
    "ready, ms": timeOf("halfwheel:ready"),
    "ready, KB": kilobytesBy(timeOf("halfwheel:ready")),
  };
}

async function medians(address) {
  const measure = ({ page }) => page.waitForTimeout(300).then(() => page.evaluate(timings));
  const runs = [];
  while (runs.length < RUNS) runs.push(await bench.visit(address, measure, { viewport: PHONE, prepare: slowDown }));
  const measured = Object.keys(runs[0]).filter((name) => runs[0][name] !== undefined);
  const median = (name) =>
    percentile(
      runs.map((run) => run[name]),
      0.5,
    );
  return Object.fromEntries(measured.map((name) => [name, median(name)]));
}

const folder = compressedSite();
// Each page has a cache of its own, so this only keeps one load from fetching a file twice.
const bench = await startBench({
  folders: { [SUB_PATH]: folder },
  headers: () => ({ "cache-control": "max-age=600" }),
});
console.log(`First load at 1.6 Mbit/s and 150 ms, median of ${RUNS}`);
console.table({
  "empty page": await medians(bench.emptyPage),
  "bare address": await medians(bench.site),
  "bare address, in Chinese": await medians(`${bench.site}?lang=zh`),
  "shared link": await medians(bench.site + fragmentOf('delay = "wheel"')),
  lesson: await medians(`${bench.site}#lesson=clocks`),
});
await bench.close();
rmSync(folder, { recursive: true });
