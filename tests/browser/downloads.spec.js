// A bad download is not for ever. The hosts here let caches keep every answer for a year, good or bad, and no test
// uses `page.route`, which would turn the browser's cache off.

import { readFileSync } from "node:fs";

import { DIST, SUB_PATH, STRICT_POLICY, builtFiles, builtName } from "./support/host.js";
import { expect, expectAccessible, playing, ready, test as base } from "./support/test.js";

const INDEX = readFileSync(`${DIST}/index.html`, "utf8");
const FOR_EVER = { "cache-control": "max-age=31536000, immutable" };

/** A file of another release. It still parses: a module gains an empty section, and text a space. */
function stale(bytes) {
  const isModule = bytes.toString("latin1", 0, 4) === "\0asm";
  const text = bytes.toString("latin1").replace(/(data-build=")\w+/, "$1earlier");
  return Buffer.from(text + (isModule ? "\0\x01\0" : " "), "latin1");
}

/** Each answers a request, given the right bytes. */
const FAULTS = {
  "cut short": (response, bytes) => response.end(bytes.subarray(0, bytes.length >> 1)),
  stale: (response, bytes) => response.end(stale(bytes)),
  "as HTML": (response) => response.setHeader("content-type", "text/html").end(INDEX),
  "as a 404": (response) => response.writeHead(404).end(),
  "on a connection that breaks": (response, bytes) =>
    response.setHeader("content-length", bytes.length).write(bytes.subarray(0, 100), () => response.destroy()),
};
const TYPES = { js: "text/javascript", css: "text/css", svg: "image/svg+xml", wasm: "application/wasm" };

const test = base.extend({
  /** Starts a host on which the files with these plain names are bad for their first `times` requests. */
  badHost: async ({ serve, complaints }, use) => {
    await use(async (plainNames, fault, times = 1) => {
      const paths = plainNames.map((plain) => SUB_PATH + builtName(plain));
      const count = (path = paths[0]) => server.requests.filter((asked) => asked === path).length;
      const server = await serve({
        headers: () => ({ ...FOR_EVER, "content-security-policy": STRICT_POLICY }),
        intercept(path, response) {
          if (!paths.includes(path) || count(path) > times) return false;
          response.setHeader("content-type", TYPES[path.split(".").at(-1)] ?? "text/plain");
          FAULTS[fault](response, readFileSync(`${DIST}/${path.slice(SUB_PATH.length)}`));
          return true;
        },
      });
      return { ...server, count, fix: () => (times = 0) };
    });
    // The browser logs each bad answer.
    complaints.splice(0, Infinity, ...complaints.filter((complaint) => /Content Security|^asked for/.test(complaint)));
  },
});

const press = (page, name) => page.getByRole("button", { name }).first().click();
const figure = (page) => page.locator("main .scene");
const table = (page) => page.getByRole("table").first();
const header = (page) => page.getByRole("banner");
const message = (page) => page.locator(".failure, .not-loaded");

async function expectWorking(page) {
  await ready(page);
  await expect(page.locator("body")).toHaveCSS("display", "flex");
  await expect(page.getByRole("link", { name: "Lessons", exact: true }).first()).toBeVisible();
  await expect(message(page).filter({ visible: true })).toHaveCount(0);
}

async function saveLivePage(page) {
  await press(page, "Share");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, /Live page/)]);
  return readFileSync(await download.path(), "utf8");
}

/** A file of each kind: the address that needs it, and how to tell that it has arrived. */
const USES = {
  "halfwheel.wasm": {},
  "halfwheel_worker.wasm": {},
  "bindings.js": {},
  "worker.js": {},
  "boot.js": {},
  "retry.js": {},
  "floor.js": {},
  "style.css": {},
  "later.css": {},
  "icon.svg": {},
  "opening/en.bin": {},
  "text/en.txt": {},
  "text/zh.txt": {
    address: "?lang=en",
    async check(page) {
      await press(page, "中文");
      await expect(header(page)).toContainText("课程");
    },
  },
  "course/en/clocks.bin": {
    address: "#lesson=clocks",
    check: (page) => expect(page.locator(".lesson-panel")).toContainText(/clock/i),
  },
  "compare/designs.en.bin": { address: "#page=compare", check: (page) => expect(table(page)).toBeVisible() },
  "names.txt": { address: "#page=compare", check: (page) => expect(table(page)).toBeVisible() },
  "halfwheel.html": {
    check: async (page) =>
      expect(await saveLivePage(page)).toMatch(/data-asset="halfwheel_worker\.wasm"[^]*<\/html>\s*$/),
  },
};

