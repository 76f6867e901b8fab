// The reader as a Kafka producer.

import { button, sentence, sheet } from "./support/stage.js";
import { PHONE, expect, expectAccessible, fragmentOf, test } from "./support/test.js";

/** @typedef {import("@playwright/test").Page} Page */

/** @type {(page: Page, name: string | RegExp) => import("@playwright/test").Locator} */
const control = (page, name) => page.locator(".client").getByRole("button", { name, exact: true });

/**
 * One row of the first partition: `log`, or a reader's isolation level.
 * @type {(page: Page, name: string) => import("@playwright/test").Locator}
 */
const row = (page, name) =>
  page
    .locator(".aligned")
    .first()
    .locator("tr", { has: page.locator(`th:text-is("${name}")`) });

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true });

  test("a second instance fences the first, whose record is never read as committed", async ({ page, open }) => {
    await open("#start=kafka-client");
    await expect(row(page, "read_uncommitted").locator(".cell")).toHaveText(["x1"]);
    await expect(row(page, "read_committed")).toContainText("LSO 0");

    for (const name of ["+ Second instance", "init", /^p id=t/, "commit"]) await control(page, name).tap();
    await expect(sentence(page)).toContainText("ProducerFencedException");
    await expect(control(page, /^p id=t/)).toContainText("FATAL_ERROR");

    for (const name of [/^q id=t/, "begin", "send→a", "commit"]) await control(page, name).tap();
    await expect(row(page, "read_committed").locator(".solid")).toHaveText(["q1"]);
    await expect(row(page, "read_uncommitted").locator(".solid")).toHaveText(["x1", "q1"]);
    await expect(row(page, "log").locator(".cell")).toHaveText([/x1/, /✕/, /q1/, /✓/]);
    await expect(row(page, "read_uncommitted")).toBeInViewport({ ratio: 0.9 });
    await expectAccessible(page);
  });
});

test("the keyboard alone commits a record and an offset, and time waits between calls", async ({ page, open }) => {
  await open(`?autoplay=0${fragmentOf('kind = "kafka"')}`);
  await page.getByRole("button", { name: "Call the client", exact: true }).press("Enter");
  for (const name of ["+ Other id", "init", "begin", "send→b"]) await control(page, name).press("Enter");
  await expect(row(page, "read_uncommitted").locator(".solid")).toHaveText(["p1"]);
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();
  await expect(control(page, "send→b")).toBeFocused();

  for (const key of ["Tab", "Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(row(page, "read_committed").locator(".solid")).toHaveText(["p1"], { timeout: 30_000 });
  await expect(button(page, "Play")).toBeVisible({ timeout: 30_000 });
  await button(page.locator(".figure"), /Partition offsets/).press("Enter");
  await expect(sheet(page).locator("tr.solid", { hasText: "gin1" })).toBeVisible();
});

test("a misused call throws, and an undo takes a producer back", async ({ page, open }) => {
  await open("#start=kafka-client");
  for (const name of ["+ Other id", "begin"]) await control(page, name).click();
  await expect(sentence(page)).toContainText("IllegalStateException");
  for (const key of ["Control+z", "Control+z"]) await page.keyboard.press(key);
  await expect(page.locator(".client .producer")).toHaveCount(1);
  await expect(control(page, /^p id=t/)).toHaveAttribute("aria-pressed", "true");
});
