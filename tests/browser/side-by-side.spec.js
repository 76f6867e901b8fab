// Two variants under the same faults.

import { button, position } from "./support/stage.js";
import { PHONE, expect, expectAccessible, ready, test } from "./support/test.js";

test("each side has its name, sentence and verdict, and the step where they part is marked", async ({ page, open }) => {
  const sides = page.locator(".side");
  await open("#start=commit-lost&step=2");
  await button(page, "Side by side").click();
  await expect(sides.locator("option:checked")).toHaveText(["row-or-unknown", "always-rollback"]);
  await expect(page.locator(".scrubber .parting")).toHaveCount(1);
  await position(page).fill("3");
  await expect(sides.locator(".sentence")).toContainText(["is lost", "is lost"]);
  await expect(page.locator(".narration")).toContainText("both do the same");

  await page.keyboard.press("End");
  await expect(sides.locator(".verdict")).toHaveClass([/holds/, /broken/]);
  const [first, second] = await Promise.all([0, 1].map((side) => sides.nth(side).boundingBox()));
  expect(second.x).toBeGreaterThanOrEqual(first.x + first.width);
  await expectAccessible(page);

  await page.getByRole("combobox").last().selectOption("RocketMQ 4");
  await expect(page).toHaveURL(/beside=4/);
  await page.reload();
  await ready(page);
  await expect(sides.locator("option:checked")).toHaveText(["row-or-unknown", "RocketMQ 4"]);
  await button(page, "Side by side").click();
  await expect(sides).toHaveCount(0);
  await expect(page.locator(".scene")).toHaveCount(1);
});

test("a phone stacks the sides, and keeps the controls in view", async ({ page, open }) => {
  await page.setViewportSize(PHONE);
  await open("#start=commit-lost&beside=2&step=4");
  const [first, second] = await Promise.all([0, 1].map((side) => page.locator(".side").nth(side).boundingBox()));
  expect(second.y).toBeGreaterThanOrEqual(first.y + first.height);
  await page.locator(".verdict").last().scrollIntoViewIfNeeded();
  await expect(button(page, "Next step")).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
});
