// The playground, used as a reader would use it.

import { button, currentRow, position, press, sentence, sheet } from "./support/stage.js";
import { PHONE, expect, expectAccessible, fragmentOf, ready, report, test } from "./support/test.js";

test("dropping the commit brings a check-back and one deduction", async ({ page, open }) => {
  await open();
  await button(page, /Speed/).dblclick();
  const invitation = button(page, "Drop this commit");
  await expect(invitation).toBeVisible();
  const [offer, figure] = [await invitation.boundingBox(), await page.locator(".figure").boundingBox()];
  expect(offer.y).toBeGreaterThanOrEqual(figure.y + figure.height);
  await invitation.dblclick();

  await expect(sentence(page)).toContainText("is lost");
  await expect(sheet(page)).toBeHidden();
  await expect(sentence(page)).toContainText("no violation", { timeout: 60_000 });
  await expect(button(page, "Inject · 1")).toBeVisible();
  await expect(button(page, "Play")).toBeVisible();
  expect(report(page).orders).toMatchObject([{ checks_ms: [30_000], deductions: 1, status: "cancelled" }]);
});

test("a fault made by keyboard alone is listed, reloads, and can be removed and restored", async ({ page, open }) => {
  await open("#start=all-goes-well&step=1");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await expect(position(page)).toHaveValue("3");
  await currentRow(page).press("Enter");
  await page.keyboard.press("Tab");
  await expect(page.locator(":focus")).toHaveText("Drop it");
  await page.keyboard.press("Enter");
  await expect(sentence(page)).toContainText("is lost");
  await expect(page.locator(":focus")).toHaveAccessibleName(/Step 3/);

  await page.reload();
  await ready(page);
  await button(page, "Inject · 1").press("Enter");
  await button(sheet(page), "Remove").press("Enter");
  await expect(button(sheet(page), "Remove")).toHaveCount(0);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+z");
  await expect(button(page, "Inject · 1")).toBeVisible();
});

test("two quick presses of Order place two orders", async ({ page, open }) => {
  await open("#start=all-goes-well&step=2");
  await button(page, "Order").evaluate((order) => [order.click(), order.click()]);
  await expect.poll(() => report(page).orders.map(({ id }) => id)).toEqual(["A", "B", "C"]);
});

