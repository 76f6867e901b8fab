import { defineConfig } from "@playwright/test";

import { launchOptions } from "./tests/browser/support/browser.js";

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "*.spec.js",
  forbidOnly: Boolean(process.env.CI),
  fullyParallel: true,
  // The default is half the cores, but a test spends much of its time waiting.
  workers: "100%",
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: { launchOptions: launchOptions(), viewport: { width: 1280, height: 800 }, locale: "en-US" },
});
