// The page while its worker is late, busy or dead.

import { expectText, scenarioText } from "./support/editor.js";
import { button, position, sentence } from "./support/stage.js";
import { expect, fragmentOf, playing, test } from "./support/test.js";

const GOOD = 'title = "Good"\n';
const HEAVY = 'title = "Heavy"\ndelay = "wheel"\norder = [{ id = "A", count = 10000 }]\n';
const status = (page, words) => page.getByRole("status").filter({ hasText: words });

/**
 * Keeps back whatever the next worker to be asked sends after its first report of progress, so that its work lasts for
 * as long as the test needs.
 */
function stallAfterProgress(page) {
  return page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      Worker.prototype.postMessage = post;
      const receive = this.onmessage;
      this.onmessage = (event) => {
        // The first byte of a reply says its kind, and progress is the first kind.
        if (event.data[0] === 0) this.onmessage = null;
        receive(event);
      };
      post.call(this, request);
    };
  });
}

test("the opening plays before the worker has arrived, and a press waits for it", async ({ page }) => {
  await page.route(/halfwheel_worker.*\.wasm/, () => {});
  await page.goto("./");
  await playing(page);
  await expect(position(page)).toHaveValue("2");
  await button(page, "Next step").click();
  await button(page, "Drop this commit").dblclick();
  await expect(status(page, "Loading the simulator")).toBeVisible();
  expect(await page.evaluate(() => performance.getEntriesByName("halfwheel:ready"))).toEqual([]);

  await page.unroute(/halfwheel_worker.*\.wasm/);
  await expect(button(page, "Inject · 1")).toBeVisible();
  await expect(status(page, "Loading the simulator")).toHaveCount(0);
});

test("a heavy link shows its progress, and Stop keeps both its text and the last story", async ({ page, open }) => {
  await open(`${fragmentOf(GOOD)}&step=2`);
  await stallAfterProgress(page);
  await page.evaluate((fragment) => (location.hash = fragment), fragmentOf(HEAVY));
  await expect(status(page, /Running the scenario… [\d,]+ events/)).toBeVisible();
  await button(page, "Light or dark").click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");

  await button(page, "Stop").click();
  await expect(page.getByRole("alert")).toContainText("You stopped this run");
  await expect(button(page, "Good")).toBeVisible();
  await page.keyboard.press("End");
  await expect(sentence(page)).toContainText("The run ends");
  await button(page, "Edit the text").click();
  await expectText(scenarioText(page), HEAVY);
  await button(page, "Undo").click();
  await expectText(scenarioText(page), GOOD);
});

test("a later link overtakes a heavy one that is still running", async ({ page, open }) => {
  await open(`${fragmentOf(GOOD)}&step=2`);
  await stallAfterProgress(page);
  await page.evaluate((fragment) => (location.hash = fragment), fragmentOf(HEAVY));
  await expect(status(page, /events/)).toBeVisible();
  await page.evaluate(() => (location.hash = "#start=commit-lost&step=3"));
  await expect(sentence(page)).toContainText("is lost");
  await expect(status(page, "Running")).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a panic in the worker is reported with the scenario, and the page lives on", async ({ page, open }) => {
  await open(`${fragmentOf(GOOD)}&step=999`);
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function () {
      Worker.prototype.postMessage = post;
      setTimeout(() => this.dispatchEvent(new MessageEvent("message", { data: "panicked at a test's request" })));
    };
  });
  await button(page, "Order").click();
  await expect(page.getByRole("alert").getByLabel("Details")).toHaveValue(/panicked at[^]*title = "Good"/);
  await button(page, "Close").click();
  await button(page, "Order").click();
  await expect(sentence(page).locator(".chip").first()).toHaveText("B");
});
