// The worker's module on a page of its own, for its `report`.
/* global wasm_bindgen, halfwheel_compiler */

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
  // A scenario with Java of its own needs the compiler, which a worker would ask the page for.
  await page.evaluate(
    async (module) => {
      await halfwheel_compiler({ module_or_path: module });
      self.halfwheelCompile = (kind, request) => halfwheel_compiler[kind](request);
    },
    site + builtName("halfwheel_compiler.wasm"),
  );
}
