/** A sitting at one queue: keeps items in hand and leased, and hands replies to the outbox. */
import { Connection, NotNow } from "./connection.js";
import { Outbox, newKey } from "./outbox.js";
import { START, reduce } from "./state.js";
/** @import { Letter } from "./outbox.js" */
/** @import { Event, Step } from "./state.js" */
/** @import { Item, Reply, Setup } from "./types.js" */

const IN_HAND = 16;
const RUNNING_LOW = 8;
const RETRY_MS = 3_000;
const LOOK_AGAIN_MS = 15_000; // with nothing in hand
const RENEW_MS = 4 * 60_000; // a lease lasts 15 minutes

export class Session {
  state = START;
  /** What stops the screen from working, in words. */
  fault = "";
  /** @type {Set<number>} items that the lease under way may still take for unanswered */
  #replied = new Set();
  #isLeasing = false;
  #isLeaseDue = true;
  #leasedAt = 0;
  #wantsSkipped = false;
  #tabs;
  #changed;

  /** @param {Setup} setup @param {() => void} changed */
  constructor(setup, changed) {
    this.setup = setup;
    this.#changed = changed;
    this.connection = new Connection(setup.identity, changed);
    this.outbox = new Outbox(setup.identity, this.connection, changed);
    this.#tabs = new BroadcastChannel(`goldsift-${setup.identity}`);
  }

  async start() {
    try {
      await this.outbox.read();
    } catch {
      return this.#fail("This browser does not let Goldsift keep your answers. Allow site data for this address.");
    }
    this.#tabs.onmessage = ({ data }) => this.#hear(data);
    addEventListener("online", () => this.#sync());
    addEventListener("pagehide", () => this.#leave());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#renew());
    setInterval(() => this.#tick(), RETRY_MS);
    this.#sync();
  }

  /** @param {Event} event */
  dispatch(event) {
    this.state = reduce(this.state, event);
    this.#changed();
  }

  /** Answer, flag or skip the item on screen. @param {Reply} reply @param {number} seconds */
  async reply(reply, seconds) {
    const [card] = this.state.cards;
    const key = newKey();
    const stored = this.#post({ item: card.item, key, reply, seconds });
    this.dispatch({ type: "replied", reply, key });
    if (!(await stored)) this.dispatch({ type: "opened", card });
  }

  /** Take back the last reply, and show its item again. @param {Step} step the last in the history */
  undo(step) {
    if (!step.reply.skip) this.#post({ item: step.card.item, key: newKey(), reply: { undo: step.key } });
    this.dispatch({ type: "undone" });
  }

  unskip() {
    this.#wantsSkipped = true;
    this.#renew();
  }

  /** @param {number} place of a refused entry @param {boolean} retry else it is discarded */
  async resolve(place, retry) {
    const entry = this.outbox.entries.find((each) => each.place === place);
    if (entry) await (retry ? this.outbox.mark(entry) : this.outbox.discard(place));
    this.#tabs.postMessage({});
    this.#renew();
  }

  /** This layer's unsent letters, the last for each item. */
  get pending() {
    const { corpus, layer } = this.setup;
    const here = this.outbox.unsent.filter((letter) => letter.corpus === corpus && letter.item.layer === layer);
    return [...new Map(here.map((letter) => [letter.item.id, letter])).values()];
  }

  /** @param {Omit<Letter, "corpus">} letter @returns {Promise<boolean>} whether the browser has stored it */
  async #post(letter) {
    this.#replied.add(letter.item.id);
    try {
      await this.outbox.add({ ...letter, corpus: this.setup.corpus });
    } catch {
      this.#fail("This browser could not store your last answer. Free some disk space, then reload the page.");
      return false;
    }
    this.#tabs.postMessage(letter.reply.undo ? {} : { replied: letter.item.id });
    const { cards, exhausted } = this.state;
    this.#isLeaseDue ||= cards.length <= (exhausted ? 0 : RUNNING_LOW);
    this.#sync();
    return true;
  }

  /** The same person's other tabs hold the same items. @param {{replied?: number, left?: boolean}} message */
  async #hear({ replied, left }) {
    if (replied) {
      this.#replied.add(replied);
      this.dispatch({ type: "dropped", id: replied });
    }
    await this.outbox.read();
    if (left)
      setTimeout(() => this.#renew(), RETRY_MS); // once that tab's leases are given back
    else if (!this.state.cards.length) this.#renew();
  }

  async #tick() {
    this.#isLeaseDue ||= Date.now() - this.#leasedAt > (this.state.cards.length ? RENEW_MS : LOOK_AGAIN_MS);
    this.#isLeaseDue ||= Boolean(this.connection.trouble);
    if (this.outbox.unsent.length) await this.outbox.read();
    this.#sync();
  }

  #renew() {
    this.#isLeaseDue = true;
    this.#sync();
  }

  async #sync() {
    this.#lease();
    if (!(await this.outbox.send())) return;
    this.#tabs.postMessage({});
    if (!this.state.cards.length) this.#renew(); // for the counts, and for items that an undo has freed
  }

  /** Renew the leases, fill the hand, and let go of items that are no longer this person's. */
  async #lease() {
    if (this.#isLeasing || !this.#isLeaseDue) return;
    const { corpus, layer, queue } = this.setup;
    const have = this.pending.filter(({ reply }) => !reply.undo).map(({ item }) => item.id);
    const answered = this.state.answered - this.pending.filter(({ reply }) => reply.spans || reply.flag).length;
    const body = { layer, queue, count: IN_HAND, have, unskip: this.#wantsSkipped };
    this.#replied = new Set();
    this.#isLeasing = true;
    this.#isLeaseDue = false;
    try {
      /** @type {{items: Item[], open: Record<string, number>, skipped: number}} */
      const { items, open, skipped } = await this.connection.call("POST", `corpora/${corpus}/queue/`, body);
      if (body.unskip) this.#wantsSkipped = false;
      const left = open[queue] - (this.state.answered - answered);
      const fresh = items.filter(({ id }) => !this.#replied.has(id));
      this.dispatch({ type: "leased", items: fresh, open, left, skipped, exhausted: items.length < IN_HAND });
    } catch (error) {
      if (!(error instanceof NotNow)) this.#fail(/** @type {Error} */ (error).message);
      this.#isLeaseDue = error instanceof NotNow;
      return;
    } finally {
      this.#isLeasing = false;
      this.#leasedAt = Date.now();
    }
    this.#lease();
  }

  /** Items with an unsent answer stay leased. */
  #leave() {
    const items = this.state.cards.map((card) => card.item.id);
    if (!items.length) return;
    this.connection.call("POST", `corpora/${this.setup.corpus}/queue/give-back/`, { items }).catch(() => {});
    this.#tabs.postMessage({ left: true });
  }

  /** @param {string} fault */
  #fail(fault) {
    this.fault = fault;
    this.#changed();
  }
}
