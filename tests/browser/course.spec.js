// The course, taken on a phone.

import {
  addLine,
  codeLine,
  inject,
  injectOnMachine,
  next,
  panel,
  pressInTurn,
  skip,
  status,
  ticks,
} from "./support/course.js";
import { expectText, ownCode, paste, scenarioText, textOf } from "./support/editor.js";
import { button, link, machine, position, press, sentence, sheet } from "./support/stage.js";
import { DESKTOP, PHONE, expect, expectAccessible, fragmentOf, ready, test } from "./support/test.js";

const scene = (page) => page.locator("svg.scene");

/** Runs in the page: one press of a learner who guesses, takes every hint and then looks at the solution. */
function pressOn() {
  if (!document.querySelector(".lesson-panel.undone")) return "done";
  const guess = document.querySelector(".answer.parked + .answer") ?? document.querySelector(".answer");
  const isJudging = document.querySelector(".status.waiting");
  const buttons = [...document.querySelectorAll(".foot button")].filter((one) => !/Check|检查/.test(one.textContent));
  (guess ?? (isJudging ? buttons.find((skip) => /Skip|看结果/.test(skip.textContent)) : buttons.at(-1)))?.click();
  return document.querySelector(".foot .status").textContent;
}

test.use({ viewport: PHONE, hasTouch: true, contextOptions: { reducedMotion: "reduce" } });

test("a lesson is finished by predicting, breaking, fixing and explaining", async ({ page, open }) => {
  await open("#page=lessons");
  await page.getByRole("link", { name: "Start: The dual write" }).tap();
  await expect(page.locator(".answer")).toHaveCount(3);
  await expect(next(page)).toHaveCount(0);
  await expect(position(page)).toBeHidden();
  await expectAccessible(page);
  await page.locator(".answer").first().tap();
  await expect(page.locator(".reply")).toContainText("A rollback reaches only the database");
  await next(page).tap();

  await expect(button(page, "Hint")).toBeVisible();
  await expect(next(page)).toHaveCount(0);
  await inject(page, "send", "Drop it");
  await expect(status(page)).toContainText("Passed");
  await next(page).tap();

  await expect(panel(page)).toContainText("Your fault is still there");
  await codeLine(page, "messageSender.send(order);").tap();
  await button(page, "Remove the line").tap();
  await addLine(page, "outboxRepository.append(order);");
  await button(page, "Check my code").tap();
  await expect(status(page)).toContainText("message lost");
  await expect(next(page)).toHaveCount(0);
  await codeLine(page, "outboxRepository.append(order);").tap();
  await addLine(page, "@Transactional");
  await button(page, "Check my code").tap();
  await expect(status(page)).toContainText("Passed");
  await expectAccessible(page);
  await next(page).tap();

  await expect(panel(page).getByRole("blockquote")).toBeHidden();
  await button(page, "Show the model answer").tap();
  await expect(panel(page).getByRole("blockquote")).toBeVisible();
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
  await inject(page, "local commit", "Slow it");
  await expect(status(page)).toContainText("Not there yet");

  await page.reload();
  await ready(page);
  await skip(page);
  await inject(page, "COMMIT", "Drop it");
  await expect(status(page)).toContainText("Optimal");
  await press(page, "中文");
  await expect(status(page)).toContainText("最优解");
  await page.getByRole("link", { name: "课程目录" }).tap();
  await expect(ticks(page, "lose-an-order")).toHaveAccessibleName("最优解");
});

for (const lang of ["en", "zh"]) {
  test(`every lesson, challenge and symptom can be taken to its end on a phone: ${lang}`, async ({ page, open }) => {
    test.setTimeout(600_000);
    await open(`?lang=${lang}#page=lessons`);
    const links = page.locator(".chapter li:not(.of-cards) a");
    await expect(links.first()).toBeVisible();
    for (const address of await links.evaluateAll((all) => all.map((link) => link.getAttribute("href")))) {
      await page.locator(`.chapter a[href="${address}"]`).tap();
      await expect(panel(page)).toBeVisible();
      const steps = Math.max(1, await page.locator(".dots a").count());
      for (let step = 0; step < steps; step++) {
        if (step > 0) {
          await page.locator(".dots a").nth(step).dispatchEvent("click");
          await expect(page.locator(".dots a").nth(step)).toHaveAttribute("aria-current", "step");
        }
        await expect
          .poll(() => page.evaluate(pressOn), { message: `${address}, step ${step + 1}`, intervals: [10] })
          .toBe("done");
        expect(await page.evaluate(() => document.documentElement.scrollWidth), address).toBe(PHONE.width);
      }
      await panel(page).getByRole("link").first().tap();
    }
    await expect(page.locator(".tally")).toContainText(/46\D+46/);
  });
}

