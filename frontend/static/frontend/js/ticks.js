/** Ticking many lines: all of them, or a run with Shift. */
const boxes = [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("input[name=line]"))];
const all = /** @type {HTMLInputElement | null} */ (document.getElementById("all"));
let previous = 0;

all?.addEventListener("change", () => boxes.forEach((box) => (box.checked = all.checked)));
boxes.forEach((box, index) =>
  box.addEventListener("click", (event) => {
    const run = event.shiftKey ? boxes.slice(Math.min(previous, index), Math.max(previous, index) + 1) : [];
    for (const other of run) other.checked = box.checked;
    previous = index;
  }),
);
