// The text and the figure, each following the other, and nothing lost on the way.

import { readFileSync } from "node:fs";

import { expectText, marked, paste, scenarioText, selected } from "./support/editor.js";
import { expectTitled } from "./support/figure.js";
import { button } from "./support/stage.js";
import { PHONE, expect, expectAccessible, fragmentOf, ready, test as base } from "./support/test.js";

const GOOD = '# Mine\ntitle = "好的 🙂"\n';
const BAD = `${GOOD}pubilsh = "outbox"\n`;

const test = base.extend({
  /** The editor's text box. */
  text: async ({ page, open }, use) => {
    await open(`${fragmentOf(GOOD)}&step=2`);
    await page.getByRole("button", { name: "Edit", exact: true }).click();
    await use(scenarioText(page));
  },
});

test("typing changes the figure, and a click on the figure changes the text", async ({ page, text }) => {
  await expectText(text, GOOD);
  await text.press("Control+End");
  await text.pressSequentially('rename = [{ node = "stock", to = "Depot" }]');
  await expect(page.locator(".scene")).toContainText("Depot");
  await expect(text).toBeFocused();
  await text.pressSequentially("\n# Typed just now");
  await page.getByRole("button", { name: "Order", exact: true }).click();
  await expectText(text, /^# Mine[^]*id = "B"/);
  await page.getByRole("button", { name: "Undo" }).click();
  await expectText(text, /^# Mine[^]*# Typed just now$/);
});

test("a mistake is shown at its line, and costs neither the text nor the run", async ({ page, text }) => {
  await paste(text, BAD);
  await expect(page.locator(".mistake")).toContainText("The nearest is publish");
  await expect(marked(page, "wrong")).toHaveText("3");
  await expectTitled(page, "好的 🙂");
  await page.getByRole("button", { name: "Go there" }).click();
  expect(await selected(text)).toBe("pubilsh");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Order", exact: true }).click();
  await expect(page.locator(".notice")).toContainText("Fix it or undo it first");
  await expectText(text, BAD);
  await page.reload();
  await ready(page);
  await expectText(text, BAD);
  await button(page, "Close").click();
  await button(page, "Edit the text").click();
  await expectText(text, BAD);
  await button(page, "Undo").click();
  await expectText(text, GOOD);
});

test("Go there follows the mistake that is shown now", async ({ page, text }) => {
  await paste(text, BAD);
  await expect(page.locator(".mistake")).toContainText("pubilsh");
  await paste(text, `dealy = "wheel"\n${GOOD}`);
  await expect(page.locator(".mistake")).toContainText("dealy");
  await button(page, "Go there").click();
  expect(await selected(text)).toBe("dealy");
});

test("a fault that never strikes is pointed out", async ({ page, text }) => {
  await paste(text, 'fault = [{ kind = "drop", message = "end", order = "Z" }]');
  await expect(page.locator(".editor-status")).toContainText("Never triggers");
});

test("a file can be opened, undone and saved, and one that is not text is refused", async ({ page, text }) => {
  const choose = async (buffer) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Open").click()]);
    await chooser.setFiles({ name: "notes.toml", mimeType: "application/toml", buffer });
  };
  await choose(Buffer.from('\ufefftitle = "From a file"\r\n'));
  await expectTitled(page, "From a file");
  await page.getByRole("button", { name: "Undo" }).click();
  await expectText(text, GOOD);
  for (const [bytes, why] of [
    [Buffer.from([0xb6, 0xa9]), "UTF-8"],
    [Buffer.alloc(2 << 20, "#"), "1 MiB"],
  ]) {
    await choose(bytes);
    await expect(page.locator(".notice")).toContainText(why);
  }
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save").click()]);
  expect(readFileSync(await download.path(), "utf8")).toBe(GOOD);
});

test("a dropped file opens in the editor, on a phone too", async ({ page, open }) => {
  await page.setViewportSize(PHONE);
  await open();
  const dataTransfer = await page.evaluateHandle((contents) => {
    const load = new DataTransfer();
    load.items.add(new File([contents], "notes.toml"));
    return load;
  }, BAD);
  await page.locator(".stage").dispatchEvent("drop", { dataTransfer });
  await expectText(scenarioText(page), BAD);
  await expect(page.locator(".mistake")).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
});

test("a key without effect is named above the figure, and at its line in the editor", async ({ page, open }) => {
  await page.setViewportSize(PHONE);
  await open(`${fragmentOf('# Mine\ntimeouts.after = "30s"\noutbox.batch = 5\n')}&step=2`);
  const warnings = page.locator(".warnings");
  await expect(warnings).toContainText("timeouts.after has no effect here. It would apply with delay");
  await expect(warnings).toContainText("+1");
  const [above, below] = [await warnings.boundingBox(), await page.locator(".narration").boundingBox()];
  expect(above.y + above.height).toBeLessThanOrEqual(below.y);
  await expectAccessible(page);

  await warnings.getByRole("button", { name: /timeouts.after/ }).click();
  await expect(page.locator(".editor-status .caution")).toHaveText([/^Line 2: timeouts/, /^Line 3: outbox/]);
  await expect(marked(page, "idle")).toHaveText(["2", "3"]);
  await expect(warnings).toBeEmpty();
  await paste(scenarioText(page), 'kind = "timers"\n[[order]]');
  await expect(page.locator(".editor-status .caution")).toHaveText([/^Line 2: \[\[order\]\].*kind = "shop"/]);
});

test("a key left over by a change in Settings is named until it is dismissed", async ({ page, open }) => {
  await open(`${fragmentOf('orders.check = "fence-row"')}&step=2`);
  const warnings = page.locator(".warnings");
  await expect(warnings).toBeEmpty();
  await page.getByRole("button", { name: "Settings" }).click();
  await page.locator('select[name="publish"]').selectOption("outbox");
  await expect(warnings).toContainText('orders.check has no effect here. It would apply with publish = "half-message"');
  await page.keyboard.press("Escape");
  await warnings.getByRole("button", { name: "Dismiss" }).click();
  await page.getByRole("button", { name: "Order", exact: true }).click();
  await expect(page).toHaveURL(/#s=/);
  await expect(warnings).toBeEmpty();
});

test("a lever that leaves a key without effect brings no warning into its lesson", async ({ page, open }) => {
  await open(`${fragmentOf('timeouts.after = "30s"')}&step=2`);
  await expect(page.locator(".warnings")).toContainText("timeouts.after");
  await page.evaluate(() => (location.hash = "#lesson=two-phase-commit&part=mend"));
  const [twoPhase, halfMessage] = [0, 1].map((index) => page.locator(".lever button").nth(index));
  await halfMessage.click();
  await twoPhase.click();
  await expect(twoPhase).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator(".warnings")).toBeEmpty();
});
