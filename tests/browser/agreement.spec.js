// WebAssembly and native code give the same bytes.
/* global wasm_bindgen */

import { loadEngine } from "./support/engine.js";
import { shippedScenarios } from "./support/scenarios.js";
import { expect, halfwheel, native, test } from "./support/test.js";

const RANDOM_SCENARIOS = 500;

const reportOf = (page, text) => page.evaluate((text) => wasm_bindgen.report(text), text);

test.beforeEach(async ({ page, serve }) => {
  const { origin, site } = await serve({ pages: { "/": "<!doctype html>" } });
  await page.goto(origin);
  await loadEngine(page, site);
});

test("every starting point and lesson has the same report in the worker and the command", async ({ page }) => {
  for (const { name, text } of shippedScenarios()) {
    const expected = JSON.stringify(JSON.parse(halfwheel(["run", "-", "--json"], text).stdout));
    expect(await reportOf(page, text), name).toBe(expected);
  }
});

test("random scenarios have the same report in the worker and natively", async ({ page }) => {
  // The native reports come from a debug build, which takes over a minute on a busy machine.
  test.slow();
  const sample = JSON.parse(native("halfwheel-fuzz", ["print", String(RANDOM_SCENARIOS)]).stdout);
  expect(sample).toHaveLength(RANDOM_SCENARIOS);
  for (const { seed, scenario, report } of sample) expect(await reportOf(page, scenario), `seed ${seed}`).toBe(report);
});
