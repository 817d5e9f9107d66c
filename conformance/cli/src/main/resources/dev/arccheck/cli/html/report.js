// @ts-check
"use strict";

const COPY_NOTICE_MILLIS = 2000;

for (const button of document.querySelectorAll(".copy")) {
  const command = /** @type {Element} */ (button.previousElementSibling);
  const label = button.textContent;
  let reset = 0;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(command.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard, and one in a CI server's frame may be refused it.
      getSelection()?.selectAllChildren(command);
      button.textContent = "Selected: copy it with the keyboard";
    }
    clearTimeout(reset);
    reset = setTimeout(() => (button.textContent = label), COPY_NOTICE_MILLIS);
  });
}

/**
 * Opens the failure that a link names, the first failure of the cause that it names, or the file of its line.
 * @param {string} hash
 */
function openLinked(hash) {
  const target = document.getElementById(hash.slice(1));
  (target?.closest(".failure, .file") ?? target?.querySelector(".failure"))?.setAttribute("open", "");
}

// A click on a link to where the page already is changes no hash.
for (const link of document.querySelectorAll("a")) {
  link.addEventListener("click", () => openLinked(link.hash));
}
addEventListener("hashchange", () => openLinked(location.hash));
openLinked(location.hash);
