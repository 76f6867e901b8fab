// The oldest supported browsers, and those before them. None can be installed here, so Chromium is made to lack what
// they lack. ESLint checks the CSS, and the build checks the syntax of scripts and the features of WebAssembly.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { FLOOR, lackingAtTheFloor, remove } from "./support/floor.js";
import { DIST, builtName } from "./support/host.js";
import { openLink, playMainStory } from "./support/main-story.js";
import { expect, expectAccessible, test } from "./support/test.js";

const ONE_FILE = pathToFileURL(`${DIST}/halfwheel.html`).href;

test.describe("without what the oldest supported browsers lack", () => {
  const driverOf = (page) => ({
    goto: (address) => page.goto(address),
    evaluate: (script) => page.evaluate(script),
    click: (xpath) => page.locator(xpath).click(),
  });

  test.beforeEach(async ({ page }) => {
    const names = lackingAtTheFloor();
    await page.addInitScript(remove, names);
    await page.route(/\/worker\.\w+\.js$/, (route) => {
      // `boot.js` checks the copy that it fetches, and the worker runs the one that the browser does.
      if (route.request().resourceType() === "fetch") return route.continue();
      const script = readFileSync(`${DIST}/${builtName("worker.js")}`, "utf8");
      return route.fulfill({ contentType: "text/javascript", body: `(${remove})(${JSON.stringify(names)});${script}` });
    });
  });

  test("the main story plays", async ({ page, baseURL }) => {
    test.slow();
    await playMainStory(driverOf(page), baseURL);
    const lacks = () => [typeof DecompressionStream, typeof [].toSorted, typeof document.adoptedStyleSheets];
    expect(await page.evaluate(lacks)).toEqual(["undefined", "undefined", "undefined"]);
    expect(await page.workers()[0].evaluate(() => typeof DecompressionStream)).toBe("undefined");
  });

  test("the one file unpacks itself", ({ page }) => openLink(driverOf(page), ONE_FILE));

  test("a picture can be saved as a PNG", async ({ page, open }) => {
    await open("#start=commit-lost&step=3");
    await page.getByRole("button", { name: "Share" }).click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "PNG" }).click(),
    ]);
    expect(
      readFileSync(await download.path())
        .subarray(1, 4)
        .toString(),
    ).toBe("PNG");
  });
});

const OLDER = {
  "Safari 15.3, which has no dialog": () => delete window.HTMLDialogElement,
  "Chrome 97, which has no structuredClone": () => delete window.structuredClone,
  "a browser that refuses the module's instructions": () => (WebAssembly.validate = () => false),
};

for (const [name, makeOlder] of Object.entries(OLDER)) {
  test(`${name} is told in both languages which browsers work, and downloads no module`, async ({ page, serve }) => {
    const { site, requests } = await serve();
    await page.addInitScript(makeOlder);
    await page.goto(site);
    const paragraphs = page.getByRole("alert").locator("p");
    await expect(paragraphs).toHaveText([/too old/, /版本过低/]);
    for (const paragraph of await paragraphs.all()) {
      for (const [, version] of FLOOR) await expect(paragraph).toContainText(version);
    }
    expect(requests.filter((path) => path.endsWith(".wasm"))).toEqual([]);
  });
}

test("the one file says so too, with Chinese first for a Chinese reader", async ({ page }) => {
  await page.addInitScript(() => delete window.HTMLDialogElement);
  await page.goto(`${ONE_FILE}?lang=zh`);
  await expect(page.getByRole("alert").locator("p")).toHaveText([/版本过低/, /too old/]);
  await expectAccessible(page, ".unsupported");
});

test("the message needs no script but its own, which is ES5", async ({ page, complaints }) => {
  await page.addInitScript(() => delete window.HTMLDialogElement);
  await page.route(/\/(boot|retry)\.\w+\.js$/, (route) => route.abort());
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("too old");
  complaints.length = 0;

  const { Linter } = await import("eslint");
  const script = readFileSync(`${DIST}/${builtName("floor.js")}`, "utf8");
  expect(new Linter().verify(script, { languageOptions: { ecmaVersion: 5, sourceType: "script" } })).toEqual([]);
});

test("with WebAssembly turned off the page says so in both languages", async ({ page }) => {
  await page.addInitScript(() => delete window.WebAssembly);
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText(/needs WebAssembly.*需要 WebAssembly/);
});
