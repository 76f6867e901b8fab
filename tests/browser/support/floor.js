// Makes Chromium lack what the oldest supported browsers lack, going by MDN's compatibility data.

import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const MDN_NAMES = { ios: "safari_ios" };

/** Each of the oldest browsers, with its version, as `package.json` states them. */
export const FLOOR = require("../../../package.json").browserslist.map((query) => query.split(" >= "));

/** Whether a browser has had a feature, under its own name and with no flag, since this version or earlier. */
function has(feature, [browser, version]) {
  return [feature.__compat.support[MDN_NAMES[browser] ?? browser]].flat().some((entry) => {
    const isPlain = entry && !entry.prefix && !entry.alternative_name && !entry.flags;
    const since = parseFloat(String(entry?.version_added).replace("≤", ""));
    return isPlain && since <= Number(version) && !(parseFloat(entry.version_removed) <= Number(version));
  });
}

/** The globals, such as `["DecompressionStream"]`, and the members, such as `["Array", "toSorted"]`, that one lacks. */
export function lackingAtTheFloor() {
  const data = require("@mdn/browser-compat-data");
  const isLacking = (feature) => feature.__compat && !FLOOR.every((oldest) => has(feature, oldest));
  return Object.entries({ ...data.api, ...data.javascript.builtins }).flatMap(([name, feature]) => {
    if (isLacking(feature)) return [[name]];
    const members = Object.keys(feature).filter((member) => member !== name && isLacking(feature[member]));
    return members.map((member) => [name, member.replace(/_static$/, "")]);
  });
}

/**
 * Runs in a page or a worker, and takes these globals and members away.
 * @param {string[][]} names
 */
export function remove(names) {
  for (const [name, member] of names) {
    if (!member) delete globalThis[name];
    else if (name === "Window" || name === "WorkerGlobalScope") delete globalThis[member];
    else for (const holder of [globalThis[name], globalThis[name]?.prototype]) delete holder?.[member];
  }
}
