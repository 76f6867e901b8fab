// Opening the app, for tests, benchmarks and screenshots alike.

import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

import { ROOT } from "./host.js";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 375, height: 667 };
export const PROJECTOR = { width: 1920, height: 1080 };

/** @typedef {import("@playwright/test").Page} Page */

/**
 * Waits for one of the page's marks, and fails at once if the page says that it will never come.
 * @param {Page | import("@playwright/test").Frame} page
 * @param {string} mark
 */
async function reached(page, mark) {
  const outcome = await page.waitForFunction(
    (mark) =>
      performance.getEntriesByName(mark).length > 0 || document.querySelector(".failure, .unsupported")?.textContent,
    mark,
    { polling: 50 },
  );
  const said = await outcome.jsonValue();
  if (said !== true) throw new Error(`The page did not start: ${said}`);
}

/** Waits until the page draws the story, which on the bare address is before the worker has arrived. */
export const playing = (page) => reached(page, "halfwheel:playing");

/** Waits until the worker has answered, and so the controls work. */
export const ready = (page) => reached(page, "halfwheel:ready");

/** @param {import("@playwright/test").Page} page */
export async function reload(page) {
  await page.reload();
  await ready(page);
}

/**
 * Stops the clock of a page that is ready and paused, and returns a function that lets some milliseconds of frames and
 * timers pass. Workers go on in real time.
 * @param {Page} page
 */
export async function stopTime(page) {
  const clearRealTimer = await page.evaluateHandle(() => window.clearTimeout.bind(window));
  await page.clock.install({ time: 0 });
  // A timer that was set before must still be cancelled when the page asks.
  await clearRealTimer.evaluate((clearReal) => {
    const clearFake = window.clearTimeout;
    window.clearTimeout = (id) => [clearFake, clearReal].forEach((clear) => clear(id));
  });
  await page.clock.pauseAt(60_000);
  return (/** @type {number} */ length) => page.clock.runFor(length);
}

/**
 * The fragment that opens a scenario.
 * @param {string} toml
 */
export function fragmentOf(toml) {
  return `#${new URLSearchParams({ t: toml })}`;
}

/**
 * Runs the native command, as `cargo build -p halfwheel-cli` left it.
 * @param {string[]} commandLine
 * @param {string} input
 * @param {"debug" | "release"} profile
 */
export function halfwheel(commandLine, input = "", profile = "debug") {
  return native("halfwheel", commandLine, input, profile);
}

/**
 * The command's report on the scenario in a page's address.
 * @param {Page} page
 */
export const report = (page) => JSON.parse(halfwheel(["run", page.url(), "--json"]).stdout);

/**
 * Runs a program of this workspace that has been built.
 * @param {string} name
 * @param {string[]} commandLine
 */
export function native(name, commandLine, input = "", profile = "debug") {
  const program = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", profile, name);
  const result = spawnSync(program, commandLine, { input, encoding: "utf8", maxBuffer: 1 << 28 });
  if (result.error) throw result.error;
  return result;
}
