// The main story, and each way of starting a worker, in Firefox and WebKit.

import { pathToFileURL } from "node:url";

import { test } from "@playwright/test";

import { findFirefox, findWebKit } from "./support/browser.js";
import { DIST, STRICT_POLICY, host } from "./support/host.js";
import { openLink, playMainStory } from "./support/main-story.js";
import { launchFirefox, launchWebKit } from "./support/other-browsers.js";

const BROWSERS = [
  { name: "Firefox", found: findFirefox(), launch: launchFirefox, packages: "firefox-esr" },
  { name: "WebKit", found: findWebKit(), launch: launchWebKit, packages: "webkit2gtk-driver, xvfb and xauth" },
];

for (const { name, found, launch, packages } of BROWSERS) {
  test.describe(`in ${name}`, () => {
    const missing = `${name} is not installed. On Debian it needs ${packages}.`;
    test.describe.configure({ mode: "default", timeout: 240_000 });
    test.skip(!found && !process.env.CI, missing);

    let driver;
    let server;
    test.beforeAll(async () => {
      if (!found) throw new Error(missing);
      const policyOf = (path) => (path.endsWith("/halfwheel.html") ? "sandbox allow-scripts" : STRICT_POLICY);
      server = await host({ headers: (path) => ({ "content-security-policy": policyOf(path) }) });
      driver = await launch(found);
    });
    test.afterAll(async () => {
      server?.close();
      await driver?.close();
    });

    test("the main story plays under a strict policy", () => playMainStory(driver, server.site));

    test("the one file runs a link in a sandbox", () => openLink(driver, `${server.site}halfwheel.html`));

    test("the one file runs a link from a disk", () => openLink(driver, pathToFileURL(`${DIST}/halfwheel.html`)));
  });
}
