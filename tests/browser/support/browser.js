// Finds a Chromium for Playwright to drive.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

/** @param {string} name */
export function onPath(name) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** The one that `HALFWHEEL_BROWSER` names, or else the machine's, or else Playwright's own. */
export function findBrowser() {
  const candidates = [...NAMES.map(onPath), ...PLACES, chromium.executablePath()];
  return process.env.HALFWHEEL_BROWSER ?? candidates.find((path) => path && existsSync(path));
}

export function launchOptions() {
  return { executablePath: findBrowser(), args: ["--disable-gpu", "--disable-quic"] };
}
