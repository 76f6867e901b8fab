// Starts the page. A classic script with no inline part, so that it runs under a strict content security policy,
// from a file and in a sandbox. It hides from the WebAssembly whether the site is a folder or one file.
(() => {
  "use strict";

  // `floor.js` has told the reader why nothing will start.
  if (window.halfwheelUnsupported) return;

  const root = document.documentElement;
  const query = new URLSearchParams(location.search);
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  /** Only the one-file build has this tag. */
  const fragmentTag = document.querySelector('meta[name="halfwheel-fragment"]');
  const ONE_FILE = "halfwheel.html";
  const MODULE = "halfwheel.wasm";
  const WORKER_MODULE = "halfwheel_worker.wasm";
  const WORKER_SCRIPT = "worker.js";
  const COMPILER_MODULE = "halfwheel_compiler.wasm";
  const EDITOR = "editor.js";
  const BINDINGS = "bindings.js";
  const LATER_STYLE = "later.css";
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
    root.toggleAttribute("data-present", (query.get("present") ?? "0") !== "0");
    root.toggleAttribute("data-linked", location.hash.length > 1 || Boolean(window.halfwheelFragment));
  }

  /**
   * 32-bit FNV-1a, which the build puts in each name. A plain-http host has no `crypto.subtle`, and `integrity` works
   * with no progress bar.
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

  /** @param {string} list of names such as `text/en.0123abcd.txt` */
  function addNames(list) {
    for (const name of list.split(" ")) names.set(name.replace(/\.\w{8}(?=\.\w+$)/, ""), name);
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
   * @param {RequestCache} cache
   */
  async function download(path, cache) {
    const response = await fetch(addressOf(path), { cache });
    if (!response.ok) throw new Error(`${names.get(path)}: HTTP ${response.status}`);
    if (path === MODULE) showProgress(response.clone()).catch(() => {});
    return checked(path, new Uint8Array(await response.arrayBuffer()));
  }

  /** @param {Response} response */
  async function showProgress(response) {
    const reader = /** @type {ReadableStream<Uint8Array>} */ (response.body).getReader();
    let loaded = 0;
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      loaded += chunk.value.length;
      root.style.setProperty("--loaded", String(Math.min(1, loaded / Number(script.dataset.bytes))));
    }
  }

  /**
   * A file of the site: any cached copy if that is right, or else a fresh one, which replaces it in the cache.
   * @param {string} path
   */
  async function open(path) {
    if (fragmentTag) return unpack(path);
    if (!names.has(path) && path !== SECOND_LIST) addNames(new TextDecoder().decode(await asset(SECOND_LIST)));
    return download(path, "force-cache").catch(() => download(path, "reload"));
  }

  /** @param {string} path */
  async function unpack(path) {
    await parsed;
    const packed = document.querySelector(`script[data-asset="${CSS.escape(path)}"]`)?.textContent;
    if (!packed) throw new Error(`${path} is not in this file`);
    return window.halfwheelInflate(packed);
  }

  /**
   * Makes a loader that loads each path once, and tries again after a failure.
   * @template T
   * @param {(path: string) => Promise<T>} load
   */
  function remembering(load) {
    /** @type {Map<string, Promise<T>>} */
    const loads = new Map();
    return (/** @type {string} */ path) => {
      const loading = loads.get(path) ?? load(path);
      loads.set(path, loading);
      loading.catch(() => loads.delete(path));
      return loading;
    };
  }

  const asset = remembering(open);
  const compiled = remembering(async (path) => WebAssembly.compile(await open(path)));

  /**
   * What the running app asks for. The app reports a failure, but trying again cannot bring back the files of a
   * release that has been replaced.
   * @template T
   * @param {Promise<T>} loading
   */
  function forApp(loading) {
    loading.catch(async () => (await window.halfwheelRetry?.isOutdated()) && fail(UPDATED, ""));
    return loading;
  }

  /**
   * A teacher's file beside the site. The page asks nothing of any other host.
   * @param {string} path
   */
  async function hostedFile(path) {
    const address = new URL(path, location.href);
    if (address.origin !== location.origin || location.protocol === "file:") throw new Error(`${path} is elsewhere`);
    const response = await fetch(address, { cache: "no-cache", redirect: "error" });
    // Some hosts answer every unknown address with their front page.
    if (!response.ok || response.headers.get("content-type")?.startsWith("text/html")) throw new Error(path);
    return new Uint8Array(await response.arrayBuffer());
  }

  /* eslint-disable compat/compat -- `fullscreenEnabled` is undefined wherever the rest is missing. */
  /**
   * A browser may lack full screen or refuse it, as an iPhone's does. The page then still fills its window.
   * @param {boolean} isWanted
   */
  function fullScreen(isWanted = !document.fullscreenElement) {
    if (!document.fullscreenEnabled || isWanted === Boolean(document.fullscreenElement)) return;
    (isWanted ? root.requestFullscreen() : document.exitFullscreen()).catch(() => {});
  }
  /* eslint-enable compat/compat */

  /**
   * The whole app as one file that opens on `fragment`.
   * @param {string} fragment
   */
  async function standalone(fragment) {
    const source = (await ownSource) ?? new TextDecoder().decode(await forApp(asset(ONE_FILE)));
    const content = fragment.replace(/[&"<>]/g, (character) => `&#${character.charCodeAt(0)};`);
    return source.replace(/(<meta name="halfwheel-fragment" content=")[^"]*/, (_, start) => start + content);
  }

  /** A file and a sandboxed frame may start a worker only from a blob, and a strict policy only from an address. */
  const needsBlob = Boolean(fragmentTag) || location.protocol === "file:" || origin === "null";
  /** The script is fetched even where only its address is used, which leaves a checked copy in the cache. */
  const workerAddress = remembering(async (path) => {
    const source = await open(path);
    return needsBlob ? URL.createObjectURL(new Blob([source], { type: "text/javascript" })) : addressOf(path);
  });

  function workerFiles() {
    return Promise.all([workerAddress(WORKER_SCRIPT), compiled(WORKER_MODULE)]);
  }

  /**
   * Gives a worker the compiler when it asks, as `worker.js` describes. The app's own listener comes later, and does
   * not hear of it.
   * @param {Worker} worker
   */
  function offerCompiler(worker) {
    worker.addEventListener("message", async (event) => {
      if (event.data !== false) return;
      event.stopImmediatePropagation();
      worker.postMessage(await forApp(compiled(COMPILER_MODULE)).catch(() => null));
    });
  }

  /**
   * Starts a worker, and waits until it has instantiated the module, as `worker.js` describes.
   * @param {string} address
   * @param {WebAssembly.Module} module
   * @returns {Promise<Worker>}
   */
  function startWorker(address, module) {
    return new Promise((resolve, reject) => {
      const worker = new Worker(address);
      offerCompiler(worker);
      /** @param {string} reason */
      const giveUp = (reason) => {
        worker.terminate();
        reject(new Error(`The worker did not start: ${reason}`));
      };
      worker.onerror = (event) => {
        event.preventDefault();
        giveUp(event.message ?? address);
      };
      worker.onmessage = ({ data }) => {
        if (data !== true) return giveUp(data);
        Object.assign(worker, { onerror: null, onmessage: null });
        resolve(worker);
      };
      worker.postMessage(module);
    });
  }

  async function newWorker() {
    const [address, module] = await workerFiles();
    return startWorker(address, module).catch(async (error) => {
      if (needsBlob) throw error;
      // The browser loads a worker's script unchecked, and may have asked the host again.
      await download(WORKER_SCRIPT, "reload");
      return startWorker(address, module);
    });
  }

  /**
   * Loads a file through a tag. The one-file build has these files inline.
   * @param {string} path
   * @param {"script" | "link"} tag
   * @param {(address: string) => object} attributes
   */
  async function loadByTag(path, tag, attributes) {
    if (fragmentTag) return;
    const add = () =>
      new Promise((onload, reject) => {
        const onerror = () => reject(new Error(`${names.get(path)} did not load`));
        const common = { crossOrigin: "anonymous", onload, onerror };
        document.head.append(Object.assign(document.createElement(tag), common, attributes(addressOf(path))));
      });
    // A tag cannot bypass the cache, so a fetch replaces the cached copy first.
    await add().catch(() => download(path, "reload").then(add));
  }

  /** The one-file build has the editor packed, and its policy allows an inline script but not one from a blob. */
  const editorScript = remembering(async (path) => {
    if (!fragmentTag) return loadByTag(path, "script", (src) => ({ src, integrity: script.dataset.editor }));
    const textContent = new TextDecoder().decode(await unpack(path));
    document.head.append(Object.assign(document.createElement("script"), { textContent }));
  });

  /** Repairs the cached copies of the files that the browser loads unchecked. The page works without them. */
  function checkUncheckedFiles() {
    if (!fragmentTag) Promise.allSettled(["retry.js", "floor.js", "icon.svg"].map(asset));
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
      if (source !== parent || data?.halfwheel !== "theme" || !THEMES.includes(data.theme)) return;
      root.dataset.theme = data.theme;
      dispatchEvent(new Event("halfwheel:theme"));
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

  /** The opening story plays without the worker, whose download can then wait until the page asks for it. */
  function isOpening() {
    return !root.hasAttribute("data-linked") && !root.hasAttribute("data-embed");
  }

  function preloadWorker() {
    const isCodePage = /[#&]page=code\b/.test(location.hash);
    const forCode = isCodePage ? [compiled(COMPILER_MODULE), editorScript(EDITOR)] : [];
    return Promise.all([workerFiles(), asset(`text/${root.lang}.worker.txt`), ...forCode]);
  }

  async function start() {
    root.toggleAttribute("data-loading", true);
    try {
      const [module] = await Promise.all([
        compiled(MODULE),
        loadByTag(BINDINGS, "script", (src) => ({ src, integrity: script.dataset.bindings })),
        loadByTag(LATER_STYLE, "link", (href) => ({ href, rel: "stylesheet", integrity: script.dataset.style })),
        asset(`text/${root.lang}.txt`),
        isOpening() && asset(`opening/${root.lang}.bin`),
        parsed,
      ]);
      await wasm_bindgen({ module_or_path: module });
      wasm_bindgen.start();
      root.removeAttribute("data-loading");
      checkUncheckedFiles();
    } catch (error) {
      if (!(await window.halfwheelRetry?.leave(error))) await fail(NOT_LOADED, String(error));
    }
  }

  window.halfwheelFragment = fragmentTag?.getAttribute("content") || undefined;
  window.halfwheelAsset = (path) => forApp(asset(path));
  window.halfwheelHostedFile = hostedFile;
  window.halfwheelFullScreen = fullScreen;
  window.halfwheelWorker = () => forApp(newWorker());
  window.halfwheelLoadEditor = () => forApp(editorScript(EDITOR));
  window.halfwheelStandalone = standalone;
  window.halfwheelPanic = (message, scenario) => void fail(PANICKED, `${message}\n\n${scenario}`);

  markRoot();
  watchVisibility();
  followHost();
  parsed.then(dropHiddenMessage);
  if (!window.halfwheelRetry) checkUncheckedFiles();
  // The host's other figures wait for this, and then find the files in the cache.
  Promise.allSettled([start(), !isOpening() && preloadWorker()]).then(() =>
    parent.postMessage({ halfwheel: "loaded" }, "*"),
  );
})();
