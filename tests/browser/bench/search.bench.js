// "Find a failure" on the default one-order shop, from the press to the answer, as a reader would use it.

import { fragmentOf } from "../support/app.js";
import { longestTask, samples, startBench, wasmBytes } from "../support/bench.js";

/** The search's workers end with it, so their memory is read as often as this while it runs. */
const LOOK_EVERY_MS = 250;

async function search({ page }) {
  const started = performance.now();
  await page.getByRole("button", { name: "Find a failure" }).click();
  const answered = page
    .locator(".search footer p")
    .first()
    .waitFor()
    .then(() => performance.now());
  let peak = { workers: 0, bytes: 0 };
  while (!(await Promise.race([answered, page.waitForTimeout(LOOK_EVERY_MS)]))) {
    const sizes = await Promise.all(page.workers().map((worker) => wasmBytes(worker).catch(() => 0)));
    const bytes = sizes.reduce((sum, size) => sum + size, 0);
    if (bytes > peak.bytes) peak = { workers: sizes.length, bytes };
  }
  return {
    covered: await page.locator(".search-status small").textContent(),
    seconds: Number((((await answered) - started) / 1000).toFixed(2)),
    "longest task, ms": await longestTask(page, "halfwheel:playing"),
    workers: peak.workers,
    "their memory, MB": Math.round(peak.bytes / 1e6),
  };
}

const { site, visit, close } = await startBench();
const rows = {};
for (let faults = 1; faults <= Math.max(2, samples(3)); faults++) {
  rows[`${faults} at most`] = await visit(`${site}?autoplay=0${fragmentOf("format = 1")}&find=${faults}`, search);
}
console.log("Finding a failure in a fresh page, by the number of faults");
console.table(rows);
await close();
