// The Share sheet, under the strict content security policy.

import { copyFileSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { expectTitled } from "./support/figure.js";
import { SUB_PATH } from "./support/host.js";
import { button, press, sentence } from "./support/stage.js";
import { PHONE, expect, expectAccessible, fragmentOf, halfwheel, ready, test as base } from "./support/test.js";

const SCENARIO = `# A comment stays.
title = "Week 3: lost/commit"
delay = "wheel"
timeouts.after = "45s"
fault = [{ kind = "drop", message = "end" }]
`;

const LABELS = {
  svg: "SVG",
  png: "PNG",
  "animated-svg": "Animated SVG",
  mermaid: "Mermaid",
  html: "Live page",
  scenario: "Scenario",
};

const test = base.extend({
  /** The page at step 3, with the sheet open. */
  sheet: async ({ page, open }, use) => {
    await open(`${fragmentOf(SCENARIO)}&step=3`);
    await press(page, "Share");
    await use(page.getByRole("dialog"));
  },
  /** Presses a file's button, and gives the path that it was saved to. */
  save: async ({ page, sheet }, use, info) => {
    await use(async (file) => {
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        sheet.getByRole("button", { name: new RegExp(`^${LABELS[file]}`) }).click(),
      ]);
      await download.saveAs(info.outputPath(download.suggestedFilename()));
      return info.outputPath(download.suggestedFilename());
    });
  },
});

test("the copied link opens this scenario at this step, here and in the command", async ({ page, context, sheet }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await sheet.getByRole("button", { name: "Copy" }).first().click();
  await expect(sheet.getByRole("status")).toContainText("Copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const reader = await context.newPage();
  await reader.goto(link);
  await ready(reader);
  await expect(reader.locator("main .sentence")).toHaveText(await page.locator("main .sentence").textContent());
  await expect(reader.locator("main .sentence")).toContainText("is lost");
  expect(halfwheel(["run", link, "--json"]).stdout).toBe(halfwheel(["run", "-", "--json"], SCENARIO).stdout);
  await page.bringToFront();
  await expectAccessible(page, ".sheet");
});

test("the snippet follows the ticks, as its preview does, and works in another site", async ({
  page,
  sheet,
  serve,
}) => {
  const history = await page.evaluate(() => window.history.length);
  await sheet.locator("iframe").scrollIntoViewIfNeeded();
  await expect(page.frameLocator(".preview iframe").locator("main .scene .pointer")).toBeVisible();
  await sheet.getByLabel("Wheel").uncheck();
  await sheet.getByLabel("Open at step 3").check();
  await expect(page.frameLocator(".preview iframe").locator("main .sentence")).toContainText("is lost");
  expect(await page.evaluate(() => window.history.length)).toBe(history);

  const snippet = await sheet.getByLabel("In your notes").inputValue();
  await page.goto((await serve({ pages: { "/": snippet } })).origin);
  const figure = page.frameLocator("iframe");
  await expect(figure.locator("main .sentence")).toContainText("is lost");
  await expect(figure.locator("main .scene .machine").first()).toBeVisible();
  await expect(figure.locator("main .scene .pointer")).toHaveCount(0);
});

test("the page saves the same files as the command writes", async ({ save }) => {
  for (const format of ["mermaid", "svg", "animated-svg"]) {
    const written = halfwheel(["export", "-", "--to", format, "--lang", "en"], SCENARIO).stdout;
    expect(readFileSync(await save(format), "utf8"), format).toBe(written);
  }
  const scenario = await save("scenario");
  expect(scenario).toMatch(/week-3-lost-commit\.toml$/);
  expect(readFileSync(scenario, "utf8")).toBe(SCENARIO);
});

test("the PNG is the SVG at twice the size", async ({ page, save, sheet }) => {
  await sheet.getByLabel("Draw only up to step 3").check();
  const files = [`png;base64,${readFileSync(await save("png"), "base64")}`];
  files.push(`svg+xml;base64,${readFileSync(await save("svg"), "base64")}`);
  await page.goto("about:blank");
  const { scale, inked, unlike } = await page.evaluate(async (sources) => {
    const images = sources.map((source) => Object.assign(new Image(), { src: `data:image/${source}` }));
    await Promise.all(images.map((image) => image.decode()));
    const { width, height } = images[0];
    const [png, svg] = images.map((image) => {
      const pen = new OffscreenCanvas(width, height).getContext("2d");
      pen.drawImage(image, 0, 0, width, height);
      return pen.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 === 1);
    });
    return {
      scale: width / images[1].width,
      inked: svg.filter((green) => green < 200).length,
      unlike: png.filter((green, index) => Math.abs(green - svg[index]) > 100).length,
    };
  }, files);
  expect(scale).toBe(2);
  // The edges of letters differ.
  expect(unlike).toBeLessThan(inked / 4);
});

