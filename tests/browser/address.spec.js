// The address holds what is on screen, and nothing that the reader wrote is lost by moving about.

import { expectText, scenarioText } from "./support/editor.js";
import { button, currentRow, link, position, sentence, sheet } from "./support/stage.js";
import { expect, fragmentOf, reload, test } from "./support/test.js";

const MINE = '# My notes\ntitle = "Mine"\n';
const rows = (page) => page.locator(".hotspot.row").evaluateAll((all) => all.map((row) => row.ariaLabel));

test("a followed order, unfolded events, the wheel's form and a pane survive a reload", async ({ page, open }) => {
  await open("#start=opening&step=7");
  await currentRow(page).click();
  await button(page, /^Follow only/).click();
  await expect(button(page, /^Following/)).toBeVisible();
  await position(page).fill("1");
  await currentRow(page).click();
  await button(page, /^Show \d+ folded/).click();
  await expect(button(page, "Fold the details")).toBeVisible();
  await button(page, /row of buckets/).click();
  await button(page, "Code").click();
  await position(page).fill("4");
  await expect(page).toHaveURL(/follow=.*unfold=.*step=4&wheel=row&pane=code/);
  const [address, told, drawn] = [page.url(), await sentence(page).textContent(), await rows(page)];

  await reload(page);
  await expect(sentence(page)).toHaveText(told);
  expect(await rows(page)).toEqual(drawn.slice(0, 4));
  await expect(button(page, /row of buckets/)).toHaveAttribute("aria-pressed", "true");
  await expect(page.getByRole("region", { name: "Code" })).toBeVisible();
  expect(page.url()).toBe(address);
});

test("an order that is added or broken among many is the one on screen", async ({ page, open }) => {
  await open(`${fragmentOf('order = [{ id = "A", count = 5 }]')}&step=999`);
  await button(page, "Order").click();
  await expect(sentence(page).locator(".chip").first()).toHaveText("B");

  await open(`${fragmentOf('order = [{ id = "A", count = 20 }]')}&follow=A3&step=3`);
  await currentRow(page).click();
  await button(page, "Drop it").click();
  await expect(sentence(page)).toContainText("is lost");
  await expect(button(page, "Following A3")).toBeVisible();
});

test("the bare address names its story once it is paused, and a bare step is the released story", async ({
  page,
  open,
}) => {
  await open("?autoplay=0");
  expect(new URL(page.url()).hash).toBe("");
  await button(page, "Next step").click();
  await expect(page).toHaveURL(/#start=one-order&step=2$/);

  await open("#start=opening&step=9");
  const told = await sentence(page).textContent();
  await open("#step=9");
  await expect(sentence(page)).toHaveText(told);
});

test("a link that is followed by punctuation opens at its step", async ({ page, open }) => {
  for (const mark of [".", "。", ")"]) {
    await open(`#start=commit-lost&step=3${mark}`);
    await expect(position(page)).toHaveValue("3");
  }
});

test("Playground returns to the reader's text after a lesson and after a Compare cell", async ({ page, open }) => {
  await open(`${fragmentOf(MINE)}&step=3`);
  await page.evaluate(() => (location.hash = "#lesson=two-phase-commit"));
  await expect(page.locator(".lesson-panel")).toBeVisible();
  await expect(sentence(page)).not.toContainText("one-way");
  await link(page, "Playground").click();
  await expect(button(page, "Mine")).toBeVisible();
  await expect(position(page)).toHaveValue("3");

  await link(page, "Compare").click();
  await page.locator('main a[href^="#s="]').first().click();
  await expect(button(page, "Undo")).toBeEnabled();
  await expect(button(page, "Mine")).toBeHidden();
  await link(page, "Playground").click();
  await button(page, "Mine").waitFor();
  await button(page, "Edit").click();
  await expectText(scenarioText(page), MINE);
});

test("Undo survives a starting point, Back and a reload", async ({ page, open }) => {
  await open(`${fragmentOf(MINE)}&step=3`);
  await expect(button(page, "Undo")).toBeDisabled();
  await currentRow(page).click();
  await button(page, "Drop it").click();
  await button(page, "Inject · 1").waitFor();
  await link(page, "Compare").click();
  await page.goBack();
  await button(page, "Mine").click();
  await sheet(page).locator('a[href="#start=commit-lost"]').first().click();
  await button(page, "Commit lost").waitFor();
  await reload(page);

  await button(page, "Undo").click();
  await expect(button(page, "Mine")).toBeVisible();
  await expect(button(page, "Inject · 1")).toBeVisible();
  await button(page, "Undo").click();
  await expect(button(page, "Inject")).toBeVisible();
  await expect(position(page)).toHaveValue("3");
  await expect(button(page, "Undo")).toBeDisabled();
});
