// What the page says of single lines: that one is running, has a mistake, or can take a fault.
import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, WidgetType, gutterLineClass } from "@codemirror/view";

/**
 * A note is words and code by turns.
 * @typedef {[kind: string, line: number, note: string[]]} Mark The kind is the class of the line and of its number.
 */

/** @type {import("@codemirror/state").StateEffectType<Mark[]>} */
export const setMarks = StateEffect.define();

/** Words at the end of a line, or under it. */
class Note extends WidgetType {
  /**
   * @param {string} kind
   * @param {string[]} parts
   */
  constructor(kind, parts) {
    super();
    this.kind = kind;
    this.parts = parts;
  }

  /** @param {Note} other */
  eq(other) {
    return this.kind === other.kind && String(this.parts) === String(other.parts);
  }

  toDOM() {
    const note = Object.assign(document.createElement("span"), { className: `note of-${this.kind}` });
    const code = (/** @type {string} */ textContent) => Object.assign(document.createElement("code"), { textContent });
    note.append(...this.parts.map((part, index) => (index % 2 ? code(part) : part)));
    return note;
  }

  ignoreEvent() {
    return false;
  }
}

class NumberClass extends GutterMarker {
  /** @param {string} kind */
  constructor(kind) {
    super();
    this.elementClass = kind;
  }
}

/**
 * @param {import("@codemirror/state").Text} text
 * @param {Mark[]} marks
 */
function place(text, marks) {
  const lines = [];
  const numbers = [];
  for (const [kind, number, note] of marks) {
    // A mistake at the very end of a text may be counted as on a line after it.
    if (number < 1 || (number > text.lines && kind !== "wrong")) continue;
    const { from, to } = text.line(Math.min(number, text.lines));
    lines.push(
      Decoration.line({ class: kind, attributes: kind === "running" ? { "aria-current": "step" } : {} }).range(from),
    );
    numbers.push(new NumberClass(kind).range(from));
    if (note.length > 0)
      lines.push(Decoration.widget({ widget: new Note(kind, note), side: 1, block: kind === "wrong" }).range(to));
  }
  return { lines: Decoration.set(lines, true), numbers: RangeSet.of(numbers, true) };
}

/** The marks move with the text as it is typed, until the page sets new ones. */
export const lineMarks = StateField.define({
  create: (state) => place(state.doc, []),
  update({ lines, numbers }, { effects, changes, newDoc }) {
    const set = effects.find((effect) => effect.is(setMarks));
    return set ? place(newDoc, set.value) : { lines: lines.map(changes), numbers: numbers.map(changes) };
  },
  provide: (field) => [
    EditorView.decorations.from(field, ({ lines }) => lines),
    gutterLineClass.from(field, ({ numbers }) => numbers),
  ],
});