test("the live page opens from the disk at this step", async ({ page, save }) => {
  await page.goto(pathToFileURL(await save("html")).href);
  await ready(page);
  await expectTitled(page, "Week 3: lost/commit");
  await expect(page.locator("main .sentence")).toContainText("is lost");
});

test("in a sandbox the text is selected, to be copied by hand", async ({ page, serve, complaints }) => {
  const frame = `<iframe sandbox="allow-scripts" width="900" height="700" src="${SUB_PATH}halfwheel.html"></iframe>`;
  await page.goto((await serve({ pages: { "/": frame } })).origin);
  const inside = page.frames()[1];
  await ready(inside);
  await press(inside, "Share");
  await expect(inside.getByLabel("Mermaid, to paste")).toHaveValue(/^sequenceDiagram/);
  await inside.getByRole("button", { name: "Copy" }).nth(1).click();
  await expect(inside.getByRole("dialog").getByRole("status")).toContainText("copy it yourself");
  expect(await inside.evaluate(() => getSelection().toString())).toMatch(/^sequenceDiagram/);
  complaints.length = 0;
});

test("the one file shares and saves from the disk", async ({ page, save }, info) => {
  await page.goto(pathToFileURL(await save("html")).href);
  await ready(page);
  await press(page, "Share");
  await expect(page.frameLocator(".preview iframe").locator("main .sentence")).toContainText("comes in");
  expect(readFileSync(await save("png"), "latin1").slice(1, 4)).toBe("PNG");
  await button(page, "Close").click();
  await page.keyboard.press("End");
  const last = await sentence(page).filter({ hasText: "The run ends" }).textContent();
  await press(page, "Share");
  const copy = info.outputPath("copy.html");
  copyFileSync(await save("html"), copy);
  await page.goto(pathToFileURL(copy).href);
  await expect(sentence(page)).toHaveText(last);
});

test("a sandbox that allows downloads saves a PNG", async ({ page, serve, complaints }) => {
  const sandbox = "allow-scripts allow-downloads";
  const frame = `<iframe sandbox="${sandbox}" width="900" height="700" src="${SUB_PATH}halfwheel.html"></iframe>`;
  await page.goto((await serve({ pages: { "/": frame } })).origin);
  const inside = page.frames()[1];
  await ready(inside);
  await press(inside, "Share");
  const [download] = await Promise.all([page.waitForEvent("download"), button(inside, /^PNG/).click()]);
  expect(readFileSync(await download.path(), "latin1").slice(1, 4)).toBe("PNG");
  complaints.length = 0;
});

test.describe("in WeChat, which cannot download", () => {
  test.use({ viewport: PHONE, hasTouch: true, userAgent: "Mozilla/5.0 (iPhone) Mobile/15E148 MicroMessenger/8.0.50" });

  test("the picture is an image to press and hold, and other files are text to copy", async ({ page, serve }) => {
    const downloads = [];
    page.on("download", (download) => downloads.push(download));
    await page.goto(`${(await serve()).site}${fragmentOf(SCENARIO)}&step=3`);
    await ready(page);
    await press(page, "Share");
    await expect(button(page, /^Live page/)).toHaveCount(0);

    await button(page, /^PNG/).tap();
    const picture = page.getByRole("img", { name: "The figure as a picture" });
    await expect(page.getByText("Press and hold")).toBeInViewport();
    await expect(picture).toBeInViewport({ ratio: 0.5 });
    await expect(picture).toHaveAttribute("src", /^data:image\/png/);
    expect(await picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(1000);
    await expectAccessible(page, ".sheet");

    await button(page, /^Scenario/).tap();
    await expect(page.getByRole("textbox", { name: "Scenario" })).toHaveValue(SCENARIO);
    expect(downloads).toEqual([]);
  });

  test("a policy that refuses the image leaves the picture for a screenshot", async ({ page, sheet, complaints }) => {
    await button(sheet, /^PNG/).tap();
    await expect(sheet.getByText("Take a screenshot")).toBeInViewport();
    await expect(page.getByRole("img", { name: "The figure as a picture" })).toBeInViewport({ ratio: 0.5 });
    expect(complaints.splice(0)).toEqual([expect.stringContaining("Content Security Policy")]);
  });
});
