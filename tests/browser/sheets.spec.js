// The sheets: what each lists and does, and that all of them fit and work by keyboard.

import { button, machine, position, press, sentence, sheet } from "./support/stage.js";
import { DESKTOP, PHONE, expect, expectAccessible, fragmentOf, report, test } from "./support/test.js";

/** For each sheet: an address, what opens it there, and something that shows once it has its content. */
const SHEETS = {
  Starts: ["#start=commit-lost&step=3", ".starts", "a.start"],
  Settings: ["#start=one-order&step=3", "button:has(use[href='#icon-settings'])", "select"],
  Break: ["#start=commit-lost&step=6", ".button.break", ".faults"],
  Machine: ["#start=one-order&step=6", ".hotspot.head >> nth=2", ".cell"],
  Timer: ["#start=kafka-wheel&step=3", ".hotspot.head", ".timer-figure g"],
  Log: ["#start=kafka-zombie&step=12", ".hotspot.head >> nth=-1", ".aligned"],
  Guarantees: ["#start=commit-lost&variant=2&step=99", ".verdict", ".breach"],
  Pay: [`${fragmentOf("order = [{}, {}]")}&step=99`, "button:has(use[href='#icon-pay'])", ".chip"],
  Follow: ["#start=backlog&step=3", ".following", ".chip"],
  Task: ["#start=rounds&step=2", "button:has(use[href='#icon-task'])", "input"],
  Fidelity: ["#start=one-order&step=3", ".fidelity", "h3"],
  Share: ["#start=one-order&step=3", "button:has(use[href='#icon-share'])", ".files"],
  Find: ["#start=write-first&step=3&find=1", ".button.find", ".promises .broken"],
};

/** What in the open sheet is cut off at its side, or set smaller than `smallest` pixels. */
function misfits(dialog, smallest) {
  const body = dialog.querySelector(".sheet-body");
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const small = [...dialog.querySelectorAll("*")].filter(
    (element) => hasText(element) && parseFloat(getComputedStyle(element).fontSize) < smallest,
  );
  return [...(body.scrollWidth > body.clientWidth ? ["too wide"] : []), ...small.map((element) => element.outerHTML)];
}

async function expectFitting(page, smallest) {
  await expect(sheet(page)).toBeInViewport({ ratio: 0.99 });
  expect(await sheet(page).evaluate(misfits, smallest)).toEqual([]);
  await expectAccessible(page, ".sheet");
}

for (const [name, [address, opens, content]] of Object.entries(SHEETS)) {
  test(`${name} fits, is accessible, holds the focus and gives it back`, async ({ page, open }) => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    await open(address);
    const opener = page.locator(opens);
    await opener.press("Enter");
    await expect(sheet(page)).toBeFocused();
    await expect(sheet(page).locator(content).first()).toBeVisible();
    await expectFitting(page, 14);

    // Past its first control the focus goes to the browser's own, and then comes round to the sheet's last.
    for (const key of ["Tab", "Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab"]) {
      await page.keyboard.press(key);
      await expect(page.locator(":focus:not(dialog, dialog *)")).toHaveCount(0);
    }
    await button(sheet(page), "Close").press("Escape");
    await expect(sheet(page)).toBeHidden();
    await expect(opener).toBeFocused();

    await opener.press("Enter");
    await expect(sheet(page).locator(content).first()).toBeVisible();
    await page.setViewportSize({ width: 320, height: 568 });
    expect(await sheet(page).evaluate(misfits, 12)).toEqual([]);
  });
}

test("every sheet fits a phone and is accessible in Chinese and in the dark", async ({ page, open }) => {
  test.slow();
  await page.emulateMedia({ reducedMotion: "reduce" });
  for (const [name, [address, opens, content]] of Object.entries(SHEETS)) {
    await test.step(name, async () => {
      await page.setViewportSize(DESKTOP);
      await open(`?lang=zh&theme=dark${address}`);
      await page.locator(opens).click();
      await page.setViewportSize(PHONE);
      await expect(sheet(page).locator(content).first()).toBeVisible();
      await expectFitting(page, 12);
    });
  }
});

