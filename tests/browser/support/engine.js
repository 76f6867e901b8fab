// The worker's module on a page of its own, for its `report`.
/* global wasm_bindgen */

import { builtName } from "./host.js";

/**
 * Loads the module into an empty page of the site's origin. The page then has `wasm_bindgen.report`.
 * @param {import("@playwright/test").Page} page
 * @param {string} site
 */
export async function loadEngine(page, site) {
  await page.addScriptTag({ url: site + builtName("worker.js") });
  const module = site + builtName("halfwheel_worker.wasm");
  await page.evaluate(async (module) => void (await wasm_bindgen({ module_or_path: module })), module);
}
