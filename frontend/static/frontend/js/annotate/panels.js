/** The dialogs: keys, guidelines, decided examples, recent answers and the flag's comment. */
import { h, part } from "./dom.js";
import { describeReply, excerpt } from "./text.js";
/** @import { Session } from "./session.js" */
/** @import { Item, Reply, Text } from "./types.js" */

/** @typedef {Reply & {item: Item, ruled?: boolean, isUnsent?: boolean}} Given */
/** @typedef {{phrase: string, sentence: Text, tokens: number[], tag: string, decision: boolean, origin: string}} Example */

/** @type {Record<string, string>} each dialog by the key that opens and closes it */
export const PANELS = { "?": "keys", g: "guidelines", e: "examples", r: "recent", f: "flag" };

/** @type {[string, string][]} */
const SHELL_KEYS = [
  ["U", "Undo; again for the answer before"],
  ["S", "Skip for now"],
  ["F", "Flag for a reviewer, with a comment"],
  ["R", "My recent answers"],
  ["E", "Decided examples of this verb"],
  ["G", "Guidelines"],
  ["?", "These keys"],
];

/** @type {Record<string, string>} */
const DECIDED_BY = {
  rule: "the rule table",
  imported: "the imported file",
  human: "annotators",
  adjudicated: "a reviewer",
};

/** @param {string} id */
export function dialog(id) {
  return /** @type {HTMLDialogElement} */ (part(id));
}

/** Open a dialog at once, and fill it when its content comes. @param {string} id @param {() => Promise<Node[]>} load */
async function show(id, load) {
  const [content, waiting] = [part(id).querySelector(".content"), h("p.muted", {}, "Fetching…")];
  content?.replaceChildren(waiting);
  dialog(id).showModal();
  waiting.replaceWith(...(await load().catch((error) => [h("p.notice.error", {}, error.message)])));
}

/** @param {[string, string][]} editorKeys */
export function showKeys(editorKeys) {
  const offered = SHELL_KEYS.filter(([key]) => document.querySelector(`.tools [data-key="${key.toLowerCase()}"]`));
  const caps = (/** @type {string} */ keys) =>
    keys.split(" ").flatMap((key) => [key === "…" ? key : h("kbd", {}, key), " "]);
  const rows = [...editorKeys, ...offered].flatMap(([keys, meaning]) => [
    h("dt", {}, caps(keys)),
    h("dd", {}, meaning),
  ]);
  return show("keys", async () => [h("dl.keys", {}, rows)]);
}

/** @param {Session} session @param {Item} item */
export function showExamples({ connection, setup }, item) {
  const line = (/** @type {Example} */ { sentence, tokens, tag, decision, origin }) =>
    h(
      "li",
      {},
      h(
        "span.badge",
        { class: decision ? "success" : "error" },
        !decision ? "No" : setup.tags.length > 1 ? tag : "Yes",
      ),
      h("span", {}, excerpt(sentence, tokens), h("small", {}, `Decided by ${DECIDED_BY[origin]}`)),
    );
  return show("examples", async () => {
    /** @type {Example[]} */
    const examples = await connection.call("GET", `items/${item.id}/examples/`);
    if (!examples.length) return [h("p.empty", {}, "There are no decided examples to show for this item.")];
    return [...new Set(examples.map(({ phrase }) => phrase))].flatMap((phrase) => [
      h("h3", {}, phrase),
      h("ul.examples", {}, examples.filter((example) => example.phrase === phrase).map(line)),
    ]);
  });
}

/** The server's list, with what has not reached it yet on top. @param {Session} session @returns {Promise<Given[]>} */
async function recentAnswers({ connection, setup, pending }) {
  const letters = pending.filter(({ reply }) => !reply.skip).reverse();
  const unsent = letters
    .filter(({ reply }) => !reply.undo)
    .map(({ item, reply }) => ({ ...reply, item, isUnsent: true }));
  /** @type {Given[]} */
  const stored = await connection
    .call("GET", `corpora/${setup.corpus}/my-answers/?layer=${setup.layer}`)
    .catch((error) => {
      if (unsent.length) return [];
      throw error;
    });
  return [...unsent, ...stored.filter((given) => !letters.some(({ item }) => item.id === given.item.id))];
}

/** @param {Session} session */
export function showRecent(session) {
  const row = (/** @type {Given} */ { item, ruled, isUnsent, spans, flag, comment }) => {
    const earlier = { spans: flag ? undefined : spans, flag, comment };
    const marked = [...item.options, ...(spans ?? [])].flatMap(({ tokens }) => tokens);
    const note = ruled ? " · settled by a reviewer" : isUnsent && connectionNote(session);
    const answer = h("small", {}, describeReply(item, earlier, session.setup.tags), note);
    const opener = h("button", { disabled: ruled && "" }, excerpt(item.sentence, marked), answer);
    opener.onclick = () => {
      dialog("recent").close();
      session.dispatch({ type: "opened", card: { item, earlier } });
    };
    return h("li", {}, opener);
  };
  return show("recent", async () => {
    const given = await recentAnswers(session);
    if (!given.length) return [h("p.empty", {}, "You have not answered anything in this layer yet.")];
    return [
      h("p.muted", {}, "Open one to change it.", h("span.for-keyboards", {}, " ↑ ↓ move, and Enter opens.")),
      h("ol.recent", {}, given.map(row)),
    ];
  });
}

/** @param {Session} session */
function connectionNote({ connection }) {
  return connection.trouble !== "" && " · unsent";
}

/** @param {1 | -1} step */
export function moveInRecent(step) {
  const rows = [...part("recent").querySelectorAll("li button:enabled")];
  const next = rows[rows.findIndex((row) => row === document.activeElement) + step];
  /** @type {HTMLElement | undefined} */ (next)?.focus();
}

/** @param {string} earlier comment @param {(comment: string) => void} send */
export function askForComment(earlier, send) {
  const box = /** @type {HTMLTextAreaElement} */ (part("comment"));
  const form = /** @type {HTMLFormElement} */ (box.form);
  box.value = earlier;
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    dialog("flag").close();
    send(box.value.trim());
  };
  dialog("flag").showModal();
}
