// Opening the app, for tests, benchmarks and screenshots alike.

import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

import { ROOT } from "./host.js";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 375, height: 667 };

/**
 * Waits until the controls work, and fails at once if the page says that they never will.
 * @param {import("@playwright/test").Page | import("@playwright/test").Frame} page
 */
export async function ready(page) {
  const outcome = await page.waitForFunction(
    () => performance.getEntriesByName("halfwheel:ready").length > 0 || document.querySelector(".failure")?.textContent,
    null,
    { polling: 50 },
  );
  const said = await outcome.jsonValue();
  if (said !== true) throw new Error(`The page did not start: ${said}`);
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
