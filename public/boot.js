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
  const THEMES = ["light", "dark"];

  /** @type {Promise<void>} */
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", () => resolve()));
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

  /** @param {string} path */
  function addressOf(path) {
    return new URL(path + new URL(script.src).search, script.src).href;
  }

  /**
   * A file of the site. Its address names the build, so a cached copy is always right.
   * @param {string} path
   * @param {AbortSignal} [signal]
   */
  async function open(path, signal) {
    if (fragmentTag) return unpack(path);
    const response = await fetch(addressOf(path), { cache: "force-cache", signal });
    const fresh = response.ok ? response : await fetch(addressOf(path), { cache: "reload", signal });
    if (!fresh.ok) throw new Error(`${path}: HTTP ${fresh.status}`);
    return fresh;
  }

  /** @param {string} path */
  async function unpack(path) {
    await parsed;
    const packed = document.querySelector(`script[data-asset="${CSS.escape(path)}"]`)?.textContent;
    if (!packed) throw new Error(`${path} is not in this file`);
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  }

  /** @type {Map<string, Promise<string>>} */
  const assets = new Map();

  /** @param {string} path */
  function asset(path) {
    const text = assets.get(path) ?? open(path).then((response) => response.text());
    assets.set(path, text);
    text.catch(() => assets.delete(path));
    return text;
  }

  /**
   * The whole app as one file that opens on `fragment`.
   * @param {string} fragment
   */
  async function standalone(fragment) {
    const source = await (ownSource ?? asset(ONE_FILE));
    const content = fragment.replace(/[&"<>]/g, (character) => `&#${character.charCodeAt(0)};`);
    return source.replace(/(<meta name="halfwheel-fragment" content=")[^"]*/, (_, start) => start + content);
  }

  /**
   * Compiles while it downloads, under our own content type, since many servers give the wrong one.
   * @param {string} path
   * @param {AbortSignal} [signal]
   */
  async function compile(path, signal) {
    const response = await open(path, signal);
    const total = path === MODULE ? Number(script.dataset.bytes) : 0;
    let loaded = 0;
    const counter = new TransformStream({
      transform(chunk, next) {
        loaded += chunk.length;
        if (total) root.style.setProperty("--loaded", String(Math.min(1, loaded / total)));
        next.enqueue(chunk);
      },
    });
    const headers = { "content-type": "application/wasm" };
    return WebAssembly.compileStreaming(new Response(response.body?.pipeThrough(counter), { headers }));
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

  /** The reader has outrun the download. WebAssembly cannot wait in the middle of a call, so the page has to. */
  function linkNow() {
    if (isWhole) return;
    laterDownload.abort();
    try {
      const request = new XMLHttpRequest();
      request.open("GET", addressOf(LATER_MODULE), false);
      // A request that blocks can only give text. In this character set each byte is one character.
      request.overrideMimeType("text/plain; charset=x-user-defined");
      request.send();
      link(new WebAssembly.Module(Uint8Array.from(request.responseText, (character) => character.charCodeAt(0))));
    } catch (error) {
      fail(NOT_LOADED, String(error));
      throw error;
    }
  }

  /** The one-file build has them inline. */
  function loadBindings() {
    if (fragmentTag) return Promise.resolve();
    return new Promise((onload, reject) => {
      const onerror = () => reject(new Error("bindings.js did not load"));
      document.head.append(
        Object.assign(document.createElement("script"), { src: addressOf("bindings.js"), onload, onerror }),
      );
    });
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

  const NO_WASM = {
    en: "Halfwheel needs WebAssembly, which this browser lacks or has turned off. Try a current Chrome, Firefox or Safari.",
    zh: "Halfwheel 需要 WebAssembly，但这个浏览器不支持或已将其关闭。请换用新版 Chrome、Firefox 或 Safari。",
  };
  const NOT_LOADED = {
    en: "Halfwheel could not load. Check the connection and reload. If this site has a content security policy, it must allow 'wasm-unsafe-eval'.",
    zh: "Halfwheel 加载失败，请检查网络后重新加载。如果站点设置了内容安全策略（CSP），需要允许 'wasm-unsafe-eval'。",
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
      else setTimeout(() => compile(LATER_MODULE, laterDownload.signal).then(link, () => {}), LATER_AFTER_MS);
      wasm_bindgen.start();
      root.removeAttribute("data-loading");
    } catch (error) {
      // A file or a sandboxed frame may fetch nothing, but may go to the build that needs nothing.
      const cutOff = !fragmentTag && error instanceof TypeError && (location.protocol === "file:" || origin === "null");
      if (cutOff) location.replace(new URL(ONE_FILE + location.search + location.hash, script.src));
      else await fail(NOT_LOADED, String(error));
    }
  }

  window.halfwheelFragment = fragmentTag?.getAttribute("content") || undefined;
  window.halfwheelAsset = asset;
  window.halfwheelStandalone = standalone;
  window.halfwheelLinkNow = linkNow;
  window.halfwheelPanic = (message, scenario) => void fail(PANICKED, `${message}\n\n${scenario}`);

  markRoot();
  watchVisibility();
  followHost();
  // The host's other figures wait for this, and then find the files in the cache.
  start().then(() => parent.postMessage({ halfwheel: "loaded" }, "*"));
})();
