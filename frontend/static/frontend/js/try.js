/** The "try it" box. A worker runs the detectors, so the page asks for a job and waits for it. */
import { call } from "./api.js";

/** @typedef {{layer: string, tokens: number[], tag: string, phrase?: string, normal?: string, probability?: number}} Span */
/** @typedef {{tokens: string[], spans: Span[]}} Labelled */

/** @type {Record<string, string>} */
const NAMES = { phrasal_verbs: "phrasal verb", nonstandard: "non-standard", entities: "entity" };
const PLAIN_TAGS = ["PV", "ENT", "ill-OOV"];

/** @param {string} name @param {...(string | Node)} content */
function element(name, ...content) {
  const made = document.createElement(name);
  made.append(...content);
  return made;
}

/** @param {Labelled} record */
function show({ tokens, spans }) {
  const marked = new Set(spans.flatMap((span) => span.tokens));
  const words = tokens.flatMap((word, index) => [marked.has(index) ? element("mark", word) : word, " "]);
  const notes = spans.map((span) => {
    const details = [
      NAMES[span.layer],
      PLAIN_TAGS.includes(span.tag) ? "" : span.tag,
      span.normal ? `for “${span.normal}”` : "",
      span.probability === undefined ? "" : `${Math.min(99, Math.round(100 * span.probability))}% sure`,
    ];
    const text = span.tokens.map((index) => tokens[index]).join(" ");
    return element("li", element("strong", text), `: ${details.filter(Boolean).join(", ")}`);
  });
  return [element("p", ...words), element("ul", ...(notes.length ? notes : [element("li", "Nothing found.")]))];
}

/** @param {string} corpus @param {string} text @param {(message: string) => void} onWait @returns {Promise<Labelled[]>} */
async function detect(corpus, text, onWait) {
  let job = await call("POST", `corpora/${corpus}/detect/`, { text });
  for (let pause = 40; job.state === "queued" || job.state === "running"; pause = Math.min(pause * 1.2, 1000)) {
    await new Promise((resume) => setTimeout(resume, pause));
    job = await call("GET", `jobs/${job.id}/`);
    if (pause > 120) onWait(job.message || "Loading the detectors…");
  }
  if (job.state === "failed") throw new Error(job.message);
  return job.result.records;
}

const form = document.querySelector("form#try-it");
const [box, found] = [form?.querySelector("textarea"), document.getElementById("found")];
if (form instanceof HTMLFormElement && box && found) {
  const corpus = form.dataset.corpus ?? "";
  let latest = 0;

  // The worker loads the detectors while the person is still typing.
  box.addEventListener("focus", () => detect(corpus, "Pick it up tmrw in Paris.", () => {}).catch(() => {}), { once: true });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const turn = ++latest;
    /** @param {Node[]} nodes */
    const display = (nodes) => turn === latest && found.replaceChildren(...nodes);
    /** @param {string} message */
    const say = (message) => found.textContent === message || display([element("p", message)]);
    try {
      display((await detect(corpus, box.value, say)).flatMap(show));
    } catch (error) {
      say(error instanceof TypeError ? "The server cannot be reached." : /** @type {Error} */ (error).message);
    }
  });
}
