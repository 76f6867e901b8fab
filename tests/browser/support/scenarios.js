import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./host.js";

const FOLDERS = ["crates/picture/starts"];

/** The scenarios of the menu and of the lessons. */
export function shippedScenarios() {
  const names = FOLDERS.filter((folder) => existsSync(join(ROOT, folder))).flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name)),
  );
  return names
    .filter((name) => name.endsWith(".toml"))
    .map((name) => ({ name, text: readFileSync(join(ROOT, name), "utf8") }));
}
