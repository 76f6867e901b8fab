// Finds the browsers that the tests drive.

import { existsSync, readdirSync } from "node:fs";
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

export function findFirefox() {
  const candidates = [onPath("firefox-esr"), onPath("firefox"), "/Applications/Firefox.app/Contents/MacOS/firefox"];
  return candidates.find((path) => path && existsSync(path));
}

/** WebKitGTK's driver, the browser that it drives, and the display server that this needs. */
export function findWebKit() {
  const folders = existsSync("/usr/lib") ? readdirSync("/usr/lib").filter((name) => name.includes("-linux-")) : [];
  const browser = folders.map((folder) => `/usr/lib/${folder}/webkit2gtk-4.1/MiniBrowser`).find(existsSync);
  const programs = { driver: onPath("WebKitWebDriver"), xvfb: onPath("xvfb-run"), browser };
  return Object.values(programs).every(Boolean) ? programs : undefined;
}
