// Finding a failure.

import { expectText, scenarioText } from "./support/editor.js";
import { button, press, sentence } from "./support/stage.js";
import { PHONE, expect, expectAccessible, fragmentOf, halfwheel, ready, test } from "./support/test.js";

const SEARCH = { timeout: 120_000 };
test.describe.configure({ timeout: 180_000 });

/** @param {import("@playwright/test").Page} page */
function sheetOf(page, opener = "Find a failure") {
  const sheet = page.getByRole("dialog");
  return {
    status: sheet.locator(".search-status"),
    promise: (/** @type {string} */ name) =>
      sheet.getByRole("listitem").filter({ has: page.getByText(name, { exact: true }) }),
    press: (/** @type {string} */ name) => sheet.getByRole("button", { name, exact: true }).click(),
    open: () => press(page, opener),
    finished: () => expect(sheet.locator("footer p").first()).toBeVisible(SEARCH),
  };
}

test("it finds what the command finds, and the failure plays and can be undone", async ({ page, open }) => {
  const text = "# mine\nstock.dedupe = 'redis-first'\n";
  await open(`?lang=en${fragmentOf(text)}`);
  const sheet = sheetOf(page);
  await sheet.open();
  await sheet.press("1");
  await sheet.finished();
  const report = JSON.parse(halfwheel(["search", "-", "--faults", "1", "--json"], text).stdout);
  await expect(sheet.status).toContainText(`${report.runs.toLocaleString("en")} runs`);
  for (const { promise, verdict } of report.promises) await expect(sheet.promise(promise)).toHaveClass(verdict);
  await expectAccessible(page, ".sheet");

  await sheet.promise("no-loss").getByRole("button", { name: "Play this failure" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect.poll(() => halfwheel(["run", page.url(), "--json"]).stdout).toContain('"promise":"no-loss"');

  // The answers wait for the reader, and a second look adds no second copy of the fault.
  await sheet.open();
  await sheet.promise("no-loss").getByRole("button", { name: "Why?" }).click();
  await expect(page.locator(".causes li").last()).toContainText("never deducted");
  await page.keyboard.press("Escape");
  await button(page, "Undo").click();
  await expect.poll(() => halfwheel(["run", page.url()]).status).toBe(0);
});

test("a failure that needs only a payment plays with that payment", async ({ page, open }) => {
  await open(`?lang=en${fragmentOf("delay = 'timer-message'\ntimeouts.guard = 'none'")}`);
  const sheet = sheetOf(page);
  await sheet.open();
  await expect(sheet.promise("paid-kept")).toContainText("broken with no fault", SEARCH);
  await sheet.promise("paid-kept").getByRole("button", { name: "Play this failure" }).click();
  await expect.poll(() => halfwheel(["run", page.url(), "--json"]).stdout).toContain('"promise":"paid-kept"');
});

test("a 20-minute outage loses a half message that shorter ones do not", async ({ page, open }) => {
  await page.setViewportSize(PHONE);
  await open(`?lang=zh${fragmentOf("stock.dedupe = 'unique-key'")}`);
  const sheet = sheetOf(page, "搜索故障");
  await sheet.open();
  await sheet.press("1");
  await expect(sheet.promise("no-loss")).toHaveClass("holds", SEARCH);
  await expect(page.locator(".search footer")).toContainText("最多加入 1 个故障");
  await sheet.press("20 分钟");
  await expect(sheet.promise("no-loss")).toHaveClass("broken", SEARCH);
  await expect(sheet.promise("no-loss")).toContainText("20 分钟");
});

test("the reader chooses the kinds of fault, but cannot choose none", async ({ page, open }) => {
  await open(`?lang=en${fragmentOf("stock.dedupe = 'unique-key'\nsearch.kinds = ['drop']")}`);
  const sheet = sheetOf(page);
  await sheet.open();
  await sheet.press("1");
  await page.locator(".search-choices summary").click();
  await sheet.press("lost messages");
  await expect(page.getByRole("button", { name: "lost messages" })).toHaveAttribute("aria-pressed", "true");
  await expect(sheet.promise("no-loss")).toHaveClass("holds", SEARCH);
  await sheet.press("power loss");
  await expect(sheet.promise("no-loss")).toContainText("loses power", SEARCH);
});

test("a long search shows progress, and stopping it leaves unbroken promises open", async ({ page, open }) => {
  await open(`?lang=en${fragmentOf("order = [{ count = 3 }]")}`);
  const sheet = sheetOf(page);
  await sheet.open();
  await sheet.press("3");
  await expect(sheet.status).toContainText("add 2 faults", SEARCH);
  await expect(page.getByRole("dialog").getByRole("progressbar")).toBeVisible();
  await sheet.press("Stop");
  await expect(sheet.status).toContainText("Stopped");
  await expect(sheet.promise("no-duplicate")).toHaveClass("broken");
  await expect(sheet.promise("no-loss")).toHaveClass("open");
  await sheet.press("Search again");
  await expect(sheet.status).toContainText("add 2 faults", SEARCH);
  await page.keyboard.press("Escape");
  await sheet.open();
  await expect(sheet.status).toContainText("Stopped");
});

test("it searches a Kafka scenario", async ({ page, open }) => {
  await open(`?lang=en${fragmentOf("kind = 'kafka'\nprocessor = { inputs = 1, guarantee = 'at-least-once' }")}`);
  const sheet = sheetOf(page);
  await sheet.open();
  await expect(sheet.promise("exactly-once")).toContainText("broken by 1 fault", SEARCH);
});

/** Plays the failure of a promise, which must be the scenario's one fault, and returns the promises that break. */
async function playFailure(page, promise) {
  const sheet = sheetOf(page);
  await sheet.open();
  await button(sheet.promise(promise), "Play this failure").click(SEARCH);
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.keyboard.press("End");
  await expect(page.locator(".verdict.broken")).toBeVisible();
  await expect(button(page, "Inject · 1")).toBeVisible();
  return JSON.parse(halfwheel(["run", page.url(), "--json"]).stdout).broken.map(({ promise }) => promise);
}

async function choose(page, name, value) {
  const before = new URLSearchParams(new URL(page.url()).hash.slice(1)).get("s");
  await press(page, "Settings");
  await page.getByRole("combobox", { name }).selectOption(value);
  await expect(page).toHaveURL((url) => new URLSearchParams(url.hash.slice(1)).get("s") !== before);
  await page.keyboard.press("Escape");
}

test("a second failure takes the place of the first, and keeps what was set in between", async ({ page, open }) => {
  const text = "# mine\npublish = 'send-then-write'\nstock.dedupe = 'none'\n";
  await open(`${fragmentOf(text)}&step=1&find=1`);
  expect(await playFailure(page, "no-ghost")).toContain("no-ghost");

  await choose(page, "Dedupe", "unique-key");
  await choose(page, "Dedupe", "none");
  expect(await playFailure(page, "no-duplicate")).toContain("no-duplicate");

  await page.getByRole("link", { name: "Compare" }).click();
  await expect(page.getByRole("table").first()).toBeVisible();
  await page.goBack();
  await expect(sentence(page)).toBeVisible();
  expect(await playFailure(page, "no-ghost")).toContain("no-ghost");

  await choose(page, "Dedupe", "redis-first");
  expect(await playFailure(page, "no-loss")).toContain("no-loss");
  await press(page, "Edit");
  await expectText(scenarioText(page), /^# mine\n[^]*redis-first/);
});

test("the bounds outlast a change of setting, a reload and Share", async ({ page, open }) => {
  await open("#start=all-goes-well&step=1");
  const sheet = sheetOf(page);
  const expectBounds = async () => {
    await sheet.open();
    for (const name of ["1", "20 min"]) await expect(button(page, name)).toHaveAttribute("aria-pressed", "true");
    await page.keyboard.press("Escape");
  };
  await sheet.open();
  await sheet.press("1");
  await sheet.press("20 min");
  await expect(page).toHaveURL(/find=1_.*20m/);
  await page.keyboard.press("Escape");

  await choose(page, "Dedupe", "redis-first");
  await expectBounds();
  await page.reload();
  await ready(page);
  await expectBounds();
  await press(page, "Share");
  await expect(page.getByLabel(/^Link to step/)).toHaveValue(/find=1_.*20m/);
});

test("the search has a worker for each core, which ends with it, and the page's own is free", async ({
  page,
  open,
}) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 }));
  await open(`${fragmentOf("order = [{ count = 3 }]")}&step=1&find=3`);
  const sheet = sheetOf(page);
  await sheet.open();
  await expect.poll(() => page.workers().length).toBe(1 + 3);
  await expect(sheet.status).toContainText(/[1-9][\d,]* runs/, SEARCH);

  // The page's own worker answers this press while the search goes on.
  await sheet.press("2 h");
  await expect(button(page, "2 h")).toHaveAttribute("aria-pressed", "true");
  await sheet.press("Stop");
  await expect.poll(() => page.workers().length).toBe(1);

  await sheet.press("Search again");
  await expect.poll(() => page.workers().length).toBe(1 + 3);
  await page.keyboard.press("Escape");
  await expect.poll(() => page.workers().length).toBe(1);
});
