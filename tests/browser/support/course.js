// Taking a lesson by touch.

import { join } from "node:path";

import { expect } from "@playwright/test";

import { ROOT } from "./host.js";
import { button, link, sheet } from "./stage.js";

/** @typedef {import("@playwright/test").Page} Page */

export const RELEASED_PROGRESS = join(ROOT, "crates/course/tests/format-1/progress.txt");

/** @param {Page} page */
export const next = (page) => link(page, "Next");

/** @param {Page} page */
export const panel = (page) => page.locator(".lesson-panel");

/** @param {Page} page */
export const status = (page) => panel(page).getByRole("status");

/** @type {(page: Page, id: string) => import("@playwright/test").Locator} */
export const ticks = (page, id) => page.locator(`.chapter a[href="#lesson=${id}"]`).getByRole("img");

/**
 * Steps back from the end until a row with this label is in view, and taps the first such row.
 * @param {Page} page
 * @param {string} label
 */
export async function tapRow(page, label) {
  const row = page.getByRole("button", { name: new RegExp(`^Step \\d+: ${label}$`) }).first();
  await expect(async () => {
    if (!(await row.isVisible())) await button(page, "Previous step").tap();
    await expect(row).toBeVisible({ timeout: 200 });
  }).toPass({ intervals: [0] });
  await row.tap();
}

/**
 * Uses the mouse, since two quick taps on one spot are a double tap, of which the page takes only the first.
 * @param {Page} page
 * @param {string[]} names
 */
export async function pressInTurn(page, ...names) {
  for (const name of names) await button(page, name).click();
}

/** @param {Page} page */
export const skip = (page) => button(page, "Skip to the result").tap();

/**
 * @param {Page} page
 * @param {string} label a row of the diagram
 * @param {string} fault
 */
export async function inject(page, label, fault) {
  await tapRow(page, label);
  await button(page, fault).tap();
  await skip(page);
}

/**
 * Taps a row, then a machine, then a fault in the machine's sheet.
 * @param {Page} page
 * @param {string[]} taps
 */
export async function injectOnMachine(page, [label, machine, fault]) {
  await tapRow(page, label);
  await button(page.locator(".figure"), new RegExp(`^${machine}`)).tap();
  await button(sheet(page), fault).tap();
  await skip(page);
}

/**
 * @param {Page} page
 * @param {string} line one of the lines on offer
 */
export const addLine = (page, line) => button(page.locator(".line-offers"), line).tap();

/** @type {(page: Page, text: string) => import("@playwright/test").Locator} */
export const codeLine = (page, text) => page.locator(".chosen-lines button", { hasText: text }).first();
