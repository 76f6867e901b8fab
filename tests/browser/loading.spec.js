// What is downloaded, in which order, and how much of it before the page plays and before it is ready.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { DIST, SUB_PATH, builtName } from "./support/host.js";
import { expect, playing, ready, test } from "./support/test.js";

/**
 * In gzipped bytes, for the release build. These guard against growth, and are above the targets in
 * `docs/performance.md`.
 */
const BUDGETS = { playing: 780_000, ready: 1_890_000 };

const PAGE_MODULE = builtName("halfwheel.wasm");
const WORKER_MODULE = builtName("halfwheel_worker.wasm");
const WORKER_FILES = [WORKER_MODULE, builtName("worker.js")];

/** Keeps a file from arriving until the function that it returns is called. */
async function holdBack(page, file) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/${file}`, (route) => released.then(() => route.continue()));
  return release;
}

function filesOf(requests) {
  const paths = new Set(requests.filter((path) => path.startsWith(SUB_PATH)));
  return [...paths].map((path) => path.slice(SUB_PATH.length) || "index.html");
}

function expectWithin(budget, files) {
  const sizes = files.map((file) => gzipSync(readFileSync(`${DIST}/${file}`), { level: 9 }).length);
  const total = sizes.reduce((sum, size) => sum + size);
  expect(files).toContain(PAGE_MODULE);
  expect(total, files.map((file, index) => `${file} ${sizes[index]}`).join(", ")).toBeLessThanOrEqual(budget);
}

for (const lang of ["en", "zh"]) {
  test(`the bare address plays within its budget, in ${lang}`, async ({ page, serve }) => {
    const { site, requests } = await serve();
    for (const file of [...WORKER_FILES, builtName(`text/${lang}.worker.txt`)]) await holdBack(page, file);
    await page.goto(`${site}?lang=${lang}`);
    await playing(page);
    expectWithin(BUDGETS.playing, filesOf(requests));
  });

  for (const fragment of ["", "#start=kafka-commit", "#lesson=clocks", "#page=compare", "#page=timers"]) {
    test(`${fragment || "the bare address"} is ready within its budget, in ${lang}`, async ({ page, serve }) => {
      const { site, requests } = await serve();
      await page.goto(`${site}?lang=${lang}${fragment}`);
      await ready(page);
      expect(filesOf(requests)).toContain(WORKER_MODULE);
      expectWithin(BUDGETS.ready, filesOf(requests));
    });
  }
}

test("on the bare address the worker's download waits for the page's", async ({ page, serve }) => {
  const { site, requests } = await serve();
  const release = await holdBack(page, PAGE_MODULE);
  const opening = page.waitForResponse(/opening\/en\./);
  await page.goto(site);
  await (await opening).finished();
  expect(filesOf(requests).filter((file) => WORKER_FILES.includes(file))).toEqual([]);
  release();
  await ready(page);
});

for (const address of ["#start=kafka-commit", "?embed=1"]) {
  test(`on ${address} the worker's download does not wait`, async ({ page, serve }) => {
    const { site, requests } = await serve();
    await holdBack(page, PAGE_MODULE);
    await page.goto(site + address);
    await expect.poll(() => filesOf(requests)).toEqual(expect.arrayContaining(WORKER_FILES));
  });
}

test("a press that outruns the worker's download waits, and is then carried out", async ({ page }) => {
  const release = await holdBack(page, WORKER_MODULE);
  await page.goto("./");
  await playing(page);
  await page.getByRole("button", { name: "Speed" }).click({ clickCount: 2 });
  await page.getByRole("button", { name: "Drop this commit" }).click();
  await expect(page.getByText("Loading the simulator")).toBeVisible();
  release();
  await expect(page.getByRole("button", { name: /Inject.* · 1/ })).toBeVisible();
});

test("the worker's module is compiled once, however many workers start", async ({ page, open }) => {
  await open();
  const compilations = await page.evaluate(async () => {
    let count = 0;
    const { compile } = WebAssembly;
    WebAssembly.compile = (bytes) => (count++, compile(bytes));
    window.workers = await Promise.all([window.halfwheelWorker(), window.halfwheelWorker()]);
    return count;
  });
  expect(compilations).toBe(0);
  await expect.poll(() => page.workers().length).toBe(3);
});
