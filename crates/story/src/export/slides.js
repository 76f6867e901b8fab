// Turns the steps of an exported page.
(() => {
  "use strict";

  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
  const slider = /** @type {HTMLInputElement} */ (all(".turner input")[0]);
  const [play] = all("[name=play]");
  const last = Number(slider.max);
  let step = 0;
  let timer = 0;

  /** @param {number} wanted */
  function show(wanted, isPlaying = false) {
    const before = step;
    step = Math.max(0, Math.min(last, wanted));
    slider.value = String(step);
    for (const piece of all("[data-steps]")) piece.hidden = !piece.dataset.steps?.split(" ").includes(String(step));
    for (const row of all("[data-row]")) {
      const own = Number(row.dataset.row);
      row.hidden = own > step;
      row.classList.toggle("now", own === step);
      row.classList.toggle("moving", own === step && step === before + 1);
    }
    for (const sequence of all(".sequence")) sequence.scrollTop = sequence.scrollHeight;

    const goesOn = isPlaying && step < last;
    clearTimeout(timer);
    play.ariaPressed = String(goesOn);
    const [sentence] = all(".told > :not([hidden]) > p");
    if (goesOn) timer = setTimeout(() => show(step + 1, true), Number(sentence.dataset.dwell));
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
  all(".turner")[0].hidden = false;
  show(0);
})();
