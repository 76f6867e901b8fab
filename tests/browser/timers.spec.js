import { PHONE, expect, expectAccessible, test } from "./support/test.js";

/** @typedef {import("@playwright/test").Page} Page */

/** @type {(page: Page, name: string) => Promise<void>} */
const press = (page, name) => page.locator(".timers").getByRole("button", { name, exact: true }).click();

/**
 * What became of a task on each side.
 * @type {(page: Page, id: string) => import("@playwright/test").Locator}
 */
const fates = (page, id) => page.locator(`.bench-tasks [data-id=${id}] td[class]`);

/** @type {(page: Page, side: number, key: string) => import("@playwright/test").Locator} */
const setting = (page, side, key) => page.locator(`[name="wheel.${key}@side${side}"]`);

/** @type {(page: Page, time: string) => Promise<void>} */
async function stepTo(page, time) {
  while ((await page.locator(".bench .clock").innerText()) < time) await press(page, "Next step");
}

test.describe("the workbench, standing still", () => {
  test.use({ contextOptions: { reducedMotion: "reduce" } });

  test("the same task fires differently on each of the four structures", async ({ page, open }) => {
    await open("#page=timers");
    await stepTo(page, "00:08");
    await expect(fates(page, "B")).toHaveText(["500 ms late", "500 ms early"]);
    await setting(page, 0, "type").selectOption("netty");
    await setting(page, 1, "type").selectOption("heap");
    await expect(fates(page, "A")).toHaveText(["1 s late", "on time"]);
    await expectAccessible(page);
  });

  test("a slow task holds up the next, and a cancelled one never fires", async ({ page, open }) => {
    await open("#page=timers");
    await press(page, "Slow A");
    await press(page, "Cancel C");
    await page.getByLabel("Delay").fill("30s");
    await press(page, "Add");
    await stepTo(page, "00:31");
    await expect(fates(page, "B")).toHaveText(["2.5 s late", "2.5 s late"]);
    await expect(fates(page, "C")).toHaveText(["cancelled", "cancelled"]);
    await expect(fates(page, "E")).toHaveText(["800 ms late", "200 ms early"]);
  });

  test("tick and buckets reshape one side, and a bad value is refused with its reason", async ({ page, open }) => {
    await open("#page=timers");
    for (const [key, typed] of Object.entries({ tick: "5s", buckets: "8" })) {
      await setting(page, 0, key).fill(typed);
      await page.keyboard.press("Enter");
    }
    await expect(page.locator(".side-0 .shape")).toContainText("8 buckets of 5 s");
    await setting(page, 1, "buckets").fill("1");
    await page.keyboard.press("Enter");
    await expect(page.locator("main .notice")).toContainText("at least 2 buckets");
    await expect(setting(page, 1, "buckets")).toHaveValue("20");
    await stepTo(page, "00:10");
    await expect(fates(page, "B")).toHaveText(["3.5 s late", "500 ms early"]);
  });

  test("a crowd of tasks is a heat map, and opens in the playground", async ({ page, open }) => {
    await open("#page=timers");
    await press(page, "+2000");
    await expect(page.locator(".side-0 .shape")).toContainText("2004 tasks");
    await expect(page.locator(".side-0 .heat")).toHaveCount(20);
    await page.getByRole("link", { name: "Open in the playground" }).last().click();
    await expect(page.locator(".stage .wheel")).toContainText("Hierarchical wheel");
  });
});

test("on a phone the clock runs, with both wheels and the way to add a task in view", async ({ page, open }) => {
  await page.setViewportSize(PHONE);
  await open("?lang=zh#page=timers");
  await expect(fates(page, "A")).toHaveText(["准时", "准时"]);
  for (const part of [".side-0 .timer", ".side-1 .timer", ".bench-tasks form"]) {
    await expect(page.locator(part)).toBeInViewport({ ratio: 0.99 });
  }
  await expectAccessible(page);
});

test("the race plots each load as it comes in, and stops when asked", async ({ page, open }) => {
  await open("#page=timers&view=race");
  await press(page, "0%");
  await press(page, "Start the race");
  const table = page.locator(".race-table");
  await expect(table).toBeVisible({ timeout: 60_000 });
  await press(page, "Stop");
  await expect(page.locator(".race [role=status]")).toHaveText("Stopped.");

  /** @type {(name: string) => Promise<number[]>} */
  const figures = async (name) =>
    (await table.locator("tr", { hasText: name }).locator("td").allInnerTexts()).map(Number);
  const [wheel, heap] = [await figures("Textbook"), await figures("heap")];
  expect(heap[0]).toBeGreaterThan(2 * wheel[0]);
  expect(Math.min(wheel[1], heap[1])).toBeGreaterThan(0);
  expect([wheel[2] > 0, heap[2]]).toEqual([true, 0]);
  await expect(page.locator(".race .line[d^=M]")).toHaveCount(12);
  await expectAccessible(page);
});