test("a lesson's text is fetched only when it is opened, also in an embed", async ({ page, open }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(...(request.url().match(/course\/(?:en|zh)\/.*\.bin/) ?? [])));
  await open();
  expect(fetched).toEqual([]);
  await open("?embed=1&lang=zh#lesson=lost-commit&part=break");
  await expect(page.locator("#step-title")).toContainText("没写完的监听器");
  expect(fetched).toEqual([expect.stringMatching(/^course\/zh\/lost-commit\.\w{8}\.bin$/)]);
});

test("an address that names no lesson says so, as text", async ({ page, open }) => {
  await open("#lesson=<b>../x");
  await expect(page.getByRole("alert")).toContainText("<b>../x");
});

test("an unanswered prediction shows nothing of its run, whatever is pressed", async ({ page, open }) => {
  await page.setViewportSize(DESKTOP);
  await open("#page=lessons");
  const predictions = [
    ["wheel&part=place", "Further than one turn"],
    ["wheel&part=edge", "Exactly one turn"],
    ["netty-and-kafka&part=kafka", "In Kafka's wheel"],
    ["wheel-or-heap&part=order", "What a wheel gives up"],
    ["backlog&part=scale&pane=console", "Add machines"],
    ["two-writes&part=send-first", "Send first"],
  ];
  for (const [address, title] of predictions) {
    await page.evaluate((address) => (location.hash = `lesson=${address}`), address);
    await expect(page.locator("#step-title")).toContainText(title);
    await expect(sentence(page)).toHaveText("The run plays once you have chosen an answer.");
    for (const key of ["End", "ArrowRight", "Space"]) await page.keyboard.press(key);
    const order = scene(page)
      .getByText(/^A\d*$/)
      .first();
    await expect(scene(page).locator(".machine").first()).toBeVisible();
    await expect(order).toHaveCount(0);
    await expect(scene(page)).not.toContainText(/\bA\b|round|L1/);
    await expect(page.locator(".stage").getByRole("button")).toHaveCount(0);
    await expect(button(page, /Code|Console/)).toHaveCount(0);
    await expect(sentence(page)).toHaveText("The run plays once you have chosen an answer.");

    await page.locator(".answer").first().click();
    await expect(order).toBeVisible();
    await expect(button(page, "Pause")).toBeVisible();
  }
});

test("a question's run cannot be changed, even once it is answered", async ({ page, open }) => {
  await open("#lesson=two-writes");
  await page.locator(".answer").nth(1).tap();
  await machine(page, "^Stock DB").tap();
  await expect(sheet(page)).toBeVisible();
  await expect(button(sheet(page), "Crash")).toHaveCount(0);
});

test("a symptom shows its description and its evidence, and its story only once it is diagnosed", async ({
  page,
  open,
}) => {
  await page.setViewportSize(DESKTOP);
  await open("#lesson=stuck-half");
  await expect(panel(page)).toContainText("its stock has not moved");
  await expect(page.getByText("Pending half messages")).toBeVisible();
  await page.keyboard.press("End");
  await expect(sentence(page)).toHaveText("Diagnose it from the console and the machines.");
  await expect(scene(page)).not.toContainText("UNKNOW");
  await page.locator(".answer").last().click();
  await expect(scene(page)).toContainText("UNKNOW");
});

// The native tests follow every hint. These tap a machine, so the step on screen decides the result.
for (const lesson of ["wheel", "clocks", "acks"]) {
  test(`the last hint of ${lesson} works when it is followed to the letter`, async ({ page, open }) => {
    await open(`#lesson=${lesson}&part=break`);
    await pressInTurn(page, "Hint", "Hint");
    const taps = page.locator(".reply").nth(1).locator("strong");
    await expect(taps).toHaveCount(3);
    await injectOnMachine(page, await taps.allTextContents());
    await expect(status(page)).toContainText("Passed");
  });
}

