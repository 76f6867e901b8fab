// What an operator does in the page: replay, scale and fail over.

import { expect, fragmentOf, test } from "./support/test.js";

const AT_THE_END = "step=999";

const press = (page, name) => page.getByRole("button", { name, exact: true }).filter({ visible: true }).click();
const openConsole = (page) => page.locator(".to-console").click();
const rowSaying = (page, words) => page.locator("button.row").filter({ hasText: words });

test("an order in the manual table is replayed and deducted", async ({ page, open }) => {
  await open(`?lang=en&autoplay=0#start=own-ladder&${AT_THE_END}`);
  await page.locator('[data-act^="offer:"]').click();
  await expect(rowSaying(page, "Stock is deducted for order A")).toHaveCount(1, { timeout: 30_000 });
  await expect(page.locator('[data-act^="offer:"]')).toHaveCount(0, { timeout: 30_000 });
});

test("a consumer that is added takes over half of the queues", async ({ page, open }) => {
  await open(`?lang=en&autoplay=0#start=all-goes-well&${AT_THE_END}`);
  await openConsole(page);
  await press(page, "Add a consumer");
  await expect(page.locator(".console td", { hasText: "Stock 2" })).toHaveCount(2, { timeout: 30_000 });
});

test("failing over lets the slave check the half that it holds", async ({ page, open }) => {
  const scenario = `rocketmq.replication = "sync"
    fault = [{ kind = "disk-loss", node = "broker", after = "local-commit" }]`;
  await open(`?lang=en&autoplay=0${fragmentOf(scenario)}&${AT_THE_END}`);
  await openConsole(page);
  await expect(page.locator(".alarm")).toContainText("master is down");
  await press(page, "Fail over");
  await expect(rowSaying(page, "Stock is deducted for order A")).toHaveCount(1, { timeout: 45_000 });
});
