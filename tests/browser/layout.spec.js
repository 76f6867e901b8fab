// Every starting point as the browser really sets it. `crates/worker/tests/stage` checks every step, but can only
// estimate how wide a text is.

import { shippedScenarios } from "./support/scenarios.js";
import { DESKTOP, PHONE, PROJECTOR, expect, test } from "./support/test.js";

const STARTS = shippedScenarios()
  .filter(({ name }) => name.includes("starts"))
  .map(({ name }) => name.match(/\d+-([^/\\]+)\.toml$/)[1]);

/** Runs in the page. Lists the texts that are too small, cut off, or on top of each other. */
function flaws(smallest) {
  const found = [];
  const shrunk = ({ left, right, top, bottom, height }) => ({
    left: left + 1,
    right: right - 1,
    // A text's box is as tall as its font's line, which is more than its letters take.
    top: top + height / 4,
    bottom: bottom - height / 4,
  });
  const isInside = (box, { left, right, top, bottom }) =>
    box.left >= left && box.right <= right && box.top >= top && box.bottom <= bottom;
  for (const scene of document.querySelectorAll("svg.scene")) {
    const room = scene.getBoundingClientRect();
    if (!isInside(room, { left: 0, top: 0, right: innerWidth, bottom: innerHeight }))
      found.push("the stage is cut off");
    const cases = [...scene.querySelectorAll(".machine")];
    const texts = [];
    for (const text of scene.querySelectorAll("text")) {
      if (!text.textContent || getComputedStyle(text.parentNode).opacity === "0") continue;
      const box = shrunk(text.getBoundingClientRect());
      const size = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
      const machine = `${text.parentNode.dataset.key.split("/")[0]}/`;
      const own = cases.find((shape) => shape.dataset.key.startsWith(machine))?.firstElementChild;
      if (size < smallest) found.push(`${text.textContent} is ${size} px`);
      if (!isInside(box, own?.getBoundingClientRect() ?? room)) found.push(`${text.textContent} leaves its box`);
      for (const [other, its] of texts) {
        const overlaps = box.left < its.right && its.left < box.right && box.top < its.bottom && its.top < box.bottom;
        if (overlaps) found.push(`${text.textContent} overlaps ${other}`);
      }
      texts.push([text.textContent, box]);
    }
    if (texts.length === 0) found.push("the stage is empty");
  }
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const element = walker.currentNode.parentElement;
    const isShown = walker.currentNode.data.trim() && element.getBoundingClientRect().width > 1;
    if (!isShown || element.closest("svg")) continue;
    const size = parseFloat(getComputedStyle(element).fontSize);
    if (size < smallest) found.push(`${walker.currentNode.data} is ${size} px`);
  }
  if (document.documentElement.scrollWidth > innerWidth) found.push("the page scrolls sideways");
  return found;
}

const SCREENS = [
  { viewport: PHONE, lang: "zh", smallest: 12 },
  { viewport: PHONE, lang: "en", smallest: 12 },
  { viewport: DESKTOP, lang: "en", smallest: 14 },
  { viewport: PROJECTOR, lang: "zh", smallest: 14 },
];

for (const { viewport, lang, smallest } of SCREENS) {
  test(`every starting point is clear at ${viewport.width}×${viewport.height}, in ${lang}`, async ({ page, open }) => {
    test.slow();
    expect(STARTS.length).toBeGreaterThan(100);
    await page.setViewportSize(viewport);
    await page.emulateMedia({ reducedMotion: "reduce" });
    await open(`?lang=${lang}#start=rollback&step=2`);
    const found = [];
    for (const id of STARTS) {
      const before = await page.locator(".site-header").first().textContent();
      await page.evaluate((id) => (location.hash = `start=${id}&step=3`), id);
      await page.waitForFunction((before) => document.querySelector(".site-header").textContent !== before, before);
      for (const key of ["ArrowRight", "End"]) {
        await page.keyboard.press(key);
        await page.evaluate(() => new Promise((drawn) => setTimeout(() => requestAnimationFrame(drawn), 20)));
        found.push(...(await page.evaluate(flaws, smallest)).map((flaw) => `${id}: ${flaw}`));
      }
    }
    expect([...new Set(found)]).toEqual([]);
  });
}
