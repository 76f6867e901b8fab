// <half-wheel> and code fences, in a plain page of another origin.

import { expectTitled, figure } from "./support/figure.js";
import { STRICT_POLICY } from "./support/host.js";
import { button, position } from "./support/stage.js";
import { PHONE, expect, fragmentOf, ready, test as base } from "./support/test.js";

const test = base.extend({
  /** Opens course notes with this body, and gives the requests that the site got. */
  notes: async ({ page, serve }, use) => {
    await use(async (body, { lang = "en", files = {} } = {}) => {
      const { site, origin, requests } = await serve();
      const html = `<!doctype html><html lang="${lang}"><script src="${site}embed.js"></script><body>${body}`;
      const headers = () => ({ "content-security-policy": `${STRICT_POLICY} ${origin}; frame-src ${origin}` });
      await page.goto((await serve({ pages: { "/": html, ...files }, headers })).origin);
      return requests;
    });
  },
});

test("a figure comes from text, a file, a link or a code fence", async ({ page, notes }) => {
  await notes(
    `<half-wheel>\n  title = "From text"\n  delay = "wheel"\n</half-wheel>
     <half-wheel src="one.toml"></half-wheel>
     <half-wheel src="https://example.org/${fragmentOf('title = "From a link"')}"></half-wheel>
     <pre><code class="language-halfwheel">title = "From a &lt;fence&gt;"</code></pre>`,
    { files: { "/one.toml": '\ufefftitle = "来自文件"\r\n' } },
  );
  for (const [nth, title] of ["From text", "来自文件", "From a link", "From a <fence>"].entries()) {
    await expectTitled(await figure(page, nth), title);
  }
  await expect(page.locator("pre")).toBeHidden();
});

// The module of a quick build is too large for the cache of a test's browser, so this needs the release build.
test("ten figures download each module once", async ({ page, notes }) => {
  const requests = await notes('<half-wheel height="60"></half-wheel>'.repeat(10));
  for (let nth = 0; nth < 10; nth++) await figure(page, nth);
  const modules = requests.filter((path) => path.endsWith(".wasm")).map((path) => path.split(/[/.]/).at(-3));
  expect(modules.sort()).toEqual(["halfwheel", "halfwheel_worker"]);
});

test("a figure takes the host's language, and follows its theme without starting again", async ({ page, notes }) => {
  await notes("<half-wheel></half-wheel>", { lang: "zh-CN" });
  const frame = await figure(page);
  await expect(frame.locator("html")).toHaveAttribute("lang", /^zh/);
  await expect(frame.locator("html")).toHaveAttribute("data-theme", "light");
  await page.evaluate(() => (document.body.style.color = "oklch(0.9 0 0)"));
  await expect(frame.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("a figure in place of a dark code block takes the theme of the page around it", async ({ page, notes }) => {
  await notes('<div class="language-halfwheel"><code></code></div>');
  await page.locator(".language-halfwheel").evaluate((block) => (block.style.color = "white"));
  await page.evaluate(() => (document.body.className = "asks-again"));
  await expect((await figure(page)).locator("html")).toHaveAttribute("data-theme", "light");
});

test("a figure takes neither the focus, nor the scrolling, nor the Back button", async ({ page, notes }) => {
  await notes(`<input autofocus>${"<br>".repeat(30)}<half-wheel autoplay>title = "One"</half-wheel>`);
  const state = () => page.evaluate(() => [document.activeElement.tagName, scrollY, history.length]);
  await expect(page.locator("input")).toBeFocused();
  const before = await state();
  await expectTitled(page.frameLocator("iframe"), "One");
  await page.locator("half-wheel").evaluate((element) => (element.textContent = 'title = "Two"'));
  await expectTitled(page.frameLocator("iframe"), "Two");
  await page.waitForTimeout(3000);
  expect(await state()).toEqual(before);
});

test("a figure loads when it comes near, and rests when it leaves the screen", async ({ page, notes }) => {
  const requests = await notes(`${"<br>".repeat(200)}<half-wheel autoplay></half-wheel>`);
  await page.waitForTimeout(300);
  expect(requests.filter((path) => !path.endsWith("embed.js"))).toEqual([]);
  const frame = await figure(page);
  const changes = () =>
    frame.evaluate(async () => {
      let count = 0;
      const everything = { attributes: true, childList: true, characterData: true, subtree: true };
      new MutationObserver((records) => (count += records.length)).observe(document.body, everything);
      await new Promise((resolve) => setTimeout(resolve, 3000));
      return count;
    });
  expect(await changes()).toBeGreaterThan(0);
  await page.evaluate(() => scrollTo(0, 0));
  await expect(frame.locator("html")).toHaveAttribute("data-offscreen");
  expect(await changes()).toBe(0);
});

for (const size of [{ width: 716, height: 800 }, PHONE]) {
  test(`a figure needs no scrolling of its own at ${size.width} px`, async ({ page, notes }) => {
    await page.setViewportSize(size);
    await notes("<half-wheel></half-wheel>");
    const overflow = await (
      await figure(page)
    ).evaluate(() => {
      const { scrollWidth, scrollHeight } = document.documentElement;
      return [scrollWidth - innerWidth, scrollHeight - innerHeight];
    });
    expect(overflow).toEqual([0, 0]);
  });
}

test("the mouse wheel over a figure scrolls its host, and leaves the story where it is", async ({ page, notes }) => {
  await notes(`<half-wheel></half-wheel>${"<br>".repeat(200)}`);
  const frame = await figure(page);
  await frame.locator(".figure").hover();
  await page.mouse.wheel(0, 300);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
  await expect(position(frame)).toHaveValue("1");
});

test("an embed keeps its controls in reach, and opens in full at what is on screen", async ({ page, open }) => {
  await page.setViewportSize({ width: 700, height: 560 });
  await open("?embed=1#start=opening&step=4&follow=B");
  for (const name of ["Play", "Order", "Pay", "Inject", "Find a failure", "Undo", "Settings"]) {
    await expect(button(page, name)).toBeInViewport({ ratio: 0.98 });
  }
  const sentence = await page.locator(".sentence").textContent();
  const [full] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByRole("link", { name: "Open in Halfwheel" }).click(),
  ]);
  await ready(full);
  await expect(full.locator(".sentence")).toHaveText(sentence);
  await expect(button(full, "Following B")).toBeVisible();
  await expect(full.getByRole("link", { name: "Lessons" })).toBeVisible();
});

test("`panels` chooses what an embed shows, and an unknown name is pointed out", async ({ page, open }) => {
  const code = page.getByRole("region", { name: "Code" });
  await open("?embed=1&panels=diagram,code#start=commit-lost&step=2");
  await expect(code).toBeVisible();
  await expect(page.locator(".figure")).toBeVisible();
  await expect(page.locator(".verdict")).toHaveCount(0);

  await open("?embed=1&panels=code,promises#start=commit-lost&step=2");
  await expect(code).toBeVisible();
  await expect(page.locator(".figure")).toBeHidden();
  await expect(page.locator(".verdict")).toBeVisible();
  await button(page, "Next step").click();
  await expect(position(page)).toHaveValue("3");

  await open("?embed=1&panels=diagarm#start=commit-lost");
  await expect(page.locator(".warnings")).toContainText("diagarm");
  await expect(code).toBeHidden();
});

test("a missing file is named in the figure's place", async ({ page, notes, complaints }) => {
  await notes('<half-wheel src="gone.toml"></half-wheel>');
  await expect(page.getByRole("alert")).toHaveText(/gone\.toml \(HTTP 404\)/);
  complaints.length = 0;
});
