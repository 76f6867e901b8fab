// A scenario whose every word tries to be syntax.

export const HOSTILE = `<script>window.struck=1</script>"'; %% 🧨 ]]>`;
export const MARKS = ["T", "I", "N", "C"].map((letter) => letter + HOSTILE);

/** Mermaid's own syntax, and characters that XML forbids. */
const TAIL = `\n%%{init: {"theme": "dark"}}%% end\r #59; &amp; $$x$$ <img src=x onerror="window.struck=1"> \u0001\u2028`;

const quoted = (text) => JSON.stringify(text);

export const HOSTILE_SCENARIO = `
title = ${quoted(MARKS[0] + TAIL)}
delay = "wheel"
timeouts.after = "5s"
order = [{ id = ${quoted(MARKS[1] + TAIL)} }]
rename = [{ node = "orders", to = ${quoted(MARKS[2] + TAIL)} }, { node = "stock", to = " " }]
caption = [{ text = ${quoted(MARKS[3] + TAIL)} }, { text = "wrap: style a:#1;" }, { text = "" }]
panels = ["diagram", "wheel", "state", "code", "promises", "console"]
`;
