// The Timers page: its workbench and its race.

import { button, position } from "./support/stage.js";
import { PHONE, expect, expectAccessible, ready, stopTime, test } from "./support/test.js";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("@playwright/test").Locator} Locator */

/** @type {(page: Page, name: string) => Promise<void>} */
const press = (page, name) => button(page.getByRole("main"), name).click();
/** @type {(page: Page, index: number) => Locator} */
const side = (page, index) => page.locator(".bench-side").nth(index);
/** @type {(page: Page, index: number, key: string) => Locator} */
const setting = (page, index, key) => side(page, index).locator(`[name="wheel.${key}"]`);

/**
 * What became of a task on each side.
 * @type {(page: Page, id: string) => Locator}
 */
const fates = (page, id) =>
  page
    .getByRole("row")
    .filter({ has: page.getByText(id, { exact: true }) })
    .locator(".fate");

/** @param {Page} page */
async function step(page) {
  const next = Number(await position(page).inputValue()) + 1;
  await press(page, "Next step");
  await expect(position(page)).toHaveValue(String(next));
}

/** @type {(page: Page, time: string) => Promise<void>} */
async function stepTo(page, time) {
  while ((await page.locator(".clock").innerText()) < time) await step(page);
}

/** @type {(page: Page, delay: string) => Promise<void>} */
async function add(page, delay) {
  await page.getByLabel("Delay").fill(delay);
  await page.keyboard.press("Enter");
}

/** @param {Page} page */
async function goToEnd(page) {
  await position(page).press("End");
  await expect(position(page)).toHaveValue(String(await position(page).getAttribute("max")));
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
    await add(page, "30200ms");
    await expect(fates(page, "E")).toHaveText(["waiting", "waiting"]);
    await goToEnd(page);
    await expect(fates(page, "B")).toHaveText(["2.5 s late", "2.5 s late"]);
    await expect(fates(page, "C")).toHaveText(["cancelled", "cancelled"]);
    await expect(fates(page, "E")).toHaveText(["800 ms late", "200 ms early"]);
  });

  test("a task that is cancelled too late is not called cancelled", async ({ page, open }) => {
    await open("#page=timers");
    await press(page, "Slow A");
    await expect(button(page, "Slow A")).toHaveAttribute("aria-pressed", "true");
    await stepTo(page, "00:04");
    // Kafka's wheel hands B over at 6 s, in a gap between two steps.
    await page.emulateMedia({ reducedMotion: "no-preference" });
    const advance = await stopTime(page);
    await press(page, "Play");
    while ((await page.locator(".clock").innerText()) < "00:06.2") await advance(100);
    await press(page, "Pause");
    await press(page, "Cancel B");
    await expect(fates(page, "B")).toHaveText(["cancelled", "too late to cancel"]);
    await goToEnd(page);
    await expect(fates(page, "B")).toHaveText(["cancelled", "2.5 s late"]);
  });

  test("adding a task leaves the clock where it is", async ({ page, open }) => {
    await open("#page=timers");
    await add(page, "20s");
    await expect(side(page, 0).locator(".sentence")).toContainText("E is 20 ticks away");
    await expect(page.locator(".clock")).toHaveText("00:00.0");
  });

  test("tick and buckets reshape one side, and a bad value is refused with its reason", async ({ page, open }) => {
    await open("#page=timers");
    for (const [key, typed] of Object.entries({ tick: "5s", buckets: "8" })) {
      await setting(page, 0, key).fill(typed);
      await page.keyboard.press("Enter");
    }
    await expect(side(page, 0).locator(".scene")).toContainText("8 buckets of 5 s");

    await setting(page, 1, "buckets").fill("1");
    await page.keyboard.press("Enter");
    await expect(side(page, 1).getByRole("alert")).toContainText("at least 2 buckets");
    await expectAccessible(page);
    await side(page, 1).getByRole("alert").getByRole("button").click();
    await expect(setting(page, 1, "buckets")).toHaveValue("20");

    await add(page, "soon");
    await expect(page.locator(".notice")).toContainText("must be a duration");
    await expect(page.getByLabel("Delay")).toHaveValue("soon");
    await goToEnd(page);
    await expect(fates(page, "B")).toHaveText(["3.5 s late", "500 ms early"]);
  });

  test("a crowd of tasks is a heat map, and opens in the playground", async ({ page, open }) => {
    await open("#page=timers");
    await press(page, "+2000");
    await expect(side(page, 0).locator(".scene")).toContainText("2,004 tasks");
    await expect(side(page, 0).locator(".heat")).toHaveCount(20);
    await side(page, 1).getByRole("link", { name: "Open in the playground" }).click();
    await expect(page.locator(".stage .scene")).toContainText(["DelayQueue"]);
    await expect(page.locator(".stage .scene")).toHaveCount(1);
  });

  test("a reload and a visit to the race keep the tasks, the settings and the form", async ({ page, open }) => {
    await open("#page=timers");
    await setting(page, 0, "type").selectOption("netty");
    await add(page, "9s");
    await expect(fates(page, "E")).toHaveCount(2);
    await press(page, "Show one");
    await expect(fates(page, "E")).toHaveCount(1);
    await press(page, "Show as a row");
    await page.getByRole("link", { name: "Wheel or heap: a benchmark" }).click();
    await page.getByRole("link", { name: "Try them by hand" }).click();
    await expect(fates(page, "E")).toHaveCount(1);

    await page.reload();
    await ready(page);
    await expect(fates(page, "E")).toHaveCount(1);
    await expect(setting(page, 0, "type")).toHaveValue("netty");
    await expect(button(page, "Show as a dial")).toBeVisible();
  });

  test("the keyboard alone steps, cancels, clears and takes that back", async ({ page, open }) => {
    await open("#page=timers");
    await expect(position(page)).toBeVisible();
    await page.keyboard.press("ArrowRight");
    await expect(position(page)).toHaveValue("2");

    await page.getByLabel("Delay").focus();
    for (const name of ["Add", "+2000", "Clear", "Slow D", "Cancel D"]) {
      await page.keyboard.press("Tab");
      await expect(button(page, name)).toBeFocused();
    }
    await page.keyboard.press("Space");
    await expect(fates(page, "D")).toHaveText(["cancelled", "cancelled"]);
    await expect(button(page, "Cancel D")).toBeFocused();

    await button(page, "Clear").press("Enter");
    await expect(page.locator(".fate")).toHaveCount(0);
    await page.keyboard.press("Control+z");
    await expect(fates(page, "D")).toHaveText(["cancelled", "cancelled"]);
  });
});

