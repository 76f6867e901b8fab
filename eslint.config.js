import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target", "dist", "test-results", "playwright-report"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["public/**", "src/**/*.js", "crates/**/*.js"],
    languageOptions: { sourceType: "script", globals: { ...globals.browser, wasm_bindgen: "readonly" } },
  },
  // A browser test runs in Node.js and hands functions to the page.
  { files: ["tests/**", "xtask/**", "*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
