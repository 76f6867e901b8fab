// Where shapes are in the middle of a movement, with the page's clock in the test's hands.

import { expect, stopTime, test } from "./support/test.js";

/**
 * The centre of the visible chip or dot whose key starts like this, or null.
 * @param {import("@playwright/test").Page} page
 */
function place(page, key) {
  return page.evaluate((key) => {
    const shapes = [...document.querySelectorAll(`.scene > :is(.item, .probe)[data-key^="${key}"]`)];
    const shown = shapes.find((shape) => Number(getComputedStyle(shape).opacity) > 0.4);
    return shown ? { x: Math.round(shown.getCTM().e), y: Math.round(shown.getCTM().f) } : null;
  }, key);
}

/** Presses a key, and gives each different place at which a shape is seen while the movement plays. */
async function wayOf(page, advance, key, press) {
  const way = [];
  await page.keyboard.press(press);
  for (let time = 0; time < 3200; time += 80) {
    const at = await place(page, key);
    if (at && JSON.stringify(at) !== JSON.stringify(way.at(-1))) way.push(at);
    await advance(80);
  }
  return way;
}

const isSorted = (numbers) => numbers.every((number, index) => index === 0 || numbers[index - 1] <= number);

test("a commit copies the half into the real topic, and stepping back takes it back", async ({ page, open }) => {
  await open("#start=one-order&step=2");
  const advance = await stopTime(page);
  const half = await place(page, "broker/half-topic");
  expect(await place(page, "broker/topic")).toBeNull();

  const there = await wayOf(page, advance, "broker/topic", "ArrowRight");
  expect(there.length).toBeGreaterThan(4);
  expect(Math.abs(there[0].y - half.y)).toBeLessThan(8);
  expect(isSorted(there.map(({ y }) => y))).toBe(true);
  expect(there.at(-1).y).toBeGreaterThan(half.y + 40);
  expect(await place(page, "broker/half-topic")).toEqual(half);

  const back = await wayOf(page, advance, "broker/topic", "ArrowLeft");
  expect(back.length).toBeGreaterThan(3);
  expect(isSorted(back.map(({ y }) => -y))).toBe(true);
  expect(await place(page, "broker/topic")).toBeNull();
});

test("a delivered message leaves the topic, runs along its arrow and lands in memory", async ({ page, open }) => {
  await open("#start=all-goes-well&step=3");
  const advance = await stopTime(page);
  const stored = await place(page, "broker/topic");
  const way = await wayOf(page, advance, "stock/memory", "ArrowRight");
  const arrow = await page.locator('[data-key="row 3/shaft"]').evaluate((shaft) => Math.round(shaft.getCTM().f));
  expect(Math.hypot(way[0].x - stored.x, way[0].y - stored.y)).toBeLessThan(60);
  const along = way.filter(({ y }) => y === arrow).map(({ x }) => x);
  expect(along.length).toBeGreaterThan(3);
  expect(isSorted(along)).toBe(true);
  expect(way.at(-1).y).toBeLessThan(arrow - 100);
});

test("a lost commit falls short, and the half stays where no consumer sees it", async ({ page, open }) => {
  await open("#start=commit-lost&step=2");
  const advance = await stopTime(page);
  const way = await wayOf(page, advance, "message", "ArrowRight");
  const cross = await page.locator('[data-key="row 2/tip"]').evaluate((tip) => [tip.getCTM().e, tip.getCTM().f]);
  expect(Math.abs(way.at(-1).x - cross[0])).toBeLessThan(2);
  expect(way.at(-1).y).toBeGreaterThan(cross[1] + 10);
  await expect(page.locator('.item.tentative[data-key^="broker/half-topic"]')).toBeVisible();
  expect(await place(page, "broker/topic")).toBeNull();
});

test("the check-back's SELECT goes to the order's row", async ({ page, open }) => {
  await open("#start=commit-lost&step=4");
  const advance = await stopTime(page);
  const row = await place(page, "orders-db/orders");
  expect(await wayOf(page, advance, "probe", "ArrowRight")).toContainEqual(row);
});

test("a crash drops what was in memory, and leaves the database as it was", async ({ page, open }) => {
  await open("#start=producer-dies&step=2");
  const advance = await stopTime(page);
  const row = await place(page, "orders-db/orders");
  const way = await wayOf(page, advance, "orders/memory", "ArrowRight");
  expect(way.at(-1).y).toBeGreaterThan(way[0].y + 10);
  expect(await place(page, "orders/memory")).toBeNull();
  expect(await place(page, "orders-db/orders")).toEqual(row);
});

test("the scrubber holds the same movement part of the way", async ({ page, open }) => {
  await open("#start=one-order&step=2");
  const half = await place(page, "broker/half-topic");
  const heights = [];
  await page.getByRole("slider").dispatchEvent("pointerdown");
  for (const position of ["2.74", "2.8", "2.86"]) {
    await page.getByRole("slider").evaluate((slider, position) => {
      slider.value = position;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    }, position);
    await expect.poll(async () => (await place(page, "broker/topic"))?.y).toBeGreaterThan(heights.at(-1) ?? half.y);
    heights.push((await place(page, "broker/topic")).y);
  }
});

test("with reduced motion a step shows the same facts without travel", async ({ page, open }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open("#start=one-order&step=2");
  const advance = await stopTime(page);
  expect(await wayOf(page, advance, "broker/topic", "ArrowRight")).toHaveLength(1);
  await expect(page.locator('.item.spent[data-key^="broker/half-topic"]')).toBeVisible();
});
