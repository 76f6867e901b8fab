// Wheels and the heap on the stage, in the middle of their movements.

import { position } from "./support/stage.js";
import { PHONE, expect, fragmentOf, stopTime, test } from "./support/test.js";

/** @typedef {import("@playwright/test").Page} Page */

/** The fragment that opens a step of a timers scenario. */
const timers = (text, step) => `${fragmentOf(`kind = "timers"\n${text}`)}&step=${step}`;

/**
 * The pose and the text of each shape of the timer that shows, by the end of its key.
 * @param {Page} page
 */
function poses(page) {
  return page.locator(".scene > .timer").evaluateAll((shapes) => {
    const shown = shapes.filter((shape) => Number(getComputedStyle(shape).opacity) > 0.4);
    const entry = (shape) => {
      const { a, b, d, e, f } = shape.getCTM();
      const angle = ((Math.atan2(b, a) * 180) / Math.PI + 360) % 360;
      const pose = { x: e, y: f, angle, squash: d / a, text: shape.textContent };
      return [shape.dataset.key.replace(/^.*timer\//, ""), pose];
    };
    return Object.fromEntries(shown.map(entry));
  });
}

/**
 * Steps forward, and gives the poses in each frame from the first to the last.
 * @param {Page} page
 */
async function film(page, length = 2400, every = 60) {
  const advance = await stopTime(page);
  const frames = [await poses(page)];
  await page.keyboard.press("ArrowRight");
  for (let time = 0; time < length; time += every) {
    await advance(every);
    frames.push(await poses(page));
  }
  return frames;
}

const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
const isSorted = (numbers) => numbers.every((number, index) => index === 0 || numbers[index - 1] <= number + 0.5);
const wayOf = (frames, key) => frames.map((frame) => frame[key]).filter(Boolean);
const countDistinct = (numbers) => new Set(numbers.map(Math.round)).size;

test("a timer drops from the hub into its bucket, with its rounds", async ({ page, open }) => {
  await open(timers('task = [{ delay = "10s" }, { delay = "25s" }]', 1));
  const frames = await film(page);
  const hub = frames[0].floor;
  const way = wayOf(frames, "task/1.0");
  const radii = way.map((at) => distance(at, hub));
  expect(radii[0]).toBeLessThan(20);
  expect(isSorted(radii)).toBe(true);
  expect(countDistinct(radii)).toBeGreaterThan(5);
  expect(way.at(-1).y).toBeCloseTo(frames.at(-1)["number/0/5"].y, 0);
  expect(frames.at(-1)["rounds/1.0"].text).toBe("1");
});

test("the pointer ticks to a bucket, and only then do the rounds there flip", async ({ page, open }) => {
  await open(timers('task = [{ delay = "45s" }]', 1));
  const frames = await film(page);
  const angles = frames.map((frame) => Math.round(frame.pointer.angle));
  expect(isSorted(angles)).toBe(true);
  expect(angles).toEqual(expect.arrayContaining([0, 18, 36, 54, 72, 90]));

  const badges = wayOf(frames, "rounds/0.0");
  expect([...new Set(badges.map(({ text }) => text))]).toEqual(["2", "1"]);
  expect(Math.min(...badges.map(({ squash }) => squash))).toBeLessThan(0.6);
  const flipped = frames.filter((frame) => frame["rounds/0.0"]?.text === "1");
  expect(countDistinct(flipped.map((frame) => frame.pointer.angle))).toBe(1);
  expect(countDistinct(wayOf(frames, "task/0.0").map(({ x }) => x))).toBe(1);
});

test("a task with no rounds left leaves when the pointer comes, and its neighbour stays", async ({ page, open }) => {
  await open(timers('task = [{ delay = "5s" }, { delay = "25s" }]', 2));
  const frames = await film(page);
  const way = wayOf(frames, "task/0.0").map(({ x }) => x);
  expect(isSorted(way)).toBe(true);
  expect(way.at(-1)).toBeGreaterThan(way[0] + 20);
  expect(Object.keys(frames.at(-1)).filter((key) => key.startsWith("task/"))).toEqual(["task/1.0"]);
});

test("a timer of Kafka's cascades inward", async ({ page, open }) => {
  await open(timers('wheel.type = "kafka"\ntask = [{ delay = "25s" }]', 1));
  const frames = await film(page, 4500, 100);
  const radii = wayOf(frames, "task/0.0").map((at) => distance(at, frames[0].floor));
  expect(countDistinct(radii)).toBeGreaterThan(3);
  expect(radii.at(-1)).toBeLessThan(radii[0] - 30);
});

test("an early task rises through the heap, and those that it passes sink", async ({ page, open }) => {
  const tasks = ["7s", "8s", "9s", "1s"].map((delay) => `{ delay = "${delay}" }`);
  await open(timers(`wheel.type = "heap"\ntask = [${tasks}]`, 3));
  const frames = await film(page);
  const heights = wayOf(frames, "task/3.0").map(({ y }) => -y);
  expect(isSorted(heights)).toBe(true);
  expect(countDistinct(heights)).toBeGreaterThan(5);
  expect(distance(frames.at(-1)["task/3.0"], frames[0]["task/0.0"])).toBeLessThan(1);
  expect(distance(frames.at(-1)["task/0.0"], frames[0]["task/1.0"])).toBeLessThan(1);
});

test("as a row, a bucket's tasks hang in a list, and the pointer slides along", async ({ page, open }) => {
  await open(`${timers('task = [{ delay = "25s" }, { delay = "45s" }]', 2)}&wheel=row`);
  const frames = await film(page);
  const { "task/0.0": first, "task/1.0": second, "number/0/5": bucket } = frames[0];
  expect([first.x, second.x]).toEqual([expect.closeTo(bucket.x, 0), expect.closeTo(bucket.x, 0)]);
  expect(isSorted([bucket.y, first.y - 20, second.y - 40])).toBe(true);
  await expect(page.locator(".scene .link")).toHaveCount(2);

  const way = wayOf(frames, "pointer").map(({ x }) => x);
  expect(isSorted(way)).toBe(true);
  expect(countDistinct(way)).toBeGreaterThan(5);
  expect(way.at(-1)).toBeCloseTo(bucket.x, 0);
});

test("on a phone the opening story says how many rounds are left", async ({ page, open }) => {
  await page.setViewportSize(PHONE);
  await open("#start=one-order&step=1");
  await position(page).fill("7");
  await expect(page.locator(".scene .timer.note").first()).toContainText(/A:\s*1 round/);
});

test("an embed of the wheel alone fills its frame with the dial", async ({ page, open }) => {
  await page.setViewportSize({ width: 700, height: 560 });
  await open("?embed=1&panels=wheel#start=rounds&step=3");
  const dial = await page.locator('.scene [data-key$="/floor"]').boundingBox();
  expect(dial.width).toBeGreaterThan(280);
  await expect(page.locator(".scene .rounds")).toHaveText(["0", "1", "2"]);
});
