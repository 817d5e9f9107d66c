// @ts-check
"use strict";

/**
 * Shows one frame of a stepper at a time. Without this script, the page shows them all.
 * @param {Element} stepper
 * @returns {(key: string) => boolean} acts on a key, and says whether it meant anything
 */
function wire(stepper) {
  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...stepper.querySelectorAll(selector)]);
  const slider = /** @type {HTMLInputElement} */ (all("input")[0]);
  const frames = all(".frame");
  const lines = all(".source li");

  /** @param {number} wanted */
  function show(wanted) {
    const at = Math.max(0, Math.min(frames.length - 1, wanted));
    slider.value = String(at);
    all("output")[0].textContent = `${at + 1} of ${frames.length}`;
    frames.forEach((frame, i) => (frame.hidden = i !== at));
    for (const bars of all(".bars")) {
      [...bars.children].forEach((bar, i) => bar.classList.toggle("now", i === at));
    }
    for (const line of lines) {
      if (line.classList.toggle("now", line.dataset.line === frames[at].dataset.line)) {
        const source = all(".source")[0];
        source.scrollTop = line.offsetTop - source.clientHeight / 2;
      }
    }
  }

  slider.addEventListener("input", () => show(slider.valueAsNumber));
  for (const button of all("button")) {
    button.addEventListener("click", () => show(slider.valueAsNumber + Number(button.dataset.move)));
  }
  for (const bars of all(".bars")) {
    [...bars.children].forEach((bar, i) => bar.addEventListener("click", () => show(i)));
  }
  for (const line of lines) {
    const first = frames.findIndex((frame) => frame.dataset.line === line.dataset.line);
    if (first >= 0) {
      line.classList.add("runs");
      line.addEventListener("click", () => show(first));
    }
  }
  show(slider.valueAsNumber);

  return (key) => {
    const at = slider.valueAsNumber;
    const wanted = new Map([["ArrowLeft", at - 1], ["ArrowRight", at + 1], ["Home", 0], ["End", frames.length]]).get(key);
    if (wanted !== undefined) {
      show(wanted);
    }
    return wanted !== undefined;
  };
}

const steppers = new Map([...document.querySelectorAll(".stepper")].map((stepper) => [stepper, wire(stepper)]));

/** @param {Element} stepper */
function isInView(stepper) {
  const box = stepper.getBoundingClientRect();
  return !stepper.closest("details:not([open])") && box.bottom > 0 && box.top < innerHeight;
}

// Keys go to the stepper that has the focus, or else to the first in view.
document.addEventListener("keydown", (event) => {
  const stepper = document.activeElement?.closest(".stepper") ?? [...steppers.keys()].find(isInView);
  if (stepper && !event.altKey && !event.ctrlKey && !event.metaKey && steppers.get(stepper)?.(event.key)) {
    event.preventDefault();
  }
});
