// Fetches the style sheet and `boot.js` afresh if either fails its `integrity`, and leaves a page that cannot start.
// It has no `integrity` itself, which would keep it from running from a file or in a sandbox; `boot.js` checks it.
// It holds nothing of the build, so its name outlasts a release and a cached page of the last release still finds it.
(() => {
  "use strict";

  const root = document.documentElement;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  let isLeaving = false;
  let retries = 0;

  /** Whether the host now has a page with other files than this one's. Asking also replaces the cached page. */
  async function isOutdated() {
    const files = document.querySelector("script[data-files]")?.getAttribute("data-files");
    try {
      const page = await (await fetch(location.href, { cache: "reload" })).text();
      return page.includes("data-files=") && !page.includes(`${files}`);
    } catch {
      return false;
    }
  }

  /**
   * Goes to a page that may start where this one could not, and says whether there is one.
   * @param {unknown} error
   */
  async function leave(error) {
    // A file or a sandboxed frame may fetch nothing, but may go to the build that needs nothing.
    const isCutOff = error instanceof TypeError && (location.protocol === "file:" || origin === "null");
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    // A host that answers with two releases by turns must not cause reloads without end.
    const shouldLeave = isCutOff || ((await isOutdated()) && visit?.type !== "reload");
    if (isLeaving || !shouldLeave) return isLeaving;
    if (isCutOff) location.replace(new URL(`halfwheel.html${location.search}${location.hash}`, script.src));
    else location.reload();
    return (isLeaving = true);
  }

  /** @param {HTMLScriptElement | HTMLLinkElement} tag */
  async function loadAfresh(tag) {
    // A tag cannot bypass the cache, so a fetch replaces the cached copy first.
    const response = await fetch("src" in tag ? tag.src : tag.href, { cache: "reload" });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    await response.arrayBuffer();
    // The clone of a script that has failed would not run.
    const copy = document.createElement(tag.localName);
    for (const { name, value } of tag.attributes) if (name !== "data-retry") copy.setAttribute(name, value);
    await new Promise((onload, onerror) => tag.replaceWith(Object.assign(copy, { onload, onerror })));
  }

  /** @param {Event} event */
  async function retry({ target }) {
    const isTag = target instanceof HTMLScriptElement || target instanceof HTMLLinkElement;
    if (!isTag || !target.hasAttribute("data-retry")) return;
    // `index.html` shows its `.not-loaded` message while either file is missing, which is too early during a retry.
    root.style.visibility = "hidden";
    retries++;
    await loadAfresh(target).catch(leave);
    if (--retries === 0 && !isLeaving) root.style.visibility = "";
  }

  addEventListener("error", retry, { capture: true });
  window.halfwheelRetry = { isOutdated, leave };
})();
