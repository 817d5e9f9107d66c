// @ts-check
"use strict";

/**
 * Shows one frame of a stepper at a time. Without this script, the page shows them all.
 * @param {HTMLElement} stepper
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
      if (line.classList.toggle("now", line.dataset.key !== "" && line.dataset.key === frames[at].dataset.key)) {
        const source = all(".source")[0];
        source.scrollTop = line.offsetTop - source.clientHeight / 2;
      }
    }
  }

  slider.addEventListener("input", () => show(slider.valueAsNumber));
  // Going back to the page may restore the slider after this script has run.
  addEventListener("pageshow", () => show(slider.valueAsNumber));
  for (const button of all("button")) {
    const { move, frame } = button.dataset;
    button.addEventListener("click", () => show(move ? slider.valueAsNumber + Number(move) : Number(frame)));
  }
  for (const bars of all(".bars")) {
    [...bars.children].forEach((bar, i) => bar.addEventListener("click", () => show(i)));
  }
  for (const line of lines) {
    const first = frames.findIndex((frame) => line.dataset.key !== "" && frame.dataset.key === line.dataset.key);
    if (first >= 0) {
      line.classList.add("runs");
      line.addEventListener("click", () => show(first));
    }
  }
  show(slider.valueAsNumber);

  // A key reaches this listener only while the focus is in this stepper.
  stepper.addEventListener("keydown", (event) => {
    const at = slider.valueAsNumber;
    const wanted = new Map([["ArrowLeft", at - 1], ["ArrowRight", at + 1], ["Home", 0], ["End", frames.length]]).get(event.key);
    if (wanted !== undefined && !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)) {
      show(wanted);
      event.preventDefault();
    }
  });
}

document.querySelectorAll(".stepper").forEach((stepper) => wire(/** @type {HTMLElement} */ (stepper)));
