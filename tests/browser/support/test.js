// Playwright's `test`, with dist/ served under a sub-path. Any test fails if its page throws, logs an error, breaks
// the content security policy or asks another host for anything.

import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

import { ready } from "./app.js";
import { STRICT_POLICY, host } from "./host.js";

export { expect };
export * from "./app.js";

/**
 * @typedef {object} Fixtures
 * @property {(options?: import("./host.js").HostOptions) => ReturnType<typeof host>} serve starts a host for this test
 * @property {(address?: string) => Promise<void>} open goes to a query and fragment of the site, and waits for it
 * @property {string[]} complaints what went wrong so far; a test that expects some empties the list
 */

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  serve: async ({}, use) => {
    /** @type {Awaited<ReturnType<typeof host>>[]} */
    const hosts = [];
    await use(async (options) => hosts[hosts.push(await host(options)) - 1]);
    hosts.forEach((started) => started.close());
  },

  baseURL: async ({ serve }, use) => {
    const policy = { "content-security-policy": STRICT_POLICY };
    await use((await serve({ headers: (path) => (path.endsWith("/halfwheel.html") ? {} : policy) })).site);
  },

  open: async ({ page }, use) => {
    await use(async (address = "") => {
      // Otherwise a new fragment would not load the page afresh.
      await page.goto("about:blank");
      await page.goto(`./${address}`);
      await ready(page);
    });
  },

  complaints: [
    async ({ context }, use) => {
      /** @type {string[]} */
      const complaints = [];
      context.on("weberror", (error) => complaints.push(String(error.error())));
      context.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
      context.on("request", (request) => {
        const { protocol, hostname, href } = new URL(request.url());
        if (protocol.startsWith("http") && hostname !== "127.0.0.1") complaints.push(`asked for ${href}`);
      });
      await use(complaints);
      expect(complaints).toEqual([]);
    },
    { auto: true },
  ],
});

/**
 * @param {import("@playwright/test").Page} page
 * @param {string} within a selector
 */
export async function expectAccessible(page, within = "html") {
  const { violations } = await new AxeBuilder({ page }).include(within).options({ preload: false }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
}
