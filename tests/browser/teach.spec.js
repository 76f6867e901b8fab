// A teacher's figure, lecture and lesson.

import { pathToFileURL } from "node:url";

import { DIST, SUB_PATH } from "./support/host.js";
import { button, position, press, sentence, sheet } from "./support/stage.js";
import { PROJECTOR, expect, expectAccessible, fragmentOf, ready, test } from "./support/test.js";

const LESSON = `# Coupons

## A crash

Is the coupon issued? <img src="https://example.org/a.png" onerror="alert(1)"> [more](javascript:alert(1))

- [ ] Yes
- [x] Never

\`\`\`halfwheel
publish = "write-then-send"
words.preset = "coupons"
fault = [{ kind = "crash", node = "orders", after = "local-commit" }]
\`\`\`
`;

async function type(box, text) {
  await box.fill(text);
  await box.press("Enter");
}

async function openTab(page, name) {
  await press(page, "Teach");
  await button(sheet(page), name).click();
}

test("a figure is renamed and annotated by clicking, and embedded", async ({ page, open, serve }) => {
  await open(`?autoplay=0${fragmentOf('publish = "half-message"')}`);
  await press(page, "Teach");
  await sheet(page).getByLabel("Business").selectOption("points");
  await sheet(page).getByText("Your own terms").click();
  await type(sheet(page).getByLabel("order · English"), "purchase");
  await expect(page.locator(".figure")).toContainText("Purchases DB");
  const labels = { "half message": "① prepare", "local commit": "② write", COMMIT: "③ confirm", deliver: "④ notify" };
  for (const [arrow, label] of Object.entries(labels)) {
    await type(sheet(page).getByLabel(`Label of ${arrow}`, { exact: true }).first(), label);
    await expect(page.locator(".figure")).toContainText(label);
  }
  await type(sheet(page).getByLabel("Caption of deliver"), "Only now does the consumer <b>see</b> it.");
  await expect(sentence(page)).toContainText("Only now does the consumer <b>see</b> it.");
  const steps = Number(await position(page).getAttribute("max"));
  await sheet(page)
    .getByRole("checkbox", { name: /^award/ })
    .uncheck();
  await expect(position(page)).toHaveAttribute("max", String(steps - 1));
  await expectAccessible(page, "dialog");

  await button(sheet(page), "Embed or export").click();
  await sheet(page).getByLabel("Only the step buttons").check();
  const snippet = await sheet(page).getByRole("textbox", { name: "In your notes" }).inputValue();
  const notes = await serve({ pages: { "/notes.html": `<!doctype html><title>Notes</title>${snippet}` } });
  await page.goto(`${notes.origin}/notes.html`);
  const frame = await (await page.locator("iframe").elementHandle()).contentFrame();
  await ready(frame);
  await expect(frame.getByRole("button")).toHaveCount(4);
  const said = [];
  for (let step = 2; step < steps; step++) {
    await button(frame, "Next step").click();
    await expect(frame.locator(".step-count")).toContainText(`${step} /`);
    said.push(await sentence(frame).innerText(), await frame.locator(".figure").textContent());
  }
  const everything = said.join("\n");
  for (const wanted of [...Object.values(labels), "<b>see</b>", "Points DB"]) expect(everything).toContain(wanted);
  expect(everything).not.toMatch(/stock|deduct|order/i);
});

