// Installs what the browser tests need and the machine lacks: on Debian three browsers and a Chinese font, elsewhere
// Playwright's Chromium, and MkDocs.

import { execSync, spawnSync } from "node:child_process";

import { findBrowser, findFirefox, findWebKit, onPath } from "./browser.js";
import { installMkdocs } from "./mkdocs.js";

/** @param {string} command */
function run(command) {
  execSync(command, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

const hasChinese = () => onPath("fc-list") && execSync("fc-list :lang=zh").length > 0;
const hasVenv = () => onPath("python3") && spawnSync("python3", ["-c", "import ensurepip"]).status === 0;

/** Debian's packages, each with a test for whether the machine has what they bring. */
const PACKAGES = {
  chromium: findBrowser,
  "firefox-esr": findFirefox,
  "webkit2gtk-driver xvfb xauth": findWebKit,
  "fontconfig fonts-noto-cjk": hasChinese,
  "python3-venv": hasVenv,
};

if (process.getuid?.() === 0 && onPath("apt-get")) {
  const missing = Object.keys(PACKAGES).filter((names) => !PACKAGES[names]());
  if (missing.length > 0) {
    run("apt-get update -qq");
    run(`apt-get install -qq --no-install-recommends ${missing.join(" ")}`);
  }
}
if (!findBrowser()) run("npx playwright install chromium");
if (!findFirefox()) console.warn("Firefox is not installed, so its test will be skipped, or fail in CI.");
if (!findWebKit())
  console.warn("WebKitWebDriver and Xvfb are not installed, so their test will be skipped, or fail in CI.");
installMkdocs();