test("a wrong check policy loses the order, and the promise leads to its causes", async ({ page, open }) => {
  await open("#start=commit-lost");
  await button(page, "Settings").click();

  await sheet(page).locator('[name="orders.check"]').selectOption("always-rollback");
  await expect(page).toHaveURL(/#s=/);
  await button(sheet(page), "Close").click();
  await page.keyboard.press("End");
  await page.locator(".verdict.broken").click();
  await button(page, "Why?").click();
  await button(sheet(page), /is lost/).click();
  await expect(sentence(page)).toContainText("is lost");
});

test("another design says which fault no longer applies, until it is undone", async ({ page, open }) => {
  const notice = page.getByRole("status").filter({ hasText: "No longer applies" });
  await open("#start=commit-lost");
  await button(page, "Settings").click();
  await sheet(page).locator('[name="publish"]').selectOption("outbox");
  await expect(notice).toBeVisible();
  await button(sheet(page), "Close").click();
  await button(page, "Undo").click();
  await expect(page).toHaveURL(/#start=commit-lost/);
  expect(await notice.count()).toBe(0);
});

test("a bad link shows its line in the reader's language, and keeps its address", async ({ page, open }) => {
  await open(`?lang=zh${fragmentOf('title = "x"\npublish = "outbx"')}`);
  await expect(page.getByRole("alert")).toContainText("第 2 行");
  await expect(page.getByRole("alert")).toContainText("outbox");
  await expect(currentRow(page)).toBeVisible();
  await expectAccessible(page);

  await open("#s=S0xOzk9LK1KwVV");
  await expect(page.getByRole("alert")).toContainText("link");
  expect(page.url()).toContain("#s=S0xOzk9LK1KwVV");
});

test("the language comes from the address, then the saved choice, then the browser", async ({ page, open }) => {
  await open("?autoplay=0");
  await button(page, "中文").click();
  await expect(sentence(page)).toContainText("半消息");
  await open();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh");
  await open("?lang=en&autoplay=0");
  await expect(sentence(page)).toContainText("half");
});

for (const viewport of [PHONE, { width: 1280, height: 800 }]) {
  test(`the first picture needs no WebAssembly, and is where the app draws: ${viewport.width} px`, async ({ page }) => {
    const shown = (selector) => page.locator(selector).filter({ visible: true });
    const parts = ["h1", ".starts", ".sentence p", ".scene", ".scene .machine", ".play"];
    const boxes = () => Promise.all(parts.map((part) => shown(part).first().boundingBox()));
    const held = [];
    await page.setViewportSize(viewport);
    await page.route(/\.wasm/, (route) => held.push(route));
    await page.goto("./?lang=zh&autoplay=0", { waitUntil: "domcontentloaded" });
    await expect(shown(".sentence p")).toContainText("半消息");
    const baked = await boxes();
    await page.unroute(/\.wasm/);
    await ready(page);
    expect(await boxes()).toEqual(baked);
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true });

  test("a node is crashed and an order placed and paid by touch", async ({ page, open }) => {
    await open("?lang=zh#start=opening&step=6");
    await button(page.locator(".figure"), /库存服务/).tap();
    await button(sheet(page), "宕机").first().tap();
    await expect(sentence(page)).toContainText("库存服务");
    await press(page, "下单");
    await expect(sentence(page).locator(".chip").first()).toHaveText("C");
    await press(page, "支付");
    await button(sheet(page), "A").tap();
    await expect(sheet(page)).toBeHidden();
    expect(report(page).orders.map(({ status }) => status)).toEqual(["paid", "paid", "cancelled"]);
  });
});

for (const [width, height] of [
  [320, 568],
  [360, 560],
  [667, 375],
]) {
  test(`at ${width}×${height} the controls cover neither the diagram nor the offer`, async ({ page, open }) => {
    await page.setViewportSize({ width, height });
    await open("#start=one-order&step=3");
    for (const part of [page.locator(".figure"), currentRow(page), button(page, "Drop this commit")]) {
      await expect(part).toBeInViewport({ ratio: 0.98 });
    }
    for (const control of await page.locator(".controls, header").getByRole("button").all()) {
      await expect(control).toBeInViewport({ ratio: 0.98 });
    }
    const overflow = await sentence(page).evaluate((box) => box.scrollHeight - box.clientHeight);
    expect(overflow).toBe(0);
  });
}

for (const [lang, theme, viewport] of [
  ["en", "light", PHONE],
  ["zh", "dark", PHONE],
  ["zh", "light", { width: 1280, height: 800 }],
  ["en", "dark", { width: 700, height: 560 }],
]) {
  test(`the stage and its menus fit and are accessible: ${lang}, ${theme}, ${viewport.width} px`, async ({
    page,
    open,
  }) => {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ reducedMotion: "reduce" });
    await open(`?lang=${lang}&theme=${theme}#start=commit-lost&variant=2&step=99`);
    await expect(page.locator(".verdict.broken")).toBeVisible();
    await position(page).fill("3");
    await currentRow(page).click();
    await expect(page.locator(".row-menu")).toBeInViewport({ ratio: 1 });
    await page.keyboard.press("End");
    await expectAccessible(page);
    for (const opener of await page.locator(".opener:visible").all()) {
      await opener.click();
      for (const control of await page.locator(".controls, header").locator("a:visible, button:visible").all()) {
        await expect(control).toBeInViewport({ ratio: 0.98 });
      }
      await expectAccessible(page);
      await page.keyboard.press("Escape");
      await expect(opener).toHaveAttribute("aria-expanded", "false");
    }
  });
}