test("a playlist of three is presented with a clicker's two keys", async ({ page, open }, testInfo) => {
  await page.setViewportSize(PROJECTOR);
  await open("?autoplay=0#start=commit-lost");
  await openTab(page, "Present");
  await button(sheet(page), "Add this figure").dblclick();
  await type(sheet(page).getByLabel("A question to ask before it plays"), "Is the stock deducted?");
  await open("#lesson=two-writes");
  await openTab(page, "Present");
  await button(sheet(page), "Add only this step").click();
  await type(
    sheet(page).getByLabel("Or paste a Halfwheel link"),
    `https://example.org/${fragmentOf('title = "Last"')}`,
  );
  await expect(sheet(page).locator(".slides li")).toHaveCount(3);
  const link = await sheet(page).getByRole("textbox", { name: "Link to the playlist" }).inputValue();
  const download = page.waitForEvent("download");
  await button(sheet(page), "Save an offline file").click();
  const file = testInfo.outputPath("lecture.html");
  await (await download).saveAs(file);

  const count = page.locator(".slide-count");
  const clickUntil = (key, slide) =>
    expect(async () => {
      await page.keyboard.press(key);
      await expect(count).toHaveText(slide, { timeout: 300 });
    }).toPass({ intervals: [0] });
  await page.goto("about:blank");
  await page.goto(link);
  await ready(page);
  await expect(count).toHaveText("1 / 3");
  await expect(sentence(page)).toHaveText("Is the stock deducted?");
  expect(parseFloat(await sentence(page).evaluate((box) => getComputedStyle(box).fontSize))).toBeGreaterThan(36);
  await page.keyboard.press("?");
  await expect(sheet(page)).toContainText("PageDown");
  await page.keyboard.press("?");
  await page.keyboard.press("PageDown");
  await expect(sentence(page)).not.toHaveText("Is the stock deducted?");

  await clickUntil("PageDown", "2 / 3");
  await expect(page.locator(".answer").first()).toBeVisible();
  await expect(page.locator(".answer.holds")).toHaveCount(0);
  await expectAccessible(page);
  await page.keyboard.press("PageDown");
  await expect(page.locator(".answer.holds")).toHaveCount(1);

  await clickUntil("PageDown", "3 / 3");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Last");
  await page.keyboard.press("PageDown");
  await expect(position(page)).toHaveValue("2");
  await page.keyboard.press("PageUp");
  await expect(position(page)).toHaveValue("1");
  await page.reload();
  await ready(page);
  await expect(count).toHaveText("3 / 3");
  await clickUntil("PageUp", "2 / 3");
  // The slide's number changes before its lesson is downloaded, and going offline would fail that request.
  await expect(page.locator(".answer").first()).toBeVisible();

  await page.context().setOffline(true);
  await page.goto(`${pathToFileURL(file)}`);
  await ready(page);
  await expect(sentence(page)).toHaveText("Is the stock deducted?");
  await page.keyboard.press("n");
  await expect(page.locator(".answer").first()).toBeVisible();
});

test("a lesson written in the page is a link, in which markup stays text", async ({ page, open }) => {
  await open();
  await openTab(page, "Lesson");
  const text = sheet(page).getByLabel("The lesson's Markdown");
  await text.fill(LESSON.replace("[x]", "[ ]"));
  await expect(sheet(page).locator(".caution").first()).toContainText("of which one is");
  await text.fill(LESSON);
  await sheet(page).getByRole("link", { name: "Take the lesson" }).click();
  await expect(page.locator(".script")).toContainText("<img src=");
  await expect(page.locator(".script :is(img, a)")).toHaveCount(0);
  await page.reload();
  await button(page, "Never").click();
  await expect(page.locator(".answer.holds")).toHaveCount(1);
  await expect(page.locator(".figure")).toContainText("Coupon DB");
});

test("a lesson's file opens beside a hosted site and in an embed", async ({ page, serve, complaints }) => {
  const notes = `<!doctype html><title>Notes</title><script src="${SUB_PATH}embed.js"></script>
    <half-wheel lesson="week-3.md"></half-wheel>`;
  const { origin, site } = await serve({
    folders: { [SUB_PATH]: DIST },
    pages: { "/notes.html": notes },
    intercept: (path, response) => path.endsWith("/week-3.md") && Boolean(response.end(LESSON)),
  });
  await page.goto(`${site}#lesson=week-3.md`);
  await expect(button(page, "Never")).toBeVisible();
  await page.goto(`${site}#lesson=https://example.org/week-3.md`);
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await page.goto(`${origin}/notes.html`);
  await expect(button(page.frameLocator("iframe"), "Never")).toBeVisible();
  expect(complaints).toEqual([]);
});
