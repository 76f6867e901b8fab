// What a learner has done in a step survives a reload, Back and a slip of the finger.

import { readFileSync } from "node:fs";

import { RELEASED_PROGRESS, inject, next, panel, pressInTurn, skip, status, tapRow, ticks } from "./support/course.js";
import { builtName } from "./support/host.js";
import { button, link, position, press, sentence } from "./support/stage.js";
import { PHONE, expect, reload, test } from "./support/test.js";

const toMap = (page) => page.getByRole("link", { name: "Course map" }).first().tap();
const progressFile = (marks) => ({
  name: "progress.txt",
  mimeType: "text/plain",
  buffer: Buffer.from(["halfwheel-progress 1", ...marks].join("\n")),
});

test.use({ viewport: PHONE, hasTouch: true, contextOptions: { reducedMotion: "reduce" } });

test("the learner's own fault outlasts a reload, the map and a failed change of language", async ({
  page,
  open,
  complaints,
}) => {
  await open("#lesson=two-writes&part=break");
  await inject(page, "send", "Drop it");
  await reload(page);
  await toMap(page);
  await expect(page.locator(".tally")).toBeVisible();
  await page.goBack();
  await expect(status(page)).toContainText("Passed");

  await page.route(`**/${builtName("course/zh/two-writes.bin")}*`, (route) => route.abort());
  await press(page, "中文");
  await expect(page.locator("main")).toContainText("无法加载");
  await press(page, "EN");
  await next(page).tap();
  await expect(panel(page)).toContainText("Your fault is still there");
  await reload(page);
  await button(page, "Figure").tap();
  await position(page).fill("2");
  await expect(sentence(page)).toContainText("is lost on its way");
  complaints.length = 0;
});

test("a right design passes after a played failure, another setting and a reload", async ({ page, open }) => {
  const choose = async (nth) => {
    await panel(page).getByRole("group").getByRole("button").nth(nth).tap();
    await skip(page);
  };
  await open("#lesson=clocks&part=mend");
  await choose(1);
  await button(page, "Play it").tap();
  await position(page).press("End");
  await choose(0);
  await reload(page);
  await choose(2);
  await expect(status(page)).toContainText("Passed");
});

test("an answer and the hints that were taken survive a reload", async ({ page, open }) => {
  await open("#lesson=two-writes");
  await page.locator(".answer").first().tap();
  await reload(page);
  await expect(page.locator(".reply").first()).toContainText("A rollback reaches only the database");
  await next(page).tap();
  await button(page, "Hint").tap();
  await reload(page);
  await expect(page.locator(".reply")).toContainText("Look for the moment");
});

test("a double tap on Skip does not ask for a hint", async ({ page, open }) => {
  await open("#lesson=lose-an-order");
  await tapRow(page, "COMMIT");
  await button(page, "Drop it").tap();
  await button(page, "Skip to the result").dblclick({ delay: 60 });
  await expect(status(page)).toContainText("Not there yet");
  await expect(page.locator(".reply")).toHaveCount(0);
  await pressInTurn(page, "Hint", "Hint", "Hint");
  await expect(button(page, "Give up, for no mark")).toBeVisible();
});

test("a double tap on Next does not answer the next question", async ({ page, open }) => {
  await open("#lesson=wheel&part=place");
  await page.locator(".answer").first().tap();
  await next(page).dblclick({ delay: 120 });
  await expect(page.locator("#step-title")).toContainText("Exactly one turn");
  await expect(page.locator(".reply")).toHaveCount(0);
  await expect(page.locator(".lesson-panel.undone")).toBeVisible();
});

test("Continue keeps to the 20-minute path, whose end is marked", async ({ page, open }) => {
  await open("#page=lessons");
  await page.getByLabel("Import progress").setInputFiles(progressFile(["two-writes"]));
  await page.locator(".path").getByRole("link", { name: "The lost commit" }).tap();
  await toMap(page);
  const resume = page.getByRole("link", { name: /^Continue/ });
  await expect(resume).toHaveAttribute("href", "#lesson=lost-commit&path=short");

  const marks = ["lost-commit", "dedupe", "wheel", "write-listener"];
  await page.getByLabel("Import progress").setInputFiles(progressFile(marks));
  await expect(resume).toContainText("idempotent consumer");
  await resume.tap();
  await pressInTurn(page, "Hint", "Hint", "Show a solution");
  await expect(page.getByText("You have finished the 20-minute path")).toBeInViewport();
  await link(page, "Review the interview questions").tap();
  await expect(page.getByRole("searchbox")).toBeVisible();
});

test("Back returns to the filtered cards, and to the card that was open", async ({ page, open }) => {
  await open("?lang=zh#lesson=interview");
  const cards = page.locator(".card").filter({ visible: true });
  await page.getByRole("searchbox").fill("延时消息");
  await expect(cards.first()).toBeVisible();
  const count = await cards.count();
  const last = cards.filter({ has: page.locator("a.primary") }).last();
  await last.locator("summary").tap();
  await last.locator("a.primary").tap();
  await expect(panel(page)).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("searchbox")).toHaveValue("延时消息");
  await expect(cards).toHaveCount(count);
  await expect(last.locator("summary")).toBeInViewport();
  await expect(last).toHaveJSProperty("open", true);
});

test("with storage refused, progress is imported, added to and exported", async ({ page, open }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("refused", "SecurityError");
      },
    });
  });
  await open("#page=lessons");
  await expect(page.locator(".transfer")).toContainText("cannot store your progress");
  await page.getByLabel("Import progress").setInputFiles(RELEASED_PROGRESS);
  await expect(page.locator(".notice")).toContainText("only until you reload");
  await expect(ticks(page, "two-writes")).toHaveCount(1);
  await page.getByLabel("Import progress").setInputFiles(progressFile(["?"]));
  await expect(page.locator(".notice")).toContainText("Nothing has changed");

  await page.locator('.chapter a[href="#lesson=dedupe"]').tap();
  await page.locator(".answer").first().tap();
  await toMap(page);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export progress").tap()]);
  expect(readFileSync(await download.path(), "utf8")).toBe(`${readFileSync(RELEASED_PROGRESS, "utf8")}dedupe/again\n`);
});

test("progress that the released version stored still counts, and is added to", async ({ page, open }) => {
  const saved = readFileSync(RELEASED_PROGRESS, "utf8");
  await page.addInitScript((text) => location.host && localStorage.setItem("halfwheel.progress", text), saved);
  await open("#page=lessons");
  await expect(ticks(page, "two-writes")).toHaveAccessibleName("done");
  await page.locator('.chapter a[href="#lesson=lost-commit"]').tap();
  await expect(page.locator("#step-title")).toContainText("A listener nobody finished");
  await inject(page, "COMMIT", "Drop it");
  await expect
    .poll(() => page.evaluate(() => localStorage.getItem("halfwheel.progress")))
    .toBe(`${saved}lost-commit/break\n`);
});
