// Screenshots dist/ with one browser: at several sizes, in both languages, at rest or in mid-motion.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import { DESKTOP, PHONE, PROJECTOR, fragmentOf, ready, stopTime } from "./support/app.js";
import { launchOptions } from "./support/browser.js";
import { host } from "./support/host.js";

const USAGE = `node tests/browser/shot.mjs [options] ['#fragment' | scenario.toml]...
  --out FOLDER       where the pictures go (test-results/shots)
  --query TEXT       more of the query, such as theme=dark or embed=1
  --lang en|zh       only this language
  --size SIZE        desktop, phone, projector or WIDTHxHEIGHT; may be repeated (desktop and phone)
  --click SELECTOR   click this first, such as 'role=button[name="Share"]'; may be repeated
  --press KEY        then press this; may be repeated
  --wait MS          then wait this long (300)
  --motion MS,MS...  then step forward, and take a picture at each of these times of the movement
  --steps N          do that for N steps in a row (1)
  --sheet COLUMNS    put the pictures of each size and language on one contact sheet
  --full             the whole page, not only the first screen`;

const SIZES = { desktop: DESKTOP, phone: PHONE, projector: PROJECTOR };
/** A contact sheet is scaled down to this width, if it would be wider. */
const SHEET_WIDTH = 2000;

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
    motion: { type: "string" },
    steps: { type: "string", default: "1" },
    sheet: { type: "string" },
    full: { type: "boolean" },
    help: { type: "boolean" },
  },
});
if (options.help) {
  console.log(USAGE);
  process.exit();
}

function viewportOf(size) {
  const [width, height] = size.split("x").map(Number);
  return SIZES[size] ?? { width, height };
}

/** Opens a scenario and acts as the options say. Yields each picture with the end of its name. */
async function* pictures(page, address) {
  const take = () => page.screenshot({ fullPage: options.full });
  await page.goto(address);
  await ready(page).catch((error) => console.error(error.message));
  for (const selector of options.click) await page.locator(selector).filter({ visible: true }).first().click();
  for (const key of options.press) await page.keyboard.press(key);
  await page.waitForTimeout(Number(options.wait));
  if (!options.motion) return yield { suffix: "", png: await take() };

  const advance = await stopTime(page);
  for (let step = 1; step <= Number(options.steps); step++) {
    await page.keyboard.press("ArrowRight");
    // The worker's answer comes in real time.
    await page.waitForTimeout(Number(options.wait));
    let now = 0;
    for (const time of options.motion.split(",").map(Number)) {
      await advance(time - now);
      now = time;
      yield { suffix: `-step${step}-${time}ms`, png: await take() };
    }
    await page.clock.fastForward(10_000);
  }
}

async function contactSheet(browser, shots, viewport) {
  const columns = Number(options.sheet);
  const page = await browser.newPage({
    viewport: { width: Math.min(SHEET_WIDTH, columns * (viewport.width + 8)), height: 1 },
  });
  await page.setContent(`<body style="margin: 0; display: grid; gap: 8px; grid-template-columns: repeat(${columns}, 1fr);
    background: #555; color: white; font: 14px sans-serif">`);
  for (const { caption, png } of shots) {
    await page.evaluate(
      ([caption, src]) => {
        const image = Object.assign(new Image(), { src, style: "display: block; width: 100%" });
        document.body.appendChild(document.createElement("div")).append(caption, image);
        return image.decode();
      },
      [caption, `data:image/png;base64,${png.toString("base64")}`],
    );
  }
  return page.screenshot({ fullPage: true }).finally(() => page.close());
}

function save(name, png) {
  const path = join(options.out, `${name}.png`);
  writeFileSync(path, png);
  console.log(path);
}

const subjects = positionals.length > 0 ? positionals : [""];
const server = await host();
const browser = await chromium.launch(launchOptions());
mkdirSync(options.out, { recursive: true });
for (const size of options.size) {
  const viewport = viewportOf(size);
  for (const lang of options.lang) {
    const shots = [];
    for (const [index, subject] of subjects.entries()) {
      const fragment = subject.endsWith(".toml") ? fragmentOf(readFileSync(subject, "utf8")) : subject;
      const page = await browser.newPage({ viewport, hasTouch: Math.min(viewport.width, viewport.height) < 500 });
      page.on("pageerror", (error) => console.error(error));
      page.on("console", (message) => message.type() === "error" && console.error(message.text()));
      const query = `lang=${lang}&${options.query}${options.motion ? "&autoplay=0" : ""}`;
      for await (const { suffix, png } of pictures(page, `${server.site}?${query}${fragment}`)) {
        if (options.sheet) shots.push({ caption: (subject.slice(0, 60) || "#") + suffix, png });
        else save(`${index + 1}-${size}-${lang}${suffix}`, png);
      }
      await page.close();
    }
    if (options.sheet) save(`sheet-${size}-${lang}`, await contactSheet(browser, shots, viewport));
  }
}
await browser.close();
server.close();
