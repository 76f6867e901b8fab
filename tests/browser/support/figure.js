// Figures that embed.js has put into a host's page.

import { expect } from "@playwright/test";

import { ready } from "./app.js";

/**
 * Scrolls to a figure, and gives its frame once the controls work.
 * @param {import("@playwright/test").Page} page
 */
export async function figure(page, nth = 0) {
  const element = page.locator("half-wheel").nth(nth);
  await element.locator("div").scrollIntoViewIfNeeded();
  const frame = await (await element.locator("iframe").elementHandle()).contentFrame();
  await frame.waitForURL(/embed=1/);
  await ready(frame);
  return frame;
}

/** @param {import("@playwright/test").Frame} frame */
export async function expectTitled(frame, title) {
  await expect(frame.getByText(title).filter({ visible: true }).first()).toBeVisible();
}
