// A static host on loopback, as strict or as careless as real ones are.

import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";

import sirv from "sirv";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
export const DIST = `${ROOT}dist`;
/** Where the site is served, so that an address that is not relative fails. */
export const SUB_PATH = "/course/figures/";
export const STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** Every file in dist/, as a path from there. */
export function builtFiles() {
  const files = readdirSync(DIST, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => relative(DIST, `${parentPath}/${name}`).replaceAll("\\", "/"));
}

/**
 * The name that the build gave a file, such as `text/en.0123abcd.txt` for `text/en.txt`.
 * @param {string} plain
 */
export function builtName(plain) {
  const name = builtFiles().find((name) => name.replace(/\.[0-9a-f]{8}\./, ".") === plain);
  if (!name) throw new Error(`dist/ has no ${plain}`);
  return name;
}

/**
 * @typedef {object} HostOptions
 * @property {Record<string, string>} [folders] folders by the path that they are served under
 * @property {Record<string, string>} [pages] HTML or TOML by path
 * @property {(path: string) => Record<string, string>} [headers] extra headers of a file
 * @property {(path: string, response: import("node:http").ServerResponse) => boolean} [intercept] may answer a request
 *   in the host's place, and says whether it did
 */

/** @param {HostOptions} options */
export async function host({ folders = { [SUB_PATH]: DIST }, pages = {}, headers = () => ({}), intercept } = {}) {
  /** The path of every request so far. @type {string[]} */
  const requests = [];
  const mounts = Object.entries(folders).map(([prefix, folder]) => ({
    prefix,
    serve: sirv(folder, { dev: true, gzip: true }),
  }));
  const server = createServer((request, response) => {
    const path = (request.url ?? "/").split("?")[0];
    requests.push(path);
    for (const [name, value] of Object.entries({ "cache-control": "no-cache", ...headers(path) })) {
      response.setHeader(name, value);
    }
    if (intercept?.(path, response)) return;
    const mount = mounts.find(({ prefix }) => path.startsWith(prefix));
    if (path in pages) {
      const type = path.endsWith(".toml") ? "application/toml" : "text/html; charset=utf-8";
      response.writeHead(200, { "content-type": type }).end(pages[path]);
    } else if (mount) {
      request.url = path.slice(mount.prefix.length - 1);
      mount.serve(request, response);
    } else {
      response.writeHead(path === "/favicon.ico" ? 204 : 404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  return { origin, site: origin + SUB_PATH, requests, close: () => server.close().closeAllConnections() };
}
