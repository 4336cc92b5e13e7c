/** The item on screen: draws it with its editor, passes actions to that editor, and times the answer. */
import { choiceEditor } from "./choice_view.js";
import { button, h, part } from "./dom.js";
import { hasNormalForms } from "./spans.js";
import { spanEditor } from "./spans_view.js";
import { describeReply } from "./text.js";
/** @import { Session } from "./session.js" */
/** @import { Action, Card, Editor, Reply, Word } from "./types.js" */

const WORDS_AHEAD = 4; // items whose normal forms are fetched before they are shown

export class Stage {
  element = part("stage");
  /** @type {Card | undefined} */
  #shown;
  /** @type {Map<number, Word[] | undefined>} by item; undefined while they are being fetched */
  #words = new Map();
  #shownAt = 0;
  #hiddenAt = 0;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    /** @type {Editor<any>} */
    this.editor = session.setup.editor === "choice" ? choiceEditor : spanEditor;
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.#hiddenAt = performance.now();
      else this.#shownAt += performance.now() - Math.max(this.#hiddenAt, this.#shownAt);
    });
    this.element.addEventListener("keydown", (event) => this.#leaveBox(event));
    this.element.addEventListener("input", () => this.#typed());
  }

  /** Follow the session. */
  update() {
    const [[card], before] = [this.#session.state.cards, this.#shown];
    if (hasNormalForms(this.#session.setup)) this.#fetchWords();
    if (card === before) return;
    this.#shown = card;
    this.element.hidden = !card;
    const isNew = card?.item.id !== before?.item.id;
    if (card) this.#draw(card, isNew);
    if (!isNew) return;
    this.#shownAt = performance.now();
    part("spoken").textContent = card ? this.editor.speak(...this.#editing(card)) : "No more items.";
    if (card && scrollY > this.element.offsetTop) this.element.scrollIntoView();
    this.element.querySelector(".sentence .verb")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Action} action @returns {boolean} whether the editor had a use for it */
  act(action) {
    if (!this.#shown) return false;
    const [draft, context] = this.#editing(this.#shown);
    const result = this.editor.act(draft, action, context);
    if (!result) return false;
    if (result.answer) this.reply({ spans: result.answer });
    if (result.draft) this.#session.dispatch({ type: "edited", draft: result.draft });
    if (result.type) this.element.querySelector("input")?.select();
    if (result.hint || result.say) this.tell(result.hint, result.say);
    return true;
  }

  /** @param {Reply} reply */
  reply(reply) {
    this.#session.reply(reply, Math.round(performance.now() - this.#shownAt) / 1000);
  }

  /** @param {string} [hint] shown until the next change @param {string} [say] for screen readers only */
  tell(hint, say) {
    part("spoken").textContent = [hint, say].join(" ");
    this.element.querySelector(".hint")?.remove();
    if (hint) this.element.querySelector(".controls")?.append(h("p.hint", {}, hint));
  }

  /** @param {Card} card */
  #editing({ item, earlier, draft }) {
    const context = { item, earlier, tags: this.#session.setup.tags, words: this.#words.get(item.id) };
    return /** @type {const} */ ([draft ?? this.editor.start(context), context]);
  }

  /** The focus stays where it was, and so does a text box that is in use. @param {Card} card @param {boolean} isNew */
  #draw(card, isNew) {
    const { element } = this;
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const parts = this.editor.view(...this.#editing(card));
    if (!isNew && focused.matches("#stage input")) return element.querySelector(".passage")?.replaceWith(parts[0]);
    const wasInside = element.contains(focused) || focused === document.body;
    element.dataset.item = String(card.item.id);
    element.replaceChildren(...(card.earlier ? [this.#revising(card, card.earlier)] : []), ...parts);
    const { key, n } = focused.dataset;
    const same = key && !isNew && element.querySelector(`[data-key="${key}"]${n ? `[data-n="${n}"]` : ""}`);
    if (wasInside) /** @type {HTMLElement} */ (same || element).focus({ preventScroll: true });
  }

  /** @param {Card} card @param {Reply} earlier */
  #revising({ item }, earlier) {
    const answer = h(
      "span",
      {},
      "Your earlier answer: ",
      h("strong", {}, describeReply(item, earlier, this.#session.setup.tags)),
    );
    return h("div.revising", {}, answer, button({ key: "s", cap: "S" }, { class: "small" }, "Leave it"));
  }

  /** What is typed counts at once, so that no way of leaving the box loses it. */
  #typed() {
    this.act({ key: "Typed", n: 0, text: this.element.querySelector("input")?.value });
  }

  /** @param {KeyboardEvent} event */
  #leaveBox(event) {
    if (!(event.target instanceof HTMLInputElement) || event.isComposing || !["Enter", "Escape"].includes(event.key))
      return;
    event.stopPropagation();
    this.element.focus();
    if (this.#shown) this.#draw(this.#shown, false);
  }

  #fetchWords() {
    const { state, connection } = this.#session;
    const ahead = state.cards.slice(0, WORDS_AHEAD).map(({ item }) => item.id);
    for (const id of this.#words.keys()) if (!ahead.includes(id)) this.#words.delete(id);
    for (const id of ahead.filter((each) => !this.#words.has(each) && !connection.trouble)) {
      this.#words.set(id, undefined);
      connection.call("GET", `items/${id}/words/`).then(
        (words) => {
          this.#words.set(id, words);
          if (this.#shown?.item.id === id) this.#draw(this.#shown, false);
        },
        () => connection.trouble && this.#words.delete(id),
      );
    }
  }
}
