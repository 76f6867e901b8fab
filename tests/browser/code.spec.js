// The Code page and the Code pane: a reader's Java runs, is checked, and is never lost.

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { expectText, marked, ownCode, paste, scenarioText, textOf } from "./support/editor.js";
import { SUB_PATH, builtName } from "./support/host.js";
import { REDIS_FIRST, TUTORIAL, UNIQUE_KEY } from "./support/listeners.js";
import { button, position, press, sentence, sheet } from "./support/stage.js";
import { PHONE, expect, expectAccessible, fragmentOf, ready, report, test } from "./support/test.js";

const CODE_PAGE = "?autoplay=0#page=code";
const BROKEN = REDIS_FIRST.replace("getId();", "getId()；");
/** A search of two faults takes long on a busy machine. */
const SEARCHING = { timeout: 80_000 };

const withCode = (code, rest = "") => fragmentOf(`code = '''\n${code}'''\n${rest}`);
const failure = (page) => page.locator(".failure-card").first();
const lineNumber = (page, number) => page.locator(".cm-lineNumbers").getByText(String(number), { exact: true }).first();

/** Pastes code, and waits until the address has it. */
async function pasteCode(page, code) {
  const before = page.url();
  await paste(ownCode(page), code);
  await expect(page).not.toHaveURL(before);
}

test("a consumer that sets a Redis key first gets its crash, and the fix a clean search", async ({ page, open }) => {
  test.slow();
  await open("?autoplay=0");
  await page.getByRole("link", { name: "Code" }).click();
  await expect(page).toHaveURL(/start=java-.*page=code/);
  await pasteCode(page, REDIS_FIRST);
  await button(page, "Check my code").click();
  await expect(failure(page)).toContainText("A message can be lost, with 1 fault", SEARCHING);
  await expect(failure(page)).toContainText(/stock service crashes.*line.4/);
  await expect(marked(page, "faulted")).toHaveText(["4"], SEARCHING);
  await expect(button(page, "Pause")).toBeVisible();
  await expect(page.locator(".note.of-running")).toContainText('key = "done:A"');
  await position(page).press("End");
  await expect(page.locator(".verdict.broken")).toContainText("never deducted");
  expect(report(page).broken.map(({ promise }) => promise)).toEqual(["no-loss"]);
  await expectAccessible(page);

  await ownCode(page).press("ControlOrMeta+a");
  await page.keyboard.type(UNIQUE_KEY);
  await expect(failure(page)).toHaveCount(0);
  await button(page, "Check my code").click();
  await expect(page.locator(".passed")).toHaveText("✓ No failure found with up to 2 faults", SEARCHING);
  await expect(failure(page)).toHaveCount(0);
  await expect(marked(page, "faulted")).toHaveCount(0);
  expect((await textOf(ownCode(page))).replace(/^ +/gm, "")).toBe(UNIQUE_KEY);
});

test("a tap on a line crashes there, and the fault follows its line", async ({ page, open }) => {
  await open(`${withCode(REDIS_FIRST)}&page=code&step=1`);
  await expect(marked(page, "breakable")).toHaveText(["4", "7"]);
  await lineNumber(page, 4).click();
  await expect(page.locator(".line-faults button")).toHaveText([
    "Make it throw",
    "Slow it",
    "Crash the stock service right after",
  ]);
  await button(page, "Crash the stock service right after").click();
  await expect(marked(page, "faulted")).toHaveText(["4"]);

  await ownCode(page).press("ControlOrMeta+Home");
  await page.keyboard.press("Enter");
  await expect(marked(page, "faulted")).toHaveText(["5"]);
  await expect.poll(() => report(page).broken.length).toBe(1);
  await button(page, "Edit").click();
  await expectText(scenarioText(page), /after = "line:5"/);
  await button(page, "Close").click();
  await ownCode(page).getByText("setIfAbsent").click();
  await button(page, "Remove this fault").click();
  await expect(marked(page, "faulted")).toHaveCount(0);
});

