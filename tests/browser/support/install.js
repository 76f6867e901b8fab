// Installs what the browser tests need and the machine lacks: a browser, on Debian a Chinese font, and MkDocs.

import { execSync } from "node:child_process";

import { findBrowser, onPath } from "./browser.js";
import { installMkdocs } from "./mkdocs.js";

/** @param {string} command */
function run(command) {
  execSync(command, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

const lacksChinese = () => !onPath("fc-list") || execSync("fc-list :lang=zh").length === 0;

if (process.getuid?.() === 0 && onPath("apt-get")) {
  const missing = [!findBrowser() && "chromium", lacksChinese() && "fontconfig fonts-noto-cjk"].filter(Boolean);
  if (missing.length > 0) {
    run("apt-get update -qq");
    run(`apt-get install -qq --no-install-recommends ${missing.join(" ")}`);
  }
}
if (!findBrowser()) run("npx playwright install chromium");
installMkdocs();
