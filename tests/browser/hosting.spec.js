// The site starts wherever it is put, and says why when it cannot.

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { DIST, SUB_PATH, builtName } from "./support/host.js";
import { expect, expectAccessible, fragmentOf, ready, test } from "./support/test.js";

const BUDGET = 420_000;

for (const lang of ["en", "zh"]) {
  test(`the controls work after at most 420 KB gzipped, in ${lang}`, async ({ page, serve }) => {
    const { site, requests } = await serve();
    await page.route(/later\.\w+\.wasm/, (route) => route.request().resourceType() === "xhr" && route.abort());
    await page.goto(`${site}?lang=${lang}`);
    await ready(page);
    await page.keyboard.press("End");
    await page.locator('[data-act="place"]').click();
    await page.locator("button.row:has(.arrow.message)").first().click();
    await page.locator('[data-act^="inject:drop"]').click();
    await page.keyboard.press("End");
    await expect(page.locator(".arrow.lost")).toHaveCount(1);

    const files = requests.filter((path) => path.startsWith(SUB_PATH)).map((path) => path.slice(SUB_PATH.length));
    const sizes = files.map((file) => gzipSync(readFileSync(`${DIST}/${file || "index.html"}`), { level: 9 }).length);
    const total = sizes.reduce((sum, size) => sum + size);
    expect(files).toContain(builtName("halfwheel.wasm"));
    expect(total, files.map((file, index) => `${file} ${sizes[index]}`).join(", ")).toBeLessThanOrEqual(BUDGET);
  });
}

test("a reader who outruns the download of the later code still gets it", async ({ page, open }) => {
  await page.route(/later\.\w+\.wasm/, (route) => route.request().resourceType() === "xhr" && route.continue());
  await open();
  await page.locator('[data-act="starts"]').click();
  await page.getByRole("dialog").getByText("Kafka").first().click();
  await page.locator('[data-act="start:kafka-commit"]').click();
  await expect(page.locator(".heads")).toContainText("Coordinator");
});

test("it starts when the host gives the module the wrong type", async ({ page, serve }) => {
  const { site } = await serve({ headers: (path) => (path.endsWith(".wasm") ? { "content-type": "text/plain" } : {}) });
  const module = page.waitForResponse(/\.wasm/);
  await page.goto(site);
  await ready(page);
  expect((await module).headers()["content-type"]).toBe("text/plain");
});

test("the one file starts from a disk and asks for nothing", async ({ page }) => {
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  const file = pathToFileURL(`${DIST}/halfwheel.html`).href;
  await page.goto(file);
  await ready(page);
  expect(asked).toEqual([file]);
});

test("the folder, opened from a disk, goes to the one file with its address", async ({ page, complaints }) => {
  await page.goto(`${pathToFileURL(`${DIST}/index.html`)}?lang=zh`);
  await page.waitForURL(/halfwheel\.html\?lang=zh/);
  await ready(page);
  complaints.length = 0;
});

for (const file of ["halfwheel.html", "index.html"]) {
  test(`${file} starts in a frame that allows only scripts`, async ({ page, serve, complaints }) => {
    const frame = `<iframe sandbox="allow-scripts" width="700" height="560" src="${SUB_PATH}${file}"></iframe>`;
    const { origin } = await serve({ pages: { "/": frame } });
    await page.goto(origin);
    await page.frames()[1].waitForURL(/halfwheel\.html/);
    await ready(page.frames()[1]);
    if (file === "index.html") complaints.length = 0;
  });
}

test("an exported page opens on its scenario, and so does an export of that", async ({ page, open }, info) => {
  await open();
  for (const title of ["first", "second"]) {
    const fragment = `${fragmentOf(`title = "${title}"`)}&note="><script>$&</script>`;
    const path = info.outputPath(`${title}.html`);
    writeFileSync(path, await page.evaluate((opening) => window.halfwheelStandalone(opening), fragment));
    await page.goto(pathToFileURL(path).href);
    await ready(page);
    expect(await page.evaluate(() => window.halfwheelFragment)).toBe(fragment);
  }
});

test.describe("in a Chinese browser", () => {
  test.use({ locale: "zh-CN", colorScheme: "dark" });

  test("the address outranks the saved choice, which outranks the browser", async ({ page, open }) => {
    const chosen = () => page.evaluate(() => [document.documentElement.lang, document.documentElement.dataset.theme]);
    await open();
    expect(await chosen()).toEqual(["zh", "dark"]);
    await page.evaluate(() => Object.assign(localStorage, { "halfwheel.lang": "en", "halfwheel.theme": "light" }));
    await open();
    expect(await chosen()).toEqual(["en", "light"]);
    await open("?lang=zh-TW&theme=dark");
    expect(await chosen()).toEqual(["zh", "dark"]);
  });
});

test("without WebAssembly the page says so in both languages", async ({ page }) => {
  await page.addInitScript(() => delete window.WebAssembly);
  await page.goto("./");
  await expect(page.locator(".failure")).toContainText(/needs WebAssembly.*需要 WebAssembly/);
});

test("a policy that forbids WebAssembly gets a message that names the cure", async ({ page, serve, complaints }) => {
  const { site } = await serve({ headers: () => ({ "content-security-policy": "default-src 'self'" }) });
  await page.goto(site);
  await expect(page.locator(".failure")).toContainText("'wasm-unsafe-eval'");
  complaints.length = 0;
});

test("a panic shows its message and the scenario, as text", async ({ page, open }) => {
  await open();
  await page.evaluate(() => window.halfwheelPanic("index out of bounds", 'title = "<b>"'));
  await expect(page.locator(".failure textarea")).toHaveValue('index out of bounds\n\ntitle = "<b>"');
  await expectAccessible(page, ".failure");
});
