// Handing files to the reader. The build adds this to the module's bindings.
(() => {
  "use strict";

  /** Phones refuse a canvas of more pixels. */
  const MAX_PIXELS = 16_000_000;

  /**
   * @param {string} name
   * @param {Blob} contents
   */
  function download(name, contents) {
    const href = URL.createObjectURL(contents);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** @param {string} selector one of classes and tags only */
  function specificity(selector) {
    const classes = selector.match(/\./g)?.length ?? 0;
    const tags = selector.match(/(^|[\s>+~])[a-z]/g)?.length ?? 0;
    return classes * 100 + tags;
  }

  /**
   * Applies a picture's rules element by element. A strict content security policy refuses a `<style>`, and Safari
   * before 16.4 cannot construct a style sheet.
   * @param {ShadowRoot} root
   * @param {string} css
   */
  function applyRules(root, css) {
    const plainRules = css.replace(/\/\*[^]*?\*\/|@[^{]+\{([^{}]*\{[^{}]*\})*[^{}]*\}/g, "");
    const rules = [...plainRules.matchAll(/([^{}]+)\{([^{}]*)\}/g)].flatMap(([, selectors, declarations]) =>
      selectors.split(/,(?![^(]*\))/).map((selector) => ({ selector: selector.trim(), declarations })),
    );
    rules.sort((one, other) => specificity(one.selector) - specificity(other.selector));
    for (const { selector, declarations } of rules) {
      for (const element of root.querySelectorAll(selector)) {
        /** @type {SVGElement} */ (element).style.cssText += declarations;
      }
    }
  }

  /**
   * Lays a picture out where no rule of the page reaches it.
   * @param {HTMLElement} holder
   * @param {string} svg
   */
  function layOut(holder, svg) {
    const inert = svg.replace(/<(\/?)style>/g, "<$1metadata>");
    const picture = new DOMParser().parseFromString(inert, "image/svg+xml").documentElement;
    const root = holder.attachShadow({ mode: "open" });
    holder.style.cssText = "all: initial; position: fixed; top: 0; left: 0";
    root.append(picture);
    applyRules(root, picture.querySelector("metadata")?.textContent ?? "");
    return picture;
  }

  /** @param {Element} shape a rectangle or a path */
  function outline(shape) {
    const path = new Path2D(shape.getAttribute("d") ?? "");
    if (!(shape instanceof SVGRectElement)) return path;
    const { x, y, width, height } = shape.getBBox();
    const radius = Math.min(shape.rx.baseVal.value, width / 2, height / 2);
    path.moveTo(x + radius, y);
    path.arcTo(x + width, y, x + width, y + height, radius);
    path.arcTo(x + width, y + height, x, y + height, radius);
    path.arcTo(x, y + height, x, y, radius);
    path.arcTo(x, y, x + width, y, radius);
    path.closePath();
    return path;
  }

  /**
   * @param {Element | null} element
   * @returns {number} the element's opacity, with that of the groups around it
   */
  function opacityOf(element) {
    if (!element) return 1;
    const { display, opacity } = getComputedStyle(element);
    return display === "none" ? 0 : Number(opacity) * opacityOf(element.parentElement);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {SVGTextElement} text
   * @param {"fill" | "stroke"} coat
   */
  function paintText(pen, text, coat) {
    const style = getComputedStyle(text);
    const { x, y, width, height } = text.getBBox();
    pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    pen[`${coat}Text`](text.textContent ?? "", x, Number(text.getAttribute("y")), width);
    if (style.textDecorationLine === "line-through") pen.fillRect(x, y + height / 2, width, 1);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Element} shape
   */
  function paintShape(pen, shape) {
    const style = getComputedStyle(shape);
    pen.lineWidth = parseFloat(style.strokeWidth);
    pen.lineCap = /** @type {CanvasLineCap} */ (style.strokeLinecap);
    pen.lineJoin = /** @type {CanvasLineJoin} */ (style.strokeLinejoin);
    pen.setLineDash(style.strokeDasharray.match(/[\d.]+/g)?.map(Number) ?? []);
    pen.lineDashOffset = parseFloat(style.strokeDashoffset);
    /** @type {("fill" | "stroke")[]} */
    const coats = style.paintOrder.startsWith("stroke") ? ["stroke", "fill"] : ["fill", "stroke"];
    for (const coat of coats.filter((coat) => style[coat] !== "none")) {
      pen[`${coat}Style`] = style[coat].toLowerCase() === "currentcolor" ? style.color : style[coat];
      pen.globalAlpha = Number(style[`${coat}Opacity`]) * opacityOf(shape);
      if (shape instanceof SVGTextElement) paintText(pen, shape, coat);
      else pen[coat](outline(shape));
    }
  }

  /**
   * Paints shape by shape, since a strict content security policy lets no generated SVG load as an image.
   * @param {string} svg an exported still picture
   * @param {HTMLCanvasElement} canvas
   */
  function paint(svg, canvas) {
    const holder = document.body.appendChild(document.createElement("div"));
    const picture = layOut(holder, svg);
    const { x, y, width, height } = picture.getBoundingClientRect();
    const scale = Math.min(2, Math.sqrt(MAX_PIXELS / (width * height)));
    canvas.width = width * scale;
    canvas.height = height * scale;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    for (const shape of picture.querySelectorAll("rect, path, text")) {
      const matrix = /** @type {SVGGraphicsElement} */ (shape).getScreenCTM();
      if (!matrix || shape.closest("defs, clipPath")) continue;
      pen.setTransform(scale, 0, 0, scale, -x * scale, -y * scale);
      pen.transform(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f);
      paintShape(pen, shape);
    }
    holder.remove();
  }

  /** @param {HTMLTextAreaElement} field */
  async function copy(field) {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
    } catch (refusal) {
      // An app's own browser and a plain-http site have only the older command. A frame obeys its host.
      if (parent !== window || !document.execCommand("copy")) throw refusal;
    }
  }

  window.halfwheelCanSave = () => !navigator.userAgent.includes("MicroMessenger");
  window.halfwheelSave = (name, text) => download(name, new Blob([text], { type: "application/octet-stream" }));
  window.halfwheelSavePng = (name, svg) => {
    const canvas = document.createElement("canvas");
    paint(svg, canvas);
    canvas.toBlob((png) => png && download(name, png));
  };
  window.halfwheelPaint = paint;
  window.halfwheelCopy = copy;
})();
