/** The items in hand and what was done with earlier ones, as a pure reducer. */
/** @import { Card, Item, Reply } from "./types.js" */

/**
 * @typedef {{card: Card, reply: Reply, key: string}} Step
 * @typedef {object} State
 * @property {Card[]} cards the first is on screen
 * @property {Step[]} history what undo takes back, last first to go
 * @property {Record<string, number>} open items in each queue, as the server last said
 * @property {number} left in this queue, counting the answers given since
 * @property {number} answered on this page
 * @property {number} skipped
 * @property {boolean} exhausted whether the server had no more to give
 *
 * @typedef {{type: "leased", items: Item[], open: Record<string, number>, left: number, skipped: number, exhausted: boolean}
 *   | {type: "edited", draft: unknown} | {type: "replied", reply: Reply, key: string} | {type: "undone"}
 *   | {type: "opened", card: Card} | {type: "dropped", id: number}} Event
 */

const MOST_UNDOS = 200;

/** @type {State} */
export const START = { cards: [], history: [], open: {}, left: 0, answered: 0, skipped: 0, exhausted: false };

/** @param {State} state @param {Event} event @returns {State} */
export function reduce(state, event) {
  const [current, ...upcoming] = state.cards;
  switch (event.type) {
    case "leased": {
      // The item on screen never changes by itself: the next key may be on its way.
      const held = state.cards.filter((card) => card === current || card.kept);
      const fresh = event.items.filter((item) => !held.some((card) => card.item.id === item.id));
      const { open, left, skipped, exhausted } = event;
      return { ...state, open, left, skipped, exhausted, cards: [...held, ...fresh.map((item) => ({ item }))] };
    }
    case "edited":
      return { ...state, cards: [{ ...current, draft: event.draft }, ...upcoming] };
    case "replied": {
      const step = { card: current, reply: event.reply, key: event.key };
      return { ...counted(state, step, 1), cards: upcoming, history: [...state.history.slice(-MOST_UNDOS), step] };
    }
    case "undone": {
      const step = state.history[state.history.length - 1];
      return {
        ...counted(state, step, -1),
        cards: inFront(step.card, state.cards),
        history: state.history.slice(0, -1),
      };
    }
    case "opened":
      return { ...state, cards: inFront(event.card, state.cards) };
    case "dropped":
      return { ...state, cards: state.cards.filter((card) => card.item.id !== event.id) };
  }
}

/** @param {Card} card @param {Card[]} cards */
function inFront(card, cards) {
  const others = cards.map((other, place) => (place ? other : { ...other, kept: true }));
  return [{ ...card, kept: true }, ...others.filter((other) => other.item.id !== card.item.id)];
}

/** @param {State} state @param {Step} step @param {1 | -1} sign */
function counted(state, { card, reply }, sign) {
  return reply.skip || card.earlier ? state : { ...state, answered: state.answered + sign, left: state.left - sign };
}