test("a crowd drains as the clock runs, and a pause shows the instant on the clock", async ({ page, open }) => {
  await open("#page=timers");
  await press(page, "Pause");
  await position(page).press("Home");
  await press(page, "+2000");
  await expect(side(page, 0).locator(".scene")).toContainText("2,004 tasks");
  const advance = await stopTime(page);
  await press(page, "Play");
  const seconds = async () => Number((await page.locator(".clock").innerText()).slice(3));
  while ((await seconds()) < 4.5) await advance(200);
  await press(page, "Pause");
  await advance(2000);

  // The crowd's deadlines are 15 ms apart from 1 s on, and a total is told every 2 s.
  const heldAt = (time) => 2004 - ((time - 1) * 1000) / 15;
  const now = await seconds();
  for (const index of [0, 1]) {
    const total = await side(page, index).locator('[data-key$="note/load"]:not([opacity="0"])').textContent();
    const held = parseInt(total.replace(",", ""));
    expect(held).toBeLessThan(heldAt(now - 3));
    expect(held).toBeGreaterThan(heldAt(now + 1.5));
    expect(await side(page, index).locator('g:not([opacity="0"]) > .heat').count()).toBeGreaterThan(10);
  }
});

test("on a phone the clock runs, with both wheels and the way to add a task in view", async ({ page, open }) => {
  await page.setViewportSize(PHONE);
  await open("?lang=zh#page=timers");
  await expect(page.locator(".figure")).toHaveCount(2);
  for (const part of await page.locator(".figure, .bench-bar form").all()) {
    await expect(part).toBeInViewport({ ratio: 0.99 });
  }
  await button(page, /1×$/).click();
  await button(page, /2×$/).click();
  await expect(fates(page, "A")).toHaveText(["准时", "准时"], { timeout: 20_000 });
  await press(page, "暂停");
  await expectAccessible(page);
});

test("on a phone each task has its rounds and its bucket's number, and the executor can be chosen", async ({
  page,
  open,
}) => {
  await page.setViewportSize(PHONE);
  await open("#page=timers");
  await press(page, "Pause");
  await position(page).fill("4");
  const scene = side(page, 0).locator(".scene");
  await expect(scene.locator(".rounds")).toHaveText(["0", "1", "0", "2"]);
  await expect(scene.locator(".occupied")).toHaveText(["4", "7"]);

  await press(page, "Slow A");
  await setting(page, 0, "executor").selectOption("pool");
  await expect(setting(page, 0, "executor")).toBeVisible();
  await goToEnd(page);
  await expect(fates(page, "B")).toHaveText(["500 ms late", "2.5 s late"]);
  expect(await page.locator(".timers").evaluate((area) => area.scrollWidth - area.clientWidth)).toBe(0);
});

test("the race runs in a worker, plots each load as it comes in, and stops when asked", async ({ page, open }) => {
  await open("#page=timers&view=race");
  await press(page, "0%");
  const [worker] = await Promise.all([page.waitForEvent("worker"), press(page, "Start the benchmark")]);
  const table = page.getByRole("table");
  await expect(table).toBeVisible({ timeout: 60_000 });
  await expect(page.getByRole("progressbar")).not.toHaveJSProperty("value", 0);
  await Promise.all([worker.waitForEvent("close"), press(page, "Stop")]);
  await expect(page.locator(".race").getByRole("status")).toHaveText("Stopped.");

  /** @type {(name: string) => Promise<number[]>} */
  const figures = async (name) =>
    (await table.locator("tr", { hasText: name }).locator("td").allInnerTexts()).map(Number);
  const wheel = await figures("Textbook");
  const heap = await figures("heap");
  expect(heap[0]).toBeGreaterThan(2 * wheel[0]);
  expect(Math.min(wheel[1], heap[1])).toBeGreaterThan(0);
  expect([wheel[2] > 0, heap[2]]).toEqual([true, 0]);
  await expect(page.locator('.race .line:not([points=""])')).toHaveCount(12);
  await expectAccessible(page);
});
