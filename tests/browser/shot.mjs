// Screenshots dist/ at desktop and phone size, in both languages.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import { DESKTOP, PHONE, fragmentOf, ready } from "./support/app.js";
import { launchOptions } from "./support/browser.js";
import { host } from "./support/host.js";

const USAGE = `node tests/browser/shot.mjs [options] ['#fragment' | scenario.toml]...
  --out FOLDER       where the pictures go (test-results/shots)
  --query TEXT       more of the query, such as theme=dark or embed=1
  --lang en|zh       only this language
  --size NAME        only desktop or phone
  --click SELECTOR   click this first; may be repeated
  --press KEY        then press this; may be repeated
  --wait MS          then wait this long (300)
  --full             the whole page, not only the first screen`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string", default: "test-results/shots" },
    query: { type: "string", default: "" },
    lang: { type: "string", multiple: true, default: ["en", "zh"] },
    size: { type: "string", multiple: true, default: ["desktop", "phone"] },
    click: { type: "string", multiple: true, default: [] },
    press: { type: "string", multiple: true, default: [] },
    wait: { type: "string", default: "300" },
    full: { type: "boolean" },
    help: { type: "boolean" },
  },
});
if (options.help) {
  console.log(USAGE);
  process.exit();
}

const fragments = positionals.map((what) => (what.endsWith(".toml") ? fragmentOf(readFileSync(what, "utf8")) : what));
const server = await host();
const browser = await chromium.launch(launchOptions());
for (const [index, fragment] of (fragments.length > 0 ? fragments : [""]).entries()) {
  for (const size of options.size) {
    for (const lang of options.lang) {
      const page = await browser.newPage({ viewport: size === "phone" ? PHONE : DESKTOP, hasTouch: size === "phone" });
      page.on("pageerror", (error) => console.error(error));
      page.on("console", (message) => message.type() === "error" && console.error(message.text()));
      await page.goto(`${server.site}?lang=${lang}&${options.query}${fragment}`);
      await ready(page).catch((error) => console.error(error.message));
      for (const selector of options.click) await page.locator(selector).filter({ visible: true }).first().click();
      for (const key of options.press) await page.keyboard.press(key);
      await page.waitForTimeout(Number(options.wait));
      const path = join(options.out, `${index + 1}-${size}-${lang}.png`);
      await page.screenshot({ path, fullPage: options.full });
      console.log(path);
      await page.close();
    }
  }
}
await browser.close();
server.close();
