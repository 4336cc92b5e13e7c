/** What every page does: follow its running jobs, and keep the current tab in view. */
import { Refusal, call } from "./api.js";

let isTyping = false;
addEventListener("input", () => (isTyping = true));

/** Show a job's progress, then the page as the job left it. @param {HTMLElement} notice */
async function follow(notice) {
  const [bar, status] = [notice.querySelector("progress"), notice.querySelector("[role=status]")];
  if (!bar || !status) return;
  const job = await call("GET", `jobs/${notice.dataset.job}/`).catch((error) => {
    if (error instanceof Refusal && error.status === 404) location.replace("/"); // It went with its corpus.
    return null;
  });
  status.textContent = job ? job.message : "The server cannot be reached. Trying again.";
  bar.value = job?.progress ?? bar.value;
  if (job?.state === "done" && !isTyping) location.replace(location.href.split("#")[0]);
  else if (job?.state === "done") notice.classList.add("success");
  else if (job?.state === "failed") notice.classList.add("error");
  else setTimeout(follow, 500, notice);
  bar.hidden = job?.state === "failed";
}

document.querySelectorAll("[data-job]").forEach((notice) => follow(/** @type {HTMLElement} */ (notice)));
document.querySelector(".tabs [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
