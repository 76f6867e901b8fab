// The course, taken on a phone.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./support/host.js";
import { PHONE, expect, expectAccessible, ready, test } from "./support/test.js";

const SAVED = join(ROOT, "crates/course/tests/format-1/progress.txt");

const button = (page, name) => page.getByRole("button", { name, exact: true });
const next = (page) => page.getByRole("link", { name: "Next", exact: true });
const status = (page) => page.locator(".player .status");
const ticks = (page, id) => page.locator(`.chapter a[href="#lesson=${id}"] .tick`).filter({ visible: true });

/** Taps the arrow whose sentence has these words, and then one of its faults. */
async function strike(page, words, fault) {
  await page.locator("button.row").filter({ hasText: words }).last().tap();
  await page.locator(`.bar [data-act^="inject:${fault}"]`).tap();
}

async function pull(page, lever) {
  await button(page, lever).tap();
  await button(page, "Skip to the result").tap();
}

/** Runs in the page: one press of a learner who guesses, takes every hint and then looks at the solution. */
function pressOn() {
  if (!document.querySelector(".player.undone")) return "done";
  const guess = document.querySelector(".answer.parked + .answer") ?? document.querySelector(".answer");
  const isJudging = document.querySelector(".status.waiting");
  const acts = isJudging ? ["last"] : ["reveal", "hint", "solution"];
  (guess ?? document.querySelector(acts.map((act) => `.player [data-act="${act}"]`).join()))?.click();
  return document.querySelector(".player .status")?.textContent;
}

test.use({ viewport: PHONE, hasTouch: true });

test("a lesson is finished by predicting, breaking, mending and explaining", async ({ page, open }) => {
  await open("#page=lessons");
  await page.getByRole("link", { name: "Start: Two writes" }).tap();
  await expect(page.locator(".answer")).toHaveCount(3);
  await expect(next(page)).toHaveCount(0);
  await expect(page.locator(".controls")).toBeHidden();
  await expectAccessible(page);
  await page.locator(".answer").first().tap();
  await expect(page.locator(".reply")).toContainText("A rollback reaches only the database");
  await next(page).tap();

  await expect(button(page, "Hint")).toBeVisible();
  await expect(next(page)).toHaveCount(0);
  await page.locator("button.row").filter({ hasText: /sends/ }).first().tap();
  await button(page, "Drop it").tap();
  await button(page, "Skip to the result").tap();
  await expect(status(page)).toContainText("You did it");
  await next(page).tap();

  await expect(page.locator(".arrow.lost")).toHaveCount(1);
  await pull(page, "Send, then write");
  await button(page, "Play it").tap();
  await expect(next(page)).toHaveCount(0);
  await pull(page, "Outbox");
  await expect(status(page)).toContainText("You did it");
  await expectAccessible(page);
  await next(page).tap();

  await expect(page.locator(".player blockquote")).toBeHidden();
  await button(page, "I have said it. Compare").tap();
  await expect(page.locator(".player blockquote")).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);

  await open("#page=lessons");
  await expect(ticks(page, "two-writes")).toHaveCount(1);
  await expect(page.locator(".tally")).toContainText("1 of");
  await expectAccessible(page);
});

test("a challenge is met at par, through a reload and a change of language", async ({ page, open }) => {
  await open("#lesson=lose-an-order");
  await button(page, "Hint").tap();
  await expect(page.locator(".reply")).toHaveCount(1);
  await strike(page, /commits/, "slow");
  await button(page, "Skip to the result").tap();
  await expect(status(page)).toContainText("Not there yet");

  await page.reload();
  await ready(page);
  await button(page, "Skip to the result").tap();
  await strike(page, "tells the broker to commit", "drop");
  await button(page, "Skip to the result").tap();
  await expect(status(page)).toContainText("Done at par");
  await button(page, "中文").tap();
  await expect(status(page)).toContainText("最优解");
  await page.getByRole("link", { name: "课程目录" }).tap();
  await expect(ticks(page, "lose-an-order")).toHaveCount(2);
});

for (const lang of ["en", "zh"]) {
  test(`every lesson, challenge and symptom can be taken to its end on a phone: ${lang}`, async ({ page, open }) => {
    test.slow();
    await open(`?lang=${lang}#page=lessons`);
    const links = page.locator(".chapter li:not(.cards) a");
    await expect(links.first()).toBeVisible();
    for (const address of await links.evaluateAll((all) => all.map((link) => link.getAttribute("href")))) {
      await page.locator(`.chapter a[href="${address}"]`).tap();
      await expect(page.locator(".player")).toBeVisible();
      const steps = Math.max(1, await page.locator(".dots a").count());
      for (let step = 0; step < steps; step++) {
        if (step > 0) await page.locator(".dots a").nth(step).tap();
        await expect
          .poll(() => page.evaluate(pressOn), { message: `${address}, step ${step + 1}`, intervals: [10] })
          .toBe("done");
        expect(await page.evaluate(() => document.documentElement.scrollWidth), address).toBe(PHONE.width);
      }
      await page.locator(".player .head a").first().tap();
    }
    await expect(page.locator(".tally")).toContainText(/30\D+30/);
  });
}

test("with storage refused, progress is imported, added to and exported", async ({ page, open }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("refused", "SecurityError");
      },
    });
  });
  await open("#page=lessons");
  await page.getByLabel("Import progress").setInputFiles(SAVED);
  await expect(ticks(page, "two-writes")).toHaveCount(1);
  await page
    .getByLabel("Import progress")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("?") });
  await expect(page.locator(".notice")).toContainText("Nothing has changed");

  await page.locator('.chapter a[href="#lesson=dedupe"]').tap();
  await page.locator(".answer").first().tap();
  await page.getByRole("link", { name: "Course map" }).tap();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export progress").tap()]);
  expect(readFileSync(await download.path(), "utf8")).toBe(`${readFileSync(SAVED, "utf8")}dedupe/again\n`);
});

test("a lesson's text is fetched only when it is opened, also in an embed", async ({ page, open }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(...(request.url().match(/course\/(?:en|zh)\/.*\.txt/) ?? [])));
  await open();
  expect(fetched).toEqual([]);
  await open("?embed=1&lang=zh#lesson=lost-commit&part=break");
  await expect(page.locator("#step-title")).toContainText("没写完的监听器");
  expect(fetched).toEqual([expect.stringMatching(/^course\/zh\/lost-commit\.\w{8}\.txt$/)]);
});

test("an address that names no lesson says so, as text", async ({ page, open }) => {
  await open("#lesson=<b>../x");
  await expect(page.getByRole("alert")).toContainText("<b>../x");
});
