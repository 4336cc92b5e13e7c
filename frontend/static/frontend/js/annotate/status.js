/** Everything around the item: progress, what is unsent or refused, and the empty queue. */
import { button, h, part, write } from "./dom.js";
import { describeReply, excerpt } from "./text.js";
/** @import { Entry } from "./outbox.js" */
/** @import { Session } from "./session.js" */

const figure = new Intl.NumberFormat("en").format;
let shownRefusals = "";

/** @param {Session} session */
export function showStatus(session) {
  const { state, outbox, connection, fault, setup } = session;
  const [hasItem, last, unsent] = [state.cards.length > 0, state.history.at(-1), outbox.unsent.length];
  const isLoaded = setup.queue in state.open;

  // Spot checks are drawn as they are wanted, so there is no number of them to work through.
  const left = setup.queue === "queue" ? ` · ${figure(Math.max(0, state.left))} open` : "";
  write(part("progress"), isLoaded ? `${figure(state.answered)} answered${left}` : "");
  write(part("saved"), unsent ? `${figure(unsent)} unsent` : "All saved");
  const isStuck = unsent > 0 && (connection.trouble !== "" || outbox.entries.some(({ refusal }) => refusal));
  part("saved").classList.toggle("warning", isStuck);
  write(part("last"), last ? describeReply(last.card.item, last.reply, setup.tags) : "");
  part("undo").toggleAttribute("disabled", !last);
  document.querySelectorAll("[data-needs-item]").forEach((tool) => tool.toggleAttribute("disabled", !hasItem));

  part("offline").hidden = connection.trouble !== "offline";
  part("signed-out").hidden = connection.trouble !== "signed-out";
  part("fault").hidden = !fault;
  write(part("fault"), fault);
  showRefusals(session);

  part("waiting").hidden = hasItem || state.exhausted || fault !== "";
  part("finished").hidden = hasItem || !state.exhausted;
  if (!hasItem) showWaysOn(session);
}

/** @param {Session} session */
function showWaysOn({ state, setup }) {
  const inOtherQueue = state.open[setup.queue === "queue" ? "spot_checks" : "queue"] ?? 0;
  part("elsewhere").hidden = state.left <= 0;
  part("unskip").hidden = !state.skipped;
  write(part("unskip"), `Skipped items (${figure(state.skipped)})`);
  part("other-queue").hidden = !inOtherQueue;
}

/** @param {Session} session */
function showRefusals({ outbox, setup }) {
  const refused = outbox.entries.filter(({ refusal }) => refusal);
  const places = String(refused.map(({ place }) => place));
  if (places === shownRefusals) return;
  shownRefusals = places;
  const notice = (/** @type {Entry} */ { place, corpus, item, reply, refusal }) => {
    const act = (/** @type {string} */ key, /** @type {string} */ name) =>
      button({ key, n: place }, { class: "small" }, name);
    const isHere = corpus === setup.corpus && item.layer === setup.layer && !reply.undo;
    return h(
      "div.notice.error",
      {},
      h("strong", {}, "The server refused an answer. "),
      refusal,
      h(
        "p",
        {},
        excerpt(item.sentence, reply.spans?.flatMap(({ tokens }) => tokens) ?? []),
        " — ",
        describeReply(item, reply, setup.tags),
      ),
      h("div.row", {}, isHere && act("Correct", "Correct it"), act("Retry", "Send again"), act("Discard", "Discard")),
    );
  };
  part("refusals").replaceChildren(...refused.map(notice));
}
