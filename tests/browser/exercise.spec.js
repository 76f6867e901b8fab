// Steps in which the learner writes Java: by typing, and on a phone by choosing lines.

import { readFileSync } from "node:fs";

import { addLine, codeLine, panel, pressInTurn, status, ticks } from "./support/course.js";
import { expectText, ownCode, paste } from "./support/editor.js";
import { ROOT } from "./support/host.js";
import { button, link, position, press } from "./support/stage.js";
import { PHONE, expect, expectAccessible, halfwheel, reload, test } from "./support/test.js";

const SEARCH = { timeout: 60_000 };
const check = (page) => button(page, "Check my code").click();

test("an exercise is completed by typing, after a mistake and a wrong answer", async ({ page, open }) => {
  await open("#lesson=write-consumer");
  await page.getByText("// TODO").click();
  await page.keyboard.press("End");
  await page.keyboard.type("\nstockMapper.deduct(idd);");
  await check(page);
  await expect(status(page)).toContainText(/Line 4.*idd/);

  await ownCode(page).focus();
  for (const key of ["ArrowLeft", "ArrowLeft", "Backspace"]) await page.keyboard.press(key);
  await expect(status(page)).toBeEmpty();
  await check(page);
  await expect(status(page)).toContainText("deducted twice");
  await expect(button(page, "Pause")).toBeVisible();
  await expectAccessible(page);

  await page.getByText("// TODO").click();
  await page.keyboard.press("End");
  await page.keyboard.type('\nif (seenMapper.insertIgnore("order:" + id) != 1) return;');
  await check(page);
  await expect(status(page)).toContainText("It fails with 1 fault: message lost.", SEARCH);
  await expect(page.locator(".lesson-panel.undone")).toBeVisible();

  await ownCode(page).press("ControlOrMeta+Home");
  await page.keyboard.type("@Transactional\n");
  await check(page);
  await expect(status(page)).toContainText("Passed", SEARCH);
  await link(page, "Lessons").click();
  await expect(ticks(page, "write-consumer")).toHaveCount(1);
});

test("typed code survives a reload and Back, even if it does not compile", async ({ page, open }) => {
  const draft = "public void onMessage(Order order) {\n    unfinished(\n";
  await open("#lesson=write-consumer");
  await paste(ownCode(page), draft);
  await expect(page.locator(".cm-lineNumbers .wrong").first()).toBeVisible();
  await reload(page);
  await expectText(ownCode(page), draft);
  await link(page, "Lessons").click();
  await expect(page.locator(".tally")).toBeVisible();
  await page.goBack();
  await expectText(ownCode(page), draft);
});

test("the solution can be shown, and Undo brings the learner's code back", async ({ page, open }) => {
  const own = "public void onMessage(Order order) {\n    stockMapper.deduct(order.getId());\n}\n";
  await open("#lesson=write-consumer");
  await paste(ownCode(page), own);
  await expect(button(page, "Undo")).toBeEnabled();
  await pressInTurn(page, "Hint", "Hint", "Show a solution");
  await expectText(ownCode(page), /insertIgnore/);
  await expect(status(page)).toContainText("one solution");
  await button(page, "Undo").click();
  await expectText(ownCode(page), own);
  await expect(status(page)).toBeEmpty();
});

test("a teacher's own lesson can ask for code", async ({ page, open }) => {
  const [, step] = readFileSync(`${ROOT}/docs/lessons.md`, "utf8").match(/```toml\n(\[step\.write][^]*?)```/);
  const lesson = [
    "# Check-backs\n\n## Answer the broker {#write}\n\nFinish the method.\n",
    '```toml stub.toml\nstock.dedupe = "unique-key"\nfault = [{ kind = "drop", message = "end" }]\n```\n',
    "```toml lesson.toml\n" + step + "```\n",
  ];
  await page.route("**/week-4.md", (route) => route.fulfill({ body: lesson.join("\n") }));
  await open("#lesson=week-4.md");
  await check(page);
  await expect(status(page)).toContainText("message lost");
  await button(page, "Choose lines").click();
  await page.locator(".line-offers button", { hasText: "exists" }).click();
  await button(page, "Move the line up").click();
  await codeLine(page, "return UNKNOW;").click();
  await button(page, "Remove the line").click();
  await check(page);
  await expect(status(page)).toContainText("Passed", SEARCH);
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true });

  test("an exercise is completed by choosing and ordering lines", async ({ page, open }) => {
    await open("#lesson=write-listener");
    await expect(ownCode(page)).toHaveCount(0);
    await addLine(page, "return COMMIT_MESSAGE;");
    await codeLine(page, "return UNKNOW;").tap();
    await button(page, "Remove the line").tap();
    await expectAccessible(page);
    await button(page, "Check my code").tap();
    await expect(status(page)).toContainText("phantom message");
    await expect(position(page)).toBeInViewport();
    await expect(page.locator("svg.scene")).toBeInViewport({ ratio: 0.99 });

    await codeLine(page, "return COMMIT_MESSAGE;").tap();
    await addLine(page, "orderMapper.insert(order);");
    await button(page, "Move the line up").tap();
    await expect.poll(() => halfwheel(["run", page.url(), "--json"]).stdout).toContain('"status":"unpaid"');
    await reload(page);
    await expect(page.locator(".chosen-lines li").nth(3)).toContainText("orderMapper.insert(order);");
    await button(page, "Check my code").tap();
    await expect(status(page)).toContainText("Passed", SEARCH);
    await expect(panel(page).getByRole("link", { name: /^Next/ })).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  });

  test("chosen lines can be typed on, and a failure follows the language", async ({ page, open }) => {
    await open("#lesson=write-consumer");
    await button(page.locator(".line-offers"), "stockMapper.deduct(id);").dblclick({ delay: 60 });
    await button(page, "Type").tap();
    await expectText(ownCode(page), /getId\(\);\n {4}stockMapper\.deduct\(id\);\n}/);
    await button(page, "Check my code").tap();
    await expect(status(page)).toContainText("deducted twice");
    await press(page, "中文");
    await expect(status(page)).toContainText("重复扣减");
  });
});
