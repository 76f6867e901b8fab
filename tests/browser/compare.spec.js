import { expectText, scenarioText } from "./support/editor.js";
import { button } from "./support/stage.js";
import { PHONE, expect, expectAccessible, fragmentOf, halfwheel, test } from "./support/test.js";

const TABLES = ["designs", "delays", "brokers", "transactions"];

test("each cell of the designs opens a run that ends as the cell says", async ({ page, open }) => {
  await open("?lang=en#page=compare");
  await expect(page.locator("table.designs")).toBeVisible();
  const promises = ["no-ghost", "no-loss", "no-duplicate", "nothing-stuck"];
  const cells = await page
    .locator("td.of-promises a")
    .evaluateAll((links) =>
      links.map((link) => ({ tone: link.className, text: link.textContent, address: link.getAttribute("href") ?? "" })),
    );
  expect(cells.map(({ tone }) => tone)).toEqual(expect.arrayContaining(["holds", "parked", "broken"]));
  cells.forEach(({ tone, text, address }, index) => {
    const { broken } = JSON.parse(halfwheel(["run", address, "--json"]).stdout);
    const isBroken = JSON.stringify(broken).includes(promises[index % promises.length]);
    const blocks = text.includes("blocks");
    expect(isBroken, address).toBe(tone === "broken" || (tone === "parked" && !blocks));
    if (blocks) expect(halfwheel(["run", address, "--lang", "en"]).stdout).toMatch(/longest lock lasted \d\d(\.\d)? s/);
  });
});

test("a cell plays in the playground, and Back returns to the same place", async ({ page, open }) => {
  await page.setViewportSize(PHONE);
  await open("?lang=en#page=compare");
  await page.getByRole("link", { name: "Transactions" }).click();
  const cell = page.getByRole("link", { name: /After 15 checks/ });
  await cell.scrollIntoViewIfNeeded();
  await cell.click();
  await expect(page.getByRole("banner")).toContainText("RocketMQ half message · The producer stays down");
  await page.goBack();
  await expect(cell).toBeInViewport();
});

test("the reader's own text survives a cell's run, which a keyboard opens", async ({ page, open }) => {
  const text = '# My note\ntitle = "Mine"\n';
  await open(`?lang=en${fragmentOf(text)}`);
  await expect(page.getByRole("banner")).toContainText("Mine");
  await page.getByRole("link", { name: "Compare" }).press("Enter");
  await page.getByRole("link", { name: "Delays" }).press("Enter");
  await expect(page.locator("table.delays")).toBeVisible();
  await expect(page.getByRole("link", { name: "Delays" })).toBeFocused();
  await page.getByRole("cell").getByRole("link").first().press("Enter");
  await expect(button(page, "Pause")).toBeVisible();
  await expect(page.getByRole("banner")).not.toContainText("Mine");

  await page.getByRole("link", { name: "Playground" }).press("Enter");
  await expect(page.getByRole("banner")).toContainText("Mine");
  await button(page, "Edit").click();
  await expectText(scenarioText(page), text);
});

test("it follows the language, also in the one-file build", async ({ page, open }) => {
  await open("halfwheel.html?lang=en#page=compare&table=delays");
  await expect(page.locator(".compare h2")).toContainText("15 minutes");
  await button(page, "中文").click();
  await expect(page.locator(".compare h2")).toContainText("15 分钟");
});

for (const lang of ["en", "zh"]) {
  test(`every table is accessible, and nothing overflows its cell or the screen (${lang})`, async ({ page, open }) => {
    test.slow();
    await open(`?lang=${lang}#page=compare`);
    for (const table of TABLES) {
      await page.locator(`.compare nav [href$=${table}]`).click();
      await expect(page.locator(`table.${table}`)).toBeVisible();
      for (const width of [960, PHONE.width]) {
        await page.setViewportSize({ ...PHONE, width });
        const overflowing = await page
          .locator(".compare, .compare :is(a, th)")
          .evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.textContent));
        expect(overflowing).toEqual([]);
      }
      await expectAccessible(page, ".compare");
    }
  });
}
