// The command's exports, judged by the real Mermaid and a real browser.

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { expectText, scenarioText } from "./support/editor.js";
import { ROOT } from "./support/host.js";
import { HOSTILE_SCENARIO, MARKS } from "./support/hostile.js";
import { shippedScenarios } from "./support/scenarios.js";
import { expect, expectAccessible, fragmentOf, halfwheel, test as base } from "./support/test.js";

const LOST_COMMIT = `delay = "wheel"\ntimeouts.after = "45s"\nfault = [{ kind = "drop", message = "end" }]`;

function exported(format, scenario) {
  const { status, stdout, stderr } = halfwheel(["export", "-", "--to", format, "--lang", "en"], scenario);
  expect(status, stderr).toBe(0);
  return stdout;
}

const test = base.extend({
  /** Opens an export from the disk. */
  view: async ({ page }, use, info) => {
    await use(async (format, scenario) => {
      const path = info.outputPath(`${format}.${format === "html" ? "html" : "svg"}`);
      writeFileSync(path, exported(format, scenario));
      await page.goto(pathToFileURL(path).href);
    });
  },
  /** A page that has the `mermaid` package. */
  mermaid: async ({ page }, use) => {
    await page.setContent("<body></body>");
    await page.addScriptTag({ path: `${ROOT}node_modules/mermaid/dist/mermaid.min.js` });
    await use(page);
  },
});

for (const lang of ["en", "zh"]) {
  test(`Mermaid parses the export of every lesson and starting point, in ${lang}`, async ({ mermaid }) => {
    test.slow();
    const scenarios = shippedScenarios();
    expect(scenarios.some(({ name }) => name.startsWith("lessons"))).toBe(true);
    for (const { name, text } of scenarios) {
      const { stdout, stderr } = halfwheel(["export", "-", "--to", "mermaid", "--lang", lang], text);
      const parsed = mermaid.evaluate((diagram) => window.mermaid.parse(diagram), stdout);
      expect((await parsed.catch(String)).diagramType, `${name}\n${stdout}${stderr}`).toBe("sequence");
    }
  });
}

test("Mermaid draws hostile words as they were written", async ({ mermaid }) => {
  const diagram = exported("mermaid", HOSTILE_SCENARIO);
  await mermaid.evaluate(async (text) => {
    // Its loosest setting, so that the export is safe by itself.
    window.mermaid.initialize({ securityLevel: "loose" });
    document.body.innerHTML = (await window.mermaid.render("figure", text)).svg;
  }, diagram);
  const drawn = (await mermaid.locator("svg text").allTextContents()).join(" ");
  for (const mark of [MARKS[0], MARKS[1].slice(0, 20), MARKS[2], MARKS[3], "wrap: style a:#1;", "#59; &amp; $$x$$"]) {
    expect(drawn).toContain(mark);
  }
  await expect(mermaid.locator("svg :is(script, img, foreignObject)")).toHaveCount(0);
});

for (const format of ["svg", "animated-svg", "html"]) {
  test(`hostile words stay text in ${format}`, async ({ page, view }) => {
    await view(format, HOSTILE_SCENARIO);
    const found = await page.evaluate(() => ({
      text: document.documentElement.textContent,
      intruders: document.querySelectorAll("parsererror, img, script").length,
      struck: window.struck,
    }));
    MARKS.forEach((mark) => expect(found.text).toContain(mark));
    expect([found.intruders, found.struck]).toEqual([format === "html" ? 1 : 0, undefined]);
  });
}

