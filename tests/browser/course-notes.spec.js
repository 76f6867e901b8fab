// The recipes of docs/embedding.md, in sites that the real generators build.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { expectTitled, figure } from "./support/figure.js";
import { DIST, ROOT } from "./support/host.js";
import { MKDOCS } from "./support/mkdocs.js";
import { expect, test } from "./support/test.js";

const fence = (title) => `\`\`\`halfwheel\ntitle = "${title}"\n\n[[order]]\nid = "A"\n\`\`\`\n`;

function writeAll(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

test("figures work in VitePress, also after it navigates or turns dark", async ({ page, serve }, info) => {
  test.slow();
  const source = info.outputPath("notes");
  writeAll(source, {
    ".vitepress/config.js": `export default {
      base: "/notes/",
      head: [["script", { src: "/notes/halfwheel/embed.js", defer: "" }]],
      markdown: { languageAlias: { halfwheel: "toml" } },
      vue: { template: { compilerOptions: { isCustomElement: (tag) => tag === "half-wheel" } } },
    };`,
    "index.md": `# One\n\n[Next page](./two)\n\n<half-wheel src="/notes/one.toml"></half-wheel>\n\n${fence("First fence")}`,
    "two.md": `# Two\n\n${fence("Second fence")}`,
    "public/one.toml": 'title = "From a file"',
  });
  cpSync(DIST, join(source, "public/halfwheel"), { recursive: true });
  execFileSync(process.execPath, [join(ROOT, "node_modules/vitepress/bin/vitepress.js"), "build", source]);

  const { origin } = await serve({ folders: { "/notes/": join(source, ".vitepress/dist") } });
  await page.goto(`${origin}/notes/`);
  await expectTitled(await figure(page, 0), "From a file");
  await expectTitled(await figure(page, 1), "First fence");

  await page.evaluate(() => (window.sameDocument = true));
  await page.getByRole("link", { name: "Next page" }).click();
  await expect(page.getByRole("heading", { name: "Two" })).toBeVisible();
  const second = await figure(page);
  await expectTitled(second, "Second fence");
  expect(await page.evaluate(() => window.sameDocument)).toBe(true);

  await page.getByRole("switch").filter({ visible: true }).click();
  await expect(second.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("figures work in MkDocs, on a page below the top", async ({ page, serve }, info) => {
  test.skip(!existsSync(MKDOCS) && !process.env.CI, "MkDocs needs Python");
  const source = info.outputPath("notes");
  writeAll(source, {
    // The theme would fetch its highlighter from another host.
    "mkdocs.yml":
      "site_name: Notes\ntheme: { name: mkdocs, highlightjs: false }\nextra_javascript: [halfwheel/embed.js]\n",
    "docs/index.md": "# Notes\n",
    "docs/queues.md": `# Queues\n\n${fence("A fence")}\n<half-wheel src="../one.toml"></half-wheel>\n`,
    "docs/one.toml": 'title = "From a file"',
  });
  cpSync(DIST, join(source, "docs/halfwheel"), { recursive: true });
  execFileSync(MKDOCS, ["build", "--quiet"], { cwd: source });

  const { origin } = await serve({ folders: { "/notes/": join(source, "site") } });
  await page.goto(`${origin}/notes/queues/`);
  await expectTitled(await figure(page, 0), "A fence");
  await expectTitled(await figure(page, 1), "From a file");
});
