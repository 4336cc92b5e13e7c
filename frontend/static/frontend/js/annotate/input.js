/** Keys, buttons and gestures, all turned into actions. */
/** @import { Action } from "./types.js" */

const DOUBLE_CLICK_MS = 250;

/** The attribute of a button that brings the next item. */
export const ADVANCES = { "data-advances": "" };

/** The key that stands for place `n` in a list: 1 to 9, then 0. @param {number} n */
export function numberCap(n) {
  return n < 10 ? String((n + 1) % 10) : undefined;
}

/** Number keys go by position, so that they work with Shift and on every layout. @param {KeyboardEvent} event */
function actionOf({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return key === "z" && !altKey ? { key: "u", n: 0 } : null;
  const [shift, digit] = [shiftKey ? "Shift+" : "", /^Digit(\d)$/.exec(code)?.[1] ?? /^\d$/.exec(key)?.[0]];
  if (digit && key !== "?") return { key: `${shift}Number`, n: (Number(digit) + 9) % 10 };
  if (key.startsWith("Arrow")) return { key: shift + key, n: 0 };
  return {
    key: key === " " ? "Space" : key === "Delete" ? "Backspace" : key.length > 1 ? key : key.toLowerCase(),
    n: 0,
  };
}

/** @param {EventTarget | null} target @param {string} selector @returns {?HTMLElement} */
function closest(target, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/** @param {HTMLElement} stage @param {(action: Action) => boolean} act says whether the action meant anything */
export function listen(stage, act) {
  addEventListener("keydown", (event) => {
    const action = actionOf(event);
    if (!action || closest(event.target, "input, textarea")) return;
    if (["Enter", "Space"].includes(action.key) && closest(event.target, "a, button, summary")) return;
    // A key that is held down would answer items unseen.
    if (event.repeat && !action.key.includes("Arrow")) return;
    if (act(action)) event.preventDefault();
  });

  let clickedAt = 0;
  addEventListener("click", (event) => {
    const pressed = closest(event.target, "[data-key]");
    if (!pressed) return;
    const { key = "", n = 0 } = pressed.dataset;
    // After a click, Enter must confirm the item and not press the button again.
    if (event.detail) stage.focus({ preventScroll: true });
    // The second half of a double click would land on the next item.
    if (event.detail > 1 && pressed.matches("[data-advances]") && event.timeStamp - clickedAt < DOUBLE_CLICK_MS) return;
    clickedAt = event.timeStamp;
    act({ key: event.shiftKey && key === "Number" ? "Shift+Number" : key, n: Number(n) });
  });

  followDrags(stage, act);
}

/**
 * "Drag" while a mouse or a finger moves over tokens, then "Drop".
 * @param {HTMLElement} stage @param {(action: Action) => unknown} act
 */
function followDrags(stage, act) {
  /** @type {?{from: number, n: number}} */
  let drag = null;
  /** @param {PointerEvent} event */
  const tokenAt = ({ clientX, clientY }) =>
    closest(document.elementFromPoint(clientX, clientY), "[data-token]")?.dataset.token;

  stage.addEventListener("pointerdown", (event) => {
    const token = event.button === 0 && tokenAt(event);
    drag = token ? { from: Number(token), n: Number(token) } : null;
    if (!drag) return;
    stage.focus({ preventScroll: true });
    stage.setPointerCapture(event.pointerId); // The tokens are drawn anew at each step.
  });
  stage.addEventListener("pointermove", (event) => {
    const token = drag && tokenAt(event);
    if (!drag || !token || Number(token) === drag.n) return;
    drag.n = Number(token);
    act({ key: "Drag", ...drag });
  });
  stage.addEventListener("pointerup", (event) => {
    if (drag) act({ key: event.shiftKey ? "Shift+Drop" : "Drop", ...drag });
    drag = null;
  });
  stage.addEventListener("pointercancel", () => (drag = null));
}
