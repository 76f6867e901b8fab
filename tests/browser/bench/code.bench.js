// A 40-line listener on the Code page: from a keystroke to its run, and from Check my code to each verdict.

import { percentile, samples, startBench } from "../support/bench.js";
import { ownCode, paste } from "../support/editor.js";
import { TUTORIAL } from "../support/listeners.js";

/** Longer than the page waits before it writes the address again, which is how a new run is noticed here. */
const BETWEEN_KEYS_MS = 450;

/** The time in the page from the next key to the frame that shows the run of the new code. */
function timeNextKey(page) {
  return page.evaluateHandle(() => ({
    time: new Promise((resolve) => {
      addEventListener("keydown", ({ timeStamp }) => wait(timeStamp), { once: true, capture: true });
      const before = location.hash;
      const wait = (since) =>
        requestAnimationFrame(() => (location.hash === before ? wait(since) : resolve(performance.now() - since)));
    }),
  }));
}

/** The processor time of the browser's pages and workers so far. Unlike the clock's, it holds on a busy machine too. */
async function processorSeconds(session) {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.filter(({ type }) => type === "renderer").reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

async function typeAndCheck({ page }) {
  const session = await page.context().browser().newBrowserCDPSession();
  await paste(ownCode(page), TUTORIAL);
  await page.getByLabel("inventoryService.reduce").waitFor();
  // The keys go into the key's prefix, so each makes a different program that still compiles.
  await ownCode(page).press("ControlOrMeta+Home");
  await ownCode(page).getByText('"order:consumed:"').click();
  const times = [];
  const beforeKeys = await processorSeconds(session);
  for (let key = 0; key < samples(30); key++) {
    await page.waitForTimeout(BETWEEN_KEYS_MS);
    const timing = await timeNextKey(page);
    await page.keyboard.press("x");
    times.push(await timing.evaluate(({ time }) => time));
    if (!page.url().includes("#s=")) throw new Error("The listener did not run");
  }

  const beforeCheck = await processorSeconds(session);
  const started = performance.now();
  const secondsUntil = async (text) => {
    await page.waitForFunction((text) => document.querySelector(".passed.clean")?.textContent.match(text), text, {
      polling: 50,
    });
    const seconds = ((performance.now() - started) / 1000).toFixed(2);
    return `${seconds} (${((await processorSeconds(session)) - beforeCheck).toFixed(2)})`;
  };
  await page.getByRole("button", { name: "Check my code" }).click();
  return {
    "key to run, median ms": percentile(times, 0.5),
    "95th percentile": percentile(times, 0.95),
    "processor ms a key": Math.round(((beforeCheck - beforeKeys) * 1000) / times.length),
    "one fault, s": await secondsUntil("up to [12] fault"),
    "two faults, s": await secondsUntil("up to 2 faults"),
    covered: await page.locator(".coverage summary").textContent(),
  };
}

const { site, visit, close } = await startBench();
const rows = [];
for (let run = 0; run < samples(3); run++) rows.push(await visit(`${site}?autoplay=0#page=code`, typeAndCheck));
console.log("A 40-line listener, in a fresh page each time. In brackets is the processor time of all its workers");
console.table(rows);
await close();
