// The story that a first visitor sees, told through the few commands that every browser's driver has.

import { expect } from "@playwright/test";

/** A software renderer on a busy machine plays slowly. */
const PATIENCE = { timeout: 60_000, intervals: [100] };

/** @param {import("./other-browsers.js").Driver} driver */
function look(driver) {
  return driver.evaluate(() => {
    const text = (selector) => [...document.querySelectorAll(selector)].map((found) => found.textContent).join(" ");
    return {
      isReady: performance.getEntriesByName("halfwheel:ready").length > 0,
      trouble: text(".failure, .unsupported, .bug-report, .notice:not(.working)"),
      figure: text("main .scene text"),
      invitation: text(".invitation"),
      verdict: document.querySelector(".verdict")?.className ?? "",
      isAtEnd: [...document.querySelectorAll("input[type=range]")].some(({ value, max }) => value === max),
    };
  });
}

async function until(driver, expected) {
  await expect.poll(() => look(driver), PATIENCE).toMatchObject({ trouble: "", ...expected });
}

const press = (driver, name) => driver.click(`//button[contains(normalize-space(), "${name}")]`);

/** Opens the bare address, lets it play, drops the commit, and watches the check-back put things right. */
export async function playMainStory(driver, site) {
  await driver.goto(`${site}?lang=en`);
  await until(driver, { isReady: true });
  await press(driver, "Speed");
  await press(driver, "Speed");
  await until(driver, { invitation: expect.stringContaining("Drop this commit") });
  expect((await look(driver)).figure).not.toMatch(/check/i);
  await press(driver, "Drop this commit");
  await until(driver, { figure: expect.stringMatching(/check/i) });
  await until(driver, { isAtEnd: true, verdict: "verdict holds" });
}

/** Opens a link to a story's last step, which only a worker can compute. */
export async function openLink(driver, page) {
  await driver.goto(`${page}?lang=en#start=commit-lost&step=999`);
  await until(driver, { isReady: true, isAtEnd: true, verdict: "verdict holds" });
}
