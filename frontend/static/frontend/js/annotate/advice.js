/** Adaptive routing's advice, so that people hear when to spot-check and when to stop without leaving the screen. */
import { call } from "../api.js";
import { part, write } from "./dom.js";
/** @import { Setup } from "./types.js" */

const LOOK_AGAIN_MS = 5_000;

/** @param {Setup} setup */
export async function followAdvice(setup) {
  // The session reports a lost connection.
  if (!document.hidden) await showAdvice(setup).catch(() => {});
  setTimeout(followAdvice, LOOK_AGAIN_MS, setup);
}

/** @param {Setup} setup */
async function showAdvice({ corpus, layer, queue }) {
  /** @type {{advice: string | null, message: string, can_stop: boolean, target: number | null}} */
  const { advice, message, can_stop, target } = await call("GET", `corpora/${corpus}/advice/?layer=${layer}`);
  const isMain = queue === "queue";
  part("advice").hidden = !advice || (advice === "go on" && (isMain || target === null));
  part("advice").classList.toggle("success", can_stop);
  write(part("advice-text"), message);
  part("advice-checks").hidden = !isMain || advice !== "spot-check";
}