test("hostile words stay text in the page, its editor and its Share sheet", async ({ page, open }) => {
  await open(`${fragmentOf(HOSTILE_SCENARIO)}&step=99`);
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await expectText(scenarioText(page), /<script>/);
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByLabel("In your notes")).toHaveValue(/title="T&lt;script&gt;/);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("banner")).toContainText(MARKS[0]);
  await expect(page.locator(".hotspot.head").first()).toHaveAccessibleName(/^N<script>window/);
  await page.getByRole("slider").fill("1");
  await expect(page.locator(".sentence")).toContainText(MARKS[3]);
  await page.getByRole("slider").fill("4");
  await expect(page.locator(".sentence")).toContainText(MARKS[1]);
  await expect(page.locator("body :is(script, img)")).toHaveCount(0);
  expect(await page.evaluate(() => window.struck)).toBeUndefined();
});

test("the animated picture tells the story in order, and turns its wheel", async ({ page, view }) => {
  await view("animated-svg", LOST_COMMIT);
  const frames = await page.evaluate(async () => {
    const [picture, seen] = [document.documentElement, []];
    const isShown = (element) => Number(getComputedStyle(element.parentNode).opacity) > 0.5;
    picture.pauseAnimations();
    for (let second = 0; second < document.querySelector("animate").getSimpleDuration(); second += 0.5) {
      picture.setCurrentTime(second);
      await new Promise(requestAnimationFrame);
      const shown = (selector) => [...document.querySelectorAll(`.moves ${selector}`)].filter(isShown);
      const { a, b } = shown(".pointer > *")[0].getCTM();
      const bucket = (Math.round((Math.atan2(b, a) / Math.PI) * 10) + 20) % 20;
      const clocks = shown(".clock").map((clock) => clock.textContent);
      const row = Math.max(0, ...shown("g:not(.timer) > .number").map((number) => Number(number.textContent)));
      const copies = shown(".item.solid > .letter").map((letter) => Math.round(letter.getCTM().f));
      seen.push({ clock: clocks.join(), bucket, row, copies });
    }
    return seen;
  });
  const [clocks, rows] = ["clock", "row"].map((name) => frames.map((frame) => frame[name]));
  expect(clocks).toEqual(clocks.toSorted());
  expect(rows).toEqual(rows.toSorted((one, other) => one - other));
  const steps = (await page.locator("desc").textContent()).trim().split("\n").length;
  expect(new Set(rows).size).toBe(steps + 1);
  expect(new Set(frames.flatMap((frame) => frame.copies)).size, "chips are seen on their way").toBeGreaterThan(6);
  expect(frames).toContainEqual(expect.objectContaining({ clock: expect.stringMatching(/^00:30.0/), bucket: 10 }));
  expect(frames).toContainEqual(expect.objectContaining({ clock: expect.stringMatching(/^00:45.0/), bucket: 5 }));
});

test("the animated picture plays as an image, and stands still for a reader who asks", async ({ page, view }) => {
  const source = `data:image/svg+xml,${encodeURIComponent(exported("animated-svg", LOST_COMMIT))}`;
  await page.setContent(`<img src="${source}">`);
  const first = await page.screenshot();
  await expect.poll(async () => first.equals(await page.screenshot())).toBe(false);

  await page.emulateMedia({ reducedMotion: "reduce" });
  await view("animated-svg", LOST_COMMIT);
  await expect(page.locator(".rests text", { hasText: "The run ends" })).toBeVisible();
  await expect(page.locator(".moves").first()).toBeHidden();
});

test("the exported page steps back and forth, plays, and asks for nothing", async ({ page, view }) => {
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await view("html", LOST_COMMIT);
  const [sentence, slider] = [page.locator(".told p:visible"), page.getByRole("slider")];
  await expect(sentence).toContainText("comes in");
  await page.getByRole("button", { name: "Next step" }).click();
  await page.keyboard.press("ArrowRight");
  await page.getByRole("button", { name: "Previous step" }).click();
  await expect(slider).toHaveValue("1");
  await page.getByRole("button", { name: "Play" }).click();
  await expect(sentence).toContainText("is lost");
  await slider.press("End");
  await expect(sentence).toContainText("no violation");
  expect(asked).toHaveLength(1);
  await expectAccessible(page);
});
