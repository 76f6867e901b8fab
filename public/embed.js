// Live Halfwheel figures in any page: the <half-wheel> element, and ```halfwheel code fences. Each figure is a frame
// of the site that this script was loaded from, so the host's styles and scripts and ours never meet.
(() => {
  "use strict";

  const TAG = "half-wheel";
  if (customElements.get(TAG)) return;

  const ownScript = document.currentScript ?? document.querySelector('script[src*="embed.js"]');
  const site = new URL("./", /** @type {HTMLScriptElement} */ (ownScript).src);
  /** Below this width the figure stacks its parts, and needs more height. */
  const NARROW = 600;
  const HEIGHTS = { wide: 560, narrow: 620 };
  /** How long the other figures wait for a first one that never reports. */
  const PATIENCE_MS = 10_000;

  /** Settles once the first figure has put the site in the browser's cache. @type {Promise<unknown> | undefined} */
  let firstLoad;
  /** @type {Set<HalfWheel>} */
  const figures = new Set();
  const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

  /**
   * Every host marks its dark theme in its own way, but all of them then set light text.
   * @param {Element} element
   */
  function themeAround(element) {
    if (!pixel) return "light";
    pixel.clearRect(0, 0, 1, 1);
    pixel.fillStyle = getComputedStyle(element).color;
    pixel.fillRect(0, 0, 1, 1);
    const [red, green, blue] = pixel.getImageData(0, 0, 1, 1).data;
    return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "dark" : "light";
  }

  /** @param {HTMLIFrameElement} frame */
  function loaded(frame) {
    return new Promise((resolve) => {
      addEventListener("message", ({ source, data }) => {
        if (source === frame.contentWindow && data?.halfwheel === "loaded") resolve(null);
      });
      setTimeout(resolve, PATIENCE_MS);
    });
  }

  class HalfWheel extends HTMLElement {
    static observedAttributes = "lesson start src lang theme panels controls autoplay height title".split(" ");

    #shadow = this.attachShadow({ mode: "open" });
    #box = this.#shadow.appendChild(document.createElement("div"));
    /** @type {HTMLIFrameElement | undefined} */
    #frame;
    /** What the frame shows, apart from its theme. */
    #shown = "";
    #isNear = false;
    /** Counts updates, so that a slow one does not overwrite a later one. */
    #updates = 0;
    #observers = {
      text: new MutationObserver(() => this.#update()),
      width: new ResizeObserver(() => requestAnimationFrame(() => this.#resize())),
      view: new IntersectionObserver(
        (entries) => {
          if (this.#isNear || !entries.some((entry) => entry.isIntersecting)) return;
          this.#isNear = true;
          this.#update();
        },
        { rootMargin: "400px" },
      ),
    };

    connectedCallback() {
      figures.add(this);
      this.#resize();
      this.#observers.text.observe(this, { childList: true, characterData: true, subtree: true });
      this.#observers.width.observe(this.#box);
      this.#observers.view.observe(this.#box);
    }

    disconnectedCallback() {
      figures.delete(this);
      Object.values(this.#observers).forEach((observer) => observer.disconnect());
    }

    attributeChangedCallback() {
      this.#resize();
      this.#update();
    }

    /** Tells the figure the host's theme, without starting it again. */
    followTheme() {
      this.#frame?.contentWindow?.postMessage({ halfwheel: "theme", theme: this.#theme() }, "*");
    }

    #theme() {
      // A code block may be dark in a light page, so a figure that covers one looks at what is around the block.
      const root = this.getRootNode();
      const surroundings = root instanceof ShadowRoot ? root.host.parentElement : null;
      return this.getAttribute("theme") ?? themeAround(surroundings ?? this);
    }

    #resize() {
      const fitting = this.#box.clientWidth < NARROW ? HEIGHTS.narrow : HEIGHTS.wide;
      this.#box.style.height = `${parseInt(this.getAttribute("height") ?? "") || fitting}px`;
    }

    async #fragment() {
      const ownLesson = [this.getAttribute("lesson"), this.getAttribute("src")].find((path) =>
        /^[^#]*\.md$/i.test(path ?? ""),
      );
      if (ownLesson) return `#${new URLSearchParams({ lesson: "own", markdown: await this.#download(ownLesson) })}`;
      for (const name of ["lesson", "start"]) {
        const id = this.getAttribute(name);
        if (id) return `#${new URLSearchParams({ [name]: id })}`;
      }
      const source = this.getAttribute("src");
      const text = (source ? await this.#download(source) : (this.textContent ?? "")).trim();
      if (/^\S*#(s|t|lesson|start|page|playlist)=\S*$/.test(text)) return text.slice(text.indexOf("#"));
      return text || source ? `#${new URLSearchParams({ t: text })}` : "";
    }

    /** @param {string} source the address of a scenario or a lesson, or a share link */
    async #download(source) {
      if (source.includes("#")) return source;
      const response = await fetch(source);
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      // Some hosts answer every unknown address with their front page.
      if (response.headers.get("content-type")?.startsWith("text/html")) throw new Error("text/html");
      return new TextDecoder("utf-8", { fatal: true }).decode(await response.arrayBuffer());
    }

    #language() {
      const marked = this.closest("[lang]") ?? document.documentElement;
      return marked.getAttribute("lang") || navigator.language;
    }

    async #update() {
      if (!this.#isNear) return;
      const update = ++this.#updates;
      try {
        const fragment = await this.#fragment();
        if (update === this.#updates) await this.#show(fragment);
      } catch (error) {
        if (update === this.#updates) this.#complain(error);
      }
    }

    /** @param {string} fragment */
    async #show(fragment) {
      const autoplay = ["0", "false", null].includes(this.getAttribute("autoplay")) ? "0" : "1";
      const query = new URLSearchParams({ embed: "1", lang: this.#language(), autoplay });
      const panels = this.getAttribute("panels");
      if (panels)
        query.set(
          "panels",
          panels
            .trim()
            .split(/[\s,]+/)
            .join(),
        );
      const controls = this.getAttribute("controls");
      if (controls) query.set("controls", controls);
      if (this.#shown === query + fragment) return this.followTheme();
      this.#shown = query + fragment;

      // A new frame each time, since a new address in the old one would add to the host's history.
      const frame = (this.#frame = document.createElement("iframe"));
      Object.assign(frame, { title: this.title || "Halfwheel", allow: "clipboard-write" });
      Object.assign(frame.style, { display: "block", boxSizing: "border-box", width: "100%", height: "100%" });
      Object.assign(frame.style, { border: "1px solid #8885", borderRadius: "8px" });
      frame.addEventListener("load", () => this.followTheme());
      if (firstLoad) await firstLoad;
      else firstLoad = loaded(frame);
      if (frame !== this.#frame) return;
      frame.src = `${site}index.html?${query}&theme=${encodeURIComponent(this.#theme())}${fragment}`;
      this.#box.replaceChildren(frame);
    }

    /** @param {unknown} error */
    #complain(error) {
      const source = this.getAttribute("src") ?? this.getAttribute("lesson");
      const why = error instanceof Error ? error.message : error;
      const message = document.createElement("p");
      message.setAttribute("role", "alert");
      message.textContent = /^zh/i.test(this.#language())
        ? `Halfwheel 无法读取文件 ${source}（${why}）。`
        : `Halfwheel cannot read the file ${source} (${why}).`;
      this.#frame = undefined;
      this.#shown = "";
      this.#box.replaceChildren(message);
    }
  }

  /** How VitePress and Docusaurus, MkDocs' custom fences, and plain Markdown mark a fence. */
  const FENCES = "div.language-halfwheel, pre.halfwheel, pre.language-halfwheel, pre > code.language-halfwheel";
  /** @type {WeakMap<Element, HTMLElement>} */
  const figureOfFence = new WeakMap();

  /** @param {Element} fence */
  function textOf(fence) {
    const code = /** @type {Element} */ ((fence.querySelector("code") ?? fence).cloneNode(true));
    code.querySelectorAll("br").forEach((lineBreak) => lineBreak.replaceWith("\n"));
    return code.textContent ?? "";
  }

  /** @param {Element} fence */
  function coverWithFigure(fence) {
    const figure = document.createElement(TAG);
    if (fence instanceof HTMLDivElement) {
      // Vue or React owns this element and may not have hydrated it yet. A shadow root changes nothing that they see.
      fence.attachShadow({ mode: "open" }).append(figure);
    } else {
      const block = /** @type {HTMLElement} */ (fence.closest("pre"));
      block.style.display = "none";
      block.after(figure);
    }
    figureOfFence.set(fence, figure);
    return figure;
  }

  function convertFences() {
    for (const fence of document.querySelectorAll(FENCES)) {
      if (fence.parentElement?.closest(FENCES)) continue;
      const [figure, text] = [figureOfFence.get(fence) ?? coverWithFigure(fence), textOf(fence)];
      if (figure.textContent !== text) figure.textContent = text;
    }
  }

  function followThemes() {
    figures.forEach((figure) => figure.followTheme());
  }

  function watchHost() {
    convertFences();
    new MutationObserver(convertFences).observe(document.body, { childList: true, subtree: true });
    const marks = new MutationObserver(followThemes);
    [document.documentElement, document.body].forEach((element) => marks.observe(element, { attributes: true }));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", followThemes);
    addEventListener("transitionend", ({ propertyName }) => propertyName === "color" && followThemes());
  }

  customElements.define(TAG, HalfWheel);
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", watchHost);
  else watchHost();
})();
