// The playground, used as a reader would use it.

import { PHONE, expect, expectAccessible, fragmentOf, halfwheel, ready, test } from "./support/test.js";

const act = (page, name) => page.locator(`[data-act="${name}"]`).filter({ visible: true });
const sentence = (page) => page.locator(".sentence");
const rowSaying = (page, words) => page.locator("button.row").filter({ hasText: words });
const sheet = (page) => page.getByRole("dialog");

test("dropping the commit brings a check-back and one deduction, while the wheel turns", async ({ page, open }) => {
  await open();
  await page.evaluate(() => {
    const seen = (window.seen = { angles: new Set(), rounds: [] });
    new MutationObserver(() => {
      seen.angles.add(document.querySelector(".wheel .pointer")?.style.transform);
      const rounds = document.querySelector(".wheel .o0 .rounds text")?.textContent;
      if (rounds && rounds !== seen.rounds.at(-1)) seen.rounds.push(rounds);
    }).observe(document.querySelector(".wheel"), { subtree: true, childList: true, attributes: true });
  });
  await act(page, "speed").dblclick();
  await page.getByRole("button", { name: "Drop this commit" }).click({ timeout: 60_000 });

  await expect(page.locator(".arrow.lost.o1")).toHaveCount(1);
  await expect(sentence(page)).toContainText("every promise holds", { timeout: 60_000 });
  await expect(page.locator(".arrow.message.left.o1")).toHaveCount(1);
  await expect(rowSaying(page, "Stock is deducted for order B")).toHaveCount(1);
  const seen = await page.evaluate(() => ({ angles: window.seen.angles.size, rounds: window.seen.rounds }));
  expect(seen.rounds).toEqual(["2", "1", "0"]);
  expect(seen.angles).toBeGreaterThan(4);

  const [, order] = JSON.parse(halfwheel(["run", page.url(), "--json"]).stdout).orders;
  // The scan at 30 s finds A's op record, and so 5.3.3 sleeps for a second before it checks.
  expect(order).toMatchObject({ id: "B", checks_ms: [31_000], deductions: 1, status: "paid" });
});

test("a fault made by keyboard alone is listed, reloads, and can be removed and restored", async ({ page, open }) => {
  await open("#start=all-goes-well&step=1");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await page.locator(".row.current").press("Enter");
  await page.keyboard.press("Tab");
  await expect(page.locator(":focus")).toHaveText("Drop it");
  await page.keyboard.press("Enter");
  await expect(sentence(page)).toContainText("is lost");
  await expect(page.locator(":focus")).toHaveClass(/row/);

  await page.reload();
  await ready(page);
  await page.locator(".actions").getByRole("button", { name: "Break · 1" }).press("Enter");
  await sheet(page).getByRole("button", { name: "Remove" }).press("Enter");
  await expect(sheet(page).locator(".faults")).toHaveCount(0);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+z");
  await expect(page.getByRole("button", { name: "Break · 1" })).toBeVisible();
});

test("a wrong check policy loses the order, and the promise leads to its causes", async ({ page, open }) => {
  await open("#start=commit-lost");
  await act(page, "settings").click();
  await sheet(page).getByText("Order service", { exact: true }).click();
  await sheet(page).locator('[name="orders.check"]').selectOption("always-rollback");
  await act(page, "close").click();
  await page.keyboard.press("End");
  await page.locator(".verdict.broken").click();
  await page.getByRole("button", { name: "Why?" }).click();
  await sheet(page).locator(".causes .harm").first().click();
  await expect(sentence(page)).toContainText("is lost");
});

test("another design says which fault no longer applies, and a bad setting says why", async ({ page, open }) => {
  await open("#start=commit-lost");
  await act(page, "settings").click();
  await sheet(page).locator('[name="broker"]').selectOption("kafka");
  await expect(sheet(page).locator(".notice")).toContainText("RocketMQ");
  await expect(sheet(page).locator('[name="broker"]')).toHaveValue("rocketmq-5");
  await sheet(page).locator('[name="publish"]').selectOption("outbox");
  await expect(sheet(page).locator(".notice")).toContainText("No longer applies");
});