test("every file but four has a hash in its name", () => {
  const plain = builtFiles().filter((name) => !/\.[0-9a-f]{8}\.\w+$/.test(name));
  expect(plain.sort()).toEqual(["embed.js", "halfwheel.html", "index.html", "schema.json"]);
});

/** These are loaded in different ways, and meet every fault. The others share one of the ways, and meet the subtlest. */
const WAYS = [
  "halfwheel.wasm",
  "text/en.txt",
  "bindings.js",
  "worker.js",
  "boot.js",
  "retry.js",
  "style.css",
  "halfwheel.html",
];

for (const [file, { address = "", check }] of Object.entries(USES)) {
  for (const fault of WAYS.includes(file) ? Object.keys(FAULTS) : ["stale"]) {
    test(`${file} that arrives once ${fault} is fetched afresh, which fixes the cache`, async ({ page, badHost }) => {
      const { site, count } = await badHost([file], fault);
      for (const visit of ["first", "second"]) {
        await page.goto("about:blank");
        await page.goto(site + address);
        await expectWorking(page);
        await check?.(page);
        await expect.poll(() => count(), `requests by the end of the ${visit} visit`).toBe(2);
      }
    });
  }
}

test("a worker's script that goes bad after it was checked is fetched afresh", async ({ page, serve, complaints }) => {
  const script = SUB_PATH + builtName("worker.js");
  const count = () => requests.filter((path) => path === script).length;
  // This host lets nothing be cached, so the worker asks again for what `boot.js` has checked.
  const { site, requests } = await serve({
    headers: () => ({ "cache-control": "no-store" }),
    intercept: (path, response) => path === script && count() === 2 && Boolean(response.writeHead(404).end()),
  });
  await page.goto(site);
  await expectWorking(page);
  expect(count()).toBe(4);
  complaints.length = 0;
});

const NEEDED_TO_START = ["style.css", "later.css", "boot.js", "bindings.js", "halfwheel.wasm", "text/en.txt"];
const WORKER_FILES = ["worker.js", "halfwheel_worker.wasm"];

test("the page starts when all that it needs arrives once as HTML", async ({ page, badHost }) => {
  const { site } = await badHost([...NEEDED_TO_START, ...WORKER_FILES], "as HTML");
  await page.goto(`${site}#start=kafka-commit`);
  await expectWorking(page);
});

for (const file of NEEDED_TO_START) {
  test(`${file} that is bad twice gets a message in both languages, and a reload works`, async ({ page, badHost }) => {
    const { site, count } = await badHost([file], "cut short", 2);
    await page.goto(`${site}#start=kafka-commit`);
    await expect(message(page).filter({ visible: true })).toContainText(/could not load[^]*加载失败/);
    await expect(message(page)).toBeInViewport();
    expect(count()).toBe(2);
    await page.reload();
    await expectWorking(page);
  });
}

for (const file of WORKER_FILES) {
  test(`${file} that stays bad gets a message on a link, and a reload works`, async ({ page, badHost }) => {
    const { site, fix } = await badHost([file], "stale", Infinity);
    await page.goto(`${site}#start=kafka-commit`);
    await expect(page.getByRole("alert")).toContainText("could not be loaded");
    fix();
    await page.reload();
    await expect(figure(page)).toContainText("Coordinator");
  });

  test(`${file} that is bad twice behind the opening story is fetched again by a press`, async ({ page, badHost }) => {
    const { site, count } = await badHost([file], "cut short", 2);
    await page.goto(site);
    await playing(page);
    await expect.poll(() => count()).toBe(2);
    await expect(async () => {
      await press(page, /^Order$/);
      await expect(page.getByRole("button", { name: "Undo" })).toBeEnabled({ timeout: 5_000 });
    }).toPass();
  });
}

for (const [file, address, shown] of [
  ["course/zh/clocks.bin", "#lesson=clocks", ".lesson-panel"],
  ["compare/designs.zh.bin", "#page=compare", "table"],
]) {
  test(`${file} that is bad twice gets a message in Chinese, and a reload works`, async ({ page, badHost }) => {
    const { site } = await badHost([file], "cut short", 2);
    await page.goto(`${site}?lang=zh${address}`);
    await expect(page.locator("main")).toContainText(/请检查.*网络/);
    await page.reload();
    await expect(page.locator(shown).first()).toBeVisible();
  });
}

