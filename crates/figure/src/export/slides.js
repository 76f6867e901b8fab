// Plays an exported page by moving the clock of its SMIL animations.
(() => {
  "use strict";

  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
  const films = [.../** @type {NodeListOf<SVGSVGElement>} */ (document.querySelectorAll("svg[data-cues]"))];
  const slider = /** @type {HTMLInputElement} */ (all(".controls input")[0]);
  const [play] = all("[name=play]");
  const last = Number(slider.max);
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  let step = 0;
  let frame = 0;
  let timer = 0;

  /**
   * When a film's step starts to move and when it has arrived, in milliseconds.
   * @param {SVGSVGElement} film
   * @param {number} index
   */
  const cue = (film, index) => (film.dataset.cues ?? "").split(" ")[index].split("-").map(Number);

  /**
   * Moves from one step to its neighbour, forwards or backwards, and then calls `arrive`.
   * @param {number} before
   * @param {() => void} arrive
   */
  function move(before, arrive) {
    const began = performance.now();
    const draw = () => {
      const elapsed = isStill || Math.abs(step - before) !== 1 ? Infinity : performance.now() - began;
      let isMoving = false;
      for (const film of films) {
        const [start, end] = cue(film, Math.max(step, before));
        const isWithin = elapsed < end - start;
        const time = step > before ? start + elapsed : end - elapsed;
        film.setCurrentTime((isWithin ? time : cue(film, step)[1] + 1) / 1000);
        isMoving ||= isWithin;
      }
      if (isMoving) frame = requestAnimationFrame(draw);
      else arrive();
    };
    draw();
  }

  /** @param {number} wanted */
  function show(wanted, isPlaying = false) {
    const before = step;
    step = Math.max(0, Math.min(last, wanted));
    slider.value = String(step);
    for (const piece of all("[data-steps]")) piece.hidden = !piece.dataset.steps?.split(" ").includes(String(step));
    const goesOn = isPlaying && step < last;
    cancelAnimationFrame(frame);
    clearTimeout(timer);
    play.ariaPressed = String(goesOn);
    const [sentence] = all(".told > :not([hidden]) > p");
    move(before, () => {
      if (goesOn) timer = setTimeout(() => show(step + 1, true), Number(sentence.dataset.dwell));
    });
  }

  /** @type {Record<string, () => void>} */
  const actions = {
    first: () => show(0),
    back: () => show(step - 1),
    next: () => show(step + 1),
    play: () => (play.ariaPressed === "true" ? show(step) : show(step < last ? step + 1 : 0, true)),
  };
  for (const [name, action] of Object.entries(actions)) all(`[name=${name}]`)[0].addEventListener("click", action);
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  addEventListener("keydown", ({ key, target }) => {
    if (target === slider) return;
    if (key === "ArrowLeft") actions.back();
    if (key === "ArrowRight") actions.next();
  });

  for (const film of films) film.pauseAnimations();
  document.documentElement.classList.add("scripted");
  all(".controls")[0].hidden = false;
  show(0);
  // The films' clocks start with the page's load, and some browsers set them back to 0 then.
  addEventListener("load", () => show(step));
})();
