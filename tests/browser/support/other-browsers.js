// Firefox and WebKit as the system packages them. Playwright drives only its own builds of these, so Firefox runs under
// Puppeteer, and WebKit under its WebDriver.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";

import { expect } from "@playwright/test";

import { DESKTOP } from "./app.js";

/**
 * @typedef {object} Driver
 * @property {(address: string) => Promise<unknown>} goto
 * @property {(script: Function, argument?: unknown) => Promise<any>} evaluate
 * @property {(xpath: string) => Promise<unknown>} click
 * @property {() => Promise<unknown>} close
 */

/** Firefox would otherwise ask Mozilla's servers for these as it starts. */
const OFFLINE = {
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "datareporting.healthreport.uploadEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "toolkit.telemetry.enabled": false,
};

/**
 * @param {string} executablePath
 * @returns {Promise<Driver>}
 */
export async function launchFirefox(executablePath) {
  const { launch } = await import("puppeteer-core");
  const browser = await launch({
    browser: "firefox",
    executablePath,
    defaultViewport: DESKTOP,
    extraPrefsFirefox: OFFLINE,
  });
  const page = await browser.newPage();
  return {
    goto: (address) => page.goto(address),
    evaluate: (script, argument) => page.evaluate(script, argument),
    click: (xpath) => page.click(`::-p-xpath(${xpath})`),
    close: () => browser.close(),
  };
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/**
 * @param {{driver: string, xvfb: string, browser: string}} programs
 * @returns {Promise<Driver>}
 */
export async function launchWebKit({ driver, xvfb, browser }) {
  const port = await freePort();
  const commandLine = [
    "--auto-servernum",
    "--server-args=-screen 0 1400x1000x24",
    driver,
    "--host=127.0.0.1",
    `--port=${port}`,
  ];
  // In a process group of their own, the display, the driver and the browser can be ended together.
  const group = spawn(xvfb, commandLine, { detached: true, stdio: "ignore" });
  const stop = () => process.kill(-group.pid);

  async function send(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  }

  try {
    await expect(() => send("GET", "/status")).toPass({ timeout: 30_000 });
    const alwaysMatch = { "webkitgtk:browserOptions": { binary: browser, args: ["--automation"] } };
    const { sessionId } = await send("POST", "/session", { capabilities: { alwaysMatch } });
    const command = (path, body) => send("POST", `/session/${sessionId}/${path}`, body);
    return {
      goto: (url) => command("url", { url }),
      evaluate: (script, argument) =>
        command("execute/sync", { script: `return (${script})(...arguments)`, args: [argument] }),
      async click(xpath) {
        const [element] = Object.values(await command("element", { using: "xpath", value: xpath }));
        await command(`element/${element}/click`, {});
      },
      close: () => send("DELETE", `/session/${sessionId}`).finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}