test("a mistake is told on its line, and its draft survives a reload, a visit and Undo", async ({ page, open }) => {
  await open(CODE_PAGE);
  await pasteCode(page, REDIS_FIRST);
  await position(page).press("End");
  const ending = "The run ends, and every guarantee holds.";
  await expect(sentence(page)).toHaveText(ending);
  // Undo takes back all that was typed without a pause, which lasts 700 ms.
  await page.waitForTimeout(2000);
  await pasteCode(page, BROKEN);
  await expect(marked(page, "wrong")).toHaveText(["3"]);
  await expect(page.locator(".note.of-wrong")).toContainText("full-width");
  await expect(sentence(page)).toHaveText(ending);
  await expectAccessible(page);
  await button(page, "Check my code").click();
  await expect(page.locator(".notice")).toContainText("Fix the error first");

  await page.reload();
  await ready(page);
  await expectText(ownCode(page), BROKEN);
  await page.getByRole("link", { name: "Timers" }).click();
  await page.getByRole("link", { name: "Code" }).click();
  await expectText(ownCode(page), BROKEN);
  await button(page, "Undo").click();
  await expectText(ownCode(page), REDIS_FIRST);
  await paste(ownCode(page), BROKEN);
  await button(page, "中文").click();
  await expect(page.locator(".note.of-wrong")).toContainText("全角");
});

test("a pasted class runs on proposed readings, which can be changed", async ({ page, open }) => {
  await open(CODE_PAGE);
  await pasteCode(page, TUTORIAL);
  const reading = page.getByLabel("inventoryService.reduce");
  await expect(reading).toHaveValue("stockMapper.deduct");
  await expect(page.getByLabel("consumeLogDao.save")).toHaveValue("consumeLogMapper.insert");
  expect(report(page).orders[0].deductions).toBe(1);
  await expectAccessible(page);

  await reading.selectOption({ label: "does nothing" });
  await expect.poll(() => report(page).orders[0].deductions).toBe(0);
  await page.reload();
  await expect(reading).toHaveValue("nothing");
});

test("a dropped Java file runs, with its code beside the figure", async ({ page, open }) => {
  await open("?autoplay=0");
  const dataTransfer = await page.evaluateHandle((contents) => {
    const load = new DataTransfer();
    load.items.add(new File([contents], "Listener.java"));
    return load;
  }, REDIS_FIRST);
  await page.locator(".stage").dispatchEvent("drop", { dataTransfer });
  await expectText(ownCode(page), REDIS_FIRST);
  await expect(marked(page, "breakable")).toHaveText(["4", "7"]);
  await expect(button(page, "Check my code")).toBeVisible();
});

test("an example has its flaw and its fix, and Back returns to the reader's code", async ({ page, open }) => {
  await open(CODE_PAGE);
  await pasteCode(page, REDIS_FIRST);
  await button(page, "Examples").click();
  await expectAccessible(page);
  const example = sheet(page).getByRole("listitem").filter({ hasText: "status kept in memory" });
  await example.getByRole("link", { name: "With the bug" }).click();
  await expectText(ownCode(page), /checkLocalTransaction/);
  await page.getByRole("link", { name: "See the fix" }).click();
  await expect(page.locator(".example-note")).toContainText("Answer the check-back from the database");
  await page.goBack();
  await expect(page.getByRole("link", { name: "See the fix" })).toBeVisible();
  await page.goBack();
  await expectText(ownCode(page), REDIS_FIRST);
});

test("built-in code follows the story, and editing it keeps the database", async ({ page, open }) => {
  await open("#start=all-goes-well&step=2&pane=code");
  await expect(page.locator(".cm-line.running")).toBeVisible();
  await button(page, "NoDedupe").click();
  await button(page, "Edit this code").click();
  await expectText(ownCode(page), /class NoDedupe/);
  await expect(ownCode(page)).toBeFocused();
  await pasteCode(page, "void onMessage(Order order) {}");
  await position(page).press("End");
  await expect(page.locator(".verdict.broken")).toContainText("never deducted");
  await button(page, "Edit").click();
  await expectText(scenarioText(page), /database = "postgresql"/);
});

