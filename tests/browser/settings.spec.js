// The Settings sheet.

import { expectText, scenarioText } from "./support/editor.js";
import { button, machine, press, sheet } from "./support/stage.js";
import { expect, expectAccessible, fragmentOf, report, test } from "./support/test.js";

const select = (page, name) => sheet(page).getByRole("combobox", { name });
const box = (page, name) => sheet(page).getByRole("textbox", { name });

/** Closes the sheet, and returns the editor. */
async function editor(page) {
  await page.keyboard.press("Escape");
  await press(page, "Edit");
  return scenarioText(page);
}

test("rare settings are folded, and one that is set keeps its place and the focus", async ({ page, open }) => {
  await open("#start=all-goes-well&step=1");
  await press(page, "Settings");
  await expect(select(page, "Design")).toBeVisible();
  await expect(sheet(page).getByRole("combobox")).toHaveCount(6);
  await expect(sheet(page).getByRole("textbox")).toHaveCount(0);

  await sheet(page).getByText("Advanced").press("Enter");
  await sheet(page).getByText("RocketMQ", { exact: true }).press("Enter");
  const checks = box(page, "transactionCheckMax");
  await checks.fill("3");
  await checks.press("Enter");
  await expect(page).toHaveURL(/#s=/);
  await expect(checks).toBeFocused();
  await expectAccessible(page, ".sheet");
  await expectText(await editor(page), /check_max = 3/);
});

test("a refused 70 stays marked while other fields change, until it is fixed or reverted", async ({ page, open }) => {
  await open("#start=one-order&step=1");
  await press(page, "Settings");
  const after = box(page, "Cancel after");
  await after.fill("70");
  await after.press("Enter");
  await expect(sheet(page).getByRole("alert")).toContainText("needs a unit");

  await select(page, "Dedupe").selectOption("none");
  await expect(page).toHaveURL(/#s=/);
  await expect(after).toHaveValue("70");
  await expect(after).toHaveAttribute("aria-invalid", "true");
  await expect(sheet(page).getByRole("alert")).toContainText("needs a unit");
  await expectAccessible(page, ".sheet");

  await button(sheet(page), "Revert").press("Enter");
  await expect(after).toHaveValue("45s");
  await expect(after).toBeFocused();
  await expect(sheet(page).getByRole("alert")).toHaveCount(0);

  await after.fill("70");
  await after.press("Enter");
  await expect(sheet(page).getByRole("alert")).toContainText('"70s"');
  await after.fill('"70s"');
  await after.press("Enter");
  await expect(sheet(page).getByRole("alert")).toHaveCount(0);
  await expectText(await editor(page), /after = "70s"/);
});

test("a refused choice goes back to the one in force, and says why", async ({ page, open }) => {
  await open("#start=all-goes-well&step=1");
  await press(page, "Settings");
  await select(page, "Broker").selectOption("rabbitmq");
  await expect(sheet(page).getByRole("alert")).toContainText("rabbitmq");
  await expect(select(page, "Broker")).toHaveValue("rocketmq-5");
  await select(page, "Design").selectOption("outbox");
  await expect(sheet(page).getByRole("alert")).toHaveCount(0);
});

test("a change keeps the author's comments and layout", async ({ page, open }) => {
  const text = `# Week 3
publish = "outbox"   # the design

[stock]
# What the class forgets.
dedupe = "none" # on purpose

[[order]] # the first
id = "A"
`;
  await open(`${fragmentOf(text)}&step=1`);
  await press(page, "Settings");
  await select(page, "Dedupe").selectOption("unique-key");
  await expectText(await editor(page), text.replace('"none"', '"unique-key"'));
});

test("a variant takes another design, whatever the other tabs' brokers, and is renamed", async ({ page, open }) => {
  await open("#start=dead-letters&step=1");
  await press(page, "Settings");
  await select(page, "Design").selectOption("half-message");
  await expect(page).toHaveURL(/#s=/);
  await expect(sheet(page).getByRole("alert")).toHaveCount(0);
  await select(page, "Broker").selectOption("rocketmq-4");
  await page.keyboard.press("Escape");
  await expect(button(page, /rocketmq-4|RocketMQ 4/).first()).toHaveAttribute("aria-pressed", "true");
});

test("an order is changed and removed", async ({ page, open }) => {
  await open(`${fragmentOf('order = [{ id = "A" }, { id = "B" }]')}&step=1`);
  await press(page, "Settings");
  await sheet(page).getByText("Order A", { exact: true }).click();
  await sheet(page).locator('[name="order.at"]').first().fill("3s");
  await sheet(page).getByText("Order B", { exact: true }).click();
  await button(sheet(page), "Remove").last().click();
  await expect(sheet(page).getByText("Order B", { exact: true })).toHaveCount(0);
  await expectText(await editor(page), /^order = \[\{ id = "A", at = "3s" \}\]/);
});

test("a service that is added to the topic joins the stage, and applies the order", async ({ page, open }) => {
  await open("#start=all-goes-well&step=1");
  await press(page, "Settings");
  await button(sheet(page), "Add a service to the topic").click();
  await expect(page).toHaveURL(/#s=/);
  expect(report(page).orders[0].effects).toEqual({ points: 1 });
  await page.keyboard.press("Escape");
  await expect(machine(page, "^Points:")).toBeVisible();
});