test("the reader's own text and its Undo survive a visit to a lesson", async ({ page, open }) => {
  await page.setViewportSize(DESKTOP);
  await open(`${fragmentOf('# My note\ntitle = "Mine"\n')}&pane=editor&step=2`);
  const editor = scenarioText(page);
  await button(page, "Order").click();
  await expectText(editor, /\[\[order]]/);
  const text = await textOf(editor);

  await link(page, "Lessons").click();
  await page.locator('.chapter a[href="#lesson=survive-one"]').click();
  await button(page, "Outbox").click();
  await expect(button(page, "Skip to the result")).toBeVisible();
  await link(page, "Playground").click();
  await button(page, "Edit").click();
  await expectText(editor, text);
  await button(page, "Undo").click();
  await expectText(editor, '# My note\ntitle = "Mine"\n');
});

test("a lesson is taken by keyboard alone, and the focus is never lost", async ({ page, open }) => {
  await page.setViewportSize(DESKTOP);
  await open("#lesson=two-writes");
  const use = async (control) => {
    await expect(control).toBeVisible();
    for (let tabs = 0; !(await control.evaluate((own) => own === document.activeElement)); tabs++) {
      expect(tabs).toBeLessThan(60);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  };
  const script = page.locator(".script");
  await use(button(page, /It is deducted/));
  await expect(page.locator(".reply")).toContainText("Right.");
  await expectAccessible(page);
  await use(next(page));
  await expect(script).toContainText("Write first");
  await expect(script).toBeFocused();

  await use(button(page, /^Step \d+: send$/));
  await use(button(page, "Drop it"));
  await use(button(page, "Skip to the result"));
  await expect(script).toBeFocused();
  await use(next(page));
  await use(button(page, "Type"));
  await paste(
    ownCode(page),
    "@Transactional\npublic void createOrder(Order o) { orderMapper.insert(o); outboxRepository.append(o); }",
  );
  await page.keyboard.press("Escape");
  await use(button(page, "Check my code"));
  await expect(status(page)).toContainText("Passed");
  await expectAccessible(page);
});

for (const [width, height, least] of [
  [360, 560, 300],
  [320, 568, 300],
  [667, 375, 200],
]) {
  test(`a lesson's figure can be used at ${width}×${height}, clear of the controls`, async ({ page, open }) => {
    await page.setViewportSize({ width, height });
    const expectUsable = async () => {
      await position(page).scrollIntoViewIfNeeded();
      await expect(scene(page)).toBeInViewport({ ratio: 0.99 });
      const figure = await scene(page).boundingBox();
      expect(figure.height).toBeGreaterThanOrEqual(least);
      expect(figure.y + figure.height).toBeLessThanOrEqual((await position(page).boundingBox()).y);
      await expect(button(page, "Undo")).toBeInViewport({ ratio: 0.9 });
    };
    await open("#lesson=sorted-set&part=break");
    await expectUsable();
    await inject(page, "cancel", "Make it throw");
    await next(page).tap();
    await button(panel(page).getByRole("group"), /./).last().tap();
    await expect(button(page, "Skip to the result")).toBeInViewport();
    await expectUsable();
    await expectAccessible(page);
  });
}

test("cards are filtered, and a card's run leads back to the card", async ({ page, open }) => {
  await open("#lesson=interview");
  const cards = page.getByRole("group").filter({ visible: true });
  await expect(cards.first()).toBeVisible();
  await page.getByRole("searchbox").fill("no such words");
  await expect(page.getByText("No card has these words.")).toBeVisible();
  await page.getByRole("searchbox").fill("SUSPENSION tcc");
  await expect(cards).toHaveCount(1);
  await cards.getByText("What are empty rollback").tap();
  await expectAccessible(page);
  await link(page, "Run it").tap();
  await expect(button(page, "Pause")).toBeVisible();
  await link(page, "Back to the list").tap();
  await expect(link(page, "Run it")).toBeInViewport();
  await expect(link(page, "Run it")).toHaveAttribute("href", /^#lesson=interview&filter=.*&part=tcc$/);
});
