import { PHONE, expect, expectAccessible, fragmentOf, halfwheel, test } from "./support/test.js";

const SEARCH = { timeout: 120_000 };
test.describe.configure({ timeout: 180_000 });

/** @param {import("@playwright/test").Page} page */
function sheetOf(page) {
  const sheet = page.getByRole("dialog");
  return {
    status: sheet.locator(".search-status"),
    promise: (/** @type {string} */ name) => sheet.locator(`[data-promise=${name}]`),
    press: (/** @type {string} */ name) => sheet.getByRole("button", { name, exact: true }).click(),
    open: () => page.locator("[data-act=find]").click(),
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
  await page.locator("[data-act=undo]").click();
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
  const sheet = sheetOf(page);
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
  await expect(page.getByRole("dialog").getByRole("progressbar")).toBeVisible();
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
