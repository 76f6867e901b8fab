// A static host on loopback, as strict or as careless as real ones are.

import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

import sirv from "sirv";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
export const DIST = `${ROOT}dist`;
/** Where the site is served, so that an address that is not relative fails. */
export const SUB_PATH = "/course/figures/";
export const STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/**
 * @typedef {object} HostOptions
 * @property {Record<string, string>} [folders] folders by the path that they are served under
 * @property {Record<string, string>} [pages] HTML or TOML by path
 * @property {(path: string) => Record<string, string>} [headers] extra headers of a file
 */

/** @param {HostOptions} options */
export async function host({ folders = { [SUB_PATH]: DIST }, pages = {}, headers = () => ({}) } = {}) {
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
