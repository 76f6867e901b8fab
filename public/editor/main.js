// The text editor, for Java and TOML. The build bundles this module with CodeMirror as `editor.js`, and
// `src/browser/editor.rs` is the other end.
import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { java } from "@codemirror/lang-java";
import { StreamLanguage, bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { Annotation, Compartment, EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";

import { completeBeans } from "./beans.js";
import { lineMarks, setMarks } from "./marks.js";
import { theme } from "./theme.js";
import { wrapping } from "./wrapping.js";

/** Marks a change that the page made, which must not be reported back to it as typing. */
const fromPage = Annotation.define();

/** The kinds of mark whose line is kept in view, the most important first. */
const FOLLOWED = ["wrong", "chosen", "running"];

const LANGUAGES = {
  java: () => [java(), indentUnit.of("    "), autocompletion({ override: [completeBeans], icons: false })],
  toml: () => [StreamLanguage.define(toml)],
};

/**
 * iOS zooms in on a field whose type is under 16 px, and code that large would not fit a phone. With a maximum scale it
 * does not, and still lets the reader zoom by hand. Other systems would not let them, so they are left alone.
 */
function keepScaleOnFocus() {
  if (!CSS.supports("-webkit-touch-callout", "none")) return;
  const viewport = document.querySelector('meta[name="viewport"]');
  viewport?.setAttribute("content", "width=device-width, initial-scale=1, maximum-scale=1");
}

/**
 * Left to itself, Chrome gives what is typed over a selection an inline style, which a strict policy reports as a violation.
 * @param {InputEvent} event
 * @param {EditorView} view
 */
function typeOverSelection({ inputType, data, cancelable }, view) {
  const { state } = view;
  if (inputType !== "insertText" || !data || !cancelable || state.selection.main.empty || state.readOnly) return false;
  view.dispatch(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

class Editor {
  /**
   * @param {HTMLElement} host
   * @param {keyof typeof LANGUAGES} language
   * @param {boolean} isReadOnly
   * @param {(event: "input" | "blur" | "line", value: string | number) => void} tell
   */
  constructor(host, language, isReadOnly, tell) {
    // In a shadow root CodeMirror uses constructed style sheets, which a strict content security policy allows.
    const root = host.attachShadow({ mode: "open" });
    this.labels = new Compartment();
    /** The line that is kept in view, or 0. */
    this.followed = 0;
    /** @type {(view: EditorView, position: number) => boolean} */
    const choose = (view, position) => {
      tell("line", view.state.doc.lineAt(position).number);
      return false;
    };
    const onTap = {
      click: (/** @type {EditorView} */ view, /** @type {{from: number}} */ at) => choose(view, at.from),
    };
    this.view = new EditorView({
      root,
      parent: root,
      extensions: [
        LANGUAGES[language](),
        lineNumbers({ domEventHandlers: onTap }),
        lineMarks,
        theme,
        bracketMatching(),
        wrapping,
        keymap.of([...defaultKeymap, ...historyKeymap]),
        this.labels.of([]),
        EditorView.contentAttributes.of({ tabindex: "0" }),
        isReadOnly
          ? [EditorState.readOnly.of(true), EditorView.contentAttributes.of({ inputmode: "none" })]
          : [history(), indentOnInput()],
        EditorView.domEventHandlers({
          // The page opens a dropped file, so its text must not be inserted here as well.
          drop: (event) => Boolean(event.dataTransfer?.files.length),
          beforeinput: typeOverSelection,
          blur: () => tell("blur", ""),
          click: (_, view) => choose(view, view.state.selection.main.head),
        }),
        EditorView.updateListener.of(({ docChanged, transactions, state, view }) => {
          if (transactions.some((transaction) => transaction.annotation(fromPage))) return;
          if (docChanged) tell("input", state.doc.toString());
          else if (transactions.some((each) => each.isUserEvent("select"))) choose(view, state.selection.main.head);
        }),
      ],
    });
    this.resizing = new ResizeObserver(() => this.reveal());
    this.resizing.observe(host);
    keepScaleOnFocus();
  }

  /**
   * Replaces only what differs, so that the cursor and the scroll position stay. Says whether anything did.
   * @param {string} text
   */
  setText(text) {
    const old = this.view.state.doc.toString();
    const next = text.replace(/\r\n?/g, "\n");
    if (old === next) return false;
    const shared = Math.min(old.length, next.length);
    let from = 0;
    while (from < shared && old[from] === next[from]) from++;
    let tail = 0;
    while (tail < shared - from && old[old.length - 1 - tail] === next[next.length - 1 - tail]) tail++;
    this.view.dispatch({
      changes: { from, to: old.length - tail, insert: next.slice(from, next.length - tail) },
      // Undo must not go back to the empty editor that the first text filled.
      annotations: [fromPage.of(true), isolateHistory.of("full"), Transaction.addToHistory.of(old !== "")],
    });
    const isAnother = from + tail < shared / 2;
    if (isAnother) this.view.scrollDOM.scrollTop = 0;
    this.followed = 0;
    return true;
  }

  /**
   * @param {string} label the name for a screen reader
   * @param {string} hint what an empty editor shows
   */
  setLabels(label, hint) {
    const labels = [EditorView.contentAttributes.of({ "aria-label": label }), hint ? placeholder(hint) : []];
    this.view.dispatch({ effects: this.labels.reconfigure(labels) });
  }

  /** @param {import("./marks.js").Mark[]} marks */
  setMarks(marks) {
    this.view.dispatch({ effects: setMarks.of(marks) });
    const followed = FOLLOWED.map((wanted) => marks.find(([kind]) => kind === wanted)?.[1]).find(Boolean) ?? 0;
    const hasMoved = followed !== this.followed;
    this.followed = followed;
    if (hasMoved) this.reveal();
  }

  /** Scrolls the editor alone, since `scrollIntoView` would move the page around it too. */
  reveal() {
    this.view.requestMeasure({
      read: (view) => {
        if (view.hasFocus || this.followed < 1 || this.followed > view.state.doc.lines) return null;
        const { top, bottom } = view.lineBlockAt(view.state.doc.line(this.followed).from);
        const { scrollTop, clientHeight } = view.scrollDOM;
        const padding = view.documentPadding.top;
        const isInView = top >= scrollTop && bottom + 2 * padding <= scrollTop + clientHeight;
        return isInView ? null : padding + (top + bottom - clientHeight) / 2;
      },
      write: (top, view) => {
        if (top !== null) view.scrollDOM.scrollTop = top;
      },
    });
  }

  /**
   * Selects a span, in UTF-16 units.
   * @param {number} from
   * @param {number} to
   */
  select(from, to) {
    const [anchor, head] = [from, to].map((offset) => Math.min(offset, this.view.state.doc.length));
    this.view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  destroy() {
    this.resizing.disconnect();
    this.view.destroy();
  }
}

window.halfwheelNewEditor = (host, language, isReadOnly, tell) => new Editor(host, language, isReadOnly, tell);
