// What an operator does in the page: replay, scale and fail over.

import { button, machine, position, press, sentence, sheet } from "./support/stage.js";
import { expect, expectAccessible, fragmentOf, report, test } from "./support/test.js";

const AT_THE_END = "step=999";

const pane = (page) => page.getByRole("region", { name: "Console" });
const deductions = (page) => report(page).orders[0].deductions;

/** Goes to the end of the story that a press has started, which must have deducted the first order once. */
async function expectDeducted(page) {
  await expect(button(page, "Undo")).toBeEnabled();
  await position(page).press("End");
  await expect(sentence(page)).toContainText("The run ends");
  expect(deductions(page)).toBe(1);
}

test("an order in the manual table is replayed and deducted", async ({ page, open }) => {
  await open(`#start=own-ladder&${AT_THE_END}`);
  await machine(page, "^Stock:").click();
  await button(sheet(page), /Replay/).click();
  await expectDeducted(page);
  await machine(page, "^Stock:").click();
  await expect(sheet(page)).toContainText("no rows");
  await expect(button(sheet(page), /Replay/)).toHaveCount(0);
});

test("a consumer that is added takes over half of the queues", async ({ page, open }) => {
  await open(`#start=all-goes-well&${AT_THE_END}`);
  await press(page, "Console");
  await button(page, "Add a consumer").press("Enter");
  await expect(pane(page).getByRole("cell", { name: "Stock 2" })).toHaveCount(2, { timeout: 30_000 });
  await expect(button(page, "Add a consumer")).toBeFocused();
});

test("failing over lets the slave check the half that it holds", async ({ page, open }) => {
  const scenario = `rocketmq.replication = "sync"
fault = [{ kind = "disk-loss", node = "broker", after = "local-commit" }]`;
  await open(`${fragmentOf(scenario)}&${AT_THE_END}`);
  await press(page, "Console");
  await expect(pane(page)).toContainText("master is down");
  await button(page, "Fail over").click();
  await expectDeducted(page);
});

for (const [index, broker] of ["RocketMQ", "Kafka", "RabbitMQ", "Pulsar"].entries()) {
  test(`on ${broker} the console names the consumer, and replays a dead letter`, async ({ page, open }) => {
    await open(`#start=dead-letters&variant=${index + 1}&${AT_THE_END}&pane=console`);
    await expect(pane(page).getByRole("cell", { name: "Stock", exact: true }).first()).toBeVisible();
    await expect(pane(page)).not.toContainText("none");
    await expect(pane(page)).toContainText("for manual handling");
    await button(pane(page), "Replay all").click();
    await expect(page).toHaveURL(/#s=/);
    await position(page).press("End");
    await expect(sentence(page)).toContainText("The run ends");
    await expect(page.locator(".figure .scene")).toContainText(/1\s*sold/);
    await expect(pane(page)).not.toContainText("for manual handling");
  });
}

test("while the broker is down, Replay says why it can do nothing", async ({ page, open }) => {
  const scenario = `publish = "write-then-send"
broker = "rabbitmq"
fault = [{ kind = "throw", step = "deduct", nth = "all" }, { kind = "crash", node = "broker", at = "1m" }]`;
  await open(`${fragmentOf(scenario)}&${AT_THE_END}&pane=console`);
  await expect(button(pane(page), "Replay all")).toBeDisabled();
  await expect(pane(page)).toContainText("The broker is down");
  await expectAccessible(page);
});

test("the code pane marks the line of each step, and keeps it in view", async ({ page, open }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await open("#start=all-goes-well&step=2&pane=code");
  const code = page.getByRole("region", { name: "Code" });
  const running = code.locator("[aria-current]");
  await expect(running).toHaveText(/^ *\}\);/);
  await expect(running).toBeInViewport({ ratio: 0.7 });
  await expectAccessible(page);
  await position(page).fill("5");
  await expect(code).toContainText("class NoDedupe");
  await expect(running.first()).toHaveText(/deduct/);
});
