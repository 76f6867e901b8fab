// The site starts wherever it is put, and says why when it cannot.

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { DIST, STRICT_POLICY, SUB_PATH } from "./support/host.js";
import { expect, expectAccessible, fragmentOf, playing, ready, test } from "./support/test.js";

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
  expect(asked.filter((address) => !address.startsWith("blob:"))).toEqual([file]);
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

test("a policy that forbids WebAssembly gets a message that names the cure", async ({ page, serve, complaints }) => {
  const { site } = await serve({ headers: () => ({ "content-security-policy": "default-src 'self'" }) });
  await page.goto(site);
  await expect(page.locator(".failure")).toContainText("'wasm-unsafe-eval'");
  complaints.length = 0;
});

test("a policy that forbids workers leaves the opening story playing, and a press says what is wrong", async ({
  page,
  serve,
  complaints,
}) => {
  const { site } = await serve({
    headers: () => ({ "content-security-policy": `${STRICT_POLICY}; worker-src 'none'` }),
  });
  await page.goto(site);
  await playing(page);
  await page.getByRole("button", { name: "Order", exact: true }).click();
  await expect(page.getByRole("status").filter({ hasText: "could not be loaded" })).toBeVisible();
  complaints.length = 0;
});

test("a worker that cannot read a request answers with the panic's message", async ({ page, open }) => {
  await open();
  const message = await page.evaluate(async () => {
    const worker = await window.halfwheelWorker();
    worker.postMessage(new Uint8Array([255]));
    return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
  });
  expect(message).toContain("panicked at");
});

test("a panic shows its message and the scenario, as text", async ({ page, open }) => {
  await open();
  await page.evaluate(() => window.halfwheelPanic("index out of bounds", 'title = "<b>"'));
  await expect(page.locator(".failure textarea")).toHaveValue('index out of bounds\n\ntitle = "<b>"');
  await expectAccessible(page, ".failure");
});
