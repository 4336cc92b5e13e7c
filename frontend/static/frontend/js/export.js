/** The export page: download a file, and say what it left out. */
import { Refusal } from "./api.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("export"));
const status = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));

/** @param {string} text @param {string} [tone] */
function say(text, tone = "") {
  Object.assign(status, { textContent: text, className: `notice ${tone}`, hidden: false });
}

/** @param {string} address */
async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => null));
  const name = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1] ?? "export";
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(await response.blob()), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
  const omitted = response.headers.get("X-Omission-Reasons");
  say(`Saved ${name}. ${omitted ?? "Nothing was left out."}`, omitted ? "warning" : "success");
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const options = new URLSearchParams([...new FormData(form)].map(([key, value]) => [key, String(value)]));
  say("Writing the file…");
  download(`${event.submitter?.getAttribute("formaction")}?${options}`).catch((error) => say(error.message, "error"));
});
