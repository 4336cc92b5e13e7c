/** The annotator's screen: joins the session, the stage and the dialogs, and gives the shell its keys. */
import { followAdvice } from "./advice.js";
import { part } from "./dom.js";
import { listen } from "./input.js";
import { PANELS, askForComment, dialog, moveInRecent, showExamples, showKeys, showRecent } from "./panels.js";
import { Session } from "./session.js";
import { Stage } from "./stage.js";
import { showStatus } from "./status.js";
import { describeReply } from "./text.js";
/** @import { Action, Card } from "./types.js" */

const session = new Session(JSON.parse(part("setup").textContent ?? ""), () => {
  showStatus(session);
  stage.update();
});
const stage = new Stage(session);

/** @type {Record<string, (n: number) => unknown>} */
const ALWAYS = {
  u: undo,
  r: () => showRecent(session),
  g: () => dialog("guidelines").showModal(),
  "?": () => showKeys(stage.editor.keys(session.setup)),
  Unskip: () => session.unskip(),
  Retry: (place) => session.resolve(place, true),
  Discard: (place) => session.resolve(place, false),
  Correct: (place) => {
    const entry = session.outbox.entries.find((each) => each.place === place);
    if (entry) session.dispatch({ type: "opened", card: { item: entry.item, earlier: entry.reply } });
  },
};

/** @type {Record<string, (card: Card) => unknown>} */
const WITH_AN_ITEM = {
  s: ({ item, earlier }) =>
    earlier ? session.dispatch({ type: "dropped", id: item.id }) : stage.reply({ skip: true }),
  f: ({ item, earlier }) =>
    askForComment(earlier?.comment ?? "", (comment) => {
      // Another tab may have answered the item meanwhile.
      if (session.state.cards[0]?.item.id !== item.id) session.dispatch({ type: "opened", card: { item } });
      stage.reply({ flag: true, comment });
    }),
  e: ({ item }) => document.querySelector('.tools [data-key="e"]') && showExamples(session, item),
};

function undo() {
  const step = session.state.history.at(-1);
  if (!step) return stage.tell("Nothing to undo. Press R for your earlier answers.");
  session.undo(step);
  stage.tell(
    `Took back “${describeReply(step.card.item, step.reply, session.setup.tags)}”.`,
    step.card.item.sentence.text,
  );
}

/** @param {HTMLDialogElement} open @param {string} key @returns {boolean} */
function actInDialog(open, key) {
  if (PANELS[key] === open.id) open.close();
  else if (open.id === "recent" && ["ArrowDown", "ArrowUp"].includes(key)) moveInRecent(key === "ArrowDown" ? 1 : -1);
  else return false;
  return true;
}

/** @param {Action} action @returns {boolean} */
function act(action) {
  const [open, [card]] = [document.querySelector("dialog[open]"), session.state.cards];
  if (open instanceof HTMLDialogElement) return actInDialog(open, action.key);
  if (action.key in ALWAYS) ALWAYS[action.key](action.n);
  else if (card && action.key in WITH_AN_ITEM) WITH_AN_ITEM[action.key](card);
  else return stage.act(action);
  return true;
}

listen(stage.element, act);
session.start();
if (document.getElementById("advice")) followAdvice(session.setup);