test("a bad link shows its line in the reader's language, and keeps its address", async ({ page, open }) => {
  const fragment = fragmentOf('title = "x"\npublish = "outbx"');
  await open(`?lang=zh${fragment}`);
  await expect(page.getByRole("alert")).toContainText("第 2 行");
  await expect(page.getByRole("alert")).toContainText("outbox");
  await expect(page.locator("button.row")).toBeVisible();
  await expectAccessible(page);

  await open("#s=S0xOzk9LK1KwVV");
  await expect(page.getByRole("alert")).toContainText("link");
  expect(page.url()).toContain("#s=S0xOzk9LK1KwVV");
});

test("the language comes from the address, then the saved choice, then the browser", async ({ page, open }) => {
  await open();
  await page.getByRole("button", { name: "中文" }).click();
  await expect(sentence(page)).toContainText("半消息");
  await open();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh");
  await open("?lang=en");
  await expect(sentence(page)).toContainText("half");
});

test("a paused page asks for no frame and no timer", async ({ page }) => {
  // The fake clock hides the mark that `open` waits for.
  await page.clock.install();
  await page.goto("./#start=commit-lost&step=3");
  await expect(sentence(page)).toContainText("is lost");
  await page.clock.runFor(1_000);
  const work = await page.evaluateHandle(() => {
    const calls = [];
    for (const name of ["requestAnimationFrame", "setTimeout"]) window[name] = () => calls.push(name);
    new MutationObserver(() => calls.push("change")).observe(document.body, { subtree: true, childList: true });
    return calls;
  });
  await page.clock.runFor(60_000);
  expect(await work.jsonValue()).toEqual([]);
});

test("the bare address shows its first picture without any script of the app", async ({ page, complaints }) => {
  await page.route(/\.wasm/, () => {});
  await page.goto("./?lang=zh", { waitUntil: "domcontentloaded" });
  await expect(page.locator(".sentence p").filter({ visible: true })).toContainText("半消息");
  await expect(page.locator(".row").filter({ visible: true })).toHaveCount(1);
  expect(complaints).toEqual([]);
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true });

  test("a node is crashed and an order placed and paid by touch", async ({ page, open }) => {
    await open("?lang=zh#start=opening&step=6");
    await page.locator(".lifeline").filter({ hasText: "库存服务" }).tap();
    await sheet(page).getByRole("button", { name: "宕机" }).first().tap();
    await expect(page.locator(".lifeline.down")).toContainText("库存服务");
    await act(page, "place").tap();
    await expect(page.locator(".row .o2").first()).toBeVisible();
    await act(page, "pay").tap();
    await sheet(page).getByRole("button", { name: "A", exact: true }).tap();
    await expect(sheet(page)).toBeHidden();
    const { orders } = JSON.parse(halfwheel(["run", page.url(), "--json"]).stdout);
    expect(orders.map(({ status }) => status)).toEqual(["paid", "paid", "cancelled"]);
  });
});

for (const [lang, theme, viewport] of [
  ["en", "light", PHONE],
  ["zh", "dark", PHONE],
  ["zh", "light", { width: 1280, height: 800 }],
  ["en", "dark", { width: 700, height: 560 }],
]) {
  test(`every panel and sheet fits and is accessible: ${lang}, ${theme}, ${viewport.width} px`, async ({
    page,
    open,
  }) => {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ reducedMotion: "reduce" });
    await open(`?lang=${lang}&theme=${theme}#start=opening&step=12`);
    await page.locator(".row.current").click();
    await expectAccessible(page);
    for (const control of await page.locator(".controls button, header a, header button").all()) {
      await expect(control).toBeInViewport({ ratio: 0.98 });
    }
    for (const tab of await page.locator(".stage > .tabs button").all()) {
      await tab.click();
      await expectAccessible(page, ".stage");
    }
    for (const name of ["starts", "settings", "break", "promises"]) {
      await act(page, name).last().click();
      await expectAccessible(page, "dialog");
      await page.keyboard.press("Escape");
    }
  });
}
