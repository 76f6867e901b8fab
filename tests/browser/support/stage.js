// Finding the parts of the stage, in a page or in a frame.

/** @typedef {import("@playwright/test").Page | import("@playwright/test").Frame} Page */

/**
 * @param {Page | import("@playwright/test").Locator} within
 * @param {string | RegExp} name
 */
export const button = (within, name) => within.getByRole("button", { name, exact: true });

/** @type {(page: Page, name: string) => import("@playwright/test").Locator} */
export const link = (page, name) => page.getByRole("link", { name, exact: true });

/** @param {Page} page */
export const sentence = (page) => page.locator("main .sentence");

/**
 * The scrubber, whose value is the number of the step on screen.
 * @param {Page} page
 */
export const position = (page) => page.getByRole("slider");

/** @param {Page} page */
export const currentRow = (page) => page.locator('[aria-current="step"]');

/** @param {Page} page */
export const sheet = (page) => page.getByRole("dialog");

/**
 * The button over a machine whose name matches a pattern.
 * @param {Page} page
 * @param {string} name
 */
export const machine = (page, name) => button(page.locator(".figure"), new RegExp(name));

/**
 * Presses a button, after opening the menu that holds it in a narrow window.
 * @param {Page} page
 * @param {string} name
 */
export async function press(page, name) {
  const wanted = page.getByRole("button", { name, exact: true, includeHidden: true });
  const opener = page.locator(".menu").filter({ has: wanted }).locator(".opener");
  if (await opener.isVisible()) await opener.click();
  await button(page, name).click();
}