test("the menu leads with a dozen starting points, and unfolds the group of any other", async ({ page, open }) => {
  await open("#start=commit-lost&step=1");
  await button(page, "Commit lost").click();
  const links = sheet(page).getByRole("link");
  await expect(links).toHaveCount(12);
  for (const link of await links.all()) await expect(link).toBeInViewport({ ratio: 1 });
  await expect(links.and(page.locator("[aria-current]"))).toContainText("Commit lost");

  await sheet(page).getByText("Durability").press("Enter");
  await sheet(page).locator("[href='#start=power-cut']").press("Enter");
  await expect(sheet(page)).toBeHidden();
  await expect(page).toHaveURL(/#start=power-cut/);
  await page.locator(".starts").filter({ hasNotText: "Commit lost" }).click();
  await expect(links.and(page.locator("[aria-current]"))).toHaveAttribute("href", "#start=power-cut");
});

test("a timer's machine shows its wheel, and the arithmetic of each task", async ({ page, open }) => {
  await open("#start=rounds&step=2");
  await machine(page, "Timer").click();
  await expect(sheet(page).getByRole("img", { name: /holding 2 tasks/ })).toContainText("B");
  const task = sheet(page).getByRole("listitem").filter({ hasText: "00:25.0" });
  await expect(task).toContainText("(0 + 25) mod 20 = 5");
  await expect(task).toContainText("⌊(25 − 1) / 20⌋ = 1");
});

test("a machine shows the stores that the stage leaves out, and explains the marks in use", async ({ page, open }) => {
  await open("#start=all-goes-well&step=1");
  await machine(page, "Broker").click();
  await expect(sheet(page)).toContainText("RMQ_SYS_TRANS_OP_HALF_TOPIC");
  await expect(sheet(page)).toContainText("Dashed: not committed");
  await expect(sheet(page)).not.toContainText("Struck out");
});

test("Inject leads to a machine, which is cut off for the chosen time", async ({ page, open }) => {
  await open("#start=all-goes-well&step=2");
  await button(page, "Inject").click();
  await sheet(page).getByLabel("For how long").selectOption("90 s");
  await button(sheet(page), "Orders").press("Enter");
  await expect(sheet(page)).toBeFocused();
  await sheet(page).getByText("Partition it from").press("Enter");
  await button(sheet(page), "Broker").press("Enter");
  await expect(sheet(page)).toBeHidden();
  await button(page, "Inject · 1").click();
  await expect(sheet(page).getByRole("listitem")).toContainText(/90 s.*triggers at 00:00\.08/);
});

test("a broken promise leads to its causes, and each cause to its step", async ({ page, open }) => {
  await open("#start=commit-lost&variant=2&step=99");
  await page.locator(".verdict").press("Enter");
  await button(sheet(page), "Why?").press("Enter");
  await expect(sheet(page).getByRole("listitem").last()).toContainText("never deducted");
  await expectFitting(page, 14);
  await button(sheet(page), /is lost/).press("Enter");
  await expect(sheet(page)).toBeHidden();
  await expect(sentence(page)).toContainText("is lost");
});

test("an order is followed by typing its id, and an unknown id is named", async ({ page, open }) => {
  await open("#start=backlog&step=3");
  await button(page, /Following/).click();
  await sheet(page).getByRole("searchbox").fill("Z9");
  await expect(sheet(page)).toContainText("There is no order called “Z9”");
  await sheet(page).getByRole("searchbox").fill("a3");
  await page.keyboard.press("Enter");
  await expect(button(page, "Following A3")).toBeVisible();
});

test("a timer is added, after a delay with no unit has been refused", async ({ page, open }) => {
  await open("#start=rounds&step=2");
  await press(page, "Add a timer");
  const delay = sheet(page).getByLabel("Delay");
  await delay.fill("70");
  await delay.press("Enter");
  await expect(sheet(page).getByRole("status")).toContainText("needs a unit");
  await delay.fill("70s");
  await delay.press("Enter");
  await expect(sheet(page)).toBeHidden();
  await expect(page).toHaveURL(/#s=/);
  expect(report(page).tasks).toContainEqual(expect.objectContaining({ id: "E", due_ms: 70_100 }));
});

test.describe("Pay", () => {
  test("pays for an order though no delay is in use", async ({ page, open }) => {
    await open("#start=all-goes-well&step=99");
    await press(page, "Pay");
    await expect(page).toHaveURL(/#s=/);
    expect(report(page).orders[0].status).toBe("paid");
  });

  test("does not offer an order that was rolled back", async ({ page, open }) => {
    await open(`${fragmentOf('order = [{}, { local = "rollback" }, {}]')}&step=99`);
    await press(page, "Pay");
    await expect(sheet(page).locator(".chip")).toHaveText(["A", "C"]);
  });

  for (const [start, reason] of [
    ["rollback", "No order is waiting for payment"],
    ["backlog", "Orders placed in bulk"],
  ]) {
    test(`says why nothing can be paid in ${start}`, async ({ page, open }) => {
      await open(`#start=${start}&step=99`);
      const step = await position(page).inputValue();
      await press(page, "Pay");
      await expect(page.getByText(reason)).toBeVisible();
      await expect(position(page)).toHaveValue(step);
    });
  }
});
