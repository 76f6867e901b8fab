// Reading and filling the text editors, in a page or in a frame.

import { expect } from "@playwright/test";

/** @typedef {import("@playwright/test").Locator} Locator */

/** @param {import("./stage.js").Page} page */
export const scenarioText = (page) => page.getByRole("textbox", { name: "The scenario's text" });

/** @param {import("./stage.js").Page} page */
export const ownCode = (page) => page.getByRole("textbox", { name: "Your code" });

/**
 * The lines that an editor has drawn, which are all of a short text's, without the notes on them.
 * @param {Locator} editor
 */
export function textOf(editor) {
  return editor.evaluate((content) => {
    const lines = [...content.querySelectorAll(".cm-line")].map((line) => line.cloneNode(true));
    for (const line of lines) line.querySelectorAll(".note, .cm-placeholder").forEach((note) => note.remove());
    return lines.map((line) => line.textContent).join("\n");
  });
}

/**
 * @param {Locator} editor
 * @param {string | RegExp} wanted
 */
export function expectText(editor, wanted) {
  const text = expect.poll(() => textOf(editor));
  return typeof wanted === "string" ? text.toBe(wanted) : text.toMatch(wanted);
}

/** @param {Locator} editor */
export const selected = (editor) => editor.evaluate((content) => content.getRootNode().getSelection().toString());

/**
 * Selects all, and pastes over it.
 * @param {Locator} editor
 * @param {string} text
 */
export async function paste(editor, text) {
  await editor.press("ControlOrMeta+a");
  await editor.evaluate((content, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/**
 * The numbers of the lines that have a mark, such as `wrong` or `running`.
 * @param {import("./stage.js").Page} page
 * @param {string} kind
 */
export const marked = (page, kind) => page.locator(`.cm-lineNumbers .${kind}`).filter({ visible: true });
