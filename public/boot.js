// Starts the page. A classic script with no inline part, so that it runs under a strict content security policy,
// from a file and in a sandbox. It hides from the WebAssembly whether the site is a folder or one file.
(() => {
  "use strict";

  const root = document.documentElement;
  const query = new URLSearchParams(location.search);
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  /** Only the one-file build has this tag. */
  const fragmentTag = document.querySelector('meta[name="halfwheel-fragment"]');
  const ONE_FILE = "halfwheel.html";
  const MODULE = "halfwheel.wasm";
  /** The code that the opening story does not need. */
  const LATER_MODULE = "later.wasm";
  /** The first arrow travels undisturbed. */
  const LATER_AFTER_MS = 800;
  const BINDINGS = "bindings.js";
  /** The hashed names of the lessons and the Compare tables. */
  const SECOND_LIST = "names.txt";
  const THEMES = ["light", "dark"];

  /** @type {Promise<void>} */
  const parsed = new Promise((resolve) => {
    // After a retry this script may run in a page that has been parsed already.
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", () => resolve());
    else resolve();
  });
  /** The one-file build as it was before the app changed it. */
  const ownSource = fragmentTag && parsed.then(() => `<!doctype html>\n${root.outerHTML}`);

  /**
   * The reader's choice: from the address, or else from an earlier visit.
   * @param {string} name
   * @param {string[]} values
   */
  function chosen(name, values) {
    let saved = null;
    try {
      saved = localStorage.getItem(`halfwheel.${name}`);
    } catch {
      // A sandbox refuses storage.
    }
    return firstOf([query.get(name), saved], values);
  }

  /**
   * @param {readonly (string | null)[]} wishes such as `zh-CN`, best first
   * @param {string[]} values such as `zh`
   */
  function firstOf(wishes, values) {
    return wishes.map((wish) => wish?.toLowerCase().split(/[-_]/)[0] ?? "").find((wish) => values.includes(wish));
  }

  function markRoot() {
    const languages = ["en", "zh"];
    const dark = matchMedia("(prefers-color-scheme: dark)").matches;
    root.lang = chosen("lang", languages) ?? firstOf(navigator.languages, languages) ?? "en";
    root.dataset.theme = chosen("theme", THEMES) ?? (dark ? "dark" : "light");
    root.toggleAttribute("data-embed", (query.get("embed") ?? "0") !== "0");
    root.toggleAttribute("data-linked", location.hash.length > 1 || Boolean(window.halfwheelFragment));
  }

  /**
   * 32-bit FNV-1a, which the build puts in each name. A plain-http host has no `crypto.subtle`, and `integrity` works
   * with neither a progress bar nor a blocking request.
   * @param {Uint8Array} bytes
   */
  function hashOf(bytes) {
    let hash = 0x811c9dc5;
    for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ bytes[index], 0x01000193);
    return (hash >>> 0).toString(16).padStart(8, "0");
  }

  const fileList = script.dataset.files ?? "";
  const build = hashOf(new TextEncoder().encode(fileList));
  /** The hashed name of each file, by its plain name. */
  const names = new Map([[ONE_FILE, `${ONE_FILE}?v=${build}`]]);
  addNames(fileList);

  /** @param {string} list of names such as `text/en.0123abcd.txt` and, for markup, `a.html.0123abcd.txt` */
  function addNames(list) {
    for (const name of list.split(" ")) names.set(name.replace(/(?<=\.html)\..*|\.\w{8}(?=\.\w+$)/, ""), name);
  }

  /** @param {string} path */
  function addressOf(path) {
    const name = names.get(path);
    if (!name) throw new Error(`${path} is not in this site`);
    return new URL(name, script.src).href;
  }

  /**
   * Throws unless the bytes are the file that the build wrote. A host may add to a page, so the one-file build need
   * only have the mark that the build put at its end.
   * @param {string} path
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  function checked(path, bytes) {
    const isRight =
      path === ONE_FILE
        ? new TextDecoder().decode(bytes).includes(build)
        : names.get(path)?.includes(`.${hashOf(bytes)}.`);
    if (!isRight) throw new Error(`${names.get(path)} arrived cut short or changed`);
    return bytes;
  }

  /**
   * @param {string} path
   * @param {RequestInit} options
   */
  async function download(path, options) {
    const response = await fetch(addressOf(path), options);
    if (!response.ok) throw new Error(`${names.get(path)}: HTTP ${response.status}`);
    const total = path === MODULE ? Number(script.dataset.bytes) : 0;
    let loaded = 0;
    const counter = new TransformStream({
      transform(chunk, next) {
        loaded += chunk.length;
        if (total) root.style.setProperty("--loaded", String(Math.min(1, loaded / total)));
        next.enqueue(chunk);
      },
    });
    return checked(path, new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer()));
  }

  /**
   * A file of the site: any cached copy if that is right, or else a fresh one, which replaces it in the cache.
   * @param {string} path
   * @param {AbortSignal} [signal]
   */
  async function open(path, signal) {
    if (fragmentTag) return unpack(path);
    if (!names.has(path) && path !== SECOND_LIST) addNames(await asset(SECOND_LIST));
    return download(path, { cache: "force-cache", signal }).catch(() => download(path, { cache: "reload", signal }));
  }

  /** @param {string} path */
  async function unpack(path) {
    await parsed;
    const packed = document.querySelector(`script[data-asset="${CSS.escape(path)}"]`)?.textContent;
    if (!packed) throw new Error(`${path} is not in this file`);
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  }

  /** @type {Map<string, Promise<string>>} */
  const assets = new Map();

  /**
   * @param {string} path
   * @returns {Promise<string>}
   */
  function asset(path) {
    const text = assets.get(path) ?? open(path).then((bytes) => new TextDecoder().decode(bytes));
    assets.set(path, text);
    text.catch(() => assets.delete(path));
    return text;
  }

  /**
   * A file that the running app asks for. The app reports a failure, but trying again cannot bring back the files of
   * a release that has been replaced.
   * @param {string} path
   */
  function assetForApp(path) {
    const text = asset(path);
    text.catch(async () => (await window.halfwheelRetry?.isOutdated()) && fail(UPDATED, ""));
    return text;
  }

  /**
   * The whole app as one file that opens on `fragment`.
   * @param {string} fragment
   */
  async function standalone(fragment) {
    const source = await (ownSource ?? assetForApp(ONE_FILE));
    const content = fragment.replace(/[&"<>]/g, (character) => `&#${character.charCodeAt(0)};`);
    return source.replace(/(<meta name="halfwheel-fragment" content=")[^"]*/, (_, start) => start + content);
  }

  /**
   * @param {string} path
   * @param {AbortSignal} [signal]
   */
  async function compile(path, signal) {
    return WebAssembly.compile(await open(path, signal));
  }

  /** @type {WebAssembly.Imports} */
  const forLater = {};
  const laterDownload = new AbortController();
  let isWhole = false;

  /** @param {WebAssembly.Module} later */
  function link(later) {
    if (!isWhole) new WebAssembly.Instance(later, forLater);
    isWhole = true;
  }

  /** @param {boolean} afresh */
  function downloadLaterNow(afresh) {
    const request = new XMLHttpRequest();
    request.open("GET", addressOf(LATER_MODULE), false);
    if (afresh) request.setRequestHeader("Cache-Control", "no-cache");
    // A request that blocks can only give text. In this character set each byte is one character.
    request.overrideMimeType("text/plain; charset=x-user-defined");
    request.send();
    if (request.status !== 200) throw new Error(`${names.get(LATER_MODULE)}: HTTP ${request.status}`);
    const bytes = Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
    return checked(LATER_MODULE, bytes);
  }

  /** The reader has outrun the download. WebAssembly cannot wait in the middle of a call, so the page has to. */
  function linkNow() {
    if (isWhole) return;
    laterDownload.abort();
    try {
      let bytes;
      try {
        bytes = downloadLaterNow(false);
      } catch {
        bytes = downloadLaterNow(true);
      }
      link(new WebAssembly.Module(bytes));
    } catch (error) {
      fail(NOT_LOADED, String(error));
      throw error;
    }
  }

  /** The one-file build has them inline. */
  async function loadBindings() {
    if (fragmentTag) return;
    const attributes = { src: addressOf(BINDINGS), integrity: script.dataset.bindings, crossOrigin: "anonymous" };
    const add = () =>
      new Promise((onload, reject) => {
        const onerror = () => reject(new Error(`${names.get(BINDINGS)} did not load`));
        document.head.append(Object.assign(document.createElement("script"), attributes, { onload, onerror }));
      });
    // A tag cannot bypass the cache, so a fetch replaces the cached copy first.
    await add().catch(() => download(BINDINGS, { cache: "reload" }).then(add));
  }

  /** Mends the cached copies of the two files that the browser loads unchecked. The page works without either. */
  function checkUncheckedFiles() {
    if (!fragmentTag) Promise.allSettled(["retry.js", "icon.svg"].map(asset));
  }

  /** Lets a figure rest while its frame is scrolled out of view. */
  function watchVisibility() {
    const announce = () => dispatchEvent(new Event("halfwheel:visibility"));
    document.addEventListener("visibilitychange", announce);
    if (parent === window) return;
    new IntersectionObserver((entries) => {
      root.toggleAttribute("data-offscreen", !entries[entries.length - 1].isIntersecting);
      announce();
    }).observe(root);
  }

  /** The host's `embed.js` says when its theme changes. */
  function followHost() {
    addEventListener("message", ({ source, data }) => {
      if (source === parent && data?.halfwheel === "theme" && THEMES.includes(data.theme))
        root.dataset.theme = data.theme;
    });
  }

  /**
   * Says why the page cannot go on. The app's own text may be what is missing, so both languages are here.
   * @param {{en: string, zh: string}} words
   * @param {string} details
   */
  async function fail(words, details) {
    await parsed;
    if (document.querySelector(".failure")) return;
    root.removeAttribute("data-loading");
    const box = Object.assign(document.createElement("div"), { className: "failure" });
    box.setAttribute("role", "alert");
    const paragraphs = Object.entries(words).map(([lang, textContent]) =>
      Object.assign(document.createElement("p"), { lang, textContent }),
    );
    box.append(...(root.lang === "zh" ? paragraphs.reverse() : paragraphs));
    if (details) {
      const report = Object.assign(document.createElement("textarea"), { readOnly: true, rows: 10, value: details });
      report.setAttribute("aria-label", "Details / 详情");
      box.append(report);
    }
    const reload = Object.assign(document.createElement("button"), { textContent: "Reload / 重新加载" });
    reload.addEventListener("click", () => location.reload());
    box.append(reload);
    document.body.append(box);
  }

  /** The message in `index.html` is still showing only if the style sheet is missing. */
  function dropHiddenMessage() {
    const message = document.querySelector(".not-loaded");
    if (message && getComputedStyle(message).display === "none") message.remove();
  }

  const NO_WASM = {
    en: "Halfwheel needs WebAssembly, which this browser lacks or has turned off. Try a current Chrome, Firefox or Safari.",
    zh: "Halfwheel 需要 WebAssembly，但这个浏览器不支持或已将其关闭。请换用新版 Chrome、Firefox 或 Safari。",
  };
  const NOT_LOADED = {
    en: "Halfwheel could not load. Check the connection and reload. If this site has a content security policy, it must allow 'wasm-unsafe-eval'.",
    zh: "Halfwheel 加载失败，请检查网络后重新加载。如果站点设置了内容安全策略（CSP），需要允许 'wasm-unsafe-eval'。",
  };
  const UPDATED = {
    en: "Halfwheel has been updated since this page was loaded. Reload to go on.",
    zh: "本页加载之后 Halfwheel 已更新，请重新加载后继续。",
  };
  const PANICKED = {
    en: "Halfwheel hit a bug of its own and stopped. Your scenario is below: please include all of this when you report it.",
    zh: "Halfwheel 自身出错，已停止运行。你的场景保留在下面，反馈问题时请附上全部内容。",
  };

  async function start() {
    if (typeof WebAssembly !== "object") return fail(NO_WASM, "");
    root.toggleAttribute("data-loading", true);
    try {
      const needsAll = fragmentTag || root.hasAttribute("data-linked") || root.hasAttribute("data-embed");
      const [first, later] = await Promise.all([
        compile(MODULE),
        needsAll && compile(LATER_MODULE),
        loadBindings(),
        asset(`text/${root.lang}.txt`),
        parsed,
      ]);
      forLater.first = await wasm_bindgen({ module_or_path: first });
      if (later) link(later);
      // If this fails, `linkNow` tries again when the code is needed.
      const loadLater = async () => later || compile(LATER_MODULE, laterDownload.signal).then(link, () => {});
      setTimeout(() => loadLater().then(checkUncheckedFiles), LATER_AFTER_MS);
      wasm_bindgen.start();
      root.removeAttribute("data-loading");
    } catch (error) {
      if (!(await window.halfwheelRetry?.leave(error))) await fail(NOT_LOADED, String(error));
    }
  }

  window.halfwheelFragment = fragmentTag?.getAttribute("content") || undefined;
  window.halfwheelAsset = assetForApp;
  window.halfwheelStandalone = standalone;
  window.halfwheelLinkNow = linkNow;
  window.halfwheelPanic = (message, scenario) => void fail(PANICKED, `${message}\n\n${scenario}`);

  markRoot();
  watchVisibility();
  followHost();
  parsed.then(dropHiddenMessage);
  if (!window.halfwheelRetry) checkUncheckedFiles();
  // The host's other figures wait for this, and then find the files in the cache.
  start().then(() => parent.postMessage({ halfwheel: "loaded" }, "*"));
})();
