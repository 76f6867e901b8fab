// The transport, the scrubber and the keys.

import { button, currentRow, position, sentence } from "./support/stage.js";
import { expect, fragmentOf, report, stopTime, test } from "./support/test.js";

const clock = (page) => page.locator(".clock");
const message = (page) => page.locator('[data-key="message"]').first();
const left = async (shape) => (await shape.boundingBox()).x;

test("presses during a movement are all carried out", async ({ page, open }) => {
  await open("#start=opening&step=1");
  const advance = await stopTime(page);
  for (const key of [...Array(9).fill("ArrowRight"), "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await advance(10_000);
  await expect(position(page)).toHaveValue("8");
  await expect(currentRow(page)).toHaveAccessibleName(/Step 8/);
});

test("a drag of the scrubber holds the movement part way, and settles on the nearest step", async ({ page, open }) => {
  await open("#start=commit-lost&step=2");
  const { x, y, width, height } = await position(page).boundingBox();
  const last = Number(await position(page).getAttribute("max"));
  const dragTo = (step) => page.mouse.move(x + 8 + ((width - 16) * (step - 1)) / (last - 1), y + height / 2);
  await dragTo(2);
  await page.mouse.down();
  await dragTo(2.3);
  await expect(message(page)).toBeAttached();
  const earlier = await left(message(page));
  await dragTo(2.55);
  await expect.poll(() => left(message(page))).toBeGreaterThan(earlier);
  await page.mouse.up();
  await expect(position(page)).toHaveValue("3");
  await expect(message(page)).toHaveCount(0);
});

test("the clock runs through a gap, and the sentence changes after it", async ({ page, open }) => {
  await open("#start=commit-lost&step=3");
  const advance = await stopTime(page);
  await button(page, "Next step").click();
  await advance(500);
  await expect(clock(page)).not.toHaveText(/^00:(00|30)/);
  await expect(sentence(page)).toContainText("is lost");
  await advance(10_000);
  await expect(clock(page)).toHaveText(/^00:30/);
  await expect(sentence(page)).not.toContainText("is lost");
});

test("a pause inside a gap stops the clock there, and an order is placed at that time", async ({ page, open }) => {
  await open("#start=commit-lost&step=3");
  const advance = await stopTime(page);
  await button(page, "Play").click();
  await advance(500);
  await button(page, "Pause").click();
  const paused = await clock(page).textContent();
  await advance(10_000);
  await expect(clock(page)).toHaveText(paused);
  await button(page, "Order").click();
  await expect(sentence(page).locator(".chip").first()).toHaveText("B");
  const [seconds, placed] = [paused, await clock(page).textContent()].map((time) => Number(time.slice(3)));
  expect(seconds).toBeGreaterThan(1);
  expect(Math.abs(placed - seconds)).toBeLessThan(1.1);
  expect(report(page).orders).toHaveLength(2);
});

test("under reduced motion a step is shown at once, and nothing travels", async ({ page, open }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open("#start=commit-lost&step=3");
  await stopTime(page);
  await button(page, "Next step").click();
  await expect(clock(page)).toHaveText(/^00:30/);
  await expect(position(page)).toHaveValue("4");
  await expect(message(page)).toHaveCount(0);
});

test("the keys and the mouse wheel move through the story", async ({ page, open }) => {
  await open(`${fragmentOf("")}&step=2`);
  await page.keyboard.press("End");
  await expect(position(page)).toHaveValue(await position(page).getAttribute("max"));
  await page.keyboard.press("Home");
  await expect(position(page)).toHaveValue("1");
  await position(page).press("ArrowRight");
  await expect(position(page)).toHaveValue("2");
  await page.locator(".figure").hover();
  await page.mouse.wheel(0, -100);
  await expect(position(page)).toHaveValue("1");
  await page.keyboard.press("Space");
  await expect(button(page, "Pause")).toBeVisible();
});

test("a paused page asks for no frame and no timer", async ({ page, open }) => {
  await open("#start=commit-lost&step=2");
  const advance = await stopTime(page);
  await button(page, "Next step").click();
  await expect(sentence(page)).toContainText("is lost");
  await advance(5_000);
  const work = await page.evaluateHandle(() => {
    const calls = [];
    window.requestAnimationFrame = () => calls.push("frame");
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver(() => calls.push("change")).observe(document.body, everything);
    window.setTimeout = () => calls.push("timer");
    return calls;
  });
  await advance(60_000);
  expect(await work.jsonValue()).toEqual([]);
});
