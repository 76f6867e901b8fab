// From Check my code to the verdict on the solution of each exercise, which is the longest that its search runs.

import { startBench } from "../support/bench.js";
import { panel, pressInTurn, status } from "../support/course.js";
import { ownCode } from "../support/editor.js";
import { button } from "../support/stage.js";

async function check({ page }) {
  await pressInTurn(page, "Hint", "Hint", "Show a solution");
  await status(page).getByText("one solution").waitFor();
  // The solution counts as checked until it is edited.
  await ownCode(page).press("ControlOrMeta+End");
  await page.keyboard.type("// mine");
  await button(panel(page), "Check my code").waitFor();
  const started = performance.now();
  await button(panel(page), "Check my code").click();
  await page.locator(".foot .status.waiting").waitFor();
  await page.locator(".foot .status.holds").waitFor({ timeout: 300_000 });
  return Number(((performance.now() - started) / 1000).toFixed(1));
}

const { site, visit, close } = await startBench();
const addresses = await visit(`${site}#page=lessons`, async ({ page }) => {
  const links = page.locator(".chapter li.of-exercise a");
  await links.first().waitFor();
  return links.evaluateAll((all) => all.map((link) => link.getAttribute("href")));
});
const seconds = {};
for (const address of addresses) seconds[address] = await visit(site + address, check);
console.log("Seconds from Check my code to the verdict on a right answer");
console.table(seconds);
await close();
