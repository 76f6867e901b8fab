// Setting homework, doing it, and grading a class.

import { readFileSync } from "node:fs";

import { ownCode, paste } from "./support/editor.js";
import { button, press, sheet } from "./support/stage.js";
import { PHONE, expect, expectAccessible, fragmentOf, halfwheel, ready, test } from "./support/test.js";

const WRONG = `public void onMessage(Order order) {
    stockMapper.deduct(order.getId());
}`;
const RIGHT = `@Transactional
public void onMessage(Order order) {
    try {
        stockLogMapper.insert(order.getId());
    } catch (DuplicateKeyException seen) {
        return;
    }
    stockMapper.deduct(order.getId());
}`;

const grade = (page) => page.locator(".grade");

async function setHomework(page, kind) {
  await press(page, "Teach");
  await button(sheet(page), "Homework").click();
  await button(sheet(page), new RegExp(`^${kind}`)).click();
}

async function handIn(page, name) {
  await button(page, "Hand in").click();
  await sheet(page).getByLabel("Your name").fill(name);
  const link = await sheet(page).getByRole("textbox", { name: "Link to your answer" }).inputValue();
  await page.keyboard.press("Escape");
  return link;
}

test("a coding task is set, and a right, a wrong and a tampering answer are graded", async ({ page, open }) => {
  await open(`?autoplay=0${fragmentOf('publish = "half-message"')}`);
  await setHomework(page, "Write it");
  await button(sheet(page), "The consumer").click();
  await expect(sheet(page).locator(".trial")).toContainText("there is work to do");
  await sheet(page).getByLabel("What the student reads").fill("Deduct <once>.");
  await sheet(page).getByLabel("What the student reads").blur();
  const taskLink = sheet(page).getByRole("textbox", { name: "Link for the students" });
  await expect.poll(async () => halfwheel(["grade", await taskLink.inputValue(), "-"], "x").status).toBe(1);
  await expectAccessible(page, "dialog");
  const task = await taskLink.inputValue();

  await page.goto("about:blank");
  await page.goto(task);
  await ready(page);
  await expect(page.locator(".statement")).toHaveText("Deduct <once>.");
  await expect(grade(page)).toContainText("no added fault: message lost");
  await paste(ownCode(page), WRONG);
  await expect(grade(page)).toContainText("fails with 1 fault");
  const wrong = await handIn(page, "=Li Lei");
  await paste(ownCode(page), RIGHT);
  await expect(grade(page)).toContainText("Passed");
  await page.reload();
  await expect(grade(page)).toContainText("Passed");
  await expectAccessible(page);
  const right = await handIn(page, "韩梅梅");
  const tampering = (line) => `https://example.org/${fragmentOf(`${line}\ncode = '''\n${WRONG}\n'''`)}`;
  const list = [
    right,
    wrong,
    `Narrow\t${tampering('search.kinds = ["clock"]')}`,
    `Silent\t${tampering('publish = "none"')}`,
    "Cut off\thttps://example.org/#s=AAAA",
  ].join("\n");

  await page.getByRole("link", { name: "Grade a class" }).click();
  await page.getByLabel("The students' links").fill(list);
  await button(page, "Grade").click();
  await expect(page.locator(".tally b")).toHaveText("1 of 5 passed");
  await expect(page.locator(".grades .pill")).toHaveText([/Pass/, /Fail/, /Fail/, /Not allowed/, /Unreadable/]);
  await expect(page.locator(".grades tbody th")).toContainText(["韩梅梅", "=Li Lei", "Narrow", "Silent", "Cut off"]);
  await expectAccessible(page);
  const download = page.waitForEvent("download");
  await button(page, "Save as CSV").click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("\n'=Li Lei,fail,");

  const { status, stdout } = halfwheel(["grade", task, "-", "--json"], list);
  const verdicts = JSON.parse(stdout).answers.map(({ verdict }) => verdict);
  expect([status, verdicts]).toEqual([1, ["pass", "fail", "fail", "not-allowed", "unreadable"]]);
});

test("a task to change settings is done on a phone", async ({ page, open }) => {
  await page.setViewportSize(PHONE);
  await open(`?autoplay=0${fragmentOf('publish = "half-message"\nstock.dedupe = "none"')}`);
  await setHomework(page, "Fix it");
  await expect(sheet(page).locator(".caution")).toContainText("at least one setting");
  await sheet(page).getByRole("checkbox", { name: "Dedupe", exact: true }).check();
  await sheet(page).getByRole("link", { name: "Open as a student" }).click();
  await expect(grade(page)).toContainText("Not yet");
  await button(grade(page), /Play/).click();
  await page.locator(".brief select").selectOption("unique-key");
  await expect(grade(page)).toContainText("Passed");
});

test("a task to break something hides the teacher's fault, and takes the student's", async ({ page, open }) => {
  const crash = 'fault = [{ kind = "crash", node = "orders", after = "local-commit" }]';
  await open(`?autoplay=0${fragmentOf(`publish = "write-then-send"\nstock.dedupe = "unique-key"\n${crash}`)}`);
  await setHomework(page, "Break it");
  await expect(sheet(page).locator(".trial")).toContainText("with 1 fault");
  await sheet(page).getByRole("link", { name: "Open as a student" }).click();
  await expect(grade(page)).toContainText("Every guarantee still holds");
  await page
    .locator(".figure")
    .getByRole("button", { name: /commit/ })
    .first()
    .click();
  await page.locator(".row-menu").getByRole("button", { name: /crash/i }).first().click();
  await expect(grade(page)).toContainText("Passed");
});
