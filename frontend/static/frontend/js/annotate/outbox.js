/**
 * One person's unsent replies, kept in IndexedDB and sent in order.
 *
 * Tabs need no lock: each sends an entry only after the one before it is stored, and the server stores a key once.
 */
import { NotNow } from "./connection.js";
/** @import { Connection } from "./connection.js" */
/** @import { Item, Reply } from "./types.js" */

/** @typedef {{corpus: string, item: Item, key: string, reply: Reply, seconds?: number, refusal?: string}} Letter */
/** @typedef {Letter & {place: number}} Entry */

const STORE = "entries";

/** A random UUID. `crypto.randomUUID` is missing on sites without HTTPS. */
export function newKey() {
  const digit = () => (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16);
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, digit);
}

/** @param {string} identity @returns {Promise<IDBDatabase>} */
function openDatabase(identity) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(`goldsift-outbox-${identity}`);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "place", autoIncrement: true });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Outbox {
  /** @type {Entry[]} as they were last read */
  entries = [];
  /** @type {Set<Letter>} on their way into the database */
  #adding = new Set();
  #isSending = false;
  #database;
  #connection;
  #changed;

  /** @param {string} identity @param {Connection} connection @param {() => void} changed */
  constructor(identity, connection, changed) {
    this.#database = openDatabase(identity);
    this.#connection = connection;
    this.#changed = changed;
  }

  /** Everything that the server has not stored, oldest first. @returns {Letter[]} */
  get unsent() {
    return [...this.entries, ...this.#adding];
  }

  /** Resolves once the letter would survive a reload. @param {Letter} letter */
  async add(letter) {
    this.#adding.add(letter);
    try {
      await this.#change((store) => store.add(letter));
    } finally {
      this.#adding.delete(letter);
      this.#changed();
    }
  }

  /** Take in what other tabs have changed. */
  read() {
    return this.#change(() => {});
  }

  /** @param {number} place */
  discard(place) {
    return this.#change((store) => store.delete(place));
  }

  /** @param {Entry} entry @param {string} [refusal] none, to have it sent again */
  mark(entry, refusal) {
    return this.#change((store) => store.put({ ...entry, refusal }));
  }

  /** Send until nothing is left or the server is out of reach. @returns {Promise<boolean>} whether any went */
  async send() {
    if (this.#isSending) return false;
    this.#isSending = true;
    let hasSent = false;
    const failing = new Set(); // A fault in the server that one item sets off must not hold up the others.
    for (let entry; (entry = this.entries.find(({ refusal, item }) => !refusal && !failing.has(item.id)));) {
      try {
        await this.#deliver(entry);
        hasSent = true;
      } catch (error) {
        if (!(error instanceof NotNow && error.status === 500)) break;
        failing.add(entry.item.id);
      }
    }
    this.#isSending = false;
    return hasSent;
  }

  /** @param {Entry} entry */
  async #deliver(entry) {
    const { corpus, item, key, reply, seconds } = entry;
    const replaced = this.entries.filter(
      (other) => other.refusal && other.item.id === item.id && other.place < entry.place,
    );
    try {
      if (reply.skip) {
        await this.#connection.call("POST", `corpora/${corpus}/queue/give-back/`, { items: [item.id], skip: true });
      } else if (!replaced.some((refused) => refused.key === reply.undo)) {
        await this.#connection.call("POST", `items/${item.id}/labels/`, { key, seconds, ...reply });
      }
    } catch (error) {
      if (error instanceof NotNow) throw error;
      return this.mark(entry, /** @type {Error} */ (error).message);
    }
    return this.#change((store) => [entry, ...replaced].forEach(({ place }) => store.delete(place)));
  }

  /** @param {(store: IDBObjectStore) => void} change */
  async #change(change) {
    const transaction = (await this.#database).transaction(STORE, "readwrite");
    const store = transaction.objectStore(STORE);
    change(store);
    const all = store.getAll();
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    this.entries = all.result;
    this.#changed();
  }
}
