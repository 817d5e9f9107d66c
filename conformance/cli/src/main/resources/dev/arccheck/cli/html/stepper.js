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

/**
 * Whether a move of this stepper would be seen.
 * @param {Element} stepper
 */
function isInView(stepper) {
  const box = /** @type {Element} */ (stepper.querySelector(".controls")).getBoundingClientRect();
  return !stepper.closest("details:not([open])") && box.top >= -1 && box.bottom <= innerHeight;
}

// The arrows go to the stepper that has the focus, or else to the first in view. Home and End are the page's, unless a
// stepper has the focus.
document.addEventListener("keydown", (event) => {
  const inView = [...steppers.keys()].filter(isInView);
  const focused = inView.find((stepper) => stepper.contains(document.activeElement));
  const stepper = focused ?? (event.key.startsWith("Arrow") ? inView[0] : undefined);
  const modified = event.altKey || event.ctrlKey || event.metaKey;
  const onHiddenSlider = !focused && event.target instanceof HTMLInputElement && event.key.startsWith("Arrow");
  if ((stepper && !modified && steppers.get(stepper)?.(event.key)) || onHiddenSlider) {
    event.preventDefault();
  }
});

for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? "");
    button.textContent = "Copied";
  });
}

// A link to a failure opens it.
function openTarget() {
  document.querySelector("details:target")?.setAttribute("open", "");
}
addEventListener("hashchange", openTarget);
openTarget();