test("a language that is bad twice leaves the page in the other, and the next press works", async ({
  page,
  badHost,
}) => {
  const { site } = await badHost(["text/zh.txt"], "cut short", 2);
  await page.goto(site);
  await ready(page);
  await press(page, "中文");
  await expect(page.locator(".notice")).toContainText("could not be loaded");
  await expectWorking(page);
  await press(page, "中文");
  await expect(header(page)).toContainText("课程");
});

test("with neither script the page's own message leads to the one file", async ({ page, badHost }) => {
  const { site } = await badHost(["retry.js", "boot.js"], "as HTML");
  await page.goto(site);
  await expect(page.getByRole("alert")).toContainText(/could not load[^]*加载失败/);
  await expectAccessible(page, ".not-loaded");
  await expect(page.getByRole("link", { name: "单文件版本" })).toHaveAttribute("href", "halfwheel.html");
});

test("a sandboxed frame on a host that allows other origins retries, and needs no one file", async ({
  page,
  serve,
  complaints,
}) => {
  const bad = new Set([...NEEDED_TO_START, ...WORKER_FILES].map((file) => SUB_PATH + builtName(file)));
  const { origin, requests } = await serve({
    pages: {
      "/": `<iframe sandbox="allow-scripts" width="1200" height="560" src="${SUB_PATH}#start=opening"></iframe>`,
    },
    headers: () => ({ ...FOR_EVER, "access-control-allow-origin": "*" }),
    intercept: (path, response) => bad.delete(path) && Boolean(response.end(INDEX)),
  });
  await page.goto(origin);
  await expectWorking(page.frames()[1]);
  expect([...bad]).toEqual([]);
  expect(requests).not.toContain(`${SUB_PATH}halfwheel.html`);
  complaints.length = 0;
});

test.describe("the page of an earlier release", () => {
  /** Starts a host that answers some requests for the page, by default the first, with one whose `files` have gone. */
  async function hostWithOldPage(serve, files, isOld = (nth) => nth === 0) {
    const renamed = (page, file) =>
      page.replaceAll(builtName(file), builtName(file).replace(/\w{8}(?=\.\w+$)/, "00000000"));
    let asked = 0;
    return serve({
      headers: () => FOR_EVER,
      intercept(path, response) {
        if (path !== SUB_PATH || !isOld(asked++)) return false;
        return Boolean(response.setHeader("content-type", "text/html").end(files.reduce(renamed, INDEX)));
      },
    });
  }

  for (const files of [["halfwheel.wasm"], ["style.css"], [...NEEDED_TO_START, ...WORKER_FILES]]) {
    test(`gives way to the new page, at the same address, without ${files}`, async ({ page, serve, complaints }) => {
      const { site } = await hostWithOldPage(serve, files);
      await page.goto(`${site}#start=kafka-commit`, { waitUntil: "commit" });
      await expect(page.locator("script[data-files]:not([data-files*='.00000000.'])")).toBeAttached();
      await expectWorking(page);
      await expect(figure(page)).toContainText("Coordinator");
      complaints.length = 0;
    });
  }

  test("reloads only once on a host that answers with each release by turns", async ({ page, serve, complaints }) => {
    const { site, requests } = await hostWithOldPage(serve, ["halfwheel.wasm"], (nth) => nth % 2 === 0);
    await page.goto(site, { waitUntil: "commit" });
    await expect(page.locator(".failure")).toContainText("could not load");
    expect(requests.filter((path) => path === SUB_PATH)).toHaveLength(4);
    complaints.length = 0;
  });

  test("that is already running asks for a reload when a file has gone", async ({ page, serve, complaints }) => {
    const { site } = await hostWithOldPage(serve, ["names.txt"]);
    await page.goto(site);
    await ready(page);
    await page.getByRole("link", { name: "Compare" }).click();
    await expect(page.locator(".failure")).toContainText(/has been updated.*已更新/);
    await page.getByRole("button", { name: "Reload" }).click();
    await expect(table(page)).toBeVisible();
    complaints.length = 0;
  });
});
