import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./host.js";

const FOLDERS = ["crates/story/starts", "lessons"];
const NOT_A_SCENARIO = /(^|[\\/])(Cargo|lesson)\.toml$/;

/** The scenarios of the menu and of the lessons. */
export function shippedScenarios() {
  const names = FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name)),
  );
  return names
    .filter((name) => name.endsWith(".toml") && !NOT_A_SCENARIO.test(name))
    .map((name) => ({ name, text: readFileSync(join(ROOT, name), "utf8") }));
}
