// MkDocs, in a Python environment of its own under target/.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

import { onPath } from "./browser.js";
import { ROOT } from "./host.js";

const HOME = join(ROOT, "target/mkdocs");
const PROGRAMS = join(HOME, process.platform === "win32" ? "Scripts" : "bin");
export const MKDOCS = join(PROGRAMS, process.platform === "win32" ? "mkdocs.exe" : "mkdocs");

/** Python is optional: without it, the one test that needs it is skipped outside CI. */
export function installMkdocs() {
  if (existsSync(MKDOCS)) return;
  try {
    execFileSync(onPath("python3") ?? "python", ["-m", "venv", HOME], { stdio: "inherit" });
    execFileSync(join(PROGRAMS, "pip"), ["install", "--quiet", "mkdocs==1.6.1"], { stdio: "inherit" });
  } catch (error) {
    console.warn(`MkDocs is not installed: ${error.message}`);
  }
}
