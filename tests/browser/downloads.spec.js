// A bad download is not for ever. The hosts here let caches keep every answer for a year, good or bad, and no test
// uses `page.route`, which would turn the browser's cache off.

import { readFileSync } from "node:fs";

import { DIST, SUB_PATH, STRICT_POLICY, builtFiles, builtName } from "./support/host.js";
import { expect, expectAccessible, ready, test as base } from "./support/test.js";

const INDEX = readFileSync(`${DIST}/index.html`, "utf8");
const FOR_EVER = { "cache-control": "max-age=31536000, immutable" };

/** A file of another release. It still parses: a module gains an empty section, and text a space. */
function stale(bytes) {
  const isModule = bytes[0] === 0;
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
      return { ...server, count };
    });
    // The browser logs each bad answer.
    complaints.splice(0, Infinity, ...complaints.filter((complaint) => /Content Security|^asked for/.test(complaint)));
  },
});

const act = (page, name) => page.locator(`[data-act="${name}"]`).first().click();
const message = (page) => page.locator(".failure, .not-loaded");

async function expectWorking(page) {
  await ready(page);
  await expect(page.locator("body")).toHaveCSS("display", "flex");
  await expect(page.getByRole("link", { name: "Lessons", exact: true }).first()).toBeVisible();
  await expect(message(page).filter({ visible: true })).toHaveCount(0);
}

async function save(page, file) {
  await act(page, "share");
  const [download] = await Promise.all([page.waitForEvent("download"), act(page, `save:${file}`)]);
  return readFileSync(await download.path(), "utf8");
}

/** Keeps the later module from coming in the background, so that only the blocking request brings it. */
function withoutBackgroundDownload(page) {
  return page.addInitScript(() => {
    const { fetch } = window;
    window.fetch = (address, options) => (/later\./.test(address) ? new Promise(() => {}) : fetch(address, options));
  });
}

async function openKafka(page) {
  await act(page, "starts");
  await page.getByRole("dialog").getByText("Kafka").first().click();
  await act(page, "start:kafka-commit");
}

/** A file of each kind: the address that needs it, and how to tell that it has arrived. */
const USES = {
  "halfwheel.wasm": {},
  "later.wasm": { address: "#start=kafka-commit" },
  "bindings.js": {},
  "boot.js": {},
  "retry.js": {},
  "style.css": {},
  "icon.svg": {},
  "text/en.txt": {},
  "text/zh.txt": {
    address: "?lang=en",
    async check(page) {
      await act(page, "language");
      await expect(page.locator("body > header")).toContainText("课程");
    },
  },
  "course/en/clocks.txt": {
    address: "#lesson=clocks",
    check: (page) => expect(page.locator(".course.guide")).toContainText(/clock/i),
  },
  "compare/designs.en.html": {
    address: "#page=compare",
    check: (page) => expect(page.locator("table.designs")).toBeVisible(),
  },
  "names.txt": {
    address: "#page=compare",
    check: (page) => expect(page.locator("table.designs")).toBeVisible(),
  },
  "pictures/light.css": {
    check: async (page) =>
      expect(await save(page, "svg")).toContain(readFileSync(`${DIST}/${builtName("pictures/light.css")}`, "utf8")),
  },
  "halfwheel.html": {
    check: async (page) => expect(await save(page, "html")).toMatch(/data-asset="later\.wasm"[^]*<\/html>\s*$/),
  },
};

test("every file but four has a hash in its name", () => {
  const plain = builtFiles().filter((name) => !/\.[0-9a-f]{8}\.\w+$/.test(name));
  expect(plain.sort()).toEqual(["embed.js", "halfwheel.html", "index.html", "schema.json"]);
});

/** These are loaded in different ways, and meet every fault. The others share one of the ways, and meet the subtlest. */
const WAYS = ["halfwheel.wasm", "text/en.txt", "bindings.js", "boot.js", "retry.js", "style.css", "halfwheel.html"];

for (const [file, { address = "", check }] of Object.entries(USES)) {
  for (const fault of WAYS.includes(file) ? Object.keys(FAULTS) : ["stale"]) {
    test(`${file} that arrives once ${fault} is fetched afresh, which mends the cache`, async ({ page, badHost }) => {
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

for (const fault of Object.keys(FAULTS)) {
  test(`the blocking request fetches a later module that arrives ${fault} afresh`, async ({ page, badHost }) => {
    const { site, count } = await badHost(["later.wasm"], fault);
    await withoutBackgroundDownload(page);
    for (const visit of ["first", "second"]) {
      await page.goto("about:blank");
      await page.goto(site);
      await ready(page);
      await openKafka(page);
      await expect(page.locator(".heads")).toContainText("Coordinator");
      expect(count(), `requests by the end of the ${visit} visit`).toBe(2);
    }
  });
}

const NEEDED_TO_START = ["style.css", "boot.js", "bindings.js", "halfwheel.wasm", "later.wasm", "text/en.txt"];

test("the page starts when all that it needs arrives once as HTML", async ({ page, badHost }) => {
  const { site } = await badHost(NEEDED_TO_START, "as HTML");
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

test("a later module that is bad twice on the blocking request gets a message", async ({ page, badHost }) => {
  const { site } = await badHost(["later.wasm"], "stale", 2);
  await withoutBackgroundDownload(page);
  await page.goto(site);
  await ready(page);
  await page.evaluate(() => (location.hash = "start=kafka-commit"));
  await expect(page.locator(".failure")).toContainText("could not load");
  await page.reload();
  await ready(page);
  await openKafka(page);
  await expect(page.locator(".heads")).toContainText("Coordinator");
});

for (const [file, address, shown] of [
  ["course/zh/clocks.txt", "#lesson=clocks", ".course.guide"],
  ["compare/designs.zh.html", "#page=compare", "table.designs"],
]) {
  test(`${file} that is bad twice gets a message in Chinese, and a reload works`, async ({ page, badHost }) => {
    const { site } = await badHost([file], "cut short", 2);
    await page.goto(`${site}?lang=zh${address}`);
    await expect(page.locator("main")).toContainText(/请检查.*网络/);
    await page.reload();
    await expect(page.locator(shown)).toBeVisible();
  });
}

test("a language that is bad twice leaves the page in the other, and the next press works", async ({
  page,
  badHost,
}) => {
  const { site } = await badHost(["text/zh.txt"], "cut short", 2);
  await page.goto(site);
  await ready(page);
  await act(page, "language");
  await expect(page.locator(".notice")).toContainText("could not be loaded");
  await expectWorking(page);
  await act(page, "language");
  await expect(page.locator("body > header")).toContainText("课程");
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
  const bad = new Set(NEEDED_TO_START.map((file) => SUB_PATH + builtName(file)));
  const { origin, requests } = await serve({
    pages: {
      "/": `<iframe sandbox="allow-scripts" width="900" height="560" src="${SUB_PATH}#start=opening"></iframe>`,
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

  for (const files of [["halfwheel.wasm"], ["style.css"], NEEDED_TO_START]) {
    test(`gives way to the new page, at the same address, without ${files}`, async ({ page, serve, complaints }) => {
      const { site } = await hostWithOldPage(serve, files);
      await page.goto(`${site}#start=kafka-commit`, { waitUntil: "commit" });
      await expect(page.locator("script[data-files]:not([data-files*='.00000000.'])")).toBeAttached();
      await expectWorking(page);
      await expect(page.locator(".heads")).toContainText("Coordinator");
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
    await expect(page.locator("table.designs")).toBeVisible();
    complaints.length = 0;
  });
});
