/** The import page: dropping files, and uploading them with progress. */
import { csrfToken, Refusal } from "./api.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("upload"));
const input = /** @type {HTMLInputElement} */ (document.getElementById("files"));
const bar = /** @type {HTMLProgressElement} */ (form.querySelector("progress"));
const problem = /** @type {HTMLElement} */ (form.querySelector("[role=alert]"));
const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));

/** What a folder holds besides data. The server passes over the same names in folders and archives. */
const NOT_DATA = /^(\.|~\$|__macosx|readme|licen[sc]e|thumbs\.db|desktop\.ini)/i;

function showOptionsOfKind() {
  const kind = String(new FormData(form).get("kind"));
  for (const option of /** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll("[data-kinds]"))) {
    option.hidden = !option.dataset.kinds?.includes(kind);
    if (option.hidden && option instanceof HTMLOptionElement) option.selected = false;
  }
}

/** @param {FileSystemDirectoryEntry} folder @returns {Promise<File[]>} */
async function filesUnder(folder) {
  const reader = folder.createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  for (let more; (more = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) entries.push(...more);
  const data = entries.filter((entry) => !NOT_DATA.test(entry.name)).sort((a, b) => (a.name < b.name ? -1 : 1));
  const found = data.map((entry) =>
    entry.isDirectory
      ? filesUnder(/** @type {FileSystemDirectoryEntry} */ (entry))
      : new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail)),
  );
  return (await Promise.all(found)).flat();
}

/** @param {DragEvent} event */
async function takeDropped(event) {
  event.preventDefault();
  form.classList.remove("dragging");
  const dropped = [...(event.dataTransfer?.items ?? [])].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(/** @type {FileSystemDirectoryEntry} */ (entry)) : item.getAsFile();
  });
  const chosen = new DataTransfer();
  for (const file of (await Promise.all(dropped)).flat()) if (file) chosen.items.add(file);
  input.files = chosen.files;
  button.focus();
}

/** @param {SubmitEvent} event */
function upload(event) {
  event.preventDefault();
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.setRequestHeader("X-CSRFToken", csrfToken());
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.onloadend = () => {
    if (request.status === 202) return location.replace(location.pathname);
    problem.textContent = request.status ? new Refusal(request.status, request.response).message : "The upload was cut off. Try again.";
    [problem.hidden, bar.hidden, button.disabled] = [false, true, false];
  };
  [problem.hidden, bar.hidden, button.disabled] = [true, false, true];
  request.send(new FormData(form));
}

form.addEventListener("change", showOptionsOfKind);
form.addEventListener("submit", upload);
addEventListener("drop", takeDropped);
addEventListener("dragleave", () => form.classList.remove("dragging"));
addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("dragging");
});
showOptionsOfKind();
