import css from "@eslint/css";
import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import globals from "globals";

const SCRIPTS = ["**/*.{js,mjs}"];
const SHIPPED_SCRIPTS = ["public/**/*.js", "src/**/*.js", "crates/**/*.js"];

/**
 * The oldest supported browsers have all that was Baseline by 2021. They have what is listed here too, or else ignore it
 * with no harm to the page.
 */
const SUPPORTED_CSS = {
  available: 2021,
  allowSelectors: ["focus-visible", "backdrop", "selection", "marker"],
  allowProperties: [
    "accent-color",
    "appearance",
    "color-scheme",
    "contain",
    "outline",
    "overscroll-behavior",
    "paint-order",
    "resize",
    "scrollbar-color",
    "scrollbar-gutter",
    "scrollbar-width",
    "text-size-adjust",
    "user-select",
  ],
  allowPropertyValues: { "overflow-wrap": ["anywhere"], "align-content": ["start", "end"] },
};

export default [
  { ignores: ["**/target", "dist", "dist.draft", "test-results", "playwright-report"] },
  { files: SCRIPTS, ...js.configs.recommended },
  { files: SCRIPTS, rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: SHIPPED_SCRIPTS,
    plugins: { compat },
    // The browsers are those of `browserslist` in package.json.
    rules: { "compat/compat": "error" },
    settings: { lintAllEsApis: true },
    languageOptions: {
      ecmaVersion: 2022,
      sourceType: "script",
      globals: { ...globals.browser, wasm_bindgen: "readonly", halfwheel_compiler: "readonly" },
    },
  },
  { files: ["public/inflate.js", "public/editor/*.js"], languageOptions: { sourceType: "module" } },
  {
    files: ["public/floor.js"],
    languageOptions: { ecmaVersion: 5, globals: { Uint8Array: "readonly" } },
    rules: { "no-var": "off" },
  },
  {
    files: ["style/**/*.css", "crates/**/*.css"],
    plugins: { css },
    language: "css/css",
    rules: { "css/use-baseline": ["error", SUPPORTED_CSS] },
  },
  // A browser test runs in Node.js and hands functions to the page.
  {
    files: ["{tests,xtask}/**/*.{js,mjs}", "*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
