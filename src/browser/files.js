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

  /** @param {SVGGeometryElement} shape */
  function outline(shape) {
    const path = new Path2D(shape.getAttribute("d") ?? "");
    const { x, y, width, height } = shape.getBBox();
    if (shape instanceof SVGRectElement) path.roundRect(x, y, width, height, shape.rx.baseVal.value);
    if (shape instanceof SVGCircleElement) path.roundRect(x, y, width, height, width / 2);
    if (shape instanceof SVGLineElement) {
      path.moveTo(shape.x1.baseVal.value, shape.y1.baseVal.value);
      path.lineTo(shape.x2.baseVal.value, shape.y2.baseVal.value);
    }
    return path;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {SVGGeometryElement | SVGTextElement} shape
   */
  function paint(pen, shape) {
    const style = getComputedStyle(shape);
    if (style.display === "none") return;
    pen.lineWidth = parseFloat(style.strokeWidth);
    pen.lineCap = /** @type {CanvasLineCap} */ (style.strokeLinecap);
    pen.lineJoin = /** @type {CanvasLineJoin} */ (style.strokeLinejoin);
    pen.setLineDash(style.strokeDasharray.match(/[\d.]+/g)?.map(Number) ?? []);
    pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    /** @type {("fill" | "stroke")[]} */
    const coats = style.paintOrder.startsWith("stroke") ? ["stroke", "fill"] : ["fill", "stroke"];
    for (const coat of coats.filter((coat) => style[coat] !== "none")) {
      pen[`${coat}Style`] = style[coat].toLowerCase() === "currentcolor" ? style.color : style[coat];
      pen.globalAlpha = Number(style[`${coat}Opacity`]);
      if (shape instanceof SVGTextElement) {
        const [{ x, y, width, height }, text] = [shape.getBBox(), shape.textContent ?? ""];
        const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = pen.measureText(text);
        pen[`${coat}Text`](text, x, y + (height + ascent - descent) / 2, width);
        if (style.textDecorationLine === "line-through") pen.fillRect(x, y + height / 2, width, 1);
      } else {
        pen[coat](outline(shape));
      }
    }
  }

  /**
   * Paints shape by shape, since a strict content security policy lets no generated SVG load as an image.
   * @param {string} svg an exported picture, with an empty style sheet
   * @param {string} style
   */
  function rasterise(svg, style) {
    const holder = document.body.appendChild(document.createElement("div"));
    const [shadow, sheet] = [holder.attachShadow({ mode: "open" }), new CSSStyleSheet()];
    sheet.replaceSync(`:host { all: initial; position: fixed; top: 0; left: 0 } ${style}`);
    shadow.adoptedStyleSheets = [sheet];
    shadow.innerHTML = svg.replace("<style></style>", "");
    const { x, y, width, height } = /** @type {Element} */ (shadow.firstElementChild).getBoundingClientRect();
    const scale = Math.min(2, Math.sqrt(MAX_PIXELS / (width * height)));
    const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    for (const element of shadow.querySelectorAll("rect, circle, line, path, text")) {
      const shape = /** @type {SVGGeometryElement | SVGTextElement} */ (element);
      const { a, b, c, d, e, f } = /** @type {DOMMatrix} */ (shape.getScreenCTM());
      pen.setTransform(scale, 0, 0, scale, -x * scale, -y * scale);
      pen.transform(a, b, c, d, e, f);
      paint(pen, shape);
    }
    holder.remove();
    return canvas;
  }

  window.halfwheelSave = (name, text) => download(name, new Blob([text], { type: "application/octet-stream" }));
  window.halfwheelSavePng = (name, svg, style) => rasterise(svg, style).toBlob((png) => png && download(name, png));
  window.halfwheelCopy = async (field) => {
    field.select();
    await navigator.clipboard.writeText(field.value);
  };
})();
