// Wraps long lines so that code keeps its shape on a narrow screen.
import { countColumn } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** In columns. Deeper than the most, the rest of a line would have no room. */
const HANGS_BY = 2;
const MOST = 14;
/** A longer line is not code that anyone wrote, and a mark for each of its dots would be slow. */
const LONGEST_MARKED = 500;

/** A chain of calls has no spaces, so without this it would be cut in the middle of a name. */
const breakBefore = Decoration.mark({ class: "break-before" });

/** The rest of a line hangs under its start. */
const layout = EditorView.decorations.of((view) => {
  const { doc, tabSize } = view.state;
  const marks = [];
  for (let position = view.viewport.from; position <= view.viewport.to;) {
    const { text, from, to } = doc.lineAt(position);
    const indent = countColumn(text, tabSize, Math.max(0, text.search(/\S/)));
    const style = `--hang: ${Math.min(indent + HANGS_BY, MOST)}ch`;
    marks.push(Decoration.line({ attributes: { style } }).range(from));
    for (const { index } of text.slice(0, LONGEST_MARKED).matchAll(/[\w)](?=\.[a-z])/gi)) {
      marks.push(breakBefore.range(from + index + 1, from + index + 2));
    }
    position = to + 1;
  }
  return Decoration.set(marks, true);
});

export const wrapping = [EditorView.lineWrapping, layout];
