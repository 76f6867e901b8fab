// The editor's style. The page's style sheets do not reach into its shadow root, but their variables do.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** The Break button's icon. A mask would be an image, which a strict content security policy refuses. */
const BOLT = "polygon(62% 0, 0 60%, 44% 60%, 38% 100%, 100% 40%, 56% 40%)";

const layout = EditorView.theme({
  "&": { flex: "1 1 auto", minHeight: "0", color: "var(--ink)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { flex: "1 1 auto", height: "auto", overflow: "auto", font: "inherit" },
  ".cm-content": { padding: "0.5em 0", caretColor: "var(--ink)" },
  ".cm-line": { display: "flow-root", padding: "0 0.5em 0 calc(0.25em + var(--hang, 0px))" },
  ".cm-content > .cm-line": { textIndent: "calc(-1 * var(--hang, 0px))" },
  ".break-before::before": { content: '"\\200b"' },
  ".cm-placeholder": { color: "var(--ink-soft)", fontFamily: "var(--sans)", textIndent: "0" },
  "&.cm-focused .cm-matchingBracket": { backgroundColor: "var(--line)" },
  ".cm-gutters": { border: "none", backgroundColor: "var(--paper)", color: "var(--ink-soft)" },
  ".cm-lineNumbers .cm-gutterElement": { position: "relative", minWidth: "3em", padding: "0 0.5em 0 1.25em" },

  ".breakable.cm-gutterElement, .faulted.cm-gutterElement": { cursor: "pointer" },
  ".breakable.cm-gutterElement::before, .faulted.cm-gutterElement::before": {
    content: '""',
    position: "absolute",
    top: "0.4em",
    left: "0.45em",
    width: "0.65em",
    height: "0.95em",
    backgroundColor: "var(--line-strong)",
    clipPath: BOLT,
  },
  ".faulted.cm-gutterElement::before": { backgroundColor: "var(--bad)" },
  ".chosen": { backgroundColor: "var(--wash)" },
  ".running": { backgroundColor: "var(--accent-wash)" },
  ".faulted, .wrong": { backgroundColor: "var(--bad-wash)" },
  ".running.cm-gutterElement": { boxShadow: "inset 3px 0 var(--accent)", color: "var(--accent)" },
  ".wrong.cm-gutterElement": { color: "var(--bad)", fontWeight: "700" },
  ".idle": { backgroundColor: "var(--warn-wash)" },

  ".note": { fontFamily: "var(--sans)", textIndent: "0", whiteSpace: "normal" },
  ".note code": {
    padding: "0 0.25em",
    borderRadius: "4px",
    backgroundColor: "var(--paper)",
    fontFamily: "var(--mono)",
  },
  ".note.of-running": {
    float: "right",
    marginLeft: "1em",
    fontSize: "max(0.93em, 12px)",
    color: "var(--accent)",
    textAlign: "right",
  },
  ".note.of-wrong": {
    display: "block",
    padding: "0.25em 0.5em 0.375em",
    borderLeft: "3px solid var(--bad)",
    backgroundColor: "var(--bad-wash)",
    color: "var(--bad)",
    lineHeight: "1.4",
  },

  ".cm-tooltip": { border: "1px solid var(--line)", backgroundColor: "var(--paper)", boxShadow: "var(--shadow)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "0.25em 0.5em" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-wash)", color: "var(--accent)" },
  ".cm-completionDetail": { margin: "0", color: "var(--ink-soft)", fontStyle: "normal" },
});

/** Red, amber and green have meanings of their own in the page, so the syntax has none of them. */
const syntax = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null, tags.atom, tags.standard(tags.typeName)], color: "var(--accent)" },
  { tag: tags.string, color: "var(--o2)" },
  { tag: tags.number, color: "var(--o1)" },
  { tag: tags.comment, color: "var(--ink-soft)" },
]);

export const theme = [layout, syntaxHighlighting(syntax)];