test("code travels in a link, an embed and a live page", async ({ page, open, serve, browser }, info) => {
  await open(CODE_PAGE);
  await pasteCode(page, REDIS_FIRST);
  await button(page, "Share").click();
  const link = await sheet(page).getByRole("textbox").first().inputValue();
  await expectText(ownCode(sheet(page).frameLocator("iframe")), REDIS_FIRST);

  const other = await browser.newPage();
  await other.goto(link);
  await expectText(ownCode(other), REDIS_FIRST);
  await other.close();

  const { hash } = new URL(link);
  const path = info.outputPath("live.html");
  writeFileSync(path, await page.evaluate((fragment) => window.halfwheelStandalone(fragment), hash));
  await page.goto(pathToFileURL(path).href);
  await expect(marked(page, "breakable")).toHaveText(["4", "7"]);

  const address = `${SUB_PATH}halfwheel.html?embed=1${hash}`;
  const frame = `<iframe sandbox="allow-scripts" width="700" height="560" src="${address}"></iframe>`;
  await page.goto((await serve({ pages: { "/": frame } })).origin);
  const embedded = page.frameLocator("iframe");
  await button(embedded, "Check my code").click();
  await expect(failure(embedded)).toContainText("A message can be lost", SEARCHING);
});

test("on a phone the code, its verdict and the figure each get the screen", async ({ page, open }) => {
  await page.setViewportSize(PHONE);
  await open(CODE_PAGE);
  await expect(ownCode(page)).toBeInViewport({ ratio: 0.9 });
  await expect(button(page, "Check my code")).toBeInViewport({ ratio: 1 });
  await button(page, "Check my code").click();
  await expect(failure(page)).toBeInViewport({ ratio: 0.9, ...SEARCHING });
  await expect(marked(page, "faulted")).toHaveText(["4"], SEARCHING);
  await expectAccessible(page);
  await failure(page).getByRole("button", { name: "Play it" }).click();
  await expect(page.locator(".figure")).toBeInViewport({ ratio: 0.9 });
  await expect(page.locator(".cm-line.running")).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  await press(page, "Undo");
  await expect(marked(page, "faulted")).toHaveCount(0);
});

test("the compiler and the editor are fetched only when they are needed", async ({ page, serve }) => {
  const { site, requests } = await serve();
  const fetched = () =>
    ["editor.js", "halfwheel_compiler.wasm"].filter((name) => requests.includes(SUB_PATH + builtName(name)));
  await page.goto(`${site}#start=commit-lost&step=2`);
  await ready(page);
  expect(fetched()).toEqual([]);
  await button(page, "Code").click();
  await expect(page.locator(".cm-line").first()).toBeVisible();
  expect(fetched()).toEqual(["editor.js"]);
  await page.evaluate(
    (fragment) => (location.hash = fragment),
    `${withCode("void onMessage(Order order) {}")}&step=99`,
  );
  await expect(page.locator(".verdict.broken")).toBeVisible();
  expect(fetched()).toEqual(["editor.js", "halfwheel_compiler.wasm"]);
});

test("without the compiler or the editor the page says so, and tries again", async ({ page, open, complaints }) => {
  await page.route(/halfwheel_compiler|editor\.\w+\.js/, (route) => route.abort());
  await open(`${withCode(REDIS_FIRST)}&page=code`);
  await expect(page.locator(".code-mistake")).toContainText("compiler");
  await expect(page.getByRole("alert")).toContainText("The editor could not be downloaded");
  await page.unrouteAll();
  await button(page, "Try again").click();
  await expectText(ownCode(page), REDIS_FIRST);
  await ownCode(page).press("Space");
  await expect(marked(page, "breakable")).toHaveText(["4", "7"]);
  complaints.length = 0;
});
